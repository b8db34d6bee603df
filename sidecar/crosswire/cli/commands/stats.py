import click

from crosswire.cli.output import bold, counted, dim, say
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.base import NoParams
from crosswire.protocol.index import STATS, StatsReply


@click.command("stats")
@on_vault
def command(target: Target) -> None:
    """Count what the graph holds."""
    target.answer(STATS, NoParams(), _show)


def _show(stats: StatsReply) -> None:
    say(bold(counted(stats.notes, "note")))
    sections = {
        "Findings": stats.findings,
        "Tasks": stats.statuses,
        "Formats": stats.formats,
        "Entities": stats.entities,
        "Relations": stats.relations,
        "Unknown status words": stats.unknown_statuses,
    }
    for title, counts in sections.items():
        if counts:
            say()
            say(bold(title))
        for name, count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
            say(f"{count:>9,}  {name}")
    if stats.unknown_statuses:
        say(dim("These count as open. Give them a meaning under [statuses] in .crosswire/config.toml."))
