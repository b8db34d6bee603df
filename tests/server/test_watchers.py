"""Both watchers, on a real folder. That of macOS and Windows also runs on Linux."""

import asyncio
import os
import sys

import pytest

from crosswire.vault.tree_watcher import TreeWatcher
from crosswire.vault.watcher import watch
from tests.support import PATIENCE

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="about inotify")


def watching(vault, scenario, start=watch):
    async def run():
        stirred = asyncio.Event()
        watcher = start([vault.root], vault.place.state / "cookies", stirred.set)

        def taken():
            changes = watcher.take()
            return changes and sorted(os.path.relpath(each, vault.root) for each in changes)

        try:
            await scenario(taken, stirred)
        finally:
            watcher.close()

    asyncio.run(run())


@pytest.mark.parametrize("start", [watch, TreeWatcher])
def test_a_change_is_announced_and_none_is_still_on_its_way_after_a_take(vault, start):
    async def scenario(taken, stirred):
        vault.write({"a/first.md": ""})
        await asyncio.wait_for(stirred.wait(), PATIENCE)
        assert taken() == ["a/first.md"]
        for number in range(50):
            vault.write({f"a/{number}.md": "text"})
            assert taken() == [f"a/{number}.md"]

    watching(vault.write({"a/old.md": ""}), scenario, start)


@on_linux
def test_links_neither_rename_a_folder_nor_take_its_watch_with_them(vault):
    async def scenario(taken, _):
        vault.write({"0/a.md": "text"})
        assert taken() == ["0/a.md"]
        (vault.root / "alias").unlink()
        vault.write({"0/b.md": "text"})
        assert taken() == ["0/b.md", "alias"]

    # Followed, these would make 2^40 paths.
    for level in range(40):
        (vault.root / str(level)).mkdir()
        for name in "ab":
            (vault.root / str(level) / name).symlink_to(f"../{level + 1}")
    (vault.root / "alias").symlink_to("0")
    watching(vault, scenario)


@on_linux
def test_folders_are_followed_as_they_come_move_and_leave(vault, tmp_path):
    async def scenario(taken, _):
        (vault.root / "a").rename(vault.root / "was a")
        (vault.root / "b").rename(vault.root / "a")
        (vault.root / "c").rename(tmp_path / "outside")
        vault.write({"new/deep/x.md": ""})
        assert taken() == ["a", "b", "c", "new", "was a"]
        paths = ["a/in/x.md", "new/deep/x.md", "was a/in/x.md"]
        vault.write(dict.fromkeys([*paths, "../outside/in/x.md", "node_modules/in/x.md"], "text"))
        assert taken() == paths

    watching(vault.write({f"{name}/in/x.md": "" for name in ("a", "b", "c", "node_modules")}), scenario)


@on_linux
def test_a_note_that_is_still_being_written_is_not_announced(vault):
    async def scenario(taken, stirred):
        with open(vault.root / "a.md", "w") as note:
            print("---\nstatus: to", file=note, flush=True)
            await asyncio.sleep(0.1)
            assert not stirred.is_set()
        await asyncio.wait_for(stirred.wait(), PATIENCE)
        assert taken() == ["a.md"]

    watching(vault, scenario)


@on_linux
def test_an_overflow_of_the_kernels_queue_is_not_taken_for_all_that_changed(vault):
    async def scenario(taken, _):
        with open("/proc/sys/fs/inotify/max_queued_events") as limit:
            for number in range(int(limit.read()) + 1):
                os.utime(vault.root / f"{number % 2}.md")
        assert taken() is None

    watching(vault.write({"0.md": "", "1.md": ""}), scenario)
