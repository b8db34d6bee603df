import click

from crosswire.cli.code_options import page_options, repository_option, say_if_more
from crosswire.cli.output import counted, described, dim, say
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.code import HOTSPOTS, HotspotsReply, RankingParams


@click.command("hotspots")
@repository_option
@page_options(20)
@on_vault
def command(target: Target, repository: str | None, limit: int, offset: int) -> None:
    """Rank files by how much code and open work rests on them."""
    target.answer(HOTSPOTS, RankingParams(repository=repository, limit=limit, offset=offset), _show)


def _show(reply: HotspotsReply) -> None:
    for each in reply.hotspots:
        say(dim(f"{each.score:.2f}  "), *described(each.file), dim(f"  {counted(each.dependents, 'dependent')}"))
        for task in each.tasks:
            say("        ", *described(task))
    if not reply.hotspots:
        say("No file depends on another.")
    say_if_more(reply.next_offset)
