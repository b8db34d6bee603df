"""Questions about code. A code node's `path` is relative to its repository; `repository` is a name or a folder."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from crosswire.protocol.base import Depth, Edge, Limit, Node, Offset, Operation, Params, Text
from crosswire.protocol.team import TeamReach

Kinship = Literal["imports", "importers", "callers", "callees", "siblings", "documentation"]


class Reach(Struct):
    """Code that is `depth` steps away (1 is direct). `edge` is the last of those steps."""

    node: Node
    depth: int
    edge: Edge


class AffectedWork(Struct):
    """An unfinished task, and those of its files that are the target (`depth` 0) or depend on it."""

    task: Node
    plan: Node | None
    files: list[str]
    depth: int


class ImpactParams(Params, frozen=True):
    """`target` is a file, a folder, a symbol, or a task or plan, which stands for its files.

    `team` also asks the team's graph server; `server` and `password` are as for `sync`.
    """

    target: Text
    depth: Depth = 3
    repository: Text | None = None
    limit: Limit = 100
    offset: Offset = 0
    team: bool = False
    server: Text | None = None
    password: Text | None = None


class Extent(Struct):
    """With `capped`, the walk stopped early and there are more."""

    direct: int
    transitive: int
    capped: bool


class Definition(Struct):
    kind: str
    signature: str
    line: int
    end_line: int
    doc: str


class ImpactReply(Struct):
    """`score` runs from 0 (nothing depends on it) to 1. The lists are paged together, nearest first.

    `team` has the files reached in repositories that only teammates have, and those that their tasks will change.
    """

    target: Node
    score: float
    dependencies: list[Reach]
    dependents: list[Reach]
    dependency_count: Extent
    dependent_count: Extent
    affected: list[AffectedWork]
    next_offset: int | None
    definition: Definition | None = None
    team: list[TeamReach] = []


class RelatedParams(Params, frozen=True):
    """Without `relations`, all of them."""

    seeds: Annotated[list[Text], Meta(min_length=1, max_length=100)]
    relations: list[Kinship] = []
    depth: Depth = 1
    repository: Text | None = None
    limit: Limit = 20
    offset: Offset = 0


class Relative(Struct):
    """`relevance` runs from 0 to 1; `reason` is a phrase such as “calls parse”."""

    node: Node
    relation: Kinship
    relevance: float
    reason: str
    seed: str
    depth: int


class RelatedReply(Struct):
    seeds: list[Node]
    related: list[Relative]
    next_offset: int | None


class RankingParams(Params, frozen=True):
    repository: Text | None = None
    limit: Limit = 20
    offset: Offset = 0


class Hotspot(Struct):
    """`centrality` is the file's PageRank as a share of the highest; `score` also counts its unfinished `tasks`."""

    file: Node
    score: float
    centrality: float
    dependents: int
    tasks: list[Node]


class HotspotsReply(Struct):
    hotspots: list[Hotspot]
    next_offset: int | None


class Community(Struct):
    """Files that use each other more than they use the rest. `files` has the most central of its `size`.

    `cohesion` is the share of their dependencies that stay among them.
    """

    name: str
    size: int
    cohesion: float
    files: list[Node]
    tasks: list[Node]


class CommunitiesReply(Struct):
    communities: list[Community]
    total: int
    next_offset: int | None


class FootprintParams(Params, frozen=True):
    """`id` is a task, a plan or a note's path. `limit` caps the files; each lists at most ten dependents."""

    id: Text
    limit: Limit = 50


class Dependent(Struct):
    """A file that imports or calls another, the line on which it does, and the other unfinished tasks that claim it."""

    file: Node
    line: int | None
    tasks: list[Node]


class FootprintFile(Struct):
    """A file of the task. `claim` is the file, folder or glob as the note has it at `line`.

    `location` is its absolute path, or null if it is not there (yet). `others` are the other unfinished tasks that
    claim it. Dependents that other tasks claim come first.
    """

    file: Node
    claim: str
    line: int
    location: str | None
    others: list[Node]
    dependents: list[Dependent]
    dependent_count: int


class FootprintReply(Struct):
    """`work` is empty for a note that holds none. `repository` is the folder that paths are relative to, if any.

    This never waits for the code graph: while `complete` is false, dependents may be missing.
    """

    work: list[Node]
    files: list[FootprintFile]
    omitted: int
    repository: str | None
    complete: bool


IMPACT = Operation(
    "impact", ImpactParams, ImpactReply, "Show what code needs, what needs it, and the work that a change would affect."
)
RELATED = Operation("related", RelatedParams, RelatedReply, "Find the code and notes around some files or symbols.")
HOTSPOTS = Operation("hotspots", RankingParams, HotspotsReply, "Rank files by how much code and work rests on them.")
COMMUNITIES = Operation("communities", RankingParams, CommunitiesReply, "Group files that belong together.")
FOOTPRINT = Operation(
    "footprint", FootprintParams, FootprintReply, "Give a task's files, what depends on them, and who else is there."
)
