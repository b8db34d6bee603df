"""The full-text index of code."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Iterator
from typing import TYPE_CHECKING

from crosswire.engine.tier import Tier
from crosswire.engine.tiers.code import CodeTier
from crosswire.engine.workers import batched
from crosswire.protocol.index import TierStatus
from crosswire.store.code import CODE_FILES
from crosswire.store.code_search import CODE_DOCUMENTS, CodeSearchTables
from crosswire.store.queue import Entry, Queue, announce

if TYPE_CHECKING:
    from crosswire.engine.engine import Engine
    from crosswire.search.code_documents import Source

FILES_PER_JOB = 5
FILES_PER_ROUND = 20_000
FILES_WORTH_PROCESSES = 300


class CodeWordsTier(Tier):
    name = "code words"
    after = (CodeTier,)

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self.tables = CodeSearchTables(engine.store)
        self.observers: list[Callable[[Collection[str]], None]] = []
        self._code = engine.tiers.get(CodeTier)
        self.queue = Queue(engine.store, self.name, CODE_FILES, self._code.tables.source_keys)

    async def catch_up(self) -> None:
        while entries := self.queue.peek(FILES_PER_ROUND):
            await self._take_in(entries)

    async def _take_in(self, entries: list[Entry]) -> None:
        from crosswire.search.code_documents import Source, read_documents

        engine, code = self.engine, self._code
        sent: deque[list[Entry]] = deque()

        def jobs() -> Iterator[list[Source]]:
            for batch in batched(entries, FILES_PER_JOB if engine.is_sidecar else 10 * FILES_PER_JOB):
                sent.append(batch)
                yield [
                    Source(key, str(code.location(key)), code.tables.digest(key), code.tables.data(key))
                    for key, _ in batch
                ]

        async for found in engine.workers.map(read_documents, jobs(), parallel=len(entries) >= FILES_WORTH_PROCESSES):
            with engine.store.transaction():
                for key, documents in found.items():
                    self.tables.replace(key, documents or [])
                    if documents is None:
                        # Even if it changes back, the file will now be read and queued again.
                        code.tables.forget_digest(key)
                announce(engine.store, CODE_DOCUMENTS, found)
                self.queue.done(sent.popleft())
            for observer in self.observers:
                observer(found)

    def status(self) -> TierStatus:
        if not self.engine.repos:
            return TierStatus(self.name, "off")
        return self._code.status_of_follower(self.name, self.queue)


TIER = CodeWordsTier
