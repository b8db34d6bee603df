"""Which of a branch's changes a trunk has yet to get. A squash or a rebase leaves no ancestry to go by."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from crosswire.git.lineage import Lineage
from crosswire.git.memo import Memo
from crosswire.git.objects import (
    MAX_CHANGED_FILES,
    Commit,
    FileChange,
    list_changes,
    list_changes_with_renames,
    list_commits,
    read_blobs,
)
from crosswire.git.pace import Pace
from crosswire.git.renames import trunk_names
from crosswire.git.run import Git

MAX_TRUNK_COMMITS = 5000
MAX_VERSIONS_COMPARED = 50
BLOBS_AT_ONCE = 500
# Two machines' clocks may disagree about which commit came first.
CLOCK_SKEW_SECONDS = 3600
HAS_WORDS = re.compile(rb"\w")


class TrunkCommit(NamedTuple):
    commit: Commit
    blobs: dict[str, str]


async def unlanded_changes(
    git: Git, lineages: dict[str, Lineage], trunks: list[str], pace: Pace
) -> dict[str, list[FileChange]]:
    """For each tip, its own changes that no trunk has."""
    if not lineages:
        return {}
    changes = await _own_changes(git, lineages)
    histories = [await _history(git, trunk, min(map(_began, lineages.values()))) for trunk in trunks]
    files = {
        tip: {each.path for each in found if each.old and each.origin == each.path} for tip, found in changes.items()
    }
    renamed = await trunk_names(git, files, trunks, Memo({}))
    doubtful: defaultdict[FileChange, set[str]] = defaultdict(set)
    async for tip, lineage in pace(lineages.items()):
        since = [each for history in histories for each in reversed(_since(history, lineage))]
        if renamed[tip]:
            since = [_under_old_names(each, renamed[tip]) for each in since]
        if any(_is_squash_of(lineage, changes[tip], each) for each in since):
            changes[tip] = []
        versions: defaultdict[str, list[str]] = defaultdict(list)
        paths = {change.path for change in changes[tip]}
        for each in since:
            for path in each.blobs.keys() & paths:
                versions[path].append(each.blobs[path])
        changes[tip] = [change for change in changes[tip] if change.new not in versions[change.path]]
        for change in changes[tip]:
            if change.new and versions[change.path]:
                doubtful[change].update(versions[change.path][-MAX_VERSIONS_COMPARED:])
    landed = await _contained(git, doubtful, pace)
    return {tip: [change for change in found if change not in landed] for tip, found in changes.items()}


async def _own_changes(git: Git, lineages: dict[str, Lineage]) -> dict[str, list[FileChange]]:
    differences = await list_changes_with_renames(git, [f"{tip} {each.base}" for tip, each in lineages.items()])
    changes = dict(zip(lineages, differences, strict=True))
    mixed = [(tip, commit.id) for tip, each in lineages.items() if each.mixed for commit in each.commits]
    touched: defaultdict[str, set[str]] = defaultdict(set)
    for (tip, _), found in zip(mixed, await list_changes(git, [commit for _, commit in mixed]), strict=True):
        touched[tip].update(change.path for change in found)
    own = {
        tip: [each for each in found if each.path in touched[tip]] if lineages[tip].mixed else found
        for tip, found in changes.items()
    }
    return {tip: found if len(found) <= MAX_CHANGED_FILES else [] for tip, found in own.items()}


def _began(lineage: Lineage) -> int:
    return min(min(each.authored, each.time) for each in lineage.commits) - CLOCK_SKEW_SECONDS


async def _history(git: Git, trunk: str, since: int) -> list[TrunkCommit]:
    """Newest first. A merge stands for all that it brought."""
    options = ("--first-parent", f"--max-age={max(since, 0)}", f"--max-count={MAX_TRUNK_COMMITS}")
    commits = await list_commits(git, [trunk], *options)
    changes = await list_changes(git, [" ".join((each.id, *each.parents[:1])) for each in commits])
    return [
        TrunkCommit(commit, {change.path: change.new for change in changed})
        for commit, changed in zip(commits, changes, strict=True)
    ]


def _since(history: list[TrunkCommit], lineage: Lineage) -> list[TrunkCommit]:
    began = _began(lineage)
    return list(takewhile(lambda each: each.commit.id != lineage.base and each.commit.time >= began, history))


def _under_old_names(each: TrunkCommit, names: dict[str, str]) -> TrunkCommit:
    """A merge takes a branch's change to wherever the trunk has moved the file."""
    return each._replace(blobs=each.blobs | {old: each.blobs[new] for old, new in names.items() if new in each.blobs})


def _is_squash_of(lineage: Lineage, changes: Sequence[FileChange], candidate: TrunkCommit) -> bool:
    """A squash that was edited on its way in is known by its message, which quotes the branch's commits."""
    message = candidate.commit.message
    if not all(change.path in candidate.blobs for change in changes):
        return False
    if lineage.commits[0].id in message:
        return True
    # One subject alone could be anybody's "Fix tests".
    subjects = {each.subject for each in lineage.commits}
    return len(subjects) > 1 and subjects <= {line.strip(" *-") for line in message.splitlines()}


async def _contained(git: Git, doubtful: dict[FileChange, set[str]], pace: Pace) -> set[FileChange]:
    """The changes whose added and removed lines were all added and removed in one of the trunk's versions too."""
    landed = set()
    pending = sorted(doubtful, key=lambda change: change.path)
    while pending:
        batch, blobs = [], set[str]()
        while pending and len(blobs) < BLOBS_AT_ONCE:
            batch.append(change := pending.pop())
            blobs |= {change.old, change.new, *doubtful[change]}
        contents = await read_blobs(git, blobs)
        lines = {blob: Counter(content.splitlines()) async for blob, content in pace(contents.items())}
        async for change in pace(batch):
            if change.old in lines and change.new in lines:
                versions = [lines[blob] for blob in doubtful[change] if blob in lines]
                if _is_among(lines[change.old], lines[change.new], versions):
                    landed.add(change)
    return landed


def _is_among(old: Counter[bytes], new: Counter[bytes], versions: list[Counter[bytes]]) -> bool:
    # Blank lines and brackets come and go with everyone's changes.
    added, removed = ([line for line in each if HAS_WORDS.search(line)] for each in (new - old, old - new))
    return bool(added or removed) and any(
        all(version[line] >= new[line] for line in added) and all(version[line] <= new[line] for line in removed)
        for version in versions
    )
