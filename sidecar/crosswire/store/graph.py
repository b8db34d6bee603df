"""The one graph that every tier writes to. Each row has an owner, which replaces all of its rows together."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from itertools import starmap
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING, Literal, cast

from crosswire.protocol.base import Edge, EntityType, Node, Relation
from crosswire.store.database import Store, grouped, under

if TYPE_CHECKING:
    from sqlite_utils import Database

NODE = "SELECT id, type, path, line, title, status, status_word FROM nodes"
EDGE_COLUMNS = "source, type, target, confidence, path, line"
EDGE = f"SELECT {EDGE_COLUMNS} FROM edges"
EDGE_ORDER = "ORDER BY type, source, target, path, line"


def create_tables(db: Database) -> None:
    node = {"id": str, "type": str, "path": str, "line": int, "title": str, "status": str, "status_word": str}
    nodes = db.create_table("nodes", {**node, "owner": str}, pk="id")
    nodes.create_index(["owner"])
    db.execute("CREATE INDEX idx_nodes_title ON nodes (title COLLATE NOCASE)")
    edge = {"source": str, "type": str, "target": str, "confidence": float, "path": str, "line": int}
    edges = db.create_table("edges", {**edge, "owner": str})
    edges.create_index(["source", "type"])
    edges.create_index(["target", "type"])
    edges.create_index(["owner"])


def implied_node(node_id: str) -> Node:
    """A file, tag or requirement needs no row: it exists for as long as an edge ends at it."""
    kind, _, key = node_id.partition(":")
    return Node(node_id, cast(EntityType, kind), path=key if kind == "file" else None, title=key)


class GraphTables:
    def __init__(self, store: Store) -> None:
        self._store = store

    def node(self, node_id: str) -> Node | None:
        if rows := self._store.rows(f"{NODE} WHERE id = ?", node_id):
            return Node(*rows[0])
        return (
            implied_node(node_id)
            if self._store.value("SELECT 1 FROM edges WHERE target = ? LIMIT 1", node_id)
            else None
        )

    def endpoint(self, node_id: str) -> Node:
        """The node at one end of a stored edge."""
        return self.node(node_id) or implied_node(node_id)

    def nodes_of(self, kind: EntityType) -> list[Node]:
        return [
            Node(*row) for row in self._store.rows(f"{NODE} WHERE id >= ? AND id < ? ORDER BY id", *under(f"{kind}:"))
        ]

    def nodes_titled(self, title: str) -> list[Node]:
        return [Node(*row) for row in self._store.rows(f"{NODE} WHERE title = ? COLLATE NOCASE ORDER BY id", title)]

    def file_ids_ending(self, tail: str) -> list[str]:
        sql = """SELECT id FROM nodes WHERE id >= :low AND id < :high AND substr(id, -length(:tail)) = :tail
            UNION SELECT target FROM edges
            WHERE target >= :low AND target < :high AND substr(target, -length(:tail)) = :tail"""
        low, high = under("file:")
        return [row[0] for row in self._store.connection.execute(sql, {"low": low, "high": high, "tail": tail})]

    def all_nodes(self) -> Iterator[Node]:
        yield from (Node(*row) for row in self._store.run(f"{NODE} ORDER BY id"))
        yield from map(implied_node, self._implied_ids())

    def _implied_ids(self) -> list[str]:
        return self._store.column("SELECT target FROM edges EXCEPT SELECT id FROM nodes ORDER BY 1")

    def all_edges(self) -> Iterator[Edge]:
        return (Edge(*row) for row in self._store.run(f"{EDGE} {EDGE_ORDER}"))

    def edges_of_type(self, relation: Relation) -> list[Edge]:
        return [Edge(*row) for row in self._store.rows(f"{EDGE} WHERE type = ? {EDGE_ORDER}", relation)]

    def outgoing(self, source: str, *relations: Relation) -> list[Edge]:
        """Of the given relations, or of all."""
        return self._adjacent("source", source, relations)

    def incoming(self, target: str, *relations: Relation) -> list[Edge]:
        return self._adjacent("target", target, relations)

    def _adjacent(self, end: str, node_id: str, relations: tuple[Relation, ...]) -> list[Edge]:
        among = f"AND type IN ({', '.join('?' * len(relations))})" if relations else ""
        rows = self._store.rows(f"{EDGE} WHERE {end} = ? {among} {EDGE_ORDER}", node_id, *relations)
        return [Edge(*row) for row in rows]

    def edges_by_end(
        self, end: Literal["source", "target"], relation: Relation, ids: Iterable[str]
    ) -> dict[str, list[Edge]]:
        rows = self._store.rows_among(f"{EDGE} WHERE type = ? AND {end} IN (?) {EDGE_ORDER}", ids, relation)
        return grouped(starmap(Edge, rows), attrgetter(end))

    def edges_by_owner(self, owners: Iterable[str]) -> dict[str, list[Edge]]:
        rows = self._store.rows_among(f"SELECT owner, {EDGE_COLUMNS} FROM edges WHERE owner IN (?)", owners)
        return {owner: [Edge(*row[1:]) for row in each] for owner, each in grouped(rows, itemgetter(0)).items()}

    def owned_edges(self, owner: str) -> list[Edge]:
        return self.edges_by_owner([owner]).get(owner, [])

    def replace_nodes(self, owners: Collection[str], nodes: Iterable[tuple[str, Node]]) -> None:
        """Drop the nodes of `owners`, then add `nodes`, each given with its owner."""
        self._store.rows_among("DELETE FROM nodes WHERE owner IN (?)", owners)
        rows = ((n.id, n.type, n.path, n.line, n.title, n.status, n.status_word, owner) for owner, n in nodes)
        self._store.insert("INSERT OR REPLACE INTO nodes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def replace_edges(self, owners: Collection[str], edges: Iterable[tuple[str, Edge]]) -> None:
        self._store.rows_among("DELETE FROM edges WHERE owner IN (?)", owners)
        rows = ((e.source, e.type, e.target, e.confidence, e.path, e.line, owner) for owner, e in edges)
        self._store.insert("INSERT INTO edges VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def count_nodes(self) -> dict[str, int]:
        counts = dict(self._store.rows("SELECT type, count(*) FROM nodes GROUP BY type"))
        for node in map(implied_node, self._implied_ids()):
            counts[node.type] = counts.get(node.type, 0) + 1
        return counts

    def count_edges(self) -> dict[str, int]:
        return dict(self._store.rows("SELECT type, count(*) FROM edges GROUP BY type"))
