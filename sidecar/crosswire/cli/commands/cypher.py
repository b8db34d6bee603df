from typing import Any

import click

from crosswire.cli.output import bold, counted, dim, plain, say, warn
from crosswire.cli.target import Target, on_vault
from crosswire.cli.team_options import server_option, team_password
from crosswire.protocol.team import CypherParams, CypherReply
from crosswire.protocol.wire import checked, dumps, loads

WIDEST_PADDING = 60


@click.command("cypher")
@click.argument("query")
@server_option
@click.option(
    "--param", "pairs", metavar="NAME=VALUE", multiple=True, help="Set $NAME; may repeat. VALUE is JSON, or else text."
)
@click.option("--limit", type=int, default=1000, show_default=True, help="The most rows.")
@click.option("--timeout", type=float, default=10, show_default=True, help="The most seconds.")
@on_vault
def command(target: Target, query: str, server: str | None, pairs: tuple[str, ...], limit: int, timeout: float) -> None:
    """Run a read-only Cypher query on the team's graph server."""
    import asyncio

    from crosswire.team.query import run_cypher

    parameters = dict(map(_parameter, pairs))
    params = CypherParams(
        query=query, parameters=parameters, server=server, password=team_password(), limit=limit, timeout=timeout
    )
    reply = asyncio.run(run_cypher(target.place, checked(params, "cypher")))
    target.show(reply, _show)
    if reply.truncated:
        warn(f"There are more than these {counted(len(reply.rows), 'row')}.")


def _parameter(pair: str) -> tuple[str, Any]:
    name, equals, value = pair.partition("=")
    if not (name and equals):
        raise click.BadParameter("write it as NAME=VALUE.", param_hint="--param")
    try:
        return name.removeprefix("$"), loads(value)
    except ValueError:
        return name.removeprefix("$"), value


def _show(reply: CypherReply) -> None:
    rows = [[plain(cell if isinstance(cell, str) else dumps(cell).decode()) for cell in row] for row in reply.rows]
    widths = [min(max(map(len, column)), WIDEST_PADDING) for column in zip(reply.columns, *rows, strict=True)]

    def line(cells: list[str]) -> str:
        return "  ".join(map(str.ljust, cells, widths)).rstrip()

    say(bold(line(reply.columns)))
    for row in rows:
        say(line(row))
    if not rows:
        say(dim("No rows."))
