"""The part of the graph that is worth drawing around some work."""

from collections import defaultdict
from collections.abc import Collection

from crosswire.graph.claims import claims_touching
from crosswire.graph.order import postorder, prerequisites
from crosswire.graph.view import WORK_TYPES, GraphView, type_of
from crosswire.protocol.base import Edge


def neighbourhood(graph: GraphView, focus: list[str], finished: bool) -> list[str]:
    """All work connected to the focus, nearest first. Finished work is passed over unless asked for or in the focus."""
    order = dict.fromkeys(focus)
    queue = list(order)
    spots_seen: set[str] = set()
    for here in queue:
        near = [edge.target for edge in graph.needs(here)] + [edge.source for edge in graph.needed_by(here)]
        for claim in graph.claims_of(here):
            if claim.spot not in spots_seen:
                spots_seen.add(claim.spot)
                near += [other.entity for other in claims_touching(graph, claim.file)]
        if here in focus or type_of(here) == "plan":
            near += [child for child in graph.children(here) if type_of(child) == "task"]
        if here in focus and (parent := graph.standing(here).parent):
            near.append(parent)
        for there in near:
            if there not in order and type_of(there) in WORK_TYPES and (finished or graph.is_live_work(there)):
                order[there] = None
                queue.append(there)
    return queue


def edges_among(graph: GraphView, work: Collection[str]) -> list[Edge]:
    """Dependencies and containment within the work, and its claims on files that more than one item touches."""
    within = set(work)
    edges = [
        e for each in work for e in graph.tables.graph.outgoing(each, "DEPENDS_ON", "CONTAINS") if e.target in within
    ]
    spellings = {claim.spot: claim.file for each in work for claim in graph.claims_of(each)}
    claimants: defaultdict[str, dict[str, Edge]] = defaultdict(dict)
    for spot, file in spellings.items():
        for claim in claims_touching(graph, file):
            if claim.entity in within and len(claim.base) <= len(spot):
                claimants[file][claim.entity] = Edge(
                    claim.entity, "MODIFIES", f"file:{file}", 1.0, claim.path, claim.line
                )
    return edges + [edge for by_entity in claimants.values() if len(by_entity) > 1 for edge in by_entity.values()]


def critical_path(graph: GraphView, work: Collection[str]) -> list[str]:
    """The longest chain of unfinished work, first to last. A dependency that closes a cycle is passed over."""
    within = {each for each in work if graph.is_live_work(each) and graph.standing(each).unit}
    steps = postorder(sorted(within), lambda each: [other for other in prerequisites(graph, each) if other in within])
    length: dict[str, int] = {}
    previous: dict[str, str | None] = {}
    for each, before in steps.items():
        longest = max((other for other in before if other in length), key=length.__getitem__, default=None)
        previous[each], length[each] = longest, 1 + (length[longest] if longest else 0)
    path = []
    last = max(length, key=length.__getitem__, default=None)
    while last:
        path.append(last)
        last = previous[last]
    return path[::-1] if len(path) > 1 else []
