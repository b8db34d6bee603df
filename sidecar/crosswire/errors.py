"""Failures that the user can act on. Each has the JSON-RPC code under which it crosses the wire."""


class CrosswireError(Exception):
    code = -32000


class InvalidRequestError(CrosswireError):
    """A parameter is wrong or past a limit."""

    code = -32602


class UnauthorizedError(CrosswireError):
    code = -32001


class ProtocolMismatchError(CrosswireError):
    code = -32002


class UnknownEntityError(CrosswireError):
    """An id names nothing, or several things. The message lists the candidates."""

    code = -32003


class SettingsError(CrosswireError):
    code = -32004


class UserDataError(CrosswireError):
    """Something under `.crosswire/` cannot be read or written. It is left as it is."""

    code = -32005


class AlreadyClaimedError(CrosswireError):
    code = -32006


class UnavailableError(CrosswireError):
    """A model, program, extra or server that the request needs is not there."""

    code = -32007


def error_for(code: int, message: str) -> CrosswireError:
    """The error that a sidecar raised, from its JSON-RPC form."""
    kinds = {kind.code: kind for kind in CrosswireError.__subclasses__()}
    return kinds.get(code, CrosswireError)(message)
