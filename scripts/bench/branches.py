"""What the git rules cost in a repository with many live branches.

Usage: python -m scripts.bench.branches [BRANCHES]
"""

import json
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path

from crosswire.protocol.findings import HEALTH, HealthParams
from scripts.bench import harness
from scripts.bench.harness import CROSSWIRE, Cost

FILES, LINES, TRUNK_COMMITS, WORKTREES = 2000, 200, 2000, 5
COMMITS_A_BRANCH, FILES_A_COMMIT, REPEATS = 3, 2, 5
# Every fourth branch changes this, as happens to a router or a manifest.
HOT_FILE = 0
CRITICAL = ("branch_contention", "critical")
IDENTITY = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"]

Edits = dict[int, dict[int, str]]


def path_of(file: int) -> str:
    """In no language that the code graph reads, since that has a benchmark of its own."""
    return f"src/part{file % 50}/module{file}.cfg"


def text_of(file: int, edits: Edits) -> str:
    return "".join(f"value_{file}_{line} = {edits.get(file, {}).get(line, line)}\n" for line in range(LINES))


def commit(branch: str, when: int, message: str, files: dict[str, str], start: str = "") -> str:
    """In the language of `git fast-import`."""
    head = f"commit refs/heads/{branch}\ncommitter B <b@example.com> {when} +0000\ndata {len(message)}\n{message}\n"
    contents = (f"M 644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items())
    return head + (f"from refs/heads/{start}\n" if start else "") + "".join(contents)


def history(branches: int) -> Iterator[str]:
    """A trunk with a commit an hour, and a task and a branch starting from each of its last commits."""
    rng, trunk = random.Random(0), Edits()
    start = int(time.time()) - (TRUNK_COMMITS + 1) * 3600
    notes = {
        f"plans/T-{n}.md": f"---\nid: T-{n}\nstatus: {'in progress' if n % 4 == 0 else 'todo'}\n"
        f"files: [{path_of(rng.randrange(FILES))}, src/new/part{n}.cfg]\n---\n"
        for n in range(branches)
    }
    yield commit("main", start, "Begin", notes | {path_of(file): text_of(file, trunk) for file in range(FILES)})

    def edit(edits: Edits, files: list[int]) -> dict[str, str]:
        for file in files:
            edits[file] = edits.get(file, {}) | {rng.randrange(LINES): str(rng.random())}
        return {path_of(file): text_of(file, edits) for file in files}

    for step in range(1, TRUNK_COMMITS + 1):
        when = start + step * 3600
        yield commit("main", when, f"Step {step}", edit(trunk, rng.sample(range(FILES), FILES_A_COMMIT)))
        if (number := TRUNK_COMMITS - step) < branches:
            own = dict(trunk)
            for part in range(COMMITS_A_BRANCH):
                files = rng.sample(range(FILES), FILES_A_COMMIT) + [HOT_FILE] * (number % 4 == 0 and not part)
                yield commit(f"t-{number}", when + part, f"Part {part}", edit(own, files), "" if part else "main")


def build(root: Path, branches: int) -> None:
    harness.run(["git", "init", "--initial-branch=main", root])
    subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input="".join(history(branches)).encode(), check=True)
    harness.run(["git", "reset", "--hard"], cwd=root)
    for number in range(WORKTREES):
        harness.run(["git", "worktree", "add", root.parent / f"agent{number}", f"t-{number}"], cwd=root)
    # Git compares the contents of files that are no older than its index, until a command of the user's rewrites that.
    time.sleep(1)
    for checkout in (root, *root.parent.glob("agent*")):
        harness.run(["git", "status"], cwd=checkout)


def commit_in(checkout: Path) -> None:
    with (checkout / path_of(1)).open("a") as file:
        file.write(f"more = {time.time()}\n")
    harness.run(["git", *IDENTITY, "commit", "-am", "More"], cwd=checkout)


def conflicting_files(root: Path, branches: int) -> set[str]:
    """By `git merge-tree`, on every pair of branches with a file in common. This writes objects."""

    def git(*arguments: str) -> list[str]:
        return harness.run(["git", *arguments], cwd=root, check=False).output.splitlines()

    changed = {f"t-{n}": set(git("diff", "--name-only", f"main...t-{n}")) for n in range(branches)}
    return {
        file
        for one, other in combinations(changed, 2)
        if (shared := changed[one] & changed[other])
        for file in git("merge-tree", "--write-tree", "--name-only", "--no-messages", one, other)
        if file in shared
    }


def main(branches: int) -> None:
    with harness.scratch(models=False) as folder:
        root, plain = folder / "repo", folder / "plain"
        build(root, branches)
        truth = conflicting_files(root, branches)
        shutil.copytree(root / "plans", plain)

        def health(vault: Path, before: Callable[[], object] = lambda: None) -> Cost:
            def once() -> Cost:
                before()
                return harness.run([*CROSSWIRE, "health", "--json", "--vault", vault])

            return harness.typical(once, REPEATS)

        vault = root / "plans"
        costs = {
            "cold, the same notes with no repository": health(plain, harness.forget_indexes),
            "warm, the same notes with no repository": health(plain),
            "cold": health(vault, harness.forget_indexes),
            "warm": health(vault),
            "after a commit on a branch": health(vault, lambda: commit_in(folder / "agent0")),
            "after a commit on the trunk": health(vault, lambda: commit_in(root)),
        }
        rows = [(name, f"{cost.seconds * 1000:.0f}", f"{cost.cpu_seconds * 1000:.0f}") for name, cost in costs.items()]
        with harness.sidecar(vault) as connection:

            def ask() -> float:
                return harness.milliseconds(lambda: connection.call(HEALTH, HealthParams()))

            def edit_and_ask() -> float:
                (folder / "agent1" / path_of(HOT_FILE)).write_text(text_of(HOT_FILE, {HOT_FILE: {9: str(time.time())}}))
                return ask()

            ask()
            for name, action in {"sidecar": ask, "sidecar, after an edit in a worktree": edit_and_ask}.items():
                rows.append((name, f"{harness.percentile((action() for _ in range(REPEATS)), 50):.0f}", ""))
        found = json.loads(costs["cold"].output)["findings"]
        counts = Counter(each["severity"] for each in found if each["kind"] == "branch_contention")
        title = f"`health` with {branches} branches and {WORKTREES} worktrees ({harness.machine()})"
        harness.print_table(title, ["run", "wall ms", "CPU ms, git's included"], rows)
        print(f"\n`branch_contention`: {counts['critical']} critical, {counts['warning']} warnings")
        critical = [set(each["files"]) for each in found if (each["kind"], each["severity"]) == CRITICAL]
        print(
            f"\n`git merge-tree` fails on {len(truth)} files. Critical findings name "
            f"{len(truth & set().union(*critical))}, and {sum(not each & truth for each in critical)} name none."
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
