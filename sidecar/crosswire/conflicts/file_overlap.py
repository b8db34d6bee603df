"""Unfinished tasks that change the same file. Files with the same contenders make one finding."""

from collections import defaultdict
from typing import NamedTuple

from crosswire.conflicts.base import Review, digest, finding_id, subject, topics_beside
from crosswire.conflicts.phrases import called, listed, names, sentence
from crosswire.graph.change import Change
from crosswire.graph.claims import claims_covering, claims_within, preload_claims_covering
from crosswire.graph.order import Ordering, reordered_by
from crosswire.graph.view import GraphView
from crosswire.protocol.base import Severity
from crosswire.protocol.findings import Finding
from crosswire.store.findings import Filed
from crosswire.store.work import Claim

# Findings are filed under their spots and under their group. No spot starts like this.
GROUP = "/group/"


class Contest(NamedTuple):
    """One spot and the claim of each contender on it."""

    file: str
    claims: dict[str, Claim]
    severity: Severity


def review(graph: GraphView, change: Change) -> Review:
    topics: set[str] = set()
    groups: defaultdict[str, dict[str, Contest]] = defaultdict(dict)
    pending = _affected_spots(graph, change)
    # A spot that joins or leaves a group changes the finding about the group's other spots too.
    while pending:
        topics |= pending
        for spot, contest in _contests(graph, {each for each in pending if not each.startswith(GROUP)}).items():
            group = GROUP + digest(sorted(contest.claims))
            groups[group][spot] = contest
            pending.add(group)
        topics |= pending
        pending = topics_beside(graph, "file_overlap", pending) - topics
    return Review(
        "file_overlap", topics, [Filed(_finding(graph, spots), [group, *spots]) for group, spots in groups.items()]
    )


def _affected_spots(graph: GraphView, change: Change) -> set[str]:
    affected = reordered_by(graph, change).union(change.work)
    graph.claims_of.preload(affected)
    spots = {claim.spot for claim in change.claims.union(*map(graph.claims_of, affected))}
    preload_claims_covering(graph, spots)
    return spots | {inner.spot for spot in spots for inner in claims_within(graph, spot)}


def _contests(graph: GraphView, spots: set[str]) -> dict[str, Contest]:
    claimants: dict[str, dict[str, Claim]] = {}
    for spot in sorted(spots):
        broadest_first = sorted(claims_covering(graph, spot), key=lambda claim: (claim.spot == spot, claim))
        if len(by_entity := {claim.entity: claim for claim in broadest_first}) > 1:
            claimants[spot] = by_entity
    contenders = {entity: None for by_entity in claimants.values() for entity in by_entity}
    graph.preload_work(contenders)
    graph.containers.preload(contenders)
    graph.find.preload(contenders)
    ordering = Ordering(graph, contenders)
    contests = {}
    for spot, by_entity in claimants.items():
        everyone = ordering.mask(by_entity)
        claims = {entity: claim for entity, claim in by_entity.items() if ordering.has_rival(entity, everyone)}
        if spellings := [claim.file for claim in claims.values() if claim.spot == spot]:
            active = [entity for entity in claims if graph.standing(entity).in_progress]
            among_active = ordering.mask(active)
            colliding = any(ordering.has_rival(entity, among_active) for entity in active)
            contests[spot] = Contest(
                min(spellings), claims, "critical" if colliding else "warning" if active else "info"
            )
    return contests


def _finding(graph: GraphView, contests: dict[str, Contest]) -> Finding:
    spots = sorted(contests)
    files = [contests[spot].file for spot in spots]
    _, claims, severity = contests[spots[0]]
    members = sorted(claims, key=lambda each: (not graph.standing(each).in_progress, each))
    active = [each for each in members if graph.standing(each).in_progress]
    waiting = members[len(active) :]
    what = listed(files)
    if severity == "critical":
        message = f"{names(graph, active)} are {'both' if len(active) == 2 else 'all'} in progress and change {what}"
        message += f", as will {names(graph, waiting)}." if waiting else "."
        suggestion = "Pause all but one, or agree on who changes what before going on."
    elif severity == "warning":
        verb = "is in progress and changes" if len(active) == 1 else "are in progress and change"
        message = f"{names(graph, active)} {verb} {what}, which {names(graph, waiting)} will change too."
        suggestion = f"Make {names(graph, waiting)} depend on {called(graph, active[0])}, or wait for it to finish."
    else:
        message = f"{names(graph, members)} will {'both' if len(members) == 2 else 'all'} change {what}."
        suggestion = "Put them in order with a dependency, or avoid starting them together."
    reasons = [f"{called(graph, each)} is {via}" for each in active if (via := graph.standing(each).via)]
    if reasons:
        message += f" {sentence(listed(reasons))}."
    subjects = [subject(graph, each, claims[each].path, claims[each].line) for each in members]
    return Finding(
        finding_id("file_overlap", *spots), "file_overlap", severity, sentence(message), suggestion, subjects, files
    )
