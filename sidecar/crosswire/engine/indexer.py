"""The findings tier: changed files in, a settled graph and its findings out, in one transaction."""

import gc
import hashlib
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import msgspec

from crosswire import __version__
from crosswire.engine.board import Board
from crosswire.engine.reading import FINDINGS_TIER, Reading, read_files
from crosswire.engine.workers import Workers, batched
from crosswire.errors import SettingsError, UnavailableError
from crosswire.formats.layout import CONFIG_MARKERS, is_marker, make_layout
from crosswire.graph.change import Change
from crosswire.graph.view import GraphView
from crosswire.settings import SETTINGS_PATH, Settings, load_settings
from crosswire.store.database import Store
from crosswire.store.entities import Part
from crosswire.store.queue import announce
from crosswire.store.tables import Tables
from crosswire.vault.obsidian import read_config_file
from crosswire.vault.records import DATA_FOLDER, is_record
from crosswire.vault.scan import FOLDER_SIGNS, Listing, Scanner, is_note

FILES_PER_JOB = 100
FILES_WORTH_PROCESSES = 1500

# Topics for `store.queue`: paths of notes, ids of entities, and paths of records.
NOTES, ENTITIES, RECORDS = "notes", "entities", "records"


@contextmanager
def _without_collecting_garbage() -> Iterator[None]:
    """All that settling makes is in use until it ends, so a search for garbage meanwhile finds none."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class Indexer:
    """`on_change` is called after each committed change of the graph."""

    def __init__(
        self, vault: Path, store: Store, board: Board, workers: Workers, on_change: Callable[[Change], None]
    ) -> None:
        self._vault = vault
        self._store = store
        self._tables = Tables(store)
        self._board = board
        self._workers = workers
        self._on_change = on_change
        self.settings = Settings()
        self.settings_error: SettingsError | None = None
        self.failures: dict[str, str] = {}
        self.progress = (0, 0)
        self._load_settings()
        self.layout = make_layout(self.settings, {}, vault.as_posix())

    def _load_settings(self) -> None:
        """Wrong settings leave the last right ones in force."""
        try:
            self.settings, self.settings_error = load_settings(self._vault), None
        except SettingsError as error:
            self.settings_error = error
        self.scanner = Scanner(self._vault, self.settings)
        self._board.use_settings(self.settings)

    async def refresh(self, paths: Collection[str] | None = None, *, force: bool = False) -> int:
        """Take in the files at or below `paths`, or the whole vault. Returns how many differed from the index."""
        self._check_presence()
        if paths is None or any(map(self._configures, paths)):
            return await self._refresh_all(named=paths or (), force=force and paths is None)
        tops = {path.rpartition("/")[0] if path.rpartition("/")[2] in FOLDER_SIGNS else path for path in paths}
        listing = Listing()
        known: dict[str, str] = {}
        for top in tops:
            if not self.scanner.passes_over(top):
                self.scanner.scan(top, listing)
                known |= self._tables.files.stamps(top)
        stale = {path for path, stamp in listing.stamps.items() if force or path in tops or known.get(path) != stamp}
        gone = known.keys() - listing.stamps.keys()
        if any(map(is_marker, stale | gone)):
            return await self._refresh_all(named=paths, force=False)
        self.failures |= listing.failures
        return await self._take_in(stale, gone, reread=force)

    def _check_presence(self) -> None:
        """A drive that is unmounted leaves an empty folder behind, which lies on another device."""
        device = str(self._vault.stat().st_dev) if self._vault.is_dir() else None
        known = self._store.recall("device")
        if device is None or (known not in (None, device) and not any(self._vault.iterdir())):
            raise UnavailableError(f"The vault {self._vault} is gone. Was it moved or unmounted?")
        if device != known:
            self._store.remember("device", device)

    def _configures(self, path: str) -> bool:
        folder, _, name = path.partition("/")
        in_config = folder == self.scanner.config_folder and name in ("", "app.json", *CONFIG_MARKERS)
        return in_config or path in (DATA_FOLDER, SETTINGS_PATH)

    async def _refresh_all(self, named: Collection[str], force: bool) -> int:
        self._load_settings()
        listing = self.scanner.scan("", Listing())
        if why := listing.failures.get(""):
            raise UnavailableError(f"The vault {self._vault} cannot be read: {why}.")
        self.failures = listing.failures
        places = {path: path for path in listing.stamps if not is_note(path) and is_marker(path)}
        places |= {name: f"{self.scanner.config_folder}/{name}" for name in CONFIG_MARKERS}
        markers = {
            name: text for name in sorted(places) if (text := read_config_file(self._vault, places[name])) is not None
        }
        self.layout = make_layout(self.settings, markers, self._vault.as_posix())

        reader = hashlib.sha256(
            msgspec.msgpack.encode((__version__, self.settings, self.layout), order="deterministic")
        )
        reread = force or self._store.recall("reader") != reader.digest()
        known = self._tables.files.stamps()
        stale = {path for path, stamp in listing.stamps.items() if reread or known.get(path) != stamp or path in named}
        return await self._take_in(
            stale, known.keys() - listing.stamps.keys(), reread, reader.digest() if reread else None
        )

    async def _take_in(self, stale: set[str], gone: set[str], reread: bool, reader: bytes | None = None) -> int:
        if not (stale or gone or reader):
            return 0
        files = self._tables.files
        jobs = (
            {path: None if reread else files.digest(path) for path in job}
            for job in batched(sorted(stale), FILES_PER_JOB)
        )
        read = partial(read_files, str(self._vault), self.layout)
        readings: list[Reading] = []
        try:
            async for batch in self._workers.map(read, jobs, parallel=len(stale) >= FILES_WORTH_PROCESSES):
                readings += batch
                self.progress = (len(readings), len(stale))
        finally:
            self.progress = (0, 0)
        gone = gone | (stale - {reading.row.path for reading in readings})
        with _without_collecting_garbage(), self._store.transaction():
            change = self._write(readings, sorted(gone))
            if reader:
                self._store.remember("reader", reader)
        if any(map(is_record, change.paths)):
            self._board.load_dismissals()
        self._on_change(change)
        return len(change.paths)

    def _write(self, readings: list[Reading], gone: list[str]) -> Change:
        files, entities = self._tables.files, self._tables.entities
        changed = [reading for reading in readings if reading.content is not None]
        same = [reading.row for reading in readings if reading.content is None]
        paths = [reading.row.path for reading in changed]
        wanted = entities.wanted_in((*paths, *gone), FINDINGS_TIER)
        wanted.update(part.wanted for reading in changed for part in reading.parts)
        # A file's time is part of where its work stands.
        retimed = self._ids_in(files.restamp(same))

        files.remove(gone)
        files.put((reading.row for reading in changed), ((each.row.path, each.content or b"") for each in changed))
        entities.remove_parts(gone)
        entities.replace_parts(FINDINGS_TIER, paths, (part for reading in changed for part in reading.parts))
        announce(self._store, NOTES, [path for path in (*paths, *gone) if is_note(path)])
        announce(self._store, RECORDS, [path for path in (*paths, *gone) if is_record(path)])
        # They hold the text of every note, and settling needs as much memory again.
        readings.clear()
        changed.clear()
        return self.review(wanted, retimed, {*paths, *gone})

    def review(
        self,
        wanted: Collection[str] = (),
        reassess: Collection[str] = (),
        paths: Iterable[str] = (),
        now: float | None = None,
    ) -> Change:
        """Settle the graph and run the rules, within the caller's transaction."""
        change = Change(paths=set(paths))
        if wanted or reassess or change.paths:
            from crosswire.conflicts.rules import RULES
            from crosswire.graph.settle import settle

            graph = GraphView(self._tables, self.settings)
            settle(graph, change, wanted, reassess, time.time() if now is None else now)
            graph.preload_work(change.touched)
            for rule in RULES:
                self._board.file(rule(graph, change))
            announce(self._store, ENTITIES, change.touched)
        return change

    def supplement(self, tier: str, parts_by_path: dict[str, list[Part]]) -> None:
        """Replace what a later tier has found in some notes."""
        entities = self._tables.entities
        parts = [part for found in parts_by_path.values() for part in found]
        with self._store.transaction():
            wanted = entities.wanted_in(parts_by_path, tier)
            entities.replace_parts(tier, parts_by_path, parts)
            change = self.review(wanted | {part.wanted for part in parts})
        self._on_change(change)

    def keep_time(self) -> None:
        """Let work go stale that has become so with no edit."""
        if due := self._tables.work.due(time.time()):
            with self._store.transaction():
                change = self.review(reassess=due)
            self._on_change(change)

    def set_activity(self, source: str, details: dict[str, str]) -> None:
        """Say which work is in progress by the word of `source`, each with a phrase that completes "… is"."""
        work = self._tables.work
        if changed := {entity for entity, _ in work.activity_from(source).items() ^ details.items()}:
            with self._store.transaction():
                work.replace_activity(source, details)
                change = self.review(reassess=changed)
            self._on_change(change)

    def set_commit_times(self, times: dict[str, float | None]) -> None:
        """Give the last commit of notes that are clean in git, and None for those that are not."""
        with self._store.transaction():
            retimed = [path for path, when in times.items() if self._tables.files.set_committed(path, when)]
            change = self.review(reassess=self._ids_in(retimed))
        self._on_change(change)

    def _ids_in(self, paths: Iterable[str]) -> set[str]:
        return {each for path in paths for each in self._tables.entities.work_in(path)}
