"""The figures of dragged probabilities: their arithmetic against the library's, and their handling."""

import re
from itertools import combinations

import numpy as np
import pytest
from scipy import integrate, stats
from scipy.sparse import csr_array

import infotiles as it
from course import OVERFLOW, Handled
from infotiles.embedding.fisher import fisher_distances
from infotiles_explorer.course.hands_on.distributions import FIGURES

STANDARD = {"mean": 0, "spread": 1}


def each(js, name, cases):
    return js(f"({{distributions}}, cases) => cases.map((given) => distributions.{name}(...given))", cases)


def test_entropy_is_the_librarys(js):
    rng = np.random.default_rng(0)
    counts = [[5, 0], [1, 1], [1, 99], *(rng.integers(0, 9, size) + 1 for size in (2, 4, 8)), [0, 3, 0, 1]]
    found = each(js, "entropy", [[np.divide(row, np.sum(row))] for row in counts])
    assert found == pytest.approx([stats.entropy(row) for row in counts], abs=1e-12)
    samples = [np.repeat(np.arange(len(row)), 500 * np.array(row)) for row in counts[1:]]
    assert found[1:] == pytest.approx([it.entropy(x, discrete=True).value for x in samples], abs=2e-3)


def test_the_others_make_room_in_proportion_or_evenly_if_they_had_nothing(js):
    found = each(js, "withShare", [[[0.5, 0.3, 0.2], 0, 0.75], [[0, 1, 0], 1, 0.5], [[0.5, 0.5], 1, 1]])
    assert np.concatenate(found) == pytest.approx([0.75, 0.15, 0.1, 0.25, 0.5, 0.25, 0, 1])


def test_a_tables_information_is_the_librarys(js):
    rng = np.random.default_rng(1)
    tables = [rng.integers(0, 9, (size, size)) for size in (2, 2, 4, 4)]
    tables += [np.eye(4, dtype=int), np.outer([1, 2], [3, 1]), np.diag([3, 0, 1, 0])]
    for counts, found in zip(tables, each(js, "joint", [[t / t.sum()] for t in tables]), strict=True):
        of_x, of_y = counts.sum(axis=0) / counts.sum(), counts.sum(axis=1) / counts.sum()
        assert np.allclose([found["ofX"], found["ofY"]], [of_x, of_y])
        assert np.allclose(found["product"], np.outer(of_y, of_x))
        assert found["before"] == pytest.approx(stats.entropy(of_y))
        assert found["after"] == pytest.approx(stats.entropy(counts.ravel()) - stats.entropy(of_x))
        y, x = np.divmod(
            rng.permutation(np.repeat(np.arange(counts.size), 500 * counts.ravel())), len(counts)
        )
        estimate = it.mutual_information(x, y, discrete=True)
        assert found["information"] == pytest.approx(estimate.value, abs=2e-3)


def test_divergence_is_the_truth_of_the_librarys_pairs_both_ways_round(js):
    for law, pair, setting in [
        ({"mean": 1.7, "spread": 1}, it.datasets.shifted_normals, 1.7),
        ({"mean": 0, "spread": 0.5}, it.datasets.scaled_normals, 0.5),
        (STANDARD | {"humps": 0.95}, it.datasets.mixture_and_normal, 0.95),
    ]:
        found = [areas["value"] for areas in each(js, "divergence", [[law, STANDARD], [STANDARD, law]])]
        assert found == pytest.approx([pair(setting, swap=swap).truth for swap in (False, True)], abs=1e-4)


def test_divergence_is_what_the_library_estimates_from_a_large_sample(js):
    rng = np.random.default_rng(2)
    estimate = it.kl_divergence(rng.normal(-0.5, 0.7, 10_000), rng.normal(0.5, 1.2, 10_000))
    (found,) = each(js, "divergence", [[{"mean": -0.5, "spread": 0.7}, {"mean": 0.5, "spread": 1.2}]])
    assert found["value"] == pytest.approx(estimate.value, abs=0.03)


def test_the_shaded_areas_agree_with_quadrature_at_the_ends_of_the_ranges(js):
    x = np.linspace(-30, 30, 60_001)
    outside = np.heaviside(abs(x).round(9) - 6, 0.5)

    def log_density(mean, spread, humps):
        width = spread * np.sqrt(1 - humps**2)
        sides = [stats.norm.logpdf(x, mean + side * humps * spread, width) for side in (-1, 1)]
        return np.logaddexp(*sides) - np.log(2)

    laws = [
        {"mean": mean, "spread": spread, "humps": humps}
        for mean, spread, humps in [(-2, 2, 0), (2, 0.5, 0), (2, 0.5, 0.95), (-2, 2, 0.95), (0, 1, 0.5)]
    ]
    cases = [[p, q, 6] for p in laws for q in laws]
    for (p, q, _), found in zip(cases, each(js, "divergence", cases), strict=True):
        log_p = log_density(**p)
        values = np.exp(log_p) * (log_p - log_density(**q))
        areas = [integrate.trapezoid(part, x) for part in (values, values.clip(0), -values.clip(max=0))]
        assert [found["value"], found["above"], found["below"]] == pytest.approx(areas, abs=1e-3)
        assert found["beyond"] == pytest.approx(integrate.trapezoid(abs(values) * outside, x), abs=3e-3)


