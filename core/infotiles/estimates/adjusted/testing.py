"""The test of independence with conditions, with memory, or with both."""

import numpy as np

from ..._support.errors import InputError, listed
from ..._support.threads import serial_algebra
from ..normals import less_class_means
from ..variables import Variable
from .conditions import Conditions, shares
from .features import Features, features_of
from .local import groups_of, local_scores
from .memory import memory_cautions
from .serial import Surrogates

LEAST_ROWS = 20
MAX_ROWS = 1_000_000
MAX_SIDE_COLUMNS = 10
MAX_CONDITIONS = 50
ALONE = (
    "{:.0%} of the rows have no other row with the same labels in the conditions, so the test can find "
    "little; merge rare classes, or use fewer conditions"
)
UNFITTED = (
    "the conditions bear on both sides in more detail than the rows can follow, so the p-value may be too "
    "small; use fewer conditions or more rows"
)


def adjusted_scores(
    x: Variable, y: Variable, given: Variable, serial: bool, count: int, chance: np.random.Generator
) -> tuple[float, np.ndarray, tuple[str, ...]] | None:
    """The statistic, its values on `count` surrogates, and cautions. None if a side has nothing to test."""
    _check_sizes(x, y, given)
    with serial_algebra:
        conditions = Conditions(given, [x, y])
        if x.rows - len(conditions.sizes) < LEAST_ROWS / 2:
            raise InputError("hardly any two rows have the same labels in given; use fewer conditions")
        alone = np.count_nonzero(conditions.sizes == 1) / x.rows
        cautions = [ALONE.format(alone)] if alone > 0.5 else []
        first, second = features_of(x, conditions), features_of(y, conditions, crossed=True)
        if first is None or second is None:
            return None
        if serial:
            observed, null, _ = Surrogates(second, conditions, count, chance).scores([first])[0]
            cautions += memory_cautions(shares(first.values[0]), shares(second.values[0]), ("x", "y"))
        else:
            groups = groups_of(conditions, chance)
            observed, null = local_scores(first, second, conditions, groups, count, chance)
            if conditions.axes and min(_alike(side, groups) for side in (first, second)) > 0.1:
                cautions.append(UNFITTED)
    return observed, null, tuple(cautions)


def _check_sizes(x: Variable, y: Variable, given: Variable) -> None:
    if not LEAST_ROWS <= x.rows <= MAX_ROWS:
        raise InputError(
            f"a test with given= or serial= takes {LEAST_ROWS} to {MAX_ROWS:,} rows, not {x.rows:,}"
        )
    for name, side, most in (
        ("x", x, MAX_SIDE_COLUMNS),
        ("y", y, MAX_SIDE_COLUMNS),
        ("given", given, MAX_CONDITIONS),
    ):
        if (width := side.dims + len(side.label_columns)) > most:
            raise InputError(f"{name} has {width} columns; with given= or serial= the limit is {most}")
    if given.dims > x.rows / 4:
        raise InputError(f"{x.rows} rows are too few for the {given.dims} conditions {listed(given.names)}")


def _alike(side: Features, groups: np.ndarray) -> float:
    """The share of a side's residual variance that the groups explain, less three times its error."""
    rows, count = len(groups), groups.max() + 1
    within = np.sum(less_class_means(side.values[:1], groups) ** 2) / (rows - count)
    return float(1 - within - 3 * np.sqrt(2 * count / (rows * (rows - count))))
