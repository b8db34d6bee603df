"""Work that depends on itself. Each strongly connected group is one finding."""

from functools import cache, partial

from msgspec.structs import replace

from crosswire.conflicts.base import Review, finding_id, subject, topics_beside
from crosswire.conflicts.phrases import called, names, sentence
from crosswire.graph.change import Change
from crosswire.graph.order import tasks_awaited_through
from crosswire.graph.view import WORK_TYPES, GraphView, closure, type_of
from crosswire.protocol.base import Edge
from crosswire.protocol.findings import Finding
from crosswire.store.findings import Filed

LONGEST_LOOP_SHOWN = 8


def review(graph: GraphView, change: Change) -> Review:
    rewired = {edge.source for edge in change.edges_of("DEPENDS_ON")} | change.reordered
    rewired.update(edge.target for edge in change.edges_of("CONTAINS") if type_of(edge.source) == "plan")
    suspects = rewired | topics_beside(graph, "cycle", change.touched | rewired)
    needs_of = cache(partial(_sure_needs, graph))
    reached = closure(
        filter(partial(_may_be_awaited, graph), suspects), lambda each: [e.target for e in needs_of(each)]
    )
    edges = [(edge.source, edge.target) for each in sorted(reached) for edge in needs_of(each)]
    # No loop can be closed unless something that is depended on is a suspect, and networkx is slow to load.
    if suspects.isdisjoint(target for _, target in edges):
        return Review("cycle", suspects, [])
    import networkx

    dependencies = networkx.DiGraph(edges)
    findings = []
    for members in networkx.strongly_connected_components(dependencies):
        first = min(members)
        if not suspects.isdisjoint(members) and (len(members) > 1 or dependencies.has_edge(first, first)):
            inner = {each: [e for e in needs_of(each) if e.target in members] for each in sorted(members)}
            group = networkx.DiGraph((edge.source, edge.target) for needs in inner.values() for edge in needs)
            loop = [source for source, _ in networkx.find_cycle(group, first)]
            findings.append(Filed(_finding(graph, inner, loop), members))
    # A new cycle may swallow a smaller one, none of whose members was a suspect.
    return Review("cycle", suspects.union(*(each.topics for each in findings)), findings)


def _may_be_awaited(graph: GraphView, entity_id: str) -> bool:
    if type_of(entity_id) not in WORK_TYPES:
        return False
    plans = (edge.source for edge in graph.containers(entity_id) if type_of(edge.source) == "plan")
    return any(map(graph.needed_by, (entity_id, *plans)))


def _sure_needs(graph: GraphView, entity_id: str) -> list[Edge]:
    """A dependency on an id that two items hold is left to `duplicate_id`, unless it is only history."""

    def is_history(edge: Edge) -> bool:
        return edge.source != edge.target and not any(map(graph.is_live_work, (edge.source, edge.target)))

    needs = (edge for edge in graph.needs(entity_id) if type_of(edge.target) in WORK_TYPES)
    sure = [edge for edge in needs if edge.confidence == 1 or is_history(edge)]
    return sure + [replace(edge, target=task) for edge in sure for task in tasks_awaited_through(graph, edge)]


def _finding(graph: GraphView, inner: dict[str, list[Edge]], loop: list[str]) -> Finding:
    next_in_loop = dict(zip(loop, [*loop[1:], loop[0]], strict=True))
    members = [*loop, *(each for each in inner if each not in next_in_loop)]
    subjects = []
    for member in members:
        edge = next((edge for edge in inner[member] if edge.target == next_in_loop.get(member)), inner[member][0])
        subjects.append(subject(graph, member, edge.path, edge.line))
    steps = [called(graph, each) for each in loop[:LONGEST_LOOP_SHOWN]]
    steps += ["…"] * (len(loop) > LONGEST_LOOP_SHOWN) + steps[:1]
    if len(members) == 1:
        message = f"{steps[0]} depends on itself."
    elif len(members) == 2:
        message = f"{names(graph, members)} depend on each other."
    else:
        message = f"{len(members)} items depend on each other: {' → '.join(steps)}."
    live = any(map(graph.is_live_work, members))
    suggestion = "Remove one of these dependencies; " + (
        "until then nothing here can start." if live else "the work is finished, so only the record is wrong."
    )
    return Finding(
        finding_id("cycle", *inner), "cycle", "critical" if live else "info", sentence(message), suggestion, subjects
    )
