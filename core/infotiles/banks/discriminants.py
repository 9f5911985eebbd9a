"""Linear maps of raw frames, as baselines for a bank."""

import math

import numpy as np
from scipy.linalg import eigh

from .._support.errors import InputError
from .._support.hosting import checkpoint
from .._support.threads import slices
from ..containers.signals import LazyFrames

DISCRIMINANTS = ("lda", "nda")
MAX_SAMPLES = 4096
NDA_FRAMES = 4000
NDA_NEIGHBOURS = 3
FRAMES_AT_ONCE = 2048

Frames = np.ndarray | LazyFrames


def directions(frames: Frames, rows: np.ndarray, classes: np.ndarray, kind: str) -> np.ndarray:
    """A column for each direction, the most discriminant first. "lda" has one fewer than the classes."""
    width, counts = math.prod(frames.shape[1:]), np.bincount(classes)
    if width > MAX_SAMPLES:
        raise InputError(f"{kind} takes frames of at most {MAX_SAMPLES:,} values, not {width:,}")
    origin = _flat(frames, rows[:1])
    sums, total = np.zeros((len(counts), width)), np.zeros((width, width))
    for part in slices(len(rows), FRAMES_AT_ONCE):
        checkpoint()
        block = _flat(frames, rows[part]) - origin
        sums += np.eye(len(counts))[classes[part]].T @ block
        total += block.T @ block
    means = sums / counts[:, np.newaxis]
    within = total - sums.T @ means
    # Frames longer than they are many leave the scatter singular.
    ridge = (1e-8 if len(rows) > 2 * width else 1e-2) * (np.trace(within) / width or 1.0)
    within += ridge * np.eye(width)
    if kind == "lda":
        offsets = (means - sums.sum(axis=0) / len(rows)) * np.sqrt(counts)[:, np.newaxis]
    else:
        some = np.random.default_rng(0).permutation(len(rows))[:NDA_FRAMES]
        offsets = _offsets_to_other_classes(_flat(frames, rows[some]) - origin, classes[some])
    checkpoint()
    kept = min(width, max(len(counts) - 1, 1)) if kind == "lda" else width
    return eigh(offsets.T @ offsets, within)[1][:, ::-1][:, :kept]


def projected(frames: Frames, rows: np.ndarray, onto: np.ndarray) -> np.ndarray:
    return np.concatenate([_flat(frames, rows[part]) @ onto for part in slices(len(rows), FRAMES_AT_ONCE)])


def _offsets_to_other_classes(points: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Fukunaga and Mantock's: each point's offset from the mean of its nearest points in other classes,
    weighted by how near the boundary it lies."""
    lengths, offsets = np.einsum("ij,ij->i", points, points), []
    k = min(NDA_NEIGHBOURS, len(points) - 1)
    for part in slices(len(points), 500):
        checkpoint()
        squared = (lengths[part, np.newaxis] + lengths - 2 * points[part] @ points.T).clip(1e-300)
        alike = classes[part, np.newaxis] == classes
        to_others = np.where(alike, np.inf, squared)
        nearest = to_others.argpartition(k - 1, axis=1)[:, :k]
        other = np.take_along_axis(to_others, nearest, axis=1).max(axis=1)
        own = np.partition(np.where(alike, squared, np.inf), k, axis=1)[:, k]
        own, other = (np.minimum(reach, squared.max()) for reach in (own, other))
        weights = np.minimum(own, other) / (own + other)
        offsets.append((points[part] - points[nearest].mean(axis=1)) * np.sqrt(weights)[:, np.newaxis])
    return np.concatenate(offsets)


def _flat(frames: Frames, rows: np.ndarray) -> np.ndarray:
    return np.asarray(frames[rows], float).reshape(len(rows), -1)
