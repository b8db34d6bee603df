"""The full-text index of code: a document for each symbol, and for each chunk with text outside any symbol."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from crosswire.store.database import Store
from crosswire.store.fulltext import TOKENIZER
from crosswire.store.vectors import note_usage

if TYPE_CHECKING:
    from sqlite_utils import Database

COLUMN_WEIGHTS = {"name": 8.0, "about": 2.0, "body": 1.0}
# The topic for `store.queue` of the keys of files whose documents have changed.
CODE_DOCUMENTS = "code documents"


def create_tables(db: Database) -> None:
    columns = {"id": int, "node": str, "key": str, "line": int, "end_line": int, "gist": str, "vector_key": str}
    documents = db.create_table("code_documents", columns, pk="id")
    for column in ("key", "vector_key"):
        documents.create_index([column])
    db.execute(f'CREATE VIRTUAL TABLE code_words USING fts5({", ".join(COLUMN_WEIGHTS)}, tokenize="{TOKENIZER}")')


class CodeDocument(NamedTuple):
    """`gist` is what its vector is made from."""

    node: str
    key: str
    line: int
    end_line: int
    gist: str
    vector_key: str


Words = tuple[str, str, str]


class CodeSearchTables:
    def __init__(self, store: Store) -> None:
        self._store = store

    def replace(self, key: str, documents: list[tuple[CodeDocument, Words]]) -> None:
        store = self._store
        old = store.rows("DELETE FROM code_documents WHERE key = ? RETURNING id, vector_key", key)
        store.run_each("DELETE FROM code_words WHERE rowid = ?", sorted(number for number, _ in old))
        numbered = list(enumerate(documents, 1 + (store.value("SELECT max(id) FROM code_documents") or 0)))
        sql = "INSERT INTO code_documents VALUES (?, ?, ?, ?, ?, ?, ?)"
        store.run_many(sql, ((number, *document) for number, (document, _) in numbered))
        sql = "INSERT INTO code_words (rowid, name, about, body) VALUES (?, ?, ?, ?)"
        store.run_many(sql, ((number, *words) for number, (_, words) in numbered))
        sql = "SELECT 1 FROM code_documents WHERE vector_key = ? LIMIT 1"
        unused = {vector_key for _, vector_key in old if vector_key and not store.value(sql, vector_key)}
        note_usage(store, [document.vector_key for document, _ in documents], unused)

    def keys(self) -> list[str]:
        return self._store.column("SELECT DISTINCT key FROM code_documents ORDER BY key")

    def gists(self, key: str) -> dict[str, str]:
        return dict(self._store.rows("SELECT vector_key, gist FROM code_documents WHERE key = ? AND gist != ''", key))

    def documents(self, ids: Iterable[int]) -> dict[int, CodeDocument]:
        rows = self._store.rows_among("SELECT * FROM code_documents WHERE id IN (?)", map(str, ids))
        return {row[0]: CodeDocument(*row[1:]) for row in rows}

    def of_nodes(self, keys_and_nodes: Iterable[tuple[str, str]]) -> list[int]:
        sql = "SELECT id FROM code_documents WHERE key = ? AND node = ?"
        return [number for pair in keys_and_nodes for number in self._store.column(sql, *pair)]

    def best(self, expression: str, limit: int) -> dict[int, float]:
        """BM25, by document."""
        sql = """SELECT rowid, -bm25(code_words, ?, ?, ?) AS score FROM code_words WHERE code_words MATCH ?
            ORDER BY score DESC LIMIT ?"""
        return dict(self._store.rows(sql, *COLUMN_WEIGHTS.values(), expression, limit))

    def matching(self, expression: str) -> set[int]:
        return set(self._store.column("SELECT rowid FROM code_words WHERE code_words MATCH ?", expression))

    def vectors(self, space: str, keys: Iterable[str]) -> list[tuple[str, int, bytes]]:
        """The file, number and vector of those of the files' documents that have one, in order."""
        sql = """SELECT d.key, d.id, v.vector FROM code_documents d JOIN vectors v ON v.key = d.vector_key
            WHERE v.space = ? AND d.key IN (?) ORDER BY d.key, d.id"""
        return self._store.rows_among(sql, keys, space)
