"""The full-text index of notes, and the names by which notes are mentioned."""

from __future__ import annotations

import math
import sqlite3
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from crosswire.store.database import Store, under

if TYPE_CHECKING:
    from sqlite_utils import Database

TOKENIZER = "porter unicode61 remove_diacritics 0 categories 'L* N* Co M*'"
COLUMN_WEIGHTS = {"names": 3.0, "headings": 1.0, "body": 1.0}
MAX_REMEMBERED_STEMS = 50_000
AMONG = "IN (SELECT value FROM json_each(?))"


def create_tables(db: Database) -> None:
    notes = db.create_table("indexed_notes", {"id": int, "path": str, "title": str}, pk="id")
    notes.create_index(["path"], unique=True)
    db.create_table("note_names", {"name": str, "path": str}, pk=("name", "path")).create_index(["path"])
    db.execute(f'CREATE VIRTUAL TABLE note_words USING fts5({", ".join(COLUMN_WEIGHTS)}, tokenize="{TOKENIZER}")')
    db.execute("CREATE VIRTUAL TABLE note_vocabulary USING fts5vocab(note_words, row)")


def as_list(values: Iterable[object]) -> str:
    """The parameter for `AMONG`."""
    return msgspec.json.encode(list(values)).decode()


class Pattern(NamedTuple):
    """Words in a row. With `prefix`, the last may go on."""

    words: tuple[str, ...]
    prefix: bool = False

    @property
    def expression(self) -> str:
        """For MATCH, where it can only ever be a phrase."""
        return '"' + " ".join(self.words).replace('"', " ") + ('"*' if self.prefix else '"')


class Document(NamedTuple):
    title: str
    names: list[str]
    columns: tuple[str, str, str]


class Stemmer:
    """Asks FTS5 itself, so that no stem can differ from the index's."""

    def __init__(self) -> None:
        self._known: dict[str, str] = {}
        self._db = sqlite3.connect(":memory:", isolation_level=None)
        self._db.execute(f"CREATE VIRTUAL TABLE words USING fts5(word, content='', tokenize=\"{TOKENIZER}\")")
        self._db.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance)")

    def __call__(self, words: Collection[str]) -> list[str]:
        if len(self._known) > MAX_REMEMBERED_STEMS:
            self._known.clear()
        if unknown := [word for word in set(words) if word not in self._known]:
            self._db.execute("BEGIN")
            try:
                self._db.executemany("INSERT INTO words (rowid, word) VALUES (?, ?)", enumerate(unknown))
                stems = dict(self._db.execute("SELECT doc, term FROM stems"))
            finally:
                self._db.rollback()
            self._known.update((word, stems.get(index, word)) for index, word in enumerate(unknown))
        return [self._known[word] for word in words]

    def of(self, word: str) -> str:
        return self._known.get(word) or self((word,))[0]

    def close(self) -> None:
        self._db.close()


class FullText:
    def __init__(self, store: Store) -> None:
        self._store = store

    def replace(self, documents: dict[str, Document], gone: Iterable[str]) -> None:
        store = self._store
        old = self.ids([*documents, *gone])
        store.run_each("DELETE FROM note_words WHERE rowid = ?", sorted(old.values()))
        store.run_each("DELETE FROM indexed_notes WHERE path = ?", old)
        store.run_each("DELETE FROM note_names WHERE path = ?", old)
        first = 1 + (store.value("SELECT max(id) FROM indexed_notes") or 0)
        numbered = list(enumerate(documents.items(), first))
        store.insert("INSERT INTO indexed_notes VALUES (?, ?, ?)", ((n, p, d.title) for n, (p, d) in numbered))
        store.insert("INSERT INTO note_names VALUES (?, ?)", ((n, p) for p, d in documents.items() for n in d.names))
        sql = "INSERT INTO note_words (rowid, names, headings, body) VALUES (?, ?, ?, ?)"
        store.run_many(sql, ((number, *document.columns) for number, (_, document) in numbered))

    def count(self) -> int:
        count: int = self._store.value("SELECT count(*) FROM indexed_notes")
        return count

    def ids(self, paths: Iterable[str]) -> dict[str, int]:
        return dict(self._store.rows(f"SELECT path, id FROM indexed_notes WHERE path {AMONG}", as_list(paths)))

    def paths(self, ids: Iterable[int]) -> dict[int, str]:
        return dict(self._store.rows(f"SELECT id, path FROM indexed_notes WHERE id {AMONG}", as_list(ids)))

    def titles(self, paths: Iterable[str]) -> dict[str, str]:
        return dict(self._store.rows(f"SELECT path, title FROM indexed_notes WHERE path {AMONG}", as_list(paths)))

    def all_paths(self) -> list[str]:
        return self._store.column("SELECT path FROM indexed_notes")

    def named(self, names: Iterable[str]) -> list[tuple[str, str]]:
        """Each of the names that a note has, with its path."""
        return self._store.rows(f"SELECT name, path FROM note_names WHERE name {AMONG} ORDER BY 1, 2", as_list(names))

    def starts_of_names(self, words: list[str]) -> list[int]:
        """The positions at which the word is a name, or begins one together with the next word."""
        sql = """SELECT key FROM json_each(?) WHERE EXISTS (SELECT 1 FROM note_names WHERE name = rtrim(value))
            OR EXISTS (SELECT 1 FROM note_names WHERE name = substr(value, 1, instr(value, ' ') - 1))
            OR EXISTS (SELECT 1 FROM note_names WHERE name > value AND name < value || char(1114111))"""
        return self._store.column(sql, as_list(" ".join(words[at : at + 2]) + " " for at in range(len(words))))

    def names_of(self, paths: Iterable[str]) -> list[tuple[str, str]]:
        return self._store.rows(f"SELECT name, path FROM note_names WHERE path {AMONG}", as_list(paths))

    def named_from(self, prefix: str, limit: int) -> list[str]:
        sql = "SELECT path FROM note_names WHERE name >= ? AND name < ? ORDER BY length(name), name, path LIMIT ?"
        return self._store.column(sql, *under(prefix), limit)

    def saturations(self, pattern: Pattern, notes: int) -> dict[int, float]:
        """BM25 of each matching note without its rarity, which FTS5 puts at nothing for a word in half of the notes."""
        sql = "SELECT rowid, bm25(note_words, ?, ?, ?) FROM note_words WHERE note_words MATCH ?"
        rows = self._store.rows(sql, *COLUMN_WEIGHTS.values(), pattern.expression)
        rarity = math.log((notes - len(rows) + 0.5) / (len(rows) + 0.5))
        scale = -1 / (rarity if rarity > 0 else 1e-6)
        return {note: score * scale for note, score in rows}

    def matching(self, pattern: Pattern) -> list[str]:
        sql = "SELECT path FROM indexed_notes WHERE id IN (SELECT rowid FROM note_words WHERE note_words MATCH ?)"
        return self._store.column(sql, pattern.expression)

    def frequency(self, pattern: Pattern) -> int:
        """In how many notes it stands."""
        count: int = self._store.value("SELECT count(*) FROM note_words WHERE note_words MATCH ?", pattern.expression)
        return count

    def stems_from(self, prefix: str) -> dict[str, int]:
        """With the number of notes that have each."""
        sql = "SELECT term, doc FROM note_vocabulary WHERE term >= ? AND term < ?"
        return dict(self._store.rows(sql, *under(prefix)))
