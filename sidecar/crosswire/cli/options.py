"""Options that several commands share."""

from datetime import date, datetime

import click

from crosswire.protocol.work import DEFAULT_LEASE_MINUTES


def _as_date(_context: click.Context, _option: click.Parameter, value: datetime | None) -> date | None:
    return value.date() if value else None


as_of_option = click.option(
    "--as-of",
    type=click.DateTime(["%Y-%m-%d"]),
    metavar="DATE",
    callback=_as_date,
    help="Judge as on this day (YYYY-MM-DD).",
)
plan_option = click.option("--plan", metavar="ID", help="Only this plan, or this task with its subtasks.")
holder_option = click.option(
    "--holder", metavar="NAME", envvar="CROSSWIRE_HOLDER", show_envvar=True, help="Who takes or holds the lease."
)
minutes_option = click.option(
    "--minutes", type=float, default=DEFAULT_LEASE_MINUTES, show_default=True, help="How long the lease lasts."
)
