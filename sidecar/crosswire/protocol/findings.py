"""Findings: asking for them, hearing of them, and dismissing them."""

from datetime import date
from typing import Annotated, Literal

from msgspec import Meta, Struct

from crosswire.protocol.base import Kind, NoParams, Operation, Params, Push, Severity, Status, Text


class Subject(Struct, frozen=True):
    """One place behind a finding. `path` is in the vault, or in the repository when `origin` says so."""

    id: str
    path: str
    line: int
    title: str = ""
    status: Status | None = None
    plan: str | None = None
    evidence: str = ""
    origin: Literal["vault", "repository", "team"] = "vault"


class Finding(Struct, frozen=True):
    id: str
    kind: Kind
    severity: Severity
    message: str
    suggestion: str
    subjects: list[Subject]
    files: list[str] = []


class Incomplete(Struct):
    """A rule that has not run to the end, and why."""

    kind: Kind
    reason: str


class HealthParams(Params, frozen=True):
    """`team` first asks the team's graph server; `server` and `password` are as for `sync`."""

    plan: Text | None = None
    severity: Severity | None = None
    as_of: date | None = None
    team: bool = False
    server: Text | None = None
    password: Text | None = None
    wait: bool = True


class HealthReply(Struct):
    """`dismissed` holds what a dismissal keeps out of `findings`; `tasks` counts the work that was read."""

    findings: list[Finding]
    dismissed: list[Finding]
    incomplete: list[Incomplete]
    warnings: list[str]
    notes: int
    tasks: int


class FindingsChanged(Struct):
    """`added` also replaces findings of the same id. `fresh` has the ids among them that are news: unseen before, or
    now more severe, or with a further subject."""

    added: list[Finding]
    removed: list[str]
    fresh: list[str]


class DismissParams(Params, frozen=True):
    finding: Text
    reason: Annotated[str, Meta(max_length=4096)] = ""
    undo: bool = False


class DismissReply(Struct):
    finding: str
    dismissed: bool


class StaleParams(Params, frozen=True):
    days: Annotated[int, Meta(ge=0, le=36_500)] | None = None
    as_of: date | None = None


class FindingList(Struct):
    findings: list[Finding]


HEALTH = Operation(
    "health",
    HealthParams,
    HealthReply,
    "List the findings, worst first. With `wait` off, answer at once and name unfinished rules under `incomplete`.",
    takes_in=False,
)
DISMISS = Operation(
    "dismiss", DismissParams, DismissReply, "Hide a finding until it gets worse, or show it again.", writes=True
)
STALE = Operation("stale", StaleParams, FindingList, "List work in progress with no update for some days.")
ORPHANS = Operation("orphans", NoParams, FindingList, "List dependencies that name nothing, dismissed or not.")
FINDINGS_CHANGED = Push("findings.changed", FindingsChanged, "Findings appeared, changed or went away.")
