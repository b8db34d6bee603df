"""The vectors of what each plan, feature and task is about, and each one's nearest neighbours."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from crosswire.engine.model import TEXTS_WORTH_PROCESSES
from crosswire.engine.tier import Tier
from crosswire.engine.tiers.contextual import ContextualTier
from crosswire.engine.tiers.duplicates import BASELINE, DuplicatesTier
from crosswire.engine.tiers.lexical import LexicalTier
from crosswire.engine.workers import batched
from crosswire.protocol.index import TierStatus
from crosswire.store.backlog import Backlog
from crosswire.store.queue import Entry, announce
from crosswire.store.similarity import DISPLACED, MOVED, REWORDED, UNJUDGED, SimilarityTables, StoredGist

if TYPE_CHECKING:
    from crosswire.engine.engine import Engine
    from crosswire.search.neighbours import Neighbourhood

ITEMS_PER_SLICE = 32
ITEMS_PER_LOAD = 500
ITEMS_WORTH_PROCESSES = TEXTS_WORTH_PROCESSES // 3


class SimilarityTier(Tier):
    """Each of three steps has a queue of its own, so work that is cut off goes on where it was."""

    name = "similarity"
    after = (DuplicatesTier,)
    rules = ("duplicate_work",)

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self.model = engine.tiers.get(ContextualTier).model
        self._tables = SimilarityTables(engine.store)
        self._reworded = Backlog(engine.store, self.name, REWORDED, self._tables.work_ids)
        self._moved = Backlog(engine.store, "similarity: moved", MOVED, list)
        self._displaced = Backlog(engine.store, "similarity: displaced", DISPLACED, list)
        self._neighbourhood: Neighbourhood | None = None

    async def catch_up(self) -> None:
        engine = self.engine
        is_possible = self._tables.has_work_to_compare() and await self.model.obtain()
        with engine.store.transaction():
            if not is_possible or self.model.is_new_to(self.name):
                self._forget()
        try:
            while is_possible and self._pending():
                await self._embed()
                await self._find_displaced()
                await self._find_neighbours()
                await engine.tiers.finish(DuplicatesTier)
        except BaseException:
            self._neighbourhood = None
            raise
        await engine.tiers.finish(DuplicatesTier)

    def _forget(self) -> None:
        announce(self.engine.store, UNJUDGED, self._tables.forget_gists())
        for queue in (self._reworded, self._moved, self._displaced):
            queue.drop()
        self._neighbourhood = None

    def _pending(self) -> int:
        return len(self._reworded) + len(self._moved) + len(self._displaced)

    def is_quick(self, items: int) -> bool:
        """Whether catching up needs no download, and no more than so many items embedded."""
        return len(self._reworded) <= items and self.model.find()

    async def _embed(self) -> None:
        entries = self._reworded.peek()
        self._moved.peek(0)

        def texts() -> Iterator[tuple[tuple[Entry, StoredGist], dict[str, str]]]:
            from crosswire.search.work_items import WorkItem

            for entry in entries:
                graph = self.engine.graph()
                if entity := graph.find(entry.key):
                    item = WorkItem(graph, entity, self.engine.tiers.get(LexicalTier).stemmer)
                    keys = item.gist.keys
                    yield (entry, StoredGist(keys, item.gist_stems)), dict(zip(keys, item.gist, strict=True))
                else:
                    yield (entry, StoredGist([])), {}

        async for finished in self.model.embed(texts(), many=len(entries) > ITEMS_WORTH_PROCESSES, items_per_job=8):
            with self.engine.store.transaction():
                self._moved.add(self._tables.put_gists({entry.key: gist for entry, gist in finished}))
                announce(
                    self.engine.store,
                    UNJUDGED,
                    [entry.key for entry, _ in finished if self._tables.neighbours(entry.key)],
                )
                self._reworded.done(entry for entry, _ in finished)

    async def _load(self, items: list[str], neighbourhood: Neighbourhood) -> None:
        for batch in batched(items, ITEMS_PER_LOAD):
            keys = self._tables.whole_keys(batch)
            vectors = self.model.vectors.get(keys.values())
            neighbourhood.put({item: vectors[key] for item, key in keys.items()}, set(batch) - keys.keys())
            await self.engine.pause()

    async def _loaded(self) -> Neighbourhood:
        if not self._neighbourhood:
            embedder = await self.model.embedder()
            from crosswire.search.likeness import NEIGHBOURS
            from crosswire.search.neighbours import Neighbourhood

            baseline = round(embedder.baseline, 2)
            self.engine.store.remember(BASELINE, baseline)
            self._neighbourhood = Neighbourhood(embedder.dimensions, baseline)
            await self._load(self._tables.with_gists(), self._neighbourhood)
            self._neighbourhood.raise_bars(self._tables.last_of_full_lists(NEIGHBOURS))
        return self._neighbourhood

    async def _find_displaced(self) -> None:
        """Those that a moved item has left or approached."""
        self._displaced.peek(0)
        if not (entries := self._moved.peek()):
            return
        moved = [entry.key for entry in entries]
        neighbourhood = await self._loaded()
        await self._load(moved, neighbourhood)
        displaced = set(moved)
        for batch in batched(moved, ITEMS_PER_SLICE):
            displaced.update(neighbourhood.approached_by(batch), self._tables.listing(batch))
            await self.engine.pause()
        with self.engine.store.transaction():
            self._displaced.add(displaced)
            self._moved.done(entries)

    async def _find_neighbours(self) -> None:
        while entries := self._displaced.peek(ITEMS_PER_SLICE):
            lists = (await self._loaded()).nearest([entry.key for entry in entries])
            with self.engine.store.transaction():
                for item, neighbours in lists.items():
                    self._tables.put_neighbours(item, neighbours)
                announce(self.engine.store, UNJUDGED, lists)
                self._displaced.done(entries)
            await self.engine.pause()

    def status(self) -> TierStatus:
        if not (self.model.is_off or self._tables.has_work_to_compare()):
            return TierStatus(self.name, "ready")
        if hindrance := self.model.hindrance(self.name):
            return hindrance
        total = sum(self.engine.tables.work.count_units().values())
        is_behind = self._pending() or self.engine.tiers.status(DuplicatesTier).state != "ready"
        return TierStatus(self.name, "working" if is_behind else "ready", max(total - len(self._reworded), 0), total)


TIER = SimilarityTier
