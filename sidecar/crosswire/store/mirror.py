"""What the team's server has yet to hear, and the graph as the mirror reads it.

Triggers feed the queue, so no tier can forget to. They and their table exist only once a vault uses a server.
"""

from collections.abc import Collection, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import msgspec

from crosswire.protocol.base import Edge, Node
from crosswire.store.database import Store, under
from crosswire.store.graph import EDGE, EDGE_ORDER, NODE, implied_node

STATE = "team mirror"
# For each table, the queue entry that a row of it stands for.
WATCHED = {
    "nodes": "{row}.id, '', ''",
    "edges": "{row}.source, {row}.type, {row}.target",
    "standings": "{row}.entity, '', ''",
    "claims": "{row}.entity, '', ''",
    "texts": "'note:' || {row}.path, '', ''",
}
EVENTS = {"INSERT": ("new",), "DELETE": ("old",), "UPDATE": ("old", "new")}


class Entry(NamedTuple):
    """An edge, or with no `type` and `target`, the node `source`."""

    source: str
    type: str = ""
    target: str = ""


class MirrorState(msgspec.Struct):
    """What the server has confirmed. `terms` sums up all else that decides what is sent, such as the remotes.

    While the whole graph is being compared, `stage` counts the finished stages and `after` is the last id dealt with.
    """

    server: str = ""
    terms: str = ""
    turn: int = 0
    stage: int | None = 0
    after: str = ""
    synced: float = 0.0


def is_of_kind(column: str, kinds: Collection[str]) -> str:
    """SQL for an id of one of these entity types."""
    return f"substr({column}, 1, instr({column}, ':') - 1) IN {tuple(kinds)}"


class Outbox:
    def __init__(self, store: Store) -> None:
        self._store = store

    def state(self) -> MirrorState | None:
        """None until the queue is opened."""
        stored = self._store.recall(STATE)
        return None if stored is None else msgspec.json.decode(stored, type=MirrorState)

    def open(self) -> MirrorState:
        if state := self.state():
            return state
        with self._store.transaction():
            self._store.run(
                """CREATE TABLE outbox (number INTEGER PRIMARY KEY AUTOINCREMENT,
                source TEXT, type TEXT, target TEXT, UNIQUE (source, type, target))"""
            )
            for table in WATCHED:
                for event, rows in EVENTS.items():
                    self._store.run(_trigger(table, event, rows))
            self.confirm(state := MirrorState())
        return state

    def discard(self) -> None:
        with self._store.transaction():
            for table in WATCHED:
                for event in EVENTS:
                    self._store.run(f"DROP TRIGGER IF EXISTS outbox_{table}_{event}")
            self._store.run("DROP TABLE IF EXISTS outbox")
            self._store.remember(STATE, None)

    def __len__(self) -> int:
        count: int = self._store.value("SELECT count(*) FROM outbox")
        return count

    def peek(self, limit: int) -> tuple[list[Entry], int]:
        """The oldest entries, and the number to confirm them by. One that changes again gets a later number."""
        rows = self._store.rows("SELECT number, source, type, target FROM outbox ORDER BY number LIMIT ?", limit)
        return [Entry(*row[1:]) for row in rows], rows[-1][0] if rows else 0

    def add_edges_from(self, sources: Collection[str]) -> None:
        sql = "INSERT OR REPLACE INTO outbox SELECT NULL, source, type, target FROM edges WHERE source = ?"
        with self._store.transaction():
            self._store.run_each(sql, sources)

    def confirm(self, state: MirrorState, through: int = 0) -> None:
        with self._store.transaction():
            self._store.run("DELETE FROM outbox WHERE number <= ?", through)
            self._store.remember(STATE, msgspec.json.encode(state))


def _trigger(table: str, event: str, rows: Sequence[str]) -> str:
    # Not INSERT OR REPLACE, which the firing statement's own OR IGNORE would override.
    steps = [
        f"DELETE FROM outbox WHERE (source, type, target) = ({entry}); INSERT INTO outbox VALUES (NULL, {entry});"
        for entry in (WATCHED[table].format(row=row) for row in rows)
    ]
    return f"CREATE TRIGGER outbox_{table}_{event} AFTER {event} ON {table} BEGIN {' '.join(steps)} END"


class GraphPages:
    """The graph that `export` gives, a few hundred nodes at a time."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def ids(self, kind: str, after: str, limit: int) -> list[str]:
        low, high = under(f"{kind}:")
        sql = """SELECT id FROM nodes WHERE id > ?1 AND id < ?2
            UNION SELECT target FROM edges WHERE target > ?1 AND target < ?2 ORDER BY 1 LIMIT ?3"""
        return self._store.column(sql, max(low, after), high, limit)

    def nodes(self, ids: Collection[str]) -> dict[str, Node]:
        """Those that exist."""
        found = {row[0]: Node(*row) for row in self._store.rows_among(f"{NODE} WHERE id IN (?)", ids)}
        is_target = "SELECT 1 FROM edges WHERE target = ? LIMIT 1"
        return found | {id: implied_node(id) for id in ids if id not in found and self._store.value(is_target, id)}

    def edges_from(self, sources: Collection[str]) -> list[Edge]:
        return self._once(self._store.rows_among(f"{EDGE} WHERE source IN (?) {EDGE_ORDER}", sources))

    def edges(self, entries: Collection[Entry]) -> list[Edge]:
        """An edge whose source is no node does not count."""
        rows = []
        sources = self.nodes({entry.source for entry in entries})
        for (source, relation), group in groupby(sorted(entries), key=lambda entry: entry[:2]):
            if source in sources:
                # The `+` keeps SQLite from walking all edges into a tag or a much-used file.
                sql = f"{EDGE} WHERE source = ? AND type = ? AND +target IN (?) {EDGE_ORDER}"
                rows += self._store.rows_among(sql, (entry.target for entry in group), source, relation)
        return self._once(rows)

    @staticmethod
    def _once(rows: list[Any]) -> list[Edge]:
        return [Edge(*row) for row in {row[:3]: row for row in rows}.values()]

    def count_edges_from(self, sources: Collection[str], kinds: Collection[str]) -> int:
        """Of those that end at a node of one of these kinds."""
        edges = f"SELECT DISTINCT source, type, target FROM edges WHERE source IN (?) AND {is_of_kind('target', kinds)}"
        return sum(count for (count,) in self._store.rows_among(f"SELECT count(*) FROM ({edges})", sources))
