"""What the page says about its work: a complaint, and a sign of progress."""

from collections.abc import Callable

import panel as pn
import panel_material_ui as pmui

from ..figures.style import VERMILION, plain_text


class Messages:
    def __init__(self) -> None:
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

    def say(self, message: str) -> None:
        self._message.update(text=message, visible=bool(message))

    def complain(self, problem: str) -> None:
        """Say an error's message, as a sentence."""
        self.say(f"{problem.removesuffix('.')}.")

    def describe_work(self, activity: str) -> None:
        self._activity.text = activity

    def on_stop(self, stop: Callable[[], None]) -> None:
        self._stop.on_click(lambda _: stop())
