"""Turning an entity's references into edges, while recording each name that was looked at.

When a name gains or loses a holder, exactly the entities that looked at it are resolved again.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath
from urllib.parse import quote

from crosswire.formats.facts import Entity, Ref
from crosswire.formats.ids import alias_names, guessed_names
from crosswire.graph.memo import Memo
from crosswire.graph.names import CONTEXT_SCOPE, note_name, stand_in_name
from crosswire.graph.view import label, type_of
from crosswire.notes.links import name_key, resolve_link
from crosswire.protocol.base import Edge
from crosswire.store.entities import EntityTables, Name, Orphan

HEIR_TYPES = frozenset({"plan", "task", "context"})


@dataclass
class Resolution:
    edges: list[Edge] = field(default_factory=list)
    lookups: set[str] = field(default_factory=set)
    orphans: list[Orphan] = field(default_factory=list)


def preferred(holders: list[Name]) -> list[str]:
    return [each.entity for each in holders if not each.retired] or [each.entity for each in holders]


class Resolver:
    def __init__(self, entities: EntityTables) -> None:
        self._holders: Memo[list[Name]] = Memo(entities.holders_of_names, [])
        self._contexts = cache(lambda: {each.name: each.entity for each in entities.names_in(CONTEXT_SCOPE)})

    def resolve_all(self, entities: list[Entity]) -> dict[str, Resolution]:
        refs = (ref for entity in entities for ref in entity.refs)
        self._holders.preload(map(_first_name, refs))
        return {entity.id: self._resolve(entity) for entity in entities}

    def _resolve(self, entity: Entity) -> Resolution:
        found = Resolution()
        edges = list(_direct_edges(entity))
        for ref in entity.refs:
            targets = self._targets(ref, found.lookups) or self._guesses(entity, ref, found.lookups)
            if not targets and ref.relation == "DEPENDS_ON" and not ref.optional:
                found.orphans.append(Orphan(_first_name(ref), entity.id, ref.text, ref.path, ref.line))
            for other in targets:
                if other != entity.id or ref.relation == "DEPENDS_ON":
                    source, target = (other, entity.id) if ref.inverse else (entity.id, other)
                    edges.append(Edge(source, ref.relation, target, 1 / len(targets), ref.path, ref.line))
        if entity.type in HEIR_TYPES and (ancestor := self._ancestor(entity, edges, found.lookups)):
            edges.append(Edge(entity.id, "INHERITS_FROM", ancestor, 1.0, entity.path, entity.line))
        # A relation that is stated twice is one edge, at its surest and then its first mention.
        edges.sort(key=lambda edge: -edge.confidence)
        found.edges = list({(edge.source, edge.type, edge.target): edge for edge in reversed(edges)}.values())
        return found

    def _targets(self, ref: Ref, lookups: set[str]) -> list[str]:
        def look_up(name: str) -> list[str]:
            lookups.add(name)
            return preferred(self._holders(name))

        def stood_for(holder: str) -> list[str]:
            return look_up(stand_in_name(label(holder))) if type_of(holder) == "note" else []

        for name in ref.names:
            if holders := look_up(name):
                return holders
        path = ref.link and resolve_link(ref.link, ref.path, lambda key: [label(n) for n in look_up(note_name(key))])
        found = [f"note:{path}"] if path else []
        if ref.relation == "LINKS_TO":
            return found
        found = found or [holder for name in alias_names(ref.link) for holder in look_up(name)]
        return list(dict.fromkeys(each for holder in found for each in stood_for(holder) or [holder]))

    def _guesses(self, entity: Entity, ref: Ref, lookups: set[str]) -> list[str]:
        """Only where no tool writes the references, and people type them as they like."""
        if entity.format != "plain" or ref.relation != "DEPENDS_ON":
            return []
        names = guessed_names(ref.text, label(entity.id) if entity.identity else "")
        lookups.update(names)
        return next(filter(None, (preferred(self._holders(name)) for name in names)), [])

    def _ancestor(self, entity: Entity, edges: list[Edge], lookups: set[str]) -> str | None:
        """The entity's parent, or else the nearest `project.md` or `workspace.md` at or above its folder."""
        if parent := parent_among(entity.id, edges):
            return parent
        lookups.add(CONTEXT_SCOPE)
        if not self._contexts():
            return None
        folders = [quote("/".join(folder.parts), safe="") for folder in PurePosixPath(entity.path).parents]
        names = [f"{CONTEXT_SCOPE}/{level}:{folder}" for level in ("project", "workspace") for folder in folders]
        chain = [self._contexts()[name] for name in names if name in self._contexts()]
        above = chain[chain.index(entity.id) + 1 :] if entity.id in chain else chain
        return above[0] if above else None


def _first_name(ref: Ref) -> str:
    return ref.names[0] if ref.names else note_name(name_key(ref.link))


def parent_among(entity_id: str, edges: list[Edge]) -> str | None:
    parents = (
        edge.source
        for edge in edges
        if edge.type == "CONTAINS"
        and edge.target == entity_id
        and edge.confidence == 1
        and not edge.source.startswith("note:")
    )
    return min(parents, default=None)


def _direct_edges(entity: Entity) -> Iterator[Edge]:
    if entity.type != "note":
        for path in dict.fromkeys((entity.path, *entity.notes)):
            if path.lower().endswith(".md"):
                yield Edge(f"note:{path}", "CONTAINS", entity.id, 1.0, path, entity.line if path == entity.path else 1)
    for use in entity.files:
        yield Edge(entity.id, "MODIFIES", f"file:{use.file}", 1.0 if use.declared else 0.8, use.path, use.line)
    for edit in entity.requirements:
        yield Edge(entity.id, "MODIFIES", edit.requirement, 1.0, edit.path, edit.line)
    for tag in entity.tags:
        yield Edge(entity.id, "TAGGED_WITH", f"tag:{tag.value}", 1.0, tag.path, tag.line)
