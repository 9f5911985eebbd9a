"""Where the table begins among the cells: below any comments, titles and header."""

import re
from dataclasses import dataclass
from itertools import dropwhile

from ..._support.errors import InputError, warn
from .cells import Record
from .header import are_units, find_header, names_in
from .shape import Shape
from .values import is_value, tidy


@dataclass(frozen=True)
class Layout:
    shape: Shape
    header: int
    """The header's line, or 0."""
    names: list[str]
    units: list[str]
    start: int
    """The index of the first row of data."""
    width: int


def find_layout(head: dict[int, Record], header: int | None, name: str) -> Layout:
    rows = {index: [tidy(cell) for cell in cells] for index, (_, cells) in head.items()}
    uncommented = [cells for cells in rows.values() if not re.match(r"[#%]( |$)", cells[0])]
    shape = Shape.of(uncommented or list(rows.values()))
    if header is None:
        top = find_header(rows, shape, name)
    else:
        top = next((index for index, (line, _) in head.items() if line == header), None)
        if header and top is None:
            raise InputError(f"line {header} is empty or too far down to be the header")
    body = [index for index in rows if (top is None or index > top) and not shape.is_comment(rows[index])]
    units: list[str] = []
    if top is None and header is None:
        body = list(dropwhile(lambda index: _is_worded_title(rows[index], shape), body))
    elif top is not None and body and _goes_on_with_header(rows[body[0]], shape, header is None):
        warn(f"{name}: skipped line {head[body[0]][0]}, which seems to go on with the header")
        units = rows[body.pop(0)]
    if not body:
        raise InputError("it has no rows of data")
    names = [] if top is None else names_in(rows[top], shape, is_first=top == 0)
    data = [rows[index] for index in body]
    # R leaves out the header's cell above its row names.
    if len(names) == shape.length - 1 and _has_row_names(data, shape.length):
        names = ["", *names]
    units = [cell.strip("[]()") for cell in units] if are_units(units) else []
    width = max(len(names), *map(len, data))
    return Layout(shape, 0 if top is None else head[top][0], names, units, body[0], width)


def _is_worded_title(cells: list[str], shape: Shape) -> bool:
    """A short row of values is data."""
    return shape.is_title(cells) and not all(map(is_value, filter(None, cells)))


def _goes_on_with_header(cells: list[str], shape: Shape, is_guessed: bool) -> bool:
    """One word under a header is more likely a fault in the data, unless it is a unit."""
    has_only_words = set(shape.fits(cells)) == {False}
    if set(filter(None, cells)) == {"-"}:
        return True
    return has_only_words and (are_units(cells) or (is_guessed and len(shape.kinds) > 1))


def _has_row_names(body: list[list[str]], length: int) -> bool:
    is_full = all(len(cells) == length for cells in body) and any(cells[-1] for cells in body)
    return is_full and len({cells[0] for cells in body}) == len(body)
