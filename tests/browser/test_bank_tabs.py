import base64
import io
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import soundfile

import infotiles as it
from infotiles.trees import leaves as trees

MARKUP = "=<img src=x onerror=alert(1)>'$$"
PATTERN = "{label}_{speaker}"


@pytest.fixture
def recordings(tmp_path, rng):
    """Noisy tones, in files named for their class and speaker."""
    for name, pitch in [(MARKUP, 700), ("b", 900), ("pau", 0)]:
        for speaker in "xyz":
            tone = 0.03 * np.sin(2 * np.pi * pitch * np.arange(4000) / 8000)
            soundfile.write(tmp_path / f"{name}_{speaker}.wav", tone + rng.normal(0, 0.1, 4000), 8000)
    return tmp_path


def open_tab(page, name):
    page.page.get_by_role("tab", name=name).click()


def printed_by(script, folder):
    done = subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.walk
def test_from_an_upload_to_a_bank_its_features_and_a_script(visit, recordings):
    page = visit(f"view=bank&data=upload&pattern={PATTERN}&depth=4&rivals=octave&bands=cv&folds=3")
    page.says("message", "Upload recordings")
    page.page.locator("input[type=file]").set_input_files(sorted(recordings.iterdir()))
    page.says("data caption", "at 8,000 Hz; 3 classes, 9 recordings, 9 groups")
    assert page.column("classes", "name") == [MARKUP, "b", "pau"]
    page.page.get_by_label("Group: a part or column").fill("speaker")
    page.page.keyboard.press("Enter")
    page.says("data caption", "3 groups")
    page.page.get_by_label("Include pau").click()
    page.says("data caption", "2 classes, 6 recordings")

    signals = it.read_signals(recordings, pattern=PATTERN, group="speaker", exclude="pau")
    study = it.BankStudy(signals, depth=4, cv=3)
    accuracy, bank = study.accuracy(), study.bank()
    open_tab(page, "Accuracy")
    page.shows("curve points", "held_out", np.r_[study.curve("octave").mean, study.curve("cmi").mean])
    page.shows("confusion", "value", (accuracy.confusion / accuracy.confusion.sum(1)[:, None]).ravel())
    page.says("readout number 1", f"{accuracy.per_frame:.1%}")

    assert page.download("The bank").decode() == bank.to_json()
    features = pd.read_csv(io.BytesIO(page.download("Its features")))
    assert set(features["label"]) == {f"'{MARKUP}", "b"}
    np.testing.assert_allclose(features.iloc[:, 3:], bank.transform(signals.frames))
    printed = printed_by(page.download("A script").decode(), recordings)
    assert repr(accuracy) in printed
    curves = pd.read_csv(io.BytesIO(page.download("Its data")))
    np.testing.assert_allclose(sorted(curves["held_out"]), sorted(page.column("curve points", "held_out")))
    assert curves.to_string(index=False) in printed

    page.click_at("accuracy plot", 4, study.curve("cmi", [4]).mean[0])
    page.until(lambda: page.query().get("bands") == "4")
    open_tab(page, "Edit and listen")
    page.until(lambda: page.page.locator("audio").count() == 2)
    page.until(lambda: page.page.locator("audio").last.evaluate("sound => sound.duration > 0.4"))
    assert not page.page.locator("img[src=x]").count()


@pytest.mark.walk
def test_the_score_and_the_accuracy_follow_edits_by_hand(visit, tmp_path):
    signals = it.datasets.vowels()
    study = it.BankStudy(signals, depth=4)
    gains = it.split_gains(it.packet_energies(signals.frames, depth=4), signals.labels)

    def describes(page, leaves):
        page.says("edit caption", f"Your {len(leaves)} bands")
        readings = [page.text(f"readout number {at}") for at in (1, 2)]
        share = study.accuracy("cmi", leaves).per_frame
        assert readings == [f"{share:.1%}", f"{gains[trees.splits_of(leaves)].sum():.3g}"]
        return readings

    page = visit("view=bank&tab=edit&depth=4&bands=2")
    page.says("edit caption", "Split or merge")
    page.click_at("own tree", 3000, 3)
    page.shows("response", "share", it.band_response((1, 1))[1])
    page.press("Split")
    share, score = describes(page, [(1, 0), (2, 2), (2, 3)])
    printed = printed_by(page.download("A script").decode(), tmp_path)
    assert f"Score: {score}\n" in printed
    assert f"Accuracy({share}" in printed

    linked = visit(page.page.url.partition("?")[2])
    describes(linked, [(1, 0), (2, 2), (2, 3)])
    linked.press("Merge")
    describes(linked, [(1, 0), (1, 1)])


