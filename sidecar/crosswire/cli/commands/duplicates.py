from functools import partial

import click

from crosswire.cli.hits import threshold_option
from crosswire.cli.pairs import limit_option, show_pairs, warn_of
from crosswire.cli.target import Target, on_vault
from crosswire.protocol.similarity import DUPLICATES, WARNING_FROM, DuplicatesParams


@click.command("duplicates")
@threshold_option(WARNING_FROM, "score of a likely duplicate")
@click.option("--rejected", is_flag=True, help="List the pairs that were rejected instead.")
@limit_option
@on_vault
def command(target: Target, threshold: float, rejected: bool, limit: int) -> None:
    """List work that is likely or confirmed to be planned twice."""
    reply = target.ask(DUPLICATES, DuplicatesParams(threshold=threshold, rejected=rejected, limit=limit))
    target.show(reply, partial(show_pairs, if_none="No pair was rejected." if rejected else "No duplicates."))
    warn_of(reply.warnings)
