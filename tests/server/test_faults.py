import asyncio
import json
import os
import resource
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from crosswire.client import access, connection
from crosswire.client.call import call
from crosswire.engine import vigil
from crosswire.engine.engine import Engine
from crosswire.engine.indexer import FILES_WORTH_PROCESSES
from crosswire.errors import UnavailableError
from crosswire.protocol.findings import FINDINGS_CHANGED, HEALTH, HealthParams
from scripts.endurance import kill_repeatedly
from tests.support import CROSSWIRE, PATIENCE, Client, Vault, task, until

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="changes the limits or privileges of a process")

PAIR = {"a.md": task("A", "doing", files=["x.py"]), "b.md": task("B", "doing", files=["x.py"])}


def test_a_killed_sidecar_loses_nothing():
    kill_repeatedly(times=3, notes=60, seed=2, static="off")


@on_linux
def test_a_full_disk_is_an_error_and_nothing_is_missed_once_there_is_room(vault):
    sidecar = vault.write({"a.md": PAIR["a.md"]}).serve()
    client = sidecar.client()
    client.ask("reindex")
    process = psutil.Process(sidecar.endpoint["pid"])
    process.rlimit(resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    vault.write(PAIR)
    assert "Make room there" in client.error("health")["message"]
    process.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    health = client.ask("health")
    assert ([each["kind"] for each in health["findings"]], health["warnings"]) == (["file_overlap"], [])


@on_linux
def test_a_dismissal_that_cannot_be_written_says_so_and_leaves_no_litter(vault):
    [finding] = vault.write(PAIR).findings()
    sidecar = vault.serve()
    client = sidecar.client()
    client.ask("reindex")
    psutil.Process(sidecar.endpoint["pid"]).rlimit(resource.RLIMIT_FSIZE, (1, 1))
    assert "File too large. Nothing was changed" in client.error("dismiss", finding=finding["id"])["message"]
    assert [each for each in (vault.root / ".crosswire").rglob("*") if each.is_file()] == []


@on_linux
def test_folders_that_are_read_only_or_closed_are_named_and_stop_nothing_else(vault, monkeypatch, private_home):
    if os.geteuid() == 0:
        without_privilege = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all"]
        monkeypatch.setattr("tests.support.CROSSWIRE", [*without_privilege, *CROSSWIRE])
    vault.write({f"{folder}/note.md": "" for folder in "abcdefgh"})
    for folder, mode in ((vault.root / "d", 0), (vault.root, 0o555)):
        folder.chmod(mode)
        vault.cleanup.callback(folder.chmod, 0o755)
    sidecar = vault.serve()
    client = sidecar.client()
    assert client.ask("health")["warnings"] == ["d was not read: Permission denied."]

    vault.write({f"{folder}/note.md": task(folder, files=["x.py"]) for folder in "abcefgh"})
    [finding] = client.ask("health")["findings"]
    assert len(finding["subjects"]) == 7
    assert "Permission denied. Nothing was changed" in client.error("dismiss", finding=finding["id"])["message"]
    (vault.root / "d").chmod(0o755)
    assert client.ask("health")["notes"] == 8

    (private_home / "closed").mkdir(0o555)
    refused = vault.run("health", env=os.environ | {"CROSSWIRE_HOME": str(private_home / "closed")})
    assert (refused.returncode, "Permission denied. Make room there, or set" in refused.stderr) == (2, True)


def test_without_file_watchers_the_sidecar_says_so_and_scans(vault, monkeypatch):
    def exhausted(*_):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(vigil, "watch", exhausted)

    async def run():
        pushes = asyncio.Queue()
        engine = Engine(vault.place, lambda push, payload: push is FINDINGS_CHANGED and pushes.put_nowait(payload))
        watching = asyncio.create_task(vigil.Vigil(engine).run())
        await engine.take_in()
        vault.write(PAIR)
        push = await asyncio.wait_for(pushes.get(), PATIENCE)
        warnings = engine.status.warnings()
        watching.cancel()
        await engine.close()
        return [each.kind for each in push.added], warnings

    kinds, [warning] = asyncio.run(run())
    assert kinds == ["file_overlap"]
    assert "watch limit reached" in warning


def test_a_client_that_stops_reading_is_dropped_and_holds_up_nobody(vault):
    vault.write({"a.md": task("A", files=[], defaults={"large": "word " * 10_000})})
    sidecar = vault.serve()
    stuck, other = Client(sidecar.socket(max_queue=1, ping_interval=None, close_timeout=0)), sidecar.client()
    stuck.ask("hello", token=sidecar.endpoint["token"], protocol=1)
    assert len(str(other.ask("context", id="A"))) > 40_000
    process = psutil.Process(sidecar.endpoint["pid"])
    before = len(process.net_connections("tcp"))
    with suppress(ConnectionClosed):
        for _ in range(3000):
            stuck.send("context", id="task:A")
    until(lambda: len(process.net_connections("tcp")) < before)
    assert other.ask("health")["tasks"] == 1


def test_a_sidecar_ends_when_its_parent_is_killed(vault):
    parent_code = (
        "import subprocess, sys, time; child = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE); time.sleep(600)"
    )
    command = [sys.executable, "-c", parent_code, *CROSSWIRE, "serve", "--exit-with-stdin"]
    with subprocess.Popen(command, cwd=vault.root, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        assert vault.place.endpoint_file.exists()
        parent.kill()
    until(lambda: not vault.place.endpoint_file.exists())


def test_a_vault_cannot_have_its_own_code_run(vault, tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')"
    vault.write({"crosswire/__init__.py": trap, "multiprocessing.py": trap})
    vault.write({f"notes/{number}.md": "" for number in range(FILES_WORTH_PROCESSES)})
    vault.cleanup.callback(vault.run, "stop", "--vault", vault.root, cwd=tmp_path)
    (tmp_path / "launcher.py").write_text("from crosswire.cli.main import main\nif __name__ == '__main__': main()")
    for command in (["health"], ["watch", "--daemon"]):
        subprocess.run([sys.executable, tmp_path / "launcher.py", *command], cwd=vault.root, check=True)
    assert not (tmp_path / "ran").exists()


def test_a_sidecar_outlives_the_folder_that_it_was_started_in(vault, tmp_path):
    (tmp_path / "worktree").mkdir()
    vault.cleanup.callback(vault.run, "stop")
    vault.run("watch", "--daemon", "--vault", vault.root, cwd=tmp_path / "worktree")
    (tmp_path / "worktree").rmdir()
    Vault(tmp_path / "many").write({f"{number}.md": "" for number in range(FILES_WORTH_PROCESSES)})
    (tmp_path / "many").rename(vault.root / "many")
    assert call(vault.place, HEALTH, HealthParams(wait=False)).notes == FILES_WORTH_PROCESSES


def test_a_sidecar_whose_cache_is_cleaned_away_makes_way_for_the_next(vault):
    first = vault.write(PAIR).serve()
    first.client().ask("reindex")
    shutil.rmtree(vault.place.state)
    second = vault.serve()
    assert first.process.wait(PATIENCE) == 2
    assert connection.read_endpoint(vault.place).pid == second.endpoint["pid"]
    assert len(second.client().ask("health")["findings"]) == 1


def test_the_port_of_a_killed_sidecar_is_told_nothing(vault):
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        pass
    with socket.create_server(("127.0.0.1", 0)) as stranger:
        left_behind = {
            "url": f"ws://127.0.0.1:{stranger.getsockname()[1]}/rpc",
            "token": "t",
            "pid": ended.pid,
            "version": "0",
        }
        vault.write(PAIR).place.endpoint_file.write_text(json.dumps(left_behind))
        assert call(vault.place, HEALTH, HealthParams()).tasks == 2
        stranger.setblocking(False)
        with pytest.raises(BlockingIOError):
            stranger.accept()


def test_a_frozen_sidecar_is_named_and_one_that_wakes_has_missed_nothing(vault, monkeypatch):
    monkeypatch.setattr(connection, "GREETING_SECONDS", 0.1)
    monkeypatch.setattr(access, "SILENT_SIDECAR_SECONDS", 0.1)
    sidecar = vault.serve()
    client = sidecar.client()
    client.ask("health")
    sidecar.process.send_signal(signal.SIGSTOP)
    vault.write(PAIR)
    with pytest.raises(UnavailableError, match=f"process {sidecar.process.pid}"):
        call(vault.place, HEALTH, HealthParams())
    sidecar.process.send_signal(signal.SIGCONT)
    assert client.push("findings.changed")["added"][0]["kind"] == "file_overlap"


def test_a_question_is_still_answered_if_its_sidecar_ends_meanwhile(vault, monkeypatch):
    sidecar, real_call = vault.write(PAIR).serve(), connection.Connection.call

    def after_a_kill(self, operation, *arguments):
        if operation is HEALTH:
            sidecar.process.kill()
            sidecar.process.wait()
        return real_call(self, operation, *arguments)

    monkeypatch.setattr(connection.Connection, "call", after_a_kill)
    assert call(vault.place, HEALTH, HealthParams()).tasks == 2


def test_commands_and_a_client_that_write_together_lose_nothing(vault):
    client = vault.write({f"{number}.md": task(f"T-{number}") for number in range(7)}).serve().client()
    with ThreadPoolExecutor() as pool:
        commands = [pool.submit(vault.run, "link", "T-0", f"T-{number}") for number in (1, 2, 3)]
        for number in (4, 5, 6):
            client.ask("link", source="T-0", target=f"T-{number}")
    assert [each.result().returncode for each in commands] == [0, 0, 0]
    assert sum(edge["type"] == "DEPENDS_ON" for edge in client.ask("export")["edges"]) == 6


def test_the_index_of_a_vault_that_is_long_unused_goes_when_another_is_made(vault, tmp_path):
    old, recent, served = (Vault(tmp_path / name) for name in ("old", "recent", "served"))
    for each in (old, recent):
        call(each.place, HEALTH, HealthParams())
    with access.sidecar_or_lock(served.place):
        folders = [each.place.state for each in (old, recent, served)]
        for folder in folders[::2]:
            os.utime(folder, (0, 0))
        call(vault.place, HEALTH, HealthParams())
        assert [folder.exists() for folder in folders] == [False, True, True]
