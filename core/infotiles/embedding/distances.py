"""Mean Fisher distances between sets, over random partitions (histogram-based embedding)."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from .._support.checks import Seed, generator
from .._support.errors import InputError
from .._support.hosting import claim_memory
from .._support.threads import slices, thread_map
from .fisher import fisher_distances
from .grids import RandomGrid, SharedGrids, cell_counts, random_grids
from .sets import Pool, pooled

# Partitions in progress each hold a matrix and a cell for each point, and together at most so many entries.
ENTRIES_AT_ONCE = 2**24


@dataclass(frozen=True, eq=False)
class Reference:
    """Known sets and their grids, against which any set can be measured."""

    grids: SharedGrids
    codes: np.ndarray
    starts: np.ndarray
    epsilon: float
    correct: bool

    @classmethod
    def of(
        cls,
        pool: Pool,
        cuts: int | str,
        partitions: int,
        binning: str,
        rng: Seed,
        epsilon: float,
        correct: bool,
        axes: int | str,
    ) -> "Reference":
        if not isinstance(epsilon, Real) or not 0 <= epsilon < 1:
            raise InputError(f"epsilon must be a number from 0 up to but not including 1, not {epsilon!r}")
        grids = random_grids(pool, cuts, partitions, binning, axes, generator(rng))
        return cls(grids, grids.coded(pool), pool.starts, float(epsilon), bool(correct))

    def distances(self, new: Pool | None = None) -> np.ndarray:
        """From each new set to each known one; with none, among the known."""
        codes, starts, known = self.codes, self.starts, len(self.starts) - 1
        if new is not None:
            codes = np.concatenate([codes, self.grids.coded(new)], axis=1)
            starts = np.concatenate([starts, starts[-1] + new.starts[1:]])

        def under(grid: RandomGrid) -> np.ndarray:
            counts = cell_counts(codes, starts, grid)
            size = codes.nbytes + 32 * total.size + max(4 * codes.shape[1], 60 * counts.nnz)
            claim_memory(size, f"comparing {known:,} sets", "use fewer cuts, or fewer or smaller sets")
            return fisher_distances(counts, known, self.epsilon, self.correct)

        total, grids = np.zeros((known if new is None else len(new), known)), self.grids.grids
        for part in slices(len(grids), max(1, ENTRIES_AT_ONCE // (total.size + codes.shape[1]))):
            for distances in thread_map(under, grids[part]):
                total += distances
        if new is None:
            total = (total + total.T) / 2
            np.fill_diagonal(total, 0)
        return total / len(grids)


def histogram_distances(
    sets: Any,
    cuts: int | str = "auto",
    partitions: int = 30,
    binning: str = "quantile",
    rng: Seed = 0,
    *,
    epsilon: float = 0.0,
    correct: bool = True,
    axes: int | str = "auto",
    missing: str = "raise",
) -> np.ndarray:
    """Measure how far apart data sets are, by the Fisher distances between their histograms.

    All sets share the same random partitions, and the distance is the mean over those.

    Parameters
    ----------
    sets : list, dict or Sets
        Samples of any sizes, each with a row for each point and the same columns. DataFrames are matched by
        their headers.
    cuts : int or "auto", default "auto"
        The number of random cuts on each axis of a partition. "auto" grows with the size of the sets.
    partitions : int, default 30
        The number of random partitions over which the distance is averaged. More give a steadier result, and
        take longer.
    binning : {"quantile", "uniform"}, default "quantile"
        Whether cuts are drawn at quantiles of all the sets together, or uniformly over their range.
    rng : int, numpy.random.Generator or None, default 0
        The seed of the cuts. The same seed gives the same result, and None a fresh one.
    epsilon : float, default 0.0
        The share of each histogram's mass that is spread evenly over the occupied cells, from 0 up to but not
        including 1.
    correct : bool, default True
        Whether to remove the distance that sampling alone would give.
    axes : int, "auto" or "all", default "auto"
        How many columns each partition cuts. "auto" cuts all of up to three columns, and above that two or
        three at a time. "all" cuts every one.
    missing : {"raise", "drop"}, default "raise"
        Whether a missing value (NaN) is an error, or its row is left out.

    Returns
    -------
    numpy.ndarray
        A symmetric matrix of shape (sets, sets). Distances run from 0, for equal histograms, to π, for those
        that share no cell.

    References
    ----------
    .. [1] The paper "Histogram-based embedding for learning on statistical manifolds".

    Examples
    --------
    >>> import infotiles as it
    >>> it.histogram_distances([[0, 0, 0], [0, 0], [1, 1]], binning="uniform").round(2)
    array([[0.  , 0.  , 3.14],
           [0.  , 0.  , 3.14],
           [3.14, 3.14, 0.  ]])
    """
    return Reference.of(
        pooled(sets, missing), cuts, partitions, binning, rng, epsilon, correct, axes
    ).distances()
