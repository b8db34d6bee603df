"""Watching on Linux, where each folder needs a watch of its own.

watchfiles would set those through symbolic links and in `node_modules`, and is silent when it cannot set one.
"""

import asyncio
import errno
import os
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from inotify_simple import Event, INotify, flags  # type: ignore[import-untyped]

from crosswire.vault.scan import DEPENDENCY_FOLDERS, SELF_DECLARED
from crosswire.vault.watcher import LONGEST_GATHERING_SECONDS, QUIET_SECONDS

ARRIVED = flags.CREATE | flags.MOVED_TO
# A file that is created or written to is not finished until it is closed.
FINISHED = flags.CLOSE_WRITE | flags.MOVED_FROM | flags.MOVED_TO | flags.DELETE | flags.ATTRIB
WANTED = ARRIVED | FINISHED | flags.MODIFY | flags.ONLYDIR | flags.DONT_FOLLOW | flags.EXCL_UNLINK
# Following one move costs a look at every watch, so after this many it is quicker to start again.
MOST_MOVES = 100
SHORTAGES = {
    errno.ENOSPC: "no file watches are left; raise fs.inotify.max_user_watches",
    errno.EMFILE: "no file watchers are left; raise fs.inotify.max_user_instances",
}


class InotifyWatcher:
    """The kernel queues an event before the call that causes it returns, so reading the queue gives all there is."""

    def __init__(self, folders: Collection[Path], on_change: Callable[[], object]) -> None:
        self._roots = set(map(str, folders))
        self._on_change = on_change
        self._loop = asyncio.get_running_loop()
        self._folders: dict[int, str] = {}
        self._closed_to_us: set[str] = set()
        self._changed: set[str] = set()
        self._alarm: asyncio.TimerHandle | None = None
        self._latest_alarm = 0.0
        self._moves = 0
        self.broken = False
        try:
            self._inotify = INotify()
            try:
                for root in self._roots:
                    self._watch_tree(root)
            except OSError:
                self._inotify.close()
                raise
        except OSError as error:
            raise OSError(SHORTAGES.get(error.errno or 0, error)) from None
        self._loop.add_reader(self._inotify, self._gather)

    def take(self) -> set[str] | None:
        self._read()
        self._silence()
        changed, self._changed, self._moves = self._changed, set(), 0
        return None if self.broken else changed

    def _watch_tree(self, top: str) -> None:
        """A folder is listed after its watch is set, so whatever is put in it is either listed or reported."""
        pending = [top]
        while pending:
            folder = pending.pop()
            try:
                self._folders[self._inotify.add_watch(folder, WANTED)] = folder
                with os.scandir(folder) as found:
                    entries = {entry.name: entry for entry in found}
                if folder in self._roots or entries.keys().isdisjoint(SELF_DECLARED):
                    inner = (entry.path for entry in entries.values() if entry.is_dir(follow_symlinks=False))
                    pending += filter(_is_of_interest, inner)
            except PermissionError:
                self._closed_to_us.add(folder)
            except OSError as error:
                if error.errno not in (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG):
                    raise

    def _forget_tree(self, top: str) -> None:
        self._moves += 1
        self.broken |= self._moves > MOST_MOVES
        for watch, folder in list(self._folders.items()):
            if f"{folder}/".startswith(f"{top}/"):
                self.broken |= self._folders.pop(watch) in self._roots
                with suppress(OSError):
                    self._inotify.rm_watch(watch)

    def _read(self) -> bool:
        """Returns whether there is something to take in."""
        try:
            return any(list(map(self._follow, self._inotify.read(timeout=0)))) or self.broken
        except OSError:
            self.broken = True
            return True

    def _follow(self, event: Event) -> bool:
        self.broken |= bool(event.mask & (flags.Q_OVERFLOW | flags.UNMOUNT))
        if event.mask & flags.IGNORED:
            self.broken |= self._folders.pop(event.wd, None) in self._roots
        if self.broken or not event.name or event.wd not in self._folders:
            return False
        path = os.path.join(self._folders[event.wd], event.name)
        if event.mask & flags.ISDIR:
            if event.mask & flags.ATTRIB and path not in self._closed_to_us:
                return False
            self._closed_to_us.discard(path)
            if event.mask & flags.MOVED_FROM:
                self._forget_tree(path)
            elif not event.mask & flags.DELETE and _is_of_interest(path):
                self._watch_tree(path)
        elif event.name in SELF_DECLARED and event.mask & (flags.DELETE | flags.MOVED_FROM):
            self._watch_tree(self._folders[event.wd])
        self._changed.add(path)
        return bool(event.mask & (FINISHED | flags.ISDIR))

    def _gather(self) -> None:
        if not self._read():
            return
        now = self._loop.time()
        if not self._alarm:
            self._latest_alarm = now + LONGEST_GATHERING_SECONDS
        if now < self._latest_alarm:
            self._silence()
            self._alarm = self._loop.call_later(QUIET_SECONDS, self._ring)

    def _ring(self) -> None:
        self._alarm = None
        self._on_change()

    def _silence(self) -> None:
        if self._alarm:
            self._alarm.cancel()
            self._alarm = None

    def close(self) -> None:
        self._silence()
        self._loop.remove_reader(self._inotify)
        self._inotify.close()


def _is_of_interest(folder: str) -> bool:
    return os.path.basename(folder) not in DEPENDENCY_FOLDERS and not folder.endswith(".git/objects")
