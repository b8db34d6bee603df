"""The passages of notes, and the topics on which other tiers follow them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from crosswire.store.database import Store
from crosswire.store.queue import announce

if TYPE_CHECKING:
    from sqlite_utils import Database

    from crosswire.notes.passages import Passage

# Topics for `store.queue`: digests that a note gained or lost, the same for the keys of vectors, and paths of notes
# whose passages changed in any way, if only in their lines.
PASSAGES, VECTOR_KEYS, PASSAGE_NOTES = "passages", "vector keys", "passage notes"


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
    from crosswire.notes.passages import digest_of

    return [
        PassageRow(each.path, position, each.digest, digest_of(each.with_title), msgspec.msgpack.encode(each))
        for position, each in enumerate(passages)
    ]


class PassageTable:
    def __init__(self, store: Store) -> None:
        self._store = store

    def _select(self, condition: str, *parameters: object) -> list[Passage]:
        from crosswire.notes.passages import Passage

        rows = self._store.column(f"SELECT data FROM passages WHERE {condition}", *parameters)
        return [msgspec.msgpack.decode(data, type=Passage) for data in rows]

    def of_note(self, path: str) -> list[Passage]:
        return self._select("path = ? ORDER BY position", path)

    def with_digest(self, digest: str) -> list[Passage]:
        """Every place where this passage stands; none if it is gone."""
        return self._select("digest = ? ORDER BY path, position", digest)

    def with_vector_key(self, key: str) -> Passage | None:
        return next(iter(self._select("vector_key = ? LIMIT 1", key)), None)

    def digests(self) -> list[str]:
        return self._store.column("SELECT DISTINCT digest FROM passages")

    def vector_keys(self) -> list[str]:
        return self._store.column("SELECT DISTINCT vector_key FROM passages")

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
        store.run_many("INSERT INTO passages VALUES (?, ?, ?, ?, ?)", (r for p in changed for r in rows_by_path[p]))
        for topic, news in ((PASSAGES, digests), (VECTOR_KEYS, keys), (PASSAGE_NOTES, changed)):
            announce(store, topic, news)
        return changed
