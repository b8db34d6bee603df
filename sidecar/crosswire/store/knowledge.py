"""Each passage's sentences and facts, each note's lists, and the names that mean one thing."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

from crosswire.knowledge.facts import ConceptRow, Listing, NameRow, NoteRows, Reading, unpack
from crosswire.store.database import Store, under
from crosswire.store.fulltext import AMONG, Pattern, as_list

if TYPE_CHECKING:
    from sqlite_utils import Database

# Keys and terms come ready-made, so these indexes only split them at spaces.
AS_GIVEN = "tokenize=\"ascii tokenchars '.+#'\""
READING = "SELECT r.id, r.path, r.data FROM readings r"
LISTING = "SELECT id, path, labels || ' ' || context, data FROM listings CROSS JOIN listing_terms t ON t.rowid = id"


def create_tables(db: Database) -> None:
    readings = db.create_table("readings", {"id": int, "path": str, "digest": str, "applied": str, "data": bytes}, "id")
    readings.create_index(["path"])
    db.execute("CREATE INDEX idx_readings_digest ON readings (applied, digest) WHERE digest NOT NULL")
    db.execute(f"CREATE VIRTUAL TABLE reading_keys USING fts5(keys, detail=none, columnsize=0, {AS_GIVEN})")
    db.create_table("listings", {"id": int, "path": str, "data": bytes}, pk="id").create_index(["path"])
    db.execute(f"CREATE VIRTUAL TABLE listing_terms USING fts5(labels, context, {AS_GIVEN})")
    names = db.create_table("concept_names", {**dict.fromkeys(NameRow._fields, str), "path": str})
    for columns in (["path"], ["key", "target"], ["target", "key"]):
        names.create_index(columns)
    concept = {"key": str, "name": str, "relation": str, "other": str, "line": int, "confidence": float}
    concepts = db.create_table("note_concepts", {**concept, "path": str})
    concepts.create_index(["path"])
    concepts.create_index(["key", "name"])


class Placed(NamedTuple):
    id: int
    path: str
    reading: Reading


class StoredListing(NamedTuple):
    """`terms` are those of its labels and headings, between spaces."""

    id: int
    path: str
    terms: str
    data: bytes

    def unpacked(self) -> Listing:
        return unpack(self.data, Listing)


def any_of(tokens: Iterable[str]) -> str:
    return "(" + " OR ".join(Pattern((token,)).expression for token in sorted(tokens)) + ")"


def _placed(rows: Iterable[tuple[int, str, bytes]]) -> Iterator[Placed]:
    for number, path, data in rows:
        yield Placed(number, path, unpack(data, Reading))


class KnowledgeTables:
    def __init__(self, store: Store) -> None:
        self._store = store

    def replace(self, notes: dict[str, NoteRows], gone: list[str]) -> None:
        store, paths = self._store, [*notes, *gone]
        for table, index in (("readings", "reading_keys"), ("listings", "listing_terms")):
            old = store.column(f"SELECT id FROM {table} WHERE path {AMONG} ORDER BY id", as_list(paths))
            store.run_each(f"DELETE FROM {index} WHERE rowid = ?", old)
        for table in ("readings", "listings", "concept_names", "note_concepts"):
            store.run_each(f"DELETE FROM {table} WHERE path = ?", paths)
        readings = list(enumerate(((p, r) for p in notes for r in notes[p].readings), self._next_id("readings")))
        lists = list(enumerate(((p, r) for p in notes for r in notes[p].lists), self._next_id("listings")))
        inserts: dict[str, Iterable[Sequence[object]]] = {
            "readings VALUES (?, ?, ?, ?, ?)": ((n, p, r.digest, r.applied, r.data) for n, (p, r) in readings),
            "listings VALUES (?, ?, ?)": ((n, p, r.data) for n, (p, r) in lists),
            "concept_names VALUES (?, ?, ?, ?, ?, ?)": ((*r, p) for p in notes for r in notes[p].names),
            "note_concepts VALUES (?, ?, ?, ?, ?, ?, ?)": ((*r, p) for p in notes for r in notes[p].concepts),
            "reading_keys (rowid, keys) VALUES (?, ?)": ((n, r.keys) for n, (_, r) in readings),
            "listing_terms (rowid, labels, context) VALUES (?, ?, ?)": (
                (n, r.labels, r.context) for n, (_, r) in lists
            ),
        }
        for into, rows in inserts.items():
            store.run_many(f"INSERT INTO {into}", rows)

    def _next_id(self, table: str) -> int:
        return 1 + int(self._store.value(f"SELECT max(id) FROM {table}") or 0)

    def readings_of(self, path: str) -> list[Placed]:
        return list(_placed(self._store.rows(f"{READING} WHERE path = ? ORDER BY id", path)))

    def paths_under(self, path: str) -> list[str]:
        sql = "SELECT DISTINCT path FROM readings WHERE path = ? OR path >= ? AND path < ? ORDER BY path"
        return self._store.column(sql, path, *under(f"{path}/" if path else ""))

    def readings_naming(self, key_sets: Sequence[Collection[str]], limit: int) -> list[Placed]:
        """Passages that have a key of each set."""
        sql = f"""{READING} WHERE id IN (SELECT id FROM reading_keys JOIN readings ON id = reading_keys.rowid
            WHERE reading_keys MATCH ? ORDER BY path, id LIMIT ?) ORDER BY path, id"""
        return list(_placed(self._store.rows(sql, " AND ".join(map(any_of, key_sets)), limit)))

    def count_naming(self, keys: Collection[str]) -> int:
        return int(self._store.value("SELECT count(*) FROM reading_keys WHERE reading_keys MATCH ?", any_of(keys)))

    def notes_saying(self, choices: Sequence[Sequence[Pattern]], limit: int, within: int = 30) -> list[str]:
        """By the full-text index: notes in which one phrase of each choice stands, close to the others."""
        groups = (" ".join(each.expression for each in phrases) for phrases in product(*choices))
        sql = """SELECT path FROM note_words JOIN indexed_notes ON id = note_words.rowid WHERE note_words MATCH ?
            ORDER BY bm25(note_words), path LIMIT ?"""
        return self._store.column(sql, " OR ".join(f"NEAR({group}, {within})" for group in groups), limit)

    def notes_among(self, paths: Collection[str], phrase: Pattern) -> list[str]:
        sql = f"""SELECT path FROM indexed_notes WHERE path {AMONG}
            AND id IN (SELECT rowid FROM note_words WHERE note_words MATCH ?)"""
        return self._store.column(sql, as_list(paths), phrase.expression)

    def listings(self, label: Collection[str], terms: Collection[str], limit: int) -> list[StoredListing]:
        """Lists with one of `label` in a label. Those that have the most, and the rarest, of `terms` come first."""
        sql = f"""{LISTING} WHERE id IN (SELECT rowid FROM listing_terms
            WHERE listing_terms MATCH ? ORDER BY bm25(listing_terms, 1.5, 1) LIMIT ?) ORDER BY path, id"""
        rows = self._store.rows(sql, f"labels: {any_of(label)} AND {any_of(terms)}", limit)
        return list(map(StoredListing._make, rows))

    def listings_in(self, paths: Collection[str], label: Collection[str], limit: int) -> list[StoredListing]:
        sql = f"""{LISTING} WHERE path {AMONG}
            AND +id IN (SELECT rowid FROM listing_terms WHERE listing_terms MATCH ?) ORDER BY path, id LIMIT ?"""
        return list(map(StoredListing._make, self._store.rows(sql, as_list(paths), f"labels: {any_of(label)}", limit)))

    def count_listings(self, term: str | None = None) -> int:
        if term is None:
            return int(self._store.value("SELECT count(*) FROM listings INDEXED BY idx_listings_path"))
        return int(self._store.value("SELECT count(*) FROM listing_terms WHERE listing_terms MATCH ?", any_of([term])))

    def aliases_in(self, paths: Collection[str]) -> set[tuple[str, ...]]:
        """Each begins with the two keys."""
        sql = f"SELECT * FROM concept_names WHERE path {AMONG}"
        return set(self._store.rows(sql, as_list(paths)))

    def targets_of(self, key: str) -> list[str]:
        """No more than two, which is enough to tell that a name is ambiguous."""
        return self._store.column(
            "SELECT DISTINCT target FROM concept_names WHERE key = ? AND target != key LIMIT 2", key
        )

    def sources_of(self, target: str, limit: int) -> list[str]:
        sql = "SELECT DISTINCT key FROM concept_names WHERE target = ? AND target != key ORDER BY key LIMIT ?"
        return self._store.column(sql, target, limit)

    def spellings(self, key: str) -> list[str]:
        sql = """SELECT min(name) FROM concept_names WHERE key = ?1
            UNION SELECT min(target_name) FROM concept_names WHERE target = ?1"""
        return list(filter(None, self._store.column(sql, key)))

    def notes_titled(self, key: str, limit: int) -> list[str]:
        sql = "SELECT DISTINCT path FROM concept_names WHERE key = ? AND kind != 'abbreviation' ORDER BY path LIMIT ?"
        return self._store.column(sql, key, limit)

    def concepts_of(self, path: str) -> list[ConceptRow]:
        sql = f"SELECT {', '.join(ConceptRow._fields)} FROM note_concepts WHERE path = ?"
        return [ConceptRow(*row) for row in self._store.rows(sql, path)]

    def notes_with_concepts(self, keys: Collection[str]) -> list[str]:
        return self._store.column(f"SELECT DISTINCT path FROM note_concepts WHERE key {AMONG}", as_list(keys))

    def concept_name(self, key: str) -> str | None:
        name: str | None = self._store.value("SELECT min(name) FROM note_concepts WHERE key = ? AND name > ''", key)
        return name

    def concept_names_from(self, prefix: str) -> dict[str, str]:
        sql = "SELECT key, min(name) FROM note_concepts WHERE key >= ? AND key < ? AND name > '' GROUP BY key"
        return dict(self._store.rows(sql, *under(prefix)))

    def concept_titles(self, keys: Iterable[str]) -> dict[str, str]:
        """Of those keys that have a node."""
        sql = "SELECT value, title FROM json_each(?) CROSS JOIN nodes ON nodes.id = 'concept:' || value"
        return dict(self._store.rows(sql, as_list(keys)))

    def count_graph(self) -> tuple[int, int]:
        """Concepts, and the relations among them."""
        bounds = under("concept:")
        return (
            self._store.value("SELECT count(*) FROM nodes WHERE id >= ? AND id < ?", *bounds),
            self._store.value("SELECT count(*) FROM edges WHERE source >= ? AND source < ?", *bounds),
        )

    def is_targeted(self, node_id: str) -> bool:
        """By a note: tags on code follow the concepts, and keep none alive."""
        sql = "SELECT 1 FROM edges WHERE target = ? AND +source >= ? AND +source < ? LIMIT 1"
        return bool(self._store.value(sql, node_id, *under("note:")))

    def count_unread(self) -> int:
        return int(
            self._store.value("SELECT count(DISTINCT digest) FROM readings WHERE applied = '' AND digest NOT NULL")
        )

    def has_unread(self) -> bool:
        return bool(self._store.value("SELECT 1 FROM readings WHERE applied = '' AND digest NOT NULL LIMIT 1"))

    def unread(self, after: str, limit: int) -> dict[str, str]:
        """The text of passages that the chosen extractor has not read, by digest."""
        sql = "SELECT digest, '', data FROM readings WHERE applied = '' AND digest > ? GROUP BY digest LIMIT ?"
        rows = self._store.rows(sql, after, limit)
        return {row[0]: placed.reading.text for row, placed in zip(rows, _placed(rows), strict=True)}

    def digests(self) -> list[str]:
        return self._store.column("SELECT DISTINCT digest FROM readings WHERE digest NOT NULL")

    def notes_awaiting(self, digests: Collection[str]) -> list[str]:
        sql = f"SELECT DISTINCT path FROM readings WHERE applied = '' AND digest NOT NULL AND digest {AMONG}"
        return self._store.column(sql, as_list(digests))

    def notes_read_by_any(self) -> list[str]:
        return self._store.column("SELECT DISTINCT path FROM readings WHERE applied > '' AND digest NOT NULL")
