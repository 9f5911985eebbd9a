"""The figures that estimate from points: their arithmetic against the library's, and their handling."""

import math

import numpy as np
import pytest
from scipy import stats

import infotiles as it
from course import Handled

pytestmark = pytest.mark.filterwarnings("ignore::infotiles.DataWarning")
# An infinite edge would not survive JSON.
CUT = """({cells}, points, columns) => cells.cut(points, columns ?? cells.columnsFor(points.x.length))
    .map((cell) => "left right bottom top count inColumn inRow term".split(" ").map((key) => cell[key]))
    .join(";")"""


def clouds():
    rng = np.random.default_rng(0)
    for n in (8, 17, 81, 403):
        x, noise = rng.normal(size=(2, n))
        yield x, x**2 + noise
        yield np.round(2 * x), np.round(x + noise)
        yield np.minimum(x, 0), np.maximum(noise, 0)
        yield np.zeros(n), noise


def cut(js, points, columns=None):
    return np.array([row.split(",") for row in js(CUT, points, columns).split(";")], float)


def rows_of(estimate):
    cells = estimate.partition.to_frame()
    columns = ["x_low", "x_high", "y_low", "y_high", "points", "x_points", "y_points", "term_nats"]
    return cells.sort_values(["x_low", "y_low"])[columns].to_numpy() / [*[1] * 7, math.log(2)]


def test_the_cells_are_gessamans_ties_included(js):
    for x, y in clouds():
        expected = it.mutual_information(x, y, "gessaman", discrete=False)
        found = cut(js, {"x": x, "y": y})
        np.testing.assert_allclose(found, rows_of(expected), atol=1e-12)


