"""Whether frames ride on a baseline, which a window or padding would spread over the bands."""

import math

import numpy as np

from .._support.checks import real_array
from ..containers.signals import LazyFrames
from .energies import checked_frames

MAX_SAMPLES_SEEN = 2**21
LEAST_FRAMES_SEEN = 16


def has_baseline(frames: np.ndarray | LazyFrames) -> bool:
    """Whether most of some channel's energy lies in its frames' means. A smaller offset leaks too little."""
    frames = checked_frames(frames)
    count = max(LEAST_FRAMES_SEEN, MAX_SAMPLES_SEEN // math.prod(frames.shape[1:]))
    rows = np.linspace(0, len(frames) - 1, min(count, len(frames))).astype(int)
    seen = real_array("frames", frames[rows]).astype(float, copy=False)
    with np.errstate(over="ignore", invalid="ignore"):  # The transform names a frame that is not finite.
        in_means = np.square(seen.mean(axis=-1)).sum(axis=0) * seen.shape[-1]
        return bool(np.any(2 * in_means > np.einsum("f...s,f...s->f...", seen, seen).sum(axis=0)))
