import json
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import pytest

from crosswire.git.run import Git
from tests.git.repos import Repo, snapshot, source
from tests.support import task

GIT_RULES = {"file_drift", "branch_contention"}


def states(vault):
    vault.ask("health")
    return {each["state"] for each in vault.ask("status")["tiers"] if each["name"] in ("history", "branches")}


def incomplete(vault):
    return {each["kind"]: each["reason"] for each in vault.ask("health")["incomplete"] if each["kind"] in GIT_RULES}


def busy(repo, tmp_path):
    """A repository with something for every rule."""
    notes = {"1.md": task("T-1", "in progress", files=["src/b.py"]), "2.md": task("T-2", files=["x"])}
    repo.commit(notes | {".gitattributes": "* filter=x diff=x\n*.md merge=x\n"}, days_ago=20).move(
        "src/b.py", "src/c.py"
    )
    repo.branch("one", {"src/a.py": source(l2="one")})
    worktree = repo.worktree(tmp_path / "agent", "-b", "two").commit({"src/a.py": source(l2="two")})
    return worktree.write({"2.md": task("T-2", "in progress", files=["x"])})


@pytest.fixture
def commands(monkeypatch):
    seen, attempt = [], Git.attempt
    monkeypatch.setattr(
        Git, "attempt", lambda git, name, *a, **k: seen.append((name, *a)) or attempt(git, name, *a, **k)
    )
    return seen


def test_without_a_repository_the_rules_are_off(vault, commands):
    vault.write({"1.md": task("T-1", "in progress", files=["a.py"])})
    assert (states(vault), incomplete(vault), commands) == ({"off"}, {}, [])


def test_without_git_the_rules_say_so(repo, tmp_path, monkeypatch):
    busy(repo, tmp_path)
    assert repo.findings("file_drift")
    monkeypatch.setenv("PATH", "")
    assert incomplete(repo) == dict.fromkeys(GIT_RULES, "git is not installed, or not on the PATH")
    assert repo.findings() == []


def test_a_broken_repository_is_named(vault):
    vault.write({".git/nothing": "", "1.md": task("T-1", files=["a.py"])})
    assert all("not a git repository" in incomplete(vault)[kind] for kind in GIT_RULES)


def test_a_repository_with_no_commit(vault):
    repo = Repo(vault.root).write({"1.md": task("T-1", "in progress", files=["a.py"])}, days_ago=20)
    repo.git("add", "-A")
    assert ([each["kind"] for each in repo.findings()], states(repo)) == (["stale_wip"], {"ready"})


@pytest.mark.skipif(sys.platform == "win32", reason="the marker is a shell script")
def test_nothing_runs_and_nothing_is_written(repo, tmp_path):
    worktree = busy(repo, tmp_path)
    script, marker = tmp_path / "script", tmp_path / "ran"
    script.write_text(f"#!/bin/sh\ntouch {marker}\n")
    script.chmod(0o755)
    for hook in ("post-index-change", "reference-transaction"):
        shutil.copy(script, repo.root / ".git/hooks" / hook)
    repo.git("config", "extensions.worktreeConfig", "true")
    repo.git("config", "log.showSignature", "true")
    worktree.git("config", "--worktree", "filter.x.process", script)
    keys = "core.fsmonitor core.pager filter.x.clean diff.x.textconv diff.x.command diff.external merge.x.driver"
    for key in (*keys.split(), "gpg.program"):
        repo.git("config", key, script)
    for checkout in (repo, worktree):
        (checkout.root / "1.md").touch()
    before = snapshot(repo.root) | snapshot(worktree.root)
    assert {each["kind"] for each in repo.findings()} == {"stale_wip", *GIT_RULES}
    assert snapshot(repo.root) | snapshot(worktree.root) == before
    assert not marker.exists()
    repo.git("status")
    assert marker.exists()


def test_a_warm_run_only_looks(repo, tmp_path, commands):
    busy(repo, tmp_path)
    findings = repo.findings()
    commands.clear()
    assert repo.findings() == findings
    assert {name for name, *_ in commands} <= {"for-each-ref", "status", "config", "check-attr", "check-ignore"}


