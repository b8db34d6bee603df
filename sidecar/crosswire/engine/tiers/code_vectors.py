"""Vectors of what each symbol is called and what its comment says."""

from __future__ import annotations

from collections.abc import Collection
from itertools import islice
from typing import TYPE_CHECKING

from crosswire.engine.tier import Tier
from crosswire.engine.tiers.code import CodeTier
from crosswire.engine.tiers.code_words import CodeWordsTier
from crosswire.engine.tiers.contextual import ContextualTier
from crosswire.engine.tiers.static import StaticTier
from crosswire.protocol.index import TierStatus
from crosswire.store.backlog import Backlog
from crosswire.store.code_search import CODE_DOCUMENTS

if TYPE_CHECKING:
    from crosswire.engine.engine import Engine
    from crosswire.engine.model import Model
    from crosswire.search.semantic import VectorIndex

# The transformer is better, and a thousand times slower. Past the second limit the matrix would take too much memory.
MOST_FILES_FOR_CONTEXTUAL = 2000
MOST_FILES = 20_000
FILES_WORTH_PROCESSES = 100
FILES_PER_LOAD = 50


class CodeVectorsTier(Tier):
    name = "code vectors"
    after = (CodeWordsTier, StaticTier, ContextualTier)

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self._code, self._words = engine.tiers.get(CodeTier), engine.tiers.get(CodeWordsTier)
        self._backlog = Backlog(engine.store, self.name, CODE_DOCUMENTS, self._words.tables.keys)
        self._index: VectorIndex | None = None
        self._outdated: set[str] = set()
        self._words.observers.append(self._outdate)

    def _outdate(self, keys: Collection[str]) -> None:
        if self._index:
            self._outdated.update(keys)

    def _candidates(self) -> list[Model]:
        files = self._code.tables.count_sources()
        kinds = (ContextualTier, StaticTier) if files <= MOST_FILES_FOR_CONTEXTUAL else (StaticTier,)
        models = [self.engine.tiers.get(kind).model for kind in kinds]
        return [model for model in models if not model.is_off] if 0 < files <= MOST_FILES else []

    def model(self) -> Model | None:
        """The one to use, if it is on this machine."""
        model = next((each for each in self._candidates() if each.find()), None)
        with self.engine.store.transaction():
            if not model or model.is_new_to(self.name):
                self._backlog.drop()
                self._index = None
        return model

    async def catch_up(self) -> None:
        if model := self.model():
            await self.embed(model)

    def pending(self) -> int:
        return len(self._backlog)

    async def embed(self, model: Model) -> None:
        while entries := self._backlog.peek():
            work = ((entry, self._words.tables.gists(entry.key)) for entry in entries)
            async for finished in model.embed(work, many=len(entries) > FILES_WORTH_PROCESSES):
                with self.engine.store.transaction():
                    self._backlog.done(finished)
                self._outdate([entry.key for entry in finished])

    async def index(self, model: Model) -> VectorIndex:
        """Each file is one of its notes, and each document a passage. Good until the next `await`."""
        from crosswire.search.semantic import VectorIndex

        if not self._index:
            self._index, self._outdated = VectorIndex(), set(self._words.tables.keys())
        index, outdated = self._index, self._outdated
        while keys := list(islice(outdated, FILES_PER_LOAD)):
            index.replace(keys, self._words.tables.vectors(model.kind, keys))
            outdated.difference_update(keys)
            await self.engine.pause()
        return index

    def status(self) -> TierStatus:
        if not self.engine.repos or not (models := self._candidates()):
            return TierStatus(self.name, "off")
        hindrances = [model.hindrance(self.name) for model in models]
        if all(hindrances) and hindrances[0]:
            return hindrances[0]
        return self._code.status_of_follower(self.name, self._backlog, self._words.queue)


TIER = CodeVectorsTier
