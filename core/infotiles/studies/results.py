"""A study's file, read back as curves against the size of the sample."""

from dataclasses import dataclass
from os import PathLike

import numpy as np
import pandas as pd

from .._support.checks import file_path
from .._support.errors import InputError, listed
from ..readers.tables.reading import table_for_choosing
from .curves import curves_frame

FORMAT_VERSION = 1
MAX_ROWS = 100_000
NUMBERS = ("tau", "n", "repeats", "truth", "mean", "variance", "low", "high", "format_version")


@dataclass(frozen=True, eq=False, repr=False)
class StudyCurves:
    """One distribution's results in a study, as `read_study` gives them.

    Attributes
    ----------
    curves : tuple of str
        The name of each curve: its method, with its τ if the study tried several.
    methods : tuple of str
        The method of each curve.
    sizes : numpy.ndarray
        The numbers of rows in the samples.
    truth : float
        The exact value, in nats.
    repeats : int
        The number of draws; the smallest, if the file's rows differ.
    mean : numpy.ndarray
        The mean estimate in nats, of shape (curves, sizes), with NaN where the file has no row.
    variance : numpy.ndarray
        The variance over the draws, laid out as `mean` is.
    taus : tuple of float
        The τ of each curve, or NaN if its method has none.
    scales : tuple of float
        Likewise, the scale of each curve's cell size. It is also NaN where the file states no single one.

    Examples
    --------
    >>> import tempfile
    >>> import infotiles as it
    >>> grid = {"methods": ["tsvq"], "distributions": ["normal"], "sizes": [50, 100]}
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     table = it.run_study(f"{folder}/study.csv", grid, repeats=5)
    ...     study = it.read_study(f"{folder}/study.csv")["normal(r=0.8)"]
    >>> study
    StudyCurves(5 draws of ('tsvq',), n from 50 to 100)
    """

    curves: tuple[str, ...]
    methods: tuple[str, ...]
    sizes: np.ndarray
    truth: float
    repeats: int
    mean: np.ndarray
    variance: np.ndarray
    _low: np.ndarray
    _high: np.ndarray
    taus: tuple[float, ...] = ()
    scales: tuple[float, ...] = ()

    @property
    def bias(self) -> np.ndarray:
        """The mean estimate less the true value, of shape (curves, sizes)."""
        return self.mean - self.truth

    def band(self) -> tuple[np.ndarray, np.ndarray]:
        """Give the limits that hold the middle 90% of the draws.

        Returns
        -------
        low, high : numpy.ndarray
            The limits in nats, each of shape (curves, sizes), with NaN where the file has no row.

        Examples
        --------
        >>> import tempfile
        >>> import infotiles as it
        >>> grid = {"methods": ["tsvq"], "distributions": ["normal"], "sizes": [50, 100]}
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     table = it.run_study(f"{folder}/study.csv", grid, repeats=5)
        ...     study = it.read_study(f"{folder}/study.csv")["normal(r=0.8)"]
        >>> low, high = study.band()
        >>> low.round(2), high.round(2)
        (array([[0.27, 0.32]]), array([[0.41, 0.41]]))
        """
        return self._low, self._high

    def to_frame(self) -> pd.DataFrame:
        """List the results in a table.

        Returns
        -------
        pandas.DataFrame
            A row for each curve and size: the draws' mean and variance, the true value, and the limits of
            their middle 90%.

        Examples
        --------
        >>> import tempfile
        >>> import infotiles as it
        >>> grid = {"methods": ["tsvq"], "distributions": ["normal"], "sizes": [50, 100]}
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     table = it.run_study(f"{folder}/study.csv", grid, repeats=5)
        ...     study = it.read_study(f"{folder}/study.csv")["normal(r=0.8)"]
        >>> study.to_frame()[["curve", "n", "draws"]]
          curve    n  draws
        0  tsvq   50      5
        1  tsvq  100      5
        """
        return curves_frame(self)

    def __repr__(self) -> str:
        return (
            f"StudyCurves({self.repeats} draws of {self.curves}, n from {self.sizes[0]} to {self.sizes[-1]})"
        )


