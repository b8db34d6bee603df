import json
import os
import shutil
from pathlib import Path

import pytest

from tests.support import PATIENCE, git, task

EXAMPLE = Path(__file__).resolve().parents[2] / "scripts/example-vault"
WARNING = {"a.md": task("A", "doing", files=["x.py"]), "b.md": task("B", files=["x.py"])}


@pytest.fixture
def example(vault):
    shutil.copytree(EXAMPLE, vault.root, dirs_exist_ok=True, copy_function=shutil.copyfile)
    return vault


def test_health_is_grouped_worst_first_with_places_and_suggestions(example):
    done = example.run("health")
    assert done.returncode == 0
    assert done.stdout.index("Critical (3)") < done.stdout.index("Warning (1)")
    assert "Tasks/Reserve seed online.md:6  - src/checkout.py" in done.stdout
    assert "Did you mean SEED-3?" in done.stdout


def test_everyday_commands_speak_plainly(example):
    example.serve()
    expected = {
        ("next",): "unblocks SEED-9",
        ("claims", "src/checkout.py", "--task", "seed-2"): "task:SEED-3",
        ("claim", "task", "SEED-5", "--holder", "desk"): "claimed by desk until",
        ("release", "Tasks/Print packet labels.md"): "task:SEED-5 is released.",
        ("context", "SEED-5"): "database  sqlite  project.md:3",
        ("entity", "SEED-5"): "file:src/labels.py",
        ("link", "SEED-5", "SEED-4"): "Linked: task:SEED-5 DEPENDS_ON task:SEED-4",
        ("trace", "SEED-4", "--direction", "down"): "   └─ task:SEED-9",
        ("orphans",): "1 missing dependency.",
        ("stale", "--days", "0"): "3 stale tasks.",
        ("dismiss", "cycle"): "Dismissed cycle-",
        ("health", "--dismissed"): "SEED-7 and SEED-8 depend on each other.",
        ("stats",): "10  task",
        ("status",): "Sidecar: running",
        ("export", "--format", "mermaid"): "flowchart LR",
        ("reindex", "--plan", "SEED-5", "--force"): "Read 1 file;",
    }
    for arguments, text in expected.items():
        done = example.run(*arguments)
        assert (done.returncode, text in done.stdout) == (0, True), (arguments, done.stdout, done.stderr)


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("health --fail-on critical", 0),
        ("health --fail-on warning", 1),
        ("health --fail-on info --severity critical", 1),
        ("health --plan nothing", 2),
        ("health --as-of tomorrow", 2),
        ("health --vault missing", 2),
        ("claim B --minutes 0", 2),
        ("nonsense", 2),
        ("no.such.command", 2),
    ],
)
def test_exit_status(vault, arguments, status):
    done = vault.write(WARNING).run(*arguments.split())
    assert done.returncode == status
    assert "Traceback" not in done.stderr
    assert (done.stdout == "") == (status == 2)


def test_a_note_cannot_drive_the_terminal_or_a_ci_log(vault):
    hostile = "x\x1b]0;owned\x07,y:z%\n::error::forged"
    vault.write({f"{name}.md": task(None, "doing", title=hostile, files=["x.py"]) for name in ("a,b", "c")})
    assert not set(vault.run("health").stdout) & {"\x1b", "\x07"}
    first, second = vault.run("health", "--format", "github").stdout.splitlines()
    assert first.startswith("::error file=a%2Cb.md,line=4,title=Crosswire file_overlap::")
    assert second.startswith("::error file=c.md,line=4,")


def test_sarif_paths_start_at_the_repository(vault):
    git(vault.root, "init")
    vault.write({f"my notes/{name}": text for name, text in WARNING.items()})
    log = json.loads(vault.run("health", "--format", "sarif", "--vault", "my notes").stdout)
    [result] = log["runs"][0]["results"]
    assert (log["version"], result["ruleId"], result["level"]) == ("2.1.0", "file_overlap", "warning")
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "my%20notes/a.md"


def test_watch_reports_changes_and_outlives_somebody_elses_sidecar(vault):
    sidecar = vault.write({"a.md": WARNING["a.md"]}).serve()
    watch = vault.start("watch", "--json")
    assert json.loads(watch.stdout.readline()) == {"event": "ready"}
    vault.write(WARNING)
    [finding] = json.loads(watch.stdout.readline())["added"]
    sidecar.process.kill()
    (vault.root / "b.md").unlink()
    assert json.loads(watch.stdout.readline()) == {"event": "findings", "added": [], "removed": [finding["id"]]}
    vault.run("stop")
    assert watch.wait(PATIENCE) == 0


def test_a_daemon_stays_until_it_is_stopped(vault):
    vault.cleanup.callback(vault.run, "stop")
    first, second = (json.loads(vault.run("watch", "--daemon").stdout) for _ in range(2))
    assert first["pid"] == second["pid"]
    assert [json.loads(vault.run("stop", "--json").stdout)["stopped"] for _ in range(2)] == [True, False]


def test_doctor_names_what_is_wrong(vault):
    def checks():
        return {each["name"]: each for each in json.loads(vault.run("doctor", "--json").stdout)["checks"]}

    vault.write({".obsidian/plugins/crosswire/manifest.json": '{"version": "0.0.1"}', "note.md": "text"})
    sidecar = vault.serve()
    sidecar.client().ask("health")
    found = checks()
    assert [found[name]["result"] for name in ("plugin", "program", "sidecar")] == ["problem", "problem", "ok"]
    assert "no plans recognised" in found["plans"]["detail"]
    sidecar.process.kill()
    sidecar.process.wait()
    assert "is serving" in checks()["sidecar"]["advice"][-1]


def test_the_shell_can_complete_commands_and_options(vault):
    def completions(line):
        environment = {"_CROSSWIRE_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        return vault.run(env=os.environ | environment).stdout.split()

    assert completions("crosswire hea") == ["plain,health"]
    assert completions("crosswire health --fail-on w") == ["plain,warning"]
