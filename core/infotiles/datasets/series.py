"""Time series with a known lead."""

import numpy as np
import pandas as pd

from .._support.checks import Seed, generator, whole_number

LAG = 3
# The days that are drawn and dropped, so that the series start as they go on.
RUN_IN = 100
MAX_DAYS = 80_000


def coupled_series(n: int = 1000, rng: Seed = 0) -> pd.DataFrame:
    """Three daily series with memory: the river follows the rain by 3 days, and the price follows neither.

    Parameters
    ----------
    n : int, default 1000
        The number of days, up to 80,000.
    rng : int, numpy.random.Generator or None, default 0
        The seed. The same seed gives the same table, and None a fresh one.

    Returns
    -------
    pandas.DataFrame
        The columns `day`, `rain`, `river` and `price`.

    Examples
    --------
    >>> import infotiles as it
    >>> it.datasets.coupled_series(100).columns.tolist()
    ['day', 'rain', 'river', 'price']
    """
    n = whole_number("n", n, 1, MAX_DAYS)
    series = generator(rng).standard_normal((n + RUN_IN, 3))
    for day in range(LAG, len(series)):
        series[day] += (0.5, 0.7, 0.9) * series[day - 1]
        series[day, 1] += 0.7 * series[day - LAG, 0]
    rain, river, price = series[RUN_IN:].T
    return pd.DataFrame(
        {
            "day": pd.date_range("2020-01-01", periods=n),
            "rain": (4 * np.exp(rain / 2)).round(2),
            "river": (120 + 8 * river).round(1),
            "price": (50 + 2 * price).round(2),
        }
    )
