"""Every view draws and answers a key in Firefox too."""

import base64
import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

import driving
import firefox
from infotiles_explorer.views import VIEWS

# For each view: a quick query, and a line of text that follows its slider.
LINES = {
    "bank": ("depth=4", "caption"),
    "tiles": ("data=heartbeats&tiles=8", "caption"),
    "table": ("n=1000", "picks caption"),
    "cells": ("n=200", "right heading"),
    "trajectories": ("n=200", "caption"),
    "tradeoff": ("part=cart&points=100", "alpha caption"),
    "manifolds": ("data=circle&n=100&detail=pair", "reading"),
}
KEEP_WRITING = """{
    const address = [...Bokeh.documents[0].all_models].find(({tags}) => `${tags[0]}`.startsWith("?view"))
    setInterval(() => address.setv({tags: [`?moved=${Date.now()}`]}, {sync: false}), 80)
}"""
RIGHT_ARROW = "\ue014"


def colourful_share(tab):
    pixels = np.array(Image.open(io.BytesIO(base64.b64decode(tab.screenshot()))).convert("RGB"))
    return (np.ptp(pixels[120:, 260:], axis=2) > 50).mean()


def check(tab, url, view):
    query, name = LINES[view]

    def line():
        return tab.value(f"({driving.MODEL})('{name}')?.text")

    def changes_with_a_key():
        before = line()
        tab.press(RIGHT_ARROW)
        return line() != before

    tab.open(f"{url}?view={view}&{query}")
    tab.until(lambda: line() and colourful_share(tab) > 0.002, f"a picture of {view}")
    tab.press("r")
    tab.until(changes_with_a_key, f"the player of {view}")
    assert not tab.faults, view


def walk(url, profile):
    with firefox.tab(profile) as tab:
        tab.open(url)
        assert tab.value("document.querySelectorAll('a[href*=lesson]').length") > 5
        for view in VIEWS:
            check(tab, url, view)
        # A link is followed even while a player keeps changing the address.
        tab.value(KEEP_WRITING)
        tab.until(lambda: "moved" in tab.value("location.search"), "the address")
        tab.value("setTimeout(() => { location.href = '?view=glossary' }, 100)")
        tab.until(lambda: "glossary" in tab.address(), "the link's page")


@pytest.mark.walk
def test_every_view_in_firefox(server, tmp_path):
    if not firefox.FIREFOX:
        pytest.skip("no Firefox on PATH")
    # Playwright keeps an event loop running in this thread.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(walk, server.url, tmp_path).result()
