"""The order that dependencies put unfinished work in.

A plan's dependencies hold for its tasks, and depending on a plan means depending on its tasks. Finished work waits for
nothing and holds nothing up, so no order passes through it. A dependency between a plan and its own task says only
that the task belongs to it.
"""

from collections.abc import Callable, Collection, Iterable
from functools import partial

from crosswire.graph.change import Change
from crosswire.graph.view import GraphView, beyond, closure, type_of
from crosswire.protocol.base import Edge

# Some items, as their bits in each of their clusters.
Mask = dict[str, int]


def prerequisites(graph: GraphView, entity_id: str) -> list[str]:
    """The unfinished work that must come just before this."""
    dependers = {entity_id, graph.standing(entity_id).plan or entity_id}
    targets = {edge.target for depender in dependers for edge in graph.needs(depender) if _orders(graph, edge)}
    return sorted({each for target in targets for each in _units_of(graph, target) if graph.is_live_work(each)})


def successors(graph: GraphView, entity_id: str) -> list[str]:
    """The unfinished work that waits for this, or would if it were unfinished."""
    targets = {entity_id, graph.standing(entity_id).plan or entity_id}
    dependers = {edge.source for target in targets for edge in graph.needed_by(target) if _orders(graph, edge)}
    return sorted({each for depender in dependers for each in _units_of(graph, depender) if graph.is_live_work(each)})


def tasks_awaited_through(graph: GraphView, edge: Edge) -> list[str]:
    """The unfinished tasks that unfinished work waits for by depending on their plan."""
    if type_of(edge.target) != "plan" or not (graph.is_live_work(edge.source) and _orders(graph, edge)):
        return []
    return [each for each in _units_of(graph, edge.target) if each != edge.target and graph.is_live_work(each)]


def reordered_by(graph: GraphView, change: Change) -> set[str]:
    """At least one of any two items whose order may have changed."""
    needs, holds = change.edges_of("DEPENDS_ON"), change.edges_of("CONTAINS")

    def with_members(ids: Iterable[str]) -> set[str]:
        return closure((each for each in ids if type_of(each) in ("task", "plan")), graph.children)

    # A task that left a plan is no longer waited for by the plan's dependers.
    later = with_members(change.reordered.union(edge.source for edge in (*needs, *holds)))
    earlier = later | with_members(edge.target for edge in (*needs, *holds))
    # Of each such pair one lies after the change and one before it, so the side that ends first will do.
    sides = [
        (later, beyond(later, partial(successors, graph)), set[str]()),
        (earlier, beyond(earlier, partial(prerequisites, graph)), set[str]()),
    ]
    while True:
        for start, walk, reached in sides:
            if (item := next(walk, None)) is None:
                return start | reached
            reached.add(item)


def _orders(graph: GraphView, edge: Edge) -> bool:
    source, target = edge.source, edge.target
    return source == target or (graph.standing(source).plan != target and graph.standing(target).plan != source)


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
    """Which of some items could be worked on at the same time.

    Bit sets keep this quick for thousands on one file. They stay short because each cluster of connected items counts
    its bits anew; items of different clusters are always rivals.
    """

    def __init__(self, graph: GraphView, items: Collection[str]) -> None:
        steps = postorder(items, partial(prerequisites, graph))
        backwards = reversed_steps(steps)
        # A subtask carries out its parent's work, so the two are never rivals.
        kin: dict[str, set[str]] = {item: set() for item in items}
        for item in kin:
            for ancestor in filter(kin.__contains__, graph.enclosing(item)):
                kin[item].add(ancestor)
                kin[ancestor].add(item)
        self._cluster: dict[str, str] = {}
        self._bit: dict[str, int] = {}
        for item in kin:
            if item not in self._cluster:
                connected = closure([item], lambda each: (*steps[each], *backwards[each], *kin.get(each, ())))
                for index, member in enumerate(filter(kin.__contains__, connected)):
                    self._cluster[member], self._bit[member] = item, 1 << index
        earlier, later = reach(steps, self._bit), reach(backwards, self._bit)
        in_progress = self.mask(item for item in kin if graph.standing(item).in_progress)
        self._apart: dict[str, int] = {}
        for item, bit in self._bit.items():
            ordered, active = earlier[item] | later[item], in_progress.get(self._cluster[item], 0)
            of_kin = sum(self._bit[each] for each in kin[item])
            self._apart[item] = of_kin | (ordered & ~active if bit & active else ordered)

    def mask(self, items: Iterable[str]) -> Mask:
        mask: Mask = {}
        for item in items:
            mask[self._cluster[item]] = mask.get(self._cluster[item], 0) | self._bit[item]
        return mask

    def has_rival(self, item: str, among: Mask) -> bool:
        own = self._cluster[item]
        return any(cluster != own or bits & ~self._apart[item] for cluster, bits in among.items())
