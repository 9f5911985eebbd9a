"""Any column of a table along an axis from 0 to 1: numbers and dates on a line, and labels in lanes."""

from typing import Any

import numpy as np
import pandas as pd
from bokeh.models import CustomJSTickFormatter, FixedTicker

from ..style import literal
from .words import cell_words, date_marks, duration_marks, is_clocked, tick_words

MAX_LANES = 12
# A lane's points are spread over this much of it.
SPREAD = 0.7
MISSING_WIDTH = 0.1
# So much of each tail is drawn at the edge, where it cannot squeeze the rest.
TAIL = 0.002

Span = tuple[float, float]


class Lanes:
    """The commonest values, one lane for all others, and one for missing cells."""

    def __init__(self, values: pd.Series, first: tuple[Any, ...], unit: str = "") -> None:
        """The values in `first` get a lane however rare they are."""
        common = dict.fromkeys([*first[: MAX_LANES // 2], *values.value_counts().index])
        self._values = sorted([*common][:MAX_LANES], key=None if is_ordered(values) else str)
        names = [cell_words(each, unit) for each in self._values]
        self._others = len(names)
        names += ["(others)"] * (len(common) > MAX_LANES) + ["(missing)"] * bool(values.hasnans)
        self._count = len(names)
        self.ticks = {(at + 0.5) / self._count: name for at, name in enumerate(names)}

    def place(self, values: pd.Series, rng: np.random.Generator) -> np.ndarray:
        return (self._lanes(values) + 0.5 + SPREAD * (rng.random(len(values)) - 0.5)) / self._count

    def spans(self, values: pd.Series, meets: np.ndarray, low: Any, high: Any) -> list[Span]:
        """The lanes in which most of the `values` meet a condition."""
        shares = pd.Series(meets).groupby(self._lanes(values)).mean()
        edges = np.flatnonzero(np.diff(np.isin(range(-1, self._count + 1), shares.index[shares > 0.5])))
        return [(start / self._count, end / self._count) for start, end in edges.reshape(-1, 2)]

    def _lanes(self, values: pd.Series) -> np.ndarray:
        lanes = pd.Index(self._values, dtype=object).get_indexer(values.astype(object))
        return np.where(values.isna(), self._count - 1, np.where(lanes < 0, self._others, lanes))


class Line:
    """Missing cells have a lane before its start."""

    def __init__(self, values: pd.Series, unit: str = "", tail: float = TAIL) -> None:
        low, high = values.quantile([tail, 1 - tail])
        self._low, self._high = (low, high) if high > low else (values.min(), values.max())
        self._start = MISSING_WIDTH if values.hasnans else 0
        marks = _marks(self._low, self._high, unit)
        self.ticks = {float(self._along(mark)): words for mark, words in marks.items()}
        if self._start:
            self.ticks = {at: name for at, name in self.ticks.items() if at > 2.2 * MISSING_WIDTH}
            self.ticks[MISSING_WIDTH / 2] = "(missing)"

    def place(self, values: pd.Series, rng: np.random.Generator) -> np.ndarray:
        gaps = MISSING_WIDTH * (0.5 + SPREAD * (rng.random(len(values)) - 0.5))
        return np.where(values.isna(), gaps, self._along(values.fillna(self._low)))

    def spans(self, values: pd.Series, meets: np.ndarray, low: Any, high: Any) -> list[Span]:
        """The stretch from `low` to `high`, and the missing cells' lane if they meet the condition too."""
        absent = values.isna().to_numpy()
        ends = self._start if low is None else self._along(low), 1 if high is None else self._along(high)
        return [(0.0, MISSING_WIDTH)] * bool(meets[absent].any()) + [ends] * bool(meets[~absent].any())

    def _along(self, value: Any) -> Any:
        share = np.clip(np.asarray((value - self._low) / (self._high - self._low), float), 0, 1)
        return self._start + (1 - self._start) * (0.02 + 0.96 * share)


def is_ordered(values: pd.Series) -> bool:
    return values.dtype.kind in "iufmM"


def axis_of(values: pd.Series, labels: tuple[Any, ...] | None, unit: str = "") -> Lanes | Line:
    """`labels` are those that a condition names."""
    is_line = is_ordered(values) and not labels and values.nunique() > MAX_LANES
    return Line(values, unit) if is_line else Lanes(values, labels or (), unit)


def title_of(name: Any, unit: str, ticks: dict[float, str]) -> str:
    if unit == "s" and any(":" in words or "day" in words for words in ticks.values()):
        unit = "h:mm:ss" * any(":" in words for words in ticks.values())
    return f"{name} ({unit})" if unit else str(name)


def label_axis(axis: Any, title: str, ticks: dict[float, str]) -> None:
    places = {"places": sorted(ticks), "names": [tick_words(ticks[at]) for at in sorted(ticks)]}
    # The tag tells `name_ticks` that these are not its plain numbers.
    formatter = CustomJSTickFormatter(
        code="return names[places.indexOf(tick)] ?? ''", args=places, tags=[None]
    )
    axis.update(axis_label=literal(title), ticker=FixedTicker(ticks=sorted(ticks)), formatter=formatter)


def _marks(low: Any, high: Any, unit: str) -> dict[Any, str]:
    """A few round values between two, and their words."""
    if isinstance(low, pd.Timestamp):
        return date_marks(low, high)
    if isinstance(low, pd.Timedelta):
        marks = duration_marks(low.total_seconds(), high.total_seconds())
        return {pd.Timedelta(seconds=mark): words for mark, words in marks.items()}
    if is_clocked(low, high, unit):
        return duration_marks(low, high)
    power = 10 ** np.floor(np.log10((high - low) / 5))
    step = next(factor * power for factor in (1, 2, 5, 10) if 5 * factor * power >= high - low)
    steps = np.arange(np.ceil(low / step), np.floor(high / step) + 1)
    return {mark: f"{mark:{',' if abs(mark) >= 10_000 else ''}.12g}" for mark in step * steps + 0.0}
