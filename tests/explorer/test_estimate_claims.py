"""What the lessons on cells, growing samples and maps say, measured at the settings in their files."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from course import claim
from infotiles.partitions.growth import cell_size
from infotiles_explorer.course.lessons import state_of
from infotiles_explorer.runtime.results import Results
from infotiles_explorer.runtime.state import Store
from infotiles_explorer.views import VIEWS
from infotiles_explorer.views.cells import samples


def estimate(chosen, side):
    """That of a panel of the cells view, and the truth."""
    return Results().of(samples.panels(chosen)[side]), Results().of(chosen.source(dims=2)).truth


def curve_ends(chosen):
    study = Results().of(chosen.first_draw())
    assert study.sizes[-1] == chosen.n
    return study.values[0, :, -1], study.truth


def errors(chosen):
    study = Results().of(chosen.draws())
    return study.bias[:, -1], study.variance[:, -1]


def mapped(chosen):
    return Results().of(chosen.found("images" if chosen.data == "photograph" else "tables"))


def turns(found):
    """The angle from each dot of a ring to the next, the last to the first included."""
    spokes = (found.coordinates - found.coordinates.mean(axis=0)) @ [1, 1j]
    assert np.abs(spokes).min() > 0.8 * np.abs(spokes).max()
    return np.angle(np.roll(spokes, -1) / spokes)


def is_ring_in_order(found):
    return np.abs(turns(found)).sum() == pytest.approx(abs(turns(found).sum())) == 2 * np.pi


@claim("equal-mass")
def test_equal_mass(request, tame, wild, growing):
    def both(chosen):
        assert (chosen.left, chosen.right) == ("product", "gessaman")
        (grid, truth), (cells, _) = estimate(chosen, "left"), estimate(chosen, "right")
        return grid.value, cells.value, truth

    normal, cells, truth = both(tame.chosen())
    assert min(normal, cells) > 0.8 * truth
    tame.says(f"the true {truth:.3f}")
    grid, cells, truth = both(tame.chosen(distribution="heavy-tails"))
    tame.expects("grid" if truth - grid > 4 * abs(truth - cells) else "Both")
    tame.says(f"from {normal:.3f} nats to {grid:.3f}", f"rises to {truth:.3f}", f"find {cells:.3f}")

    few, many = wild.chosen(), wild.chosen(n=20_000)
    (before, *_), (after, cells, _) = both(few), both(many)
    wild.expects("worse" if after < before else "improves")
    wild.says(f"from {few.n:,} to {many.n:,}", f"of {before:.3f}", f"to {after:.3f}", f"give {cells:.3f}")
    # The lesson's sample is no fluke.
    grids = [[both(replace(each, seed=seed))[0] for seed in range(15)] for each in (few, many)]
    assert np.median(grids[1]) < np.median(grids[0]) < truth / 2

    (grid, cells), truth = curve_ends(growing.chosen())
    assert grid < truth / 4 < 0.8 * truth < cells
    (grid, cells), truth = curve_ends(growing.chosen(distribution="normal"))
    growing.expects("by a little" if 0 < abs(cells - truth) - abs(grid - truth) < 0.05 else "by far")
    growing.says(f"to {growing.chosen().n:,}", f"at {grid:.2f} nats", f"at {cells:.2f}", f"is {truth:.2f}")


@claim("tau")
def test_tau(request, size, repeated, independent):
    chosen = size.chosen()
    (fine, _), (coarse, _) = estimate(chosen, "right"), estimate(size.chosen(tau=0.9), "right")
    assert cell_size(chosen.n, chosen.tau) == np.ceil(chosen.scale * chosen.n ** ((1 + chosen.tau) / 2))
    assert 1 < chosen.n / len(fine.partition) / cell_size(chosen.n, chosen.tau) <= 2
    size.expects("Fall" if coarse.value < fine.value - 0.1 else "Stay")
    size.says(
        rf"\approx {chosen.scale}",
        "τ to 0.9",
        f"from {fine.value:.3f} nats to {coarse.value:.3f}",
        f"as {len(fine.partition)} cells become {len(coarse.partition)}",
    )

    chosen = repeated.chosen(repeat=True)
    (small, large), (bias, variance) = chosen.curves()[0], errors(chosen)
    assert round(bias[1] / bias[0]) == 3
    repeated.expects("large" if 0.4 < variance[1] / variance[0] < 0.6 else "equally")
    repeated.says(
        f"small cells ({small}) or large ones ({large})",
        f"draws {chosen.repeats}, and shades where the middle 90%",
        f"At {chosen.n:,} points",
        f"{variance[1]:.5f} against {variance[0]:.5f}",
        f"−{-bias[1]:.3f} nats against −{-bias[0]:.3f}",
    )

    assert independent.chosen() == chosen
    assert np.argmin(bias**2 + variance) == 0
    bias, variance = errors(independent.chosen(r=0))
    independent.expects(large if 0 < bias[1] < bias[0] and variance[1] < variance[0] else small)
    independent.says(f"{bias[1]:.3f} nats against {bias[0]:.3f}")


@claim("divergence")
def test_divergence(request, shifted, scaled, cells, both):
    shown = state_of(both.step, {})
    assert (shown.p_mean, 2 * shown.p_spread) == (shown.q_mean, shown.q_spread)
    (there, truth), (back, swapped) = (curve_ends(shifted.chosen(swap=swap)) for swap in (False, True))
    assert np.abs(np.array([there, back]) - truth).max() < 0.02
    shifted.expects("the same" if truth == pytest.approx(swapped) else "grows")
    shifted.says(f"{truth:.2f} nats both ways")

    (there, truth), (back, swapped) = (curve_ends(scaled.chosen(swap=swap)) for swap in (False, True))
    assert truth == pytest.approx(np.log(2) + 1 / 8 - 1 / 2)  # P is half as wide.
    assert np.abs(there - truth).max() < 0.01
    scaled.expects("doubles" if swapped > 2 * truth else "the same")
    scaled.says(
        f"only {truth:.2f} nats",
        f"to {swapped:.2f} nats",
        f"at {back[0]:.2f} and {back[1]:.2f}, even with {scaled.chosen().n:,} points",
    )

    (hard, large), (easy, small) = (estimate(cells.chosen(swap=swap), "right") for swap in (True, False))
    assert cells.chosen().swap
    assert hard.value / large == pytest.approx(1 / 3, abs=0.03)
    cells.expects("Over 90%" if 0.9 < easy.value / small < 1 else "a third")
    cells.says(
        *(
            f"{found.value:.3f} nats of the true {truth:.3f}"
            for found, truth in [(hard, large), (easy, small)]
        )
    )


@claim("geometry")
def test_geometry(request, normals, skewed, circle):
    found = mapped(normals.chosen(colour=2))
    means, spreads = found.sets.parameters.values()
    # Along each line of equal means, the dots go one way as the spread grows.
    lines = [(found.coordinates[means == mean], spreads[means == mean]) for mean in np.unique(means)]
    orders = [stats.spearmanr(dots @ (dots[-1] - dots[0]), values).statistic for dots, values in lines]
    normals.expects("another direction" if min(orders) > 0.95 else "at random")
    normals.says(
        f"sample of {normals.chosen().n:,} numbers",
        f"the {len(found.sets)} dots",
        f"is {found.dimension:.1f}, close to the true {found.sets.true_dimension}",
    )

    stretched, uniform = mapped(skewed.chosen()), mapped(skewed.chosen(binning="uniform"))
    np.testing.assert_allclose(stretched.coordinates, found.coordinates, atol=1e-6)
    skewed.expects("above 90%" if uniform.path_error() > 0.9 else "doubles")
    skewed.says(f"by {stretched.path_error():.0%}", f"to {uniform.path_error():.0%}")
    first_cuts = [step.cuts.min() for step in uniform.pair(0, 1).steps]
    assert np.median([np.mean(each < np.median(first_cuts)) for each in uniform.sets.sets]) > 0.95

    ring = mapped(circle.chosen(data="circle"))
    assert is_ring_in_order(ring)
    assert ring.distances.max() <= np.pi
    circle.expects(f"About {ring.dimension:.0f}")
    circle.says(f"{len(ring.sets)} clouds", f"is {ring.dimension:.1f}")


@claim("pictures")
def test_pictures(request, cloud, further, whole, coarse):
    found = mapped(whole.chosen())
    steps = found.pair(*cloud.chosen().picked(found)).steps
    assert np.bincount([step.channel for step in steps]).tolist() == [30] * 3
    cloud.says(f"the mean of {len(steps)}: 30 each")

    def apart(b):
        first, second = further.chosen(b=b).picked(found)
        return found.sets.names[second], found.pair(first, second).running_mean[-1]

    (least, nearest), (some, near), (half, far) = map(apart, (2, further.chosen().b, 37))
    assert half == "180°"
    further.expects("a little larger" if near < far < 1.2 * near else "twice")
    further.says(
        f"{len(found.sets)} pictures",
        f"Picture {further.chosen().b} is turned by {some}",
        f"from picture 1 is {near:.3f}",
        f"It is {far:.3f}. The first {least} alone gave {nearest:.3f}",
    )

    first, second = whole.chosen().picked(found)
    assert abs(turns(found)[first:second].sum()) == pytest.approx(np.pi, abs=0.1)
    whole.expects("ring" if is_ring_in_order(found) else "cloud")
    image = found.sets.sets[0]
    whole.says(f"{image.size:,} numbers: {len(image)} by {len(image)}", f"is {found.dimension:.1f}")

    rough, cuts = mapped(coarse.chosen(cuts=1)), steps[0].cuts.shape[1]
    assert np.ptp(rough.coordinates) < np.ptp(found.coordinates) / 5
    coarse.expects("the right order" if is_ring_in_order(rough) else "out of order")
    coarse.says(f"{cuts} cuts", f"{(cuts + 1) ** 3:,} cells", f"the {len(rough.pair(0, 1).steps)} partitions")


@pytest.mark.filterwarnings("ignore::infotiles.DataWarning")
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("cells", {"n": 200}),
        ("trajectories", {"n": 100, "methods": ("tsvq",), "repeat": True, "repeats": 10}),
        ("manifolds", {"data": "circle", "n": 100}),
    ],
)
def test_each_panel_that_a_view_offers_is_in_its_figure(name, settings):
    kind = VIEWS[name]
    state = replace(kind.defaults, **settings)
    view = kind(Store(kind.schema({}), state), print)
    view.last_scene(state)
    figure = view.figure(state)
    assert not [model for model in kind.panels(state).values() if not list(figure.select({"name": model}))]
