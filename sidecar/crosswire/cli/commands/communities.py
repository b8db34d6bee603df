import click

from crosswire.cli.code_options import page_options, repository_option, say_if_more
from crosswire.cli.output import bold, counted, described, dim, place, say
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.code import COMMUNITIES, CommunitiesReply, RankingParams


@click.command("communities")
@repository_option
@page_options(20)
@on_vault
def command(target: Target, repository: str | None, limit: int, offset: int) -> None:
    """Group files that use each other more than they use the rest."""
    target.answer(COMMUNITIES, RankingParams(repository=repository, limit=limit, offset=offset), _show)


def _show(reply: CommunitiesReply) -> None:
    for each in reply.communities:
        say(bold(each.name), dim(f"  {counted(each.size, 'file')}, cohesion {each.cohesion:.2f}"))
        for file in each.files:
            say("  ", place(file.label))
        if each.size > len(each.files):
            say(dim(f"  and {each.size - len(each.files):,} more"))
        for task in each.tasks:
            say("  ", *described(task))
        say()
    if not reply.communities:
        say("No file depends on another.")
    say_if_more(reply.next_offset)
