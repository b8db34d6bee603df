"""What the mirror needs of a graph server. `falkor.py` and `bolt.py` hold all that differs between the two."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

from crosswire.errors import UnavailableError
from crosswire.team.address import Address

CONNECT_SECONDS = 3.0
STATEMENT_SECONDS = 60.0

Rows = list[list[Any]]
Parameters = Mapping[str, Any]


class Server(ABC):
    """A blocking connection. Trouble with the server is an `UnavailableError`."""

    def __init__(self, address: Address) -> None:
        self.address = address

    @abstractmethod
    def add_indexes(self, indexes: Iterable[tuple[str, str]]) -> None:
        """Each is a label and a property. `key` is unique."""

    @abstractmethod
    def read(self, statement: str, parameters: Parameters) -> Rows: ...

    @abstractmethod
    def write(self, statement: str, parameters: Parameters) -> Rows:
        """All or nothing."""

    @abstractmethod
    def ask(self, query: str, parameters: Parameters, limit: int, seconds: float) -> tuple[list[str], Rows, bool]:
        """A user's query, read-only: the columns, at most `limit` rows of JSON values, and whether there are more."""

    @abstractmethod
    def close(self) -> None: ...

    def gather(self, match: str, expression: str, parameters: Parameters) -> list[Any]:
        """The expression for every match. It comes as one row, since a server may silently cut a longer result."""
        rows = self.read(f"{match} RETURN collect({expression})", parameters)
        return rows[0][0] if rows else []

    def trouble(self, error: Exception) -> UnavailableError:
        return UnavailableError(f"{self.address} cannot be used: {' '.join(str(error).split())}")

    def refused_login(self) -> UnavailableError:
        what = "refused the user name or password" if self.address.password else "needs a password"
        return UnavailableError(f"{self.address} {what}. Set CROSSWIRE_TEAM_PASSWORD, or password in team.toml.")


def server_type(address: Address) -> type[Server]:
    try:
        if address.dialect == "falkordb":
            from crosswire.team.falkor import Falkor

            return Falkor
        from crosswire.team.bolt import Bolt

        return Bolt
    except ModuleNotFoundError as error:
        extra = address.dialect
        raise UnavailableError(
            f'{address} needs the {extra} extra. In the folder of Crosswire\'s source: pip install ".[{extra}]"'
        ) from error


def json_scalar(value: object) -> object:
    """Dates, durations and the numbers that JSON lacks become text."""
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    return value if value is None or isinstance(value, str | int) else str(value)
