"""References that a note declares in its front matter."""

import re
from collections.abc import Callable, Iterable, Iterator

from crosswire.formats.facts import Ref
from crosswire.formats.ids import loose_names, task_name
from crosswire.formats.replacements import IN_PART
from crosswire.formats.source import Source
from crosswire.notes.front_matter import split_list
from crosswire.notes.inline import links_in
from crosswire.notes.keys import normal_key
from crosswire.notes.yaml_values import Value
from crosswire.protocol.base import Relation

# A format's way from an id, as it is written in a reference, to the names that it may stand for.
Naming = Callable[[str], tuple[str, ...]]

NOTHING = re.compile(
    r"[\W_]*(?:(?:none(?: yet)?|nothing|n/?a|nil|null|no(?: deps| dependencies| blockers)?|false|tbd|keine|ningun[ao]"
    r"|aucune?|nenhuma?|нет|无|無|なし|없음)(?:\s*(?:[(),:;—–*]|\.(?!\w)).*|\s+-\s.*)?)?",
    re.IGNORECASE,
)
# What a note may well depend on without the vault's holding it as a note.
_ELSEWHERE = re.compile(
    r"://|^(?:[\w.-]+/[\w.-]+|(?!plan)[a-z][a-z.-]*)#\d+$|^(?:pr|issue|gh)\W*\d+$|\{\{|<%"
    r"|/[^/]*\.(?!md\b)[a-z]{1,6}\]*$|\.(?:png|jpe?g|svg|pdf|canvas|base)\]*$",
    re.IGNORECASE,
)
_PROSE = re.compile(r"(?i:waiting|awaiting|pending|needs)\s\D+|[a-z]+(?:\s[^\d\s]+){2,}|[^\W\d_]+(?:\s[^\d\s]+){5,}")
_REMARK = re.compile(r"\s(?:\(|[-–—]\s).*|:\s.*")
_DECORATION = "`'\"“”‘’*@[] "
_BETWEEN_IDS = re.compile(r"(?:[\s,，、;&+]|\band\b)++")
_SHORT_ID = re.compile(r"(?:[A-Za-z]+-?|#)?\d[\d.]*")
_RANGE = re.compile(r"([A-Za-z]+-?)(\d{1,6}) ?(?:\.\.\.?|[-–—]|to) ?\1(\d{1,6})")
_TARGET_KEYS = ("uid", "id", "task", "tasks", "ref", "target", "path", "link", "name", "hard", "requires", "blockedby")
_MAX_RANGE = 100
_MAX_REFERENCE_CHARS = 500


def anywhere(written_id: str) -> tuple[str, ...]:
    return (task_name(written_id), *loose_names(written_id))


def declared_refs(source: Source, naming: Naming) -> list[Ref]:
    """Dependencies in both directions, and supersessions."""
    return [
        *refs_in(source, source.values("depends_on"), "DEPENDS_ON", naming),
        *refs_in(source, source.values("blocks"), "DEPENDS_ON", naming, inverse=True),
        *supersessions(source, naming),
    ]


def supersessions(source: Source, naming: Naming) -> Iterator[Ref]:
    for key, value in source.note.front_matter.fields.items():
        # Without a status, `replaces` is as likely to be about a tool or a spare part as about a document.
        if key in ("supersedes", "supercedes") or (key == "replaces" and source.values("status")):
            yield from refs_in(source, [value], "SUPERSEDES", naming)
        elif key in ("supersededby", "supercededby", "replacedby"):
            yield from refs_in(source, [value], "SUPERSEDES", naming, inverse=True)


def refs_in(
    source: Source, values: Iterable[Value], relation: Relation, naming: Naming, *, inverse: bool = False
) -> Iterator[Ref]:
    for text, line in (target for value in values for target in _targets(value)):
        partial = relation == "SUPERSEDES" and bool(IN_PART.search(text.partition(" ")[2]))
        for shown, link, names, is_implied in _named_in(text, naming):
            yield Ref(
                relation=relation,
                text=shown,
                path=source.path,
                line=line,
                names=names,
                link=link,
                inverse=inverse,
                optional=inverse or is_implied or bool(_ELSEWHERE.search(shown) or _PROSE.fullmatch(shown)),
                partial=partial,
            )


def _named_in(text: str, naming: Naming) -> Iterator[tuple[str, str, tuple[str, ...], bool]]:
    """Each target as it is shown, as a link and as names, and whether only a range implies it, which may have gaps."""
    if links := links_in(text, 1):
        for target in filter(None, (link.target for link in links)):
            yield f"[[{target}]]", target, naming(target) if _may_be_id(target) else (), False
    elif not NOTHING.fullmatch(text):
        text = text[:_MAX_REFERENCE_CHARS].strip(_DECORATION)
        ids, implied = [part for part in _BETWEEN_IDS.split(text) if part], []
        if (ends := _RANGE.fullmatch(text)) and 0 < int(ends[3]) - int(ends[2]) <= _MAX_RANGE:
            ids = [f"{ends[1]}{number:0{len(ends[2])}}" for number in range(int(ends[2]), int(ends[3]) + 1)]
            implied = ids[1:-1]
        for one in ids if all(map(_SHORT_ID.fullmatch, ids)) else [text]:
            yield one, one.replace("\\", "/"), naming(_REMARK.sub("", one)), one in implied


def _may_be_id(link: str) -> bool:
    """`[[W-2]]` may mean the task W-2 whatever its note is called, but `[[Budget]]` and `[[2]]` mean a note."""
    return bool(re.fullmatch(r"[^\W\d][\w-]{0,30}-\d[\d.]*", link))


def _targets(value: Value) -> Iterator[tuple[str, int]]:
    for member in value.members():
        if member.fields:
            named = {normal_key(key): field for key, field in member.fields}
            if target := next((named[key] for key in _TARGET_KEYS if key in named), None):
                yield from ((found.text, found.line) for found in target.members())
            elif member is not value:
                yield member.fields[0][0], member.line  # `- W-2: the reason`
        elif member is value:
            yield from ((text, member.line) for text in split_list(member.text))
        else:
            yield member.text, member.line