@pytest.mark.parametrize(("n", "columns"), [(200, 2), (200, 8), (400, 4), (50, 4), (1000, 7)])
def test_a_chosen_number_of_columns_is_a_cell_size_of_the_library(js, n, columns):
    points = js("(a, n) => a.samples.normalPair(n, 0.8, 1)", n)
    expected = it.mutual_information(*points.values(), "gessaman", scale=n // columns**2 / n**0.75)
    np.testing.assert_allclose(cut(js, points, columns), rows_of(expected), atol=1e-12)


@pytest.mark.parametrize(
    ("n", "r", "k"), [(50, 0, 20), (50, -0.99, 1), (100, 0.9, 3), (500, 0, 3), (500, 0.5, 16)]
)
def test_the_neighbour_estimate_and_its_interval_are_the_librarys(js, n, r, k):
    x, y = it.datasets.normal(r).sample(n, 3)
    x, y = 170 + 9 * np.ravel(x), np.exp(np.ravel(y))
    estimate = (
        "(a, points, k) => a.neighbours.estimate(a.neighbours.boxes(a.samples.standardised(points), k), k)"
    )
    found = js(estimate, {"x": x, "y": y}, k)
    expected = it.mutual_information(x, y, "knn", unit="bits", k=k)
    assert [found[key] for key in ("value", "low", "high")] == pytest.approx(
        [expected.value, *expected.interval()], abs=1e-5
    )


@pytest.mark.parametrize("r", [0, -0.6, 0.99])
def test_the_correlation_its_line_and_its_interval_are_scipys(js, r):
    points = js("(a, r) => a.samples.normalPair(200, r, 0)", r)
    found, line, estimate, truth = js(
        """({samples: s}, points, r) =>
        [s.correlation(points), [0, 1].map(s.bestLine(points)), s.normalEstimate(points), s.normalBits(r)]""",
        points,
        r,
    )
    expected = stats.pearsonr(*points.values())
    within = np.linspace(*expected.confidence_interval(), 100_001)
    bits = -np.log2(1 - within**2) / 2
    assert found == pytest.approx(expected.statistic)
    assert line == pytest.approx(np.polyval(np.polyfit(*points.values(), 1), [0, 1]))
    assert [estimate["low"], estimate["high"]] == pytest.approx([bits.min(), bits.max()], abs=1e-9)
    assert estimate["value"] == pytest.approx(
        it.mutual_information(*points.values(), "gaussian", unit="bits").value
    )
    assert truth == pytest.approx(it.datasets.normal(r).truth / math.log(2))


def test_a_shuffle_keeps_the_values_and_a_tie_counts_against_the_sample(js):
    points = {"x": list(range(20)), "y": list(range(20))}
    shuffled = js("(a, points) => a.samples.shuffled(points, 0, 1)", points)
    assert shuffled["x"] == sorted(shuffled["y"]) == points["y"] != shuffled["y"]
    assert js("(a) => a.samples.permutationTest(0.1 + 0.2, [0.1, 0.3, 0.5, 0])") == {"count": 2, "p": 0.6}


def test_neither_scattered_dabs_nor_one_spot_nor_a_few_points_meet_the_challenge(js):
    rng = np.random.default_rng(0)
    scattered = [rng.integers(0, 64, (dabs, 2)) for dabs in (1, 3, 10, 50, 50, 50, 60, 100, 250) * 2]
    small_v = [[4 * at, 8 * abs(at - 7)] for at in range(15)]
    met = js(
        """({paint: p}, clouds) => clouds.map((dabs, seed) =>
            p.measured(p.sprayed("blank", p.written(dabs), seed)).met)""",
        [*scattered, [[9, 9]] * 250, small_v],
    )
    assert not [each for each in met if each["points"] and each["bits"]]


def places(figure, *shares):
    """In the window, from shares of the plot's width and height."""
    sheet = figure.page.locator("[data-handle]")
    sheet.scroll_into_view_if_needed()
    box = sheet.bounding_box()
    return [(box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"]) for x, y in shares]


@pytest.mark.walk
def test_a_painted_v_meets_the_challenge_and_the_link_restores_it(browser):
    with Handled(browser, "cloud", shape="blank") as figure:
        start, *rest = places(figure, (0.05, 0.95), (0.5, 0.05), (0.95, 0.95))
        figure.page.mouse.move(*start)
        figure.page.mouse.down()
        for place in rest:
            figure.page.mouse.move(*place, steps=3)
        figure.page.mouse.up()
        assert figure.readout("challenge") == "You have done it."
        bits = figure.number("information")
        figure.press("Shuffle y")
        assert figure.readout("challenge") == "The challenge"
        assert figure.number("information") < 0.15
        figure.press("Clear")
        assert figure.readout("information") == "–"
        figure.press("Undo")
        assert figure.number("information") == bits
        figure.until(
            lambda: figure.query().keys() == {"shape", "paint"} and len(figure.query()["paint"]) > 160
        )
        figure.page.reload()
        assert figure.number("information") == bits
        figure.page.locator("[name=shape]").select_option("arch")
        assert figure.readout("challenge") == "The challenge"
        figure.until(lambda: "paint" not in figure.query())


@pytest.mark.walk
def test_a_finger_and_the_keyboard_paint_until_the_paint_runs_out(browser):
    with Handled(browser, "cloud", phone=True, shape="blank") as figure:
        brush = figure.page.locator("[data-handle]")
        for key in ("ArrowLeft", "Space", "Shift+ArrowUp", "Space", "ArrowRight"):
            brush.press(key)
        figure.until(lambda: len(figure.query().get("paint", "")) == 2 * 7)
        figure.swipe(*places(figure, *[(0.1, 0.1), (0.9, 0.9)] * 4))
        figure.until(lambda: len(figure.query()["paint"]) == 500)
        assert figure.number("r") > 0.9
        figure.page.get_by_text("The paint has run out").wait_for()


@pytest.mark.walk
def test_a_cell_is_picked_by_touch_and_keys(browser, js):
    cells = js(
        "(a) => a.cells.cut(a.samples.normalPair(400, 0.8, 0), 4).map(({inRow, term}) => [inRow, term])"
    )
    with Handled(browser, "terms", phone=True) as figure:
        figure.swipe(*places(figure, (0.5, 0.5), (0.05, 0.95)))
        assert [figure.number("row"), figure.number("term")] == pytest.approx(cells[3], abs=5e-4)
        for key in ("ArrowUp", "ArrowLeft", "ArrowRight", "ArrowDown"):
            figure.page.locator("[data-handle]").press(key)
        assert figure.number("row") == cells[6][0]
        figure.until(lambda: figure.query() == {"cell": "6"})


@pytest.mark.walk
def test_a_point_is_picked_by_mouse_and_keys(browser, js):
    points = js("(a) => a.samples.standardised(a.samples.normalPair(100, 0.9, 0))")
    x, y = np.array(points["x"]), np.array(points["y"])
    corner = np.argmax(x + y)
    reach = np.sort(np.maximum(abs(x - x[corner]), abs(y - y[corner])))[3]
    with Handled(browser, "neighbours") as figure:
        figure.page.mouse.click(*places(figure, (0.99, 0.99))[0])
        assert figure.number("column") == np.sum(abs(x - x[corner]) < reach)
        assert figure.number("row") == np.sum(abs(y - y[corner]) < reach)
        figure.until(lambda: figure.query() == {"point": str(corner)})
        figure.page.keyboard.press("ArrowLeft")
        figure.until(lambda: x[int(figure.query()["point"])] < x[corner])


@pytest.mark.walk
def test_the_pile_of_shuffles_grows_to_its_limit(browser):
    with Handled(browser, "shuffles", shuffles=980, n=50, r=0) as figure:
        figure.press("Shuffle once")
        assert figure.readout("count").endswith("of 981")
        figure.press("Shuffle 20 times")
        assert figure.readout("count").endswith("of 999")
        assert figure.number("p") == pytest.approx((figure.number("count") + 1) / 1000)


@pytest.mark.parametrize(
    ("view", "query"),
    [
        ("cloud", {"shape": "blank", "paint": "A_", "shuffle": 999, "seed": 999_999}),
        ("terms", {"n": 5000, "r": -0.99, "columns": 2, "cell": 63}),
        ("neighbours", {"n": 50, "r": 0, "k": 20, "point": 499}),
        ("shuffles", {"n": 50, "r": 0, "shuffles": 0, "samples": 1, "method": "knn"}),
    ],
)
@pytest.mark.walk
def test_the_ends_of_the_ranges_draw_within_the_stage(browser, view, query):
    with Handled(browser, view, **query) as figure:
        stage = figure.page.locator("#stage")
        assert not [word for word in ("NaN", "Infinity", "undefined") if word in stage.inner_html()]
        assert stage.evaluate("(stage) => stage.scrollHeight <= stage.clientHeight")
