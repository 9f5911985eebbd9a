"""What the lessons on entropy, information, divergence and distance say is what their figures show."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

import infotiles as it
from course import claim
from infotiles_explorer.course.hands_on.distributions import FIGURES


def opened(request, reading, **tried):
    return reading.opened(request.getfixturevalue("browser"), **tried)


def computed(request, function, *arguments):
    js = request.getfixturevalue("js")
    return js(f"({{distributions}}, ...given) => ({function})(distributions, ...given)", *arguments)


def nudge(figure, label, key, times):
    for _ in range(times):
        figure.page.locator(f'[data-handle][aria-label^="{label}"]').press(key)


def texts(figure, selector):
    return figure.page.locator(selector).all_text_contents()


def masses_of(reading):
    masses = np.array(reading.step.query["masses"].split(","), float)
    return masses / masses.sum()


def trend(before, after, up, down):
    return up if after > before else down if after < before else "stays"


@claim("entropy")
def test_entropy(request, coin, mean, eight, questions, unit):
    halved = computed(request, "({surprise}) => [1 / 2, 1 / 4, 1 / 8].map(surprise)")
    assert np.divide(halved, np.log(2)) == pytest.approx([1, 2, 3])
    with opened(request, mean) as figure:
        assert masses_of(coin).tolist() == masses_of(mean).tolist()
        assert figure.number("heads") == figure.number("entropy") == 1
        nudge(figure, "Probability of Heads", "Shift+ArrowUp", 8)
        assert figure.page.get_by_label("Probability of Heads: 0.90").count()
        mean.expects(trend(1, figure.number("entropy"), "rises", "falls"))
        mean.says("heads to 0.90", f"to {figure.readout('entropy')}", f"brings {figure.readout('tails')}")
        figure.press("Certain")
        assert figure.number("entropy") == 0
    with opened(request, eight) as figure:
        assert figure.number("entropy") < 2.9
        figure.press("Even")
        eight.expects(figure.number("entropy"))
    assert stats.entropy(np.random.default_rng(0).dirichlet([9] * 8, 1000), base=2, axis=1).max() < 3
    with opened(request, questions) as figure:
        asked = np.array([1, 2, 3, 3])
        assert -np.log2(masses_of(questions)) == pytest.approx(asked)
        assert figure.number("entropy") == masses_of(questions) @ asked
        questions.expects(figure.number("entropy"))
        questions.says(f"takes {figure.number('entropy')}")
    with opened(request, unit) as figure:
        blocks = "(all) => all.map((each) => each.getBBox().height)"
        bits, shapes = figure.number("entropy"), figure.page.locator("#stage rect").evaluate_all(blocks)
        figure.page.select_option("[name=unit]", "nats")
        assert figure.number("entropy") == pytest.approx(bits * np.log(2), abs=0.01)
        assert figure.page.locator("#stage rect").evaluate_all(blocks) == pytest.approx(shapes)
        unit.says(f"{np.log(2):.2f}")


@claim("information")
def test_information(request, line, useless, left, difference, four):
    for reading in (line, useless, left, difference):
        assert masses_of(reading) == pytest.approx([0.4, 0.1, 0.1, 0.4])
    with opened(request, line) as figure:
        before = texts(figure, "[data-marginal]")
        assert set(before) == {"0.50"}
        figure.press("Copy")
        assert texts(figure, "[data-entry=table]") == ["0.50", "0.00", "0.00", "0.50"]
        line.expects("Nothing" if texts(figure, "[data-marginal]") == before else "change")
        line.says("stay at 0.50")
    with opened(request, useless) as figure:
        assert texts(figure, "[data-entry=table]") != texts(figure, "[data-entry=product]")
        figure.press("Independent")
        assert texts(figure, "[data-entry=table]") == texts(figure, "[data-entry=product]")
    with opened(request, difference) as figure:
        left.says(f"here {figure.number('before'):g} bit", f"it is {figure.readout('after')}")
        difference.says(f"carries {figure.readout('information')}")
        figure.press("Opposite")
        left.expects(figure.number("after"))
        figure.press("Copy")
        assert figure.number("after") == 0
        figure.press("Independent")
        assert figure.number("information") == 0
    tables = np.random.default_rng(0).dirichlet([0.5] * 4, 200).reshape(-1, 2, 2)
    drops = "({joint}, tables) => tables.map(joint).map(({before, after}) => before - after)"
    found = computed(request, drops, tables)
    assert found == pytest.approx(computed(request, drops, tables.transpose(0, 2, 1)))
    difference.expects("Exactly to 0" if min(found) > 0 else "Below 0")
    with opened(request, four) as figure:
        four.says(f"carries {figure.number('information'):g} bits")
        figure.press("Pairs")
        assert (figure.number("before"), figure.number("after")) == (2, 1)
        four.expects(figure.number("information"))


@claim("mismatch")
def test_mismatch(request, model, mean, lucky, humps, table):
    assert model.step.query == mean.step.query
    with opened(request, mean) as figure:
        mean.says(f"here {figure.readout('forward')}")
        nudge(figure, "Q's mean", "Shift+ArrowRight", 2)
        mean.expects(f"{figure.number('forward'):g} nats")
    gaps = np.array([0.1, 0.5, 1, 2])
    net = "({divergence}, laws) => laws.map((q) => divergence({mean: 0, spread: 1}, q))"
    shifted = computed(request, net, [{"mean": gap, "spread": 1} for gap in gaps])
    assert [each["value"] for each in shifted] == pytest.approx(gaps**2 / 2)
    assert (lucky.step.query["p_mean"], lucky.step.query["p_spread"]) == ("0", "1")
    laws = [{"mean": a / 10, "spread": b / 20} for a, b in product(range(-20, 21, 4), range(10, 41, 2))]
    areas = computed(request, net, laws)
    unbeaten = [law for law, each in zip(laws, areas, strict=True) if each["below"] >= each["above"]]
    lucky.expects("No" if unbeaten == [{"mean": 0, "spread": 1}] else "Yes")
    with opened(request, humps) as figure:
        assert figure.number("forward") == 0
        figure.page.fill("[name=humps]", "0.9")
        humps.expects(trend(0, figure.number("forward"), "rises", "falls"))
        humps.says("slider to 0.9", f"rises to {figure.readout('forward')}")
        assert figure.number("forward") == round(it.datasets.mixture_and_normal(0.9).truth, 2)
    x = np.linspace(-8, 8, 801)
    p = computed(request, "({density}, xs) => xs.map((x) => density({mean: 0, spread: 1, humps: 0.9}, x))", x)
    assert [0.02 * x**power @ p for power in range(3)] == pytest.approx([1, 0, 1], abs=1e-9)
    with opened(request, table) as figure:
        joint, apart = (
            np.array(texts(figure, f"[data-entry={name}]"), float) for name in ("table", "product")
        )
        assert figure.readout("information") == f"{stats.entropy(joint, apart):.2f} nats"


@claim("distance")
def test_distance(request, bars, common, angle, steps, cells):
    points = np.array(FIGURES["distance"].constants()["points"])
    bars.says(f"{len(points)} parts")
    assert points.std() == pytest.approx(1, abs=0.01)
    with opened(request, common) as figure:
        assert figure.number("overlap") < 0.7
        nudge(figure, "Q's mean", "Shift+ArrowLeft", 4)
        common.expects(figure.number("overlap"))
    with opened(request, angle) as figure:
        assert figure.number("distance") == pytest.approx(1, abs=0.05)
        nudge(figure, "Q's mean", "Shift+ArrowRight", 12)
        assert figure.page.get_by_label("Q's mean: 3.50").count()
        assert figure.number("overlap") == 0
        angle.expects(f"About {figure.number('distance'):.0f}")
        angle.says(f"or {figure.readout('distance')}")
    with opened(request, steps) as figure:
        assert figure.number("path") == 3.14
        figure.page.fill("[name=steps]", "12")
        steps.expects(f"About {figure.number('path'):.0f}")
    with opened(request, cells) as figure:
        fine = figure.number("distance")
        figure.page.select_option("[name=cells]", "4")
        cells.expects(trend(fine, figure.number("distance"), "grows", "shrinks"))
        assert figure.number("distance") / fine == pytest.approx(0.5, abs=0.05)
    # Two samples of one normal: merging cells never adds to their distance, and many cells give them much.
    sizes = """({fisherDistance, histogram}, pairs) => pairs.map((pair) =>
        [4, 8, 16, 32, 1024].map((n) => fisherDistance(...pair.map((set) => histogram(set, n, 8)))))"""
    by_size = np.array(computed(request, sizes, np.random.default_rng(0).normal(size=(10, 2, 300))))
    assert (np.diff(by_size) >= 0).all()
    assert by_size[:, -1].min() > 1
