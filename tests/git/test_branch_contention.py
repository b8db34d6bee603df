import asyncio
import os
import shutil
import subprocess
import sys

import pytest

from crosswire.engine.engine import Engine
from crosswire.engine.tiers.branches import BranchTier
from crosswire.git.checkouts import read_working_file
from tests.git.repos import Repo, source
from tests.support import Vault, git, task

TOP, OTHER_TOP, BOTTOM = ({"src/a.py": source(**line)} for line in ({"l2": "one"}, {"l2": "two"}, {"l30": "three"}))


def contention(vault):
    return sorted(
        (each["severity"], each["files"], sorted(subject["id"].partition(":")[2] for subject in each["subjects"]))
        for each in vault.findings("branch_contention")
    )


def messages(vault):
    return [each["message"] for each in vault.findings("branch_contention")]


def test_a_warning_becomes_critical_and_keeps_its_id(repo):
    repo.branch("one", TOP).branch("two", BOTTOM)
    (warning,) = repo.findings("branch_contention")
    assert (warning["severity"], warning["message"]) == ("warning", "Branches one and two both change src/a.py.")
    assert [(each["path"], each["line"], each["origin"]) for each in warning["subjects"]] == [
        ("src/a.py", 2, "repository"),
        ("src/a.py", 30, "repository"),
    ]
    with repo.on("two"):
        repo.commit(OTHER_TOP)
    (critical,) = repo.findings("branch_contention")
    assert (critical["id"], critical["severity"]) == (warning["id"], "critical")
    assert critical["message"].endswith("Merging them would conflict.")


EDITS = {
    "top": lambda repo: repo.commit(TOP),
    "next line": lambda repo: repo.commit({"src/a.py": source(l3="next")}),
    "a line apart": lambda repo: repo.commit({"src/a.py": source(l4="apart")}),
    "delete": lambda repo: repo.remove("src/a.py"),
    "rename": lambda repo: repo.move("src/a.py", "src/x.py"),
    "other rename": lambda repo: repo.move("src/a.py", "src/y.py"),
    "binary": lambda repo: repo.commit({"src/a.py": b"\0"}),
    "add": lambda repo: repo.commit({"new.py": "one\n"}),
    "other add": lambda repo: repo.commit({"new.py": "two\n"}),
}


@pytest.mark.parametrize(
    "pair",
    [
        *(("top", other) for other in ("next line", "a line apart", "delete", "rename", "binary")),
        *(("rename", other) for other in ("other rename", "delete")),
        ("add", "other add"),
    ],
    ids=" and ".join,
)
def test_critical_is_what_git_cannot_merge(repo, pair):
    for name, edit in zip(("one", "two"), pair, strict=True):
        with repo.on(name, "main"):
            EDITS[edit](repo)
    ((severity, _, _),) = contention(repo)
    repo.git("switch", "one")
    try:
        repo.git("merge", "two", "-m", "Merge")
    except subprocess.CalledProcessError:
        assert severity == "critical"
    else:
        assert severity == "warning"


def test_branches_that_start_from_different_commits(repo):
    repo.branch("old", {"src/a.py": source(l30="old")})
    repo.commit({"src/a.py": "import x\n" * 28 + source()})
    repo.branch("new", {"src/a.py": "import x\n" * 28 + source(l2="new")})
    assert contention(repo) == [("warning", ["src/a.py"], ["new", "old"])]


def test_a_union_merge_never_conflicts(repo):
    repo.commit({".gitattributes": "*.py merge=union\n"}).branch("one", TOP).branch("two", OTHER_TOP)
    assert contention(repo)[0][0] == "warning"


def test_the_one_conflict_among_many_branches_is_found(repo):
    for n in range(1, 11):
        repo.branch(f"b{n:02}", {"src/a.py": source(**{f"l{4 * n}": f"edit {n}"})})
    assert contention(repo)[0][0] == "warning"
    repo.branch("b99", {"src/a.py": source(l36="clash")})
    assert messages(repo) == [
        "Branches b09, b99, b01 and 8 more all change src/a.py. Merging branch b09 and branch b99 would conflict."
    ]


