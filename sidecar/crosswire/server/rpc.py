"""JSON-RPC 2.0 messages."""

from typing import Any, Literal

import msgspec

from crosswire.errors import CrosswireError
from crosswire.protocol.base import P
from crosswire.protocol.wire import dumps, parameters, shaped

MAX_BATCH = 256


class ParseError(CrosswireError):
    code = -32700


class MalformedRequestError(CrosswireError):
    code = -32600


class UnknownMethodError(CrosswireError):
    code = -32601


class InternalError(CrosswireError):
    code = -32603


class Request(msgspec.Struct):
    jsonrpc: Literal["2.0"]
    method: str
    params: Any = None
    id: str | int | float | msgspec.UnsetType | None = msgspec.UNSET

    def params_as(self, shape: type[P]) -> P:
        return parameters({} if self.params is None else self.params, shape, self.method)


def as_request(message: object) -> Request:
    if isinstance(message, list):
        raise MalformedRequestError(f"A batch holds 1 to {MAX_BATCH} requests, and comes after hello.")
    try:
        return shaped(message, Request)
    except msgspec.ValidationError as error:
        raise MalformedRequestError(f"Not a JSON-RPC 2.0 request: {error}") from None


def success(request: Request, result: object) -> bytes | None:
    """A request without an id is a notification, which gets no response."""
    return None if request.id is msgspec.UNSET else dumps({"jsonrpc": "2.0", "id": request.id, "result": result})


def failure(message: object, error: CrosswireError) -> bytes:
    given = message.get("id") if isinstance(message, dict) else None
    request_id = given if isinstance(given, str | int | float) else None
    text = str(error).encode(errors="replace").decode()
    return dumps({"jsonrpc": "2.0", "id": request_id, "error": {"code": error.code, "message": text}})


def notification(method: str, params: object) -> bytes:
    return dumps({"jsonrpc": "2.0", "method": method, "params": params})
