"""Decision records, after Nygard or MADR."""

import re
from collections.abc import Iterator
from itertools import takewhile

from msgspec.structs import replace

from crosswire.formats.facts import Entity, State, Stated
from crosswire.formats.ids import loose_names, name_in
from crosswire.formats.labels import section_end
from crosswire.formats.layout import DECISION_FOLDER
from crosswire.formats.references import anywhere
from crosswire.formats.replacements import REPLACES, supersessions_in
from crosswire.formats.source import Source
from crosswire.formats.statuses import decision_status_of
from crosswire.formats.work import read_work
from crosswire.notes.blocks import Block
from crosswire.notes.keys import normal_key

_RECORD = re.compile(
    r"(?:(adr|decision|(?:dec|dr|ad|d)(?=[-_]))[-_ ]?)?(\d+(?:\.\d+)?[a-z]?)(?:[-_ .].*)?", re.IGNORECASE
)
_DATED = re.compile(r"(?:19|20)\d\d(?:\d{4}|(?!\d))")
_TRANSLATION = re.compile(r".*[._](?:[a-z]{2}|zh[-_]\w+|pt[-_]br)", re.IGNORECASE)
_SHELVED = re.compile(r"_?(?:super[sc]eded|deprecated|obsolete|rejected)", re.IGNORECASE)
_SHELVED_TITLE = re.compile(rf"[\[(]{_SHELVED.pattern}(?:[\])]| by\b)", re.IGNORECASE)
_BANNER = re.compile(
    r"\W*+(?:(?:!\w+|note|warning|update|status)\W++)?(?:(?:this|it)(?: \w+){0,4}? \W*)?super[sc]eded\b", re.IGNORECASE
)
_STRUCK_OUT = re.compile(r"~~[^~]*~~")
_STATUS_HEADINGS = frozenset({"status", "状态", "ステータス", "estado", "statut", "статус"})


def read(source: Source) -> list[Entity] | None:
    # A record may be a folder, with its diagrams beside it.
    is_folder = source.note.name.lower() in ("readme", "index") and bool(source.folders)
    name = source.folder_name(len(source.folders) - 1) if is_folder else source.note.name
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
    is_prefixed = (record[1] or "").lower() in ("adr", "decision")
    is_doubtful = not is_prefixed and (folders == ["architecture"] or len(record[2]) < 3 or is_dated)
    if not state and (is_doubtful or is_folder):
        return None
    number = name if is_dated else record[2]
    folder = source.folder(len(source.folders) - 2) if is_folder else source.sorting_folder()

    def naming(written: str) -> tuple[str, ...]:
        cited = _RECORD.fullmatch(written.rpartition("/")[2].removesuffix(".md"))
        if not cited:
            return anywhere(written)
        own = name_in("decision", folder, cited[0]), name_in("decision", folder, cited[2])
        return tuple(dict.fromkeys((*own, *loose_names(f"adr-{cited[2]}"))))

    decision = read_work(source, "decision", number, "adr", naming, archived=source.is_archived())
    refs = [*decision.refs, *(ref for line in _stating_lines(source, status_lines) for ref in supersessions_in(line))]
    refs = [replace(ref, names=naming(ref.link or ref.text)) if not ref.names else ref for ref in refs]
    replaced = [ref for ref in refs if ref.relation == "SUPERSEDES" and ref.inverse and not ref.partial]
    if (replaced or _is_shelved(source)) and (state is None or state.status != "dropped"):
        state = State(status="dropped", word="Superseded", path=source.path, line=replaced[0].line if replaced else 1)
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
                *loose_names(
                    number, f"adr-{number}", f"{record[1] or 'decision'}-{number}", f"decision-{number}", name
                ),
            ),
            state=state,
            updated=decision.updated or source.latest_if_clear(date),
            refs=tuple(refs),
            files=(),
        )
    ]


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
    """A notice such as "This record is superseded by 9" that stands before the first section."""
    for block in takewhile(lambda block: block.level < 2, source.note.opening_blocks):
        if block.kind == "paragraph":
            yield from (line for line in _lines(source, block) if _BANNER.match(line.value))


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
    standing = (replace(line, value=_STRUCK_OUT.sub("", line.value)) for line in status_lines)
    lines = [line for line in standing if line.value.strip() and not re.search(r"^\{|\w ?\| ?\w+ ?\|", line.value)]
    known = ((line, status) for line in lines if (status := decision_status_of(line.value, source.layout.statuses)))
    line, status = next(known, (lines[0] if lines else None, None))
    state = source.state(line)
    return replace(state, status=status or "open", known=bool(status)) if state else None


def _stating_lines(source: Source, status_lines: list[Stated]) -> list[Stated]:
    """The status, and elsewhere only a line that begins with "Supersedes" or the like: the rest is discussion."""
    lines = {line.line: line for line in (*_banners(source), *status_lines)}
    if re.search(r"^\W{0,8}(?:super[sc]e|replace[sd])", source.note.body, re.IGNORECASE | re.MULTILINE):
        for block in source.note.blocks:
            rows = [source.stated(": ".join(row), line) for line, row in block.numbered_rows() if len(row) == 2]
            for line in _lines(source, block) if block.is_prose else rows:
                text = line.value.lstrip("*_ ")
                if text[:1].isupper() and REPLACES.match(text) and (not block.quoted or ":" in text[:20]):
                    lines.setdefault(line.line, line)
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
