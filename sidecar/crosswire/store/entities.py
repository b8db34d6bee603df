"""What the readers declared (parts), the entities merged from that, and the names by which they find each other."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from crosswire.formats.facts import Entity
from crosswire.store.database import Store, under

if TYPE_CHECKING:
    from sqlite_utils import Database

encode_entity = msgspec.msgpack.Encoder().encode
decode_entity = msgspec.msgpack.Decoder(Entity).decode


def create_tables(db: Database) -> None:
    parts = db.create_table("parts", {"path": str, "tier": str, "wanted": str, "data": bytes})
    parts.create_index(["path"])
    parts.create_index(["wanted"])
    db.create_table("entities", {"id": str, "wanted": str, "data": bytes}, pk="id").create_index(["wanted"])
    for table, columns in (("names", {"retired": bool}), ("lookups", {})):
        db.create_table(table, {"name": str, "entity": str, **columns}, pk=("name", "entity")).create_index(["entity"])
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

    def wanted_in(self, path: str, tier: str) -> list[str]:
        return self._store.column("SELECT wanted FROM parts WHERE path = ? AND tier = ?", path, tier)

    def work_in(self, path: str) -> list[str]:
        """The entities with a part in this file, other than the note itself."""
        sql = "SELECT DISTINCT id FROM parts JOIN entities USING (wanted) WHERE path = ? AND id != 'note:' || path"
        return self._store.column(sql, path)

    def replace_parts(self, tier: str, paths: Collection[str], parts: Iterable[Part]) -> None:
        self._store.run_many("DELETE FROM parts WHERE path = ? AND tier = ?", ((path, tier) for path in paths))
        self._store.run_many("INSERT INTO parts VALUES (?, ?, ?, ?)", parts)

    def remove_parts(self, paths: Iterable[str]) -> None:
        self._store.run_each("DELETE FROM parts WHERE path = ?", paths)

    def parts(self, wanted: str) -> list[Entity]:
        rows = self._store.rows("SELECT path, tier, rowid, data FROM parts WHERE wanted = ?", wanted)
        return [decode_entity(row[-1]) for row in sorted(rows)]

    def holders_of_id(self, wanted: str) -> dict[str, Entity]:
        rows = self._store.rows("SELECT id, data FROM entities WHERE wanted = ?", wanted)
        return {entity_id: decode_entity(data) for entity_id, data in rows}

    def entity(self, entity_id: str) -> Entity | None:
        data = self._store.value("SELECT data FROM entities WHERE id = ?", entity_id)
        return None if data is None else decode_entity(data)

    def wanted_by(self, entity_id: str) -> str | None:
        wanted: str | None = self._store.value("SELECT wanted FROM entities WHERE id = ?", entity_id)
        return wanted

    def all_ids(self) -> list[str]:
        return self._store.column("SELECT id FROM entities ORDER BY id")

    def replace_entities(self, gone: Iterable[str], entities: Iterable[tuple[str, Entity]]) -> None:
        """Each entity is given with the id that it wanted."""
        self._store.run_each("DELETE FROM entities WHERE id = ?", gone)
        rows = ((entity.id, wanted, encode_entity(entity)) for wanted, entity in entities)
        self._store.run_many("INSERT OR REPLACE INTO entities VALUES (?, ?, ?)", rows)

    def holders(self, name: str) -> list[Name]:
        return [Name(*row) for row in self._store.rows("SELECT * FROM names WHERE name = ? ORDER BY entity", name)]

    def names_in(self, scope: str) -> list[Name]:
        sql = "SELECT * FROM names WHERE name >= ? AND name < ? ORDER BY name, entity"
        return [Name(*row) for row in self._store.rows(sql, *under(f"{scope}/"))]

    def change_names(self, removed: Iterable[Name], added: Iterable[Name]) -> None:
        self._store.run_many("DELETE FROM names WHERE name = ? AND entity = ?", (row[:2] for row in removed))
        self._store.run_many("INSERT INTO names VALUES (?, ?, ?)", added)

    def seekers(self, name: str) -> list[str]:
        """The entities whose references looked at this name."""
        return self._store.column("SELECT entity FROM lookups WHERE name = ?", name)

    def replace_lookups(
        self, ids: Collection[str], lookups: Iterable[tuple[str, str]], orphans: Iterable[Orphan]
    ) -> None:
        self._store.run_each("DELETE FROM lookups WHERE entity = ?", ids)
        self._store.run_many("INSERT INTO lookups VALUES (?, ?)", lookups)
        self._store.run_each("DELETE FROM orphans WHERE entity = ?", ids)
        self._store.run_many("INSERT INTO orphans VALUES (?, ?, ?, ?, ?)", orphans)

    def orphans_of(self, entity_id: str) -> list[Orphan]:
        sql = "SELECT * FROM orphans WHERE entity = ? ORDER BY path, line, name"
        return [Orphan(*row) for row in self._store.rows(sql, entity_id)]

    def orphans_in(self, scope: str) -> list[Orphan]:
        sql = "SELECT * FROM orphans WHERE name >= ? AND name < ?"
        return [Orphan(*row) for row in self._store.rows(sql, *under(f"{scope}/"))]
