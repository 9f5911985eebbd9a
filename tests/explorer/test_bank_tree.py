"""The bank view's opening data, its tree and readouts, and picking classes."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import infotiles as it
from infotiles_explorer.course.lessons import Step, state_of
from infotiles_explorer.figures.bank.colour_bar import NOISE
from infotiles_explorer.precompile import parts_of_views
from infotiles_explorer.runtime.files import File
from infotiles_explorer.runtime.state import Store
from infotiles_explorer.views.bank.picker import picked_in, written
from infotiles_explorer.views.bank.steps import BankSteps
from infotiles_explorer.views.bank.view import BankView

pytestmark = [pytest.mark.filterwarnings("ignore::infotiles.DataWarning"), pytest.mark.large]
SCHEMA = BankView.schema({})


def opened(files=(), **query):
    state, problems = SCHEMA.read({"data": "sounds", "depth": "3", "folds": "2"} | query)
    assert not problems
    return BankView(Store(SCHEMA, replace(state, files=files)), print)


def model(view, name):
    view.draw(view.last_scene(view.state))
    return view._tabs.pages["tree"].layout.select_one({"name": name})


def table_of(labels, rng):
    table = pd.DataFrame(rng.normal(size=(len(labels), 16))).add_prefix("t").assign(label=labels)
    return (File("signals.csv", table.to_csv(index=False).encode()),)


def test_only_a_bare_address_opens_on_the_sounds():
    sounds = SCHEMA.opened({"view": "bank", "theme": "dark", "present": "true"})[0]
    assert SCHEMA.query(sounds) == {"data": "sounds"}
    assert parts_of_views()["BankView-tree"].args[1] == sounds
    vowels = SCHEMA.opened({"seed": "0"})[0]
    assert vowels.data == state_of(Step("", "", view="bank"), {}).data == "vowels"
    assert SCHEMA.opened(SCHEMA.query(vowels))[0] == vowels
    assert BankView.schema({"mine": it.datasets.noise(per_class=2)}).opened({})[0].data == "own"


def test_every_control_has_a_hint():
    names = {*BankView.in_sight, *BankView.under_more}
    assert [name for name in names if not SCHEMA.settings[name].hint] == []


@pytest.mark.parametrize("criterion", ["cmi", "energy"])
def test_gains_under_the_floor_are_grey(criterion):
    view = opened(data="planted", criterion=criterion)
    is_grey = np.array(model(view, "gains").data["colour"]) == NOISE
    # Only the splits over 1000–1250 Hz gain anything, and energy has no floor.
    assert np.flatnonzero(~is_grey).tolist() == ([0, 1, 4] if criterion == "cmi" else [*range(7)])


def test_the_readout_the_saved_page_and_the_script_tell_the_same_together(capsys):
    view, study = opened(mode="size", k="3"), it.BankStudy(it.datasets.sounds(), depth=3, cv=2)
    told = {size: f"{study.information('cmi', size):.2f}" for size in range(1, 9)}

    def texts(source):
        return dict(zip(source.data["k"][1:], source.data["text"][1:], strict=True))

    assert texts(model(view, "together")) == {3: told[3]}
    assert texts(view.figure(view.state).select_one({"name": "together"})) == told
    exec(view.recipe(view.state).script(), {})
    assert f"held out (nats): {told[3]}\n" in capsys.readouterr().out

    slider = model(view, "k")
    slider.value = 5
    slider.update(value=6, syncable=False)
    view.store.put(replace(view.state, k=5))  # As when the browser is ahead of the server.
    assert texts(model(view, "together")) == told
    assert slider.value == 6


def test_bands_that_cannot_be_tested_still_have_their_tree(rng):
    table = pd.DataFrame(rng.normal(size=(40, 16))).add_prefix("t").assign(label=list("ab") * 20, who="me")
    view = opened((File("s.csv", table.to_csv(index=False).encode()),), data="upload", group="who")
    assert "only one recording or group" in model(view, "remarks").text
    assert model(view, "together").data["text"] == ["–"]


def test_a_setting_that_is_worked_around_is_named():
    remarks = model(opened(criterion="joint", mode="size", k="99", node="50"), "remarks").text
    assert all(words in remarks for words in ("at most 8 bands", "numbered 50", "Best together (joint)"))


@pytest.mark.parametrize("tab", ["tree", "data", "accuracy", "edit", "compare"])
def test_picked_classes_hold_on_every_tab_and_in_its_script(tab):
    view = opened(tab=tab, classes="sss, shh,fff", exclude="fff,hod", depth="1")
    recipe = view.recipe(view.state)
    assert set(view.results.of(recipe.readings["Signals"]).labels) == {"shh", "sss"}
    assert ".only(['fff', 'shh', 'sss'])" in recipe.script()


@pytest.mark.parametrize(
    ("classes", "words"),
    [("sss", "“sss”.*two"), ("sss,sss", "“sss”.*two"), ("zz", "no class .?zz.*hawed"), ("sss,zz", "zz")],
)
def test_one_class_or_an_unknown_one_is_explained(classes, words):
    view = opened(classes=classes)
    with pytest.raises(it.InputError, match=words):
        view.last_scene(view.state)


def test_the_picker_waits_for_a_second_class_and_keeps_any_name(rng):
    view = opened(table_of(["a", "b", "a,b", "<b>c</b>"] * 10, rng), data="upload")
    menu = view._picker.menu

    def pick(label):
        model(view, "spectra")
        menu.value = {words: value for value, words in menu.options}[label]
        return model(view, "spectra").data["label"]

    assert len(pick("a")) == 4
    assert "pick another" in menu.options[0][1]
    assert pick("b") == ["a", "b"]
    assert pick("<b>c</b>") == ["<b>c</b>", "a", "b"]
    assert pick("✓ a") == BankSteps(view.state, view.results).picked == ["<b>c</b>", "b"]
    assert len(pick("All 4 classes")) == 4


@given(
    st.lists(st.text(' ,"ab', min_size=1, max_size=4), min_size=2, max_size=6, unique=True), st.integers(2, 6)
)
def test_any_names_come_back_from_an_address(known, count):
    assert picked_in(written(known[:count], known), known) == sorted(known[:count])
