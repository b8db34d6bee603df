"""A note, parsed no further than it is asked about."""

import re
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from crosswire.notes.blocks import Block, parse_blocks
from crosswire.notes.front_matter import FrontMatter, read_fields, read_front_matter, split_list
from crosswire.notes.inline import MAY_HOLD_LINK_OR_TAG, Link, Tag, links_and_tags, links_in
from crosswire.notes.yaml_values import Value

_DRAWING = re.compile(r"^(?:%%\n)?#{1,2} Drawing[ \t]*$", re.MULTILINE)
_TAG_IN_LIST = re.compile(r"[^\s,#]+")
_FIRST_LINE = re.compile(r"\s*+(#[^\n]{0,2000})")
_OPENING_LINES = re.compile(r"\s*+(?:[^\n]{0,2000}+\n?){1,30}")


class Note:
    """`text` is as `notes.text.decode` gives it. Lines count from 1, from the top of the file."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text

    @cached_property
    def front_matter(self) -> FrontMatter:
        return read_front_matter(self.text)

    @cached_property
    def name(self) -> str:
        """The file's name without `.md`."""
        name = self.path.rpartition("/")[2]
        return name[:-3] if name.lower().endswith(".md") else name

    @property
    def title(self) -> str:
        """The `title` of the front matter, or else the file's name, which is what Obsidian shows."""
        title = self.front_matter.text("title")
        return title if title and "{{" not in title and "<%" not in title else self.name

    @cached_property
    def aliases(self) -> list[str]:
        value = self.front_matter.fields.get("aliases")
        if value is None:
            return []
        return split_list(value.text) or [member.text for member in value.members() if member.text]

    @cached_property
    def body(self) -> str:
        """What follows the front matter, without the data of an Excalidraw drawing and with no unbreakable space."""
        body = self.text[self.front_matter.end :].replace("\u00a0", " ").replace("\u202f", " ")
        is_drawing = "excalidrawplugin" in self.front_matter.fields or self.name.endswith(".excalidraw")
        drawing = _DRAWING.search(body) if is_drawing else None
        return body[: drawing.start()] if drawing else body

    @cached_property
    def body_line(self) -> int:
        return self.text.count("\n", 0, self.front_matter.end) + 1

    @cached_property
    def blocks(self) -> list[Block]:
        return parse_blocks(self.body, self.body_line)

    @cached_property
    def opening_blocks(self) -> list[Block]:
        """The blocks of the body's first 30 lines, where a document says what it is."""
        opening = _OPENING_LINES.match(self.body)
        if not opening or opening.end() == len(self.body):
            return self.blocks
        return parse_blocks(opening[0], self.body_line)

    @cached_property
    def opening_heading(self) -> str:
        """The text of the top-level heading that the body begins with, if it does."""
        first_line = _FIRST_LINE.match(self.body)
        blocks = parse_blocks(first_line[1], 1) if first_line else []
        return blocks[0].text if blocks and blocks[0].level == 1 else ""

    @cached_property
    def headings(self) -> list[Block]:
        return [block for block in self.blocks if block.kind == "heading"]

    @cached_property
    def checkboxes(self) -> list[Block]:
        return [block for block in self.blocks if block.mark]

    @cached_property
    def links(self) -> list[Link]:
        """Links and embeds, those of the front matter first."""
        declared = [link for value in self.front_matter.fields.values() for link in _links_of(value)]
        return declared + [found for found in self._links_and_tags if isinstance(found, Link)]

    @cached_property
    def front_matter_tags(self) -> list[Tag]:
        value = self.front_matter.fields.get("tags")
        return [
            Tag(name, member.line, in_front_matter=True)
            for member in (value.members() if value else ())
            for name in _TAG_IN_LIST.findall(member.text)
        ]

    @cached_property
    def tags(self) -> list[Tag]:
        return self.front_matter_tags + [found for found in self._links_and_tags if isinstance(found, Tag)]

    @cached_property
    def _links_and_tags(self) -> list[Link | Tag]:
        found: list[Link | Tag] = []
        for block in self.blocks if MAY_HOLD_LINK_OR_TAG.search(self.body) else ():
            if block.is_prose:
                found += links_and_tags(block.text, block.line)
            elif block.rows:
                found += (
                    it for line, row in block.numbered_rows() for cell in row for it in links_and_tags(cell, line)
                )
        return found


class SideFile(Note):
    """A YAML or JSON file, which is all front matter."""

    @cached_property
    def front_matter(self) -> FrontMatter:
        return replace(read_fields(self.text), end=len(self.text))


def _links_of(value: Value) -> Iterator[Link]:
    for member in value.members():
        if member.text.startswith("[") and member.text.endswith(("]]", ")")):
            for link in links_in(member.text.replace("\n", " "), member.line):
                yield replace(link, in_front_matter=True)
        for _, field in member.fields:
            yield from _links_of(field)
