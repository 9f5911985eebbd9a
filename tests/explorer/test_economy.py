"""The shortcuts that a server takes through Bokeh and Panel change nothing that a page receives."""

import itertools
import re
from collections import defaultdict

import panel as pn
import panel_material_ui as pmui
import pytest
from bokeh.core.has_props import HasProps
from bokeh.core.property.bases import Property
from bokeh.core.property.descriptors import PropertyDescriptor
from bokeh.document import Document
from bokeh.model import util as model_util
from bokeh.models import Div
from bokeh.settings import settings
from bokeh.themes import Theme
from panel.custom import ReactiveESM
from panel.io import resources
from panel.io.state import set_curdoc
from panel_material_ui.base import MaterialComponent
from param import parameterized

from infotiles_explorer.figures.style import plot
from infotiles_explorer.runtime.state import Store
from infotiles_explorer.shell.economy import economise
from infotiles_explorer.shell.layout import Controls
from infotiles_explorer.views.bank.view import BankView


@pytest.fixture(autouse=True)
def _undone_afterwards():
    owners = (
        HasProps,
        PropertyDescriptor,
        model_util,
        parameterized,
        resources,
        ReactiveESM,
        MaterialComponent,
    )
    before = [(owner, name, value) for owner in owners for name, value in vars(owner).items()]
    yield
    for owner, name, value in before:
        if vars(owner)[name] is not value:
            setattr(owner, name, value)
    settings.perform_document_validation = settings.perform_error_diagnostics = True


def sent():
    """A themed page's JSON with its ids numbered in turn, and how many models it has."""
    figure = plot("plot", tools="hover,tap")
    figure.scatter([1, 2], [3, 4], legend_label="points")
    figure.xaxis.tags.append(Div(text="held by a default"))
    document = Document(theme=Theme(json={"attrs": {"Axis": {"axis_label": "themed"}}}))
    column = pn.Column(pmui.Select(options=[1, 2], label="choice"), pn.pane.Bokeh(figure), name="column")
    document.add_root(column.get_root(document))
    numbers = defaultdict(itertools.count().__next__)
    ids = r"\bp\d+\b|[0-9a-f-]{36}|\b[A-Z][a-z]+\d{5,}"
    text = repr(document.to_json(deferred=False)["roots"])
    return re.sub(ids, lambda found: str(numbers[found[0]]), text), len(document.models)


def test_a_page_is_the_same_for_far_fewer_validations(monkeypatch):
    calls, prepare = [], Property.prepare_value
    sent()
    monkeypatch.setattr(
        Property, "prepare_value", lambda *given, **more: calls.append(0) or prepare(*given, **more)
    )
    plain, many = sent(), len(calls)
    economise()
    assert sent() == plain
    calls.clear()
    assert sent() == plain
    assert "themed" in plain[0]
    assert "held by a default" in plain[0]
    assert len(calls) < many / 3


def test_models_share_no_default_that_can_change_and_still_refuse_wrong_values():
    economise()
    one, other = Div(), Div()
    one.tags.append(1)
    one.apply_theme({"text": "themed"})
    assert (other.tags, other.text, one.tags, one.text, Div().text) == ([], "", [1], "themed", "")
    with pytest.raises(ValueError, match="failed to validate"):
        one.width = "wide"


def test_a_control_is_built_in_its_place_once_it_has_an_effect():
    view = BankView(Store(BankView.schema({}), BankView.defaults), lambda _: None)
    with set_curdoc(Document()):
        box = Controls(view).placed_in(pn.Column(), ["data", "amplitude", "seed"])
    before = list(box)
    assert not box[1].objects
    view.change("data", "planted")
    assert (list(box), box[1][0].label) == (before, "Their amplitude")
    view.change("data", "vowels")
    assert [widget.visible for widget in box] == [True, False, True]


def test_a_widgets_parameters_are_its_own():
    economise()
    one, other = pmui.Select(options=[1, 2]), pmui.Select(options=[3])
    seen = []
    one.param.watch(seen.append, "value", what="doc")
    one.param.value.doc = other.param.value.doc = "changed"
    assert (len(seen), one.param.value.owner, pmui.Select.param.value.doc != "changed") == (1, one, True)
