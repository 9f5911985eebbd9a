"""Columns that name rows and measure nothing."""

import re

import numpy as np

from ..estimates.inputs import Column

# With fewer rows, measurements are often all different.
MIN_ROWS = 20
ID = re.compile(r"(.* )?(p|u|uu|gu|row|user|customer|order|patient|subject|item|record|case|sample)?id|id .*")
COUNTER = re.compile(r"(.* )?(no|nr|num|number|key|code|serial)|(row |record )?(index|idx|order)|row|unnamed")
TIME = re.compile(
    r"\b(t|time|timestamp|date|epoch|step|age|yr|(year|quarter|month|week|day|hour|minute|second)s?)\b"
)


def names_rows(column: Column) -> bool:
    """Labels that all differ; or whole numbers that differ, and are headed like an ID or count the rows."""
    values = column.present
    if not column.is_label and (len(values) < MIN_ROWS or (values != np.rint(values)).any()):
        return False
    distinct = len(np.unique(values))
    if column.is_label:
        return distinct == len(values) > len(column.values) / 2
    words = " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", column.name)).lower()
    if ID.fullmatch(words):
        return distinct > len(values) / 2
    if distinct < len(values) or TIME.search(words):
        return False
    # Measurements that lay so close together would have ties. A fold of a table has gaps in its count.
    return bool(COUNTER.fullmatch(words) or np.ptp(values) < 1.5 * len(values))
