"""From a note's bytes to its text."""

MAX_NOTE_BYTES = 8 * 1024 * 1024


def decode(data: bytes) -> str:
    """UTF-8 without its byte order mark, with U+FFFD for bytes that aren't UTF-8 and `\\n` for every line ending."""
    text = data.decode("utf-8-sig", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
