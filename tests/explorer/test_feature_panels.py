"""The parts that the bank, trade-off and tiles views offer to lessons."""

import pytest

from infotiles_explorer.runtime.state import Store
from infotiles_explorer.views import VIEWS

pytestmark = pytest.mark.filterwarnings("ignore::infotiles.DataWarning")


def drawn(view, **query):
    kind = VIEWS[view]
    state, problems = (schema := kind.schema({})).read(query)
    assert not problems
    figure = kind(Store(schema, state), print).figure(state)
    return figure, {panel: list(figure.select({"name": name})) for panel, name in kind.panels(state).items()}


@pytest.mark.parametrize(
    ("view", "query"),
    [
        *(("bank", {"tab": tab, "depth": "2"}) for tab in ("tree", "data", "accuracy", "edit", "compare")),
        *(("tradeoff", {"part": part, "draws": "2"}) for part in ("size", "cart", "projection")),
        ("tiles", {"tiles": "2"}),
    ],
)
def test_each_panel_is_one_part_of_the_figure(view, query):
    _, panels = drawn(view, **query, **{"folds": "2"} if view == "bank" else {})
    assert panels
    for name, models in panels.items():
        assert len([model for model in models if name != "player" or model.visible]) == 1, name


@pytest.mark.parametrize(
    ("criterion", "has_floor", "has_nats"),
    [
        *((name, True, True) for name in ("cmi", "cmi-product")),
        *((name, True, False) for name in ("kl", "fisher")),
        ("energy", False, False),
    ],
)
def test_a_floor_and_a_unit_are_given_only_where_the_criterion_has_them(criterion, has_floor, has_nats):
    figure, panels = drawn("bank", criterion=criterion, depth="2")
    caption = panels["gain-caption"][0].text
    assert "alike" not in caption
    floor = panels["gains"][0].select_one({"name": "noise floor"}).data["gain"]
    assert bool(floor) == ("shuffled" in caption) == has_floor
    (scale,) = {axis.axis_label for axis in figure.select({"name": "colour bar"})}
    assert {"nats" in text for text in (caption, scale, panels["hull"][0].yaxis[0].axis_label)} == {has_nats}
