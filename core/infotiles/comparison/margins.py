"""The change in each column by itself."""

import numpy as np
from scipy.special import chdtrc, erfc, ndtri

from ..estimates import label_divergence
from .cells import LABELS
from .pooling import Pooled
from .shuffling import Shuffles

MERGED_BINS = (6, 40)
# Bins are merged until the smaller table would have about this many rows in each.
ROWS_PER_BIN = 4
# What each kind of change must show beyond a shift, in nats of −ln p, since shifts are the commonest.
SPREAD, SHAPE = 1.0, 1.5
# What a column of labels pays for having two tests.
EITHER = 0.3
# With this many bins times √rows, the divergence between normals came out as well as from neighbours.
BINS_PER_ROOT = 1.4
OVERLAP = 0.05


def normal_scores(counts: np.ndarray) -> np.ndarray:
    """For bins in order, with mean 0 over their rows."""
    total = max(counts.sum(), 1)
    scores = ndtri(((counts.cumsum() - counts / 2) / total).clip(0.5 / total, 1 - 0.5 / total))
    return scores - scores @ counts / total


def surprises(column: Pooled, shuffles: Shuffles) -> np.ndarray:
    """About −ln p of the column's clearest change, in the true tables and then in each shuffle."""
    blocks, width = len(shuffles.rows), column.bins + 1
    places = column.codes[shuffles.rows] + width * np.arange(blocks)[:, np.newaxis]
    by_block = np.bincount(places.ravel(), minlength=blocks * width).reshape(blocks, width)
    totals, share = by_block.sum(axis=0), shuffles.share
    if np.count_nonzero(totals) < 2:
        return np.zeros(len(shuffles.in_p))
    # Single precision counts exactly up to 2**24.
    counts = shuffles.in_p @ by_block.astype(np.float32 if totals.max() < 2**24 else float)
    fewest, whole = ROWS_PER_BIN / min(share, 1 - share), (counts[0].sum(dtype=float), totals.sum())
    # The two sides of a lone bin are one choice, and a bin of a few rows can hardly be the best.
    one_bin = _of_best_set(counts, totals, *whole) - np.log(max(int(np.sum(totals > 5)) - 1, 1))
    if column.kind == LABELS:
        all_bins = _of_table(counts, totals, np.where(totals < fewest, -1, np.arange(width)))
        return (np.maximum(all_bins, one_bin) - EITHER).clip(0)

    scores, ends = normal_scores(totals[:-1]), totals[:-1].cumsum()
    # Thresholds near each other are much alike, so they count as few.
    threshold = _of_best_set(counts[:, :-1].cumsum(axis=1), ends, *whole) - np.log(2 * np.log2(width))
    found = [
        _of_mean(counts, totals, scores, share),
        _of_mean(counts, totals, scores**2, share) - SPREAD,
        np.maximum(one_bin, threshold) - SHAPE,
    ]
    for size in {max(fewest, ends[-1] / bins) for bins in MERGED_BINS}:
        found.append(_of_table(counts, totals, np.append((ends - totals[:-1] / 2) // size, -1)) - SHAPE)
    if totals[-1]:
        found.append(_of_table(counts, totals, np.arange(width) == column.bins) - SPREAD)
    return np.max(found, axis=0).clip(0)


def _of_mean(counts: np.ndarray, totals: np.ndarray, scores: np.ndarray, share: float) -> np.ndarray:
    centred = scores - scores @ totals[:-1] / totals[:-1].sum()
    variance = centred**2 @ totals[:-1] * share * (1 - share)
    return _from_chi_square((counts[:, :-1] @ centred) ** 2 / max(variance, 1e-9), 1)


def _of_table(counts: np.ndarray, totals: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The G test on groups of bins."""
    members = (groups[:, np.newaxis] == np.unique(groups[totals > 0])).astype(counts.dtype)
    fit = log_likelihood(counts @ members, totals @ members).sum(axis=1)
    gain = fit - log_likelihood(counts[0].sum(dtype=float), totals.sum())
    return _from_chi_square(2 * gain, max(members.shape[1] - 1, 1))


def _of_best_set(counts: np.ndarray, totals: np.ndarray, of_p: float, rows: float) -> np.ndarray:
    """The G test of the best set of rows against the rest."""
    counts = counts.astype(float)
    fit = log_likelihood(counts, totals) + log_likelihood(of_p - counts, rows - totals)
    return _from_chi_square(2 * (fit.max(axis=1) - log_likelihood(of_p, rows)), 1)


def log_likelihood(of_p: np.ndarray | float, rows: np.ndarray | float) -> np.ndarray:
    """Of which table each row of a cell is from, at the cell's own share."""
    of_p = np.asarray(of_p, float)
    return _c_log_c(of_p) + _c_log_c(rows - of_p) - _c_log_c(np.asarray(rows, float))


def _c_log_c(counts: np.ndarray) -> np.ndarray:
    return counts * np.log(np.maximum(counts, 1))


def _from_chi_square(value: np.ndarray, degrees: int) -> np.ndarray:
    """−ln p, which keeps rising where p underflows."""
    value = value.clip(0)
    reach = value.clip(max=1000)
    pvalues = erfc(np.sqrt(reach / 2)) if degrees == 1 else chdtrc(degrees, reach)
    return (value - reach) / 2 - np.log(pvalues)


def parts_wholly(column: Pooled, of_p: int) -> bool:
    """Whether one threshold, one set of labels, or being missing, tells nearly every row's table."""
    p, q = (counts / counts.sum() for counts in map(column.counts, (slice(of_p), slice(of_p, None))))
    if column.kind == LABELS:
        return bool(np.minimum(p, q).sum() <= OVERLAP)
    gaps = np.append(0, (p - q)[:-1].cumsum())
    return bool((np.abs(gaps) + np.abs(gaps[-1] - gaps)).max() + abs(gaps[-1]) >= 2 * (1 - OVERLAP))


def divergence_of(column: Pooled, of_p: int) -> float:
    """D(P‖Q) in nats, with missing cells as a class."""
    if column.kind == LABELS:
        classes = np.nan_to_num(column.values + 1).astype(np.int64)
    else:
        kept = min(1, BINS_PER_ROOT * min(of_p, len(column.codes) - of_p) ** 0.5 / column.bins)
        classes = np.append(np.arange(column.bins) * kept + 1, 0).astype(np.int64)[column.codes]
    counts = (np.bincount(side, minlength=classes.max() + 1) for side in np.split(classes, [of_p]))
    return max(float(label_divergence.divergence(*counts).value), 0.0)
