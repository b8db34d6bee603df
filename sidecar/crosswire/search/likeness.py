"""Judging whether two near items are the same work.

Nearness alone cannot tell: siblings, follow-ups and rewordings are about equally near. So a pair must also stand out
from the other work around it, and show no sign of having been planned as two things. Nothing here depends on statistics
of the whole vault, so a save changes only the pairs around the saved item.
"""

import math
import operator
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from functools import cache
from itertools import pairwise

from crosswire.graph.view import GraphView
from crosswire.protocol.base import Relation
from crosswire.protocol.similarity import EDGE_FROM, REVIEW_FROM, WARNING_FROM, ScoreParts
from crosswire.search.work_items import WorkItem
from crosswire.store.fulltext import Stemmer
from crosswire.store.similarity import Likeness, SimilarityTables
from crosswire.store.vectors import VectorTable

NEIGHBOURS = 10
LEAST_COSINE = 0.5

# Evidence is a weighted sum of three cosines, the lead over other neighbours, and the shared words. The last two
# count up to a cap.
WHOLE, HEAD, TITLE, LEAD, WORDS = 0.2, 0.14, 0.04, 0.34, 0.2
LEAD_CAP, WORDS_CAP = 0.25, 0.55
RIVALS = 3
# Rivals this near on both sides make the pair two of a series.
CROWD_WITHIN = 0.04
# From evidence to the score.
CALIBRATION = ((0.0, 0.0), (0.31, REVIEW_FROM), (0.342, EDGE_FROM), (0.36, WARNING_FROM), (0.575, 1.0))
JUST_BELOW_WARNING = WARNING_FROM - 0.01

# Doubts, taken off the evidence.
OWN_IDENTIFIERS = 0.06
SLOT_IN_TITLE = 0.05
ONE_FAMILY = 0.04
NUMBERED_TOGETHER = 0.04
OTHER_ACTIVITY = 0.03
OTHER_TARGET = 0.05
BROAD_SCOPE = 0.02
# And the reverse: one title, of at least so many words.
SAME_TITLE, TELLING_TITLE = -0.03, 4

NEAR_NUMBERS = 4
FIRST_TELLING_NUMBER = 10
TEMPLATE_WORDS, TEMPLATE_PHRASES = 0.6, 0.25
LEAST_STEMS_WITHOUT_SUMMARY = 3
# Testing, documenting or looking into a thing is not building it.
_ACTIVITIES = ({"test", "verifi"}, {"document", "doc", "readm"}, {"research", "investig", "design", "explor"})
# Nor is building it for one of these building it for another.
_TARGETS = (
    {"cli", "tui", "gui", "web", "mcp", "desktop", "mobil", "android", "io"},
    {"window", "linux", "maco"},
    {"frontend", "backend"},
)
_ACQUAINTANCE: tuple[Relation, ...] = ("DEPENDS_ON", "SUPERSEDES", "RELATED_TO")
_TRAITS: tuple[Relation, ...] = ("MODIFIES", "TAGGED_WITH", "DEPENDS_ON")


def overlap(first: Set[str], second: Set[str]) -> float:
    return len(first & second) / math.sqrt(len(first) * len(second)) if first and second else 0.0


def calibrated(evidence: float) -> float:
    for (low, low_score), (high, high_score) in pairwise(CALIBRATION):
        if evidence < high:
            return round(max(low_score + (evidence - low) / (high - low) * (high_score - low_score), 0), 4)
    return 1.0


