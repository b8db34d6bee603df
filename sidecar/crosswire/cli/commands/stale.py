from datetime import date

import click

from crosswire.cli.findings import show_finding
from crosswire.cli.options import as_of_option
from crosswire.cli.output import counted, say
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.findings import STALE, FindingList, StaleParams


@click.command("stale")
@click.option("--days", type=click.IntRange(0), help="Days without an update. [default: stale_days of the settings, 7]")
@as_of_option
@on_vault
def command(target: Target, days: int | None, as_of: date | None) -> None:
    """List work in progress that has gone quiet."""
    target.answer(STALE, StaleParams(days=days, as_of=as_of), _show)


def _show(stale: FindingList) -> None:
    for finding in stale.findings:
        show_finding(finding)
    say(f"{counted(len(stale.findings), 'stale task')}.")
