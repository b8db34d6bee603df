"""What became of files and folders that are no longer in a checkout."""

import os
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from crosswire.git.checkouts import Checkout, folders_above, read_working_file
from crosswire.git.history import History
from crosswire.git.lines import with_plain_line_ends
from crosswire.git.memo import Memo, key_of
from crosswire.git.objects import Commit, list_changes_with_renames, list_commits, read_blobs
from crosswire.git.pace import Pace
from crosswire.git.places import MANIFESTS
from crosswire.git.run import Git, as_input, is_text

LONGEST_CHAIN = 20
MAX_UNTRACKED_COMPARED = 200


class Departure(NamedTuple):
    """`commit` is None for an uncommitted one. `successor` is where the file is now, and empty if it is nowhere."""

    commit: Commit | None
    successor: str
    renames: int


class Departures:
    def __init__(self, checkout: Checkout, memo: Memo, pace: Pace) -> None:
        self._checkout = checkout
        self._git = Git(checkout.root)
        self._memo = memo
        self._history = History(checkout, memo, pace)
        self._leaving = {
            each.origin: each for each in checkout.edits.values() if each.origin != each.path or not each.new
        }
        self._emptied = {folder for path in self._leaving for folder in folders_above(path)}
        self._uncommitted_moves: dict[str, str] | None = None

    async def of(self, missing: Collection[str]) -> dict[str, Departure]:
        """For those of the missing paths that git once had, and does not merely ignore now."""
        steps: dict[str, tuple[str, str]] = {}
        pending = set(missing)
        for _ in range(LONGEST_CHAIN):
            if not pending:
                break
            steps |= await self._steps(pending)
            targets = {steps[path][1] for path in pending if path in steps} - {""}
            pending = {path for path in targets - steps.keys() if not self._exists(path)}
        gone = {path for path in missing if path in steps}
        if gone:
            # A generated or private file that was taken out of git is missing from every fresh clone.
            arguments = ("check-ignore", "-z", "--no-index", "--stdin")
            names = as_input((f"./{path}" for path in gone), "\0")
            gone -= {each[2:] for each in await self._git.fields(*arguments, stdin=names, ok=(0, 1, 128))}
        return {path: Departure(await self._commit(steps[path][0]), *self._follow(path, steps)) for path in gone}

    async def held(self, commit: str, path: str) -> bool:
        """Whether a file was there at a commit."""
        key = key_of("held", commit, path)
        if (known := self._memo.get(key, bool)) is not None:
            return known
        return self._memo.put(key, bool(await self._git.run("ls-tree", commit, "--", path)))

    async def projects(self) -> list[str]:
        """The prefix of each folder with a manifest of its own."""
        key = key_of("projects", self._checkout.head)
        if (known := self._memo.get(key, list[str])) is not None:
            return known
        files = await self._git.fields("ls-tree", "-r", "-z", "--name-only", self._checkout.head)
        split = (path.rpartition("/") for path in files if path.endswith(tuple(MANIFESTS)) and is_text(path))
        return self._memo.put(key, sorted({f"{folder}/" for folder, _, name in split if folder and name in MANIFESTS}))

    def _exists(self, path: str) -> bool:
        return os.path.lexists(self._checkout.root / path)

    def _follow(self, path: str, steps: dict[str, tuple[str, str]]) -> tuple[str, int]:
        for renames in range(LONGEST_CHAIN):
            if not (path := steps[path][1] if path in steps else ""):
                return "", renames
            if self._exists(path):
                return path, renames + 1
        return "", LONGEST_CHAIN

    async def _steps(self, paths: set[str]) -> dict[str, tuple[str, str]]:
        """The commit that took each path away, and where to."""
        uncommitted = {path for path in paths if path in self._leaving or path in self._emptied}
        steps = {path: ("", _moved_to(path, await self._moves_on_disk())) for path in uncommitted}
        for path, touch in (await self._history.last_touches(paths - uncommitted)).items():
            if touch.removed and not await self.held(self._checkout.head, path):
                steps[path] = (touch.commit, _moved_to(path, await self._moves_in(touch.commit)))
        return steps

    async def _moves_in(self, commit: str) -> dict[str, str]:
        key = key_of("moves", commit)
        if (known := self._memo.get(key, dict[str, str])) is not None:
            return known
        (changes,) = await list_changes_with_renames(self._git, [commit])
        return self._memo.put(key, {each.origin: each.path for each in changes if each.origin != each.path})

    async def _moves_on_disk(self) -> dict[str, str]:
        """Git sees a move only once it is staged. Before that, it shows as a new file with the old one's content."""
        if self._uncommitted_moves is None:
            moves = {origin: each.path for origin, each in self._leaving.items() if each.new}
            if 0 < len(self._checkout.untracked) <= MAX_UNTRACKED_COMPARED:
                deleted = [each for each in self._leaving.values() if not each.new][:MAX_UNTRACKED_COMPARED]
                contents = await read_blobs(self._git, (each.old for each in deleted))
                origins = {
                    with_plain_line_ends(content): each.origin
                    for each in deleted
                    if (content := contents.get(each.old))
                }
                for path in sorted(self._checkout.untracked):
                    if origin := origins.get(
                        with_plain_line_ends(read_working_file(self._checkout.root / path) or b"")
                    ):
                        moves.setdefault(origin, path)
            self._uncommitted_moves = moves
        return self._uncommitted_moves

    async def _commit(self, commit: str) -> Commit | None:
        if not commit:
            return None
        key = key_of("commit", commit)
        return self._memo.get(key, Commit) or self._memo.put(key, (await list_commits(self._git, [commit], "-1"))[0])


def _moved_to(path: str, moves: dict[str, str]) -> str:
    """For a folder, the one that took most of its files."""
    if path in moves:
        return moves[path]
    tails = ((origin[len(path) :], target) for origin, target in moves.items() if origin.startswith(f"{path}/"))
    folders = Counter(target.removesuffix(tail) for tail, target in tails if target.endswith(tail))
    return folders.most_common(1)[0][0] if folders else ""
