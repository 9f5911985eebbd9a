"""Folds that keep a group together."""

from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from .._checks import whole_number
from .._errors import InputError, listed
from .._labels import group_codes

MAX_FOLDS = 100


def fold_of_each_frame(
    classes: np.ndarray, names: np.ndarray, groups: ArrayLike | None, cv: Any
) -> tuple[np.ndarray, list[str]]:
    """The fold that holds each frame out, and warnings. `cv` is a number of folds or a splitter."""
    members = np.arange(len(classes)) if groups is None else group_codes("groups", groups, len(classes))
    cautions = []
    if hasattr(cv, "split") and not isinstance(cv, str):
        try:
            splits = list(islice(cv.split(classes, names[classes], groups), MAX_FOLDS + 1))
        except ValueError as error:
            raise InputError(f"cv cannot split these frames: {error}") from error
    else:
        wanted = whole_number("cv", cv, 2, MAX_FOLDS)
        counts, available = np.bincount(classes), members.max() + 1
        if available == 1:
            raise InputError("there is only one recording or group, and testing needs one that is held out")
        folds = min(wanted, available, counts.max())
        if folds < wanted:
            scarce = "recordings or groups" if folds == available else "frames in any class"
            cautions.append(f"there are only {folds} {scarce}, so {folds} folds are used, not {wanted}")
        # A class with fewer frames than folds cannot be spread over them all.
        strata = np.where(counts[classes] < folds, counts.argmax(), classes)
        if available == len(classes):
            splits = StratifiedKFold(folds).split(strata, strata)
        else:
            splits = StratifiedGroupKFold(folds).split(strata, strata, members)

    fold, tests = np.zeros(len(classes), np.int64), np.zeros(len(classes), np.int64)
    for number, test in enumerate(test for _, test in splits if len(test)):
        fold[test] = number
        tests[test] += 1
    if (tests != 1).any() or not 0 < fold.max() < MAX_FOLDS:
        raise InputError(f"cv must hold every frame out exactly once, in 2 to {MAX_FOLDS} folds")
    if len(unseen := names[pd.Series(fold).groupby(classes).nunique() == 1]):
        cautions.append(
            f"class {listed(unseen)} has one recording or group, or lies in one fold: it is never trained "
            "on when tested, and counts as wrong"
        )
    return fold, cautions
