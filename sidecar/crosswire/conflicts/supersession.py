"""A replaced decision or document that does not say so, or live work that rests on one."""

from collections.abc import Iterator

from crosswire.conflicts.base import Review, finding_id, subject
from crosswire.conflicts.phrases import called, names, sentence
from crosswire.formats.facts import Entity
from crosswire.graph.change import Change
from crosswire.graph.standing import is_unsettled_note, status_of
from crosswire.graph.view import GraphView, type_of
from crosswire.protocol.base import Edge
from crosswire.protocol.findings import Finding
from crosswire.store.findings import Filed


def review(graph: GraphView, change: Change) -> Review:
    edges = [*change.edges_of("SUPERSEDES"), *change.edges_of("DEPENDS_ON")]
    edges_by_end = graph.tables.graph.edges_by_end
    edges += [edge for stated in edges_by_end("source", "SUPERSEDES", change.touched).values() for edge in stated]
    edges += [edge for each in change.work for edge in graph.needs(each)]
    suspects = change.touched | {edge.target for edge in edges}
    replaced = edges_by_end("target", "SUPERSEDES", suspects)
    findings = [
        Filed(finding, [each])
        for each in suspects
        if each in replaced or type_of(each) == "decision"
        for finding in _findings(graph, each, [edge for edge in replaced.get(each, ()) if edge.confidence == 1])
    ]
    return Review("supersession", suspects, findings)


def _findings(graph: GraphView, old: str, stated: list[Edge]) -> Iterator[Finding]:
    entity = graph.find(old)
    if entity is None:
        return
    own_notes = (entity.path, *entity.notes)
    acknowledged = {edge.source for edge in stated if edge.path in own_notes}
    whole = [edge for edge in stated if not _is_partial(graph, edge)]
    in_force = [edge for edge in whole if edge.source in acknowledged or _is_in_force(graph, edge.source)]
    successors = list(dict.fromkeys(edge.source for edge in in_force))
    withdrawn = entity.type == "decision" and graph.standing(old).status == "dropped"
    state = entity.state
    at_status = subject(graph, old, state.path if state else None, state.line if state else None)

    if in_force and not acknowledged and _seems_current(graph, entity):
        yield Finding(
            finding_id("supersession", old),
            "supersession",
            "warning",
            sentence(f"{called(graph, old)} is replaced by {names(graph, successors)}, but does not say so."),
            f"Mark it as superseded by {names(graph, successors)}, so that nobody builds on it.",
            [at_status, *(subject(graph, edge.source, edge.path, edge.line) for edge in in_force)],
        )
    if successors or withdrawn:
        fate = f"is replaced by {names(graph, successors)}" if successors else "is no longer in force"
        for edge in graph.needed_by(old):
            if edge.confidence == 1 and graph.is_live_work(edge.source) and edge.source not in successors:
                yield Finding(
                    finding_id("supersession", old, edge.source),
                    "supersession",
                    "warning",
                    sentence(f"{called(graph, edge.source)} rests on {called(graph, old)}, which {fate}."),
                    "Check the work against what holds now, and change the dependency.",
                    [subject(graph, edge.source, edge.path, edge.line), at_status],
                )


def _seems_current(graph: GraphView, entity: Entity) -> bool:
    if entity.type == "decision":
        return graph.standing(entity.id).status != "dropped"
    if entity.type in ("note", "context"):
        return not entity.archived and (entity.state is None or entity.state.status != "dropped")
    return graph.is_live_work(entity.id)


def _is_in_force(graph: GraphView, successor: str) -> bool:
    """A decision or document that is only proposed replaces nothing yet. One replaced in its turn once did."""
    entity, status = graph.entity(successor), status_of(graph, graph.entity(successor))
    if entity.state and entity.state.word.casefold().startswith(("superseded", "superceded")):
        return True
    if entity.type == "note":
        return status != "dropped" and not is_unsettled_note(entity)
    return status == "done" or (status != "dropped" and (entity.type != "decision" or entity.state is None))


def _is_partial(graph: GraphView, edge: Edge) -> bool:
    refs = (*graph.entity(edge.source).refs, *graph.entity(edge.target).refs)
    return any(ref.partial and (ref.path, ref.line) == (edge.path, edge.line) for ref in refs)
