"""The words of notes, for search."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from crosswire.engine.note_tier import NoteTier
from crosswire.store.fulltext import Document, FullText, Stemmer

if TYPE_CHECKING:
    from crosswire.search.lexical import Lexicon


def read_document(path: str, text: str) -> Document:
    from crosswire.search.documents import document_of

    return document_of(path, text)


class LexicalTier(NoteTier[Document]):
    name = "lexical"
    notes_per_job = 80
    bytes_per_job = 200_000
    bytes_worth_processes = 6_000_000
    read = staticmethod(read_document)

    @cached_property
    def stemmer(self) -> Stemmer:
        return Stemmer()

    @cached_property
    def lexicon(self) -> Lexicon:
        """Good until the next `await`."""
        from crosswire.search.lexical import Lexicon

        return Lexicon(FullText(self.engine.store), self.stemmer)

    def write(self, found: dict[str, Document], gone: list[str]) -> None:
        FullText(self.engine.store).replace(found, gone)
        vars(self).pop("lexicon", None)

    def close(self) -> None:
        if stemmer := vars(self).pop("stemmer", None):
            stemmer.close()


TIER = LexicalTier
