"""infotiles bank"""

import ctypes
import math
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

import infotiles as it
from infotiles.frontend.runtime import collected_warnings, replacing

from .options import FILE, count_or, output_file
from .reporting import json_option, printable, progress, report
from .signals import check_outputs, signal_options, testing_options

MAX_CLASSES_LISTED = 50
# These score a split by what it adds, and so by nothing once the class is known.
SATURATING = ("cmi", "cmi-product")
SAMPLES_FOR_ADVICE = 2**22


@click.command(context_settings={"show_default": True})
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--bands", **count_or("cv"), help="How many; cv lets the folds choose.")
@click.option(
    "--criterion",
    default="cmi",
    type=str.lower,
    metavar="NAME",
    help="Information (cmi), best together (joint), raw information (cmi-product), loudest bands (energy), "
    "divergence (kl), separation (fisher), octaves (octave) or equal widths (uniform).",
)
@click.option("--wavelet", default="db4", type=str.lower, metavar="NAME", help="Such as haar, db20 or sym8.")
@click.option("--depth", **count_or("auto"), help="Levels of the tree.")
@click.option("--window", default="none", type=str.lower, metavar="NAME", help="Such as hamming or hann.")
@click.option("--classifier", type=click.Choice(["gaussian", "mixture"], False), default="gaussian")
@click.option(
    "--loudness/--no-loudness",
    default=True,
    help="Whether a frame's loudness counts, or only its bands' shares.",
)
@testing_options
@click.option("--out", type=FILE, help="The bank's file.  [default: NAME-bank.json]")
@click.option("--features", type=FILE, help="The table of features.  [default: NAME-features.csv]")
@json_option
@signal_options
def bank(
    path: Path,
    bands: int | str,
    criterion: str,
    wavelet: str,
    depth: int | str,
    window: str,
    classifier: str,
    loudness: bool,
    folds: int,
    shuffle: bool,
    seed: int,
    out: Path | None,
    features: Path | None,
    as_json: bool,
    **reading: Any,
) -> None:
    """Choose a filter bank for labelled recordings, test it, and write it with its features.

    PATH is a folder, a zip or a file. With --shuffle, only the files that you name are written.
    """
    # pandas would slow down --help.
    from ..reports.banks import accuracy_in_words, features_csv, signal_facts, signals_in_words
    from ..reports.recordings import read

    out = output_file(path, out, None if shuffle else "bank.json")
    features = output_file(path, features, None if shuffle else "features.csv")
    check_outputs([path], out=out, features=features)
    with collected_warnings() as notes:
        with progress() as announce:
            announce("Reading")
            signals = read(path, **reading)
        _return_freed_memory()
        facts = signal_facts(signals)
        if not as_json:
            click.echo(f"{signals_in_words(facts)}\n{_class_counts(facts['classes'])}")
        if shuffle:
            signals = replace(signals, labels=it.shuffle_runs(signals.labels, signals.recordings, seed))
            notes.append("the labels were shuffled")
        with progress() as announce:
            announce("Measuring the energy of every band")
            model = it.ClassMixtures() if classifier == "mixture" else None
            transform = wavelet, depth, None if window == "none" else window
            study = it.BankStudy(signals, *transform, model, folds, loudness=loudness)
            announce("Choosing the bands")
            chosen = study.bank(criterion, bands)
            _return_freed_memory()
            announce("Testing on held-out frames")
            accuracy = study.accuracy(criterion, bands)
            del study  # Its energies are the largest thing in memory.
            if loudness and criterion in SATURATING:
                notes += _on_loudness(signals, *transform)
            announce("Writing")
            if features:
                with replacing(features) as stream:
                    stream.writelines(features_csv(chosen, signals))
            if out:
                chosen.save(out)

    written = {name: str(file) for name, file in {"bank": out, "features": features}.items() if file}
    names = [name.rpartition(": ")[2] for name in chosen.get_feature_names_out()[: len(chosen.bands_)]]
    facts |= {
        "criterion": criterion,
        "wavelet": wavelet,
        "loudness": loudness,
        "bands": chosen.bands_,
        "edges": chosen.edges_.tolist(),
        "names": names,
        "accuracy": accuracy.per_frame,
        "accuracy_per_recording": accuracy.per_recording,
        "accuracy_per_fold": accuracy.per_fold.tolist(),
        "chance": accuracy.chance,
        "files": written,
    }
    lines = [
        f"Bands: {len(names)}, by {criterion} with {wavelet}{'' if loudness else ', ignoring loudness'}",
        *(f"  {name}" for name in names),
        f"Accuracy: {accuracy_in_words(accuracy)}",
        f"Each fold chose its own bands{' and their number' if bands == 'cv' else ''}.",
        *(f"Wrote the {what} to {file}" for what, file in written.items()),
    ]
    report(facts, lines, [*accuracy.notes, *notes], as_json)


def _on_loudness(signals: "it.Signals", wavelet: str, depth: int | str, window: str | None) -> list[str]:
    """A note if loudness leaves the splits nothing to gain, judged on some of the frames."""
    rows = [*range(0, len(signals.frames), math.prod(signals.frames.shape) // SAMPLES_FOR_ADVICE + 1)]
    labels, recordings = signals.labels[rows], signals.recordings[rows]
    if not 1 < len(set(labels)) < len(labels):
        return []
    some = it.Signals(signals.frames[rows], labels, recordings, recordings, signals.sample_rate)
    with collected_warnings():  # The study has given them already.
        analysis = it.analyse_bands(some, wavelet, depth, window)
    if analysis.loudness_hides:
        return [
            "energy alone tells so much that little is left for a split to gain, so these bands may not be "
            "where the classes differ; try --no-loudness"
        ]
    return [
        "the whole signal's energy tells the classes apart, so the bands add little"
    ] * analysis.is_saturated


def _return_freed_memory() -> None:
    """glibc holds on to small freed blocks, which after reading amount to a second copy of the sound."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _class_counts(counts: dict[str, int]) -> str:
    names = map(printable, counts)
    listed = [f"{name} ({count:,})" for name, count in zip(names, counts.values(), strict=True)]
    rest = f" and {len(listed) - MAX_CLASSES_LISTED:,} more" if len(listed) > MAX_CLASSES_LISTED else ""
    return f"Classes (frames): {', '.join(listed[:MAX_CLASSES_LISTED])}{rest}"
