"""The default estimates: neighbours on normal scores at several scales, steadied by a fitted model."""

from dataclasses import replace

import numpy as np
from scipy.special import digamma

from ..partitions.tables import entropy
from . import mixtures
from .cautions import curve_cautions, overlap_cautions, row_cautions
from .neighbour_terms import divergence_terms, doubling, information_terms, label_terms, stranded_share
from .result import CONSTANT, Finding
from .scales import Blend, blend
from .scores import as_levels, as_scores, binormal_scores, fingerprint, levels, untied_ranks
from .variables import MIN_ROWS, Variable

COUNTS = "counts of labels, corrected for bias"


def information(x: Variable, y: Variable, *, given: Variable, seed: int) -> Finding:
    x, y, given = (as_levels(side) for side in (x, y, given))
    # A fixed order of the sides makes the value symmetric to the last digit.
    x, y = sorted((x, y), key=lambda side: (fingerprint(side.numbers), fingerprint(side.labels)))
    if not (x.varies and y.varies):
        return Finding(0.0, used=CONSTANT, variance=0.0)
    cautions = row_cautions([x, y])
    ceiling = min((entropy(side.labels) for side in (x, y) if not side.dims), default=np.inf)
    dims = x.dims + y.dims + given.dims
    if not dims:
        terms = label_terms(x.labels, y.labels, given.labels)
        return Finding(min(terms.mean(), ceiling), None, cautions, COUNTS, terms.var() / x.rows)

    ks = _neighbours(x.rows)
    x, y, given = as_scores([x, y, given], seed)
    terms = information_terms(x, y, given, ks)
    has_labels = any(side.labels.any() for side in (x, y, given))
    fit = None if has_labels else mixtures.information(x.numbers, y.numbers, given.numbers)
    found = blend(terms, ks, dims, fit, x.rows)
    if x.dims and y.dims:
        cautions += curve_cautions(terms.mean(axis=0, dtype=float), ks)
    return Finding(min(found.value, ceiling), None, cautions, _described(found, ks, fit), found.variance)


def divergence(p: Variable, q: Variable, *, seed: int) -> Finding:
    """By the chain rule: the divergence of the labels, and that of the numbers under each label."""
    sizes = max(p.labels.max(), q.labels.max()) + 1
    in_p, in_q = np.bincount(p.labels, minlength=sizes), np.bincount(q.labels, minlength=sizes)
    value = variance = 0.0
    used, stranded = COUNTS, in_p[(in_q == 0) & (in_p * q.rows > MIN_ROWS * p.rows)].sum() / p.rows
    if not np.array_equal(in_p * q.rows, in_q * p.rows):
        terms = digamma(in_p[p.labels]) - digamma(in_q[p.labels] + 1) + digamma(q.rows + 1) - digamma(p.rows)
        shares = in_p / p.rows
        value = terms.mean()
        variance = terms.var() / p.rows + max(shares @ (shares * q.rows / in_q.clip(1)) - 1, 0) / q.rows
    of_p, of_q = (
        np.split(side.numbers[:, side.labels.argsort(kind="stable")], counts.cumsum(), axis=1)
        for side, counts in ((p, in_p), (q, in_q))
    )
    for label in in_p.argsort() if p.dims else ():
        if min(in_p[label], in_q[label]) >= MIN_ROWS:
            part, outside, used = _divergence_of_numbers(of_p[label], of_q[label], seed)
            share = in_p[label] / p.rows
            value, variance = value + share * part.value, variance + share**2 * part.variance
            stranded += share * outside
    return Finding(value, None, overlap_cautions(stranded), used, variance)


def _divergence_of_numbers(p: np.ndarray, q: np.ndarray, seed: int) -> tuple[Blend, float, str]:
    """The value, the share of P that lies out of Q's reach, and what was used."""
    n, m = p.shape[1], q.shape[1]
    pooled = [column for column in map(levels, np.concatenate([p, q], axis=1)) if column.any()]
    if not pooled or (n == m and np.array_equal(p[:, np.lexsort(p)], q[:, np.lexsort(q)])):
        return Blend(0.0, 0.0), 0.0, "identical samples"
    scores = np.array([binormal_scores(ranks, n) for ranks in untied_ranks(pooled, seed)])
    p, q = (np.ascontiguousarray(part) for part in np.split(scores, [n], axis=1))
    ks = _neighbours(min(n, m))
    terms, fit = divergence_terms(p, q, ks, by_count=True), mixtures.normal_divergence(p, q)
    found = blend(terms, ks, len(p), fit, 2 / (1 / n + 1 / m))
    # Q's sample adds noise too, which the spread of P's terms does not show.
    found = replace(found, variance=found.variance + max(np.exp(terms[:, -1]).mean() - 1, 0) / m)
    return found, stranded_share(p, q), _described(found, ks, fit)


def _neighbours(rows: int) -> np.ndarray:
    """Large samples are quiet enough with few neighbours, which are quicker to find."""
    return doubling(16 if rows <= 30_000 else 8 if rows <= 100_000 else 4, rows)


def _described(found: Blend, ks: np.ndarray, fit: mixtures.Fit | None) -> str:
    neighbours = f"1 to {ks[-1]} neighbours on normal scores"
    if fit is None or found.model_share < 0.005:
        return neighbours
    model = "a fitted normal" if fit.parts == 1 else f"a mixture of {fit.parts} normals"
    return f"{neighbours}, with {found.model_share:.0%} of the weight on {model}"
