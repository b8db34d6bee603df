"""The state of the index."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from crosswire.protocol.base import NoParams, Operation, Params, Push, Text


class VaultEvent(Struct, frozen=True):
    type: Literal["create", "modify", "rename", "delete"]
    path: Text
    old_path: Text | None = None


class VaultEventsParams(Params, frozen=True):
    events: Annotated[list[VaultEvent], Meta(max_length=100_000)]


class Applied(Struct):
    """How many files turned out to differ from the index."""

    changed: int


class TierStatus(Struct, frozen=True):
    """One stage of indexing. `detail` says what it is doing, or what it lacks and why."""

    name: str
    state: Literal["ready", "working", "downloading", "unavailable", "off"]
    done: int = 0
    total: int = 0
    detail: str = ""


class StatusReply(Struct):
    """`state` is `indexing` until the findings from the notes are complete; later tiers report in `tiers`."""

    state: Literal["indexing", "ready"]
    version: str
    vault: str
    repos: list[str]
    sidecar: bool
    notes: int
    tasks: int
    tiers: list[TierStatus]
    warnings: list[str]


class ReindexParams(Params, frozen=True):
    plan: Text | None = None
    file: Text | None = None
    force: bool = False


class ReindexReply(Struct):
    read: int
    notes: int
    tiers: list[TierStatus]


class StatsReply(Struct):
    notes: int
    entities: dict[str, int]
    relations: dict[str, int]
    statuses: dict[str, int]
    formats: dict[str, int]
    findings: dict[str, int]
    unknown_statuses: dict[str, int]


VAULT_EVENTS = Operation(
    "vault.events", VaultEventsParams, Applied, "Report notes or folders that changed.", writes=True, takes_in=False
)
RESCAN = Operation(
    "rescan",
    NoParams,
    Applied,
    "Compare the whole vault with the index, as after a gap in events.",
    writes=True,
    takes_in=False,
)
STATUS = Operation(
    "status", NoParams, StatusReply, "Say how far indexing is, and what is missing and why.", takes_in=False
)
REINDEX = Operation("reindex", ReindexParams, ReindexReply, "Bring every tier up to date, vectors too.", takes_in=False)
STATS = Operation("stats", NoParams, StatsReply, "Count what the graph holds.")
STATUS_CHANGED = Push("status.changed", StatusReply, "Indexing moved on.")
