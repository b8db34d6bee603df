"""Active changes that touch one requirement. A change's edits are pending until it is archived, ticked or not."""

from crosswire.conflicts.base import Review, finding_id, subject
from crosswire.conflicts.phrases import called, listed, names
from crosswire.formats.facts import RequirementEdit
from crosswire.graph.change import Change
from crosswire.graph.view import GraphView, label
from crosswire.protocol.findings import Finding
from crosswire.store.findings import Filed

DRASTIC = {"removed": "removes", "renamed": "renames"}


def review(graph: GraphView, change: Change) -> Review:
    versions = [*map(graph.find, change.touched), *change.before.values()]
    requirements = {edit.requirement for entity in versions if entity for edit in entity.requirements}
    findings = []
    for requirement in requirements:
        edits = {
            entity.id: max(
                (edit for edit in entity.requirements if edit.requirement == requirement),
                key=lambda edit: edit.action in DRASTIC,
            )
            for entity in (graph.entity(edge.source) for edge in graph.tables.graph.incoming(requirement, "MODIFIES"))
            if not entity.archived and graph.standing(entity.id).status != "dropped"
        }
        if len(edits) > 1:
            findings.append(Filed(_finding(graph, requirement, edits), [requirement]))
    return Review("requirement_overlap", requirements, findings)


def _finding(graph: GraphView, requirement: str, edits: dict[str, RequirementEdit]) -> Finding:
    title = next(iter(edits.values())).title
    capability = label(requirement).rpartition("/")[0]
    drastic = [
        f"{called(graph, each)} {DRASTIC[edit.action]} it" for each, edit in edits.items() if edit.action in DRASTIC
    ]
    message = f"{names(graph, list(edits))} {'both' if len(edits) == 2 else 'all'} change the requirement “{title}”"
    message += f" of {capability}; {listed(drastic)}." if drastic else f" of {capability}."
    return Finding(
        finding_id("requirement_overlap", requirement),
        "requirement_overlap",
        "critical" if drastic else "warning",
        message,
        "Archive one first and rewrite the others against the result, or the last one archived will undo the rest.",
        [subject(graph, each, edit.path, edit.line) for each, edit in edits.items()],
    )
