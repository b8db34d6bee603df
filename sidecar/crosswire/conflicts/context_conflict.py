"""Live work that contradicts a value it inherits, without declaring the override."""

from crosswire.conflicts.base import Review, finding_id, subject
from crosswire.conflicts.phrases import called, sentence, shortened
from crosswire.graph.change import Change
from crosswire.graph.context import Difference, differences
from crosswire.graph.view import GraphView
from crosswire.protocol.findings import Finding
from crosswire.store.findings import Filed


def review(graph: GraphView, change: Change) -> Review:
    findings = [
        Filed(_finding(graph, heir, difference), [heir])
        for heir in change.heirs
        if (entity := graph.find(heir)) and graph.is_live_work(heir)
        for difference in differences(graph, entity)
        if not difference.declared
    ]
    return Review("context_conflict", change.heirs, findings)


def _finding(graph: GraphView, heir: str, difference: Difference) -> Finding:
    key, own, (source, inherited, _), _ = difference
    message = (
        f"{called(graph, heir)} sets {key} to “{shortened(own.value)}”, "
        f"but inherits “{shortened(inherited.value)}” from {inherited.path}."
    )
    return Finding(
        finding_id("context_conflict", heir, key.casefold()),
        "context_conflict",
        "warning",
        sentence(message),
        f"Use the inherited value, or put {key} under overrides: if the difference is intended.",
        [subject(graph, heir, own.path, own.line), subject(graph, source, inherited.path, inherited.line)],
    )
