"""Columns that name rows, and rows that are not independent draws."""

import numpy as np
import pandas as pd

from ..estimates.cautions import ties_beyond_rounding
from ..estimates.inputs import Column
from ..selection.identifiers import TIME, names_rows
from .cells import LABELS, NUMBERS
from .pooling import Names, Pooled

# IDs need not all differ, because some rows may be there twice.
DISTINCT = 0.9
# Measurements that are one step apart so often would also be tied about half as often.
EQUAL_STEPS = 20
ROWS_READ = 5000
# A row that is there more often is a common value, and not a copy.
MOST_COPIES = 20
CONVINCING = 3.5
REPEATED = (
    "about {:,} rows of {} repeat other rows of it. If they are duplicates, the p-values are too small; "
    "drop them"
)
SHARED = (
    "about {:,} rows are in both tables. If they are the same records, changes look smaller and the p-values "
    "are too large"
)


def is_id(column: Pooled, of_p: int) -> bool:
    """Whether it holds text or whole numbers that tell rows apart. Both tables may name the same subjects."""
    present = column.values[~np.isnan(column.values)]
    if column.kind not in (LABELS, NUMBERS) or 2 * len(present) <= len(column.values):
        return False
    # The first rows settle it for nearly every column.
    first = present[: min(ROWS_READ, of_p // 2)]
    if 20 * len(np.unique(first)) < len(first) or (present != present.round()).any():
        return False
    sides = [side[~np.isnan(side)] for side in np.split(column.values, [of_p])]
    distinct = [np.unique(side) for side in sides]
    ties = len(present) - sum(map(len, distinct))
    if column.kind == LABELS or 2 * ties > len(present):
        return ties <= (1 - DISTINCT) * len(present)
    named = [names_rows(Column("", column.name, own, False)) for own in (present, *sides)]
    if named[0] or all(named[1:]) or TIME.search(column.name.lower()):
        return named[0] or all(named[1:])
    both = np.union1d(*distinct)
    pooled_ties = len(present) - len(both)
    if not pooled_ties and np.ptp(both) < len(both):
        return True
    return (
        max(_commonest_step(distinct) - 10 * ties, _commonest_step([both]) - 10 * pooled_ties) >= EQUAL_STEPS
    )


def _commonest_step(runs: list[np.ndarray]) -> int:
    return int(
        np.unique(np.concatenate([np.diff(run) for run in runs]), return_counts=True)[1].max(initial=0)
    )


def row_cautions(columns: list[Pooled], of_p: int, names: Names) -> list[str]:
    """Equal rows that are mere ties fall in the two tables at random. Copies keep to one, or to one each."""
    if not columns:
        return []
    keys = np.zeros(len(columns[0].values), np.uint64)
    for column in columns:
        keys = pd.util.hash_array(keys) + np.nan_to_num(column.values + 0.0, nan=np.inf).view(np.uint64)
    groups = pd.factorize(keys)[0]
    sizes = np.bincount(groups)
    are_few = (sizes > 1) & (sizes <= MOST_COPIES)
    in_p, sizes = np.bincount(groups[:of_p], minlength=len(sizes))[are_few], sizes[are_few]
    share = of_p / len(keys)
    apart = share**sizes, (1 - share) ** sizes
    is_mixed, mixing = (in_p > 0) & (in_p < sizes), 1 - apart[0] - apart[1]
    found = []
    parts = slice(of_p), slice(of_p, None)
    for name, own, part, chance in zip(names, (in_p, sizes - in_p), parts, apart, strict=True):
        copies = int((sizes[own == sizes] - 1).sum())
        # Tables that truly differ keep their ties apart too, but seldom nearly all of them.
        are_apart = _exceeds(own == sizes, chance) and is_mixed.sum() < mixing.sum() / 4
        if are_apart and copies >= len(keys[part]) / 100 and not _is_only_rounded(columns, part, copies):
            found.append(REPEATED.format(copies, name))
    shared = int(np.minimum(in_p, sizes - in_p).sum())
    if _exceeds(is_mixed, mixing) and shared >= min(of_p, len(keys) - of_p) / 100:
        found.append(SHARED.format(shared))
    return found


def _is_only_rounded(columns: list[Pooled], rows: slice, copies: int) -> bool:
    if len(columns) > 1 or columns[0].kind == LABELS:
        return False
    values = columns[0].values[rows]
    beyond = ties_beyond_rounding(*np.unique(values[~np.isnan(values)], return_counts=True))
    return beyond < max(copies / 2, len(values) / 10)


def _exceeds(events: np.ndarray, chances: np.ndarray) -> bool:
    return bool(events.sum() - chances.sum() > CONVINCING * np.sqrt(chances @ (1 - chances)) + 1)
