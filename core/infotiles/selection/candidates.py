"""From a user's table and target to the columns that are on offer."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from .._support.checks import several
from .._support.errors import InputError, listed
from .._support.hosting import claim_memory
from ..estimates.inputs import Column, Table, as_column, as_table
from ..estimates.pairwise import feature_table
from ..estimates.sides import Discrete, Remarks, aligned, few_values, named_labels
from ..partitions.ranking import levels
from .coding import MAX_LABELS, Coded, coded, common_labels
from .identifiers import names_rows

MIN_ROWS = 10
MAX_COLUMNS = 50_000
MAX_CELLS = 100_000_000
MAX_CLASSES = 100
# Of a longer table a sample is used, which is smaller if there are more than ten classes.
MAX_ROWS = 200_000


@dataclass(frozen=True, eq=False)
class Candidates:
    names: list[str]
    places: list[int]
    """In the user's table."""
    columns: list[Coded]
    set_aside: dict[str, str]
    target: Column
    """With no gaps. Classes are numbered from the commonest down."""
    remarks: Remarks


def candidates(X: Any, y: Any, discrete: Discrete, keep: Any, rng: np.random.Generator) -> Candidates:
    remarks = Remarks()
    if sparse.issparse(y):
        raise InputError("y is sparse; give one dense column")
    table, of_target = aligned([feature_table(X), as_table("y", y)], remarks)
    _check_sizes(table, of_target)
    names = _distinct_names(table)
    labels = named_labels(discrete, ["x", "y", of_target.name(0), *names])
    kept = set() if keep is None else set(map(str, several(keep)))
    if unknown := kept - set(names):
        raise InputError(f"keep names {listed(sorted(unknown))}, but the columns are {listed(names)}")

    def read(source: Table, at: int, side: str, name: str) -> Column:
        column = as_column(side, name, source.cells(at))
        is_named = bool(labels & {side, name} if isinstance(labels, set) else labels)
        return replace(column, is_label=column.is_label or is_named)

    target = read(of_target, 0, "y", of_target.name(0))
    rows = _usable_rows(table, target, remarks)
    target = _judged_target(_on(target, rows), labels is not False, remarks)
    most = MAX_ROWS * 10 // max(10, int(target.values.max()) + 1 if target.is_label else 0)
    if len(rows) > most:
        remarks.notes.append(f"a random {most:,} of the {len(rows):,} rows were used")
        sample = np.sort(rng.choice(len(rows), most, replace=False))
        rows, target = rows[sample], _judged_target(_on(target, sample), False, Remarks())

    found, set_aside, crowded = {}, {}, []
    for at, name in enumerate(names):
        column = _on(read(table, at, "x", name), rows)
        if reason := _fault(column, name in kept):
            set_aside[name] = reason
        elif not (own := coded(column)).width:
            set_aside[name] = "its labels are too rare to learn from"
        else:
            found[at] = own
            crowded += [name] * (own.width == MAX_LABELS - 1)
    if not found:
        reasons = "; ".join(f"{name}: {reason}" for name, reason in list(set_aside.items())[:3])
        raise InputError(f"no column can tell anything about {target.name} ({reasons})")
    if crowded:
        remarks.notes.append(
            f"in {listed(crowded)}, all but the {MAX_LABELS - 1} commonest labels count as one"
        )
    return Candidates([names[at] for at in found], [*found], [*found.values()], set_aside, target, remarks)


def _check_sizes(table: Table, of_target: Table) -> None:
    width = len(table.headers)
    if len(of_target.headers) != 1:
        raise InputError(f"y must be one column, not {len(of_target.headers)}")
    if not 0 < width <= MAX_COLUMNS:
        raise InputError(f"X has {width:,} columns; it needs from 1 to {MAX_COLUMNS:,}")
    if width * min(table.rows, MAX_ROWS) > MAX_CELLS:
        raise InputError(f"X has {table.rows:,} rows of {width:,} columns; the limit is {MAX_CELLS:,} cells")
    size = 24 * width * min(table.rows, MAX_ROWS)
    claim_memory(size, f"choosing among {width:,} columns", "keep fewer rows or columns")


