"""A real sidecar, whose user's settings name a server."""

import socket

import pytest

from crosswire.client.access import sidecar_or_lock
from crosswire.protocol.findings import HEALTH, HealthParams
from tests.support import task, until
from tests.team.support import assert_mirrored, configure, gathered, query, team_status

A = {"a.md": task("A", "in progress", files=["src/a.py"])}
B = {"b.md": task("B", "in progress", files=["src/a.py"])}


def tasks_on(url):
    return sorted(gathered(url, "MATCH (t:Task)", "t.id"))


def has_team_finding(push):
    return any(finding["kind"] == "team_overlap" for finding in push["added"])


def test_saves_go_out_and_overlaps_are_pushed_and_withdrawn(clone, url):
    ana, ben = clone("ana", A), clone("ben", B)
    configure(server=url, vaults=[ana.root])
    client = ana.serve().client()
    until(lambda: tasks_on(url) == ["task:A"])

    ben.ask("sync")
    [finding] = client.push("findings.changed", has_team_finding)["added"]
    assert finding in client.ask("health")["findings"]

    ana.write({"a.md": task("A", "done", files=["src/a.py"])})
    client.push("findings.changed", lambda push: finding["id"] in push["removed"])
    until(lambda: gathered(url, "MATCH (t:Task {id: 'task:A'})", "t.status") == ["done"])

    client.ask("sync", remove=True)
    ana.write(A)
    assert team_status(client.ask("reindex"))["state"] == "off"
    assert tasks_on(url) == ["task:B"]


def test_it_catches_up_by_itself_after_an_outage_a_wipe_and_a_rebuild(vault, own_server):
    server = own_server()
    configure(server=server.url, vaults=[vault.root.parent])
    client = vault.write(A).serve().client()
    until(lambda: tasks_on(server.url) == ["task:A"])

    server.kill()
    vault.write(B)
    assert [finding["kind"] for finding in client.ask("health")["findings"]] == ["file_overlap"]
    until(lambda: team_status(client.ask("status"))["state"] == "unavailable")
    assert "not yet sent" in team_status(client.ask("status"))["detail"]
    server.start()
    until(
        lambda: tasks_on(server.url) == ["task:A", "task:B"] and team_status(client.ask("status"))["state"] == "ready"
    )

    query(server.url, "MATCH (n) DETACH DELETE n")
    until(lambda: tasks_on(server.url) == ["task:A", "task:B"])

    (vault.root / "a.md").unlink()
    client.ask("reindex", force=True)
    until(lambda: tasks_on(server.url) == ["task:B"] and team_status(client.ask("status"))["state"] == "ready")
    assert_mirrored(client.ask("export"), server.url)


@pytest.fixture
def silent_server():
    """Takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        yield listener, f"falkor://127.0.0.1:{listener.getsockname()[1]}/team"


def test_a_silent_server_holds_up_nothing(vault, silent_server):
    listener, url = silent_server
    configure(server=url, vaults=[vault.root])
    sidecar = vault.write(A).serve()
    client = sidecar.client()
    with listener.accept()[0]:
        vault.write(B)
        assert client.ask("reindex")["notes"] == 2
        health = client.ask("health")
        assert [finding["kind"] for finding in health["findings"]] == ["file_overlap"]
        assert "team_overlap" in [each["kind"] for each in health["incomplete"]]
        sidecar.process.stdin.close()
        assert sidecar.process.wait(60) == 0


def test_no_connection_is_made_for_a_lone_command_or_a_vault_that_was_not_shared(vault, silent_server):
    listener, url = silent_server
    configure(server=url, vaults=[vault.root])
    for method in ("health", "reindex", "status", "export"):
        vault.write(A).ask(method)

    configure(server=url)
    client = vault.serve().client()
    assert team_status(client.ask("reindex")) == {
        "name": "team",
        "state": "off",
        "done": 0,
        "total": 0,
        "detail": "`crosswire sync` shares this vault",
    }
    listener.setblocking(False)
    with pytest.raises(BlockingIOError):
        listener.accept()


def test_one_sync_shares_a_vault_for_good(vault, url):
    configure(server=url)
    client = vault.write(A).serve().client()
    client.ask("sync")
    vault.write(B)
    until(lambda: tasks_on(url) == ["task:A", "task:B"])


def test_a_sync_that_waits_for_the_server_holds_up_no_other_command(vault, silent_server):
    listener, url = silent_server
    syncing = vault.write(A | B).start("sync", "--server", url)
    with listener.accept()[0], sidecar_or_lock(vault.place) as sidecar:
        assert sidecar.call(HEALTH, HealthParams()).tasks == 2
    assert syncing.wait(60) == 2
    assert not vault.place.endpoint_file.exists()


def test_teammates_are_told_to_look_again_only_when_work_changes(vault, url):
    def stamp_after(files):
        vault.write(files).ask("sync", server=url)
        return gathered(url, "MATCH (v:Vault)", "v.work")

    first = stamp_after(A)
    assert stamp_after({"a.md": A["a.md"] + "More prose, and a #tag."}) == first
    assert stamp_after({"a.md": task("A", "in progress", files=["src/b.py"])}) != first
