"""Worker processes for long runs of Python, which in a thread would hold up the engine at every SQL statement."""

from __future__ import annotations

import asyncio
import gc
import os
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

A = TypeVar("A")
R = TypeVar("R")

MAX_WORKERS = 8
# For each worker. Results come in order, so with fewer the others would idle behind one long job.
JOBS_AHEAD = 6


def batched(items: Iterable[A], size: int) -> Iterator[list[A]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


class Workers:
    """The processes start with the first job and end with the last, so an idle sidecar has none."""

    def __init__(self, pause: Callable[[], Awaitable[None]], niceness: int, size: int | None = None) -> None:
        self._pause = pause
        self._niceness = niceness
        self._size = size or min(os.cpu_count() or 1, MAX_WORKERS)
        self._pool: ProcessPoolExecutor | None = None
        self._users = 0

    async def map(self, function: Callable[[A], R], jobs: Iterable[A], *, parallel: bool) -> AsyncIterator[R]:
        """The results in order. Starting processes takes a quarter second, so go `parallel` only for more than that.

        `jobs` is drawn from as workers come free. Without `parallel`, other work gets a turn between jobs.
        """
        if not parallel:
            for index, job in enumerate(jobs):
                if index:
                    await self._pause()
                yield function(job)
            return
        running: deque[asyncio.Future[R]] = deque()
        with self.kept():
            pool = self._pool = self._pool or self._start()
            try:
                for job in jobs:
                    running.append(asyncio.wrap_future(pool.submit(function, job)))
                    if len(running) > JOBS_AHEAD * self._size:
                        yield await running.popleft()
                        await self._pause()
                while running:
                    yield await running.popleft()
                    await self._pause()
            except BrokenExecutor:
                self._pool = None if self._pool is pool else self._pool
                raise
            finally:
                for future in running:
                    future.cancel()

    @contextmanager
    def kept(self) -> Iterator[None]:
        """Processes that a `map` starts last until no such block runs."""
        self._users += 1
        try:
            yield
        finally:
            self._users -= 1
            if self._pool and not self._users:
                self._pool.shutdown(wait=False, cancel_futures=True)
                self._pool = None

    def _start(self) -> ProcessPoolExecutor:
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        # A new Python would otherwise import from the current folder, which may be somebody else's repository.
        os.environ["PYTHONSAFEPATH"] = "1"
        context = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(
            self._size, context, initializer=_begin_worker, initargs=(self._niceness, gc.get_threshold()[0])
        )


def _begin_worker(niceness: int, allocations_per_collection: int) -> None:
    import multiprocessing
    import signal
    import sys
    import threading

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    gc.set_threshold(allocations_per_collection)
    threading.Thread(target=exit_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(niceness)
