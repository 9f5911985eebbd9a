"""A built-in table in which it is known which columns matter."""

import numpy as np
import pandas as pd
from scipy.special import expit

from .._support.checks import Seed, generator, whole_number

SOILS = {"loam": 1.2, "clay": 0.0, "sand": -1.6}


def planted_columns(n: int = 2000, rng: Seed = 0) -> pd.DataFrame:
    """Make a table of garden plots, whose last column says whether the `harvest` was good or poor.

    `rain` tells most, and `rain next door` is a near copy of it. `soil` is a label, and `compost` has missing
    cells. `temperature` has the same mean for both harvests, but a wider spread for poor ones. `seed` and
    `sowing` tell nothing apart, but each seed does well at one time of sowing. `fence`, `slope`, `gnomes` and
    `path length` are noise, and `plot id` names the rows.

    Parameters
    ----------
    n : int, default 2000
        The number of rows, from 20 to a million.
    rng : int or numpy.random.Generator, default 0
        The seed.

    Returns
    -------
    pandas.DataFrame
        Twelve columns, and then the target.

    Examples
    --------
    >>> import infotiles as it
    >>> table = it.datasets.planted_columns(500)
    >>> table.shape, table.columns[-1]
    ((500, 13), 'harvest')
    """
    n, random = whole_number("n", n, 20, 10**6), generator(rng)
    rain, compost = random.normal(size=(2, n))
    soil, (seed, sowing) = random.integers(len(SOILS), size=n), random.integers(2, size=(2, n))
    odds = 2 * rain + np.array([*SOILS.values()])[soil] + 0.7 * compost + np.where(seed == sowing, 1, -1)
    is_good = random.random(n) < expit(odds)
    return pd.DataFrame(
        {
            "plot id": 1000 + random.permutation(n),
            "rain": (600 + 100 * rain).round(),
            "rain next door": (600 + 100 * rain + random.normal(0, 30, n)).round(),
            "soil": np.array([*SOILS])[soil],
            "temperature": random.normal(17, np.where(is_good, 1.5, 2.8)).round(1),
            "seed": np.array(["hardy", "tender"])[seed],
            "sowing": np.array(["early", "late"])[sowing],
            "compost": np.where(random.random(n) < 0.15, np.nan, (5 * np.exp(compost / 2)).round(1)),
            "fence": random.choice(["hedge", "wall", "wire", "none"], n),
            "slope": random.gamma(2, 2, n).round(1),
            "gnomes": random.poisson(1, n),
            "path length": random.uniform(5, 60, n).round(1),
            "harvest": np.where(is_good, "good", "poor"),
        }
    )
