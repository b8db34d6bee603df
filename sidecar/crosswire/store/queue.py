"""Durable to-do lists, by which a tier learns what changed even while it was not running."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

from crosswire.store.database import Store

if TYPE_CHECKING:
    from sqlite_utils import Database


def create_tables(db: Database) -> None:
    db.create_table("queues", {"name": str, "topic": str}, pk="name")
    columns = {"queue": str, "key": str, "version": int}
    db.create_table("queued", columns, pk=("queue", "key")).create_index(["queue"])


class Entry(NamedTuple):
    key: str
    version: int


def announce(store: Store, topic: str, keys: Collection[str]) -> None:
    """Add the keys to every queue on the topic. Call it in the transaction that makes the change."""
    for name in store.column("SELECT name FROM queues WHERE topic = ?", topic):
        _add(store, name, keys)


def _add(store: Store, name: str, keys: Iterable[str]) -> None:
    sql = "INSERT INTO queued VALUES (?, ?, 0) ON CONFLICT DO UPDATE SET version = version + 1"
    store.run_many(sql, ((name, key) for key in keys))


class Queue:
    """The keys announced on a topic that `name` has yet to deal with. A new queue starts with `everything()`."""

    def __init__(self, store: Store, name: str, topic: str, everything: Callable[[], Iterable[str]]) -> None:
        self._store = store
        self._name = name
        self._topic = topic
        self._everything = everything

    def _exists(self) -> bool:
        return bool(self._store.value("SELECT 1 FROM queues WHERE name = ?", self._name))

    def __len__(self) -> int:
        if not self._exists():
            return sum(1 for _ in self._everything())
        count: int = self._store.value("SELECT count(*) FROM queued WHERE queue = ?", self._name)
        return count

    def peek(self, limit: int = -1) -> list[Entry]:
        """The oldest entries, or all. They stay until they are `done`."""
        if not self._exists():
            with self._store.transaction():
                self._store.run("INSERT INTO queues VALUES (?, ?)", self._name, self._topic)
                self.add(self._everything())
        sql = "SELECT key, version FROM queued WHERE queue = ? ORDER BY rowid LIMIT ?"
        return [Entry(*row) for row in self._store.rows(sql, self._name, limit)]

    def add(self, keys: Iterable[str]) -> None:
        _add(self._store, self._name, keys)

    def done(self, entries: Iterable[Entry]) -> None:
        """A key that was announced again since `peek` stays queued."""
        sql = "DELETE FROM queued WHERE queue = ? AND key = ? AND version = ?"
        self._store.run_many(sql, ((self._name, *entry) for entry in entries))
