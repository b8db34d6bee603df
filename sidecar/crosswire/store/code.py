"""The files of the repositories: their facts, the names that they offer, and what their edges rest on."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

import msgspec

from crosswire.code.facts import Facts, Manifest
from crosswire.code.keys import name_of, stem_of
from crosswire.store.database import Store, under

if TYPE_CHECKING:
    from sqlite_utils import Database

SOURCE, MANIFEST = "source", "manifest"
# Topics for `store.queue`: keys of source files that were read or removed, and names of files and symbols that came
# or went.
CODE_FILES, CODE_NAMES = "code files", "code names"

STAMPS_PER_PAGE = 5000

_decode_facts = msgspec.msgpack.Decoder(Facts).decode


def create_tables(db: Database) -> None:
    files = db.create_table(
        "code_files", {"key": str, "spot": str, "name": str, "stem": str, "stamp": str, "digest": bytes}, pk="key"
    )
    files.create_index(["spot"])
    files.create_index(["name"])
    files.create_index(["stem"])
    columns = {"key": str, "kind": str, "reexports": bool, "data": bytes}
    db.create_table("code_facts", columns, pk="key").create_index(["kind", "key"])
    db.create_table("code_count", {"kind": str, "files": int}, pk="kind")
    for event, row, step in (("INSERT", "new", 1), ("DELETE", "old", -1)):
        db.execute(
            f"""CREATE TRIGGER count_{row}_facts AFTER {event} ON code_facts BEGIN
            INSERT INTO code_count VALUES ({row}.kind, 1) ON CONFLICT DO UPDATE SET files = files + {step}; END"""
        )
    db.execute(
        """CREATE TABLE code_offers (topic TEXT, name TEXT, key TEXT, scope TEXT, PRIMARY KEY (topic, name, key, scope))
        WITHOUT ROWID"""
    )
    db.execute("CREATE TABLE code_needs (key TEXT, topic TEXT, names TEXT, PRIMARY KEY (key, topic)) WITHOUT ROWID")
    db.table("code_needs").create_index(["topic"])
    db.create_table("code_unlinked", {"key": str, "urgent": bool}, pk="key").create_index(["urgent"])


class CodeTables:
    def __init__(self, store: Store) -> None:
        self._store = store

    def stamps(self, key: str) -> Iterator[list[tuple[str, str]]]:
        """Of the file or those below the folder, in pages; of all in the first repository for the empty key."""
        sql = "SELECT key, stamp FROM code_files WHERE key > ? AND key < ? ORDER BY key LIMIT ?"
        yield self._store.rows("SELECT key, stamp FROM code_files WHERE key = ?", key)
        for low, high in [under(f"{key}/")] if key else [("", "/"), (under("/")[1], under("")[1])]:
            while page := self._store.rows(sql, low, high, STAMPS_PER_PAGE):
                yield page
                low = page[-1][0]

    def exists(self, key: str) -> bool:
        return bool(self._store.value("SELECT 1 FROM code_files WHERE key = ?", key))

    def digest(self, key: str) -> bytes | None:
        digest: bytes | None = self._store.value("SELECT digest FROM code_files WHERE key = ?", key)
        return digest

    def named(self, file_name: str) -> list[str]:
        return self._store.column("SELECT key FROM code_files WHERE name = ? ORDER BY key", file_name)

    def at_spot(self, spot: str) -> list[str]:
        """The file, or those in the folder, whose key is this one once its case is folded."""
        sql = "SELECT key FROM code_files WHERE spot = ? OR spot >= ? AND spot < ? ORDER BY key"
        keys = self._store.column(sql, spot, *under(f"{spot}/" if spot else ""))
        # Ignore files are listed only so that their changes show.
        return [key for key in keys if "/." not in f"/{key}" and (spot or not key.startswith("/"))]

    def in_folder(self, folder: str, limit: int) -> list[str]:
        """The source files directly in it."""
        sql = """SELECT key FROM code_facts WHERE kind = ? AND key >= ?2 AND key < ?3
            AND instr(substr(key, length(?2) + 1), '/') = 0 ORDER BY key LIMIT ?4"""
        return self._store.column(sql, SOURCE, *under(f"{folder}/" if folder else ""), limit)

    def file_dependencies(self, first: str, last: str) -> list[tuple[str, str]]:
        """The pairs of file ids of which the first, in this range, imports or uses the second."""
        sql = """SELECT DISTINCT source, target FROM edges WHERE source >= ? AND source <= ?
            AND type IN ('IMPORTS', 'REFERENCES') AND substr(target, 1, 5) = 'file:' ORDER BY 1, 2"""
        return self._store.rows(sql, first, last)

    def has_rival_claims(self) -> bool:
        """Whether two tasks in progress claim files."""
        sql = """SELECT 1 FROM standings WHERE unit = 1 AND status = 'in_progress'
            AND EXISTS (SELECT 1 FROM claims WHERE claims.entity = standings.entity) LIMIT 2"""
        return len(self._store.rows(sql)) == 2

    def with_stem(self, stem: str) -> list[str]:
        return self._store.column("SELECT key FROM code_files WHERE stem = ?", stem)

    def source_keys(self) -> list[str]:
        return self._store.column("SELECT key FROM code_facts WHERE kind = ? ORDER BY key", SOURCE)

    def count_sources(self) -> int:
        count: int = self._store.value("SELECT files FROM code_count WHERE kind = ?", SOURCE) or 0
        return count

    def data(self, key: str) -> bytes | None:
        data: bytes | None = self._store.value("SELECT data FROM code_facts WHERE key = ?", key)
        return data

    def facts(self, key: str) -> Facts | None:
        data = self._store.value("SELECT data FROM code_facts WHERE key = ? AND kind = ?", key, SOURCE)
        return None if data is None else _decode_facts(data)

    def manifests(self) -> dict[str, Manifest]:
        rows = self._store.rows("SELECT key, data FROM code_facts WHERE kind = ?", MANIFEST)
        return {key: msgspec.msgpack.decode(data, type=Manifest) for key, data in rows}

    def put_file(self, key: str, stamp: str, digest: bytes | None) -> None:
        sql = "INSERT INTO code_files VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET stamp = ?5, digest = ?6"
        self._store.run(sql, key, key.casefold(), name_of(key), stem_of(key), stamp, digest)

    def forget_digest(self, key: str) -> None:
        self._store.run("UPDATE code_files SET stamp = '', digest = x'' WHERE key = ?", key)

    def remove_file(self, key: str) -> None:
        self._store.run("DELETE FROM code_files WHERE key = ?", key)

    def put_data(self, key: str, kind: str, data: bytes | None, reexports: bool = False) -> None:
        if data is None:
            self._store.run("DELETE FROM code_facts WHERE key = ?", key)
        else:
            sql = "INSERT INTO code_facts VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET reexports = ?3, data = ?4"
            self._store.run(sql, key, kind, reexports, data)

    def holders(self, topic: str, name: str, limit: int) -> list[tuple[str, str]]:
        sql = "SELECT key, scope FROM code_offers WHERE topic = ? AND name = ? ORDER BY key, scope LIMIT ?"
        return self._store.rows(sql, topic, name, limit)

    def change_offers(
        self, key: str, gone: Iterable[tuple[str, str, str]], new: Iterable[tuple[str, str, str]]
    ) -> None:
        """Each offer is a topic, a name and a scope."""
        sql = "DELETE FROM code_offers WHERE topic = ? AND name = ? AND scope = ? AND key = ?"
        self._store.run_many(sql, ((*offer, key) for offer in gone))
        self._store.run_many("INSERT INTO code_offers VALUES (?1, ?2, ?4, ?3)", ((*offer, key) for offer in new))

    def is_linked(self) -> bool:
        return bool(self._store.value("SELECT 1 FROM code_needs LIMIT 1"))

    def needing(self, topic: str) -> list[tuple[str, list[str]]]:
        """The files whose edges rest on a topic, each with the names that it looked up there."""
        rows = self._store.rows("SELECT key, names FROM code_needs WHERE topic = ?", topic)
        return [(key, names.split("\n")[:-1]) for key, names in rows]

    def replace_needs(self, key: str, needs: Mapping[str, Collection[str]]) -> None:
        self._store.run("DELETE FROM code_needs WHERE key = ?", key)
        rows = ((key, topic, "\n".join([*sorted(names), ""])) for topic, names in needs.items())
        self._store.run_many("INSERT INTO code_needs VALUES (?, ?, ?)", rows)

    def unlink(self, keys: Iterable[str]) -> None:
        """Others hear of changes through a file that re-exports, so its needs must be on record before theirs."""
        sql = "INSERT OR REPLACE INTO code_unlinked VALUES (?1, (SELECT reexports FROM code_facts WHERE key = ?1))"
        self._store.run_each(sql, keys)

    def unlink_all(self) -> None:
        self._store.run(
            "INSERT OR REPLACE INTO code_unlinked SELECT key, reexports FROM code_facts WHERE kind = ?", SOURCE
        )

    def next_unlinked(self) -> str | None:
        key: str | None = self._store.value("SELECT key FROM code_unlinked ORDER BY urgent DESC, rowid DESC LIMIT 1")
        return key

    def count_unlinked(self) -> int:
        count: int = self._store.value("SELECT count(*) FROM code_unlinked")
        return count

    def mark_linked(self, key: str) -> None:
        self._store.run("DELETE FROM code_unlinked WHERE key = ?", key)
