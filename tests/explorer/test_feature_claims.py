"""What the lessons on bands, features and tiles say, measured at the settings in their files."""

import numpy as np
import pytest
from scipy.stats import entropy, norm

import infotiles as it
from course import claim
from infotiles.datasets.signals import FORMANTS
from infotiles_explorer.figures.tradeoff.projection import angle_of
from infotiles_explorer.runtime.results import Results
from infotiles_explorer.views import tradeoff
from infotiles_explorer.views.bank.steps import BankSteps
from infotiles_explorer.views.cells import samples
from infotiles_explorer.views.tiles.steps import TilesSteps

RESULTS = Results()


def of_bank(chosen, name):
    return RESULTS.of(getattr(BankSteps(chosen, RESULTS), name))


def of_tiles(chosen):
    return RESULTS.of(TilesSteps(chosen, RESULTS).shown)


def of_tradeoff(chosen):
    """The result, and any points behind it."""
    return [RESULTS.of(step) for step in tradeoff.PARTS[chosen.part].steps(chosen)[0]]


def edges(chosen):
    return it.band_edges(of_bank(chosen, "leaves"), 8000)


def accuracy(chosen):
    return of_bank(chosen, "accuracy").per_frame


@claim("speech")
def test_speech(request, tree, tested, edited):
    low = (edges(tree.chosen(k=12))[:, 1] <= 2000).sum()
    assert (np.array([*FORMANTS.values()]) < 2000).sum(axis=0).tolist() == [6, 5, 0]
    tree.says("six synthetic vowels", f"{low} of the 12")
    tree.expects(f"About {low}")

    cmi, uniform, octave = (tested.chosen(criterion=by) for by in ("cmi", "uniform", "octave"))
    assert edges(octave).tolist() == edges(cmi).tolist()
    assert accuracy(octave) == accuracy(cmi)
    assert np.diff(edges(uniform)).std() == 0
    tested.says(f"With {cmi.bands} bands, `cmi` gets {accuracy(cmi):.1%}", f"get {accuracy(uniform):.1%}")
    tested.expects("Just as well")

    four, three = edited.chosen(), edited.chosen(bands=3)
    assert edges(four)[:, 1].tolist() == [500, *edges(three)[:, 1]]
    assert [vowel for vowel, formants in FORMANTS.items() if formants[0] < 500] == ["heed", "who'd"]
    before, after = accuracy(four), accuracy(three)
    edited.says(f"about {100 - 100 * before:.0f} are now", f"falls from {before:.1%} to {after:.1%}")
    edited.expects(f"About {100 - 100 * after:.0f}")


@claim("noise")
def test_noise(request, cells, bank, vowels):
    grown, pruned = (RESULTS.of(samples.panels(cells.chosen(right=by))["right"]) for by in ("tsvq", "pruned"))
    assert RESULTS.of(cells.chosen().source(dims=2)).truth == pruned.value == 0
    cells.says(f"the estimate is {grown.value:.2f} nats")
    cells.expects({1: "One"}[len(pruned.partition)])

    plain, corrected = (of_bank(at, "analysis") for at in (bank.chosen(), bank.chosen(criterion="cmi")))
    assert plain.gains.min() > 0 > corrected.gains.min() > -0.005
    assert 0 < corrected.gains.max() < corrected.noise_floor
    bank.says(
        f"all {len(plain.gains)} splits",
        f"up to {plain.gains.max():.2f} nats",
        f"largest is {corrected.gains.max():.3f} nats",
    )
    bank.expects("scatter")

    real, shuffled = (of_bank(at, "analysis") for at in (vowels.chosen(), vowels.chosen(shuffle=True)))
    assert shuffled.gains.max() < shuffled.noise_floor
    assert sorted(real.gains.argsort()[-3:]) == [0, 1, 3]  # The lowest band of each of the first levels.
    passed = (real.gains > real.noise_floor).sum()
    vowels.says(f"{passed} of the {len(real.gains)}", f"gains {real.gains.max():.2f}")
    vowels.expects("None")


@claim("loudness")
def test_loudness(request, tree, tested, vowels):
    spectra = of_bank(tree.chosen(), "analysis").spectra
    assert np.flatnonzero(np.ptp(spectra, axis=0) > 1).tolist() == [32, 33]  # Bands are 62.5 Hz wide.
    assert spectra[:, :32].min() > spectra[:, 34:].max() + 5
    loud, informative = edges(tree.chosen()), edges(tree.chosen(criterion="cmi"))
    assert informative[:2].tolist() == [[0, 2000], [2000, 2125]]
    tree.says(f"its {len(loud)} bands, and {(loud[:, 1] < 2000).sum()} of its {len(loud) - 1} cuts")
    tree.expects("None")

    chosen, rival = tested.chosen(), tested.chosen(criterion="energy")
    assert chosen.criterion in rival.rivals
    study, good = of_bank(chosen, "study"), accuracy(chosen)
    curve = study.curve("energy")
    assert curve.mean.max() < good
    assert curve.mean[-1] == pytest.approx(study.accuracy("cmi", 64).per_frame)
    tested.says(f"the {chosen.bands} bands", f"gets {good:.1%}", f"get {accuracy(rival):.1%}")
    tested.expects("No number")

    good, rival = accuracy(vowels.chosen()), accuracy(vowels.chosen(criterion="energy"))
    assert good == rival
    vowels.says(f"With {vowels.chosen().bands} bands, `cmi` gets {good:.1%}", f"also gets {rival:.1%}")
    vowels.expects("Just as well")


