"""From users' array-likes to columns of floats."""

import datetime
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._support.errors import InputError
from .._support.hosting import claim_memory

MAX_COLUMNS = 1000
NUMBER_KINDS = {"floating", "integer", "mixed-integer-float", "decimal", "empty"}


@dataclass(frozen=True, eq=False)
class Column:
    side: str
    name: str
    values: np.ndarray
    """Floats, with NaN where a value is missing. Labels are numbered."""
    is_label: bool
    absent: np.ndarray | None = None
    """Which rows have no value, if any have none."""

    @property
    def present(self) -> np.ndarray:
        return self.values if self.absent is None else self.values[~self.absent]


@dataclass(frozen=True, eq=False)
class Table:
    """Columns that are converted when they are asked for."""

    side: str
    headers: Sequence[Hashable]
    rows: int
    cells: Callable[[int], np.ndarray | pd.Series]
    index: pd.Index | None = None
    """That of a pandas object. The rows of other tables have only their positions."""

    def name(self, at: int) -> str:
        header = self.headers[at]
        if isinstance(header, str):
            return header
        return self.side if len(self.headers) == 1 else f"{self.side}[{at}]"

    def column(self, at: int) -> Column:
        return as_column(self.side, self.name(at), self.cells(at))

    def columns(self) -> list[Column]:
        if not 0 < len(self.headers) <= MAX_COLUMNS:
            raise InputError(f"{self.side} has {len(self.headers)} columns; it needs from 1 to {MAX_COLUMNS}")
        size = self.rows * (120 + 20 * len(self.headers))
        claim_memory(size, f"an estimate from {self.rows:,} rows", "keep fewer rows")
        return [self.column(at) for at in range(len(self.headers))]


def as_table(side: str, data: Any) -> Table:
    if isinstance(data, np.ndarray) and data.ndim not in (1, 2):
        raise InputError(f"{side} must be one column or a table of columns, not of shape {data.shape}")
    if type(data) is np.ndarray and data.dtype.kind in "fiub":
        array = data[:, np.newaxis] if data.ndim == 1 else data
        return Table(side, range(array.shape[1]), len(array), lambda at: array[:, at])
    if isinstance(data, pd.Series):
        return Table(side, [0 if data.name is None else data.name], len(data), lambda _: data, data.index)
    # Known by name, because polars need not be installed.
    if type(data).__module__.startswith("polars.") and hasattr(data, "to_numpy"):
        series = data.get_columns() if hasattr(data, "get_columns") else [data]
        headers = [each.name or at for at, each in enumerate(series)]
        return Table(side, headers, len(data), lambda at: _from_polars(series[at]))
    if isinstance(data, list | tuple) and len({np.asarray(row, object).shape for row in data[:1000]}) > 1:
        raise InputError(f"the rows of {side} have unequal lengths")
    try:
        frame = pd.DataFrame(data, copy=False)
    except (TypeError, ValueError) as error:
        raise InputError(f"{side} must be one column or a table of columns of equal length") from error
    series = [each for _, each in frame.items()]
    index = frame.index if isinstance(data, pd.DataFrame) else None
    return Table(side, frame.columns, len(frame), series.__getitem__, index)


def as_column(side: str, name: str, cells: np.ndarray | pd.Series) -> Column:
    values, is_label = _as_floats(name, cells)
    if np.isfinite(values).all():
        return Column(side, name, values, is_label)
    if infinite := np.isinf(values).sum():
        raise InputError(f"{name} holds {infinite} infinite values")
    return Column(side, name, values, is_label, np.isnan(values))


def _from_polars(series: Any) -> pd.Series:
    if series.dtype.is_nested():
        raise InputError(f"{series.name} must hold numbers or labels, not {series.dtype}")
    return pd.Series(series.to_numpy(), copy=False)


def _as_floats(name: str, cells: np.ndarray | pd.Series) -> tuple[np.ndarray, bool]:
    """The values, and whether they number labels."""
    if isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "fiub":
        array = cells if isinstance(cells, np.ndarray) else cells.to_numpy()
        if array.dtype.kind in "iu" and len(array) and max(int(array.max()), -int(array.min())) > 2**53:
            # As floats, neighbouring values would become ties. Unsigned, the differences cannot overflow.
            array = (array - array.min()).astype(np.uint64)
        return np.require(array, float, ["C", "W"]), array.dtype.kind == "b"
    series = pd.Series(cells, copy=False)
    kind = pd.api.types.infer_dtype(series.dropna() if series.dtype == object else series)
    if kind in ("date", "datetime", "datetime64") and series.dtype.kind != "M":
        series = pd.to_datetime(series, utc=True, errors="coerce")
    elif kind in ("timedelta", "timedelta64"):
        series = pd.to_timedelta(series)
    elif kind == "time":
        return np.array([np.nan if pd.isna(time) else _seconds(time) for time in series]), False
    elif isinstance(series.dtype, pd.PeriodDtype):
        series = series.dt.to_timestamp()
    if series.dtype.kind in "mM":
        series = (series - series.min()).dt.total_seconds()
    elif kind == "complex":
        raise InputError(f"{name} holds complex numbers; give their two parts as two columns")
    elif kind not in NUMBER_KINDS:
        try:
            codes = pd.factorize(series)[0]
        except TypeError as error:
            raise InputError(f"{name} must hold numbers or labels: {error}") from error
        return np.where(codes < 0, np.nan, codes), True
    elif series.dtype.kind == "i" and series.count() and series.abs().max() > 2**53:
        series = series - series.min()
    return series.to_numpy(float, na_value=np.nan, copy=True), False


def _seconds(time: datetime.time) -> float:
    """Since midnight, in UTC if the time has an offset."""
    seconds = 3600 * time.hour + 60 * time.minute + time.second + time.microsecond / 1e6
    return (seconds - (time.utcoffset() or datetime.timedelta()).total_seconds()) % 86_400
