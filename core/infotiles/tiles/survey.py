"""Every candidate tile, measured on a sample of the labelled examples."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from .._support.errors import InputError
from .._support.hosting import holding
from .._support.labels import coded_classes
from ..containers.recordings import Recordings
from ..selection.forward import forward_selection
from . import kernels as k
from .candidates import Handicaps, candidates
from .examples import Examples, Progress, Reducer, Sample
from .tiling import Tiling

MAX_CLASSES = 1000
# Tiles are chosen on a table of at most this many values, with rows between these two numbers.
MAX_TABLE = 2**26
TABLE_ROWS = (300, 4000)
# The classifier learns from at most about this many frames.
MAX_EXAMPLES = 20_000
LEAST_OF_A_CLASS = 10
ALL_THE_SAME = "the recordings are all the same, or all silent, so no tile tells them apart"


class Survey:
    """`extras` are more sets of tiles, which are measured but never chosen. `columns` has their places."""

    def __init__(
        self,
        recordings: Recordings,
        tiling: Tiling,
        extras: Sequence[np.ndarray] = (),
        executor: Executor | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.recordings, self.tiling, self._executor, self._progress = recordings, tiling, executor, progress
        self.classes, counts = _classes(recordings, tiling)
        self._counts = counts
        own = candidates(tiling)
        self.tiles, self._handicaps = np.concatenate([own, *extras]), Handicaps(own)
        self.columns = np.split(np.arange(len(self.tiles)), np.cumsum([len(own), *map(len, extras)])[:-1])[1:]

        codes = {name: code for code, name in enumerate(self.classes.tolist())}
        self._all = Sample(codes, _shares(counts, MAX_EXAMPLES if tiling.frame else counts.sum()))
        self._some = Sample(codes, _shares(counts, np.clip(MAX_TABLE / len(self.tiles), *TABLE_ROWS)))
        baselines = recordings[0].mean(axis=1, dtype=float)
        self._origin = np.where(self.tiles[:, k.FORM] == k.RAW, baselines[self.tiles[:, k.CHANNEL]], 0)
        reducer = replace(Reducer.of(tiling, self.tiles), sample=self._some, origin=self._origin)
        self.table = self._reduce(reducer, "Measuring the candidate tiles")
        if len(np.unique(self.table.classes)) < 2:
            raise InputError(
                "fewer than two classes have a frame whose centre they cover; set a shorter frame"
            )

    def choose(self, most: int, rows: np.ndarray | None = None, shortlist: int | None = None) -> np.ndarray:
        """The columns of the best tiles for those rows of the table, in order."""
        values, classes = self.table.values, self.table.classes
        weights = self._handicaps.weights(len(values if rows is None else rows))
        weights = np.pad(weights, (0, len(self.tiles) - len(weights)))
        return forward_selection(
            values, classes, most, rows=rows, weights=weights, shortlist=shortlist
        ).columns

    def values(self, columns: np.ndarray) -> np.ndarray:
        """Of the table's rows."""
        return self.table.values[:, columns] + self._origin[columns]

    def measure(self, columns: np.ndarray) -> tuple[Examples, np.ndarray]:
        """Those tiles on all the examples, and which examples are the table's rows."""
        if (self._some.shares >= self._all.shares).all():
            return self.table._replace(values=self.values(columns)), np.arange(len(self.table.values))
        reducer = replace(Reducer.of(self.tiling, self.tiles[columns]), sample=self._all)
        examples = self._reduce(reducer, "Measuring the chosen tiles")
        return examples, np.flatnonzero(examples.lots < self._some.shares[examples.classes])

    def _reduce(self, reducer: Reducer, stage: str) -> Examples:
        assert reducer.sample
        values = int(reducer.sample.shares @ self._counts) * reducer.tiles
        with holding(6 * values, f"{reducer.tiles:,} tiles of each example", "use fewer channels or classes"):
            return reducer.reduce(
                self.recordings, self._executor, self._progress and partial(self._progress, stage)
            )


def _classes(recordings: Recordings, tiling: Tiling) -> tuple[np.ndarray, np.ndarray]:
    """The classes in order, and about how many examples each has."""
    if recordings.segments is None:
        assert recordings.labels is not None
        codes, classes = coded_classes(
            "labels", recordings.labels, len(recordings), "recordings", MAX_CLASSES
        )
        frames = (
            np.maximum(recordings.lengths - tiling.frame, 0) // tiling.hop + 1
            if tiling.frame and tiling.hop
            else None
        )
        return classes, np.bincount(codes, frames)
    seconds: Counter[str] = Counter()
    for own in recordings.segments:
        seconds.update(pd.Series(own.ends - own.starts).groupby(own.labels).sum().to_dict())
    names = [name for name in seconds if name not in recordings.excluded]
    classes = coded_classes("labels", names, len(names), "classes", MAX_CLASSES)[1]
    return classes, np.array([seconds[name] for name in classes]) * (tiling.sample_rate or 1) / (
        tiling.hop or 1
    )


def _shares(counts: np.ndarray, most: float) -> np.ndarray:
    return np.minimum(np.maximum(most / counts.sum(), LEAST_OF_A_CLASS / np.maximum(counts, 1)), 1)
