"""The tables that a state of the table view stands for, and the choice of their columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

import infotiles as it
from infotiles.frontend.files import column_named
from infotiles.frontend.runtime import cached_property

from ...runtime.results import Results
from ...runtime.steps import Step, call
from ...shell.reader.findings import notes_of
from .state import TableState

NO_TABLE = "Upload a table, or two to compare. A link holds the choice of columns, but never the table"
ROW_ORDER = "(the order of the rows)"
GARDEN = (
    "simulated garden plots. The harvest depends on rain, soil and compost, on temperature only through its "
    "spread, and on seed and sowing only together."
)
EXAMPLES = {
    "select": GARDEN,
    "compare": "simulated customers. More are over 60 and on the premium plan, and visits and spend have "
    "come apart.",
    "lags": "simulated days. The river follows the rain by 3 days, and the price follows neither.",
    "pairs": GARDEN,
}


class Picker(NamedTuple):
    """A choice among words that depend on the table."""

    key: str
    label: str
    options: Sequence[str]
    value: str
    words: Mapping[str, str] = {}
    """What is shown for an option, if not itself."""


@dataclass(frozen=True)
class Source:
    """Its steps depend on the values of others, so this is used only where a view may compute."""

    state: TableState
    results: Results

    @cached_property
    def tables(self) -> list[Step[pd.DataFrame]]:
        """One, or two to compare, of which the later is last."""
        state = self.state
        if state.data == "upload":
            if not state.files:
                raise it.InputError(NO_TABLE)
            names = ["earlier", "data"][-len(state.files) :]
            return [state.read(file).named(name) for file, name in zip(state.files, names, strict=True)]
        if state.tab == "compare":
            both = call(it.datasets.changed_tables, state.n, state.seed).named("tables")
            return [both.item(1), both.item(0)]
        make = it.datasets.coupled_series if state.tab == "lags" else it.datasets.planted_columns
        return [call(make, state.n, state.seed).named("data")]

    @property
    def data(self) -> Step[pd.DataFrame]:
        return self.tables[-1]

    @cached_property
    def notes(self) -> list[str]:
        uploads = self.tables if self.state.uses_upload else []
        return [note for step in uploads for note in notes_of(step, self.results)]

    @property
    def about(self) -> str:
        state = self.state
        if state.data == "example":
            return f"The example: {EXAMPLES[state.tab]}"
        files = state.files if state.tab == "compare" else state.files[-1:]
        shapes = (self.results.of(step).shape for step in self.tables[-len(files) :])
        sizes = ("{:,} rows, {:,} columns".format(*shape) for shape in shapes)
        return " ".join(f"{file.name}: {size}." for file, size in zip(files, sizes, strict=True))

    def columns(self, step: Step[pd.DataFrame]) -> list[str]:
        """Without those that the reader could not settle."""
        table = self.results.of(step)
        unclear = table.attrs.get("unclear", {})
        if not (names := [name for name in table if name not in unclear]):
            raise it.InputError(next(iter(unclear.values())))
        return names

    def usable(self, step: Step[pd.DataFrame], *without: str) -> Step[pd.DataFrame]:
        kept = set(self.columns(step)) - set(without)
        dropped = [name for name in self.results.of(step) if name not in kept]
        return call(pd.DataFrame.drop, step, columns=dropped) if dropped else step

    def picker(self, key: str, label: str, usual: str, *extra: str) -> Picker:
        """Among the columns and the `extra` words. Any other name is an error only where it is used."""
        options, asked = [*extra, *self.columns(self.data)], getattr(self.state, key) or usual
        try:
            asked = column_named(asked, options)
        except it.InputError:
            options.append(asked)
        return Picker(key, label, options, asked)

    def column(self, name: str) -> Step[pd.Series]:
        table = self.results.of(self.data)
        if problem := table.attrs.get("unclear", {}).get(name := column_named(name, table.columns)):
            raise it.InputError(problem)
        return self.data.item(name)

    def shuffled(self, rows: Step[Any]) -> Step[Any]:
        return call(pd.DataFrame.sample, rows, frac=1, random_state=self.state.seed, ignore_index=True)
