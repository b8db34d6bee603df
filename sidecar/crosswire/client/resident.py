"""A caller that stays, and so is better served by a sidecar than by scanning the vault for every call."""

import threading

from crosswire.client.call import call
from crosswire.client.spawn import Spawned, spawn_sidecar
from crosswire.protocol.base import Operation, P, R
from crosswire.vault.location import Place


class Resident:
    """Starts a sidecar whenever the vault has none. That one serves other clients too, and exits with this process."""

    def __init__(self, place: Place) -> None:
        self._place = place
        self._starting = threading.Lock()
        self._own: Spawned | None = None

    def ensure_sidecar(self) -> None:
        with self._starting:
            if not self._place.endpoint_file.exists():
                self._own = spawn_sidecar(self._place, detached=False)

    def call(self, operation: Operation[P, R], params: P) -> R:
        self.ensure_sidecar()
        return call(self._place, operation, params)
