"""Information in a table of labels, however sparse.

ψ(count) in place of ln(count) is unbiased only where cells expect a few rows or more. What bias is left
depends on how unevenly the rows fall, so that is fitted: each class spreads a share of its rows over a few
peaks, and the rest as if independent. With every row in the peaks and Dirichlet heights, that is Hernández
and Samengo's (2019) model.
"""

import math
from functools import cache

import numpy as np
import scipy  # It imports its slow stats only when they are used.
from scipy.special import betainc, digamma, expit, hyperu, logit, softmax

from .._support.compiling import kernel
from ..partitions.tables import combined, entropy
from .chance import Z95
from .result import Finding

COUNTS = "counts of labels, corrected for bias"
# With this many other rows in a cell, ψ(count) is biased by under 10⁻⁵.
AMPLE = 10
# A cell's affinity is logit p(y | x) − logit p(y). The grid is finest at 0, which is independence.
_RISING = np.minimum(0.08 * 1.2 ** np.arange(40), 0.7).cumsum()
AFFINITIES = np.concatenate([-_RISING[_RISING < 9][::-1], [0], _RISING[_RISING < 18]])
PEAK_SHARES = np.array([0.03, 0.06, 0.1, 0.15, 0.2, *np.linspace(0.27, 0.9, 9), 0.96, 1.0])
CONCENTRATIONS = 2.0 ** np.arange(-2, 13.5, 0.5)
EQUAL_PEAKS = (1, 2, 3, 4, 6, 9, 14, 20, 30, 50)
STEPS_PER_LOGIT = 4
# Cells share their margins, so they are not independent evidence: with two classes, each is seen twice.
EVIDENCE_PER_CELL = 0.5
# The prior odds of no dependence, where no row is alone in its cell and where every row is. There, one chance
# coincidence would otherwise suggest nats of information.
ODDS_OF_NOTHING = (0.05, 100.0)
# The part of the fitted correction that is in doubt, because a real table is none of the models.
MODEL_DOUBT = 0.12
# Rare classes may depend more than common ones: by about this many nats for a row alone in its cell.
LONE_DOUBT = 0.35
# Where no two rows share a cell, chance could as well have made this many do so.
COINCIDENCES = 8
FEWEST_PER_CELL = 2
TOO_SPARSE = (
    "the combinations of labels that occur have under two rows each on average, so the size of the "
    "estimate rests on a model of those that did not occur; merge rare classes, or use fewer columns"
)


def information(x: np.ndarray, y: np.ndarray, given: np.ndarray) -> Finding:
    """I(x; y | given), for codes 0, 1, 2, ... The value may be a little below 0."""
    n = len(x)
    joint = combined([x, y, given], n)
    examples = np.empty(joint.max() + 1, np.int64)
    examples[joint] = np.arange(n)
    # Seen from one row of each cell: how many other rows share the cell, its x, its y, and its condition.
    shared, of_x, of_y, stratum = (
        np.bincount(codes)[codes[examples]] - 1
        for codes in (joint, combined([x, given], n), combined([y, given], n), given)
    )
    rarer, commoner, shares = np.minimum(of_x, of_y), np.maximum(of_x, of_y), (shared + 1) / n
    terms = digamma(shared + 1) + digamma(stratum + 1) - (digamma(rarer + 1) + digamma(commoner + 1))
    is_ample = (shared >= AMPLE) & (rarer * commoner >= 3 * AMPLE * stratum)
    if not (sparse := (commoner < stratum) & ~is_ample).any():
        return Finding(shares @ terms, used=COUNTS, variance=_variance(terms, shares, n))

    counts = np.column_stack([shared, rarer, commoner, stratum])[sparse]
    kinds = combined(list(counts.T), len(counts))
    cells = np.empty((kinds.max() + 1, 4), np.int64)
    cells[kinds] = counts
    evidence, biases = _fits(cells, np.bincount(kinds))
    values = shares @ terms - biases @ np.bincount(kinds, shares[sparse])
    alone = shares[shared == 0].sum()
    odds = _prior(odds_of_nothing(alone))
    value, below, above = posterior_range(values, EVIDENCE_PER_CELL * evidence + np.log(odds))
    terms[sparse] -= biases[np.abs(values - value).argmin(), kinds]
    by_chance = (_chance_spread(*counts[counts[:, 0] > 0, 1:].T) + COINCIDENCES * alone / 2) / n**2
    variance = max(_variance(terms, shares, n), by_chance)
    variance += (MODEL_DOUBT * (value - values[0])) ** 2
    unseen = 0.0 if given.any() else min(_missed(value, side) for side in (x, y))
    return Finding(
        value + unseen,
        cautions=sparsity_cautions(value, variance + below**2, n / len(shares)),
        used=COUNTS,
        variance=variance + below**2 + (unseen / 2) ** 2,
        variance_above=max(above**2 - below**2, 0) + (LONE_DOUBT * min(alone, max(value, 0))) ** 2,
        variance_at_zero=by_chance,
    )


