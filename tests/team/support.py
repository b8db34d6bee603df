"""Looking at a server with no help from the mirror."""

import json
import os
from collections import Counter
from contextlib import closing
from pathlib import Path

from crosswire.team.address import Address
from crosswire.team.server import server_type

REMOTE = "https://example.com/acme/shop.git"


def query(url, statement, **parameters):
    address = Address.parse(url)
    with closing(server_type(address)(address)) as server:
        return server.write(statement, parameters)


def gathered(url, match, expression):
    return query(url, f"{match} RETURN collect({expression})")[0][0]


def everything_on(url):
    """As one text."""
    nodes = gathered(url, "MATCH (n)", "properties(n)")
    return json.dumps([nodes, gathered(url, "MATCH ()-[r]->()", "properties(r)")], ensure_ascii=False)


def assert_mirrored(exported, url):
    """For a server that holds only this vault."""
    sent = {node["id"]: node for node in exported["nodes"] if node["type"] not in ("concept", "chunk")}
    nodes = gathered(url, "MATCH (n) WHERE NOT n:Vault", "[labels(n), n.id, n.status, n.path]")
    assert Counter((*labels, *rest) for labels, *rest in nodes) == Counter(
        (node["type"].capitalize(), node["id"], node["status"], node["path"]) for node in sent.values()
    )
    edges = gathered(url, "MATCH (a)-[r]->(b)", "[a.id, type(r), b.id, r.path, r.line]")
    assert Counter(map(tuple, edges)) == Counter(
        (edge["source"], edge["type"], edge["target"], edge["path"], edge["line"])
        for edge in exported["edges"]
        if edge["source"] in sent and edge["target"] in sent
    )


def configure(**settings):
    lines = [f"{key} = {json.dumps(value, default=str)}" for key, value in settings.items()]
    Path(os.environ["CROSSWIRE_HOME"], "team.toml").write_text("\n".join(lines))


def team_status(reply):
    return next(tier for tier in reply["tiers"] if tier["name"] == "team")
