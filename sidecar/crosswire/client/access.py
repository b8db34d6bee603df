"""One writer a vault: a caller gets either the running sidecar or the lock, and waits while it can have neither."""

import logging
import os
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path

from crosswire.client.connection import Connection, PushHandler, read_endpoint
from crosswire.errors import UnavailableError
from crosswire.vault.location import Place, explaining_cache_trouble

RETRY_SECONDS = 0.02
SECONDS_BEFORE_SAYING_SO = 2.0
SILENT_SIDECAR_SECONDS = 15.0
UNUSED_SECONDS = 60 * 86_400

log = logging.getLogger(__name__)


@contextmanager
def sidecar_or_lock(place: Place, on_push: PushHandler | None = None) -> Iterator[Connection | None]:
    """Gives None if the caller now holds the lock. The system releases it if the holder is killed."""
    started = silent_since = time.monotonic()
    is_locked = said_so = False
    while True:
        endpoint = read_endpoint(place)
        # The port of a sidecar that was killed may by now be anyone's.
        if endpoint and (is_locked or _is_running(endpoint.pid)) and (connection := Connection.open(place, on_push)):
            with closing(connection):
                yield connection
            return
        if held := _lock(place.lock_file):
            break
        is_locked = True
        if not endpoint:
            silent_since = time.monotonic()
        elif time.monotonic() - silent_since > SILENT_SIDECAR_SECONDS:
            raise UnavailableError(
                f"The sidecar (process {endpoint.pid}) does not answer. End it, or if this is a sandbox that cannot "
                "reach 127.0.0.1, set CROSSWIRE_HOME to a folder of its own."
            )
        if not said_so and time.monotonic() - started > SECONDS_BEFORE_SAYING_SO:
            said_so = True
            log.warning("Waiting for another crosswire process on this vault.")
        time.sleep(RETRY_SECONDS)
    with held, explaining_cache_trouble():
        place.endpoint_file.unlink(missing_ok=True)
        if not (place.state / "index.db").exists():
            _forget_unused_vaults(place)
        yield None


def _is_running(pid: int) -> bool:
    """Quicker than loading the library for locks. On Windows the signal would be a Ctrl+C."""
    with suppress(OSError):
        if sys.platform != "win32":
            os.kill(pid, 0)
            return True
    return False


def _forget_unused_vaults(place: Place) -> None:
    """A vault that was moved or deleted would leave a copy of its notes for good. Each use touches its folder."""
    import shutil

    for lock_file in place.state.parent.glob(f"*/{place.lock_file.name}"):
        with suppress(OSError, UnavailableError):
            if time.time() - lock_file.parent.stat().st_mtime > UNUSED_SECONDS and (held := _lock(lock_file)):
                with held:
                    shutil.rmtree(lock_file.parent)


@explaining_cache_trouble()
def _lock(file: Path) -> AbstractContextManager[object] | None:
    import filelock

    try:
        return filelock.FileLock(file, mode=0o600).acquire(blocking=False)
    except filelock.Timeout:
        return None
