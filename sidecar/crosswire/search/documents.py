"""What the full-text index holds of a note. Its Markdown is not parsed for this, so a new vault is soon searchable."""

import html
import re
from collections.abc import Iterator
from urllib.parse import unquote

from crosswire.notes.note import Note
from crosswire.notes.passages import EMBEDDED_DATA, title_of
from crosswire.notes.yaml_values import Value
from crosswire.search.words import searchable, split_humps, words
from crosswire.store.fulltext import Document

# Decides only which words weigh more. Passages take their headings from the parser.
_FENCE_OR_HEADING = re.compile(r"\n(?:(```|~~~)|#{1,6}[ \t]+([^\n]+))")
# `Mercury (planet)` is mentioned as Mercury.
_QUALIFIER = re.compile(r" \([^()]*\)$")
_LINK_TARGETS = (re.compile(r"\](\([^()\n]{1,999}+\))"), re.compile(r"\[\[([^\[\]|\n]{1,999}+)\|"))
_STYLING = re.compile(r"<(?:/(?:span|font)|(?:span|font|mark) (?:style|color)=[^<>\n]{0,300}+)>")
_ENTITY = re.compile(r"&#?\w{2,8};")
_MARK = re.compile(r"\*\*?|==|~~|</?(?:su[bp]|[biu]|em|strong|mark)>")
_MARKED_WORD = re.compile(f"[A-Za-z0-9]++(?:(?:{_MARK.pattern})[A-Za-z0-9]++)+")
# Far quicker to search a whole note for.
_MARK_IN_WORD = re.compile(r"[*=~<](?<=[A-Za-z0-9].)(?:[*=~]|/?[a-z]{1,6}>|(?<=\*))[A-Za-z0-9]")
LONGEST_WORD = 40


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

    for key, value in note.front_matter.fields.items():
        if not key.startswith("cssclass"):
            yield from texts(value)


def _headings(body: str) -> Iterator[str]:
    open_fence = ""
    for fence, heading in _FENCE_OR_HEADING.findall(body):
        if fence and open_fence in ("", fence):
            open_fence = "" if open_fence else fence
        elif heading and not open_fence:
            yield heading


def _as_read(text: str) -> str:
    """The words in the order that a reader sees them; then the targets of links, and the words that markup splits."""
    text, further = _STYLING.sub("", text), list[str]()
    for target in _LINK_TARGETS:
        parts = target.split(text)
        text = " ".join(parts[::2])
        further += parts[1::2]
    around = (
        text[max(mark.start() - LONGEST_WORD, 0) : mark.end() + LONGEST_WORD] for mark in _MARK_IN_WORD.finditer(text)
    )
    further += dict.fromkeys(_MARK.sub("", word) for each in around for word in _MARKED_WORD.findall(each))
    return "\n".join((_ENTITY.sub(lambda entity: html.unescape(entity[0]), text), *map(unquote, further)))


def document_of(path: str, text: str) -> Document:
    note = Note(path, text)
    title = title_of(note)
    names = {name_key(name): name for name in (note.name, *note.aliases, title)}
    keys = {*names, name_key(_QUALIFIER.sub("", title)), name_key(split_humps(note.name))} - {""}
    headings = "\n".join(heading for heading in _headings(f"\n{note.body}") if heading != title)
    rest = [value for _, value in properties(note) if value != title]
    if note.front_matter.flaws:
        # What could not be read as a property is still text of the note.
        rest = [note.text[: note.front_matter.end]]
    body = _as_read(EMBEDDED_DATA.sub("", "\n".join((note.body, *rest, path.rpartition("/")[0]))))
    return Document(
        title, sorted(keys), (searchable("\n".join(names.values())), searchable(headings), searchable(body))
    )
