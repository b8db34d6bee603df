"""The code and notes around some seeds, each with how much it matters and why."""

import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

from crosswire.code.keys import SYMBOL_TYPES, file_id, folder_of, key_of, name_of, symbol_name
from crosswire.graph.code_lookup import CodeView
from crosswire.graph.impact import joins_files
from crosswire.graph.view import label, type_of
from crosswire.protocol.base import Edge, Relation
from crosswire.protocol.code import Kinship

WEIGHTS: dict[Kinship, float] = {
    "callers": 0.9,
    "callees": 0.85,
    "imports": 0.8,
    "documentation": 0.8,
    "importers": 0.75,
    "siblings": 0.45,
}
VERBS: dict[Relation, tuple[str, str]] = {
    "CALLS": ("calls", "called by"),
    "IMPORTS": ("imports", "imported by"),
    "REFERENCES": ("uses", "used by"),
    "EXTENDS": ("extends", "extended by"),
    "IMPLEMENTS": ("implements", "implemented by"),
}
# What is true only of a symbol's file says less about the symbol.
OF_ITS_FILE = 0.6
EXPANDED_PER_STEP = 20
MOST_SIBLINGS = 200


class Tie(NamedTuple):
    id: str
    strength: float
    reason: str


class Kin(NamedTuple):
    id: str
    relation: Kinship
    relevance: float
    reason: str
    seed: str
    depth: int


def relatives(view: CodeView, seeds: dict[str, str], relations: Collection[Kinship], depth: int) -> list[Kin]:
    """`seeds` maps each piece of code to what it was asked for as. Ties to several seeds add up."""
    found: dict[str, Kin] = {}
    frontier = [Kin(each, "siblings", 1, "", seed, 0) for each, seed in seeds.items()]
    for distance in range(1, depth + 1):
        doubts: dict[str, float] = {}
        best: dict[str, Kin] = {}
        for origin in frontier:
            for kin in _kin_of(view, origin, relations, distance).values():
                if kin.id not in seeds and kin.id not in found:
                    doubts[kin.id] = doubts.get(kin.id, 1) * (1 - kin.relevance)
                    best[kin.id] = max(best.get(kin.id, kin), kin, key=lambda each: each.relevance)
        reached = sorted((each._replace(relevance=round(1 - doubts[each.id], 3)) for each in best.values()), key=_order)
        found |= {each.id: each for each in reached}
        frontier = [each for each in reached if each.relation != "documentation"][:EXPANDED_PER_STEP]
    return sorted(found.values(), key=_order)


def _order(kin: Kin) -> tuple[float, str]:
    return -kin.relevance, kin.id


def _kin_of(view: CodeView, origin: Kin, relations: Collection[Kinship], depth: int) -> dict[str, Kin]:
    found: dict[str, Kin] = {}
    inner = [origin.id, *view.members(origin.id)]
    for relation in relations:
        ties = {tie.id: tie for tie in sorted(_ties(view, inner, relation), key=lambda tie: tie.strength)}
        # One of three callers says more than one of three hundred.
        weight = origin.relevance * WEIGHTS[relation] / (1 + math.log10(len(ties) or 1) / 4)
        for tie in ties.values():
            if tie.id not in found or found[tie.id].relevance < weight * tie.strength:
                found[tie.id] = Kin(tie.id, relation, weight * tie.strength, tie.reason, origin.seed, depth)
    for each in inner:
        found.pop(each, None)
    return found


def _ties(view: CodeView, inner: list[str], relation: Kinship) -> Iterator[Tie]:
    """`inner` is a node followed by the symbols within it."""
    node, edges = inner[0], view.edges
    file = node if type_of(node) == "module" else file_id(key_of(node))
    share = 1 if file == node else OF_ITS_FILE
    if relation == "callers":
        yield from (_back(e, 1) for each in inner for e in edges.incoming(each, "CALLS", "EXTENDS", "IMPLEMENTS"))
    elif relation == "callees":
        yield from (_forth(e, 1) for each in inner for e in edges.outgoing(each, "CALLS", "EXTENDS", "IMPLEMENTS"))
    elif relation == "imports":
        for edge in filter(joins_files, edges.outgoing(file, "IMPORTS", "REFERENCES")):
            yield _forth(edge, share * (OF_ITS_FILE if type_of(edge.target) == "module" else 1))
    elif relation == "importers":
        yield from (_back(e, 1) for e in edges.incoming(node, "IMPORTS", "REFERENCES") if type_of(e.source) == "file")
    elif relation == "documentation":
        for each in dict.fromkeys([*inner, file]):
            for edge in edges.incoming(each, "REFERENCES"):
                if type_of(edge.source) == "note":
                    strength = edge.confidence * (share if each == file else 1)
                    yield Tie(edge.source, strength, f"names {_called(each)} on line {edge.line}")
    else:
        yield from _siblings(view, node)


def _siblings(view: CodeView, node: str) -> Iterator[Tie]:
    if type_of(node) == "file":
        keys = view.tables.in_folder(folder_of(label(node)), MOST_SIBLINGS)
        yield from (Tie(file_id(key), 1, f"in the folder of {_called(node)}") for key in keys)
    elif type_of(node) in SYMBOL_TYPES:
        for parent in view.edges.incoming(node, "DEFINES", "CONTAINS"):
            for edge in view.edges.outgoing(parent.source, parent.type):
                if type_of(edge.target) in SYMBOL_TYPES:
                    yield Tie(edge.target, 1, f"also in {_called(parent.source)}")


def _back(edge: Edge, share: float) -> Tie:
    return Tie(edge.source, share * edge.confidence, f"{VERBS[edge.type][0]} {_called(edge.target)}")


def _forth(edge: Edge, share: float) -> Tie:
    return Tie(edge.target, share * edge.confidence, f"{VERBS[edge.type][1]} {_called(edge.source)}")


def _called(node: str) -> str:
    return symbol_name(node) if type_of(node) in SYMBOL_TYPES else name_of(label(node))
