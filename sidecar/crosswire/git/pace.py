"""Sharing the thread during long loops."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from typing import TypeVar

T = TypeVar("T")

SLICE_SECONDS = 0.01


class Pace:
    def __init__(self, pause: Callable[[], Awaitable[None]]) -> None:
        self._pause = pause
        self._since = time.monotonic()

    async def __call__(self, items: Iterable[T]) -> AsyncIterator[T]:
        """The items, with a pause whenever a slice is used up."""
        for item in items:
            if time.monotonic() - self._since > SLICE_SECONDS:
                await self._pause()
                self._since = time.monotonic()
            yield item
