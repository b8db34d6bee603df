"""Users' own queries."""

import re
import socket
from pathlib import Path

import pytest

from crosswire.errors import InvalidRequestError, UnavailableError
from crosswire.team.guard import guarded
from tests.support import task
from tests.team.support import everything_on, query

DOCS = Path(__file__).resolve().parents[2] / "docs" / "team.md"


@pytest.fixture
def ask(vault, either_url):
    vault.write({"a.md": task("A", files=["a.py"]), "b.md": task("B", depends_on=["A"])}).ask("sync", server=either_url)
    return lambda text, **params: vault.ask("cypher", query=text, server=either_url, **params)


def test_writes_are_refused(ask, either_url):
    before = everything_on(either_url)
    for text in (
        "CREATE (:Task)",
        "MATCH (t:Task) SET t.title = 'x'",
        "MATCH (n:Task) DETACH DELETE n",
        "WITH 1 AS x MERGE (t:Task {key: 'new'}) RETURN t",
        "CALL { CREATE (:Task {key: 'new'}) } RETURN 1",
        "DROP INDEX FOR (t:Task) ON (t.id)",
    ):
        with pytest.raises(InvalidRequestError, match="refused"):
            ask(text)
    assert everything_on(either_url) == before


def test_parameters_values_and_the_row_limit(ask):
    hostile = 'x" MATCH (n) RETURN n //\\'
    assert ask("RETURN $a, $b", parameters={"a": hostile, "b": [1, {"c": None}]})["rows"] == [
        [hostile, [1, {"c": None}]]
    ]

    [[node, edge, path]] = ask("MATCH p = (t:Task {vault: $vault})-[r:DEPENDS_ON]->() RETURN t, r, p")["rows"]
    assert (node["labels"], node["properties"]["id"], edge["type"]) == (["Task"], "task:B", "DEPENDS_ON")
    assert (path["nodes"][0], path["edges"]) == (node, [edge])

    numbers = "UNWIND range(1, 5) AS n RETURN n ORDER BY n DESC // and no more"
    assert ask(numbers, limit=2) == {"columns": ["n"], "rows": [[5], [4]], "truncated": True}
    assert not ask(numbers, limit=5)["truncated"]
    assert ask("UNWIND [1, 1, 1, 1, 2] AS n RETURN n UNION RETURN 1 AS n", limit=2)["rows"] == [[1], [2]]
    with pytest.raises(InvalidRequestError, match="server refused"):
        ask("MATCH (n RETURN n")


def test_the_server_stops_at_the_limits(vault, url):
    vault.ask("sync", server=url)
    endless = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b"
    assert vault.ask("cypher", query=f"{endless} RETURN a, b", limit=3)["rows"] == [[1, 1], [1, 2], [1, 3]]
    with pytest.raises(InvalidRequestError, match="timed out"):
        vault.ask("cypher", query=f"{endless} RETURN sum(a + b)", timeout=0.05)
    # The server's own cap is lower than ours.
    assert vault.ask("cypher", query=f"{endless} RETURN a")["truncated"]


