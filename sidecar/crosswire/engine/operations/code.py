from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TypeVar, get_args

from crosswire.code.centrality import Group, Rank, groups_of, ranks_of
from crosswire.code.keys import SYMBOL_TYPES, file_id, key_of, symbol_name
from crosswire.engine.engine import Engine
from crosswire.engine.tiers.code import CodeTier
from crosswire.engine.tiers.references import ReferenceTier
from crosswire.engine.tiers.team import TeamTier
from crosswire.graph.claims import claims_made_by, claims_touching
from crosswire.graph.code_lookup import CodeView
from crosswire.graph.impact import Reached, affected_work, code_of, depths_of_files, reach, score
from crosswire.graph.lookup import meanings
from crosswire.graph.relatives import relatives
from crosswire.graph.view import WORK_TYPES, type_of
from crosswire.protocol.base import Node
from crosswire.protocol.code import (
    CommunitiesReply,
    Community,
    Definition,
    Dependent,
    Extent,
    FootprintFile,
    FootprintParams,
    FootprintReply,
    Hotspot,
    HotspotsReply,
    ImpactParams,
    ImpactReply,
    Kinship,
    RankingParams,
    Reach,
    RelatedParams,
    RelatedReply,
    Relative,
)
from crosswire.store.work import Claim

T = TypeVar("T")

# `impact` looks this far in each direction, or as far as the page that is asked for.
MOST_REACHED = 2000
MOST_SEED_FILES = 200
FILES_PER_COMMUNITY = 10
DEPENDENTS_PER_FILE = 10
# How central a file with one unfinished task counts as, at least.
CENTRALITY_OF_A_TASK = 0.1


def _page(items: Sequence[T], offset: int, limit: int) -> tuple[Sequence[T], int | None]:
    return items[offset : offset + limit], offset + limit if len(items) > offset + limit else None


async def impact(engine: Engine, params: ImpactParams) -> ImpactReply:
    code = await engine.tiers.get(CodeTier).required()
    view = code.view()
    target, is_wanted = view.find(params.target), view.among(params.repository)
    start = code_of(view, target)
    most = max(MOST_REACHED, params.offset + params.limit + 1)
    up, down = (reach(view, start, direction, params.depth, most) for direction in ("up", "down"))

    def shown(reached: Reached) -> tuple[list[Reach], Extent, int | None]:
        visits = [visit for visit in reached.visits if is_wanted(visit.id)]
        direct = sum(visit.depth == 1 for visit in visits)
        page, following = _page(visits, params.offset, params.limit)
        steps = [Reach(view.node(visit.id), visit.depth, visit.edge) for visit in page]
        return steps, Extent(direct, len(visits) - direct, reached.capped), following

    (needs, need_count, more_needs), (users, user_count, more_users) = shown(up), shown(down)
    depths = depths_of_files(start, down.visits)
    reply = ImpactReply(
        view.node(target),
        score(down.visits, code.tables.count_sources()),
        needs,
        users,
        need_count,
        user_count,
        affected_work(view, target, depths),
        more_needs or more_users,
        _definition(view, target),
    )
    if params.team:
        files = {file_id(key): depth for key, depth in depths.items()}
        beyond = await engine.tiers.get(TeamTier).impact(files, params.depth, params.server, params.password)
        page, more = _page(beyond, params.offset, params.limit)
        reply.team, reply.next_offset = list(page), reply.next_offset or more
    return reply


def _definition(view: CodeView, node: str) -> Definition | None:
    facts = view.tables.facts(key_of(node)) if type_of(node) in SYMBOL_TYPES else None
    scope = facts.scopes.get(symbol_name(node)) if facts else None
    return Definition(scope.kind, scope.signature, scope.line, scope.end_line, scope.doc) if scope else None


async def related(engine: Engine, params: RelatedParams) -> RelatedReply:
    code, relations = await engine.tiers.get(CodeTier).required(), params.relations or get_args(Kinship)
    if "documentation" in relations:
        await engine.tiers.finish(ReferenceTier)
    view = code.view()
    asked, is_wanted = list(dict.fromkeys(map(view.find, params.seeds))), view.among(params.repository)
    seeds = {
        each: seed
        for seed in asked
        for each in ([seed] if type_of(seed) in SYMBOL_TYPES else code_of(view, seed)[:MOST_SEED_FILES])
    }
    found = [kin for kin in relatives(view, seeds, relations, params.depth) if is_wanted(kin.id)]
    page, following = _page(found, params.offset, params.limit)
    return RelatedReply(list(map(view.node, asked)), [Relative(view.node(kin.id), *kin[1:]) for kin in page], following)


