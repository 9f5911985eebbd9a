"""The parts of the figure of tiles, laid out together under one player."""

from collections.abc import Callable
from typing import Any

from bokeh.events import DoubleTap, Tap
from bokeh.layouts import column
from bokeh.models import ColumnDataSource, CustomJS

from ...reports.tiles import counted
from ..details import Details
from ..headline import Headline, tool_row
from ..panels import when_without
from ..player import Player
from ..style import CURRENT, GREY, STALE, beside, drawn_in_browser, script, select, small_text, stack
from .climb import Climb
from .detail import Detail
from .lanes import Lanes
from .misses import Misses, misses_in_words
from .picture import Focus, Picture
from .plane import Plane

CURVES = ("tiles", "accuracy", "information")
SIDE_WIDTH = 370
# No class has these, and the second is the plane's.
ACCURACY, INFORMATION = "#70869e", "#8b66f0"
TILES_HELP = "A tile is a patch of time and frequency. Each is chosen for what it adds to those before it."
BASELINE_HELP = "The held-out accuracy of a classifier that sees the whole spectrum, but nothing of time."
ACCURACY_HELP = "Each fold chose its own tiles, and was tested on recordings that it never saw."
INFORMATION_HELP = (
    "A lower estimate of what the tiles tell about the class of a held-out recording. It cannot pass the "
    "entropy of the class, which is all there is to know."
)


