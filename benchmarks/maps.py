"""Distances between data sets, beside sliced Wasserstein (POT) and MMD: accuracy, time and memory."""

import itertools
import time

import numpy as np
import ot
from scipy.spatial.distance import pdist, squareform
from skimage.io import imread
from sklearn.kernel_approximation import RBFSampler

import infotiles as it
from measure import DATA, peak_memory, print_table


def sliced_wasserstein(sets):
    """Ten slices, a fifth of POT's default. In one dimension they are all the same."""
    slices = 1 if sets[0].shape[1] == 1 else 10
    pairs = itertools.combinations(sets, 2)
    return squareform([ot.sliced_wasserstein_distance(*pair, n_projections=slices, seed=0) for pair in pairs])


def mmd(sets):
    """With a Gaussian kernel of the median width, on 500 random Fourier features (Rahimi and Recht)."""
    width = np.median(pdist(np.concatenate([points[:5] for points in sets])))
    features = RBFSampler(gamma=0.5 / width**2, n_components=500, random_state=0).fit(sets[0])
    return squareform(pdist([features.transform(points).mean(axis=0) for points in sets]))


CONTENDERS = {
    "Histograms": it.histogram_distances,
    "Histograms, uncorrected": lambda sets: it.histogram_distances(sets, correct=False),
    "Sliced Wasserstein": sliced_wasserstein,
    "MMD": mmd,
}


def timed(run, argument):
    start = time.perf_counter()
    return run(argument), time.perf_counter() - start


def normals(points, rng):
    mean, sd = (each.ravel() for each in np.meshgrid(np.linspace(-2, 2, 15), np.linspace(0.5, 2, 15)))
    apart = pdist(np.column_stack([mean, np.sqrt(2) * sd]), "sqeuclidean")
    truth = np.sqrt(2) * np.arccosh(1 + apart / (4 * pdist(sd[:, None], np.dot)))
    sets, rows = list(rng.normal(mean, sd, (points, 225)).T[..., None]), []
    for name, run in CONTENDERS.items():
        direct = run(sets)
        paths = squareform(it.geodesic_distances(direct))
        error = f"{np.median(np.abs(paths / truth - 1)):.1%}" if name.startswith("Histograms") else ""
        rows.append(
            [name, f"{np.corrcoef(paths, truth)[0, 1]:.3f}", error, f"{it.intrinsic_dimension(direct):.2f}"]
        )
    print_table([f"225 normals of {points:,} points", "Correlation", "Median error", "Dimension"], rows)


def planar(rng):
    means = rng.uniform(0, 3, (200, 2))
    sets = [rng.normal(mean, 1, (2000, 2)) for mean in means]
    it.histogram_distances(sets[:3])  # Compiling is not timed.
    found = {name: timed(run, sets) for name, run in CONTENDERS.items() if "uncorrected" not in name}
    rows = [
        [
            name,
            f"{np.corrcoef(squareform(it.geodesic_distances(direct)), pdist(means))[0, 1]:.3f}",
            f"{seconds:.2f}",
            f"{found['Sliced Wasserstein'][1] / seconds:.0f}×",
        ]
        for name, (direct, seconds) in found.items()
    ]
    print_table(["200 shifted normals of 2,000 2-D points", "Correlation", "Time (s)", "Speed-up"], rows)


def many(rng):
    sets = rng.normal(size=(2000, 1000, 10)) + rng.normal(size=(2000, 1, 10)) / 3
    peak, (_, seconds) = peak_memory(lambda: timed(it.histogram_distances, sets))
    print(f"2,000 sets of 1,000 10-D points: {(sets.nbytes + peak) / 1e6:.0f} MB in all, {seconds:.0f} s\n")


def recognised(distances, classes, known):
    return np.mean(classes[known][distances[~known][:, known].argmin(axis=1)] == classes[~known])


def images():
    things = itertools.product((1, 2, 3, 4, 5, 6, 13, 16), range(72))
    objects = np.array([imread(DATA / f"objects-coil20/obj{thing}__{view}.png") for thing, view in things])
    people = itertools.product(range(1, 31), range(1, 11))
    faces = np.array([imread(DATA / f"faces-orl/s{person}/{photo}.pgm") for person, photo in people])
    (thing, view), (person, photo) = np.divmod(np.arange(576), 72), np.divmod(np.arange(300), 10)
    columns = []
    for of_objects, of_faces in (
        [squareform(pdist(each.reshape(len(each), -1))) for each in (objects, faces)],
        [it.image_distances(objects), it.image_distances(faces, "gabor")],
    ):
        nearest = of_objects.argsort()[:, 1]
        is_next = (thing[nearest] == thing) & np.isin((view[nearest] - view) % 72, (1, 71))
        shares = [recognised(of_faces, person, photo < known) for known in (1, 5)]
        columns.append([recognised(of_objects, thing, view % 18 == 0), is_next.mean(), *shares])
    names = ["Objects from every 18th view", "Nearest image is the next view", "Faces from 1", "Faces from 5"]
    rows = ([name, f"{raw:.1%}", f"{ours:.1%}"] for name, raw, ours in zip(names, *columns, strict=True))
    print_table(["Nearest neighbour", "Raw pixels", "Histograms"], rows)


if __name__ == "__main__":
    random = np.random.default_rng(0)
    images()
    for size in (2000, 500):
        normals(size, random)
    many(random)
    planar(random)
