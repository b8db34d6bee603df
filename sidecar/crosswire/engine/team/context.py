"""What mirroring and looking at other vaults both need of the engine."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from crosswire.code.keys import repositories
from crosswire.errors import CrosswireError, UnavailableError
from crosswire.team.address import Address
from crosswire.team.link import Link
from crosswire.team.local import Identity, LocalGraph
from crosswire.team.membership import Membership
from crosswire.team.repositories import Checkout, checkouts_of

if TYPE_CHECKING:
    from crosswire.engine.engine import Engine

SLICE_SECONDS = 0.01
REMOTES_KEEP_SECONDS = 60.0
LONGEST_RETRY_SECONDS = 15.0

log = logging.getLogger(__name__)


class Context:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.closed = False
        self._slice_ends = 0.0
        self._checkouts: list[Checkout] = []
        self._checkouts_of: object = None
        self._checkouts_expire = 0.0

    async def local_graph(self, membership: Membership, *, fresh: bool = False) -> LocalGraph:
        """Unless `fresh`, git is asked for the remotes only now and then."""
        engine, settings, host = self.engine, membership.settings, membership.record.host
        folders: tuple[Path, ...] = engine.repos or (engine.vault,)
        if fresh or self._checkouts_of != (folders, settings) or time.monotonic() > self._checkouts_expire:
            own = await checkouts_of([engine.vault], host, settings.repositories)
            self._checkouts = own + await checkouts_of(folders, host, settings.repositories)
            self._checkouts_of, self._checkouts_expire = (folders, settings), time.monotonic() + REMOTES_KEEP_SECONDS
        home, *checkouts = self._checkouts
        code = {each.root: checkout for each, checkout in zip(repositories(folders), checkouts, strict=True)}
        return LocalGraph(engine.store, Identity(membership.record.key, membership.name, home, code, settings.text))

    async def breathe(self) -> None:
        """Let saves go first once a slice is used up. Called after every wait, it also ends work on a dropped index."""
        if time.monotonic() > self._slice_ends:
            await self.engine.pause()
            self._slice_ends = time.monotonic() + SLICE_SECONDS
        if self.closed:
            raise UnavailableError("The index was rebuilt meanwhile. Try again.")


class Routine:
    """A job that a sidecar repeats with the server of the settings: when poked, and every so many `seconds`.

    It runs beside the scheduler, so that nothing that waits for the tiers waits for the server. When it ends or its
    trouble changes it wakes the tiers, by which clients hear of the status and old findings are withdrawn.
    """

    def __init__(self, engine: Engine, job: Callable[[Membership, Link], Awaitable[None]], seconds: float) -> None:
        self._seconds = seconds
        self.trouble = ""
        self._engine = engine
        self._job = job
        self._alarm = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        self._link: Link | None = None

    def poke(self) -> None:
        self._alarm.set()
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._repeat())

    async def _repeat(self) -> None:
        delay = self._seconds
        while True:
            self._alarm.clear()
            before = self.trouble
            try:
                if not (membership := Membership(self._engine.place)).is_continuous:
                    self._engine.tiers.wake()
                    return self.stop()
                await self._job(membership, self._link_to(membership.address()))
                self.trouble, delay = "", self._seconds
            except Exception as error:
                if str(error) != before:
                    log.warning("Team: %s", error, exc_info=not isinstance(error, CrosswireError))
                self.trouble, delay = str(error), min(delay * 1.5, LONGEST_RETRY_SECONDS)
                self._engine.repair_if_damaged(error)
            if self.trouble != before:
                self._engine.tiers.wake()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._alarm.wait(), delay)

    def _link_to(self, address: Address) -> Link:
        if self._link and self._link.address != address:
            self._link.close()
            self._link = None
        self._link = self._link or Link(address)
        return self._link

    def stop(self) -> None:
        if self._task:
            self._task.cancel()
        if self._link:
            self._link.close()
        self._task, self._link, self.trouble = None, None, ""
