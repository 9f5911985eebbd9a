"""From tables to sets of points: which column names the sets, and which columns and rows count."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..._support.errors import InputError, listed, warn
from ..signals.recordings import LABEL_NAMES, key
from ..tables.reading import column_named
from ..tables.values import DATE

SET_NAMES = {*LABEL_NAMES, "set", "setid", "dataset", "group", "sample", "subject", "run", "batch"}
# Fewer rows may rise by one through chance.
SHORTEST_COUNT = 5


def naming_column(name: str, table: pd.DataFrame) -> str:
    """The one column that could name the sets. Whole numbers count if named so, or if no words do."""
    repeating = [column for column in table if 1 < table[column].nunique() <= len(table) / 2]
    whole = [
        column for column in repeating if _is_numeric(table[column]) and not (table[column] % 1 > 0).any()
    ]
    words = [
        column
        for column in repeating
        if not _is_numeric(table[column]) and not _is_unclear_number(table, column)
    ]
    likely = [*words, *(column for column in whole if key(column) in SET_NAMES)] or whole
    if not likely:
        raise InputError(
            f"no column of {name} seems to name its sets; set by to one of {listed(table, 20)}, or give a "
            "folder with a table for each set"
        )
    if len(likely) > 1:
        raise InputError(
            f"several columns of {name} could name the sets; set by to one of {listed(likely, 20)}"
        )
    warn(f"took the column {likely[0]!r} to name the sets; set by to choose another")
    return likely[0]


def points_of(
    tables: Mapping[str, pd.DataFrame], wanted: Sequence[str]
) -> tuple[list[str], list[np.ndarray]]:
    """The columns to compare, and their numbers in each table, with NaN where one is missing."""
    first_name, first = next(iter(tables.items()))
    columns = list(first)
    if wanted:
        # A text is a list with commas, unless it is the name of a column.
        names = [part for text in wanted for part in ([text] if text in first else text.split(","))]
        columns = list(dict.fromkeys(_named(first_name, first, name) for name in names))
    aligned = {
        name: _aligned(name, table, columns, first_name, bool(wanted)) for name, table in tables.items()
    }

    if not wanted:
        for reason, test in [("with no numbers", _has_no_numbers), ("that count the rows", _counts_rows)]:
            useless = [column for column in columns if all(test(table[column]) for table in aligned.values())]
            if len(useless) == len(columns) and test is _has_no_numbers:
                raise InputError(f"{first_name} has no column of numbers to compare")
            if 0 < len(useless) < len(columns):
                warn(f"left out columns {reason}: {listed(useless)}")
                columns = [column for column in columns if column not in useless]
    _check_units(tables, columns)
    for name, table in aligned.items():
        for column in columns:
            if not _is_numeric(table[column]) and table[column].notna().any():
                raise InputError(f"in {name}, the column {column!r} must hold numbers")
    return columns, [table[columns].to_numpy(float, na_value=np.nan) for table in aligned.values()]


def complete(sets: Mapping[str, np.ndarray], columns: list[str]) -> tuple[list[str], list[np.ndarray]]:
    """Without rows that miss a value, and without columns that never change."""
    kept = []
    for name, points in sets.items():
        if (endless := np.isinf(points).any(axis=0)).any():
            raise InputError(f"the set {name!r} has an infinite value in {columns[endless.argmax()]!r}")
        absent = np.isnan(points)
        kept.append(points[~absent.any(axis=1)])
        if not len(kept[-1]):
            raise InputError(
                f"the set {name!r} is empty, since each of its rows misses a value, most often in "
                f"{columns[absent.sum(axis=0).argmax()]!r}; remove the set, or choose other columns"
            )
    total = sum(map(len, sets.values()))
    if dropped := total - sum(map(len, kept)):
        warn(f"dropped {dropped:,} of {total:,} rows for missing values")
    varies = np.any([(points != kept[0][0]).any(axis=0) for points in kept], axis=0)
    if not varies.any():
        raise InputError("every column is constant, so no set differs from another")
    if not varies.all():
        warn(f"left out columns that are constant: {listed(np.array(columns)[~varies])}")
    return np.array(columns)[varies].tolist(), [points[:, varies] for points in kept]


def _aligned(name: str, table: pd.DataFrame, columns: list[str], first: str, is_chosen: bool) -> pd.DataFrame:
    """The table's `columns`, whatever their order and letter case in it."""
    if not is_chosen:
        differing = {column.casefold() for column in table} ^ {column.casefold() for column in columns}
        if differing:
            named = [column for column in (*columns, *table) if column.casefold() in differing]
            raise InputError(
                f"the columns of {name} differ from those of {first} in {listed(named)}; set columns to "
                "those that all share"
            )
    own = [_named(name, table, column) for column in columns]
    for column in own:
        if _is_unclear_number(table, column):
            raise InputError(table.attrs["unclear"][column])
    return table[own].set_axis(columns, axis=1)


def _check_units(tables: Mapping[str, pd.DataFrame], columns: list[str]) -> None:
    used = {column.casefold() for column in columns}
    seen: dict[str, tuple[str, str]] = {}
    for name, table in tables.items():
        for column, unit in table.attrs.get("units", {}).items():
            first, usual = seen.setdefault(column.casefold(), (name, unit))
            if unit != usual and column.casefold() in used:
                raise InputError(
                    f"{column!r} is in {usual!r} in {first}, but in {unit!r} in {name}; convert it, or set "
                    "columns to the others"
                )


def _named(name: str, table: pd.DataFrame, column: str) -> str:
    try:
        return column_named(column, table.columns)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def _is_unclear_number(table: pd.DataFrame, column: str) -> bool:
    """Dates are left out however they are read, so a doubt about them does no harm."""
    return column in table.attrs["unclear"] and not DATE.fullmatch(table[column].dropna().iloc[0])


def _has_no_numbers(column: pd.Series) -> bool:
    return not _is_numeric(column) or bool(column.isna().all())


def _counts_rows(column: pd.Series) -> bool:
    return len(column) >= SHORTEST_COUNT and column.dtype.kind == "i" and bool((np.diff(column) == 1).all())
