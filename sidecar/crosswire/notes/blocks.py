"""A note's body as a flat run of blocks, each with its lines."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

if TYPE_CHECKING:
    from markdown_it.token import Token

BlockKind = Literal["heading", "paragraph", "item", "table", "code", "html", "comment", "math"]

# Kiro puts a star right after the box of an optional step.
_BOX = re.compile(r"\[([^\]\n])\](?:[ \t]+|$|(?=\n)|\\?(?=\* ))")
_VERBATIM: dict[str, BlockKind] = {
    "fence": "code",
    "code_block": "code",
    "html_block": "html",
    "comment": "comment",
    "math": "math",
}


class Block(Struct):
    """`text` is the Markdown within the block, without its `#`, bullet, box, `>` or fence, line for line.

    An `item` is a list item's first paragraph. What else the item holds follows it, with the item as `parent`.
    """

    kind: BlockKind
    line: int
    end_line: int
    text: str = ""
    # Of a heading, from 1 to 6.
    level: int = 0
    # The index of the list item that holds this block, and the number of items around it.
    parent: int | None = None
    depth: int = 0
    quoted: bool = False
    # What stands in an item's box: " ", "x", "/" and so on. Empty for an item without a box.
    mark: str = ""
    language: str = ""
    # A table's cells, header first.
    rows: tuple[tuple[str, ...], ...] = ()

    @property
    def is_prose(self) -> bool:
        return self.kind in ("paragraph", "item", "heading")

    def numbered_rows(self) -> Iterator[tuple[int, tuple[str, ...]]]:
        for index, row in enumerate(self.rows):
            yield self.line + index + (index > 0), row


def parse_blocks(body: str, first_line: int) -> list[Block]:
    from crosswire.notes.syntax import block_parser  # slow to import, and many notes need only their front matter

    markdown = block_parser(body)
    tokens: list[Token] = []
    markdown.block.parse(body, markdown, {}, tokens)
    blocks: list[Block] = []
    items: list[int] = []
    quotes = 0

    def add(kind: BlockKind, token: "Token", text: str) -> Block:
        start, end = token.map or (0, 1)
        parent = items[-1] if items else None
        blocks.append(Block(kind, first_line + start, first_line + end - 1, text, 0, parent, len(items), quotes > 0))
        return blocks[-1]

    for at, token in enumerate(tokens):
        match token.type:
            case "paragraph_open" if at == 0 or tokens[at - 1].type != "list_item_open":
                add("paragraph", token, tokens[at + 1].content)
            case "list_item_open":
                if tokens[at + 1].type == "paragraph_open":
                    item = add("item", tokens[at + 1], tokens[at + 2].content)
                    if box := _BOX.match(item.text):
                        item.mark, item.text = box[1], item.text[box.end() :]
                else:
                    item = add("item", token, "")
                    item.end_line = item.line
                items.append(len(blocks) - 1)
            case "list_item_close":
                items.pop()
            case "heading_open":
                add("heading", token, tokens[at + 1].content).level = int(token.tag[1])
            case "blockquote_open" | "blockquote_close":
                quotes += token.nesting
            case "table_open":
                rows = _rows(tokens, at)
                add("table", token, "\n".join(" | ".join(row) for row in rows)).rows = rows
            case kind if kind in _VERBATIM:
                add(_VERBATIM[kind], token, token.content.rstrip("\n")).language = token.info.strip().partition(" ")[0]
    return blocks


def _rows(tokens: list["Token"], at: int) -> tuple[tuple[str, ...], ...]:
    rows: list[list[str]] = []
    while (token := tokens[at]).type != "table_close":
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(token.content)
        at += 1
    return tuple(map(tuple, rows))
