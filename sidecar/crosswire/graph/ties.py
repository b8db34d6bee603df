"""The work that a branch's name or a commit's message speaks of."""

import re
from collections.abc import Iterator

from crosswire.formats.ids import id_key
from crosswire.graph.resolve import preferred
from crosswire.graph.view import GraphView, label, type_of

MOST_PARTS = 16
MESSAGE_CHARS = 2000
TYPE_WORDS = ("task", "plan", "agent")
# `BACK-12.3`, `T012`, `0041#002`, `task 12` or `add-dark-mode`; never a bare number or word.
WRITTEN_ID = re.compile(
    r"(?<![\w#])(?:(?i:task|plan|agent)[ :]#?\d[\d.#]*|\d+#\d+|[^\W\d_]+\d[\d.]*(?![\w-])|\w+(?:[-.]\w+)+)"
)


def named_by_branch(graph: GraphView, name: str) -> set[str]:
    """Longer ids hide the shorter ones in them: `back-12-3-login` is BACK-12.3 if there is one, else BACK-12."""
    found: set[str] = set()
    for segment in name.split("/"):
        parts = id_key(segment).split("-")[:MOST_PARTS]
        start = 0
        while start < len(parts):
            for end in range(len(parts), start, -1):
                if _may_be_id(parts, start, end) and (work := _holders(graph, parts[start:end])):
                    found |= work
                    start = end - 1
                    break
            start += 1
    return found or _holders(graph, id_key(name).split("-"))


def _may_be_id(parts: list[str], start: int, end: int) -> bool:
    """A lone word must be all there is, and a number without a prefix must come first."""
    if parts[start].isdigit():
        return start == 0
    return end - start > 1 or len(parts) == 1


def named_by_commit(graph: GraphView, message: str) -> set[str]:
    """The first work that it names. Any later is more often what the commit prepares for or follows."""
    keys = (
        id_key(written).split("-") for written in WRITTEN_ID.findall(message[:MESSAGE_CHARS]) if _is_no_version(written)
    )
    return next(filter(None, (_holders(graph, parts) for parts in keys)), set())


def _is_no_version(written: str) -> bool:
    return bool(written.strip("0123456789.-"))


def _holders(graph: GraphView, parts: list[str]) -> set[str]:
    return next(filter(None, _readings(graph, parts)), set())


def _readings(graph: GraphView, parts: list[str]) -> Iterator[set[str]]:
    def work(key: list[str]) -> set[str]:
        holders = preferred(graph.tables.entities.holders(f"id/{'-'.join(key)}"))
        return {each for each in holders if type_of(each) in ("task", "plan")}

    # `12-fix-login` is more often an issue's number than short for TASK-12, so the work's own id must be a number.
    yield {each for each in work(parts) if not "".join(parts).isdigit() or label(each)[:1].isdigit()}
    if parts[0] in TYPE_WORDS and parts[1:2] and parts[1].isdigit():
        yield {each for each in work(parts[1:]) if (type_of(each) == "plan") == (parts[0] == "plan")}


def with_relatives(graph: GraphView, work: set[str]) -> set[str]:
    """With all that it is part of, and all that is part of it."""
    return {relative for each in work for relative in (*graph.members(each), *graph.lineage(each))}
