"""Signs that an estimate from neighbours cannot be taken at face value."""

import math
from collections.abc import Sequence

import numpy as np
import scipy  # It imports each of its parts on first use.
from scipy.special import digamma

from ..partitions.ranking import levels
from ..partitions.tables import combined
from .scores import level_counts
from .variables import Variable, remembered

SERIAL = (
    "neighbouring rows resemble each other. That is harmless if the table is merely sorted, but if rows are "
    "serially dependent, as in a time series, the estimate is too high and too sure; keep every k-th row, "
    "or test with independence_test(serial=True), which is --test --serial on the command line"
)
REPEATED = (
    "{:,} of {:,} rows are repeated copies of other rows. If they are duplicates, the estimate is far too "
    "high; drop them"
)
SPARSE = "most rows are in classes of one or two rows, too few to learn from, so the estimate is unreliable"
DETERMINISTIC = (
    "one side is a function of the other, or too nearly so for this many rows: the true value may be "
    "infinite, and the estimate is only a lower bound"
)
DISJOINT = (
    "{:.0%} of P lies where Q has no rows, so the samples do not overlap fully: the true value may be "
    "infinite, and the estimate is only a lower bound"
)
# Serial dependence shows as well in this many first rows as in all.
ROWS_READ = 20_000
# The finest step among this many neighbouring values is taken for the precision there.
NEARBY = 21


def row_cautions(sides: Sequence[Variable]) -> tuple[str, ...]:
    """Whether the rows of two sides, as levels, look like anything but independent draws."""
    x, y = sides
    found = [SERIAL] if is_serial(x) and is_serial(y) else []
    if copies := _surplus_rows(x, y):
        found.append(REPEATED.format(copies, x.rows))
    if _is_sparse(x) or _is_sparse(y):
        found.append(SPARSE)
    return tuple(found)


def sample_cautions(p: Variable, q: Variable) -> tuple[str, ...]:
    """Whether either of two samples holds duplicates. Ties that recur in the other sample are a scale's."""
    ranked = [levels(column) for column in np.concatenate([p.numbers, q.numbers], axis=1)]
    if not ranked or max(column.max() for column in ranked) == p.rows + q.rows - 1:
        return ()
    codes = combined([*ranked, np.concatenate([p.labels, q.labels])], p.rows + q.rows)
    in_p, in_q = (np.bincount(part, minlength=codes.max() + 1) for part in np.split(codes, [p.rows]))
    found = []
    for name, side, own, other in (("P", p, in_p, in_q), ("Q", q, in_q, in_p)):
        copies, in_other = side.rows - int(np.count_nonzero(own)), other[own > 1] > 0
        are_many = copies >= side.rows / 10 and len(in_other) >= max(5, side.rows // 100)
        if are_many and in_other.mean() < 0.1 and _copies_beyond_chance(side, copies) >= 0.6 * copies:
            found.append(f"in {name}, {REPEATED.format(copies, side.rows)}")
    return tuple(found)


def _copies_beyond_chance(sample: Variable, copies: int) -> int:
    """Those that the finest column's rounding does not explain, or that go when the columns are shuffled."""
    tied = [np.unique(column, return_counts=True) for column in sample.numbers]
    rng, columns = np.random.default_rng(0), [*map(levels, sample.numbers), sample.labels]
    by_chance = sample.rows - _distinct(combined([*map(rng.permutation, columns)], sample.rows))[0]
    return max(ties_beyond_rounding(*max(tied, key=lambda column: len(column[0]))), copies - by_chance)


def ties_beyond_rounding(distinct: np.ndarray, counts: np.ndarray) -> int:
    """The surplus rows where most steps of the scale are empty, so that rounding would tie few."""
    gaps = np.diff(distinct)
    filled = scipy.ndimage.uniform_filter1d(scipy.ndimage.minimum_filter1d(gaps, NEARBY) / gaps, NEARBY)
    return int((counts[1:] - 1) @ (filled < 1 / 3))


def curve_cautions(curve: np.ndarray, ks: np.ndarray) -> tuple[str, ...]:
    """With no noise between the sides, the estimate keeps rising as −ψ(k) when k falls."""
    far = min(3, len(ks) - 1)
    rising = far > 0 and curve[0] - curve[far] > (digamma(ks[far]) - digamma(ks[0])) * 0.55
    return (DETERMINISTIC,) if rising else ()


def overlap_cautions(stranded: float) -> tuple[str, ...]:
    """`stranded` is the share of P that lies out of Q's reach."""
    return (DISJOINT.format(stranded),) if stranded > 0.05 else ()


@remembered
def is_serial(variable: Variable) -> bool:
    """Whether some column of levels differs much less between adjacent rows than between rows ten apart."""
    if variable.rows < 50:
        return False
    for column, count in zip(variable.numbers, level_counts(variable), strict=True):
        ranks = column[:ROWS_READ]
        if count < variable.rows:
            sizes = np.bincount(ranks)
            ranks = (2 * sizes.cumsum() - sizes)[ranks]
        near, far = ranks[1:] - ranks[:-1], ranks[10:] - ranks[:-10]
        if _mean_square(near) < 0.6 * _mean_square(far):
            return True
    if not variable.has_labels:
        return False
    labels = variable.labels[:ROWS_READ]
    return _mean_square(labels[1:] != labels[:-1]) < 0.6 * _mean_square(labels[10:] != labels[:-10])


def _mean_square(steps: np.ndarray) -> float:
    steps = steps.astype(float)
    return float(np.einsum("i,i", steps, steps)) / len(steps)


@remembered
def _is_sparse(variable: Variable) -> bool:
    return any(
        2 * sizes[sizes <= 2].sum() > variable.rows for sizes in map(np.bincount, variable.label_columns)
    )


def _surplus_rows(x: Variable, y: Variable) -> int:
    """Copies among the rows, if the ties of the columns are ties of whole rows and not a coarse scale."""
    n, counts = x.rows, level_counts(x) + level_counts(y)
    finest = max(counts, default=0)
    if finest == n or finest <= 2 * math.sqrt(n) or not (x.varies and y.varies):
        return 0
    distinct, repeated = _distinct(n * _row_codes(x) + _row_codes(y))
    copies, split, many = n - distinct, distinct - finest, max(5, n // 100)
    # A few labels divide the ties of one coarse column much less than a second such column would.
    slack = 1.5 if len(counts) > 1 else 1.05
    # One much repeated row, such as (0, 0), is an atom of the distribution.
    if copies < 0.8 * (n - finest) or repeated < many or distinct > slack * finest:
        return 0
    # A side that seldom varies divides few ties however the rows are paired.
    by_chance = _distinct(n * _row_codes(x) + np.random.default_rng(0).permutation(_row_codes(y)))[0]
    return copies if by_chance - distinct >= max(many, 4 * split) else 0


@remembered
def _row_codes(variable: Variable) -> np.ndarray:
    return combined([*variable.numbers, variable.labels], variable.rows)


def _distinct(codes: np.ndarray) -> tuple[int, int]:
    """How many codes occur, and how many of them more than once."""
    ordered = np.sort(codes)
    same = ordered[1:] == ordered[:-1]
    return len(codes) - int(np.count_nonzero(same)), int(np.count_nonzero(same[1:] > same[:-1]) + same[0])
