"""Which work is near which, the pairs that are alike, and the user's verdicts on them."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from crosswire.protocol.similarity import ScoreParts
from crosswire.store.database import Store
from crosswire.store.fulltext import AMONG, as_list
from crosswire.store.vectors import note_usage

if TYPE_CHECKING:
    from sqlite_utils import Database

# Topics for `store.queue`, all of ids: work whose gist may differ from the stored one, work whose stored gist changed,
# work whose neighbours must be found anew, and work whose pairs must be judged anew.
REWORDED, MOVED, DISPLACED, UNJUDGED = "reworded work", "moved work", "displaced work", "unjudged work"

_IS_WORK = "(entity GLOB 'task:*' OR entity GLOB 'plan:*' OR entity GLOB 'feature:*')"


def create_tables(db: Database) -> None:
    db.create_table("gists", {"entity": str, "view": int, "key": str}, pk=("entity", "view")).create_index(["key"])
    db.create_table("gist_stems", {"entity": str, "stems": str}, pk="entity")
    columns = {"entity": str, "other": str, "cosine": float}
    db.create_table("neighbours", columns, pk=("entity", "other")).create_index(["other"])
    pair = {"first": str, "second": str}
    scored = {"score": float, "parts": bytes, "settled": bool}
    db.create_table("pairs", pair | scored, pk=("first", "second")).create_index(["second"])
    verdicts = db.create_table("verdicts", {"path": str, **pair, "duplicate": bool}, pk="path")
    verdicts.create_index(["first"])
    verdicts.create_index(["second"])


class Likeness(NamedTuple):
    """`first` sorts before `second`. It is `settled` if both are finished, or their notes know of each other."""

    first: str
    second: str
    score: float
    parts: ScoreParts
    settled: bool


class StoredGist(NamedTuple):
    """The keys of its vectors, and the stems of its words. Both are empty for work that is gone."""

    keys: list[str]
    stems: frozenset[str] = frozenset()


class SimilarityTables:
    def __init__(self, store: Store) -> None:
        self._store = store

    def work_ids(self) -> list[str]:
        return self._store.column(f"SELECT entity FROM standings WHERE {_IS_WORK} UNION SELECT entity FROM gists")

    def has_work_to_compare(self) -> bool:
        sql = f"SELECT DISTINCT coalesce(plan, entity) FROM standings WHERE {_IS_WORK} LIMIT 2"
        return len(self._store.rows(sql)) == 2

    def gist_keys(self, entity: str) -> list[str]:
        return self._store.column("SELECT key FROM gists WHERE entity = ? ORDER BY view", entity)

    def gist_stems(self, entity: str) -> frozenset[str]:
        return frozenset((self._store.value("SELECT stems FROM gist_stems WHERE entity = ?", entity) or "").split())

    def whole_keys(self, entities: Iterable[str]) -> dict[str, str]:
        return dict(
            self._store.rows(f"SELECT entity, key FROM gists WHERE view = 0 AND entity {AMONG}", as_list(entities))
        )

    def with_gists(self) -> list[str]:
        return self._store.column("SELECT entity FROM gists WHERE view = 0")

    def put_gists(self, gists: dict[str, StoredGist]) -> list[str]:
        """Returns the entities whose gists changed."""
        store = self._store
        old = {entity: keys for entity in gists if (keys := self.gist_keys(entity)) != gists[entity].keys}
        store.run_each("DELETE FROM gists WHERE entity = ?", old)
        rows = [(entity, view, key) for entity in old for view, key in enumerate(gists[entity].keys)]
        store.run_many("INSERT INTO gists VALUES (?, ?, ?)", rows)
        store.run_each("DELETE FROM gist_stems WHERE entity = ?", old)
        stems = ((entity, " ".join(sorted(gists[entity].stems))) for entity in old if gists[entity].keys)
        store.run_many("INSERT INTO gist_stems VALUES (?, ?)", stems)
        former = {key for keys in old.values() for key in keys}
        unused = {key for key in former if not store.value("SELECT 1 FROM gists WHERE key = ? LIMIT 1", key)}
        note_usage(store, {key for _, _, key in rows}, unused)
        return list(old)

    def forget_gists(self) -> list[str]:
        """Returns the entities that had one."""
        self._store.run("DELETE FROM neighbours")
        return self.put_gists({entity: StoredGist([]) for entity in self.with_gists()})

    def neighbours(self, entity: str) -> dict[str, float]:
        """Nearest first."""
        return dict(
            self._store.rows("SELECT other, cosine FROM neighbours WHERE entity = ? ORDER BY 2 DESC, 1", entity)
        )

    def listing(self, others: Iterable[str]) -> list[str]:
        """The entities that have any of these among their neighbours."""
        return self._store.column(f"SELECT DISTINCT entity FROM neighbours WHERE other {AMONG}", as_list(others))

    def last_of_full_lists(self, length: int) -> dict[str, float]:
        sql = "SELECT entity, min(cosine) FROM neighbours GROUP BY entity HAVING count(*) = ?"
        return dict(self._store.rows(sql, length))

    def put_neighbours(self, entity: str, neighbours: dict[str, float]) -> None:
        self._store.run("DELETE FROM neighbours WHERE entity = ?", entity)
        self._store.run_many(
            "INSERT INTO neighbours VALUES (?, ?, ?)", ((entity, *each) for each in neighbours.items())
        )

    def _pairs(self, condition: str, *parameters: object) -> list[Likeness]:
        rows = self._store.rows(f"SELECT * FROM pairs WHERE {condition} ORDER BY score DESC, 1, 2", *parameters)
        return [Likeness(a, b, s, msgspec.msgpack.decode(p, type=ScoreParts), bool(x)) for a, b, s, p, x in rows]

    def pairs_of(self, entity: str) -> list[Likeness]:
        return self._pairs("first = ? OR second = ?", entity, entity)

    def pairs_from(self, score: float) -> list[Likeness]:
        return self._pairs("score >= ?", score)

    def replace_pairs(self, entities: Collection[str], pairs: Iterable[Likeness]) -> None:
        self._store.run_each("DELETE FROM pairs WHERE first = ?", entities)
        self._store.run_each("DELETE FROM pairs WHERE second = ?", entities)
        rows = (each._replace(parts=msgspec.msgpack.encode(each.parts)) for each in pairs)  # type: ignore[arg-type]
        self._store.run_many("INSERT INTO pairs VALUES (?, ?, ?, ?, ?)", rows)

    def verdicts(self, entity: str | None = None) -> dict[tuple[str, str], bool]:
        """Whether each pair, of this entity or of any, is a duplicate."""
        condition, parameters = ("first = ? OR second = ?", (entity, entity)) if entity else ("1", ())
        rows = self._store.rows(
            f"SELECT first, second, duplicate FROM verdicts WHERE {condition} ORDER BY path", *parameters
        )
        return {(first, second): bool(duplicate) for first, second, duplicate in rows}

    def put_verdict(self, path: str, verdict: tuple[str, str, bool] | None) -> set[str]:
        """Returns the entities of the old verdict and the new."""
        old = self._store.rows("SELECT first, second FROM verdicts WHERE path = ?", path)
        self._store.run("DELETE FROM verdicts WHERE path = ?", path)
        if verdict:
            self._store.run("INSERT INTO verdicts VALUES (?, ?, ?, ?)", path, *verdict)
        return {*(old[0] if old else ()), *(verdict[:2] if verdict else ())}
