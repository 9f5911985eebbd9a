"""Distances to known sets, as scikit-learn transformers for classifiers with `metric="precomputed"`."""

from typing import Any, Self

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from .._support.checks import Seed
from .._support.errors import InputError
from .._support.features import check_input_features
from .distances import Reference
from .images import channel_pools, image_references, mean_of, prepared
from .sets import is_frame, pooled
from .strays import UNBOUNDED, Range, usual_range


class _Distances(TransformerMixin, BaseEstimator):
    n_sets_: int

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the columns of `transform`: one for each fitted set or image.

        Parameters
        ----------
        input_features : array_like of str, optional
            The input's columns, as a pipeline passes them. They are only checked against those that `fit`
            saw.

        Returns
        -------
        numpy.ndarray of str
            The transformer's name in lower case, followed by each set's position in the fit.

        Examples
        --------
        >>> import infotiles as it
        >>> it.HistogramDistances().fit([range(100), range(50, 150)]).get_feature_names_out().tolist()
        ['histogramdistances0', 'histogramdistances1']
        """
        check_is_fitted(self)
        check_input_features(self, input_features)
        prefix = type(self).__name__.lower()
        return np.array([f"{prefix}{number}" for number in range(self.n_sets_)], object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # The input is a collection, and never samples by features: even a 2-D array's width may change.
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        return tags


class HistogramDistances(_Distances):
    """Gives each set's distances to the fitted ones, on their partitions.

    It is `histogram_distances` as a scikit-learn transformer, for models with ``metric="precomputed"``. A row
    of a 2-D array or DataFrame is one set of numbers. Its length is the size of that set, so unlike other
    transformers this one allows another width in `transform` than in `fit`.

    Parameters
    ----------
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

    Attributes
    ----------
    n_sets_ : int
        The number of fitted sets, and so of columns in the output.
    n_features_in_ : int
        The length of a row, only if `fit` was given a 2-D array or one DataFrame.
    feature_names_in_ : numpy.ndarray
        The columns' names, only if `fit` was given one DataFrame with text headers.

    References
    ----------
    .. [1] The paper "Histogram-based embedding for learning on statistical manifolds".

    Examples
    --------
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> from sklearn.pipeline import make_pipeline
    >>> import infotiles as it
    >>> model = make_pipeline(it.HistogramDistances(), KNeighborsClassifier(1, metric="precomputed"))
    >>> model.fit([range(100), range(50, 150)], ["low", "high"]).predict([range(60, 140)]).tolist()
    ['high']
    """

    def __init__(
        self,
        cuts: int | str = "auto",
        partitions: int = 30,
        binning: str = "quantile",
        rng: Seed = 0,
        epsilon: float = 0.0,
        correct: bool = True,
        axes: int | str = "auto",
        missing: str = "raise",
    ) -> None:
        self.cuts = cuts
        self.partitions = partitions
        self.binning = binning
        self.rng = rng
        self.epsilon = epsilon
        self.correct = correct
        self.axes = axes
        self.missing = missing

    def fit(self, X: Any, y: Any = None) -> Self:
        """Draw the partitions, and remember the sets.

        Parameters
        ----------
        X : list, dict, array or Sets
            Samples of any sizes, each with a row for each point and the same columns. DataFrames are matched
            by their headers. A 2-D array has one set of numbers in each row.
        y : array_like, optional
            It is ignored, and is there for pipelines.

        Returns
        -------
        self
            The fitted transformer.

        Examples
        --------
        >>> import infotiles as it
        >>> it.HistogramDistances().fit([range(100), range(50, 120)]).n_sets_
        2
        """
        rows = _rows_of(X)
        pool = pooled(X if rows is None else rows, self.missing)
        settings = (self.cuts, self.partitions, self.binning, self.rng, self.epsilon, self.correct, self.axes)
        self._reference = Reference.of(pool, *settings)
        self._columns, self.n_sets_ = pool.columns, len(pool)
        for name in ("n_features_in_", "feature_names_in_"):
            self.__dict__.pop(name, None)
        if rows is not None:
            validate_data(self, X if is_frame(X) else rows, skip_check_array=True)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Measure each set's distance to each fitted one.

        Parameters
        ----------
        X : list, dict, array or Sets
            Sets of any sizes, whose points have the same columns as those of the fitted sets.

        Returns
        -------
        numpy.ndarray
            Distances from 0 to π, with a row for each set and a column for each fitted one.

        Examples
        --------
        >>> import infotiles as it
        >>> model = it.HistogramDistances(binning="uniform").fit([[0, 0, 0], [1, 1]])
        >>> model.transform([[1, 1, 1, 1]]).round(2)
        array([[3.14, 0.  ]])
        """
        check_is_fitted(self)
        # After a fit on a list of tables, a lone table is one set whose list was forgotten, and is refused.
        is_lone_table = is_frame(X) and not hasattr(self, "n_features_in_")
        rows = None if is_lone_table else _rows_of(X)
        pool = pooled(X if rows is None else rows, self.missing, self._columns, len(self._reference.codes))
        return self._reference.distances(pool)

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        """Fit on the sets, and measure the distances among them.

        Parameters
        ----------
        X : list, dict, array or Sets
            Samples of any sizes, each with a row for each point and the same columns. DataFrames are matched
            by their headers. A 2-D array has one set of numbers in each row.
        y : array_like, optional
            It is ignored, and is there for pipelines.

        Returns
        -------
        numpy.ndarray
            The symmetric matrix that `histogram_distances` gives.

        Examples
        --------
        >>> import infotiles as it
        >>> it.HistogramDistances(binning="uniform").fit_transform([[0, 0, 0], [1, 1]]).round(2)
        array([[0.  , 3.14],
               [3.14, 0.  ]])
        """
        return self.fit(X)._reference.distances()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.missing == "drop"
        return tags


