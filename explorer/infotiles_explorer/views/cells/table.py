"""What the cells view finds in a visitor's table."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import infotiles as it
from infotiles.frontend.files import column_named
from infotiles.frontend.runtime import collected_warnings

from ...figures.cells.columns import columns_picture
from ...figures.cells.panels import NATS, Reading
from ...runtime.results import Results
from ...runtime.steps import Recipe, Step, call
from ...shell.reader.findings import notes_of
from ..captions import noted
from .state import CellsScene, CellsState

MATRIX_COLUMNS = 30
MATRIX_ROWS = 2000
NO_TABLE = "Upload a table to see its columns. A link holds the choice of columns, but never the table"
MISSING_LANE = "(missing)"
LEVEL = 0.05
SCALE_HINT = "For two numbers, the correlation that would give this information. With labels, the share told."
TEST_HINT = "How often shuffled rows show as much dependence. A small p speaks against independence."


class PairSteps(NamedTuple):
    names: tuple[str, str]
    remarks: list[str]
    drawn: list[Step[pd.Series]]
    estimate: Step[it.Estimate]
    interval: Step[tuple[float, float]]
    test: Step[it.IndependenceTest]
    cells: Step[it.Estimate]


class UploadedTable:
    """A table that has been read, with the matrix of its pairs."""

    def __init__(self, name: str, data: Step[pd.DataFrame], results: Results, **options: Any) -> None:
        """The `options` are those of `pairwise_information`."""
        self._name, self._data, self._results = name, data, results
        self._notes, table = [*notes_of(data, results)], results.of(data)
        self._columns, self._unclear = table.columns, table.attrs.get("unclear", {})
        usable = [column for column in table if column not in self._unclear]
        if len(usable) < 2:
            raise it.InputError(next(iter(self._unclear.values()), f"{name} has only one column"))
        part = data.item(usable[:MATRIX_COLUMNS])
        if len(usable) > MATRIX_COLUMNS:
            self._notes.append(
                f"the matrix has the first {MATRIX_COLUMNS} columns; others can be chosen by name"
            )
        if len(table) > MATRIX_ROWS:
            self._notes.append(f"the matrix is from {MATRIX_ROWS:,} rows drawn at random")
            part = call(pd.DataFrame.sample, part, MATRIX_ROWS, random_state=0)
        self._matrix = call(it.pairwise_information, part, **options).named("matrix")
        with collected_warnings() as reasons:
            matrix = results.of(self._matrix)
        pairs = matrix.where(np.tri(len(matrix), k=-1, dtype=bool)).stack().dropna()
        if pairs.empty:
            raise it.InputError(": ".join([f"no two columns of {name} can be compared", *reasons[:1]]))
        # Two numeric columns make the picture most worth seeing.
        varied = [
            each
            for each, values in results.of(part).items()
            if values.dtype.kind in "if" and values.nunique() > 20
        ]
        numeric = pairs[[y in varied and x in varied for y, x in pairs.index]]
        self._first_pair = (numeric if len(numeric) else pairs).idxmax()[::-1]

    @classmethod
    def of(cls, state: CellsState, results: Results) -> "UploadedTable":
        if not state.files:
            raise it.InputError(NO_TABLE)
        return cls.of_step(state.files[0].name, state.table(), state, results)

    @classmethod
    def of_step(
        cls, name: str, data: Step[pd.DataFrame], state: CellsState, results: Results
    ) -> "UploadedTable":
        asked = {"missing": state.missing} | ({"normalise": True} if state.normalise else {})
        key = (data.key, state.missing, state.normalise)
        return results.keep("uploaded table", key, lambda: cls(name, data, results, **asked))

    def scenes(self, state: CellsState) -> Iterator[CellsScene]:
        """The cells and the value first, and then again with the slower test."""
        pair, of = self._pair(replace(state, cuts=None, lam=None)), self._results.of
        x, y = map(of, pair.drawn)
        picture, estimate = columns_picture(of(pair.cells), x, y, state.axes == "rank"), of(pair.estimate)
        low, high = of(pair.interval)
        findings = (
            f"{self._name}: {' and '.join(pair.names)} share this much, from {estimate.n:,} rows. Quote that "
            "value. The cells show where it lies: orange ones add to it, and blue ones take away."
        )
        readings = (
            Reading(
                f"{estimate:.3f} nats",
                f"the value to quote\n95% interval {low:.3f} to {high:.3f}",
                f"{NATS} This value is by the recommended method, which here used: {estimate.used}.",
            ),
            Reading(f"{estimate.normalised:.2f}", "on a scale\nfrom 0 to 1", SCALE_HINT),
        )
        notes = noted([*pair.remarks, *estimate.notes, *self._notes], most=4).strip()
        waiting = Reading("p = …", "if they were\nindependent", TEST_HINT)
        first = CellsScene(
            state, picture, findings, pair.names, of(self._matrix), (*readings, waiting), notes
        )
        if not self._results.has(pair.test):
            yield first
        test = of(pair.test)
        chance = "Chance rarely gives as much" if test.pvalue <= LEVEL else "Chance alone can give as much"
        verdict = f" {chance}, by {test.permutations} permutations."
        tested = Reading(f"p = {test.pvalue:.3g}", waiting.label, waiting.hint)
        yield replace(first, caption=findings + verdict, readings=(*readings, tested))

    def recipe(self, state: CellsState) -> Recipe:
        pair = self._pair(state)
        stacked = call(
            pd.DataFrame.stack, call(pd.DataFrame.rename_axis, self._matrix, index="x", columns="y")
        )
        readings: dict[str, Step[Any]] = {
            "Estimate": pair.estimate,
            "95% interval": pair.interval,
            "From 0 to 1": pair.estimate.attribute("normalised"),
            "Test": pair.test,
            "On the cells": pair.cells,
        }
        heading = "normalised" if state.normalise else "nats"
        return Recipe(call(pd.Series.reset_index, stacked, name=heading), readings)

    def _pair(self, state: CellsState) -> PairSteps:
        names, remarks = self.named(state.x, state.y)
        if names[0] == names[1]:
            raise it.InputError(f"x and y are both {names[0]!r}; choose two columns")
        columns = [self._data.item(name).named(side) for side, name in zip("xy", names, strict=True)]
        options = {"missing": state.missing, "rng": state.seed}
        estimate = call(it.mutual_information, *columns, **options).named("estimate")
        drawn = [self._with_lane(each, remarks) for each in columns] if state.missing == "class" else columns
        return PairSteps(
            names,
            remarks,
            drawn,
            estimate,
            call(it.Estimate.interval, estimate, 0.95),
            call(it.independence_test, *columns, **options).named("test"),
            state.estimate(it.mutual_information, state.right, *drawn, missing="drop").named("cells"),
        )

    def _with_lane(self, column: Step[pd.Series], remarks: list[str]) -> Step[pd.Series]:
        """Missing labels get a lane of their own. A missing number has no place on its axis."""
        values = self._results.of(column)
        if not values.hasnans:
            return column
        if values.dtype.kind in "iufmM":
            remarks.append(f"the cells leave out the rows that have no {values.name}")
            return column
        return call(pd.Series.fillna, call(pd.Series.astype, column, "string"), MISSING_LANE)

    def named(self, x: str, y: str) -> tuple[tuple[str, str], list[str]]:
        """The columns asked for, or the first pair and the reason."""
        try:
            names = [column_named(name, self._columns) for name in (x, y) if name]
        except it.InputError as error:
            return self._first_pair, [str(error)]
        others = [name for name in self._first_pair if name not in names]
        x, y = (names.pop(0) if name else others.pop(0) for name in (x, y))
        for name in (x, y):
            if name in self._unclear:
                raise it.InputError(self._unclear[name])
        return (x, y), []
