"""The lessons that estimate from points. test_sample_figures.py holds their arithmetic to the library's."""

import json

import numpy as np
import pytest
from scipy.special import digamma

import infotiles as it
from course import claim

NAMES = "const {cells, neighbours, paint, samples} = a, {range} = infotiles"


def measure(request, expression):
    return json.loads(
        request.getfixturevalue("js")(f"(a) => {{{NAMES}; return JSON.stringify({expression})}}")
    )


def opened(request, reading, **tried):
    return reading.opened(request.getfixturevalue("browser"), **tried)


def slide(figure, key, value):
    figure.page.locator(f"#controls [name={key}]").fill(str(value))


def choose(figure, shape):
    figure.page.locator("#controls [name=shape]").select_option(label=shape)


def default_misses(samples, truth):
    intervals = [it.mutual_information(*sample).interval() for sample in samples]
    return np.mean([not low <= truth <= high for low, high in intervals])


@claim("counting")
def test_counting(request, cut, expected, term, total):
    with opened(request, expected) as figure:
        assert [figure.number(name) for name in ("count", "column", "row")] == [25, 100, 60]
        cut.says("400 simulated people", "four columns of 100", "four cells of 25")
        expected.says("holds 25 of the 400", "100 people and the row 60", "is 15")
        expected.expects(figure.number("expected"))
    with opened(request, term) as figure:
        term.says(f"where {figure.readout('expected')} were", f"term is {figure.readout('term')}")
        figure.page.locator("[data-handle]").press("Shift+ArrowLeft")
        term.says(f"It is {figure.readout('term')}", f"{figure.readout('expected')} people")
        term.expects("Negative" if figure.number("term") < 0 else "Positive")
    with opened(request, total) as figure:
        total.says(f"finds {figure.readout('estimate')}", f"true value is {figure.number('truth')}")
        slide(figure, "columns", 8)
        total.says(f"8 columns it finds {figure.number('estimate')}")
    by_chance = measure(
        request, "range(200).map((at) => cells.total(cells.cut(samples.normalPair(400, 0, at), 4)))"
    )
    assert min(by_chance) > 0
    assert max(by_chance) < 0.1
    total.says(f"average about {np.mean(by_chance):.2f} bits")
    total.expects("A little above")


@claim("correlation")
def test_correlation(request, straight, counted, broken, own):
    assert straight.step.query["shape"] == counted.step.query["shape"]
    with opened(request, counted) as figure:
        straight.says(f"cloud has {figure.readout('r')}")
        counted.says(f"gives {figure.readout('information')}")
        choose(figure, "An arch")
        straight.says(f"It is {figure.readout('r')}")
        straight.expects("Near 0" if abs(figure.number("r")) < 0.1 else "half")
        choose(figure, "A ring")
        counted.says(f"is {figure.readout('r')} and the estimate is {figure.readout('information')}")
        counted.expects(f"about {figure.number('information'):.0f} bit")
    with opened(request, broken) as figure:
        broken.says(f"ring's {figure.readout('information')}", f"About {figure.readout('chance')} remain")
        for _ in range(3):
            figure.press("Shuffle y")
            assert 0.03 < figure.number("information") < 0.09
        broken.expects("a little above")
        choose(figure, "An even square")
        assert figure.number("information") == pytest.approx(figure.number("chance"), abs=0.02)
    along = np.linspace(0, 1, 90)
    letters = {
        "slanting": (along, along),
        "upright": (0 * along + 0.5, along),
        "V": (along, abs(2 * along - 1)),
    }
    winners = set()
    for name, letter in letters.items():
        dabs = np.round(3 + 57 * np.transpose(letter)).astype(int).tolist()
        met = measure(
            request,
            f"range(5).map((at) => paint.measured(paint.sprayed('blank', paint.written({dabs}), at)).met)",
        )
        winners |= {(name, all(each.values())) for each in met}
    assert winners == {("slanting", False), ("upright", False), ("V", True)}
    own.expects("wide V")


