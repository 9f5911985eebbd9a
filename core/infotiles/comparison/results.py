"""The result of comparing two tables."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from .._support.errors import listed
from ..estimates.inputs import as_table
from .conditions import Condition
from .pooling import is_positional, name_of

LEVEL = 0.05


@dataclass(frozen=True)
class Region:
    """A set of rows that is commoner in one table than in the other. ``str`` gives it in words.

    `compare_samples` chooses it on some rows. Its shares and p-value come from the other rows alone, so
    the choice does not inflate them.

    Attributes
    ----------
    conditions : tuple of Condition
        All must hold. Each has a `column`, `low` and `high` or `labels`, and `missing`.
    p_share, q_share : float
        The share of each table's held-out rows that lies in the region.
    pvalue : float
        From Fisher's exact test on the held-out rows, corrected for the number of regions tested.

    Examples
    --------
    >>> import infotiles as it
    >>> region = it.compare_samples(*it.datasets.changed_tables()).regions[0]
    >>> sorted(map(str, region.conditions))
    ['age > 60', 'plan = premium']
    """

    conditions: tuple[Condition, ...]
    p_share: float
    q_share: float
    pvalue: float
    _names: tuple[str, str] = field(default=("now", "before"), repr=False)

    def contains(self, table: Any) -> np.ndarray:
        """Tell which rows of a table lie in the region.

        Parameters
        ----------
        table : DataFrame or array_like
            Any table that has the columns of the conditions. An array must have them in the order of `p`.

        Returns
        -------
        numpy.ndarray
            True or False for each row.

        Examples
        --------
        >>> import infotiles as it
        >>> now, before = it.datasets.changed_tables()
        >>> region = it.compare_samples(now, before).regions[0]
        >>> now[region.contains(now)].plan.unique().tolist()
        ['premium']
        """
        rows = as_table("the table", table)
        return np.all(
            [condition._met_in(rows, is_positional(table, rows)) for condition in self.conditions], axis=0
        )

    @property
    def _where(self) -> str:
        return " and ".join(map(str, self.conditions))

    def __str__(self) -> str:
        p, q = _percentage(self.p_share, self.q_share), _percentage(self.q_share, self.p_share)
        return f"{self._where}: {p} {self._names[0]}, {q} {self._names[1]}"

    def __repr__(self) -> str:
        return f"Region({self}; p = {self.pvalue:.2g})"


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Whether two tables differ, in which columns, and where. `compare_samples` gives one.

    Attributes
    ----------
    pvalue : float
        Of the hypothesis that the rows of both tables are drawn from one distribution.
    columns : pandas.DataFrame
        A row for each column compared, the clearest change first: `column`, its `divergence` D(P‖Q) in nats,
        and its `pvalue`, corrected for the number of columns. The divergence is given as 0 where even the
        uncorrected p-value is above 0.05.
    pairs : pandas.DataFrame
        Up to ten pairs of columns whose correlation changed: `first`, `second`, and the `pvalue`, which is
        corrected for the number of all pairs and is at most 0.05.
    regions : tuple of Region
        Up to six disjoint regions whose share changed, each with a p-value of at most 0.05.
    names : (str, str)
        The words for the two tables.
    sizes : (int, int)
        The number of rows in each.
    held_out : (int, int)
        How many rows of each took no part in choosing the regions. The regions' shares are counted on these.
    notes : tuple of str
        What was set aside, and what may make the result misleading.

    Examples
    --------
    >>> import infotiles as it
    >>> comparison = it.compare_samples(*it.datasets.changed_tables())
    >>> comparison.pairs.loc[0, ["first", "second"]].tolist()
    ['visits', 'spend']
    """

    pvalue: float
    columns: pd.DataFrame
    pairs: pd.DataFrame
    regions: tuple[Region, ...]
    names: tuple[str, str]
    sizes: tuple[int, int]
    held_out: tuple[int, int]
    notes: tuple[str, ...]

    def to_frame(self) -> pd.DataFrame:
        """List the regions in a table.

        Returns
        -------
        pandas.DataFrame
            A row for each: the `region` in words, `p_share`, `q_share` and `pvalue`.

        Examples
        --------
        >>> import infotiles as it
        >>> list(it.compare_samples(*it.datasets.changed_tables()).to_frame())
        ['region', 'p_share', 'q_share', 'pvalue']
        """
        rows = [(each._where, each.p_share, each.q_share, each.pvalue) for each in self.regions]
        numbers = dict.fromkeys(["p_share", "q_share", "pvalue"], float)
        return pd.DataFrame(rows, columns=["region", *numbers]).astype(numbers)

    def __repr__(self) -> str:
        (p, q), (n, m) = self.names, self.sizes
        lines = [
            f"Comparison(p = {self.pvalue:.2g}; rows: {n:,} {p}, {m:,} {q}; columns: {len(self.columns)})"
        ]
        if self.pvalue <= LEVEL and len(changed := self.columns.column[self.columns.pvalue <= LEVEL]):
            lines.append(f"Columns that changed: {listed(map(name_of, changed))}")
        for first, second, _ in self.pairs.itertuples(index=False):
            lines.append(f"The relation of {name_of(first)!r} and {name_of(second)!r} changed")
        if self.regions:
            lines.append("Regions, counted on {:,} and {:,} held-out rows:".format(*self.held_out))
            lines += [f"  {region}" for region in self.regions]
        return "\n".join([*lines, *(f"Note: {note}" for note in self.notes)])


def _percentage(share: float, other: float) -> str:
    """With as many decimals as tell it from the other share, from none and from all."""
    others = {other, 0.0, 1.0} - {share} if 0 < share < 1 else set()
    differ = (d for d in range(6) if all(f"{share:.{d}%}" != f"{each:.{d}%}" for each in others))
    return f"{share:.{next(differ, 6)}%}"
