"""A tier that reads each changed note by itself."""

from __future__ import annotations

from abc import abstractmethod
from collections import deque
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar

from crosswire.engine.indexer import NOTES
from crosswire.engine.tier import Tier
from crosswire.protocol.index import TierStatus
from crosswire.store.backlog import Backlog
from crosswire.store.queue import Entry

if TYPE_CHECKING:
    from crosswire.engine.engine import Engine

R = TypeVar("R")

# No save waits behind a lone command, and fewer commits are quicker.
JOB_SCALE_WHEN_ALONE = 6


def _read_all(read: Callable[[str, str], R], texts: dict[str, str]) -> dict[str, R]:
    return {path: read(path, text) for path, text in texts.items()}


class NoteTier(Tier, Generic[R]):
    # One job's reading, and then its writing, should each take about ten milliseconds.
    notes_per_job: ClassVar[int]
    bytes_per_job: ClassVar[int]
    bytes_worth_processes: ClassVar[int]

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self.backlog = Backlog(engine.store, self.name, NOTES, engine.tables.files.note_paths)

    @staticmethod
    @abstractmethod
    def read(path: str, text: str) -> R:
        """May run in a worker process."""

    @abstractmethod
    def write(self, found: dict[str, R], gone: list[str]) -> None:
        """Runs in a transaction."""

    async def catch_up(self) -> None:
        while entries := self.backlog.peek():
            await self._take_in(entries)

    async def catch_up_on(self, paths: Collection[str]) -> None:
        """Take these notes out of turn, for an answer that needs no others."""
        while entries := self.backlog.among(paths):
            await self._take_in(entries)

    async def _take_in(self, entries: list[Entry]) -> None:
        engine, files = self.engine, self.engine.tables.files
        scale = 1 if engine.is_sidecar else JOB_SCALE_WHEN_ALONE
        most_notes, most_bytes = self.notes_per_job * scale, self.bytes_per_job * scale
        sent: deque[dict[Entry, bytes | None]] = deque()

        def jobs() -> Iterator[dict[str, str]]:
            digests: dict[Entry, bytes | None] = {}
            texts: dict[str, str] = {}
            size = 0
            for entry in entries:
                digests[entry] = files.digest(entry.key)
                if (text := files.text(entry.key)) is not None:
                    texts[entry.key] = text
                    size += len(text)
                if len(digests) == most_notes or size >= most_bytes or entry is entries[-1]:
                    sent.append(digests)
                    yield texts
                    digests, texts, size = {}, {}, 0

        parallel = self.backlog.notes_exceed(entries, self.bytes_worth_processes)
        async for found in engine.workers.map(partial(_read_all, self.read), jobs(), parallel=parallel):
            # A note that changed meanwhile is queued again, or has been read anew out of turn.
            current = [entry for entry, digest in sent.popleft().items() if files.digest(entry.key) == digest]
            paths = [entry.key for entry in current]
            with engine.store.transaction():
                self.write({p: found[p] for p in paths if p in found}, [p for p in paths if p not in found])
                self.backlog.done(current)

    def status(self) -> TierStatus:
        pending, total = len(self.backlog), self.engine.tables.files.count_notes()
        return TierStatus(self.name, "working" if pending else "ready", max(total - pending, 0), total)
