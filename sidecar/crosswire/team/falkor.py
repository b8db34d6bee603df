"""FalkorDB."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from falkordb import Edge, FalkorDB, Node, Path  # type: ignore[import-untyped]
from redis.backoff import NoBackoff
from redis.exceptions import AuthenticationError, RedisError, ResponseError
from redis.retry import Retry

from crosswire.errors import InvalidRequestError, UnavailableError
from crosswire.team.address import Address
from crosswire.team.server import CONNECT_SECONDS, STATEMENT_SECONDS, Parameters, Rows, Server, json_scalar

NO_SUCH_GRAPH = "empty key"
# Longer than any query may run. It only frees the thread that a silent server would hold for good.
SOCKET_SECONDS = 330


class Falkor(Server):
    def __init__(self, address: Address) -> None:
        super().__init__(address)
        with self._translated():
            self._client = FalkorDB(
                address.host,
                address.port,
                username=address.user or None,
                password=address.password or None,
                ssl=address.tls,
                ssl_check_hostname=True,
                ssl_ca_certs=address.ca_file or None,
                socket_connect_timeout=CONNECT_SECONDS,
                socket_timeout=SOCKET_SECONDS,
                # A write that was sent may have been carried out, so only the mirror can tell what to repeat.
                retry=Retry(NoBackoff(), 0),
            )
            self._graph = self._client.select_graph(address.graph)
            self._most_milliseconds = self._limit("TIMEOUT_MAX")
            self._most_rows = self._limit("RESULTSET_SIZE")

    def _limit(self, name: str) -> float:
        with suppress(ResponseError):
            if (value := int(self._client.config_get(name))) > 0:
                return value
        return math.inf

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except AuthenticationError:
            raise self.refused_login() from None
        except (RedisError, OSError, UnicodeError) as error:
            # Redis repeats the arguments of a command that it does not know.
            if "unknown command" in str(error):
                raise UnavailableError(f"{self.address} is a Redis server without FalkorDB.") from None
            raise self.trouble(error) from None

    def add_indexes(self, indexes: Iterable[tuple[str, str]]) -> None:
        with self._translated():
            for label, name in indexes:
                try:
                    self._graph.query(f"CREATE INDEX FOR (n:{label}) ON (n.{name})")
                except ResponseError as error:
                    if "already indexed" not in str(error):
                        raise

    def _read_only(self, statement: str, parameters: Parameters, seconds: float) -> Any:
        milliseconds = math.ceil(min(seconds * 1000, self._most_milliseconds))
        return self._graph.ro_query(statement, dict(parameters), timeout=milliseconds)

    def read(self, statement: str, parameters: Parameters) -> Rows:
        with self._translated():
            try:
                return list(self._read_only(statement, parameters, STATEMENT_SECONDS).result_set)
            except ResponseError as error:
                if NO_SUCH_GRAPH in str(error):
                    return []
                raise

    def write(self, statement: str, parameters: Parameters) -> Rows:
        with self._translated():
            return list(self._graph.query(statement, dict(parameters)).result_set)

    def ask(self, query: str, parameters: Parameters, limit: int, seconds: float) -> tuple[list[str], Rows, bool]:
        with self._translated():
            try:
                result = self._read_only(query, parameters, seconds)
            except (ResponseError, ValueError) as error:
                if "unknown command" in str(error):
                    raise
                if NO_SUCH_GRAPH in str(error):
                    raise UnavailableError(f"{self.address} is empty. Run `crosswire sync` first.") from None
                raise InvalidRequestError(f"The server refused the query: {error}") from None
        rows = result.result_set
        more = len(rows) > limit or len(rows) >= self._most_rows
        return [name for _, name in result.header], _as_json(rows[:limit]), more

    def close(self) -> None:
        self._client.close()


def _as_json(value: Any) -> Any:
    if isinstance(value, Node):
        return {"labels": list(value.labels or ()), "properties": _as_json(value.properties)}
    if isinstance(value, Edge):
        return {"type": value.relation, "properties": _as_json(value.properties)}
    if isinstance(value, Path):
        return {"nodes": _as_json(value.nodes()), "edges": _as_json(value.edges())}
    if isinstance(value, dict):
        return {key: _as_json(each) for key, each in value.items()}
    return list(map(_as_json, value)) if isinstance(value, list) else json_scalar(value)
