"""Findings as the user sees them: severities as configured, dismissed ones apart, and each change told once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from crosswire.protocol.base import rank
from crosswire.protocol.findings import Finding, FindingsChanged, Subject
from crosswire.settings import Settings
from crosswire.store.tables import Tables
from crosswire.vault.records import DATA_FOLDER, Dismissal, parse_record

if TYPE_CHECKING:
    from crosswire.conflicts.base import Review

LONGEST_EVIDENCE = 240


def as_dismissal(finding: Finding, reason: str = "") -> Dismissal:
    return Dismissal(
        finding=finding.id,
        kind=finding.kind,
        severity=finding.severity,
        subjects=sorted({each.id for each in finding.subjects}),
        files=finding.files,
        message=finding.message,
        reason=reason,
    )


def _by_id(findings: list[Finding]) -> dict[str, Finding]:
    return {finding.id: finding for finding in findings}


class Known:
    """Findings that the user knows of. A later one is no news if it is no worse and has no further subject or file."""

    def __init__(self, known: Iterable[Dismissal] = ()) -> None:
        self._by_key: defaultdict[str, list[Dismissal]] = defaultdict(list)
        for each in known:
            for key in (each.finding, *(f"{each.kind} {file}" for file in each.files)):
                self._by_key[key].append(each)

    def covering(self, finding: Finding) -> list[Dismissal]:
        # A finding about files gets a new id when one of them drops out, so it is also looked for by file.
        same = self._by_key.get(finding.id, [])
        wider = self._by_key.get(f"{finding.kind} {finding.files[0]}", []) if finding.files else []
        return [
            each
            for each in (*same, *(each for each in wider if set(finding.files) < set(each.files)))
            if rank(finding.severity) >= rank(each.severity) and {s.id for s in finding.subjects} <= set(each.subjects)
        ]


class Board:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._settings = Settings()
        self._touched: set[str] = set()
        self._told: dict[str, Finding] | None = None
        self._withheld: dict[str, Finding] = {}
        self.dismissals: dict[str, Dismissal] = {}
        self.dismissed = Known()
        self.load_dismissals()

    def file(self, review: Review) -> None:
        self._touched |= self._tables.findings.replace(*review)

    def use_settings(self, settings: Settings) -> None:
        if settings != self._settings:
            self._settings = settings
            self.touch_all()

    def load_dismissals(self) -> None:
        contents = self._tables.files.contents_under(f"{DATA_FOLDER}/{Dismissal.folder}")
        records = {path: parse_record(path, content) for path, content in contents.items()}
        self.dismissals = {path: record for path, record in records.items() if isinstance(record, Dismissal)}
        self.dismissed = Known(self.dismissals.values())
        self.touch_all()

    def touch_all(self) -> None:
        if self._told is not None:
            self._touched.update(self._told, self._withheld, self._tables.findings.all_ids())

    def configured(self, findings: Iterable[Finding | None]) -> list[Finding]:
        """With the severities of the settings, and without the rules that they turn off."""
        return [
            finding if severity == finding.severity else replace(finding, severity=severity)
            for finding in findings
            if finding and (severity := self._settings.severity.get(finding.kind, finding.severity)) != "off"
        ]

    def split(self, findings: Iterable[Finding | None]) -> tuple[list[Finding], list[Finding]]:
        """The findings to show, and the dismissed ones."""
        shown: list[Finding] = []
        dismissed: list[Finding] = []
        for finding in self.configured(findings):
            (dismissed if self.dismissed.covering(finding) else shown).append(finding)
        return shown, dismissed

    def present(self, findings: Iterable[Finding]) -> list[Finding]:
        """Worst first, and each subject with the text of its line."""
        lines_of = lru_cache(256)(lambda path: (self._tables.files.text(path) or "").split("\n"))

        def evidenced(subject: Subject) -> Subject:
            if subject.evidence or subject.origin != "vault":
                return subject
            line = "".join(lines_of(subject.path)[subject.line - 1 : subject.line]).strip()
            return replace(subject, evidence="" if line == "---" else line[:LONGEST_EVIDENCE])

        ordered = sorted(
            findings, key=lambda f: (rank(f.severity), f.kind, [(s.path, s.line) for s in f.subjects[:2]], f.id)
        )
        return [replace(finding, subjects=list(map(evidenced, finding.subjects))) for finding in ordered]

    def start_telling(self) -> None:
        self._told, self._withheld = map(_by_id, self.split(self._tables.findings.all()))

    def news(self) -> FindingsChanged | None:
        """What has changed since the last call."""
        touched, self._touched = self._touched, set()
        if self._told is None or not touched:
            return None
        before = {each: self._told.pop(each) for each in touched if each in self._told}
        withheld_before = [self._withheld.pop(each) for each in touched if each in self._withheld]
        after, withheld = map(_by_id, self.split(map(self._tables.findings.get, touched)))
        self._told |= after
        self._withheld |= withheld
        added = self.present(finding for finding in after.values() if finding != before.get(finding.id))
        removed = sorted(before.keys() - after.keys())
        if not (added or removed):
            return None
        known = Known(map(as_dismissal, [*before.values(), *withheld_before]))
        return FindingsChanged(added, removed, [finding.id for finding in added if not known.covering(finding)])