@claim("neighbours")
def test_neighbours(request, box, strips, term, mean, default):
    def sample(r, seed=0, n=100):
        return f"samples.standardised(samples.normalPair({n}, {r}, {seed}))"

    def estimates(k, r=0.9, n=100, seeds=100):
        one = f"neighbours.estimate(neighbours.boxes({sample(r, 'at', n)}, {k}), {k}).value"
        return np.array(measure(request, f"range({seeds}).map((at) => {one})"))

    linked, unlinked = (measure(request, f"neighbours.boxes({sample(r)}, 3)") for r in (0.9, 0))
    points = measure(request, sample(0.9))
    reaches = np.array([each["reach"] for each in linked])[np.argsort(np.add(points["x"], points["y"]))]
    assert min(reaches[[0, 1, -2, -1]]) > 1.5 * np.median(reaches[25:75])
    box.expects("larger")

    before, after = (
        np.mean([[each["inColumn"], each["inRow"]] for each in found]) for found in (linked, unlinked)
    )
    strips.says(f"from about {before:.0f} points to about {after:.0f}")
    strips.expects("More" if after > 1.3 * before else "Just as many")

    counts = np.arange(2, 500)
    assert digamma(counts) == pytest.approx(np.log(counts - 1 / 2), abs=0.02)
    with opened(request, term) as figure:
        nats = digamma([3, 100]).sum() - digamma([figure.number("column"), figure.number("row")]).sum()
        assert figure.number("term") == pytest.approx(nats / np.log(2), abs=0.005)

    with opened(request, mean) as figure:
        first, truth = figure.number("estimate"), figure.number("truth")
        slide(figure, "k", 20)
        mean.says(f"finds {first:.2f} bits", f"is {truth:.2f}", f"falls to {figure.readout('estimate')}")
        mean.expects("Fall" if figure.number("estimate") < first - 0.1 else "Stay")
    small, large = estimates(3), estimates(20)
    mean.says(f"by about {small.std():.2f} bits")
    assert large.std() < small.std()
    assert abs(large.mean() - truth) > 3 * abs(small.mean() - truth)

    default.says("link to 0.99")
    assert np.all(np.diff([estimates(k, 0.99, 500, 1)[0] for k in (2, 4, 8, 16)]) < 0)
    x, y = map(np.array, points.values())
    usual, wild = it.mutual_information(x, y), it.mutual_information(np.exp(5 * x), y)
    assert usual.value == wild.value
    assert "neighbours" in usual.used
    assert "normal" in usual.used


@claim("intervals")
def test_intervals(request, chance, ranked, weak, interval, harder):
    def p_values(n, r, shuffles, seeds):
        return np.array(
            measure(
                request,
                f"""range({seeds}).map((seed) => {{
                    const points = samples.normalPair({n}, {r}, seed)
                    const bits = (own) => cells.total(cells.cut(own, 4))
                    const others = range({shuffles}).map((at) => bits(samples.shuffled(points, seed, at + 1)))
                    return samples.permutationTest(bits(points), others).p
                }})""",
            )
        )

    def misses(estimate, r):
        """The shares of 1,000 intervals that lie too low, and too high."""
        each = f"range(1000).map((at) => samples.normalPair(100, {r}, 0, at)).map((points) => {estimate})"
        found, truth = measure(request, each), -np.log2(1 - r**2) / 2
        return np.mean([[each["high"] < truth, each["low"] > truth] for each in found], axis=0)

    with opened(request, ranked) as figure:
        chance.says(f"gives {figure.readout('estimate')}")
        assert figure.readout("count") == "0 of 19"
        ranked.expects(figure.number("p"))
    shuffled = "cells.total(cells.cut(samples.shuffled(samples.normalPair(100, 0.5, 0), 0, at), 4))"
    chance.says(f"near {np.mean(measure(request, f'range(200).map((at) => {shuffled})')):.2f} bits")
    assert np.mean(p_values(100, 0, 19, 400) <= 0.05) == pytest.approx(0.05, abs=0.02)
    ranked.says("1/20, or 0.05", "gets 0.05 or less")

    with opened(request, weak) as figure:
        assert figure.number("p") > 0.2
        figure.page.locator("#controls [name=n]").press("End")
        weak.says(f"falls to {figure.number('p')}")
    assert np.median(p_values(50, 0.35, 19, 20)) > 0.1
    assert np.mean(p_values(500, 0.35, 19, 20) <= 0.05) >= 0.9
    weak.expects("small")

    with opened(request, interval, samples=100) as figure:
        interval.says(f"Here {figure.number('misses'):.0f} miss", "95%", "19 in 20")
    share = misses("samples.normalEstimate(points)", 0.8).sum()
    assert share == pytest.approx(0.05, abs=0.015)
    interval.expects(100 * share)

    by_neighbours = "neighbours.estimate(neighbours.boxes(samples.standardised(points), 3), 3)"
    with opened(request, harder) as figure:
        harder.says(f"{figure.number('misses'):.0f} miss here")
    assert misses(by_neighbours, 0.8).sum() == pytest.approx(1 / 8, abs=0.02)
    too_low, too_high = misses(by_neighbours, 0.99)
    assert too_low > 20 * too_high
    harder.says("1 in 8", "link to 0.99", f"About {10 * (too_low + too_high):.0f} in 10")
    harder.expects("nearly all too low")

    thin, rng = it.datasets.normal(0.99), np.random.default_rng(0)
    discs = np.sqrt(rng.random((40, 1000))) * np.exp(2j * np.pi * rng.random((40, 1000)))
    assert default_misses([thin.sample(100, seed) for seed in range(40)], thin.truth) < 0.15
    assert default_misses([(disc.real, disc.imag) for disc in discs], np.log(np.pi) - 1) > 0.15
