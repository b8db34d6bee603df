"""The main checkout and the linked worktrees of a repository, and what is uncommitted in each."""

import asyncio
import os
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from crosswire.git.objects import MAX_FILE_BYTES, FileChange, blob_id
from crosswire.git.run import MAX_PATHSPECS, Git, GitError, as_input, is_text
from crosswire.vault.location import common_git_folder, repository_around

# Stands for the blob id of a file as it is on disk.
ON_DISK = "disk"
# While one of these exists, what differs from HEAD is git's doing and nobody's edit.
OPERATIONS = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
SHARED_STATE = ("packed-refs", "reftable", "config", "info", "shallow")
# A change of one of these bears on other paths than its own.
FAR_REACHING = frozenset({".git", ".gitignore", ".gitattributes"})
LONGEST_SWITCH_SECONDS = 30


def own_git_folder(root: Path) -> Path:
    try:
        return (root / (root / ".git").read_text("utf-8").removeprefix("gitdir:").strip()).resolve()
    except (OSError, ValueError):
        return root / ".git"


def shared_git_folder(root: Path) -> Path:
    return common_git_folder(root) or own_git_folder(root)


def depth_of(root: Path) -> bytes:
    """Where a shallow clone's history ends. Deepening it changes answers without changing any commit id."""
    try:
        return (shared_git_folder(root) / "shallow").read_bytes()
    except OSError:
        return b""


def all_checkouts(root: Path) -> list[Path]:
    """Of the repository that `root` is a checkout of. A worktree counts only while its folder points back here."""
    shared = shared_git_folder(root)
    found = {root, shared.parent} if shared.name == ".git" else {root}
    for pointer in shared.glob("worktrees/*/gitdir"):
        with suppress(OSError, ValueError):
            folder = (pointer.parent / pointer.read_text("utf-8").strip()).parent.resolve()
            if own_git_folder(folder) == pointer.parent.resolve() and is_text(str(folder)):
                found.add(folder)
    return sorted(found)


def folders_above(path: str) -> Iterator[str]:
    """Nearest first, and without the top."""
    while path := path.rpartition("/")[0]:
        yield path


def read_working_file(file: Path) -> bytes | None:
    """As git would store it, so a link is its target's name. None if it is too large or cannot be read."""
    with suppress(OSError):
        # What is a folder on one branch can be a link out of the checkout on another.
        if Path(os.path.realpath(file.parent)) != file.parent:
            return None
        if file.is_symlink():
            return os.fsencode(os.readlink(file))
        if file.is_file() and file.stat().st_size <= MAX_FILE_BYTES:
            return file.read_bytes()
    return None


@dataclass
class Checkout:
    """`head` is empty before the first commit, and `branch` when HEAD is detached."""

    root: Path
    head: str = ""
    branch: str = ""
    # Against HEAD, staged or not, by present path.
    edits: dict[str, FileChange] = field(default_factory=dict)
    untracked: set[str] = field(default_factory=set)
    # Ignored files and folders, and repositories nested in this one.
    passed_over: set[str] = field(default_factory=set)
    in_operation: bool = False

    def passes_over(self, path: str) -> bool:
        return path in self.passed_over or not self.passed_over.isdisjoint(folders_above(path))

    def is_clean(self, path: str) -> bool:
        return not (path in self.edits or path in self.untracked or self.passes_over(path))


async def read_checkout(root: Path, paths: Collection[str] = ()) -> Checkout:
    """Given paths, it has only what lies at and below them."""
    git, own = Git(root), own_git_folder(root)
    while _is_being_rewritten(own):
        await asyncio.sleep(0.05)
    checkout = Checkout(root, in_operation=any((own / name).exists() for name in OPERATIONS))
    options = ["-z", "--branch", "--no-ahead-behind"]
    # People turn this off where listing the rest would take minutes, as in a home folder kept in git.
    if dict(await git.settings()).get("status.showuntrackedfiles") not in ("no", "false"):
        options += ["--untracked-files=all", "--ignored=matching"]
    unstaged = set()
    try:
        fields = iter(await git.fields("status", *options, "--renames", "--", *paths))
    except GitError:
        # Looking for renames takes contents, which a partial clone may lack.
        fields = iter(await git.fields("status", *options, "--no-renames", "--", *paths))
    for entry in fields:
        kind, _, rest = entry.partition(" ")
        if kind == "#":
            name, _, value = rest.partition(" ")
            if name == "branch.oid" and value != "(initial)":
                checkout.head = value
            elif name == "branch.head" and value != "(detached)" and is_text(value):
                checkout.branch = value
        elif kind == "!" or (kind == "?" and rest.endswith("/")):
            checkout.passed_over.add(rest.removesuffix("/"))
        elif kind == "?" and is_text(rest):
            checkout.untracked.add(rest)
        elif kind in "12u":
            *about, path = rest.split(" ", {"1": 7, "2": 8, "u": 9}[kind])
            origin = next(fields) if kind == "2" else path
            old, mode = (about[7], about[5]) if kind == "u" else (about[5], about[4])
            change = FileChange(origin, path, blob_id(old), ON_DISK if int(mode) else "")
            if is_text(origin + path) and (change.old or change.new):
                checkout.edits[path] = change
                if about[0] == ".M":
                    unstaged.add(path)
    for path in await _filtered(git, unstaged):
        del checkout.edits[path]
    return checkout


