"""Runs `indirect_contention`, which joins the work in progress, the code graph, and what git says has changed."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from crosswire.engine.indexer import ENTITIES
from crosswire.engine.tier import Tier
from crosswire.engine.tiers.branches import BranchTier
from crosswire.engine.tiers.code import CodeTier
from crosswire.engine.workers import batched
from crosswire.git.pace import Pace
from crosswire.protocol.index import TierStatus
from crosswire.store.backlog import Backlog

if TYPE_CHECKING:
    from crosswire.conflicts.indirect_contention import Contact, Edit
    from crosswire.engine.engine import Engine
    from crosswire.store.work import Claim

ITEMS_PER_SLICE = 50


class ContentionTier(Tier):
    """It follows the code tier only while two tasks are in progress, so that `health` reads no code without need."""

    name = "contention"
    after = (BranchTier,)
    rules = ("indirect_contention",)
    holds_health = True

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self._code = engine.tiers.get(CodeTier)
        self._backlog = Backlog(engine.store, self.name, ENTITIES, lambda: ["everything"])
        self._claimed: dict[str, dict[str, Claim]] = {}
        self._contacts: list[Contact] = []
        self._code_version: int | None = None
        self._grounds: object = None

    def _may_contend(self) -> bool:
        return bool(self.engine.repos) and self._code.tables.has_rival_claims()

    async def catch_up(self) -> None:
        engine = self.engine
        if not self._may_contend():
            self._backlog.drop()
            if engine.tables.findings.ids_about("indirect_contention", None):
                from crosswire.conflicts.base import Review

                engine.report(Review("indirect_contention", None, []))
            return
        from crosswire.conflicts.indirect_contention import hub_size, review

        while True:
            await engine.tiers.finish(CodeTier)
            entries, version = self._backlog.peek(), self._code.version
            hub = hub_size(self._code.tables.count_sources())
            if entries or version != self._code_version:
                await self._find_contacts(version, hub)
                with engine.store.transaction():
                    self._backlog.done(entries)
                self._code_version = None
            edits = await self._edits()
            if not len(self._backlog) and version == self._code.version:
                break
        self._code_version = version
        engine.report(review(self._code.view(), self._claimed, self._contacts, edits, hub))

    async def _find_contacts(self, version: int, hub: float) -> None:
        from crosswire.conflicts.indirect_contention import contact_at

        claims: list[Claim] = []
        lineages: list[object] = []
        for batch in batched(self.engine.tables.work.units("in_progress"), ITEMS_PER_SLICE):
            graph = self.engine.graph()
            claims += [claim for work in batch for claim in graph.claims_of(work)]
            lineages += map(graph.lineage, batch)
            await self.engine.pause()
        # A claim may cover thousands of files, and most saves change none.
        if (grounds := (version, claims, lineages)) == self._grounds:
            return
        claimed: defaultdict[str, dict[str, Claim]] = defaultdict(dict)
        async for claim in Pace(self.engine.pause)(claims):
            for key in self._code.view().files_of(claim):
                claimed[key][claim.entity] = claim
        contacts: list[Contact] = []
        for keys in batched(sorted(claimed), ITEMS_PER_SLICE):
            view = self._code.view()
            contacts += filter(None, (contact_at(view, claimed, key, hub) for key in keys))
            await self.engine.pause()
        self._claimed, self._contacts, self._grounds = dict(claimed), contacts, grounds

    async def _edits(self) -> dict[str, list[Edit]]:
        from crosswire.conflicts.indirect_contention import Edit

        keys = {self._code.location(contact.key): contact.key for contact in self._contacts}
        edits: defaultdict[str, list[Edit]] = defaultdict(list)
        for work in sorted({work for contact in self._contacts for work in contact.changers}):
            for changed in await self.engine.tiers.get(BranchTier).changed_lines(work):
                if key := keys.get(changed.checkout / changed.file):
                    edits[key].append(Edit(work, changed.lines, changed.where))
        return edits

    def status(self) -> TierStatus:
        if not self.engine.repos:
            return TierStatus(self.name, "off")
        is_behind = self._may_contend() and (len(self._backlog) or self._code.status().state == "working")
        return TierStatus(self.name, "working" if is_behind else "ready")


TIER = ContentionTier
