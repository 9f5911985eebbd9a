"""What the cells and trajectories views draw, checked without a browser."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from bokeh.models import BasicTicker, ColorBar, DatetimeTicker

import infotiles as it
from infotiles.frontend.estimates import INFORMATION_METHODS
from infotiles_explorer.figures.cells.columns import columns_picture
from infotiles_explorer.figures.cells.panels import CellsFigure
from infotiles_explorer.figures.cells.picture import cells_picture
from infotiles_explorer.figures.cells.plane import MAX_POINTS_DRAWN
from infotiles_explorer.figures.curve_looks import looks_of
from infotiles_explorer.figures.trajectories import MAX_CURVES
from infotiles_explorer.runtime.files import File
from infotiles_explorer.runtime.state import Store
from infotiles_explorer.views import VIEWS

pytestmark = pytest.mark.filterwarnings("ignore::infotiles.DataWarning")


def saved_figure(name, **fields):
    kind = VIEWS[name]
    view = kind(Store(kind.schema({}), state := replace(kind.defaults, **fields)), print)
    view.last_scene(state)
    return view.figure(state)


def part(figure, name):
    return figure.select_one({"name": name})


def pair_picture(x, y, by_rank=False):
    return columns_picture(it.mutual_information(x, y, "tsvq"), x, y, by_rank)


def test_histograms_count_all_the_points_though_only_some_are_drawn():
    points = np.column_stack(it.datasets.normal(0.8).sample(9000))
    picture = cells_picture([], [points], None, by_rank=False)
    (layer,) = picture.layers
    assert picture.is_thinned
    assert len(layer.dots["x"]) == MAX_POINTS_DRAWN
    assert np.isin(layer.dots["x"], points[:, 0].astype(np.float32)).all()
    for axis, (along, out) in enumerate([("xs", "ys"), ("ys", "xs")]):
        edges, heights = layer.margins[along][axis][::2], layer.margins[out][axis]
        counts, bars = np.histogram(points[:, axis], edges)[0], heights[1:-1:2] - heights[0]
        np.testing.assert_allclose(bars / bars.max(), counts / counts.max(), atol=1e-9)
        assert heights.min() > picture.plane.high[1 - axis]


def test_the_colour_bar_is_the_same_for_all_data():
    bars = [
        part(saved_figure("cells", **fields), "right plot").select_one({"type": ColorBar})
        for fields in ({"r": -0.99, "tau": 0.01}, {"r": 0, "n": 20})
    ]
    assert len({(bar.color_mapper.high, *bar.major_label_overrides.values()) for bar in bars}) == 1


@pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
def test_dates_get_an_axis_of_dates_and_their_cuts_fall_on_rows(rng, zone):
    days = pd.Series(pd.date_range("2021-03-01", periods=200, tz=zone), name="day")
    heat = pd.Series(np.arange(200) + rng.normal(size=200), name="heat")
    picture, figure = pair_picture(days, heat), CellsFigure()
    milliseconds = [1000 * day.timestamp() for day in days]
    np.testing.assert_allclose(picture.layers[0].dots["x"], milliseconds)
    assert picture.tilings[0].boxes["right"][1] == milliseconds[99]
    for shown, ticker in [(picture, DatetimeTicker), (pair_picture(days, heat, by_rank=True), BasicTicker)]:
        figure.show(shown, "", ("day", "heat"), None, None)
        assert type(part(figure.layout, "right plot").xaxis.ticker) is ticker


@pytest.mark.parametrize("labelled", [0, 1])
def test_each_label_has_its_own_cells_which_sum_to_the_estimate(rng, labelled):
    kind = pd.Series(rng.choice(["heavy", "light"], 400), name="kind")
    mass = (rng.normal(size=400) + 3 * (kind == "heavy")).round(1).rename("mass")
    pair = (mass, kind) if labelled else (kind, mass)
    picture = pair_picture(*pair, by_rank=True)
    assert picture.plane.by_rank.tolist() == [bool(labelled), not labelled]
    (tiling,) = picture.tilings
    cells = pd.DataFrame(tiling.boxes).query(f"born <= {tiling.step} < ended")
    assert cells["term"].sum() == pytest.approx(it.mutual_information(*pair, "tsvq").value)
    lane, rank = ("bottom", "left") if labelled else ("left", "bottom")
    heavy = cells[cells[lane] == -0.5]
    assert heavy["count"].sum() == (kind == "heavy").sum()
    assert heavy["term"][heavy[rank] > 0.6].min() > 0 >= heavy["term"][heavy[rank] < 0.3].max()


@pytest.mark.parametrize("r", [0, 0.8])
def test_no_curve_or_band_leaves_the_plot_and_the_saved_page_explains_them(r):
    figure = saved_figure("trajectories", r=r, n=100, methods=("auto", "gaussian"), repeat=True, repeats=20)
    heights = np.concatenate([*part(figure, "curves").data["values"], *part(figure, "bands").data["ys"]])
    axis = part(figure, "trajectories").y_range
    assert axis.start < heights.min() < 0.8 * axis.end < heights.max() < axis.end
    assert "a band holds the middle 90% of 20 draws" in part(figure, "curves").tags[0]["remark"]
    (side,) = (box for box in figure.references() if part(figure, "table") in getattr(box, "children", ()))
    assert side.visible
    assert "Recommended (auto)" in part(figure, "table").text


@pytest.mark.parametrize(
    "methods",
    [list(INFORMATION_METHODS), ["tsvq"] * MAX_CURVES, ["tsvq", "gessaman"] * 4, ["tsvq", "mine"] * 5],
)
def test_no_two_curves_look_alike(methods):
    looks = looks_of([f"{method}, τ = {at}" for at, method in enumerate(methods)], methods)
    assert len({look.name for look in looks}) == len({look[1:] for look in looks}) == len(methods)


@pytest.mark.parametrize(
    ("grid", "published"),
    [
        ({}, ["tsvq", "product"]),
        ({"taus": [0.4, 0.5]}, ["tsvq", "product"]),
        ({"scale": 0.1}, []),
        ({"distributions": [{"name": "heavy_tails", "r": 0.3}]}, []),
    ],
)
def test_an_opened_study_has_the_thesiss_figures_where_it_has_its_settings(tmp_path, grid, published):
    usual = {"methods": ["tsvq", "product"], "sizes": [33], "distributions": [{"name": "normal", "r": 0.3}]}
    it.run_study(path := tmp_path / "s.csv", usual | grid, repeats=3)
    table = part(
        saved_figure("trajectories", mode="study", file=File("s.csv", path.read_bytes())), "table"
    ).text
    for method in usual["methods"]:
        bias, variance = it.thesis_figures(method, 0.3, 33)
        assert table.count(f"<td>{bias:.4f}</td><td>{variance:.2e}</td></tr>") == (method in published)
    assert ("context, and no target" in table) == ("product" in published)
