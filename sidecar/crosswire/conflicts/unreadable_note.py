"""A file that could be read only in part."""

from crosswire.conflicts.base import Review, finding_id
from crosswire.formats.facts import Problem
from crosswire.graph.change import Change
from crosswire.graph.view import GraphView
from crosswire.protocol.findings import Finding, Subject
from crosswire.store.findings import Filed


def review(graph: GraphView, change: Change) -> Review:
    problems = graph.tables.files.problems(change.paths)
    findings = [Filed(_finding(path, found), [path]) for path, found in problems.items()]
    return Review("unreadable_note", change.paths, findings)


def _finding(path: str, problems: list[Problem]) -> Finding:
    worst = min(problems, key=lambda problem: (not problem.in_task, problem.line))
    name = path.rpartition("/")[2]
    further = f" It has {len(problems) - 1} more like this." if len(problems) > 1 else ""
    return Finding(
        finding_id("unreadable_note", path),
        "unreadable_note",
        "warning" if worst.in_task else "info",
        f"{name} could not be read in full: {worst.cause.rstrip('.')}.{further}",
        worst.remedy,
        [Subject(f"note:{path}", path, worst.line, name.removesuffix(".md"))],
    )
