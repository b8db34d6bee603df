"""The code graph of the repositories."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sized
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, cast

import msgspec

from crosswire.code.keys import Repository, file_id, folders_above, inside, key_of, path_of, repositories, root_of
from crosswire.engine.tier import Tier
from crosswire.engine.workers import batched
from crosswire.errors import UnavailableError
from crosswire.git.pace import SLICE_SECONDS, Pace
from crosswire.protocol.base import Node
from crosswire.protocol.graph import GRAPH_CHANGED, GraphChanged
from crosswire.protocol.index import TierStatus
from crosswire.store.code import CodeTables

if TYPE_CHECKING:
    from crosswire.code.centrality import Dependencies
    from crosswire.code.reading import Job
    from crosswire.engine.engine import Engine
    from crosswire.graph.code_changes import CodeChanges
    from crosswire.graph.code_lookup import CodeView

T = TypeVar("T")

FILES_PER_SLICE = 200
# With no client to answer, longer slices save commits.
LONE_SLICE_SECONDS = 1.0
BYTES_PER_JOB = 400_000
# Opening a file and writing its rows costs as much as parsing this.
BYTES_OF_AN_EMPTY_FILE = 1000
# Some three seconds of parsing. For less, starting a process on every core burns much time to save little.
BYTES_WORTH_PROCESSES = 10_000_000
# In a sidecar, parsing this much on the engine's thread would hold up a save.
BYTES_TOO_LONG_FOR_A_SIDECAR = 150_000
REPOSITORIES = "code repositories"


class CodeTier(Tier):
    name = "code"
    holds_export = True

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self.tables = CodeTables(engine.store)
        # Counts the changes of the graph, for those that keep something derived from it.
        self.version = 0
        self._changed: set[Path] | None = None
        self.is_busy = False
        self._unread = 0
        self._derived: dict[object, tuple[int, object]] = {}

    @property
    def repositories(self) -> list[Repository]:
        return repositories(self.engine.repos)

    def location(self, key: str) -> Path | None:
        return next((each.folder / path_of(key) for each in self.repositories if each.root == root_of(key)), None)

    async def required(self) -> CodeTier:
        """Once it has caught up, for a request that makes no sense without code."""
        if not self.engine.repos:
            raise UnavailableError("No repository is known. Name the folder of the code with --repo.")
        return await self.engine.tiers.finish(CodeTier)

    def view(self) -> CodeView:
        from crosswire.graph.code_lookup import CodeView

        return CodeView(self.engine.graph(), self.tables, self.repositories)

    def status_of_follower(self, name: str, *queues: Sized) -> TierStatus:
        """Of a tier that works through the source files, which it starts on only once this one has caught up."""
        total = self.tables.count_sources()
        pending = total if self.is_busy else sum(map(len, queues))
        return TierStatus(name, "working" if pending else "ready", max(total - pending, 0), total)

    async def derive(self, analysis: Callable[[Dependencies], T], shape: type[T]) -> T:
        """What an analysis makes of the dependencies between files. It is kept for as long as those stay the same."""
        from crosswire.git.memo import key_of as memo_key
        from crosswire.store.git_memos import memo_of

        engine, version = self.engine, self.version
        if self._derived.get(analysis, (None,))[0] != version:
            dependencies: Dependencies = []
            for keys in batched(self.tables.source_keys(), FILES_PER_SLICE):
                pairs = self.tables.file_dependencies(file_id(keys[0]), file_id(keys[-1]))
                dependencies += [(sys.intern(key_of(source)), sys.intern(key_of(target))) for source, target in pairs]
                await engine.pause()
            key = memo_key(dependencies)
            with memo_of(engine.store, analysis.__name__) as memo:
                if (result := memo.get(key, shape)) is None:
                    async for found in engine.workers.map(analysis, [dependencies], parallel=engine.is_sidecar):
                        result = memo.put(key, found)
            self._derived[analysis] = version, result
        return cast(T, self._derived[analysis][1])

    def disk_changed(self, paths: set[Path] | None) -> bool:
        if paths is None:
            self._changed = None
            return True
        matters = any(self._scopes(each, paths) for each in self.repositories)
        if matters and self._changed is not None:
            self._changed |= paths
        return matters

    def _scopes(self, repository: Repository, paths: Collection[Path]) -> set[str]:
        from crosswire.code.scan import scope_of_change

        root = os.path.join(repository.folder, "")
        within = (str(path)[len(root) :] for path in paths if f"{path}{os.sep}".startswith(root))
        scopes = (scope_of_change(path.replace(os.sep, "/")) for path in within if path.isprintable())
        return {scope for scope in scopes if scope is not None}

    async def catch_up(self) -> None:
        if not self.engine.repos and not self.engine.store.recall(REPOSITORIES):
            return
        version, self.is_busy = self.version, True
        try:
            while self._changed is None or self._changed:
                changed, self._changed = self._changed, set()
                try:
                    await self._take_in(changed)
                except BaseException:
                    self._changed = None
                    raise
                await self._link()
        finally:
            self.is_busy, self._unread = False, 0
            self.version += version != self.version
        if version != self.version:
            self.engine.emit(GRAPH_CHANGED, GraphChanged())

    async def _take_in(self, changed: set[Path] | None) -> None:
        attached = self.repositories
        if changed is None:
            await self._follow(attached)
        for repository in attached:
            if tops := {""} if changed is None else self._scopes(repository, changed):
                await self._refresh(repository, tops)

    async def _follow(self, attached: list[Repository]) -> None:
        """Forget the repositories that are no longer attached, or no longer in the same place in the list."""
        store = self.engine.store
        before = msgspec.json.decode(store.recall(REPOSITORIES) or "{}")
        after = {each.root: [each.name, os.fsencode(each.folder).hex()] for each in attached}
        if before == after:
            return
        for root in before:
            if before[root] != after.get(root):
                await self._remove(await self._stamps([root]))
        with store.transaction():
            nodes = [(REPOSITORIES, Node(each.id, "repository", title=each.name)) for each in attached]
            self.engine.tables.graph.replace_nodes([REPOSITORIES], nodes)
            self._changes().unlink_all()
            store.remember(REPOSITORIES, msgspec.json.encode(after) if after else None)

    def _changes(self) -> CodeChanges:
        from crosswire.graph.code_changes import CodeChanges

        self.version += 1
        return CodeChanges(self.engine.store)

    def _slice_end(self) -> float:
        return time.perf_counter() + (SLICE_SECONDS if self.engine.is_sidecar else LONE_SLICE_SECONDS)

    async def _refresh(self, repository: Repository, tops: set[str]) -> None:
        from crosswire.code.scan import EXCLUDE_FILE, IGNORE_FILE, CodeScanner

        unseen = await self._stamps(map(repository.key, tops))
        rule_files = {EXCLUDE_FILE, *(inside(folder, IGNORE_FILE) for top in tops for folder in folders_above(top))}
        known = unseen | await self._stamps(map(repository.key, rule_files))
        stale: dict[str, str] = {}
        async for stamps in Pace(self.engine.pause)(CodeScanner(repository, known).scan(tops)):
            stale |= {key: stamp for key, stamp in stamps.items() if unseen.pop(key, None) != stamp}
        # What is newly ignored goes before its ignore file is recorded as seen.
        await self._remove(unseen)
        if stale:
            await self._read(repository, stale)

    async def _stamps(self, keys: Iterable[str]) -> dict[str, str]:
        pages = (page for key in keys for page in self.tables.stamps(key))
        return {key: stamp async for page in Pace(self.engine.pause)(pages) for key, stamp in page}

    async def _remove(self, keys: Collection[str]) -> None:
        # An ignore file comes last, so that after a kill it still shows that the rules have changed.
        pending = sorted(keys, key=lambda key: "/." not in f"/{key}")
        changes = self._changes() if pending else None
        while changes and pending:
            with self.engine.store.transaction():
                end = self._slice_end()
                changes.remove(pending.pop())
                while pending and time.perf_counter() < end:
                    changes.remove(pending.pop())
            await self.engine.pause()

    async def _read(self, repository: Repository, stale: dict[str, str]) -> None:
        from crosswire.code.reading import Reading, read_sources
        from crosswire.code.scan import is_read

        engine, changes = self.engine, self._changes()
        for batch in batched((key for key in stale if not is_read(key)), 200):
            with engine.store.transaction():
                for key in batch:
                    changes.put(Reading(key, stale[key]), repository.id)
            await engine.pause()
        sizes = {key: int(stamp.rpartition(":")[2]) for key, stamp in stale.items() if is_read(key)}
        self._unread = len(sizes)
        parallel = sum(sizes.values()) > (BYTES_TOO_LONG_FOR_A_SIDECAR if engine.is_sidecar else BYTES_WORTH_PROCESSES)
        jobs, end = self._jobs(repository, sizes, parallel), self._slice_end()
        unwritten: list[Reading] = []
        async for readings in engine.workers.map(read_sources, jobs, parallel=parallel):
            unwritten += readings
            self._unread -= len(readings)
            if engine.is_sidecar or not self._unread or time.perf_counter() > end:
                with engine.store.transaction():
                    for reading in unwritten:
                        changes.put(reading, repository.id)
                unwritten, end = [], self._slice_end()

    def _jobs(self, repository: Repository, sizes: dict[str, int], parallel: bool) -> Iterator[list[Job]]:
        """In a sidecar, a job takes a slice: to write what a worker has read, or else to read it too."""
        from crosswire.code.reading import Job

        limit = BYTES_PER_JOB // (1 if not self.engine.is_sidecar else 4 if parallel else 20)
        jobs, total = [], 0
        for key, size in sizes.items():
            jobs.append(Job(key, str(repository.folder / path_of(key)), self.tables.digest(key)))
            total += size + BYTES_OF_AN_EMPTY_FILE
            if total >= limit:
                yield jobs
                jobs, total = [], 0
        yield jobs

    async def _link(self) -> None:
        if self.tables.next_unlinked() is None:
            return
        from crosswire.code.project import Project

        project, changes = Project(self.tables, self.repositories), self._changes()
        try:
            while self.tables.next_unlinked() is not None:
                with self.engine.store.transaction():
                    end = self._slice_end()
                    while changes.link_next(project) and time.perf_counter() < end:
                        pass
                await self.engine.pause()
        except BaseException:
            self._changed = None
            raise

    def status(self) -> TierStatus:
        if not self.engine.repos:
            return TierStatus(self.name, "off", detail="No repository is known. Name one with --repo.")
        unlinked, sources = self.tables.count_unlinked(), self.tables.count_sources()
        # A lone command that has no use for the code does not look at it, and reports on what the last one left.
        unscanned = self._changed is None and (self.engine.is_sidecar or not self.engine.store.recall(REPOSITORIES))
        working = self.is_busy or unlinked or unscanned or self._changed
        return TierStatus(
            self.name, "working" if working else "ready", max(sources - unlinked, 0), sources + self._unread
        )


TIER = CodeTier
