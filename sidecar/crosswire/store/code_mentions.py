"""The names of files and symbols that notes mention, whether or not any code has them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from crosswire.code.mentions import Mention
from crosswire.store.database import Store

if TYPE_CHECKING:
    from sqlite_utils import Database


def create_tables(db: Database) -> None:
    table = db.create_table("code_mentions", {"path": str, "written": str, "name": str, "is_file": bool, "line": int})
    table.create_index(["path"])
    table.create_index(["name"])


class MentionTable:
    def __init__(self, store: Store) -> None:
        self._store = store

    def is_in_use(self) -> bool:
        return bool(self._store.value("SELECT 1 FROM code_mentions LIMIT 1"))

    def of(self, path: str) -> list[Mention]:
        sql = "SELECT written, name, is_file, line FROM code_mentions WHERE path = ? ORDER BY line, written"
        return [Mention(*row) for row in self._store.rows(sql, path)]

    def notes_naming(self, names: Iterable[str]) -> list[str]:
        return [
            path
            for (path,) in self._store.rows_among("SELECT DISTINCT path FROM code_mentions WHERE name IN (?)", names)
        ]

    def replace(self, mentions: Mapping[str, list[Mention]]) -> None:
        self._store.run_each("DELETE FROM code_mentions WHERE path = ?", mentions)
        rows = ((path, *mention) for path, found in mentions.items() for mention in found)
        self._store.run_many("INSERT INTO code_mentions VALUES (?, ?, ?, ?, ?)", rows)
