"""Fields written in a note's body, such as `**Status**: Done`, a two-column table or a `## Status` section."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from msgspec import Struct

from crosswire.notes.blocks import Block
from crosswire.notes.keys import normal_key

_LABEL = re.compile(r"[^\w`\[]{0,8}(\w[\w '/-]{0,40}?)[*_ ]{0,4}[:：]:?(?:[*_]{1,2}(?=\s|$))?(.*)")
_BOLD = re.compile(r"\*\*\w+\*\*")
_NEXT_LABEL = re.compile(r"\s[|·•]\s(?=\*\*|Status:)|\.\s(?=\**Status\**:)")


class Label(Struct, frozen=True):
    """`key` is in its normal form. `block` is the index of the block that holds the label."""

    key: str
    value: str
    line: int
    block: int


def split_label(text: str) -> tuple[str, str] | None:
    found = _LABEL.match(text)
    return (normal_key(found[1]), found[2].strip()) if found else None


def labels_in(blocks: Sequence[Block]) -> Iterator[Label]:
    for index, block in enumerate(blocks):
        for line, row in block.numbered_rows():
            if len(row) == 2:
                yield Label(normal_key(row[0]), row[1], line, index)
        if not block.is_prose or block.mark:
            continue
        if ":" in block.text or "：" in block.text:
            for line, text in enumerate(block.text.split("\n"), block.line):
                for part in _NEXT_LABEL.split(text):
                    if label := split_label(part):
                        yield Label(*label, line, index)
        elif (
            (block.level or _BOLD.fullmatch(block.text))
            and index + 1 < len(blocks)
            and blocks[index + 1].kind == "paragraph"
        ):
            below = blocks[index + 1]
            yield Label(normal_key(block.text), below.text.partition("\n")[0], below.line, index + 1)


def with_list_below(label: Label, blocks: Sequence[Block]) -> list[tuple[str, int]]:
    """A label's value with its line or, for a label that only introduces a list, the items of that list."""
    if label.value.strip("*_ "):
        return [(label.value, label.line)]
    depth = blocks[label.block].depth + (blocks[label.block].kind == "item")
    items = takewhile(
        lambda block: block.kind == "item" and block.depth >= depth, islice(blocks, label.block + 1, None)
    )
    return [(item.text, item.line) for item in items if item.depth == depth]


def section_end(blocks: Sequence[Block], heading: int) -> int:
    """The index after the last block under a heading."""
    level = blocks[heading].level
    return next((at for at in range(heading + 1, len(blocks)) if 0 < blocks[at].level <= level), len(blocks))
