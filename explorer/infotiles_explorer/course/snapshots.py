"""The panels of a view at one state of a step's controls, as JSON from which Bokeh draws with no server."""

import contextlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from bokeh.embed import json_item
from bokeh.layouts import column
from bokeh.models import LayoutDOM, Plot, Slider

import infotiles as it

from ..figures.style import beside
from ..runtime.state import Store
from ..shell.view import View
from ..views import VIEWS
from .lessons import Served, Step, schema_of, state_of
from .stops import stops_of

BEFORE = "before"
PLOT_HEIGHT, LINE_HEIGHT = 310, 85


class Snapshots:
    """A snapshot's name is the place of each control among its stops, as in "at-0-2", or else BEFORE."""

    def __init__(self, step: Step, served: Served) -> None:
        self._step, self._served = step, served
        self._schema, self._start = schema_of(step, served), state_of(step, served)
        self._stops = stops_of(step, served)
        self._view: View[Any, Any] | None = None

    def names(self) -> Iterator[str]:
        if self._step.reveal and self._panels(BEFORE):
            yield BEFORE
        for places in product(*(range(len(values)) for values in self._stops.values())):
            yield "-".join(["at", *map(str, places)])

    def key(self, name: str) -> str:
        """Equal for snapshots that are equal."""
        return repr((self._step.view, self._step.query, self._choice(name), self._panels(name)))

    def making(self, name: str) -> Iterator[str]:
        """Empty strings, at which the work can be dropped, and at last the JSON."""
        kind, state = VIEWS[self._step.view], self._start
        view = self._view = self._view or kind(Store(self._schema, state), lambda _: None)
        for key, value in self._choice(name).items():
            if value != getattr(state, key):
                state = view.adjusted(replace(state, **{key: value}), key)
        # One control may not undo another that stands beside it.
        view.store.put(state := replace(state, **self._choice(name)))
        shown: dict[str, Any] = {"query": kind.schema(self._served).query(state), "problem": ""}
        try:
            for scene in view.compute(state):
                last = scene
                yield ""
            view.draw(last)
        except it.InputError as error:
            shown["problem"] = f"{error}."
        with contextlib.suppress(it.InputError):
            names = kind.panels(state)
            layout = _picked(
                view.figure(state), [names[each] for each in self._panels(name) if each in names]
            )
            shown |= {"item": json_item(layout), "players": _players(view, layout), "height": _height(layout)}
        yield json.dumps(shown, separators=(",", ":"))

    def _choice(self, name: str) -> dict[str, Any]:
        if name == BEFORE:
            return {}
        places = map(int, name.split("-")[1:])
        return {key: values[place] for (key, values), place in zip(self._stops.items(), places, strict=True)}

    def _panels(self, name: str) -> list[str]:
        return [each for each in self._step.panels if name != BEFORE or each not in self._step.reveal]


def _picked(figure: LayoutDOM, names: Sequence[str]) -> LayoutDOM:
    """Words and players over the plots. Plots that share an axis stand one over another."""
    if not names:
        return figure
    parts = []
    for name in names:
        models = list(figure.select({"name": name}))
        # Of several players, the view shows those that apply.
        parts += [model for model in models if model.visible] if name == "player" else models
    pictures = [part for part in parts if _plots(part)]
    for part in parts:
        part.visible = True
    for picture in pictures:
        picture.update(sizing_mode="stretch_both", max_width=None, min_width=None, max_height=None)
    plots = [plot for picture in pictures for plot in _plots(picture)]
    # A figure draws itself when one of its plots is first laid out, and that one may be left out here.
    for absent in (plot for plot in _plots(figure) if plots and plot not in plots):
        for callback in absent.js_property_callbacks.get("change:inner_width", ()):
            plots[0].js_on_change("inner_width", callback)
    is_shared = len({_plots(picture)[0].x_range for picture in pictures}) < len(pictures)
    is_twin = len({_plots(picture)[0].y_range for picture in pictures}) < len(pictures)
    below = pictures if (is_shared and not is_twin) or not pictures else [beside(*pictures)]
    return column(*(part for part in parts if part not in pictures), *below, sizing_mode="stretch_both")


def _plots(model: LayoutDOM) -> list[Plot]:
    if isinstance(model, Plot):
        return [model]
    return [plot for child in getattr(model, "children", ()) for plot in _plots(child)]


def _height(model: LayoutDOM) -> int:
    """In pixels, on a phone, where every part stands over the next."""
    if not model.visible or not _plots(model):
        return LINE_HEIGHT * model.visible
    if isinstance(model, Plot):
        return PLOT_HEIGHT * (model.sizing_mode == "stretch_both")
    return sum(map(_height, model.children))


def _players(view: View[Any, Any], layout: LayoutDOM) -> list[Mapping[str, Any]]:
    """For each slider on show, the key of the address that it moves, and that key's value at each stop."""
    shown = {slider.name: slider for slider in layout.select({"type": Slider})}
    schema = view.store.schema
    return [
        {
            "slider": player.slider.name,
            "key": key,
            "values": [schema.settings[key].written(schema.checked(key, value_at(at))) for at in slider.tags],
        }
        for player, key, value_at in view.players
        if player.layout.visible and (slider := shown.get(player.slider.name))
    ]
