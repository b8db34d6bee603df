"""What the full-text index holds of a note. Its Markdown is not parsed for this, so a new vault is soon searchable."""

import re
from collections.abc import Iterator

from crosswire.notes.note import Note
from crosswire.notes.passages import EMBEDDED_DATA, title_of
from crosswire.notes.yaml_values import Value
from crosswire.search.words import searchable, words
from crosswire.store.fulltext import Document

# Decides only which words weigh more. Passages take their headings from the parser.
_FENCE_OR_HEADING = re.compile(r"\n(?:(```|~~~)|#{1,6}[ \t]+([^\n]+))")
# `Mercury (planet)` is mentioned as Mercury.
_QUALIFIER = re.compile(r" \([^()]*\)$")


def name_key(name: str) -> str:
    return " ".join(words(name))


def properties(note: Note) -> Iterator[tuple[int, str]]:
    """The values in the front matter, each with its line."""

    def texts(value: Value) -> Iterator[tuple[int, str]]:
        for member in value.members():
            if member.text:
                yield member.line, member.text
            for _, field in member.fields:
                yield from texts(field)

    for value in note.front_matter.fields.values():
        yield from texts(value)


def _headings(body: str) -> Iterator[str]:
    open_fence = ""
    for fence, heading in _FENCE_OR_HEADING.findall(body):
        if fence and open_fence in ("", fence):
            open_fence = "" if open_fence else fence
        elif heading and not open_fence:
            yield heading


def document_of(path: str, text: str) -> Document:
    note = Note(path, text)
    title = title_of(note)
    names = {name_key(name): name for name in (note.name, *note.aliases, title)}
    keys = {*names, name_key(_QUALIFIER.sub("", title))} - {""}
    headings = "\n".join(heading for heading in _headings(f"\n{note.body}") if heading != title)
    rest = [value for _, value in properties(note) if value != title]
    body = EMBEDDED_DATA.sub("", "\n".join((note.body, *rest, path.rpartition("/")[0])))
    return Document(
        title, sorted(keys), (searchable("\n".join(names.values())), searchable(headings), searchable(body))
    )