@claim("hull")
def test_hull(request, linear, under, bent):
    def skipped(chosen):
        path = of_bank(chosen, "path")
        return sorted({*range(1, len(path.scores) + 1)} - {*path.sizes})

    assert skipped(linear.chosen()) == skipped(bent.chosen()) == [2, 3]
    linear.says(f"There are {len(edges(linear.chosen()))} bands", "down to 4, and then jumps to 1")
    linear.expects("a few")

    chosen = under.chosen()
    path = of_bank(chosen, "path")
    scores, on_hull = path.scores, path.sizes[::-1]
    assert np.interp(chosen.k, on_hull, scores[on_hull - 1]) - scores[chosen.k - 1] > 0.2 * np.ptp(scores)
    assert it.band_edges(path.of_size(4), 8000)[:, 1].tolist() == [1000, 1500, 2000, 4000]
    under.says(f"of {chosen.k} bands", "gain {:.2f}, {:.2f} and {:.2f} nats".format(*np.diff(scores[:4])))
    under.expects("None")

    *sizes, last = skipped(bent.chosen(penalty="sqrt"))
    bent.says("skipped 2 sizes", f"sizes {', '.join(map(str, sizes))} and {last} now")
    bent.expects("More")


@claim("features")
def test_features(request, plenty, little, cells):
    def by_size(chosen):
        """The best size, its error, and the largest size's error."""
        (result,) = of_tradeoff(chosen)
        row = result.training_sizes.tolist().index(chosen.n)
        errors = result.errors[row].mean(axis=0)
        return result.best_sizes[row], errors.min(), errors[-1]

    (result,) = of_tradeoff(plenty.chosen())
    assert (np.diff(result.bayes) <= 0).all()
    fewest, most = int(result.training_sizes[0]), result.sizes[-1]
    plenty.says(
        f"each of {most} features",
        f"are {plenty.chosen().n:,} points per class. Press Reset to leave {fewest}",
        f"rises from {by_size(plenty.chosen())[2]:.1%} to {by_size(plenty.chosen(n=fewest))[2]:.1%}",
    )
    plenty.expects("blue")

    best, least, error = by_size(little.chosen())
    little.says(
        f"With {little.chosen().n} points per class, the first {best} features do best, and get {least:.1%}",
        f"All {most} get {error:.1%}",
        f"to {by_size(little.chosen(n=100))[0]} with 100 points",
        f"{by_size(little.chosen(n=1000))[0]} with 1,000",
    )
    little.expects("Up")

    best, least, error = by_size(cells.chosen(n=1000))
    cells.says(
        f"With {cells.chosen().n} points per class, {by_size(cells.chosen())[0]} cells",
        f"{best} cells do best, with {least:.1%} wrong, while all 1,024 get {error:.1%}",
    )
    cells.expects(f"About {best}")


@claim("overfitting")
def test_overfitting(request, full, charged, pruned):
    path, noise = (of_tradeoff(at)[0] for at in (full.chosen(), full.chosen(shape="noise")))
    assert full.chosen().alpha == path.training_errors[0] == noise.training_errors[0] == 0
    full.says(
        f"its {full.chosen().points} training points wrong, which took {path.sizes[0]} regions",
        f"with {noise.sizes[0]} regions. On new points it gets {noise.test_errors[0]:.1%}",
    )
    full.expects("0, and a half")

    path = of_tradeoff(charged.chosen())[0]
    best = path.test_errors.argmin()
    charged.says(
        f"falls, from {path.test_errors[0]:.1%} with {path.sizes[0]} regions "
        f"to {path.test_errors[best]:.1%} with {path.sizes[best]}",
        f"gets {path.training_errors[best]:.1%} of its training",
    )
    charged.expects("falls")

    path = of_tradeoff(pruned.chosen())[0]
    size = len(path.leaves(pruned.chosen().alpha))
    assert (np.diff([path.test_errors, path.training_errors])[:, path.sizes[:-1] <= size] > 0).all()
    pruned.says(
        f"These {size} regions",
        f"With {path.sizes[-2]} regions, {path.training_errors[-2]:.1%} of training points "
        f"and {path.test_errors[-2]:.1%}",
    )
    pruned.expects("Both rise")


