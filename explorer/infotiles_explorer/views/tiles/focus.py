"""The tile or the missed recording that was clicked, ready to be drawn and heard."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

import infotiles as it

from ...figures.sound import audio_tag, playing_rate
from ...figures.tiles.picture import Focus, Lane
from ...runtime.sharing import SHARED
from . import words
from .steps import TilesSteps

MAX_LANES = 10
SECONDS_OF_A_CLASS, SECONDS_OF_A_MISS, PAUSE_SECONDS = 1.5, 5, 0.3


def focus_of(steps: TilesSteps) -> Focus:
    state, study = steps.state, steps.results.of(steps.study)
    channel = state.channel - 1 if 0 < state.channel <= study.recordings.channels else None
    missed, decisions = state.missed, steps.results.of(steps.accuracy_at(steps.size)).decisions
    if missed is not None and (decisions.label != decisions.predicted).get(missed):
        key = (steps.shown.key, "missed", missed, channel)
        return steps.results.keep("focus", key, lambda: _miss(steps, missed, channel))
    number = min(state.tile, steps.size)
    key, make = (steps.study.key, "tile", number, channel), partial(_tile, study, number, channel)
    return steps.results.keep(
        "focus", key, make if steps.study.is_private else partial(SHARED.get, key, make)
    )


def _tile(study: it.TileStudy, number: int, channel: int | None) -> Focus:
    tile, rate = study.model.tiles_[number - 1], study.model.sample_rate_
    table = study.values()
    values = table.iloc[:, number + 1].groupby(table.iloc[:, 1])
    # Of many classes, those at the two ends show what the tile does.
    ranked = values.median().sort_values().index.tolist()
    names = [name for name in study.typical if name in ranked[: MAX_LANES // 2] + ranked[-MAX_LANES // 2 :]]
    parts = [it.tile_signal(study.typical[name], tile, rate) for name in names]
    stretches = [part[int(tile.start * len(part)) : int(np.ceil(tile.end * len(part)))] for part in parts]
    of_many = f" ({len(names)} of {len(ranked):,})" * (len(names) < len(ranked))
    return Focus(
        tile=tile,
        number=number,
        channel=channel,
        title=f"Tile {number}: {tile.name}",
        text=words.sides(study.to_frame().iloc[number - 1]),
        lanes_title=f"A typical signal of each class{of_many}.",
        lanes=[_lane(study, name, str(name), study.typical[name], tile, channel) for name in names],
        values=[values.get_group(name).to_numpy() for name in names],
        pulls=None,
        sound=audio_tag("Hear this tile in each class", _in_turn(stretches, rate), rate),
    )


def _miss(steps: TilesSteps, row: int, channel: int | None) -> Focus:
    study = steps.results.of(steps.shown)
    decision, pulls, rate = study.accuracy.decisions.iloc[row], study.explain(row), study.model.sample_rate_
    worst = pulls.iloc[0]
    tile = it.Tile(worst.tile, "", int(worst.channel), worst.low, worst.high, worst.start, worst.end)
    samples = study.recordings[int(decision.row)][:, decision.start : decision.end]
    # The time axis spans one frame, if there are frames.
    spare = max(samples.shape[1] - (study.model.frame_ or samples.shape[1]), 0)
    middle = samples[:, spare // 2 :][:, : study.model.frame_]
    usual = [
        _lane(study, name, str(name), study.typical[name], tile, channel)
        for name in (decision.label, decision.predicted)
    ]
    heard = samples[tile.channel, : SECONDS_OF_A_MISS * playing_rate(rate)]
    return Focus(
        tile=tile,
        number=None,
        channel=channel,
        title=words.outcome(decision, steps.size, study.accuracy.unit),
        text=words.reason(decision, worst),
        lanes_title="The missed one, between two typical signals.",
        lanes=[usual[0], _lane(study, decision.label, "missed one", middle, tile, channel), usual[1]],
        values=[],
        pulls=pulls,
        sound=audio_tag("Hear it", heard, rate),
        decision=row,
    )


def _lane(
    study: it.TileStudy, label: Any, name: str, samples: np.ndarray, tile: it.Tile, channel: int | None
) -> Lane:
    shown = tile.channel if channel is None else channel
    part = it.tile_signal(samples, tile, study.model.sample_rate_) if shown == tile.channel else None
    return Lane(name, study.model.classes_.tolist().index(label), samples[shown], part)


def _in_turn(sounds: Sequence[np.ndarray], rate: float | None) -> np.ndarray:
    """As one sound, so that they keep their levels beside each other."""
    second = playing_rate(rate)
    most, pause = round(SECONDS_OF_A_CLASS * second), round(PAUSE_SECONDS * second)
    return np.concatenate([np.pad(sound[:most], (0, pause)) for sound in sounds])
