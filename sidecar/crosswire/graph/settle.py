"""Bringing the graph in line with changed parts, doing work in proportion to the change and not to the vault."""

from collections.abc import Collection, Iterable

from crosswire.formats.facts import Entity
from crosswire.graph.change import Change
from crosswire.graph.claims import claims_made_by
from crosswire.graph.context import heirs_of_change, override_edges
from crosswire.graph.merge import merge_parts
from crosswire.graph.names import names_of, scope_of
from crosswire.graph.resolve import Resolver
from crosswire.graph.standing import assess, has_standing, status_of
from crosswire.graph.view import NO_STANDING, GraphView, type_of
from crosswire.protocol.base import Node
from crosswire.store.entities import Name
from crosswire.store.work import Claim


def settle(graph: GraphView, change: Change, wanted_ids: Collection[str], reassess: Iterable[str], now: float) -> None:
    """Merge the parts of `wanted_ids` anew, and look again at where those and `reassess` stand. `graph` must be new."""
    merged = _merge(graph, wanted_ids, change)
    _rename(graph, change)
    _resolve(graph, change)
    suspects = {*merged, *reassess}
    _assess(graph, suspects, now, change)
    _write_nodes(graph, change)
    _claim(graph, suspects | change.touched, change)
    _override(graph, change)


def _merge(graph: GraphView, wanted_ids: Collection[str], change: Change) -> list[str]:
    table = graph.tables.entities
    merged: dict[str, Entity] = {}
    changed: list[tuple[str, Entity]] = []
    holders, parts = table.holders_of_ids(wanted_ids), table.parts(wanted_ids)
    for wanted in sorted(wanted_ids):
        old = {entity.id: entity for entity in holders.get(wanted, ())}
        for entity in merge_parts(wanted, parts.get(wanted, [])):
            merged[entity.id] = entity
            if (before := old.pop(entity.id, None)) != entity:
                change.before[entity.id] = before
                changed.append((wanted, entity))
        change.before.update(old)
    gone = change.before.keys() - merged.keys()
    table.replace_entities(gone, changed)
    graph.find.update(merged)
    graph.find.update(dict.fromkeys(gone))
    change.touched.update(change.before)
    return list(merged)


def _rename(graph: GraphView, change: Change) -> None:
    removed: list[Name] = []
    added: list[Name] = []
    for entity_id, before in change.before.items():
        old, new = names_of(before), names_of(graph.find(entity_id))
        removed += old - new
        added += new - old
    graph.tables.entities.change_names(removed, added)
    change.names.update(row.name for row in removed + added)


def _resolve(graph: GraphView, change: Change) -> None:
    tables = graph.tables
    watched = change.names | set(map(scope_of, change.names))
    owners = sorted(change.before.keys() | tables.entities.seekers(watched))
    graph.find.preload(owners)
    resolved = Resolver(tables.entities).resolve_all([entity for owner in owners if (entity := graph.find(owner))])
    old_edges = tables.graph.edges_by_owner(owners)
    rewired = []
    for owner in owners:
        old = set(old_edges.get(owner, ()))
        if difference := old.symmetric_difference(resolved[owner].edges if owner in resolved else ()):
            rewired.append(owner)
            for edge in difference:
                change.edges[edge.type].append(edge)
    tables.graph.replace_edges(rewired, ((o, edge) for o in rewired if o in resolved for edge in resolved[o].edges))
    tables.entities.replace_lookups(
        owners,
        ((name, owner) for owner, found in resolved.items() for name in found.lookups),
        (orphan for found in resolved.values() for orphan in found.orphans),
    )
    change.touched.update(owners)


def _assess(graph: GraphView, ids: set[str], now: float, change: Change) -> None:
    ids = ids | change.touched
    plans = [each for each in change.before if type_of(each) == "plan"]
    graph.children.preload(plans)
    ids.update(child for plan in plans for child in graph.children(plan))
    ids.update(end for edge in change.edges_of("CONTAINS") for end in (edge.source, edge.target))
    rows, gone = [], []
    ids = {each for each in ids if type_of(each) != "note"}
    for memo in (graph.find, graph.standing, graph.containers):
        memo.preload(ids)
    activity = graph.tables.work.activity(ids)
    for entity_id in sorted(ids):
        old = graph.standing(entity_id)
        if (entity := graph.find(entity_id)) and has_standing(entity):
            new, timing = assess(graph, entity, activity.get(entity_id, ""), now)
            rows.append((entity_id, new, timing))
        else:
            new = NO_STANDING
            gone.append(entity_id)
        graph.standing[entity_id] = new
        if new != old:
            change.touched.add(entity_id)
        if (new.finished, new.parent, new.unit) != (old.finished, old.parent, old.unit):
            change.reordered.add(entity_id)
    graph.tables.work.replace_standings(gone, rows)


def _write_nodes(graph: GraphView, change: Change) -> None:
    def node(entity: Entity) -> Node:
        status = status_of(graph, entity)
        word = entity.state.word if entity.state else ""
        return Node(entity.id, entity.type, entity.path, entity.line, entity.title, status, word)

    ids = sorted(change.touched)
    graph.tables.graph.replace_nodes(ids, ((each, node(entity)) for each in ids if (entity := graph.find(each))))


def _claim(graph: GraphView, ids: set[str], change: Change) -> None:
    work = graph.tables.work
    changed: dict[str, list[Claim]] = {}
    units = sorted(each for each in ids if type_of(each) in ("task", "plan"))
    old_claims = work.claims_by_entity(units)
    for entity_id in units:
        standing = graph.standing(entity_id)
        live = standing.unit and not standing.finished
        claims = claims_made_by(graph.entity(entity_id), graph.settings) if live else []
        graph.claims_of[entity_id] = sorted(claims)
        if difference := set(old_claims.get(entity_id, ())).symmetric_difference(claims):
            change.claims |= difference
            changed[entity_id] = claims
    work.replace_claims(changed, (claim for claims in changed.values() for claim in claims))


def _override(graph: GraphView, change: Change) -> None:
    change.heirs = heirs_of_change(graph, change)
    edges = [
        (f"overrides of {heir}", edge)
        for heir in change.heirs
        if (entity := graph.find(heir))
        for edge in override_edges(graph, entity)
    ]
    graph.tables.graph.replace_edges([f"overrides of {heir}" for heir in change.heirs], edges)
