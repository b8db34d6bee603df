"""Decision records, after Nygard or MADR."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Literal

from msgspec.structs import replace

from crosswire.formats.facts import Entity, State, Stated
from crosswire.formats.ids import loose_names, name_in
from crosswire.formats.labels import section_end
from crosswire.formats.layout import DECISION_FOLDER
from crosswire.formats.plain import is_task
from crosswire.formats.references import anywhere
from crosswire.formats.replacements import IN_PART, REPLACES, is_about_another, supersessions_in
from crosswire.formats.source import Source, sorting_folder
from crosswire.formats.statuses import decision_status_of
from crosswire.formats.work import read_work
from crosswire.notes.blocks import Block
from crosswire.notes.keys import normal_key

_RECORD = re.compile(
    r"(?:(?-i:[A-Z]+-(?=ADR))?(adr|decision|(?:dec|dr|ad|d)(?=[-_]))[-_ ]?)?"
    # The number may be one of a series or of a year: `ADR-UI-004`, `ADR-2026-004`.
    r"((?:(?<=adr-)(?-i:[A-Z]+)-|20\d\d-(?=\d{3}))?\d+(?:\.\d+)?[a-z]?)(?:[-_ .].*)?",
    re.IGNORECASE,
)
_DATED = re.compile(r"(?:19|20)\d\d(?:\d{4})?")
_TEMPLATE = re.compile(r"[a-z]*[-_ ]?0+[-_ ].*template|.*[\d.][-_ ]?(?:m?adr[-_ ])?template", re.IGNORECASE)
# A translation or an annex has its record's number by right.
_COMPANION = re.compile(
    r"[-._](?:en|de|fr|es|pt|ru|ja|ko|zh|cn|nl|pl|uk|vi)(?:[-_](?:br|cn|tw|us|han[st]))?$"
    r"|(?<![a-z])(?:annex|appendix|addendum|amendment|supplement|errata)(?![a-z])",
    re.IGNORECASE,
)
_DECISION_HEADING = re.compile(r"^#{2,3} Decision(?: Outcome)?\s*$", re.IGNORECASE | re.MULTILINE)
_SHELVED = re.compile(r"_?(?:super[sc]eded|deprecated|obsolete|rejected)", re.IGNORECASE)
_SHELVED_TITLE = re.compile(rf"[\[(]{_SHELVED.pattern}(?:[\])]| by\b)", re.IGNORECASE)
_BANNER = re.compile(
    r"\W*+(?:(?:!\w+|note|warning|update|status)\W++)?(?:(?:this|it)(?: \w+){0,4}? \W*)?super[sc]eded\b", re.IGNORECASE
)
# The last step of a status that has a history, on a line of its own or after "Accepted, then".
_ENDED = re.compile(
    r"(?:^[\W\d]*+|→|->|[(,–—]|\s-\s|\b(?:later|then|now|but)\s)[\s*_]{0,4}(?P<word>super[sc]eded|deprecated)[*_]*"
    r"(?:[\s.)]*$|\s\(|\s(?:on\s)?\d{4}|\sby\W{1,4}(?:\[|\S{0,20}\d))",
    re.IGNORECASE,
)
_SAYS_OF_ITSELF = re.compile(
    r"This\s(?:ADR|decision|record)\s(?:(?:is|was|has\sbeen|now|fully|hereby|therefore)\s){0,3}super[sc]ede[sd]\b"
)
_LATER_STATEMENT = re.compile(r"(?<=[.:*]\s)(?:Supersedes|Superseded by)\b")
_STRUCK_OUT = re.compile(r"~~[^~]*~~|<!--.{0,300}?-->")
_CHOICES = re.compile(r"^\{|\w ?\| ?\w+ ?\|")
_STATUS_HEADINGS = frozenset({"status", "状态", "ステータス", "estado", "statut", "статус"})


def read(source: Source) -> list[Entity] | None:
    # A record may be a folder, with its diagrams beside it.
    is_folder = source.note.name.lower() in ("readme", "index") and bool(source.folders)
    name = source.folder_name(len(source.folders) - 1) if is_folder else source.note.name
    record = _RECORD.fullmatch(name)
    if not record or _TEMPLATE.fullmatch(name):
        return None
    certainty = _certainty(source, record)
    if certainty == "none" or (certainty == "likely" and is_task(source)):
        return None
    status_lines = _still_standing(_status_lines(source))
    state = _state(source, status_lines)
    if not (state and state.known) and (certainty == "likely" or is_folder):
        return None
    number = name if _DATED.fullmatch(record[2]) else record[2]
    folder = sorting_folder(source.path.rpartition("/")[0] if is_folder else source.path)

    def naming(written: str) -> tuple[str, ...]:
        cited = _RECORD.fullmatch(written.rpartition("/")[2].removesuffix(".md"))
        if not cited:
            return anywhere(written)
        # A record's whole name tells it from this folder's record of the same number.
        by_name = name_in("decision", folder, cited[0]), *(loose_names(cited[0]) if "/" in written else ())
        return tuple(dict.fromkeys((*by_name, name_in("decision", folder, cited[2]), *loose_names(f"adr-{cited[2]}"))))

    decision = read_work(source, "decision", number, "adr", naming, archived=source.is_archived())
    refs = [*decision.refs, *(ref for line in _stating_lines(source, status_lines) for ref in supersessions_in(line))]
    refs = [replace(ref, names=naming(ref.link or ref.text)) if not ref.names else ref for ref in refs]
    replaced = [ref for ref in refs if ref.relation == "SUPERSEDES" and ref.inverse and not ref.partial]
    if (replaced or _is_shelved(source)) and (state is None or state.status != "dropped"):
        state = State(status="dropped", word="Superseded", path=source.path, line=replaced[0].line if replaced else 1)
    identity = source.stated(name_in("decision", folder, number), 1)
    return [
        replace(
            decision,
            identity=None if _COMPANION.search(name) else identity,
            names=(
                name_in("decision", folder, name),
                *loose_names(
                    number, f"adr-{number}", f"{record[1] or 'decision'}-{number}", f"decision-{number}", name
                ),
            ),
            state=state,
            updated=source.latest(source.dates(labels_too=True)),
            refs=tuple(refs),
            files=(),
        )
    ]


def _certainty(source: Source, record: re.Match[str]) -> Literal["sure", "likely", "none"]:
    """A likely record needs a status too, since `architecture/01-intro.md` may be a chapter."""
    prefix, number = (record[1] or "").lower(), record[2]
    folders = [folder for folder in source.folders if DECISION_FOLDER.fullmatch(folder)]
    if prefix == "adr" or (folders and prefix == "decision"):
        return "sure"
    if not folders:
        return "likely" if number[0] == "0" and _DECISION_HEADING.search(source.note.body) else "none"
    is_numbered = len(number) > 2 or any("adr" in folder for folder in folders)
    return "sure" if is_numbered and folders != ["architecture"] and not _DATED.fullmatch(number) else "likely"


def _is_shelved(source: Source) -> bool:
    """Whether its folder, or a mark in its title, says that a record is out of force."""
    return bool(_SHELVED.fullmatch("".join(source.folders[-1:])) or _SHELVED_TITLE.search(source.title()))


def _status_lines(source: Source) -> Iterator[Stated]:
    """Every line that speaks of the status. Quotations are the template's help text."""
    if declared := source.declared("status"):
        yield declared
    section = _status_section(source.note.opening_blocks, whole=False)
    if section is None and (label := source.labelled(*_STATUS_HEADINGS)):
        yield label
    if section is None and re.search(r"^#+ \W*status\W*$", source.note.body, re.IGNORECASE | re.MULTILINE):
        section = _status_section(source.note.blocks, whole=True)
    if section is None:
        yield from _status_column(source)
    for block in section or ():
        if block.is_prose and not block.quoted and block.mark != " ":
            yield from _lines(source, block)


