"""A widget for each kind of setting."""

import json
from collections.abc import Callable
from typing import Any

import panel as pn
import panel_material_ui as pmui

from ..figures.panels import HINT_BOX
from ..runtime.settings import MAX_TEXT, Choice, Choices, Count, Number, Switch, Typed, Whole
from ..runtime.state import Store

# Material's own hint opens only from a small icon, which neither a finger nor the keyboard reaches.
HINTED = f"""
:host::after {{ content: var(--hint); display: none; right: 0; font: 13px / 1.3 sans-serif; {HINT_BOX} }}
:host(:hover)::after {{ display: block; animation: hint 0.5s step-end; }}
:host(:not(:hover)):has(:focus-visible)::after {{ display: block; }}
@keyframes hint {{ from {{ opacity: 0; }} }}
"""
WHOLE_CHIPS = {
    "& .MuiChip-root": {"height": "auto", "minHeight": "28px"},
    "& .MuiChip-label": {"whiteSpace": "normal", "lineHeight": 1.2, "py": "2px"},
}


def control(store: Store[Any], name: str, on_input: Callable[[str, Any], None]) -> Any:
    """A widget that reports to `on_input`, which validates, and that follows the state."""
    setting = store.schema.settings[name]

    def shown(value: Any) -> Any:
        if isinstance(setting, Typed):
            return setting.written(value)
        return list(value) if isinstance(setting, Choices) else value

    def report(value: Any) -> None:
        if isinstance(setting, Typed):
            on_input(name, setting.typed(value))
            # What was refused must not stay in the box, beside the picture of another value.
            widget.value = shown(getattr(store.state, name))
        else:
            on_input(name, value)

    value = shown(getattr(store.state, name))
    common = {"label": setting.label, "value": value, "sizing_mode": "stretch_width", "margin": (7, 14)}
    if setting.hint:
        common |= {
            "styles": {"--hint": json.dumps(setting.hint, ensure_ascii=False)},
            "stylesheets": [HINTED],
        }
    if isinstance(setting, Choices):
        widget = pmui.MultiChoice(options=setting.options, sx=WHOLE_CHIPS, **common)
    elif isinstance(setting, Choice):
        widget = pmui.Select(options=setting.options, size="small", **common)
    elif isinstance(setting, Switch):
        widget = pmui.Switch(**common | {"margin": (0, 14)})
    elif isinstance(setting, Count):
        stops = {f"{stop:,}": stop for stop in setting.stops(value)}
        widget = pmui.DiscreteSlider(options=stops, size="small", **common)
    elif isinstance(setting, Number) and not isinstance(setting, Typed):
        kind = pmui.IntSlider if isinstance(setting, Whole) else pmui.FloatSlider
        widget = kind(start=setting.low, end=setting.high, step=setting.step, size="small", **common)
    else:
        # Whole numbers too, since `IntInput` ignores whatever is typed after its first Enter.
        widget = pmui.TextInput(size="small", max_length=MAX_TEXT, **common)
    on_edit(widget, "value", report)
    store.follow(name, lambda value: widget.param.update(value=shown(value)))
    return widget


def on_edit(widget: Any, attribute: str, report: Callable[[Any], None]) -> None:
    """Report the latest value under the document's lock, which Panel 1.12 lacks if a click follows."""
    document = pn.state.curdoc
    widget.param.watch(
        lambda _: document.add_next_tick_callback(lambda: report(getattr(widget, attribute))), attribute
    )
