"""Sound files."""

import re
from pathlib import Path

import numpy as np
import soundfile

from .._errors import InputError

SUFFIXES = (".wav", ".flac")
# Recorders that cannot seek leave a placeholder at least this large as the length of the data.
UNKNOWN_LENGTH = 2**31 - 2**16


def read_audio(file: Path) -> tuple[np.ndarray, int]:
    """Samples of shape (channels, time), and their rate. Single precision holds 24-bit sound exactly."""
    try:
        with soundfile.SoundFile(file) as sound:
            samples = sound.read(dtype="float32", always_2d=True)
            rate, promised, log = sound.samplerate, sound.frames, sound.extra_info
    except soundfile.LibsndfileError as error:
        raise InputError(f"{file.name} is empty, damaged or not sound: {error.error_string}") from error
    # libsndfile reads a truncated WAV without complaint, and only its log tells.
    shortfall = re.search(r"^data : (\d+) \(should be \d+\)", log, re.MULTILINE)
    if len(samples) < promised or (shortfall and int(shortfall[1]) < UNKNOWN_LENGTH):
        raise InputError(f"{file.name} is truncated: it holds fewer samples than its header says")
    if not len(samples):
        raise InputError(f"{file.name} is empty")
    if not np.isfinite(samples).all():
        raise InputError(f"{file.name} holds a NaN or an infinite sample")
    return samples.T, rate
