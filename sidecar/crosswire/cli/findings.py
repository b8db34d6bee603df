"""Findings, for a person to read."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from crosswire.cli.output import bold, counted, dim, place, say, styled
from crosswire.protocol.base import SEVERITIES
from crosswire.protocol.findings import Finding

COLOURS = {"critical": "red", "warning": "yellow", "info": "blue"}
MARKS = {"critical": "✖", "warning": "▲", "info": "•"}
SUBJECTS_SHOWN = 6
EVIDENCE_SHOWN = 90


def show_finding(finding: Finding) -> None:
    say(styled(f"{MARKS[finding.severity]} ", fg=COLOURS[finding.severity]), bold(finding.message))
    for subject in finding.subjects[:SUBJECTS_SHOWN]:
        evidence = subject.evidence[:EVIDENCE_SHOWN] + "…" * (len(subject.evidence) > EVIDENCE_SHOWN)
        say("    ", place(subject.path, subject.line), "  " if evidence else "", dim(evidence))
    if more := len(finding.subjects[SUBJECTS_SHOWN:]):
        say(dim(f"    and {more:,} more"))
    say("  → ", finding.suggestion, "  ", dim(finding.id))
    say()


def show_findings(findings: Sequence[Finding]) -> None:
    """They come worst first."""
    for severity, group in groupby(findings, key=lambda finding: finding.severity):
        members = list(group)
        say(styled(f"{severity.capitalize()} ({len(members):,})", fg=COLOURS[severity], bold=True, underline=True))
        say()
        for finding in members:
            show_finding(finding)


def tally(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    plurals = {"critical": "critical", "info": "info"}
    return (
        ", ".join(counted(counts[each], each, plurals.get(each)) for each in SEVERITIES if counts[each])
        or "No findings"
    )
