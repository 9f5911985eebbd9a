"""Comparing two tables: false alarms, power beside two other tests, what is named, and time.

python benchmarks/comparison.py [DRAWS] [PART ...]

DRAWS is for small tables with no change. Ames and each kind of change get half and a tenth as many.
"""

import sys
import time
import warnings
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.ensemble import HistGradientBoostingClassifier
from threadpoolctl import threadpool_limits

import infotiles as it
from measure import DATA, peak_memory, print_table, processor

LEVEL = 0.05
PERMUTATIONS = 199
ROWS, COLUMNS = 500, 20


def ames():
    return it.read_table(DATA / "table-ames" / "AmesHousing.csv")


def by_columns(p, q):
    """Kolmogorov–Smirnov for numbers and chi-square for labels, with Bonferroni's correction."""
    pvalues = []
    for name in p:
        if p[name].dtype.kind in "iuf":
            sides = p[name].dropna(), q[name].dropna()
            pvalues.append(stats.ks_2samp(*sides, method="asymp").pvalue if min(map(len, sides)) > 1 else 1)
        else:
            codes = pd.factorize(pd.concat([p[name], q[name]]), use_na_sentinel=False)[0]
            counts = [np.bincount(own, minlength=codes.max() + 1) for own in np.split(codes, [len(p)])]
            pvalues.append(stats.chi2_contingency(counts).pvalue)
    return min(pvalues) * len(pvalues)


def by_classifier(p, q):
    """Boosted trees learn from half the rows, and a rank test compares their scores on the others."""
    both = pd.concat([p, q], ignore_index=True)
    both = both.astype({name: "category" for name in both if both[name].dtype.kind not in "iuf"})
    in_p, learns = np.arange(len(both)) < len(p), np.arange(len(both)) % 2 == 0
    model = HistGradientBoostingClassifier(max_iter=50, max_depth=4, max_bins=63, random_state=0)
    scores = model.fit(both[learns], in_p[learns]).decision_function(both[~learns])
    return stats.mannwhitneyu(scores[in_p[~learns]], scores[~in_p[~learns]], alternative="greater").pvalue


def normals(n, rng, columns=COLUMNS):
    return pd.DataFrame(rng.standard_normal((n, columns))).add_prefix("x")


def mixed(n, rng):
    table = normals(n, rng, 3)
    return table.assign(
        rounded=table.x0.round(),
        mostly_zero=rng.exponential(size=n) * (rng.random(n) < 0.1),
        gaps=table.x1.where(rng.random(n) < 0.7) + rng.standard_normal(n),
        long_tail=rng.zipf(1.5, n).astype(str),
        flag=rng.random(n) < 0.2,
    )


def ratings(n, rng):
    return (normals(n, rng, 5) + rng.standard_normal((n, 1))).round().clip(-2, 2)


def drawn(make, n, m):
    return lambda rng: (make(n, rng), make(m, rng))


def parts(table, n, m):
    def draw(rng):
        rows = rng.permutation(len(table))
        return table.iloc[rows[:n]], table.iloc[rows[n : n + m]]

    return draw


