"""Looking at the other vaults on the server: for overlaps, and for what a change would reach."""

import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing

from crosswire.conflicts.team_overlap import gather_roster, review
from crosswire.conflicts.team_roster import HERE, Roster
from crosswire.engine.indexer import ENTITIES
from crosswire.engine.team.context import Context, Routine
from crosswire.engine.workers import batched
from crosswire.graph.claims import claims_covering
from crosswire.protocol.team import TeamReach
from crosswire.store.queue import Queue
from crosswire.store.team_work import WORK_KINDS, Source, Work
from crosswire.team.importers import Importer, with_importers
from crosswire.team.link import Link
from crosswire.team.local import LocalGraph
from crosswire.team.membership import Membership
from crosswire.team.neighbours import Neighbour, look_around, with_finished_copies

POLL_SECONDS = 3.0
# Findings outlast a hiccup of the server by this long.
CURRENT_SECONDS = 60.0
LOOK_SECONDS = 20.0
WORKS_PER_SLICE = 300


class Lookout:
    def __init__(self, context: Context, withdraw: Callable[[], None]) -> None:
        self._context = context
        self._withdraw = withdraw
        self._neighbours: dict[str, Neighbour] = {}
        self._reviewed: object = None
        self._looked = 0.0
        self._touched = Queue(context.engine.store, "team lookout", ENTITIES, tuple)
        self._last_seen: dict[str, Work] = {}
        self._own_version = 0
        self.routine = Routine(context.engine, self._keep_up, POLL_SECONDS)

    @property
    def is_current(self) -> bool:
        """Whether the findings on file come from a recent look at the server of the settings."""
        return self._reviewed is not None and abs(time.time() - self._looked) < CURRENT_SECONDS

    async def _keep_up(self, membership: Membership, link: Link) -> None:
        engine = self._context.engine
        try:
            local = await self._context.local_graph(membership)
            self._neighbours = await _look(link, membership, local.identity.main.repository, self._neighbours)
            self._looked = time.time()
            await self._follow_own_work(local)
            seen = [(each.stamp, each.source[:3], each.source.as_of) for each in self._neighbours.values()]
            state = (seen, local.identity, engine.settings, self._own_version)
            if state != self._reviewed:
                self._neighbours = await self._review(link, local, self._neighbours)
                self._reviewed = state
        except Exception:
            if not self.is_current and not self._context.closed:
                self._withdraw()
            raise

    async def _follow_own_work(self, local: LocalGraph) -> None:
        """Most saves change only prose, and are not worth comparing all work again."""
        while entries := self._touched.peek(WORKS_PER_SLICE):
            ids = [entry.key for entry in entries if entry.key.startswith(WORK_KINDS)]
            works = local.work.works(ids)
            before = {each: self._last_seen.pop(each, None) for each in ids}
            self._last_seen.update((work.id, work) for work in works)
            self._own_version += len(works) < len(ids) or any(before[work.id] != work for work in works)
            with self._context.engine.store.transaction():
                self._touched.done(entries)
            await self._context.breathe()

    def forget(self) -> None:
        """The findings on file are no longer those of the last look."""
        self._reviewed = None

    async def look_once(self, url: str | None, password: str | None) -> None:
        membership = Membership(self._context.engine.place)
        local = await self._context.local_graph(membership, fresh=True)
        with closing(Link(membership.address(url, password))) as link:
            await self._review(link, local, await _look(link, membership, local.identity.main.repository, {}))
        if url:
            self.forget()

    async def _review(self, link: Link, local: LocalGraph, neighbours: dict[str, Neighbour]) -> dict[str, Neighbour]:
        context = self._context
        roster, neighbours = await self._roster(link, local, neighbours)
        found = await review(roster, local.identity.main.prefix, context.breathe)
        await context.breathe()
        context.engine.report(found)
        return neighbours

    async def _roster(
        self, link: Link, local: LocalGraph, neighbours: dict[str, Neighbour], *, with_own_claims: bool = True
    ) -> tuple[Roster, dict[str, Neighbour]]:
        """Also gives the neighbours again, with what more was learnt of them."""
        identity, works = local.identity, []
        await self._context.breathe()
        if neighbours:
            works = await self._works(local, local.work.unfinished_ids())
            everyone = (works, *(each.source.works for each in neighbours.values()))
            ids = {work.id for group in everyone for work in group if work.claims}
            completed = await link.call(lambda server: with_finished_copies(server, neighbours, ids), LOOK_SECONDS)
            works += await self._works(local, ids.difference(work.id for work in works))
            neighbours = completed
        if not with_own_claims:
            works = [work._replace(claims={}) for work in works]
        here = Source(identity.name, str(identity.home), identity.main.repository, works)
        sources = [here, *(each.source for each in neighbours.values())]
        return await gather_roster(self._context.engine.graph(), sources, self._context.breathe), neighbours

    async def _works(self, local: LocalGraph, ids: Iterable[str]) -> list[Work]:
        works = []
        for batch in batched(ids, WORKS_PER_SLICE):
            await self._context.breathe()
            works += local.work.works(batch)
        return works

    async def impact(
        self, files: Mapping[str, int], depth: int, url: str | None, password: str | None
    ) -> list[TeamReach]:
        membership = Membership(self._context.engine.place)
        local = await self._context.local_graph(membership, fresh=True)
        known = {local.ref(each).key: Importer(distance, *local.locate(each)) for each, distance in files.items()}
        with closing(Link(membership.address(url, password))) as link:
            neighbours = await _look(link, membership, None, {})
            vaults = [membership.record.key, *neighbours]
            reached = await link.call(lambda server: with_importers(server, known, vaults, depth))
            rosters = {}
            for repository in {each.repository for each in reached}:
                there = {key: each for key, each in neighbours.items() if each.source.repository == repository}
                is_ours = repository == local.identity.main.repository
                rosters[repository], _ = await self._roster(link, local, there, with_own_claims=is_ours)
        own = {checkout.repository for checkout in local.identity.code.values()}
        found = []
        for distance, repository, path in reached:
            roster = rosters[repository]
            claims = {claim.entity: claim for claim in sorted(claims_covering(roster, path.casefold()))}.values()
            tasks = [copy.subject(claim.file) for claim in claims if (copy := roster.claimants[claim]).number != HERE]
            if tasks or repository not in own:
                found.append(TeamReach(repository, path, distance, tasks))
            await self._context.breathe()
        return found


async def _look(
    link: Link, membership: Membership, repository: str | None, known: dict[str, Neighbour]
) -> dict[str, Neighbour]:
    key, days = membership.record.key, membership.settings.forget_after_days
    return await link.call(lambda server: look_around(server, key, days, repository, known), LOOK_SECONDS)
