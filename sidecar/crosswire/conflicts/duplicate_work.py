"""Unfinished work that describes the same thing as another plan's item, finished or not."""

from collections.abc import Callable, Collection, Mapping

from msgspec.structs import replace

from crosswire.conflicts.base import Review, finding_id, subject
from crosswire.conflicts.phrases import called, sentence, shortened
from crosswire.graph.view import WORK_TYPES, GraphView, type_of
from crosswire.protocol.findings import Finding
from crosswire.store.findings import Filed

LONGEST_EVIDENCE = 200


def review(
    graph: GraphView,
    items: Collection[str],
    duplicates: Mapping[tuple[str, str], bool],
    summary_of: Callable[[str], str],
) -> Review:
    """`duplicates` are all the likely ones that any of `items` is part of, each with whether it is confirmed."""
    findings = [
        Filed(_finding(graph, pair, is_confirmed, summary_of), pair)
        for pair, is_confirmed in duplicates.items()
        if all(type_of(each) in WORK_TYPES for each in pair) and any(map(graph.is_live_work, pair))
    ]
    return Review("duplicate_work", items, findings)


def _finding(graph: GraphView, pair: tuple[str, str], is_confirmed: bool, summary_of: Callable[[str], str]) -> Finding:
    live, other = sorted(pair, key=lambda each: (graph.standing(each).finished, graph.standing(each).in_progress))
    status = graph.standing(other).status
    fate = {"done": ", which is done", "dropped": ", which was dropped", "in_progress": ", which is in progress"}
    if graph.standing(other).finished:
        remedy = f"Check whether {called(graph, live)} is still needed."
    elif is_confirmed:
        remedy = f"Merge them, or drop {called(graph, live)}."
    else:
        remedy = "Merge them, or say in one how it differs from the other."
    verb = "is confirmed as" if is_confirmed else "describes"
    return Finding(
        finding_id("duplicate_work", *pair),
        "duplicate_work",
        "warning",
        sentence(f"{_titled(graph, live)} {verb} the same work as {_titled(graph, other)}{fate.get(status, '')}."),
        remedy,
        [
            replace(subject(graph, each), evidence=shortened(summary_of(each), LONGEST_EVIDENCE))
            for each in (live, other)
        ],
    )


def _titled(graph: GraphView, item: str) -> str:
    name, title = called(graph, item), graph.entity(item).title
    return f"{name} (“{shortened(title)}”)" if title and not name.startswith("“") and title != name else name
