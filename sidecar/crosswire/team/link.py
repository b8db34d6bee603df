"""A connection on a thread of its own, so that a slow server holds up neither the engine nor the end of the process."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

from crosswire.errors import UnavailableError
from crosswire.team.address import Address
from crosswire.team.server import CONNECT_SECONDS, STATEMENT_SECONDS, Server, server_type

T = TypeVar("T")

LOGIN_SECONDS = 2 * CONNECT_SECONDS
JOB_SECONDS = 2 * STATEMENT_SECONDS

Job = tuple[Callable[[], Any], Future[Any]]


class Link:
    """Connects when it is first used, and again after any failure."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self._jobs: SimpleQueue[Job | None] | None = None
        self._server: Server | None = None

    async def call(self, job: Callable[[Server], T], seconds: float = JOB_SECONDS) -> T:
        try:
            if not self._server:
                self._jobs = SimpleQueue()
                # An executor's threads are waited for at exit.
                threading.Thread(target=_work, args=(self._jobs,), name="team", daemon=True).start()
                kind = await self._run(partial(server_type, self.address), None)
                self._server = await self._run(partial(kind, self.address), LOGIN_SECONDS)
            return await self._run(partial(job, self._server), seconds)
        except BaseException:
            self.close()
            raise

    async def _run(self, job: Callable[[], T], seconds: float | None) -> T:
        assert self._jobs
        future: Future[T] = Future()
        self._jobs.put((job, future))
        try:
            return await asyncio.wait_for(asyncio.wrap_future(future), seconds)
        except TimeoutError:
            raise UnavailableError(f"{self.address} did not answer within {seconds:g} seconds.") from None

    def close(self) -> None:
        if self._jobs:
            if self._server:
                self._jobs.put((self._server.close, Future()))
            self._jobs.put(None)
        self._jobs = self._server = None


def _work(jobs: SimpleQueue[Job | None]) -> None:
    for job, future in iter(jobs.get, None):
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(job())
            except Exception as error:
                future.set_exception(error)
