"""One writer a vault: a caller gets either the running sidecar or the lock, and waits while it can have neither."""

import logging
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count

from crosswire.client.connection import Connection, PushHandler
from crosswire.vault.location import Place

RETRY_SECONDS = 0.02
TRIES_BEFORE_SAYING_SO = 100

log = logging.getLogger(__name__)


@contextmanager
def sidecar_or_lock(place: Place, on_push: PushHandler | None = None) -> Iterator[Connection | None]:
    """Gives None if the caller now holds the lock. The system releases it if the holder is killed."""
    for tries in count():
        if connection := Connection.open(place, on_push):
            with closing(connection):
                yield connection
            return
        import filelock

        try:
            held = filelock.FileLock(place.lock_file, mode=0o600).acquire(blocking=False)
        except filelock.Timeout:
            if tries == TRIES_BEFORE_SAYING_SO:
                log.warning("Waiting for another crosswire command on this vault to finish.")
            time.sleep(RETRY_SECONDS)
        else:
            with held:
                place.endpoint_file.unlink(missing_ok=True)
                yield None
            return
