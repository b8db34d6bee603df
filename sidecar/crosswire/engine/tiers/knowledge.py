"""Concepts, relations and lists: the default extractor's, and whatever an optional one has made so far."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

import msgspec

from crosswire.engine.note_tier import NoteTier
from crosswire.engine.tiers.text import TextTier
from crosswire.errors import SettingsError, UserDataError
from crosswire.graph.concepts import CONCEPTS, project, renew_nodes
from crosswire.knowledge.choice import load_choice
from crosswire.knowledge.facts import NoteRows
from crosswire.store.extractions import Extractions
from crosswire.store.knowledge import KnowledgeTables
from crosswire.store.queue import Queue, announce

if TYPE_CHECKING:
    from crosswire.engine.engine import Engine

NOTES_PER_SLICE = 25
DIGESTS_PER_SLICE = 1000
WATERMARK = "kept extractions"


class Watermark(msgspec.Struct):
    """Up to `number`, the index has all that is kept of this extractor."""

    extractor: str = ""
    epoch: str = ""
    number: int = 0


def read_rows(path: str, text: str) -> NoteRows:
    from crosswire.knowledge.builtin import read_note
    from crosswire.knowledge.rows import rows_of
    from crosswire.notes.note import Note

    return rows_of(read_note(Note(path, text)))


class KnowledgeTier(NoteTier[NoteRows]):
    name = "knowledge"
    after = (TextTier,)
    # Or an export could have the concepts of a note that is gone.
    holds_export = True
    notes_per_job = 12
    bytes_per_job = 16_000
    bytes_worth_processes = 150_000
    read = staticmethod(read_rows)

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self.tables = KnowledgeTables(engine.store)
        self.kept = Extractions(engine.place.key)
        # Notes that use a name whose meaning may have changed.
        self._to_resolve = Queue(engine.store, "concept edges", "", list)

    @property
    def watermark(self) -> Watermark:
        return msgspec.json.decode(self.engine.store.recall(WATERMARK) or b"{}", type=Watermark)

    async def catch_up(self) -> None:
        while True:
            # The extractor tier reports these, and the facts at hand go on answering.
            with suppress(SettingsError, UserDataError):
                while self._queue_newly_kept():
                    await self.engine.pause()
            self._to_resolve.peek(0)
            if not self.backlog.peek(1):
                break
            await super().catch_up()
        while entries := self._to_resolve.peek(NOTES_PER_SLICE):
            with self.engine.store.transaction():
                project(self.engine.store, [entry.key for entry in entries])
                self._to_resolve.done(entries)
            await self.engine.pause()

    def _queue_newly_kept(self) -> bool:
        """Returns whether there may be more."""
        extractor, mark = load_choice().name, self.watermark
        epoch = self.kept.epoch() if extractor else ""
        if (mark.extractor, mark.epoch) != (extractor, epoch):
            paths, mark = self.tables.notes_read_by_any(), Watermark(extractor, epoch)
        elif extractor and (news := self.kept.since(extractor, mark.number, DIGESTS_PER_SLICE)):
            paths, mark.number = self.tables.notes_awaiting(news), max(news.values())
        else:
            return False
        self.backlog.peek(0)
        with self.engine.store.transaction():
            self.backlog.add(paths)
            self.engine.store.remember(WATERMARK, msgspec.json.encode(mark))
        return True

    def write(self, found: dict[str, NoteRows], gone: list[str]) -> None:
        store, paths = self.engine.store, [*found, *gone]
        if extractor := self.watermark.extractor:
            found = self._with_kept(extractor, found)
        aliases = self.tables.aliases_in(paths)
        self.tables.replace(found, gone)
        changed = aliases ^ self.tables.aliases_in(paths)
        project(store, paths)
        renew_nodes(store, {key for alias in changed for key in alias[:2]})
        reinterpreted = {key for alias in changed if alias[0] != alias[1] for key in alias[:2]}
        self._to_resolve.add(set(self.tables.notes_with_concepts(reinterpreted)).difference(paths))
        announce(store, CONCEPTS, reinterpreted)

    def _with_kept(self, extractor: str, found: dict[str, NoteRows]) -> dict[str, NoteRows]:
        from crosswire.knowledge.rows import with_extractions

        digests = [row.digest for rows in found.values() for row in rows.readings if row.digest]
        try:
            kept = self.kept.find(extractor, digests)
        except UserDataError:
            self.engine.store.remember(WATERMARK, None)
            return found
        return {path: with_extractions(rows, extractor, kept) for path, rows in found.items()}


TIER = KnowledgeTier
