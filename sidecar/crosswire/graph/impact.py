"""What a piece of code rests on, what rests on it, and which work that reaches."""

import math
from collections import defaultdict
from itertools import islice
from typing import Literal, NamedTuple

from crosswire.code.keys import SYMBOL_TYPES, file_id, key_of, path_of
from crosswire.errors import InvalidRequestError
from crosswire.graph.claims import claims_made_by
from crosswire.graph.code_lookup import CodeView
from crosswire.graph.traverse import Visit, walk
from crosswire.graph.view import WORK_TYPES, label, type_of
from crosswire.protocol.base import Edge, Relation
from crosswire.protocol.code import AffectedWork

BETWEEN_FILES: tuple[Relation, ...] = ("IMPORTS", "REFERENCES")
BETWEEN_SYMBOLS: tuple[Relation, ...] = ("CALLS", "EXTENDS", "IMPLEMENTS", "REFERENCES")
# Each further step counts for this much of the one before.
FADING = 0.5


class Reached(NamedTuple):
    visits: list[Visit]
    capped: bool


def joins_files(edge: Edge) -> bool:
    return edge.source.startswith("file:") and edge.target.startswith(("file:", "module:"))


def ends_at_symbol(edge: Edge) -> bool:
    return edge.target.startswith(("function:", "class:")) and not edge.source.startswith("note:")


def code_of(view: CodeView, target: str) -> list[str]:
    """The files, or else the symbols, that a target stands for."""
    kind = type_of(target)
    if kind in WORK_TYPES:
        entities = map(view.graph.entity, sorted(view.graph.members(target)))
        claims = [claim for entity in entities for claim in claims_made_by(entity, view.graph.settings)]
        return list(dict.fromkeys(file_id(key) for claim in claims for key in view.files_of(claim) or [claim.file]))
    if kind in SYMBOL_TYPES:
        return [target, *view.members(target)]
    if kind == "module":
        return [target, *(edge.source for edge in view.edges.incoming(target, "DEFINES"))]
    if kind == "chunk" or (kind == "file" and view.tables.exists(label(target))):
        return [file_id(key_of(target))]
    if kind == "file":
        return list(map(file_id, view.tables.at_spot(label(target).casefold()))) or [target]
    raise InvalidRequestError(f"{target} is no file, folder, symbol, task or plan.")


def reach(view: CodeView, start: list[str], direction: Literal["up", "down"], depth: int, limit: int) -> Reached:
    by_symbol = bool(start) and type_of(start[0]) in SYMBOL_TYPES
    relations, follows = (BETWEEN_SYMBOLS, ends_at_symbol) if by_symbol else (BETWEEN_FILES, joins_files)
    visits = list(islice(walk(view.edges, start, direction, relations, depth, follows), limit + 1))
    return Reached(visits[:limit], len(visits) > limit)


def depths_of_files(start: list[str], dependents: list[Visit]) -> dict[str, int]:
    depths = {key_of(each): 0 for each in start if type_of(each) != "module"}
    for visit in dependents:
        depths.setdefault(key_of(visit.id), visit.depth)
    return depths


def score(dependents: list[Visit], sources: int) -> float:
    """On a logarithmic scale from no dependent file to all others depending on it directly."""
    weights: dict[str, float] = {}
    for visit in dependents:
        weights.setdefault(key_of(visit.id), visit.edge.confidence * FADING ** (visit.depth - 1))
    return round(min(math.log1p(sum(weights.values())) / math.log(max(sources, 2)), 1), 3)


def affected_work(view: CodeView, target: str, depths: dict[str, int]) -> list[AffectedWork]:
    graph = view.graph
    own = graph.members(target) if type_of(target) in WORK_TYPES else set()
    files: defaultdict[str, list[str]] = defaultdict(list)
    for key, claimants in view.claimants(depths).items():
        for each in claimants:
            if each not in own:
                files[each].append(key)
    affected = []
    for each, keys in files.items():
        plan = graph.standing(each).plan
        depth = min(map(depths.__getitem__, keys))
        affected.append(
            AffectedWork(graph.node(each), graph.node(plan) if plan else None, [*map(path_of, keys)], depth)
        )
    return sorted(affected, key=lambda each: (each.depth, each.task.status != "in_progress", each.task.id))