class TilesFigure:
    """`on_pick` hears of a "tile", a "channel" or what was "missed". With none, it can be saved."""

    def __init__(self, on_pick: Callable[[str, int], None] | None) -> None:
        self.player = Player("upto", "Tiles", "stops.tags.findLast((stop) => stop <= tick) ?? ''")
        self._frames = frames = ColumnDataSource(
            {key: [] for key in (*CURVES, "caption", "missed")}, name="frames"
        )
        self.player.slider.format.args = {"stops": frames}
        self._on_pick = on_pick
        self._picture: Picture | None = None
        self._focus: Focus | None = None
        self._plane, self._misses, self._detail = Plane(bool(on_pick)), Misses(), Detail()
        self._lanes = Lanes(self._plane.plot.x_range)
        reached = drawn_in_browser("reached", *CURVES, "dot")
        self._accuracy = Climb("accuracy", frames, reached, ACCURACY, "Accuracy", "0%", ACCURACY_HELP)
        self._information = Climb(
            "information", frames, reached, INFORMATION, "Information (nats)", "0.[00]", INFORMATION_HELP
        )
        self._headline = headline = Headline("caption", "about", 3, syncable=False)
        missed = small_text("missed", syncable=False)
        self._channel = select("channel", width=130, align="center", disabled=not on_pick)

        misses = column(missed, self._misses.plot, sizing_mode="stretch_width")
        curves = stack(self._accuracy.layout, self._information.layout)
        self._curves = Details("Curves", "How accuracy and information grow as tiles are added.", curves)
        self._mistakes = Details("Mistakes", "The held-out tests that went wrong, and why.", misses)
        lanes = self._lanes.plot, self._lanes.title
        self._signals = Details("Signals", "A typical signal of each class, under the plane.", *lanes)
        # The curves take the place of the open tile.
        swap = CustomJS(code="detail.visible = !cb_obj.active", args={"detail": self._detail.layout})
        self._curves.button.js_on_change("active", swap)
        buttons = (each.button for each in (self._signals, self._curves, self._mistakes))
        lead = stack(self._plane.title, self._plane.plot, *lanes, misses)
        self.layout = stack(
            headline.layout,
            tool_row(self.player.layout, self._channel, *buttons),
            beside(lead, stack(self._detail.layout, curves, max_width=SIDE_WIDTH)),
            name="figure",
            visible=False,
        )

        inks = {"title_text_color": GREY, "major_label_text_color": GREY}
        when_without(self.layout, self._plane.plot, (self._plane.colour_bar, inks))

        redraw = script(
            "tiles",
            slider=self.player.slider,
            plane=self._plane.plot,
            bar=self._plane.colour_bar,
            frames=frames,
            reached=reached,
            tiles=self._plane.tiles,
            outlines=self._plane.drawn,
            every=self._misses.every,
            misses=self._misses.drawn,
            readings=headline.readout.readings,
            lines={
                "caption": headline.sentence,
                "missed": missed,
                "accuracy": self._accuracy.readout,
                "information": self._information.readout,
            },
        )
        self.player.take_keys(self._plane.plot)
        self.player.slider.js_on_change("value", redraw)
        # The first layout sets the width, which draws a saved page when it opens.
        for size in ("inner_width", "inner_height"):
            self._plane.plot.js_on_change(size, redraw)
        for source in (frames, self._plane.tiles, self._misses.every):
            source.js_on_change("data", redraw)
        self._misses.every.js_on_change("tags", redraw)
        if on_pick:
            self._answer_clicks(on_pick)

    def show(self, picture: Picture, focus: Focus, upto: int | None) -> None:
        """Only what is new is sent, so that a player that runs meanwhile is left alone."""
        self.layout.update(visible=True, styles=CURRENT)
        if picture is not self._picture:
            self._picture = picture
            self._show_stages(picture, upto)
        if focus is not self._focus:
            self._focus = focus
            self._plane.show(picture, focus)
            self._lanes.show(focus, picture.study.model)
            self._detail.show(focus)
            self._misses.every.tags = [focus.decision]
            if focus.decision is not None:
                self._mistakes.show(True)
                self._signals.show(True)
            self._channel.value = str(0 if focus.channel is None else focus.channel + 1)

    def fade(self) -> None:
        """Until the next `show`, since it no longer matches the controls."""
        self.layout.styles = STALE

    def _show_stages(self, picture: Picture, upto: int | None) -> None:
        study, stages = picture.study, picture.stages
        sizes, found = [stage.size for stage in stages], study.accuracy
        readout = self._headline.readout
        readout.readings[1][1].text = f"held-out accuracy\nchance: {found.chance:.1%}"
        readout.readings[2][0].text, readout.readings[2][1].text = f"{study.baseline:.1%}", "plain spectrum"
        tested = f"The share of {counted(found.count, found.unit)} that were named rightly. {ACCURACY_HELP}"
        readout.explain(TILES_HELP, tested, BASELINE_HELP)
        self._headline.note.text = picture.about
        self._misses.show(picture)
        self._frames.tags = sizes
        # The curves set out from no tile at all, with which one can only guess.
        self._frames.data = {
            "tiles": [0, *sizes],
            "accuracy": [found.chance, *(stage.accuracy.accuracy for stage in stages)],
            "information": [0, *(stage.accuracy.information for stage in stages)],
            "caption": ["", *(stage.caption for stage in stages)],
            "missed": ["", *(misses_in_words(stage, bool(self._on_pick)) for stage in stages)],
        }
        self.player.offer(sizes, picture.stage_at(upto).size)
        rivals = {"plain spectrum": study.baseline, "chance": found.chance}
        self._accuracy.show("held-out accuracy", sizes[-1], 1, rivals)
        ceiling = {"all there is to know": found.entropy}
        self._information.show(
            f"of {found.entropy:.2f} nats of information", sizes[-1], found.entropy or 1, ceiling
        )
        channels = [(str(number), f"Channel {number}") for number in range(1, study.recordings.channels + 1)]
        self._channel.update(options=[("0", "Best channel"), *channels], visible=len(channels) > 1)

    def _answer_clicks(self, on_pick: Callable[[str, int], None]) -> None:
        def pick(name: str, find: Callable[[int], int | None]) -> None:
            if (
                self._picture
                and (found := find(self._picture.stage_at(self.player.slider.value).size)) is not None
            ):
                self._curves.button.active = False
                on_pick(name, found)

        def pick_tile(tap: Any) -> None:
            pick("tile", lambda size: self._plane.tile_at(tap.x, tap.y, size))

        def pick_miss(tap: Any) -> None:
            pick("missed", lambda size: self._misses.decision_at(tap.x, size))

        for click in (Tap, DoubleTap):
            self._plane.plot.on_event(click, pick_tile)
            self._misses.plot.on_event(click, pick_miss)
        self._channel.on_change("value", lambda _name, _old, new: on_pick("channel", int(new)))
