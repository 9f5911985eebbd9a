"""Every tab of every view, at three sizes: nothing is cut off or overprinted, and axe-core finds no fault."""

import os
from itertools import cycle
from pathlib import Path
from urllib.parse import urlencode

import pytest

import driving
from infotiles_explorer.precompile import PART_KEYS
from infotiles_explorer.runtime.settings import Choice
from infotiles_explorer.views import VIEWS

AXE = os.environ.get("INFOTILES_AXE")
LAPTOP, TABLET, PHONE = (1366, 768), (768, 1024), (390, 844)
GRAVE = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter(({impact}) => ["serious", "critical"].includes(impact))
    .flatMap(({id, nodes}) => nodes.map(({html}) => `${id}: ${html.slice(0, 200)}`))"""
PLOTS = """() => [...Bokeh.index.all_views()]
    .filter(({model, el}) => model.type === "Figure" && el.checkVisibility()).length"""


def every_tab():
    themes = cycle(["light", "dark"])
    for name, kind in VIEWS.items():
        schema = kind.schema({})
        opening = {"view": name, **schema.query(schema.opened({})[0])}
        key = next((key for key in PART_KEYS if isinstance(schema.settings.get(key), Choice)), None)
        for part in [{key: value} for value in schema.settings[key].options.values()] if key else [{}]:
            query = urlencode(opening | part | {"theme": next(themes)})
            yield pytest.param(query, id="-".join([name, *part.values()]))


def check_sizes(page, plots, *sizes):
    for width, height in sizes:
        page.page.set_viewport_size({"width": width, "height": height})
        page.settle()
        assert page.page.evaluate("illegible()") == [], (width, page.query())
        assert page.page.evaluate(PLOTS) == plots


def grave_faults(page):
    if not AXE:
        pytest.skip("axe-core is absent; name its axe.min.js in INFOTILES_AXE")
    page.page.evaluate(Path(AXE).read_text("utf-8"))
    return page.page.evaluate(GRAVE)


@pytest.mark.walk
@pytest.mark.parametrize("query", list(every_tab()))
def test_a_tab_is_legible_at_each_size_and_accessible(visit, query):
    page = visit(query, scripts=[driving.LEGIBILITY])
    page.finished()
    plots = page.page.evaluate(PLOTS)
    assert page.page.evaluate("lowestEdge()") <= LAPTOP[1]
    assert grave_faults(page) == []
    check_sizes(page, plots, LAPTOP, TABLET, PHONE)
    page.press("Present")
    page.until(lambda: "present" in page.query())
    page.finished()
    check_sizes(page, plots, PHONE, TABLET, LAPTOP)
    assert not plots or page.page.evaluate("smallestType()") >= 14


@pytest.mark.walk
@pytest.mark.parametrize("query", ["view=home", "view=lessons&lesson=entropy&theme=dark", "view=manual"])
def test_a_plain_page_fits_a_phone_and_is_accessible(visit, query):
    page = visit(query, phone=True)
    page.page.wait_for_load_state("networkidle")
    assert page.page.evaluate("document.documentElement.scrollWidth") <= PHONE[0]
    assert grave_faults(page) == []


def test_on_a_phone_the_drawer_starts_closed_and_a_menu_leads_to_each_view(visit):
    page = visit("view=cells&n=200", phone=True, scripts=[driving.LEGIBILITY])
    page.finished()
    assert not page.page.get_by_role("button", name="Download").is_visible()
    page.page.locator("summary").filter(has_text="Cells").tap()
    boxes = [link.bounding_box() for link in page.page.get_by_role("navigation").get_by_role("link").all()]
    assert len(boxes) == len(VIEWS) + 2
    assert all(0 <= box["x"] <= PHONE[0] - box["width"] for box in boxes)

    page.page.locator("summary").filter(has_text="Cells").tap()
    page.read("right heading", "model.setv({width: 900, sizing_mode: 'fixed', text: 'wide '.repeat(99)})")
    page.until(lambda: "right heading leaves the window" in page.page.evaluate("illegible()"))


def test_each_control_has_a_hint():
    unexplained = [
        f"{name}.{key}"
        for name, kind in VIEWS.items()
        for key, setting in kind.schema({}).settings.items()
        if setting.label and not setting.hint
    ]
    assert unexplained == []


def test_a_hint_shows_under_the_pointer_and_for_the_keyboard(visit):
    page = visit("view=tradeoff&part=cart&points=100")
    slider = page.page.get_by_role("slider", name="Blur")
    hint = """(input) => (({content, display}) => display === "none" ? "" : content)(
        getComputedStyle(input.getRootNode().host, "::after"))"""
    assert slider.evaluate(hint) == ""
    slider.hover(force=True)
    assert VIEWS["tradeoff"].schema({}).settings["blur"].hint in slider.evaluate(hint)
    page.page.mouse.move(0, 0)
    assert slider.evaluate(hint) == ""
    page.page.get_by_role("combobox").first.press("Tab")
    assert slider.evaluate(hint)
