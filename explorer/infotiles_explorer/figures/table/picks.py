"""What each column would add about the target, as the columns are picked one by one."""

from typing import Any

import numpy as np
from bokeh.models import AllLabels, ColumnDataSource, CustomJSTickFormatter, FixedTicker, HoverTool, Range1d

import infotiles as it

from ...reports.selection import remarks, verdict
from ..legends import Key, Keys
from ..lettering import write_on
from ..panels import Readout
from ..player import Player
from ..style import (
    BLUE,
    GREY,
    ORANGE,
    drawn_in_browser,
    plain_text,
    plot,
    script,
    stack,
    upright_height,
)
from .words import names_in_words, tick_words

# Besides the picks, this many of the columns that tell most alone are drawn.
MAX_OTHERS = 12
BARS = ("row", "name", "gain", "colour", "words", "remarks", "tick", "alone")
KEYS = (
    Key("Picked", BLUE, "square"),
    Key("Would add more", ORANGE, "square"),
    Key("Before any pick", GREY, "square", 0),
    Key("Reached by chance", GREY, "dash", dash="dotted"),
)
HINTS = (
    "Each pick is the column that adds most to those before it.",
    "What the picks add about the target, one after another. One fair coin holds 0.69 nats.",
)


class PicksFigure:
    """Holds a frame for each number of picks, so that the browser plays them without the server."""

    def __init__(self) -> None:
        self.player = Player("picks", "Columns picked")
        self._frames = ColumnDataSource(
            {key: [] for key in (*BARS, "wanted", "total", "floor", "caption", "readings")},
            name="pick frames",
        )
        bars, floor = drawn_in_browser("offers", *BARS), drawn_in_browser("floor", "floor")
        caption = plain_text("picks caption", syncable=False, min_height=22)
        self.readout = readout = Readout(2, syncable=False)
        readout.explain(*HINTS)
        self._plot = chart = plot(
            "picks plot",
            x_range=Range1d(0, 1),
            y_range=Range1d(1, 0, syncable=False),
            x_axis_label="Information added (nats)",
            min_height=260,
            stylesheets=[upright_height(300)],
            min_border_right=20,
        )
        rows = {"y": "row", "source": bars, "height": 0.72}
        chart.hbar(**rows, right="alone", fill_color=None, line_color=GREY)
        drawn = chart.hbar(**rows, right="gain", fill_color="colour", line_color=None)
        chart.vspan("floor", source=floor, color=GREY, line_width=2, line_dash="dashed")
        write_on(chart, "gain", "row", "words", source=bars, x_offset=6)
        chart.add_tools(
            HoverTool(renderers=[drawn], tooltips=[("", "@name"), ("nats", "@gain{0.000}"), ("", "@remarks")])
        )
        Keys(chart, *KEYS)
        chart.ygrid.visible = False
        chart.xaxis.ticker.desired_num_ticks = 4
        names = CustomJSTickFormatter(code="return names[tick] ?? ''", args={"names": []})
        chart.yaxis[0].update(ticker=FixedTicker(ticks=[]), formatter=names, major_label_policy=AllLabels())
        redraw = script(
            "picks",
            frames=self._frames,
            slider=self.player.slider,
            bars=bars,
            floor=floor,
            caption=caption,
            axis=chart.yaxis[0],
            rows=chart.y_range,
            readings=readout.readings,
        )
        sized = (chart, "inner_width"), (chart, "inner_height")
        for model, change in [(self.player.slider, "value"), (self._frames, "data"), *sized]:
            model.js_on_change(change, redraw)
        self.player.take_keys(chart)
        self.layout = stack(caption, self.player.layout, stack(chart, name="picks panel"))

    def show(self, found: it.ColumnSelection, picks: int | None) -> None:
        """`picks` is where the player stands, and None is its end."""
        picked = [found.candidates.index(name) for name in found.columns]
        ranked = np.argsort(-found.offers[0], kind="stable").tolist()
        wanted = {*picked, *[at for at in ranked if at not in picked][:MAX_OTHERS]}
        shown, last = [at for at in ranked if at in wanted], len(picked)
        frames = [_frame(found, shown, size) for size in range(last + 1)]
        widest = max(max(*frame["gain"], frame["floor"]) for frame in frames)
        self._plot.x_range.end = 1.35 * max(widest, 0.02)
        taken = [shown.index(at) for at in picked]
        others = [row for row in range(len(shown)) if row not in taken]
        # Where room is short, the latest and next picks are drawn, and then two picks to each other column.
        turns = {row: at for at, row in enumerate(taken)} | {
            row: 2 * at + 1.5 for at, row in enumerate(others)
        }
        for size, frame in enumerate(frames):
            rows = [*taken[max(size - 1, 0) : size + 1], *sorted(turns, key=turns.__getitem__)]
            frame.update(
                alone=frames[0]["gain"], wanted=list(dict.fromkeys(rows)), total=len(found.candidates)
            )
        self._frames.data = {key: [frame[key] for frame in frames] for key in self._frames.data}
        self.player.offer(range(last + 1), last if picks is None else min(picks, last))


def _frame(found: it.ColumnSelection, shown: list[int], size: int) -> dict[str, Any]:
    floor, total = float([*found.floors, found.floor][size]), found.gains[:size].sum()
    names, picked = (
        [found.candidates[at] for at in shown],
        dict(zip(found.columns[:size], found.gains, strict=False)),
    )
    gains = [
        float(max(0, picked.get(name, offer)))
        for name, offer in zip(names, found.offers[size, shown], strict=True)
    ]
    colours = [
        BLUE if name in picked else ORANGE if gain > floor else GREY
        for name, gain in zip(names, gains, strict=True)
    ]
    return {
        "row": list(range(len(shown))),
        "name": names,
        "tick": list(map(tick_words, names)),
        "gain": gains,
        "colour": colours,
        "words": [
            "" if colour == GREY else f"{gain:.3f}" for colour, gain in zip(colours, gains, strict=True)
        ],
        "remarks": [remarks(found, found.columns.index(name)) if name in picked else "" for name in names],
        "floor": floor,
        "caption": _caption(found, size),
        "readings": [
            f"{size} of {len(found.candidates):,}\ncolumns picked",
            f"{total:.2f} nats\nsum of their gains",
        ],
    }


def _caption(found: it.ColumnSelection, size: int) -> str:
    if not found.columns:
        return verdict(found)
    if size == 0:
        return f"A bar is what a column tells about {found.target}, or its half of what a pair tells."
    at = size - 1
    notable = f" ({words})" if (words := remarks(found, at)) else ""
    if size < len(found.columns) or (found.gains <= found.floors).any():
        return f"Pick {size}, {found.columns[at]}, adds {found.gains[at]:.3f} nats{notable}."
    others = [
        offer
        for name, offer in zip(found.candidates, found.offers[size], strict=True)
        if name not in found.columns
    ]
    rest = ", and no other column adds more than chance" if others and max(others) <= found.floor else ""
    picks = "pick that tells about {} is" if size == 1 else "picks that tell about {} are"
    return f"The {picks.format(found.target)} {names_in_words(found.columns, 6)}{rest}."
