"""The team's graph server: mirroring this vault to it, and querying it."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from crosswire.protocol.base import Limit, Operation, Params, Text
from crosswire.protocol.findings import Subject


class SyncParams(Params, frozen=True):
    """`server` defaults to the one in the user's settings, else the one last synced with; `password` goes with it.

    `verify` compares and writes nothing. `remove` takes this vault out.
    """

    server: Text | None = None
    password: Text | None = None
    verify: bool = False
    remove: bool = False


class Difference(Struct):
    """Nodes and edges that the server lacks, has in another form, or should not have. `examples` names the first."""

    missing: int
    changed: int
    extra: int
    examples: list[str]


class SyncReply(Struct):
    """`nodes` and `edges` count this vault's part of the mirror, and `sent` the changes of this run.

    `server` never holds a password. `source` is what the team sees this vault as. `difference` is set by `verify`.
    """

    server: str
    source: str
    nodes: int
    edges: int
    sent: int
    difference: Difference | None
    warnings: list[str]


class CypherParams(Params, frozen=True):
    """`server` and `password` are as for `sync`. `timeout` is in seconds."""

    query: Annotated[str, Meta(min_length=1, max_length=65_536)]
    parameters: dict[str, Any] = {}
    server: Text | None = None
    password: Text | None = None
    limit: Limit = 1000
    timeout: Annotated[float, Meta(gt=0, le=300)] = 10


class CypherReply(Struct):
    """`truncated` says that there were more rows than the limit."""

    columns: list[str]
    rows: list[list[Any]]
    truncated: bool


class TeamReach(Struct):
    """A file that a change reaches in `depth` imports (0 is the changed file), with other vaults' work on it.

    `repository` is its remote, as `host/owner/name`.
    """

    repository: str
    path: str
    depth: int
    tasks: list[Subject]


SYNC = Operation("sync", SyncParams, SyncReply, "Mirror this vault to the team's graph server, compare, or remove it.")
CYPHER = Operation(
    "cypher", CypherParams, CypherReply, "Run a read-only Cypher query on the team's graph server.", takes_in=False
)
