"""Where a note names a file or a symbol."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from crosswire.code.keys import name_of

_SYMBOL_SPAN = re.compile(r"`(\w++(?:(?:\.|::|#)\w++)*+)(\([^`\n]*\))?`")
# A plain word in backticks is as likely a value or a command.
_LOOKS_LIKE_CODE = re.compile(r"[._:#]|[A-Z][a-z]|[a-z][A-Z]")
_MAY_NAME_CODE = re.compile(r"`|\w\.[a-z]{1,6}\b")


class Mention(NamedTuple):
    """`name` is the last part of what is `written`: the file's own name, or the symbol's."""

    written: str
    name: str
    is_file: bool
    line: int


def mentions_of(path: str, text: str) -> list[Mention]:
    """Each at its first line."""
    from crosswire.notes.note import Note

    blocks = Note(path, text).blocks if _MAY_NAME_CODE.search(text) else []
    lines = [each for block in blocks if block.is_prose for each in enumerate(block.text.split("\n"), block.line)]
    lines += [(line, cell) for block in blocks if block.rows for line, row in block.numbered_rows() for cell in row]
    found = (mention for line, words in sorted(lines, reverse=True) for mention in _in_line(words, line))
    return list({mention.written: mention for mention in found}.values())


def _in_line(text: str, line: int) -> Iterator[Mention]:
    from crosswire.formats.mentions import mentions_in

    files = [file for each in mentions_in(text) if not each.is_broad for file in each.files]
    yield from (Mention(file, name_of(file), True, line) for file in files if not file.lower().endswith(".md"))
    for name, arguments in _SYMBOL_SPAN.findall(text):
        if name not in files and (arguments or _LOOKS_LIKE_CODE.search(name)):
            dotted = name.replace("::", ".").replace("#", ".")
            yield Mention(dotted, dotted.rpartition(".")[2], False, line)
