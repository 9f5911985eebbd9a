"""Comparing two tables."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .._support.checks import Seed, generator, several, whole_number
from .._support.errors import InputError, listed, warn
from .._support.threads import serial_algebra
from ..estimates.sides import Remarks
from .cells import LABELS
from .margins import divergence_of, parts_wholly, surprises
from .pairs import named_pairs
from .pooling import Names, Pooled, matched, pooled_columns, sides_of
from .regions import halves, tested_regions
from .relations import relations_of, scores_of
from .results import LEVEL, Comparison
from .screening import is_id, row_cautions
from .shuffling import combined_pvalue, pvalues_of, shuffles_of, step_down

MAX_PERMUTATIONS = 20_000
# Each test's share of the level. The regions are not shuffled, so theirs is taken by Bonferroni's rule.
ONE_COLUMN, ALL_COLUMNS, ALL_MEANS, ONE_PAIR, ALL_PAIRS = 0.45, 0.1, 0.12, 0.25, 0.08
REGIONS = 0.05
# A column whose own p-value, before correction, is above this has a divergence lost in the noise.
NO_SIGN = 0.2
SURE = 0.01
PARTED = (
    "{} alone tells nearly every row's table, so its divergence is only a lower bound. It was left out of "
    "the search for pairs and regions"
)

Progress = Callable[[str, float], object]


def compare_samples(
    p: Any,
    q: Any,
    *,
    names: tuple[str, str] = ("now", "before"),
    permutations: int = 999,
    rng: Seed = 0,
    progress: Progress | None = None,
) -> Comparison:
    """Test whether two tables differ, and find the columns, pairs and regions that changed.

    Columns may hold numbers, labels, dates and missing cells. Columns of IDs are set aside, and named in the
    notes. The rows must be independent: two stretches of one time series usually differ by this test.

    Parameters
    ----------
    p, q : DataFrame or array_like
        The tables, such as now and before, each of at least 5 rows. Columns are matched by name, or by
        position if one table has no names.
    names : (str, str), default ("now", "before")
        The words for `p` and `q` in the result.
    permutations : int, default 999
        The number of shuffles, from 99 to 20,000. No column's p-value is below 1 / (permutations + 1).
    rng : int or numpy.random.Generator, default 0
        The seed of the shuffles, and of which rows are held out.
    progress : callable, optional
        Called with the name of a stage and the share of it that is done. It may raise, to stop the work.

    Returns
    -------
    Comparison
        The overall p-value, the ranked columns, the pairs whose relation changed, and the regions.

    References
    ----------
    .. [1] P. Westfall and S. Young, "Resampling-Based Multiple Testing", Wiley, 1993.
    .. [2] L. Breiman, J. Friedman, R. Olshen and C. Stone, "Classification and Regression Trees", Wadsworth,
       1984.

    Examples
    --------
    >>> import infotiles as it
    >>> now, before = it.datasets.changed_tables()
    >>> comparison = it.compare_samples(now, before)
    >>> comparison.pvalue < 0.01, sorted(comparison.columns.column[:2])
    (True, ['age', 'plan'])
    """
    words = several(names)
    if len(words) != 2 or not all(isinstance(word, str) for word in words):
        raise InputError(f"names must be two words, such as ('now', 'before'), not {names!r}")
    permutations = whole_number("permutations", permutations, 99, MAX_PERMUTATIONS)
    names, chance, remarks = (words[0], words[1]), generator(rng), Remarks()
    progress = progress or (lambda *_: None)
    with serial_algebra:
        columns, sizes = _usable_columns(p, q, sides_of(names), remarks, progress)
        comparison = _compared(columns, sizes, names, permutations, chance, remarks, progress)
    warn(*remarks.cautions)
    return comparison


def _usable_columns(
    p: Any, q: Any, names: Names, remarks: Remarks, progress: Progress
) -> tuple[list[Pooled], tuple[int, int]]:
    first, second, shared = matched(p, q, names, remarks)
    columns: list[Pooled] = []
    ids: list[Pooled] = []
    for column in pooled_columns(first, second, shared, remarks):
        progress("Reading columns", (len(columns) + len(ids)) / len(shared))
        (ids if is_id(column, first.rows) else columns).append(column)
    # Whole numbers that are all there is to compare were meant as measurements.
    columns = columns or [column for column in ids if column.kind != LABELS]
    remarks.notes += [
        f"{each.name} was set aside, because it names rows" for each in ids if each not in columns
    ]
    if not columns:
        raise InputError(
            f"no column is left to compare: {'; '.join([*remarks.cautions, *remarks.notes][:8])}"
        )
    return columns, (first.rows, second.rows)


def _compared(
    columns: list[Pooled],
    sizes: tuple[int, int],
    names: Names,
    permutations: int,
    rng: np.random.Generator,
    remarks: Remarks,
    progress: Progress,
) -> Comparison:
    of_p, shuffles = sizes[0], shuffles_of(sizes, permutations, rng)
    choosing, testing = halves(sizes, rng)
    alone, divergences = np.empty((permutations + 1, len(columns))), np.zeros(len(columns))
    for at, column in enumerate(columns):
        progress("Comparing columns", at / len(columns))
        alone[:, at] = surprises(column, shuffles)
        if pvalues_of(alone[:, at]) <= NO_SIGN:
            divergences[at] = divergence_of(column, of_p, rng)
    pvalues = step_down(alone)
    is_parted = (pvalues <= SURE) & [parts_wholly(column, of_p) for column in columns]
    parted, rest = ([columns[at] for at in np.flatnonzero(own)] for own in (is_parted, ~is_parted))

    tests, pairs = [], []
    if rest:
        tests += [
            (ONE_COLUMN, alone[:, ~is_parted].max(axis=1)),
            (ALL_COLUMNS, alone[:, ~is_parted].sum(axis=1)),
        ]
    scores = scores_of(rest)
    if len({score.column for score in scores}) > 1:
        found = relations_of(rest, scores, shuffles, partial(progress, "Comparing pairs"))
        tests += [(ALL_MEANS, found.means), (ONE_PAIR, found.largest), (ALL_PAIRS, found.total)]
        changed = pvalues_of(alone[:, ~is_parted]) <= SURE
        named = named_pairs(rest, scores, found, of_p, changed)
        pairs = [(rest[a].header, rest[b].header, pvalue) for a, b, pvalue in named]

    search = partial(
        tested_regions,
        of_p=of_p,
        choosing=choosing,
        testing=testing,
        names=names,
        progress=partial(progress, "Finding regions"),
    )
    regions = search(rest)
    by_shuffles = combined_pvalue(tests) / (1 - REGIONS) if rest else 1.0
    pvalue = min([1.0, by_shuffles, *(region.pvalue / REGIONS for region in regions)])
    if pvalue > LEVEL:
        regions, pairs = [], []
    regions = [region for region in regions if region.pvalue <= LEVEL]
    if parted:
        remarks.notes += [PARTED.format(column.name) for column in parted] if rest else []
        if rest:
            remarks.notes.append(
                f"without {listed(each.name for each in parted)}, the p-value is {pvalue:.2g}"
            )
        pvalue = min(pvalue, float(pvalues.min()))
        regions = regions or [region for region in search(parted) if region.pvalue <= LEVEL]
    remarks.cautions += row_cautions(rest, of_p, sides_of(names))

    order = np.lexsort((-alone[0], -divergences, pvalues))
    ranked = {
        "column": [columns[at].header for at in order],
        "divergence": divergences[order],
        "pvalue": pvalues[order],
    }
    held_out = int(np.count_nonzero(testing < of_p))
    return Comparison(
        pvalue,
        pd.DataFrame(ranked),
        pd.DataFrame(pairs, columns=["first", "second", "pvalue"]).astype({"pvalue": float}),
        tuple(regions),
        names,
        sizes,
        (held_out, len(testing) - held_out),
        (*remarks.notes, *remarks.cautions),
    )