def _is_being_rewritten(git_folder: Path) -> bool:
    """Midway through a switch or a pull, git's work would pass for edits. Until it is done, its lock is empty."""
    with suppress(OSError):
        lock = (git_folder / "index.lock").stat()
        return not lock.st_size and abs(time.time() - lock.st_mtime) < LONGEST_SWITCH_SECONDS
    return False


async def _read_again(known: Checkout, changed: set[str]) -> Checkout:
    """Git looks only at the changed paths, and at both ends of renames, which it could not pair otherwise."""
    paths = changed.union(*((each.origin, each.path) for each in known.edits.values() if each.origin != each.path))
    if len(paths) > MAX_PATHSPECS:
        return await read_checkout(known.root)

    def is_elsewhere(path: str) -> bool:
        return paths.isdisjoint((path, *folders_above(path)))

    checkout = await read_checkout(known.root, paths)
    kept = {path: edit for path, edit in known.edits.items() if is_elsewhere(path)}
    checkout.edits = dict(sorted((kept | checkout.edits).items()))
    checkout.untracked.update(filter(is_elsewhere, known.untracked))
    checkout.passed_over.update(filter(is_elsewhere, known.passed_over))
    return checkout


async def _filtered(git: Git, paths: set[str]) -> list[str]:
    """Without its filter, as that of Git LFS, a file that was merely touched looks changed."""
    return [path for path, name in (await attribute(git, "filter", paths)).items() if name != "unset"]


async def attribute(git: Git, name: str, paths: set[str]) -> dict[str, str]:
    """Its value for each path that has one."""
    if not paths:
        return {}
    fields = await git.fields("check-attr", "-z", "--stdin", name, stdin=as_input(paths, "\0"))
    return {path: value for path, value in zip(fields[::3], fields[2::3], strict=True) if value != "unspecified"}


class Checkouts:
    """Remembers each checkout's state, and asks git again about what has changed since."""

    def __init__(self) -> None:
        self._states: dict[Path, Checkout] = {}
        # The working files that have changed since git was last asked. A checkout with no entry must be read whole.
        self._changed: dict[Path, set[str]] = {}
        self._reading: defaultdict[Path, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def state(self, root: Path) -> Checkout:
        async with self._reading[root]:
            known, changed = self._states.get(root), self._changed.get(root)
            if known and not changed:
                return known
            self._changed[root] = set()
            try:
                checkout = await (_read_again(known, changed) if known and changed else read_checkout(root))
            except BaseException:
                self._forget(root)
                raise
            if root in self._changed:
                self._states[root] = checkout
            return checkout

    def _forget(self, root: Path) -> None:
        self._states.pop(root, None)
        self._changed.pop(root, None)

    def note_changes(self, paths: set[Path] | None) -> None:
        for root, changed in list(self._changed.items()):
            checkout = self._states.get(root) or Checkout(root)
            changed.update(path for path in working_files_in(root, paths or set()) if not checkout.passes_over(path))
            if paths is None or _is_upset(checkout, paths) or any(map(_reaches_far, changed)):
                self._forget(root)

    def are_concerned(self, folders: Iterable[Path], paths: set[Path]) -> bool:
        """Whether the paths hold git's own state, or files that it does not ignore, for the checkouts of `folders`."""
        return any(
            git_state_in(shared_git_folder(root), paths)
            or not all(map((self._states.get(root) or Checkout(root)).passes_over, working_files_in(root, paths)))
            for root in set(filter(None, map(repository_around, folders)))
        )


def within(folder: Path, paths: set[Path]) -> list[str]:
    """Those of the paths that are the folder or lie in it, relative to it."""
    top = os.path.join(folder, "")
    inside = (text for path in paths if (text := f"{path}{os.sep}").startswith(top))
    return [text[len(top) : -1].replace(os.sep, "/") for text in inside]


def git_state_in(folder: Path, paths: set[Path]) -> list[str]:
    """The changed files of a git folder that can change an answer."""
    idle = ("objects", "logs", "sharedindex", "lfs", "FETCH_HEAD")
    return [
        path
        for path in within(folder, paths)
        if not (path.endswith(".lock") or path.startswith(idle) or "/sharedindex." in path)
    ]


def working_files_in(root: Path, paths: set[Path]) -> list[str]:
    return [path for path in within(root, paths) if not path.startswith(".git/")]


def _reaches_far(path: str) -> bool:
    return not path or not FAR_REACHING.isdisjoint(path.split("/"))


def _is_upset(checkout: Checkout, paths: set[Path]) -> bool:
    """Whether its index, its branch or the repository's settings are among the paths."""
    own, shared = (git_state_in(folder(checkout.root), paths) for folder in (own_git_folder, shared_git_folder))
    return any(not path.startswith(("refs", "worktrees")) for path in own) or any(
        path.startswith((f"refs/heads/{checkout.branch}", *SHARED_STATE)) for path in shared
    )
