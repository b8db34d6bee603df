import click

from crosswire.cli.findings import show_findings
from crosswire.cli.output import counted, say
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.base import NoParams
from crosswire.protocol.findings import ORPHANS, FindingList


@click.command("orphans")
@on_vault
def command(target: Target) -> None:
    """List dependencies that name nothing."""
    target.answer(ORPHANS, NoParams(), _show)


def _show(orphans: FindingList) -> None:
    show_findings(orphans.findings)
    say(f"{counted(len(orphans.findings), 'missing dependency', 'missing dependencies')}.")
