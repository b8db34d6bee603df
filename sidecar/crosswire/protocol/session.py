"""Reaching a sidecar and stopping it. The server answers these itself."""

from msgspec import Struct

from crosswire.protocol.base import NoParams, Operation, Params, Text


class Endpoint(Struct):
    """The first line that `crosswire serve` prints. `attached` says that another process already serves the vault."""

    url: str
    token: str
    pid: int
    version: str
    attached: bool = False


class HelloParams(Params, frozen=True):
    token: str
    protocol: int
    repos: list[Text] = []
    pushes: bool = True


class HelloReply(Struct):
    protocol: int
    version: str
    vault: str


class Done(Struct):
    pass


HELLO = Operation("hello", HelloParams, HelloReply, "The first call of a connection. `repos` attaches code folders.")
STOP = Operation("stop", NoParams, Done, "Stop the sidecar.")
