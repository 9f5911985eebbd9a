"""Record and Listen, with a WAV file as the microphone."""

import io
import json
import subprocess
import sys
import zipfile
from contextlib import contextmanager

import numpy as np
import pytest
import soundfile

import driving

SECONDS = np.arange(48_000) / 48_000
MARKUP = "<img src=x onerror=alert(1)>"
LISTENING_VIEW = f"""
import threading
from dataclasses import dataclass
import numpy as np
from panel.pane import Bokeh
import infotiles as it
from infotiles_explorer.cli import main
from infotiles_explorer.figures.style import plain_text
from infotiles_explorer.shell.recorder.recorder import Recorder
from infotiles_explorer.shell.recorder.takes import read_recorded
from infotiles_explorer.shell.view import View
from infotiles_explorer.views import VIEWS

def pitch(samples, rate):
    return abs(np.fft.rfft(samples)).argmax() * rate / len(samples)

@dataclass(frozen=True)
class PitchState:
    recorded: tuple = ()

class PitchView(View):
    question, defaults, in_sight = "Which pitch is nearest?", PitchState(), ()

    def __init__(self, store, say):
        super().__init__(store, say)
        self.caption = plain_text("caption")
        self.body = Bokeh(self.caption)
        receive = lambda files: self.go_to(PitchState(files))
        self.recorder = Recorder(store, lambda state: True, receive, self.judge)

    def compute(self, state):
        signals = self.results.of(read_recorded(state.recorded))
        pitches = (pitch(frame, signals.sample_rate) for frame in signals.frames)
        yield dict(zip(signals.labels, pitches))

    def draw(self, scene):
        self.pitches, self.caption.text = scene, "trained"

    def judge(self, samples, rate):
        assert threading.current_thread().name.startswith("infotiles")
        if (heard := pitch(samples, rate)) > 6000:
            raise it.InputError("That is too shrill")
        nearest = min(self.pitches, key=lambda name: abs(self.pitches[name] - heard))
        return {{name: 0.9 if name == nearest else 0.1 for name in self.pitches}} | {{{MARKUP!r}: 0}}

VIEWS["pitch"] = PitchView
main(["--no-browser", "--port", "0"])
"""


def tones(*hertz):
    hiss = np.random.default_rng(0).normal(0, 0.003, len(SECONDS))
    return sum(0.2 * np.sin(2 * np.pi * each * SECONDS) for each in hertz) + hiss


@contextmanager
def speaking(browser, folder, url, *flags, **options):
    microphone = driving.Microphone(browser, folder, *flags, **options)
    try:
        page = driving.Visit(microphone.browser, url)
        yield microphone, page
        assert not page.faults
    finally:
        microphone.browser.close()


@pytest.mark.walk
def test_two_takes_give_bands_a_script_and_a_zip(browser, server, tmp_path, monkeypatch):
    with speaking(browser, tmp_path, f"{server.url}?depth=3") as (microphone, page):
        page.press("Record your voice")
        page.name_class(1, "../low")
        page.name_class(2, MARKUP)
        # 13 kHz would fold down to 3 kHz, if the rate were converted without a filter.
        for number, sound in [(1, tones(440, 13_000)), (2, tones(5500))]:
            microphone.play(sound)
            page.record(number)
            assert not page.holds_microphone()
        settings = page.page.evaluate("tracks[0].getConstraints()")
        assert not any(settings[name] for name in ("echoCancellation", "noiseSuppression", "autoGainControl"))
        page.recorder_says("held out in turn")
        page.page.get_by_role("tab", name="Edit and listen").click()
        page.says("edit note", "in 5 folds")
        archive, script = page.download("What you recorded"), page.download("A script").decode()

        page.recorded_class(2).get_by_role("button", name="Remove take 1").click()
        page.says("message", "Record at least two classes")
        page.recorded_class(2).get_by_role("button", name="Record").click()
        page.until(page.holds_microphone)
        page.choose("Data", "Pure noise")
        page.until(lambda: not page.holds_microphone())

    monkeypatch.chdir(tmp_path)
    zipfile.ZipFile(io.BytesIO(archive)).extractall()
    exec(script, scope := {})
    names = {"．.／low", "＜img src=x onerror=alert(1)＞"}
    assert set(scope["signals"].labels) == names
    assert scope["accuracy"].per_frame > 0.9
    samples, rate = soundfile.read(next(tmp_path.glob("*low/take1_part3.wav")))
    spectrum = abs(np.fft.rfft(samples, rate))
    assert (rate, spectrum.argmax()) == (16_000, 440)
    assert spectrum[3000] < 0.01 * spectrum[440]
    (tmp_path / "recordings.zip").write_bytes(archive)
    command = [sys.executable, "-m", "infotiles_explorer", "bank", "recordings.zip", "--depth", "3", "--json"]
    printed = json.dumps(json.loads(subprocess.check_output(command)))
    assert all(json.dumps(name) in printed for name in names)


