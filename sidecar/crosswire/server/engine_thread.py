"""The sidecar's engine, on a thread and loop of its own."""

import asyncio
import importlib
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future

from crosswire.engine.engine import Engine, Listener
from crosswire.engine.vigil import Vigil
from crosswire.vault.location import Place

# A lone command loads these only when it needs them. A sidecar's first save must not wait for them.
NEEDED_ON_SAVE = (
    "crosswire.conflicts.rules",
    "crosswire.engine.operations.index",
    "crosswire.formats.reader",
    "crosswire.formats.steps",
    "crosswire.graph.settle",
    "crosswire.notes.syntax",
    "networkx",
    "pathspec",
    "rapidfuzz.process",
)
CLOSING_SECONDS = 3.0


class EngineThread:
    def __init__(self, place: Place, listener: Listener, on_demand: bool) -> None:
        self._loop = asyncio.new_event_loop()
        self._engine: asyncio.Future[Engine] = self._loop.create_future()
        self.ended = asyncio.run_coroutine_threadsafe(self._run(place, listener, on_demand), self._loop)
        self._closed = threading.Event()
        threading.Thread(target=self._loop.run_forever, name="engine", daemon=True).start()

    async def _run(self, place: Place, listener: Listener, on_demand: bool) -> None:
        try:
            for module in NEEDED_ON_SAVE:
                importlib.import_module(module)
            engine = Engine(place, listener)
            vigil = Vigil(engine)
            self._engine.set_result(engine)
            try:
                await vigil.run(on_demand=on_demand)
            finally:
                vigil.close()
                await engine.close()
        finally:
            self._closed.set()

    def submit(self, job: Callable[[Engine], Awaitable[None]]) -> Future[None]:
        """Jobs start in the order in which they are submitted."""

        async def run() -> None:
            await job(await self._engine)

        return asyncio.run_coroutine_threadsafe(run(), self._loop)

    def close(self) -> None:
        """An engine that is too busy to close is left to the end of the process: the index survives a kill."""
        self.ended.cancel()
        self._closed.wait(CLOSING_SECONDS)