def _distinct_names(table: Table) -> list[str]:
    """Unnamed columns are called as scikit-learn calls them, and a repeated name gets its column's place."""
    names = [header if isinstance(header, str) else f"x{at}" for at, header in enumerate(table.headers)]
    counts = Counter(names)
    return [name if counts[name] == 1 else f"{name}[{at}]" for at, name in enumerate(names)]


def _on(column: Column, rows: np.ndarray) -> Column:
    if len(rows) == len(column.values):
        return column
    absent = None if column.absent is None or not column.absent[rows].any() else column.absent[rows]
    return replace(column, values=column.values[rows], absent=absent)


def _usable_rows(table: Table, target: Column, remarks: Remarks) -> np.ndarray:
    rows = np.flatnonzero(~np.isnan(target.values))
    if len(rows) < MIN_ROWS:
        raise InputError(
            f"{target.name} has a value in only {len(rows)} rows (n_samples = {len(rows)}); "
            f"choosing columns needs at least {MIN_ROWS}"
        )
    if len(rows) < table.rows:
        remarks.notes.append(
            f"dropped {table.rows - len(rows):,} of {table.rows:,} rows with no {target.name}"
        )
    firsts = _without_duplicates(table, target, rows)
    if len(firsts) < len(rows):
        remarks.cautions.append(
            f"{len(rows) - len(firsts):,} of {len(rows):,} rows are copies of other rows. They were left "
            "out, since they would make chance look like information"
        )
    return firsts


def _without_duplicates(table: Table, target: Column, rows: np.ndarray) -> np.ndarray:
    """Equal rows are duplicates if the columns have too many values for chance to make so many."""
    groups, chance = levels(target.values[rows]), []
    for at in range(len(table.headers)):
        column = _on(table.column(at), rows)
        if column.absent is None and names_rows(column):
            continue
        own = levels(np.nan_to_num(column.values, nan=np.inf))
        groups = levels(groups * len(rows) + own)
        if groups.max() + 1 > 0.98 * len(rows):
            return rows
        chance.append(own)
    firsts = np.sort(np.unique(groups, return_index=True)[1])
    # Coarse columns give equal rows by themselves, and then some rows are far commoner than others.
    is_fine = any(own.max() + 1 > max(2 * MIN_ROWS, len(firsts) / 2) for own in chance)
    varied = sum(own.max() + 1 > np.sqrt(len(firsts)) for own in chance)
    return rows[firsts] if is_fine and varied > 1 else rows


def _judged_target(target: Column, may_guess: bool, remarks: Remarks) -> Column:
    values = target.values
    counts = np.bincount(levels(values))
    if len(counts) == 1:
        raise InputError(f"{target.name} is constant (one class), so no column can tell anything about it")
    # A count or an age has rare values at its ends, and numbered classes have none.
    are_even = len(counts) <= MAX_CLASSES and counts.min() >= max(3, counts.mean() / 4)
    is_numbered = are_even and np.ptp(values) == len(counts) - 1
    if not (target.is_label or (may_guess and (is_numbered or few_values(values) is not None))):
        return target
    classes = common_labels(values, MAX_CLASSES, 2)
    if not classes.any():
        raise InputError(f"every class of {target.name} has one member; it names rows, not classes")
    if pooled := len(counts) - classes.max() - 1:
        remarks.cautions.append(f"the {pooled + 1:,} rarest classes of {target.name} count as one")
    return replace(target, values=classes, is_label=True)


def _fault(column: Column, is_kept: bool) -> str | None:
    present = column.present
    if not len(present):
        return "it is empty"
    if column.absent is None and present.min() == present.max():
        return "it is constant"
    return "it names the rows" if not is_kept and names_rows(column) else None
