"""Notes by what the graph says of them, and by what no index of words can tell."""

import re

from crosswire.protocol.base import Status
from crosswire.store.database import Store, under

# A plan that spans several notes is in each of them.
_NOTES_OF_NODES = """SELECT path FROM nodes WHERE {0}
    UNION SELECT substr(source, 6) FROM nodes JOIN edges ON target = id AND edges.type = 'CONTAINS'
    WHERE source LIKE 'note:%' AND {0}"""


class Facets:
    def __init__(self, store: Store) -> None:
        self._store = store

    def tagged(self, tag: str) -> list[str]:
        """With the tag, or one nested in it."""
        sql = "SELECT path FROM edges WHERE type = 'TAGGED_WITH' AND (target = ? OR target >= ? AND target < ?)"
        return self._store.column(sql, f"tag:{tag}", *under(f"tag:{tag}/"))

    def with_status(self, status: Status | None, word: str) -> list[str]:
        """A plan's note goes by the plan's status, and not by those of its features."""
        condition = "nodes.type != 'feature' AND (status = ? OR status_word = ? COLLATE NOCASE)"
        return self._store.column(_NOTES_OF_NODES.format(condition), *(status, word) * 2)

    def of_type(self, kind: str) -> list[str]:
        return self._store.column(_NOTES_OF_NODES.format("id >= ? AND id < ?"), *under(f"{kind}:") * 2)

    def containing(self, text: str, limit: int) -> dict[str, str]:
        """Searchable texts by path, with `text` anywhere in them, even within a word. This reads every note."""
        sql = """SELECT path, names || ' ' || body FROM note_words CROSS JOIN indexed_notes ON id = note_words.rowid
            WHERE names LIKE ?1 ESCAPE '\\' OR body LIKE ?1 ESCAPE '\\' ORDER BY path LIMIT ?2"""
        return dict(self._store.rows(sql, "%" + re.sub(r"[%_\\]", r"\\\g<0>", text) + "%", limit))
