import asyncio
import os
import sys

import pytest

from crosswire.git import run
from crosswire.git.run import Git, GitError, find_program
from tests.git.repos import Repo, snapshot
from tests.support import git


def test_remote_urls_and_odd_names(vault):
    names = ["-n.py", "a b.py", "é.py", "[id].tsx"]
    repo = Repo(vault.root).commit(dict.fromkeys([*names, "i.tsx"], ""))
    repo.git("remote", "add", "my.fork", "https://example.com/a.git")
    assert asyncio.run(Git(repo.root).remote_urls()) == {"my.fork": "https://example.com/a.git"}
    assert asyncio.run(Git(repo.root).fields("ls-tree", "-z", "--name-only", "HEAD", "--", *names)) == sorted(names)


def test_a_hooks_variables_are_not_inherited(vault, tmp_path, monkeypatch):
    repo, other = Repo(vault.root).commit({"a": ""}), Repo(tmp_path / "other").commit({"b": ""})
    monkeypatch.setenv("GIT_DIR", str(other.root / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(other.root / ".git/index"))
    repo_files = asyncio.run(Git(repo.root).fields("ls-tree", "-z", "--name-only", "HEAD"))
    assert repo_files == ["a"]
    assert asyncio.run(Git(repo.root).fields("status", "-z")) == []


@pytest.mark.skipif(sys.platform == "win32", reason="the marker is a shell command")
@pytest.mark.parametrize("name", ["plain", "a=b", "it's.odd"])
def test_filters_and_monitors_do_not_run(vault, tmp_path, name):
    repo = Repo(vault.root).commit({"a.txt": "one\n", ".gitattributes": f"*.txt filter={name}\n"})
    marker = tmp_path / "ran"
    repo.git("config", f"filter.{name}.clean", f"touch {marker}; cat")
    repo.git("config", f"filter.{name}.required", "true")
    repo.git("config", "core.fsmonitor", f"touch {marker}; false")
    repo.write({"a.txt": "two\n"})
    before = snapshot(repo.root)
    assert asyncio.run(Git(repo.root).fields("status", "-z"))[0].endswith(" a.txt")
    assert not marker.exists()
    assert snapshot(repo.root) == before
    repo.git("-c", "core.fsmonitor=", "diff")
    assert marker.exists()


def test_a_partial_clone_fetches_nothing(tmp_path):
    origin = Repo(tmp_path / "origin").commit({"a": "old\n"}).commit({"a": "new\n"})
    origin.git("config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=blob:none", origin.root.as_uri(), "clone")
    before = snapshot(tmp_path / "clone")
    with pytest.raises(GitError):
        asyncio.run(Git(tmp_path / "clone").run("cat-file", "blob", "HEAD~:a"))
    assert snapshot(tmp_path / "clone") == before


def test_git_is_never_taken_from_the_current_folder(tmp_path, monkeypatch):
    for name in ("git", "git.exe"):
        (tmp_path / name).touch(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.pathsep.join(["", "."]))
    assert find_program() is None


@pytest.mark.parametrize(("limit", "message"), [("TIMEOUT_SECONDS", "took more"), ("MAX_OUTPUT_BYTES", "printed more")])
def test_limits(vault, monkeypatch, limit, message):
    repo = Repo(vault.root).commit({"a": "x" * 3_000_000})
    monkeypatch.setattr(run, limit, 0)
    with pytest.raises(GitError, match=message):
        asyncio.run(Git(repo.root).run("cat-file", "blob", "HEAD:a"))
