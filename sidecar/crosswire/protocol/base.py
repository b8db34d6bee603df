"""What operations and pushes are made of, and the words that all of them share."""

from dataclasses import dataclass
from typing import Annotated, Generic, Literal, TypeVar

from msgspec import Meta, Struct

PROTOCOL_VERSION = 1
MAX_MESSAGE_BYTES = 16 * 1024 * 1024

Severity = Literal["critical", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("critical", "warning", "info")

Status = Literal["open", "in_progress", "blocked", "done", "dropped"]
FINISHED: frozenset[Status] = frozenset({"done", "dropped"})

Kind = Literal[
    "file_overlap",
    "cycle",
    "orphan_dependency",
    "stale_wip",
    "duplicate_id",
    "duplicate_work",
    "requirement_overlap",
    "supersession",
    "context_conflict",
    "file_drift",
    "branch_contention",
    "indirect_contention",
    "team_overlap",
    "unreadable_note",
]

EntityType = Literal[
    "note",
    "plan",
    "task",
    "feature",
    "requirement",
    "decision",
    "file",
    "tag",
    "concept",
    "context",
    "memory",
    "repository",
    "module",
    "class",
    "function",
    "chunk",
]

Relation = Literal[
    "CONTAINS",
    "DEPENDS_ON",
    "MODIFIES",
    "SIMILAR_TO",
    "TAGGED_WITH",
    "LINKS_TO",
    "INHERITS_FROM",
    "OVERRIDES",
    "SUPERSEDES",
    "REMEMBERS",
    "DEFINES",
    "IMPORTS",
    "CALLS",
    "EXTENDS",
    "IMPLEMENTS",
    "REFERENCES",
    "HAS_CHUNK",
    "MENTIONS",
    "RELATED_TO",
]

Text = Annotated[str, Meta(min_length=1, max_length=4096)]
Depth = Annotated[int, Meta(ge=1, le=5)]
Limit = Annotated[int, Meta(ge=1, le=10_000)]
Offset = Annotated[int, Meta(ge=0, le=100_000_000)]


class Params(Struct, kw_only=True, frozen=True):
    """The parameters of a request."""


class NoParams(Params, frozen=True):
    pass


P = TypeVar("P", bound=Params)
R = TypeVar("R", bound=Struct)


@dataclass(frozen=True)
class Operation(Generic[P, R]):
    """A request. If its reply is defined in `protocol/AREA.py`, `engine/operations/AREA.py` carries it out."""

    name: str
    params: type[P]
    reply: type[R]
    summary: str
    # The later requests of a connection wait for one that writes, and overtake any other that is slow.
    writes: bool = False
    # The engine first takes in changes on disk and insists on sound settings, unless the operation sees to that itself.
    takes_in: bool = True

    @property
    def area(self) -> str:
        return self.reply.__module__.rpartition(".")[2]

    @property
    def function(self) -> str:
        return self.name.replace(".", "_")


@dataclass(frozen=True)
class Push(Generic[R]):
    """A notification from the sidecar to every client."""

    name: str
    payload: type[R]
    summary: str


class Node(Struct, frozen=True, gc=False):
    """An entity of the graph. `status` is set for work and decisions; `status_word` is the note's own word for it."""

    id: str
    type: EntityType
    path: str | None = None
    line: int | None = None
    title: str = ""
    status: Status | None = None
    status_word: str = ""

    @property
    def label(self) -> str:
        """The id as people write it."""
        return self.id.partition(":")[2]


class Edge(Struct, frozen=True, gc=False):
    """A relation between two entities, with the file and line that state it."""

    source: str
    type: Relation
    target: str
    confidence: float = 1.0
    path: str | None = None
    line: int | None = None


def rank(severity: Severity) -> int:
    """0 for the worst."""
    return SEVERITIES.index(severity)
