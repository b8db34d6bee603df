import asyncio
import os
import random
import shutil
import subprocess
import time
from contextlib import suppress

import pytest

from crosswire.git import checkouts
from crosswire.git.checkouts import Checkouts, read_checkout
from tests.git.repos import snapshot, source

FILES = ["src/a.py", "src/b.py", "src/[c].py", "src/deep/d.py", "lib/e.py", "build/f.o", "src/g.log"]


def test_a_save_has_git_look_at_that_file_alone(repo, monkeypatch):
    asked, states = [], Checkouts()
    asyncio.run(states.state(repo.root))
    monkeypatch.setattr(
        checkouts, "read_checkout", lambda root, paths: asked.append(paths) or read_checkout(root, paths)
    )
    repo.write({"src/a.py": "changed"})
    states.note_changes({repo.root / "src/a.py"})
    assert list(asyncio.run(states.state(repo.root)).edits) == ["src/a.py"]
    assert asked == [{"src/a.py"}]


@pytest.mark.parametrize("seed", range(2))
def test_following_changes_gives_what_a_fresh_look_does(repo, seed):
    rng, states = random.Random(seed), Checkouts()
    repo.commit({".gitignore": "build/\n*.log\n", "lib/e.py": "lib\n"})
    steps = [
        lambda: repo.write({rng.choice(FILES): rng.choice([source(), source(l1="x"), "other"])}),
        lambda: (repo.root / rng.choice(FILES)).unlink(),
        lambda: shutil.rmtree(repo.root / rng.choice(["src/deep", "lib"])),
        lambda: (repo.root / "lib").rename(repo.root / "src/deep"),
        lambda: repo.git("mv", *rng.sample(FILES[:5], 2)),
        lambda: repo.git("add", "-A"),
        lambda: repo.commit(),
        lambda: repo.write({"src/.gitignore": rng.choice(["", "deep/"])}),
    ]

    def seen(checkout):
        return checkout.head, checkout.edits, [checkout.is_clean(file) for file in FILES if (repo.root / file).exists()]

    def files():
        return {path: state[1] and state for path, state in snapshot(repo.root).items()}

    async def follow():
        for _ in range(50):
            before = files()
            with suppress(OSError, subprocess.CalledProcessError):
                rng.choices(steps, [10, 3, 1, 1, 3, 1, 1, 1])[0]()
            states.note_changes({path for path, _ in before.items() ^ files().items()})
            followed, fresh = await states.state(repo.root), await read_checkout(repo.root)
            assert (seen(followed), followed.untracked) == (seen(fresh), fresh.untracked)

    asyncio.run(follow())


def test_a_checkout_is_not_read_while_git_rewrites_it(repo):
    lock = repo.root / ".git/index.lock"

    async def midway():
        lock.touch()
        repo.write({"src/a.py": "half done"})
        reading = asyncio.create_task(read_checkout(repo.root))
        await asyncio.wait([reading], timeout=0.2)
        repo.write({"src/a.py": source()})
        lock.unlink()
        return await reading

    assert asyncio.run(midway()).edits == {}


@pytest.mark.parametrize(("content", "age"), [(b"", 3600), (b"the index of a commit whose hook is running", 0)])
def test_other_locks_hold_nothing_up(repo, content, age):
    lock = repo.root / ".git/index.lock"
    lock.write_bytes(content)
    os.utime(lock, (time.time() - age,) * 2)
    assert asyncio.run(asyncio.wait_for(read_checkout(repo.root), 20)).head
