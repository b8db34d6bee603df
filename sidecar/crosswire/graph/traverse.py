"""Walking the graph breadth first."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Literal, NamedTuple

from crosswire.protocol.base import Edge, Relation
from crosswire.store.graph import GraphTables


class Visit(NamedTuple):
    id: str
    depth: int
    edge: Edge


def walk(
    graph: GraphTables,
    start: Iterable[str],
    direction: Literal["up", "down"],
    relations: Collection[Relation],
    depth: int,
    follows: Callable[[Edge], bool] | None = None,
) -> Iterator[Visit]:
    """Each entity once, nearest first. `up` follows edges forwards, to what is needed. Lazy, so stop when you like."""
    frontier = list(start)
    seen = set(frontier)
    for distance in range(1, depth + 1):
        reached = []
        for here in frontier:
            for edge in graph.outgoing(here, *relations) if direction == "up" else graph.incoming(here, *relations):
                there = edge.target if direction == "up" else edge.source
                if there not in seen and (follows is None or follows(edge)):
                    seen.add(there)
                    reached.append(there)
                    yield Visit(there, distance, edge)
        frontier = reached
