"""Writing to the terminal. Every piece of text passes through `plain`, so a note can send it no control sequence."""

import re
import sys
from typing import Any, NamedTuple

import click

from crosswire.protocol.base import Node
from crosswire.protocol.wire import dumps

CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
STATUS_COLOURS = {"in_progress": "yellow", "blocked": "red", "done": "green"}


class Styled(NamedTuple):
    text: str
    style: dict[str, Any]


Piece = str | Styled


def plain(text: str) -> str:
    return CONTROL.sub("\ufffd", text).replace("\n", " ")


def styled(text: str, **style: Any) -> Styled:
    return Styled(text, style)


def bold(text: str) -> Styled:
    return styled(text, bold=True)


def dim(text: str) -> Styled:
    return styled(text, dim=True)


def place(path: str | None, line: int | None = None) -> Styled:
    """`path:line`, which terminals and editors can open."""
    return styled(f"{path}:{line}" if path and line else path or "", fg="cyan")


def say(*pieces: Piece, err: bool = False) -> None:
    """One line."""
    parts = (plain(each) if isinstance(each, str) else click.style(plain(each.text), **each.style) for each in pieces)
    click.echo("".join(parts).rstrip(), err=err)


def warn(message: str, prefix: str = "Warning") -> None:
    first, *rest = message.split("\n")
    say(styled(f"{prefix}: ", fg="red" if prefix == "Error" else "yellow", bold=True), first, err=True)
    for line in rest:
        say(line, err=True)


def say_json(value: object, *, one_line: bool = False) -> None:
    data = dumps(value, indent=sys.stdout.isatty() and not one_line)
    if sys.stdout.isatty():
        data = CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", data.decode()).encode()
    click.echo(data)


def described(node: Node) -> list[Piece]:
    """An entity on one line: id, title, status and place."""
    pieces: list[Piece] = [bold(node.id)]
    if node.title and not node.id.endswith((node.title, f"{node.title}.md")):
        pieces += ["  ", node.title]
    if node.status:
        pieces += ["  ", styled(f"[{status_words(node)}]", fg=STATUS_COLOURS.get(node.status))]
    if node.path and node.type not in ("note", "file"):
        pieces += ["  ", place(node.path, node.line)]
    return pieces


def status_words(node: Node) -> str:
    """The status, with the note's own word for it where that differs."""
    status = (node.status or "").replace("_", " ")
    own = node.status_word
    return status if not own or own.casefold().replace("-", " ") == status else f"{status}: {own}"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
