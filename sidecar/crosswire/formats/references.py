"""References that a note declares in its front matter."""

import re
from collections.abc import Callable, Iterable, Iterator

from crosswire.formats.facts import Ref
from crosswire.formats.ids import loose_names, task_name
from crosswire.formats.source import Source
from crosswire.notes.front_matter import split_list
from crosswire.notes.inline import links_in
from crosswire.notes.keys import normal_key
from crosswire.notes.yaml_values import Value
from crosswire.protocol.base import Relation

# A format's way from an id, as it is written in a reference, to the names that it may stand for.
Naming = Callable[[str], tuple[str, ...]]

NOTHING = re.compile(
    r"[\W_]*(?:(?:none|nothing|n/?a|nil|null|no|false|tbd|无|なし)(?:\s*[(,.:;—–*].*|\s+-\s.*)?)?", re.I
)
# What a note may well depend on without the vault's holding it as a note.
_ELSEWHERE = re.compile(
    r"://|^[\w.-]+/[\w.-]+#\d+$|^(?:pr|issue|gh)\W*\d+$|\{\{|<%"
    r"|/[^/]*\.(?!md\b)[a-z]{1,6}\]*$|\.(?:png|jpe?g|svg|pdf|canvas|base)\]*$",
    re.IGNORECASE,
)
_PROSE = re.compile(r"(?i:waiting|awaiting|pending|needs)\s\D+|[a-z]+(?:\s[^\d\s]+){2,}|[^\W\d_]+(?:\s[^\d\s]+){5,}")
_REMARK = re.compile(r"\s(?:\(|[-–—]\s).*|:\s.*")
_BETWEEN_IDS = re.compile(r"(?:[\s,，、;&+]|\band\b)++")
_SHORT_ID = re.compile(r"(?:[A-Za-z]+-?|#)?\d[\d.]*")
_TARGET_KEYS = ("uid", "id", "task", "ref", "target", "path", "link", "name")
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
        written = [(f"[[{link.target}]]", link.target, link.target) for link in links_in(text, line) if link.target]
        if not written and not NOTHING.fullmatch(text):
            text = text[:_MAX_REFERENCE_CHARS].strip("`'\"“”‘’")
            parts = [part for part in _BETWEEN_IDS.split(text) if part]
            ids = parts if all(map(_SHORT_ID.fullmatch, parts)) else [text]
            written = [(one, _REMARK.sub("", one), one) for one in ids]
        for shown, written_id, link in written:
            yield Ref(
                relation=relation,
                text=shown,
                path=source.path,
                line=line,
                names=() if shown != link and not _may_be_id(link) else naming(written_id),
                link=link,
                inverse=inverse,
                optional=inverse or bool(_ELSEWHERE.search(shown) or _PROSE.fullmatch(shown)),
            )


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
