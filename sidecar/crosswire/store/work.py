"""Where each piece of work stands now, and the files that unfinished work claims."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING, NamedTuple

from crosswire.protocol.base import FINISHED, Status
from crosswire.store.database import Store, grouped, under

if TYPE_CHECKING:
    from sqlite_utils import Database

STANDING = "status, unit, parent, plan, stale_since, via"


def create_tables(db: Database) -> None:
    standing = {"status": str, "unit": bool, "parent": str, "plan": str, "stale_since": float, "via": str}
    standings = db.create_table("standings", {"entity": str, **standing, "updated": float, "due": float}, pk="entity")
    standings.create_index(["due"])
    standings.create_index(["unit", "status"])
    claim = {"spot": str, "base": str, "entity": str, "file": str, "path": str, "line": int, "declared": bool}
    claims = db.create_table("claims", claim)
    claims.create_index(["base"])
    claims.create_index(["entity"])
    db.create_table("activity", {"entity": str, "source": str, "detail": str}, pk=("entity", "source"))


class Standing(NamedTuple):
    """An entity's status once its folder, its plan, the clock, leases and worktrees are taken into account."""

    status: Status
    # A task, or a plan that holds no tasks: something that a person picks up.
    unit: bool
    parent: str | None
    plan: str | None
    stale_since: float | None
    # Why it counts as in progress when its note does not say so.
    via: str

    @property
    def finished(self) -> bool:
        return self.status in FINISHED

    @property
    def in_progress(self) -> bool:
        return self.status == "in_progress"


class Timing(NamedTuple):
    """For work whose note says that it is in progress: its last update, and when the clock will change its standing."""

    updated: float | None = None
    due: float | None = None


class Claim(NamedTuple):
    """`spot` is `file` with its case folded, and `base` the part of the spot before any wildcard."""

    spot: str
    base: str
    entity: str
    file: str
    path: str
    line: int
    declared: bool


class WorkTables:
    def __init__(self, store: Store) -> None:
        self._store = store

    def standing(self, entity_id: str) -> Standing | None:
        return self.standings([entity_id]).get(entity_id)

    def standings(self, ids: Iterable[str] | None = None) -> dict[str, Standing]:
        """Of those that have one; by default, of all."""
        sql = f"SELECT entity, {STANDING} FROM standings"
        rows = (
            self._store.rows(f"{sql} ORDER BY entity")
            if ids is None
            else self._store.rows_among(f"{sql} WHERE entity IN (?)", ids)
        )
        return {row[0]: Standing._make(row[1:]) for row in rows}

    def units(self, *statuses: Status) -> list[str]:
        sql = f"SELECT entity FROM standings WHERE unit = 1 AND status IN ({', '.join('?' * len(statuses))}) ORDER BY 1"
        return self._store.column(sql, *statuses)

    def count_units(self) -> dict[str, int]:
        return dict(self._store.rows("SELECT status, count(*) FROM standings WHERE unit = 1 GROUP BY status"))

    def replace_standings(self, gone: Iterable[str], rows: Iterable[tuple[str, Standing, Timing]]) -> None:
        self._store.rows_among("DELETE FROM standings WHERE entity IN (?)", gone)
        sql = "INSERT OR REPLACE INTO standings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
        self._store.insert(sql, ((entity, *standing, *timing) for entity, standing, timing in rows))

    def due(self, now: float) -> list[str]:
        return self._store.column("SELECT entity FROM standings WHERE due <= ?", now)

    def last_updates(self) -> dict[str, float]:
        """Of all work whose standing depends on the clock."""
        return dict(self._store.rows("SELECT entity, updated FROM standings WHERE updated NOT NULL"))

    def claims_by_entity(self, ids: Iterable[str]) -> dict[str, list[Claim]]:
        rows = self._store.rows_among("SELECT * FROM claims WHERE entity IN (?) ORDER BY spot", ids)
        return grouped(map(Claim._make, rows), attrgetter("entity"))

    def claims_of(self, entity_id: str) -> list[Claim]:
        return self.claims_by_entity([entity_id]).get(entity_id, [])

    def claims_by_base(self, bases: Iterable[str]) -> dict[str, list[Claim]]:
        rows = self._store.rows_among("SELECT * FROM claims WHERE base IN (?)", bases)
        return grouped(map(Claim._make, rows), attrgetter("base"))

    def claims_below(self, folder: str) -> list[Claim]:
        sql = "SELECT * FROM claims WHERE base >= ? AND base < ?"
        return [Claim(*row) for row in self._store.rows(sql, *under(f"{folder}/" if folder else ""))]

    def replace_claims(self, ids: Collection[str], claims: Iterable[Claim]) -> None:
        self._store.rows_among("DELETE FROM claims WHERE entity IN (?)", ids)
        self._store.insert("INSERT INTO claims VALUES (?, ?, ?, ?, ?, ?, ?)", claims)

    def activity(self, ids: Iterable[str]) -> dict[str, str]:
        rows = self._store.rows_among("SELECT entity, detail FROM activity WHERE entity IN (?) ORDER BY source", ids)
        return {entity: ", ".join(map(itemgetter(1), each)) for entity, each in grouped(rows, itemgetter(0)).items()}

    def activity_from(self, source: str) -> dict[str, str]:
        return dict(self._store.rows("SELECT entity, detail FROM activity WHERE source = ?", source))

    def replace_activity(self, source: str, details: dict[str, str]) -> None:
        self._store.run("DELETE FROM activity WHERE source = ?", source)
        self._store.insert("INSERT INTO activity VALUES (?, ?, ?)", ((e, source, d) for e, d in details.items()))
