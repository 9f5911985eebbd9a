"""Comparing two tables."""

from collections.abc import Callable, Hashable
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from .._support.checks import Seed, generator, several, whole_number
from .._support.errors import InputError, listed, warn
from .._support.hosting import claim_memory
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
from .shuffling import Shuffles, combined_pvalue, pvalues_of, shuffles_of, step_down

MAX_PERMUTATIONS = 20_000
# Each test's share of the level. The regions are not shuffled, so theirs is taken by Bonferroni's rule.
ONE_COLUMN, ALL_COLUMNS, ALL_MEANS, ONE_PAIR, ALL_PAIRS = 0.45, 0.1, 0.12, 0.25, 0.08
REGIONS = 0.05
SURE = 0.01
PARTED = (
    "nearly every row's table can be told from {} alone, so that divergence is only a lower bound. The other "
    "columns were searched apart, and their p-value is {:.2g}"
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
    size = sum(sizes) * (150 + 20 * len(columns))
    claim_memory(size, f"comparing {sum(sizes):,} rows", "keep fewer rows or columns")
    of_p, shuffles, split = sizes[0], shuffles_of(sizes, permutations, rng), halves(sizes, rng)
    alone, divergences = np.empty((permutations + 1, len(columns))), np.zeros(len(columns))
    for at, column in enumerate(columns):
        progress("Comparing columns", at / len(columns))
        alone[:, at] = surprises(column, shuffles)
        # Any other divergence is lost in the noise, and takes longer than the test.
        if pvalues_of(alone[:, at]) <= LEVEL:
            divergences[at] = divergence_of(column, of_p)
    pvalues = step_down(alone)
    is_parted = (pvalues <= SURE) & [parts_wholly(column, of_p) for column in columns]
    parted, rest = (list(compress(columns, own)) for own in (is_parted, ~is_parted))

    pvalue, pairs = _by_shuffling(rest, alone[:, ~is_parted], shuffles, of_p, progress)
    regions = tested_regions(rest, of_p, *split, names, partial(progress, "Finding regions"))
    pvalue = min([1.0, pvalue / (1 - REGIONS), *(region.pvalue / REGIONS for region in regions)])
    if pvalue > LEVEL:
        regions, pairs = [], []
    if parted and rest:
        remarks.notes.append(PARTED.format(listed(column.name for column in parted), pvalue))
    if parted:
        pvalue = min(pvalue, float(pvalues.min()))
        regions = regions or tested_regions(parted, of_p, *split, names, partial(progress, "Finding regions"))
    remarks.cautions += row_cautions(rest, of_p, sides_of(names))

    headers = [column.header for column in columns]
    ranked = pd.DataFrame({"column": headers, "divergence": divergences, "pvalue": pvalues})
    held_out = int(np.count_nonzero(split[1] < of_p))
    return Comparison(
        pvalue,
        ranked.iloc[np.lexsort((-alone[0], -divergences, pvalues))].reset_index(drop=True),
        pd.DataFrame(pairs, columns=["first", "second", "pvalue"]).astype({"pvalue": float}),
        tuple(regions),
        names,
        sizes,
        (held_out, len(split[1]) - held_out),
        (*remarks.notes, *remarks.cautions),
    )


def _by_shuffling(
    columns: list[Pooled], alone: np.ndarray, shuffles: Shuffles, of_p: int, progress: Progress
) -> tuple[float, list[tuple[Hashable, Hashable, float]]]:
    """The p-value of all columns and pairs together, and the pairs whose relation changed."""
    if not columns:
        return 1.0, []
    tests, scores = [(ONE_COLUMN, alone.max(axis=1)), (ALL_COLUMNS, alone.sum(axis=1))], scores_of(columns)
    if len({score.column for score in scores}) < 2:
        return combined_pvalue(tests), []
    found = relations_of(columns, scores, shuffles, partial(progress, "Comparing pairs"))
    tests += [(ALL_MEANS, found.means), (ONE_PAIR, found.largest), (ALL_PAIRS, found.total)]
    pairs = named_pairs(columns, scores, found, of_p, pvalues_of(alone) <= LEVEL)
    return combined_pvalue(tests), [(columns[a].header, columns[b].header, pvalue) for a, b, pvalue in pairs]
