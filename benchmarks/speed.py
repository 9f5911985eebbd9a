"""Time and memory of the estimates of mutual information, beside scikit-learn and ennemi."""

from functools import partial

import ennemi
from sklearn.feature_selection import mutual_info_regression

import infotiles as it
from measure import best_times, peak_memory, print_table

METHODS = ("tsvq", "gessaman", "pruned", "auto")


def ours(n):
    x, y = it.datasets.normal(r=0.8).sample(n)
    return x, y, {method: partial(it.mutual_information, x, y, method) for method in METHODS}


def main():
    for n in (200_000, 1_000_000):
        x, y, contenders = ours(n)
        peers = {
            "scikit-learn": partial(mutual_info_regression, x.reshape(-1, 1), y.ravel(), random_state=0),
            "ennemi": partial(ennemi.estimate_mi, y.ravel(), x.ravel()),
        }
        times = best_times(peers | contenders, rounds=3)
        rows = ([name, f"{time:.3f}", f"{times['scikit-learn'] / time:.1f}×"] for name, time in times.items())
        print_table([f"n = {n:,}", "Time (s)", "Speed-up"], rows)

    few, many = (ours(n)[2] for n in (100_000, 1_000_000))
    rows = []
    for method in METHODS:
        times = best_times({"few": few[method], "many": many[method]}, rounds=5)
        memory = peak_memory(many[method])[0] / peak_memory(few[method])[0]
        rows.append([method, f"{times['many'] / times['few']:.1f}×", f"{memory:.1f}×"])
    print_table(["From 100,000 rows to 1,000,000", "Time", "Memory"], rows)


if __name__ == "__main__":
    main()
