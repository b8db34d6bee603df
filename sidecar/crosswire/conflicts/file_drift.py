"""Unfinished work that is to change a file that is gone. Files with the same claimants make one finding."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from crosswire.conflicts.base import finding_id, subject
from crosswire.conflicts.phrases import listed, names, sentence
from crosswire.git.departures import Departure
from crosswire.graph.claims import claims_covering, claims_within
from crosswire.graph.standing import day_of
from crosswire.graph.ties import named_by_commit, with_relatives
from crosswire.graph.view import GraphView
from crosswire.protocol.findings import Finding
from crosswire.store.work import Claim

SHORT_COMMIT = 7


class Drift(NamedTuple):
    """`successor` is spelled as the claim's note would spell it."""

    claim: Claim
    departure: Departure
    successor: str


def is_expected(graph: GraphView, drift: Drift) -> bool:
    """Whether the plans themselves account for the file's absence."""
    claim, departure, successor = drift
    if any(use.action == "delete" and use.file == claim.file for use in graph.entity(claim.entity).files):
        return True
    nearby = (*claims_covering(graph, claim.spot), *claims_within(graph, claim.spot))
    if any(_creates(graph, other) for other in nearby if other.base == other.spot):
        return True
    # Work that names both the old path and the new is the move itself, or knows of it.
    if successor and any(each.spot == successor.casefold() for each in graph.claims_of(claim.entity)):
        return True
    if departure.commit:
        return claim.entity in with_relatives(graph, named_by_commit(graph, departure.commit.subject))
    return not successor and graph.standing(claim.entity).in_progress


def _creates(graph: GraphView, claim: Claim) -> bool:
    return any(use.action == "create" and use.file == claim.file for use in graph.entity(claim.entity).files)


def grouped(drifts: Iterable[Drift]) -> list[list[Drift]]:
    by_spot: defaultdict[str, list[Drift]] = defaultdict(list)
    for drift in sorted(drifts, key=lambda drift: drift.claim):
        by_spot[drift.claim.spot].append(drift)
    groups: defaultdict[tuple[str, ...], list[Drift]] = defaultdict(list)
    for found in by_spot.values():
        groups[tuple(drift.claim.entity for drift in found)] += found
    return list(groups.values())


def finding(graph: GraphView, drifts: list[Drift]) -> Finding:
    by_spot = {drift.claim.spot: drift for drift in drifts}
    files = [drift.claim.file for drift in by_spot.values()]
    members = sorted({drift.claim.entity for drift in drifts})
    moved = [drift for drift in by_spot.values() if drift.successor]
    deleted = [drift.claim.file for drift in by_spot.values() if not drift.successor]
    fate = _fate(drifts[0]) if len(files) == 1 else "have been renamed" if not deleted else "are gone"
    message = f"{names(graph, members)} {'is' if len(members) == 1 else 'are'} to change {listed(files)}, which {fate}."
    advice = []
    if moved:
        advice.append(f"Change {listed([f'{drift.claim.file} to {drift.successor}' for drift in moved])}.")
    if deleted:
        what, it = ("the path" if len(files) == 1 else listed(deleted)), "it" if len(deleted) == 1 else "them"
        advice.append(f"Check that the work still applies, then take out {what} or mark {it} “(new)”.")
    places = sorted({(claim.entity, claim.path, claim.line) for claim, _, _ in drifts})
    return Finding(
        finding_id("file_drift", *by_spot),
        "file_drift",
        "warning",
        sentence(message),
        " ".join(advice),
        [subject(graph, *place) for place in places],
        files,
    )


def _fate(drift: Drift) -> str:
    commit = drift.departure.commit
    when = f"on {day_of(commit.time)} ({commit.id[:SHORT_COMMIT]})" if commit else "in an uncommitted change"
    if drift.departure.renames == 0:
        return f"was deleted {when}"
    if not drift.successor:
        return f"was renamed {when} and later deleted"
    if drift.departure.renames == 1:
        return f"was renamed to {drift.successor} {when}"
    return f"was renamed {when} and is now {drift.successor}"
