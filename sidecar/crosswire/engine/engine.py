"""The engine of one vault. Whoever makes it must hold the vault's lock."""

from __future__ import annotations

import asyncio
import importlib
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from crosswire.engine.board import Board
from crosswire.engine.indexer import Indexer
from crosswire.engine.scheduler import Scheduler
from crosswire.engine.status import StatusReporter
from crosswire.engine.workers import Workers
from crosswire.graph.change import Change
from crosswire.graph.view import GraphView, type_of
from crosswire.protocol.base import Operation, P, Push, R
from crosswire.protocol.findings import FINDINGS_CHANGED
from crosswire.protocol.graph import GRAPH_CHANGED, GraphChanged
from crosswire.settings import Settings
from crosswire.store.database import Store, is_damage
from crosswire.store.tables import Tables
from crosswire.vault.leases import Leases, describe
from crosswire.vault.location import Place, repository_around

if TYPE_CHECKING:
    from crosswire.conflicts.base import Review
    from crosswire.engine.vigil import Vigil

Listener = Callable[[Push[Any], Struct], None]

BREATH_SECONDS = 0.001
BACKGROUND_NICENESS = 10


class Engine:
    def __init__(self, place: Place, listener: Listener | None = None) -> None:
        self.place = place
        self.vault = place.vault
        # The folders of code, the first being the one that plans' file paths are relative to.
        self.repos = place.repos or tuple(filter(None, [repository_around(place.vault)]))
        self._listener = listener
        self._intake = asyncio.Lock()
        self._turn = asyncio.Lock()
        self._repair: asyncio.Task[int] | None = None
        self.vigil: Vigil | None = None
        self.indexed = False
        self.store = Store(place.state / "index.db")
        self.tables = Tables(self.store)
        self.board = Board(self.tables)
        self.leases = Leases(place.state / "leases.json")
        self._urgent_workers = Workers(self.pause, 0)
        self._background_workers = Workers(self.pause, BACKGROUND_NICENESS)
        self.index = Indexer(self.vault, self.store, self.board, self._urgent_workers, self._graph_changed)
        self.tiers = Scheduler(self)
        self.status = StatusReporter(self, pushes=listener is not None)

    @property
    def settings(self) -> Settings:
        return self.index.settings

    @property
    def is_sidecar(self) -> bool:
        return self.vigil is not None

    @property
    def workers(self) -> Workers:
        """For the later tiers. In a lone command somebody is waiting for those too."""
        return self._background_workers if self.is_sidecar else self._urgent_workers

    def graph(self) -> GraphView:
        return GraphView(self.tables, self.settings)

    async def call(self, operation: Operation[P, R], params: P) -> R:
        """Carry out an operation, on the files as they are now."""
        handler = getattr(importlib.import_module(f"crosswire.engine.operations.{operation.area}"), operation.function)
        try:
            return await self._call(handler, operation, params)
        except Exception as error:
            if not is_damage(error):
                raise
            await self.start_over(because=f"is damaged ({error})")
            return await self._call(handler, operation, params)

    async def _call(self, handler: Callable[[Engine, P], Any], operation: Operation[P, R], params: P) -> R:
        with self._urgent_workers.kept():
            if operation.takes_in:
                await self.take_in()
                self.check_settings()
            reply: R = await handler(self, params)
        return reply

    def check_settings(self) -> None:
        if self.index.settings_error:
            raise self.index.settings_error.with_traceback(None)

    async def take_in(self, *, rescan: bool = False) -> int:
        """Catch up with the disk and the clock. Returns how many files had changed."""
        async with self._intake:
            paths = self.vigil.take_changes() if self.vigil else None
            if rescan or not self.indexed:
                paths = None
            changed = await self._refresh(None if paths is None else self._in_vault(paths))
            if paths is None or paths:
                self.tiers.disk_changed(None if paths is None else set(map(Path, paths)))
            self.index.keep_time()
            self.apply_leases()
            return changed

    async def refresh(self, paths: Collection[str], *, force: bool = False) -> int:
        """Take in notes or folders that are known to have changed."""
        async with self._intake:
            return await self._refresh(paths if self.indexed else None, force)

    async def _refresh(self, paths: Collection[str] | None, force: bool = False) -> int:
        if paths is not None and not paths:
            return 0
        with self.working():
            # Changes that were taken from the watcher and then not indexed can be found again only by a full scan.
            failed = True
            try:
                changed = await self.index.refresh(paths, force=force)
                failed = False
            finally:
                self.indexed = not failed
        return changed

    def _in_vault(self, paths: set[str]) -> set[str]:
        root = os.path.join(self.vault, "")
        return {path[len(root) :].replace(os.sep, "/") for path in paths if path.startswith(root)}

    def apply_leases(self) -> None:
        self.index.set_activity("lease", {task: describe(lease) for task, lease in self.leases.live().items()})

    def attach(self, repos: tuple[Path, ...]) -> None:
        if repos != self.repos:
            self.repos = repos
            if self.vigil:
                self.vigil.watch_anew()
            self.tiers.disk_changed(None)
            self.tiers.wake()

    def report(self, review: Review) -> None:
        """File a later tier's findings, and tell the clients."""
        with self.store.transaction():
            self.board.file(review)
        self.publish()

    def _graph_changed(self, change: Change) -> None:
        self.publish()
        if any(type_of(each) != "note" for each in change.touched):
            self.emit(GRAPH_CHANGED, GraphChanged())
        if change.paths or change.touched:
            self.tiers.wake()

    def publish(self) -> None:
        if not self._listener:
            return
        if self.store.connection.in_transaction:
            asyncio.get_running_loop().call_soon(self.publish)
        elif news := self.board.news():
            self.emit(FINDINGS_CHANGED, news)

    def emit(self, push: Push[R], payload: R) -> None:
        if self._listener:
            self._listener(push, payload)

    async def pause(self) -> None:
        """Let saves and queries go first. Long jobs take turns here, so a request waits for just one slice."""
        async with self._turn:
            await asyncio.sleep(BREATH_SECONDS if self.is_sidecar else 0)

    @contextmanager
    def working(self) -> Iterator[None]:
        """Clients hear of progress for as long as any such block runs."""
        self.status.begin()
        try:
            yield
        finally:
            self.status.end()

    def repair_if_damaged(self, error: Exception) -> None:
        if is_damage(error) and not (self._repair and not self._repair.done()):
            self._repair = asyncio.create_task(self.start_over(because=f"is damaged ({error})"))

    async def start_over(self, because: str | None = None) -> int:
        """Drop the index and read the notes again."""
        async with self._intake:
            await self.tiers.close()
            self.store.start_over(because)
            self.board.load_dismissals()
            self.tiers = Scheduler(self)
            self.indexed = False
        changed = await self.take_in()
        if self.is_sidecar:
            self.tiers.run_in_background()
        return changed

    async def close(self) -> None:
        self._listener = None
        self.status.close()
        await self.tiers.close()
        self.store.close()
