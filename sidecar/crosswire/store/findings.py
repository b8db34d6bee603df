"""Findings as the rules made them, each filed under the topics that can change it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from crosswire.protocol.base import Kind
from crosswire.protocol.findings import Finding
from crosswire.store.database import Store

if TYPE_CHECKING:
    from sqlite_utils import Database

_decode = msgspec.msgpack.Decoder(Finding).decode


def create_tables(db: Database) -> None:
    db.create_table("findings", {"id": str, "kind": str, "data": bytes}, pk="id").create_index(["kind"])
    topics = db.create_table("topics", {"kind": str, "topic": str, "finding": str}, pk=("kind", "topic", "finding"))
    topics.create_index(["finding"])


class Filed(NamedTuple):
    finding: Finding
    topics: Collection[str]


class FindingTables:
    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, finding_id: str) -> Finding | None:
        data = self._store.value("SELECT data FROM findings WHERE id = ?", finding_id)
        return None if data is None else _decode(data)

    def all(self) -> list[Finding]:
        return [_decode(data) for data in self._store.column("SELECT data FROM findings")]

    def all_ids(self) -> list[str]:
        return self._store.column("SELECT id FROM findings")

    def of_kind(self, kind: Kind) -> list[Finding]:
        return [_decode(data) for data in self._store.column("SELECT data FROM findings WHERE kind = ?", kind)]

    def ids_about(self, kind: Kind, topics: Iterable[str] | None) -> set[str]:
        """Of the findings under any of the topics; for None, of the whole kind."""
        if topics is None:
            return set(self._store.column("SELECT id FROM findings WHERE kind = ?", kind))
        return {
            row[0]
            for row in self._store.rows_among(
                "SELECT finding FROM topics WHERE kind = ? AND topic IN (?)", topics, kind
            )
        }

    def topics_of(self, finding_id: str) -> list[str]:
        return self._store.column("SELECT topic FROM topics WHERE finding = ?", finding_id)

    def replace(self, kind: Kind, topics: Iterable[str] | None, filed: Sequence[Filed]) -> set[str]:
        """Put `filed` in place of the findings under `topics`. Returns the ids of old and new alike."""
        ids = self.ids_about(kind, topics) | {each.finding.id for each in filed}
        self._store.run_each("DELETE FROM findings WHERE id = ?", ids)
        self._store.run_each("DELETE FROM topics WHERE finding = ?", ids)
        rows = ((finding.id, kind, msgspec.msgpack.encode(finding)) for finding, _ in filed)
        self._store.insert("INSERT OR REPLACE INTO findings VALUES (?, ?, ?)", rows)
        filings = ((kind, topic, each.finding.id) for each in filed for topic in each.topics)
        self._store.insert("INSERT OR IGNORE INTO topics VALUES (?, ?, ?)", filings)
        return ids
