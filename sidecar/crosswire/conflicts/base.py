"""What rules are made of."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from crosswire.graph.standing import status_of
from crosswire.graph.view import GraphView
from crosswire.protocol.base import Kind
from crosswire.protocol.findings import Subject
from crosswire.store.findings import Filed


class Review(NamedTuple):
    """All findings of `kind` that are now filed under any of `topics`; for None, under any topic at all."""

    kind: Kind
    topics: Collection[str] | None
    findings: Sequence[Filed]


def digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:12]


def finding_id(kind: Kind, *about: str) -> str:
    """Made from what the finding is about, never from lines or wording, so that it survives edits."""
    return f"{kind}-{digest(about)}"


def subject(graph: GraphView, entity_id: str, path: str | None = None, line: int | None = None) -> Subject:
    """An entity, at the given place or else its own."""
    entity = graph.entity(entity_id)
    status, plan = status_of(graph, entity), graph.standing(entity_id).plan
    return Subject(entity_id, path or entity.path, line or entity.line, entity.title, status, plan)


def topics_beside(graph: GraphView, kind: Kind, topics: Iterable[str]) -> set[str]:
    """All topics of the findings that are filed under any of these."""
    table = graph.tables.findings
    return {topic for found in table.ids_about(kind, topics) for topic in table.topics_of(found)}
