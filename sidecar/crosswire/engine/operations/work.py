from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from crosswire.engine.engine import Engine
from crosswire.engine.tiers.branches import BranchTier
from crosswire.errors import InvalidRequestError
from crosswire.formats.facts import MAX_PATH_CHARS, MAX_PATH_DEPTH, is_too_long
from crosswire.graph.claims import claims_touching
from crosswire.graph.context import chain_of, values_along
from crosswire.graph.lookup import find_entity, meanings
from crosswire.graph.order import prerequisites
from crosswire.graph.schedule import ranked, ready_among, side_by_side
from crosswire.graph.view import GraphView, label
from crosswire.protocol.work import (
    Candidate,
    ClaimParams,
    ClaimReply,
    ClaimsParams,
    ClaimsReply,
    ContextParams,
    ContextReply,
    ContextValue,
    FileClaim,
    Memory,
    NextParams,
    NextReply,
    ReleaseParams,
    ReleaseReply,
)
from crosswire.vault.location import in_main_checkout

UNIT_TYPES = ("task", "plan")
LONGEST_MEMORY = 20_000


async def _graph_of_work(engine: Engine) -> GraphView:
    """Work may be in progress only in a worktree."""
    await engine.tiers.attempt(BranchTier)
    return engine.graph()


# Nothing between choosing a task and leasing it may `await`: that is what keeps two callers from getting the same one.
async def next(engine: Engine, params: NextParams) -> NextReply:
    graph = await _graph_of_work(engine)
    tasks = engine.tables.work.units("open")
    if params.plan:
        members = graph.members(find_entity(graph, params.plan, UNIT_TYPES))
        tasks = [task for task in tasks if task in members]
    ready = ready_among(graph, tasks)
    best = ranked(graph, ready)
    count = params.parallel or (1 if params.claim else params.limit)
    chosen = list(islice(side_by_side(graph, best) if params.parallel or params.claim else best, count))
    if not chosen and not params.parallel:
        # Only when every ready task would collide with work in progress is one of them handed out.
        chosen = list(islice(ranked(graph, ready), count))
    leases = {}
    if params.claim and chosen:
        leases = {each.task: each for each in engine.leases.take([c.id for c in chosen], params.holder, params.minutes)}
        engine.apply_leases()
    candidates = [
        Candidate(
            graph.node(each.id), round(each.score, 1), each.reasons, _files_of(graph, each.id), leases.get(each.id)
        )
        for each in chosen
    ]
    return NextReply(candidates, len(ready), len(tasks) - len(ready))


def _files_of(graph: GraphView, task: str) -> list[str]:
    return [claim.file for claim in graph.claims_of(task)]


async def claims(engine: Engine, params: ClaimsParams) -> ClaimsReply:
    graph = await _graph_of_work(engine)
    task = find_entity(graph, params.task, UNIT_TYPES) if params.task else None
    if not (params.paths or task):
        raise InvalidRequestError("Name at least one file, or a task whose files to look at.")
    if any(map(is_too_long, params.paths)):
        raise InvalidRequestError(
            f"A path may have at most {MAX_PATH_CHARS:,} characters and {MAX_PATH_DEPTH} folders."
        )
    files = [_in_repository(engine, path) for path in params.paths] or _files_of(graph, task or "")
    return ClaimsReply(_claims_on(engine, graph, files, task))


def _in_repository(engine: Engine, path: str) -> str:
    if (full := Path(path)).is_absolute():
        full = in_main_checkout(full.resolve())
        roots = [root for root in (*engine.repos, engine.vault) if full.is_relative_to(root)]
        return full.relative_to(roots[0]).as_posix() if roots else path
    return "/".join(part for part in path.replace("\\", "/").split("/") if part not in ("", "."))


def _claims_on(engine: Engine, graph: GraphView, files: Iterable[str], asker: str | None) -> list[FileClaim]:
    own = graph.enclosing(asker) if asker else set()
    leases = engine.leases.live()
    found = [
        FileClaim(file, claim.file, graph.node(claim.entity), claim.path, claim.line, leases.get(claim.entity))
        for file in dict.fromkeys(files)
        for claim in claims_touching(graph, file)
        if claim.entity not in own
    ]
    return sorted(found, key=lambda each: (each.task.status != "in_progress", each.file, each.task.id))


async def claim(engine: Engine, params: ClaimParams) -> ClaimReply:
    graph = await _graph_of_work(engine)
    task = find_entity(graph, params.id, UNIT_TYPES)
    standing = graph.standing(task)
    if standing.finished:
        raise InvalidRequestError(f"{label(task)} is {standing.status}, so there is nothing to claim.")
    if not standing.unit:
        raise InvalidRequestError(
            f"{label(task)} is a plan. Claim one of its tasks: `crosswire next --plan {label(task)}` lists them."
        )
    [lease] = engine.leases.take([task], params.holder, params.minutes)
    engine.apply_leases()
    others = _claims_on(engine, graph, _files_of(graph, task), task)
    contended = [each for each in others if each.task.status == "in_progress"]
    return ClaimReply(lease, contended, list(map(graph.node, prerequisites(graph, task))))


async def release(engine: Engine, params: ReleaseParams) -> ReleaseReply:
    graph = engine.graph()
    # A lease can outlast its task.
    is_left_over = params.id in engine.leases.live() and not meanings(graph, params.id)
    task = params.id if is_left_over else find_entity(graph, params.id, UNIT_TYPES)
    released = engine.leases.release(task, params.holder)
    engine.apply_leases()
    return ReleaseReply(task, released)


async def context(engine: Engine, params: ContextParams) -> ContextReply:
    graph, edges = engine.graph(), engine.tables.graph
    entity = find_entity(graph, params.id, ("task", "plan", "context", "decision", "feature"))
    chain = chain_of(graph, entity)
    values = [
        ContextValue(key, each.stated.value, each.source, each.stated.path, each.stated.line, each.replaces)
        for key, each in sorted(values_along(graph, chain).items())
    ]
    paths = [graph.entity(edge.source).path for link in chain for edge in edges.incoming(link, "REMEMBERS")]
    memories = [Memory(path, (engine.tables.files.text(path) or "")[:LONGEST_MEMORY]) for path in paths]
    successors = dict.fromkeys(edge.source for link in chain for edge in edges.incoming(link, "SUPERSEDES"))
    return ContextReply(
        graph.node(entity), list(map(graph.node, chain)), values, memories, list(map(graph.node, successors))
    )
