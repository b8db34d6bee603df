"""Overlaps with other vaults and clones."""

import json

import pytest

from crosswire.errors import UnavailableError
from scripts.graph_servers import falkordb
from tests.support import DAY, task, until
from tests.team.support import configure, query

WIP = "in progress"


def notes(*tasks):
    """Each is an id, a status, and fields."""
    return {
        f"{id}.md": task(id, status, **{"title": f"Do {id}", "files": ["src/a.py"], **dict(*fields)})
        for id, status, *fields in tasks
    }


def seen(vault, url):
    return vault.findings("team_overlap", team=True, server=url)


def outline(findings):
    return [
        (
            each["severity"],
            *(
                subject["id"][5:].partition("@")[0] + "*" * (subject["origin"] == "team")
                for subject in each["subjects"]
            ),
        )
        for each in findings
    ]


def test_two_vaults_see_each_others_overlap(clone, either_url):
    configure(name="crew")
    ana = clone("ana", notes(("A", WIP)))
    ben = clone("ben", notes(("B", WIP)), "ssh://git@example.com:22/acme/shop")
    for vault in (ana, ben):
        vault.ask("sync", server=either_url)

    [finding] = seen(ana, either_url)
    assert finding["message"] == "“Do A” here is changing src/a.py, and “Do B” in crew/ben is changing it too."
    assert (finding["severity"], finding["files"]) == ("critical", ["src/a.py"])
    assert [(each["origin"], each["path"]) for each in finding["subjects"]] == [
        ("vault", "A.md"),
        ("team", "crew/ben: B.md"),
    ]
    assert outline(seen(ben, either_url)) == [("critical", "B", "A*")]

    ben.write(notes(("B", "done"))).ask("sync", server=either_url)
    assert seen(ana, either_url) == []


CASES = {
    "one is waiting": ([("A", "todo")], [("B", WIP)], [("warning", "A", "B*")]),
    "both are waiting": ([("A", "todo")], [("B", "todo")], [("info", "A", "B*")]),
    "other files": ([("A", WIP)], [("B", WIP, {"files": ["src/b.py"]})], []),
    "their folder": ([("A", WIP)], [("B", WIP, {"files": ["SRC/"]})], [("critical", "A", "B*")]),
    "our glob": ([("A", WIP, {"files": ["src/*.py"]})], [("B", WIP)], [("critical", "A", "B*")]),
    "a lock file": ([("A", WIP, {"files": ["go.sum"]})], [("B", WIP, {"files": ["go.sum"]})], []),
    "the same task": ([("A", WIP)], [("A", WIP)], []),
    "the same task, started there": ([("A", "todo")], [("A", WIP)], []),
    "the same task, retitled": ([("A", WIP)], [("A", WIP, {"title": "Better"})], []),
    "an overlap that both have": ([("A", WIP), ("B", WIP)], [("A", WIP), ("B", WIP)], []),
    "each has started one": ([("A", WIP), ("B", "todo")], [("A", "todo"), ("B", WIP)], [("critical", "A", "B*")]),
    "they lag behind": ([("A", WIP), ("B", "done")], [("A", "todo"), ("B", WIP)], []),
    "we lag behind": ([("A", WIP)], [("A", "done"), ("B", WIP)], []),
    "they have an older list of files": ([("A", WIP), ("B", "todo", {"files": []})], [("A", WIP), ("B", "todo")], []),
    "theirs waits for ours": (
        [("A", WIP)],
        [("A", WIP), ("B", "todo", {"depends_on": ["A"], "files": []}), ("C", "todo", {"depends_on": ["B"]})],
        [],
    ),
    "ours waits for theirs": ([("A", "todo"), ("B", "todo", {"depends_on": ["A"]})], [("A", WIP)], []),
    "theirs did not wait": ([("A", WIP)], [("A", WIP), ("B", WIP, {"depends_on": ["A"]})], [("critical", "A", "B*")]),
    "theirs is a subtask": ([("A", WIP)], [("A", WIP), ("B", WIP, {"parent": "A"})], []),
}


@pytest.mark.parametrize(("ours", "theirs", "expected"), CASES.values(), ids=CASES)
def test_clones(clone, url, ours, theirs, expected):
    clone("ben", notes(*theirs)).ask("sync", server=url)
    assert outline(seen(clone("ana", notes(*ours)), url)) == expected


def test_the_same_id_is_not_enough_to_be_the_same_task(clone, url):
    clone("ben", {"Cache.md": task("T-1", WIP, files=["src/a.py"])}).ask("sync", server=url)
    ana = clone("ana", {"Login.md": task("T-1", WIP, files=["src/a.py"])})
    assert outline(seen(ana, url)) == [("critical", "T-1", "T-1*")]


