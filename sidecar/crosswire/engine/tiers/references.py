"""`REFERENCES` from notes to the files and symbols that they name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from crosswire.code.mentions import Mention, mentions_of
from crosswire.engine.note_tier import NoteTier
from crosswire.engine.tiers.code import CodeTier
from crosswire.protocol.index import TierStatus
from crosswire.store.code import CODE_NAMES
from crosswire.store.code_mentions import MentionTable
from crosswire.store.queue import Queue

if TYPE_CHECKING:
    from crosswire.engine.engine import Engine

NAMES_PER_SLICE = 200
RESOLVE_AGAIN = "notes that name code"


class ReferenceTier(NoteTier[list[Mention]]):
    name = "references"
    after = (CodeTier,)
    holds_export = True
    notes_per_job = 20
    bytes_per_job = 25_000
    bytes_worth_processes = 1_000_000
    read = staticmethod(mentions_of)

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self._mentions = MentionTable(engine.store)
        self._names = Queue(engine.store, "names for references", CODE_NAMES, list)
        self._unresolved = Queue(engine.store, RESOLVE_AGAIN, RESOLVE_AGAIN, list)

    async def catch_up(self) -> None:
        if not self.engine.repos and not self._mentions.is_in_use():
            return
        store = self.engine.store
        self._unresolved.peek(0)
        while names := self._names.peek(NAMES_PER_SLICE):
            with store.transaction():
                self._unresolved.add(self._mentions.notes_naming(name for name, _ in names))
                self._names.done(names)
            await self.engine.pause()
        await super().catch_up()
        while entries := self._unresolved.peek(self.notes_per_job):
            with store.transaction():
                self._resolve([path for path, _ in entries])
                self._unresolved.done(entries)
            await self.engine.pause()

    def write(self, found: dict[str, list[Mention]], gone: list[str]) -> None:
        self._mentions.replace(found | {path: [] for path in gone})
        self._resolve([*found, *gone])

    def _resolve(self, paths: list[str]) -> None:
        from crosswire.graph.code_references import OWNER, references_of

        view = self.engine.tiers.get(CodeTier).view()
        edges = [(OWNER + path, edge) for path in paths for edge in references_of(view, path, self._mentions.of(path))]
        self.engine.tables.graph.replace_edges([OWNER + path for path in paths], edges)

    def status(self) -> TierStatus:
        if not self.engine.repos:
            return TierStatus(self.name, "off")
        is_behind = self.engine.tiers.get(CodeTier).is_busy or len(self._names) or len(self._unresolved)
        return TierStatus(self.name, "working") if is_behind else super().status()


TIER = ReferenceTier
