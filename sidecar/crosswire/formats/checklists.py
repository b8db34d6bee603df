"""A `tasks.md`: how far its steps have come, and the files that the open ones change."""

import re
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from crosswire.formats.body_files import TICKED, distinct, files_in, planned_files
from crosswire.formats.facts import FileUse, State
from crosswire.formats.source import Source
from crosswire.notes.blocks import Block
from crosswire.protocol.base import FINISHED, Status

MARKS: dict[str, Status] = {**dict.fromkeys(TICKED, "done"), "-": "dropped", "/": "in_progress"}

# People also close a step without touching its box.
_CLOSED_IN_WORDS = re.compile(r"^[^~]{0,40}~~.*~~|✅|\*\*(?:COMPLETED?|DONE|SKIPPED|N/A)\b")

_MISTYPED_BOX = re.compile(r"\[ *+([xX]?) *+\](?![(\[]) *")


def progress(source: Source, marks: Mapping[str, Status] = MARKS) -> State | None:
    """None for a note without boxes. A step that Kiro stars as optional need not be done."""
    steps = [(box, _status(box, marks)) for box in map(_mended, source.note.blocks) if _is_step(box)]
    if not steps:
        return None
    closed = sum(status in FINISHED for _, status in steps)
    left = [box for box, status in steps if status not in FINISHED and not (closed and box.text.startswith("* "))]
    started = next((box for box, status in steps if status == "in_progress"), None)
    return State(
        status="in_progress" if started or (left and closed) else "open" if left else "done",
        word=f"{closed} of {len(steps)} steps",
        path=source.path,
        line=(started or (left[0] if left else steps[0][0])).line,
        inferred=started is None,
    )


def open_files(source: Source, marks: Mapping[str, Status] = MARKS) -> list[FileUse]:
    blocks = list(map(_mended, source.note.blocks))
    if not any(map(_is_step, blocks)):
        return planned_files(source.path, blocks, lists_only=True)
    beside = list(_beside_open_steps(blocks, marks))
    steps = [*_open_steps(blocks, marks), *(block for block in beside if block.level)]
    in_steps = (use for step in steps for use in files_in(source.path, step.text, step.line))
    paragraphs = [block for block in beside if not block.level]
    return distinct((*in_steps, *planned_files(source.path, paragraphs, lists_only=True)))


def _beside_open_steps(blocks: list[Block], marks: Mapping[str, Status]) -> Iterator[Block]:
    """The heading and the paragraphs, such as `**File**: PATH`, that lead up to an open step or follow it."""
    waiting: list[Block] = []
    is_open: bool | None = None
    for block in blocks:
        if block.level:
            waiting, is_open = [block], None
        if _is_step(block):
            is_open = _status(block, marks) not in FINISHED
        elif block.kind == "paragraph" and block.parent is None:
            waiting.append(block)
        if is_open is not None:
            yield from waiting if is_open else ()
            waiting = []


def _open_steps(blocks: list[Block], marks: Mapping[str, Status]) -> Iterator[Block]:
    """Open steps, with the details that stand under them."""
    is_open: dict[int | None, bool] = {}
    for index, block in enumerate(blocks):
        is_open[index] = _status(block, marks) not in FINISHED if _is_step(block) else is_open.get(block.parent, False)
        if is_open[index] and block.is_prose:
            yield block


def _mended(block: Block) -> Block:
    """A box such as `[]`, `[ x]` or `[ ]Add`, or one in a heading, is none to Obsidian but a step to its author."""
    if block.kind in ("item", "heading") and not block.mark and (box := _MISTYPED_BOX.match(block.text)):
        return replace(block, mark=box[1] or " ", text=block.text[box.end() :])
    return block


def _is_step(block: Block) -> bool:
    """`- [P]` and `- [1]` are labels."""
    return block.mark in TICKED or (bool(block.mark) and not block.mark.isalnum())


def _status(box: Block, marks: Mapping[str, Status]) -> Status:
    return marks.get(box.mark) or ("done" if _CLOSED_IN_WORDS.search(box.text[:2000]) else "open")
