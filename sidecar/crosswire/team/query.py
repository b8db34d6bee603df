"""A user's own Cypher. It needs no index, so the command runs it without the vault's lock."""

from contextlib import closing

import msgspec

from crosswire.errors import InvalidRequestError
from crosswire.protocol.base import MAX_MESSAGE_BYTES
from crosswire.protocol.team import CypherParams, CypherReply
from crosswire.team.guard import guarded
from crosswire.team.link import Link
from crosswire.team.membership import Membership
from crosswire.vault.location import Place

# For the rows to arrive, once the server's own time limit has passed.
GRACE_SECONDS = 3
MAX_REPLY_BYTES = MAX_MESSAGE_BYTES // 2


async def run_cypher(place: Place, params: CypherParams) -> CypherReply:
    membership = Membership(place)
    address = membership.address(params.server, params.password)
    query = guarded(params.query, params.limit + 1)
    parameters = {"vault": membership.record.key, **params.parameters}
    with closing(Link(address)) as link:
        columns, rows, more = await link.call(
            lambda server: server.ask(query, parameters, params.limit, params.timeout), params.timeout + GRACE_SECONDS
        )
    if len(msgspec.json.encode(rows)) > MAX_REPLY_BYTES:
        raise InvalidRequestError(f"The result is larger than {MAX_REPLY_BYTES >> 20} MB. Ask for less.")
    return CypherReply(columns, rows, more)
