"""The default estimates against the truth, beside scikit-learn, ennemi and plain neighbours."""

import runpy
import warnings

import click
import ennemi
import numpy as np
from sklearn.feature_selection import mutual_info_regression

import infotiles as it
from measure import DATA, print_table
from shapes import SHAPES, UNSEEN

SIZES = (1000, 10_000)
SCALAR_ESTIMATORS = {
    "auto": lambda x, y: it.mutual_information(x, y).value,
    "scikit-learn": lambda x, y: mutual_info_regression(x[:, None], y, random_state=0)[0],
    "ennemi": lambda x, y: ennemi.estimate_mi(y, x).item(),
}


def errors(estimators, sample, truth, n, seeds):
    """The root mean squared error of each estimator, on the same draws."""
    draws = (sample(n, np.random.default_rng([n, seed])) for seed in range(seeds))
    values = np.array([[estimate(*draw) for estimate in estimators] for draw in draws])
    return np.sqrt(np.mean((values - truth) ** 2, axis=0))


def flattened(sample):
    return lambda n, rng: [np.ravel(side) for side in sample(n, rng)]


def scalars(title, tasks, seeds):
    print(f"{title}: RMSE as a multiple of scikit-learn's\n")
    found = np.array(
        [
            [errors(SCALAR_ESTIMATORS.values(), flattened(sample), truth, n, seeds) for n in SIZES]
            for sample, truth in tasks.values()
        ]
    )
    ratios = (found[..., [0, 2]] / found[..., [1]]).reshape(len(tasks), -1)
    rows = dict(zip(tasks, ratios, strict=True))
    rows |= {"Geometric mean": np.exp(np.log(ratios).mean(axis=0)), "Largest": ratios.max(axis=0)}
    header = ["Task", *(f"{name}, n = {n:,}" for n in SIZES for name in ("auto", "ennemi"))]
    print_table(header, ([name, *(f"{ratio:.2f}" for ratio in row)] for name, row in rows.items()))


def ratio(ours, theirs):
    return "both exact" if ours == theirs == 0 else f"{ours / theirs:.2f}"


def beside_knn(title, estimate, tasks, seeds):
    print(f"{title}: RMSE as a multiple of plain neighbours' (k = 3)\n")
    pair = [lambda *draw, method=method: estimate(*draw, method=method).value for method in ("auto", "knn")]
    rows = ([name, *(ratio(*errors(pair, *task, n, seeds)) for n in SIZES)] for name, task in tasks.items())
    print_table(["Task", *(f"n = {n:,}" for n in SIZES)], rows)


def two_normals(dims, mean, sd):
    def sample(n, rng):
        return rng.normal(size=(n, dims)), rng.normal(mean, sd, (n, dims))

    return sample, dims * (np.log(sd) + (1 + mean**2) / (2 * sd**2) - 0.5)


def confounded(dims, r):
    def sample(n, rng):
        given, (first, second) = rng.normal(size=(n, dims)), rng.normal(size=(2, n))
        shared = given.sum(axis=1)
        return first + shared, r * first + np.sqrt(1 - r**2) * second + shared, given

    return sample, -np.log1p(-(r**2)) / 2


def coverage(tasks, draws=400):
    print(f"Coverage of the 95% interval in {draws} draws of 1,000 rows\n")
    rows = []
    for name, (sample, truth) in tasks.items():
        samples = (sample(1000, np.random.default_rng(seed)) for seed in range(draws))
        low, high = np.transpose([it.mutual_information(*each).interval() for each in samples])
        rows.append([name, f"{np.mean((low <= truth) & (truth <= high)):.1%}", f"{np.mean(high - low):.3f}"])
    print_table(["Task", "Covered", "Width (nats)"], rows)


@click.command(help=__doc__)
@click.option("--tasks", "file", default=DATA.parent / "reference" / "mi_tasks.py")
@click.option("--seeds", default=20)
def main(file, seeds):
    warnings.simplefilter("ignore", it.DataWarning)
    tasks = runpy.run_path(str(file))["TASKS"]
    vectors = {name: task for name, task in tasks.items() if task[0](5, np.random.default_rng(0))[0].size > 5}
    scalars("Reference tasks", {name: task for name, task in tasks.items() if name not in vectors}, seeds)
    scalars("Other shapes", SHAPES, seeds)
    scalars("Unseen shapes", UNSEEN, seeds)
    beside_knn("Vectors", it.mutual_information, vectors, seeds)
    shifts = [(dims, *shape) for dims in (1, 2, 3) for shape in ((1, 1), (0, 2), (0.5, 0.7))]
    divergences = {"d = {}, Q = N({}, {}²)".format(*shift): two_normals(*shift) for shift in shifts}
    beside_knn("Divergence from P = N(0, 1)", it.kl_divergence, divergences, seeds)
    conditions = {f"d = {dims}, r = {r}": confounded(dims, r) for dims in (1, 2, 3) for r in (0, 0.6)}
    beside_knn(
        "Given d columns",
        lambda x, y, given, method: it.mutual_information(x, y, method, given),
        conditions,
        seeds,
    )
    covered = ["gauss_0.5", "gauss_0.8", "student_1", "student_3", "sinusoid", "uniform_add", "checker_4"]
    coverage({name: tasks[name] for name in covered})


if __name__ == "__main__":
    main()