@pytest.mark.parametrize("cells", [4, 32])
def test_the_fisher_distance_is_the_librarys(js, cells):
    rng = np.random.default_rng(cells)
    sets = [rng.normal(mean, 1, 200).round(1) for mean in (-4, -1, 0, 0.3, 4)] + [[-8, 8], [0, 0]]
    counts = np.array([np.histogram(points, cells, (-8, 8))[0] for points in sets])
    shares = each(js, "histogram", [[points, cells, 8] for points in sets])
    assert np.allclose(shares, counts / counts.sum(axis=1, keepdims=True))
    expected = fisher_distances(csr_array(counts), len(sets), 0, False)
    found = each(js, "fisherDistance", [[p, q] for p in shares for q in shares])
    assert found == pytest.approx(expected.ravel(), abs=1e-6)
    assert each(js, "travelled", [[shares]])[0] == pytest.approx(np.cumsum([0, *np.diag(expected, 1)]))


def grip(figure, label):
    return figure.page.locator(f'[data-handle][aria-label^="{label}"]')


def drag(figure, target, dx, dy, phone):
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    assert min(box["width"], box["height"]) >= 32
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    if phone:
        figure.swipe((x, y), (x + dx / 2, y + dy / 2), (x + dx, y + dy))
    else:
        figure.page.mouse.move(x, y)
        figure.page.mouse.down()
        figure.page.mouse.move(x + dx, y + dy, steps=2)
        figure.page.mouse.up()


def picture(figure):
    return figure.page.locator("#stage").text_content()


# Each handle is dragged beyond its end, and then brought back by one press of a key.
@pytest.mark.parametrize(
    ("view", "phone", "label", "way", "end", "key", "back"),
    [
        ("entropy", True, "Probability of A", (0, -190), "1.00", "ArrowDown", "0.99"),
        ("joint", True, "Probability of sending 1 and receiving 0", (0, 90), "0.00", "ArrowUp", "0.01"),
        ("joint", False, "Probability of sending 0 and receiving 0", (0, -120), "1.00", "ArrowDown", "0.99"),
        ("divergence", False, "P's spread", (-140, 0), "2.00", "ArrowRight", "1.95"),
        ("distance", True, "Q's mean", (120, 0), "3.50", "Shift+ArrowLeft", "3.00"),
    ],
)
@pytest.mark.walk
def test_a_handle_is_dragged_and_keyed_and_the_address_restores_it(
    browser, phone, view, label, way, end, key, back
):
    with Handled(browser, view, phone) as figure:
        start, target = picture(figure), grip(figure, label)
        drag(figure, target, *way, phone)
        assert target.get_attribute("aria-label").endswith(end)
        target.press(key)
        assert target.get_attribute("aria-label").endswith(back)
        moved = picture(figure)
        assert moved != start
        figure.page.evaluate("dispatchEvent(new Event('address'))")
        figure.page.reload()
        assert picture(figure) == moved
        assert not figure.page.evaluate(OVERFLOW)


ENDS = {
    "entropy": [
        {"outcomes": 2, "masses": "0,0", "unit": "nats"},
        {"outcomes": 2, "masses": "1,0", "unit": "bits"},
        {"outcomes": 8, "masses": "999999,0.000001,0,0,0,0,0,1", "unit": "bits"},
        {"outcomes": 8, "masses": "1,2,3", "unit": "nats"},
    ],
    "joint": [
        {"size": 2, "masses": "0,0,0,0", "unit": "nats"},
        {"size": 2, "masses": "0,1,0,0", "unit": "bits"},
        {"size": 4, "masses": "1,2", "unit": "bits"},
    ],
    "divergence": [
        {"p_mean": -2, "p_spread": 2, "q_mean": 2, "q_spread": 0.5, "humps": 0, "unit": "bits"},
        {"p_mean": 2, "p_spread": 0.5, "q_mean": -2, "q_spread": 2, "humps": 0.95, "unit": "nats"},
        {"p_mean": 0, "p_spread": 1, "q_mean": 0, "q_spread": 1, "humps": 0, "unit": "nats"},
    ],
    "distance": [
        {"p_mean": -3.5, "p_spread": 1.5, "q_mean": 3.5, "q_spread": 0.5, "cells": 32, "steps": 12},
        {"p_mean": 2, "p_spread": 0.5, "q_mean": 2, "q_spread": 0.5, "cells": 4, "steps": 1},
    ],
}
DRAWN = """([view, states, subsets]) => states.flatMap((state) => subsets.flatMap((panels) =>
    [[900, 620], [362, Infinity]].map(([width, height]) => {
        const box = document.createElement("div"), shows = (name) => panels.includes(name)
        const stage = {state, shows, width, height, isNarrow: width < 500, scratch: {}}
        infotiles.render(box, infotiles.figures[view].draw({...stage, ...page.figures[view]}))
        return box.innerHTML.replaceAll(/ d="[-\\d. MLHVZhlve]*"/g, "")
    })))"""


@pytest.mark.parametrize("view", ENDS)
@pytest.mark.walk
def test_any_panels_are_drawn_at_the_ends_of_the_ranges(browser, view):
    panels = FIGURES[view].panels
    subsets = [subset for count in range(len(panels)) for subset in combinations(panels, count + 1)]
    with Handled(browser, view) as figure:
        assert figure.page.locator("#stage").evaluate("(stage) => stage.scrollHeight <= stage.clientHeight")
        for html in figure.page.evaluate(DRAWN, [view, ENDS[view], subsets]):
            assert "<svg" in html
            assert not re.search(r'NaN|Infinity|undefined|(width|height)="-', html)
