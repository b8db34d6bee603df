"""From a note's bytes to its text."""

import re

import webencodings

MAX_NOTE_BYTES = 8 * 1024 * 1024
MAX_NOTE_LINES = 200_000

_ALLOWED_LINES = re.compile(rb"(?:[^\r\n]*+(?:\r\n?+|\n)){%d}+" % MAX_NOTE_LINES)


def within_limits(data: bytes) -> bytes:
    """As much of a note as is read."""
    lines = _ALLOWED_LINES.match(data, 0, MAX_NOTE_BYTES) if len(data) > MAX_NOTE_LINES else None
    return lines[0] if lines else data[:MAX_NOTE_BYTES]


def decode(data: bytes) -> str:
    """UTF-8, or what a byte order mark says, with U+FFFD for invalid bytes and `\\n` for every line ending."""
    text, _ = webencodings.decode(data, webencodings.UTF8, errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
