"""What the cells view finds in a sample of a known distribution."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import infotiles as it

from ...figures.cells.picture import cells_picture
from ...runtime.results import Results
from ...runtime.steps import Recipe, Step, call
from ..captions import noted
from ..distributions import consistency_note
from .state import CellsScene, CellsState


def sides(state: CellsState) -> list[Step[Any]]:
    """x and y, or the samples of P and of Q."""
    sample = call(it.datasets.Distribution.sample, state.source(dims=2), state.n, state.seed).named("sample")
    if state.mode == "divergence":
        return [call(pd.DataFrame, sample.item(at), columns=["x", "y"]).named("pq"[at]) for at in (0, 1)]
    return [sample.item(at).named("xy"[at]) for at in (0, 1)]


def panels(state: CellsState) -> dict[str, Step[it.Estimate]]:
    is_divergence = state.mode == "divergence"
    measure = it.kl_divergence if is_divergence else it.mutual_information
    methods = ("gessaman", "tsvq") if is_divergence else (state.left, state.right)
    return {
        side: state.estimate(measure, method, *sides(state)).named(side)
        for side, method in zip(("left", "right"), methods, strict=True)
    }


def recipe(state: CellsState) -> Recipe:
    tables, estimates = [], panels(state)
    for side, estimate in estimates.items():
        cells = call(it.Partition.to_frame, estimate.attribute("partition"))
        tables.append(call(pd.DataFrame.assign, cells, method=estimate.attribute("method"), panel=side))
    readings = {f"{side.capitalize()} panel": estimate for side, estimate in estimates.items()}
    truth = state.source(dims=2).attribute("truth")
    return Recipe(call(pd.concat, tables, ignore_index=True), {"True value": truth, **readings})


def scene(state: CellsState, results: Results) -> CellsScene:
    """It holds every stage of the constructions, among which the players choose in the browser."""
    estimates = [results.of(step) for step in panels(replace(state, cuts=None, lam=None)).values()]
    samples = [np.asarray(results.of(side)) for side in sides(state)]
    if state.mode == "divergence":
        caption = (
            f"{state.definition()} Cells are cut from Q's points (green). Orange cells hold more of P's "
            "(black) than of Q's, and raise the estimate; blue ones hold fewer."
        )
    else:
        samples = [np.column_stack(samples)]
        caption = (
            "Orange cells hold more points than they would if x and y were independent, and raise the "
            "estimate. Blue ones hold fewer, and lower it. The histograms show x and y alone."
        )
    truth, notes = results.of(state.source(dims=2)).truth, [note for each in estimates for note in each.notes]
    picture = cells_picture(estimates, samples, truth, by_rank=state.axes == "rank")
    return CellsScene(state, picture, caption + consistency_note(state.tau) + noted(notes))
