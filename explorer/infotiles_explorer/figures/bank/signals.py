"""A first look at labelled signals: each class's spectrum, and on demand its size and a waveform."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from bokeh.events import DoubleTap, Tap
from bokeh.models import ColumnDataSource, HoverTool, NoOverlap, Range1d

import infotiles as it

from ..details import Details, one_at_a_time
from ..headline import Headline, tool_row
from ..lettering import write_on
from ..style import BLUE, GREY, beside, name_ticks, plot, small_text, stack, upright_height
from .cards import Cards

MAX_CARDS = 60
MAX_BARS = 1000
MAX_WAVEFORMS = 10
MAX_POINTS = 4096
BAR_KEYS = ("place", "name", "frames", "recordings", "groups", "colour", "alpha", "words")
HINTS = (
    "The kinds of signal that are to be told apart.",
    "Short stretches of signal, each of one class. They are what is learnt from, and tested on.",
)
SIDE: dict[str, Any] = {"max_width": 360, "stylesheets": [upright_height(360)]}


@dataclass(frozen=True, eq=False)
class SignalsPicture:
    bars: dict[str, list[Any]]
    names: list[str]
    times: np.ndarray
    waveforms: np.ndarray
    time_unit: str
    spectra: pd.DataFrame
    """Those of the largest classes."""
    counts: pd.Series
    excluded: Collection[str]
    sounds: Mapping[str, np.ndarray]
    rate: float | None


def carded(summary: pd.DataFrame) -> pd.Index:
    """The classes that get a card, of those in `Signals.summary`."""
    return summary.nlargest(MAX_CARDS, "frames").sort_index().index


def signals_picture(
    signals: it.Signals, spectra: pd.DataFrame, sounds: Mapping[str, np.ndarray], excluded: Collection[str]
) -> SignalsPicture:
    whole = signals.summary()
    summary, largest = whole[:MAX_BARS], carded(whole)
    bars = [
        (place, str(name), frames, recordings, groups)
        + ((GREY, 0.35, "left out") if str(name) in excluded else (BLUE, 1, f"{frames:,}"))
        for place, (name, frames, recordings, groups) in enumerate(summary.itertuples())
    ]
    kept = summary[[str(name) not in excluded for name in summary.index]]
    shown = kept.nlargest(MAX_WAVEFORMS, "frames").sort_index().index
    members = (np.flatnonzero(signals.labels == name) for name in shown)
    frames = signals.frames[np.array([rows[len(rows) // 2] for rows in members], int)]
    waves = (frames[:, 0] if frames.ndim == 3 else frames)[:, :MAX_POINTS].astype(float)
    waves -= waves.mean(axis=1, keepdims=True)
    peaks, rate = np.abs(waves).max(axis=1, keepdims=True), signals.sample_rate
    return SignalsPicture(
        dict(zip(BAR_KEYS, map(list, zip(*bars, strict=True)), strict=True)),
        [str(name) for name in shown],
        np.arange(waves.shape[1]) * (1000 / rate if rate else 1),
        waves / np.where(peaks > 0, peaks, 1),
        "ms" if rate else "samples",
        spectra.loc[largest],
        whole.frames[largest],
        excluded,
        sounds,
        rate,
    )


class SignalsFigure:
    def __init__(self, on_class: Callable[[str], None] | None) -> None:
        self._on_class = on_class
        self._headline = Headline("data sentence", "data caption", 2, "data readout")
        self._headline.readout.explain(*HINTS)
        self._cards, self._help = Cards(on_class), small_text("data help")
        self._bars = ColumnDataSource({key: [] for key in BAR_KEYS}, name="classes")
        self._waves = ColumnDataSource({"xs": [], "ys": []}, name="waveforms")
        self._counts = counts = plot(
            "class counts",
            x_range=Range1d(0, 1),
            y_range=Range1d(1, 0),
            x_axis_label="Frames",
            **SIDE,
        )
        bars = counts.hbar("place", 0.8, "frames", source=self._bars, color="colour", fill_alpha="alpha")
        self._numbers = write_on(counts, "frames", "place", "words", source=self._bars, x_offset=4)
        tips = [
            ("Class", "@name"),
            ("Frames", "@frames"),
            ("Recordings", "@recordings"),
            ("Groups", "@groups"),
        ]
        counts.add_tools(HoverTool(renderers=[bars], tooltips=tips))
        for click in (Tap, DoubleTap) if on_class else ():
            counts.on_event(click, self._tapped)
        self._examples = plot("waveform plot", x_range=Range1d(0, 1), y_range=Range1d(1, 0), **SIDE)
        self._examples.multi_line("xs", "ys", source=self._waves, color=BLUE)
        counts.ygrid.visible = self._examples.ygrid.visible = False
        counts.xaxis.ticker.desired_num_ticks = 3
        waves = Details("Waveforms", "One frame of each class, scaled to its own peak.", self._examples)
        sizes = Details("Counts", "How many frames each class has.", counts)
        one_at_a_time(waves, sizes)
        self.layout = stack(
            self._headline.layout,
            tool_row(self._help, waves.button, sizes.button),
            beside(self._cards.plot, self._examples, counts),
        )

    def show(self, picture: SignalsPicture, readings: tuple[str, str], sentence: str, caption: str) -> None:
        self._headline.show(readings, sentence, caption)
        self._cards.show(picture.spectra, picture.counts, picture.excluded, picture.sounds, picture.rate)
        hearing = (
            "Press ▶ to hear a class. "
            if picture.sounds
            else "These signals are no sound, so none is played. "
        )
        self._help.text = f"{hearing}Untick a class to leave it out." * bool(self._on_class)
        self._bars.data, names = picture.bars, picture.bars["name"]
        self._counts.x_range.end = 1.4 * max(picture.bars["frames"])
        self._numbers.visible = len(names) <= 20
        self._waves.data = {
            "xs": [picture.times] * len(picture.names),
            "ys": [place - 0.45 * wave for place, wave in enumerate(picture.waveforms)],
        }
        which = "each class" if len(picture.names) < MAX_WAVEFORMS else "the largest classes"
        self._examples.yaxis.axis_label = f"A frame of {which}"
        self._examples.x_range.end = picture.times[-1]
        self._examples.xaxis.axis_label = f"Time ({picture.time_unit})"
        for chart, lanes in ((self._counts, names), (self._examples, picture.names)):
            chart.y_range.update(start=len(lanes) - 0.4, end=-0.6)
            name_ticks(chart.yaxis[0], lanes)
        self._counts.yaxis.major_label_policy = NoOverlap()

    def _tapped(self, tap: Any) -> None:
        if self._on_class and 0 <= round(tap.y) < len(names := self._bars.data["name"]):
            self._on_class(names[round(tap.y)])
