"""From the steps of a search to the result that users see."""

from collections.abc import Sequence

import numpy as np

from .._support.errors import listed, warn
from ..estimates.cautions import is_serial
from ..estimates.variables import Variable
from ..partitions.ranking import levels
from .candidates import Candidates
from .models import Model
from .results import ColumnSelection
from .search import Search, Step

MAX_PICKS = 256
SERIAL = (
    "neighbouring rows resemble each other. If they are serially dependent, as in a time series, the floor "
    "is too low and the picks may be chance; use the changes from row to row, or lagged_information"
)


def _is_series(found: Candidates, steps: Sequence[Step], model: Model) -> bool:
    """Whether a pick, and what the picks leave untold, both have a memory, and not by mere sorting."""

    def has_memory(values: np.ndarray) -> bool:
        return is_serial(Variable(levels(values)[np.newaxis], ("",), np.zeros(len(values), np.int64)))

    target = levels(found.target.values)
    if np.count_nonzero(np.diff(target)) == target.max() and (found.target.is_label or _is_sorted(target)):
        return False
    picks = (
        found.columns[step.column] for step in steps if step.column is not None and step.gain > step.floor
    )
    return has_memory(model.residuals[0]) and any(has_memory(own.codes) for own in picks)


def _is_sorted(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def summary(found: Candidates, search: Search, steps: Sequence[Step], k: int | None) -> ColumnSelection:
    names, picks = found.names, steps[:-1]
    columns = tuple(names[step.column] for step in picks if step.column is not None)
    offers, floors = np.array([step.offers for step in steps]), np.array([step.floor for step in steps])
    gains = np.array([step.gain for step in picks])
    notes, cautions = list(found.remarks.notes), list(found.remarks.cautions)
    if weak := [name for name, step in zip(columns, picks, strict=True) if step.gain <= step.floor]:
        notes.append(f"{listed(weak)} gained no more than the best column does on shuffled data")
    if k is not None and len(picks) < k:
        cautions.append(f"{k} columns were asked for, but only {len(picks)} are on offer")
    if k is None and len(picks) == MAX_PICKS:
        notes.append(f"the search stopped at its limit of {MAX_PICKS} columns")
    if _is_series(found, steps, search.model):
        cautions.append(SERIAL)
    if (reach := search.pairs.reach) < len(names) - 1:
        notes.append(
            f"a pair was tried only if one of its columns was among the {reach:,} best by themselves"
        )
    warn(*cautions)
    return ColumnSelection(
        columns,
        gains,
        floors[:-1],
        tuple(None if step.partner is None else names[step.partner] for step in picks),
        tuple(tuple(names[at] for at in own) for own in _redundant(offers, floors)),
        tuple(names),
        offers,
        float(floors[-1]),
        found.set_aside,
        found.target.name,
        len(found.target.values),
        (*notes, *cautions),
    )


def _redundant(offers: np.ndarray, floors: np.ndarray) -> list[list[int]]:
    """For each pick, the columns that it left under the floor for good, and with under half of their best."""
    found: list[list[int]] = [[] for _ in floors[1:]]
    for at in np.argsort(-offers[0], kind="stable"):
        own = offers[:, at][~np.isnan(offers[:, at])]
        if (passes := own > floors[: len(own)]).any():
            last = np.flatnonzero(passes | (own > own.max() / 2))[-1]
            if last < len(own) - 1:
                found[last].append(at)
    return found
