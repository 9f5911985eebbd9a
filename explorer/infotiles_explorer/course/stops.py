"""The values among which a step's controls move, where each picture is computed beforehand."""

import math
from typing import Any

import numpy as np

from ..runtime.settings import Choice, Choices, Count, Number, Setting, Switch, Typed
from ..views import VIEWS
from .lessons import Served, Step, schema_of, state_of

MAX_STATES = 100
MAX_LISTED_STATES = 500
USUAL_STOPS = 9


def stops_of(step: Step, served: Served) -> dict[str, list[Any]]:
    """Each holds the step's own value. Stops that the file does not list are thinned to make few states."""
    schema, state, stops = schema_of(step, served), state_of(step, served), {}
    for name in step.controls:
        setting, value = schema.settings[name], getattr(state, name)
        if name in step.stops:
            values = [setting.checked(setting.parsed(text)) for text in step.stops[name]]
        else:
            usual = _usual(setting, value, getattr(schema.defaults, name))
            values = [each for each in usual if each not in VIEWS[step.view].need_input]
        # The state's own 1 and a listed 1.0 are equal, but are not written alike.
        values = [value if each == value else each for each in values]
        values = list(dict.fromkeys(values if value in values else [value, *values]))
        is_ordered = isinstance(setting, Number) and value is not None
        stops[name] = sorted(values) if is_ordered else values
    while count_of(stops) > MAX_STATES and (
        loose := [name for name in stops if name not in step.stops and len(stops[name]) > 2]
    ):
        name = max(loose, key=lambda each: len(stops[each]))
        own = stops[name].index(getattr(state, name))
        stops[name] = stops[name][own % 2 :: 2] if len(stops[name]) > 3 else stops[name][own // 2 :][:2]
    return stops


def count_of(stops: dict[str, list[Any]]) -> int:
    return math.prod(map(len, stops.values()))


def _usual(setting: Setting, value: Any, default: Any) -> list[Any]:
    if isinstance(setting, Switch):
        return [False, True]
    if isinstance(setting, Choices):
        toggled = (
            tuple(each for each in value if each != option) if option in value else (*value, option)
            for option in setting.options.values()
        )
        return [each for each in toggled if each]
    if isinstance(setting, Choice):
        return list(setting.options.values())
    if isinstance(setting, Count):
        return setting.stops(value)
    if isinstance(setting, Number):
        last = (
            min(setting.high, setting.low + USUAL_STOPS - 1) if isinstance(setting, Typed) else setting.high
        )
        steps = np.round(np.linspace(setting.low, last, USUAL_STOPS) / setting.step)
        return [setting.checked(round(float(each * setting.step), 9)) for each in steps]
    return [default]