def shadows(chosen):
    """The mean and the standard deviation of each class along the line."""
    _, X, y = of_tradeoff(chosen)
    places = X @ [np.cos(np.radians(chosen.angle)), np.sin(np.radians(chosen.angle))]
    return np.array([[places[y == each].mean(), places[y == each].std()] for each in (0, 1)]).T


def true_information(chosen):
    """Of two equally likely normal classes, by summing over a fine grid."""
    masses = norm.pdf(np.linspace(-12, 12, 20_001)[:, np.newaxis], *shadows(chosen))
    return entropy(masses.sum(axis=1)) - entropy(masses).mean()


def bound(chosen):
    return of_tradeoff(chosen)[0].by_angle(chosen.angle).bound_nats[0]


@claim("projection")
def test_projection(request, shadow, equal, unequal):
    _, X, y = of_tradeoff(shadow.chosen())
    through_means = round(angle_of(X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0)))
    assert through_means == shadow.chosen().angle == equal.chosen().angle
    assert true_information(shadow.chosen(angle=through_means + 90)) < 1e-4
    shadow.says(f"to {through_means + 90}°")
    shadow.expects("coincide")

    start, maps = equal.chosen(), of_tradeoff(equal.chosen())[0]
    best = equal.chosen(angle=round(angle_of(maps.fisher[0])))
    assert maps.fisher_bound == pytest.approx(maps.best_bound)
    assert bound(best) > true_information(best) > 1.5 * bound(start) > 1.5 * true_information(start)
    (means, spreads), (first_means, first_spreads) = shadows(best), shadows(start)
    assert np.ptp(means) < np.ptp(first_means)
    assert (spreads < first_spreads / 2).all()
    equal.says(f"bound of {bound(start):.2f} nats", f"At {best.angle}° the bound is {bound(best):.2f}")
    equal.expects("more than half")

    fisher, across = unequal.chosen(), unequal.chosen(angle=120)
    assert angle_of(of_tradeoff(fisher)[0].fisher[0]) == fisher.angle == 30
    assert np.ptp(shadows(across)[0]) < 1e-9
    assert true_information(across) > bound(fisher)
    unequal.says(
        f"its bound is {bound(fisher):.2f}",
        f"there is {bound(across):.2f}",
        f"is {true_information(across):.2f} nats, against {true_information(fisher):.2f} at 30°",
    )
    unequal.expects("More")


def lit_cells(study):
    return study.plane.cells[study.plane.cells.information > study.plane.floor]


@claim("tiles")
def test_tiles(request, burst, tones, added, checked):
    clear, noisy = of_tiles(burst.chosen()), of_tiles(burst.chosen(noise=2))
    for cells in map(lit_cells, (clear, noisy)):
        assert (cells.low.min(), cells.high.max()) == (1000, 1250)
    assert clear.model.tiles_[0].name == noisy.model.tiles_[0].name
    burst.says(
        f"gets {clear.accuracy.accuracy:.1%}",
        f"gets {clear.baseline:.1%}",
        "tells {:.2f} nats instead of {:.2f}".format(
            *(lit_cells(s).information.max() for s in (noisy, clear))
        ),
    )
    burst.expects("stays in place")

    cells = lit_cells(of_tiles(tones.chosen(data="chirps")))
    cells = cells[cells.information > cells.information.max() / 2]
    when, pitch = (cells.start + cells.end) / 2, ((cells.low + cells.high) / 2 - 500) / 2000
    rising, falling = abs(pitch - when) < 0.15, abs(pitch + when - 1) < 0.15
    assert (rising | falling).all()
    assert min((rising & ~falling).sum(), (falling & ~rising).sum()) > 2
    tones.expects("crossing")

    one, four, eight = (of_tiles(added.chosen(upto=size)) for size in (1, 4, 8))
    first, second = four.model.tiles_[:2]
    assert second.end <= first.start
    assert second.low >= first.high
    added.says(
        f"spectrum gets {one.baseline:.1%}",
        f"One tile gets {one.accuracy.accuracy:.1%}",
        f"4 tiles get {four.accuracy.accuracy:.1%} right, and 8 get {eight.accuracy.accuracy:.1%}",
    )
    early, late = np.diff([study.accuracy.accuracy for study in (one, four, eight)])
    assert early > 3 * late
    added.expects("2 to 4")

    shuffled = of_tiles(checked.chosen(shuffle=True))
    assert lit_cells(shuffled).empty
    assert abs(shuffled.accuracy.accuracy - 1 / 3) < 0.05
    checked.says(f"falls to {shuffled.accuracy.accuracy:.1%}", f"returns {len(shuffled.model.tiles_)} tiles")
    checked.expects("one in three")
