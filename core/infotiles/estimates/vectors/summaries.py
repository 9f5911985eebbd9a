"""Models that see all columns at once: correlations, a common scale, and predictions made on other rows."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import scipy  # It imports its slow stats only when they are used.
from scipy.linalg import solve_triangular
from scipy.special import digamma, gammaln, log_softmax

from .. import direct
from ..normals import less_class_means
from ..result import Finding
from ..scores import normal_quantiles
from ..variables import Variable
from .columns import Column, Side, joined, orthonormal, plain_functions, unexplained
from .screening import design

FOLDS = 5
# Canonical correlations count for as long as those that remain stand this many errors above chance.
SIGNIFICANT = 2.5
DEGREES_OF_FREEDOM = (1, 1.5, 2, 3, 5, 8, 14, 30)
SCATTER_ROUNDS = 6
MAX_CLASSES = 30


def correlations(x: np.ndarray, y: np.ndarray, given: Variable) -> Finding | None:
    """The value for a normal, from the canonical correlations that pass Bartlett's test."""
    n = given.rows - int(given.labels.max()) - 1 - given.dims
    if not (len(x) and len(y)) or n < 2 * (len(x) + len(y)) + 4:
        return None
    x, y, z = (less_class_means(each, given.labels) for each in (x, y, given.numbers))
    x, y = (
        orthonormal(unexplained(each, orthonormal(z)) if len(z) else each).astype(float) for each in (x, y)
    )
    squares = np.linalg.svd(x @ y.T / given.rows, compute_uv=False) ** 2
    if not len(squares) or squares[0] > 1 - 1e-5:
        return None
    (p, q), gains = (len(x), len(y)), -np.log1p(-squares) / 2
    chances = [_chance(p - k, q - k, n - k) for k in range(len(gains) + 1)]
    rank = next(
        k
        for k in range(len(gains) + 1)
        if gains[k:].sum() - chances[k] <= SIGNIFICANT * np.sqrt(chances[k] / n)
    )
    rank = max(rank, 1) if len(gains) == 1 else rank
    value, fitted = gains[:rank].sum() - (chances[0] - chances[rank]), chances[0] - chances[rank]
    return Finding(
        value,
        used=f"{rank} canonical correlation{'s' * (rank != 1)} of normal scores",
        variance=(squares[:rank].sum() + fitted) / n,
        variance_above=(np.sqrt(chances[rank] / n) + max(gains[rank:].sum() - chances[rank], 0) / 2) ** 2,
    )


def _chance(p: int, q: int, freedom: int) -> float:
    """The mean of −½ ln(Wilks's Λ) for independent normals."""
    left = freedom - np.arange(p)
    return float(np.sum(digamma(left / 2) - digamma((left - q) / 2)) / 2)


def common_scale(x: np.ndarray, y: np.ndarray, nothing: Variable) -> Finding | None:
    """For Student's and other elliptical vectors: their correlations, and what their lengths share."""
    n = nothing.rows
    if not (len(x) and len(y)) or n < 4 * (len(x) + len(y)):
        return None
    if scipy.stats.spearmanr(np.sum(x**2, axis=0), np.sum(y**2, axis=0)).statistic * np.sqrt(n) < SIGNIFICANT:
        return None
    ranks = np.vstack([x, y]).argsort(axis=1).argsort(axis=1)
    try:
        fits = [_student_fit(ranks, dof) for dof in DEGREES_OF_FREEDOM]
    except np.linalg.LinAlgError:
        return None
    _, points, weights, white = max(fits, key=lambda fit: fit[0])
    points = points * np.sqrt(weights)
    if (linear := correlations(points[: len(x)], points[len(x) :], nothing)) is None:
        return None
    # The factor is triangular, so these are the lengths of x and of what x leaves unexplained of y.
    of_x, of_rest = (_scored(np.sum(part**2, axis=0)) for part in np.split(white, [len(x)]))
    lengths = direct.information(of_x, of_rest, nothing)
    return summed([linear, lengths], "the correlations and the lengths of elliptical vectors")


