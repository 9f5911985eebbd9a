"""From users' collections of sets to one checked array."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._support.checks import one_of, real_array
from .._support.errors import InputError, listed, warn
from .._support.hosting import claim_memory
from ..containers.sets import MAX_SETS

MAX_COLUMNS = 1000


@dataclass(frozen=True, eq=False)
class Pool:
    """Sets one after another: set i is `points[:, starts[i]:starts[i + 1]]`, with a row for each axis."""

    points: np.ndarray
    starts: np.ndarray
    columns: tuple[str, ...] | None = None
    """The axes' names, if the sets had any."""

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.starts)

    def __len__(self) -> int:
        return len(self.starts) - 1


def is_frame(given: Any) -> bool:
    """Of pandas or of polars, which is known by name because it need not be installed."""
    is_polars = type(given).__module__.startswith("polars.") and hasattr(given, "get_columns")
    return is_polars or isinstance(given, pd.DataFrame)


def members(collection: Any, what: str) -> dict[str, Any]:
    """The items of a list, array or mapping, each under the words that name it in a message."""
    if isinstance(collection, Mapping):
        named = {f"{what} {str(name)!r}": item for name, item in collection.items()}
    elif isinstance(collection, Iterable) and not (
        isinstance(collection, str | bytes) or is_frame(collection)
    ):
        named = {f"{what} {number}": item for number, item in enumerate(collection)}
    else:
        raise InputError(f"give a list or a dict of {what}s, not a {type(collection).__name__}")
    if not 0 < len(named) <= MAX_SETS:
        raise InputError(f"there are {len(named):,} {what}s; give from 1 to {MAX_SETS:,}")
    return named


def pooled(sets: Any, missing: str = "raise", columns: tuple[str, ...] | None = None, width: int = 0) -> Pool:
    """Tables with headers are matched by them. `columns` and `width` are those of earlier sets."""
    one_of("missing", missing, ("raise", "drop"))
    tables, dropped = [], 0
    for name, given in members(sets, "set").items():
        if is_frame(given):
            columns, given = _by_header(name, given, columns)
        table = real_array(name, given)
        if table.ndim not in (1, 2):
            raise InputError(f"{name} must have a row for each point, not shape {table.shape}")
        if not table.size:
            raise InputError(f"{name} is empty")
        table = table.reshape(len(table), -1)
        width = width or table.shape[1]
        if table.shape[1] != width:
            raise InputError(f"{name} has {table.shape[1]} columns, and the other sets have {width}")
        if width > MAX_COLUMNS:
            raise InputError(f"{name} has {width:,} columns; the limit is {MAX_COLUMNS:,}")
        tables.append(_complete(name, table, missing))
        dropped += len(table) - len(tables[-1])
    if dropped:
        warn(f"dropped {dropped:,} rows with missing values")
    starts = np.cumsum([0, *map(len, tables)])
    claim_memory(
        10 * tables[0].shape[1] * starts[-1], f"comparing {starts[-1]:,} rows", "use fewer rows or columns"
    )
    points = np.empty((tables[0].shape[1], starts[-1]))
    np.concatenate([table.T for table in tables], axis=1, out=points)
    return Pool(points, starts, columns)


def _by_header(name: str, table: Any, columns: tuple[str, ...] | None) -> tuple[tuple[str, ...], np.ndarray]:
    if not isinstance(table, pd.DataFrame):
        table = pd.DataFrame(
            {
                each.name: each.to_list() if each.dtype.is_nested() else each.to_numpy()
                for each in table.get_columns()
            }
        )
    own = tuple(map(str, table.columns))
    columns = columns or own
    if differing := sorted(set(own) ^ set(columns)):
        raise InputError(f"the columns of {name} differ from the other sets' in {listed(differing)}")
    table = table if own == columns else table.iloc[:, [own.index(column) for column in columns]]
    try:
        return columns, table.to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        text = table.select_dtypes(exclude=["number", "bool"]).columns
        raise InputError(f"in {name}, {listed(text)} must hold numbers") from error


def _complete(name: str, table: np.ndarray, missing: str) -> np.ndarray:
    if np.isfinite(table).all():
        return table
    if np.isinf(table).any():
        raise InputError(f"{name} holds infinite values")
    absent = np.isnan(table).any(axis=1)
    if absent.all():
        raise InputError(f"{name} has a missing value (NaN) in every row")
    if missing == "raise":
        raise InputError(f"{name} has {absent.sum()} rows with NaN; missing='drop' leaves them out")
    return table[~absent]
