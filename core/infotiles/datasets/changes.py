"""Two tables that differ in known ways."""

import numpy as np
import pandas as pd

from .._support.checks import Seed, generator, whole_number

MAX_ROWS = 10_000_000
# The share of the rows that are moved into the planted region, and the correlation of visits and spend.
NOW, BEFORE = (0.13, -0.1), (0.0, 0.6)


def changed_tables(n: int = 2000, rng: Seed = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Make two tables of a shop's customers, now and before, with two planted changes.

    Customers with ``age > 60`` and ``plan = premium`` were 2% and are now 15%. `visits` and `spend` rose
    together and no longer do, though neither changed by itself. `shop` and `rating`, which has missing
    cells, did not change.

    Parameters
    ----------
    n : int, default 2000
        The number of rows in each table.
    rng : int or numpy.random.Generator, default 0
        The seed.

    Returns
    -------
    now, before : pandas.DataFrame
        The columns are `age`, `plan`, `visits`, `spend`, `shop` and `rating`.

    Examples
    --------
    >>> import infotiles as it
    >>> now, before = it.datasets.changed_tables(500)
    >>> now.shape
    (500, 6)
    """
    n, chance = whole_number("n", n, 1, MAX_ROWS), generator(rng)
    return _customers(n, *NOW, chance), _customers(n, *BEFORE, chance)


def _customers(n: int, moved: float, correlation: float, rng: np.random.Generator) -> pd.DataFrame:
    is_moved = rng.random(n) < moved
    is_old = is_moved | (rng.random(n) < 0.2)
    plan = rng.choice(["basic", "family", "premium"], n, p=[0.6, 0.3, 0.1])
    activity, noise = rng.standard_normal((2, n))
    spending = correlation * activity + (1 - correlation**2) ** 0.5 * noise
    rating = rng.choice([1, 2, 3, 4, 5, np.nan], n, p=[0.04, 0.08, 0.2, 0.35, 0.23, 0.1])
    return pd.DataFrame(
        {
            "age": np.where(is_old, rng.integers(61, 81, n), rng.integers(18, 61, n)),
            "plan": np.where(is_moved, "premium", plan),
            "visits": (40 + 10 * activity).round().clip(0).astype(int),
            "spend": (300 * np.exp(0.3 * spending)).round(2),
            "shop": rng.choice(["north", "east", "south", "west"], n),
            "rating": rating,
        }
    )
