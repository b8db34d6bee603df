"""What the history of the checkout says: when notes were last committed, and what became of missing files."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from crosswire.engine.repository.tier import RepositoryTier

if TYPE_CHECKING:
    from crosswire.engine.repository.commit_times import CommitTimes
    from crosswire.engine.repository.drift import DriftFinder
    from crosswire.git.checkouts import Checkouts


class HistoryTier(RepositoryTier):
    name = "history"
    rules = ("file_drift",)

    @cached_property
    def checkouts(self) -> Checkouts:
        from crosswire.git.checkouts import Checkouts

        return Checkouts()

    @cached_property
    def _commit_times(self) -> CommitTimes:
        from crosswire.engine.repository.commit_times import CommitTimes

        return CommitTimes(self.engine, self.checkouts)

    @cached_property
    def _drift(self) -> DriftFinder:
        from crosswire.engine.repository.drift import DriftFinder

        return DriftFinder(self.engine, self.checkouts)

    def folders(self) -> tuple[Path, ...]:
        return self.engine.vault, *self.engine.repos

    def disk_changed(self, paths: set[Path] | None) -> bool:
        if not self.is_off:
            self.checkouts.note_changes(paths)
        return super().disk_changed(paths)

    def matters(self, paths: set[Path]) -> bool:
        return self.checkouts.are_concerned(self.folders(), paths)

    async def read(self, work: set[str], disk_is_news: bool) -> None:
        await self._commit_times.update(work)
        is_wanted = self.engine.settings.severity.get("file_drift") != "off"
        self.file(await self._drift.find(work) if is_wanted else self._drift.forget())

    def withdraw(self) -> None:
        self._commit_times.withdraw()
        self.file(self._drift.forget())


TIER = HistoryTier