@pytest.mark.parametrize("way", ["merge", "squash", "rebase", "edited squash"])
def test_a_merged_branch_is_ignored(repo, way):
    with repo.on("done", "main"):
        repo.commit(TOP, "Start it").commit({"src/a.py": source(l2="one", l5="more")}, "Finish it")
    repo.commit({"src/a.py": source(l20="meanwhile")}).branch("live", {"src/a.py": source(l20="meanwhile", l30="x")})
    assert len(contention(repo)) == 1
    if way == "merge":
        repo.git("merge", "done", "-m", "Merge")
    elif way == "rebase":
        repo.git("cherry-pick", "main..done")
    else:
        repo.git("merge", "--squash", "done")
        if way == "squash":
            repo.commit(message="Something else")
        else:
            repo.commit({"src/a.py": source(l2="uno", l20="meanwhile")}, "It (#7)\n\n* Start it\n\n* Finish it")
    repo.commit({"src/a.py": source(l2="changed again")})
    assert contention(repo) == []


def test_work_after_a_squash_is_live(repo):
    repo.branch("one", TOP).git("merge", "--squash", "one")
    repo.commit().branch("two", {"src/a.py": source(l2="one", l30="x"), "src/b.py": source(l30="x")})
    with repo.on("one"):
        repo.commit({"src/b.py": source(l2="later")})
    assert contention(repo) == [("warning", ["src/b.py"], ["one", "two"])]


def test_what_a_branch_merged_in_is_not_its_own(repo):
    repo.branch("one", {"src/b.py": ""}).commit(TOP).branch("two", {"src/a.py": source(l2="one", l30="x")})
    with repo.on("one"):
        repo.git("merge", "main", "-m", "Merge")
    assert contention(repo) == []


@pytest.mark.parametrize("name", ["release/1.2", "2.x", "dependabot/pip/x", "develop", "backup/one"])
def test_branches_that_are_nobodys_work(repo, name):
    assert contention(repo.branch("one", TOP).branch(name, OTHER_TOP)) == []


def test_dead_unrelated_identical_and_backport_branches(repo):
    repo.branch("one", TOP | {"yarn.lock": "1"}).branch("dead", OTHER_TOP, days_ago=40)
    repo.branch("copy", TOP | {"yarn.lock": "2"})
    repo.branch("release/1", {"v": "1"}).branch("backport", OTHER_TOP, start="release/1")
    repo.git("switch", "--orphan", "site")
    repo.commit(OTHER_TOP).git("switch", "main")
    assert contention(repo) == []


def test_stacked_branches(repo):
    repo.branch("lower", TOP).branch("upper", OTHER_TOP, start="lower").branch("side", {"x": ""}, start="lower")
    assert contention(repo) == []
    repo.branch("third", BOTTOM)
    assert contention(repo) == [("warning", ["src/a.py"], ["lower", "third", "upper"])]
    repo.git("branch", "-D", "third")
    with repo.on("side"):
        repo.commit({"src/a.py": source(l2="side")})
    assert contention(repo) == [("critical", ["src/a.py"], ["side", "upper"])]


def test_a_stack_whose_lower_branch_moved_on_or_was_rewritten(repo):
    repo.branch("lower", TOP, message="The base of it all").branch("upper", OTHER_TOP, start="lower")
    with repo.on("lower"):
        repo.commit({"src/a.py": source(l2="one", l9="more")})
    assert contention(repo) == []
    repo.commit({"x": ""})
    with repo.on("lower"):
        repo.git("rebase", "main")
    assert contention(repo) == []


