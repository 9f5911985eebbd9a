"""A model of tiles, with how well it does on recordings that it never saw."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from copy import copy
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from .._support.caching import cached_property
from .._support.checks import several, whole_number
from .._support.errors import InputError, collected_warnings, warn
from .._support.labels import group_codes
from .._support.threads import serial_algebra, thread_map
from .candidates import grid, plain_spectrum
from .classifier import TileClassifier, holding
from .contrasts import class_medians, parted
from .folds import outer_folds
from .inputs import as_recordings
from .plane import informations, plane_of, shuffles_of
from .results import TileAccuracy
from .ridge import CLIP, KernelRidge
from .scoring import accuracy_of
from .storage import Model
from .survey import Survey
from .tile import described
from .tiling import tiling_of
from .training import SIZES, Choice, choose, sizes_for

# Beyond this many examples, a curve by default has only a few sizes.
EXAMPLES_FOR_EVERY_SIZE = 2000


class TileStudy:
    """Train a `TileClassifier`, and test it on held-out recordings, beside a plain spectrum and chance.

    The tiles, their number and the classifier are all chosen again inside each fold. The work is done at
    once, apart from `curve`.

    Parameters
    ----------
    recordings : Recordings or Signals
        Labelled recordings. Their groups are held out whole. Each frame of `Signals` counts as a recording.
    n_tiles : int or "cv", default "cv"
        As for `TileClassifier`.
    cv : int, splitter or iterable of splits, optional
        The folds, as in scikit-learn; by default 5. A splitter divides the frames, if there are any.
    loudness : bool, default False
        As for `TileClassifier`.
    frame, hop : int, optional
        As for `TileClassifier`.
    executor : concurrent.futures.Executor, optional
        Where recordings are read and measured, such as a Dask client's ``get_executor()``. By default that
        is on threads. The result is the same.
    progress : callable, optional
        Called with the name of a stage and the share of it that is done. It may raise, to stop the work.

    Attributes
    ----------
    model : TileClassifier
        Trained on all the recordings.
    accuracy : TileAccuracy
        What the folds' own models did on what they held out.
    baseline : float
        The accuracy, on the same folds and with the same classifier, of the power in about 16 bands.
    plane : TilePlane
        What each cell of time and frequency tells by itself.
    recordings : Recordings
        What was studied.
    folds : int
        How many folds there were.
    length : int
        The samples in a typical example, which is a recording without its silent ends, or a frame.
    is_even : bool
        Whether the examples last about as long as each other, so that a tile's stretch is a time.
    notes : tuple of str
        The recordings' notes, and every warning.

    Examples
    --------
    >>> import infotiles as it
    >>> study = it.TileStudy(it.datasets.chirps(), 8)
    >>> study.accuracy.accuracy > 0.9, study.baseline < 0.6
    (True, True)
    """

    def __init__(
        self,
        recordings: Any,
        n_tiles: int | str = "cv",
        *,
        cv: Any = None,
        loudness: bool = False,
        frame: int | None = None,
        hop: int | None = None,
        executor: Executor | None = None,
        progress: Callable[[str, float], object] | None = None,
    ) -> None:
        sizes = sizes_for(n_tiles)
        self.recordings = recordings = as_recordings(recordings)
        if recordings.labels is None and recordings.segments is None:
            raise InputError("a study needs labelled recordings, such as Recordings(samples, labels)")
        tiling = tiling_of(recordings, loudness, frame, hop)
        self.length, self.is_even = tiling.length, tiling.is_even
        self.model = TileClassifier(n_tiles, recordings.sample_rate, loudness=loudness, frame=frame, hop=hop)
        with collected_warnings() as notes, serial_algebra:
            survey = Survey(recordings, tiling, [plain_spectrum(tiling), grid(tiling)], executor, progress)
            self._test(survey, sizes, cv, progress or (lambda *_: None))
            self._look(survey)
        self.notes = (*recordings.notes, *notes)
        warn(*notes)

    def __repr__(self) -> str:
        return f"TileStudy({len(self.model.tiles_)} tiles, {self.accuracy!r}, baseline {self.baseline:.1%})"

    def to_frame(self) -> pd.DataFrame:
        """List the model's tiles, and which classes each one parts.

        Returns
        -------
        pandas.DataFrame
            The `tile`'s name, then its `channel`, `low`, `high`, `start` and `end`. `higher` and `lower` are
            tuples of classes. `separation` is the chance that an example of a higher class lies above one of
            a lower class. It is measured on the examples that chose the tile, so it flatters.

        Examples
        --------
        >>> import infotiles as it
        >>> sorted(it.TileStudy(it.datasets.burst(), 2).to_frame().loc[0, ["higher", "lower"]])
        [('burst',), ('plain',)]
        """
        rows, classes = [], self.model.classes_
        for tile, values in zip(self.model.tiles_, self._values(self._chosen).T, strict=True):
            higher, lower, separation = parted(values, self._examples.classes)
            place = {name: getattr(tile, name) for name in ("channel", "low", "high", "start", "end")}
            sides = {"higher": tuple(classes[higher].tolist()), "lower": tuple(classes[lower].tolist())}
            rows.append({"tile": tile.name, **place, **sides, "separation": separation})
        return pd.DataFrame(rows)

    def values(self) -> pd.DataFrame:
        """Give the model's tiles on every example, which is a recording or a frame.

        Returns
        -------
        pandas.DataFrame
            The `recording` and its `label`, then a column for each tile, under its name.

        Examples
        --------
        >>> import infotiles as it
        >>> it.TileStudy(it.datasets.burst(per_class=10), 3).values().shape
        (20, 5)
        """
        table = pd.DataFrame(self._values(self._chosen), columns=[tile.name for tile in self.model.tiles_])
        table.insert(0, "label", self.model.classes_[self._examples.classes])
        table.insert(0, "recording", self.recordings.names[self._examples.recordings])
        return table

    def curve(self, sizes: Iterable[int] | None = None) -> pd.DataFrame:
        """Measure how accuracy and information grow as tiles are added.

        Each fold uses its own first tiles. To pick the best size from this curve would flatter it.

        Parameters
        ----------
        sizes : iterable of int, optional
            The numbers of tiles, up to the model's. By default all of them, or powers of two if there are
            more than 2,000 examples.

        Returns
        -------
        pandas.DataFrame
            The number of `tiles`, and the held-out `accuracy` and `information`, as in `TileAccuracy`.

        Examples
        --------
        >>> import infotiles as it
        >>> it.TileStudy(it.datasets.chirps(per_class=10), 3).curve().tiles.tolist()
        [1, 2, 3]
        """
        most = len(self._chosen)
        if sizes is None:
            is_small = len(self._examples.values) <= EXAMPLES_FOR_EVERY_SIZE
            sizes = [size for size in range(1, most + 1) if is_small or size in (1, *SIZES, most)]
        sizes = [whole_number("sizes", size, 1, most) for size in several(sizes)]
        found = [self._accuracy([size] * self.folds) for size in sizes]
        rows = [(size, each.accuracy, each.information) for size, each in zip(sizes, found, strict=True)]
        return pd.DataFrame(rows, columns=["tiles", "accuracy", "information"])

    def first(self, n_tiles: int) -> Self:
        """Give the study as it stood with only its first tiles, without measuring anything again.

        Parameters
        ----------
        n_tiles : int
            How many tiles to keep, up to the model's.

        Returns
        -------
        TileStudy
            Its `model` is trained on those tiles, and its `accuracy` is that point of `curve`. The `plane`,
            the `baseline` and the `typical` examples stay as they are.

        Examples
        --------
        >>> import infotiles as it
        >>> len(it.TileStudy(it.datasets.chirps(per_class=10), 4).first(2).model.tiles_)
        2
        """
        size = whole_number("n_tiles", n_tiles, 1, len(self._chosen))
        other = copy(self)
        other.typical, other.model = self.typical, clone(self.model).set_params(n_tiles=size)
        other._final, *other._choices = (each._replace(size=size) for each in (self._final, *self._choices))
        with serial_algebra:
            other._train(self.model.classes_)
        return other

    def explain(self, decision: int) -> pd.DataFrame:
        """Show which tiles drew a held-out decision away from its true class.

        Parameters
        ----------
        decision : int
            A row of ``accuracy.to_frame()``.

        Returns
        -------
        pandas.DataFrame
            A row for each tile of that fold's model, the most misleading first. After its name and place
            come its `value` here, and its medians in training for the true `label` and for the class
            `predicted`. `pull` is how much nearer the value lies to the second, in standard deviations.

        Examples
        --------
        >>> import infotiles as it
        >>> list(it.TileStudy(it.datasets.burst(per_class=10), 2).explain(0))
        ['tile', 'channel', 'low', 'high', 'start', 'end', 'value', 'label', 'predicted', 'pull']
        """
        row = self.accuracy.decisions.iloc[whole_number("decision", decision, 0, self.accuracy.count - 1)]
        choice, (train, test), examples = self._choices[row.fold], self._folds[row.fold], self._examples
        columns = choice.columns[: choice.size]
        values, codes = self._values(columns), self.model.classes_.tolist()
        is_own = (
            (examples.recordings == row.row) & (examples.starts >= row.start) & (examples.ends <= row.end)
        )
        own = np.median(values[test[is_own[test]]], axis=0)
        medians = class_medians(values[train], examples.classes[train], len(codes))
        usual = medians[[codes.index(row.label), codes.index(row.predicted)]]
        spreads = values[train].std(axis=0)
        gaps = np.minimum(np.abs(own - usual) / np.where(spreads > 0, spreads, 1), 2 * CLIP)
        tiles = described(self._tiles[self._columns.searchsorted(columns)], self._tiling)
        table = pd.DataFrame(tiles)[["name", "channel", "low", "high", "start", "end"]]
        table = table.assign(value=own, label=usual[0], predicted=usual[1], pull=gaps[0] - gaps[1])
        return table.rename(columns={"name": "tile"}).sort_values("pull", ascending=False, ignore_index=True)

    @cached_property
    def typical(self) -> dict[Any, np.ndarray]:
        """For each class, the example nearest to its medians on the tiles, of shape (channels, time)."""
        values, examples = self._values(self._chosen), self._examples
        medians = class_medians(values, examples.classes, len(self.model.classes_))
        gaps = (np.abs(values - medians[examples.classes]) / (values.std(axis=0) + 1e-300)).sum(axis=1)
        nearest = pd.Series(gaps).groupby(examples.classes).idxmin()
        return {
            self.model.classes_.tolist()[code]: self.recordings[examples.recordings[at]][
                :, examples.starts[at] : examples.ends[at]
            ].copy()
            for code, at in zip(nearest.index, nearest, strict=True)
        }

    def _test(self, survey: Survey, sizes: tuple[int, ...], cv: Any, progress: Callable[..., object]) -> None:
        spectrum, classes = survey.columns[0], survey.classes
        plain, in_table = survey.measure(spectrum)
        self._folds, cautions, by_stretch = outer_folds(plain, classes, self.recordings.groups, cv)
        warn(*cautions)
        self.folds, self._tiling = len(self._folds), survey.tiling
        self._unit = "frame" if survey.tiling.is_timed else "stretch" if by_stretch else "recording"

        members = group_codes("groups", self.recordings.groups, len(self.recordings))
        trainings = [np.flatnonzero(np.isin(in_table, fold.train)) for fold in self._folds]
        self._choices: list[Choice] = []
        for rows in [*trainings, np.arange(len(in_table))]:
            progress("Choosing tiles in each fold", len(self._choices) / (self.folds + 1))
            self._choices.append(choose(survey, members, rows, sizes, smaller=True))
        self._columns = np.unique(np.concatenate([choice.columns for choice in self._choices]))
        self._examples, self._tiles = survey.measure(self._columns)[0], survey.tiles[self._columns]

        progress("Testing", 0)
        self._final = self._choices.pop()
        self._train(classes)
        progress("Testing", 0.5)
        self.baseline = self._held_out(lambda _: (plain.values, 1.0)).accuracy

    def _train(self, classes: np.ndarray) -> None:
        final = self._final
        self._chosen = final.columns[: final.size]
        ridge = KernelRidge.fit(self._values(self._chosen), self._examples.classes, len(classes))
        tiles = self._tiles[self._columns.searchsorted(self._chosen)]
        holding(self.model, Model(self._tiling, tiles, classes, ridge, final.sharpness(final.size)))
        self.accuracy = self._accuracy([choice.size for choice in self._choices])

    def _look(self, survey: Survey) -> None:
        table, cells = survey.table, survey.columns[1]
        units = table.recordings if self._unit != "stretch" else np.arange(len(table.values)) // 3
        labellings = np.vstack([table.classes, shuffles_of(table.classes, units)])
        self.plane = plane_of(survey.tiles[cells], table.values[:, cells], labellings, survey.tiling)
        if not survey.tiling.keeps_scale:
            told, *by_chance = informations(table.powers[:, np.newaxis], labellings)[:, 0]
            if told > 2 * max(by_chance) + self.accuracy.information:
                warn("the classes differ in loudness, which is ignored; set loudness to let it count")

    def _values(self, columns: np.ndarray) -> np.ndarray:
        return self._examples.values[:, self._columns.searchsorted(columns)]

    def _accuracy(self, sizes: list[int]) -> TileAccuracy:
        def inputs(number: int) -> tuple[np.ndarray, float]:
            choice, size = self._choices[number], sizes[number]
            return self._values(choice.columns[:size]), choice.sharpness(size)

        return self._held_out(inputs)

    def _held_out(self, inputs: Callable[[int], tuple[np.ndarray, float]]) -> TileAccuracy:
        """`inputs` gives a fold's values for all the examples, and its sharpness."""
        examples, classes = self._examples, self.model.classes_

        def logits(number: int) -> np.ndarray:
            (train, test), (values, sharpness) = self._folds[number], inputs(number)
            ridge = KernelRidge.fit(values[train], examples.classes[train], len(classes))
            return sharpness * ridge.scores(values[test])

        found = thread_map(logits, range(self.folds))
        return accuracy_of(found, self._folds, examples, classes, self.recordings.names, self._unit)
