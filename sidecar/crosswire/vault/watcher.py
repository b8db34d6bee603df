"""Hearing of changes on disk, with a way to be sure that none is still on its way."""

import sys
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Protocol

# Events are gathered until a moment of quiet, so that a half-written file or a checkout is rarely seen midway.
QUIET_SECONDS = 0.01
LONGEST_GATHERING_SECONDS = 0.5


class Watcher(Protocol):
    """One that is `broken` may have missed anything, and is to be replaced."""

    broken: bool

    def take(self) -> set[str] | None:
        """The absolute paths that changed up to now, or None if that is not known for sure."""

    def close(self) -> None: ...


def watch(folders: Collection[Path], scratch: Path, on_change: Callable[[], object]) -> Watcher:
    """`on_change` is called on the running loop. Raises OSError or RuntimeError if the folders cannot be watched."""
    if sys.platform == "linux":
        from crosswire.vault.inotify_watcher import InotifyWatcher

        return InotifyWatcher(folders, on_change)
    from crosswire.vault.tree_watcher import TreeWatcher

    return TreeWatcher(folders, scratch, on_change)
