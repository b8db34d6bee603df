"""The bodies of notes: their links and tags."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING

from crosswire.engine.indexer import NOTES
from crosswire.engine.reading import parts_of
from crosswire.engine.tier import Tier
from crosswire.engine.workers import batched
from crosswire.protocol.index import TierStatus
from crosswire.store.entities import Part
from crosswire.store.queue import Entry, Queue

if TYPE_CHECKING:
    from crosswire.engine.engine import Engine

NOTES_PER_JOB = 20
NOTES_WORTH_PROCESSES = 300


def read_bodies(texts: dict[str, str]) -> dict[str, list[Part]]:
    from crosswire.formats.reader import read_link_facts
    from crosswire.notes.note import Note

    return {path: parts_of(read_link_facts(Note(path, text)), path, TextTier.name) for path, text in texts.items()}


class TextTier(Tier):
    name = "text"
    holds_export = True

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self._queue = Queue(engine.store, self.name, NOTES, engine.tables.files.note_paths)

    async def catch_up(self) -> None:
        while entries := self._queue.peek():
            await self._read(entries)

    async def _read(self, entries: list[Entry]) -> None:
        engine, files = self.engine, self.engine.tables.files
        sent: deque[list[Entry]] = deque()

        def jobs() -> Iterator[dict[str, str]]:
            for batch in batched(entries, NOTES_PER_JOB):
                sent.append(batch)
                yield {path: text for path, _ in batch if (text := files.text(path)) is not None}

        async for parts in engine.workers.map(read_bodies, jobs(), parallel=len(entries) >= NOTES_WORTH_PROCESSES):
            with engine.store.transaction():
                engine.index.supplement(self.name, {path: found for path, found in parts.items() if files.digest(path)})
                self._queue.done(sent.popleft())

    def status(self) -> TierStatus:
        pending, total = len(self._queue), self.engine.tables.files.count_notes()
        return TierStatus(self.name, "working" if pending else "ready", max(total - pending, 0), total)


TIER = TextTier
