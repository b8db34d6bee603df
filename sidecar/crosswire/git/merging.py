"""Whether two strands' changes to a file would conflict. Git merges copies in a temporary folder."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

from crosswire.git.checkouts import ON_DISK, attribute
from crosswire.git.lines import Span, changed_spans, is_binary, with_plain_line_ends
from crosswire.git.memo import Memo, key_of
from crosswire.git.objects import FileChange, blobs_at, merge_base
from crosswire.git.pace import Pace
from crosswire.git.run import Git
from crosswire.git.survey import Strand
from crosswire.git.versions import Versions

# With more pairs than this on one file, git is asked about those whose changes lie closest.
MAX_PAIRS = 15
# `merge-file` exits with the number of conflicts, up to this.
MOST_CONFLICTS = 127


@dataclass(eq=False)
class Side:
    """One strand's change to a file. `version` is the blob that it ends with, and `spans` are lines of the old one."""

    strand: Strand
    change: FileChange
    version: str
    spans: list[Span] = field(default_factory=list)

    @property
    def differs(self) -> bool:
        """Git also lists a file of which only the mode or the line ends have changed."""
        return (self.version, self.change.path) != (self.change.old, self.change.origin)


Pair = tuple[Side, Side]


class Merger:
    def __init__(self, git: Git, memo: Memo, pace: Pace) -> None:
        self._git = git
        self._memo = memo
        self._pace = pace
        self.versions = Versions(git)
        self._drivers: dict[str, str] = {}

    def side(self, strand: Strand, change: FileChange) -> Side:
        return Side(strand, change, self.versions.id_of(strand, change))

    async def prepare(self, sides: Sequence[Side]) -> None:
        """Fill in the spans, and learn how the files are merged."""
        self._drivers = await attribute(self._git, "merge", {side.change.origin for side in sides})
        unknown = []
        async for side in self._pace(sides):
            if (spans := self._memo.get(_spans_key(side), list[Span])) is None:
                unknown.append(side)
            side.spans = spans or []
        await self.versions.load(blob for side in unknown for blob in (side.change.old, side.version))
        async for side in self._pace(unknown):
            old, new = self.versions.content(side.change.old), self.versions.content(side.version)
            if old is not None and new is not None:
                side.spans = self._memo.put(_spans_key(side), [] if is_binary(old) else changed_spans(old, new))

    async def find_conflict(self, sides: Sequence[Side], are_rivals: Callable[[Side, Side], bool]) -> Pair | None:
        """Some two rivals on one file that git could not merge."""
        asked = 0
        for pair in _closest_first(sides):
            if are_rivals(*pair):
                if await self._conflicts(*pair):
                    return pair
                if (asked := asked + 1) == MAX_PAIRS:
                    break
        return None

    async def _conflicts(self, one: Side, other: Side) -> bool:
        origin = one.change.origin
        if not (one.version and other.version):
            return bool(one.change.old and other.change.old)
        if len({side.change.path for side in (one, other) if side.change.path != side.change.origin}) == 2:
            return True
        driver = self._drivers.get(origin, "text")
        # `union` never conflicts, and a repository's own driver is a program that must not be run.
        if driver not in ("text", "set", "unset", "binary") or ON_DISK in (one.version, other.version):
            return False
        base = one.change.old if one.change.old == other.change.old else await self._common_version(one, other)
        if base is None or len({base, one.version, other.version}) < 3:
            return False
        if driver in ("unset", "binary"):
            return True
        key = key_of("conflict", base, sorted([one.version, other.version]))
        if (known := self._memo.get(key, bool)) is not None:
            return known
        await self.versions.load([one.version, base, other.version])
        contents = [
            each for blob in (one.version, base, other.version) if (each := self.versions.content(blob)) is not None
        ]
        return len(contents) == 3 and self._memo.put(key, await self._merge_fails(contents))

    async def _common_version(self, one: Side, other: Side) -> str | None:
        """The file at the two strands' merge base; None if that is not known."""
        tips, origins = sorted([one.strand.tip, other.strand.tip]), sorted({one.change.origin, other.change.origin})
        key = key_of("common", tips, origins)
        if (known := self._memo.get(key, str)) is not None:
            return known
        if not (base := await merge_base(self._git, *tips)):
            return None
        blob = next(iter((await blobs_at(self._git, base, origins)).values()), "")
        # Both started from a file that their merge base lacks, so it had another name there.
        return None if not blob and one.change.old and other.change.old else self._memo.put(key, blob)

    async def _merge_fails(self, contents: list[bytes]) -> bool:
        if any(map(is_binary, contents)):
            return True
        with tempfile.TemporaryDirectory(prefix="crosswire-") as folder:
            files = [Path(folder, name) for name in ("ours", "base", "theirs")]
            for file, content in zip(files, contents, strict=True):
                file.write_bytes(with_plain_line_ends(content))
            conflicts, _ = await self._git.attempt("merge-file", *map(str, files), ok=range(MOST_CONFLICTS + 1))
        return conflicts > 0


def _spans_key(side: Side) -> bytes:
    return key_of("spans", side.change.old, side.version)


def _closest_first(sides: Sequence[Side]) -> Iterable[Pair]:
    """Each pair once: those with a deleted file, then neighbours in the file by their distance, then the rest."""
    gaps: list[tuple[int, int, int]] = []
    if kept := [index for index, side in enumerate(sides) if side.version]:
        gaps += [(-1, index, kept[0]) for index, side in enumerate(sides) if not side.version]
    reach: tuple[int, int] | None = None
    for first, last, index in sorted((*span, index) for index, side in enumerate(sides) for span in side.spans):
        if reach and reach[1] != index:
            gaps.append((max(first - reach[0], 0), reach[1], index))
        reach = max(reach or (last, index), (last, index))
    nearest = dict.fromkeys((min(one, other), max(one, other)) for _, one, other in sorted(gaps))
    yield from ((sides[one], sides[other]) for one, other in nearest)
    rest = (pair for pair in combinations(range(len(sides)), 2) if pair not in nearest)
    yield from ((sides[one], sides[other]) for one, other in rest)