def read_study(path: str | PathLike[str], *, content: bytes | None = None) -> dict[str, StudyCurves]:
    """Read the file that `run_study` wrote.

    Parameters
    ----------
    path : str or path-like
        The study's CSV file.
    content : bytes, optional
        The file's bytes, if you already hold them. Then `path` only names them.

    Returns
    -------
    dict of str to StudyCurves
        The results of each distribution, under a name such as "normal(r=0.8)".

    Examples
    --------
    >>> import tempfile
    >>> import infotiles as it
    >>> grid = {"methods": ["tsvq"], "distributions": ["normal"], "sizes": [50, 100]}
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     table = it.run_study(f"{folder}/study.csv", grid, repeats=5)
    ...     studies = it.read_study(f"{folder}/study.csv")
    >>> list(studies)
    ['normal(r=0.8)']
    """
    name = file_path(path).name
    table = table_for_choosing(path, content=content).rename(
        columns=lambda header: header.lower().replace(" ", "_")
    )
    if "format_version" in table and pd.to_numeric(table["format_version"], "coerce").max() > FORMAT_VERSION:
        raise InputError(f"{name} has a newer format than version {FORMAT_VERSION}; upgrade infotiles")
    if absent := [
        column for column in ("distribution", "method", *NUMBERS) if list(table).count(column) != 1
    ]:
        raise InputError(
            f"{name} is no file of `infotiles study`: it needs one column each of {listed(absent)}"
        )
    if not 0 < len(table) <= MAX_ROWS:
        raise InputError(f"{name} has {len(table):,} rows; a study has from 1 to {MAX_ROWS:,}")
    for column in NUMBERS:
        numbers = pd.to_numeric(table[column], "coerce").astype(float)
        allowed = np.isfinite(numbers) | (table[column].isna() & (column in ("tau", "variance")))
        if column in table.attrs["unclear"]:
            raise InputError(table.attrs["unclear"][column])
        if not allowed.all() or (column == "n" and not numbers.between(1, 1e15).all()):
            raise InputError(f"in {name}, every {column} must be a number{' from 1 up' * (column == 'n')}")
        table[column] = numbers
    if table[["distribution", "method"]].isna().any(axis=None):
        raise InputError(f"in {name}, every row needs a distribution and a method")
    table = table.astype({"distribution": str, "method": str})
    several = table.groupby("method")["tau"].transform("nunique") > 1
    table["curve"] = table["method"].where(~several, table["method"] + table["tau"].map(", τ = {:g}".format))
    if table.duplicated(["distribution", "curve", "n"]).any():
        raise InputError(f"{name} has two rows for one distribution, method, τ and n")
    return {str(source): _curves(name, rows) for source, rows in table.groupby("distribution", sort=False)}


def _curves(name: str, rows: pd.DataFrame) -> StudyCurves:
    methods = rows.groupby("curve", sort=False)["method"].first()
    if len(methods) * rows["n"].nunique() > 10 * MAX_ROWS:
        raise InputError(f"the curves in {name} share too few sizes to be drawn together")
    grid = rows.pivot(index="curve", columns="n", values=["mean", "variance", "low", "high"]).loc[
        methods.index
    ]
    mean, variance, low, high = (grid[key].to_numpy(float) for key in ("mean", "variance", "low", "high"))
    return StudyCurves(
        tuple(methods.index),
        tuple(methods),
        grid["mean"].columns.to_numpy(np.int64),
        float(rows["truth"].iloc[0]),
        int(rows["repeats"].min()),
        *(mean, variance, low, high),
        _setting(rows, "tau"),
        _setting(rows, "scale"),
    )


def _setting(rows: pd.DataFrame, column: str) -> tuple[float, ...]:
    """For each curve, the one number that its rows have in `column`, or else NaN."""
    given = rows[column] if list(rows).count(column) == 1 else pd.Series(np.nan, rows.index)
    by_curve = pd.to_numeric(given, "coerce").astype(float).groupby(rows["curve"], sort=False)
    return tuple(by_curve.first().where(by_curve.nunique(dropna=False) == 1).tolist())
