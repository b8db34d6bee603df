"""What makes an engine a sidecar: it watches the disk and the clock."""

import asyncio
import logging
import time
from contextlib import suppress
from pathlib import Path

from crosswire.engine.engine import Engine
from crosswire.vault.watcher import Watcher

CLOCK_SECONDS = 5.0
# Some changes are never reported, as on a network drive or during sleep. Scanning for them gets this share of a core.
SCAN_SHARE = 0.001
SCAN_SHARE_WITHOUT_WATCHER = 0.05
SHORTEST_SCAN_INTERVAL = 60.0
SHORTEST_SCAN_INTERVAL_WITHOUT_WATCHER = 1.0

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
        return self._intake_trouble or self._watch_trouble

    def watch_anew(self) -> None:
        self.close()
        self._watched = self._outermost_folders()
        loop = asyncio.get_running_loop()
        self._missed_some = True
        self._watched_vault = self._vault_identity()
        try:
            jar = self._engine.place.state / "cookies"
            self._watcher = Watcher(self._watched, jar, lambda: loop.call_soon_threadsafe(self._stirred.set))
            self._watch_trouble = ""
        except (OSError, RuntimeError) as error:
            self._watch_trouble = f"The disk cannot be watched ({error}), so it is scanned every few seconds instead."
            log.warning(self._watch_trouble)

    def also_watch(self, folders: set[Path]) -> None:
        """Beside the vault and its repositories, and in place of those given before."""
        self._further_folders = folders
        if self._outermost_folders() != self._watched:
            self.watch_anew()
            self._stirred.set()

    def _outermost_folders(self) -> set[Path]:
        folders = {self._engine.vault, *filter(Path.is_dir, (*self._engine.repos, *self._further_folders))}
        return {folder for folder in folders if folders.isdisjoint(folder.parents)}

    def _vault_identity(self) -> tuple[int, int] | None:
        """A watch follows the folder and not its path, so it is lost when the vault is moved or mounted again."""
        with suppress(OSError):
            info = self._engine.vault.stat()
            return info.st_dev, info.st_ino
        return None

    def take_changes(self) -> set[str] | None:
        """The absolute paths that have changed; None if anything may have."""
        if (self._watcher and self._watcher.broken) or self._vault_identity() != self._watched_vault:
            self.watch_anew()
        self._stirred.clear()
        changes = self._watcher.take() if self._watcher else None
        missed_some, self._missed_some = self._missed_some, False
        return None if missed_some else changes

    async def run(self) -> None:
        next_scan = 0.0
        await self._take_in(rescan=True)
        self._engine.tiers.run_in_background()
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(CLOCK_SECONDS if self._watcher else max(next_scan - time.time(), 0)):
                    await self._stirred.wait()
            # The wall clock, unlike the monotonic one, runs on during sleep.
            due = time.time() >= next_scan
            started = time.thread_time()
            await self._take_in(rescan=due and next_scan > 0)
            if due:
                next_scan = time.time() + self._scan_interval(time.thread_time() - started)

    def _scan_interval(self, cost: float) -> float:
        if self._watcher:
            return max(SHORTEST_SCAN_INTERVAL, cost / SCAN_SHARE)
        return max(SHORTEST_SCAN_INTERVAL_WITHOUT_WATCHER, cost / SCAN_SHARE_WITHOUT_WATCHER)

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