def test_findings_follow_git_live(repo, tmp_path):
    repo.commit({"plans/1.md": task("T-1", files=["src/b.py"])}).branch("one", {"src/a.py": source(l2="one")})
    watch = repo.start("watch", "--vault", repo.root / "plans", "--json")
    shown = {}

    def wait_for(*expected):
        while sorted(shown.values()) != sorted(expected):
            event = json.loads(watch.stdout.readline())
            for each in event.get("removed", ()):
                shown.pop(each, None)
            shown.update({each["id"]: (each["kind"], each["severity"]) for each in event.get("added", ())})

    assert json.loads(watch.stdout.readline())["event"] == "ready"
    worktree = repo.worktree(tmp_path / "agent", "-b", "two").write({"src/a.py": source(l30="two")})
    wait_for(("branch_contention", "warning"))
    worktree.write({"src/a.py": source(l2="two")})
    wait_for(("branch_contention", "critical"))
    repo.git("branch", "-D", "one")
    wait_for()
    (repo.root / "src/b.py").unlink()
    wait_for(("file_drift", "warning"))
    repo.write({"plans/1.md": task("T-1", "in progress", files=["src/a.py"])})
    wait_for()
    repo.commit(days_ago=20)
    wait_for(("stale_wip", "warning"))
    repo.run("stop", "--vault", repo.root / "plans")


def test_a_repository_that_appears_later(vault):
    vault.write({"1.md": task("T-1", "in progress")})
    client = vault.serve("--repo", vault.root).client()
    assert client.ask("health")["findings"] == []
    Repo(vault.root).commit(days_ago=20)
    client.push("findings.changed", lambda news: news["added"])


def rows(vault):
    with closing(sqlite3.connect(vault.place.state / "index.db")) as db:
        # What git said of missing paths is tidied only when a file comes or goes.
        queries = ("* FROM activity", "path, committed FROM files", "* FROM git_memos WHERE scope != 'drift'")
        return [sorted(db.execute(f"SELECT {each}").fetchall(), key=repr) for each in queries]


@pytest.mark.parametrize("seed", range(2))
def test_a_sidecar_ends_where_a_rebuild_does(repo, tmp_path, seed):
    rng = random.Random(seed)
    files = ["src/a.py", "src/b.py", "src/c.py"]

    def note(number):
        return {f"{number}.md": task(f"T-{number}", rng.choice(["todo", "in progress"]), files=[rng.choice(files)])}

    repo.commit(note(1) | note(2) | note(3), days_ago=20)
    checkouts = [repo, *(repo.worktree(tmp_path / f"w{n}", "-b", f"t-{n}") for n in (1, 2))]
    steps = [
        lambda at: at.write({rng.choice(files): source(**{f"l{rng.randint(1, 6)}": str(rng.random())})}),
        lambda at: at.write(note(rng.randint(1, 3))),
        lambda at: at.commit(days_ago=rng.choice([0, 10])),
        lambda at: at.git("mv", *rng.sample(files, 2)),
        lambda at: at.git("rm", "-f", rng.choice(files)),
        lambda at: at.git("reset", "--hard"),
        lambda at: repo.git("merge", "--squash", "-Xtheirs", f"t-{rng.randint(1, 2)}"),
    ]
    sidecar = repo.serve()
    client, seen = sidecar.client(), set()
    for number in range(40):
        with suppress(subprocess.CalledProcessError):
            rng.choices(steps, [4, 3, 3, 1, 1, 1, 1])[0](rng.choice(checkouts))
        if number == 20:
            sidecar.process.kill()
            sidecar.process.wait()
            sidecar = repo.serve()
            client = sidecar.client()
        seen |= {each["kind"] for each in client.ask("health")["findings"]}
    assert "branch_contention" in seen
    live = client.ask("health")["findings"]
    sidecar.process.kill()
    sidecar.process.wait()
    kept = rows(repo)
    shutil.rmtree(repo.place.state)
    assert repo.findings() == live
    assert rows(repo) == kept
