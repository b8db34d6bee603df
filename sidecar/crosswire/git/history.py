"""The last commit that touched a path."""

from collections.abc import Collection

from msgspec import Struct

from crosswire.git.checkouts import Checkout, depth_of, folders_above
from crosswire.git.memo import Memo, key_of
from crosswire.git.objects import list_changes, merge_base
from crosswire.git.pace import Pace
from crosswire.git.run import Git, covering

# How many commits to look through at a time. Most notes are found among the first, and nothing past the last.
PAGES = (500, 4_500, 15_000, 30_000)


class Touch(Struct, frozen=True, array_like=True):
    commit: str
    time: int
    # For a folder: nothing but removals happened in it.
    removed: bool


class Known(Struct):
    head: str
    touches: dict[str, Touch | None]


class History:
    """Of a checkout's HEAD. When that has moved forward since the last run, only the new commits are read."""

    def __init__(self, checkout: Checkout, memo: Memo, pace: Pace) -> None:
        self._git = Git(checkout.root)
        self._head = checkout.head
        self._memo = memo
        self._pace = pace
        self._key = key_of("history", str(checkout.root), depth_of(checkout.root))
        self._known = memo.get(self._key, Known) or Known(checkout.head, {})
        self._asked: dict[str, Touch | None] = {}

    async def last_touches(self, paths: Collection[str]) -> dict[str, Touch]:
        """Of those files and folders that ever existed."""
        if not self._head:
            return {}
        await self._advance()
        touches = self._known.touches
        if unknown := set(paths) - touches.keys():
            touches |= dict.fromkeys(unknown) | await self._search(unknown, self._head)
        self._asked |= {path: touches[path] for path in paths}
        self._memo.put(self._key, Known(self._head, self._asked))
        return {path: touch for path in paths if (touch := touches[path])}

    async def _advance(self) -> None:
        before, touches = self._known.head, self._known.touches
        if before == self._head:
            return
        exists = await self._git.run("rev-parse", "-q", "--verify", f"{before}^{{commit}}", ok=(0, 1))
        if exists and await merge_base(self._git, before, self._head) == before:
            for path, touch in (await self._search(set(touches), self._head, f"^{before}")).items():
                # A merged branch can bring a commit that is older than the one known, so that path starts afresh.
                if (known := touches.pop(path)) is None or known.time < touch.time:
                    touches[path] = touch
        else:
            touches = {}
        self._known = Known(self._head, touches)

    async def _search(self, paths: set[str], *revisions: str) -> dict[str, Touch]:
        found: dict[str, Touch] = {}
        skipped = 0
        for size in PAGES:
            if not (wanted := paths - found.keys()):
                break
            options = ("--timestamp", "--date-order", f"--skip={skipped}", f"--max-count={size}")
            commits = [line.split() for line in await self._git.lines("rev-list", *options, *revisions, "--")]
            changes = await list_changes(self._git, [each for _, each in commits], "-c", "--", *covering(wanted))
            async for (time, commit), changed in self._pace(zip(commits, changes, strict=True)):
                removed: dict[str, bool] = {}
                for change in changed:
                    for path in wanted.intersection((change.path, *folders_above(change.path))):
                        removed[path] = removed.get(path, True) and not change.new
                found |= {path: Touch(commit, int(time), gone) for path, gone in removed.items()}
                wanted -= removed.keys()
            if len(commits) < size:
                break
            skipped += size
        return found
