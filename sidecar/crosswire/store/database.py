"""The connection to a vault's index. The index is a cache: one that cannot be used is set aside and built again."""

import logging
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

# Raise this when a table changes, or when the same files would now be read differently.
INDEX_VERSION = 1
KEYS_PER_QUERY = 256
ROWS_PER_INSERT = 64

log = logging.getLogger(__name__)


def is_damage(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def under(prefix: str) -> tuple[str, str]:
    """Bounds for `column >= ? AND column < ?` that select the texts starting with `prefix`, by index."""
    return prefix, prefix + "\U0010ffff"


def grouped(items: Iterable[T], key: Callable[[T], str]) -> dict[str, list[T]]:
    groups: dict[str, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


class Store:
    """Used from one thread, by the process that holds the vault's lock. Never `await` inside a transaction."""

    def __init__(self, file: Path) -> None:
        self.file = file
        try:
            self._open()
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            self.start_over(because=f"is damaged ({error})")

    def _open(self) -> None:
        self.file.touch(0o600)
        self.connection = sqlite3.connect(self.file, isolation_level=None, cached_statements=512)
        self.connection.executescript(
            "PRAGMA page_size = 8192; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "PRAGMA cache_size = -32000; PRAGMA journal_size_limit = 16000000;"
        )
        version = self.value("PRAGMA user_version")
        if version == INDEX_VERSION:
            return
        if self.value("SELECT count(*) FROM sqlite_master"):
            self.start_over(because=f"has format {version}, not {INDEX_VERSION}")
            return
        from crosswire.store.schema import create_schema

        with self.transaction():
            self.connection.execute(f"PRAGMA user_version = {INDEX_VERSION}")
            create_schema(self.connection)

    def start_over(self, because: str | None = None) -> None:
        """Begin an empty index. Given a reason, keep the old one beside it."""
        self.connection.close()
        for suffix in ("-wal", "-shm"):
            Path(f"{self.file}{suffix}").unlink(missing_ok=True)
        if because is None:
            self.file.unlink()
        else:
            aside = self.file.replace(self.file.with_suffix(".old"))
            log.warning("The index %s. It is now %s, and a new one is being built.", because, aside)
        self._open()

    def close(self) -> None:
        self.connection.close()

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        return self.connection.execute(sql, parameters).fetchall()

    def rows_among(self, sql: str, keys: Iterable[str], *parameters: object) -> list[Any]:
        """For a statement whose last parameter is `IN (?)`. One query a key would cost several times as much."""
        remaining, found = iter(keys), []
        while batch := list(islice(remaining, KEYS_PER_QUERY)):
            found += self.rows(sql.replace("IN (?)", f"IN ({','.join('?' * len(batch))})"), *parameters, *batch)
        return found

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.connection.execute(sql, parameters)]

    def value(self, sql: str, *parameters: object) -> Any:
        """The first value of the first row, or None."""
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def run(self, sql: str, *parameters: object) -> sqlite3.Cursor:
        return self.connection.execute(sql, parameters)

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self.connection.executemany(sql, rows)

    def insert(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        """For a statement that ends with the values of a row. Many rows a statement take a third less time."""
        remaining, further_rows = iter(rows), f", {sql[sql.rindex('(') :]}" * (ROWS_PER_INSERT - 1)
        while len(batch := list(islice(remaining, ROWS_PER_INSERT))) == ROWS_PER_INSERT:
            self.connection.execute(sql + further_rows, list(chain.from_iterable(batch)))
        self.run_many(sql, batch)

    def run_each(self, sql: str, keys: Iterable[object]) -> None:
        self.connection.executemany(sql, zip(keys))

    @contextmanager
    def transaction(self, *, keep: bool = True) -> Iterator[None]:
        """All or nothing; an inner transaction joins the outer one. Without `keep`, always nothing."""
        if self.connection.in_transaction:
            yield
            return
        self.connection.execute("BEGIN IMMEDIATE")
        try:
            yield
            if keep:
                self.connection.commit()
        finally:
            self.connection.rollback()

    def recall(self, key: str) -> Any:
        return self.value("SELECT value FROM meta WHERE key = ?", key)

    def remember(self, key: str, value: str | bytes | float | None) -> None:
        self.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value)
