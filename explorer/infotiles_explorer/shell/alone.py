"""The key of the address that names a panel shown alone. The browser does the showing."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import panel as pn
from bokeh.events import DocumentReady
from bokeh.models import ColumnDataSource

from ..figures.corners import corner_buttons

KEY = "alone"


class Alone:
    def __init__(self, query: Mapping[str, str], stem: str, say: Callable[[str], None]) -> None:
        """Downloaded files begin with `stem`."""
        self._name, self._say = _slug(query.get(KEY, "")), say
        self._watchers: list[Callable[[], None]] = []
        self.address = ColumnDataSource(name=KEY, tags=[{"name": self._name}])
        """It must be among the page's models. It is never drawn, so its changes lay nothing out."""
        self.address.on_change("tags", self._follow)
        pn.state.curdoc.js_on_event(DocumentReady, corner_buttons(self.address, stem))

    def query(self) -> dict[str, str]:
        return {KEY: self._name} if self._name else {}

    def watch(self, watcher: Callable[[], None]) -> None:
        self._watchers.append(watcher)

    def _follow(self, _attribute: str, old: list[dict[str, Any]], tags: list[dict[str, Any]]) -> None:
        (told,) = tags
        self._name = _slug(told["name"])
        if "unknown" in told:
            known = f" Here {KEY} can be {', '.join(map(_slug, told['known']))}." if told["known"] else ""
            self._say(f"There is no panel “{_slug(told['unknown'])}” to show alone.{known}")
        elif "plotless" in told:
            self._say("There is no plot in sight to download.")
        elif "unknown" in old[0]:
            self._say("")
        for watcher in self._watchers:
            watcher()


def _slug(words: str) -> str:
    """As `slug` of panels.js."""
    return "-".join(re.findall("[a-z0-9]+", words[:60].lower()))
