"""Remembered reads, which can be made for many keys at once."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Generic, TypeVar

V = TypeVar("V")


class Memo(dict[str, V], Generic[V]):
    """Called like a function of a key. `fetch` may leave out the keys whose value is `absent`."""

    if TYPE_CHECKING:

        def __call__(self, key: str) -> V: ...

    else:
        __call__ = dict.__getitem__

    def __init__(self, fetch: Callable[[set[str]], Mapping[str, V]], absent: V) -> None:
        self._fetch = fetch
        self._absent = absent

    def __missing__(self, key: str) -> V:
        self.preload([key])
        return self[key]

    def preload(self, keys: Iterable[str]) -> None:
        """Changes no result; it only saves a query for each key."""
        if wanted := {key for key in keys if key not in self}:
            self.update({**dict.fromkeys(wanted, self._absent), **self._fetch(wanted)})
