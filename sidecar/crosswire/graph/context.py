"""Inherited context: from the workspace down to a task, the nearer value wins."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from crosswire.formats.facts import Entity, Stated
from crosswire.graph.change import Change
from crosswire.graph.memo import Memo
from crosswire.graph.view import GraphView, closure
from crosswire.notes.links import name_key
from crosswire.protocol.base import Edge


class Setting(NamedTuple):
    source: str
    stated: Stated
    replaces: str | None


class Difference(NamedTuple):
    key: str
    own: Stated
    inherited: Setting
    declared: bool


def chain_of(graph: GraphView, entity_id: str) -> list[str]:
    """From the outermost ancestor down to the entity."""
    chain = {entity_id: None}
    while (edges := graph.tables.graph.outgoing(entity_id, "INHERITS_FROM")) and edges[0].target not in chain:
        chain[entity_id := edges[0].target] = None
    return list(reversed(chain))


def own_values(entity: Entity) -> dict[str, Stated]:
    """Where `defaults:` has the key too, what stands under `overrides:` is the reason rather than the value."""
    return {key: stated for key, stated in entity.overrides.items() if stated.value} | entity.defaults


def values_along(graph: GraphView, chain: list[str]) -> dict[str, Setting]:
    """By key, with its case folded."""
    values: dict[str, Setting] = {}
    for source in chain:
        for key, stated in own_values(graph.entity(source)).items():
            earlier = values.get(key.casefold())
            replaces = earlier.source if earlier and not _agree(earlier.stated, stated) else None
            values[key.casefold()] = Setting(source, stated, replaces)
    return values


def differences(graph: GraphView, entity: Entity) -> Iterator[Difference]:
    inherited = values_along(graph, chain_of(graph, entity.id)[:-1])
    keys = tuple(f"{key.casefold()}." for key in entity.overrides)
    documents = {name_key(key.strip("[]")) for key in entity.overrides if key.endswith(("]]", ".md"))}
    for key, own in own_values(entity).items():
        if (setting := inherited.get(key.casefold())) and not _agree(setting.stated, own):
            declared = f"{key.casefold()}.".startswith(keys) or name_key(setting.stated.path) in documents
            yield Difference(key, own, setting, declared)


def override_edges(graph: GraphView, entity: Entity) -> list[Edge]:
    declared = {each.inherited.source: each.own for each in differences(graph, entity) if each.declared}
    return [Edge(entity.id, "OVERRIDES", source, 1.0, own.path, own.line) for source, own in declared.items()]


def heirs_of_change(graph: GraphView, change: Change) -> set[str]:
    def has_values(entity: Entity | None) -> bool:
        return bool(entity and (entity.defaults or entity.overrides))

    heirs: Memo[list[Edge]] = Memo(partial(graph.tables.graph.edges_by_end, "target", "INHERITS_FROM"), [])
    sources = {each for each in change.touched if has_values(graph.find(each)) or has_values(change.before.get(each))}
    # A new entity's heirs have new edges of their own, but their heirs in turn may not.
    start = sources | {edge.source for edge in change.edges_of("INHERITS_FROM")}
    heirs.preload(start)
    reached = closure(start, lambda each: [edge.source for edge in heirs(each)])
    graph.find.preload(reached)
    return sources | {each for each in reached if has_values(graph.find(each))}


def _agree(one: Stated, other: Stated) -> bool:
    return _members(one) == _members(other)


def _members(stated: Stated) -> set[str]:
    """A value without its case and spacing and, if it is a list, without its order."""
    return {" ".join(member.split()) for member in stated.value.casefold().split(",")}
