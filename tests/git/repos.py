"""Real repositories, built step by step."""

import time
from contextlib import contextmanager

from crosswire.vault.location import Place
from tests.support import DAY, Vault, git


def source(**changed):
    """Forty distinct lines, with line N replaced by `lN=`."""
    return "".join(f"{changed.get(f'l{number}', f'value_{number} = {number}')}\n" for number in range(1, 41))


def snapshot(folder):
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")}


class Repo(Vault):
    def __init__(self, root):
        super().__init__(root)
        if not (self.root / ".git").exists():
            self.git("init")

    def git(self, *arguments, days_ago=0):
        when = f"{int(time.time() - days_ago * DAY)} +0000"
        return git(self.root, *arguments, GIT_AUTHOR_DATE=when, GIT_COMMITTER_DATE=when)

    def commit(self, files=None, message=None, days_ago=0):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message or f"Step {time.time_ns()}", days_ago=days_ago)
        return self

    @contextmanager
    def on(self, branch, start=None):
        self.git("switch", *(["-c", branch, start] if start else [branch]))
        yield self
        self.git("switch", "main")

    def branch(self, name, files, start="main", **options):
        with self.on(name, start):
            return self.commit(files, **options)

    def worktree(self, folder, *options):
        self.git("worktree", "add", *options, folder)
        return Repo(folder)

    def about(self, *code):
        """This vault, with its code elsewhere."""
        self.place = Place(self.root, tuple(each.root for each in code))
        return self

    def move(self, old, new, **options):
        (self.root / new).parent.mkdir(parents=True, exist_ok=True)
        self.git("mv", old, new)
        return self.commit(**options)

    def remove(self, path, **options):
        self.git("rm", "-r", path)
        return self.commit(**options)