def posterior_range(values: np.ndarray, log_odds: np.ndarray) -> tuple[float, float, float]:
    """The median of the models' values, and how far they reach below and above it, as standard deviations.

    The first model is that of no dependence. The reach above leaves it out: few rows cannot confirm it.
    """
    order = values.argsort()

    def quantile(level: float, weights: np.ndarray) -> float:
        return float(values[order[min(int(weights[order].cumsum().searchsorted(level)), len(order) - 1)]])

    weights, if_dependent = softmax(log_odds), np.append(0, softmax(log_odds[1:]))
    median = quantile(0.5, weights)
    return (
        median,
        (median - quantile(0.025, weights)) / Z95,
        max(quantile(0.975, if_dependent) - median, 0) / Z95,
    )


def odds_of_nothing(alone: float) -> float:
    """`alone` is the share of the rows that have a cell to themselves."""
    least, most = ODDS_OF_NOTHING
    return least * (most / least) ** (alone**2)


def sparsity_cautions(value: float, variance: float, rows_per_cell: float) -> tuple[str, ...]:
    """That there is no dependence can be judged from any table. How much there is, cannot."""
    return (TOO_SPARSE,) if rows_per_cell < FEWEST_PER_CELL and value > Z95 * math.sqrt(variance) else ()


def _chance_spread(rarer: np.ndarray, commoner: np.ndarray, stratum: np.ndarray) -> float:
    """n² times the variance that cells of two rows or more add where there is no dependence.

    A full cell adds ½, as in χ². One that was expected to be empty adds 4, the square of 2ψ(2) − 2ψ(1).
    """
    freedom = (1 - rarer / stratum) * (1 - commoner / stratum)
    return float(freedom @ (0.5 + 3.5 * np.exp(-0.75 * rarer * commoner / stratum)))


def _variance(terms: np.ndarray, shares: np.ndarray, n: int) -> float:
    return float(shares @ (terms - shares @ terms) ** 2 / n)


def _missed(value: float, labels: np.ndarray) -> float:
    """ψ(count) misses the entropy of unseen classes, and so the part of it that the other side tells."""
    counts = np.bincount(labels)
    counts = counts[counts > 0]
    seen = digamma(len(labels)) - counts @ digamma(counts) / len(labels)
    return min(max(value, 0) / seen, 1) ** 2 * unseen_entropy(counts)


def unseen_entropy(counts: np.ndarray) -> float:
    """What Chao, Wang and Jost (2013) add to the mean of ψ(n) − ψ(count), from the rarest classes."""
    n, once, twice = counts.sum(), np.count_nonzero(counts == 1), np.count_nonzero(counts == 2)
    if once <= (twice == 0):
        return 0.0
    rate = 2 * twice / ((n - 1) * once + 2 * twice) if twice else 2 / ((n - 1) * (once - 1) + 2)
    # Their series Σ (1 − rate)^k / (n − 1 + k), as an integral.
    decay = -math.log1p(-rate)
    return float(once / n * hyperu(1, 1, decay * (n - 0.5)) * math.exp(-decay / 2))


def _prior(odds_of_independence: float) -> np.ndarray:
    """Half for Dirichlet peaks, a quarter for a noisy copy, and a quarter for several equal peaks."""
    dirichlet, others = len(CONCENTRATIONS), len(EQUAL_PEAKS) - 1
    shapes = np.r_[np.full(dirichlet, 0.5 / dirichlet), 0.25, np.full(others, 0.25 / others)]
    shares = np.where(PEAK_SHARES == 1, 0.4, 0.6 / (len(PEAK_SHARES) - 1))
    return np.append(odds_of_independence, np.outer(shapes, shares))


