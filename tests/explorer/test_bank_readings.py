"""The bank view's Data, Accuracy, Edit and Compare tabs: what they show, and that what they say holds."""

import base64
import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import soundfile

import infotiles as it
from infotiles_explorer.runtime.files import File
from infotiles_explorer.runtime.state import Store
from infotiles_explorer.views.bank.verdicts import race
from infotiles_explorer.views.bank.view import BankView

pytestmark = pytest.mark.filterwarnings("ignore::infotiles.DataWarning")


def opened(**fields):
    """The view, and a function that finds a part of its open tab."""
    schema = BankView.schema({})
    view = BankView(Store(schema, replace(schema.defaults, **{"depth": 2, "folds": 2} | fields)), print)
    view.draw(view.last_scene(view.state))
    return view, lambda name: view._tabs.pages[view.state.tab].layout.select_one({"name": name})


def asking(part):
    return part("class spectra plot").js_property_callbacks["change:inner_width"][0].args


def test_each_class_is_drawn_and_heard_with_its_own_band():
    view, part = opened(tab="data", data="planted", planted="500-1000,3000-3500", amplitude=10)
    cards, script = part("class spectra").data, asking(part)
    hertz = np.array(part("class spectra").tags[0]["frequencies"])
    assert not script["sound"].tags
    for name, low in [("500–1000 Hz", 500), ("3000–3500 Hz", 3000)]:
        assert low <= hertz[cards["levels"][cards["name"].index(name)].argmax()] <= low + 500
        script["asked"].tags = ["play", name, 0]
        samples, rate = soundfile.read(
            io.BytesIO(base64.b64decode(script["sound"].tags[0].partition(",")[2]))
        )
        assert low <= np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples) <= low + 500
    script["asked"].tags = ["toggle", "plain", 0]
    view.draw(view.last_scene(view.state))
    assert part("class spectra").data["kept"] == [name != "plain" for name in cards["name"]]
    assert part("data readout number 0").text == "2"


def test_of_many_classes_that_are_no_sound_the_largest_are_drawn_and_none_is_played(rng):
    labels = [f"c{number:02}" for number in [*range(70), *range(10, 70)]]
    table = pd.DataFrame(rng.normal(size=(130, 32))).add_prefix("t").assign(label=labels)
    _, part = opened(tab="data", data="upload", files=(File("t.csv", table.to_csv(index=False).encode()),))
    assert part("class spectra").data["name"] == labels[70:]
    assert "the 60 largest" in part("data sentence").text
    assert not part("class spectra").tags[0]["can_play"]


def curve(criterion, *shares):
    folds = np.array([shares, shares])
    return it.AccuracyCurve(criterion, np.array([1, 2, 4]), folds, folds, np.array([0.5, 0.5]))


@pytest.mark.parametrize(
    ("curves", "words"),
    [
        ([("cmi", 0.5, 0.9, 0.9), ("energy", 0.5, 0.6, 0.8)], "2 bands, where “Information” is 30.0 points"),
        ([("cmi", 0.5, 0.7, 0.7), ("octave", 0.5, 0.7, 0.9)], "“Octaves” is 20.0 points ahead of “Info"),
        ([("cmi", 0.5, 0.9, 0.9), ("kl", 0.5, 0.89, 0.9)], "equally well"),
        ([("cmi", 0.5, 0.895, 0.9), ("lda", 0.5, 0.5, 0.5)], "“Information” needs 2 bands"),
        ([("cmi", 0.5, 0.53, 0.5), ("kl", 0.5, 0.45, 0.5)], "No number of bands"),
    ],
)
def test_the_sentence_on_the_curves(curves, words):
    found = it.Accuracy(0.5, None, np.array([0.5, 0.5]), 0.5, np.arange(2), np.full((2, 2), 250), ())
    assert words in race([curve(*each) for each in curves], found, False)


@pytest.mark.parametrize(
    ("fields", "words"), [({"data": "noise"}, "guessing"), ({"shuffle": True}, "nothing to find")]
)
def test_with_nothing_to_find_no_rule_wins(fields, words):
    assert words in opened(tab="accuracy", **fields)[1]("accuracy caption").text


def test_the_readouts_are_the_librarys():
    signals = it.datasets.vowels()
    found = it.BankStudy(signals, depth=2, cv=2).accuracy("cmi", 3)
    for tab in ("accuracy", "edit", "compare"):
        _, part = opened(tab=tab, bands=3, rivals=())
        assert part("readout number 1").text == f"{found.per_frame:.1%}"
    assert part("readout number 0").text == f"{part('comparison').data['value'].max():.1%}"
