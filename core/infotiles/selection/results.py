"""The result of choosing a table's columns."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class ColumnSelection:
    """The columns that an `InformationSelector` picked, and what each adds to those before it.

    Attributes
    ----------
    columns : tuple of str
        The picks, in order. Columns with no names are called x0, x1 and so on.
    gains : numpy.ndarray
        What each pick adds, in nats: the rise in the log likelihood of a model of the target, for each row,
        less the rise that chance gives. Their sum is too low where the model misses part of a link. Two
        columns that were picked as a pair share their gain equally.
    floors : numpy.ndarray
        The best gain on shuffled data at each pick. A pick whose gain is no higher may be noise.
    partners : tuple of (str or None)
        For each pick, the column without which it would not have passed the floor, if there is one.
    redundant : tuple of tuple of str
        For each pick, the columns that had something to tell before it, and nothing afterwards.
    candidates : tuple of str
        All columns that were on offer.
    offers : numpy.ndarray
        Shape (picks + 1, candidates): roughly what each would add, before each pick and after the last. It is
        NaN once a column has been picked.
    floor : float
        The best gain on shuffled data after the last pick.
    set_aside : dict of str to str
        The columns that were not on offer, each with the reason.
    target : str
        The target's name.
    n : int
        The number of rows that were used.
    notes : tuple of str
        What was done to the data, and what may make the result misleading.

    Examples
    --------
    >>> import infotiles as it
    >>> table = it.datasets.planted_columns()
    >>> selection = it.InformationSelector().fit(table.iloc[:, :-1], table.iloc[:, -1]).selection_
    >>> selection.columns[0], selection.redundant[0]
    ('rain', ('rain next door',))
    >>> selection.set_aside
    {'plot id': 'it names the rows'}
    """

    columns: tuple[str, ...]
    gains: np.ndarray
    floors: np.ndarray
    partners: tuple[str | None, ...]
    redundant: tuple[tuple[str, ...], ...]
    candidates: tuple[str, ...]
    offers: np.ndarray
    floor: float
    set_aside: dict[str, str]
    target: str
    n: int
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        picks = ", ".join(f"{name} {gain:.3f}" for name, gain in zip(self.columns, self.gains, strict=True))
        return (
            f"ColumnSelection({len(self.columns)} of {len(self.candidates)} columns for {self.target}, "
            f"n={self.n}{f': {picks} nats' if picks else ''})"
        )

    def to_frame(self) -> pd.DataFrame:
        """Give the picks as a table.

        Returns
        -------
        pandas.DataFrame
            A row for each pick, with its column, gain, floor, partner, and the columns it made redundant.

        Examples
        --------
        >>> import infotiles as it
        >>> table = it.datasets.planted_columns()
        >>> selection = it.InformationSelector(2).fit(table.iloc[:, :-1], table.iloc[:, -1]).selection_
        >>> list(selection.to_frame().columns)
        ['column', 'gain', 'floor', 'partner', 'redundant']
        """
        return pd.DataFrame(
            {
                "column": pd.Series(self.columns, dtype=str),
                "gain": self.gains,
                "floor": self.floors,
                "partner": pd.Series(
                    [np.nan if name is None else name for name in self.partners], dtype=object
                ),
                "redundant": pd.Series(self.redundant, dtype=object),
            }
        )
