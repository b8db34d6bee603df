"""The graph of work, as rules and operations read it."""

from collections.abc import Callable, Iterable
from functools import cache

from crosswire.formats.facts import Entity
from crosswire.protocol.base import Edge, Node
from crosswire.settings import Settings
from crosswire.store.tables import Tables
from crosswire.store.work import Standing

WORK_TYPES = frozenset({"plan", "task", "feature"})
NO_STANDING = Standing("open", unit=False, parent=None, plan=None, stale_since=None, via="")


def label(entity_id: str) -> str:
    """An id as people write it."""
    return entity_id.partition(":")[2]


def type_of(entity_id: str) -> str:
    return entity_id.partition(":")[0]


def closure(start: Iterable[str], step: Callable[[str], Iterable[str]]) -> set[str]:
    """`start`, and all that any number of steps reaches from it."""
    seen = set(start)
    frontier = list(seen)
    while frontier:
        fresh = set(step(frontier.pop())) - seen
        seen |= fresh
        frontier += fresh
    return seen


class GraphView:
    """Remembers what it has read, so make a new one after any change and after any `await`."""

    def __init__(self, tables: Tables, settings: Settings) -> None:
        self.tables = tables
        self.settings = settings
        self.entities: dict[str, Entity | None] = {}
        self.standings: dict[str, Standing] = {}
        graph = tables.graph
        self.needs: Callable[[str], list[Edge]] = cache(lambda each: graph.outgoing(each, "DEPENDS_ON"))
        self.needed_by: Callable[[str], list[Edge]] = cache(lambda each: graph.incoming(each, "DEPENDS_ON"))
        self.claims_of = cache(tables.work.claims_of)
        self.claims_based_at = cache(tables.work.claims_based_at)
        self.children: Callable[[str], list[str]] = cache(
            lambda each: (
                [edge.target for edge in graph.outgoing(each, "CONTAINS") if type_of(edge.target) in WORK_TYPES]
                if type_of(each) in WORK_TYPES
                else []
            )
        )

    def find(self, entity_id: str) -> Entity | None:
        if entity_id not in self.entities:
            self.entities[entity_id] = self.tables.entities.entity(entity_id)
        return self.entities[entity_id]

    def entity(self, entity_id: str) -> Entity:
        entity = self.find(entity_id)
        if entity is None:
            raise KeyError(entity_id)
        return entity

    def standing(self, entity_id: str) -> Standing:
        if entity_id not in self.standings:
            self.standings[entity_id] = self.tables.work.standing(entity_id) or NO_STANDING
        return self.standings[entity_id]

    def node(self, entity_id: str) -> Node:
        return self.tables.graph.endpoint(entity_id)

    def is_live_work(self, entity_id: str) -> bool:
        return type_of(entity_id) in WORK_TYPES and not self.standing(entity_id).finished

    def lineage(self, entity_id: str) -> list[str]:
        """The entity's parent, that one's parent, and so on."""
        line = {entity_id: None}
        while (parent := self.standing(entity_id).parent) and parent not in line:
            line[entity_id := parent] = None
        return list(line)[1:]

    def enclosing(self, entity_id: str) -> set[str]:
        """The entity and all work that may hold it. Unlike `lineage`, this keeps a parent that is in doubt."""

        def parents(child: str) -> list[str]:
            edges = self.tables.graph.incoming(child, "CONTAINS")
            return [edge.source for edge in edges if type_of(edge.source) in WORK_TYPES]

        return closure([entity_id], parents)

    def members(self, plan: str) -> set[str]:
        """The plan and all work within it."""
        return closure([plan], self.children)
