from crosswire.engine.engine import Engine
from crosswire.engine.scheduler import tier_types
from crosswire.engine.tiers.team import TeamTier
from crosswire.engine.tiers.text import TextTier
from crosswire.errors import InvalidRequestError
from crosswire.graph.export import to_graphml, to_mermaid
from crosswire.graph.lookup import find_entity, meanings
from crosswire.graph.plan_map import critical_path, edges_among, neighbourhood
from crosswire.graph.view import WORK_TYPES, GraphView, label, type_of
from crosswire.protocol.base import Edge, Node, NoParams, Relation
from crosswire.protocol.graph import (
    EntityParams,
    EntityReply,
    ExportParams,
    ExportReply,
    LinkParams,
    LinkReply,
    Neighbour,
    OverlayReply,
    PlanMapParams,
    PlanMapReply,
)
from crosswire.vault.records import DATA_FOLDER, Link, delete_record, parse_record, write_record

LINKABLE_TYPES = ("task", "plan", "feature", "decision", "note")


async def entity(engine: Engine, params: EntityParams) -> EntityReply:
    await engine.tiers.finish(TextTier)
    await engine.tiers.get(TeamTier).review(ask=False)
    graph, edges = engine.graph(), engine.tables.graph
    found = find_entity(graph, params.id)
    outgoing, incoming = edges.outgoing(found), edges.incoming(found)
    shown, _ = engine.board.split(engine.tables.findings.all())
    file = label(found) if type_of(found) == "file" else None
    return EntityReply(
        graph.node(found),
        [Neighbour(edge, graph.node(edge.target)) for edge in outgoing[: params.limit]],
        [Neighbour(edge, graph.node(edge.source)) for edge in incoming[: params.limit]],
        len(outgoing[params.limit :]) + len(incoming[params.limit :]),
        engine.board.present(each for each in shown if file in each.files or any(s.id == found for s in each.subjects)),
    )


async def link(engine: Engine, params: LinkParams) -> LinkReply:
    record, paths = _links_to_undo(engine, params) if params.undo else _new_link(engine, params)
    for path in paths:
        if params.undo:
            delete_record(engine.vault, path)
        else:
            write_record(engine.vault, record)
    await engine.refresh(paths)
    return LinkReply(Edge(record.source, record.type, record.target, 1.0, paths[0], 1), linked=not params.undo)


def _new_link(engine: Engine, params: LinkParams) -> tuple[Link, list[str]]:
    graph = engine.graph()
    source, target = (find_entity(graph, text, LINKABLE_TYPES) for text in (params.source, params.target))
    if source == target:
        raise InvalidRequestError(f"{label(source)} cannot be linked to itself.")
    for end in (source, target):
        if engine.tables.entities.wanted_by(end) != end:
            raise InvalidRequestError(f"{label(end)} shares its id with another item. Give it an id of its own first.")
    record = Link(source=source, type=params.type, target=target)
    return record, [record.path]


def _links_to_undo(engine: Engine, params: LinkParams) -> tuple[Link, list[str]]:
    """Either end may be gone by now, and is then named by the id that the link holds."""
    graph = engine.graph()

    def is_meant(text: str, end: str) -> bool:
        return text.casefold() in (end.casefold(), label(end).casefold()) or end in meanings(graph, text)

    stored = engine.tables.files.contents_under(f"{DATA_FOLDER}/{Link.folder}")
    links = {
        path: record
        for path, content in stored.items()
        if isinstance(record := parse_record(path, content), Link)
        and record.type == params.type
        and is_meant(params.source, record.source)
        and is_meant(params.target, record.target)
    }
    if len(set(links.values())) != 1:
        how_many = "More than one" if links else "No"
        raise InvalidRequestError(
            f"{how_many} {params.type} link from {params.source} to {params.target} was made by hand."
        )
    return next(iter(links.values())), list(links)


async def export(engine: Engine, params: ExportParams) -> ExportReply:
    for tier in tier_types():
        if tier.holds_export:
            await engine.tiers.finish(tier)
    nodes, edges = _plan_graph(engine.graph(), params.plan) if params.plan else _whole_graph(engine)
    if params.format == "json":
        return ExportReply(nodes, edges)
    return ExportReply([], [], (to_graphml if params.format == "graphml" else to_mermaid)(nodes, edges))


def _whole_graph(engine: Engine) -> tuple[list[Node], list[Edge]]:
    """A relation that both ends state is given once."""
    edges = {(edge.source, edge.type, edge.target): edge for edge in engine.tables.graph.all_edges()}
    nodes = {node.id: node for node in engine.tables.graph.all_nodes()}
    return list(nodes.values()), [edge for edge in edges.values() if edge.source in nodes]


def _plan_graph(graph: GraphView, plan: str) -> tuple[list[Node], list[Edge]]:
    members = sorted(graph.members(find_entity(graph, plan, ("plan", "task"))))
    edges = {(e.source, e.type, e.target): e for member in members for e in graph.tables.graph.outgoing(member)}
    ids = dict.fromkeys([*members, *(edge.target for edge in edges.values())])
    return list(map(graph.node, ids)), list(edges.values())


async def plan_map(engine: Engine, params: PlanMapParams) -> PlanMapReply:
    graph = engine.graph()
    focus = _work_around(graph, params.around) if params.around else []
    start = focus or engine.tables.work.units("in_progress") + engine.tables.work.units("open", "blocked")
    connected = neighbourhood(graph, start, params.finished)
    work = connected[: params.limit]
    edges = edges_among(graph, work)
    files = dict.fromkeys(edge.target for edge in edges if edge.type == "MODIFIES")
    nodes = [graph.node(each) for each in (*work, *files)]
    return PlanMapReply(focus, nodes, edges, critical_path(graph, work), len(connected) - len(work))


def _work_around(graph: GraphView, text: str) -> list[str]:
    held = [edge.target for edge in graph.tables.graph.outgoing(f"note:{text}", "CONTAINS")]
    return [each for each in held if type_of(each) in ("task", "plan")] or meanings(graph, text, WORK_TYPES)


async def overlay(engine: Engine, _: NoParams) -> OverlayReply:
    tables = engine.tables.graph
    nodes = {node.id: node for kind in ("task", "plan", "decision", "feature") for node in tables.nodes_of(kind)}

    def path_of(entity_id: str) -> str | None:
        return (
            label(entity_id) if type_of(entity_id) == "note" else nodes[entity_id].path if entity_id in nodes else None
        )

    def pairs(relation: Relation) -> list[tuple[str, str]]:
        ends = ((path_of(edge.source), path_of(edge.target)) for edge in tables.edges_of_type(relation))
        return sorted({(source, target) for source, target in ends if source and target and source != target})

    return OverlayReply(
        [node for node in nodes.values() if node.type != "feature"], pairs("DEPENDS_ON"), pairs("SIMILAR_TO")
    )