class Judge:
    """Remembers what it has read, so make a new one after any `await`."""

    def __init__(
        self, graph: GraphView, tables: SimilarityTables, vectors: VectorTable, baseline: float, stem: Stemmer
    ) -> None:
        self._graph = graph
        self._vectors = vectors
        self._baseline = baseline
        self._neighbours = cache(tables.neighbours)
        self._keys = cache(tables.gist_keys)
        self._stems = cache(tables.gist_stems)
        self.item = cache(lambda each: WorkItem(graph, graph.entity(each), stem))
        self._judged = cache(self._judge)

    def pairs_of(self, item: str) -> Iterator[Likeness]:
        """With those that have it as a neighbour in turn."""
        for other in self._neighbours(item):
            if item in self._neighbours(other) and (likeness := self._judged(*sorted((item, other)))):
                yield likeness

    def is_current(self, item: str) -> bool:
        """Whether its vectors are of what it says now."""
        return bool(keys := self._keys(item)) and bool(self._graph.find(item)) and self.item(item).gist.keys == keys

    def _are_kin(self, first: str, second: str) -> bool:
        a, b = self._graph.standing(first), self._graph.standing(second)
        return first == second or bool(a.plan and a.plan == b.plan) or a.parent == second or b.parent == first

    def _rivals(self, item: str, partner: str) -> dict[str, float]:
        near = self._neighbours(item).items()
        return {
            each: cosine for each, cosine in near if not (self._are_kin(each, item) or self._are_kin(each, partner))
        }

    def _nearest_rivals(self, item: str, rivals: dict[str, float]) -> list[float]:
        near = self._neighbours(item)
        unseen = min(near.values()) if len(near) == NEIGHBOURS else LEAST_COSINE
        return [*rivals.values(), *[unseen] * RIVALS][:RIVALS]

    def _distinctive_words(self, first: str, second: str, rivals: Iterable[str]) -> float:
        """How much of the shorter gist is in the other. A word counts less for each rival that has it too."""
        counts = Counter(stem for rival in rivals for stem in self._stems(rival))
        a, b = self._stems(first), self._stems(second)
        shared, *own = (math.fsum(1 / (1 + counts[stem]) for stem in stems) for stems in (a & b, a, b))
        return shared / min(own) if shared else 0.0

    def _cosine(self, first: str, second: str) -> float:
        vectors = self._vectors.get((first, second))
        a, b = array("b", vectors.get(first, b"")), array("b", vectors.get(second, b""))
        cosine = sum(map(operator.mul, a, b)) / (math.hypot(*a) * math.hypot(*b) or 1)
        return float(cosine - self._baseline) / (1 - self._baseline)

    def _judge(self, first: str, second: str) -> Likeness | None:
        if self._are_kin(first, second) or not (self._keys(first) and self._keys(second)):
            return None
        whole = self._neighbours(first)[second]
        rivals = self._rivals(first, second), self._rivals(second, first)
        nearest = list(map(self._nearest_rivals, (first, second), rivals))
        if all(whole - each[-1] < CROWD_WITHIN for each in nearest):
            return None
        lead = whole - sum(map(sum, nearest)) / (2 * RIVALS)
        _, head, title = map(self._cosine, self._keys(first), self._keys(second))
        words = self._distinctive_words(first, second, rivals[0] | rivals[1])
        evidence = (
            WHOLE * whole + HEAD * head + TITLE * title + LEAD * min(lead, LEAD_CAP) + WORDS * min(words, WORDS_CAP)
        )
        if calibrated(evidence) < REVIEW_FROM or not all(map(self.is_current, (first, second))):
            return None
        a, b = self.item(first), self.item(second)
        shared_words = overlap(self._stems(first), self._stems(second))
        if _fill_one_template(a, b, shared_words, title):
            return None
        score = calibrated(evidence - _doubts(a, b))
        if score < REVIEW_FROM:
            return None
        acquainted = self._are_acquainted(a, b)
        if acquainted or not (_says_enough(a) and _says_enough(b)):
            score = min(score, JUST_BELOW_WARNING)
        structural = overlap(self._traits(first), self._traits(second))
        parts = (overlap(a.title_stems, b.title_stems), shared_words, whole, structural)
        settled = acquainted or (a.standing.finished and b.standing.finished)
        return Likeness(first, second, score, ScoreParts(*(round(each, 4) for each in parts)), settled)

    def _traits(self, item: str) -> set[str]:
        return {edge.target for edge in self._graph.tables.graph.outgoing(item, *_TRAITS)}

    def _are_acquainted(self, a: WorkItem, b: WorkItem) -> bool:
        """Whether the notes already say how the two stand to each other."""
        edges = self._graph.tables.graph
        for one, other in ((a, b), (b, a)):
            if one.mentions(other) or any(
                e.target == other.entity.id for e in edges.outgoing(one.entity.id, *_ACQUAINTANCE)
            ):
                return True
            plan, other_plan = one.standing.plan, other.standing.plan
            if plan and other_plan and self._absorbs(plan, other_plan):
                return True
        return False

    def _absorbs(self, plan: str, other: str) -> bool:
        replaced = {edge.target for edge in self._graph.tables.graph.outgoing(plan, "SUPERSEDES")}
        return other in replaced or self.item(plan).tells_of_merging_with(self.item(other))


