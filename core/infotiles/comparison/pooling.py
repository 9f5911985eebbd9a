"""From two tables to the columns that they share, each with the rows of both."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from .._support.errors import InputError, listed
from ..estimates.inputs import MAX_COLUMNS, Table, as_table
from ..estimates.precision import on_one_scale
from ..estimates.sides import Remarks
from ..estimates.variables import MIN_ROWS
from .bins import common_labels, round_edges
from .cells import DATES, LABELS, NUMBERS, ZONED_DATES, as_numbers

Names = tuple[str, str]


@dataclass(frozen=True, eq=False)
class Pooled:
    """One column of P's rows and then Q's."""

    header: Hashable
    place: int
    """Its position in P."""
    kind: str
    values: np.ndarray
    """Floats, with NaN where a cell is missing. Labels are numbered."""
    codes: np.ndarray
    """Each row's bin, in a byte. Missing cells have the code `bins`."""
    bins: int
    edges: np.ndarray = field(default_factory=lambda: np.empty(0))
    """For numbers, the upper end of each bin but the last."""
    roughness: np.ndarray = field(default_factory=lambda: np.empty(0))
    """For each edge, 0 if it is among the roundest, and more for each finer step."""
    labels: np.ndarray = field(default_factory=lambda: np.empty(0, object))
    label_bins: np.ndarray = field(default_factory=lambda: np.empty(0, int))

    @property
    def name(self) -> str:
        return name_of(self.header)

    def counts(self, rows: slice | np.ndarray) -> np.ndarray:
        """In each bin, and last of the missing cells."""
        return np.bincount(self.codes[rows], minlength=self.bins + 1)


def name_of(header: Hashable) -> str:
    return header if isinstance(header, str) else f"column {header}"


def sides_of(names: Names) -> Names:
    """As the subjects of a sentence. "9% in March" needs a preposition that "March has 3 rows" does not."""
    p, q = (
        name.removeprefix("in ").replace("where ", "the side where ", name.startswith("where "))
        for name in names
    )
    return p, q


def matched(p: Any, q: Any, names: Names, remarks: Remarks) -> tuple[Table, Table, list[tuple[int, int]]]:
    """The tables, and the places in each of the columns that they share."""
    first, second = tables = as_table(names[0], p), as_table(names[1], q)
    for table in tables:
        if not 0 < len(table.headers) <= MAX_COLUMNS:
            raise InputError(
                f"{table.side} has {len(table.headers)} columns; it needs from 1 to {MAX_COLUMNS}"
            )
        if repeated := [header for header, count in Counter(table.headers).items() if count > 1]:
            raise InputError(f"{table.side} has more than one column named {listed(repeated)}")
        if table.rows < MIN_ROWS:
            raise InputError(
                f"{table.side} has only {table.rows} rows of {listed(table.headers)}; a comparison needs at "
                f"least {MIN_ROWS} in each table"
            )
    widths = len(first.headers), len(second.headers)
    if is_positional(p, first) or is_positional(q, second):
        if widths[0] != widths[1]:
            raise InputError(
                f"columns without names are matched by position, but {names[0]} has {widths[0]} and "
                f"{names[1]} has {widths[1]}"
            )
        return first, second, [(at, at) for at in range(widths[0])]
    places = {header: at for at, header in enumerate(second.headers)}
    shared = [(at, places[header]) for at, header in enumerate(first.headers) if header in places]
    if not shared:
        raise InputError(
            f"the tables have no column in common: {names[0]} has {listed(first.headers)}, and {names[1]} "
            f"has {listed(second.headers)}"
        )
    for table, used in zip(tables, map(set, zip(*shared, strict=True)), strict=True):
        if alone := [header for at, header in enumerate(table.headers) if at not in used]:
            remarks.notes.append(f"only {table.side} has {listed(alone, 30)}, which could not be compared")
    return first, second, shared


def pooled_columns(
    first: Table, second: Table, shared: list[tuple[int, int]], remarks: Remarks
) -> Iterator[Pooled]:
    for in_p, in_q in shared:
        header = second.headers[in_q] if first.headers[in_p] == in_p == in_q else first.headers[in_p]
        name, cells = name_of(header), [first.cells(in_p), second.cells(in_q)]
        read = [as_numbers(name, each) for each in cells]
        kinds = [kind for values, kind in read if not np.isnan(values).all()] or [NUMBERS]
        if set(kinds) == {DATES, ZONED_DATES}:
            remarks.notes.append(f"{name} has a time zone in only one table, and the other was taken as UTC")
            kinds = [ZONED_DATES]
        if set(kinds) == {LABELS} or (set(kinds) == {LABELS, NUMBERS} and all(map(_holds_numbers, cells))):
            yield _of_labels(header, in_p, cells)
        elif len(set(kinds)) > 1:
            remarks.cautions.append(
                f"{name} was set aside, because it holds {kinds[0]} in {first.side} and {kinds[1]} in "
                f"{second.side}"
            )
        else:
            stored = np.concatenate([values for values, _ in read])
            meant = stored
            if kinds[0] == NUMBERS:
                meant, cautions = on_one_scale(name, stored, first.rows, [each.dtype for each in cells])
                remarks.cautions += [_with_sides(each, first.side, second.side) for each in cautions]
            edges, roughness = round_edges(stored, meant, kinds[0])
            codes = np.where(np.isnan(stored), len(edges) + 1, np.searchsorted(edges, stored))
            yield Pooled(
                header, in_p, kinds[0], meant, codes.astype(np.uint8), len(edges) + 1, edges, roughness
            )


def is_positional(data: Any, table: Table) -> bool:
    """Arrays, lists and lone columns. A lone column's name is no reason to refuse it."""
    is_series = isinstance(data, pd.Series) or type(data).__name__ == "Series"
    return is_series or list(table.headers) == list(range(len(table.headers)))


def _holds_numbers(cells: Any) -> bool:
    """Categories and truth values in one table may be plain numbers in the other."""
    return all(
        isinstance(cell, int | float | np.number | np.bool_) for cell in pd.Series(cells).dropna().unique()
    )


def _of_labels(header: Hashable, place: int, cells: list[Any]) -> Pooled:
    own = [pd.factorize(pd.Series(each, copy=False)) for each in cells]
    places, labels = pd.factorize(np.concatenate([np.asarray(found, object) for _, found in own]))
    renumbered = np.split(places, [len(own[0][1])])
    numbers = np.concatenate([np.append(new, -1)[old] for new, (old, _) in zip(renumbered, own, strict=True)])
    label_bins = common_labels(numbers[numbers >= 0])
    bins = int(label_bins.max()) + 1
    codes, values = (
        np.append(label_bins, bins).astype(np.uint8)[numbers],
        np.where(numbers < 0, np.nan, numbers),
    )
    return Pooled(header, place, LABELS, values, codes, bins, labels=labels, label_bins=label_bins)


def _with_sides(caution: str, p: str, q: str) -> str:
    """With the tables' own names."""
    caution = caution.replace(" in p but not in q,", f" in {p} but not in {q},")
    return caution.replace(" in q but not in p,", f" in {q} but not in {p},")
