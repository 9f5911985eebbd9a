"""Classifiers that model each class's density."""

from typing import Any, Self

import numpy as np
from scipy.linalg.lapack import dtrtri
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.mixture import GaussianMixture
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .._support.checks import whole_number
from .._support.hosting import checkpoint
from .._support.threads import slices

ROWS_AT_ONCE = 4096
ROWS_PER_PART = 20


def shrunk_covariances(scatters: np.ndarray, counts: np.ndarray, strength: float) -> np.ndarray:
    """Each class's covariance, as if it had `strength` more rows that vary as all classes do on average.

    That average is drawn towards its diagonal in the same way.
    """
    within, freedom = scatters.sum(axis=0), max(counts.sum() - len(counts), 1)
    spreads = np.diag(within) / freedom
    spreads = np.maximum(spreads, 1e-12 * (spreads.max() or 1.0))
    pooled = (within + strength / 2 * np.diag(spreads)) / (freedom + strength / 2)
    return (scatters + strength * pooled) / (counts - 1 + strength)[:, np.newaxis, np.newaxis]


class _ClassDensities(ClassifierMixin, BaseEstimator):
    def fit(self, X: Any, y: Any) -> Self:
        """Learn each class's density, and its share of the rows.

        Parameters
        ----------
        X : array_like
            The features, of shape (rows, features).
        y : array_like
            The class of each row.

        Returns
        -------
        self
            The fitted classifier.

        Examples
        --------
        >>> import infotiles as it
        >>> model = it.ShrunkGaussian().fit([[0], [1], [4], [5]], ["low", "low", "high", "high"])
        >>> model.classes_.tolist()
        ['high', 'low']
        """
        X, y = validate_data(self, X, y, dtype=(np.float64, np.float32))
        check_classification_targets(y)
        self.classes_, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        self.priors_ = counts / len(y)
        self._fit_classes(X, np.split(codes.argsort(kind="stable"), counts.cumsum()[:-1]))
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Give the most probable class of each row.

        Parameters
        ----------
        X : array_like
            The features, with the columns that `fit` saw.

        Returns
        -------
        numpy.ndarray
            A class for each row.

        Examples
        --------
        >>> import infotiles as it
        >>> model = it.ShrunkGaussian().fit([[0], [1], [4], [5]], ["low", "low", "high", "high"])
        >>> model.predict([[0.5], [6]]).tolist()
        ['low', 'high']
        """
        best = self._log_joint(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Give the probability of each class for each row.

        Parameters
        ----------
        X : array_like
            The features, with the columns that `fit` saw.

        Returns
        -------
        numpy.ndarray
            Shape (rows, classes), in the order of `classes_`. Each row adds up to 1.

        Examples
        --------
        >>> import infotiles as it
        >>> model = it.ShrunkGaussian().fit([[0], [1], [4], [5]], ["low", "low", "high", "high"])
        >>> model.predict_proba([[2.5]]).round(2)
        array([[0.5, 0.5]])
        """
        return softmax(self._log_joint(X), axis=1)

    def _log_joint(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=(np.float64, np.float32), reset=False)
        densities = [self._log_densities(X[part]) for part in slices(len(X), ROWS_AT_ONCE)]
        return np.concatenate(densities) + np.log(self.priors_)

    def _fit_classes(self, X: np.ndarray, members: list[np.ndarray]) -> None:
        raise NotImplementedError

    def _log_densities(self, X: np.ndarray) -> np.ndarray:
        raise NotImplementedError


