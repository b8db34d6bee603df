"""Vectors by the digest of their text, in one space a model."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from crosswire.store.database import Store
from crosswire.store.fulltext import AMONG, as_list

if TYPE_CHECKING:
    from sqlite_utils import Database

# So many texts that are gone keep their vectors, for an undo, a move or the switch back to a branch.
MAX_SPARE_TEXTS = 5000


def create_tables(db: Database) -> None:
    db.create_table("vectors", {"key": str, "space": str, "vector": bytes}, pk=("key", "space"))
    db.create_table("spare_vectors", {"key": str}, pk="key")


def note_usage(store: Store, used: Collection[str], unused: Collection[str]) -> None:
    """Say which texts have come and which are gone."""
    store.run_each("DELETE FROM spare_vectors WHERE key = ?", used)
    if unused:
        store.run_each("INSERT OR REPLACE INTO spare_vectors VALUES (?)", sorted(unused))
        oldest = store.column("SELECT key FROM spare_vectors ORDER BY rowid DESC LIMIT -1 OFFSET ?", MAX_SPARE_TEXTS)
        store.run_each("DELETE FROM vectors WHERE key = ?", oldest)
        store.run_each("DELETE FROM spare_vectors WHERE key = ?", oldest)


class VectorTable:
    def __init__(self, store: Store, space: str) -> None:
        self._store = store
        self._space = space

    def get(self, keys: Iterable[str]) -> dict[str, bytes]:
        sql = f"SELECT key, vector FROM vectors WHERE space = ? AND key {AMONG}"
        return dict(self._store.rows(sql, self._space, as_list(keys)))

    def put(self, vectors: Iterable[tuple[str, bytes]]) -> None:
        rows = ((key, self._space, vector) for key, vector in vectors)
        self._store.run_many("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)", rows)

    def clear(self) -> None:
        self._store.run("DELETE FROM vectors WHERE space = ?", self._space)

    def of_notes(self, paths: Iterable[str]) -> list[tuple[str, int, bytes]]:
        """The path, position and vector of those of the notes' passages that have one, in order."""
        sql = f"""SELECT path, position, vector FROM passages JOIN vectors ON key = vector_key AND space = ?
            WHERE path {AMONG} ORDER BY path, position"""
        return self._store.rows(sql, self._space, as_list(paths))

    def count_missing(self, paths: Iterable[str]) -> int:
        sql = f"""SELECT count(DISTINCT vector_key) FROM passages WHERE path {AMONG}
            AND NOT EXISTS (SELECT 1 FROM vectors WHERE key = vector_key AND space = ?)"""
        count: int = self._store.value(sql, as_list(paths), self._space)
        return count
