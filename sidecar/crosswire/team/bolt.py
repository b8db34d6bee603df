"""Neo4j 5 and later, over Bolt."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import neo4j
from neo4j.exceptions import AuthError, ClientError, DriverError, Neo4jError, TransientError
from neo4j.graph import Node, Path, Relationship
from neo4j.time import Duration

from crosswire.errors import InvalidRequestError
from crosswire.team.address import Address
from crosswire.team.server import CONNECT_SECONDS, STATEMENT_SECONDS, Parameters, Rows, Server, json_scalar

DEFAULT_USER = "neo4j"
DEADLOCK_TRIES = 5

# The driver logs each of the server's hints, such as a label that no node has yet, and each failure that it raises.
logging.getLogger("neo4j").setLevel(logging.CRITICAL)


class Bolt(Server):
    def __init__(self, address: Address) -> None:
        super().__init__(address)
        with self._translated():
            self._driver = neo4j.GraphDatabase.driver(
                f"{address.scheme.removesuffix('+s')}://{address.endpoint}",
                auth=(address.user or DEFAULT_USER, address.password) if address.password else None,
                encrypted=address.tls,
                trusted_certificates=(
                    neo4j.TrustCustomCAs(address.ca_file) if address.ca_file else neo4j.TrustSystemCAs()
                ),
                connection_timeout=CONNECT_SECONDS,
                telemetry_disabled=True,
                warn_notification_severity=neo4j.NotificationMinimumSeverity.OFF,
            )
            try:
                self._driver.verify_connectivity()
            except BaseException:
                self._driver.close()
                raise

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except AuthError:
            raise self.refused_login() from None
        except (Neo4jError, DriverError, OSError, UnicodeError) as error:
            raise self.trouble(error) from None

    @contextmanager
    def _transaction(self, mode: str, seconds: float) -> Iterator[neo4j.Transaction]:
        """Rolled back unless it is committed. The bookmarks make a cluster's reads see this driver's writes."""
        with (
            self._translated(),
            self._driver.session(
                database=self.address.graph or None,
                default_access_mode=mode,
                bookmark_manager=self._driver.execute_query_bookmark_manager,
            ) as session,
        ):
            transaction = session.begin_transaction(timeout=seconds)
            try:
                yield transaction
            finally:
                transaction.close()

    def add_indexes(self, indexes: Iterable[tuple[str, str]]) -> None:
        for label, name in indexes:
            head = f"crosswire_{label}_{name} IF NOT EXISTS FOR (n:{label})"
            unique = f"CREATE CONSTRAINT {head} REQUIRE n.key IS UNIQUE"
            self.write(unique if name == "key" else f"CREATE INDEX {head} ON (n.{name})", {})

    def read(self, statement: str, parameters: Parameters) -> Rows:
        with self._transaction(neo4j.READ_ACCESS, STATEMENT_SECONDS) as transaction:
            return transaction.run(statement, dict(parameters)).values()

    def write(self, statement: str, parameters: Parameters) -> Rows:
        # Two vaults can deadlock over shared files. The loser was rolled back, so it can safely go again.
        for _ in range(DEADLOCK_TRIES):
            with self._transaction(neo4j.WRITE_ACCESS, STATEMENT_SECONDS) as transaction:
                try:
                    rows = transaction.run(statement, dict(parameters)).values()
                    transaction.commit()
                    return rows
                except TransientError as error:
                    lost = error
        raise self.trouble(lost)

    def ask(self, query: str, parameters: Parameters, limit: int, seconds: float) -> tuple[list[str], Rows, bool]:
        with self._transaction(neo4j.READ_ACCESS, seconds) as transaction:
            try:
                result = transaction.run(query, dict(parameters))
                columns, records = list(result.keys()), result.fetch(limit + 1)
                # Neo4j refuses a write in this mode. Any server that does not has it rolled back.
                if result.consume().counters.contains_updates:
                    raise InvalidRequestError("The query was refused: it writes, and only reading is allowed.")
            except (ClientError, OverflowError) as error:
                reason = error.message if isinstance(error, ClientError) else error
                raise InvalidRequestError(f"The server refused the query: {reason}") from None
        return columns, [_as_json(record.values()) for record in records[:limit]], len(records) > limit

    def close(self) -> None:
        self._driver.close()


def _as_json(value: Any) -> Any:
    if isinstance(value, Node):
        return {"labels": sorted(value.labels), "properties": _as_json(dict(value))}
    if isinstance(value, Relationship):
        return {"type": value.type, "properties": _as_json(dict(value))}
    if isinstance(value, Path):
        return {"nodes": _as_json(value.nodes), "edges": _as_json(value.relationships)}
    if isinstance(value, dict):
        return {key: _as_json(each) for key, each in value.items()}
    is_list = isinstance(value, list | tuple) and not isinstance(value, Duration)
    return list(map(_as_json, value)) if is_list else json_scalar(value)
