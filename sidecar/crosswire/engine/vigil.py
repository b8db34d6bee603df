"""What makes an engine a sidecar: it watches the disk and the clock."""

import asyncio
import logging
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from crosswire.engine.engine import Engine
from crosswire.vault.scan import is_utf8
from crosswire.vault.watcher import Watcher, watch

CLOCK_SECONDS = 5.0
# After this many changes at once a full scan is quicker, and safer: some systems drop events without saying so.
BURST = 4000


class ScanPace(NamedTuple):
    """The share of a core that full scans may take, and the bounds in seconds of the time between them."""

    share: float
    shortest: float
    longest: float


# Even a watcher misses changes, as on a network drive or during sleep.
WITH_WATCHER = ScanPace(0.001, 60, 1800)
WITHOUT_WATCHER = ScanPace(0.05, 1, 30)

log = logging.getLogger(__name__)


class Vigil:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._stirred = asyncio.Event()
        self._watcher: Watcher | None = None
        self._further_folders: set[Path] = set()
        self._missed_some = False
        self._watch_trouble = ""
        self._intake_trouble = ""
        engine.vigil = self
        engine.board.start_telling()
        self.watch_anew()

    @property
    def trouble(self) -> str:
        return (not self._engine.indexed and self._intake_trouble) or self._watch_trouble

    def watch_anew(self) -> None:
        self.close()
        self._watched = self._roots()
        self._missed_some = True
        try:
            self._watcher = watch(self._watched, self._engine.place.state / "cookies", self._stirred.set)
            self._watch_trouble = ""
        except (OSError, RuntimeError) as error:
            self._watch_trouble = f"The disk cannot be watched ({error}), so it is scanned every few seconds instead."
            log.warning(self._watch_trouble)

    def also_watch(self, folders: set[Path]) -> None:
        """Beside the vault and its repositories, and in place of those given before."""
        self._further_folders = folders
        if self._roots() != self._watched:
            self._stirred.set()

    def _roots(self) -> dict[Path, tuple[int, int]]:
        """Each with its identity: a watch follows the folder and not its path, so it is lost with a move or a mount."""
        own = {self._engine.vault, *self._engine.repos}
        roots = {}
        for folder in own | {each for each in self._further_folders if own.isdisjoint(each.parents)}:
            with suppress(OSError):
                info = folder.stat()
                roots[folder] = (info.st_dev, info.st_ino)
        return roots

    def take_changes(self) -> set[str] | None:
        """The absolute paths that have changed; None if anything may have."""
        self._stirred.clear()
        changes = self._watcher.take() if self._watcher else None
        if (self._watcher and self._watcher.broken) or self._roots() != self._watched:
            self.watch_anew()
        missed_some, self._missed_some = self._missed_some, False
        if missed_some or changes is None or len(changes) >= BURST or not all(map(is_utf8, changes)):
            return None
        return changes

    async def run(self, *, on_demand: bool = False) -> None:
        """With `on_demand`, a later tier works only when a request needs it."""
        await self._take_in(rescan=True)
        if not on_demand:
            self._engine.tiers.run_in_background()
        await asyncio.gather(self._follow_changes(), self._scan_now_and_then())

    async def _follow_changes(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(CLOCK_SECONDS):
                    await self._stirred.wait()
            if self._watcher:
                await self._take_in(rescan=False)
            else:
                self._stirred.clear()

    async def _scan_now_and_then(self) -> None:
        """The wall clock is used because, unlike the monotonic one, it runs on during sleep."""
        last_scan, cost = time.time(), 0.0
        while True:
            pace = WITH_WATCHER if self._watcher else WITHOUT_WATCHER
            tick = min(CLOCK_SECONDS, pace.shortest)
            if abs(time.time() - last_scan) < min(max(cost / pace.share, pace.shortest), pace.longest):
                await asyncio.sleep(tick)
                continue
            last_scan, started = time.time(), time.process_time()
            await self._take_in(rescan=True)
            # The later tiers scan too, in their own time.
            await asyncio.sleep(tick)
            cost = time.process_time() - started

    async def _take_in(self, rescan: bool) -> None:
        try:
            await self._engine.take_in(rescan=rescan)
        except Exception as error:
            if self._intake_trouble != str(error):
                log.exception("Could not take in changes.")
            self._intake_trouble = str(error)
            self._stirred.clear()
            self._engine.repair_if_damaged(error)
        else:
            self._intake_trouble = ""

    def close(self) -> None:
        if self._watcher:
            self._watcher.close()
            self._watcher = None
