"""Live branches or worktrees that change one file, or a file that other work claims.

Files with the same contenders make one finding.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from crosswire.conflicts.base import finding_id, subject
from crosswire.conflicts.phrases import called, listed, names, shortened
from crosswire.git.checkouts import ON_DISK
from crosswire.git.merging import Pair, Side
from crosswire.git.survey import Strand
from crosswire.graph.order import Ordering
from crosswire.graph.ties import with_relatives
from crosswire.graph.view import GraphView
from crosswire.protocol.findings import Finding, Subject
from crosswire.store.work import Claim

# The work that each strand is tied to.
Ties = dict[Strand, set[str]]


@dataclass
class Contest:
    """`file` is relative to the code folder. `rivals` change it independently, and `claims` are others' on it."""

    file: str
    sides: list[Side] = field(default_factory=list)
    rivals: list[Side] = field(default_factory=list)
    claims: dict[str, Claim] = field(default_factory=dict)
    conflict: Pair | None = None

    @property
    def contenders(self) -> tuple[str, ...]:
        return *(side.strand.id for side in self.sides), *sorted(self.claims)


def are_rivals(one: Side, other: Side) -> bool:
    if other.strand.id in one.strand.kin:
        return False
    return (one.version, one.change.path) != (other.version, other.change.path) or one.version == ON_DISK


def is_trespass(graph: GraphView, ties: Ties, strand: Strand, claimant: str, homes: Sequence[Strand]) -> bool:
    """Whether a strand that changes a claimed file is known not to do the claimant's work, which is in `homes`."""
    if any(home is strand or home.id in strand.kin for home in homes):
        return False
    # A follow-up often bears the name of finished work, and may well be the claimant's.
    if all(graph.standing(work).finished for work in ties[strand]):
        return bool(homes)
    if claimant in with_relatives(graph, ties[strand]):
        return False
    # As for overlaps: work that waits its turn is in no one's way.
    units = {each for work in ties[strand] for each in graph.members(work) if graph.standing(each).unit}
    if graph.standing(claimant).in_progress or homes or not units:
        return True
    ordering = Ordering(graph, [claimant, *units])
    return all(ordering.has_rival(each, ordering.mask([claimant])) for each in units)


def place_of(strand: Strand, root: Path) -> str:
    if not strand.checkout or strand.is_main_checkout:
        return "the main checkout"
    nearby = strand.checkout.is_relative_to(root.parent)
    return f"worktree {Path(os.path.relpath(strand.checkout, root) if nearby else strand.checkout).as_posix()}"


def name_of(strand: Strand, root: Path) -> str:
    return f"branch {strand.branch}" if strand.branch else place_of(strand, root)


def finding(graph: GraphView, ties: Ties, root: Path, scope: str, contests: list[Contest]) -> Finding:
    """`scope` tells apart the findings of different repositories."""
    lead = next((each for each in contests if each.conflict), contests[0])
    files, claimants = [each.file for each in contests], sorted(lead.claims)
    strands = [side.strand for side in lead.sides]
    if lead.conflict:
        strands.sort(key=lambda strand: all(side.strand is not strand for side in lead.conflict or ()))

    verb = {1: "changes", 2: "both change"}.get(len(strands), "all change")
    message = f"{_introduced(graph, ties, root, strands)} {verb} {listed(files)}"
    if claimants:
        active = " (in progress)" if len(claimants) == 1 and graph.standing(claimants[0]).in_progress else ""
        message += f", which {names(graph, claimants)}{active} {'claims' if len(claimants) == 1 else 'claim'}"
    if lead.conflict:
        pair = [name_of(side.strand, root) for side in lead.conflict]
        same_pair = [each.file for each in contests if _strands_of(each.conflict) == _strands_of(lead.conflict)]
        where = f" in {listed(same_pair)}" if len(files) > 1 else ""
        message += f". Merging {'them' if len(strands) == 2 else listed(pair)} would conflict{where}"
        suggestion = "Agree on whose version stays, then merge that one first and rebase the other on it."
    elif any(each.rivals for each in contests):
        suggestion = "Git finds no conflict so far. Agree on who changes what, or merge one soon and rebase the rest."
        suggestion = suggestion.replace("the rest", "the other") if len(strands) == 2 else suggestion
    else:
        suggestion = f"Leave this change to {names(graph, claimants, 'or')}, or agree on which goes first."

    sides = {side.strand: side for side in lead.sides}
    tied = dict.fromkeys(work for strand in strands for work in sorted(ties[strand]) if work not in lead.claims)
    subjects = [
        *(_subject(sides[strand], lead.file, root) for strand in strands),
        *(subject(graph, each, lead.claims[each].path, lead.claims[each].line) for each in claimants),
        *(subject(graph, each) for each in tied),
    ]
    return Finding(
        finding_id("branch_contention", scope, *files),
        "branch_contention",
        "critical" if lead.conflict else "warning",
        f"{message[0].upper()}{message[1:]}.",
        suggestion,
        subjects,
        files,
    )


def _strands_of(pair: Pair | None) -> set[Strand]:
    return {side.strand for side in pair or ()}


def _introduced(graph: GraphView, ties: Ties, root: Path, strands: list[Strand]) -> str:
    """`branches a (T-1) and b`, or `branch a and the main checkout`."""
    plural = len(strands) > 1 and all(strand.branch for strand in strands)

    def introduced(strand: Strand) -> str:
        name = strand.branch if plural else name_of(strand, root)
        work = ", ".join(called(graph, each) for each in sorted(ties[strand])[:2])
        return f"{name} ({work})" if work and work != strand.branch else name

    return "branches " * plural + listed(list(map(introduced, strands)))


def _subject(side: Side, file: str, root: Path) -> Subject:
    strand, change = side.strand, side.change
    done = "deleted" if not change.new else "added" if not change.old else "changed"
    if change.origin != change.path:
        done = f"renamed to {change.path}"
    if change.path in strand.uncommitted or not strand.commits:
        evidence = f"{done} in {place_of(strand, root)}, not yet committed"
    else:
        where = f"on {strand.branch}" if strand.branch else f"in {place_of(strand, root)}"
        evidence = f"{done} {where}, last commit “{shortened(strand.commits[0].subject)}”"
    line = max(min(side.spans[0]), 1) if side.spans else 1
    return Subject(strand.id, file, line, name_of(strand, root), evidence=evidence, origin="repository")
