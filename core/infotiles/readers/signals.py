"""Labelled recordings, cut into frames."""

from collections.abc import Collection
from os import PathLike
from pathlib import Path

import numpy as np

from .._checks import whole_number
from .._errors import InputError, listed, warn
from .._signals import LazyFrames, Signals
from . import audio
from .files import visible_files
from .segments import read_lab

FRAME_SECONDS = 0.064
HOP_SECONDS = 0.010


def read_signals(
    path: str | PathLike[str],
    frame: int | None = None,
    hop: int | None = None,
    exclude: Collection[str] = (),
) -> Signals:
    """Read a folder of WAV or FLAC files with `.lab` labels, beside them or in a sibling `lab` folder.

    `frame` and `hop` are in samples; by default about 64 ms and 10 ms. Each frame takes the label at its
    centre, and those of the classes in `exclude` are left out. Each recording is its own group.
    """
    folder = Path(path).expanduser()
    pairs, cautions = _sounds_and_labels(folder)
    sounds, rates = zip(*(audio.read_audio(sound) for sound, _ in pairs), strict=True)
    names = [sound.relative_to(folder).with_suffix("").as_posix() for sound, _ in pairs]
    _require_alike(names, [f"{rate} Hz" for rate in rates], "sample rates")
    _require_alike(names, [f"{len(samples)} channels" for samples in sounds], "numbers of channels")
    rate = rates[0]
    # A multiple of 64 needs no padding at the default depth.
    length = (
        64 * max(1, round(FRAME_SECONDS * rate / 64)) if frame is None else whole_number("frame", frame, 2)
    )
    step = max(1, round(HOP_SECONDS * rate)) if hop is None else whole_number("hop", hop, 1)

    starts, labels, offset = [], [], 0
    for samples, (_, lab) in zip(sounds, pairs, strict=True):
        segments = read_lab(lab, samples.shape[1], rate)
        own = np.arange(0, samples.shape[1] - length + 1, step)
        found = segments.covering((own + length / 2) / rate)
        starts.append(offset + own[found >= 0])
        labels.append(segments.labels[found[found >= 0]])
        offset += samples.shape[1]
    counts = [len(own) for own in starts]
    if not any(counts):
        raise InputError(f"no recording in {folder.name} has a labelled frame of {length} samples")
    if empty := [name for name, count in zip(names, counts, strict=True) if not count]:
        cautions.append(f"left out {listed(empty)}: no labelled frame of {length} samples")

    every_label = np.concatenate(labels)
    kept = _not_excluded(every_label, exclude)
    joined = np.concatenate(sounds, axis=1)
    frames = LazyFrames(joined[0] if len(joined) == 1 else joined, np.concatenate(starts)[kept], length)
    recordings = np.repeat(np.array(names, object), counts)[kept]
    warn(*cautions)
    return Signals(frames, every_label[kept], recordings, recordings, rate, tuple(cautions))


def _sounds_and_labels(folder: Path) -> tuple[list[tuple[Path, Path]], list[str]]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder" if folder.exists() else f"{folder} does not exist")
    files = visible_files(folder)
    sounds = [file for file in files if file.suffix.lower() in audio.SUFFIXES]
    if not sounds:
        raise InputError(f"{folder} holds no WAV or FLAC files")

    def identity(file: Path) -> tuple[str, ...]:
        parts = file.relative_to(folder).with_suffix("").as_posix().lower().split("/")
        return (*(part for part in parts[:-1] if part not in ("wav", "flac", "lab")), parts[-1])

    labs = {identity(file): file for file in files if file.suffix.lower() == ".lab"}
    pairs = [(sound, labs[identity(sound)]) for sound in sounds if identity(sound) in labs]
    if not pairs:
        raise InputError(f"no sound in {folder} has a .lab file of its name, beside it or in a lab folder")
    first_sound: dict[Path, Path] = {}
    for sound, lab in pairs:
        if first_sound.setdefault(lab, sound) != sound:
            raise InputError(f"{lab.name} fits both {first_sound[lab].name} and {sound.name}; keep one")
    unlabelled = [sound.name for sound in sounds if identity(sound) not in labs]
    return pairs, [f"left out {listed(unlabelled)}: no .lab file"] if unlabelled else []


def _require_alike(names: list[str], values: list[str], what: str) -> None:
    if len(set(values)) > 1:
        kinds = (
            f"{kind} in {listed((n for n, v in zip(names, values, strict=True) if v == kind), most=3)}"
            for kind in dict.fromkeys(values)
        )
        raise InputError(f"the recordings have different {what}: {'; '.join(kinds)}")


def _not_excluded(labels: np.ndarray, exclude: Collection[str]) -> np.ndarray:
    unwanted = [exclude] if isinstance(exclude, str) else [str(name) for name in exclude]
    classes = np.unique(labels)
    if unknown := sorted(set(unwanted) - set(classes)):
        raise InputError(f"cannot exclude {listed(unknown)}: the classes are {listed(classes, most=60)}")
    if set(unwanted) == set(classes):
        raise InputError("exclude leaves no class")
    return ~np.isin(labels, unwanted)
