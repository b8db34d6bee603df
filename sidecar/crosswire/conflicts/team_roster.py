"""The work of several vaults as one graph, in which the copies of a task in different clones are one item."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

from crosswire.graph.claims import base_of
from crosswire.graph.memo import Memo
from crosswire.graph.view import NO_STANDING, GraphView, label, type_of
from crosswire.protocol.base import Edge, Status
from crosswire.protocol.findings import Subject
from crosswire.store.team_work import Source, Work
from crosswire.store.work import Claim, Standing
from crosswire.vault.patterns import matcher

T = TypeVar("T")

# The number of this vault among the sources.
HERE = 0


class Copy(NamedTuple):
    """A piece of work as one vault has it."""

    number: int
    source: Source
    work: Work

    @property
    def in_progress(self) -> bool:
        return self.work.status == "in_progress"

    @property
    def has_own_id(self) -> bool:
        """Without one, the id is made from the note's path."""
        return not f"{label(self.work.id)}#".startswith(f"{self.work.path.removesuffix('.md')}#")

    def subject(self, file: str) -> Subject:
        work, source = self.work, self.source
        path, line = work.claims[file]
        if self.number == HERE:
            return Subject(work.id, path, line, work.title, work.status, work.plan)
        evidence = f"{work.title} (last synced {source.as_of})" if source.as_of else work.title
        return Subject(
            f"{work.id}@{source.name}", f"{source.name}: {path}", line, work.title, work.status, None, evidence, "team"
        )


def _likenesses(copy: Copy, *, exact: bool) -> Iterator[tuple[str, ...]]:
    """Copies that have one of these in common are the same work. An id alone is not: every vault has a task 1."""
    work, home = copy.work, copy.source.home
    # A vault adds `@PATH` to an id while two of its items have it.
    written_id = work.id.partition("@")[0] if copy.has_own_id else work.id
    yield "same title", written_id, work.title.casefold()
    if not exact:
        yield "retitled", home, written_id, work.path
        if not copy.has_own_id and work.title:
            yield "moved", home, type_of(work.id), work.title.casefold()


def _reading(table: Mapping[str, T], default: T) -> Memo[T]:
    return Memo(lambda keys: {key: table[key] for key in keys if key in table}, default)


class Roster(GraphView):
    """Fill it with `match` (first all exact matches, then the rest), and then with `settle` for each item."""

    def __init__(self, graph: GraphView) -> None:
        super().__init__(graph.tables, graph.settings)
        self.copies: defaultdict[str, dict[int, Copy]] = defaultdict(dict)
        # The copy that makes each claim.
        self.claimants: dict[Claim, Copy] = {}
        self._items: dict[tuple[int, str], str] = {}
        self._by_likeness: defaultdict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
        self._standings: dict[str, Standing] = {}
        self._needs: dict[str, list[Edge]] = {}
        self._containers: dict[str, list[Edge]] = {}
        self._members: defaultdict[str, list[str]] = defaultdict(list)
        self._claims: defaultdict[str, list[Claim]] = defaultdict(list)
        self.standing = _reading(self._standings, NO_STANDING)
        self.needs = _reading(self._needs, [])
        self.containers = _reading(self._containers, [])
        self.children = _reading(self._members, [])
        self.claims_based_at = _reading(self._claims, [])

    def match(self, copy: Copy, *, exact: bool) -> None:
        if (copy.number, copy.work.id) in self._items:
            return
        alike = (item for likeness in _likenesses(copy, exact=exact) for item in self._by_likeness.get(likeness, ()))
        item = None if copy.number == HERE else next((i for i in alike if copy.number not in self.copies[i]), None)
        if item is None and exact:
            return
        item = item or f"{copy.work.id}\n{copy.number}"
        self._items[copy.number, copy.work.id] = item
        self.copies[item][copy.number] = copy
        for likeness in _likenesses(copy, exact=False):
            self._by_likeness[likeness][item] = None

    def settle(self, item: str) -> None:
        """Work is as far along as its furthest copy, and waits for whatever any copy waits for."""
        copies = list(self.copies[item].values())
        finished = any(copy.work.finished for copy in copies)
        status: Status = "done" if finished else "in_progress" if any(c.in_progress for c in copies) else "open"
        parent, plan = (self._item(copies[0], each) for each in (copies[0].work.parent, copies[0].work.plan))
        self._standings[item] = Standing(status, copies[0].work.unit, parent, plan, None, "")
        if parent:
            self._members[parent].append(item)
            self._containers[item] = [Edge(parent, "CONTAINS", item)]
        needed = {self._item(copy, each) for copy in copies for each in copy.work.needs}
        self._needs[item] = [Edge(item, "DEPENDS_ON", each) for each in needed if each]
        if not finished:
            self._claim(item, copies)

    def _claim(self, item: str, copies: list[Copy]) -> None:
        """Each spot is claimed once: by a copy in progress if there is one, and else by ours if we have it.

        Another clone's open copy of our task says nothing new, and is most likely just older.
        """
        speakers = [copy for copy in copies if copy.in_progress or copy.number == HERE or HERE not in self.copies[item]]
        ignored = matcher(*self.settings.ignore.files)
        spots = set()
        for copy in sorted(speakers, key=lambda each: not each.in_progress):
            for file, (path, line) in copy.work.claims.items():
                if (spot := file.casefold()) not in spots and not ignored(spot):
                    spots.add(spot)
                    claim = Claim(spot, base_of(spot), item, file, path, line, True)
                    self.claimants[claim] = copy
                    self._claims[claim.base].append(claim)

    def _item(self, copy: Copy, work_id: str | None) -> str | None:
        return self._items.get((copy.number, work_id or ""))