def _student_fit(ranks: np.ndarray, dof: float) -> tuple[float, np.ndarray, np.ndarray, np.ndarray]:
    """A Student copula's log likelihood; the points on its scale, their weights, and those whitened."""
    dims, n = ranks.shape
    quantiles = scipy.stats.t.ppf((np.arange(n) + 0.5) / n, dof)
    points = quantiles[ranks]
    weights = (dof + dims) / (dof + np.sum(points**2, axis=0))
    for _ in range(SCATTER_ROUNDS):
        factor = np.linalg.cholesky((points * weights) @ points.T / weights.sum())
        white = solve_triangular(factor, points, lower=True)
        squares = np.sum(white**2, axis=0)
        weights = (dof + dims) / (dof + squares)
    constant = gammaln((dof + dims) / 2) - gammaln(dof / 2) - dims / 2 * np.log(dof * np.pi)
    joint = constant - np.log(factor.diagonal()).sum() - (dof + dims) / 2 * np.log1p(squares / dof).mean()
    return joint - dims * scipy.stats.t.logpdf(quantiles, dof).mean(), points, weights, white


def predictions(side: Side, target: Side, nothing: Variable, seed: int) -> Iterator[Finding]:
    """What the best functions of `side` tell about `target`. Each row's are fitted on other rows."""
    is_single = len(target) == 1
    targets = target[0].functions if is_single else orthonormal(plain_functions(target))
    functions, _ = design(side, targets[: 3 if is_single and not target[0].is_label else None])
    if not is_single:
        targets, _ = design(target, functions)
    rows = nothing.rows
    folds = np.random.default_rng(seed).permutation(rows) % FOLDS
    for count in range(1, min(len(functions), len(targets), 2 if is_single else 1) + 1):
        of_side, of_target = _canonical(functions, targets, count, folds)
        fitted = count * (len(functions) - count + (0 if is_single else len(targets) - count))
        if not _agree(of_side[0], of_target[0]):
            yield _nothing_found(fitted, 1 / rows)
            return
        if is_single:
            found = direct.information(_scored(*of_side), joined(target, rows), nothing)
        else:
            # Two summaries of labels would both give their fold away, so it is a condition.
            found = direct.information(
                _scored(*of_side), _scored(*of_target, side=1), joined([Column(folds, True)], rows)
            )
        yield _with_cost_of_fitting(found, fitted, 1 / rows, "a prediction")


def class_probabilities(side: Side, target: Column, seed: int) -> Finding | None:
    """By logistic regression, which flatters its own rows about as much as it falls short on others."""
    classes = np.unique(target.values, return_inverse=True)[1]
    sizes, rows = np.bincount(classes), np.arange(len(classes))
    if len(sizes) > MAX_CLASSES or sizes.min() < 2 * FOLDS:
        return None
    functions, _ = design(side, target.functions)
    own, held_out = (
        logs[rows, classes] - np.log(sizes / len(rows))[classes]
        for logs in _logistic(functions, classes, seed)
    )
    # Folds learn from fewer rows, and so fall shorter.
    terms = own + (held_out - own) * (FOLDS - 1) / (2 * FOLDS - 1)
    doubt = (own.mean() - held_out.mean()) / 8
    variance = terms.var() / len(rows) + doubt**2
    return Finding(
        float(terms.mean()), used="class probabilities from a logistic regression", variance=variance
    )


def odds(side: Side, sample: Column, seed: int) -> Finding:
    """The divergence of the log odds that a row is P's, which loses nothing if the odds are right."""
    functions, _ = design(side, sample.functions)
    logs, of_p = _logistic(functions, sample.values, seed)[1], sample.values == 0
    scores = _scored(logs[:, 0] - logs[:, 1])
    per_row = 1 / of_p.sum() + 1 / (~of_p).sum()
    if not _agree(scores.numbers[0], of_p):
        return _nothing_found(len(functions), per_row)
    found = direct.divergence(scores.on(of_p), scores.on(~of_p), seed)
    return _with_cost_of_fitting(found, len(functions) - 1, per_row, "the odds that a row is P's")


def summed(parts: list[Finding], used: str) -> Finding:
    return Finding(
        sum(part.value for part in parts),
        cautions=tuple(dict.fromkeys(caution for part in parts for caution in part.cautions)),
        used=used,
        variance=sum(part.variance or 0 for part in parts),
        variance_above=sum(part.variance_above for part in parts),
        variance_at_zero=sum(part.variance_at_zero or part.variance or 0 for part in parts),
    )