def _fits(cells: np.ndarray, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each model's log likelihood, and the bias that it expects in the term of each kind of cell."""
    _, rarer, commoner, stratum = cells.T
    psi = digamma(np.arange(1.0, rarer.max() + 3))
    own, other = (np.exp(digamma(count + 1) - digamma(stratum + 1)) for count in (rarer, commoner))
    likelihoods, occupancies, means = _count_laws(cells, own, other, AFFINITIES, psi)
    bias = means - psi[rarer, np.newaxis] - np.log(expit(logit(other)[:, np.newaxis] + AFFINITIES))
    steps = np.rint(STEPS_PER_LOGIT * logit(other)).astype(int)
    evidence = np.zeros(len(_affinity_laws(steps[0])))
    biases = np.empty((len(evidence), len(cells)), np.float32)
    for step in np.unique(steps):
        laws, these = _affinity_laws(step), steps == step
        marginal = laws @ likelihoods[these].T
        evidence += np.log(marginal / (laws @ occupancies[these].T)) @ times[these]
        biases[:, these] = laws @ (likelihoods[these] * bias[these]).T / marginal
    return evidence, biases


@cache
def _affinity_laws(step: int) -> np.ndarray:
    """For each model, the law of the affinity of a random row's cell, where logit p(y) is `step` steps."""
    centre = step / STEPS_PER_LOGIT
    share, heights = expit(centre), expit(centre + AFFINITIES)
    edges = np.r_[0, expit(centre + (AFFINITIES[1:] + AFFINITIES[:-1]) / 2), 1]
    # The peaks' height at y, and its law for a row that fell outside the peaks and for one inside them.
    shapes = [
        (heights, *(np.diff(betainc(size * share + inside, size * (1 - share), edges)) for inside in (0, 1)))
        for size in CONCENTRATIONS
    ]
    for peaks in EQUAL_PEAKS:
        at_y = np.arange(peaks + 1)
        shapes.append(
            (
                at_y / peaks,
                *(scipy.stats.binom.pmf(at_y - inside, peaks - inside, share) for inside in (0, 1)),
            )
        )
    laws, peaked, places = [[AFFINITIES == 0]], PEAK_SHARES[:, np.newaxis], np.arange(len(AFFINITIES))
    for height, outside, inside in shapes:
        affinity = logit((1 - peaked) * share + peaked * height) - centre
        nearness = 1 - np.abs(np.interp(affinity, AFFINITIES, places)[..., np.newaxis] - places)
        laws.append(np.einsum("sh,sha->sa", (1 - peaked) * outside + peaked * inside, nearness.clip(0)))
    return np.concatenate(laws) + 1e-9


@kernel
def _count_laws(
    cells: np.ndarray, own: np.ndarray, other: np.ndarray, affinities: np.ndarray, psi: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Given its margins, the others in a row's cell follow Fisher's noncentral hypergeometric law.

    For each kind of cell and affinity: the chance of its count (all ample counts are one outcome) and of any
    count, each over the cell's size so that cells are counted and not rows; and the mean of ψ(count + 1).
    """
    shape = (len(cells), len(affinities))
    likelihoods, occupancies, means = np.empty(shape), np.empty(shape), np.empty(shape)
    for kind in range(len(cells)):
        shared, rarer, commoner, stratum = cells[kind]
        spare, p_x, p_y = stratum - rarer - commoner, own[kind], other[kind]
        for place, affinity in enumerate(affinities):
            odds = p_y / (1 - p_y) * math.exp(affinity)
            within = odds / (1 + odds)
            without = (p_y - p_x * within) / (1 - p_x)
            without = min(max(without, 1e-3 * p_y / (1 + odds)), 1 - 1e-3 * (1 - p_y) * within)
            ratio = odds * (1 - without) / without
            mode, high = max(0, -spare), rarer
            while mode < high:
                middle = (mode + high) // 2
                if ratio * (rarer - middle) * (commoner - middle) > (middle + 1) * (spare + middle + 1):
                    mode = middle + 1
                else:
                    high = middle
            total = likelihood = occupancy = mean = 0.0
            # Outwards from the mode, where the weights are greatest, so that none overflows.
            for way in (1, -1):
                count, weight = mode, 1.0
                while weight > 1e-10:
                    if way == 1 or count < mode:
                        total, mean = total + weight, mean + weight * psi[count]
                        occupancy += weight / (count + 1)
                        likelihood += weight / (count + 1) * (min(count, AMPLE) == min(shared, AMPLE))
                    if way == 1:
                        weight *= (
                            ratio * (rarer - count) * (commoner - count) / ((count + 1) * (spare + count + 1))
                        )
                    else:
                        weight *= (
                            count * (spare + count) / (ratio * (rarer - count + 1) * (commoner - count + 1))
                        )
                    count += way
            likelihoods[kind, place] = likelihood / total + 1e-12
            occupancies[kind, place], means[kind, place] = occupancy / total, mean / total
    return likelihoods, occupancies, means


def ceiling(labels: np.ndarray) -> float:
    """The most that anything can tell about these labels: their entropy, as far as the sample shows it."""
    counts = np.bincount(labels)
    counts = counts[counts > 0]
    if counts.min() >= AMPLE:
        return entropy(labels)
    return float(digamma(len(labels)) - counts @ digamma(counts) / len(labels)) + unseen_entropy(counts)