def false_alarms(draws):
    cases = {
        "Random halves of Ames": (parts(ames(), 1465, 1465), draws // 2),
        "Mixed columns, 15 and 15 rows": (drawn(mixed, 15, 15), draws),
        "Mixed columns, 20 and 1,000 rows": (drawn(mixed, 20, 1000), draws),
        "Five tied ratings, 40 and 60 rows": (drawn(ratings, 40, 60), draws),
        "One normal column, 30 and 30 rows": (drawn(partial(normals, columns=1), 30, 30), draws),
    }
    rows = []
    for name, (draw, count) in cases.items():
        found = []
        for seed in range(count):
            c = it.compare_samples(*draw(np.random.default_rng(seed)), permutations=PERMUTATIONS, rng=seed)
            found.append(
                [c.pvalue <= LEVEL, c.columns.pvalue.min() <= LEVEL, len(c.pairs) > 0, bool(c.regions)]
            )
        rows.append([name, count, *(f"{rate:.1%}" for rate in np.mean(found, axis=0))])
    print_table(["Nothing changed", "Draws", "Overall", "A column", "A pair", "A region"], rows)


def changed(change, base=normals):
    return lambda rng: (change(base(ROWS, rng), rng), base(ROWS, rng))


def labelled(n, rng, first=0.2):
    shares = [first, *[(1 - first) / 4] * 4]
    return normals(n, rng, COLUMNS - 1).assign(label=rng.choice(list("abcde"), n, p=shares))


def cornered(table, rng):
    moved = rng.random(len(table)) < 0.15
    table.loc[moved, ["x0", "x1"]] = stats.truncnorm.rvs(0.5, np.inf, size=(moved.sum(), 2), random_state=rng)
    return table


def checkered(table, _):
    """A 4 × 4 board, on which both columns stay normal."""
    squares = np.floor(4 * stats.norm.cdf(table[["x0", "x1"]])).sum(axis=1)
    return table.assign(x1=table.x1 * (1 - 2 * (squares % 2)))


def power(draws):
    halves = parts(ames().drop(columns=["Order", "PID"]), ROWS, ROWS)

    def in_ames(change):
        def draw(rng):
            p, q = halves(rng)
            return change(p, rng), q

        return draw

    cases = {
        "One column shifted by 0.25": changed(lambda t, _: t.assign(x0=t.x0 + 0.25)),
        "Every column shifted by 0.07": changed(lambda t, _: t + 0.07),
        "One spread × 1.25": changed(lambda t, _: t.assign(x0=t.x0 * 1.25)),
        "One label, from 20% to 30%": lambda rng: (labelled(ROWS, rng, 0.3), labelled(ROWS, rng)),
        "One column with two humps": changed(
            lambda t, rng: t.assign(x0=0.5 * t.x0 + 0.75**0.5 * rng.choice([-1, 1], ROWS))
        ),
        "15% of rows moved to a corner": changed(cornered),
        "One correlation, from 0 to 0.3": changed(lambda t, _: t.assign(x1=0.3 * t.x0 + 0.91**0.5 * t.x1)),
        "Of 4 columns, a pair becomes a checkerboard": changed(checkered, partial(normals, columns=4)),
        "Of 4 columns, three have linked signs": changed(
            lambda t, _: t.assign(x2=t.x2.abs() * np.sign(t.x0 * t.x1)), partial(normals, columns=4)
        ),
        "Ames: lot area × 1.1": in_ames(lambda t, _: t.assign(**{"Lot Area": t["Lot Area"] * 1.1})),
        "Ames: 30% of prices shuffled": in_ames(
            lambda t, rng: t.assign(
                SalePrice=t.SalePrice.mask(rng.random(ROWS) < 0.3, rng.permutation(t.SalePrice))
            )
        ),
    }
    tests = [
        lambda p, q: it.compare_samples(p, q, permutations=PERMUTATIONS).pvalue,
        by_columns,
        by_classifier,
    ]
    rows = []
    for name, draw in cases.items():
        samples = (draw(np.random.default_rng(seed)) for seed in range(draws // 10))
        rates = np.mean([[test(*sample) <= LEVEL for test in tests] for sample in samples], axis=0)
        rows.append([name, *(f"{rate:.0%}" for rate in rates)])
    print_table([f"Change ({draws // 10} draws)", "infotiles", "Each column", "Classifier"], rows)


def naming(draws):
    found, errors = [], []
    population = it.datasets.changed_tables(200_000, 10**6)
    for seed in range(draws // 5):
        c = it.compare_samples(*it.datasets.changed_tables(rng=seed), permutations=PERMUTATIONS, rng=seed)
        words = [sorted(map(str, region.conditions)) for region in c.regions]
        pairs = set(zip(c.pairs["first"], c.pairs["second"], strict=True))
        found.append(
            [
                ["age > 60", "plan = premium"] in words,
                ("visits", "spend") in pairs,
                bool(pairs - {("visits", "spend"), ("age", "plan")}),
            ]
        )
        for region in c.regions:
            truth = region.contains(population[0]).mean() - region.contains(population[1]).mean()
            errors.append((region.p_share - region.q_share - truth) * np.sign(truth))
    rates = [f"{rate:.0%}" for rate in np.mean(found, axis=0)]
    header = ["Draws", "The region, to the letter", "The pair", "A false pair", "Gaps overstated by"]
    print_table(header, [[len(found), *rates, f"{100 * np.mean(errors):.2f} points"]])


def speed(_):
    cases = {
        "Halves of Ames": parts(ames(), 1465, 1465),
        "100,000 rows in all, 8 mixed columns": drawn(mixed, 50_000, 50_000),
        "1,000,000 rows in all, 8 mixed columns": drawn(mixed, 500_000, 500_000),
        "2,000 rows in all, 300 columns": drawn(partial(normals, columns=300), 1000, 1000),
    }
    rows = []
    it.compare_samples(*it.datasets.changed_tables())
    for name, draw in cases.items():
        p, q = draw(np.random.default_rng(0))
        start = time.process_time()
        it.compare_samples(p, q)
        seconds = time.process_time() - start
        peak = peak_memory(lambda p=p, q=q: it.compare_samples(p, q))[0]
        rows.append([name, f"{seconds:.2f}", f"{peak / 1e6:.0f}"])
    print_table([processor(), "CPU seconds", "Peak MB"], rows)


if __name__ == "__main__":
    warnings.simplefilter("ignore", it.DataWarning)
    with threadpool_limits(1):
        for part in (false_alarms, power, naming, speed):
            if part.__name__ in sys.argv[2:] or len(sys.argv) < 3:
                part(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
