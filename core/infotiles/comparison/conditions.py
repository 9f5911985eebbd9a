"""What one column must hold for a row to be in a region."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from .._support.errors import InputError, listed
from ..estimates.inputs import Table
from .cells import LABELS, as_numbers, in_words
from .pooling import name_of

MOST_NAMED = 20


@dataclass(frozen=True)
class Condition:
    """What one column must hold for a row to be in a `Region`. ``str`` gives it in words.

    Attributes
    ----------
    column : str or int
        The column's name, or its position if it has none.
    low, high : float, pandas.Timestamp, pandas.Timedelta, datetime.time or None
        A value must be above `low` and at most `high`. None is an open end.
    labels : tuple or None
        The labels that meet the condition, or None for a range. It is empty if only missing cells do.
    missing : bool
        Whether a missing cell meets the condition.

    Examples
    --------
    >>> import infotiles as it
    >>> condition = it.compare_samples([1, 2, 3] * 40, [1, 2] * 60).regions[0].conditions[0]
    >>> str(condition), condition.low, condition.high
    ('column 0 > 2', 2.0, None)
    """

    column: Hashable
    low: Any
    high: Any
    labels: tuple[Any, ...] | None
    missing: bool
    _place: int = field(default=0, repr=False, compare=False)
    _excluded: tuple[Any, ...] | None = field(default=None, repr=False)
    """The other labels, if they are the fewer. The words then name those."""

    def __str__(self) -> str:
        name = in_words(name_of(self.column))
        if self.labels == ():
            return f"{name} is missing"
        if self._excluded == () or (self.labels is None and self.low is None and self.high is None):
            return f"{name} is anything" if self.missing else f"{name} is not missing"
        if self._excluded:
            words = f"{name} {_among(self._excluded, '≠', 'not in')}"
        elif self.labels:
            words = f"{name} {_among(self.labels, '=', 'in')}"
        elif self.high is None:
            words = f"{name} > {in_words(self.low)}"
        else:
            words = f"{'' if self.low is None else f'{in_words(self.low)} < '}{name} ≤ {in_words(self.high)}"
        return f"({words} or missing)" if self.missing else words

    def _met_in(self, table: Table, by_position: bool) -> np.ndarray:
        headers, name = list(table.headers), name_of(self.column)
        if self.column not in headers and not (by_position and self._place < len(headers)):
            raise InputError(f"the table has no column {self.column!r}; its columns are {listed(headers)}")
        place = headers.index(self.column) if self.column in headers else self._place
        cells = pd.Series(table.cells(place), copy=False)
        if self._excluded is not None:
            met = ~cells.astype(object).isin(self._excluded).to_numpy()
        elif self.labels is not None:
            met = cells.astype(object).isin(self.labels).to_numpy()
        else:
            (values, kind), met = as_numbers(name, cells), np.ones(len(cells), bool)
            if kind == LABELS and cells.notna().any():
                raise InputError(f"{name} holds labels, but the condition is {self}")
            for end, holds in ((self.low, np.greater), (self.high, np.less_equal)):
                met &= True if end is None else holds(values, as_numbers(name, pd.Series([end]))[0])
        return np.where(cells.isna(), self.missing, met)


def _among(labels: tuple[Any, ...], one: str, several: str) -> str:
    if len(labels) == 1:
        return f"{one} {in_words(labels[0])}"
    shown = [repr(word) if "," in word else word for word in map(in_words, labels[:MOST_NAMED])]
    rest = f" and {len(labels) - MOST_NAMED:,} more" if len(labels) > MOST_NAMED else ""
    return f"{several} {{{', '.join(shown)}{rest}}}"
