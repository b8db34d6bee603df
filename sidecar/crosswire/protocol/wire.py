"""Structs to JSON and back."""

from typing import Any, TypeVar

import msgspec
import orjson

T = TypeVar("T")


def dumps(value: object, *, indent: bool = False) -> bytes:
    return orjson.dumps(msgspec.to_builtins(value), option=orjson.OPT_INDENT_2 if indent else None)


def loads(message: str | bytes) -> Any:
    return orjson.loads(message)


def shaped(data: object, shape: type[T]) -> T:
    """Raises `msgspec.ValidationError`, which says where the data departs from the shape."""
    return msgspec.convert(data, shape)


def checked(value: T) -> T:
    """A struct that was made in Python has not met its limits yet."""
    return shaped(msgspec.to_builtins(value), type(value))