def test_a_branch_and_its_remote_twin_are_one(repo, tmp_path):
    repo.branch("one", TOP, days_ago=1).branch("two", BOTTOM)
    git(tmp_path, "clone", repo.root, "clone")
    clone = Repo(tmp_path / "clone")
    assert messages(clone) == ["Branches origin/one and origin/two both change src/a.py."]
    with clone.on("one"):
        clone.write(OTHER_TOP).git("commit", "-a", "--amend", "-m", "Again")
    assert messages(clone) == ["Branches one and origin/two both change src/a.py."]


def test_merged_at_the_remote_but_not_yet_pulled(repo, tmp_path):
    repo.branch("one", TOP).branch("two", BOTTOM)
    git(tmp_path, "clone", repo.root, "clone")
    repo.git("merge", "--squash", "one")
    repo.commit()
    git(tmp_path / "clone", "fetch")
    assert contention(Vault(tmp_path / "clone")) == []


@pytest.mark.parametrize(
    ("option", "severity"), [("--depth=1", None), ("--depth=2", "critical"), ("--filter=blob:none", "warning")]
)
def test_a_clone_that_lacks_things_says_what_it_can(repo, tmp_path, option, severity):
    repo.branch("one", TOP).branch("two", OTHER_TOP).git("config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", option, "--no-single-branch", repo.root.as_uri(), "clone")
    reply = Vault(tmp_path / "clone").ask("health")
    assert [each["severity"] for each in reply["findings"]] == [severity] * bool(severity)
    assert "branch_contention" not in [each["kind"] for each in reply["incomplete"]]


def test_uncommitted_edits_in_worktrees(repo, tmp_path):
    detached = repo.worktree(tmp_path / "loose", "--detach").write(TOP | {".env": "1"})
    repo.write(BOTTOM | {".env": "2"})
    assert messages(repo) == ["The main checkout and worktree ../loose both change src/a.py."]
    repo.write({"src/a.py": source(l30="three").replace("\n", "\r\n")})
    assert contention(repo)[0][0] == "warning"
    repo.write(OTHER_TOP)
    assert contention(repo)[0][0] == "critical"
    detached.write(TOP, days_ago=40)
    assert contention(repo) == []
    detached.commit()
    assert contention(repo)[0][0] == "critical"
    shutil.rmtree(detached.root)
    assert contention(repo) == []
    repo.git("worktree", "prune")
    assert contention(repo) == []


def test_a_nested_worktree_and_new_files(repo):
    repo.worktree(repo.root / "trees/one", "-b", "one").write({"new.py": "1\n"})
    repo.write({"new.py": "2\n"})
    assert contention(repo) == [("critical", ["new.py"], [".", "one"])]


def test_a_merge_under_way_is_nobodys_edit(repo):
    repo.branch("one", TOP).commit(BOTTOM).git("merge", "--no-commit", "one")
    assert contention(repo) == []


@pytest.mark.parametrize(
    ("name", "message", "tied"),
    [
        ("feature/back-12-login", None, True),
        ("BACK_012", None, True),
        ("task-12", None, True),
        ("login", "fix(auth): tighten checks (BACK-12)", True),
        ("login", "Tighten checks\n\nRefs: BACK-12", True),
        ("back-120", None, False),
        ("12-login", "Fix #12", False),
        ("back-13", "Prepare for BACK-12", False),
    ],
)
def test_a_branch_that_changes_another_tasks_file(repo, name, message, tied):
    notes = {
        f"backlog/tasks/back-{n} - x.md": task(f"BACK-{n}", files=files) for n, files in ((12, []), (13, ["src/"]))
    }
    repo.commit(notes).branch(name, TOP, message=message)
    assert messages(repo) == [f"Branch {name} (BACK-12) changes src/a.py, which BACK-13 claims."] * tied


def test_work_that_waits_its_turn_is_not_in_the_way(repo):
    repo.commit({"1.md": task("T-1"), "2.md": task("T-2", files=["src/a.py"], depends_on=["T-1"])}).branch("t-1", TOP)
    assert contention(repo) == []
    repo.write({"2.md": task("T-2", "in progress", files=["src/a.py"], depends_on=["T-1"])})
    assert contention(repo) == [("warning", ["src/a.py"], ["T-1", "T-2", "t-1"])]


