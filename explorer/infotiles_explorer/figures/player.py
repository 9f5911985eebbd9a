"""A slider with play, pause, step and reset, all of which run in the browser."""

from collections.abc import Iterable

from bokeh.layouts import row
from bokeh.models import Button, CustomJSTickFormatter, Slider

from .style import script

BUTTON_STYLE = """
.bk-btn { font-size: 13px; color: inherit; background: transparent; border-color: #808890; }
.bk-btn:hover, .bk-btn:focus { color: inherit; background: #80889033; }
"""


class Player:
    """`reading` is a JavaScript expression that writes out the slider's position, `tick`."""

    def __init__(self, name: str, title: str, reading: str = "Math.round(tick).toLocaleString('en')") -> None:
        self.slider = Slider(
            name=name,
            title=title,
            start=0,
            end=1,
            value=0,
            format=CustomJSTickFormatter(code=f"return {reading}"),
            sizing_mode="stretch_width",
            margin=(0, 16),
            styles={"font-size": "14px"},
        )
        self.placed: float | None = None
        """Where `offer` put the slider, to tell that from a visitor's move."""
        buttons = [
            Button(
                label=label,
                width=62,
                align="center",
                margin=(0, 3),
                stylesheets=[BUTTON_STYLE],
                syncable=False,
            )
            for label in ("Play", "Step", "Reset")
        ]
        press = script("player", slider=self.slider, play=buttons[0], step=buttons[1])
        for button in buttons:
            button.js_on_click(press)
        self.layout = row(*buttons, self.slider, sizing_mode="stretch_width", height=46)

    def offer(self, stops: Iterable[float], position: float, step: float = 1) -> None:
        """Play and step visit `stops`, which rise."""
        stops = [float(stop) for stop in stops]
        self.placed = position = float(position)
        start = min(stops[0], position)
        end = max(stops[-1], position, start + step)
        self.slider.update(start=start, end=end, step=step, value=position, tags=stops)
