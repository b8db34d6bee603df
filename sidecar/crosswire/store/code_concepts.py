"""For each source file, the keys of all the concepts that it could be tagged with."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from crosswire.store.database import Store
from crosswire.store.fulltext import AMONG, as_list
from crosswire.store.knowledge import AS_GIVEN, any_of

if TYPE_CHECKING:
    from sqlite_utils import Database


def create_tables(db: Database) -> None:
    db.create_table("tagged_files", {"id": int, "file": str}, pk="id").create_index(["file"], unique=True)
    db.execute(f"CREATE VIRTUAL TABLE tagged_file_keys USING fts5(keys, detail=none, columnsize=0, {AS_GIVEN})")


class CodeConceptTables:
    def __init__(self, store: Store) -> None:
        self._store = store

    def replace(self, file: str, keys: Collection[str]) -> None:
        store = self._store
        store.run("DELETE FROM tagged_file_keys WHERE rowid = (SELECT id FROM tagged_files WHERE file = ?)", file)
        store.run("DELETE FROM tagged_files WHERE file = ?", file)
        if keys:
            number = store.run("INSERT INTO tagged_files (file) VALUES (?)", file).lastrowid
            store.run("INSERT INTO tagged_file_keys (rowid, keys) VALUES (?, ?)", number, " ".join(sorted(keys)))

    def files_with(self, keys: Collection[str]) -> list[str]:
        sql = """SELECT file FROM tagged_files
            WHERE id IN (SELECT rowid FROM tagged_file_keys WHERE tagged_file_keys MATCH ?)"""
        return self._store.column(sql, any_of(keys))

    def aliases_among(self, keys: Collection[str]) -> list[str]:
        sql = f"SELECT DISTINCT key FROM concept_names WHERE key {AMONG} AND key != target"
        return self._store.column(sql, as_list(keys))