def test_a_nameless_branch_trespasses_only_if_the_task_is_done_elsewhere(repo):
    repo.commit({"1.md": task("T-1", "in progress", files=["src/a.py"])}).branch("cleanup", TOP)
    assert contention(repo) == []
    repo.branch("t-1", {"x": ""})
    assert messages(repo) == ["Branch cleanup changes src/a.py, which T-1 (in progress) claims."]


def test_claims_from_a_sub_project_and_a_vault_in_a_subfolder(repo):
    notes = {"web/plans/1.md": task("T-1"), "web/plans/2.md": task("T-2", files=["src/a.py"])}
    repo.commit(notes | {"web/package.json": "{}", "web/src/a.py": ""}).branch("t-1", TOP | {"web/src/a.py": "x"})
    expected = [("warning", ["web/src/a.py"], ["T-1", "T-2", "t-1"])]
    assert contention(repo) == contention(Vault(repo.root / "web/plans")) == expected


def test_work_notes_matter_only_when_they_conflict(repo):
    def note(**lines):
        return {"1.md": task("T-1", body=source(**lines))}

    repo.commit(note()).branch("one", note(l2="a")).branch("two", note(l30="b"))
    assert contention(repo) == []
    assert contention(repo.branch("three", note(l2="c"))) == [("critical", ["1.md"], ["one", "three"])]


@pytest.mark.parametrize("folder", ["", "plans"])
def test_in_progress_only_in_a_worktree(repo, tmp_path, folder):
    def note(number, status, body=""):
        return {f"plans/{number}.md": task(f"T-{number}", status, body, files=["src/b.py"])}

    def overlap():
        return [(each["severity"], each["message"]) for each in Vault(repo.root / folder).findings("file_overlap")]

    worktree = repo.commit(note(1, "todo") | note(2, "in progress")).worktree(tmp_path / "agent", "-b", "work")
    assert overlap()[0][0] == "warning"
    worktree.write(note(1, "in progress"))
    ((severity, message),) = overlap()
    assert severity == "critical"
    assert "T-1 is in progress in worktree ../agent (branch work)" in message
    # The worktree's copy of T-2 says "in progress" only because it is out of date.
    worktree.commit(note(2, "in progress", "A remark."))
    repo.commit(note(2, "todo"))
    assert overlap()[0][0] == "warning"
    repo.git("worktree", "remove", worktree.root)
    assert overlap()[0][0] == "info"


def test_changed_lines_are_those_of_the_file_as_it_is_now(repo):
    async def lines(work):
        engine = Engine(repo.place)
        try:
            await engine.take_in()
            return [each[1:] for each in await (await engine.tiers.finish(BranchTier)).changed_lines(work)]
        finally:
            await engine.close()

    repo.commit({"1.md": task("T-1"), "2.md": task("T-2", files=["src/b.py"])})
    repo.write({"src/b.py": source(l7="x\ny")})
    assert asyncio.run(lines("task:T-2")) == [("src/b.py", [(7, 8)], "the main checkout")]
    repo.commit().branch("t-1", {"src/a.py": source(l10="x", l11="y", l20="value_20 = 20\nadded")})
    repo.commit({"src/a.py": "import x\n" * 5 + source()})
    for _ in ("cold", "warm"):
        assert asyncio.run(lines("task:T-1")) == [("src/a.py", [(15, 16)], "branch t-1")]


def test_a_follow_up_to_finished_work_may_be_the_claimants(repo):
    repo.commit({"1.md": task("T-1", "done"), "2.md": task("T-2", "in progress", files=["src/a.py"])})
    assert contention(repo.branch("t-1-follow-up", TOP)) == []


def test_two_branches_of_one_task_matter_only_when_they_conflict(repo):
    repo.commit({"1.md": task("T-1")}).branch("t-1-api", TOP).branch("t-1-ui", BOTTOM)
    assert contention(repo) == []
    assert contention(repo.branch("t-1-db", OTHER_TOP)) == [("critical", ["src/a.py"], ["T-1", "t-1-api", "t-1-db"])]


