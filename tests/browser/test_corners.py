"""The buttons in a plot's corner, which download it as SVG and show it alone, and the link to the manual."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from bokeh.models import ColorBar, ColumnDataSource, CustomJS, LinearColorMapper

import driving
from infotiles_explorer import figures
from infotiles_explorer.figures.player import Player
from infotiles_explorer.figures.style import literal, plain_text, plot, stack

WORDS = "</text><script>alert(1)</script> & $$x$$"
BOX = "Bokeh.index.find_one(model).el.getBoundingClientRect().toJSON()"


def button(page, name):
    return page.page.get_by_role("button", name=name)


def downloaded(page, press):
    with page.page.expect_download() as started:
        press()
    return started.value.suggested_filename, ElementTree.parse(started.value.path()).getroot()


def texts(svg):
    return {text.text: text for text in svg.iterfind(".//{*}text")}


def filled(svg, colour):
    return [path for path in svg.iterfind(".//{*}path") if path.get("fill") == colour]


def two_plots():
    """The player moves a red square along the axis that the lower plot shows for both."""
    square, player = ColumnDataSource({"x": [0]}), Player("at", "Position")
    upper = plot("upper", x_range=(-1, 5), y_range=(10, 20), y_axis_label=literal(WORDS + "\x01"))
    upper.rect("x", 15, 1, 1, source=square, color="#ff0000")
    upper.line([0, 4], [11, 12], legend_label=WORDS + "!", color="blue")
    upper.line([0, 4], [12, 13], legend_label="Second", color="green")
    upper.add_layout(
        ColorBar(color_mapper=LinearColorMapper(["#000001", "#000002"], low=7, high=8), title="Key"), "left"
    )
    lower = plot("lower", x_range=upper.x_range, x_axis_label="Time (s)", y_axis_label="Other")
    lower.multi_line([[0, 4]] * 2, [[0, 1], [1, 0]], color=["blue", "green"])
    upper.xaxis.visible = False
    player.offer(range(5), 0)
    move = CustomJS(code="square.data = {x: [cb_obj.value]}", args={"square": square})
    player.slider.js_on_change("value", move)
    player.take_keys(upper)
    return stack(plain_text("caption", text="Press Play"), player.layout, upper, lower)


def test_a_saved_pages_plot_is_downloaded_and_shown_alone_by_keyboard(browser, tmp_path):
    figures.save(two_plots(), file := tmp_path / "two.html", "Two plots")
    page = driving.Visit(browser, file.as_uri(), offline=True)
    keys = page.page.keyboard
    for _ in range(3):
        page.press("Step")
    assert not button(page, "SVG").count()
    for _ in range(4):  # Reset, the slider, the plot, and its first button.
        keys.press("Tab", delay=20)
    name, svg = downloaded(page, lambda: keys.press("Enter"))

    assert name == "two-plots-upper.svg"
    assert {each.tag.partition("}")[2] for each in svg.iter()}.isdisjoint({"image", "script"})
    words = texts(svg)
    assert {WORDS, WORDS + "!", "Key", "Time (s)"} <= set(words)
    assert not re.search("Play|Position|Other", " ".join(words))
    assert len(filled(svg, "rgb(0,0,1)")) == len(filled(svg, "rgb(0,0,2)")) == 1
    (square,) = filled(svg, "rgb(255,0,0)")
    corners = np.array(re.findall(r"[\d.]+", square.get("d")), float)[::2]
    assert (corners.min() + corners.max()) / 2 == pytest.approx(float(words["3"].get("x")), abs=6)

    before = page.read("upper", BOX)
    keys.press("Tab")
    keys.press("Enter")
    page.until(lambda: page.read("upper", BOX)["height"] > 1.8 * before["height"])
    assert page.read("lower", BOX)["height"] == page.read("caption", BOX)["height"] == 0
    assert page.read("upper", "model.below[0].visible && model.below[0].axis_label") == "Time (s)"
    keys.press("ArrowRight")
    assert page.read("at", "model.value") == 4
    keys.press("Enter")
    page.until(lambda: page.read("upper", BOX) == before)
    assert not page.read("upper", "model.below[0].visible")

    page.page.mouse.move(*page.place_of("lower", 2, 0.5))
    assert "Second" in texts(downloaded(page, button(page, "Download as SVG: lower").click)[1])
    page.read("lower", "model.renderers[0].glyph.setv({line_color: 'blue'})")
    assert "Second" not in texts(downloaded(page, button(page, "Download as SVG: lower").click)[1])
    assert not page.faults
    page.page.close()


@pytest.mark.walk
def test_a_link_opens_on_one_panel_and_the_dark_theme_gives_dark_ink(visit):
    page = visit("view=bank&depth=3&theme=dark&alone=tree", scripts=[driving.LEGIBILITY])
    page.finished()
    button(page, "Show all").wait_for()
    assert page.read("spectra plot", BOX)["height"] == 0
    assert page.read("tree", BOX)["height"] > 450
    ink = page.read("tree", "model.left[0].axis_label_text_color")
    name, svg = downloaded(page, button(page, "Download as SVG").click)
    assert name == "bank-tree.svg"
    assert {texts(svg)[title].get("fill") for title in ("Level", "Frequency (Hz)")} == {"#1a1a1a"}
    border, frame, *_ = (path for path in svg.iterfind(".//{*}path") if path.get("fill") != "none")
    assert border.get("fill") == frame.get("fill") == "#ffffff"
    assert page.read("tree", "model.left[0].axis_label_text_color") == ink

    page.page.keyboard.press("Escape")
    page.until(lambda: "alone" not in page.query())
    both = texts(ElementTree.fromstring(page.download("Its plots")))
    assert {"Level", "Energy (dB)"} <= set(both)

    page.page.mouse.move(*page.place_of("spectra plot", 1000, -20))
    button(page, "Show alone").click()
    page.until(lambda: page.query().get("alone") == "spectra-plot")
    page.page.get_by_role("tab", name="Data").click()
    page.until(lambda: "alone" not in page.query() and page.query().get("tab") == "data")
    assert not page.text("message")

    page.page.get_by_role("link", name="Manual").click()
    heading = page.page.get_by_role("heading", name="Bank", exact=True)
    page.until(lambda: 0 <= heading.bounding_box()["y"] < 100)
    page.page.get_by_role("link", name="Tutorial").click()
    page.page.wait_for_url(re.compile("page=tutorial&theme=dark"))
    assert page.page.locator("main img").first.evaluate("(image) => image.naturalWidth") > 300


@pytest.mark.walk
def test_an_unknown_panel_is_named_and_a_tap_brings_the_buttons(visit):
    page = visit("view=cells&n=100&alone=<b>pie", phone=True)
    page.says("message", "There is no panel “b-pie” to show alone. Here alone can be left-plot, right-plot.")
    page.until(lambda: "alone" not in page.query())
    page.page.locator(".bk-Figure").filter(visible=True).first.tap()
    button(page, "Show alone").tap()
    page.until(lambda: page.query().get("alone") == "left-plot" and not page.text("message"))
    assert page.read("right plot", BOX)["height"] == 0
    button(page, "Show all").tap()
    page.until(lambda: page.read("right plot", BOX)["height"] > 100)

    page.read("left panel", "Bokeh.index.find_one(model).parent.model.setv({visible: false})")
    page.page.evaluate("infotilesSvg()")
    page.says("message", "no plot in sight")
