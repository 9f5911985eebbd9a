"""Two tables in the plane of two columns, under a region whose share differs, beside the ranked columns."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from bokeh.layouts import row
from bokeh.models import ColumnDataSource, HoverTool, Range1d
from bokeh.transform import linear_cmap

import infotiles as it

from ...reports.comparison import LEVEL, counting_in_words, pvalue_in_words
from ..details import Details, led_by
from ..legends import Key, Keys
from ..lettering import write_on
from ..panels import Readout
from ..style import (
    BLUE,
    GREY,
    ORANGE,
    PURPLE,
    name_ticks,
    plain_text,
    plot,
    script,
    small_text,
    stack,
    type_size,
    upright_height,
)
from .axes import Lanes, Line, axis_of, label_axis, title_of
from .words import cell_words, names_in_words, unit_of

MAX_POINTS = 1500
MAX_COLUMNS = 12
SIDES = ("left", "right", "bottom", "top")
HINTS = (
    "The p-value is how often tables differ this much when their rows are dealt out at random.",
    "Columns whose values are spread differently, beyond what chance does to the most changed of them all.",
    "A region is a kind of row that is commoner in one table than in the other.",
)


@dataclass(frozen=True, eq=False)
class ChangesPicture:
    found: it.Comparison
    region: int | None
    """The one that is drawn, counted from 0."""
    names: list[Any]
    ticks: list[dict[float, str]]
    points: dict[str, Any]
    boxes: dict[str, list[float]]
    key: str
    titles: list[str]
    regions: list[str]
    """Each in words."""


def changes_picture(found: it.Comparison, p: pd.DataFrame, q: pd.DataFrame, region: int) -> ChangesPicture:
    """Past the last region, that is drawn. With none, the plane is that of the clearest changes."""
    at = min(region, len(found.regions) - 1) if found.regions else None
    conditions = {} if at is None else {each.column: each for each in found.regions[at].conditions}
    pair = [name for names in found.pairs.to_numpy()[:1, :2] for name in names]
    # A region of three columns is best seen in the plane of two whose relation changed.
    related = next((list(each) for each in found.pairs.to_numpy()[:, :2] if set(each) <= set(conditions)), [])
    wanted = list(
        dict.fromkeys([*related * (len(conditions) > 2), *conditions, *pair, *found.columns.column])
    )
    names, rng = wanted[:2], np.random.default_rng(0)
    # Equally many rows of each, so that more dots mean a larger share.
    size = min(len(p), len(q), MAX_POINTS)
    columns = wanted[: max(2, len(conditions))]
    rows = pd.concat(
        [each[columns].iloc[rng.permutation(len(each))[:size]] for each in (p, q)], ignore_index=True
    )

    def meets(name: Any) -> np.ndarray:
        assert at is not None
        return replace(found.regions[at], conditions=(conditions[name],)).contains(rows)

    axes: list[Lanes | Line] = [
        axis_of(rows[name], getattr(conditions.get(name), "labels", None), unit_of(p, name)) for name in names
    ]
    places = [axis.place(rows[name], rng) for axis, name in zip(axes, names, strict=True)]
    spans = [
        axis.spans(rows[name], meets(name), own.low, own.high) if (own := conditions.get(name)) else [(0, 1)]
        for axis, name in zip(axes, names, strict=True)
    ]
    if len(names) == 1:
        places, spans = [*places, rng.random(len(rows))], [*spans, [(0, 1)]]
    unseen = [name for name in conditions if name not in names]
    kept = rng.permutation(np.flatnonzero(np.all([np.ones(len(rows), bool), *map(meets, unseen)], axis=0)))
    points = {
        "x": places[0][kept].astype(np.float32),
        "y": places[1][kept].astype(np.float32),
        "table": (kept >= size).astype(np.int8),
    }
    corners = [(*across, *up) for across, up in product(*spans)] if conditions else []
    boxes = {side: [float(box[place]) for box in corners] for place, side in enumerate(SIDES)}
    among = " and ".join(str(_readable(conditions[name], p)) for name in unseen)
    drawn = "All rows" if len(p) == len(q) == size else f"Of {len(p):,} and {len(q):,} rows, {size:,} each"
    key = f"{drawn} are drawn{f', where {among}' * bool(among)}."
    ticks = [axis.ticks for axis in axes]
    titles = [title_of(name, unit_of(p, name), own) for name, own in zip(names, ticks, strict=True)]
    regions = [
        str(replace(each, conditions=tuple(_readable(own, p) for own in each.conditions)))
        for each in found.regions
    ]
    return ChangesPicture(found, at, names, ticks, points, boxes, key, titles, regions)


def _readable(condition: Any, table: pd.DataFrame) -> Any:
    """For its words alone, with durations in place of seconds."""
    if unit_of(table, condition.column) != "s":
        return condition
    ends = {key: getattr(condition, key) for key in ("low", "high")}
    return replace(condition, **{key: cell_words(end, "s") for key, end in ends.items() if end is not None})


class ChangesFigure:
    def __init__(self) -> None:
        self.readout = Readout(3)
        self.readout.explain(*HINTS)
        self._caption = plain_text("changes caption")
        self._region = plain_text(
            "region", styles={"border-left": f"6px solid {PURPLE}", "padding-left": "8px"}
        )
        self._key = small_text("changes key")
        self._points = ColumnDataSource({"x": [], "y": [], "table": []}, name="rows")
        self._boxes = ColumnDataSource({side: [] for side in SIDES}, name="region boxes")
        self._plane = plane = plot(
            "changes plot", x_range=Range1d(0, 1), y_range=Range1d(0, 1), min_height=240, min_border_right=40
        )
        tables = linear_cmap("table", [ORANGE, BLUE], 0, 1)
        plane.quad(source=self._boxes, fill_color=PURPLE, fill_alpha=0.14, line_color=PURPLE, line_width=3)
        plane.scatter(source=self._points, size=4, fill_color=tables, fill_alpha=0.65, line_color=None)
        plane.grid.visible, plane.stylesheets = False, [upright_height(260)]
        self._legend = Keys(plane)
        slant = script("slant", axis=plane.xaxis[0])
        plane.js_on_change("outer_width", slant)
        plane.xaxis[0].js_on_change("formatter", slant)

        keys = ("row", "name", "divergence", "alpha", "words", "verdict")
        self._columns = ColumnDataSource({key: [] for key in keys}, name="changed columns")
        self._ranks = ranks = plot(
            "columns plot",
            x_range=Range1d(0, 1),
            y_range=Range1d(1, 0),
            x_axis_label="Change (nats)",
            min_height=280,
            min_border_right=20,
        )
        bars = ranks.hbar("row", 0.7, "divergence", source=self._columns, color=GREY, alpha="alpha")
        tips = [("", "@name"), ("Divergence (nats)", "@divergence{0.000}"), ("Corrected", "@words")]
        ranks.add_tools(HoverTool(renderers=[bars], tooltips=tips, mode="hline"))
        write_on(ranks, "divergence", "row", "verdict", source=self._columns, x_offset=6)
        ranks.ygrid.visible = False
        ranks.xaxis.ticker.desired_num_ticks = 3
        each = small_text("columns key", text="Each column by itself, with its corrected p-value")
        self._list = plain_text("regions", styles={"white-space": "pre-line", "font-size": type_size(13)})
        self.details = Details("All regions", "List every region, with its share of each table.", self._list)
        wrapping = {"flex-wrap": "wrap"}
        self._caption.styles |= {"min-width": "min(300px, 90%)"}
        pictures = led_by(
            stack(self._region, plane, self._key, name="region panel"),
            stack(stack(each, ranks, name="columns panel"), max_width=380),
        )
        sentence = row(self._caption, self.details.button, sizing_mode="stretch_width", styles=wrapping)
        self.layout = stack(sentence, self._list, pictures)

    def show(self, picture: ChangesPicture) -> None:
        found = picture.found
        changed = int((found.columns.pvalue <= LEVEL).sum())
        self.readout.show(
            f"{'Changed' if found.pvalue <= LEVEL else 'No change'}\n"
            f"{'found, ' * (found.pvalue > LEVEL)}{pvalue_in_words(found.pvalue)}",
            f"{changed} of {len(found.columns):,}\ncolumns changed",
            f"{len(found.regions)}\n{'region' if len(found.regions) == 1 else 'regions'} found",
        )
        self._caption.text = _caption(found)
        self._region.text = "No region is clearly commoner in one table."
        keys = [
            Key(name.capitalize(), colour) for name, colour in zip(found.names, (ORANGE, BLUE), strict=True)
        ]
        if (at := picture.region) is not None:
            self._region.text = f"Region {at + 1} of {len(found.regions)}. {picture.regions[at]}"
            keys.append(Key(f"Region {at + 1}", PURPLE, "square", 0))
        self._legend.show(*keys)
        numbered = [f"{number}. {each}" for number, each in enumerate(picture.regions, 1)]
        self._list.text = "\n".join([*numbered, counting_in_words(found)]) if numbered else ""
        self.details.button.visible = bool(numbered)
        self._key.text, self._points.data, self._boxes.data = picture.key, picture.points, picture.boxes
        self._plane.yaxis.visible = len(picture.names) > 1
        for axis, title, ticks in zip(self._plane.axis, picture.titles, picture.ticks, strict=False):
            label_axis(axis, title, ticks)

        first = found.columns.head(MAX_COLUMNS)
        self._columns.data = {
            "row": np.arange(len(first)),
            "name": list(map(str, first.column)),
            "divergence": first.divergence.to_numpy(),
            "alpha": np.where(first.pvalue <= LEVEL, 1, 0.3),
            "words": list(map(pvalue_in_words, first.pvalue)),
            "verdict": [pvalue_in_words(each) if each <= LEVEL else "chance" for each in first.pvalue],
        }
        self._ranks.x_range.end = 2.2 * max(first.divergence.max(), 0.02)
        self._ranks.y_range.update(start=len(first) - 0.4, end=-0.6)
        name_ticks(self._ranks.yaxis[0], list(map(str, first.column)))


def _caption(found: it.Comparison) -> str:
    changed = [str(name) for name in found.columns.column[found.columns.pvalue <= LEVEL]]
    if found.pvalue > LEVEL:
        doubt = f", though {changed[0]} is borderline" if changed else ""
        return f"No difference was found beyond chance{doubt}."
    ways = [f"in {names_in_words(changed, 4)}"] if changed else []
    ways += [f"in how {first} goes with {second}" for first, second, _ in found.pairs.to_numpy()[:1]]
    if not ways:
        return "The tables differ, but no one column or pair stands out."
    return f"The tables differ {', and '.join(ways)}."
