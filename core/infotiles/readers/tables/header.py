"""Which of the first rows names the columns."""

import re
from itertools import zip_longest

import numpy as np

from ..._support.errors import warn
from .shape import Shape, count_filled
from .values import MAJORITY, UNIT, kind_of

LONGEST_PREAMBLE = 3
YEAR = re.compile(r"(18|19|20)\d\d")
PLAIN_NUMBER = re.compile(r"-?\d+([.,]\d+)?")

Rows = dict[int, list[str]]


def find_header(rows: Rows, shape: Shape, name: str) -> int | None:
    """The header: a row of words above the data, or else a row of numbers, or else a comment."""
    wide = [index for index, cells in rows.items() if not shape.is_title(cells)]
    plain = [index for index in wide if not shape.is_comment(rows[index])]
    if not shape.kinds:
        full = [index for index in plain if any(rows[index][shape.filled - 1 :])] or wide
        if not _recurs(rows, full[0], name):
            return full[0]
        first = full[0]
    else:
        first = _first_data(rows, plain, shape)
        if above := [index for index in plain if index < first and not all(shape.fits(rows[index]))]:
            after_gap = [index for index in above[1:5] if index - 1 not in rows and index + 1 in rows]
            above = [index for index in above if index >= max(after_gap, default=0)]
            return max(above[:10], key=lambda index: count_filled(rows[index]))
        if first in rows and _numbers_name_columns([rows[i] for i in plain if i >= first], shape, name):
            return first
    comments = [
        index
        for index in wide
        if index < first and index not in plain and len(names_in(rows[index], shape, False)) == shape.length
    ]
    if len(comments) > 1 and are_units(names_in(rows[comments[-1]], shape, False)):
        del comments[-1]
    # Without a row of values, the first row is all that can be a header.
    return comments[-1] if comments else None if first in rows else wide[0]


def _first_data(rows: Rows, wide: list[int], shape: Shape) -> int:
    """The first row of values. A few lines such as "Exported,2024" do not count if a full header follows."""
    data = [index for index in wide if (fits := shape.fits(rows[index])) and all(fits)]
    if data and data[0] == wide[0] and kind_of(rows[data[0]][0]) == "word":
        for index in wide[1 : LONGEST_PREAMBLE + 1]:
            if (
                shape.fits(rows[index]) == [False] * len(shape.kinds)
                and count_filled(rows[index]) >= shape.filled
            ):
                data = [later for later in data if later > index]
                break
    return min(data, default=max(rows) + 1)


def _recurs(rows: Rows, first: int, name: str) -> bool:
    """Whether a row of words is data, because its words come again in their columns."""
    cells = rows[first]
    below = [other for index, other in rows.items() if index > first and (other != cells or len(cells) == 1)]
    again = [
        cell for cell, column in zip(cells, zip_longest(*below), strict=False) if cell and cell in column
    ]
    if 0 < len(again) <= MAJORITY * count_filled(cells):
        warn(f"{name}: {again[0][:40]!r} is both a name and a value; if there is no header, set header to 0")
    return len(again) > MAJORITY * count_filled(cells)


def _numbers_name_columns(rows: list[list[str]], shape: Shape, name: str) -> bool:
    """Whether a first row of numbers holds years, or a count or a scale, and is unlike the rows below."""
    places = [at for at in shape.kinds if at < len(rows[0]) and PLAIN_NUMBER.fullmatch(rows[0][at])]
    written = [rows[0][at] for at in places]
    counts = written == [str(number) for number in range(len(written))]
    if counts and len(written) > 1 and len(rows[0]) > 2 and count_filled(rows[0]) == len(written):
        return True  # As pandas heads unnamed columns.
    if len(rows) < 3 or not places or len(places) < len(shape.fits(rows[0])):
        return False
    cells = [[row[at] if at < len(row) else "" for at in places] for row in rows]
    values = np.array([[_leading_number(cell) for cell in row] for row in cells])
    first, below, steps = values[0], np.ma.masked_invalid(values[1:]), np.diff(values[0])
    is_scale = len(steps) > 1 and steps[0] != 0 and np.allclose(steps, steps[0], rtol=0.02)
    are_years = all(map(YEAR.fullmatch, written)) and ((steps > 0).all() or (steps < 0).all())
    # The times of a log, which start from 0, go on in the rows below.
    moves = np.diff(values[:3], axis=0)
    if (
        not (is_scale or are_years or (counts and len(written) > 1))
        or (np.isclose(moves[0], moves[1], rtol=0.02) & (moves[0] != 0)).any()
    ):
        return False
    is_far = (abs(first - below.mean(axis=0)) > 2 * np.ma.ptp(below, axis=0)).filled(True).mean() > MAJORITY
    is_rounder = (first % 1 == 0).all() and (below % 1 != 0).sum() > MAJORITY * below.count()
    if (is_far or is_rounder) and (not is_far or len(written) == 1):
        warn(f"{name}: took the first row's numbers for names; if they are data, set header to 0")
    return bool(is_far or is_rounder)


def _leading_number(cell: str) -> float:
    return float(found[0].replace(",", ".")) if (found := PLAIN_NUMBER.match(cell[:30])) else np.nan


def names_in(cells: list[str], shape: Shape, is_first: bool) -> list[str]:
    """Without the mark of a comment. In the first line, "% fat" is more likely a name."""
    if cells[0] in ("#", "%") and len(cells) > shape.length:
        return cells[1:]
    return [re.sub("^# " if is_first else "^[#%] ", "", cells[0]), *cells[1:]]


def are_units(cells: list[str]) -> bool:
    return sum(bool(UNIT.fullmatch(cell)) for cell in cells) > MAJORITY * count_filled(cells)
