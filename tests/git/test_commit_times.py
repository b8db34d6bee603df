import shutil
from datetime import date, timedelta

from tests.git.repos import Repo
from tests.support import Vault, git, task

STARTED = task("T-1", "in progress")


def stale(vault):
    return [each["message"][-11:-1] for each in vault.findings("stale_wip")]


def ago(days):
    return [str(date.today() - timedelta(days))]


def test_a_fresh_clone_reports_stale_work(repo, tmp_path):
    repo.commit({"plans/ü one.md": STARTED}, days_ago=20).commit({"other.md": ""})
    git(tmp_path, "clone", repo.root, "clone")
    assert stale(Vault(tmp_path / "clone")) == stale(Vault(tmp_path / "clone/plans")) == ago(20)


def test_a_commit_changes_the_answer_and_so_does_an_edit(repo):
    repo.write({"t.md": STARTED})
    assert stale(repo) == []
    repo.commit(days_ago=20)
    assert stale(repo) == ago(20)
    repo.write({"t.md": STARTED + "More."})
    assert stale(repo) == []
    repo.git("add", "t.md")
    assert stale(repo) == []
    repo.commit(days_ago=10)
    assert stale(repo) == ago(10)
    repo.git("reset", "--hard", "HEAD~")
    assert stale(repo) == ago(20)
    shutil.move(repo.root / ".git", repo.root.parent / "away")
    assert stale(repo) == []


def test_a_merge_is_no_update(repo):
    repo.branch("side", {"t.md": STARTED}, days_ago=20).commit({"x": ""}, days_ago=15)
    repo.git("merge", "side", "-m", "Merge")
    assert stale(repo) == ago(20)


def test_an_ignored_note_goes_by_its_file_time(repo):
    repo.commit({"plans/t.md": STARTED}, days_ago=20)
    repo.git("rm", "--cached", "plans/t.md")
    repo.commit({".gitignore": "plans/\n"}, days_ago=15)
    assert stale(repo) == []


def test_the_vaults_repository_counts_and_not_the_codes(repo, tmp_path):
    notes = Repo(tmp_path / "notes").commit({"t.md": STARTED}, days_ago=20)
    assert stale(notes.about(repo)) == ago(20)


def test_a_shallow_clone_knows_only_that_a_note_is_as_old_as_its_first_commit(repo, tmp_path):
    repo.commit({"t.md": STARTED}, days_ago=20).commit({"x": ""}, days_ago=10)
    git(tmp_path, "clone", "--depth=1", repo.root.as_uri(), "clone")
    clone = Repo(tmp_path / "clone")
    assert stale(clone) == ago(10)
    clone.git("fetch", "--unshallow")
    assert stale(clone) == ago(20)


def test_many_notes_and_a_long_history(repo, monkeypatch):
    monkeypatch.setattr("crosswire.git.history.PAGES", (1, 2, 100))
    repo.commit({f"p/{n % 3}/{n}.md": task(f"T-{n}", "in progress") for n in range(60)}, days_ago=20)
    repo.commit({"x": ""}).commit({"y": ""}).commit({"z": ""})
    assert stale(repo) == ago(20) * 60
