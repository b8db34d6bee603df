"""Where two versions of a file differ."""

from bisect import bisect_right
from itertools import groupby

# The first and the last line, counted from 1. Lines put in after line N are (N + 1, N).
Span = tuple[int, int]


def with_plain_line_ends(content: bytes) -> bytes:
    """A checkout may have CRLF where the repository has LF."""
    return content.replace(b"\r\n", b"\n")


def is_binary(content: bytes) -> bool:
    """By git's own test."""
    return b"\0" in content[:8000]


def _blocks(old: bytes, new: bytes) -> list[tuple[str, int, int, int, int]]:
    from rapidfuzz.distance import Levenshtein

    before, after = (with_plain_line_ends(each).split(b"\n") for each in (old, new))
    # The hint makes the time grow with the difference, and not with the square of the length.
    return Levenshtein.opcodes(before, after, score_hint=32).as_list()


def changed_spans(old: bytes, new: bytes) -> list[Span]:
    """In the lines of `old`."""
    runs = (list(run) for same, run in groupby(_blocks(old, new), key=lambda block: block[0] == "equal") if not same)
    return [(run[0][1] + 1, run[-1][2]) for run in runs]


def moved_spans(spans: list[Span], old: bytes, new: bytes) -> list[Span]:
    """Where lines of `old` are in `new`. An insertion becomes the line that it follows."""
    blocks = [block for block in _blocks(old, new) if block[0] != "insert"]
    starts = [block[1] for block in blocks]

    def moved(line: int) -> int:
        _, start, _, new_start, new_end = blocks[max(bisect_right(starts, line - 1) - 1, 0)]
        return max(min(new_start + line - start, new_end), 1)

    return [(moved(min(first, last)), moved(last)) for first, last in spans]
