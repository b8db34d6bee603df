"""Fusing what words and meaning find, and adding the notes that the best of them point to."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from crosswire.search.lexical import Lexicon, Matches
from crosswire.search.models import ModelKind
from crosswire.search.query import Query

if TYPE_CHECKING:
    from crosswire.search.embedding import Embedder
    from crosswire.search.semantic import Closeness, VectorIndex

CANDIDATES = 100
# The share of meaning in the fusion, for a few keywords and for a sentence.
SEMANTIC_SHARE: dict[ModelKind, tuple[float, float]] = {"contextual": (0.3, 0.5), "static": (0.15, 0.25)}
# If no note says `mice`, one about a mouse is a likelier answer than one about `rice`.
SEMANTIC_SHARE_FOR_A_REAL_WORD = 0.65
# A note without any of the words is a hit only if it is this close.
LEAST_CLOSENESS = 0.15
LEAST_CLOSENESS_TO_KEYWORDS = 0.25
# Closeness is scaled from the last candidate's to the first's, but small differences are not blown up.
LEAST_SPREAD = 0.2


class Meaning(NamedTuple):
    kind: ModelKind
    embedder: Embedder
    vectors: VectorIndex


@dataclass
class Ranking:
    """`scores` are by path, best first. `lists` has each retriever's own order."""

    matches: Matches = field(default_factory=Matches)
    closeness: Closeness | None = None
    scores: dict[str, float] = field(default_factory=dict)
    weights: dict[str, float] = field(default_factory=dict)
    lists: dict[str, list[str]] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)

    def ranks_of(self, path: str) -> dict[str, int]:
        return {name: paths.index(path) + 1 for name, paths in self.lists.items() if path in paths}


def best_first(scores: dict[str, float]) -> dict[str, float]:
    return dict(sorted(sorted(scores.items()), key=itemgetter(1), reverse=True))


def rank(
    query: Query,
    lexicon: Lexicon,
    meaning: Meaning | None,
    count: int,
    among: Collection[str] | None,
    *,
    by_words: bool,
    absent: Collection[str] = (),
) -> Ranking:
    """Scores are fused, rather than ranks, so that a clear winner of one retriever stays ahead.

    `absent` are the words that no note has.
    """
    depth = max(count, CANDIDATES) if meaning else count
    ranking = Ranking(lexicon.match(query))
    lexical = lexicon.ranked(ranking.matches, depth, among) if by_words else {}
    if by_words:
        ranking.lists["lexical"], ranking.weights["lexical"] = list(lexical), 1.0
    top = max(lexical.values(), default=0) or 1
    ranking.scores = {path: score / top for path, score in lexical.items()}
    if not meaning:
        return ranking

    closeness = meaning.vectors.closeness(meaning.embedder.query(query.text), meaning.embedder.baseline)
    nearest = closeness.best(depth, among)
    least = LEAST_CLOSENESS if query.is_sentence or not by_words else LEAST_CLOSENESS_TO_KEYWORDS
    semantic = {path: score for path, score in nearest.items() if score >= least}
    ranking.closeness, ranking.lists["semantic"] = closeness, list(semantic)
    if not by_words:
        ranking.scores, ranking.weights = semantic, {"semantic": 1.0}
        return ranking

    share = SEMANTIC_SHARE[meaning.kind][query.is_sentence]
    if not query.is_sentence and any(map(meaning.embedder.knows, absent)):
        share = SEMANTIC_SHARE_FOR_A_REAL_WORD
    ranking.weights = {"lexical": 1 - share, "semantic": share}
    lexical |= lexicon.scores_of(ranking.matches, semantic.keys() - lexical.keys())
    semantic |= closeness.of(lexical)
    ordered = list(nearest.values())
    floor = max(ordered[CANDIDATES - 1], 0) if len(ordered) >= CANDIDATES else 0
    spread = max(max(ordered, default=0) - floor, LEAST_SPREAD)
    fused = {}
    for path in lexical.keys() | semantic.keys():
        by_word = lexical.get(path, 0) / top
        # A note that has no vectors yet is taken to be as close as its words suggest.
        by_meaning = max((semantic[path] - floor) / spread, 0) if path in semantic else by_word
        fused[path] = (1 - share) * by_word + share * by_meaning
    ranking.scores = best_first(fused)
    return ranking


def expand(ranking: Ranking, pointed_to: dict[str, list[str]], gain: float) -> None:
    """Lift the notes that the first hits point to. The very first keeps its place."""
    scores, gains = ranking.scores, dict[str, float]()
    for parent, targets in pointed_to.items():
        for target in targets:
            if (its := gain * scores[parent] / math.sqrt(len(targets))) > gains.get(target, 0):
                gains[target], ranking.reasons[target] = its, f"mentioned in {parent}"
    first = next(iter(scores), "")
    if ranking.reasons.pop(first, None):
        del gains[first]
    if gains:
        lifted = best_first(scores | {path: scores.get(path, 0) + more for path, more in gains.items()})
        top = max(lifted.values())
        ranking.scores = {first: scores[first]} | {
            path: score * scores[first] / top for path, score in lifted.items() if path != first
        }
        ranking.lists["graph"], ranking.weights["graph"] = list(best_first(gains)), gain
