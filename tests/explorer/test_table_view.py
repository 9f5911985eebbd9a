"""The table view's answers, pictures and scripts, on tables as people bring them."""

import json

import numpy as np
import pandas as pd
import pytest
from bokeh.embed import json_item

import infotiles as it
from infotiles_explorer.figures.table.changes import changes_picture
from infotiles_explorer.runtime.files import File
from infotiles_explorer.runtime.state import Store
from infotiles_explorer.views.table.state import TableState
from infotiles_explorer.views.table.view import TableView

pytestmark = pytest.mark.filterwarnings("ignore::infotiles.DataWarning")
ODD = '=1+1 "</script>" $$x$$'


def opened(**state):
    view = TableView(Store(TableView.schema({}), TableState(**state)), print)
    return view, view.last_scene(view.state)


@pytest.fixture
def upload(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def files(**tables):
        for name, table in tables.items():
            table.to_csv(f"{name}.csv", index=False)
        read = (File(f"{name}.csv", (tmp_path / f"{name}.csv").read_bytes()) for name in tables)
        return {"data": "upload", "files": tuple(read)}

    return files


@pytest.fixture
def sales(rng):
    """In the second half, more are large, and the note is more often missing."""
    n, is_late = 600, np.arange(600) >= 300
    size = rng.normal(size=n) + 1.5 * is_late
    return pd.DataFrame(
        {
            "day": pd.date_range("2024-01-01", periods=n),
            "shop": np.where(is_late, "new", "old"),
            "note": np.where(rng.random(n) < 0.1 + 0.4 * is_late, None, rng.choice(list("abc"), n)),
            "noise": rng.normal(size=n).round(2),
            ODD: size.round(2),
            "takings": (np.roll(size, 2) + 0.5 * rng.normal(size=n)).round(2),
        }
    )


@pytest.mark.parametrize(
    "state",
    [
        {"tab": "select", "target": "SHOP", "k": 2},
        {"tab": "select", "shuffle": True, "k": 1},
        {"tab": "compare"},
        {"tab": "compare", "by": "shop", "now": "new", "region": 6},
        {"tab": "compare", "by": "day", "shuffle": True},
        {"tab": "compare", "by": "takings"},
        {"tab": "lags", "x": ODD, "y": "takings", "lags": 2},
        {"tab": "lags", "x": "note", "shuffle": True, "lags": 1, "history": 0},
        {"tab": "pairs"},
    ],
    ids=str,
)
def test_the_script_gives_the_views_table_and_the_figure_can_be_saved(upload, sales, state):
    view, _ = opened(**upload(sales=sales), **state)
    recipe = view.recipe(view.state)
    exec(recipe.script(), scope := {})
    assert len(scope["table"])
    pd.testing.assert_frame_equal(scope["table"], view.results.of(recipe.table))
    figure = view.figure(view.state)
    json.dumps(json_item(figure))
    for name in view.panels(view.state).values():
        assert list(figure.select({"name": name})), name


def test_every_way_to_split_one_table_is_that_of_two_files(upload, sales):
    rest = sales.drop(columns=["day", "shop"])
    two = upload(old=rest[:300], new=rest[300:])
    expected = opened(**two, tab="compare")[1].answer.found
    assert expected.columns.column[0] == ODD
    for table, state in [
        (rest, {}),
        (sales.drop(columns="shop"), {"by": "day"}),
        (sales.drop(columns="day"), {"by": "shop", "now": "new"}),
    ]:
        found = opened(**upload(sales=table), tab="compare", **state)[1].answer.found
        pd.testing.assert_frame_equal(found.columns, expected.columns)
    swapped = opened(**two, tab="compare", now="old.csv")[1].answer.found
    grew = [
        next(each.conditions[0].high is None for each in found.regions if each.p_share > each.q_share)
        for found in (expected, swapped)
    ]
    assert grew == [True, False]


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ({"target": "nothing"}, "nothing"),
        ({"target": "constant"}, "constant"),
        ({"tab": "compare", "by": "constant"}, "constant has only one value"),
        ({"tab": "compare", "by": "nothing"}, "nothing"),
        ({"tab": "compare", "by": "shop", "now": "far"}, "among new, old"),
        ({"tab": "lags", "x": "noise", "y": "noise"}, "both series are 'noise'"),
        ({"tab": "lags", "x": "noise", "y": "takings", "lags": 50}, "noise|takings"),
    ],
    ids=str,
)
def test_a_fault_is_named_and_the_columns_can_still_be_chosen(upload, sales, state, cause):
    files = upload(sales=sales[280:320].assign(constant=1))
    view = TableView(Store(TableView.schema({}), TableState(**files, **state)), print)
    scenes = view.compute(view.state)
    assert "noise" in next(scenes).pickers[0].options
    with pytest.raises(it.InputError, match=cause):
        list(scenes)


@pytest.mark.parametrize("kind", ["numbers", "gaps", "labels", "ratings", "dates", "durations"])
def test_the_drawn_region_holds_the_rows_that_its_words_do(rng, kind):
    def table(shift):
        values = pd.Series(rng.normal(size=500) + shift)
        gone = rng.random(500) < 0.1 + shift / 3
        columns = {
            "numbers": values,
            "gaps": values.mask(gone),
            "labels": values.round().astype(str).mask(gone),
            "ratings": values.round(),
            "dates": pd.Timestamp("2024-01-01") + pd.to_timedelta((90 * values).round(), "D"),
            "durations": pd.to_timedelta((500 + 90 * values).round(), "s"),
        }
        return pd.DataFrame({"value": columns[kind], "other": rng.normal(size=500)})

    p, q = table(1), table(0)
    found = it.compare_samples(p, q, permutations=99)
    assert found.regions
    for at, region in enumerate(found.regions):
        picture = changes_picture(found, p, q, at)
        x, y, side = (picture.points[key][:, None] for key in ("x", "y", "table"))
        left, right, bottom, top = (
            np.float32(picture.boxes[key]) for key in ("left", "right", "bottom", "top")
        )
        inside = (left < x) & (x <= right) & (bottom < y) & (y <= top)
        assert [(inside & (side == each)).sum() for each in (0, 1)] == [
            region.contains(each).sum() for each in (p, q)
        ]