@pytest.mark.walk
def test_silence_is_refused_and_listening_follows_the_sound(browser, tmp_path):
    with (
        driving.running("-c", LISTENING_VIEW) as server,
        speaking(browser, tmp_path, f"{server.url}?view=pitch") as (microphone, page),
    ):
        page.recorded_class(1).get_by_role("button", name="Record").click()
        page.recorder_says("That take was silent")
        for number, hertz in [(1, 440), (2, 3000)]:
            microphone.play(tones(hertz))
            page.record(number)
        page.says("caption", "trained")
        microphone.play(np.concatenate([tones(440)] * 2 + [tones(3000)] * 2 + [0 * SECONDS] * 2))
        page.press("Listen")
        for name in ("sound 1", "sound 2", "quiet"):
            page.hears(name)
        page.page.locator(".bars").get_by_text(MARKUP).wait_for()
        page.page.locator(".best").get_by_text("90%").wait_for()
        page.press("Stop listening")
        assert not page.holds_microphone()

        microphone.play(tones(7000))
        page.press("Listen")
        page.recorder_says("That is too shrill")
        assert not page.holds_microphone()


@pytest.mark.walk
def test_the_keyboard_keeps_its_place(browser, server, tmp_path):
    with speaking(browser, tmp_path, f"{server.url}?data=record") as (microphone, page):
        microphone.play(tones(440))
        card, keyboard = page.recorded_class(1), page.page.keyboard
        page.name_class(1, "hum")
        assert not page.holds_microphone()
        keyboard.press("Space")
        card.get_by_role("button", name="Remove take 1").wait_for()
        keyboard.press("Tab")
        keyboard.press("Enter")
        card.get_by_role("button", name="Remove take 1").wait_for(state="hidden")
        assert card.locator(":focus").text_content() == "Record"


def test_a_refused_or_absent_microphone_is_explained(browser, server, tmp_path):
    with speaking(browser, tmp_path, f"{server.url}?data=record", is_allowed=False) as (_, page):
        record = page.recorded_class(1).get_by_role("button", name="Record")
        record.click()
        page.recorder_says("The microphone was refused")
        page.press("Add a class")
        page.recorded_class(3).wait_for()
        page.recorder_says("The microphone was refused")
        absent = "async () => { throw new DOMException('', 'NotFoundError') }"
        page.page.evaluate(f"() => {{ navigator.mediaDevices.getUserMedia = {absent} }}")
        record.click()
        page.recorder_says("No microphone was found")


@pytest.mark.walk
def test_a_page_without_https_is_explained(browser, tmp_path):
    port, alias = driving.free_port(), "--host-resolver-rules=MAP class.test 127.0.0.1"
    url = f"http://class.test:{port}/?data=record"
    with (
        driving.explorer("--port", port, "--allow-origin", f"class.test:{port}"),
        speaking(browser, tmp_path, url, alias, "--no-proxy-server") as (_, page),
    ):
        page.recorder_says("only to pages on HTTPS")
        page.recorded_class(1).get_by_role("button", name="Record").click()
        page.recorder_says("only to pages on HTTPS")
