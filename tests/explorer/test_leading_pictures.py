"""What the trade-off, manifolds and table views show on arrival, and how they write times."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from bokeh.models import Legend, Plot, Widget

from infotiles_explorer.figures.table.words import date_marks, duration_marks, duration_words
from infotiles_explorer.runtime.files import File
from infotiles_explorer.runtime.state import Store
from infotiles_explorer.views import VIEWS

pytestmark = pytest.mark.filterwarnings("ignore::infotiles.DataWarning")


def drawn(view, files=(), **query):
    kind = VIEWS[view]
    state, problems = (schema := kind.schema({})).read(kind.implied(query) | query)
    assert not problems
    state = replace(state, files=files) if files else state
    return kind(Store(schema, state), print).figure(state)


def in_sight(model):
    if not model.visible:
        return []
    if isinstance(model, Plot):
        return [model.name]
    return [name for child in getattr(model, "children", ()) for name in in_sight(child)]


def named(figure, name):
    return figure.select_one({"name": name})


@pytest.mark.parametrize(
    ("view", "query", "plots"),
    [
        ("tradeoff", {"draws": "2"}, ["errors plot"]),
        ("tradeoff", {"draws": "2", "detail": "true"}, ["errors plot", "excess plot", "growth plot"]),
        ("tradeoff", {"part": "cart"}, ["regions plot", "cart errors plot"]),
        ("tradeoff", {"part": "projection"}, ["plane plot", "histograms plot"]),
        ("manifolds", {"data": "circle", "n": "20"}, ["map"]),
        (
            "manifolds",
            {"data": "circle", "n": "20", "a": "2"},
            ["map", "both sets", "histograms", "settling"],
        ),
        ("manifolds", {"data": "circle", "n": "20", "a": "2", "detail": "truth"}, ["map", "truth plot"]),
        ("table", {"n": "100"}, ["picks plot"]),
    ],
)
def test_detail_waits_to_be_asked_for_and_no_legend_can_be_wiped_by_a_control(view, query, plots):
    figure = drawn(view, **query)
    assert in_sight(figure) == plots
    for legend in figure.select({"type": Legend}):
        assert not [model for model in legend.references() if isinstance(model, Widget)]


@pytest.mark.parametrize("view", ["tradeoff", "manifolds", "table"])
def test_every_control_has_a_hint(view):
    kind = VIEWS[view]
    assert all(kind.schema({}).settings[name].hint for name in (*kind.in_sight, *kind.under_more))


@pytest.mark.parametrize(
    ("seconds", "words"),
    [
        (0, "0:00:00"),
        (610, "0:10:10"),
        (-3723.5, "−1:02:03.5"),
        (86_400, "1 day"),
        (176_400, "2 days 1:00:00"),
    ],
)
def test_a_duration_is_written_as_on_a_clock(seconds, words):
    assert duration_words(np.float64(seconds)) == words


@pytest.mark.parametrize("seconds", np.geomspace(3, 5e9, 25))
def test_marks_are_few_and_say_where_they_stand(seconds):
    low = pd.Timestamp("1999-12-30 21:47:13")
    marks = date_marks(low, high := low + pd.Timedelta(seconds=seconds))
    assert 1 <= len(marks) <= 6
    for mark, words in marks.items():
        assert low <= mark <= high
        assert pd.Timestamp(" ".join(words.split("\n")[::-1])) == mark
    for mark, words in duration_marks(0, seconds).items():
        assert pd.Timedelta(words.replace(",", "")).total_seconds() == mark


@pytest.fixture
def log(rng):
    """The heat follows the load by three rows of 15 minutes, and the wait grows halfway."""
    load, seconds = rng.normal(size=400), rng.integers(60, 900, 400) + 900 * (np.arange(400) >= 200)
    table = pd.DataFrame(
        {
            "when": pd.date_range("2024-03-01", periods=400, freq="15min"),
            "load": load,
            "heat": np.roll(load, 3) + rng.normal(size=400) / 3,
            "wait": [f"0:{each // 60:02}:{each % 60:02}" for each in seconds],
        }
    )
    return (File("log.csv", table[::-1].to_csv(index=False).encode()),)


def ticks(axis):
    return axis.formatter.args["names"]


def test_a_lag_is_a_length_of_time_and_the_series_run_along_their_dates(log):
    figure = drawn("table", log, data="upload", tab="lags", x="load", y="heat", lags="4")
    assert named(figure, "readout number 0").text == "45 minutes"
    assert "45 minutes later" in named(figure, "lags caption").text
    assert named(figure, "lags plot").xaxis.axis_label == "Lag (steps of 15 minutes)"
    assert named(figure, "series").data["when"][:2] == ["when: 2024-03-01", "when: 2024-03-01 00:15"]
    assert ticks(named(figure, "series plot").xaxis[0])[1] == "06:00\n1 Mar 2024"


def test_durations_are_not_shown_as_seconds(log):
    figure = drawn("table", log, data="upload", tab="compare", by="when")
    assert re.search(r"wait [>≤] 0:1[456]:\d\d", named(figure, "region").text)
    assert "0:10:00" in ticks(named(figure, "changes plot").xaxis[0])
    figure = drawn("table", log, data="upload", tab="pairs", x="when", y="wait")
    (cells,) = (plot for plot in named(figure, "right panel").select({"type": Plot}))
    assert cells.yaxis.axis_label == "wait (h:mm:ss)"
    assert "0:10:00" in ticks(cells.yaxis[0])
