"""Saying how far indexing is."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from crosswire import __version__
from crosswire.engine.scheduler import tier_types
from crosswire.protocol.index import STATUS_CHANGED, StatusReply, TierStatus

if TYPE_CHECKING:
    from crosswire.engine.engine import Engine

REPORT_EVERY_SECONDS = 0.25


class StatusReporter:
    def __init__(self, engine: Engine, pushes: bool) -> None:
        self._engine = engine
        self._pushes = pushes
        self._jobs = 0
        self._timer: asyncio.TimerHandle | None = None
        self._told: StatusReply | None = None

    def current(self) -> StatusReply:
        engine = self._engine
        notes = engine.tables.files.count_notes()
        read, to_read = engine.index.progress
        indexing = bool(to_read) or not engine.indexed
        findings = (
            TierStatus("findings", "working", read, to_read)
            if indexing
            else TierStatus("findings", "ready", notes, notes)
        )
        return StatusReply(
            state="indexing" if indexing else "ready",
            version=__version__,
            vault=str(engine.vault),
            repos=list(map(str, engine.repos)),
            sidecar=engine.is_sidecar,
            notes=notes,
            tasks=sum(engine.tables.work.count_units().values()),
            tiers=[findings, *map(engine.tiers.status, tier_types())],
            warnings=self.warnings(),
        )

    def warnings(self) -> list[str]:
        index, vigil = self._engine.index, self._engine.vigil
        warnings = [f"{path or 'The vault'} was not read: {why}." for path, why in sorted(index.failures.items())]
        return [*filter(None, [str(index.settings_error or ""), vigil.trouble if vigil else ""]), *warnings]

    def begin(self) -> None:
        self._jobs += 1
        self._schedule()

    def end(self) -> None:
        self._jobs -= 1
        self._schedule()

    def _schedule(self) -> None:
        if self._pushes and not self._timer:
            self._timer = asyncio.get_running_loop().call_later(REPORT_EVERY_SECONDS, self._report)

    def _report(self) -> None:
        self._timer = None
        if (status := self.current()) != self._told:
            self._told = status
            self._engine.emit(STATUS_CHANGED, status)
        if self._jobs:
            self._schedule()

    def close(self) -> None:
        self._pushes = False
        if self._timer:
            self._timer.cancel()
