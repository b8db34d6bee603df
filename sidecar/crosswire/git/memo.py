"""Answers that commit and blob ids fix for good, so that git is asked only once."""

import hashlib
from typing import TypeVar

import msgspec

T = TypeVar("T")


def key_of(*parts: object) -> bytes:
    return hashlib.sha256(msgspec.msgpack.encode(parts, order="deterministic")).digest()[:16]


class Memo:
    """`used` ends up with all that one run looked up or added, which is what is worth keeping for the next."""

    def __init__(self, known: dict[bytes, bytes]) -> None:
        self.known = known
        self.used: dict[bytes, bytes] = {}

    def get(self, key: bytes, shape: type[T]) -> T | None:
        if (data := self.used.get(key) or self.known.get(key)) is None:
            return None
        self.used[key] = data
        return msgspec.msgpack.decode(data, type=shape)

    def put(self, key: bytes, value: T) -> T:
        self.used[key] = msgspec.msgpack.encode(value, order="deterministic")
        return value
