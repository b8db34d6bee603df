"""What is waiting to be sent to one client."""

import asyncio
from collections.abc import Callable

from aiohttp import WSMsgType, web

MAX_BACKLOG_BYTES = 64 * 1024 * 1024


def _weight(message: bytes) -> int:
    """No one message is a backlog, however large an export is."""
    return min(len(message), MAX_BACKLOG_BYTES // 2)


class Outbox:
    """Replies and pushes leave in the order they were made, so a reply is never older than a push before it."""

    def __init__(self, socket: web.WebSocketResponse, on_overflow: Callable[[], object]) -> None:
        self._socket = socket
        self._on_overflow = on_overflow
        self._loop = asyncio.get_running_loop()
        self._queue: asyncio.Queue[bytes] = asyncio.Queue()
        self._backlog = 0

    def send(self, data: bytes) -> None:
        """Safe from any thread."""
        self._loop.call_soon_threadsafe(self._enqueue, data)

    def _enqueue(self, data: bytes) -> None:
        if self._backlog > MAX_BACKLOG_BYTES:
            self._on_overflow()
        else:
            self._backlog += _weight(data)
            self._queue.put_nowait(data)

    async def deliver(self) -> None:
        while True:
            data = await self._queue.get()
            self._backlog -= _weight(data)
            try:
                await self._socket.send_frame(data, WSMsgType.TEXT)
            except ConnectionError:
                return
