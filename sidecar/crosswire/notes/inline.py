"""The links and tags in a piece of Markdown."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING
from urllib.parse import unquote

from msgspec import Struct

if TYPE_CHECKING:
    from markdown_it.token import Token

MAY_HOLD_LINK_OR_TAG = re.compile(r"\][\](]|#[^\s#]")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]{0,30}:(?! )|//")


class Link(Struct, frozen=True):
    """A link within the vault. `target` is empty for a place in the same note; `subpath` is what follows `#`."""

    target: str
    line: int
    subpath: str = ""
    label: str = ""
    embed: bool = False
    in_front_matter: bool = False


class Tag(Struct, frozen=True):
    """`name` is cased as written, without `#`."""

    name: str
    line: int
    in_front_matter: bool = False


def links_and_tags(text: str, line: int) -> Iterator[Link | Tag]:
    if not MAY_HOLD_LINK_OR_TAG.search(text):
        return
    from crosswire.notes.syntax import inline_parser  # slow to import

    markdown = inline_parser()
    counted_to = 0
    for token in markdown.inline.parse(text, markdown, {}, []):
        if "span" not in token.meta:
            continue
        start, end = token.meta["span"]
        line += text.count("\n", counted_to, start)
        counted_to = start
        if token.type == "tag":
            yield Tag(token.content, line)
        elif link := _link(token, text[start:end], line):
            yield link


def links_in(text: str, line: int) -> list[Link]:
    return [found for found in links_and_tags(text, line) if isinstance(found, Link)]


def _link(token: "Token", written: str, line: int) -> Link | None:
    if token.type == "wikilink":
        address, _, label = token.content.replace("\\|", "|").partition("|")
    else:
        address = str(token.attrs.get("href") or token.attrs.get("src") or "")
        if _SCHEME.match(address):
            return None
        address, label = unquote(address), written[written.index("[") + 1 : written.rindex("](")]
    target, _, subpath = address.partition("#")
    if not address.strip():
        return None
    return Link(target.strip(), line, subpath.strip(), label.strip(), embed=written.startswith("!"))
