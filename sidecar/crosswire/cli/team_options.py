"""The options of commands that talk to the team's graph server."""

import os

import click

server_option = click.option(
    "--server",
    metavar="URL",
    help="falkor://HOST:PORT/GRAPH or bolt://HOST:PORT. [default: that of team.toml, else of the last sync]",
)


def team_password() -> str | None:
    """It is sent along, since a running sidecar has an environment of its own. An option would show in `ps`."""
    return os.environ.get("CROSSWIRE_TEAM_PASSWORD") or None