def test_a_feature_branch_with_ticked_boxes(repo, tmp_path):
    steps = "# Tasks\n\n- [ ] T001 Set up\n- [ ] T002 Update the parser in src/{}.py\n"
    repo.commit({"specs/001-cart/tasks.md": steps.format("b"), "specs/002-pay/tasks.md": steps.format("a")})
    worktree = repo.worktree(tmp_path / "cart", "-b", "001-cart")
    worktree.commit(TOP | {"src/b.py": "", "specs/001-cart/tasks.md": steps.format("b").replace("[ ]", "[x]", 1)})
    assert messages(repo) == ["Branch 001-cart changes src/a.py, which 002-pay claims."]
    assert [each["status"] for each in repo.findings()[0]["subjects"] if each["id"] == "plan:001-cart"] == [
        "in_progress"
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse these names")
def test_odd_names_and_links(repo, tmp_path):
    names = ['-x\n"y" *.py', ":(glob)ü.py"]
    odd = [*names, os.fsdecode(b"not utf-8 \xff")]
    repo.commit(dict.fromkeys(odd, source())).branch("größe", dict.fromkeys(odd, source(l2="one")))
    repo.commit(dict.fromkeys(odd, source(l30="main"))).write(dict.fromkeys(odd, source(l2="two", l30="main")))
    assert contention(repo) == [("critical", names, [".", "größe"])]
    (tmp_path / "outside").write_text("secret")
    (repo.root / "link").symlink_to(tmp_path)
    assert read_working_file(repo.root / "link") == bytes(tmp_path)
    assert read_working_file(repo.root / "link/outside") is None


@pytest.mark.parametrize(("line", "severity"), [("l2", "critical"), ("l30", "warning")])
def test_branches_from_before_and_after_a_rename_meet_until_one_is_squashed(repo, line, severity):
    repo.branch("before", TOP).move("src/a.py", "lib/a.py").branch("after", {"lib/a.py": source(**{line: "two"})})
    assert contention(repo) == [(severity, ["lib/a.py"], ["after", "before"])]
    repo.commit({"lib/a.py": source(l15="trunk")}).git("merge", "--squash", "before")
    assert contention(repo.commit()) == []


@pytest.mark.parametrize("claimed", ["src/a.py", "lib/a.py"])
def test_a_claim_on_either_name_of_a_renamed_file_counts(repo, claimed):
    repo.commit({"1.md": task("T-1", files=["x"]), "2.md": task("T-2", files=[claimed])})
    repo.branch("T-1", TOP).move("src/a.py", "lib/a.py")
    assert messages(repo) == ["Branch T-1 changes lib/a.py, which T-2 claims."]


def test_moving_a_file_to_where_another_branch_adds_one_conflicts(repo):
    with repo.on("moves", "main"):
        repo.move("src/a.py", "src/new.py")
    assert contention(repo.branch("adds", {"src/new.py": "other\n"})) == [
        ("critical", ["src/new.py"], ["adds", "moves"])
    ]


def test_a_checkout_that_changes_only_line_ends_contends_with_none(repo, tmp_path):
    worktree = repo.branch("one", TOP).worktree(tmp_path / "agent", "-b", "two")
    (worktree.root / "src/a.py").write_bytes(source().replace("\n", "\r\n").encode())
    assert contention(repo) == []


def test_a_sweep_through_the_whole_tree_is_left_out(repo, monkeypatch):
    for module in ("landed", "glance"):
        monkeypatch.setattr(f"crosswire.git.{module}.MAX_CHANGED_FILES", 1)
    sweep = OTHER_TOP | {"src/b.py": "swept"}
    repo.branch("one", TOP).branch("two", BOTTOM).branch("sweep", sweep).write(sweep)
    assert contention(repo) == [("warning", ["src/a.py"], ["one", "two"])]
