import logging
import os
from logging.handlers import RotatingFileHandler

import click
from msgspec.structs import replace

from crosswire.cli.output import say, say_json
from crosswire.cli.target import Target, on_vault
from crosswire.client.access import sidecar_or_lock
from crosswire.errors import CrosswireError
from crosswire.protocol.session import Endpoint
from crosswire.vault.location import Place

LOG_BYTES = 1_000_000

log = logging.getLogger("crosswire")


@click.command("serve")
@click.option("--exit-with-stdin", is_flag=True, help="Stop when standard input closes, as it does if the parent dies.")
@click.option("--on-demand", is_flag=True, help="Index beyond the findings only when a request needs it.")
@on_vault
def command(target: Target, exit_with_stdin: bool, on_demand: bool) -> None:
    """Run the sidecar.

    The first line of output has its URL and token. If the vault already has a sidecar, that line describes it, with
    "attached": true, and the command ends.
    """
    place = target.place

    def announce(endpoint: Endpoint) -> None:
        say_json(endpoint, one_line=True)
        log.info("Crosswire %s is serving %s.", endpoint.version, place.vault)

    with sidecar_or_lock(place) as running:
        if running:
            say_json(replace(running.endpoint, attached=True), one_line=True)
            say(f"A sidecar already serves this vault (process {running.endpoint.pid}).", err=True)
            return
        _keep_log(place)
        from crosswire.server.sidecar import run_sidecar

        status = 0
        try:
            run_sidecar(place, announce, exit_with_stdin=exit_with_stdin, on_demand=on_demand)
        except Exception as error:
            log.error("The sidecar failed: %s", error, exc_info=not isinstance(error, CrosswireError))
            status = 2
        # Background threads, such as a download, must neither delay the exit nor outlive the lock.
        logging.shutdown()
        os._exit(status)


def _keep_log(place: Place) -> None:
    place.log_file.touch(0o600)
    handler = RotatingFileHandler(place.log_file, maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8")
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.getLogger().addHandler(handler)
    log.setLevel(logging.INFO)
