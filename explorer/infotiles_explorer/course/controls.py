"""Settings and controls, described for the course's scripts."""

from collections.abc import Sequence
from typing import Any

from ..runtime.settings import Choice, Choices, Count, Number, Pattern, Setting, Switch, Typed, Whole


def rule_of(setting: Setting) -> dict[str, Any]:
    """What the script needs to check a value from the address."""
    rule: dict[str, Any] = {"expected": setting.expected}
    if isinstance(setting, Switch):
        return rule | {"values": [False, True]}
    if isinstance(setting, Choice):
        return rule | {"values": list(setting.options.values())}
    if isinstance(setting, Number):
        return rule | {"low": setting.low, "high": setting.high, "isWhole": isinstance(setting, Whole)}
    return rule | {"pattern": setting.pattern if isinstance(setting, Pattern) else ".*"}


def free_control(key: str, setting: Setting, value: Any) -> dict[str, Any]:
    """For a figure that can take any value of the setting."""
    if isinstance(setting, Switch):
        return listed_control(key, setting, [False, True])
    if isinstance(setting, Choice):
        return listed_control(key, setting, list(setting.options.values()))
    if isinstance(setting, Count):
        return listed_control(key, setting, setting.stops(value))
    assert isinstance(setting, Number)
    limits = {"min": setting.low, "max": setting.high, "step": setting.step}
    kind = "number" if isinstance(setting, Typed) else "range"
    return {"key": key, "label": setting.label, "kind": kind, "limits": limits}


def listed_control(key: str, setting: Setting, values: Sequence[Any]) -> dict[str, Any]:
    kind = "switch" if isinstance(setting, Switch) else "stops" if isinstance(setting, Number) else "select"
    options = [{"value": setting.written(value), "words": _words(setting, value)} for value in values]
    return {"key": key, "label": setting.label, "kind": kind, "options": options}


def _words(setting: Setting, value: Any) -> str:
    if isinstance(setting, Choice):
        names = {option: words for words, option in setting.options.items()}
        return ", ".join(names[each] for each in (value if isinstance(setting, Choices) else [value]))
    if isinstance(setting, Number) and value is not None:
        return f"{value:,g}".replace("-", "−")
    return setting.written(value) or "None"
