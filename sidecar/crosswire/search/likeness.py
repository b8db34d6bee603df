"""Judging whether two near items are the same work.

Nearness alone cannot tell: siblings, follow-ups and rewordings are about equally near. So a pair must also stand out
from the other work around it, and show no sign of having been planned as two things. Nothing here depends on statistics
of the whole vault, so a save changes only the pairs around the saved item.
"""

import math
import operator
from array import array
from collections.abc import Iterator, Set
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

# Evidence is a weighted mean of three cosines, the lead over other neighbours, and the shared words. The last two
# count up to a cap.
WHOLE, HEAD, TITLE, LEAD, WORDS = (weight / 3.65 for weight in (0.75, 0.5, 0.15, 1.25, 1.0))
LEAD_CAP, WORDS_CAP = 0.25, 0.45
RIVALS = 3
# Rivals this near on both sides make the pair two of a series.
CROWD_WITHIN = 0.04
# From evidence to the score.
CALIBRATION = ((0.0, 0.0), (0.345, REVIEW_FROM), (0.385, EDGE_FROM), (0.41, WARNING_FROM), (0.6, 1.0))
JUST_BELOW_WARNING = WARNING_FROM - 0.01

# Doubts, taken off the evidence.
OWN_IDENTIFIERS = 0.06
SLOT_IN_TITLE = 0.05
ONE_FAMILY = 0.04
NUMBERED_TOGETHER = 0.04
OTHER_ACTIVITY = 0.03
SAME_CITATION = 0.03
BROAD_SCOPE = 0.02

NEAR_NUMBERS = 4
FIRST_TELLING_NUMBER = 10
TEMPLATE_WORDS = 0.6
LEAST_STEMS_WITHOUT_SUMMARY = 3
# Testing, documenting or looking into a thing is not building it.
_ACTIVITIES = ({"test", "verifi"}, {"document", "doc", "readm"}, {"research", "investig", "design", "explor"})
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

    def _rivals(self, item: str, partner: str) -> list[float]:
        near = self._neighbours(item).items()
        rivals = [cosine for other, cosine in near if not (self._are_kin(other, item) or self._are_kin(other, partner))]
        unseen = min(cosine for _, cosine in near) if len(near) == NEIGHBOURS else LEAST_COSINE
        return [*rivals, *[unseen] * RIVALS][:RIVALS]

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
        if all(whole - each[-1] < CROWD_WITHIN for each in rivals):
            return None
        lead = whole - sum(map(sum, rivals)) / (2 * RIVALS)
        _, head, title = map(self._cosine, self._keys(first), self._keys(second))
        evidence = WHOLE * whole + HEAD * head + TITLE * title + LEAD * min(lead, LEAD_CAP)
        if calibrated(evidence + WORDS * WORDS_CAP) < REVIEW_FROM or not all(map(self.is_current, (first, second))):
            return None
        a, b = self.item(first), self.item(second)
        shared_words = overlap(a.gist_stems, b.gist_stems)
        if _fill_one_template(a, b, shared_words, title):
            return None
        score = calibrated(evidence + WORDS * min(shared_words, WORDS_CAP) - _doubts(a, b))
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
    """The same words under titles that name different things."""
    if shared_words < TEMPLATE_WORDS or a.title_stems <= b.title_stems or b.title_stems <= a.title_stems:
        return False
    return overlap(a.title_stems, b.title_stems) >= 0.5 or (title_cosine < 0.6 and _name_different_things(a, b))


def _name_different_things(a: WorkItem, b: WorkItem) -> bool:
    return bool(a.title_stems - b.all_stems and b.title_stems - a.all_stems)


def _doubts(a: WorkItem, b: WorkItem) -> float:
    own = min(len(a.identifiers - b.identifiers), len(b.identifiers - a.identifiers))
    titles = a.title_stems, b.title_stems
    has_slot = len(titles[0] & titles[1]) >= 2 and len(titles[0] - titles[1]) == len(titles[1] - titles[0]) == 1
    signs = (
        (OWN_IDENTIFIERS, own / (own + len(a.identifiers & b.identifiers) + 3)),
        (SLOT_IN_TITLE, has_slot and _name_different_things(a, b)),
        (ONE_FAMILY, _are_one_family(a, b)),
        (NUMBERED_TOGETHER, _are_numbered_together(a.number, b.number)),
        (OTHER_ACTIVITY, any(bool(titles[0] & each) != bool(titles[1] & each) for each in _ACTIVITIES)),
        (SAME_CITATION, bool(a.cited_numbers(b) & b.cited_numbers(a))),
        (BROAD_SCOPE, "plan" in (a.entity.type, b.entity.type)),
    )
    return sum(doubt * degree for doubt, degree in signs)


def _are_one_family(a: WorkItem, b: WorkItem) -> bool:
    """Split from one larger task."""
    if a.standing.parent and a.standing.parent == b.standing.parent:
        return True
    shorter, longer = sorted((a.number, b.number), key=len)
    return (
        len(longer) > 1
        and bool(shorter)
        and (
            longer[: len(shorter)] == shorter
            or longer[:-1] == shorter[:-1]
            or (len(shorter) > 2 and longer[:2] == shorter[:2])
        )
    )


def _are_numbered_together(first: tuple[int, ...], second: tuple[int, ...]) -> bool:
    """Probably written in one sitting. In a young project all numbers are near."""
    if not (first and second) or first[:-1] != second[:-1] or max(first, second) < (FIRST_TELLING_NUMBER,):
        return False
    return 0 < abs(first[-1] - second[-1]) <= NEAR_NUMBERS
