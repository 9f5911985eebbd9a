"""Starting the explorer, and driving it in Chromium as a visitor would."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import soundfile

CHROMIUM = os.environ.get("INFOTILES_CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
# Each new page would start Chromium's own web interface, which costs more than most of our pages do.
# This list takes the place of Playwright's, whose entries that matter here come last.
UNUSED_FEATURES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,"
    "PreloadTopChromeWebUI,SpareRendererForSitePerProcess,"
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,"
    "HttpsFirstBalancedModeAutoEnable,LensOverlay,MediaRouter,PaintHolding,ThirdPartyStoragePartitioning,"
    "OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch"
)
QUIET = [
    *("--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-gpu"),
    f"--disable-features={UNUSED_FEATURES}",
]
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
LEGIBILITY = Path(__file__).with_name("legibility.js")
PATIENCE_SECONDS = int(os.environ.get("INFOTILES_TEST_PATIENCE", "150"))
# A replaced model lingers in the browser for a while, so the newest of a name counts.
MODEL = "name => [...window.Bokeh?.documents[0]?.all_models ?? []].findLast(model => model.name === name)"


# Keeps the tracks that a page is given, so that a test can see whether it has released them.
WATCH_MICROPHONE = """{
    const devices = navigator.mediaDevices, ask = devices?.getUserMedia.bind(devices)
    window.tracks = []
    if (ask) devices.getUserMedia = async (wanted) => {
        const stream = await ask(wanted)
        tracks.push(...stream.getTracks())
        return stream
    }
}"""


def launch(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


class Microphone:
    """A Chromium, `browser`, whose microphone is a WAV file. It reads the file anew for each take."""

    def __init__(self, browser, folder, *flags, is_allowed=True):
        self._file = folder / "microphone.wav"
        self.play(np.zeros(48_000))
        fake = [
            "--use-fake-device-for-media-stream",
            f"--use-file-for-fake-audio-capture={self._file}",
            "--use-fake-ui-for-media-stream" + ("" if is_allowed else "=deny"),
        ]
        self.browser = browser.browser_type.launch(executable_path=CHROMIUM, args=[*QUIET, *fake, *flags])

    def play(self, samples, rate=48_000):
        """Loop these samples, from the next press of Record or Listen."""
        soundfile.write(self._file, samples, rate, "PCM_16")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(*arguments, environment=None):
    """Run Python with `arguments` until it prints its address."""
    process = subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=os.environ | {"INFOTILES_PRECOMPILE": "0"} | (environment or {}),
    )
    try:
        printed = ""
        while not (address := re.search(r"http://\S+", printed)):
            line = process.stdout.readline()
            assert line, f"the server ended: {printed}"
            printed += line
        yield SimpleNamespace(url=address[0], process=process)
    finally:
        process.kill()
        process.communicate()


def explorer(*arguments, **options):
    return running("-m", "infotiles_explorer", "--no-browser", "--port", 0, *arguments, **options)


class Visit:
    """One visitor's page. `faults` gathers console errors and requests to other hosts."""

    def __init__(self, browser, url, offline=False, phone=False, scripts=()):
        self.page = page = browser.new_page(**PHONE if phone else LAPTOP, offline=offline)
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        self.faults = faults = []
        own = ("", urlsplit(url).netloc)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack or str(error)))
        page.on("request", lambda sent: urlsplit(sent.url).netloc in own or faults.append(sent.url))
        page.add_init_script(WATCH_MICROPHONE)
        for script in scripts:
            page.add_init_script(path=script)
        page.goto(url)

    def read(self, name, expression):
        """Evaluate a JavaScript expression of `model`, the Bokeh model of this name."""
        return self.page.evaluate(
            f"name => {{ const model = ({MODEL})(name); return model ? {expression} : null }}", name
        )

    def column(self, name, key):
        plain = "(v) => ArrayBuffer.isView(v) ? Array.from(v) : v"
        return self.read(name, f"Array.from(model.data['{key}'], {plain})") or []

    def text(self, name):
        return self.read(name, "model.visible ? model.text : ''") or ""

    def query(self):
        return dict(parse_qsl(urlsplit(self.page.url).query))

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := condition()):
            assert not self.faults, self.faults
            assert time.monotonic() < deadline, f"waited in vain; the page says {self.text('message')!r}"
            self.page.wait_for_timeout(50)
        return result

    def finished(self):
        """Wait until the view has done its work and is painted. The page needs LEGIBILITY."""
        self.until(lambda: self.page.evaluate("window.Bokeh?.documents[0]?.is_idle"))
        stop = self.page.get_by_role("button", name="Stop", exact=True)
        self.until(lambda: self.page.evaluate("atRest(700)") and not stop.is_visible())

    def settle(self):
        """Wait until nothing more is painted or moved. The page needs LEGIBILITY."""
        self.page.evaluate("atRest(250)")

    def shows(self, name, key, expected):
        """Wait for a column of drawn data to hold the `expected` numbers."""

        def matches():
            drawn = np.array(self.column(name, key), float)
            return drawn.shape == np.shape(expected) and np.allclose(drawn, expected, atol=1e-9)

        self.until(matches)

    def says(self, name, words):
        self.until(lambda: words in self.text(name))

    def press(self, label):
        self.page.get_by_role("button", name=label, exact=True).filter(visible=True).click()

    def more(self):
        self.page.get_by_text("More", exact=True).click()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=re.compile(f"^{re.escape(label)}")).click()
        self.page.locator("[role=option], [role=menuitem]").get_by_text(option, exact=True).click()

    def upload(self, name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        # The widget replaces its input after a first upload, and a busy browser does that late.
        self.page.evaluate("new Promise((done) => requestIdleCallback(() => done(), {timeout: 3000}))")
        self.page.locator("input[type=file]").set_input_files(file)

    def recorded_class(self, number):
        """The recorder's card of a class, counted from 1."""
        return self.page.get_by_role("group", name=f"Class {number}")

    def name_class(self, number, name):
        box = self.recorded_class(number).get_by_role("textbox")
        box.fill(name)
        box.press("Enter")

    def record(self, number):
        """Record a take of a class, and wait until the server has kept it."""
        card = self.recorded_class(number)
        card.wait_for()
        takes = card.get_by_role("button", name="Remove take")
        before = takes.count()
        card.get_by_role("button", name="Record").click()
        takes.nth(before).wait_for()

    def recorder_says(self, words):
        self.page.get_by_role("region", name="Recorder").get_by_role("status").get_by_text(words).wait_for()

    def hears(self, name):
        """Wait until Listen names this class, or "quiet"."""
        self.until(lambda: self.page.locator(".winner").text_content() == name)

    def holds_microphone(self):
        return self.page.evaluate("tracks.some((track) => track.readyState === 'live')")

    def download(self, label):
        """The bytes of an item of the Download menu."""
        self.press("Download")
        with self.page.expect_download() as started:
            self.page.get_by_role("menuitem", name=label).click()
        # Until the menu has faded, its backdrop takes every click.
        self.page.locator("[role=menu]").wait_for(state="hidden")
        return started.value.path().read_bytes()

    def drag(self, share):
        """Drag the player's handle to this share of its track."""
        track = self.page.locator(".noUi-base").filter(visible=True).first.bounding_box()
        self.page.locator(".noUi-handle").filter(visible=True).first.hover()
        self.page.mouse.down()
        self.page.mouse.move(track["x"] + share * track["width"], track["y"], steps=4)
        self.page.mouse.up()

    def swipe(self, *points):
        """Drag a finger through these places of the window."""
        session = self.page.context.new_cdp_session(self.page)
        for at, (x, y) in enumerate(points):
            kind = "touchMove" if at else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        session.detach()

    def place_of(self, plot, x, y):
        """Where a plot's data coordinates are on the page."""
        return self.read(
            plot,
            f"""(view => {{
                const {{left, top}} = view.el.getBoundingClientRect()
                return [left + view.frame.x_scale.compute({x}), top + view.frame.y_scale.compute({y})]
            }})(Bokeh.index.find_one(model))""",
        )

    def click_at(self, plot, x, y):
        self.page.mouse.click(*self.place_of(plot, x, y))
