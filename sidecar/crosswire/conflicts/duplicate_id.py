"""Several items that claim one id."""

from collections import Counter, defaultdict

from crosswire.conflicts.base import Review, finding_id, subject
from crosswire.conflicts.phrases import listed, names, shortened
from crosswire.formats.facts import Entity
from crosswire.formats.ids import task_name
from crosswire.graph.change import Change
from crosswire.graph.names import key_of, scope_of
from crosswire.graph.view import GraphView, label
from crosswire.protocol.base import Severity
from crosswire.protocol.findings import Finding
from crosswire.store.findings import Filed

FIRST_NUMBERS = ("0", "1")


def review(graph: GraphView, change: Change) -> Review:
    edges = [*change.edges_of("DEPENDS_ON"), *(edge for each in change.work for edge in graph.needs(each))]
    involved = change.touched | {edge.target for edge in edges if edge.confidence < 1}
    versions = [*map(graph.find, involved), *change.before.values()]
    identities = {name for entity in versions if entity for name in _claimed(entity)}
    identities |= _recounted(graph, change)
    findings = []
    for identity, rows in graph.tables.entities.holders_of_names(identities).items():
        answering = (graph.entity(each.entity) for each in rows)
        holders = _without_companions([entity for entity in answering if identity in _claimed(entity)])
        if len(holders) > 1 and (
            _has_identity(holders, identity)
            or _count_together(graph, holders)
            or _is_torn_between_folders(graph, holders)
        ):
            findings.append(Filed(_finding(graph, identity, holders), [identity]))
    return Review("duplicate_id", identities, findings)


def _claimed(entity: Entity) -> set[str]:
    """Its identity and, for a plain task with a number that is its folder's own, that number within the vault."""
    if entity.identity is None:
        return set()
    name = entity.identity.value
    return {name, task_name(key_of(name))} if name.startswith("task:") else {name}


def _without_companions(holders: list[Entity]) -> list[Entity]:
    """`0037-paths-technical.md` is a part of the record `0037-paths.md`."""
    stems = tuple(f"{each.path[:-3]}{joint}" for each in holders if each.type == "decision" for joint in "-_")
    return [each for each in holders if not each.path.startswith(stems)]


def _has_identity(holders: list[Entity], identity: str) -> bool:
    return any(each.identity and each.identity.value == identity for each in holders)


def _count_together(graph: GraphView, holders: list[Entity]) -> bool:
    """Folders that each begin at 0 or 1 count apart. One that doesn't takes its numbers from a common series."""
    scopes = {scope_of(each.identity.value) for each in holders if each.identity}
    firsts = graph.tables.entities.holders_of_names({f"{scope}/{key}" for scope in scopes for key in FIRST_NUMBERS})
    return len({scope_of(name) for name, rows in firsts.items() if rows}) < 2


def _recounted(graph: GraphView, change: Change) -> set[str]:
    """The numbers of each folder that gained or lost its first."""
    scopes = {scope_of(name) for name in change.names if name.startswith("task:") and key_of(name) in FIRST_NUMBERS}
    return {task_name(key_of(each.name)) for scope in scopes for each in graph.tables.entities.names_in(scope)}


def _is_torn_between_folders(graph: GraphView, holders: list[Entity]) -> bool:
    """Folders may use the same numbers, until live work names one and could mean either."""
    meant: defaultdict[str, set[str]] = defaultdict(set)
    for holder in holders:
        for edge in graph.needed_by(holder.id):
            if holder.identity and edge.confidence < 1 and graph.is_live_work(edge.source):
                meant[edge.source].add(holder.identity.value)
    return any(len(identities) > 1 for identities in meant.values())


def _in_use(graph: GraphView, holder: Entity) -> bool:
    """An accepted decision is still cited by its number."""
    standing = graph.standing(holder.id)
    return standing.status != "dropped" if holder.type == "decision" else not standing.finished


def _finding(graph: GraphView, identity: str, holders: list[Entity]) -> Finding:
    guesses = Counter(edge.source for holder in holders for edge in graph.needed_by(holder.id) if edge.confidence < 1)
    contested = sum(not holder.retired for holder in holders) > 1 and any(_in_use(graph, each) for each in holders)
    misled = sorted(each for each, count in guesses.items() if contested and count > 1 and graph.is_live_work(each))
    severity: Severity = "critical" if misled else "warning" if contested else "info"

    titles = listed([f"“{shortened(holder.title or holder.home)}”" for holder in holders])
    message = f"{titles} share the id {_as_written(holders[0], identity)}"
    message += f", so it is unclear what {names(graph, misled)} must wait for." if misled else "."
    subjects = [subject(graph, each.id, each.identity.path, each.identity.line) for each in holders if each.identity]
    suggestion = "Give all but one of them a new id, and update what refers to them."
    return Finding(finding_id("duplicate_id", identity), "duplicate_id", severity, message, suggestion, subjects)


def _as_written(holder: Entity, identity: str) -> str:
    spelling = label(holder.id).removesuffix(f"@{holder.home}")
    # Of a folder called `012-docs-site`, only the `012` is the id.
    head = spelling.partition("-")[0]
    return head if head.isdigit() and key_of(identity).isdigit() else spelling