class ImageDistances(_Distances):
    """Gives each image's distances to the fitted ones.

    It is `image_distances` as a scikit-learn transformer, for models with ``metric="precomputed"``. It takes
    a 3-D or 4-D array, or a list or dict of images.

    Parameters
    ----------
    features : {"intensity", "gabor"}, default "intensity"
        What is compared: "intensity" has a channel for each colour, and "gabor" the magnitudes of 40 filters,
        which see texture and orientation.
    cuts : int or "auto", default "auto"
        The number of random cuts on each axis of a partition. "auto" grows with the size of the images for
        intensity, and is 3 for Gabor channels.
    partitions : int or "auto", default "auto"
        The number of random partitions of each channel. "auto" is 30 for intensity, and 8 for Gabor channels.
    binning : {"auto", "quantile", "uniform"}, default "auto"
        Whether cuts are drawn at quantiles of all the images together, or uniformly over their range. "auto"
        is uniform for intensity, and quantiles for Gabor channels.
    rng : int, numpy.random.Generator or None, default 0
        The seed of the cuts. The same seed gives the same result, and None a fresh one.

    Attributes
    ----------
    n_sets_ : int
        The number of fitted images, and so of columns in the output.

    References
    ----------
    .. [1] The paper "Histogram-based embedding for learning on statistical manifolds".
    .. [2] Lades et al., 1993, for the Gabor filters.

    Examples
    --------
    >>> import numpy as np
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> from sklearn.pipeline import make_pipeline
    >>> import infotiles as it
    >>> dark, light = np.zeros((8, 8)), np.ones((8, 8))
    >>> model = make_pipeline(it.ImageDistances(), KNeighborsClassifier(1, metric="precomputed"))
    >>> model.fit([dark, light], ["night", "day"]).predict([0.9 * light]).tolist()
    ['day']
    """

    _usual: Range = UNBOUNDED  # For pickles that lack it.

    def __init__(
        self,
        features: str = "intensity",
        cuts: int | str = "auto",
        partitions: int | str = "auto",
        binning: str = "auto",
        rng: Seed = 0,
    ) -> None:
        self.features = features
        self.cuts = cuts
        self.partitions = partitions
        self.binning = binning
        self.rng = rng

    def fit(self, X: Any, y: Any = None) -> Self:
        """Draw the partitions, and remember the images.

        Parameters
        ----------
        X : list, dict, array or Sets
            The images, each of shape (rows, columns) or (rows, columns, colours). Their sizes may differ. One
            with a side above 128 pixels is shrunk to that.
        y : array_like, optional
            It is ignored, and is there for pipelines.

        Returns
        -------
        self
            The fitted transformer.

        Examples
        --------
        >>> import numpy as np
        >>> import infotiles as it
        >>> dark, light = np.zeros((8, 8)), np.ones((8, 8))
        >>> it.ImageDistances().fit([dark, light]).n_sets_
        2
        """
        images = prepared(X)
        self._usual = usual_range(images)
        self._colours, self.n_sets_ = max(image.shape[2] for image in images), len(images)
        settings = (self.features, self.cuts, self.partitions, self.binning, self.rng)
        self._references = list(image_references(images, *settings))
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Measure each image's distance to each fitted one.

        Parameters
        ----------
        X : list, dict, array or Sets
            Images as for `fit`, of any sizes.

        Returns
        -------
        numpy.ndarray
            Distances from 0 to π, with a row for each image and a column for each fitted one.

        Examples
        --------
        >>> import numpy as np
        >>> import infotiles as it
        >>> dark, light = np.zeros((8, 8)), np.ones((8, 8))
        >>> it.ImageDistances().fit([dark, light]).transform([light]).round(2)
        array([[3.14, 0.  ]])
        """
        check_is_fitted(self)
        pools = channel_pools(prepared(X, self._usual), self.features, self._colours)
        channels = zip(self._references, pools, strict=True)
        return mean_of(reference.distances(pool) for reference, pool in channels)

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        """Fit on the images, and measure the distances among them.

        Parameters
        ----------
        X : list, dict, array or Sets
            The images, each of shape (rows, columns) or (rows, columns, colours). Their sizes may differ. One
            with a side above 128 pixels is shrunk to that.
        y : array_like, optional
            It is ignored, and is there for pipelines.

        Returns
        -------
        numpy.ndarray
            The symmetric matrix that `image_distances` gives.

        Examples
        --------
        >>> import numpy as np
        >>> import infotiles as it
        >>> dark, light = np.zeros((8, 8)), np.ones((8, 8))
        >>> it.ImageDistances().fit_transform([dark, light]).round(2)
        array([[0.  , 3.14],
               [3.14, 0.  ]])
        """
        return mean_of(reference.distances() for reference in self.fit(X)._references)


def _rows_of(X: Any) -> np.ndarray | None:
    """A table of sets, one a row, checked as scikit-learn does. None for any other collection of sets."""
    if issparse(X):
        raise InputError("sparse input is not supported; give X.toarray()")
    if not hasattr(X, "__array__"):
        return None
    table = X if is_frame(X) else np.asarray(X)
    if len(table.shape) > 2 or (len(table.shape) == 1 and table.dtype == object):
        return None
    try:
        return check_array(table, dtype=np.float64, ensure_all_finite=False)
    except ValueError as error:
        raise InputError(str(error)) from error
