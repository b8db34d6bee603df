"""Reading the graph, and adding links to it by hand."""

from typing import Literal

from msgspec import Struct

from crosswire.protocol.base import Edge, Limit, Node, NoParams, Operation, Params, Push, Text
from crosswire.protocol.findings import Finding

ExportFormat = Literal["json", "graphml", "mermaid"]
LinkType = Literal["DEPENDS_ON", "RELATED_TO", "SUPERSEDES"]


class Neighbour(Struct):
    edge: Edge
    node: Node


class EntityParams(Params, frozen=True):
    id: Text
    limit: Limit = 200


class EntityReply(Struct):
    """`omitted` counts the neighbours past the limit."""

    entity: Node
    outgoing: list[Neighbour]
    incoming: list[Neighbour]
    omitted: int
    findings: list[Finding]


class LinkParams(Params, frozen=True):
    source: Text
    target: Text
    type: LinkType = "DEPENDS_ON"
    undo: bool = False


class LinkReply(Struct):
    edge: Edge
    linked: bool


class ExportParams(Params, frozen=True):
    format: ExportFormat = "json"
    plan: Text | None = None


class ExportReply(Struct):
    """For `graphml` and `mermaid` the document is in `text`, and the lists are empty."""

    nodes: list[Node]
    edges: list[Edge]
    text: str | None = None


class PlanMapParams(Params, frozen=True):
    """`around` is an id or a note's path. Without it the map starts from the work in progress."""

    around: Text | None = None
    limit: Limit = 150
    finished: bool = False


class PlanMapReply(Struct):
    """Work, the files that several items share, and `DEPENDS_ON`, `CONTAINS` and `MODIFIES` edges between them.

    `critical_path` is the longest chain of unfinished work, first to last; `omitted` counts work past the limit.
    """

    focus: list[str]
    nodes: list[Node]
    edges: list[Edge]
    critical_path: list[str]
    omitted: int


class OverlayReply(Struct):
    """The graph in terms of notes: the work that each holds, and pairs of paths."""

    work: list[Node]
    dependencies: list[tuple[str, str]]
    similarities: list[tuple[str, str]]


class GraphChanged(Struct):
    pass


ENTITY = Operation("entity", EntityParams, EntityReply, "Describe one entity, its neighbours and its findings.")
LINK = Operation(
    "link", LinkParams, LinkReply, "Relate two entities without touching their notes, or undo that.", writes=True
)
EXPORT = Operation("export", ExportParams, ExportReply, "Give the whole graph, or one plan's part.")
PLAN_MAP = Operation("plan_map", PlanMapParams, PlanMapReply, "Give the work around a note or plan, for drawing.")
OVERLAY = Operation("overlay", NoParams, OverlayReply, "Give what the overlays add to Obsidian's graph view.")
GRAPH_CHANGED = Push("graph.changed", GraphChanged, "Work, its status or its relations changed; ask again.")
