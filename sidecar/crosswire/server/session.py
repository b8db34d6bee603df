"""One client's connection, from `hello` on."""

import asyncio
import hmac
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

from crosswire import __version__
from crosswire.engine.engine import Engine
from crosswire.errors import CrosswireError, ProtocolMismatchError, UnauthorizedError
from crosswire.protocol import all_operations
from crosswire.protocol.base import PROTOCOL_VERSION
from crosswire.protocol.session import HELLO, STOP, Done, HelloParams, HelloReply
from crosswire.protocol.wire import loads
from crosswire.server import rpc
from crosswire.server.engine_thread import EngineThread
from crosswire.server.outbox import Outbox
from crosswire.vault.location import Place, existing_folder, explaining_cache_trouble

MAX_REQUESTS_IN_FLIGHT = 256
MAX_HELLO_BYTES = 64 * 1024
OPERATIONS = all_operations()

log = logging.getLogger(__name__)


class Session:
    def __init__(
        self, place: Place, token: str, engine: EngineThread, outbox: Outbox, stop: Callable[[], object]
    ) -> None:
        self._place = place
        self._token = token
        self._engine = engine
        self._stop = stop
        self._slots = asyncio.Semaphore(MAX_REQUESTS_IN_FLIGHT)
        # Used on the engine's loop alone.
        self._turn = asyncio.Lock()
        self.outbox = outbox
        self.greeted = False
        self.wants_pushes = False

    async def receive(self, data: str | bytes) -> None:
        if not self.greeted and len(data) > MAX_HELLO_BYTES:
            self.outbox.send(rpc.failure(None, UnauthorizedError(f"A hello is at most {MAX_HELLO_BYTES >> 10} KiB.")))
            return
        try:
            message = loads(data)
        except ValueError as error:
            self.outbox.send(rpc.failure(None, rpc.ParseError(f"Not JSON: {error}")))
            return
        if not self.greeted:
            self._greet(message)
            return
        # A client that asks faster than it is answered is simply not read from for a while.
        await self._slots.acquire()
        answered = asyncio.wrap_future(self._engine.submit(partial(self._answer, message)))
        answered.add_done_callback(lambda _: self._slots.release())

    def _greet(self, message: object) -> None:
        try:
            request = rpc.as_request(message)
            if request.method != HELLO.name:
                raise UnauthorizedError("The first call must be hello, with the token.")
            if response := rpc.success(request, self._hello(request.params_as(HelloParams))):
                self.outbox.send(response)
        except CrosswireError as error:
            self.outbox.send(rpc.failure(message, error))

    def _hello(self, params: HelloParams) -> HelloReply:
        if not hmac.compare_digest(params.token.encode(), self._token.encode()):
            raise UnauthorizedError("Wrong token.")
        if params.protocol != PROTOCOL_VERSION:
            raise ProtocolMismatchError(
                f"This sidecar (Crosswire {__version__}) speaks protocol {PROTOCOL_VERSION}, not {params.protocol}. "
                "Install the same version of both, with `crosswire install VAULT`, and restart the sidecar."
            )
        if repos := tuple(existing_folder(Path(repo), "repository") for repo in params.repos):

            async def attach(engine: Engine) -> None:
                engine.attach(repos)

            self._engine.submit(attach)
        self.greeted, self.wants_pushes = True, params.pushes
        return HelloReply(PROTOCOL_VERSION, __version__, str(self._place.vault))

    async def _answer(self, message: object, engine: Engine) -> None:
        if isinstance(message, list) and 0 < len(message) <= rpc.MAX_BATCH:
            async with self._turn:
                responses = [answer for each in message if (answer := await self._respond(each, engine))]
            response = b"[%b]" % b",".join(responses) if responses else None
        elif _writes(message):
            async with self._turn:
                response = await self._respond(message, engine)
        else:
            async with self._turn:
                pass
            response = await self._respond(message, engine)
        if response:
            self.outbox.send(response)

    async def _respond(self, message: object, engine: Engine) -> bytes | None:
        request = None
        try:
            request = rpc.as_request(message)
            return rpc.success(request, await self._perform(request, engine))
        except CrosswireError as error:
            failure = error
        except Exception as error:
            log.exception("A request failed.")
            failure = rpc.InternalError(f"{type(error).__name__}: {error}")
        is_notification = request is not None and rpc.success(request, None) is None
        return None if is_notification else rpc.failure(message, failure)

    async def _perform(self, request: rpc.Request, engine: Engine) -> object:
        operation = OPERATIONS.get(request.method)
        if operation is None:
            raise rpc.UnknownMethodError(f"Crosswire {__version__} has no method {request.method[:100]!r}.")
        params = request.params_as(operation.params)
        if operation is HELLO:
            return self._hello(params)
        if operation is STOP:
            asyncio.get_running_loop().call_soon(self._stop)
            return Done()
        with explaining_cache_trouble():
            return await engine.call(operation, params)


def _writes(message: object) -> bool:
    method = message.get("method") if isinstance(message, dict) else None
    return isinstance(method, str) and method in OPERATIONS and OPERATIONS[method].writes
