from crosswire.engine.engine import Engine
from crosswire.engine.tiers.team import TeamTier
from crosswire.protocol.team import CypherParams, CypherReply, SyncParams, SyncReply
from crosswire.team.query import run_cypher


async def sync(engine: Engine, params: SyncParams) -> SyncReply:
    return await engine.tiers.get(TeamTier).sync(params)


async def cypher(engine: Engine, params: CypherParams) -> CypherReply:
    return await run_cypher(engine.place, params)
