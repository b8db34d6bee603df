"""The passages of notes, and the topics on which other tiers follow them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from crosswire.store.database import Store
from crosswire.store.queue import announce
from crosswire.store.vectors import note_usage

if TYPE_CHECKING:
    from sqlite_utils import Database

    from crosswire.notes.passages import Passage

# Topics for `store.queue`: digests that a note gained or lost, and paths of notes whose passages changed in any way,
# if only in their lines.
PASSAGES, PASSAGE_NOTES = "passages", "passage notes"


def create_tables(db: Database) -> None:
    columns = {"path": str, "position": int, "digest": str, "vector_key": str, "data": bytes}
    passages = db.create_table("passages", columns)
    passages.create_index(["path", "position", "vector_key"])
    passages.create_index(["digest"])
    passages.create_index(["vector_key"])


class PassageRow(NamedTuple):
    """`vector_key` is the digest of the passage with its note's title, which is what gets embedded."""

    path: str
    position: int
    digest: str
    vector_key: str
    data: bytes


def passage_rows(passages: Iterable[Passage]) -> list[PassageRow]:
    return [
        PassageRow(each.path, position, each.digest, each.vector_key, msgspec.msgpack.encode(each))
        for position, each in enumerate(passages)
    ]


class PassageTable:
    def __init__(self, store: Store) -> None:
        self._store = store

    def of_note(self, path: str) -> list[Passage]:
        from crosswire.notes.passages import Passage

        rows = self._store.column("SELECT data FROM passages WHERE path = ? ORDER BY position", path)
        return [msgspec.msgpack.decode(data, type=Passage) for data in rows]

    def has_note(self, path: str) -> bool:
        return bool(self._store.value("SELECT 1 FROM passages WHERE path = ? LIMIT 1", path))

    def digests(self) -> list[str]:
        return self._store.column("SELECT DISTINCT digest FROM passages")

    def paths(self) -> list[str]:
        return self._store.column("SELECT DISTINCT path FROM passages")

    def count(self) -> int:
        count: int = self._store.value("SELECT count(*) FROM passages")
        return count

    def replace(self, rows_by_path: dict[str, list[PassageRow]]) -> list[str]:
        """Returns the paths whose passages changed."""
        store = self._store
        changed = []
        digests: set[str] = set()
        keys: set[str] = set()
        for path, new in rows_by_path.items():
            old = [PassageRow(*row) for row in store.rows("SELECT * FROM passages WHERE path = ? ORDER BY 2", path)]
            if old != new:
                changed.append(path)
                digests |= {row.digest for row in old} ^ {row.digest for row in new}
                keys |= {row.vector_key for row in old} ^ {row.vector_key for row in new}
        store.run_each("DELETE FROM passages WHERE path = ?", changed)
        store.insert("INSERT INTO passages VALUES (?, ?, ?, ?, ?)", (r for p in changed for r in rows_by_path[p]))
        announce(store, PASSAGES, digests)
        announce(store, PASSAGE_NOTES, changed)
        used = {row.vector_key for rows in rows_by_path.values() for row in rows} & keys
        used |= {key for key in keys - used if store.value("SELECT 1 FROM passages WHERE vector_key = ? LIMIT 1", key)}
        note_usage(store, used, keys - used)
        return changed
