"""What the tiles view says about a study."""

import pandas as pd

import infotiles as it

from ...figures.tiles.plane import place_in_words
from ...reports.tiles import beats_chance, counted, notes_of, recordings_in_words, sides_in_words, some_of
from ..captions import noted
from .examples import EXAMPLES
from .state import TilesState


def meaning(study: it.TileStudy, size: int, found: it.TileAccuracy, is_shuffled: bool) -> str:
    """One sentence, for the study's first `size` tiles."""
    tiles = f"{counted(size, 'tile')} {'names' if size == 1 else 'name'}"
    if is_shuffled:
        how = "better than guessing only by luck" if beats_chance(found) else "no better than guessing could"
        return (
            f"With the labels shuffled there is nothing to find: any bright cell is luck, and {tiles} the "
            f"classes {how}."
        )
    if not beats_chance(found):
        return f"{tiles} the classes no better than guessing could, so do not rely on what is shown."
    lead = found.accuracy - study.baseline
    how = "about as well as" if abs(lead) < 0.01 else "better than" if lead > 0 else "less well than"
    score = f"{tiles} the classes {how} a plain spectrum does"
    cells, floor = study.plane.cells, study.plane.floor
    if (best := cells.information.max()) <= floor:
        return f"{score}, though no one cell of the plane tells more than luck could."
    # Which one cell is the very brightest is often luck.
    bright = cells[cells.information >= (best + floor) / 2]
    place = place_in_words(study, bright.low.min(), bright.high.max(), bright.start.min(), bright.end.max())
    channels = sorted(set(bright.channel + 1))
    within = f", in channel{'s' * (len(channels) > 1)} {some_of(channels, 4)}"
    return f"{score}, and the brightest cells lie within {place}{within * (study.recordings.channels > 1)}."


def about(study: it.TileStudy, state: TilesState) -> str:
    """The known answer, or else what was understood of the files."""
    if example := EXAMPLES.get(state.data):
        data = f"Known answer{', before the shuffle' * state.shuffle}: {example.answer}."
    else:
        data = recordings_in_words(study.recordings)
    return data + noted(notes_of(study), 2)


def sides(row: pd.Series) -> str:
    """`row` is one of `TileStudy.to_frame`."""
    return f"It is {sides_in_words(row.higher, row.lower, 3)}. Each dot is a training example."


def outcome(decision: pd.Series, size: int, unit: str) -> str:
    name = f"recording {decision.recording}" if decision.recording.isdigit() else decision.recording
    subject = name if unit == "recording" else f"a {unit} of {name}"
    return (
        f"With {counted(size, 'tile')}, {subject} is taken for “{decision.predicted}” "
        f"({decision.probability:.0%} sure), but it is “{decision.label}”"
    )


def reason(decision: pd.Series, worst: pd.Series) -> str:
    """`worst` is the first row of `TileStudy.explain`."""
    if worst.pull <= 0:
        return "No one tile of its fold lies nearer to that class: only together do they mislead."
    return (
        f"Its most misleading tile is {worst.value:.3g}, where “{decision.label}” usually has "
        f"{worst.label:.3g} and “{decision.predicted}” {worst.predicted:.3g}."
    )
