"""Which unmerged commits are each branch's own, where they start, and which branches are stacked on each other."""

from collections import defaultdict
from itertools import combinations

from msgspec import Struct

from crosswire.git.objects import Commit, list_changes, list_commits, merge_base
from crosswire.git.pace import Pace
from crosswire.git.run import Git, as_input

# A branch with more is a second trunk or a fork.
MAX_COMMITS = 2000


class Lineage(Struct, frozen=True):
    # Where its own work starts: on a trunk, or on the branch that it is stacked on.
    base: str
    # Newest first, and without merges.
    commits: list[Commit]
    # Whether it has merged other work in, so that not all of its difference from `base` need be its own.
    mixed: bool
    stacked_on: list[str]


async def trace_lineages(
    git: Git, tips: dict[str, str], trunks: list[str], releases: list[str], pace: Pace
) -> dict[str, Lineage]:
    """For the named tips that lead to a trunk. Of those with the same commits, the first is taken for their owner."""
    if not tips:
        return {}
    unmerged = {each.id: each for each in await list_commits(git, tips.values(), "--topo-order", excluding=trunks)}
    order = {commit: index for index, commit in enumerate(unmerged)}
    released: set[str] = set()
    if releases and unmerged:
        revisions = as_input([*tips.values(), *(f"^{each}" for each in (*trunks, *releases))])
        released = unmerged.keys() - await git.lines("rev-list", "--stdin", stdin=revisions)
    reach = {name: _reachable(tip, unmerged) async for name, tip in pace(tips.items())}
    owners: dict[str, str] = {}
    lineages = {}
    # A branch that another is stacked on has fewer commits, so it takes its own first.
    async for name in pace(sorted(reach, key=lambda name: len(reach[name]))):
        if len(reach[name]) > MAX_COMMITS or released & reach[name]:
            continue
        own = [unmerged[each] for each in sorted(reach[name] - owners.keys(), key=order.__getitem__)]
        starts = sorted({parent for each in own for parent in each.parents} - {each.id for each in own})
        if own and not starts:
            continue
        stacked_on = sorted({owners[each] for each in reach[name] if each in owners})
        owners |= {each.id: name for each in own}
        base = await merge_base(git, tips[name], *starts) if len(starts) > 1 else starts[0] if own else tips[name]
        lineages[name] = Lineage(base, [each for each in own if len(each.parents) == 1], len(starts) > 1, stacked_on)
    await _join_rewritten(git, lineages)
    return lineages


async def _join_rewritten(git: Git, lineages: dict[str, Lineage]) -> None:
    """When a branch is rebased or amended, those stacked on it still start with an old copy of its first commit."""
    alike: defaultdict[tuple[int, str], list[str]] = defaultdict(list)
    firsts = {name: lineage.commits[-1] for name, lineage in lineages.items() if lineage.commits}
    for name, first in firsts.items():
        alike[first.authored, first.subject].append(name)
    suspects = [name for names in alike.values() if len(names) > 1 for name in names]
    changes = dict(zip(suspects, await list_changes(git, [firsts[name].id for name in suspects]), strict=True))
    for one, other in (pair for names in alike.values() for pair in combinations(names, 2)):
        # A script can make different commits with one message in one second.
        if firsts[one].time != firsts[other].time or changes[one] == changes[other]:
            lineages[other].stacked_on.append(one)


def _reachable(tip: str, commits: dict[str, Commit]) -> set[str]:
    seen: set[str] = set()
    pending = [tip]
    while pending and len(seen) <= MAX_COMMITS:
        if (commit := pending.pop()) in commits and commit not in seen:
            seen.add(commit)
            pending += commits[commit].parents
    return seen
