"""Following dependencies."""

from typing import Literal

from msgspec import Struct

from crosswire.protocol.base import Depth, Edge, Limit, Node, Offset, Operation, Params, Relation, Text

Direction = Literal["up", "down", "both"]


class TraceParams(Params, frozen=True):
    """`up` follows what the entity needs; `down`, what needs it."""

    id: Text
    direction: Direction = "both"
    depth: Depth = 3
    relations: list[Relation] = []
    repository: Text | None = None
    limit: Limit = 200
    offset: Offset = 0


class Step(Struct):
    """An entity reached at `depth`, by way of `edge`."""

    node: Node
    direction: Literal["up", "down"]
    depth: int
    edge: Edge


class TraceReply(Struct):
    """`next_offset` is set when there are further steps."""

    root: Node
    steps: list[Step]
    next_offset: int | None


TRACE = Operation("trace", TraceParams, TraceReply, "Follow dependencies up or down, nearest first.")
