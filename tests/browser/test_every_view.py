"""What all views share: keys, presenting, links, downloads and saved pages."""

import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import driving

pytestmark = pytest.mark.filterwarnings("ignore::infotiles.DataWarning")

# For each view: its query, its slider, and a line of text that follows the slider.
VIEWS = {
    "bank": ("depth=4&shuffle=true", "lam", "caption"),
    "tiles": ("data=heartbeats&tiles=8", "upto", "caption"),
    "table": ("n=1000", "picks", "picks caption"),
    "cells": ("n=200&distribution=heavy-tails&r=0.5", "cuts", "right heading"),
    "trajectories": ("n=200&methods=tsvq,kernel&repeat=true&repeats=10", "upto", "caption"),
    "tradeoff": ("part=cart&points=100", "alpha", "alpha caption"),
    "manifolds": ("data=circle&n=100&detail=pair", "partition", "reading"),
}
AXIS_TYPE = """() => Bokeh.index.query_one((view) => view.model.type.endsWith("Axis"))
    .visuals.major_label_text.get_text_font_size()"""
CONTROLS = ("button", "slider", "combobox", "textbox", "spinbutton", "switch", "checkbox", "tab", "link")
NAMES = ["</script><img src=x onerror=console.error(1)>", "=1+1 ![](x.png) \"'''\\ $$x$$"]


def check_data_and_script(page):
    """The script's table is the CSV, but for the apostrophe that keeps a name from being a formula."""
    written, scope = pd.read_csv(io.BytesIO(page.download("Its data"))), {}
    exec(page.download("A script").decode(), scope)
    repeated = scope["table"].replace("^=", "'=", regex=True).reset_index(drop=True)
    assert len(written) > 1
    pd.testing.assert_frame_equal(written, repeated, check_dtype=False)
    return written


def open_saved(page, folder):
    (file := folder / "saved.html").write_bytes(page.download("A page that plays offline"))
    return driving.Visit(page.page.context.browser, file.as_uri(), offline=True)


def check_keys(page, slider, line):
    stops = page.read(slider, "model.tags")
    page.page.keyboard.press("r")
    page.until(lambda: page.read(slider, "model.value") == stops[0])
    for key, stop in [("ArrowRight", 1), ("ArrowRight", 2), ("ArrowLeft", 1)]:
        page.page.keyboard.press(key)
        assert page.read(slider, "model.value") == stops[stop]
    before = page.text(line)
    page.page.keyboard.press("Space")
    page.until(lambda: page.read(slider, "model.value") > stops[2] and page.text(line) != before)


@pytest.mark.walk
@pytest.mark.parametrize("view", VIEWS)
def test_a_view_is_labelled_downloaded_presented_and_saved(visit, tmp_path, view):
    query, slider, line = VIEWS[view]
    page = visit(f"view={view}&{query}")
    page.until(lambda: page.text(line))
    page.page.get_by_role("button", name="Stop").wait_for(state="hidden")
    page.more()
    page.page.get_by_label("Seed").wait_for()
    for role in CONTROLS:
        named = page.page.get_by_role(role, name=re.compile(r"\w"))
        assert named.count() == page.page.get_by_role(role).count(), role

    before = page.read(slider, "model.value")
    for key in ("Home", "ArrowLeft"):
        page.page.get_by_label("Seed").press(key)
    assert page.read(slider, "model.value") == before

    check_data_and_script(page)
    pixels = np.array(Image.open(io.BytesIO(page.download("The figure"))).convert("RGB"))
    assert pixels.shape[1] > 900
    assert (np.ptp(pixels, axis=2) > 50).mean() > 0.005, "the picture has no colour"
    saved = open_saved(page, tmp_path)
    assert saved.until(lambda: saved.text(line)) == page.text(line)
    check_keys(saved, slider, line)
    saved.press("Reset")
    first = saved.until(lambda: saved.read(slider, "model.value == model.tags[0]") and saved.text(line))
    saved.drag(1)
    saved.until(lambda: saved.text(line) != first)
    assert not saved.faults
    saved.page.close()

    page.press("Present")
    page.until(lambda: page.query().get("present") and page.page.evaluate(AXIS_TYPE) == "16px")
    page.page.get_by_role("button", name="Download").wait_for(state="hidden")
    check_keys(page, slider, line)
    assert page.query()["present"] == "true"


@pytest.mark.walk
def test_a_link_without_a_view_opens_the_bank_and_is_copied_without_a_clipboard_interface(visit):
    page = visit("seed=0")
    page.until(lambda: page.column("bands", "high"))
    assert page.read("spectra plot", "Bokeh.index.find_one(model).el.getBoundingClientRect().bottom") <= 768

    page.press("Reset")
    page.until(lambda: "lam" in page.query())
    page.page.evaluate("delete Navigator.prototype.clipboard")
    page.press("Copy link")
    page.page.get_by_role("button", name="Copied").wait_for()
    page.page.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
    page.page.keyboard.press("ControlOrMeta+v")
    assert page.page.evaluate("document.activeElement.value") == page.page.url

    for tab in ("Data", "Edit and listen"):
        page.page.get_by_role("tab", name=tab).click()
        page.until(lambda: page.text(f"{tab.split()[0].lower()} caption"))  # noqa: B023
        check_data_and_script(page)


@pytest.mark.parametrize("view", ["bank", "cells", "manifolds"])
def test_users_words_stay_text_in_the_page_and_in_every_file(visit, tmp_path, monkeypatch, rng, view):
    monkeypatch.chdir(tmp_path)
    if view == "bank":
        table = pd.DataFrame(rng.normal(size=(60, 32))).add_prefix("t").assign(label=NAMES * 30)
    else:
        table = pd.DataFrame({"set": NAMES * 50, **{name: rng.normal(size=100) for name in NAMES}})
    table.to_csv(name := '=<img src=x onerror=console.error(1)>\'""".csv', index=False)
    query, line = {
        "bank": ("data=upload&depth=2", "data caption"),
        "cells": ("mode=table", "caption"),
        "manifolds": ("data=own&detail=pair", "first name"),
    }[view]
    page = visit(f"view={view}&{query}")
    page.says("message", "Upload")
    page.upload(name, Path(name).read_bytes())
    page.until(lambda: page.text(line))

    cells = set(check_data_and_script(page).to_numpy().ravel())
    assert {NAMES[0], f"'{NAMES[1]}"} <= cells
    saved = open_saved(page, tmp_path)
    source, key = {"bank": ("spectra", "label"), "cells": ("pairs", "x"), "manifolds": ("sets", "name")}[view]
    assert NAMES[0] in saved.until(lambda: saved.column(source, key))
    saved.page.get_by_role("button", name="Play").first.wait_for()
    for each in (page, saved):
        assert not each.page.locator("img[src^=x]").count()
    assert not saved.faults
    saved.page.close()
