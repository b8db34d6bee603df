"""A quick look at a repository's branches and checkouts, which tells whether anything needs working out again."""

import asyncio
import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from crosswire.git.checkouts import ON_DISK, Checkout, Checkouts, all_checkouts, depth_of, folders_above
from crosswire.git.memo import key_of
from crosswire.git.objects import MAX_CHANGED_FILES, FileChange
from crosswire.git.refs import LIVE_SECONDS, Refs, read_refs
from crosswire.git.run import Git, GitError
from crosswire.vault.scan import DEPENDENCY_FOLDERS, stamp_of

CHECKOUTS_AT_ONCE = 4
MAX_UNTRACKED = 2000


@dataclass
class Glance:
    """All that a survey depends on, and quick to get. Equal keys mean equal surveys."""

    root: Path
    refs: Refs
    checkouts: list[tuple[Checkout, list[FileChange]]]
    key: bytes

    @property
    def is_alone(self) -> bool:
        """With no live branch and no second checkout, nothing can collide."""
        return not (self.refs.branches or self.checkouts)


async def glance_at(root: Path, states: Checkouts) -> Glance:
    now = time.time()
    refs, folders = await read_refs(Git(root), now), all_checkouts(root)
    if not (refs.branches or len(folders) > 1):
        folders = []
    turns = asyncio.Semaphore(CHECKOUTS_AT_ONCE)

    async def state(folder: Path) -> Checkout | None:
        # A worktree that is being added or removed, or is broken, must not hide the others.
        async with turns:
            with suppress(*([GitError] if folder != root else [])):
                return await states.state(folder)
        return None

    checkouts, stamps = [], []
    for checkout in await asyncio.gather(*map(state, folders)):
        if checkout and checkout.head and not checkout.in_operation:
            edits = edits_in(checkout) if len(checkout.edits) <= MAX_CHANGED_FILES else []
            times = [_last_change(checkout.root, each.path) for each in edits]
            if all(now - info.st_mtime > LIVE_SECONDS for info in times if info):
                edits = []
            checkouts.append((checkout, edits))
            stamps.append(
                (str(checkout.root), checkout.head, checkout.branch, edits, [e and stamp_of(e) for e in times])
            )
    return Glance(root, refs, checkouts, key_of(str(root), refs, stamps, depth_of(root)))


def edits_in(checkout: Checkout) -> list[FileChange]:
    """Untracked hidden files are the settings and leavings of tools, which every worktree has."""
    new = [
        FileChange(path, path, "", ON_DISK)
        for path in sorted(checkout.untracked - checkout.edits.keys())
        if not any(part.startswith(".") or part in DEPENDENCY_FOLDERS for part in path.split("/"))
    ]
    return [*checkout.edits.values(), *new[:MAX_UNTRACKED]]


def _last_change(root: Path, path: str) -> os.stat_result | None:
    """Of a deleted file, that of the nearest folder that is left."""
    for place in (path, *folders_above(path), ""):
        with suppress(OSError):
            return os.lstat(os.path.join(root, place))
    return None
