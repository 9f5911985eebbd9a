"""What the tabs that test a bank say about it."""

from collections.abc import Sequence

import numpy as np

import infotiles as it
from infotiles.frontend.banks import DISCRIMINANTS

from ...reports.banks import CRITERION_WORDS, accuracy_in_words
from ...reports.tiles import counted
from ..captions import noted
from .steps import BankSteps

NEARLY = 0.01
# Many points are looked at, so it takes this many standard errors to count as better than chance.
CLEARLY = 3
SIZE_HINT = "The classifier sees only the energy of a frame in each of these bands."
HELD_OUT_HINT = "Each frame is named by a classifier that was trained without it"


def size_reading(steps: BankSteps) -> str:
    size, state = len(steps.results.of(steps.leaves)), steps.state
    how = "chosen by hand" if state.splits else f"rule: {CRITERION_WORDS[state.criterion].lower()}"
    return f"{size}\nband{'s' * (size > 1)}\n{how}"


def readings(steps: BankSteps) -> tuple[str, str]:
    """The size and the accuracy of the bank on show."""
    found = steps.results.of(steps.accuracy)
    return size_reading(steps), f"{found.per_frame:.1%}\nheld-out accuracy\nchance: {found.chance:.1%}"


def hints(accuracy: it.Accuracy | None) -> tuple[str, str]:
    """For `readings`."""
    return SIZE_HINT, f"Right in {accuracy_in_words(accuracy)}. {HELD_OUT_HINT}." if accuracy else ""


def trust(steps: BankSteps) -> str:
    """How far the accuracy of the bank on show can be trusted."""
    accuracy, n_bands = steps.results.of(steps.accuracy), steps.choice[1]
    tested = f"Tested in {len(accuracy.per_fold)} folds"
    if isinstance(n_bands, list):
        how = f"{tested}, but you chose the bands with all frames in view, so this is optimistic."
    elif n_bands == "cv":
        how = f"{tested}. Each chose its own bands and their number, so nothing flatters this."
    else:
        how = f"{tested}. Each chose its own bands; to pick their number by its accuracy would flatter it."
    return how + " Loudness is ignored." * (not steps.loudness) + noted(accuracy.notes, 2)


def race(curves: Sequence[it.AccuracyCurve], accuracy: it.Accuracy, is_shuffled: bool) -> str:
    """Where the rules differ most. Of one rule, how many bands are enough."""
    if is_shuffled:
        return "With the labels shuffled there is nothing to find, and any rise above chance is luck."
    if not _beats_chance(max(curves, key=lambda curve: curve.mean.max()), accuracy):
        return "No number of bands does clearly better than guessing."
    rules = [curve for curve in curves if curve.criterion not in DISCRIMINANTS]
    shares, sizes = np.array([curve.mean for curve in rules]), rules[0].sizes
    if len(rules) == 1:
        enough = sizes[shares[0] >= shares.max() - NEARLY][0]
        name = CRITERION_WORDS[rules[0].criterion]
        return f"“{name}” needs {counted(enough, 'band')} to come within a point of its best accuracy."
    at = np.ptp(shares, axis=0).argmax()
    if np.ptp(shares[:, at]) < 2 * NEARLY:
        return "These rules for choosing bands do about equally well, whatever the number of bands."
    # Of rules that nearly tie, the first is named, which is the visitor's own.
    ends = (np.abs(shares[:, at] - end) < NEARLY for end in (shares[:, at].max(), shares[:, at].min()))
    rows = [int(is_near.argmax()) for is_near in ends]
    best, worst = (CRITERION_WORDS[rules[row].criterion] for row in rows)
    gap = shares[rows[0], at] - shares[rows[1], at]
    return (
        f"The rule matters most with {counted(sizes[at], 'band')}, where “{best}” is {100 * gap:.1f} points "
        f"ahead of “{worst}”."
    )


def _beats_chance(curve: it.AccuracyCurve, accuracy: it.Accuracy) -> bool:
    """Neighbouring frames err together, so the folds' spread counts where it exceeds that of counting."""
    folds, chance = curve.held_out[:, curve.mean.argmax()], accuracy.chance
    variance = max(chance * (1 - chance) / accuracy.confusion.sum(), folds.var() / max(len(folds) - 1, 1))
    return bool(curve.mean.max() - chance > CLEARLY * np.sqrt(variance))
