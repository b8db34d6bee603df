import json
import shutil

import pytest

from crosswire.errors import InvalidRequestError, UserDataError
from tests.support import Vault, task

PAIR = {"a.md": task("A", files=["x.py", "y.py"]), "b.md": task("B", files=["x.py", "y.py"])}


def dismiss_the_one(vault, **params):
    [finding] = vault.findings()
    vault.ask("dismiss", finding=finding["id"].partition("-")[2][:6], **params)
    return finding


def records(vault):
    return sorted((vault.root / ".crosswire").rglob("*.json"))


def test_nothing_is_written_to_the_vault_until_the_user_asks(vault):
    vault.write(PAIR)
    for method in ("reindex", "health", "export", "stats"):
        vault.ask(method)
    vault.ask("next", claim=True)
    assert {each.name: each.read_text() for each in vault.root.iterdir()} == PAIR


def test_a_dismissal_travels_with_the_vault_and_can_be_undone(vault, tmp_path):
    finding = dismiss_the_one(vault.write(PAIR), reason="agreed")
    stored = json.loads(records(vault)[0].read_text())
    assert (stored["version"], stored["finding"], stored["reason"]) == (1, finding["id"], "agreed")

    clone = Vault(shutil.copytree(vault.root, tmp_path / "clone"))
    assert (clone.findings(), clone.ask("health")["dismissed"]) == ([], [finding])
    clone.ask("dismiss", finding=finding["id"], undo=True)
    assert (clone.findings(), records(clone)) == ([finding], [])


@pytest.mark.parametrize(
    ("edit", "returns"),
    [
        ({"a.md": task("A", "doing", files=["x.py", "y.py"])}, True),
        ({"c.md": task("C", files=["x.py", "y.py"])}, True),
        ({f"{id.lower()}.md": task(id, files=["x.py", "y.py", "z.py"]) for id in "AB"}, True),
        ({"a.md": task("A", files=["y.py"])}, False),
        ({"a.md": task("A", "blocked", "More prose.", priority="low", files=["y.py", "x.py"])}, False),
    ],
)
def test_a_dismissed_finding_returns_only_when_it_gets_worse(vault, edit, returns):
    dismiss_the_one(vault.write(PAIR))
    assert len(vault.write(edit).findings()) == returns


def test_a_link_orders_work_until_it_is_undone(vault):
    vault.write(PAIR).ask("link", source="a", target="B")
    vault.ask("reindex", force=True)
    assert vault.findings() == []
    assert [each["task"]["id"] for each in vault.ask("next")["tasks"]] == ["task:B"]
    vault.ask("link", source="A", target="b", undo=True)
    assert [each["kind"] for each in vault.findings()] == ["file_overlap"]
    with pytest.raises(InvalidRequestError, match="No DEPENDS_ON link"):
        vault.ask("link", source="A", target="B", undo=True)


def test_a_link_whose_target_is_gone_is_an_orphan_and_can_still_be_undone(vault):
    vault.write(PAIR).ask("link", source="A", target="B")
    (vault.root / "b.md").unlink()
    [orphan] = vault.findings()
    assert (orphan["kind"], vault.root / orphan["subjects"][0]["path"]) == ("orphan_dependency", records(vault)[0])
    vault.ask("link", source="A", target="B", undo=True)
    assert vault.findings() == []


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ('{\n<<<<<<< HEAD\n"a": 1\n=======\n"a": 2\n>>>>>>> other\n}', 2, "git conflict markers"),
        ('{\n"version": 1,\n"finding": ', 3, "not a valid record"),
        ('{"version": 1}', 1, "missing required field"),
        ('{"version": 2}', 1, "a newer Crosswire"),
    ],
)
def test_an_unreadable_record_is_named_and_never_overwritten(vault, content, line, cause):
    finding = dismiss_the_one(vault.write(PAIR))
    [file] = records(vault)
    file.write_text(content)
    [unreadable] = vault.findings("unreadable_note")
    assert (cause in unreadable["message"], unreadable["subjects"][0]["line"]) == (True, line)
    with pytest.raises(UserDataError, match=f"{file.name}:{line}: .*{cause}"):
        vault.ask("dismiss", finding=finding["id"])
    assert file.read_text() == content


def test_a_record_that_git_gave_a_bom_and_crlf_still_holds(vault):
    dismiss_the_one(vault.write(PAIR))
    [file] = records(vault)
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert vault.findings() == []


def test_a_vault_cannot_steer_a_write_elsewhere(vault, tmp_path):
    (tmp_path / "outside").mkdir()
    (vault.write(PAIR).root / ".crosswire").symlink_to(tmp_path / "outside")
    with pytest.raises(UserDataError, match="symbolic link"):
        dismiss_the_one(vault)
    assert list((tmp_path / "outside").iterdir()) == []


@pytest.mark.parametrize("suffix", [" (conflicted copy 2026-01-04)", ".sync-conflict-20260104-101500-ABCDEFG", " 2"])
def test_a_sync_tools_copy_of_a_record_is_undone_with_it(vault, suffix):
    vault.write(PAIR).ask("verdict", first="A", second="B", duplicate=True)
    finding = vault.findings("file_overlap")[0]["id"]
    vault.ask("dismiss", finding=finding)
    vault.ask("link", source="A", target="B", type="RELATED_TO")
    for file in records(vault):
        shutil.copy(file, file.with_stem(file.stem + suffix))
    vault.ask("verdict", first="A", second="B", undo=True)
    vault.ask("dismiss", finding=finding, undo=True)
    vault.ask("link", source="A", target="B", type="RELATED_TO", undo=True)
    assert records(vault) == []
