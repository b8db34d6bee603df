"""A synchronous connection to a running sidecar."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING, Any

import msgspec

from crosswire import __version__
from crosswire.errors import (
    CrosswireError,
    InvalidRequestError,
    ProtocolMismatchError,
    UnauthorizedError,
    UnavailableError,
    error_for,
)
from crosswire.protocol.base import MAX_MESSAGE_BYTES, PROTOCOL_VERSION, Operation, P, R
from crosswire.protocol.session import HELLO, Endpoint, HelloParams
from crosswire.protocol.wire import dumps, loads, shaped
from crosswire.vault.location import Place

if TYPE_CHECKING:
    from websockets.sync.client import ClientConnection

PushHandler = Callable[[str, Any], None]

GREETING_SECONDS = 5.0


class SidecarGoneError(UnavailableError):
    pass


def read_endpoint(place: Place) -> Endpoint | None:
    """A sidecar that was killed leaves its endpoint behind."""
    try:
        return msgspec.json.decode(place.endpoint_file.read_bytes(), type=Endpoint)
    except (OSError, msgspec.DecodeError):
        return None


class Connection:
    def __init__(self, endpoint: Endpoint, socket: ClientConnection, on_push: PushHandler | None) -> None:
        self.endpoint = endpoint
        self._socket = socket
        self._on_push = on_push
        self._ids = count(1)

    @classmethod
    def open(cls, place: Place, on_push: PushHandler | None = None) -> Connection | None:
        """None if no sidecar answers."""
        if not (endpoint := read_endpoint(place)):
            return None
        from websockets.exceptions import WebSocketException
        from websockets.sync.client import connect

        try:
            socket = connect(
                endpoint.url,
                proxy=None,
                compression=None,
                max_size=None,
                open_timeout=GREETING_SECONDS,
                ping_interval=None,
            ).__enter__()
        except (OSError, WebSocketException):
            return None
        connection = cls(endpoint, socket, on_push)
        hello = HelloParams(
            token=endpoint.token,
            protocol=PROTOCOL_VERSION,
            repos=list(map(str, place.repos)),
            pushes=on_push is not None,
        )
        try:
            connection.call(HELLO, hello, GREETING_SECONDS)
        except CrosswireError as error:
            connection.close()
            if isinstance(error, SidecarGoneError | UnauthorizedError):
                return None
            if isinstance(error, ProtocolMismatchError):
                raise ProtocolMismatchError(f"{error} Its process id is {endpoint.pid}.") from None
            raise
        return connection

    def call(self, operation: Operation[P, R], params: P, timeout: float | None = None) -> R:
        from websockets.exceptions import ConnectionClosed

        request_id = next(self._ids)
        request = dumps({"jsonrpc": "2.0", "id": request_id, "method": operation.name, "params": params})
        if len(request) >= MAX_MESSAGE_BYTES:
            raise InvalidRequestError(f"The request is larger than {MAX_MESSAGE_BYTES >> 20} MiB.")
        try:
            self._socket.send(request, text=True)
        except ConnectionClosed:
            raise SidecarGoneError("The sidecar has stopped.") from None
        while (message := self.receive(timeout)).get("id") != request_id:
            pass
        if error := message.get("error"):
            raise error_for(error["code"], error["message"])
        try:
            return shaped(message["result"], operation.reply)
        except msgspec.ValidationError as error:
            raise ProtocolMismatchError(
                f"The reply of the running sidecar (Crosswire {self.endpoint.version}) does not fit this program "
                f"({__version__}): {error}. Run `crosswire stop`."
            ) from None

    def receive(self, timeout: float | None = None) -> dict[str, Any]:
        """The next message. A push is also given to the handler."""
        from websockets.exceptions import ConnectionClosed

        try:
            message: dict[str, Any] = loads(self._socket.recv(timeout, decode=False))
        except (ConnectionClosed, TimeoutError):
            raise SidecarGoneError("The sidecar stopped before it answered.") from None
        if "method" in message and self._on_push:
            self._on_push(message["method"], message["params"])
        return message

    def close(self) -> None:
        self._socket.close()
