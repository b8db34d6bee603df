import asyncio
import errno
import os
import resource
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from crosswire.engine import vigil
from crosswire.engine.engine import Engine
from crosswire.engine.indexer import FILES_WORTH_PROCESSES
from crosswire.errors import UserDataError
from crosswire.protocol.findings import FINDINGS_CHANGED
from scripts.endurance import kill_repeatedly
from tests.support import CROSSWIRE, PATIENCE, Client, task, until

PAIR = {"a.md": task("A", "doing", files=["x.py"]), "b.md": task("B", "doing", files=["x.py"])}


def test_a_killed_sidecar_loses_nothing():
    kill_repeatedly(times=3, notes=60, seed=2, vectors=False)


@pytest.mark.skipif(sys.platform != "linux", reason="changes the limits of a running process")
def test_a_full_disk_is_an_error_and_nothing_is_missed_once_there_is_room(vault):
    sidecar = vault.write({"a.md": PAIR["a.md"]}).serve()
    client = sidecar.client()
    client.ask("reindex")
    process = psutil.Process(sidecar.endpoint["pid"])
    process.rlimit(resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    vault.write(PAIR)
    assert "disk" in client.error("health")["message"]
    process.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert [each["kind"] for each in client.ask("health")["findings"]] == ["file_overlap"]


def test_a_dismissal_that_cannot_be_written_says_so_and_leaves_no_litter(vault, monkeypatch):
    [finding] = vault.write(PAIR).findings()

    def refuse(_):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    monkeypatch.setattr(os, "fsync", refuse)
    with pytest.raises(UserDataError, match="Read-only file system"):
        vault.ask("dismiss", finding=finding["id"])
    assert [each for each in (vault.root / ".crosswire").rglob("*") if each.is_file()] == []
    assert vault.findings() == [finding]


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
