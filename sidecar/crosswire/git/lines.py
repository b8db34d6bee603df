"""Where two versions of a file differ."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby, islice

# The first and the last line, counted from 1. Lines put in after line N are (N + 1, N).
Span = tuple[int, int]


def with_plain_line_ends(content: bytes) -> bytes:
    """A checkout may have CRLF where the repository has LF."""
    return content.replace(b"\r\n", b"\n")


def is_binary(content: bytes) -> bool:
    """By git's own test."""
    return b"\0" in content[:8000]


def _lines(content: bytes) -> list[bytes]:
    return with_plain_line_ends(content).split(b"\n")


def _blocks(before: list[bytes], after: list[bytes]) -> list[tuple[str, int, int, int, int]]:
    from rapidfuzz.distance import Levenshtein

    # The hint makes the time grow with the difference, and not with the square of the length.
    return Levenshtein.opcodes(before, after, score_hint=32).as_list()


def _changes(before: list[bytes], after: list[bytes]) -> Iterator[tuple[Span, list[bytes]]]:
    """Each run of changed lines, and what stands in its place."""
    for same, blocks in groupby(_blocks(before, after), key=lambda block: block[0] == "equal"):
        if not same:
            run = list(blocks)
            yield (run[0][1] + 1, run[-1][2]), after[run[0][3] : run[-1][4]]


def changed_spans(old: bytes, new: bytes) -> list[Span]:
    """In the lines of `old`."""
    return [span for span, _ in _changes(_lines(old), _lines(new))]


def touched_spans(old: bytes, new: bytes) -> list[Span]:
    """In the lines of `old`. Lines that are put in touch the line that they are indented under, if any."""
    before, spans = _lines(old), []
    for (first, last), written in _changes(before, _lines(new)):
        if first <= last:
            spans.append((first, last))
        elif depth := next((_indent(line) for line in written if line.strip()), 0):
            above = (each for each in range(last, 0, -1) if before[each - 1].strip())
            spans += islice(((each, each) for each in above if _indent(before[each - 1]) < depth), 1)
    return spans


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def moved_spans(spans: list[Span], old: bytes, new: bytes) -> list[Span]:
    """Where lines of `old` are in `new`."""
    blocks = [block for block in _blocks(_lines(old), _lines(new)) if block[0] != "insert"]
    starts = [block[1] for block in blocks]

    def moved(line: int) -> int:
        _, start, _, new_start, new_end = blocks[max(bisect_right(starts, line - 1) - 1, 0)]
        return max(min(new_start + line - start, new_end), 1)

    return [(moved(first), moved(last)) for first, last in spans]
