"""The bank view keeps a visitor's work, and says only what holds."""

from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import pytest
from sklearn.mixture import GaussianMixture

import infotiles as it
from infotiles.frontend.runtime import hooked, on_checkpoint
from infotiles_explorer.runtime.state import Store
from infotiles_explorer.shell.downloads import downloads_of
from infotiles_explorer.views.bank.steps import BankSteps
from infotiles_explorer.views.bank.view import BankView

pytestmark = [pytest.mark.filterwarnings("ignore::infotiles.DataWarning"), pytest.mark.large]


def opened(**query):
    state, problems = (schema := BankView.schema({})).read({"depth": "3", "folds": "2"} | query)
    assert not problems
    return BankView(Store(schema, state), print)


def shown(view):
    """The open tab, once it is drawn."""
    view.draw(view.last_scene(view.state))
    return view._tabs.pages[view.state.tab]


def text_of(view, name):
    return shown(view).layout.select_one({"name": name}).text


def edited(**query):
    view = opened(tab="edit", **query)
    shown(view)._merge(view)
    assert view.state.splits
    return view


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ({"amplitude": "5"}, ["0.69 of the class's 0.69", "Loudness is ignored", "3 of 7", "one time in 20"]),
        ({"amplitude": "5", "loudness": "true"}, ["nothing is left", "Set Loudness to Ignored", "0 of 7"]),
        ({"amplitude": "1"}, ["0 of 7", "classes are alike"]),
    ],
)
def test_the_caption_tells_what_loudness_leaves(query, words):
    caption = text_of(opened(data="planted", **query), "floor caption")
    assert [each for each in words if each not in caption] == []
    assert ("alike" in caption) == (query["amplitude"] == "1")


def test_before_your_edits_stays_as_it_was():
    view = edited(mode="size", k="4")
    before = text_of(view, "edit caption").partition("before your edits")[2]
    assert "with 4 bands" in before
    view.change("k", 7)
    assert text_of(view, "edit caption").endswith(before)
    assert text_of(opened(**view.store.query()), "edit caption").endswith(before)
    view.change("wavelet", "haar")
    assert "before your edits" not in text_of(view, "edit caption")


@pytest.mark.parametrize("change", [("criterion", "kl"), ("bands", 2), ("depth", 1), ("data", "noise")])
def test_hand_made_bands_come_back(change):
    view = edited(bands="7")
    made = view.state
    view.change(*change)
    assert view.state.has_bands_aside
    back = view.state.undone()
    assert (back.splits, back.start, back.depth) == (made.splits, made.start, made.depth)
    assert not back.undone().splits


def test_only_a_click_on_a_point_chooses_a_bank():
    view = opened(tab="accuracy", rivals="", splits="3")
    curves, made = shown(view)._curves, view.state
    curves._tapped(SimpleNamespace(x=4, y=0.4))
    curves._tapped(SimpleNamespace(x=40, y=0.9))
    assert view.state == made
    curves._tapped(SimpleNamespace(x=4, y=curves._points.data["held_out"][3]))
    assert view.state.bands == 4
    assert view.state.has_bands_aside


def test_unlike_banks_are_downloaded_under_unlike_names():
    view = opened(bands="3", mode="size", k="3", criterion="uniform")
    files = [file for file in downloads_of(view) if file.file_name in ("bank.json", "features.csv")]
    states = [replace(view.state, tab=tab) for tab in ("tree", "accuracy", "edit")]
    for file in files:
        tree, accuracy, edit = map(file.name_for, states)
        assert tree != accuracy == edit
    assert files[0].name_for(states[1]).startswith("bank-3-by-uniform-")


def test_a_click_in_compare_keeps_the_planted_data():
    view = opened(tab="compare", data="planted", depth="1")
    before = BankSteps(view.state, view.results).signals.key
    shown(view)._adopt(view, "none", "haar")
    assert view.state.wavelet == "haar"
    assert BankSteps(view.state, view.results).signals.key == before
    assert "made of db4's packets" in text_of(view, "comparison note")


def test_a_job_can_be_stopped_between_any_two_mixtures(monkeypatch):
    events = []
    fit = GaussianMixture.fit
    monkeypatch.setattr(GaussianMixture, "fit", lambda *given: events.append("fit") or fit(*given))
    study = it.BankStudy(
        it.datasets.vowels(per_class=12),
        depth=1,
        classifier=it.ClassMixtures(),
        cv=[([*range(0, 72, 2)], [*range(1, 72, 2)])],
    )
    with hooked(on_checkpoint, lambda: events.append("checkpoint")):
        study.accuracy("joint", 2)
    assert events.count("fit") == 6
    assert ("fit", "fit") not in pairwise(events)
