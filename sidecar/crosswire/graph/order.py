"""The order that dependencies put unfinished work in.

A plan's dependencies hold for its tasks, and depending on a plan means depending on its tasks. Finished work waits for
nothing and holds nothing up, so no order passes through it.
"""

from collections.abc import Callable, Collection, Iterable

from crosswire.graph.view import GraphView, type_of


def prerequisites(graph: GraphView, entity_id: str) -> list[str]:
    """The unfinished work that must come just before this."""
    dependers = {entity_id, graph.standing(entity_id).plan or entity_id}
    targets = {edge.target for depender in dependers for edge in graph.needs(depender)}
    return sorted({each for target in targets for each in _units_of(graph, target) if graph.is_live_work(each)})


def successors(graph: GraphView, entity_id: str) -> list[str]:
    """The unfinished work that waits for this, or would if it were unfinished."""
    targets = {entity_id, graph.standing(entity_id).plan or entity_id}
    dependers = {edge.source for target in targets for edge in graph.needed_by(target)}
    return sorted({each for depender in dependers for each in _units_of(graph, depender) if graph.is_live_work(each)})


def _units_of(graph: GraphView, entity_id: str) -> list[str]:
    if type_of(entity_id) == "plan" and not graph.standing(entity_id).unit:
        return [child for child in graph.children(entity_id) if type_of(child) == "task"]
    return [entity_id]


def postorder(start: Iterable[str], step: Callable[[str], Iterable[str]]) -> dict[str, list[str]]:
    """Everything reachable, with its steps. Outside cycles, each item comes after those that it steps to."""
    steps: dict[str, list[str]] = {}
    ordered: dict[str, list[str]] = {}
    stack = [(item, False) for item in start]
    while stack:
        item, expanded = stack.pop()
        if expanded:
            ordered[item] = steps[item]
        elif item not in steps:
            steps[item] = list(step(item))
            stack += [(item, True), *((following, False) for following in steps[item])]
    return ordered


def reversed_steps(steps: dict[str, list[str]]) -> dict[str, list[str]]:
    backwards: dict[str, list[str]] = {item: [] for item in reversed(steps)}
    for item, following in steps.items():
        for other in following:
            backwards[other].append(item)
    return backwards


def reach(steps: dict[str, list[str]], bits: dict[str, int]) -> dict[str, int]:
    """For each item, the union of its own bit and those of all that it reaches. One pass, plus more for cycles."""
    reached = {item: bits.get(item, 0) for item in steps}
    growing = True
    while growing:
        growing = False
        for item, following in steps.items():
            union = reached[item]
            for other in following:
                union |= reached[other]
            if union != reached[item]:
                reached[item], growing = union, True
    return reached


class Ordering:
    """Which of some items could be worked on at the same time. Bit sets keep this linear for thousands on one file."""

    def __init__(self, graph: GraphView, items: Collection[str]) -> None:
        self._bit = {item: 1 << index for index, item in enumerate(items)}
        steps = postorder(items, lambda item: prerequisites(graph, item))
        earlier, later = reach(steps, self._bit), reach(reversed_steps(steps), self._bit)
        self._in_progress = self.mask(item for item in items if graph.standing(item).in_progress)
        # A subtask carries out its parent's work, so the two are never rivals.
        kin = dict(self._bit)
        for item in items:
            for ancestor in filter(self._bit.__contains__, graph.enclosing(item)):
                kin[item] |= self._bit[ancestor]
                kin[ancestor] |= self._bit[item]
        self._apart: dict[str, int] = {}
        for item, bit in self._bit.items():
            ordered = earlier[item] | later[item]
            self._apart[item] = kin[item] | (ordered & ~self._in_progress if bit & self._in_progress else ordered)

    def mask(self, items: Iterable[str]) -> int:
        return sum(self._bit[item] for item in items)

    def has_rival(self, item: str, among: int) -> bool:
        return bool(among & ~self._apart[item])
