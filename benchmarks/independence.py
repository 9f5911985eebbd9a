"""How often the test of independence rejects at 5%: on independent data, and beside Spearman's test.
Then the same with conditions, and with memory.

python benchmarks/independence.py [DRAWS] [plain | adjusted]
"""

import sys
import warnings

import numpy as np
import pandas as pd
from scipy import stats

import infotiles as it
from lags import series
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


def common_cause(first, second, noise, width=1):
    def sample(n, rng):
        z = rng.standard_normal((width, n))
        return *(effect(*z) + noise * rng.standard_normal(n) for effect in (first, second)), z.T

    return sample


def shared_spread(n, rng):
    z = rng.standard_normal(n)
    return *(np.exp(0.7 * z) * rng.standard_normal((2, n))), z


def label_and_number(n, rng):
    label, z, (a, b) = rng.integers(-2, 3, n), rng.standard_normal(n), 0.3 * rng.standard_normal((2, n))
    return (
        np.sin(z * label) + label + a,
        z * label + label**2 + b,
        pd.DataFrame({"z": z, "label": label.astype(str)}),
    )


def yes_or_no(n, rng):
    z, a, b = rng.standard_normal((3, n))
    return 2 * np.sin(2 * z) + a > 0, 2 * z + b > 0, z


def drifting_cause(memory):
    def sample(n, rng):
        z, a, b = (series(n, rng, memory) for _ in range(3))
        return z**2 + a / 2, np.sin(2 * z) + z**2 + b / 2, z

    return sample


def beyond(effect):
    def sample(n, rng):
        z, a, b = rng.standard_normal((3, n))
        return np.sin(2 * z) + a, z + effect(a, b, z), z

    return sample


COMMON_CAUSES = {
    "z² and sin 2z, noise 0.5": common_cause(np.square, lambda z: np.sin(2 * z), 0.5),
    "sin 4z in both, noise 0.1": common_cause(*[lambda z: np.sin(4 * z)] * 2, 0.1),
    "exp z and z³, noise 0.1": common_cause(np.exp, lambda z: z**3, 0.1),
    "z sets both spreads": shared_spread,
    "x and y are yes or no": yes_or_no,
    "a label and a number": label_and_number,
    "z₁z₂ and its sine, noise 0.2": common_cause(np.multiply, lambda a, b: np.sin(a * b), 0.2, 2),
    "curves in the sum of five": common_cause(
        lambda *z: sum(z) ** 2 / 5, lambda *z: np.cos(sum(z) / 2), 0.3, 5
    ),
}
WITH_MEMORY = {
    **{
        f"AR(1), φ = {memory}": lambda n, rng, memory=memory: (
            series(n, rng, memory),
            series(n, rng, memory),
            None,
        )
        for memory in (0.5, 0.9, 0.95)
    },
    **{f"φ = {memory}, given a curved common cause": drifting_cause(memory) for memory in (0.5, 0.95)},
}
BEYOND = {
    "straight, r = 0.15": beyond(lambda a, b, z: 0.15 * a + b),
    "curved": beyond(lambda a, b, z: 0.2 * a**2 + b),
    "the spread": beyond(lambda a, b, z: np.exp(0.2 * a) * b),
    "a slope that z sets": beyond(lambda a, b, z: 0.25 * a * z + b),
}


def adjusted(serial):
    # Any number of surrogates gives the same level if 5% of one more than it is whole.
    return lambda x, y, z, rng: it.independence_test(x, y, 39, rng, given=z, serial=serial).pvalue


def partial_correlation(x, y, z, rng):
    """Given a polynomial of degree 7, which suits the tasks."""
    powers = np.vander(z, 8)
    return stats.pearsonr(*(side - powers @ np.linalg.lstsq(powers, side)[0] for side in (x, y))).pvalue


def ours(x, y, rng):
    return it.independence_test(x, y, PERMUTATIONS, rng).pvalue


def spearman(x, y, rng):
    return stats.spearmanr(x, y).pvalue


def rejected(test, sample, n, draws, *seed):
    sources = np.random.default_rng([n, *seed]).spawn(draws)
    return f"{np.mean([test(*sample(n, rng), rng) <= LEVEL for rng in sources]):.1%}"


def with_options(draws):
    sizes = {200: draws * 2 // 5, 2000: draws // 8, 20_000: draws // 80}
    print(f"A common cause, with given=; {', '.join(map(str, sizes.values()))} draws\n")
    rows = [
        [name, *(rejected(adjusted(False), sample, n, count, at) for n, count in sizes.items())]
        for at, (name, sample) in enumerate(COMMON_CAUSES.items(), 1)
    ]
    means = np.mean([[float(rate[:-1]) for rate in row[1:]] for row in rows], axis=0)
    print_table(
        ["Effects", *(f"n = {n:,}" for n in sizes)], [*rows, ["All", *(f"{mean:.1f}%" for mean in means)]]
    )
    print(f"Unrelated series, with serial=True; {draws // 2} draws\n")
    print_table(
        ["Series", "n = 200", "n = 2,000"],
        (
            [name, *(rejected(adjusted(True), sample, n, draws // 2) for n in (200, 2000))]
            for name, sample in WITH_MEMORY.items()
        ),
    )
    print(f"Dependence beyond z; {draws // 10} draws; partial correlation in brackets\n")
    tests = (
        lambda x, y, z, rng: it.independence_test(x, y, PERMUTATIONS, rng, given=z).pvalue,
        partial_correlation,
    )
    rows = []
    for name, sample in BEYOND.items():
        rates = [[rejected(test, sample, n, draws // 10) for test in tests] for n in (200, 1000)]
        rows.append([name, *("{} ({})".format(*pair) for pair in rates)])
    print_table(["Dependence", "n = 200", "n = 1,000"], rows)


def plain(draws):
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


def main(draws=1000, part=None):
    warnings.simplefilter("ignore", it.DataWarning)
    for name, run in {"plain": plain, "adjusted": with_options}.items():
        if part in (None, name):
            run(int(draws))


if __name__ == "__main__":
    main(*sys.argv[1:])
