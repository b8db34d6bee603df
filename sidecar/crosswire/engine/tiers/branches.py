"""Live branches and worktrees: where they collide, and which work is under way in them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from crosswire import __version__
from crosswire.engine.repository.tier import RepositoryTier
from crosswire.engine.tiers.history import HistoryTier
from crosswire.errors import UnavailableError

if TYPE_CHECKING:
    from crosswire.engine.engine import Engine
    from crosswire.engine.repository.changed_lines import ChangedLines
    from crosswire.engine.repository.strands import Scene
    from crosswire.git.checkouts import Checkouts
    from crosswire.git.glance import Glance

ACTIVITY = "worktree"
REVIEWED = "branches reviewed"
SURVEYS, MERGES = "surveys", "merges"


class BranchTier(RepositoryTier):
    name = "branches"
    after = (HistoryTier,)
    rules = ("branch_contention",)

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self._glances: list[Glance] = []
        self._scenes: list[Scene] | None = None
        self._reviews = 0
        self._worktrees: set[Path] = set()

    @property
    def _checkouts(self) -> Checkouts:
        return self.engine.tiers.get(HistoryTier).checkouts

    def matters(self, paths: set[Path]) -> bool:
        return self._checkouts.are_concerned([*self.folders(), *self._worktrees], paths)

    async def read(self, work: set[str], disk_is_news: bool) -> None:
        from crosswire.git.glance import glance_at
        from crosswire.git.memo import key_of
        from crosswire.git.places import Places

        engine = self.engine
        places = Places(engine.vault, engine.repos)
        if disk_is_news:
            self._watch(places.roots)
            self._glances = [await glance_at(root, self._checkouts) for root in places.roots]
        situation = [glance.key for glance in self._glances], list(map(str, engine.repos))
        key = key_of(__version__, engine.settings, engine.index.layout, situation)
        if work or key != engine.store.recall(REVIEWED):
            engine.store.remember(REVIEWED, None)
            self._scenes, self._reviews = None, self._reviews + 1
            await self._review()
            engine.store.remember(REVIEWED, key)
            engine.tiers.wake()

    def _watch(self, roots: list[Path]) -> None:
        from crosswire.git.checkouts import all_checkouts, shared_git_folder
        from crosswire.vault.location import repository_around

        self._worktrees = {folder for root in roots for folder in all_checkouts(root)}
        if self.engine.vigil:
            around_vault = filter(None, [repository_around(self.engine.vault)])
            self.engine.vigil.also_watch({*self._worktrees, *map(shared_git_folder, (*roots, *around_vault))})

    async def _review(self) -> None:
        from crosswire.store.git_memos import memo_of

        engine = self.engine
        if all(glance.is_alone for glance in self._glances):
            self._clear()
            return
        from crosswire.engine.repository.contention import find_contention

        scenes = await self._survey()
        engine.index.set_activity(ACTIVITY, {work: via for scene in scenes for work, via in scene.activity.items()})
        with memo_of(engine.store, MERGES) as memo:
            wanted = scenes if engine.settings.severity.get("branch_contention") != "off" else []
            self.file([finding for scene in wanted for finding in await find_contention(engine, scene, memo)])

    async def _survey(self) -> list[Scene]:
        from crosswire.engine.repository.strands import scene_of
        from crosswire.store.git_memos import memo_of

        if (scenes := self._scenes) is None:
            reviews = self._reviews
            with memo_of(self.engine.store, SURVEYS) as memo:
                scenes = [await scene_of(self.engine, glance, memo) for glance in self._glances]
            if reviews == self._reviews:
                self._scenes = scenes
        return scenes

    async def changed_lines(self, work: str) -> list[ChangedLines]:
        """What the branches and worktrees of some work have changed, as of the last time that this tier caught up.

        For work that has none, the uncommitted edits to the files that it claims.
        """
        if self.status().state != "ready":
            return []
        from crosswire.engine.repository.changed_lines import changed_lines

        try:
            return await changed_lines(self.engine, await self._survey(), self._checkouts, work)
        except UnavailableError:
            return []

    def withdraw(self) -> None:
        self._glances, self._scenes = [], None
        self.engine.store.remember(REVIEWED, None)
        self._clear()

    def _clear(self) -> None:
        from crosswire.store.git_memos import forget_memos

        forget_memos(self.engine.store, [SURVEYS, MERGES])
        self.engine.index.set_activity(ACTIVITY, {})
        self.file([])


TIER = BranchTier
