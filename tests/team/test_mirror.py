"""The mirror equals the local graph, whatever happens to either."""

import asyncio
import json
import random
import shutil

import pytest
import redis

from crosswire.engine.engine import Engine
from crosswire.engine.tiers.text import TextTier
from crosswire.errors import UnavailableError
from crosswire.protocol.base import Edge, Node
from crosswire.protocol.graph import EXPORT, ExportParams
from crosswire.protocol.team import SYNC, SyncParams
from crosswire.protocol.wire import dumps
from crosswire.team import comparison, mirror
from crosswire.team.falkor import Falkor
from tests.engine.test_equals_rebuild import Author
from tests.support import git, task
from tests.team.support import assert_mirrored, configure, everything_on, gathered, query, team_status

EQUAL = {"missing": 0, "changed": 0, "extra": 0, "examples": []}


def chain(length):
    return {
        f"T-{n}.md": task(f"T-{n}", body=f"#tag{n % 3}", depends_on=[f"T-{n - 1}"] * (n > 0), files=[f"src/{n % 5}.py"])
        for n in range(length)
    }


def assert_in_step(vault, url):
    assert_mirrored(vault.ask("export"), url)
    assert vault.ask("sync", server=url, verify=True)["difference"] == EQUAL


def test_the_commands_of_the_contract_agree_with_export(vault, url):
    vault.write(chain(60))
    assert vault.run("sync", "--server", url).returncode == 0
    done = vault.run("cypher", "MATCH (:Task)-[:DEPENDS_ON]->(t:Task) RETURN count(t) AS n", "--server", url, "--json")
    assert json.loads(done.stdout) == {"columns": ["n"], "rows": [[59]], "truncated": False}
    assert_in_step(vault, url)


def test_edits_renames_and_deletions_go_out_and_nothing_else(vault, either_url):
    vault.write(chain(8))
    first, exported = vault.ask("sync", server=either_url), vault.ask("export")
    sent = {node["id"] for node in exported["nodes"] if node["type"] != "concept"}
    edges = [edge for edge in exported["edges"] if {edge["source"], edge["target"]} <= sent]
    assert (first["nodes"], first["edges"]) == (len(sent), len(edges))
    assert vault.ask("sync", server=either_url)["sent"] == 0

    vault.write({"T-7.md": chain(8)["T-7.md"].replace("todo", "done")})
    assert vault.ask("sync", server=either_url)["sent"] == 1

    (vault.root / "T-2.md").rename(vault.root / "Second.md")
    (vault.root / "T-4.md").unlink()
    vault.ask("sync", server=either_url)
    assert_in_step(vault, either_url)


@pytest.mark.parametrize("seed", range(2))
def test_the_queue_alone_keeps_up_with_any_edits_through_broken_connections(vault, url, seed, monkeypatch):
    rng, write = random.Random(seed), Falkor.write
    author = Author(rng)

    def unreliable(server, statement, parameters):
        roll = rng.random()
        rows = write(server, statement, parameters) if roll > 0.01 else []
        if roll < 0.02:
            raise UnavailableError("The request or its answer was lost.")
        return rows

    async def edit_and_sync():
        engine = Engine(vault.place)
        for _ in range(25):
            for _ in range(rng.randint(1, 6)):
                author.edit(vault)
            with monkeypatch.context() as patch:
                patch.setattr(Falkor, "write", unreliable)
                # Without the recount, which would hide what the queue missed.
                patch.setattr(mirror.Mirror, "_distrust", lambda _: pytest.fail("the counts differ"))
                while True:
                    try:
                        await engine.call(SYNC, SyncParams(server=url))
                        break
                    except UnavailableError:
                        author.edit(vault)
            assert_mirrored(json.loads(dumps(await engine.call(EXPORT, ExportParams()))), url)
        await engine.close()

    monkeypatch.setattr(comparison, "IDS_PER_PAGE", 15)

    asyncio.run(edit_and_sync())
    assert_in_step(vault, url)


