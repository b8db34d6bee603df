from collections.abc import Iterator
from heapq import merge
from itertools import islice
from typing import Literal

from crosswire.engine.engine import Engine
from crosswire.engine.tiers.text import TextTier
from crosswire.graph.lookup import find_entity
from crosswire.graph.traverse import Visit, walk
from crosswire.graph.view import type_of
from crosswire.protocol.base import Relation
from crosswire.protocol.trace import Step, TraceParams, TraceReply

DEPENDENCIES: tuple[Relation, ...] = ("DEPENDS_ON",)
RELATIONS_BY_TYPE: dict[str, tuple[Relation, ...]] = {
    "note": ("LINKS_TO",),
    "decision": ("DEPENDS_ON", "SUPERSEDES"),
    "file": ("MODIFIES", "DEPENDS_ON"),
}


async def trace(engine: Engine, params: TraceParams) -> TraceReply:
    root = find_entity(engine.graph(), params.id)
    relations = params.relations or RELATIONS_BY_TYPE.get(type_of(root), DEPENDENCIES)
    if not {"LINKS_TO", "TAGGED_WITH"}.isdisjoint(relations):
        await engine.tiers.finish(TextTier)
    graph = engine.graph()
    start = sorted(graph.members(root)) if type_of(root) == "plan" else [root]

    def visits(direction: Literal["up", "down"]) -> Iterator[tuple[Visit, Literal["up", "down"]]]:
        if params.direction in (direction, "both"):
            yield from (
                (each, direction) for each in walk(engine.tables.graph, start, direction, relations, params.depth)
            )

    nearest_first = merge(visits("up"), visits("down"), key=lambda each: each[0].depth)
    end = params.offset + params.limit
    page = list(islice(nearest_first, params.offset, end + 1))
    steps = [
        Step(graph.node(visit.id), direction, visit.depth, visit.edge) for visit, direction in page[: params.limit]
    ]
    return TraceReply(graph.node(root), steps, end if len(page) > params.limit else None)
