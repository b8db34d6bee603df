from contextlib import suppress

import click

from crosswire.cli.output import say, say_json
from crosswire.cli.target import Target, on_vault
from crosswire.client.access import sidecar_or_lock
from crosswire.client.connection import SidecarGoneError
from crosswire.protocol.base import NoParams
from crosswire.protocol.session import STOP


@click.command("stop")
@on_vault
def command(target: Target) -> None:
    """Stop the vault's sidecar."""
    with sidecar_or_lock(target.place) as sidecar, suppress(SidecarGoneError):
        if sidecar:
            sidecar.call(STOP, NoParams())
            while True:
                sidecar.receive()
    if target.json:
        say_json({"stopped": sidecar is not None})
    else:
        say("Stopped the sidecar." if sidecar else "No sidecar is running.")
