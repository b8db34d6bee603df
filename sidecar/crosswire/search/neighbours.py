"""The nearest neighbours of each item of work. A changed item is compared with all others once, as one product."""

from collections.abc import Collection, Iterable

import numpy as np
from numpy.typing import NDArray

from crosswire.search.embedding import as_matrix
from crosswire.search.likeness import LEAST_COSINE, NEIGHBOURS


class Neighbourhood:
    """Products of whole numbers are exact, so a cosine is the same whichever way and whenever it is worked out."""

    def __init__(self, dimensions: int, baseline: float) -> None:
        self._baseline = baseline
        self._rows: dict[str, int] = {}
        self._ids: list[str] = []
        self._matrix = np.zeros((64, dimensions), np.float32)
        self._lengths = np.ones(64)
        # How near a newcomer must be to get on each item's list.
        self._bars = np.zeros(64)

    def put(self, vectors: dict[str, bytes], gone: Iterable[str] = ()) -> None:
        for each in gone:
            if (row := self._rows.pop(each, None)) is not None:
                last = self._ids.pop()
                if last != each:
                    self._rows[last], self._ids[row] = row, last
                    for array in (self._matrix, self._lengths, self._bars):
                        array[row] = array[len(self._ids)]
        for each, vector in vectors.items():
            if each not in self._rows:
                self._add_row(each)
            row = self._rows[each]
            self._matrix[row] = as_matrix([vector])[0]
            self._lengths[row] = max(float(self._matrix[row] @ self._matrix[row]) ** 0.5, 1)

    def _add_row(self, item: str) -> None:
        if len(self._ids) == len(self._matrix):
            self._matrix = np.concatenate([self._matrix, self._matrix])
            self._lengths, self._bars = np.tile(self._lengths, 2), np.tile(self._bars, 2)
        self._rows[item] = len(self._ids)
        self._bars[len(self._ids)] = LEAST_COSINE
        self._ids.append(item)

    def raise_bars(self, bars: dict[str, float]) -> None:
        for item, bar in bars.items():
            if item in self._rows:
                self._bars[self._rows[item]] = bar

    def _cosines(self, items: Collection[str]) -> NDArray[np.float64]:
        rows, count = [self._rows[each] for each in items], len(self._ids)
        products = self._matrix[rows] @ self._matrix[:count].T
        cosines = products / np.outer(self._lengths[rows], self._lengths[:count])
        rescaled: NDArray[np.float64] = ((cosines - self._baseline) / (1 - self._baseline)).round(4)
        rescaled[range(len(rows)), rows] = -1
        return rescaled

    def approached_by(self, items: Collection[str]) -> list[str]:
        """Those on whose lists any of the items now belongs."""
        near = self._cosines([each for each in items if each in self._rows]) >= self._bars[: len(self._ids)]
        return [self._ids[row] for row in np.flatnonzero(near.any(axis=0))]

    def nearest(self, items: Collection[str]) -> dict[str, dict[str, float]]:
        present = [each for each in items if each in self._rows]
        lists: dict[str, dict[str, float]] = {each: {} for each in items}
        for item, cosines in zip(present, self._cosines(present), strict=True):
            last = np.partition(cosines, -NEIGHBOURS)[-NEIGHBOURS] if len(cosines) > NEIGHBOURS else 0
            bar = self._bars[self._rows[item]] = max(last, LEAST_COSINE)
            rows = np.flatnonzero(cosines >= bar)
            near = sorted(zip((-cosines[rows]).tolist(), map(self._ids.__getitem__, rows.tolist()), strict=True))
            lists[item] = {other: -cosine for cosine, other in near[:NEIGHBOURS]}
        return lists
