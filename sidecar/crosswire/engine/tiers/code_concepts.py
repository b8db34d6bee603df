"""The concepts of the notes, as tags on code."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from crosswire.engine.tier import Tier
from crosswire.engine.tiers.code import CodeTier
from crosswire.engine.tiers.knowledge import KnowledgeTier
from crosswire.git.pace import SLICE_SECONDS
from crosswire.graph.concepts import CONCEPTS
from crosswire.protocol.index import TierStatus
from crosswire.store.code import CODE_FILES
from crosswire.store.code_concepts import CodeConceptTables
from crosswire.store.queue import Queue

if TYPE_CHECKING:
    from crosswire.engine.engine import Engine

CONCEPTS_PER_SLICE = 200


class CodeConceptsTier(Tier):
    name = "code concepts"
    after = (CodeTier, KnowledgeTier)
    holds_export = True

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self._code = engine.tiers.get(CodeTier)
        self._files = Queue(engine.store, "files to tag", CODE_FILES, self._code.tables.source_keys)
        self._concepts = Queue(engine.store, "concepts to tag with", CONCEPTS, list)

    async def catch_up(self) -> None:
        store = self.engine.store
        while True:
            files = self._files.peek(1)
            with store.transaction():
                if concepts := self._concepts.peek(CONCEPTS_PER_SLICE):
                    self._files.add(CodeConceptTables(store).files_with([entry.key for entry in concepts]))
                    self._concepts.done(concepts)
                elif files:
                    self._tag_some()
                else:
                    return
            await self.engine.pause()

    def _tag_some(self) -> None:
        from crosswire.graph.code_concepts import tag_file

        deadline = time.monotonic() + SLICE_SECONDS
        while time.monotonic() < deadline and (entries := self._files.peek(1)):
            tag_file(self.engine.store, entries[0].key)
            self._files.done(entries)

    def status(self) -> TierStatus:
        if not self.engine.repos:
            return TierStatus(self.name, "off", detail="no repository")
        return self._code.status_of_follower(self.name, self._files)


TIER = CodeConceptsTier
