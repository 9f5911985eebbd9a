"""How the bank command and the bank view describe signals, accuracy and features."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

import infotiles as it
from infotiles.frontend.runtime import slices

from .spreadsheets import csv_pieces

SAMPLES_AT_ONCE = 2**22
CRITERION_WORDS = {
    "cmi": "Information",
    "cmi-product": "Raw information",
    "energy": "Loudest bands",
    "kl": "Divergence",
    "fisher": "Separation",
    "joint": "Best together",
    "octave": "Octaves",
    "uniform": "Equal widths",
    "lda": "Linear map",
    "nda": "Local linear map",
}


def criterion_name(criterion: str) -> str:
    """Plain words, and then the name that links and scripts use."""
    return f"{CRITERION_WORDS[criterion]} ({criterion})" if criterion in CRITERION_WORDS else criterion


def signal_facts(signals: it.Signals) -> dict[str, Any]:
    return {
        "layout": signals.layout,
        "frames": len(signals.frames),
        "frame_shape": list(signals.frames.shape[1:]),
        "sample_rate": signals.sample_rate,
        "recordings": len(pd.unique(signals.recordings)),
        "groups": len(pd.unique(signals.groups)),
        "classes": {str(name): int(count) for name, count in signals.summary()["frames"].items()},
    }


def signals_in_words(facts: dict[str, Any]) -> str:
    *channels, samples = facts["frame_shape"]
    read = f"Read {facts['layout']}. " if facts["layout"] else ""
    wide = f" in {channels[0]} channels" if channels else ""
    rate = f"at {facts['sample_rate']:,g} Hz" if facts["sample_rate"] else "with no sample rate"
    return (
        f"{read}{facts['frames']:,} frames of {samples:,} samples{wide} {rate}; {len(facts['classes']):,} "
        f"classes, {facts['recordings']:,} recording{'s' * (facts['recordings'] != 1)}, "
        f"{facts['groups']:,} groups that folds keep together."
    )


def accuracy_in_words(accuracy: it.Accuracy) -> str:
    folds = accuracy.per_fold
    recordings = "" if accuracy.per_recording is None else f", {accuracy.per_recording:.1%} of recordings"
    return (
        f"{accuracy.per_frame:.1%} of held-out frames ({folds.min():.1%} to {folds.max():.1%} in "
        f"{len(folds)} folds){recordings}; chance is {accuracy.chance:.1%}"
    )


def features_csv(bank: it.FilterBank, signals: it.Signals) -> Iterator[str]:
    """A row for each frame: its label, recording and group, and the log energy of each band."""
    names = bank.get_feature_names_out()
    about = signals.to_frame()
    return csv_pieces(
        about[part].join(pd.DataFrame(bank.transform(signals.frames[part]), about.index[part], names))
        for part in slices(len(signals.frames), max(1, SAMPLES_AT_ONCE // signals.frames[0].size))
    )
