"""Starting a sidecar as another process."""

import subprocess
import sys
from typing import NamedTuple

import msgspec

from crosswire.errors import UnavailableError
from crosswire.protocol.session import Endpoint
from crosswire.vault.location import Place


class Spawned(NamedTuple):
    process: subprocess.Popen[bytes]
    endpoint: Endpoint


def spawn_sidecar(place: Place, *, detached: bool, on_demand: bool = False) -> Spawned:
    """One that is not `detached` exits with this process, or when its `stdin` is closed."""
    # Without -P, a `crosswire` folder in the current one, which may be somebody else's vault, would be run.
    command = [sys.executable, "-P", "-m", "crosswire", "serve", f"--vault={place.vault}"]
    command += [f"--repo={repo}" for repo in place.repos]
    command += ["--exit-with-stdin"] * (not detached) + ["--on-demand"] * on_demand
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    process = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL if detached else subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=flags,
    )
    assert process.stdout
    with process.stdout as output:
        first_line = output.readline()
    if not first_line:
        raise UnavailableError(
            f"The sidecar did not start (exit status {process.wait()}). `crosswire serve` shows why."
        )
    return Spawned(process, msgspec.json.decode(first_line, type=Endpoint))