def _status_column(source: Source) -> Iterator[Stated]:
    for table in source.note.opening_blocks:
        if len(table.rows) == 2:
            cells = zip(map(normal_key, table.rows[0]), table.rows[1], strict=True)
            yield from (source.stated(cell, table.end_line) for head, cell in cells if head in _STATUS_HEADINGS)


def _banners(source: Source) -> Iterator[Stated]:
    """What stands before the first section: "This record is superseded by 9", or "Related: Supersedes 2"."""
    for block in takewhile(lambda block: block.level < 2, source.note.opening_blocks):
        for line in _lines(source, block) if block.kind in ("paragraph", "item") else ():
            if _BANNER.match(line.value):
                yield line
            elif later := _LATER_STATEMENT.search(line.value):
                yield replace(line, value=line.value[later.start() :])


def _sentences(source: Source) -> Iterator[Stated]:
    for block in source.note.blocks if _SAYS_OF_ITSELF.search(source.note.body) else ():
        if block.is_prose and not block.quoted and (found := _SAYS_OF_ITSELF.search(block.text)):
            start = found.start()
            if not block.text[:start].rstrip("*_ \n")[-1:].isalnum():
                line = block.line + block.text.count("\n", 0, start)
                yield source.stated(block.text[start : start + 2000].replace("\n", " "), line)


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


