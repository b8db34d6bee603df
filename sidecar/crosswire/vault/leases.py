"""Leases on tasks. They are kept beside the index, and outlive it."""

import logging
from datetime import UTC, datetime, timedelta
from pathlib import Path

import msgspec

from crosswire.errors import AlreadyClaimedError
from crosswire.protocol.work import Lease
from crosswire.vault.atomic import write_atomically

log = logging.getLogger(__name__)


class LeaseFile(msgspec.Struct):
    version: int
    leases: list[Lease]


class Leases:
    """Only the vault's one writer uses this, which is what makes taking a lease atomic."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._leases: dict[str, Lease] = {}
        try:
            self._leases = {
                lease.task: lease for lease in msgspec.json.decode(file.read_bytes(), type=LeaseFile).leases
            }
        except FileNotFoundError:
            pass
        except msgspec.DecodeError as error:
            log.warning(
                "Could not read the leases (%s). They are now in %s.", error, file.replace(file.with_suffix(".old"))
            )

    def live(self) -> dict[str, Lease]:
        now = datetime.now(UTC)
        return {task: lease for task, lease in self._leases.items() if lease.expires > now}

    def take(self, tasks: list[str], holder: str | None, minutes: float) -> list[Lease]:
        """A named holder may renew its own lease. Nameless callers cannot be told apart, so they may not."""
        live = self.live()
        for task in tasks:
            if task in live and live[task].holder != holder:
                raise AlreadyClaimedError(
                    f"{task} is already {describe(live[task])} until {live[task].expires.astimezone():%Y-%m-%d %H:%M}."
                )
        expires = datetime.now(UTC) + timedelta(minutes=minutes)
        taken = [Lease(task, holder or "", expires) for task in tasks]
        self._save(live | {lease.task: lease for lease in taken})
        return taken

    def release(self, task: str, holder: str | None) -> bool:
        """Without a holder, releases anyone's lease."""
        live = self.live()
        lease = live.pop(task, None)
        if lease and holder and lease.holder not in (holder, ""):
            raise AlreadyClaimedError(f"{task} is {describe(lease)}, not by {holder}.")
        self._save(live)
        return lease is not None

    def _save(self, leases: dict[str, Lease]) -> None:
        write_atomically(self._file, msgspec.json.encode(LeaseFile(1, list(leases.values()))), 0o600)
        self._leases = leases


def describe(lease: Lease) -> str:
    return f"claimed by {lease.holder}" if lease.holder else "claimed"
