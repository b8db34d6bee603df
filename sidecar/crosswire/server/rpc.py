"""JSON-RPC 2.0 messages."""

from typing import Any, Literal

import msgspec

from crosswire.errors import CrosswireError, InvalidRequestError
from crosswire.protocol.base import P
from crosswire.protocol.wire import shaped

Response = dict[str, object]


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
        try:
            return shaped({} if self.params is None else self.params, shape)
        except msgspec.ValidationError as error:
            raise InvalidRequestError(f"Wrong parameters for {self.method}: {error}") from None


def as_request(message: object) -> Request:
    try:
        return shaped(message, Request)
    except msgspec.ValidationError as error:
        raise MalformedRequestError(f"Not a JSON-RPC 2.0 request: {error}") from None


def success(request: Request, result: object) -> Response | None:
    """A request without an id is a notification, which gets no response."""
    return None if request.id is msgspec.UNSET else {"jsonrpc": "2.0", "id": request.id, "result": result}


def failure(message: object, error: CrosswireError) -> Response:
    given = message.get("id") if isinstance(message, dict) else None
    request_id = given if isinstance(given, str | int | float) else None
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": error.code, "message": str(error)}}


def notification(method: str, params: object) -> Response:
    return {"jsonrpc": "2.0", "method": method, "params": params}
