"""What the readers declared (parts), the entities merged from that, and the names by which they find each other."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from crosswire.formats.facts import Entity
from crosswire.store.database import Store, grouped, under

if TYPE_CHECKING:
    from sqlite_utils import Database

encode_entity = msgspec.msgpack.Encoder().encode
decode_entity = msgspec.msgpack.Decoder(Entity).decode


def create_tables(db: Database) -> None:
    parts = db.create_table("parts", {"path": str, "tier": str, "wanted": str, "data": bytes})
    parts.create_index(["path"])
    parts.create_index(["wanted"])
    db.create_table("entities", {"id": str, "wanted": str, "data": bytes}, pk="id").create_index(["wanted"])
    db.create_table("names", {"name": str, "entity": str, "retired": bool}, pk=("name", "entity"))
    db.create_table("lookups", {"name": str, "entity": str}, pk=("name", "entity")).create_index(["entity"])
    db.create_table("orphans", {"name": str, "entity": str, "text": str, "path": str, "line": int})
    db.table("orphans").create_index(["entity"])
    db.table("orphans").create_index(["name"])


class Part(NamedTuple):
    """An encoded `Entity` from one tier's reading of one file. `wanted` is the id that it asks for."""

    path: str
    tier: str
    wanted: str
    data: bytes


class Name(NamedTuple):
    name: str
    entity: str
    retired: bool


class Orphan(NamedTuple):
    """A dependency of `entity` that found nothing under `name`."""

    name: str
    entity: str
    text: str
    path: str
    line: int


class EntityTables:
    def __init__(self, store: Store) -> None:
        self._store = store

    def wanted_in(self, paths: Iterable[str], tier: str) -> set[str]:
        return {
            row[0]
            for row in self._store.rows_among("SELECT wanted FROM parts WHERE tier = ? AND path IN (?)", paths, tier)
        }

    def work_in(self, path: str) -> list[str]:
        """The entities with a part in this file, other than the note itself."""
        sql = "SELECT DISTINCT id FROM parts JOIN entities USING (wanted) WHERE path = ? AND id != 'note:' || path"
        return self._store.column(sql, path)

    def replace_parts(self, tier: str, paths: Collection[str], parts: Iterable[Part]) -> None:
        self._store.run_many("DELETE FROM parts WHERE path = ? AND tier = ?", ((path, tier) for path in paths))
        self._store.insert("INSERT INTO parts VALUES (?, ?, ?, ?)", parts)

    def remove_parts(self, paths: Iterable[str]) -> None:
        self._store.rows_among("DELETE FROM parts WHERE path IN (?)", paths)

    def parts(self, wanted: Iterable[str]) -> dict[str, list[Entity]]:
        return self._decoded(
            "SELECT wanted, data FROM parts WHERE wanted IN (?) ORDER BY wanted, path, tier, rowid", wanted
        )

    def holders_of_ids(self, wanted: Iterable[str]) -> dict[str, list[Entity]]:
        return self._decoded("SELECT wanted, data FROM entities WHERE wanted IN (?)", wanted)

    def _decoded(self, sql: str, wanted: Iterable[str]) -> dict[str, list[Entity]]:
        groups = grouped(self._store.rows_among(sql, wanted), itemgetter(0))
        return {key: [decode_entity(data) for _, data in rows] for key, rows in groups.items()}

    def entities(self, ids: Iterable[str]) -> dict[str, Entity]:
        return {
            each: decode_entity(data)
            for each, data in self._store.rows_among("SELECT id, data FROM entities WHERE id IN (?)", ids)
        }

    def entity(self, entity_id: str) -> Entity | None:
        return self.entities([entity_id]).get(entity_id)

    def wanted_by(self, entity_id: str) -> str | None:
        wanted: str | None = self._store.value("SELECT wanted FROM entities WHERE id = ?", entity_id)
        return wanted

    def all_ids(self) -> list[str]:
        return self._store.column("SELECT id FROM entities ORDER BY id")

    def replace_entities(self, gone: Iterable[str], entities: Iterable[tuple[str, Entity]]) -> None:
        """Each entity is given with the id that it wanted."""
        self._store.rows_among("DELETE FROM entities WHERE id IN (?)", gone)
        rows = ((entity.id, wanted, encode_entity(entity)) for wanted, entity in entities)
        self._store.insert("INSERT OR REPLACE INTO entities VALUES (?, ?, ?)", rows)

    def holders_of_names(self, names: Iterable[str]) -> dict[str, list[Name]]:
        rows = self._store.rows_among("SELECT * FROM names WHERE name IN (?) ORDER BY name, entity", names)
        return grouped(map(Name._make, rows), attrgetter("name"))

    def holders(self, name: str) -> list[Name]:
        return self.holders_of_names([name]).get(name, [])

    def names_in(self, scope: str) -> list[Name]:
        sql = "SELECT * FROM names WHERE name >= ? AND name < ? ORDER BY name, entity"
        return [Name(*row) for row in self._store.rows(sql, *under(f"{scope}/"))]

    def change_names(self, removed: Iterable[Name], added: Iterable[Name]) -> None:
        self._store.run_many("DELETE FROM names WHERE name = ? AND entity = ?", (row[:2] for row in removed))
        self._store.insert("INSERT INTO names VALUES (?, ?, ?)", sorted(added))

    def seekers(self, names: Iterable[str]) -> set[str]:
        """The entities whose references looked at any of these names."""
        return {row[0] for row in self._store.rows_among("SELECT entity FROM lookups WHERE name IN (?)", names)}

    def replace_lookups(
        self, ids: Collection[str], lookups: Iterable[tuple[str, str]], orphans: Iterable[Orphan]
    ) -> None:
        self._store.rows_among("DELETE FROM lookups WHERE entity IN (?)", ids)
        self._store.insert("INSERT INTO lookups VALUES (?, ?)", lookups)
        self._store.rows_among("DELETE FROM orphans WHERE entity IN (?)", ids)
        self._store.insert("INSERT INTO orphans VALUES (?, ?, ?, ?, ?)", orphans)

    def orphans_of(self, ids: Iterable[str]) -> dict[str, list[Orphan]]:
        rows = self._store.rows_among("SELECT * FROM orphans WHERE entity IN (?) ORDER BY path, line, name", ids)
        return grouped(map(Orphan._make, rows), attrgetter("entity"))

    def orphans_in(self, scope: str) -> list[Orphan]:
        sql = "SELECT * FROM orphans WHERE name >= ? AND name < ?"
        return [Orphan(*row) for row in self._store.rows(sql, *under(f"{scope}/"))]
