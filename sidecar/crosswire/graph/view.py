"""The graph of work, as rules and operations read it."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from crosswire.formats.facts import Entity
from crosswire.graph.memo import Memo
from crosswire.protocol.base import Edge, Node
from crosswire.settings import Settings
from crosswire.store.tables import Tables
from crosswire.store.work import Claim, Standing

WORK_TYPES = frozenset({"plan", "task", "feature"})
NO_STANDING = Standing("open", unit=False, parent=None, plan=None, stale_since=None, via="")


def label(entity_id: str) -> str:
    """An id as people write it."""
    return entity_id.partition(":")[2]


def type_of(entity_id: str) -> str:
    return entity_id.partition(":")[0]


def beyond(start: Iterable[str], step: Callable[[str], Iterable[str]]) -> Iterator[str]:
    """All else that any number of steps reaches from `start`, nearest first, found as it is asked for."""
    seen = set(start)
    queue = list(seen)
    for each in queue:
        for item in step(each):
            if item not in seen:
                seen.add(item)
                queue.append(item)
                yield item


def closure(start: Iterable[str], step: Callable[[str], Iterable[str]]) -> set[str]:
    reached = set(start)
    return reached.union(beyond(reached, step))


class GraphView:
    """Remembers what it has read, so make a new one after any change and after any `await`."""

    def __init__(self, tables: Tables, settings: Settings) -> None:
        self.tables = tables
        self.settings = settings
        edges = tables.graph.edges_by_end
        self.find: Memo[Entity | None] = Memo(tables.entities.entities, None)
        self.standing = Memo(tables.work.standings, NO_STANDING)
        self.needs: Memo[list[Edge]] = Memo(partial(edges, "source", "DEPENDS_ON"), [])
        self.needed_by: Memo[list[Edge]] = Memo(partial(edges, "target", "DEPENDS_ON"), [])
        self.containers: Memo[list[Edge]] = Memo(partial(edges, "target", "CONTAINS"), [])
        self.children: Memo[list[str]] = Memo(self._children, [])
        self.claims_of: Memo[list[Claim]] = Memo(tables.work.claims_by_entity, [])
        self.claims_based_at: Memo[list[Claim]] = Memo(tables.work.claims_by_base, [])

    def _children(self, ids: set[str]) -> dict[str, list[str]]:
        held = self.tables.graph.edges_by_end(
            "source", "CONTAINS", (each for each in ids if type_of(each) in WORK_TYPES)
        )
        return {
            each: [edge.target for edge in edges if type_of(edge.target) in WORK_TYPES] for each, edges in held.items()
        }

    def preload_work(self, ids: Iterable[str]) -> None:
        """Read in a few queries what questions about the order of this work will need."""
        work = {each for each in ids if type_of(each) in WORK_TYPES}
        self.standing.preload(work)
        work |= {plan for each in work if (plan := self.standing(each).plan)}
        for memo in (self.standing, self.needs, self.needed_by, self.children, self.claims_of):
            memo.preload(work)
        self.standing.preload(edge.target for each in work for edge in self.needs(each))

    def entity(self, entity_id: str) -> Entity:
        entity = self.find(entity_id)
        if entity is None:
            raise KeyError(entity_id)
        return entity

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
            return [edge.source for edge in self.containers(child) if type_of(edge.source) in WORK_TYPES]

        return closure([entity_id], parents)

    def members(self, plan: str) -> set[str]:
        """The plan and all work within it."""
        return closure([plan], self.children)
