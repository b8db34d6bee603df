"""Structs to JSON and back."""

from typing import Any, TypeVar

import msgspec
import orjson

from crosswire.errors import InvalidRequestError

T = TypeVar("T")


def dumps(value: object, *, indent: bool = False) -> bytes:
    return orjson.dumps(msgspec.to_builtins(value), option=orjson.OPT_INDENT_2 if indent else None)


def loads(message: str | bytes) -> Any:
    return orjson.loads(message)


def shaped(data: object, shape: type[T]) -> T:
    """Raises `msgspec.ValidationError`, which says where the data departs from the shape."""
    return msgspec.convert(data, shape)


def parameters(data: object, shape: type[T], method: str) -> T:
    try:
        return shaped(data, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InvalidRequestError(f"Wrong parameters for {method}: {error}") from None


def checked(params: T, method: str) -> T:
    """A struct that was made in Python has not met its limits yet."""
    return parameters(msgspec.to_builtins(params), type(params), method)