@pytest.mark.walk
def test_wavelets_and_windows_are_compared_and_one_is_adopted(visit, tmp_path):
    page = visit("view=bank&tab=compare&data=textures&depth=3&bands=4")
    page.says("comparison caption", "in use")
    expected = it.BankStudy(it.datasets.textures(), "db8", 3, "hamming").accuracy("cmi", 4).per_frame
    assert page.column("comparison", "value")[7] == pytest.approx(expected)
    printed, shares = printed_by(page.download("A script").decode(), tmp_path), page.download("Its data")
    table = pd.read_csv(io.BytesIO(shares))
    assert table.to_string(index=False) in printed
    page.shows("comparison", "value", table["held_out"])
    page.click_at("comparison plot", 1, 2)
    page.until(lambda: (page.query().get("wavelet"), page.query().get("window")) == ("db8", "hamming"))


@pytest.mark.walk
def test_the_player_stops_when_its_tab_is_left(visit):
    page = visit("view=bank")
    page.until(lambda: page.column("bands", "high"))
    page.press("Reset")
    page.press("Play")
    open_tab(page, "Edit and listen")
    stopped_at = page.read("lam", "model.value")
    page.says("edit caption", "Split or merge")
    page.page.wait_for_timeout(1500)
    assert page.read("lam", "model.value") == stopped_at
    size = len(json.loads(page.download("The bank"))["bands"])
    assert page.text("readout number 0") == str(size)
    assert size == len(page.column("bands", "high")) > 12


@pytest.mark.walk
def test_a_class_is_played_and_left_out_from_the_keyboard(visit):
    page = visit("view=bank&tab=data&data=planted&planted=500-1000,3000-3500&amplitude=10&depth=1&folds=2")
    play = page.page.get_by_role("button", name="Play 3000–3500 Hz")
    play.press("Enter")
    page.until(lambda: page.page.locator("audio").evaluate("sound => sound.played.length"))
    assert heard(page)[0].loc[2900:3600].sum() > 0.6
    play.press("Tab")
    page.page.keyboard.press("Space")
    page.says("data caption", "2 classes")
    assert page.query()["exclude"] == "3000–3500 Hz"

    open_tab(page, "Edit and listen")
    page.says("edit caption", "Split or merge")
    open_tab(page, "Data")
    page.page.get_by_label("Include 3000–3500 Hz").check()
    page.says("data caption", "3 classes")


def heard(page):
    """The share of each sound's power at each frequency, as the page's players hold them."""
    spectra = []
    for source in page.page.locator("audio").evaluate_all("sounds => sounds.map((sound) => sound.src)"):
        samples, rate = soundfile.read(io.BytesIO(base64.b64decode(source.partition(",")[2])))
        power = np.abs(np.fft.rfft(samples)) ** 2
        spectra.append(pd.Series(power / power.sum(), np.fft.rfftfreq(len(samples), 1 / rate)))
    return spectra


@pytest.mark.walk
def test_the_sound_through_a_band_lies_in_it_and_edits_survive_a_new_criterion(visit):
    page = visit("view=bank&tab=edit&data=noise&depth=2&wavelet=db20&bands=4&folds=2")
    page.says("edit caption", "Split or merge")
    for low in (1000, 2000, 3000):  # The upper two are those that a filter bank's natural order exchanges.
        page.click_at("own tree", low + 500, 2)
        page.page.get_by_text(f"Through {low}-{low + 1000} Hz").wait_for()
        whole, through = (spectrum.loc[low : low + 1000].sum() for spectrum in heard(page))
        assert whole == pytest.approx(0.25, abs=0.03)
        assert through > 0.8

    page.press("Merge")
    page.says("edit caption", "Your 3 bands")
    page.choose("Criterion", "Equal widths (uniform)")
    page.says("readout label 0", "equal widths")
    page.press("Bring them back")
    page.says("edit caption", "Your 3 bands")
    page.press("Download")
    with page.page.expect_download() as started:
        page.page.get_by_role("menuitem", name="The bank").click()
    assert started.value.suggested_filename.startswith("bank-3-by-hand-")
