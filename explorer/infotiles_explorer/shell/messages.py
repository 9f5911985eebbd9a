"""What the page says about its work: a complaint, and a sign of progress."""

from collections.abc import Callable

import panel as pn
import panel_material_ui as pmui

from ..figures.style import VERMILION, plain_text

# What a message is about. Each lasts as long as its cause.
INPUT, WORK, DOWNLOAD = "input", "work", "download"


class Messages:
    def __init__(self) -> None:
        self._said = dict.fromkeys((INPUT, WORK, DOWNLOAD), "")
        look = {"border-left": f"4px solid {VERMILION}", "padding": "4px 8px"}
        self._message = plain_text("message", styles=look)
        self._activity = plain_text("activity", align="center")
        self._stop = pmui.Button(label="Stop", variant="text", size="small", margin=0)
        self.line = pn.pane.Bokeh(self._message, sizing_mode="stretch_width")
        self.progress = pn.Row(
            pmui.CircularProgress(variant="indeterminate", size=18, align="center", margin=0),
            pn.pane.Bokeh(self._activity, sizing_mode="stretch_width", align="center"),
            self._stop,
            sizing_mode="stretch_width",
            min_width=280,
            align="center",
            visible=False,
        )

    def say(self, message: str, about: str = INPUT) -> None:
        """It takes the place of the last message `about` the same, which an empty one takes back."""
        self._said[about] = message
        text = " ".join(dict.fromkeys(filter(None, self._said.values())))
        self._message.update(text=text, visible=bool(text))

    def complain(self, problem: str, about: str) -> None:
        """Say an error's message, as a sentence."""
        self.say(f"{problem.removesuffix('.')}.", about)

    def describe_work(self, activity: str) -> None:
        self._activity.text = activity

    def on_stop(self, stop: Callable[[], None]) -> None:
        self._stop.on_click(lambda _: stop())
