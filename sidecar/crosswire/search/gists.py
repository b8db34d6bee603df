"""What a plan, feature or task says that it is about, without the scaffolding of its template."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from crosswire.formats.facts import Entity
from crosswire.notes.blocks import Block, parse_blocks
from crosswire.notes.note import Note
from crosswire.notes.passages import digest_of
from crosswire.search.snippets import without_markup

SUMMARY_CHARS = 700
HEAD_CHARS = 280
OPENING_CHARS = 4000
SHORTEST_LABELLED_VALUE = 6

# Where a plan that spans notes says what it is for.
_DESCRIBING_NOTES = ("proposal.md", "spec.md", "requirements.md", "bugfix.md")
_NUMBERING = re.compile(
    r"^(?:(?:(?:sub-?)?task|agent|plan|feature|epic|spec)\b(?: epic)?[\s-]*"
    r"(?:[\w.-]*\d[\w.-]*\s*[:–—-]?|:)|#?\d[\d.]*\s*[:–—-])\s*",
    re.IGNORECASE,
)
_LABELLED = re.compile(r"[^\W\d][\w ;/-]{0,30}:\s*(.*)")
_BOOKKEEPING = re.compile(
    r"status|meta(?:data)?|dependencies|definition of done|references|links|comments|(?:table of )?contents"
    r"|implementation (?:notes|plan)|final summary|non-goals|out of scope",
    re.IGNORECASE,
)
_ITEM_NUMBER = re.compile(r"^#\d+ ")


class Gist(NamedTuple):
    """Three views of one item, each of which is embedded."""

    whole: str
    head: str
    title: str

    @property
    def keys(self) -> list[str]:
        """Apart from the keys of passages, so that each kind can be let go of by itself."""
        return [f"gist {digest_of(text)}" for text in self]

    @property
    def summary(self) -> str:
        return self.whole[len(self.title) :].strip()


def gist_of(entity: Entity, note: Note) -> Gist:
    """`note` is the entity's `describing_note`."""
    title, summary = _plain_title(entity), _summary(entity, note)
    return Gist(f"{title}\n{summary}".strip(), f"{title}\n{summary[:HEAD_CHARS]}".strip(), title)


def describing_note(entity: Entity) -> str:
    by_name = {path.rpartition("/")[2].lower(): path for path in reversed(entity.notes)}
    return next((by_name[name] for name in _DESCRIBING_NOTES if name in by_name), entity.path)


def _plain_title(entity: Entity) -> str:
    """Without its number, and with spaces if it is a folder's name."""
    title = _NUMBERING.sub("", without_markup(entity.title)).strip()
    return title if " " in title else re.sub(r"[-_]+", " ", title)


def _summary(entity: Entity, note: Note) -> str:
    """The first of its prose. A task that is one line of a note has none."""
    if entity.notes:
        blocks = parse_blocks(note.body[:OPENING_CHARS], note.body_line)
    elif entity.type == "feature":
        rest = note.text.split("\n", entity.line - 1)[-1]
        first, *blocks = parse_blocks(rest[:OPENING_CHARS], entity.line) or [Block("heading", 1, 1)]
        blocks = blocks[: next((at for at, each in enumerate(blocks) if 0 < each.level < first.level), None)]
    else:
        return ""
    summary = " ".join(_prose(blocks))
    return summary if len(summary) <= SUMMARY_CHARS else summary[:SUMMARY_CHARS].rsplit(" ", 1)[0]


def _prose(blocks: list[Block]) -> Iterator[str]:
    skipping = False
    for block in blocks:
        if block.kind == "heading":
            skipping = bool(_BOOKKEEPING.fullmatch(block.text.strip("*: ")))
        elif block.is_prose and not skipping:
            for line in without_markup(block.text).split("\n"):
                labelled = _LABELLED.fullmatch(line.strip())
                if line.strip() and not (labelled and len(labelled[1].split()) < SHORTEST_LABELLED_VALUE):
                    yield _ITEM_NUMBER.sub("", line.strip())
