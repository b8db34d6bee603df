"""A dependency that names nothing."""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cache

from crosswire.conflicts.base import Review, finding_id, subject
from crosswire.conflicts.phrases import called, sentence, shortened
from crosswire.graph.change import Change
from crosswire.graph.names import key_of, scope_of
from crosswire.graph.view import GraphView, label
from crosswire.protocol.findings import Finding
from crosswire.store.entities import Orphan
from crosswire.store.findings import Filed

NEAR_ENOUGH = 0.5
NEAR_ENOUGH_FOR_WORDS = 0.7


def review(graph: GraphView, change: Change) -> Review:
    table = graph.tables.entities
    dependers = change.touched | _with_new_neighbours(graph, change.names)

    @cache
    def keys_in(scope: str) -> dict[str, str]:
        return {key_of(each.name): each.entity for each in table.names_in(scope) if scope_of(each.name) == scope}

    findings = []
    for depender, orphans in table.orphans_of(dependers).items():
        first_mentions = {orphan.name: orphan for orphan in reversed(orphans)}
        findings += [Filed(_finding(graph, orphan, keys_in), [depender]) for orphan in first_mentions.values()]
    return Review("orphan_dependency", dependers, findings)


def _with_new_neighbours(graph: GraphView, names: set[str]) -> set[str]:
    """The dependers whose "did you mean" could be one of these names."""
    keys: defaultdict[str, list[str]] = defaultdict(list)
    for name in names:
        keys[scope_of(name)].append(key_of(name))
    orphans = (orphan for scope in keys for orphan in graph.tables.entities.orphans_in(scope))
    return {orphan.entity for orphan in orphans if _near(key_of(orphan.name), keys.get(scope_of(orphan.name), ()))}


def _near(key: str, keys: Collection[str]) -> list[str]:
    """The nearest first. Slips are likelier at the end, so of equals the one that starts alike wins."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA, Prefix

    cutoff = NEAR_ENOUGH if len(key) <= 4 else NEAR_ENOUGH_FOR_WORDS
    found = process.extract(key, list(keys), scorer=OSA.normalized_similarity, score_cutoff=cutoff, limit=None)
    return [choice for choice, _, _ in sorted(found, key=lambda each: (-each[1], -Prefix.similarity(key, each[0])))]


def _finding(graph: GraphView, orphan: Orphan, keys_in: Callable[[str], dict[str, str]]) -> Finding:
    holders = keys_in(scope_of(orphan.name))
    itself = (orphan.entity, f"note:{orphan.path}")
    nearest = next((holders[key] for key in _near(key_of(orphan.name), holders) if holders[key] not in itself), None)
    suggestion = "Correct or remove the dependency, or create what it names."
    if nearest:
        meant = f"[[{label(nearest).rpartition('/')[2][:-3]}]]" if nearest.startswith("note:") else label(nearest)
        suggestion = f"Did you mean {meant}? If not, remove the dependency or create what it names."
    return Finding(
        finding_id("orphan_dependency", orphan.entity, key_of(orphan.name)),
        "orphan_dependency",
        "critical" if graph.is_live_work(orphan.entity) else "info",
        sentence(
            f"{called(graph, orphan.entity)} names {shortened(orphan.text)} as a dependency, but there is no such item."
        ),
        suggestion,
        [subject(graph, orphan.entity, orphan.path, orphan.line)],
    )
