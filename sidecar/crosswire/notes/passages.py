"""A note cut into passages: pieces that make sense alone and are short enough to embed."""

import hashlib
import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from msgspec import Struct

from crosswire.notes.blocks import Block
from crosswire.notes.note import Note

# In UTF-8, which follows a model's count of tokens across scripts better than characters do.
MAX_PASSAGE_BYTES = 1100
MAX_CONTEXT_CHARS = 200

EMBEDDED_DATA = re.compile(r"base64,[A-Za-z0-9+/=]{64,}")
# Where to cut a block that is too long, best first.
_SEAMS = tuple(map(re.compile, (r"\n", r"[.!?] +|[。！？]", r" +", r"(?s).{200}")))
_BEFORE_LAST_SENTENCE = re.compile(r"(?s).*[.!?。]\s+(?=\S)")


class Passage(Struct, frozen=True):
    """`text` is as written in the note, line for line from `line`. `headings` are those above it, outermost first, the
    last being on `heading_line`. In the later parts of a list or table, `lead` repeats its lead-in or header."""

    path: str
    title: str
    line: int
    text: str
    headings: tuple[str, ...] = ()
    heading_line: int = 0
    lead: str = ""

    @property
    def end_line(self) -> int:
        return self.line + self.text.count("\n")

    @property
    def in_context(self) -> str:
        return "\n".join(filter(None, (*self.headings, self.lead, self.text)))

    @property
    def with_title(self) -> str:
        return self.in_context if self.title in self.headings else f"{self.title}\n{self.in_context}"

    @property
    def digest(self) -> str:
        """The same wherever the passage moves, within its note or with it."""
        return digest_of(self.in_context)

    @property
    def vector_key(self) -> str:
        return digest_of(self.with_title)


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]


def title_of(note: Note) -> str:
    """The title that the note gives itself, in its front matter or opening heading, or else its file's name."""
    return (note.title if note.title != note.name else note.opening_heading or note.name)[:MAX_CONTEXT_CHARS]


def passages_of(note: Note) -> list[Passage]:
    """In order. Even an empty note has one, which stands for its title."""
    cutter, title = _Cutter(note.body, note.body_line), title_of(note)
    passages: list[Passage] = []
    for trail, blocks in _sections(note.blocks):
        headings = tuple(heading.text[:MAX_CONTEXT_CHARS] for heading in trail)
        heading_line = trail[-1].line if trail else 0
        pieces = list(cutter.cut(blocks)) or [(heading_line or 1, "", "")]
        passages += (Passage(note.path, title, line, text, headings, heading_line, lead) for line, text, lead in pieces)
    return passages


def _sections(blocks: list[Block]) -> Iterator[tuple[list[Block], list[Block]]]:
    """Each run of blocks with the headings above it. A heading over nothing but deeper ones makes no section."""
    trail: list[Block] = []
    content: list[Block] = []
    for block in blocks:
        if block.kind != "heading" or block.depth or block.quoted:
            content.append(block)
            continue
        if content or (trail and trail[-1].level >= block.level):
            yield trail, content
        trail, content = [*(each for each in trail if each.level < block.level), block], []
    yield trail, content


def _groups(blocks: list[Block]) -> list[list[Block]]:
    """What belongs together: a list with the paragraph that leads into it, and any other block alone."""
    groups: list[list[Block]] = []
    for block in blocks:
        last = groups[-1][-1] if groups else None
        if last and (block.depth or (block.kind == "item" and (last.depth or last.kind in ("item", "paragraph")))):
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


class _Span(NamedTuple):
    start: int
    end: int
    lead: str = ""


class _Cutter:
    def __init__(self, body: str, first_line: int) -> None:
        # Lines stay where they are, since embedded data has no line breaks.
        self._body = EMBEDDED_DATA.sub("", body)
        self._first_line = first_line
        self._starts = [0, *accumulate(len(line) + 1 for line in self._body.split("\n"))]

    def cut(self, blocks: list[Block]) -> Iterator[tuple[int, str, str]]:
        """The line, text and lead of each passage of a section."""
        if not blocks:
            return
        line, counted_to = blocks[0].line, self._span(blocks).start
        for start, end, lead in self._pack([span for group in _groups(blocks) for span in self._split_group(group)]):
            line += self._body.count("\n", counted_to, start)
            counted_to = start
            if text := self._body[start:end].rstrip():
                yield line, text, lead

    def _span(self, blocks: list[Block]) -> _Span:
        first, last = blocks[0].line - self._first_line, blocks[-1].end_line - self._first_line
        return _Span(self._starts[first], self._starts[last + 1])

    def _size(self, start: int, end: int) -> int:
        return len(self._body[start:end].encode(errors="replace"))

    def _split_group(self, group: list[Block]) -> list[_Span]:
        start, end, _ = whole = self._span(group)
        if self._size(start, end) <= MAX_PASSAGE_BYTES:
            return [whole]
        first = group[0]
        leads_in = first.kind == "paragraph" and len(group) > 1
        items = [block for block in group if block.kind == "item" and not block.depth][1:]
        cuts = [start, *(self._span([item]).start for item in items), end]
        parts = self._pack([part for low, high in pairwise(cuts) for part in self._split(low, high)], evenly=True)
        if leads_in:
            lead = first.text[-MAX_CONTEXT_CHARS:]
            lead = lead if lead == first.text else _BEFORE_LAST_SENTENCE.sub("", lead, 1)
        else:
            lead = " | ".join(first.rows[0]) if first.rows else ""
        led_from = self._span([first]).end if leads_in else start + 1
        return [part._replace(lead=lead[-MAX_CONTEXT_CHARS:]) if part.start >= led_from else part for part in parts]

    def _split(self, start: int, end: int, level: int = 0) -> list[_Span]:
        if self._size(start, end) <= MAX_PASSAGE_BYTES or level == len(_SEAMS):
            return [_Span(start, end)]
        cuts = sorted({start, *(seam.end() for seam in _SEAMS[level].finditer(self._body, start, end)), end})
        return [part for low, high in pairwise(cuts) for part in self._split(low, high, level + 1)]

    def _pack(self, spans: list[_Span], *, evenly: bool = False) -> list[_Span]:
        """Join neighbours while they fit. `evenly` avoids a scrap at the end."""
        total = self._size(spans[0].start, spans[-1].end)
        enough = total / -(-total // MAX_PASSAGE_BYTES) if evenly else MAX_PASSAGE_BYTES
        packed, size = [spans[0]], self._size(spans[0].start, spans[0].end)
        for span in spans[1:]:
            more = self._size(packed[-1].end, span.end)
            if size < enough and size + more <= MAX_PASSAGE_BYTES:
                packed[-1], size = packed[-1]._replace(end=span.end), size + more
            else:
                packed.append(span)
                size = self._size(span.start, span.end)
        return packed
