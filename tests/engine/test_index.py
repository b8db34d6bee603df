import asyncio
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import count
from unicodedata import normalize

import pytest

from crosswire.engine.engine import Engine
from crosswire.errors import SettingsError, UnavailableError
from crosswire.vault.location import vault_around
from scripts.bench.vaults import ordinary
from tests.support import Vault, git, task

PAIR = {"a.md": task("A", files=["x.py"], body="[[b]] #tag"), "b.md": task("B", files=["x.py"])}


def notes(vault):
    return sorted(each["path"] for each in vault.ask("export")["nodes"] if each["type"] == "note")


def test_a_restart_reads_only_what_changed(vault):
    assert vault.write(PAIR).ask("rescan")["changed"] == 2
    assert vault.ask("rescan")["changed"] == 0
    before = (vault.root / "b.md").stat()
    vault.write({"b.md": task("B", files=["y.py"])})
    os.utime(vault.root / "b.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert vault.ask("rescan")["changed"] == 1
    assert vault.ask("reindex", file="a.md", force=True)["read"] == 1


def loaded_by_health(vault):
    command = [sys.executable, "-X", "importtime", "-m", "crosswire", "health"]
    report = subprocess.run(command, cwd=vault.root, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in report.splitlines()}


def test_health_loads_only_the_libraries_that_it_needs(vault):
    assert loaded_by_health(vault.write(PAIR, days_ago=1)) & {"sqlite_utils", "numpy"} == {"sqlite_utils"}
    vault.ask("reindex")
    loaded = loaded_by_health(vault)
    assert "sqlite3" in loaded
    assert not loaded & {"aiohttp", "markdown_it", "networkx", "numpy", "rich", "sqlite_utils", "tree_sitter", "yaml"}


def test_deleted_notes_leave_nothing_behind(vault):
    vault.write(PAIR).ask("reindex")
    for name in PAIR:
        (vault.root / name).unlink()
    vault.ask("reindex")
    with closing(sqlite3.connect(vault.place.state / "index.db")) as index:
        assert index.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        leftovers = [
            line for line in index.iterdump() if any(word in line for word in ("a.md", "b.md", "task:", "x.py"))
        ]
    assert [line for line in leftovers if line.startswith("INSERT")] == []


@pytest.mark.parametrize("damage", ["garbage", "truncated", "holed", "newer"])
def test_an_unusable_index_is_set_aside_and_rebuilt(vault, damage):
    expected = vault.write(PAIR).findings()
    file = vault.place.state / "index.db"
    data = file.read_bytes()
    if damage == "newer":
        with closing(sqlite3.connect(file)) as index:
            index.execute("PRAGMA user_version = 999")
    else:
        kept = 6 * 4096
        file.write_bytes(
            {
                "garbage": b"no database" * 99,
                "truncated": data[:5000],
                "holed": data[:kept] + b"\xaa" * (len(data) - kept),
            }[damage]
        )
    assert vault.findings() == expected
    assert file.with_suffix(".old").exists()


def test_only_what_obsidian_shows_and_hidden_plans_are_read(vault):
    skipped = [
        ".obsidian/a.md",
        ".trash/a.md",
        ".git/a.md",
        "node_modules/p/a.md",
        "env/a.md",
        "svc/vendor/a.md",
        "Archive/a.md",
        "x/draft-1.md",
        "private/a.md",
        ".hidden.md",
    ]
    read = [".kiro/specs/cart/tasks.md", "Archive.md", "UPPER.MD", "ignored/a.md", "vendor/acme.md"]
    vault.write(dict.fromkeys(skipped + read, "text"))
    vault.write(
        {
            ".obsidian/app.json": json.dumps({"userIgnoreFilters": ["Archive/", "/draft-\\d/", "/(/"]}),
            ".crosswire/config.toml": '[ignore]\nnotes = ["private/"]',
            ".gitignore": "ignored/",
            "env/pyvenv.cfg": "",
            "svc/go.mod": "",
        }
    )
    assert notes(vault) == read


def test_links_in_the_file_system_are_not_followed(vault, tmp_path):
    Vault(tmp_path / "outside").write({"secret.md": "text"})
    vault.write({"a/note.md": "text", "z/note.md": "text"})
    for name, target in {
        "a/loop": vault.root,
        "b": tmp_path / "outside",
        "c.md": tmp_path / "outside/secret.md",
        "d.md": "nowhere",
    }.items():
        (vault.root / name).symlink_to(target)
    os.mkfifo(vault.root / "pipe.md")
    assert notes(vault) == ["a/note.md", "z/note.md"]
    client = vault.serve().client()
    client.ask("rescan")
    events = [{"type": "create", "path": path} for path in ("b/secret.md", "b", "c.md", "a/loop/a/note.md", "pipe.md")]
    assert client.ask("vault.events", events=events) == {"changed": 0}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf8_is_reported_and_stops_nothing(vault):
    health = vault.write({os.fsdecode(b"caf\xe9.md"): "text", **PAIR}).ask("health")
    assert (health["notes"], health["warnings"]) == (2, ["caf?.md was not read: Its name is not UTF-8."])
    client = vault.serve().client()
    client.ask("health")
    vault.write({os.fsdecode(b"\xe9t\xe9/a.md"): "text", "c.md": "text"})
    assert client.ask("health")["notes"] == 3


def test_a_rename_of_letter_case_alone_leaves_one_note(vault):
    vault.write({"Plan.md": task("A")}).ask("health")
    (vault.root / "Plan.md").rename(vault.root / "plan.md")
    assert (notes(vault), vault.findings()) == (["plan.md"], [])


def test_a_linked_worktree_is_skipped_and_its_commands_use_the_main_vault(vault):
    vault.write(PAIR)
    git(vault.root, "init")
    git(vault.root, "add", ".")
    git(vault.root, "commit", "-m", "Plans")
    git(vault.root, "worktree", "add", "trees/agent")
    assert notes(vault) == ["a.md", "b.md"]
    status = json.loads(vault.run("status", "--json", cwd=vault.root / "trees/agent").stdout)
    assert status["vault"] == str(vault.root)


def test_settings_map_a_teams_own_keys_and_words(vault):
    vault.write({f"{id}.md": f"---\nid: {id}\nstage: läuft\ntouches: [x.py]\n---\n" for id in "AB"})
    assert vault.findings() == []
    vault.write({".crosswire/config.toml": '\ufeff[keys]\r\nstatus = ["stage"]\r\nfiles = ["touches"]\r\n'})
    assert vault.ask("stats")["unknown_statuses"] == {"läuft": 2}
    vault.write(
        {
            ".crosswire/config.toml": '[keys]\nstatus = ["stage"]\nfiles = ["touches"]\n'
            '[statuses]\nin_progress = ["Läuft"]'
        }
    )
    assert [each["severity"] for each in vault.findings()] == ["critical"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# days\n\nstale_dais = 3", r"config.toml:3: .*unknown field `stale_dais`"),
        ("stale_days = 0", r"config.toml:1: .*>= 1"),
        ("[severity]\ncycle = 'info'\nstale_wip = 'loud'\n", r"config.toml:3: .*'loud'"),
        ("[ignore]\nnotes = [\n  'a',\n  3,\n]", r"config.toml:2: .*Expected `str`"),
        ("\n[keys\n", r"config.toml: .*line 2"),
    ],
)
def test_a_wrong_setting_is_named_with_its_line(vault, text, message):
    with pytest.raises(SettingsError, match=message):
        vault.write({".crosswire/config.toml": text}).ask("health")


