"""Which notes a query's filters, phrases and exclusions let through."""

import heapq
import re

from crosswire.formats.statuses import status_of
from crosswire.graph.lookup import TYPE_ALIASES
from crosswire.graph.view import GraphView
from crosswire.search.lexical import Lexicon
from crosswire.search.query import Filter, Query
from crosswire.search.words import fold, words
from crosswire.store.facets import Facets
from crosswire.store.fulltext import Pattern

NOTES_READ_FOR_A_DASH = 30


class Sieve:
    def __init__(self, graph: GraphView, lexicon: Lexicon, facets: Facets) -> None:
        self._graph = graph
        self._lexicon = lexicon
        self._index = lexicon.index
        self._facets = facets

    def allowed(self, query: Query) -> set[str] | None:
        """None for all. Filters on one field are alternatives, except for tags, of which a note must have each."""
        if not (query.filters or query.required or query.excluded):
            return None
        paths = set(self._index.all_paths())
        alternatives: dict[object, set[str]] = {}
        for each in query.filters:
            if each.negated:
                paths -= self._passing(each)
            else:
                alternatives.setdefault(each if each.field == "tag" else each.field, set()).update(self._passing(each))
        paths = paths.intersection(*alternatives.values(), *map(self._index.matching, query.required))
        return paths.difference(*map(self._index.matching, query.excluded))

    def settle(self, query: Query) -> dict[str, bool]:
        """Which doubtful pieces are operators: filters that are negated or fit a note, and dashes that no note has."""
        return {
            piece: operator.negated or bool(self._passing(operator))
            if isinstance(operator, Filter)
            else not self._is_written(piece, operator, query)
            for piece, operator in query.doubts.items()
        }

    def _passing(self, each: Filter) -> set[str]:
        value = fold(each.value)
        if each.field == "path":
            value = value.replace("\\", "/").removeprefix("./")
            return {path for path in self._index.all_paths() if value in fold(path)}
        if each.field == "file":
            titles = self._index.titles(self._index.all_paths())
            return {path for path, title in titles.items() if value in fold(f"{path.rpartition('/')[2]}\n{title}")}
        if each.field == "tag":
            return set(self._facets.tagged(each.value.removeprefix("#").lower()))
        if each.field == "status":
            own_words = {word: status for status, its in self._graph.settings.statuses.items() for word in its}
            return set(self._facets.with_status(status_of(value, own_words), each.value))
        kind = value.removesuffix("s")
        return set(self._facets.of_type(TYPE_ALIASES.get(kind, kind)))

    def _is_written(self, piece: str, pattern: Pattern, query: Query) -> bool:
        """Whether a note has the piece as it stands, and the query's first word too, as with `rm -rf`."""
        notes = self._lexicon.postings(Pattern(tuple(words(piece)))) if pattern.words else {}
        for term in query.terms[:1]:
            company = self._lexicon.postings(term.typed)
            notes = {note: score * company[note] for note, score in notes.items() if note in company}
        likeliest = self._index.paths(heapq.nlargest(NOTES_READ_FOR_A_DASH, notes, key=notes.__getitem__))
        written = re.compile(rf"{re.escape(piece)}(?<=[ `(\"'].{{{len(piece)}}})(?!\w)", re.IGNORECASE)
        return any(written.search(self._graph.tables.files.text(path) or "") for path in likeliest.values())
