"""The information between two series at each lag."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

LEVEL = 0.05


@dataclass(frozen=True, eq=False, repr=False)
class LaggedInformation:
    """What one series tells about another at each lag, as `lagged_information` gives it.

    Attributes
    ----------
    lags : numpy.ndarray
        The lags in steps, as they were asked for. At a positive lag x is earlier, and at a negative one y.
    values : numpy.ndarray
        The information in nats that the earlier series adds to the later one's own `history`.
    pvalues : numpy.ndarray
        The evidence that it adds anything, corrected for the number of lags. The smallest possible is 0.001.
    floors : numpy.ndarray
        The top of the noise band, in nats. A value is above its floor exactly if its p-value is at most 0.05.
    pairs : numpy.ndarray
        The pairs of rows behind each value.
    names : tuple of str
        The names of x and y.
    history : int
        How many of the later series' last values were taken as known.
    n : int
        The times at which both series have a value.
    notes : tuple of str
        What was done to the data, the step of the times, and every warning.
    step : str
        How long one step is, such as "15 minutes", or "0.5" if the times are numbers. Empty without times.

    Examples
    --------
    >>> import numpy as np
    >>> import infotiles as it
    >>> rain = np.random.default_rng(0).random(100) < 0.5
    >>> found = it.lagged_information(rain, np.roll(rain, 2), 3)
    >>> int(found.lags[found.values.argmax()]), found.n
    (2, 100)
    """

    lags: np.ndarray
    values: np.ndarray
    pvalues: np.ndarray
    floors: np.ndarray
    pairs: np.ndarray
    names: tuple[str, str]
    history: int
    n: int
    notes: tuple[str, ...]
    step: str = ""

    def to_frame(self) -> pd.DataFrame:
        """Give a row for each lag.

        Returns
        -------
        pandas.DataFrame
            The columns `lag`, `value`, `pvalue`, `floor` and `pairs`.

        Examples
        --------
        >>> import numpy as np
        >>> import infotiles as it
        >>> rain = np.random.default_rng(0).random(100) < 0.5
        >>> it.lagged_information(rain, np.roll(rain, 2), [2]).to_frame()[["lag", "pvalue", "pairs"]]
           lag  pvalue  pairs
        0    2   0.001     98
        """
        columns = (self.lags, self.values, self.pvalues, self.floors, self.pairs)
        return pd.DataFrame(dict(zip(("lag", "value", "pvalue", "floor", "pairs"), columns, strict=True)))

    def __repr__(self) -> str:
        clear = np.flatnonzero(self.pvalues <= LEVEL)
        peak = "none above the noise"
        if len(clear):
            at = clear[self.values[clear].argmax()]
            peak = f"peak of {self.values[at]:.4f} nats at lag {self.lags[at]}, pvalue={self.pvalues[at]:.3g}"
        notes = f", notes={self.notes}" if self.notes else ""
        return (
            f"LaggedInformation({self.names[0]!r} before {self.names[1]!r}, {len(self.lags)} "
            f"lag{'s' * (len(self.lags) > 1)}, {peak}, history={self.history}, n={self.n}{notes})"
        )
