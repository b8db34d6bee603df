"""Which names are one concept, and the concepts' nodes and edges in the shared graph."""

from collections.abc import Collection, Iterator
from functools import cache

from crosswire.protocol.base import Edge, Node
from crosswire.store.database import Store
from crosswire.store.graph import GraphTables
from crosswire.store.knowledge import KnowledgeTables
from crosswire.store.queue import announce

# The topic on which the keys of concepts that came, went or changed their meaning are announced.
CONCEPTS = "concepts"


def concept_id(key: str) -> str:
    return f"concept:{key}"


def resolve(tables: KnowledgeTables, key: str) -> str:
    """The key of the concept that a name stands for. A short form with two meanings stands for neither."""
    targets = tables.targets_of(key)
    if len(targets) != 1:
        return key
    sources = tables.sources_of(key, 2)
    # A name that others stand for stays, unless two only stand for each other. Then the longer does.
    gives_way = not sources or (sources == targets and (len(key), key) < (len(targets[0]), targets[0]))
    return targets[0] if gives_way else key


def project(store: Store, paths: Collection[str]) -> None:
    """Bring these notes' edges up to date, and with them the nodes at their ends."""
    tables, graph = KnowledgeTables(store), GraphTables(store)
    resolved = cache(lambda key: concept_id(resolve(tables, key)))

    def edges_of(path: str) -> Iterator[Edge]:
        seen = set()
        for row in sorted(tables.concepts_of(path), key=lambda row: (row.relation, row.line, row.key, row.other)):
            ends = (resolved(row.key), resolved(row.other)) if row.other else (f"note:{path}", resolved(row.key))
            if ends not in seen and ends[0] != ends[1]:
                seen.add(ends)
                yield Edge(ends[0], row.relation, ends[1], row.confidence, path, row.line)

    owners = {f"concepts:{path}": path for path in paths}
    edges = [(owner, edge) for owner, path in owners.items() for edge in edges_of(path)]
    touched = {edge.target for owner in owners for edge in graph.owned_edges(owner)} | {e.target for _, e in edges}
    graph.replace_edges(owners, edges)
    renew_nodes(store, [each.partition(":")[2] for each in touched])


def renew_nodes(store: Store, keys: Collection[str]) -> None:
    tables, graph = KnowledgeTables(store), GraphTables(store)
    before = tables.concept_titles(keys)
    after = {
        key: tables.concept_name(key) or min(tables.spellings(key), default=key)
        for key in keys
        if tables.is_targeted(concept_id(key))
    }
    changed = {key for key, _ in before.items() ^ after.items()}
    nodes = [Node(concept_id(key), "concept", title=after[key]) for key in changed if key in after]
    graph.replace_nodes([concept_id(key) for key in changed], ((node.id, node) for node in nodes))
    announce(store, CONCEPTS, before.keys() ^ after.keys())
