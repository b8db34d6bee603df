from itertools import groupby

import click

from crosswire.cli.findings import show_findings
from crosswire.cli.output import described, dim, say
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.graph import ENTITY, EntityParams, EntityReply


@click.command("entity")
@click.argument("words", metavar="ID", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1), default=200, show_default=True, help="Neighbours to show each way.")
@on_vault
def command(target: Target, words: tuple[str, ...], limit: int) -> None:
    """Describe an entity, its neighbours and its findings."""
    target.answer(ENTITY, EntityParams(id=target.entity(words), limit=limit), _show)


def _show(reply: EntityReply) -> None:
    say(*described(reply.entity))
    for pattern, neighbours in (("{} →", reply.outgoing), ("← {}", reply.incoming)):
        for relation, group in groupby(neighbours, key=lambda each: each.edge.type):
            say()
            say(dim(pattern.format(relation)))
            for each in group:
                say("  ", *described(each.node))
    if reply.omitted:
        say(dim(f"  and {reply.omitted:,} more; raise --limit to see them"))
    if reply.findings:
        say()
        show_findings(reply.findings)