def test_a_moved_note_without_an_id_is_the_same_task(clone, url):
    note = task(None, WIP, files=["src/a.py"])
    clone("ben", {"inbox/Login.md": note}).ask("sync", server=url)
    assert seen(clone("ana", {"doing/Login.md": note}), url) == []


def test_a_task_in_several_clones_is_named_once(clone, url):
    for name, status in (("ben", "todo"), ("cem", WIP), ("dan", "todo")):
        clone(name, notes(("B", status))).ask("sync", server=url)
    [finding] = seen(clone("ana", notes(("A", WIP))), url)
    assert outline([finding]) == [("critical", "A", "B*")]
    assert "/cem " in finding["message"]


def test_another_repository_is_no_overlap_unless_it_is_declared_the_same(clone, url, private_home):
    clone("ben", notes(("B", WIP))).ask("sync", server=url)
    ana = clone("ana", notes(("A", WIP)), "git@work:ana/fork.git")
    assert seen(ana, url) == []
    (private_home / "team.toml").write_text('[repositories]\n"work/ana/fork" = "example.com/acme/shop"')
    assert len(seen(ana, url)) == 1


def test_a_vault_beside_part_of_a_repository(clone, vault, url):
    ben = clone("ben", notes(("B", WIP, {"files": ["web/src/a.py"]})) | {"web/README": ""})
    ben.ask("sync", server=url)
    done = vault.write(notes(("A", WIP))).run("health", "--team", "--server", url, "--repo", ben.root / "web", "--json")
    assert [(each["kind"], each["files"]) for each in json.loads(done.stdout)["findings"]] == [
        ("team_overlap", ["src/a.py"])
    ]


def test_a_vault_that_stopped_syncing_ages_out(clone, url):
    ben = clone("ben", notes(("B", WIP)))
    ben.ask("sync", server=url)
    ana, age = clone("ana", notes(("A", WIP))), "MATCH (v:Vault) SET v.synced = timestamp() - $age"
    query(url, age, age=3 * DAY * 1000)
    assert "last synced 20" in seen(ana, url)[0]["subjects"][1]["evidence"]
    query(url, age, age=8 * DAY * 1000)
    assert seen(ana, url) == []
    ben.ask("sync")
    assert len(seen(ana, url)) == 1


def test_malformed_nodes_on_the_server_are_passed_over(clone, url):
    clone("ben", notes(("B", WIP))).ask("sync", server=url)
    query(
        url,
        "MATCH (v:Vault) CREATE (:Task {vault: v.key, unfinished: true}), (:Vault {key: 1, synced: v.synced})",
    )
    assert len(seen(clone("ana", notes(("A", WIP))), url)) == 1


def test_team_findings_are_shown_only_when_asked_for_and_can_be_dismissed(clone, url):
    clone("ben", notes(("B", WIP))).ask("sync", server=url)
    ana = clone("ana", notes(("A", WIP)))
    ana.ask("sync", server=url)
    assert len(ana.findings("team_overlap", team=True)) == 1
    assert ana.findings("team_overlap") == []
    ana.ask("dismiss", finding=ana.findings("team_overlap", team=True)[0]["id"])
    assert ana.findings("team_overlap", team=True) == []


def test_a_server_that_is_down_is_never_all_clear(clone, own_server):
    server, ana = own_server(), clone("ana", notes(("A", WIP)))
    with pytest.raises(UnavailableError, match="docker run"):
        ana.ask("health", team=True)
    ana.ask("sync", server=server.url)
    server.kill()
    assert "team_overlap" in [each["kind"] for each in ana.ask("health", team=True)["incomplete"]]
    assert "team_overlap" not in [each["kind"] for each in ana.ask("health")["incomplete"]]


def test_a_vault_with_no_repository_is_never_all_clear(vault, url):
    health = vault.write(notes(("A", WIP))).ask("health", team=True, server=url)
    assert "--repo" in {each["kind"]: each["reason"] for each in health["incomplete"]}["team_overlap"]


def test_a_replica_answers_queries_and_health(clone, own_server, tmp_path):
    primary = own_server("--repl-diskless-sync-delay", "0")
    (tmp_path / "replica").mkdir()
    with falkordb(tmp_path / "replica", "--replicaof", "127.0.0.1", str(primary.port)) as replica:
        clone("ben", notes(("B", WIP))).ask("sync", server=primary.url)
        ana = clone("ana", notes(("A", WIP)))
        assert outline(until(lambda: seen(ana, replica.url))) == [("critical", "A", "B*")]
        assert ana.ask("cypher", query="MATCH (t:Task) RETURN t.id", server=replica.url)["rows"] == [["task:B"]]
        with pytest.raises(UnavailableError, match="read only"):
            ana.ask("sync", server=replica.url)
