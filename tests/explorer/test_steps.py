"""One state gives the picture, the CSV and the script through the same calls."""

import io
from contextlib import redirect_stdout
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import infotiles as it
from infotiles_explorer.reports.recordings import read
from infotiles_explorer.runtime.files import File, content_of
from infotiles_explorer.runtime.results import Results
from infotiles_explorer.runtime.sharing import SHARED
from infotiles_explorer.runtime.state import Store
from infotiles_explorer.runtime.steps import Recipe, call
from infotiles_explorer.views import VIEWS

pytestmark = pytest.mark.filterwarnings("ignore::infotiles.DataWarning")
plain = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


def run(script):
    with redirect_stdout(io.StringIO()) as printed:
        exec(script, scope := {})
    return scope, printed.getvalue()


def opened(name, query, served=None, **fields):
    """The view, its last scene, its CSV's table, and what its script prints."""
    schema = VIEWS[name].schema(served or {})
    state, problems = schema.read(dict(pair.split("=") for pair in query.split("&")))
    assert not problems
    view = VIEWS[name](Store(schema, replace(state, **fields)), print)
    scene, recipe = view.last_scene(view.state), view.recipe(view.state)
    table, (scope, printed) = view.results.of(recipe.table), run(recipe.script())
    pd.testing.assert_frame_equal(scope["table"], table)
    return view, scene, table, printed


@given(plain)
def test_any_plain_value_comes_through_a_script_unchanged(value):
    step = call(list, [value]).named("value")
    scope, _ = run(Recipe(call(pd.DataFrame), {"Value": step}).script())
    assert scope["value"] == Results().of(step) == [value]


def test_a_step_cannot_be_what_a_script_could_not_repeat():
    with pytest.raises(TypeError, match="could not call"):
        call(np.mean, [1])
    with pytest.raises(TypeError, match="could not hold"):
        call(len, np.zeros(3))


def test_what_comes_from_an_upload_is_never_shared_or_mistaken_for_another():
    results, before = Results(), SHARED.weight
    for content in (b"one", b"three"):
        step = call(len, [*[content_of(File("same.csv", content))] * len(content)]).kept("size", shared=True)
        assert results.of(step) == len(content)
    assert SHARED.weight == before
    shared = call(it.datasets.normal, 0.123).kept("normal", shared=True)
    assert Results().of(shared) is Results().of(shared)


def test_the_cells_are_those_at_which_the_players_stand():
    x, y = it.datasets.normal(0.5).sample(1000)
    left = it.mutual_information(x, y, "gessaman", tau=0.6).after(7)
    right = it.mutual_information(x, y, "pruned", lam=0.004)
    _, _, table, printed = opened("cells", "r=0.5&tau=0.6&n=1000&right=pruned&cuts=7&lam=0.004")
    for side, estimate in {"left": left, "right": right}.items():
        cells = table[table.panel == side]
        np.testing.assert_array_equal(cells.term_nats, estimate.partition.terms)
        assert repr(estimate) in printed
    cells = table[table.panel == "left"]
    np.testing.assert_allclose(
        cells.term_nats, cells.points / 1000 * np.log(1000 * cells.points / cells.x_points / cells.y_points)
    )
    table = opened("cells", "mode=divergence&n=300")[2]
    assert table.groupby("panel")[["points", "q_points"]].sum().eq(300).all(axis=None)


def test_a_tables_dates_are_cut_where_they_are_drawn(tmp_path, monkeypatch, rng):
    days = pd.Timestamp("2001-01-01") + pd.to_timedelta(rng.permutation(3000)[:200], "D")
    content = pd.DataFrame({"day": days, "level": rng.normal(size=200)}).to_csv(index=False).encode()
    (tmp_path / "t.csv").write_bytes(content)
    monkeypatch.chdir(tmp_path)
    _, scene, _, printed = opened("cells", "mode=table&x=day&y=level&cuts=1", files=(File("t.csv", content),))
    middle = days.sort_values()[99]
    assert scene.picture.tilings[0].boxes["right"][1] == middle.timestamp() * 1000
    assert "On the cells: Estimate(0.0000 nats" in printed


def test_trajectories_stop_at_the_player_and_hold_their_bands():
    _, scene, table, _ = opened("trajectories", "methods=tsvq&n=200&repeat=true&repeats=10&upto=50")
    assert table[table.draws == 1].n.tolist() == [n for n in scene.curves.sizes if n <= 50]
    np.testing.assert_array_equal(
        table[table.draws == 10][["low_nats", "high_nats"]].T, np.vstack(scene.draws.band())
    )


@pytest.mark.parametrize(
    "query", ["tab=tree&lam=0.3", "tab=edit&lam=0.3", "tab=edit&splits=3", "mode=size&k=3"]
)
def test_the_bank_is_the_one_on_show(query):
    view, (tab, scene), table, printed = opened("bank", f"depth=3&{query}")
    if tab == "edit":
        shown = scene.picture.leaves
        assert view.figure(view.state).select_one({"name": "edit caption"}).text == scene.caption
    else:
        shown = scene.path.at(0.3) if "lam" in query else scene.path.of_size(3)
        assert table.kept.sum() == len(shown) - 1
    expected = (
        it.FilterBank(shown, depth=3, sample_rate=8000).fit(np.eye(8), [0, 1] * 4).get_feature_names_out()
    )
    assert str(list(expected)) in printed
    assert (
        view.other_downloads()[1]
        .make(view.state)
        .startswith(",".join(f'"{name}"' for name in ["label", "recording", "group", *expected]))
    )


def test_the_operators_signals_are_read_again_by_the_script(tmp_path, monkeypatch, rng):
    pd.DataFrame(rng.normal(size=(60, 8))).add_prefix("t").assign(label=list("abc") * 20).to_csv(
        tmp_path / "s.csv", index=False
    )
    monkeypatch.chdir(tmp_path)
    table = opened("bank", "tab=data&exclude=b", {"s.csv": read(tmp_path / "s.csv", exclude=("c",))})[2]
    assert table["class"].tolist() == ["a"]


def test_scripts_print_where_the_other_players_stand():
    _, scene, _, printed = opened("manifolds", "data=circle&n=100&a=3&b=9&upto=4")
    assert f"'running_mean': {scene.found.pair(2, 8).running_mean[3]}" in printed
    _, scene, _, printed = opened("tradeoff", "part=cart&points=100&alpha=0.02")
    assert f"Regions: {len(scene.shown[0].leaves(0.02))}\n" in printed
