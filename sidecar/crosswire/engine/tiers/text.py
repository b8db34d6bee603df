"""The bodies of notes: their links, tags and passages."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, NamedTuple

from crosswire.engine.note_tier import NoteTier
from crosswire.engine.reading import parts_of
from crosswire.engine.tiers.lexical import LexicalTier
from crosswire.store.entities import Part
from crosswire.store.passages import PassageRow, PassageTable, passage_rows

if TYPE_CHECKING:
    from crosswire.engine.engine import Engine


class Body(NamedTuple):
    parts: list[Part]
    passages: list[PassageRow]


def read_body(path: str, text: str) -> Body:
    from crosswire.formats.reader import read_link_facts
    from crosswire.notes.note import Note
    from crosswire.notes.passages import passages_of

    note = Note(path, text)
    return Body(parts_of(read_link_facts(note), path, TextTier.name), passage_rows(passages_of(note)))


class TextTier(NoteTier[Body]):
    name = "text"
    holds_export = True
    notes_per_job = 20
    bytes_per_job = 24_000
    bytes_worth_processes = 500_000
    read = staticmethod(read_body)

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self.passages = PassageTable(engine.store)
        # Each is told the notes whose passages have changed.
        self.observers: list[Callable[[Collection[str]], None]] = []

    async def catch_up(self) -> None:
        # On a cold start both would want every core, and a search needs only the words.
        if self.engine.is_sidecar:
            await self.engine.tiers.finish(LexicalTier)
        await super().catch_up()

    def write(self, found: dict[str, Body], gone: list[str]) -> None:
        self.engine.index.supplement(self.name, {path: body.parts for path, body in found.items()})
        changed = self.passages.replace({path: [] for path in gone} | {p: body.passages for p, body in found.items()})
        for observer in self.observers:
            observer(changed)


TIER = TextTier
