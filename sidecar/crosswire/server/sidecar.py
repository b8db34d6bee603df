"""The sidecar process: one WebSocket endpoint on loopback for one vault."""

import asyncio
import os
import secrets
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from aiohttp import WSCloseCode, WSMsgType, web
from msgspec import Struct

from crosswire import __version__
from crosswire.client.connection import read_endpoint
from crosswire.errors import UnavailableError
from crosswire.protocol.base import MAX_MESSAGE_BYTES, Push
from crosswire.protocol.session import Endpoint
from crosswire.protocol.wire import dumps
from crosswire.server.engine_thread import EngineThread
from crosswire.server.outbox import Outbox
from crosswire.server.rpc import notification
from crosswire.server.session import Session
from crosswire.vault.atomic import write_atomically
from crosswire.vault.location import Place, leave_current_folder

LOOPBACK = "127.0.0.1"
# Programs send no Origin. Any web page can dial loopback, but cannot choose the Origin that its browser sends.
ALLOWED_ORIGINS = (None, "app://obsidian.md")
HELLO_SECONDS = 10.0
MAX_FAILED_HELLOS = 5
LOOK_SECONDS = 2.0
# The server's thread needs the GIL for an instant per message. By default it would wait 5 ms for a busy engine's.
SWITCH_INTERVAL_SECONDS = 0.001


class Sidecar:
    """Whoever runs it must hold the vault's lock."""

    def __init__(self, place: Place, on_demand: bool) -> None:
        self._place = place
        self._token = secrets.token_urlsafe(32)
        self._sessions: dict[web.WebSocketResponse, Session] = {}
        self._loop = asyncio.get_running_loop()
        self._stopping = asyncio.Event()
        self._listener = socket.create_server((LOOPBACK, 0))
        self._port: int = self._listener.getsockname()[1]
        self._engine = EngineThread(place, self._broadcast, on_demand)

    def stop(self, *_: object) -> None:
        """Safe from any thread."""
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._stopping.set)

    async def run(self, on_ready: Callable[[Endpoint], None]) -> None:
        app = web.Application()
        app.router.add_get("/rpc", self._connect)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)
        await runner.setup()
        await web.SockSite(runner, self._listener).start()
        endpoint = Endpoint(f"ws://{LOOPBACK}:{self._port}/rpc", self._token, os.getpid(), __version__)
        self._engine.ended.add_done_callback(self.stop)
        try:
            write_atomically(self._place.endpoint_file, dumps(endpoint), 0o600)
            on_ready(endpoint)
            await self._serve_while_findable(endpoint)
            if self._engine.ended.done():
                self._engine.ended.result()
        finally:
            # Windows refuses while a client is reading it. Whoever takes the lock next removes it then.
            with suppress(OSError):
                if read_endpoint(self._place) == endpoint:
                    self._place.endpoint_file.unlink()
            with suppress(TimeoutError):
                async with asyncio.timeout(1):
                    await asyncio.gather(*(each.close(code=WSCloseCode.GOING_AWAY) for each in list(self._sessions)))
            await runner.cleanup()
            self._engine.close()

    async def _serve_while_findable(self, endpoint: Endpoint) -> None:
        """If the cache folder is cleaned away, the lock and the index go with it, and another writer may start."""
        while not self._stopping.is_set():
            if not self._place.endpoint_file.exists() or read_endpoint(self._place) not in (endpoint, None):
                raise UnavailableError(f"{self._place.state} was deleted while the sidecar was running.")
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), LOOK_SECONDS)

    def _broadcast(self, push: Push[Any], payload: Struct) -> None:
        data = notification(push.name, payload)
        for session in list(self._sessions.values()):
            if session.wants_pushes:
                session.outbox.send(data)

    async def _connect(self, request: web.Request) -> web.WebSocketResponse:
        # A foreign Host is a web page whose own name has been pointed at loopback.
        own_hosts = (f"{LOOPBACK}:{self._port}", f"localhost:{self._port}")
        if request.headers.get("Host") not in own_hosts or request.headers.get("Origin") not in ALLOWED_ORIGINS:
            raise web.HTTPForbidden
        connection = web.WebSocketResponse(max_msg_size=MAX_MESSAGE_BYTES, compress=False, timeout=1.0)
        await connection.prepare(request)
        assert request.transport
        outbox = Outbox(connection, on_overflow=request.transport.abort)
        session = self._sessions[connection] = Session(self._place, self._token, self._engine, outbox, self.stop)
        delivery = asyncio.create_task(outbox.deliver())
        try:
            with suppress(TimeoutError):
                await self._listen(connection, session)
        finally:
            del self._sessions[connection]
            delivery.cancel()
        return connection

    async def _listen(self, connection: web.WebSocketResponse, session: Session) -> None:
        async with asyncio.timeout(HELLO_SECONDS) as deadline:
            failed_hellos = 0
            async for message in connection:
                if message.type not in (WSMsgType.TEXT, WSMsgType.BINARY) or failed_hellos == MAX_FAILED_HELLOS:
                    return
                await session.receive(message.data)
                if session.greeted:
                    deadline.reschedule(None)
                else:
                    failed_hellos += 1


def run_sidecar(place: Place, on_ready: Callable[[Endpoint], None], *, exit_with_stdin: bool, on_demand: bool) -> None:
    # Child processes must not inherit the input: on Windows they would hang at start behind our pending read of it.
    own_input = os.dup(0)
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)

    def stop_when_input_closes(sidecar: Sidecar) -> None:
        with suppress(OSError):
            while os.read(own_input, 4096):
                pass
        sidecar.stop()

    async def main() -> None:
        sidecar = Sidecar(place, on_demand)
        for each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, sidecar.stop)
        if exit_with_stdin:
            threading.Thread(target=stop_when_input_closes, args=[sidecar], daemon=True).start()
        await sidecar.run(on_ready)

    leave_current_folder(place)
    sys.setswitchinterval(SWITCH_INTERVAL_SECONDS)
    asyncio.run(main())
