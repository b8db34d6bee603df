"""Unfinished tasks here and in other people's vaults that change the same file."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from crosswire.conflicts.base import Review, finding_id
from crosswire.conflicts.phrases import listed, sentence, shortened
from crosswire.conflicts.team_roster import HERE, Copy, Roster
from crosswire.graph.claims import claims_covering
from crosswire.graph.order import Ordering
from crosswire.graph.view import GraphView, label, type_of
from crosswire.protocol.base import Severity, rank
from crosswire.protocol.findings import Finding
from crosswire.store.findings import Filed
from crosswire.store.team_work import Source
from crosswire.store.work import Claim

# Called between small steps, to let other work go first now and then.
Breathe = Callable[[], Awaitable[None]]


class Contest(NamedTuple):
    file: str
    claims: list[Claim]
    severity: Severity


async def gather_roster(graph: GraphView, sources: Sequence[Source], breathe: Breathe) -> Roster:
    """The first source is this vault."""
    roster = Roster(graph)
    for number, source in enumerate(sources):
        for exact in (True, False):
            for work in source.works:
                roster.match(Copy(number, source, work), exact=exact)
                await breathe()
    for item in roster.copies:
        roster.settle(item)
        await breathe()
    return roster


async def review(roster: Roster, prefix: str, breathe: Breathe) -> Review:
    """`prefix` leads from the top of the repository to the folder that this vault's files are relative to."""
    shared: dict[str, list[Claim]] = {}
    for spot in sorted({claim.spot for claim in roster.claimants}):
        broadest_first = sorted(claims_covering(roster, spot), key=lambda claim: (claim.spot == spot, claim))
        claims = list({claim.entity: claim for claim in broadest_first}.values())
        if len({roster.claimants[claim].number == HERE for claim in claims}) == 2:
            shared[spot] = claims
        await breathe()
    ordering = Ordering(roster, {claim.entity for claims in shared.values() for claim in claims})
    groups: defaultdict[frozenset[str], dict[str, Contest]] = defaultdict(dict)
    for spot, claims in shared.items():
        rivals = _rivals(roster, ordering, claims)
        if spellings := [claim.file for claim in rivals if claim.spot == spot]:
            active = [claim for claim in rivals if roster.claimants[claim].in_progress]
            severity: Severity = "critical" if _rivals(roster, ordering, active) else "warning" if active else "info"
            file = min(spellings).removeprefix(prefix)
            groups[frozenset(claim.entity for claim in rivals)][spot] = Contest(file, rivals, severity)
        await breathe()
    findings = []
    for contests in groups.values():
        findings.append(Filed(_finding(roster, contests), ()))
        await breathe()
    return Review("team_overlap", None, findings)


def _rivals(roster: Roster, ordering: Ordering, claims: list[Claim]) -> list[Claim]:
    """The claims that no dependency keeps apart from all of the other side's."""
    is_ours = {claim: roster.claimants[claim].number == HERE for claim in claims}
    sides = {side: ordering.mask(claim.entity for claim in claims if is_ours[claim] == side) for side in (True, False)}
    return [claim for claim in claims if ordering.has_rival(claim.entity, sides[not is_ours[claim]])]


def _called(copy: Copy) -> str:
    work, key = copy.work, label(copy.work.id)
    if work.title and not copy.has_own_id:
        name = f"“{shortened(work.title)}”"
    else:
        name = f"{type_of(work.id)} {key}" if key.replace(".", "").isdigit() else key
    return f"{name} here" if copy.number == HERE else f"{name} in {copy.source.name}"


def _finding(roster: Roster, contests: dict[str, Contest]) -> Finding:
    files = [contest.file for contest in contests.values()]
    _, claims, severity = min(contests.values(), key=lambda contest: rank(contest.severity))
    members = sorted(
        ((roster.claimants[claim], claim.file) for claim in claims),
        key=lambda each: (each[0].number != HERE, not each[0].in_progress, each[0].number, each[0].work.id),
    )
    copies = [copy for copy, _ in members]
    ours = [copy for copy in copies if copy.number == HERE]
    theirs = copies[len(ours) :]
    others = listed(list(dict.fromkeys(copy.source.name for copy in theirs)))
    message = f"{_doing(ours)} {listed(files)}, and {_doing(theirs)} {'it' if len(files) == 1 else 'them'} too."
    suggestion = {
        "critical": f"Agree with {others} on who changes what before going on.",
        "warning": f"Agree with {others} on an order before the other work starts.",
        "info": f"Let {others} know before you start.",
    }[severity]
    subjects = [copy.subject(file) for copy, file in members]
    identity = finding_id("team_overlap", *contests)
    return Finding(identity, "team_overlap", severity, sentence(message), suggestion, subjects, files)


def _doing(side: list[Copy]) -> str:
    """If some of a side are in progress, the sentence is about those. The subjects have all."""
    if active := [_called(copy) for copy in side if copy.in_progress]:
        return f"{listed(active)} {'is' if len(active) == 1 else 'are'} changing"
    return f"{listed(list(map(_called, side)))} will change"
