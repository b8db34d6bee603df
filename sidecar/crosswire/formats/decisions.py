"""Decision records, after Nygard or MADR."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from crosswire.formats.facts import Entity, Ref, State, Stated
from crosswire.formats.ids import loose_names, name_in
from crosswire.formats.labels import section_end
from crosswire.formats.layout import DECISION_FOLDER
from crosswire.formats.references import anywhere
from crosswire.formats.source import Source
from crosswire.formats.statuses import decision_status_of
from crosswire.formats.work import read_work
from crosswire.notes.blocks import Block
from crosswire.notes.front_matter import normal_key
from crosswire.notes.inline import links_in

_RECORD = re.compile(r"(?:(adr|decision)[-_ ]?)?(\d+(?:\.\d+)?[a-z]?)(?:[-_ .].*)?", re.IGNORECASE)
_DATED = re.compile(r"(?:19|20)\d\d(?:\d{4}|(?!\d))")
_TRANSLATION = re.compile(r".*[._](?:[a-z]{2}|zh[-_]\w+|pt[-_]br)", re.IGNORECASE)
_STATUS_HEADINGS = frozenset({"status", "状态", "ステータス", "estado", "statut", "статус"})
_REPLACES = re.compile(
    r"(?<![a-z])(?:(?P<inverse>(?:super[sc]ee?ded|replaced|obsoleted)(?:\s\w+){0,2}?[\s*_-]{1,4}by|deprecated\s(?:by|in\sfavou?r\sof))"
    r"|super[sc]ee?des|replaces|obsoletes)\b",
    re.IGNORECASE,
)
_IN_PART = re.compile(
    r"\b(?:in part|partly|partial(?:ly)?|parts? of|portions?|sections?|items?|clauses?|aspects?|only)\b|§|部分", re.I
)
_DENIED = re.compile(r"\b(?:not|never|nor|may|might|will|would|could|if|to be)\b", re.IGNORECASE)
_LINK = re.compile(r"\[\[[^\[\]]*\]\]|\[([^\[\]]*)\]\([^()]*\)")
# The records right after "supersedes"; what follows them is explanation.
_TARGETS = re.compile(
    rf"(?:[\s*_:,&/`]|and\b|in part\b|(?:parts? of|the|decisions?|made|in|records?)\b|{_LINK.pattern}|\([^()]*\)"
    r"|\[?(?:adrs?[-_ ]?)?#?\d{1,5}\b(?!-\d\d-)(?:-[\w.-]+|\]|:[^,;\[\]]*)?)*+",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?<![\w.])(?:adrs?[-_ ]?)?(\d{1,5})\b(?:-[\w.-]+|:[^,;]*)?", re.IGNORECASE)


def read(source: Source) -> list[Entity] | None:
    name = source.note.name
    record = _RECORD.fullmatch(name)
    if not record or name.lower().endswith("template"):
        return None
    folders = [folder for folder in source.folders if DECISION_FOLDER.fullmatch(folder)]
    if not folders and (record[1] or "").lower() != "adr":
        return None
    status_lines = list(_status_lines(source))
    state = _state(source, status_lines)
    is_dated = bool(_DATED.match(name))
    # `architecture/01-overview.md` is a chapter, and `decisions/2026-01-05.md` may be minutes.
    if not state and not record[1] and (folders == ["architecture"] or len(record[2]) < 3 or is_dated):
        return None
    number = name if is_dated else record[2]
    folder = source.sorting_folder()

    def naming(written: str) -> tuple[str, ...]:
        cited = _RECORD.fullmatch(written.rpartition("/")[2].removesuffix(".md"))
        if not cited:
            return anywhere(written)
        own = name_in("decision", folder, cited[0]), name_in("decision", folder, cited[2])
        return tuple(dict.fromkeys((*own, *loose_names(f"adr-{cited[2]}"))))

    decision = read_work(source, "decision", number, "adr", naming, archived=source.is_archived())
    refs = [*decision.refs, *(ref for line in _stating_lines(source, status_lines) for ref in _supersessions(line))]
    refs = [replace(ref, names=naming(ref.link or ref.text)) if not ref.names else ref for ref in refs]
    replaced = [ref for ref in refs if ref.relation == "SUPERSEDES" and ref.inverse and not ref.partial]
    if replaced and (state is None or state.status != "dropped"):
        state = State(status="dropped", word="Superseded", path=source.path, line=replaced[0].line)
    identity = source.stated(name_in("decision", folder, number), 1)
    date = (
        source.stated(source.note.front_matter.text("date"), 1) if source.values("status") else source.labelled("date")
    )
    return [
        replace(
            decision,
            identity=None if _TRANSLATION.fullmatch(name) else identity,
            names=(
                name_in("decision", folder, name),
                *loose_names(number, f"adr-{number}", f"decision-{number}", name),
            ),
            state=state,
            updated=decision.updated or source.latest_if_clear(date),
            refs=tuple(refs),
            files=(),
        )
    ]


def _status_lines(source: Source) -> Iterator[Stated]:
    """Every line that speaks of the status. Quotations are the template's help text."""
    if declared := source.declared("status"):
        yield declared
    section = _status_section(source.note.opening_blocks, whole=False)
    if section is None and (label := source.labelled(*_STATUS_HEADINGS)):
        yield label
    if section is None and re.search(r"^#+ \W*status\W*$", source.note.body, re.IGNORECASE | re.MULTILINE):
        section = _status_section(source.note.blocks, whole=True)
    for block in section or ():
        if block.is_prose and not block.quoted and block.mark != " ":
            yield from _lines(source, block)


