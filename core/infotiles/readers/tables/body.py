"""The rows of data, without empty rows, repeats of the header, and footers."""

import re
from collections.abc import Collection
from itertools import islice

import pandas as pd

from ..._support.errors import warn
from .cells import CellSource, too_many_cells
from .layout import Layout
from .values import is_missing, is_value, kind_of, tidy

LONGEST_FOOTER = 30
SUMMARY = re.compile(r"(?i)(grand |sub)?(totals?|totale|sum|summe|gesamt|mean|average|median)\s*:?")


def data_rows(table: pd.DataFrame, source: CellSource, layout: Layout, name: str) -> pd.DataFrame:
    present = table.notna()
    empty_or_header = ~present.any(axis=1)
    named = [at for at, word in enumerate(layout.names) if word and at in table]
    # A repeat of the header makes a column of numbers into one of text.
    for at in [at for at in named if table[at].dtype.kind == "O"][:1]:
        empty_or_header |= table[at].isin([layout.names[at]])
    last = min(len(layout.names) or layout.width, layout.width) - 1
    is_whole = table.shape[1] == layout.width
    ragged = is_whole and present.iloc[:, last + 1 :].any(axis=1) | ~present[last]
    doubtful = set(table.index[empty_or_header | ragged].tolist())
    unwanted, short = [], {}
    for index, (line, cells) in enumerate(islice(source.records(), max(doubtful, default=-1) + 1)):
        if index not in doubtful:
            continue
        if not any(map(tidy, cells)) or (
            tidy(cells[0]) in layout.names[:1] and list(map(tidy, cells)) == layout.names
        ):
            unwanted.append(index)
        elif any(map(tidy, cells[last + 1 :])):
            raise too_many_cells(line)
        elif len(cells) <= last:
            short[index] = line
    table = table.drop(unwanted) if unwanted else table
    footer = _footer(table, layout, short) if is_whole else []
    if footer:
        words = tidy(table.loc[footer[0]].dropna().iloc[0])[:40]
        warn(f"{name}: left out the footer that begins {words!r}")
        table = table.iloc[: -len(footer)]
    if lines := [line for index, line in short.items() if index not in footer]:
        warn(f"{name}: absent cells count as missing in {len(lines):,} short rows, from line {lines[0]}")
    return table


def may_be_footer(cells: list[str]) -> bool:
    """Judged by the row alone."""
    filled = [tidy(cell) for cell in cells if not is_missing(tidy(cell))]
    return len(filled) <= max(1, len(cells) // 3) or bool(SUMMARY.fullmatch(filled[0]))


def _footer(table: pd.DataFrame, layout: Layout, short: Collection[int]) -> list[int]:
    """The last rows, if they are totals, or remarks that stand alone in their row."""
    tail = table.tail(min(LONGEST_FOOTER, len(table) - 1))
    used = int(table.head(LONGEST_FOOTER).notna().any().sum())
    footer: list[int] = []
    for index, row in zip(tail.index[::-1], tail.to_numpy(object)[::-1], strict=True):
        cells = {at: tidy(cell) for at, cell in enumerate(row) if pd.notna(cell) and tidy(cell)}
        if not cells:
            break
        at, first = next(iter(cells.items()))
        if is_value(first) or is_missing(first) or kind_of(first) in layout.shape.kinds.get(at, ()):
            break
        is_new = not table[at].iloc[: -len(footer) - 1].isin([row[at]]).any()
        is_total = SUMMARY.fullmatch(first) and len(cells) > 1
        is_remark = len(cells) <= max(1, used // 3) and (used > 1 or at in layout.shape.kinds)
        # A row's own name with nothing beside it is a row of missing values.
        is_apart = index in short or index - 1 not in table.index or " " in first or at in layout.shape.kinds
        if not (is_new and (is_total or (is_remark and is_apart))):
            break
        footer.insert(0, index)
    return footer
