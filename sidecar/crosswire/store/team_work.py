"""Work in the form in which vaults compare it."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from crosswire.protocol.base import FINISHED, Status
from crosswire.store.database import Store
from crosswire.store.mirror import is_of_kind

WORK_KINDS = ("plan", "task", "feature")
IS_WORK = is_of_kind("entity", WORK_KINDS)


class Work(NamedTuple):
    """`claims` has each file, folder or glob, from the top of the repository, with the note and line that name it."""

    id: str
    title: str
    path: str
    line: int
    status: Status
    unit: bool
    parent: str | None
    plan: str | None
    needs: list[str]
    claims: dict[str, tuple[str, int]]

    @property
    def finished(self) -> bool:
        return self.status in FINISHED


class Source(NamedTuple):
    """A vault's unfinished work, and its finished copies of work that is unfinished elsewhere.

    Clones of one vault have the same `home`. `as_of` is the day of its last sync, if that was not recent.
    """

    name: str
    home: str
    repository: str
    works: list[Work]
    as_of: str = ""


class TeamWorkTables:
    def __init__(self, store: Store, prefix: str) -> None:
        self._store = store
        self._prefix = prefix

    def unfinished_ids(self) -> list[str]:
        return self._store.column(f"SELECT entity FROM standings WHERE status NOT IN {tuple(FINISHED)} AND {IS_WORK}")

    def works(self, ids: Collection[str]) -> list[Work]:
        """Of those ids that are work."""
        needs: defaultdict[str, list[str]] = defaultdict(list)
        claims: defaultdict[str, dict[str, tuple[str, int]]] = defaultdict(dict)
        sql = f"""SELECT DISTINCT source, target FROM edges
            WHERE source IN (?) AND type = 'DEPENDS_ON' AND {is_of_kind("target", WORK_KINDS)} ORDER BY 2"""
        for source, target in self._store.rows_among(sql, ids):
            needs[source].append(target)
        sql = "SELECT entity, file, path, line FROM claims WHERE entity IN (?) ORDER BY file"
        for entity, file, path, line in self._store.rows_among(sql, ids):
            claims[entity][self._prefix + file] = (path, line)
        sql = f"""SELECT id, title, path, line, standings.status, unit, parent, plan
            FROM standings JOIN nodes ON id = entity WHERE entity IN (?) AND {IS_WORK}"""
        return [
            Work(id, title, path, line, status, bool(unit), parent, plan, needs[id], claims[id])
            for id, title, path, line, status, unit, parent, plan in self._store.rows_among(sql, ids)
        ]
