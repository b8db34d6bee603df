from typing import get_args

import click

from crosswire.cli.code_options import code_or_entity, depth_option, page_options, repository_option, say_if_more
from crosswire.cli.output import described, dim, say
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.code import RELATED, Kinship, RelatedParams, RelatedReply


@click.command("related")
@click.argument("seeds", metavar="SEED...", nargs=-1, required=True)
@click.option(
    "--relation",
    "relations",
    type=click.Choice(get_args(Kinship), case_sensitive=False),
    multiple=True,
    help="Only these relatives; may repeat.",
)
@depth_option(1)
@repository_option
@page_options(20)
@on_vault
def command(
    target: Target,
    seeds: tuple[str, ...],
    relations: tuple[Kinship, ...],
    depth: int,
    repository: str | None,
    limit: int,
    offset: int,
) -> None:
    """Find the code and notes around some files, symbols or tasks."""
    named = [code_or_entity(target, [seed]) for seed in seeds]
    params = RelatedParams(
        seeds=named, relations=list(relations), depth=depth, repository=repository, limit=limit, offset=offset
    )
    target.answer(RELATED, params, _show)


def _show(reply: RelatedReply) -> None:
    for each in reply.related:
        say(dim(f"{each.relevance:.2f}  "), *described(each.node), dim(f"  {each.reason}"))
    if not reply.related:
        say("Nothing is related to that.")
    say_if_more(reply.next_offset)
