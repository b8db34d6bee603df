from collections.abc import Collection, Iterator
from heapq import merge
from itertools import islice
from typing import Literal

from crosswire.code.keys import CODE_TYPES, SYMBOL_TYPES
from crosswire.engine.engine import Engine
from crosswire.engine.tiers.code import CodeTier
from crosswire.engine.tiers.references import ReferenceTier
from crosswire.engine.tiers.text import TextTier
from crosswire.graph.code_lookup import CodeView
from crosswire.graph.impact import BETWEEN_FILES, BETWEEN_SYMBOLS, code_of, ends_at_symbol, joins_files
from crosswire.graph.lookup import find_entity, meanings
from crosswire.graph.traverse import Visit, walk
from crosswire.graph.view import WORK_TYPES, type_of
from crosswire.protocol.base import Edge, Relation
from crosswire.protocol.trace import Step, TraceParams, TraceReply

DEPENDENCIES: tuple[Relation, ...] = ("DEPENDS_ON",)
RELATIONS_BY_TYPE: dict[str, tuple[Relation, ...]] = {
    "note": ("LINKS_TO",),
    "decision": ("DEPENDS_ON", "SUPERSEDES"),
    "file": ("MODIFIES", "DEPENDS_ON", *BETWEEN_FILES),
    "module": BETWEEN_FILES,
    "repository": ("CONTAINS",),
    **dict.fromkeys(SYMBOL_TYPES, BETWEEN_SYMBOLS),
}
RELATIONS_OF_CODE = frozenset({*BETWEEN_FILES, *BETWEEN_SYMBOLS, "DEFINES", "HAS_CHUNK"})


async def _root(engine: Engine, params: TraceParams) -> str:
    """Work and notes are found without waiting for the code."""
    if not engine.repos:
        return find_entity(engine.graph(), params.id)
    is_code = type_of(params.id) in CODE_TYPES
    found = [] if is_code else meanings(engine.graph(), params.id, {*WORK_TYPES, "decision", "note"})
    if len(found) == 1 and RELATIONS_OF_CODE.isdisjoint(params.relations):
        return found[0]
    return (await engine.tiers.finish(CodeTier)).view().find(params.id)


def _start(view: CodeView, root: str, relations: Collection[Relation]) -> list[str]:
    """A plan stands for its work, a folder or module for its files, and a class or file for the symbols in it."""
    kind = type_of(root)
    if kind == "plan":
        return sorted(view.graph.members(root))
    if kind not in ("file", "module", *SYMBOL_TYPES) or not {"CONTAINS", "DEFINES"}.isdisjoint(relations):
        return [root]
    start = list(dict.fromkeys([root, *code_of(view, root)]))
    if kind in SYMBOL_TYPES or {"CALLS", "EXTENDS", "IMPLEMENTS"}.isdisjoint(relations):
        return start
    return start + [symbol for file in start for symbol in view.members(file)]


async def trace(engine: Engine, params: TraceParams) -> TraceReply:
    root = await _root(engine, params)
    relations = params.relations or RELATIONS_BY_TYPE.get(type_of(root), DEPENDENCIES)
    if not {"LINKS_TO", "TAGGED_WITH"}.isdisjoint(relations):
        await engine.tiers.finish(TextTier)
    if "REFERENCES" in params.relations:
        await engine.tiers.finish(ReferenceTier)
    view = engine.tiers.get(CodeTier).view()
    is_wanted = view.among(params.repository)
    start = _start(view, root, relations)
    stays_level = ends_at_symbol if type_of(root) in SYMBOL_TYPES else joins_files

    def follows(edge: Edge) -> bool:
        """Unless asked to, a walk does not cross between files, symbols and notes."""
        return bool(params.relations) or edge.type != "REFERENCES" or stays_level(edge)

    def visits(direction: Literal["up", "down"]) -> Iterator[tuple[Visit, Literal["up", "down"]]]:
        if params.direction in (direction, "both"):
            walked = walk(view.edges, start, direction, relations, params.depth, follows)
            yield from ((each, direction) for each in walked if is_wanted(each.id))

    nearest_first = merge(visits("up"), visits("down"), key=lambda each: each[0].depth)
    end = params.offset + params.limit
    page = list(islice(nearest_first, params.offset, end + 1))
    steps = [Step(view.node(visit.id), direction, visit.depth, visit.edge) for visit, direction in page[: params.limit]]
    return TraceReply(view.node(root), steps, end if len(page) > params.limit else None)