@pytest.mark.parametrize("keeps_data", [False, True])
def test_a_server_that_is_killed_mid_sync_is_caught_up_with(vault, own_server, monkeypatch, keeps_data):
    server = own_server(*(["--appendonly", "yes", "--appendfsync", "always"] if keeps_data else []))
    vault.write(chain(40))
    write = Falkor.write

    def killing(connection, statement, parameters):
        if "DEPENDS_ON" in statement:
            server.kill()
        return write(connection, statement, parameters)

    with monkeypatch.context() as patch:
        patch.setattr(Falkor, "write", killing)
        with pytest.raises(UnavailableError, match="cannot be used"):
            vault.ask("sync", server=server.url)
    assert team_status(vault.ask("status"))["state"] == "working"
    (vault.root / "T-3.md").unlink()
    server.start()
    assert bool(gathered(server.url, "MATCH (t:Task)", "t.id")) == keeps_data
    vault.ask("sync")
    assert_in_step(vault, server.url)


def test_a_server_that_went_back_to_an_old_snapshot_is_caught_up_with(vault, own_server):
    server = own_server()
    vault.write(chain(5)).ask("sync", server=server.url)
    with redis.Redis(port=server.port) as client:
        client.save()
    vault.write({"T-1.md": chain(5)["T-1.md"].replace("todo", "done")}).ask("sync")
    server.kill()
    server.start()
    assert vault.ask("sync")["sent"] == 1
    assert_in_step(vault, server.url)


@pytest.mark.parametrize("loss", ["reindex", "home"])
def test_a_rebuilt_index_takes_up_its_old_part(vault, url, private_home, loss, monkeypatch):
    monkeypatch.setattr(comparison, "KEYS_PER_LISTING", 2)
    vault.write(chain(6)).ask("sync", server=url)
    (vault.root / "T-5.md").unlink()
    if loss == "reindex":
        vault.ask("reindex", force=True)
    else:
        for folder in ("vaults", "team"):
            shutil.rmtree(private_home / folder)
    vault.ask("sync", server=url)
    assert_in_step(vault, url)


@pytest.mark.parametrize(
    ("tampering", "how"),
    [
        ("MATCH (t:Task {id: 'task:T-1'}) SET t.title = 'Other'", "changed"),
        ("MATCH (:Task {id: 'task:T-1'})-[r:DEPENDS_ON]->() SET r.line = 99", "changed"),
        ("MATCH (:Task {id: 'task:T-1'})-[r:DEPENDS_ON]->() DELETE r", "missing"),
        ("MATCH (t:Task {id: 'task:T-1'}) CREATE (:Task {key: 'k', id: 'task:X', vault: t.vault})", "extra"),
        ("MATCH (t:Task {id: 'task:T-1'}) CREATE (t)-[:CALLS {vault: t.vault}]->(t)", "extra"),
    ],
)
def test_verify_finds_a_difference_and_the_next_sync_repairs_it(vault, url, tampering, how):
    vault.write(chain(3)).ask("sync", server=url)
    query(url, tampering)
    before = everything_on(url)
    difference = vault.ask("sync", verify=True)["difference"]
    assert difference | {"examples": []} == EQUAL | {how: 1}
    assert everything_on(url) == before
    assert vault.ask("sync")["sent"] == 1
    assert_in_step(vault, url)


def test_verify_exits_with_1_and_sync_notices_deletions_by_itself(vault, url):
    vault.write(chain(3)).ask("sync", server=url)
    query(url, "MATCH (t:Task) DETACH DELETE t")
    vault.ask("sync")
    assert_in_step(vault, url)
    vault.write(chain(4))
    done = vault.run("sync", "--verify")
    assert (done.returncode, "missing: task:T-3" in done.stdout) == (1, True)


def test_quotes_and_cypher_in_titles_ids_and_paths_stay_text(vault, either_url):
    titles = [
        "'}) DETACH DELETE (n) //",
        '"}] MATCH (n) DETACH DELETE n RETURN "',
        "back\\slash\\",
        "`$vault` \\u0027 \\n {a: 1}",
        "línea 😀 \x01 \u2028 |,;*",
    ]
    notes = {f"{n}.md": task(f"{title}{n}", title=title, files=["it's.py"]) for n, title in enumerate(titles)}
    vault.write(notes | {"nul.md": task("N", title="a\0b")}).ask("sync", server=either_url)
    on_server = gathered(either_url, "MATCH (t:Task) WHERE t.id <> 'task:N'", "t.title")
    exported = [
        node["title"] for node in vault.ask("export")["nodes"] if node["type"] == "task" and node["id"] != "task:N"
    ]
    assert sorted(on_server) == sorted(exported)
    assert set(titles[:4]) <= set(on_server)
    assert_in_step(vault, either_url)


