"""A tier that keeps one model's vectors of all passages."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import islice
from typing import TYPE_CHECKING, ClassVar

from crosswire.engine.model import TEXTS_WORTH_PROCESSES, Model
from crosswire.engine.tier import Tier
from crosswire.engine.tiers.text import TextTier
from crosswire.protocol.index import TierStatus
from crosswire.protocol.similarity import SIMILAR_CHANGED, SimilarChanged
from crosswire.search.models import ModelKind
from crosswire.store.backlog import Backlog
from crosswire.store.passages import PASSAGE_NOTES
from crosswire.store.queue import Entry

if TYPE_CHECKING:
    from crosswire.engine.engine import Engine
    from crosswire.search.semantic import VectorIndex

# After so many, what is most pressing is worked out anew.
NOTES_PER_ROUND = 1000
NOTES_PER_LOAD = 200
PATHS_PER_PUSH = 100


class VectorTier(Tier):
    kind: ClassVar[ModelKind]
    after = (TextTier,)

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self.model = Model(engine, self.kind)
        self._text = engine.tiers.get(TextTier)
        self._backlog = Backlog(engine.store, self.name, PASSAGE_NOTES, self._text.passages.paths)
        self._index: VectorIndex | None = None
        self._outdated: set[str] = set()
        self._text.observers.append(self._outdate)

    def _outdate(self, paths: Collection[str]) -> None:
        if self._index:
            self._outdated.update(paths)

    def is_usable(self) -> bool:
        """Whether the model is on this machine."""
        if not self.model.find():
            return False
        with self.engine.store.transaction():
            if self.model.is_new_to(self.name):
                self._backlog.drop()
        return True

    async def catch_up(self) -> None:
        if not (await self.model.obtain() and self.is_usable()):
            self._backlog.drop()
            return
        while entries := self._backlog.pressing_notes(NOTES_PER_ROUND):
            paths = [entry.key for entry in entries]
            many = len(paths) > TEXTS_WORTH_PROCESSES or self.model.vectors.count_missing(paths) > TEXTS_WORTH_PROCESSES
            async for finished in self.model.embed(self._texts(entries), many=many):
                with self.engine.store.transaction():
                    self._backlog.done(finished)
                self._outdate([entry.key for entry in finished])
            self.engine.emit(SIMILAR_CHANGED, SimilarChanged(paths[:PATHS_PER_PUSH]))

    def _texts(self, entries: list[Entry]) -> Iterator[tuple[Entry, dict[str, str]]]:
        for entry in entries:
            yield entry, {each.vector_key: each.with_title for each in self._text.passages.of_note(entry.key)}

    async def catch_up_if_within(self, notes: int, passages: int | None = None) -> None:
        """For a query, which never downloads, and waits only for so much work."""
        if self.is_usable() and 0 < self._pending() <= notes:
            await self.engine.tiers.finish(TextTier)
            paths = [entry.key for entry in self._backlog.peek()]
            if passages is None or self.model.vectors.count_missing(paths) <= passages:
                await self.engine.tiers.attempt(type(self))

    def _pending(self) -> int:
        return len(self._backlog) + len(self._text.backlog)

    def coverage(self) -> float:
        """The share of notes whose vectors are up to date."""
        pending = self._pending()
        return max(1 - pending / max(self.engine.tables.files.count_notes(), 1), 0) if pending else 1

    async def index(self) -> VectorIndex:
        """Good until the next `await`."""
        embedder = await self.model.embedder()
        from crosswire.search.semantic import VectorIndex

        if not self._index:
            self._index, self._outdated = VectorIndex(), set(self._text.passages.paths())
            self._index.reserve(self._text.passages.count(), embedder.dimensions)
        index, outdated = self._index, self._outdated
        while paths := list(islice(outdated, NOTES_PER_LOAD)):
            index.replace(paths, self.model.vectors.of_notes(paths))
            outdated.difference_update(paths)
            if outdated:
                await self.engine.pause()
        return index

    def unload(self) -> None:
        self._index, self._outdated = None, set()

    def status(self) -> TierStatus:
        if hindrance := self.model.hindrance(self.name):
            return hindrance
        pending, total = self._pending(), self.engine.tables.files.count_notes()
        return TierStatus(self.name, "working" if pending else "ready", max(total - pending, 0), total, self.model.name)
