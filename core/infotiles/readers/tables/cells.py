"""What delimited text and workbooks give: rows of cells, before anything is known of their header."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Protocol

import pandas as pd

from ..._support.errors import InputError
from ..._support.hosting import claim_memory
from .values import tidy

if TYPE_CHECKING:
    from .layout import Layout

MAX_BYTES = 500 * 10**6
MAX_ROWS = 10_000_000
MAX_COLUMNS = 100_000
MAX_CELLS = 100_000_000
HEAD_ROWS = 200
HEAD_CELLS = 50_000

Record = tuple[int, list[Any]]


class CellSource(Protocol):
    described: str
    likely_decimal: str | None

    def records(self) -> Iterator[Record]:
        """Each row's line number and cells."""

    def body(
        self, layout: "Layout", decimal: str | None, texts: list[int], wanted: list[int]
    ) -> pd.DataFrame:
        """The rows of data, indexed as in `records`. The columns in `texts` stay as written.

        Columns not `wanted` may be left out, but only of a table without short rows or a footer.
        """


def head_of(records: Iterator[Record]) -> dict[int, Record]:
    """The first rows that hold something, by their index."""
    head: dict[int, Record] = {}
    count = 0
    for index, (line, cells) in enumerate(records):
        require_size(1, len(cells))
        if any(map(tidy, cells)):
            head[index] = line, cells
            count += len(cells)
        if len(head) >= HEAD_ROWS or (count > HEAD_CELLS and len(head) >= 10):
            break
    return head


def require_size(rows: int, columns: int) -> None:
    for count, most, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > most:
            raise InputError(f"it has {count:,} {what}, which passes the limit of {most:,}")


def claim_for_reading(size: float) -> None:
    claim_memory(size, "reading it", "keep fewer rows or columns")


def too_many_cells(line: int) -> InputError:
    return InputError(
        f"line {line} has more cells than the header; put quotation marks around a cell that holds the "
        "separator, or set separator or header"
    )