async def hotspots(engine: Engine, params: RankingParams) -> HotspotsReply:
    code = await engine.tiers.get(CodeTier).required()
    ranks = await code.derive(ranks_of, dict[str, Rank])
    view = code.view()
    is_wanted, claimants = view.among(params.repository), view.claimants(ranks)

    def heat(key: str) -> float:
        centrality, tasks = ranks[key].centrality, len(claimants.get(key, ()))
        return max(centrality, CENTRALITY_OF_A_TASK * bool(tasks)) * (1 + 2 * math.log2(1 + tasks))

    keys = [key for key, rank in ranks.items() if (rank.dependents or key in claimants) and is_wanted(file_id(key))]
    keys.sort(key=lambda key: (-heat(key), key))
    page, following = _page(keys, params.offset, params.limit)
    return HotspotsReply(
        [
            Hotspot(
                view.node(file_id(key)), round(heat(key) / heat(keys[0]), 3), *ranks[key], _work(view, claimants, key)
            )
            for key in page
        ],
        following,
    )


def _work(view: CodeView, claimants: dict[str, list[str]], *keys: str) -> list[Node]:
    nodes = map(view.node, {each for key in keys for each in claimants.get(key, ())})
    return sorted(nodes, key=lambda node: (node.status != "in_progress", node.id))


async def communities(engine: Engine, params: RankingParams) -> CommunitiesReply:
    code = await engine.tiers.get(CodeTier).required()
    found = await code.derive(groups_of, list[Group])
    view = code.view()
    is_wanted = view.among(params.repository)
    groups = [each._replace(keys=keys) for each in found if (keys := [k for k in each.keys if is_wanted(file_id(k))])]
    page, following = _page(groups, params.offset, params.limit)
    described = [
        Community(
            name,
            len(keys),
            cohesion,
            [view.node(file_id(key)) for key in keys[:FILES_PER_COMMUNITY]],
            _work(view, view.claimants(keys), *keys),
        )
        for name, keys, cohesion in page
    ]
    return CommunitiesReply(described, len(groups), following)


async def footprint(engine: Engine, params: FootprintParams) -> FootprintReply:
    code = engine.tiers.get(CodeTier) if engine.is_sidecar else await engine.tiers.finish(CodeTier)
    view = code.view()
    graph = view.graph
    held = [edge.target for edge in view.edges.outgoing(f"note:{params.id}", "CONTAINS")]
    work = [each for each in held if type_of(each) in WORK_TYPES] or meanings(graph, params.id, WORK_TYPES)
    own = {member for each in work for member in graph.members(each)}
    claims: dict[str, Claim] = {}
    for member in sorted(own):
        for claim in claims_made_by(graph.entity(member), graph.settings):
            for key in view.files_of(claim) or [claim.file]:
                claims.setdefault(key, claim)

    def others(key: str) -> list[Node]:
        return _work(view, {key: [each.entity for each in claims_touching(graph, key) if each.entity not in own]}, key)

    def described(key: str) -> FootprintFile:
        lines = view.dependents(key)
        claimed = {each: [it for it in found if it not in own] for each, found in view.claimants(lines).items()}
        first = sorted(lines, key=lambda each: (not claimed.get(each), each))[:DEPENDENTS_PER_FILE]
        dependents = [Dependent(view.node(file_id(each)), lines[each], _work(view, claimed, each)) for each in first]
        location = str(code.location(key)) if view.tables.exists(key) else None
        claim = claims[key]
        return FootprintFile(
            view.node(file_id(key)), claim.file, claim.line, location, others(key), dependents, len(lines)
        )

    files = list(map(described, list(claims)[: params.limit]))
    repository = str(engine.repos[0]) if engine.repos else None
    complete = code.status().state != "working"
    return FootprintReply(list(map(graph.node, work)), files, len(claims) - len(files), repository, complete)
