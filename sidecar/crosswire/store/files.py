"""The files of the vault as they were last read. Later tiers read these copies, so all tiers see the same text."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from crosswire.formats.facts import Problem
from crosswire.notes.text import decode
from crosswire.store.database import Store, under

if TYPE_CHECKING:
    from sqlite_utils import Database

NO_NOTE = "path NOT LIKE '%.md'"


def create_tables(db: Database) -> None:
    columns = {"path": str, "stamp": str, "digest": bytes, "modified": float, "committed": float, "problems": bytes}
    db.create_table("files", columns, pk="path")
    db.execute(f"CREATE INDEX idx_files_other ON files (path) WHERE {NO_NOTE}")
    db.create_table("texts", {"path": str, "content": bytes}, pk="path")


class FileRow(NamedTuple):
    path: str
    stamp: str
    digest: bytes
    modified: float
    problems: bytes | None


class FileTable:
    def __init__(self, store: Store) -> None:
        self._store = store

    def stamps(self, path: str = "") -> dict[str, str]:
        """Of the file at `path` or those below it; of all for the empty path."""
        sql = "SELECT path, stamp FROM files WHERE path = ? OR path >= ? AND path < ?"
        return dict(self._store.rows(sql, path, *under(f"{path}/" if path else "")))

    def digest(self, path: str) -> bytes | None:
        digest: bytes | None = self._store.value("SELECT digest FROM files WHERE path = ?", path)
        return digest

    def content(self, path: str) -> bytes | None:
        content: bytes | None = self._store.value("SELECT content FROM texts WHERE path = ?", path)
        return content

    def text(self, path: str) -> str | None:
        content = self.content(path)
        return None if content is None else decode(content)

    def contents_under(self, folder: str) -> dict[str, bytes]:
        sql = "SELECT path, content FROM texts WHERE path >= ? AND path < ?"
        return dict(self._store.rows(sql, *under(f"{folder}/")))

    def problems(self, paths: Iterable[str]) -> dict[str, list[Problem]]:
        rows = self._store.rows_among("SELECT path, problems FROM files WHERE problems NOT NULL AND path IN (?)", paths)
        return {path: msgspec.msgpack.decode(encoded, type=list[Problem]) for path, encoded in rows}

    def last_change(self, path: str) -> float:
        """Its last commit if it is known to be clean in git, else its file time."""
        return self._store.value("SELECT coalesce(committed, modified) FROM files WHERE path = ?", path) or 0.0

    def note_paths(self) -> list[str]:
        return self._store.column("SELECT path FROM files WHERE path LIKE '%.md'")

    def count_notes(self) -> int:
        # SQLite counts a whole table by its pages, which is many times as fast as testing each row.
        count: int = self._store.value(f"SELECT (SELECT count(*) FROM files) - count(*) FROM files WHERE {NO_NOTE}")
        return count

    def put(self, rows: Iterable[FileRow], contents: Iterable[tuple[str, bytes]]) -> None:
        sql = "INSERT OR REPLACE INTO files (path, stamp, digest, modified, problems) VALUES (?, ?, ?, ?, ?)"
        self._store.insert(sql, rows)
        self._store.insert("INSERT OR REPLACE INTO texts VALUES (?, ?)", contents)

    def restamp(self, rows: Collection[FileRow]) -> list[str]:
        """For files with unchanged content. Returns those whose time changed."""
        sql = "UPDATE files SET modified = ? WHERE path = ? AND modified != ?"
        retimed = [row.path for row in rows if self._store.run(sql, row.modified, row.path, row.modified).rowcount]
        self._store.run_many("UPDATE files SET stamp = ? WHERE path = ?", ((row.stamp, row.path) for row in rows))
        return retimed

    def set_committed(self, path: str, committed: float | None) -> bool:
        """Whether that is news."""
        sql = "UPDATE files SET committed = ? WHERE path = ? AND committed IS NOT ?"
        return self._store.run(sql, committed, path, committed).rowcount > 0

    def remove(self, paths: list[str]) -> None:
        self._store.run_each("DELETE FROM files WHERE path = ?", paths)
        self._store.run_each("DELETE FROM texts WHERE path = ?", paths)
