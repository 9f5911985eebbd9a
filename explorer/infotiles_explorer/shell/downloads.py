"""A menu of files, each made when it is asked for and handed to the browser without touching the disk."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import Any

import numpy as np
import panel as pn
import panel_material_ui as pmui
from bokeh.models import ColumnDataSource

from ..figures.saving import page_html
from ..figures.style import plain_text, script
from ..reports.spreadsheets import csv_pieces
from ..runtime.jobs import Worker
from ..runtime.state import State
from .messages import DOWNLOAD, Messages
from .view import Download, View


def stem_of(view: View[Any, Any]) -> str:
    """What the names of its files begin with."""
    return type(view).__name__.removesuffix("View").lower()


def downloads_of(view: View[State, Any]) -> list[Download[State]]:
    def table(state: State) -> str:
        return "".join(csv_pieces([view.results.of(view.recipe(state).table)]))

    def page(state: State) -> str:
        return page_html(view.figure(state), view.question)

    name = stem_of(view)
    files: list[Download[State]] = [
        Download("The figure (PNG)", f"{name}.png", lambda _: b""),  # The browser paints these two.
        Download("Its plots, for a paper (SVG)", f"{name}.svg", lambda _: b""),
        Download("Its data (CSV)", f"{name}.csv", table),
        Download("A script that repeats this", f"repeat_{name}.py", lambda at: view.recipe(at).script()),
        Download("A page that plays offline (HTML)", f"{name}.html", page),
        *view.other_downloads(),
    ]
    if recorder := view.recorder:
        files.append(Download("What you recorded (ZIP)", "recordings.zip", lambda _: recorder.zipped()))
    return files


class DownloadMenu:
    def __init__(self, view: View[Any, Any], beside: Worker, messages: Messages) -> None:
        self._view, self._messages, self._serial = view, messages, count()
        self._files = {file.label: file for file in downloads_of(view)}
        self._button = pmui.MenuButton(
            label="Download",
            items=[{"label": label} for label in self._files],
            variant="outlined",
            sizing_mode="stretch_width",
            margin=(4, 14),
            on_click=self._start,
        )
        self._parcel = ColumnDataSource({"name": [], "content": [], "serial": []})
        self._parcel.js_on_change("data", script("hand", "download", parcel=self._parcel))
        # The button's own `loading` can stick: React writes back a value that the server has since changed.
        sign = plain_text(
            "downloading", text="Making the file…", tags=[self._parcel], visible=False, margin=(0, 14)
        )
        on_error = partial(messages.complain, about=DOWNLOAD)
        self._worker = Worker(lambda busy: sign.update(visible=busy), on_error, beside)
        carrier = pn.pane.Bokeh(sign, sizing_mode="stretch_width", margin=0)
        self.layout = pn.Column(self._button, carrier, sizing_mode="stretch_width")

    def _start(self, item: dict[str, str]) -> None:
        file, state = self._files[item["label"]], self._view.state

        def job() -> Iterator[tuple[str, bytes]]:
            content = file.make(state)
            yield file.name_for(state), content.encode() if isinstance(content, str) else content

        def hand_over(made: tuple[str, bytes]) -> None:
            name, content = made
            # The serial number makes a second copy of one file a change.
            self._parcel.data = {
                "name": [name],
                "content": [np.frombuffer(content, np.uint8)],
                "serial": [next(self._serial)],
            }

        self._messages.say("", DOWNLOAD)
        self._worker.start(job(), hand_over)
