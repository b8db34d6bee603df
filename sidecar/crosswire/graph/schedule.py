"""What to do next: tasks that are ready, best first."""

import heapq
from collections.abc import Collection, Iterable, Iterator
from functools import partial
from itertools import islice
from math import log2
from typing import NamedTuple

from crosswire.formats.facts import MEDIUM_PRIORITY
from crosswire.graph.claims import claims_touching
from crosswire.graph.order import prerequisites, successors
from crosswire.graph.standing import is_unsettled_note
from crosswire.graph.traverse import walk
from crosswire.graph.view import GraphView, beyond, label, type_of

PRIORITY_WORDS = ("highest", "high", "medium", "low", "lowest")
BASE_SCORE = 50.0
PER_PRIORITY_STEP = 20.0
PER_DOUBLING_UNBLOCKED = 10.0
MOST_UNBLOCKED_COUNTED = 63
BLOCKER_PENALTY = 20.0
BLOCKER_HOPS = 3
CONTENTION_PENALTY = 30.0


class Ranked(NamedTuple):
    id: str
    score: float
    reasons: list[str]
    # It shares a file with work in progress.
    contended: bool = False


def ready_among(graph: GraphView, tasks: list[str]) -> list[str]:
    """A dependency that names nothing may be a slip for unfinished work, so it holds the task back too."""
    graph.preload_work(tasks)
    orphaned = graph.tables.entities.orphans_of(tasks)

    def has_open_subtasks(task: str) -> bool:
        return any(type_of(child) == "task" and graph.is_live_work(child) for child in graph.children(task))

    def waits(task: str) -> bool:
        notes = (graph.entity(edge.target) for edge in graph.needs(task) if type_of(edge.target) == "note")
        return bool(prerequisites(graph, task)) or any(map(is_unsettled_note, notes))

    ready = [task for task in tasks if not (task in orphaned or waits(task) or has_open_subtasks(task))]
    graph.find.preload(ready)
    return ready


def ranked(graph: GraphView, ready: Iterable[str]) -> Iterator[Ranked]:
    """Penalties cost more to work out and only lower a score, so a task gets them only once it reaches the top."""
    heap = [(-each.score, each.id, False, each) for each in (_merit(graph, task) for task in ready)]
    heapq.heapify(heap)
    while heap:
        _, _, final, best = heapq.heappop(heap)
        if final:
            yield best
        else:
            best = _with_penalties(graph, best)
            heapq.heappush(heap, (-best.score, best.id, True, best))


def side_by_side(graph: GraphView, candidates: Iterable[Ranked]) -> Iterator[Ranked]:
    """Those that share no file with work in progress or with a better candidate."""
    chosen: set[str] = set()
    for candidate in candidates:
        if not candidate.contended and chosen.isdisjoint(_rivals(graph, candidate.id)):
            chosen.add(candidate.id)
            yield candidate


def _merit(graph: GraphView, task: str) -> Ranked:
    stated = (graph.entity(each).priority for each in (task, *graph.lineage(task)))
    priority = next((each for each in stated if each is not None), MEDIUM_PRIORITY)
    unblocked = list(islice(beyond([task], partial(successors, graph)), MOST_UNBLOCKED_COUNTED))
    reasons = ["its dependencies are finished"] if graph.needs(task) else []
    if priority != MEDIUM_PRIORITY:
        reasons.append(f"{PRIORITY_WORDS[priority]} priority")
    if unblocked:
        reasons.append(f"unblocks {_few(unblocked, at_least=len(unblocked) == MOST_UNBLOCKED_COUNTED)}")
    score = (
        BASE_SCORE
        + PER_PRIORITY_STEP * (MEDIUM_PRIORITY - priority)
        + PER_DOUBLING_UNBLOCKED * log2(1 + len(unblocked))
    )
    return Ranked(task, score, reasons)


def _with_penalties(graph: GraphView, merit: Ranked) -> Ranked:
    score, reasons = merit.score, list(merit.reasons)
    upstream = walk(graph.tables.graph, [merit.id], "up", ["DEPENDS_ON"], BLOCKER_HOPS)
    if blockers := [each for each in upstream if graph.is_live_work(each.id) and graph.standing(each.id).unit]:
        score -= sum(BLOCKER_PENALTY / each.depth for each in blockers)
        reasons.append(f"further back, still unfinished: {_few([each.id for each in blockers])}")
    active = {rival: file for rival, file in _rivals(graph, merit.id).items() if graph.standing(rival).in_progress}
    if active:
        score -= CONTENTION_PENALTY
        reasons.append(f"shares {next(iter(active.values()))} with work in progress: {_few(active)}")
    return Ranked(merit.id, score, reasons, contended=bool(active))


def _rivals(graph: GraphView, task: str) -> dict[str, str]:
    """Other unfinished work on the task's files, with one file for each."""
    kin = graph.enclosing(task)
    return {
        other.entity: own.file
        for own in graph.claims_of(task)
        for other in claims_touching(graph, own.file)
        if other.entity not in kin
    }


def _few(ids: Collection[str], at_least: bool = False) -> str:
    shown = ", ".join(map(label, islice(ids, 3)))
    return f"{shown} and {'at least ' * at_least}{len(ids) - 3} more" if len(ids) > 3 else shown
