"""What a page says, with workers that do only what the test tells them."""

from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import panel as pn
import pytest
from bokeh.document import Document
from panel.io.state import set_curdoc

from infotiles_explorer.runtime.results import Results
from infotiles_explorer.shell import downloads, work
from infotiles_explorer.shell.screen import Screen
from infotiles_explorer.views import VIEWS
from infotiles_explorer.views.distributions import PAIRS, DistributionState


@pytest.fixture
def page(monkeypatch):
    for module in (work, downloads):
        monkeypatch.setattr(module, "Worker", Mock())
    with set_curdoc(Document()):
        yield Screen(VIEWS["trajectories"], {}, {})


def test_a_message_lasts_as_long_as_its_cause(page):
    on_busy, on_error = work.Worker.call_args.args
    downloads.Worker.call_args.args[1]("The curves are not finished")
    page.view.change("seed", -1)
    line = page.messages.line.object
    assert line.text.endswith("not “-1”. The curves are not finished.")
    on_busy(False)
    assert line.text.endswith("not “-1”.")

    page.view.change("seed", 1)
    on_error("No good")
    assert line.text == "No good."
    page.store.put(replace(page.store.state, seed=2))
    assert not line.visible


def test_a_download_shows_its_work_in_nothing_that_the_browser_writes_back(page):
    downloads.Worker.call_args.args[0](True)
    assert not any(each.loading for each in page.sidebar.select())
    assert [pane.object.name for pane in page.sidebar.select(pn.pane.Bokeh) if pane.object.visible] == [
        "downloading"
    ]


@pytest.mark.parametrize("swap", [False, True])
@pytest.mark.parametrize("pair", PAIRS.values())
def test_the_side_that_is_called_a_standard_normal_is_one(pair, swap):
    state = DistributionState("divergence", pair=pair, swap=swap)
    samples = Results().of(state.source(dims=1)).sample(20_000, 0)
    for name, sample in zip("PQ", samples, strict=True):
        is_standard = np.allclose([np.mean(sample**power) for power in (1, 2, 4)], [0, 1, 3], atol=0.2)
        assert is_standard == (f"{name} is a standard normal" in state.definition())