def test_the_empty_folder_of_an_unmounted_drive_is_not_taken_for_the_vault(vault):
    vault.write(PAIR).ask("health")
    with closing(sqlite3.connect(vault.place.state / "index.db")) as index, index:
        index.execute("UPDATE meta SET value = 'another' WHERE key = 'device'")
    for name in PAIR:
        (vault.root / name).unlink()
    with pytest.raises(UnavailableError, match="unmounted"):
        vault.ask("health")
    assert len(vault.write(PAIR).findings()) == 1


def test_a_save_makes_the_index_do_no_more_work_in_a_larger_vault(tmp_path):
    async def steps_for_a_save(notes):
        vault, steps = Vault(tmp_path / str(notes)).write(dict(ordinary(notes))), count()
        engine = Engine(vault.place)
        await engine.take_in()
        engine.store.connection.set_progress_handler(lambda: next(steps) < 0, 1)
        vault.write({"New.md": task("T-new", "doing", files=["src/area0/part0.py"], depends_on=["T-1"])})
        await engine.refresh(["New.md"])
        await engine.close()
        return next(steps)

    small, large = (asyncio.run(steps_for_a_save(notes)) for notes in (100, 1000))
    assert 0 < large < 1.5 * small


def test_settings_are_never_read_from_outside_the_vault(vault, tmp_path):
    (tmp_path / "private.toml").write_text('password = "secret"')
    (vault.root / ".crosswire").mkdir()
    (vault.root / ".crosswire/config.toml").symlink_to(tmp_path / "private.toml")
    with pytest.raises(SettingsError, match=r"^\S+ is behind a symbolic link that leads out of the vault\.$"):
        vault.ask("health")


def test_a_folder_cannot_pass_for_a_worktree_of_another_repository(vault, tmp_path):
    (tmp_path / "private/.git").mkdir(parents=True)
    vault.write({".git": "gitdir: own", "own/commondir": str(tmp_path / "private/.git"), "own/gitdir": "../.git"})
    assert vault_around(vault.root) == vault.root


def test_exclusions_hold_in_any_unicode_form_and_may_look_ahead(vault):
    decomposed = [normalize("NFD", f"{folder}/a.md") for folder in ("Privé", "Geheimnisträger", "Résumés")]
    vault.write(dict.fromkeys([*decomposed, "Log/a.md", "Log/keep.md"], "text"))
    vault.write(
        {
            ".obsidian/app.json": json.dumps({"userIgnoreFilters": ["privé/", "/träger/", "/^Log\\/(?!keep)/"]}),
            ".crosswire/config.toml": '[ignore]\nnotes = ["Résumés/"]',
        }
    )
    assert notes(vault) == ["Log/keep.md"]