def test_a_file_is_one_node_until_the_last_vault_leaves(clone, either_url):
    notes = {"a.md": task("A", files=["src/a.py"])}
    ana = clone("ana", notes, "https://ana:ghp_secret@example.com/Acme/Shop.git")
    ben = clone("ben", notes, "git@example.com:acme/shop")
    other = clone("other", notes, "git@example.com:acme/site")
    for vault in (ana, ben, other):
        vault.ask("sync", server=either_url)

    def files():
        match = "MATCH (f:File) OPTIONAL MATCH (f)<-[r:MODIFIES]-() WITH f, count(r) AS n"
        return sorted(gathered(either_url, match, "[f.repository, f.path, n]"))

    assert files() == [["example.com/acme/shop", "src/a.py", 2], ["example.com/acme/site", "src/a.py", 1]]
    assert "ghp_secret" not in everything_on(either_url)
    for vault in (ana, other):
        assert vault.ask("sync", server=either_url, remove=True)["nodes"] == 0
    assert files() == [["example.com/acme/shop", "src/a.py", 1]]
    assert_in_step(ben, either_url)
    ben.ask("sync", server=either_url, remove=True)
    assert everything_on(either_url) == "[[], []]"
    assert team_status(ben.ask("status"))["state"] == "off"


def test_files_follow_a_changed_remote(clone, url):
    vault = clone("ana", chain(3) | {"src/0.py": "import lib", "src/lib.py": ""})
    vault.ask("sync", server=url)
    git(vault.root, "remote", "set-url", "origin", "https://example.com/acme/store")
    vault.ask("sync")
    assert set(gathered(url, "MATCH (f:File)", "f.repository")) == {"example.com/acme/store"}
    assert_in_step(vault, url)


def with_rows(vault, nodes, edges):
    """As a later tier would write them."""

    async def write():
        engine = Engine(vault.place)
        await engine.take_in()
        await engine.tiers.finish(TextTier)
        engine.tables.graph.replace_nodes(["test"], [("test", node) for node in nodes])
        engine.tables.graph.replace_edges(["test"], [("test", edge) for edge in edges])
        await engine.close()

    asyncio.run(write())


def test_words_from_a_note_are_sent_only_when_asked_for(vault, url):
    vault.write({"a.md": task("A", body="We are buying Initech.")})
    with_rows(
        vault, [Node("concept:initech", "concept", title="Initech")], [Edge("task:A", "MENTIONS", "concept:initech")]
    )
    vault.ask("sync", server=url)
    assert "initech" not in everything_on(url).lower()

    configure(text=True)
    vault.ask("sync")
    assert gathered(url, "MATCH (:Task)-[:MENTIONS]->(c:Concept {id: 'concept:initech'})", "c.title") == ["Initech"]
    vault.write({"a.md": task("A", body="We are selling Initech.")}).ask("sync")
    assert "We are selling Initech." in gathered(url, "MATCH (n:Note)", "n.text")[0]

    configure(text=False)
    vault.ask("sync")
    assert "initech" not in everything_on(url).lower()


def test_an_edge_counts_only_while_its_source_exists(vault, url):
    vault.write(chain(2))
    with_rows(vault, [], [Edge("task:T-2", "RELATED_TO", "task:T-0", 1 / 3)])
    vault.ask("sync", server=url)
    vault.write(chain(3))
    assert vault.ask("sync")["edges"] == len(gathered(url, "MATCH ()-[r]->()", "1"))
    assert gathered(url, "MATCH (t)-[:RELATED_TO]->(:Task)", "t.id") == ["task:T-2"]
    assert_in_step(vault, url)


def test_status_shows_the_lag(vault, url):
    vault.write(chain(2))
    assert team_status(vault.ask("status"))["state"] == "off"
    vault.ask("sync", server=url)
    assert team_status(vault.ask("status"))["state"] == "ready"
    behind = team_status(vault.write(chain(3)).ask("status"))
    assert behind["state"] == "working"
    assert f"{behind['total']} changes are not yet sent; in step with {url} at 20" in behind["detail"]