def _says_enough(item: WorkItem) -> bool:
    """A line with a checkbox is often a chore that comes round again, and a word or two could mean anything."""
    is_checkbox = item.entity.type == "task" and not item.entity.notes
    return not is_checkbox and (bool(item.gist.summary) or len(item.title_stems) >= LEAST_STEMS_WITHOUT_SUMMARY)


def _fill_one_template(a: WorkItem, b: WorkItem, shared_words: float, title_cosine: float) -> bool:
    """The same sentences under titles that name different things. A close rewording has the words but not those."""
    if shared_words < TEMPLATE_WORDS or a.title_stems <= b.title_stems or b.title_stems <= a.title_stems:
        return False
    if _differ_in_one_word(a, b):
        return True
    if overlap(a.phrases, b.phrases) < TEMPLATE_PHRASES:
        return False
    return overlap(a.title_stems, b.title_stems) >= 0.5 or (title_cosine < 0.6 and _name_different_things(a, b))


def _differ_in_one_word(a: WorkItem, b: WorkItem) -> bool:
    first, second = a.title_stems, b.title_stems
    return len(first & second) >= 2 and len(first - second) == len(second - first) == 1


def _name_different_things(a: WorkItem, b: WorkItem) -> bool:
    return bool(a.title_stems - b.all_stems and b.title_stems - a.all_stems)


def _doubts(a: WorkItem, b: WorkItem) -> float:
    own = min(len(a.identifiers - b.identifiers), len(b.identifiers - a.identifiers))
    titles = a.title_stems, b.title_stems
    signs = (
        (OWN_IDENTIFIERS, own / (own + len(a.identifiers & b.identifiers) + 3)),
        (SLOT_IN_TITLE, _differ_in_one_word(a, b) and _name_different_things(a, b)),
        (ONE_FAMILY, _are_one_family(a, b)),
        (NUMBERED_TOGETHER, _are_numbered_together(a.number, b.number)),
        (OTHER_ACTIVITY, any(bool(titles[0] & each) != bool(titles[1] & each) for each in _ACTIVITIES)),
        (
            OTHER_TARGET,
            any(titles[0] & each and titles[1] & each and not titles[0] & titles[1] & each for each in _TARGETS),
        ),
        (SAME_TITLE, titles[0] == titles[1] and len(titles[0]) >= TELLING_TITLE),
        (BROAD_SCOPE, "plan" in (a.entity.type, b.entity.type)),
    )
    return sum(doubt * degree for doubt, degree in signs)


def _are_one_family(a: WorkItem, b: WorkItem) -> bool:
    """Split from one larger task."""
    if a.standing.parent and a.standing.parent == b.standing.parent:
        return True
    return a.number != b.number and bool(a.number) and a.number[:1] == b.number[:1]


def _are_numbered_together(first: tuple[int, ...], second: tuple[int, ...]) -> bool:
    """Probably written in one sitting. In a young project all numbers are near."""
    if max(first, second) < (FIRST_TELLING_NUMBER,):
        return False
    return next((abs(a - b) <= NEAR_NUMBERS for a, b in zip(first, second, strict=False) if a != b), False)