def _status_section(blocks: list[Block], *, whole: bool) -> list[Block] | None:
    for index, block in enumerate(blocks):
        if block.level and normal_key(block.text).lstrip("0123456789") in _STATUS_HEADINGS:
            end = section_end(blocks, index)
            return blocks[index + 1 : end] if whole or end < len(blocks) else None
    return None


def _lines(source: Source, block: Block) -> Iterator[Stated]:
    # A line that ends in "by" or a comma goes on in the next.
    for line, text in enumerate(
        re.sub(r"(\bby|,|\band|edes)\n([^\n]*)", r"\1 \2\n", block.text).split("\n"), block.line
    ):
        yield source.stated(text[:2000], line)


def _state(source: Source, status_lines: list[Stated]) -> State | None:
    lines = [line for line in status_lines if line.value.strip() and not re.search(r"^\{|\w ?\| ?\w+ ?\|", line.value)]
    known = ((line, status) for line in lines if (status := decision_status_of(line.value, source.layout.statuses)))
    line, status = next(known, (lines[0] if lines else None, None))
    state = source.state(line)
    return replace(state, status=status or "open", known=bool(status)) if state else None


def _stating_lines(source: Source, status_lines: list[Stated]) -> list[Stated]:
    """The status, and elsewhere only a line that begins with "Supersedes" or the like: the rest is discussion."""
    lines = {line.line: line for line in status_lines}
    if re.search(r"^\W{0,8}(?:super[sc]e|replace[sd])", source.note.body, re.IGNORECASE | re.MULTILINE):
        for block in source.note.blocks:
            rows = [source.stated(": ".join(row), line) for line, row in block.numbered_rows() if len(row) == 2]
            for line in _lines(source, block) if block.is_prose else rows:
                text = line.value.lstrip("*_ ")
                if text[:1].isupper() and _REPLACES.match(text) and (not block.quoted or ":" in text[:20]):
                    lines.setdefault(line.line, line)
        lines |= {line.line: line for line in _listed_under_phrases(source)}
    return list(lines.values())


def _listed_under_phrases(source: Source) -> Iterator[Stated]:
    """The entries under a bare "Supersedes", be it a heading or a label, each as a sentence."""
    phrase = ""
    for block in source.note.blocks:
        bare = block.text.strip("*_: ")
        if block.is_prose and _REPLACES.fullmatch(bare):
            phrase = bare
        elif phrase and block.kind in ("item", "paragraph"):
            yield source.stated(f"{phrase} {block.text[:2000]}", block.line)
            phrase = phrase if block.kind == "item" else ""
        else:
            phrase = ""


def _supersessions(stated: Stated) -> Iterator[Ref]:
    text = stated.value
    for phrase in islice(_REPLACES.finditer(text), 4):
        before = re.split(r"[.;]\s", text[: phrase.start()])[-1]
        targets = _TARGETS.match(text, phrase.end())
        if not targets or _DENIED.search(before[-30:]):
            continue
        after = re.split(r"[.;]\s", text[targets.end() :])[0]
        partial = bool(_IN_PART.search(" ".join((before, phrase[0], _LINK.sub("", targets[0]), after[:60]))))
        for shown, link in _cited(targets[0]):
            yield Ref(
                relation="SUPERSEDES",
                text=shown,
                path=stated.path,
                line=stated.line,
                link=link,
                inverse=bool(phrase["inverse"]),
                partial=partial,
            )


def _cited(text: str) -> Iterator[tuple[str, str]]:
    """Each record that a text cites, with its link if it has one."""
    for found in _LINK.finditer(text):
        if links := links_in(found[0], 1):
            yield from ((link.target, link.target) for link in links if link.target)
        elif number := re.match(r"\W*adr\W{0,2}(\d+)", found[1] or "", re.IGNORECASE):
            yield number[1], ""
    for number in _NUMBER.finditer(re.sub(r"\([^()]*\)", "", _LINK.sub("", text))):
        if not (number[0][0].isdigit() and _LINK.search(text)):
            yield number[1], ""
