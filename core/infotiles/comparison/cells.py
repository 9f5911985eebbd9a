"""A column's cells as numbers on a scale that does not depend on the table, and back."""

import datetime
from typing import Any

import numpy as np
import pandas as pd

from ..estimates.inputs import as_column

LABELS, NUMBERS, DATES, ZONED_DATES = "labels", "numbers", "dates", "dates with a time zone"
DURATIONS, TIMES = "durations", "times of day"
EPOCH = pd.Timestamp(0, unit="s", tz="UTC")


def as_numbers(name: str, cells: Any) -> tuple[np.ndarray, str]:
    """The values, with NaN for missing ones, and their kind. Times are in seconds, and dates since 1970."""
    column, series = as_column("", name, cells), pd.Series(cells, copy=False)
    if column.is_label or not len(column.present):
        return column.values, LABELS if column.is_label else NUMBERS
    first = series.iloc[np.argmax(~np.isnan(column.values))]
    if isinstance(first, datetime.date | np.datetime64 | pd.Period):
        series = series.dt.to_timestamp() if isinstance(series.dtype, pd.PeriodDtype) else series
        dates = pd.to_datetime(series, utc=True, errors="coerce")
        return _seconds(dates - EPOCH), ZONED_DATES if getattr(first, "tzinfo", None) else DATES
    if isinstance(first, datetime.timedelta | np.timedelta64):
        return _seconds(pd.to_timedelta(series)), DURATIONS
    if isinstance(first, datetime.time):
        return column.values, TIMES
    if series.dtype.kind not in "iu" or column.present.max() == series.max():
        return column.values, NUMBERS
    # `as_column` counts very large whole numbers from their least. Those that floats would tie are codes.
    values = series.to_numpy(float, na_value=np.nan)
    return values, LABELS if 2 * pd.Series(values).nunique() <= series.nunique() else NUMBERS


def as_cell(number: float, kind: str) -> Any:
    """The value that `as_numbers` turns into `number`."""
    if kind == NUMBERS:
        return float(number)
    span = pd.Timedelta(np.timedelta64(round(number * 1e6), "us"))
    if kind == DURATIONS:
        return span
    moment = EPOCH + span
    return moment if kind == ZONED_DATES else moment.time() if kind == TIMES else moment.tz_localize(None)


def in_words(cell: Any) -> str:
    """A threshold or a label, with no digit lost."""
    if isinstance(cell, float):
        if cell.is_integer() and abs(cell) < 1e15:
            # Years have no comma.
            return f"{int(cell):,}" if abs(cell) >= 10_000 else str(int(cell))
        return repr(float(cell))
    if isinstance(cell, pd.Timestamp):
        return str(cell).replace("+00:00", " UTC").removesuffix(" 00:00:00")
    text = str(cell).removesuffix(" 00:00:00") if isinstance(cell, pd.Timedelta) else str(cell)
    return text if text and text.isprintable() and text == text.strip() else repr(text)


def _seconds(spans: pd.Series) -> np.ndarray:
    return spans.dt.total_seconds().to_numpy(float, na_value=np.nan)
