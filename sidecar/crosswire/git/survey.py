"""The strands of work in a repository: each live branch or worktree, with what it changes."""

import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from crosswire.git.checkouts import depth_of, own_git_folder
from crosswire.git.glance import Glance
from crosswire.git.landed import unlanded_changes
from crosswire.git.lineage import Lineage, trace_lineages
from crosswire.git.memo import Memo, key_of
from crosswire.git.objects import Commit, FileChange
from crosswire.git.pace import Pace
from crosswire.git.refs import LIVE_SECONDS
from crosswire.git.renames import trunk_names
from crosswire.git.run import Git


@dataclass(eq=False)
class Strand:
    """`id` is `branch:NAME`, or `worktree:FOLDER` for a checkout that is on a trunk or on no branch."""

    id: str
    tip: str
    # As git shows it, such as `origin/fix`.
    branch: str = ""
    checkout: Path | None = None
    is_main_checkout: bool = False
    commits: list[Commit] = field(default_factory=list)
    # By the path that each file had before, or that a trunk has given it since.
    changes: dict[str, FileChange] = field(default_factory=dict)
    uncommitted: set[str] = field(default_factory=set)
    # The ids of the strands that it is stacked on, or that are stacked on it.
    kin: set[str] = field(default_factory=set)

    @property
    def name(self) -> str:
        return self.id.partition(":")[2]


async def survey(glance: Glance, memo: Memo, pace: Pace) -> list[Strand]:
    git, refs = Git(glance.root), glance.refs
    strands, edits = _strands(glance)
    tips, trunks, depth = {each.id: each.tip for each in strands.values()}, refs.trunk_tips, depth_of(glance.root)
    key = key_of("lineages", list(tips.items()), trunks, refs.release_tips, depth)
    if (lineages := memo.get(key, dict[str, Lineage])) is None:
        lineages = memo.put(key, await trace_lineages(git, tips, trunks, refs.release_tips, pace))

    working = {tips[name]: lineage for name, lineage in lineages.items() if lineage.commits and lineage.base}
    keys = {tip: key_of("unlanded", tip, lineage.base, trunks, depth) for tip, lineage in working.items()}
    committed = {tip: known for tip in working if (known := memo.get(keys[tip], list[FileChange])) is not None}
    unknown = {tip: lineage for tip, lineage in working.items() if tip not in committed}
    for tip, changes in (await unlanded_changes(git, unknown, trunks, pace)).items():
        committed[tip] = memo.put(keys[tip], changes)

    async for name, lineage in pace(lineages.items()):
        strand = strands[name]
        own = committed.get(strand.tip, []) if lineage.commits else []
        strand.commits = lineage.commits if own else []
        if name in edits and not edits[name] and not any(time.time() - c.time < LIVE_SECONDS for c in strand.commits):
            own = []
        strand.changes = _combined(own, edits.get(name, []))
        strand.uncommitted = {edit.path for edit in edits.get(name, [])}
        for other in lineage.stacked_on:
            strand.kin.add(other)
            strands[other].kin.add(name)
    bases = {strands[name]: lineage.base for name, lineage in lineages.items() if lineage.base}
    await _follow_renames(git, bases, trunks, memo)
    return [strand for strand in strands.values() if strand.changes]


async def _follow_renames(git: Git, bases: dict[Strand, str], trunks: list[str], memo: Memo) -> None:
    """So that strands from before and after a trunk renamed a file meet at its new name."""
    files: defaultdict[str, set[str]] = defaultdict(set)
    for strand, base in bases.items():
        files[base].update(path for path, change in strand.changes.items() if change.old)
    names = await trunk_names(git, files, trunks, memo)
    for strand, base in bases.items():
        for old, new in names[base].items():
            if old in strand.changes and new not in strand.changes:
                strand.changes[new] = strand.changes.pop(old)


def _strands(glance: Glance) -> tuple[dict[str, Strand], dict[str, list[FileChange]]]:
    """Still without their changes; and the uncommitted edits of those that are checked out."""
    refs = glance.refs
    strands = {f"branch:{each.name}": Strand(f"branch:{each.name}", each.tip, each.shown) for each in refs.branches}
    edits = {}
    for checkout, changes in glance.checkouts:
        if checkout.branch in refs.release_lines:
            continue
        name, own = f"branch:{checkout.branch}", own_git_folder(checkout.root)
        is_main = not (own / "commondir").exists()
        if not checkout.branch or checkout.branch in refs.trunks or name in edits:
            name = f"worktree:{'.' if is_main else own.name}"
        strand = strands.setdefault(name, Strand(name, checkout.head))
        if name.startswith("branch:") and (changes or not strand.branch):
            # Edits apply to what is checked out, even if the remote twin is further on.
            strand.tip, strand.branch = checkout.head, checkout.branch
        strand.checkout, strand.is_main_checkout = checkout.root, is_main
        edits[name] = changes
    return strands, edits


def _combined(committed: list[FileChange], edits: list[FileChange]) -> dict[str, FileChange]:
    by_path = {change.path: change for change in committed}
    for edit in edits:
        earlier = by_path.pop(edit.origin, edit)
        by_path[edit.path] = FileChange(earlier.origin, edit.path, earlier.old, edit.new)
    return {
        change.origin: change for change in by_path.values() if change.old != change.new or change.origin != change.path
    }
