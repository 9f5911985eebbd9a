"""A slider with play, pause, step and reset, which run in the browser and have keys."""

from collections.abc import Iterable

from bokeh.layouts import row
from bokeh.models import Button, CustomJSTickFormatter, Plot, Slider

from .style import BUTTON_STYLE, script, type_size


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
            min_width=220,
            margin=(0, 16),
            styles={"font-size": type_size(14), "white-space": "nowrap"},
        )
        self.placed: float | None = None
        """Where `offer` put the slider, to tell that from a visitor's move."""
        buttons = [
            Button(
                label=label,
                width=62,
                styles={"min-width": type_size(62)},
                align="center",
                margin=(0, 3),
                stylesheets=[BUTTON_STYLE],
                syncable=False,
            )
            for label in ("Play", "Step", "Reset")
        ]
        self._script = script("player", slider=self.slider, buttons=buttons)
        for button in buttons:
            button.js_on_click(self._script)
        for change in ("value", "title", "tags"):
            self.slider.js_on_change(change, self._script)
        wrapping = {"flex-wrap": "wrap", "align-content": "center"}
        self.layout = row(
            *buttons, self.slider, name="player", sizing_mode="stretch_width", min_height=46, styles=wrapping
        )

    def take_keys(self, chart: Plot) -> None:
        """Answer the keyboard once `chart` is laid out, which is the only sign that a figure has appeared."""
        chart.js_on_change("inner_width", self._script)

    def offer(self, stops: Iterable[float], position: float, step: float = 1) -> None:
        """Play and step visit `stops`, which rise."""
        stops = [float(stop) for stop in stops]
        self.placed = position = float(position)
        start = min(stops[0], position)
        end = max(stops[-1], position, start + step)
        # Bokeh 3.10 clamps the value at each change of a bound, so the bound that admits it goes first.
        bounds = {"end": end, "start": start} if position > self.slider.end else {"start": start, "end": end}
        self.slider.update(value=position, **bounds, step=step, tags=stops)
