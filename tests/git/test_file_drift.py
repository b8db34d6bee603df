import pytest

from tests.git.repos import Repo, source
from tests.support import Vault, git, task


def drift(vault):
    return [(each["files"], each["suggestion"]) for each in vault.findings("file_drift")]


def gone(vault):
    return [file for files, _ in drift(vault) for file in files]


def test_a_rename_is_followed_to_its_end(repo):
    repo.commit({"t.md": task("T-1", files=["src/a.py"])})
    assert drift(repo) == []
    repo.move("src/a.py", "lib/ä 1.py")
    (first,) = repo.findings("file_drift")
    assert first["message"].startswith("T-1 is to change src/a.py, which was renamed to lib/ä 1.py on 20")
    assert [(each["id"], each["path"], each["line"]) for each in first["subjects"]] == [("task:T-1", "t.md", 4)]
    repo.write({"lib/ä 1.py": source(l3="edited")}).move("lib/ä 1.py", "lib/c.py")
    repo.git("mv", "lib/c.py", "lib/d.py")
    (last,) = repo.findings("file_drift")
    assert (last["id"], last["suggestion"]) == (first["id"], "Change src/a.py to lib/d.py.")
    repo.commit().remove("lib/d.py")
    assert repo.findings("file_drift")[0]["message"].endswith("and later deleted.")
    repo.write({"src/a.py": ""})
    assert drift(repo) == []


def test_a_move_that_is_not_even_staged(repo):
    repo.commit({"t.md": task("T-1", files=["src/a.py"])})
    (repo.root / "src/a.py").rename(repo.root / "src/z.py")
    assert drift(repo) == [(["src/a.py"], "Change src/a.py to src/z.py.")]


def test_a_folder(repo):
    repo.commit({"t.md": task("T-1", files=["src/"])}).move("src", "app/code")
    assert drift(repo) == [(["src"], "Change src to app/code.")]


def test_a_rename_on_a_merged_branch(repo):
    repo.commit({"t.md": task("T-1", files=["src/a.py"])})
    with repo.on("side", "main"):
        repo.move("src/a.py", "src/c.py")
    repo.commit({"x": ""})
    assert drift(repo) == []
    repo.git("merge", "side", "-m", "Merge")
    assert drift(repo) == [(["src/a.py"], "Change src/a.py to src/c.py.")]


def test_tasks_that_share_the_files_share_the_finding(repo):
    repo.commit({f"{n}.md": task(f"T-{n}", files=["src/a.py", "src/b.py"]) for n in (1, 2)}).remove("src")
    (finding,) = repo.findings("file_drift")
    assert finding["message"] == "T-1 and T-2 are to change src/a.py and src/b.py, which are gone."


@pytest.mark.parametrize(
    "notes",
    [
        {"t.md": task("T-1", files=["src/never.py", "../outside.py", "src/*.rs", ":(top)x", "C:/x.py"])},
        {"t.md": task("T-1", "done", files=["src/a.py"])},
        {"t.md": task("T-1", files=["src/a.py (new)"])},
        {"t.md": task("T-1", files=["src/a.py (delete)"])},
        {"t.md": task("T-1", files=["src/a.py"]), "u.md": task("T-2", files=["src/a.py (new)"])},
        {"t.md": task("T-1", files=["src/a.py"]), ".gitignore": "a.py\n"},
        {"t.md": task("T-1", files=["src/a.py"]), "web/package.json": "{}", "web/src/a.py": ""},
        {"t.md": task("T-1", files=["SRC/b.py", "src/B.py"])},
        {"specs/001-x/tasks.md": "# Tasks\n\n- [ ] T001 Update the parser in src/a.py\n"},
    ],
)
def test_no_drift(repo, notes):
    assert drift(repo.remove("src/a.py").commit(notes)) == []


def test_a_sentence_drifts_if_the_file_went_after_it_was_written(repo):
    repo.commit({"specs/001-x/tasks.md": "# Tasks\n\n- [ ] T001 Update the parser in src/a.py\n"})
    assert gone(repo.remove("src/a.py")) == ["src/a.py"]


def test_work_that_removes_its_own_file(repo):
    repo.commit({"t.md": task("T-1", "in progress", files=["src/a.py", "src/b.py"])})
    repo.remove("src/a.py", message="T-1: drop the old parser")
    (repo.root / "src/b.py").unlink()
    assert drift(repo) == []
    assert gone(repo.commit(message="Tidy up")) == ["src/b.py"]


def test_paths_from_a_sub_project(repo):
    repo.commit(
        {
            "web/src/x.ts": source(l1="x"),
            "web/src/y.ts": "",
            "web/plans/t.md": task("T-1", files=["src/x.ts", "src/y.ts"]),
        }
    )
    repo.move("web/src/x.ts", "web/lib/x.ts")
    assert drift(repo) == drift(Vault(repo.root / "web/plans")) == [(["src/x.ts"], "Change src/x.ts to lib/x.ts.")]


def test_code_in_other_repositories(repo, tmp_path):
    second = Repo(tmp_path / "second").commit({"src/a.py": "", "lib/c.py": ""}).remove("lib/c.py")
    notes = Repo(tmp_path / "notes").write({"t.md": task("T-1", files=["src/a.py", "lib/c.py"])})
    assert gone(notes.about(repo.remove("src/a.py"), second)) == ["lib/c.py"]


def test_a_sparse_checkout_has_lost_nothing(repo):
    repo.commit({"src/c.py": "", "t.md": task("T-1", files=["src", "src/a.py"])}).remove("src/c.py")
    repo.git("sparse-checkout", "set", "docs")
    assert not (repo.root / "src").exists()
    assert drift(repo) == []


def test_a_partial_clone_still_follows_plain_renames(repo, tmp_path):
    repo.commit({"t.md": task("T-1", files=["src/a.py"]), "src/a.py": source(l1="own")})
    repo.git("mv", "src/a.py", "src/c.py")
    repo.git("rm", "src/b.py")
    repo.commit({"src/new.py": source(l2="like b")}).commit({"src/c.py": "", "src/new.py": ""})
    repo.git("config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=blob:none", repo.root.as_uri(), "clone")
    assert drift(Vault(tmp_path / "clone")) == [(["src/a.py"], "Change src/a.py to src/c.py.")]


def test_edits_to_the_plans_alone(repo):
    repo.remove("src/a.py").commit({"t.md": task("T-1", files=["src/b.py"]), "u.md": task("T-2")})
    assert gone(repo) == []
    assert gone(repo.write({"t.md": task("T-1", files=["src/a.py"])})) == gone(repo) == ["src/a.py"]
    assert gone(repo.write({"u.md": task("T-2", files=["src/a.py (new)"])})) == []
    assert gone(repo.write({"u.md": task("T-2")})) == ["src/a.py"]
