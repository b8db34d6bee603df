import json
import shutil
import signal
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from crosswire.protocol.base import MAX_MESSAGE_BYTES
from tests.support import PATIENCE, Client, Vault, task, until

COLLIDING = {"a.md": task("A", "doing", files=["src/x.py"]), "b.md": task("B", "doing", files=["src/x.py"])}


def modified(*paths):
    return [{"type": "modify", "path": path} for path in paths]


def test_a_save_is_pushed_to_every_client_and_so_is_its_fix(vault):
    sidecar = vault.write({"a.md": COLLIDING["a.md"]}).serve()
    saver, other = sidecar.client(), sidecar.client()
    assert saver.ask("health")["findings"] == []

    vault.write(COLLIDING)
    saver.ask("vault.events", events=modified("b.md"))
    for client in (saver, other):
        push = client.push("findings.changed")
        [finding] = push["added"]
        assert (finding["kind"], finding["severity"], push["fresh"]) == ("file_overlap", "critical", [finding["id"]])
        assert [(each["path"], each["line"]) for each in finding["subjects"]] == [("a.md", 4), ("b.md", 4)]

    vault.write({"b.md": task("B", "done", files=["src/x.py"])})
    assert other.push("findings.changed") == {"added": [], "removed": [finding["id"]], "fresh": []}


def test_an_edit_that_moves_a_finding_is_pushed_but_is_no_news(vault):
    client = vault.write(COLLIDING).serve().client()
    [before] = client.ask("health")["findings"]
    client.pushes.clear()
    vault.write({"b.md": task("B", "doing", priority="high", files=["src/x.py"])})
    push = client.push("findings.changed")
    assert [(each["id"], each["subjects"][1]["line"]) for each in push["added"]] == [(before["id"], 5)]
    assert push["fresh"] == []


def test_dismissing_and_undoing_are_pushed_and_are_no_news(vault):
    client = vault.write(COLLIDING).serve().client()
    [finding] = client.ask("health")["findings"]
    client.pushes.clear()
    client.ask("dismiss", finding=finding["id"])
    assert client.push("findings.changed")["removed"] == [finding["id"]]
    client.ask("dismiss", finding=finding["id"], undo=True)
    assert client.push("findings.changed") == {"added": [finding], "removed": [], "fresh": []}


def test_a_query_sees_a_write_made_just_before_it(vault):
    client = vault.serve().client()
    for number in range(40):
        vault.write({f"new {number}/deeper/note.md": task(f"T-{number}", depends_on=["GONE-1"])})
        assert len(client.ask("health", wait=False)["findings"]) == number + 1


def test_the_watcher_follows_a_renamed_folder_and_sees_hidden_plans(vault):
    client = vault.write({f"old/{name}": text for name, text in COLLIDING.items()}).serve().client()
    client.ask("health")
    (vault.root / "old").rename(vault.root / "new")
    client.push("findings.changed", lambda push: [f["subjects"][0]["path"] for f in push["added"]] == ["new/a.md"])
    vault.write({"new/b.md": task("B", "done", files=[])})
    client.push("findings.changed", lambda push: push["removed"])
    vault.write({".kiro/specs/cart/tasks.md": "- [ ] 1. Update `src/x.py`\n"})
    assert client.push("findings.changed")["added"][0]["files"] == ["src/x.py"]


def test_messages_take_effect_in_order(vault):
    client = vault.write({"a.md": task("A")}).serve().client()
    ids = [client.send("claim", id="A"), client.send("next"), client.send("release", id="A"), client.send("next")]
    results = {response["id"]: response["result"] for response in (client.response() for _ in ids)}
    assert [results[ids[1]]["ready"], results[ids[3]]["ready"]] == [0, 1]


def test_a_lease_runs_out_with_no_request(vault):
    client = vault.write({"a.md": COLLIDING["a.md"], "b.md": task("B", files=["src/x.py"])}).serve().client()
    client.ask("claim", id="B", minutes=0.01)
    client.push("findings.changed", lambda push: [each["severity"] for each in push["added"]] == ["critical"])
    client.push("findings.changed", lambda push: [each["severity"] for each in push["added"]] == ["warning"])


def test_only_a_greeted_client_from_no_web_page_is_answered(vault):
    sidecar = vault.write(COLLIDING).serve()
    stranger = Client(sidecar.socket())
    assert stranger.error("health")["code"] == -32001
    assert stranger.error("hello", token="wröng", protocol=1)["code"] == -32001
    assert stranger.error("hello", token=sidecar.endpoint["token"], protocol=2)["code"] == -32002
    sidecar.client().ask("health")
    assert stranger.error("health")["code"] == -32001
    assert stranger.error("hello", token="", protocol=1)["code"] == -32001
    with pytest.raises(ConnectionClosed):
        stranger.ask("hello", token=sidecar.endpoint["token"], protocol=1)
    assert stranger.pushes == []

    sidecar.socket(origin="app://obsidian.md")
    for origin in ("https://example.com", "null", "http://127.0.0.1"):
        with pytest.raises(InvalidStatus, match="403"):
            sidecar.socket(origin=origin)


def test_a_foreign_host_is_refused(vault):
    from socket import create_connection

    from websockets.sync.client import connect

    port = int(vault.serve().endpoint["url"].rsplit(":", 1)[1].split("/")[0])
    with create_connection(("127.0.0.1", port)) as own, pytest.raises(InvalidStatus, match="403"):
        connect(f"ws://rebound.example:{port}/rpc", sock=own).__enter__()