def _still_standing(lines: Iterable[Stated]) -> list[Stated]:
    """Without what is struck or commented out, and without the template's list of choices."""
    standing = (replace(line, value=_STRUCK_OUT.sub("", line.value)) for line in lines)
    return [line for line in standing if line.value.strip() and not _CHOICES.search(line.value)]


def _state(source: Source, lines: list[Stated]) -> State | None:
    for each in lines:
        ended = _ENDED.search(each.value)
        if ended and not IN_PART.search(each.value) and not is_about_another(each.value[: ended.start("word")]):
            return source.state(replace(each, value=each.value[ended.start("word") :]))
    known = ((line, status) for line in lines if (status := decision_status_of(line.value, source.layout.statuses)))
    line, status = next(known, (lines[0] if lines else None, None))
    state = source.state(line)
    return replace(state, status=status or "open", known=bool(status)) if state else None


def _stating_lines(source: Source, status_lines: list[Stated]) -> list[Stated]:
    """The status, and elsewhere only what begins with "Supersedes", "This ADR supersedes" or the like."""
    lines = {line.line: line for line in (*_sentences(source), *_banners(source), *status_lines)}
    if re.search(r"^\W{0,8}(?:super[sc]e|replace[sd])", source.note.body, re.IGNORECASE | re.MULTILINE):
        for block in source.note.blocks:
            rows = [source.stated(": ".join(row), line) for line, row in block.numbered_rows() if len(row) == 2]
            for line in _lines(source, block) if block.is_prose else rows:
                text = line.value.lstrip("*_ ")
                if text[:1].isupper() and REPLACES.match(text) and (not block.quoted or ":" in text[:20]):
                    lines[line.line] = line
        lines |= {line.line: line for line in _listed_under_phrases(source)}
    return list(lines.values())


def _listed_under_phrases(source: Source) -> Iterator[Stated]:
    """The entries under a bare "Supersedes", be it a heading or a label, each as a sentence."""
    phrase = ""
    for block in source.note.blocks:
        bare = block.text.strip("*_: ")
        if block.is_prose and REPLACES.fullmatch(bare):
            phrase = bare
        elif phrase and block.kind in ("item", "paragraph"):
            yield source.stated(f"{phrase} {block.text[:2000]}", block.line)
            phrase = phrase if block.kind == "item" else ""
        else:
            phrase = ""