def test_files_and_urls_are_not_read(vault, url, falkordb):
    vault.ask("sync", server=url)
    (falkordb.folder / "own.csv").write_text("hello\n")
    assert query(url, "LOAD CSV FROM 'file://own.csv' AS row RETURN row") == [[["hello"]]]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for source in ("file://own.csv", f"https://127.0.0.1:{listener.getsockname()[1]}/own.csv"):
            for start in ("LOAD CSV", "WITH 1 AS x load/**/Csv", "WITH '//' AS x LOAD // \r CSV"):
                with pytest.raises(InvalidRequestError, match="The query was refused"):
                    vault.ask("cypher", query=f"{start} FROM $source AS row RETURN row", parameters={"source": source})
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize(
    "text",
    [
        "",
        "RETURN 1; RETURN 2",
        "RETURN 'open",
        "RETURN 1 /* open",
        "CALL { LOAD CSV FROM $u AS r RETURN r } RETURN r",
        "WITH 1. LOAD CSV FROM $u AS r RETURN r",
        "WITH 'a\\\\' AS x LOAD CSV FROM $u AS r RETURN 'b'",
        "WITH 1 AS `'` LOAD CSV FROM $u AS r RETURN 1 AS `'`",
        "WITH 1 AS x L\\u004fAD CSV FROM $u AS r RETURN r",
        "WITH 1 AS x LOAD\u180eCSV FROM $u AS r RETURN r",
        "CALL apoc.load.json($u)",
        "CALL `apoc` . /* */ `load`.json($u)",
        "CALL `apoc.load.json`($u)",
        "CALL dbms.listConfig",
        "RETURN apoc.cypher.runFirstColumnSingle($q, {})",
        "RETURN [1, 2][0..apoc.cypher.runFirstColumnSingle($q, {})]",
        "RETURN `apoc.cypher.runFirstColumnSingle`($q, {})",
        "SHOW USERS",
        "CALL { USE system SHOW USERS } RETURN 1",
        "WITH 1 AS x TERMINATE TRANSACTIONS $ids",
    ],
)
def test_what_the_guard_refuses(text):
    with pytest.raises(InvalidRequestError):
        guarded(text, 10)


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        (
            "MATCH (t) WHERE t.title = 'LOAD CSV; // a.b()' RETURN t;",
            "MATCH (t) WHERE t.title = 'LOAD CSV; // a.b()' RETURN t LIMIT 10",
        ),
        ("MATCH (t)-[*1..3]->(u) RETURN t.limit AS limit", "MATCH (t)-[*1..3]->(u) RETURN t.limit AS limit LIMIT 10"),
        ("RETURN [1][0..size($a)], 1.5", "RETURN [1][0..size($a)], 1.5 LIMIT 10"),
        ("MATCH (t) WHERE t.use IN (t.show) RETURN t.call", "MATCH (t) WHERE t.use IN (t.show) RETURN t.call LIMIT 10"),
        ("MATCH ()-[call]->(use) RETURN call, use", "MATCH ()-[call]->(use) RETURN call, use LIMIT 10"),
        ("MATCH (t) WITH t LIMIT 99 RETURN t LIMIT 3", "MATCH (t) WITH t LIMIT 99 RETURN t LIMIT 3"),
        ("MATCH (t) RETURN t LIMIT 99", "MATCH (t) RETURN t LIMIT 10"),
        ("MATCH (t) RETURN t LIMIT $n", "MATCH (t) RETURN t LIMIT $n"),
        ("CALL { RETURN 1 AS a } RETURN a", "CALL { RETURN 1 AS a } RETURN a LIMIT 10"),
        ("RETURN 1 UNION ALL RETURN 1", "RETURN 1 LIMIT 10 UNION ALL RETURN 1 LIMIT 10"),
        ("CALL db.labels()", "CALL db.labels()"),
    ],
)
def test_what_the_guard_sends(text, sent):
    assert guarded(text, 10).split() == sent.split()


def test_the_command(vault, url):
    done = vault.run("cypher", "RETURN 1")
    assert (done.returncode, "docker run" in done.stderr) == (2, True)
    with pytest.raises(UnavailableError, match="crosswire sync"):
        vault.ask("cypher", query="RETURN 1", server=url)
    vault.ask("sync", server=url)
    done = vault.run("cypher", "RETURN $n + 1 AS sum, $t AS text", "--param", "n=41", "--param", "t=a\x1b[2J")
    assert done.stdout == "sum  text\n42   a\ufffd[2J\n"


def test_the_documented_queries_find_something(clone, either_url):
    code = {"src/cart.py": "import prices\n", "src/prices.py": ""}
    ana = clone(
        "ana", code | {"a.md": task("A", "in progress", files=["src/cart.py"]), "c.md": task("C", depends_on=["A"])}
    )
    ben = clone("ben", code | {"b.md": task("B", "in progress", files=["src/cart.py"])})
    for vault in (ana, ben):
        vault.ask("sync", server=either_url)
    queries = re.findall(r"```cypher\n(.*?)```", DOCS.read_text("utf-8"), re.DOTALL)
    assert len(queries) == 5
    for text in queries:
        assert ana.ask("cypher", query=text, server=either_url, parameters={"path": "src/prices.py"})["rows"], text
