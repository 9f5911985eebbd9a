"""The offer to bring back hand-made bands that another choice has replaced."""

from dataclasses import replace

import panel as pn
from bokeh.layouts import row
from bokeh.models import Button

from ...figures.style import plain_text
from .tab import Owner


class SetAside:
    """It stands over every tab, since any of them can replace the bands."""

    def __init__(self, view: Owner) -> None:
        button = Button(label="Bring them back")
        button.on_click(lambda: self._restore(view))
        words = plain_text("set aside", text="Your hand-made bands were set aside.", align="center")
        words.sizing_mode = None
        self._row = row(words, button, name="offer to undo", visible=view.state.has_bands_aside)
        self.layout = pn.pane.Bokeh(self._row, margin=0)
        view.store.watch(lambda _: self._row.update(visible=view.state.has_bands_aside))

    @staticmethod
    def _restore(view: Owner) -> None:
        if view.state.has_bands_aside:
            view.go_to(replace(view.state.undone(), tab="edit"))
