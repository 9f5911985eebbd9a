"""Many estimates at once: all pairs of a table's columns, or each column against a target."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from .._support.checks import one_of
from .._support.errors import InputError, listed, warn
from .._support.threads import serial_algebra, slices, thread_map
from .information import Estimator
from .inputs import MAX_COLUMNS, Column, Table, as_column, as_table
from .normalising import most_information
from .result import NATS_PER_UNIT, normalised
from .sides import (
    MISSING,
    Discrete,
    Labels,
    Remarks,
    UnusableColumnError,
    aligned,
    as_variable,
    judged_sides,
    named_labels,
)
from .variables import Variable, nothing

MAX_WARNINGS = 10
# A thread's task has about this many rows over all its pairs, which repays handing it out.
ROWS_PER_TASK = 10_000


def pairwise_information(
    table: ArrayLike,
    method: str = "auto",
    *,
    unit: str = "nats",
    missing: str = "raise",
    discrete: Discrete = None,
    workers: int | None = None,
    normalise: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """Estimate the mutual information of each two columns of a table.

    Parameters
    ----------
    table : array_like
        A DataFrame, a dict of columns or a 2-D array, with 2 to 1,000 columns of numbers or labels.
    method : str, default "auto"
        Any method of `mutual_information`.
    unit : {"nats", "bits"}, default "nats"
        The unit of the result. One bit is ln 2 = 0.693 nats.
    missing : {"raise", "drop", "class"}, default "raise"
        Whether a missing value (NaN) is an error, each pair uses the rows that are complete in its two
        columns, or being missing counts as a class.
    discrete : bool, str or collection of str, optional
        Which numeric columns are really labels: True for all, False for none, or their names. By default they
        are judged as in `mutual_information`.
    workers : int, optional
        The number of local threads. By default there is one for each usable core.
    normalise : bool, default False
        Whether to give `Estimate.normalised`, from 0 to 1, in place of nats or bits. Between numbers it
        magnifies noise: 0.005 nats become 0.1.
    **options
        Further arguments of `mutual_information`, but for `given`.

    Returns
    -------
    pandas.DataFrame
        A square, symmetric table with NaN on its diagonal. A pair that cannot be estimated is NaN too, with a
        DataWarning.

    Examples
    --------
    >>> import infotiles as it
    >>> table = {"a": list("abab" * 25), "b": list("xyxy" * 25), "c": list("ppqq" * 25)}
    >>> it.pairwise_information(table, "tsvq", unit="bits")
         a    b    c
    a  NaN  1.0  0.0
    b  1.0  NaN  0.0
    c  0.0  0.0  NaN
    """
    if sparse.issparse(table):
        raise InputError("table is sparse; give table.toarray()")
    source = as_table("table", table)
    if not 2 <= (width := len(source.headers)) <= MAX_COLUMNS:
        raise InputError(f"table has {width:,} columns; it needs from 2 to {MAX_COLUMNS:,}")
    if "given" in options:
        raise InputError("pairwise_information has no option 'given'; use mutual_information for each pair")
    names = [str(header) for header in source.headers]
    pairs = _Pairs(method, normalise, options | {"unit": unit, "missing": missing})
    labels = named_labels(pairs.estimator.discrete(discrete), names)
    if options:
        # A mistake in the arguments must be an error, and not a table of NaN.
        trial = np.random.default_rng(0).random((2, 1, np.clip(source.rows, 100, 2000)))
        pairs.estimator.find(*(replace(nothing(each.size), numbers=each, names=("",)) for each in trial))
    columns, faults = {}, {}
    for at, name in enumerate(names):
        try:
            columns[at] = _filled(as_column(name, name, source.cells(at)))
        except InputError as error:
            faults[at] = error
    if missing == "raise" and (gaps := [each.name for each in columns.values() if each.absent is not None]):
        raise InputError(
            f"values are missing (NaN) in {listed(gaps)}; missing='drop' leaves their rows out, and "
            "missing='class' counts them as a class"
        )
    sides = {}
    for at, column in columns.items():
        try:
            sides[at] = pairs.side([column], labels)
        except InputError as error:
            faults[at] = error

    def estimate(pair: tuple[int, int]) -> tuple[float, Sequence[str]]:
        if fault := faults.get(pair[0]) or faults.get(pair[1]):
            return np.nan, [f"no estimate, as {fault}"]
        try:
            return pairs.value([sides[pair[0]], sides[pair[1]]], labels)
        except InputError as error:
            return np.nan, [f"no estimate, as {error}"]

    places = list(combinations(range(width), 2))
    values, messages = zip(*_in_batches(estimate, places, source.rows, workers), strict=True)
    # Scarce columns and failures first, so that no other warnings crowd them out.
    order = np.argsort(~np.isnan(values), kind="stable")
    _warn_once_each(
        [(names[at], sides[at].cautions) for at in sorted(sides, key=lambda at: sides[at].variable.rows)]
        + [(" and ".join(names[each] for each in places[at]), messages[at]) for at in order if messages[at]]
    )
    matrix = np.full((width, width), np.nan)
    above = np.triu_indices(width, 1)
    matrix[above] = matrix.T[above] = values
    return pd.DataFrame(matrix, source.headers, source.headers)


def information_scores(
    X: ArrayLike,
    y: ArrayLike,
    method: str = "auto",
    *,
    discrete: Discrete = None,
    workers: int | None = None,
    normalise: bool = False,
    **options: Any,
) -> np.ndarray:
    """Estimate the mutual information of each column of X with y.

    This is a score function for scikit-learn's `SelectKBest`.

    Parameters
    ----------
    X : array_like
        An array, a DataFrame or a sparse matrix, with a row for each observation and a column for each
        feature.
    y : array_like
        The target of each row: a class or a number. If it has the pandas index of `X` in another order, it
        is aligned with `X`.
    method : str, default "auto"
        Any method of `mutual_information`.
    discrete : bool, str or collection of str, optional
        Which numeric columns are really labels: True for all, False for none, "x" for all those of `X`, or
        their names. Many classes that are coded as numbers need ``discrete="y"``. By default they are judged
        as in `mutual_information`.
    workers : int, optional
        The number of local threads. By default there is one for each usable core.
    normalise : bool, default False
        Whether to give `Estimate.normalised`, from 0 to 1, in place of nats or bits. Between numbers it
        magnifies noise: 0.005 nats become 0.1.
    **options
        Further arguments of `mutual_information`.

    Returns
    -------
    numpy.ndarray
        A score for each column, in nats unless `unit` or `normalise` is given. A column that is empty or
        names the rows scores 0, with a DataWarning.

    Examples
    --------
    >>> import numpy as np
    >>> from sklearn.feature_selection import SelectKBest
    >>> import infotiles as it
    >>> X = np.random.default_rng(0).normal(size=(200, 3))
    >>> SelectKBest(it.information_scores, k=1).fit(X, abs(X[:, 2]) > 1).get_support()
    array([False, False,  True])
    """
    given = options.pop("given", None)
    pairs, remarks = _Pairs(method, normalise, options, has_given=given is not None), Remarks()
    others = {"y": y} | ({} if given is None else {"given": given})
    features, *tables = aligned([feature_table(X), *(as_table(*side) for side in others.items())], remarks)
    names = [name if isinstance(name, str) else f"X[{at}]" for at, name in enumerate(features.headers)]
    if not names:
        raise InputError("X has no columns")
    labels = named_labels(pairs.estimator.discrete(discrete), ["x", *others, *names])
    target, *condition = (pairs.side(table.columns(), labels) for table in tables)
    unusable = {}

    def estimate(at: int) -> tuple[float, Sequence[str]]:
        try:
            side = pairs.side([_filled(as_column("x", names[at], features.cells(at)))], labels)
            value, cautions = pairs.value([side, target, *condition], labels)
        except UnusableColumnError as error:
            unusable[at] = error
            return 0.0, [f"the score is 0, as {error}"]
        return value, [*side.cautions, *cautions]

    values, messages = zip(*_in_batches(estimate, range(len(names)), features.rows, workers), strict=True)
    if len(unusable) == len(names):
        raise unusable[0]
    warn(*remarks.cautions, *(caution for side in (target, *condition) for caution in side.cautions))
    # Unusable columns first, so that no other warnings crowd them out.
    order = sorted(range(len(names)), key=lambda at: at not in unusable)
    _warn_once_each([(names[at], messages[at]) for at in order])
    return np.array(values)


class _Side(NamedTuple):
    columns: Sequence[Column]
    variable: Variable
    """On the rows that it has. It remembers its ranks and scores from one pair to the next."""
    cautions: Sequence[str]


class _Pairs:
    """The value of `mutual_information` for pairs of sides, each of which is prepared once."""

    def __init__(
        self, method: str, normalise: bool, options: dict[str, Any], has_given: bool = False
    ) -> None:
        options = dict(options)
        unit, rng = options.pop("unit", "nats"), options.pop("rng", 0)
        self._missing = one_of("missing", options.pop("missing", "raise"), MISSING)
        self.estimator = Estimator(method, unit, rng, options, has_given=has_given)
        self._normalise, self._nats_per_unit = normalise, NATS_PER_UNIT[unit]

    def side(self, columns: Sequence[Column], labels: Labels) -> _Side:
        remarks = Remarks()
        (judged,) = judged_sides([columns], self._missing, labels, remarks)
        return _Side(columns, as_variable(judged), remarks.cautions)

    def value(self, sides: Sequence[_Side], labels: Labels) -> tuple[float, Sequence[str]]:
        """With its cautions, but for those that a side has of its own."""
        variables, cautions = [side.variable for side in sides], []
        if any(side.variable.rows < len(side.columns[0].values) for side in sides):
            remarks = Remarks()
            judged = judged_sides([side.columns for side in sides], self._missing, labels, remarks)
            variables = [as_variable(columns) for columns in judged]
            cautions = [] if any(side.cautions for side in sides) else remarks.cautions
        found = self.estimator.find(*variables)
        nats = max(0.0, float(found.value))
        if self._normalise:
            return normalised(nats, most_information(variables, found, self.estimator.find)), [
                *cautions,
                *found.cautions,
            ]
        return nats / self._nats_per_unit, [*cautions, *found.cautions]


def feature_table(X: Any) -> Table:
    if not sparse.issparse(X):
        return as_table("X", X)
    matrix = sparse.csc_array(X)
    return Table("X", range(matrix.shape[1]), matrix.shape[0], lambda at: matrix[:, [at]].toarray().ravel())


def _filled(column: Column) -> Column:
    if column.absent is not None and column.absent.all():
        raise UnusableColumnError(f"{column.name} is empty")
    return column


def _in_batches(
    estimate: Callable[[Any], Any], items: Sequence[Any], rows: int, workers: int | None
) -> list[Any]:
    batches = slices(len(items), max(1, ROWS_PER_TASK // max(rows, 1)))
    # Entered once here, it costs the tasks nothing.
    with serial_algebra:
        done = thread_map(lambda batch: [estimate(item) for item in items[batch]], batches, workers)
    return [result for batch in done for result in batch]


def _warn_once_each(found: Sequence[tuple[str, Sequence[str]]]) -> None:
    subjects: dict[str, list[str]] = {}
    for subject, messages in found:
        for message in messages:
            subjects.setdefault(message, []).append(subject)
    lines = [f"for {listed(names, 3)}: {message}" for message, names in subjects.items()]
    warn(*lines[:MAX_WARNINGS])
    if len(lines) > MAX_WARNINGS:
        warn(f"{len(lines) - MAX_WARNINGS} more warnings; mutual_information gives those of one pair")
