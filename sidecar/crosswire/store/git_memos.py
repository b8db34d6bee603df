"""What git has answered before, and which notes have a commit time."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from crosswire.git.memo import Memo
from crosswire.store.database import Store

if TYPE_CHECKING:
    from sqlite_utils import Database


def create_tables(db: Database) -> None:
    db.create_table("git_memos", {"scope": str, "key": bytes, "value": bytes}, pk=("scope", "key"))


@contextmanager
def memo_of(store: Store, scope: str, *, keep: bool = True) -> Iterator[Memo]:
    """When the block ends well, the scope holds just what the block used. Without `keep`, it stays as it was."""
    memo = Memo(dict(store.rows("SELECT key, value FROM git_memos WHERE scope = ?", scope)))
    yield memo
    unused = memo.known.keys() - memo.used.keys()
    fresh = [(scope, key, value) for key, value in memo.used.items() if memo.known.get(key) != value]
    if keep and (unused or fresh):
        with store.transaction():
            store.run_many("DELETE FROM git_memos WHERE scope = ? AND key = ?", ((scope, key) for key in unused))
            store.run_many("INSERT OR REPLACE INTO git_memos VALUES (?, ?, ?)", fresh)


def forget_memos(store: Store, scopes: Collection[str]) -> None:
    store.run_each("DELETE FROM git_memos WHERE scope = ?", scopes)


def commit_times(store: Store) -> dict[str, float]:
    return dict(store.rows("SELECT path, committed FROM files WHERE committed NOT NULL"))


def has_claims(store: Store) -> bool:
    return bool(store.value("SELECT 1 FROM claims LIMIT 1"))


def claimants(store: Store) -> list[str]:
    return store.column("SELECT DISTINCT entity FROM claims")


def claim_bases(store: Store) -> list[str]:
    return store.column("SELECT DISTINCT base FROM claims")
