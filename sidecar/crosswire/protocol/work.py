"""Choosing and claiming work."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from crosswire.protocol.base import Limit, Node, Operation, Params, Text

Minutes = Annotated[float, Meta(gt=0, le=7 * 24 * 60)]
DEFAULT_LEASE_MINUTES = 60.0


class Lease(Struct, frozen=True):
    """A claim on a task, kept outside the notes. Until it expires the task counts as in progress."""

    task: str
    holder: str
    expires: datetime


class Candidate(Struct):
    task: Node
    score: float
    reasons: list[str]
    files: list[str]
    lease: Lease | None = None


class NextParams(Params, frozen=True):
    plan: Text | None = None
    limit: Limit = 10
    parallel: Limit | None = None
    claim: bool = False
    holder: Text | None = None
    minutes: Minutes = DEFAULT_LEASE_MINUTES


class NextReply(Struct):
    """`ready` counts all tasks that could start; `waiting`, those that wait for another."""

    tasks: list[Candidate]
    ready: int
    waiting: int


class ClaimsParams(Params, frozen=True):
    paths: Annotated[list[Text], Meta(max_length=10_000)] = []
    task: Text | None = None


class FileClaim(Struct):
    """`claimed` is the file, folder or glob in the task's note that covers `file`; `path` and `line` say where."""

    file: str
    claimed: str
    task: Node
    path: str
    line: int
    lease: Lease | None = None


class ClaimsReply(Struct):
    claims: list[FileClaim]


class ClaimParams(Params, frozen=True):
    id: Text
    holder: Text | None = None
    minutes: Minutes = DEFAULT_LEASE_MINUTES


class ClaimReply(Struct):
    """`contended` has the claims of other tasks in progress on its files, `waits_for` its open dependencies."""

    lease: Lease
    contended: list[FileClaim]
    waits_for: list[Node]


class ReleaseParams(Params, frozen=True):
    id: Text
    holder: Text | None = None


class ReleaseReply(Struct):
    task: str
    released: bool


class ContextParams(Params, frozen=True):
    id: Text


class ContextValue(Struct):
    """A value in force, where it is set, and the entity whose value it replaces."""

    key: str
    value: str
    source: str
    path: str
    line: int
    replaces: str | None = None


class Memory(Struct):
    path: str
    text: str


class ContextReply(Struct):
    """`chain` runs from the workspace down to the entity."""

    entity: Node
    chain: list[Node]
    values: list[ContextValue]
    memories: list[Memory]
    superseded_by: list[Node]


NEXT = Operation(
    "next", NextParams, NextReply, "Rank the tasks that are ready, and claim the best if asked.", writes=True
)
CLAIMS = Operation("claims", ClaimsParams, ClaimsReply, "Say which other unfinished tasks claim some files.")
CLAIM = Operation(
    "claim", ClaimParams, ClaimReply, "Take a lease on a task, or renew it as the same holder.", writes=True
)
RELEASE = Operation("release", ReleaseParams, ReleaseReply, "Give up the lease on a task.", writes=True)
CONTEXT = Operation("context", ContextParams, ContextReply, "Resolve what a plan or task inherits.")
