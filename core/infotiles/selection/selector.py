"""Choosing a table's columns, as a scikit-learn selector."""

from collections.abc import Callable, Collection
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from .._support.checks import Seed, generator, whole_number
from .._support.errors import InputError
from .._support.threads import serial_algebra
from ..estimates.sides import Discrete
from .candidates import candidates
from .models import ClassModel, NumberModel
from .search import Search
from .summary import MAX_PICKS, summary


class InformationSelector(SelectorMixin, BaseEstimator):
    """A scikit-learn selector that adds columns by what each tells about the target beyond those before it.

    It skips copies, and finds columns that change only a spread and pairs that work only together. Columns
    may hold numbers, labels or times, with missing cells. Those that name the rows are set aside.

    Parameters
    ----------
    k : int or "auto", default "auto"
        How many columns to pick, up to 256. "auto" stops when the best remaining gain is no better than the
        best on shuffled data, and so may pick none.
    discrete : bool, str or collection of str, optional
        Which numeric columns are really labels: True for all, False for none, "x" for those of `X`, "y" for
        the target, or their names. By default a target is a label if it has few values, or if they are
        consecutive whole numbers of which none is rare.
    keep : str or collection of str, optional
        Numeric columns that stay on offer although they look like IDs.
    rng : int or numpy.random.Generator, default 0
        The seed of the shuffles.

    Attributes
    ----------
    selection_ : ColumnSelection
        The picks in order, with their gains and the columns that each made redundant.
    n_features_in_ : int
        The number of columns of `X`.
    feature_names_in_ : numpy.ndarray
        Their headers, only if `X` was a DataFrame with text headers that all differ.

    Examples
    --------
    >>> import infotiles as it
    >>> table = it.datasets.planted_columns()
    >>> selector = it.InformationSelector().fit(table.drop(columns="harvest"), table["harvest"])
    >>> selector.get_feature_names_out().tolist()
    ['rain', 'soil', 'temperature', 'seed', 'sowing', 'compost']
    """

    def __init__(
        self,
        k: int | str = "auto",
        *,
        discrete: Discrete = None,
        keep: str | Collection[str] | None = None,
        rng: Seed = 0,
    ) -> None:
        self.k = k
        self.discrete = discrete
        self.keep = keep
        self.rng = rng

    def fit(self, X: Any, y: Any, *, progress: Callable[[str, float], object] | None = None) -> Self:
        """Pick the columns.

        Parameters
        ----------
        X : array_like
            A DataFrame, an array or a sparse matrix, with a row for each observation.
        y : array_like
            The target of each row: a label or a number. Rows in which it is missing are left out.
        progress : callable, optional
            It is called as ``progress(stage, share)`` before each pick, and may raise to stop the work.

        Returns
        -------
        self
            The fitted selector.

        Examples
        --------
        >>> import numpy as np
        >>> import infotiles as it
        >>> X = np.random.default_rng(0).normal(size=(500, 6))
        >>> it.InformationSelector().fit(X, X[:, 1] * X[:, 4] > 0).get_support(indices=True)
        array([1, 4])
        """
        is_auto = isinstance(self.k, str) and self.k == "auto"
        most = MAX_PICKS if is_auto else whole_number("k, unless it is 'auto',", self.k, 1, MAX_PICKS)
        if y is None:
            raise InputError("InformationSelector requires y to be passed, but the target y is None")
        rng, tell = generator(self.rng), progress or (lambda *_: None)
        X, y = _as_table(X), y if hasattr(y, "__len__") or sparse.issparse(y) else np.asarray(y)
        tell("Reading the columns", 0.0)
        with serial_algebra:
            found = candidates(X, y, self.discrete, self.keep, rng)
            values, seed = found.target.values, int(rng.integers(2**32))
            model = ClassModel(values) if found.target.is_label else NumberModel(values, seed)
            search = Search(found.columns, model, rng)
            steps = search.steps(
                most,
                not is_auto,
                lambda done: tell("Picking columns", done / (done + 4 if is_auto else most + 1)),
            )
        self._check_columns(X, reset=True)
        self.selection_ = summary(found, search, steps, None if is_auto else most)
        self._places = [found.places[step.column] for step in steps if step.column is not None]
        return self

    def transform(self, X: Any) -> Any:
        """Keep the picked columns, in the order that they have in the table.

        Parameters
        ----------
        X : array_like
            A table with the columns that `fit` saw.

        Returns
        -------
        numpy.ndarray
            Their cells, unchanged. After ``set_output(transform="pandas")`` it is a DataFrame, and a sparse
            matrix stays sparse.

        Examples
        --------
        >>> import infotiles as it
        >>> table = it.datasets.planted_columns(500)
        >>> X, y = table.drop(columns="harvest"), table["harvest"]
        >>> it.InformationSelector(2).fit(X, y).transform(X).shape
        (500, 2)
        """
        support, X = self.get_support(indices=True), _as_table(X)
        self._check_columns(X, reset=False)
        if not hasattr(X, "columns"):
            return X[:, support]
        kept = X.iloc[:, support] if isinstance(X, pd.DataFrame) else X[:, support.tolist()]
        wanted = getattr(self, "_sklearn_output_config", {}).get(
            "transform", get_config()["transform_output"]
        )
        return kept if wanted != "default" else kept.to_numpy().reshape(len(X), len(support))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        tags.input_tags.string = tags.input_tags.categorical = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self._places)

    def _check_columns(self, X: Any, reset: bool) -> None:
        if isinstance(X, pd.DataFrame) and not (X.columns.is_unique and X.columns.inferred_type == "string"):
            # scikit-learn refuses such headers, so only their number counts.
            X = np.empty((0, X.shape[1]))
        try:
            validate_data(self, X, reset=reset, skip_check_array=True)
        except ValueError as error:
            raise InputError(str(error)) from error


def _as_table(X: Any) -> Any:
    if hasattr(X, "columns"):
        return X
    try:
        if isinstance(X, dict) and not sparse.issparse(X):
            return pd.DataFrame(X)
        if isinstance(X, list | tuple) and np.asarray(X).dtype.kind in "US":
            # NumPy would turn the numbers among the text into text.
            X = np.array(X, object)
        return check_array(X, accept_sparse="csr", dtype=None, ensure_all_finite=False)
    except ValueError as error:
        raise InputError(f"X must be a table of rows and columns: {error}") from error
