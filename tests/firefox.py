"""Driving a stock Firefox over WebDriver BiDi. Playwright can drive only its own build."""

import asyncio
import itertools
import json
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

from tornado.websocket import websocket_connect

from driving import PATIENCE_SECONDS

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


class Tab:
    """`faults` gathers the errors in its console."""

    def __init__(self, address, runner):
        self._run, self._numbers, self.faults = runner.run, itertools.count(), []
        self._socket = self._run(self._connect(address))
        self.command("session.new", capabilities={})
        self.command("session.subscribe", events=["log.entryAdded"])
        self._context = None

    @staticmethod
    async def _connect(address):
        return await websocket_connect(f"{address}/session")

    def command(self, method, **params):
        return self._run(asyncio.wait_for(self._answer(method, params), PATIENCE_SECONDS))

    async def _answer(self, method, params):
        number = next(self._numbers)
        await self._socket.write_message(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(await self._socket.read_message())).get("id") != number:
            if message.get("params", {}).get("level") == "error":
                self.faults.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def open(self, url):
        """In a new tab, since Firefox can drop a typed address if the old page writes its own just then."""
        if self._context:
            self.command("browsingContext.close", context=self._context)
        self._context = self.command("browsingContext.create", type="tab")["context"]
        self.command(
            "browsingContext.setViewport", context=self._context, viewport={"width": 1366, "height": 768}
        )
        self.command("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def value(self, expression):
        target = {"context": self._context}
        answer = self.command("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert answer["type"] == "success", answer
        return answer["result"].get("value")

    def until(self, condition, what):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (value := condition()):
            assert not self.faults
            assert time.monotonic() < deadline, f"waited in vain for {what}"
            time.sleep(0.1)
        return value

    def address(self):
        return self.command("browsingContext.getTree", root=self._context)["contexts"][0]["url"]

    def press(self, key):
        strokes = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": strokes}
        self.command("input.performActions", context=self._context, actions=[keyboard])

    def screenshot(self):
        return self.command("browsingContext.captureScreenshot", context=self._context)["data"]


@contextmanager
def tab(profile):
    # Firefox would call its maker's servers.
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);\n')
    flags = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    log = profile / "log"
    with log.open("w") as output:
        process = subprocess.Popen([FIREFOX, *flags], stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (address := re.search(r"(ws://\S+)\n", log.read_text())):
            assert process.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        with asyncio.Runner() as runner:
            yield Tab(address[1], runner)
    finally:
        process.terminate()
        process.wait()
