"""The ways from one concept to another, and what several have in common."""

import math
from typing import NamedTuple

from crosswire.graph.answers.evidence import SAME_SENTENCE, Tie, around, between
from crosswire.graph.answers.topics import Library, Topic
from crosswire.knowledge.english import BOILERPLATE
from crosswire.knowledge.names import key_of
from crosswire.protocol.knowledge import Statement

MAX_PATHS = 5
NOTES_READ = 25
# Past two hops, only this many of the most telling concepts are followed further, through this many notes each.
BEAM, NOTES_READ_FURTHER = 6, 5
# A path is shown if it is nearly as strong as the best.
NEARLY = 0.88


class Route(NamedTuple):
    strength: float
    steps: tuple[Statement, ...]


def ties_of(library: Library, topic: Topic, notes: int = NOTES_READ) -> dict[str, Tie]:
    """The surest tie to each neighbour, by the neighbour's key."""
    ties: dict[str, Tie] = {}
    for placed in library.passages([topic], notes):
        for tie in around(library, topic, placed):
            key = library.resolve(key_of(tie.name))
            is_new = key not in ties or tie.statement.confidence > ties[key].statement.confidence
            if is_new and key and key not in topic.keys and key not in BOILERPLATE:
                ties[key] = tie
    return ties


def telling(library: Library, key: str) -> float:
    """A concept that stands everywhere connects everything, which says little."""
    return 1 / (1 + 0.06 * math.log(max(library.frequency(key) / 4, 1)))


def routes_between(library: Library, one: Topic, other: Topic, max_hops: int) -> list[Route]:
    found = [each for placed in library.passages([one, other], NOTES_READ) for each in between(one, other, placed)]
    routes = [Route(each.confidence, (each,)) for each in found]
    if max_hops > 1 and all(route.strength < SAME_SENTENCE for route in routes):
        routes += _indirect(library, one, other, max_hops)
    routes.sort(key=lambda route: (-route.strength, [(step.path, step.line) for step in route.steps]))
    distinct: dict[tuple[str, ...], Route] = {}
    for route in routes:
        if route.strength >= NEARLY * routes[0].strength:
            distinct.setdefault(tuple(step.quote for step in route.steps), route)
    return list(distinct.values())[:MAX_PATHS]


class _Side:
    """The concepts reached from one end."""

    def __init__(self, library: Library, start: Topic, goal: Topic) -> None:
        self._library = library
        self._ends = start.keys | goal.keys
        self.reached: dict[str, Route] = {}
        self._frontier: dict[str, str] = {}
        self._spread(ties_of(library, start), Route(1.0, ()))

    def _spread(self, ties: dict[str, Tie], route: Route) -> None:
        for key, (name, statement) in ties.items():
            if key not in self._ends and key not in self.reached:
                self.reached[key] = Route(route.strength * statement.confidence, (*route.steps, statement))
                self._frontier[key] = name

    def advance(self) -> None:
        frontier, self._frontier = self._frontier, {}
        surest = sorted(frontier, key=lambda key: -self.reached[key].strength)[: 8 * BEAM]
        # A concept that one passage alone names leads nowhere new.
        leading_on = [key for key in surest if self._library.frequency(key) > 1] or surest
        for key in sorted(leading_on, key=lambda key: -self._through(key).strength)[:BEAM]:
            ties = ties_of(self._library, self._library.topic(frontier[key]), NOTES_READ_FURTHER)
            self._spread(ties, self._through(key))

    def _through(self, key: str) -> Route:
        route = self.reached[key]
        return Route(route.strength * telling(self._library, key), route.steps)

    def meet(self, other: "_Side") -> list[Route]:
        return [
            Route(
                self._through(key).strength * other.reached[key].strength, route.steps + other.reached[key].steps[::-1]
            )
            for key, route in self.reached.items()
            if key in other.reached
        ]


def _indirect(library: Library, one: Topic, other: Topic, max_hops: int) -> list[Route]:
    near, far = _Side(library, one, other), _Side(library, other, one)
    routes = near.meet(far)
    for side in (near, far)[: max_hops - 2]:
        if all(route.strength < SAME_SENTENCE**2 for route in routes):
            side.advance()
            routes = near.meet(far)
    return routes


def in_common(library: Library, topics: list[Topic]) -> list[list[Tie]]:
    """For each shared concept, most telling first, its tie to each of the topics."""
    ties = [ties_of(library, topic) for topic in topics]
    own = frozenset[str]().union(*(topic.keys for topic in topics))
    strengths = {
        key: telling(library, key) * min(each[key].statement.confidence for each in ties)
        for key in ties[0]
        if key not in own and all(key in each for each in ties)
    }
    least = NEARLY * max(strengths.values(), default=0)
    # That one note mentions them all is not something that they have in common, if there is anything else.
    keys = [key for key in strengths if any(each[key].statement.subject != each[key].name for each in ties)]
    keys = keys or [key for key in strengths if strengths[key] >= least]
    return [[each[key] for each in ties] for key in sorted(keys, key=lambda key: (-strengths[key], key))]