def _agree(predicted: np.ndarray, seen: np.ndarray) -> bool:
    """Where there is nothing, predictions from other folds point the wrong way, which is dependence too."""
    with np.errstate(invalid="ignore"):
        return bool(np.corrcoef(predicted, seen)[0, 1] * np.sqrt(len(seen)) > SIGNIFICANT)


def _nothing_found(weights: int, per_row: float) -> Finding:
    """The more weights were fitted, the more could hide in their noise."""
    used = "a prediction from all columns, which did no better than chance"
    return Finding(0.0, used=used, variance=0.0, variance_above=(weights + 1) * (2 * per_row) ** 2)


def _with_cost_of_fitting(found: Finding, weights: int, per_row: float, summary: str) -> Finding:
    """Noise in each fitted weight loses half of `per_row`, if there is that much to find."""
    cost, value = weights * per_row / 2 * FOLDS / (FOLDS - 1), max(found.value, 0)
    # Each fold is tested on the others' rows, so their chance findings agree, which doubles the noise.
    variance = (found.variance or 0) + (2 * per_row) ** 2
    lost = cost * value / (value + cost / 2 + 1e-12) * np.clip(value / np.sqrt(variance) - 1.5, 0, 1)
    return replace(
        found,
        value=found.value + lost,
        used=f"{found.used}, for {summary} from all columns",
        variance=variance + (lost / 2) ** 2,
        variance_at_zero=None,
    )


def _canonical(
    first: np.ndarray, second: np.ndarray, count: int, folds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The leading canonical variates of two orthonormal sets, each fold's fitted on the other folds."""
    n = first.shape[1]
    whole, found = first @ second.T, np.empty((2, count, n))
    reference = np.linalg.svd(whole, full_matrices=False)[2][:count]
    for held in (folds == fold for fold in range(FOLDS)):
        a, b = first[:, held], second[:, held]
        to_a, to_b = (
            np.linalg.inv(np.linalg.cholesky(1.001 * n * np.eye(len(own)) - own @ own.T)) for own in (a, b)
        )
        left, _, right = np.linalg.svd(to_a @ (whole - a @ b.T) @ to_b.T, full_matrices=False)
        weights_a, weights_b = left.T[:count] @ to_a, right[:count] @ to_b
        # Each fold's variates are turned to agree with the others'.
        u, _, v = np.linalg.svd(reference @ weights_b.T)
        found[:, :, held] = u @ v @ weights_a @ a, u @ v @ weights_b @ b
    return found[0], found[1]


def _logistic(functions: np.ndarray, classes: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's log probability of each class, from a fit on all rows and from one on the other folds."""
    from sklearn.linear_model import LogisticRegression  # Slow to import, and few estimates need it.

    model, X = LogisticRegression(max_iter=200, tol=1e-3), functions.T.astype(float)
    # A third of the usual penalty. The option that sets it has another name from scikit-learn 1.10.
    weights = np.full(len(X), 3.0)

    def logs(rows: np.ndarray) -> np.ndarray:
        scores = model.decision_function(rows)
        return log_softmax(scores if scores.ndim == 2 else np.outer(scores, [0, 1]), axis=1)

    model.fit(X, classes, weights)
    own, held_out = logs(X), np.empty((len(X), classes.max() + 1))
    order = np.lexsort((np.random.default_rng(seed).random(len(X)), classes))
    for fold in range(FOLDS):
        held = np.isin(np.arange(len(X)), order[fold::FOLDS])
        model.fit(X[~held], classes[~held], weights[~held])
        held_out[held] = logs(X[held])
    return own, held_out


def _scored(*columns: np.ndarray, side: int = 0) -> Variable:
    """As normal scores. Tied rows go in a seeded random order, which two sides must not share."""
    n = len(columns[0])
    random, scores = np.random.default_rng([n + int(columns[0].argmax()), side]), np.empty((len(columns), n))
    for row, column in zip(scores, columns, strict=True):
        row[np.lexsort((random.random(n), column))] = normal_quantiles(n)
    return Variable(scores, (), np.zeros(n, np.int64))
