"""One embedding model of an engine: whether it is there, getting it, and running it out of everyone's way."""

from __future__ import annotations

import asyncio
import os
import threading
import time
from collections import deque
from collections.abc import AsyncIterator, Iterable, Iterator
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from crosswire.engine.engine import BACKGROUND_NICENESS, Engine
from crosswire.engine.workers import Workers, batched
from crosswire.errors import CrosswireError, SettingsError, UnavailableError
from crosswire.protocol.index import TierStatus
from crosswire.search import models
from crosswire.search.models import ModelFiles, ModelKind, ModelSettings
from crosswire.store.vectors import VectorTable

if TYPE_CHECKING:
    from crosswire.search.embedding import Embedder

T = TypeVar("T")

TEXTS_PER_JOB: dict[ModelKind, int] = {"static": 128, "contextual": 8}
TEXTS_WORTH_PROCESSES = 150
MAX_PROCESSES = 4
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 15.0, 1800.0


class Model:
    def __init__(self, engine: Engine, kind: ModelKind) -> None:
        # Read when numpy loads. Its threads would spin after every query, and wait for each other on a busy machine.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        self._engine = engine
        self.kind = kind
        self.vectors = VectorTable(engine.store, kind)
        self.files: ModelFiles | None = None
        self._embedder: Embedder | None = None
        # Each worker holds a model, so there are few. A sidecar leaves half of the cores alone.
        cores = (os.cpu_count() or 1) // (2 if engine.is_sidecar else 1)
        self._workers = Workers(engine.pause, BACKGROUND_NICENESS, min(max(cores, 1), MAX_PROCESSES))
        self._download: asyncio.Future[ModelFiles] | None = None
        self._progress = (0, 0)
        self._retry_at, self._patience = 0.0, FIRST_RETRY_SECONDS
        self._loading = asyncio.Lock()
        try:
            self._settings, self._settings_error = models.load_model_settings(), ""
        except SettingsError as error:
            self._settings, self._settings_error = ModelSettings(), str(error)
        self.name: str = getattr(self._settings, kind)
        self.is_off = self.name == models.OFF

    @property
    def trouble(self) -> str:
        """Why the model could not be had when that was last tried."""
        return self._settings_error or self._engine.store.recall(f"trouble with {self.kind} {self.name}") or ""

    def _note_trouble(self, trouble: str) -> None:
        if trouble != self.trouble:
            self._engine.store.remember(f"trouble with {self.kind} {self.name}", trouble)

    def hindrance(self, tier: str) -> TierStatus | None:
        """The status of a tier that needs this model, if the model is what decides it."""
        if self.is_off:
            return TierStatus(tier, "off")
        if self._download:
            return TierStatus(tier, "downloading", *self._progress, detail=f"Downloading {self.name}")
        return TierStatus(tier, "unavailable", detail=trouble) if (trouble := self.trouble) else None

    def find(self) -> bool:
        """Whether its files are on this machine."""
        if not (self.files or self.is_off or self._settings_error or self._download):
            # Asking the hub's library where they are costs more than a search.
            known = self._engine.store.recall(f"folder of {self.name}")
            try:
                files = models.files_in(self.kind, Path(known)) if known else None
                if files := files or models.find_model(self.kind, self.name):
                    self._adopt(files)
            except UnavailableError as error:
                self._note_trouble(str(error))
        return self.files is not None

    async def obtain(self) -> bool:
        """Like `find`, but downloads what is missing. Not for queries."""
        if self.is_off or self._settings_error or self.files:
            return self.files is not None
        if models.is_on_hub(self.name) and not self._engine.store.recall(f"folder of {self.name}"):
            # Loads the hub's library, which would hold up the engine.
            await asyncio.to_thread(models.find_model, self.kind, self.name)
        if self.find() or not models.is_on_hub(self.name) or time.monotonic() < self._retry_at:
            return self.files is not None
        if not self._settings.download:
            self._note_trouble(f"{self.name} is not on this machine, and {models.settings_file()} forbids downloads.")
            return False
        download = self._download = self._download or asyncio.wrap_future(self._start_download())
        try:
            self._adopt(await asyncio.shield(download))
        except CrosswireError as error:
            self._note_trouble(str(error))
            self._retry_at = time.monotonic() + self._patience
            self._patience = min(2 * self._patience, LONGEST_RETRY_SECONDS)
        self._download = None
        return self.files is not None

    def _start_download(self) -> Future[ModelFiles]:
        """On a thread that does not keep the process from ending."""
        result: Future[ModelFiles] = Future()

        def on_progress(done: int, total: int) -> None:
            self._progress = done, total

        def download() -> None:
            try:
                result.set_result(models.download_model(self.kind, self.name, on_progress))
            except Exception as error:
                result.set_exception(error)

        threading.Thread(target=download, name="download", daemon=True).start()
        return result

    def _adopt(self, files: ModelFiles) -> None:
        store = self._engine.store
        with store.transaction():
            if store.recall(f"{self.kind} model") != files.identity:
                if store.recall(f"{self.kind} model"):
                    self.vectors.clear()
                store.remember(f"{self.kind} model", files.identity)
            if not models.named_folder(self.name):
                store.remember(f"folder of {self.name}", files.folder)
            self._note_trouble("")
        self.files = files

    def is_new_to(self, tier: str) -> bool:
        """Whether the tier last worked with another model. Says so once, so call it in the transaction that resets."""
        assert self.files
        store, key = self._engine.store, f"model of the {tier} tier"
        if is_new := store.recall(key) != self.files.identity:
            store.remember(key, self.files.identity)
        return bool(is_new)

    async def embedder(self) -> Embedder:
        """Loaded on first use. The model must have been found."""

        def load(files: ModelFiles) -> Embedder:
            from crosswire.search.embedding import embedder_for

            return embedder_for(files)

        assert self.files
        async with self._loading:
            try:
                self._embedder = self._embedder or await asyncio.to_thread(load, self.files)
            except Exception as error:
                self._note_trouble(f"The {self.kind} model {self.name} could not be loaded: {error}")
                raise UnavailableError(self.trouble) from error
        return self._embedder

    async def embed(
        self, work: Iterable[tuple[T, dict[str, str]]], *, many: bool, items_per_job: int = 32
    ) -> AsyncIterator[list[T]]:
        """Store vectors for each item's texts, which are given by key, and give back the items as they are finished.

        No text that has a vector is embedded again. `many` says that more than `TEXTS_WORTH_PROCESSES` are missing.
        """
        size = TEXTS_PER_JOB[self.kind]
        sent: deque[tuple[list[str], list[T]]] = deque()

        def jobs() -> Iterator[list[str]]:
            seen: set[str] = set()
            texts: dict[str, str] = {}
            items: list[T] = []
            for item, wanted in work:
                seen.update(self.vectors.get(wanted))
                texts |= {key: text for key, text in wanted.items() if key not in seen}
                seen.update(wanted)
                items.append(item)
                if len(texts) >= size or len(items) >= items_per_job:
                    yield from send(texts, items)
                    texts, items = {}, []
            yield from send(texts, items)

        def send(texts: dict[str, str], items: list[T]) -> Iterator[list[str]]:
            batches = list(batched(texts, size)) or [[]]
            for keys in batches:
                sent.append((keys, items if keys is batches[-1] else []))
                yield [texts[key] for key in keys]

        async for vectors in self._run(jobs(), in_processes=many and self.kind == "contextual"):
            keys, finished = sent.popleft()
            with self._engine.store.transaction():
                self.vectors.put(zip(keys, vectors, strict=True))
            yield finished

    async def _run(self, jobs: Iterator[list[str]], *, in_processes: bool) -> AsyncIterator[list[bytes]]:
        if in_processes:
            await self.embedder()
            from crosswire.search.embedding import embed

            assert self.files
            async for vectors in self._workers.map(partial(embed, self.files), jobs, parallel=True):
                yield vectors
            return
        for texts in jobs:
            yield await asyncio.to_thread((await self.embedder()).embed, texts) if texts else []
            await self._engine.pause()
