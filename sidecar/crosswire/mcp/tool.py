"""What a tool is made of."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Protocol, TypeVar, get_type_hints

from msgspec import Meta, Struct

from crosswire.protocol.base import Operation, P, R

T = TypeVar("T")

MAX_PAGE = 100
PageSize = Annotated[int, Meta(ge=1, le=MAX_PAGE, description="How many results to return.")]
PageStart = Annotated[int, Meta(ge=0, le=1_000_000, description="The `next_offset` of the page before.")]
Id = Annotated[
    str,
    Meta(
        min_length=1, max_length=4096, description="An id typed loosely (BACK-12, plan 41, 0041#001), or a note's path."
    ),
]


class Ask(Protocol):
    def __call__(self, operation: Operation[P, R], params: P) -> R: ...


class Arguments(Struct, kw_only=True, frozen=True, forbid_unknown_fields=True):
    """A misspelt argument is refused, since an agent would otherwise trust an answer to another question."""


@dataclass(frozen=True)
class Tool:
    """A function of `(ask, arguments)`. Its name, docstring and annotations are what the agent is told."""

    run: Callable[[Ask, Any], Struct]
    writes: bool = False

    @property
    def name(self) -> str:
        return self.run.__name__

    @property
    def description(self) -> str:
        return " ".join((self.run.__doc__ or "").split())

    @property
    def arguments(self) -> type[Arguments]:
        shape: type[Arguments] = get_type_hints(self.run)["arguments"]
        return shape

    @property
    def reply(self) -> type[Struct]:
        shape: type[Struct] = get_type_hints(self.run)["return"]
        return shape


def page(items: list[T], offset: int, limit: int) -> tuple[list[T], int | None]:
    """The items of one page, and the offset of the next if there is one."""
    return items[offset : offset + limit], offset + limit if len(items) > offset + limit else None
