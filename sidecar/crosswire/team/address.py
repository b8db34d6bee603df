"""Where a graph server is. Nothing here ever prints a password, or a URL that may hold one."""

from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import quote, unquote, urlsplit

from crosswire.errors import InvalidRequestError

Dialect = Literal["falkordb", "neo4j"]

SCHEMES: dict[str, Dialect] = {
    "falkor": "falkordb",
    "falkors": "falkordb",
    "bolt": "neo4j",
    "bolt+s": "neo4j",
    "neo4j": "neo4j",
    "neo4j+s": "neo4j",
}
DEFAULT_PORTS = {"falkordb": 6379, "neo4j": 7687}
DEFAULT_GRAPHS = {"falkordb": "crosswire", "neo4j": ""}
FORMS = "A server is falkor://HOST:PORT/GRAPH or bolt://HOST:PORT, or with TLS falkors:// or bolt+s://."


@dataclass(frozen=True)
class Address:
    """`graph` is a FalkorDB graph or a Neo4j database; empty for the server's default."""

    scheme: str
    host: str
    port: int
    graph: str
    user: str = ""
    password: str = field(default="", repr=False)
    ca_file: str = ""

    @classmethod
    def parse(cls, url: str) -> "Address":
        try:
            parts = urlsplit(url.strip())
            if "@" in parts.path + parts.query + parts.fragment:
                raise InvalidRequestError("In a server's URL, write a password's / ? and # as %2F, %3F and %23.")
            dialect, port = SCHEMES[parts.scheme], parts.port
        except (KeyError, ValueError):
            raise InvalidRequestError(FORMS) from None
        if not parts.hostname or parts.query or parts.fragment:
            raise InvalidRequestError(FORMS)
        graph = unquote(parts.path.strip("/")) or DEFAULT_GRAPHS[dialect]
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        return cls(parts.scheme, parts.hostname, port or DEFAULT_PORTS[dialect], graph, user, password)

    @property
    def dialect(self) -> Dialect:
        return SCHEMES[self.scheme]

    @property
    def tls(self) -> bool:
        return self.scheme.endswith("s")

    @property
    def endpoint(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def __str__(self) -> str:
        user = f"{quote(self.user, safe='')}@" if self.user else ""
        return f"{self.scheme}://{user}{self.endpoint}/{quote(self.graph, safe='')}".removesuffix("/")
