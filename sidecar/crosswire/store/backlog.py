"""A queue that can also be served out of turn, and given up."""

from collections.abc import Iterable
from itertools import accumulate

from crosswire.store.queue import Entry, Queue


class Backlog(Queue):
    def among(self, keys: Iterable[str]) -> list[Entry]:
        self.peek(0)
        sql = "SELECT key, version FROM queued WHERE queue = ? AND key = ?"
        return [Entry(*row) for key in keys for row in self._store.rows(sql, self._name, key)]

    def notes_exceed(self, entries: Iterable[Entry], size: int) -> bool:
        """Whether the notes that the entries name come to more bytes than this."""
        sql = "SELECT length(content) FROM texts WHERE path = ?"
        return any(total > size for total in accumulate(self._store.value(sql, key) or 0 for key, _ in entries))

    def pressing_notes(self, limit: int) -> list[Entry]:
        """Of a queue of notes: those with unfinished work first, and then the newest."""
        self.peek(0)
        sql = """SELECT key, version FROM queued LEFT JOIN files ON path = key WHERE queue = ? ORDER BY EXISTS (
                SELECT 1 FROM edges JOIN standings ON entity = target
                WHERE source = 'note:' || key AND type = 'CONTAINS' AND status NOT IN ('done', 'dropped')
            ) DESC, modified DESC, key LIMIT ?"""
        return [Entry(*row) for row in self._store.rows(sql, self._name, limit)]

    def drop(self) -> None:
        """Stop following the topic. The next `peek` starts with everything again."""
        if self._exists():
            with self._store.transaction():
                self._store.run("DELETE FROM queued WHERE queue = ?", self._name)
                self._store.run("DELETE FROM queues WHERE name = ?", self._name)
