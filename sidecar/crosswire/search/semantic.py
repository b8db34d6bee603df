"""The vectors of all passages in one matrix, searched exactly."""

from collections.abc import Collection, Iterable
from itertools import groupby
from operator import itemgetter

import numpy as np

from crosswire.search.embedding import Floats, normalized, unit_vectors

# A note's closeness is this much that of its best passage, and for the rest that of the note as a whole.
BEST_PASSAGE_SHARE = 0.5
SMALLEST_CAPACITY = 1024


class Closeness:
    """How near each note is to one vector: 0 for a text that has nothing to do with it, 1 for the same text."""

    def __init__(self, index: "VectorIndex", notes: Floats, passages: Floats) -> None:
        self._index = index
        self._notes = notes
        self._passages = passages

    def best(self, count: int, among: Collection[str] | None = None) -> dict[str, float]:
        slots = self._index.slots
        chosen = np.flatnonzero(self._notes > -np.inf) if among is None else [slots[p] for p in among if p in slots]
        scores = self._notes[chosen]
        least = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
        found = [(self._index.paths[chosen[at]], float(scores[at])) for at in np.flatnonzero(scores >= least)]
        return dict(sorted(sorted(found), key=itemgetter(1), reverse=True)[:count])

    def of(self, paths: Iterable[str]) -> dict[str, float]:
        slots = self._index.slots
        return {path: float(self._notes[slots[path]]) for path in paths if path in slots}

    def of_passages(self, path: str) -> dict[int, float]:
        """By position. Nothing for a note that was embedded anew since."""
        if (slot := self._index.slots.get(path)) is None:
            return {}
        start, positions = self._index.starts[slot], self._index.positions[slot]
        return dict(zip(positions, self._passages[start : start + len(positions)].tolist(), strict=False))


class VectorIndex:
    """A note's passages are rows in a run. A changed note is added anew, and old runs are dropped on growing."""

    def __init__(self) -> None:
        self.slots: dict[str, int] = {}
        self.paths: list[str] = []
        self.positions: list[list[int]] = []
        self.starts = np.zeros(0, np.intp)
        # Of the sum of each note's rows; 0 for a run that is no longer in use.
        self._lengths = np.zeros(0, np.float32)
        self._matrix = np.zeros((0, 0), np.float32)
        self._rows = 0

    def replace(self, paths: Iterable[str], passages: list[tuple[str, int, bytes]]) -> None:
        for path in paths:
            if path in self.slots:
                self._lengths[self.slots.pop(path)] = 0
        if not passages:
            return
        vectors = unit_vectors([vector for _, _, vector in passages])
        if self._rows + len(vectors) > len(self._matrix):
            self._grow(*vectors.shape)
        offset = 0
        for path, run in groupby(passages, itemgetter(0)):
            positions = [position for _, position, _ in run]
            self._append(path, positions, vectors[offset : offset + len(positions)])
            offset += len(positions)

    def _append(self, path: str, positions: list[int], vectors: Floats) -> None:
        slot = self.slots[path] = len(self.paths)
        self.paths.append(path)
        self.positions.append(positions)
        self.starts[slot] = self._rows
        self._lengths[slot] = max(float(np.linalg.norm(vectors.sum(axis=0))), 1e-6)
        self._matrix[self._rows : self._rows + len(vectors)] = vectors
        self._rows += len(vectors)

    def _grow(self, more: int, dimensions: int) -> None:
        kept = [(path, self.positions[slot], self._run(slot)) for path, slot in self.slots.items()]
        self.slots, self.paths, self.positions, self._rows = {}, [], [], 0
        self.reserve(sum(len(run) for _, _, run in kept) + more, dimensions)
        for note in kept:
            self._append(*note)

    def reserve(self, rows: int, dimensions: int) -> None:
        """Make room in an empty index. What is never written to costs no memory."""
        capacity = max(2 * rows, SMALLEST_CAPACITY)
        self._matrix = np.zeros((capacity, dimensions), np.float32)
        self.starts, self._lengths = np.zeros(capacity, np.intp), np.zeros(capacity, np.float32)

    def _run(self, slot: int) -> Floats:
        return self._matrix[self.starts[slot] : self.starts[slot] + len(self.positions[slot])]

    def vector_of(self, path: str) -> Floats | None:
        return normalized(self._run(self.slots[path]).sum(axis=0)) if path in self.slots else None

    def closeness(self, vector: Floats, baseline: float, best_passage_share: float = BEST_PASSAGE_SHARE) -> Closeness:
        if not self.paths:
            return Closeness(self, self._lengths[:0], self._lengths[:0])
        cosines = self._matrix[: self._rows] @ vector
        starts, lengths = self.starts[: len(self.paths)], self._lengths[: len(self.paths)]
        whole = np.add.reduceat(cosines, starts) / lengths.clip(1e-6)
        notes = best_passage_share * np.maximum.reduceat(cosines, starts) + (1 - best_passage_share) * whole

        def rescaled(values: Floats) -> Floats:
            # Rounding keeps equal texts level, wherever their rows lie.
            return ((values - baseline) / (1 - baseline)).round(4).astype(np.float32)

        return Closeness(self, np.where(lengths > 0, rescaled(notes), -np.inf), rescaled(cosines))