class ShrunkGaussian(_ClassDensities):
    """A scikit-learn classifier with one normal for each class.

    A class with few rows borrows the shape that the classes share. There is nothing to tune.

    Parameters
    ----------
    block : int, optional
        Treat each run of this many columns as independent of the others within a class, so that time and
        memory grow linearly with the columns. By default all columns are one block.

    Attributes
    ----------
    classes_ : numpy.ndarray
        The classes, in sorted order.
    priors_ : numpy.ndarray
        Each class's share of the training rows.
    means_ : numpy.ndarray
        Each class's mean, of shape (classes, features).
    covariances_ : numpy.ndarray
        Each class's shrunk covariance, of shape (classes, features, features). With `block`, a feature's
        row has only the columns of its own block, so the shape is (classes, features, block).
    n_features_in_ : int
        The number of columns that `fit` saw.
    feature_names_in_ : numpy.ndarray
        Their names, only if `fit` was given a DataFrame with text headers.

    Examples
    --------
    >>> import infotiles as it
    >>> X, y = it.datasets.plane_classes("ring", blur=0.1)
    >>> it.ShrunkGaussian().fit(X, y).predict([[0, 0], [1.2, 0]]).tolist()
    [0, 1]
    """

    block: int | None = None  # For pickles that lack it.

    def __init__(self, *, block: int | None = None) -> None:
        self.block = block

    def _fit_classes(self, X: np.ndarray, members: list[np.ndarray]) -> None:
        columns, counts = X.shape[1], np.array(list(map(len, members)))
        width = columns if self.block is None else min(columns, whole_number("block", self.block, 1))
        self.means_ = np.array([X[rows].mean(axis=0, dtype=float) for rows in members])
        self.covariances_, self._whiteners = np.zeros((2, len(members), columns, width))
        for part in slices(columns, width):
            size = part.stop - part.start
            offsets = (X[rows, part] - mean[part] for rows, mean in zip(members, self.means_, strict=True))
            covariances = shrunk_covariances(np.array([each.T @ each for each in offsets]), counts, 2 * size)
            self.covariances_[:, part, :size] = covariances
            self._whiteners[:, part, :size] = [
                dtrtri(factor, lower=True)[0] for factor in np.linalg.cholesky(covariances)
            ]

    def _log_densities(self, X: np.ndarray) -> np.ndarray:
        densities = np.zeros((len(self.classes_), len(X)))
        for part in slices(*self._whiteners.shape[1:]):
            whiteners = self._whiteners[:, part, : part.stop - part.start]
            for row, mean, whitener in zip(densities, self.means_, whiteners, strict=True):
                white = (X[:, part] - mean[part]) @ whitener.T
                row += np.log(whitener.diagonal()).sum() - np.einsum("ij,ij->i", white, white) / 2
        return densities.T


class ClassMixtures(_ClassDensities):
    """A scikit-learn classifier with a mixture of diagonal normals for each class, as in Silva's thesis.

    Parameters
    ----------
    parts : int, default 32
        The most normals in a class's mixture. A class gets one part for each 20 of its distinct rows.
    random_state : int, numpy.random.RandomState or None, default 0
        The seed of the mixtures' starting points. The same seed gives the same result, and None a fresh one.

    Attributes
    ----------
    classes_ : numpy.ndarray
        The classes, in sorted order.
    priors_ : numpy.ndarray
        Each class's share of the training rows.
    scale_ : numpy.ndarray
        What each feature is divided by: its standard deviation, or 1 if it is constant.
    mixtures_ : list of sklearn.mixture.GaussianMixture
        Each class's mixture, on the scaled features.
    n_features_in_ : int
        The number of columns that `fit` saw.
    feature_names_in_ : numpy.ndarray
        Their names, only if `fit` was given a DataFrame with text headers.

    References
    ----------
    .. [1] J. Silva, "On Optimal Signal Representation for Statistical Learning and Pattern Recognition", PhD
       thesis, University of Southern California, 2008.

    Examples
    --------
    >>> import infotiles as it
    >>> X, y = it.datasets.plane_classes("ring", blur=0.1)
    >>> it.ClassMixtures(parts=4).fit(X, y).predict([[0, 0], [1.2, 0]]).tolist()
    [0, 1]
    """

    def __init__(self, parts: int = 32, random_state: Any = 0) -> None:
        self.parts = parts
        self.random_state = random_state

    def _fit_classes(self, X: np.ndarray, members: list[np.ndarray]) -> None:
        most = whole_number("parts", self.parts, 1)
        self.scale_ = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0, dtype=float), 1.0)
        self.mixtures_ = []
        for rows in members:
            checkpoint()
            own = X[np.resize(rows, max(len(rows), 2))] / self.scale_
            parts = min(most, max(1, len(np.unique(own, axis=0)) // ROWS_PER_PART))
            mixture = GaussianMixture(
                parts,
                covariance_type="diag",
                reg_covar=1e-2,
                tol=1e-2,
                init_params="random_from_data",
                random_state=self.random_state,
            )
            self.mixtures_.append(mixture.fit(own))

    def _log_densities(self, X: np.ndarray) -> np.ndarray:
        return np.column_stack([mixture.score_samples(X / self.scale_) for mixture in self.mixtures_])
