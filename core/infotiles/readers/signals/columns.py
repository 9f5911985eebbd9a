"""What a column of a table of signals looks like."""

import re

import numpy as np
import pandas as pd

from .recordings import LABEL_NAMES, key

# Columns that describe a signal rather than belong to it.
FACT_NAME = re.compile(
    r"(id|index|row|groups?|subject|speaker|patient|participant|session|trial|run|fold|split|load|recording"
    r"|user|person|series|sequence|rep(etition)?)(id|no|number)?"
)
# Names that a log gives to its labels, beside `LABEL_NAMES`.
STATE_NAME = re.compile(
    r"(label|class|act(ivity)?|action|state|stage|gesture|condition|annotation|behaviou?r|exercise|fault)"
    r"(id|name|label|code|type)?"
)
# Labels hold for at least this many lines on average, and numbers that are labels take few values.
SHORTEST_RUN = 8
MOST_CODES = 100


def has_header(table: pd.DataFrame) -> bool:
    return not all(name.isdigit() for name in table) or table.columns[0] == "0"


def variety(table: pd.DataFrame) -> int:
    """How many values a column of samples takes. Labels take far fewer."""
    return table.iloc[:, table.shape[1] // 2].nunique()


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def is_label_name(name: str) -> bool:
    """In a log, y is an axis."""
    return (key(name) in LABEL_NAMES and key(name) != "y") or bool(STATE_NAME.fullmatch(key(name)))


def run_starts(column: pd.Series) -> np.ndarray:
    """The lines at which a new value begins, from 0."""
    return np.flatnonzero(np.diff(pd.factorize(column)[0], prepend=-2))


def is_stepwise(column: pd.Series) -> bool:
    """Whether words, or whole numbers, stay the same for long stretches."""
    if is_numeric(column) and (column.dropna() % 1).any():
        return False
    return len(run_starts(column)) * SHORTEST_RUN <= len(column)


def label_candidates(table: pd.DataFrame, names: list[str]) -> list[str]:
    """Of those columns, the ones that look like a log's labels: words, or else codes at either end."""
    changing = [name for name in names if not FACT_NAME.fullmatch(key(name))]
    words = [name for name in changing if not is_numeric(table[name])]
    ends = list(dict.fromkeys(changing[:1] + changing[-1:])) if len(changing) > 1 else []
    for kind in (words, ends):
        if found := [
            n for n in kind if is_stepwise(table[n]) and 1 < table[n].nunique(dropna=False) <= MOST_CODES
        ]:
            return found
    return []
