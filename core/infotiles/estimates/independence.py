"""A permutation test of independence that looks at several scales at once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import orth
from scipy.special import ndtri

from .._support.checks import Seed, generator, whole_number
from .._support.compiling import kernel
from .._support.errors import InputError, warn
from .._support.threads import slices, thread_map
from ..partitions.growth import halved
from ..partitions.tables import combined
from .adjusted.local import shuffles
from .adjusted.scoring import HEAD_START, normal_scale, pvalue
from .adjusted.testing import adjusted_scores
from .cautions import SERIAL, row_cautions
from .scores import as_levels
from .sides import Discrete, paired_variables
from .variables import Variable, nothing

SCALES = (4, 8, 16, 32)
MAX_CLASSES = 128
MAX_PAIRS = 2500
MAX_PERMUTATIONS = 10**6
BATCH_ENTRIES = 2**21


@dataclass(frozen=True, repr=False)
class IndependenceTest:
    """The evidence against the independence of x and y, as `independence_test` gives it.

    Attributes
    ----------
    statistic : float
        The largest of several chi-squares, each on the scale of a standard normal.
    pvalue : float
        (count + 1) / (permutations + 1), counting the shuffles whose statistic is at least as large. A small
        value speaks against independence.
    permutations : int
        The number of shuffles.
    n : int
        The rows used.
    notes : tuple of str
        What was done to the data, and every warning.

    Examples
    --------
    >>> import infotiles as it
    >>> x, y = it.datasets.normal(0.8).sample(200)
    >>> test = it.independence_test(x, y, permutations=99)
    >>> test.pvalue, test.n
    (0.01, 200)
    """

    statistic: float
    pvalue: float
    permutations: int
    n: int
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        notes = f", notes={self.notes}" if self.notes else ""
        return (
            f"IndependenceTest(statistic={self.statistic:.3f}, pvalue={self.pvalue:.3g}, n={self.n}{notes})"
        )


def independence_test(
    x: ArrayLike,
    y: ArrayLike,
    permutations: int = 999,
    rng: Seed = 0,
    *,
    missing: str = "raise",
    discrete: Discrete = None,
    given: ArrayLike | None = None,
    serial: bool = False,
) -> IndependenceTest:
    """Test whether x and y are independent, by shuffling the rows of y.

    The order of the rows must carry no meaning, unless you pass `serial=True` for time series.

    Parameters
    ----------
    x : array_like
        One column or a table of columns, of numbers or labels, with a row for each observation.
    y : array_like
        The other column or table. Its rows are paired with those of `x` by position, unless both are
        pandas objects with one index in different orders: those are aligned, with a note.
    permutations : int, default 999
        The number of shuffles. The smallest possible p-value is 1 / (permutations + 1).
    rng : int, numpy.random.Generator or None, default 0
        The seed of the shuffles. The same seed gives the same result, and None a fresh one.
    missing : {"raise", "drop", "class"}, default "raise"
        Whether a missing value (NaN) is an error, its row is left out, or being missing counts as a class.
        In a numeric column that class is a label beside the numbers.
    discrete : bool, str or collection of str, optional
        Which numeric columns are really labels: True for all, or the names of columns or of sides ("x", "y").
        By default numbers keep their order, however few their values.
    given : array_like, optional
        Columns that are already known, such as a common cause. The test is then of whether x and y are
        independent among rows that are alike in these. Their smooth effect is taken out of both sides, and
        rows are shuffled only with their neighbours [2]_.
    serial : bool, default False
        Whether the rows are consecutive times. The shuffles then move long blocks, which keeps the memory of
        each series. A trend or a season that both share still counts as dependence, with a warning.

    Returns
    -------
    IndependenceTest
        The statistic and its `pvalue`.

    References
    ----------
    .. [1] Wilson and Hilferty, 1931, for the scale on which the chi-squares are compared.
    .. [2] J. Runge, "Conditional independence testing based on a nearest-neighbor estimator of conditional
       mutual information", AISTATS, 2018.

    Examples
    --------
    >>> import numpy as np
    >>> import infotiles as it
    >>> x = np.random.default_rng(0).normal(size=100)
    >>> it.independence_test(x, np.cos(3 * x)).pvalue
    0.001
    >>> a, b = x**2 + np.random.default_rng(1).normal(size=(2, 100)) / 2  # x is a common cause.
    >>> it.independence_test(a, b).pvalue, it.independence_test(a, b, given=x).pvalue > 0.05
    (0.001, True)
    """
    permutations = whole_number("permutations", permutations, 1, MAX_PERMUTATIONS)
    chance = generator(rng)
    if not isinstance(serial, bool | np.bool_):
        raise InputError(f"serial must be True or False, not {serial!r}")
    sides = {"x": x, "y": y} | ({} if given is None else {"given": given})
    (first, second, *known), remarks = paired_variables(
        sides, missing, False if discrete is None else discrete
    )
    if first.dims * second.dims > MAX_PAIRS:
        raise InputError(
            f"x and y make {first.dims * second.dims:,} pairs of columns; the limit is {MAX_PAIRS:,}"
        )
    warn(*remarks.cautions)
    rows, notes = first.rows, (*remarks.notes, *remarks.cautions)
    ranked = [as_levels(first), as_levels(second)]
    if known or serial:
        found = adjusted_scores(
            first, second, known[0] if known else nothing(rows), serial, permutations, chance
        )
    else:
        found = _plain_scores(first, second, permutations, chance)
    if found is None:
        reason = "x or y is constant" + (" once the conditions are known" if known else "")
        return IndependenceTest(0.0, 1.0, permutations, rows, (*notes, reason))
    observed, null, own_cautions = found
    cautions = (*(each for each in row_cautions(ranked) if not (serial and each == SERIAL)), *own_cautions)
    warn(*cautions)
    return IndependenceTest(observed, pvalue(observed, null), permutations, rows, (*notes, *cautions))


def _plain_scores(
    x: Variable, y: Variable, permutations: int, chance: np.random.Generator
) -> tuple[float, np.ndarray, tuple[str, ...]] | None:
    """As `adjusted_scores`, for rows that may be shuffled freely."""
    rows, pairs = x.rows, list(product(_binnings(x), _binnings(y)))
    if not pairs:
        return None

    def statistics(orders: np.ndarray) -> np.ndarray:
        return np.max([_largest_score(*pair, orders) for pair in pairs], axis=0)

    def shuffled(job: tuple[slice, np.random.Generator]) -> np.ndarray:
        batch, source = job
        return statistics(shuffles(source.random((batch.stop - batch.start, rows)), np.zeros(rows, np.int64)))

    observed = float(statistics(np.arange(rows, dtype=np.int32)[None])[0])
    entries = max(rows, *(across.contrasts.shape[0] * up.contrasts.shape[0] for across, up in pairs))
    batches = slices(permutations, max(1, BATCH_ENTRIES // entries))
    sources = [np.random.default_rng(seed) for seed in chance.integers(2**63, size=len(batches))]
    null = np.concatenate(thread_map(shuffled, list(zip(batches, sources, strict=True))))
    return observed, null, ()


class _Binning:
    """Rows in bins, and several ways to look at the bins: each a set of functions of the bin."""

    def __init__(self, codes: np.ndarray, ways: Sequence[np.ndarray]) -> None:
        self.codes = codes.astype(np.uint8)
        mass = np.bincount(codes) / len(codes)
        root = np.sqrt(mass)[:, None]
        bases = [orth((way - mass @ way) * root, 1e-9) / root for way in ways]
        self.contrasts = np.hstack(bases).T
        """A row for each function. Within a way they are uncorrelated, with mean 0 and variance 1."""
        self.freedoms = np.array([basis.shape[1] for basis in bases])
        self.starts = self.freedoms.cumsum() - self.freedoms


def _binnings(variable: Variable) -> list[_Binning]:
    """Each column that varies, and then all together, for what no single column shows."""
    numbers = variable.numbers[variable.numbers.min(axis=1) < variable.numbers.max(axis=1)]
    found = [_ordered(column) for column in numbers]
    if variable.labels.any():
        found.append(_unordered(variable.labels))
    if len(found) > 1:
        cells = min(max(math.sqrt(variable.rows) / 2, 4), MAX_CLASSES / 2)
        leaves = halved(numbers, int(variable.rows / (1.5 * cells))).leaf_of_each_point()
        if (joint := combined([leaves, variable.labels], variable.rows)).any():
            found.append(_unordered(joint))
    return found


def _ordered(values: np.ndarray) -> _Binning:
    """Normal scores, their distance from the middle, and equal-mass bins at each scale."""
    _, level, sizes = np.unique(values, return_inverse=True, return_counts=True)
    middles = (sizes.cumsum() - sizes / 2) / len(values)
    places, bin_of_level = np.unique((middles * SCALES[-1]).astype(int), return_inverse=True)
    scores = np.bincount(bin_of_level, sizes * ndtri(middles)) / np.bincount(bin_of_level, sizes)
    ways = [scores[:, None], *([np.abs(scores)[:, None]] if len(places) > 2 else [])]
    finest = 2
    for scale in SCALES:
        groups, group_of_bin = np.unique(places * scale // SCALES[-1], return_inverse=True)
        if len(groups) > finest:
            finest = len(groups)
            ways.append(np.eye(finest)[group_of_bin])
    return _Binning(bin_of_level[level], ways)


def _unordered(labels: np.ndarray) -> _Binning:
    """Classes beyond the limit share bins."""
    codes = labels % MAX_CLASSES
    return _Binning(codes, [np.eye(codes.max() + 1)])


def _largest_score(x: _Binning, y: _Binning, orders: np.ndarray) -> np.ndarray:
    """For each order of y's rows. Between two sets of bins, the sum of squares is Pearson's chi-square."""
    rows = orders.shape[1]
    tables = _tables(x.codes, y.codes, orders, x.contrasts.shape[1], y.contrasts.shape[1])
    squares = (x.contrasts @ tables @ y.contrasts.T) ** 2
    chi_squares = np.add.reduceat(np.add.reduceat(squares, x.starts, axis=1), y.starts, axis=2)
    freedoms = np.outer(x.freedoms, y.freedoms)
    # Tables with under two rows to a cell would add only noise.
    filled = freedoms <= max(rows / 2, freedoms.min())
    means = chi_squares[:, filled] * (rows - 1) / (rows**2 * freedoms[filled])
    scores = normal_scale(means, freedoms[filled])
    if freedoms.size > 1:
        scores[:, 0] += HEAD_START
    return scores.max(axis=1)


@kernel
def _tables(x: np.ndarray, y: np.ndarray, orders: np.ndarray, height: int, width: int) -> np.ndarray:
    tables = np.zeros((len(orders), height, width))
    for shuffle in range(len(orders)):
        for row in range(len(x)):
            tables[shuffle, x[row], y[orders[shuffle, row]]] += 1
    return tables