def test_malformed_messages_get_errors_and_the_connection_lives_on(vault):
    client = vault.serve().client()
    cases = {
        "{": -32700,
        "[" * 5000: -32700,
        "[]": -32600,
        "7": -32600,
        '{"id": 1, "method": "health"}': -32600,
        '{"jsonrpc": "2.0", "id": 1, "method": "nope"}': -32601,
        '{"jsonrpc": "2.0", "id": 1, "method": "health", "params": {"severity": "dire"}}': -32602,
        '{"jsonrpc": "2.0", "id": 1, "method": "health", "params": 3}': -32602,
    }
    for text, code in cases.items():
        client.socket.send(text)
        assert client.response()["error"]["code"] == code, text[:50]
    for path in ("../outside.md", "/etc/hosts", "a/../../b.md", "C:\\notes\\a.md", "a\\..\\..\\b.md", "a\0.md"):
        assert "not a path within the vault" in client.error("vault.events", events=modified(path))["message"]

    client.socket.send(
        json.dumps([{"jsonrpc": "2.0", "method": "rescan"}, {"jsonrpc": "2.0", "id": 9, "method": "orphans"}])
    )
    assert client.response() == [{"jsonrpc": "2.0", "id": 9, "result": {"findings": []}}]


def test_a_message_past_the_limit_closes_that_connection_alone(vault):
    sidecar = vault.serve()
    greedy, other = sidecar.client(), sidecar.client()
    with pytest.raises(ConnectionClosed):
        greedy.ask("entity", id="x" * MAX_MESSAGE_BYTES)
    assert other.ask("health")["notes"] == 0


def test_sidecars_started_together_become_one(vault):
    with ThreadPoolExecutor() as pool:
        endpoints = [each.endpoint for each in pool.map(lambda _: vault.serve(), range(3))]
    assert len({each["url"] for each in endpoints}) == 1
    assert sorted(each["attached"] for each in endpoints) == [False, True, True]


def test_each_vault_has_its_own_sidecar(vault, tmp_path):
    other = Vault(tmp_path / "other")
    with other.cleanup:
        one, two = vault.write(COLLIDING).serve(), other.serve()
        assert Client(two.socket()).error("hello", token=one.endpoint["token"], protocol=1)["code"] == -32001
        assert [each.client().ask("health")["notes"] for each in (one, two)] == [2, 0]


@pytest.mark.parametrize("how", ["input closes", "terminate", "stop"])
def test_the_sidecar_ends_cleanly(vault, how):
    sidecar = vault.serve()
    sidecar.client().ask("health")
    assert stat.S_IMODE(vault.place.state.stat().st_mode) == 0o700
    assert stat.S_IMODE(vault.place.endpoint_file.stat().st_mode) == 0o600
    if how == "input closes":
        sidecar.process.stdin.close()
    elif how == "terminate":
        sidecar.process.send_signal(signal.SIGTERM)
    else:
        assert vault.run("stop").stdout == "Stopped the sidecar.\n"
    assert sidecar.process.wait(PATIENCE) == 0
    assert not vault.place.endpoint_file.exists()


def test_commands_use_the_sidecar_and_do_without_one_that_was_killed(vault):
    sidecar = vault.write(COLLIDING).serve()
    assert json.loads(vault.run("status", "--json").stdout)["sidecar"] is True
    through_sidecar = json.loads(vault.run("health", "--json").stdout)["findings"]
    sidecar.process.kill()
    sidecar.process.wait()
    assert json.loads(vault.run("status", "--json").stdout)["sidecar"] is False
    assert json.loads(vault.run("health", "--json").stdout)["findings"] == through_sidecar != []


def test_wrong_settings_are_reported_and_then_mended_without_a_restart(vault):
    client = vault.write(COLLIDING).serve().client()
    client.ask("health")
    vault.write({".crosswire/config.toml": "\nstale_days = 'soon'\n"})
    assert "config.toml:2" in client.error("health")["message"]
    tolerant = client.ask("health", wait=False)
    assert "config.toml:2" in tolerant["warnings"][0]
    assert len(tolerant["findings"]) == 1
    client.pushes.clear()
    vault.write({".crosswire/config.toml": "[severity]\nfile_overlap = 'info'\n"})
    assert client.push("findings.changed")["added"][0]["severity"] == "info"


def test_a_vault_that_goes_away_and_comes_back_is_watched_again(vault, tmp_path):
    client = vault.write(COLLIDING).serve().client()
    client.ask("health")
    vault.root.rename(tmp_path / "elsewhere")
    assert "is gone" in client.error("health")["message"]
    shutil.copytree(tmp_path / "elsewhere", vault.root)
    until(lambda: client.send("health") and "result" in client.response())
    vault.write({"b.md": task("B", "done", files=[])})
    client.push("findings.changed", lambda push: push["removed"])


def test_a_forced_reindex_keeps_the_sidecar_serving(vault):
    client = vault.write(COLLIDING).serve().client()
    before = client.ask("health")["findings"]
    assert client.ask("reindex", force=True)["read"] == 2
    assert client.ask("health")["findings"] == before
    (vault.root / "b.md").unlink()
    assert client.push("findings.changed", lambda push: push["removed"])["removed"] == [before[0]["id"]]


def test_hundreds_of_folders_that_move_at_once_are_still_watched(vault):
    client = vault.write({f"{number}/a.md": "" for number in range(300)}).serve().client()
    client.ask("health")
    for number in range(300):
        (vault.root / str(number)).rename(vault.root / f"moved {number}")
    assert client.ask("health")["notes"] == 300
    vault.write({f"moved 299/{name}": text for name, text in COLLIDING.items()})
    assert client.push("findings.changed")["added"][0]["subjects"][0]["path"] == "moved 299/a.md"
