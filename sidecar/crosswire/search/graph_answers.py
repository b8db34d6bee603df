"""Answering questions about ids, relations and status from the graph."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from crosswire.graph.claims import claims_touching
from crosswire.graph.lookup import meanings
from crosswire.graph.view import WORK_TYPES, GraphView, label, type_of
from crosswire.protocol.base import Edge, Relation
from crosswire.search.routing import Relational, StatusQuestion

_STATUS_ORDER = ("in_progress", "blocked", "open", "done", "dropped")
_ARTICLE = re.compile(r"^(?:the )?(?:(?:file|note|function|class|tag) )?", re.IGNORECASE)
# How an answer stands to the subject, for an edge into the subject and for one out of it.
_WORDING: dict[Relation, tuple[str, str]] = {
    "DEPENDS_ON": ("depends on", "needed by"),
    "MODIFIES": ("modifies", "modified by"),
    "LINKS_TO": ("links to", "linked from"),
    "REFERENCES": ("refers to", "referred to by"),
    "MENTIONS": ("mentions", "mentioned by"),
    "SUPERSEDES": ("supersedes", "superseded by"),
    "TAGGED_WITH": ("tagged with", "tag of"),
    "CONTAINS": ("contains", "part of"),
    "CALLS": ("calls", "called by"),
    "IMPORTS": ("imports", "imported by"),
    "EXTENDS": ("extends", "extended by"),
    "IMPLEMENTS": ("implements", "implemented by"),
    "DEFINES": ("defines", "defined in"),
}


class Answer(NamedTuple):
    """`edge` is given when the answer's own file states it."""

    id: str
    reason: str
    edge: Edge | None = None


def answer(graph: GraphView, question: Relational | StatusQuestion) -> list[Answer] | None:
    """None if the question is about nothing that the graph knows."""
    if isinstance(question, StatusQuestion):
        return _by_status(graph, question)
    subjects = _subjects(graph, question)
    found = [each for subject in subjects for each in _related(graph, subject, question)]
    if question.relations == ("MODIFIES",) and question.direction == "in":
        files = [label(each) for each in subjects if type_of(each) == "file"] or [question.subject]
        found += (
            Answer(each.entity, f"modifies {each.file}", Edge(each.entity, "MODIFIES", "", 1, each.path, each.line))
            for file in files
            if "/" in file
            for each in claims_touching(graph, file)
        )
    if not (subjects or found):
        return None
    if question.blocking:
        found = [each for each in found if not graph.standing(each.id).finished]
    return _by_urgency(graph, found)


def _subjects(graph: GraphView, question: Relational) -> list[str]:
    bare = _ARTICLE.sub("", question.subject).strip("`'\"")
    if question.relations == ("TAGGED_WITH",):
        return meanings(graph, f"#{bare.removeprefix('#')}")
    return meanings(graph, question.subject) or meanings(graph, bare)


def _related(graph: GraphView, subject: str, question: Relational) -> Iterator[Answer]:
    edges, inward = graph.tables.graph, question.direction == "in"
    own = {subject}
    if type_of(subject) in WORK_TYPES and question.relations[0] in ("DEPENDS_ON", "MODIFIES"):
        own = (
            graph.members(subject) if type_of(subject) == "plan" else {subject, graph.standing(subject).plan or subject}
        )
        own = own if question.relations == ("DEPENDS_ON",) or type_of(subject) == "plan" else {subject}
    elif "LINKS_TO" in question.relations and (entity := graph.find(subject)):
        own |= {f"note:{path}" for path in entity.notes}
    for member in sorted(own):
        for edge in (edges.incoming if inward else edges.outgoing)(member, *question.relations):
            other = edge.source if inward else edge.target
            if other not in own:
                wording = "blocks" if question.blocking and not inward else _WORDING[edge.type][not inward]
                yield Answer(other, f"{wording} {label(member)}", edge if inward else None)


def _by_status(graph: GraphView, question: StatusQuestion) -> list[Answer] | None:
    work = graph.tables.work
    subjects = meanings(graph, question.subject, (*WORK_TYPES, "decision")) if question.subject else []
    if question.subject and not subjects:
        return None
    members = {member for subject in subjects for member in graph.members(subject)}
    if not question.statuses:
        parts = _by_urgency(graph, [Answer(each, f"part of {question.subject}") for each in members - set(subjects)])
        return [*(Answer(each, "") for each in subjects), *parts]
    if not (subjects or work.count_units()):
        return None
    if question.types:
        nodes = graph.tables.graph.nodes_of("plan" if "plan" in question.types else "feature")
        ids = [node.id for node in nodes if node.status in question.statuses]
    else:
        ids = work.units(*question.statuses)
    return _by_urgency(graph, [Answer(each, "") for each in ids if not subjects or each in members])


def _by_urgency(graph: GraphView, answers: list[Answer]) -> list[Answer]:
    first = {each.id: each for each in reversed(answers)}
    return sorted(first.values(), key=lambda each: (_STATUS_ORDER.index(graph.standing(each.id).status), each.id))
