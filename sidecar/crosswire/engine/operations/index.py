from collections import Counter
from pathlib import PurePosixPath, PureWindowsPath

from crosswire.engine.engine import Engine
from crosswire.engine.scheduler import tier_types
from crosswire.engine.tiers.team import TeamTier
from crosswire.engine.tiers.text import TextTier
from crosswire.errors import InvalidRequestError
from crosswire.graph.lookup import find_entity
from crosswire.protocol.base import NoParams
from crosswire.protocol.index import Applied, ReindexParams, ReindexReply, StatsReply, StatusReply, VaultEventsParams


def confined(path: str) -> str:
    """A path from a client, in the form that the index uses. Refused if it could lead out of the vault."""
    as_on_windows = PureWindowsPath(path)
    if PurePosixPath(path).is_absolute() or as_on_windows.root or ".." in as_on_windows.parts or "\0" in path:
        raise InvalidRequestError(f"{path!r} is not a path within the vault.")
    return "/".join(PurePosixPath(path).parts)


async def vault_events(engine: Engine, params: VaultEventsParams) -> Applied:
    # The disk says what happened. An event only says where to look, so order and repeats cannot matter.
    paths = {confined(path) for event in params.events for path in (event.path, event.old_path) if path}
    return Applied(await engine.refresh(paths))


async def rescan(engine: Engine, _: NoParams) -> Applied:
    return Applied(await engine.take_in(rescan=True))


async def status(engine: Engine, _: NoParams) -> StatusReply:
    if not engine.is_sidecar or engine.status.current().state == "ready":
        await engine.take_in()
    return engine.status.current()


async def reindex(engine: Engine, params: ReindexParams) -> ReindexReply:
    whole = not (params.plan or params.file)
    read = await engine.start_over() if whole and params.force else await engine.take_in(rescan=True)
    engine.check_settings()
    if not whole:
        read += await engine.refresh(_paths_to_reindex(engine, params), force=params.force)
    for tier in tier_types():
        await engine.tiers.attempt(tier)
    now = engine.status.current()
    return ReindexReply(read, now.notes, now.tiers)


def _paths_to_reindex(engine: Engine, params: ReindexParams) -> set[str]:
    paths = set()
    if params.file:
        paths.add(path := confined(params.file))
        if not engine.tables.files.stamps(path):
            raise InvalidRequestError(f"{params.file} is no note or folder that Crosswire reads.")
    if params.plan:
        graph = engine.graph()
        members = map(graph.entity, graph.members(find_entity(graph, params.plan, ("plan", "task"))))
        paths.update(path for member in members for path in (member.home.partition("#")[0], member.path, *member.notes))
    return paths


async def stats(engine: Engine, _: NoParams) -> StatsReply:
    await engine.tiers.finish(TextTier)
    await engine.tiers.get(TeamTier).review(ask=False)
    tables = engine.tables
    work = tables.entities.entities(tables.work.standings()).values()
    shown, _dismissed = engine.board.split(tables.findings.all())
    return StatsReply(
        notes=tables.files.count_notes(),
        entities=tables.graph.count_nodes(),
        relations=tables.graph.count_edges(),
        statuses=tables.work.count_units(),
        formats=dict(Counter(entity.format for entity in work if entity.format)),
        findings=dict(Counter(finding.severity for finding in shown)),
        unknown_statuses=dict(Counter(each.state.word for each in work if each.state and not each.state.known)),
    )
