from typing import get_args

import click

from crosswire.cli.output import bold, dim, say
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.graph import LINK, LinkParams, LinkReply, LinkType


@click.command("link")
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.option(
    "--type",
    "relation",
    type=click.Choice(get_args(LinkType), case_sensitive=False),
    default="DEPENDS_ON",
    show_default=True,
    help="How A relates to B.",
)
@click.option("--undo", is_flag=True, help="Remove the link.")
@on_vault
def command(target: Target, first: str, second: str, relation: LinkType, undo: bool) -> None:
    """Relate A to B without touching their notes.

    The link is a file in .crosswire/, to commit and share.
    """
    params = LinkParams(source=target.entity([first]), target=target.entity([second]), type=relation, undo=undo)
    target.answer(LINK, params, _show)


def _show(reply: LinkReply) -> None:
    edge = reply.edge
    say("Linked: " if reply.linked else "Unlinked: ", bold(edge.source), dim(f" {edge.type} "), bold(edge.target))
