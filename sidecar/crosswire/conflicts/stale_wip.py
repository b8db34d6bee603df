"""Work that says it is in progress, with no update for days."""

from crosswire.conflicts.base import Review, finding_id, subject
from crosswire.conflicts.phrases import called, sentence
from crosswire.graph.change import Change
from crosswire.graph.standing import day_of
from crosswire.graph.view import GraphView
from crosswire.protocol.findings import Finding
from crosswire.store.findings import Filed


def review(graph: GraphView, change: Change) -> Review:
    stale = {each: since for each in change.work if (since := graph.standing(each).stale_since) is not None}
    return Review("stale_wip", change.work, [Filed(stale_finding(graph, *each), each[:1]) for each in stale.items()])


def stale_finding(graph: GraphView, entity_id: str, updated: float) -> Finding:
    state = graph.entity(entity_id).state
    return Finding(
        finding_id("stale_wip", entity_id),
        "stale_wip",
        "warning",
        sentence(f"{called(graph, entity_id)} is in progress, but has had no update since {day_of(updated)}."),
        "Finish it, note where it stands, or set it back to open so that its files are free.",
        [subject(graph, entity_id, state.path if state else None, state.line if state else None)],
    )
