"""One value from neighbour estimates at several scales, and from a fitted model.

Few neighbours give a noisy value and many a biased one. Each hypothesis about the size of the bias has its
best linear estimate, and they are averaged by how well each explains the curve of value against k.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import polygamma, softmax

from .._support.compiling import kernel
from .mixtures import Fit

fast_kernel = kernel(fastmath={"reassoc", "contract"})
# Sizes of bias, in units of 1/√n: from none to far above the noise.
BIASES = np.concatenate([[0], 0.03 * 3.0 ** np.arange(7)])
# Over samples, the curve's points at j ≤ k covary roughly as SCATTER ψ′(k) (j / k)^SCATTER_DECAY.
SCATTER = 1.25
SCATTER_DECAY = 0.3
# The share of the bias that follows no power of k.
ROUGHNESS = 0.5
# The odds against a model's being off by g grow at most as this power of g, when setting an interval.
INTERVAL_TRUST = 0.5
# At an edge the curve falls as √k, and the value is too low by about this many times that slope.
EDGE_DOUBT = 2.4
# That bias shrinks as 1/√n, as the noise does, so its square stays within a multiple of the variance.
MOST_EDGE_VARIANCE = 1.4


@dataclass(frozen=True)
class Blend:
    value: float
    variance: float
    """Of the value about the truth, from sampling and from doubt about the bias."""
    model_share: float = 0.0
    """How much of the value rests on the fitted model."""
    variance_above: float = 0.0
    """More variance, for the chance that a sharp edge hides some of the truth."""
    curve: np.ndarray | None = None
    """The neighbours' value at each k."""


def blend(terms: np.ndarray, ks: np.ndarray, dims: int, fit: Fit | None, rows: float) -> Blend:
    """`terms` has a column for each of two or more `ks`. Their means have the noise of `rows` rows."""
    curve, noise, spread = _moments(np.ascontiguousarray(terms.T, np.float32))
    # On its own a term has the variance ψ′(k), times a factor that labels lower and a second sample raises.
    noise = max(noise, 1 / rows)
    sampling = max(spread - noise * _trigamma(ks[-1]), 0) / rows
    hypotheses = _under_each_bias(curve, noise / rows, *_hypotheses(tuple(ks.tolist()), dims))
    if fit is None:
        means, variances, evidence = hypotheses
        weights = softmax(evidence)
        value, share = weights @ means, 0.0
        variance = sampling + weights @ (variances + (means - value) ** 2)
    else:
        trusts = fit.trust, min(fit.trust, INTERVAL_TRUST)
        value, doubt, share = _with_model(
            *hypotheses, fit.value, fit.least_gap, float(fit.likely_gap), fit.from_below, *trusts
        )
        variance = max(sampling, share * fit.variance) + doubt
    slope = max(value - curve[-1], 0) / (math.sqrt(ks[-1]) - 1)
    return Blend(value, variance, share, min((EDGE_DOUBT * slope) ** 2, MOST_EDGE_VARIANCE * variance), curve)


@cache
def _trigamma(k: int) -> float:
    return float(polygamma(1, k))


@fast_kernel
def _moments(terms: np.ndarray) -> tuple[np.ndarray, float, float]:
    """Each row's mean, the variance of the first less the second, and that of the last."""
    n, curve = terms.shape[1], np.zeros(len(terms))
    for k in range(len(terms)):
        total = 0.0
        for row in range(n):
            total += np.float64(terms[k, row])
        curve[k] = total / n
    noise = spread = 0.0
    for row in range(n):
        noise += (terms[0, row] - terms[1, row] - (curve[0] - curve[1])) ** 2
        spread += (terms[-1, row] - curve[-1]) ** 2
    return curve, noise / n, spread / n


@fast_kernel
def _under_each_bias(
    curve: np.ndarray, noise: float, precisions: np.ndarray, volumes: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each hypothesis: the least-squares value, its variance, and the curve's log likelihood."""
    means, variances, evidence = np.empty((3, len(volumes)))
    for at in range(len(volumes)):
        total = first = second = 0.0
        for i in range(len(curve)):
            for j in range(len(curve)):
                weight = precisions[at, i, j]
                total, first = total + weight, first + weight * (curve[i] - curve[0])
                second += weight * (curve[i] - curve[0]) * (curve[j] - curve[0])
        means[at], variances[at] = curve[0] + first / total, noise / total
        evidence[at] = -((second - first**2 / total) / noise + volumes[at] + math.log(total)) / 2
    return means, variances, evidence


@fast_kernel
def _with_model(
    means: np.ndarray,
    variances: np.ndarray,
    evidence: np.ndarray,
    fitted: float,
    least_gap: float,
    likely_gap: float,
    from_below: bool,
    trust: float,
    cautious_trust: float,
) -> tuple[float, float, float]:
    """Over each bias and each gap of the model: the value, the doubt about it, and the model's share."""
    gaps = math.ceil(math.log(10 / least_gap) / math.log(3))
    logs, values, shares, spreads = np.empty((4, gaps, len(means)))
    highest = -1e300
    for step in range(gaps):
        gap = least_gap * 3.0**step
        expected, spread = (fitted + gap, gap**2 / 4) if from_below else (fitted, gap**2)
        for at in range(len(means)):
            shares[step, at] = share = variances[at] / (variances[at] + spread)
            logs[step, at] = evidence[at] - (expected - means[at]) ** 2 / (variances[at] + spread) / 2
            values[step, at], spreads[step, at] = share * expected + (1 - share) * means[at], spread
            highest = max(highest, logs[step, at])
    total = value = model_share = cautious = first = second = 0.0
    for step in range(gaps):
        surprise = max(least_gap * 3.0**step / max(least_gap, likely_gap), 1)
        prior, cautious_prior = surprise**-trust, surprise**-cautious_trust
        for at in range(len(means)):
            weight = math.exp(logs[step, at] - highest) / math.sqrt(variances[at] + spreads[step, at])
            own, share = values[step, at], shares[step, at]
            total, value = total + prior * weight, value + prior * weight * own
            model_share += prior * weight * share
            cautious, first = cautious + cautious_prior * weight, first + cautious_prior * weight * own
            second += cautious_prior * weight * (share * spreads[step, at] + own**2)
    value /= total
    return value, max((second - 2 * value * first) / cautious + value**2, 0), model_share / total


@cache
def _hypotheses(ks: tuple[int, ...], dims: int) -> tuple[np.ndarray, np.ndarray]:
    """At a noise of 1: the precision matrix of the curve under each, and its covariance's log determinant."""
    fewer, more = np.minimum.outer(ks, ks), np.maximum.outer(ks, ks)
    scatter = SCATTER * polygamma(1, more) * (fewer / more) ** SCATTER_DECAY
    alike = 1 - ROUGHNESS + ROUGHNESS * np.sqrt(fewer / more)
    # An edge biases in proportion to the neighbourhood's width, k^(1/d), and curvature to its square.
    widths = np.outer(ks, ks) ** (1 / max(dims, 2))
    edges, bends = (size.reshape(-1, 1, 1) for size in np.meshgrid(BIASES, BIASES / 4))
    covariances = scatter + alike * ((edges**2) * widths + (bends * widths) ** 2)
    return np.linalg.inv(covariances), np.linalg.slogdet(covariances)[1]
