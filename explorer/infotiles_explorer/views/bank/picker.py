"""Picking a few classes to tell apart, and how they are written in an address."""

import csv
from collections.abc import Callable, Sequence

from ...figures.style import select, type_size
from ...reports.recordings import names_in
from ...runtime.settings import MAX_TEXT

NOW, ALL = "now", "all"
HINT = "Pick two classes, or a few, to see what separates just those. Pick one again to drop it."


def picked_in(text: str, known: Sequence[str]) -> list[str]:
    """A comma list, in which a name may be quoted as in a CSV file."""
    names = names_in(text, known)
    if '"' in text and not set(names) <= set(known):
        try:
            names = next(csv.reader([text], skipinitialspace=True))
        except csv.Error:
            return names
    return sorted(set(names))


def written(names: Sequence[str], known: Sequence[str]) -> str:
    """With quotes only where the plain list would mean other classes."""
    if picked_in(plain := ",".join(names), known) == sorted(names):
        return plain
    return ",".join('"{}"'.format(name.replace('"', '""')) for name in names)


class ClassPicker:
    """A menu in which each class is ticked or not. A lone tick waits here for a second."""

    def __init__(self, on_pick: Callable[[str], None], say: Callable[[str], None]) -> None:
        self._on_pick, self._say = on_pick, say
        self._known: Sequence[str] = ()
        self._offered: Sequence[str] = ()
        self._ticked: list[str] = []
        self._text = ""
        self.menu = select("classes", title="Tell apart", width=300, margin=(0, 10, 2, 10))
        size = type_size(14)
        self.menu.update(html_attributes={"title": HINT}, styles={"max-width": "calc(100vw - 50px)"})
        self.menu.stylesheets.append(
            f".bk-input-group {{ flex-direction: row; align-items: center; gap: 8px; font-size: {size}; }}"
            f"select.bk-input {{ min-width: 0; font-size: {size}; text-overflow: ellipsis; }}"
        )
        self.menu.on_change("value", lambda _name, _old, value: self._choose(value))
        self._list()

    def show(self, known: Sequence[str], text: str, exclude: str) -> None:
        """`text` lists the classes that are picked, and `exclude` those that are not on offer."""
        left_out = set(names_in(exclude, known))
        offered = [name for name in known if name not in left_out]
        if (offered, text) != (self._offered, self._text):
            self._known, self._offered, self._text = known, offered, text
            self._ticked = [name for name in picked_in(text, known) if name in offered]
            self._list()

    def _list(self) -> None:
        everything = f"All {len(self._offered)} classes" if len(self._offered) > 2 else "All classes"
        now = ", ".join(self._ticked) + " and… (pick another)" * (len(self._ticked) == 1)
        heads = [(NOW, now), (ALL, everything)] if self._ticked else [(NOW, everything)]
        ticks = [(str(at), "✓ " * (name in self._ticked) + name) for at, name in enumerate(self._offered)]
        self.menu.update(options=[*heads, *ticks], value=NOW)

    def _choose(self, value: str) -> None:
        if value not in (ALL, *map(str, range(len(self._offered)))):
            return
        ticked = [] if value == ALL else sorted({*self._ticked} ^ {self._offered[int(value)]})
        text = written(ticked, self._known) if len(ticked) > 1 else ""
        if len(text) > MAX_TEXT:
            self._say("These names are too long for a link, so pick fewer classes.")
        else:
            self._ticked, self._text = ticked, text
            self._on_pick(text)
        self._list()
