"""The tiles view in Chromium: playing, clicking, uploading, recording and listening."""

import base64
import io
import json
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
import soundfile

import driving

SECONDS = np.arange(48_000) / 48_000
MARKUP = "</script><img src=x onerror=console.error(1)>"
BOTTOM = "Bokeh.index.find_one(model).el.getBoundingClientRect().bottom"


def heard(page):
    source = page.page.locator("audio").get_attribute("src")
    return soundfile.read(io.BytesIO(base64.b64decode(source.partition(",")[2])))


@pytest.mark.walk
def test_the_player_adds_tiles_and_a_click_opens_a_tile_or_a_miss(visit):
    page = visit("view=tiles&tiles=4", scripts=[driving.LEGIBILITY])
    page.says("caption", "4 tiles name")
    assert max(page.read(name, BOTTOM) for name in ("plane", "sound")) <= 768
    page.press("Curves")
    page.page.locator("audio").wait_for(state="hidden")

    page.click_at("plane", *(page.column("outlines", key)[2] for key in "xy"))
    page.says("detail title", f"Tile 3: {page.column('outlines', 'name')[2]}")
    assert page.query()["tile"] == "3"
    page.page.locator("audio").wait_for()
    samples, rate = heard(page)
    power, hertz = abs(np.fft.rfft(samples)) ** 2, np.fft.rfftfreq(len(samples), 1 / rate)
    tile = pd.read_csv(io.BytesIO(page.download("Its data"))).iloc[2]
    assert power[(tile.low <= hertz) & (hertz <= tile.high)].sum() > 0.9 * power.sum()

    page.press("Reset")
    page.says("detail title", "Tile 1")
    page.press("Step")
    page.until(lambda: page.query().get("upto") == "2")
    assert page.column("outlines", "number") == ["1", "2"]
    last = pd.read_csv(io.BytesIO(page.download("Its data"))).iloc[-1]
    assert (page.text("accuracy"), page.text("information")) == (
        f"{last.accuracy:.1%}",
        f"{last.information:.2f}",
    )
    assert len(json.loads(page.download("The model"))["tiles"]) == 2

    page.press("Mistakes")
    page.settle()
    page.click_at("misses plot", 1, 0)
    page.says("detail title", f"With 2 tiles, recording {page.column('misses', 'recording')[1]} is taken for")
    assert page.query()["missed"] == str(page.column("misses", "decision")[1])

    page.choose("Data", "Your upload")
    page.says("message", "Upload recordings")
    assert page.read("figure", "+getComputedStyle(Bokeh.index.find_one(model).el).opacity") < 1


@pytest.mark.walk
def test_an_upload_is_refused_or_shown_by_channel_with_its_names_as_text(visit, rng):
    page = visit("view=tiles&data=upload&tiles=2", scripts=[driving.LEGIBILITY])
    page.says("message", "Upload recordings")
    page.upload("sound.wav", b"not a sound")
    page.says("message", "sound.wav")
    X = rng.normal(size=(40, 2, 64))
    X[::2, 1, 20:30] += 0.7
    np.savez(buffer := io.BytesIO(), X=X, y=np.array([MARKUP, "$$x$$"] * 20))
    page.upload("<img src=x>.npz", buffer.getvalue())
    page.says("detail text", MARKUP)
    page.page.locator("select.bk-input").select_option(label="Channel 1")
    page.until(lambda: page.query().get("channel") == "1" and set(page.column("cells", "channel")) == {1})
    page.press("Reset")
    page.says("caption", "1 tile names")
    page.press("Mistakes")
    page.settle()
    page.page.mouse.move(*page.place_of("misses plot", 0, 0))
    page.click_at("misses plot", 0, 0)
    page.says("detail title", MARKUP)
    assert not page.page.locator("img[src^=x]").count()


def sounds(seed):
    """A hum, a whistle and a hiss, each with noise of its own."""
    noise = np.random.default_rng(seed).normal(size=(3, len(SECONDS)))
    hum = sum(np.sin(2 * np.pi * 150 * overtone * SECONDS) / overtone for overtone in (1, 2, 3, 4))
    whistle = np.sin(2 * np.pi * 2000 * SECONDS)
    return {
        "hum": 0.1 * hum + 0.003 * noise[0],
        "whistle": 0.2 * whistle + 0.003 * noise[1],
        "hiss": 0.1 * noise[2],
    }


@pytest.mark.walk
def test_recorded_sounds_get_tiles_and_are_then_named_live(browser, server, tmp_path):
    microphone = driving.Microphone(browser, tmp_path)
    try:
        page = driving.Visit(microphone.browser, f"{server.url}?view=tiles&data=record")
        page.press("Add a class")
        for number, (name, sound) in enumerate(sounds(0).items(), 1):
            page.name_class(number, name)
            microphone.play(sound)
            page.record(number)
        page.says("about", "15 recordings")
        page.says("caption", "16 tiles name")
        assert json.loads(page.download("The model"))["classes"] == ["hiss", "hum", "whistle"]
        for name, sound in sounds(1).items():
            microphone.play(sound / 2)
            page.press("Listen")
            page.hears(name)
            page.press("Stop listening")
        assert not page.faults
    finally:
        microphone.browser.close()


@pytest.mark.walk
def test_on_a_phone_the_parts_stand_apart_and_all_can_be_scrolled_to(visit):
    page = visit("view=tiles&tiles=4&present=true", scripts=[driving.LEGIBILITY])
    page.says("caption", "4 tiles name")
    page.press("Signals")
    page.press("Mistakes")
    page.page.set_viewport_size({"width": 390, "height": 844})
    page.until(lambda: page.read("sound", BOTTOM) > 844)
    page.settle()
    parts = ["plane", "lanes plot", "missed", "misses plot", "detail title", "values plot", "sound"]
    assert page.place_of("plane", 0.4, 0)[0] == pytest.approx(page.place_of("lanes plot", 0.4, 0)[0], abs=1)
    for upper, lower in pairwise(parts):
        assert page.read(upper, BOTTOM) <= page.read(lower, BOTTOM.replace("bottom", "top")) + 1
    page.page.mouse.move(200, 150)
    page.until(lambda: page.page.mouse.wheel(0, 500) or page.read("sound", BOTTOM) <= 844)
