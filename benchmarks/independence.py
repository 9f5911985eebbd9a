"""How often the test of independence rejects at 5%: on independent data, and beside Spearman's test.

python benchmarks/independence.py [DRAWS]
"""

import sys
import warnings

import numpy as np
from scipy import stats

import infotiles as it
from measure import print_table

LEVEL = 0.05
PERMUTATIONS = 199

MARGINS = {
    "normal": lambda n, rng: rng.standard_normal(n),
    "rounded to integers": lambda n, rng: rng.standard_normal(n).round(),
    "90% zeros": lambda n, rng: rng.exponential(size=n) * (rng.random(n) < 0.1),
    "two labels, even": lambda n, rng: rng.random(n) < 0.5,
    "two labels, 1 in 20": lambda n, rng: rng.random(n) < 0.05,
    "20 labels": lambda n, rng: rng.integers(0, 20, n).astype(str),
    "3 columns": lambda n, rng: rng.standard_normal((n, 3)),
}


def student(n, rng):
    """Uncorrelated, and dependent only through a shared scale."""
    return rng.standard_normal((2, n)) / np.sqrt(rng.chisquare(3, n) / 3)


DEPENDENT = {
    "normal, r = 0.15": it.datasets.normal(0.15).sample,
    "Student, 3 degrees": student,
    "sinusoid": it.datasets.sinusoid().sample,
    "checkerboard": it.datasets.checkerboard().sample,
}


def ours(x, y, rng):
    return it.independence_test(x, y, PERMUTATIONS, rng).pvalue


def spearman(x, y, rng):
    return stats.spearmanr(x, y).pvalue


def rejected(test, sample, n, draws):
    sources = np.random.default_rng(n).spawn(draws)
    return f"{np.mean([test(*sample(n, rng), rng) <= LEVEL for rng in sources]):.1%}"


def main(draws=1000):
    warnings.simplefilter("ignore", it.DataWarning)

    def on_independent(margin, n):
        return rejected(ours, lambda n, rng: (margin(n, rng), margin(n, rng)), n, draws)

    print(f"Independent data, {draws:,} draws\n")
    print_table(
        ["x and y", "n = 100", "n = 1,000"],
        ([name, *(on_independent(margin, n) for n in (100, 1000))] for name, margin in MARGINS.items()),
    )
    print(f"Dependent data, {draws // 5:,} draws; Spearman's test in brackets\n")
    sizes = (100, 300, 1000)
    rows = []
    for name, sample in DEPENDENT.items():
        rates = [[rejected(test, sample, n, draws // 5) for test in (ours, spearman)] for n in sizes]
        rows.append([name, *("{} ({})".format(*pair) for pair in rates)])
    print_table(["Task", *(f"n = {n:,}" for n in sizes)], rows)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
