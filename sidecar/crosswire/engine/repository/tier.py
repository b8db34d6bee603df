"""What the tiers that read git have in common."""

from __future__ import annotations

from abc import abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING

from crosswire.engine.indexer import ENTITIES
from crosswire.engine.tier import Tier
from crosswire.errors import UnavailableError
from crosswire.graph.view import WORK_TYPES, type_of
from crosswire.protocol.findings import Finding
from crosswire.protocol.index import TierStatus
from crosswire.store.findings import Filed
from crosswire.store.queue import Queue
from crosswire.vault.location import repository_around

if TYPE_CHECKING:
    from crosswire.engine.engine import Engine


class RepositoryTier(Tier):
    holds_health = True

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self._disk_is_news = True
        self._settings = engine.settings
        self._trouble = ""
        self._is_off = self._lacks_repository()

    def folders(self) -> tuple[Path, ...]:
        """Those whose repositories it reads."""
        return self.engine.repos

    @abstractmethod
    async def read(self, work: set[str], disk_is_news: bool) -> None:
        """Catch up, given the work that has changed and whether anything on disk may have."""

    @abstractmethod
    def withdraw(self) -> None:
        """Take back all that it has told the engine."""

    @abstractmethod
    def matters(self, paths: set[Path]) -> bool:
        """Whether a change of these paths can change an answer."""

    @property
    def is_off(self) -> bool:
        return self._is_off

    def _lacks_repository(self) -> bool:
        return not any(map(repository_around, self.folders()))

    def disk_changed(self, paths: set[Path] | None) -> bool:
        was_off = self._is_off
        if paths is None or any(".git" in path.parts[-2:] for path in paths):
            self._is_off = self._lacks_repository()
        if paths is None or self._is_off != was_off or (not self._is_off and self.matters(paths)):
            self._disk_is_news = True
        return self._disk_is_news

    async def catch_up(self) -> None:
        store = self.engine.store
        if self.engine.settings != self._settings:
            self._settings = self.engine.settings
            self.disk_changed(None)
        disk_is_news, self._disk_is_news = self._disk_is_news, False
        if self._is_off:
            self._give_up("")
            return
        queue = Queue(store, self.name, ENTITIES, tuple)
        entries = queue.peek()
        work = {each.key for each in entries if type_of(each.key) in WORK_TYPES}
        try:
            if work or disk_is_news:
                await self.read(work, disk_is_news or bool(self._trouble))
                self._trouble = ""
        except UnavailableError as error:
            self._give_up(str(error))
        except BaseException:
            self._disk_is_news = True
            raise
        with store.transaction():
            queue.done(entries)
            if not (self._trouble or self.has_spoken):
                store.remember(f"{self.name} spoke", 1)

    @property
    def has_spoken(self) -> bool:
        return bool(self.engine.store.recall(f"{self.name} spoke"))

    def _give_up(self, trouble: str) -> None:
        self._trouble = trouble
        if trouble or self.has_spoken:
            self.withdraw()
            self.engine.store.remember(f"{self.name} spoke", None)

    def file(self, findings: list[Finding]) -> None:
        (kind,) = self.rules
        if {each.id: each for each in findings} != {
            each.id: each for each in self.engine.tables.findings.of_kind(kind)
        }:
            from crosswire.conflicts.base import Review

            self.engine.report(Review(kind, None, [Filed(each, ()) for each in findings]))

    def status(self) -> TierStatus:
        if self._is_off:
            return TierStatus(self.name, "off", detail="there is no git repository")
        if self._trouble:
            return TierStatus(self.name, "unavailable", detail=self._trouble)
        return TierStatus(self.name, "ready" if self.has_spoken else "working")
