"""One task in progress changes code that the files of another import or call."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from crosswire.code.facts import scope_id, symbols_of
from crosswire.code.keys import file_id, key_of, symbol_name
from crosswire.conflicts.base import Review, finding_id, subject
from crosswire.conflicts.phrases import listed, names, sentence
from crosswire.graph.code_lookup import CodeView
from crosswire.graph.impact import BETWEEN_SYMBOLS
from crosswire.graph.view import GraphView, type_of
from crosswire.protocol.findings import Finding
from crosswire.store.findings import Filed
from crosswire.store.work import Claim

# A hub is used by this share of all files, within these bounds.
HUB_SHARE = 0.3
HUB_USERS = (6, 30)
LEAST_CONFIDENCE = 0.8

# For each file that work in progress claims, the claim of each piece of work.
Claimed = Mapping[str, Mapping[str, Claim]]


class Contact(NamedTuple):
    """`users` are the files of other work that depend on the file `key`, each with its line."""

    key: str
    users: dict[str, int | None]
    changers: tuple[str, ...]
    dependers: tuple[str, ...]
    is_hub: bool


class Edit(NamedTuple):
    """Lines of a file that `work` has changed, and where, as in `branch fix-login`."""

    work: str
    lines: list[tuple[int, int]]
    where: str


class Breach(NamedTuple):
    symbol: str
    where: str
    user: str
    line: int | None


def hub_size(sources: int) -> float:
    return min(max(HUB_SHARE * sources, HUB_USERS[0]), HUB_USERS[1])


def contact_at(view: CodeView, claimed: Claimed, key: str, hub: float) -> Contact | None:
    """Work that shares either of the two files already has a `file_overlap` about it."""
    dependents, changers = view.dependents(key), claimed[key].keys()
    users: dict[str, int | None] = {}
    involved: set[str] = set()
    dependers: set[str] = set()
    for user in sorted(dependents.keys() & claimed.keys()):
        here, there = changers - claimed[user].keys(), claimed[user].keys() - changers
        if rivals := {each for each in there if _has_stranger(view.graph, each, here)}:
            users[user] = dependents[user]
            dependers |= rivals
            involved |= {each for each in here if _has_stranger(view.graph, each, rivals)}
    is_hub = len(dependents) >= hub
    return Contact(key, users, tuple(sorted(involved)), tuple(sorted(dependers)), is_hub) if users else None


def _has_stranger(graph: GraphView, work: str, others: set[str]) -> bool:
    """A subtask carries out its parent's work, so the two are never rivals."""
    line = graph.lineage(work)
    return any(other not in line and work not in graph.lineage(other) for other in others)


def _breaches(view: CodeView, contact: Contact, edits: list[Edit], hub: float) -> Iterator[Breach]:
    """The changed symbols that the other work uses."""
    if not edits or not (facts := view.tables.facts(contact.key)):
        return
    symbols = symbols_of(facts)
    changed: dict[str, str] = {}
    for edit in edits:
        for first, last in edit.lines if edit.work in contact.changers else ():
            touched = {name: each for name, each in symbols.items() if each.line <= last and first <= each.end_line}
            for name, scope in touched.items():
                # A change within a method is none of its class, unless the method makes its instances.
                methods = (each for each in touched.values() if each.parent == name and scope.kind != "function")
                makers = ("__init__", "constructor", scope.name)
                if not any(
                    each.line <= first and last <= each.end_line and each.name not in makers for each in methods
                ):
                    changed.setdefault(scope_id(contact.key, name, facts), edit.where)
    for symbol, where in changed.items():
        edges = view.edges.incoming(symbol, *BETWEEN_SYMBOLS)
        uses = [each for each in edges if each.confidence >= LEAST_CONFIDENCE and type_of(each.source) != "note"]
        ours = [each for each in uses if key_of(each.source) in contact.users]
        if ours and len({key_of(each.source) for each in uses} - {contact.key}) < hub:
            yield Breach(symbol, where, key_of(ours[0].source), ours[0].line)


def review(
    view: CodeView, claimed: Claimed, contacts: list[Contact], edits: Mapping[str, list[Edit]], hub: float
) -> Review:
    """Files between the same tasks make one finding."""
    groups: defaultdict[tuple[object, ...], list[tuple[Contact, list[Breach]]]] = defaultdict(list)
    for contact in contacts:
        breaches = list(_breaches(view, contact, edits.get(contact.key, []), hub))
        if breaches or not contact.is_hub:
            groups[contact.changers, contact.dependers].append((contact, breaches))
    findings = [_finding(view.graph, claimed, group) for group in groups.values()]
    return Review("indirect_contention", None, [Filed(each, [file_id(each.files[0])]) for each in findings])


def _finding(graph: GraphView, claimed: Claimed, group: list[tuple[Contact, list[Breach]]]) -> Finding:
    first = group[0][0]
    files = [contact.key for contact, _ in group]
    users = {user: line for contact, _ in reversed(group) for user, line in contact.users.items()}
    breaches = [breach for _, found in group for breach in found]
    changers, dependers = names(graph, first.changers), names(graph, first.dependers)
    if breaches:
        symbols = listed(list(dict.fromkeys(symbol_name(each.symbol) for each in breaches)))
        homes = listed(list(dict.fromkeys(key_of(each.symbol) for each in breaches)))
        places = listed(list(dict.fromkeys(f"{each.user}:{each.line}" for each in breaches)))
        message = (
            f"{changers} {_verb(first.changers, 'has', 'have')} changed {symbols} in {homes} ({breaches[0].where}), "
            f"which {dependers} {_verb(first.dependers, 'relies', 'rely')} on at {places}."
        )
        suggestion = f"Check that work on {dependers} still fits the changed code before either is merged."
    else:
        places = listed([f"{user}:{users[user]}" for user in sorted(users)])
        message = (
            f"{changers} {_verb(first.changers, 'changes', 'change')} {listed(files)}, which {dependers}, "
            f"also in progress, {_verb(first.dependers, 'relies', 'rely')} on at {places}."
        )
        suggestion = f"Agree on what {listed(files)} must keep offering."
    claims = {each: claimed[user][each] for user in users for each in first.dependers if each in claimed[user]}
    claims = {each: claimed[first.key][each] for each in first.changers} | dict(sorted(claims.items()))
    subjects = [subject(graph, each, claim.path, claim.line) for each, claim in claims.items()]
    return Finding(
        finding_id("indirect_contention", *files),
        "indirect_contention",
        "warning" if breaches else "info",
        sentence(message),
        suggestion,
        subjects,
        [*files, *sorted(users.keys() - files)],
    )


def _verb(subjects: tuple[str, ...], singular: str, plural: str) -> str:
    return singular if len(subjects) == 1 else plural
