"""Ranking notes by how much they resemble a note or a text."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from crosswire.graph.view import GraphView
from crosswire.protocol.base import Relation
from crosswire.protocol.similarity import REVIEW_FROM, ScoreParts
from crosswire.search.lexical import Lexicon, Matches
from crosswire.search.likeness import overlap
from crosswire.search.models import ModelKind
from crosswire.search.query import query_like
from crosswire.search.ranking import Meaning
from crosswire.search.words import STOP_WORDS, words

if TYPE_CHECKING:
    from crosswire.search.semantic import Closeness

CANDIDATES = 40
MAX_CHARS_COMPARED = 20_000
EXACT, LEXICAL, STRUCTURAL = 0.07, 0.7, 0.1
SEMANTIC: dict[ModelKind, float] = {"contextual": 0.45, "static": 0.25}
# Lifts a rewording of a note to about 0.7, and a near copy past 0.85, as for pairs of work.
CURVE = 1.7
# What BM25 gives a text against itself, for each unit of its terms' weight.
SELF_SATURATION = 1.3
# Scores from here up are pressed together below `REVIEW_FROM`, for pairs of work that were judged not to be alike.
PRESSED_FROM = 0.6
_TRAITS: tuple[Relation, ...] = ("MODIFIES", "TAGGED_WITH", "LINKS_TO", "DEPENDS_ON")


class Source(NamedTuple):
    """`path` is None for free text."""

    title: str
    text: str
    path: str | None = None


class Resemblance(NamedTuple):
    score: float
    parts: ScoreParts


class Resemblances(NamedTuple):
    by_path: dict[str, Resemblance]
    matches: Matches
    closeness: Closeness | None


def below_review(score: float) -> float:
    """Keeps the order."""
    room = (REVIEW_FROM - 0.001 - PRESSED_FROM) / (1 - PRESSED_FROM)
    return min(score, PRESSED_FROM + (score - PRESSED_FROM) * room)


def resemblances(
    source: Source, graph: GraphView, lexicon: Lexicon, meaning: Meaning | None, count: int, also: set[str]
) -> Resemblances:
    """Of the nearest notes by words and by meaning, and of those in `also`."""
    text = f"{source.title}\n{source.text[:MAX_CHARS_COMPARED]}" if source.path else source.text[:MAX_CHARS_COMPARED]
    matches = lexicon.match(query_like(text))
    depth = max(count + 1, CANDIDATES)
    candidates = also | set(lexicon.ranked(matches, depth))
    closeness = None
    if meaning:
        vector = meaning.vectors.vector_of(source.path) if source.path else None
        vector = meaning.embedder.query(text) if vector is None else vector
        closeness = meaning.vectors.closeness(vector, meaning.embedder.baseline, best_passage_share=0)
        candidates.update(closeness.best(depth))
    lexical, semantic = lexicon.scores_of(matches, candidates), closeness.of(candidates) if closeness else {}
    own = lexical.get(source.path or "") or SELF_SATURATION * sum(term.weight for term in matches.terms) or 1

    def stems(title: str) -> set[str]:
        return set(lexicon.stem([word for word in words(title) if word not in STOP_WORDS]))

    own_title, own_traits = stems(source.title), _traits(graph, source.path) if source.path else set()
    found = {}
    for path, title in lexicon.index.titles(candidates - {source.path or ""}).items():
        parts = ScoreParts(
            exact=round(overlap(own_title, stems(title)), 4),
            lexical=round(min(lexical.get(path, 0) / own, 1), 4),
            semantic=round(min(max(semantic[path], 0), 1), 4) if path in semantic else None,
            structural=round(overlap(own_traits, _traits(graph, path)), 4) if own_traits else 0,
        )
        found[path] = Resemblance(_combined(parts, SEMANTIC[meaning.kind] if meaning else 0), parts)
    return Resemblances(found, matches, closeness)


def _combined(parts: ScoreParts, semantic_weight: float) -> float:
    """Shared files, links and tags can only add: most notes have none."""
    semantic = parts.lexical if parts.semantic is None else parts.semantic
    text = (EXACT * parts.exact + LEXICAL * parts.lexical + semantic_weight * semantic) / (
        EXACT + LEXICAL + semantic_weight
    )
    return float(1 - (max(1 - text, 0) * (1 - STRUCTURAL * parts.structural)) ** CURVE)


def _traits(graph: GraphView, path: str) -> set[str]:
    """What a note and the work in it point to."""
    edges, note = graph.tables.graph, f"note:{path}"
    holders = [note, *(edge.target for edge in edges.outgoing(note, "CONTAINS")[:1])]
    return {edge.target for holder in holders for edge in edges.outgoing(holder, *_TRAITS)}
