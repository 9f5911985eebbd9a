"""Lagged information: false leads, planted ones, the closed form, time, and a sleeper's heart and breath.

python benchmarks/lags.py [DRAWS]
"""

import sys
import time
import warnings

import numpy as np
import pandas as pd
from scipy import stats
from scipy.linalg import solve_discrete_lyapunov
from scipy.signal import lfilter

import infotiles as it
from measure import DATA, print_table, processor

LEVEL = 0.05
LAGS = 5
PLANTED = 3
ROWS = 400


def series(n, rng, memory):
    """AR(1), with variance 1."""
    return lfilter([np.sqrt(1 - memory**2)], [1, -memory], rng.standard_normal(n + 300))[300:]


def driven(effect, lag=PLANTED):
    def sample(n, rng):
        x = series(n + 100, rng, 0.6)
        return x[100:], lfilter([1], [1, -0.5], effect(np.roll(x, lag), rng.standard_normal(n + 100)))[100:]

    return sample


def unrelated(memory):
    return lambda n, rng: (series(n, rng, memory), series(n, rng, memory))


NOTHING = {
    "Unrelated, φ = 0.5, history 0": (unrelated(0.5), 0),
    "Unrelated, φ = 0.95, history 0": (unrelated(0.95), 0),
    "Unrelated, φ = 0.95": (unrelated(0.95), 1),
    "Against a strong straight lead": (lambda n, rng: driven(lambda x, e: 2 * x + e)(n, rng)[::-1], 1),
    "Against a curved lead": (lambda n, rng: driven(lambda x, e: x**2 + e)(n, rng)[::-1], 1),
}
LEADS = {
    "Straight, faint": driven(lambda x, e: 0.2 * x + e),
    "Straight": driven(lambda x, e: 0.4 * x + e),
    "Curved": driven(lambda x, e: 0.3 * x**2 + e),
    "In the spread": driven(lambda x, e: np.exp(0.3 * x) * e),
}


def ours(x, y, history, rng):
    found = it.lagged_information(x, y, LAGS, history, rng=rng)
    assert ((found.values > found.floors) == (found.pvalues <= LEVEL)).all()
    return found.pvalues.min() <= LEVEL, found.lags[found.values.argmax()]


def granger(x, y, history, rng):
    """The t-test of each lag in a linear regression, with Bonferroni's correction."""
    known = np.column_stack([np.ones(len(y)), *(np.roll(y, back + 1) for back in range(history))])[LAGS:]
    now, *earlier = (
        each[LAGS:] - known @ np.linalg.lstsq(known, each[LAGS:])[0]
        for each in (y, *(np.roll(x, lag + 1) for lag in range(LAGS)))
    )
    pvalues = np.array([stats.pearsonr(now, each).pvalue for each in earlier])
    return pvalues.min() * LAGS <= LEVEL, pvalues.argmin() + 1


def outcomes(test, sample, history, draws):
    sources = np.random.default_rng(1).spawn(draws)
    return np.array([test(*sample(ROWS, rng), history, rng) for rng in sources]).T


def rates(draws):
    print(f"A lead at any of {LAGS} lags where there is none; n = {ROWS}, {draws} draws\n")
    print_table(
        ["Series", "Ours", "Linear test"],
        (
            [name, *(f"{outcomes(test, *task, draws)[0].mean():.1%}" for test in (ours, granger))]
            for name, task in NOTHING.items()
        ),
    )
    print(f"A planted lead is found (and peaks at its lag); {draws // 4} draws\n")
    rows = []
    for name, sample in LEADS.items():
        both = [outcomes(test, sample, 1, draws // 4) for test in (ours, granger)]
        rows.append([name, *(f"{hit.mean():.0%} ({np.mean(hit * lag == PLANTED):.0%})" for hit, lag in both)])
    print_table(["Lead", "Ours", "Linear test"], rows)


def closed_form(ennemi):
    print("A linear Gaussian system; mean (root mean square error) over 10 draws of 2,000 rows\n")
    rows = []
    for coupling in (0.2, 0.5, 1.0, 2.0):
        (xx, xy), (_, yy) = solve_discrete_lyapunov([[0.6, 0], [coupling, 0.5]], np.diag([0.64, 1]))
        truth = 0.5 * np.log1p(coupling**2 * (xx - xy**2 / yy))
        sample = driven(lambda x, e, coupling=coupling: coupling * x + e, 1)
        found = np.array(
            [
                [it.lagged_information(x, y, 1).values[0], ennemi(x, y, [1])[0]]
                for x, y in (sample(2000, rng) for rng in np.random.default_rng(2).spawn(10))
            ]
        )
        cells = (f"{own.mean():.3f} ({np.sqrt(np.mean((own - truth) ** 2)):.3f})" for own in found.T)
        rows.append([coupling, f"{truth:.3f}", *cells])
    print_table(["Coupling", "Truth", "Ours", "ennemi"], rows)


def sleeper(ennemi):
    table = pd.read_csv(DATA / "series-santafe" / "sleep.csv").iloc[2349:3550]
    breath, heart, lags = table.chest_volume.to_numpy(), table.heart_rate.to_numpy(), range(1, LAGS + 1)
    print("Santa Fe set B, rows 2,350 to 3,550; * marks p ≤ 0.05\n")
    rows = []
    for name, pair in {"Breath to heart": (breath, heart), "Heart to breath": (heart, breath)}.items():
        found = it.lagged_information(*pair, lags).to_frame().itertuples()
        rows.append([f"{name}, ours", *(f"{own.value:.3f}" + "*" * (own.pvalue <= LEVEL) for own in found)])
        rows.append([f"{name}, ennemi", *(f"{value:.3f}" for value in ennemi(*pair, lags))])
    print_table(["Lag", *map(str, lags)], rows)


def times(ennemi):
    print(f"CPU seconds for 20 lags, on {processor()}\n")
    rows = []
    for n in (2000, 10_000):
        x, y = LEADS["Straight"](n, np.random.default_rng(0))
        rows.append([f"{n:,}"])
        for run in (it.lagged_information, ennemi):
            start = time.process_time()
            run(x, y, range(1, 21))
            rows[-1].append(f"{time.process_time() - start:.1f}")
    print_table(["Rows", "Ours, with p-values", "ennemi, values alone"], rows)


def main(draws=160):
    from ennemi import estimate_mi  # The benchmark of independence borrows `series`, and needs no peer.

    def ennemi(x, y, lags):
        return estimate_mi(y, x, list(lags), cond=y, cond_lag=1, max_threads=1).ravel()

    warnings.simplefilter("ignore", it.DataWarning)
    rates(draws)
    closed_form(ennemi)
    sleeper(ennemi)
    times(ennemi)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
