"""Watching on macOS and Windows, which report on a whole tree of folders."""

import asyncio
import itertools
import logging
import os
import threading
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from watchfiles import Change
from watchfiles._rust_notify import RustNotify

from crosswire.vault.watcher import LONGEST_GATHERING_SECONDS, QUIET_SECONDS

FLUSH_TIMEOUT_SECONDS = 1.0

log = logging.getLogger(__name__)


class TreeWatcher:
    def __init__(self, folders: Collection[Path], cookie_jar: Path, on_change: Callable[[], object]) -> None:
        cookie_jar.mkdir(exist_ok=True)
        self._cookie_jar = cookie_jar.resolve()
        self._cookies = (str(self._cookie_jar / str(number)) for number in itertools.count())
        self._on_change = partial(asyncio.get_running_loop().call_soon_threadsafe, on_change)
        self._lock = threading.Lock()
        self._changed: set[str] = set()
        self._awaited = ""
        self._arrived = threading.Event()
        self._hurry = threading.Event()
        self._closing = False
        self.broken = False
        roots = [str(folder) for folder in folders if set(folders).isdisjoint(folder.parents)]
        # Its last argument, `ignore_permission_denied`, would silence every other failure to watch as well.
        self._notify = RustNotify([*roots, str(self._cookie_jar)], False, False, 0, True, False)
        self._thread = threading.Thread(target=self._listen, name="watcher", daemon=True)
        self._thread.start()

    def take(self) -> set[str] | None:
        """Events come in order, so once a file that we touch is reported, all earlier changes have been."""
        self._awaited = next(self._cookies)
        self._arrived.clear()
        try:
            Path(self._awaited).touch()
            Path(self._awaited).unlink()
        except OSError:
            self.broken = True
        self._hurry.set()
        flushed = not self.broken and self._arrived.wait(FLUSH_TIMEOUT_SECONDS)
        self._hurry.clear()
        with self._lock:
            changed, self._changed = self._changed, set()
        return changed if flushed else None

    def is_set(self) -> bool:
        """watchfiles asks this between looks at its events. Waiting here sets a pace that `take` can cut short."""
        self._hurry.wait(QUIET_SECONDS)
        return self._closing

    def _listen(self) -> None:
        try:
            while isinstance(events := self._notify.watch(int(LONGEST_GATHERING_SECONDS * 1000), 0, 0, self), set):
                # Windows calls a folder modified whenever a file in it is.
                paths = {path for kind, path in events if kind != Change.modified or not os.path.isdir(path)}
                changed = {path for path in paths if not path.startswith(str(self._cookie_jar))}
                with self._lock:
                    self._changed |= changed
                if self._awaited in paths:
                    self._hurry.clear()
                    self._arrived.set()
                if changed:
                    self._on_change()
        except (OSError, RuntimeError) as error:
            log.warning("The file watcher failed: %s", error)
            self.broken = True
            self._on_change()

    def close(self) -> None:
        self._closing = True
        self._hurry.set()
        self._thread.join()
        self._notify.close()
