"""What optional extractors made of passages. It cost time or money, so it is kept apart from the index, for good."""

import os
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager

import msgspec

from crosswire.errors import UserDataError
from crosswire.knowledge.facts import Extraction
from crosswire.store.fulltext import AMONG, as_list
from crosswire.vault.location import data_home

FORMAT = 1
SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS extractions (
        number INTEGER PRIMARY KEY AUTOINCREMENT, extractor TEXT NOT NULL, digest TEXT NOT NULL, vault TEXT NOT NULL,
        facts TEXT NOT NULL, failure TEXT NOT NULL, cost REAL NOT NULL, UNIQUE (digest, extractor)
    );
    CREATE TABLE IF NOT EXISTS epoch AS SELECT hex(randomblob(8)) AS id;
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""
BUSY_SECONDS = 10


class Extractions:
    """One file for all vaults, so that a vault that moves pays nothing twice. Several processes may use it at once."""

    def __init__(self, vault_key: str) -> None:
        self._vault = vault_key
        self.file = data_home() / "knowledge" / "extractions.db"

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self.file.parent.mkdir(0o700, parents=True, exist_ok=True)
        if not self.file.exists():
            os.close(os.open(self.file, os.O_CREAT | os.O_RDWR, 0o600))
        try:
            with closing(sqlite3.connect(self.file, timeout=BUSY_SECONDS)) as connection, connection:
                (version,) = connection.execute("PRAGMA user_version").fetchone()
                if version > FORMAT:
                    raise UserDataError(f"{self.file} was written by a newer Crosswire. Please upgrade.")
                if not version:
                    connection.executescript(SCHEMA)
                yield connection
        except sqlite3.DatabaseError as error:
            # Passed on as it is, this would be taken for damage to the index.
            raise UserDataError(f"{self.file} cannot be used ({error}). It is left as it is.") from None

    def add(self, extractor: str, digest: str, facts: Extraction, failure: str, cost: float) -> None:
        with self._open() as db:
            row = extractor, digest, self._vault, msgspec.json.encode(facts).decode(), failure, cost
            db.execute("INSERT OR IGNORE INTO extractions VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)

    def find(self, extractor: str, digests: Collection[str]) -> dict[str, Extraction]:
        with self._open() as db:
            sql = f"SELECT digest, facts FROM extractions WHERE digest {AMONG} AND extractor = ?"
            rows = db.execute(sql, (as_list(digests), extractor))
            return {digest: msgspec.json.decode(facts, type=Extraction) for digest, facts in rows}

    def epoch(self) -> str:
        """Changes whenever anything is dropped."""
        with self._open() as db:
            return str(db.execute("SELECT id FROM epoch").fetchone()[0])

    def since(self, extractor: str, number: int, limit: int) -> dict[str, int]:
        """The digests that were added after `number`, each with its own."""
        with self._open() as db:
            sql = "SELECT digest, number FROM extractions WHERE number > ? AND +extractor = ? ORDER BY number LIMIT ?"
            return dict(db.execute(sql, (number, extractor, limit)).fetchall())

    def totals(self, digests: Collection[str]) -> list[tuple[str, int, int, float]]:
        """For each extractor: the passages that it read in this vault, those of them that failed, and the cost."""
        if not self.file.exists():
            return []
        with self._open() as db:
            sql = f"""SELECT extractor, count(*), sum(failure != ''), sum(cost) FROM extractions
                WHERE vault = ? OR digest {AMONG} GROUP BY extractor"""
            return db.execute(sql, (self._vault, as_list(digests))).fetchall()

    def drop(self, extractor: str, digests: Collection[str], *, only_failed: bool = False) -> int:
        """Of the passages that this vault has, or had when they were read."""
        with self._open() as db:
            db.execute("PRAGMA secure_delete = ON")
            sql = f"""DELETE FROM extractions
                WHERE extractor = ? AND (vault = ? OR digest {AMONG}) AND (failure != '' OR ?)"""
            dropped = db.execute(sql, (extractor, self._vault, as_list(digests), not only_failed)).rowcount
            if dropped:
                db.execute("UPDATE epoch SET id = hex(randomblob(8))")
            return dropped
