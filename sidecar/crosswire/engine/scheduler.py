"""Running the tiers: on demand, and in a sidecar also in the background."""

from __future__ import annotations

import asyncio
import importlib
import logging
import pkgutil
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

import crosswire.engine.tiers
from crosswire.engine.tier import Tier
from crosswire.protocol.index import TierStatus

if TYPE_CHECKING:
    from crosswire.engine.engine import Engine

T = TypeVar("T", bound=Tier)

# Lets the push of a save go out first, and gathers a run of saves.
SETTLING_SECONDS = 0.05

log = logging.getLogger(__name__)


@cache
def tier_types() -> list[type[Tier]]:
    """Each after those that it follows."""

    def depth(tier: type[Tier]) -> int:
        return 1 + max(map(depth, tier.after), default=0)

    modules = pkgutil.iter_modules(crosswire.engine.tiers.__path__, "crosswire.engine.tiers.")
    return sorted((importlib.import_module(module.name).TIER for module in modules), key=depth)


class Scheduler:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._tiers: dict[type[Tier], Tier] = {}
        self._running: defaultdict[type[Tier], asyncio.Lock] = defaultdict(asyncio.Lock)
        self._failures: dict[type[Tier], str] = {}
        self._alarms: list[asyncio.Event] = []
        self._tasks: list[asyncio.Task[None]] = []

    def get(self, kind: type[T]) -> T:
        if kind not in self._tiers:
            self._tiers[kind] = kind(self._engine)
        return cast(T, self._tiers[kind])

    async def finish(self, kind: type[T]) -> T:
        """The tier, once it and those that it follows have caught up."""
        for earlier in kind.after:
            await self.finish(earlier)
        tier = self.get(kind)
        async with self._running[kind]:
            with self._engine.working():
                await tier.catch_up()
            self._failures.pop(kind, None)
        return tier

    async def attempt(self, kind: type[Tier]) -> None:
        """Like `finish`, but a failure goes into the tier's status, so that it costs no other tier its work."""
        try:
            await self.finish(kind)
        except Exception as error:
            if self._failures.get(kind) != str(error):
                log.exception("The %s tier failed.", kind.name)
            self._failures[kind] = str(error)
            self._engine.repair_if_damaged(error)

    def status(self, kind: type[Tier]) -> TierStatus:
        if kind in self._failures:
            return TierStatus(kind.name, "unavailable", detail=self._failures[kind])
        return self.get(kind).status()

    def disk_changed(self, paths: set[Path] | None) -> None:
        if [tier for tier in self._tiers.values() if tier.disk_changed(paths)]:
            self.wake()

    def wake(self) -> None:
        """Have every tier look for work."""
        for alarm in self._alarms:
            alarm.set()

    def run_in_background(self) -> None:
        self._alarms = [asyncio.Event() for _ in tier_types()]
        self._tasks = list(map(asyncio.create_task, map(self._keep_up, tier_types(), self._alarms)))
        self.wake()

    async def _keep_up(self, kind: type[Tier], alarm: asyncio.Event) -> None:
        while await alarm.wait():
            await asyncio.sleep(SETTLING_SECONDS)
            await self._engine.pause()
            alarm.clear()
            await self.attempt(kind)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for tier in self._tiers.values():
            tier.close()
