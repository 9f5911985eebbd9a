"""Packet energies, gains and pruning against PyWavelets: `python benchmarks/packets.py`."""

from functools import partial

import numpy as np
import pywt

import infotiles as it
from measure import best_times, peak_memory, print_table

FRAMES, SAMPLES, CLASSES = 15_000, 1024, 40
WAVELET, DEPTH, THREADS = "db4", 6, 2
FRAME_COUNTS = (3_750, 15_000, 60_000)


def labelled_noise(count: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    return rng.standard_normal((count, SAMPLES)), rng.integers(CLASSES, size=count)


def pywt_transform(frames: np.ndarray) -> np.ndarray:
    """The leaves' coefficients, from one call for each level. No energy is summed."""
    bands = frames[:, np.newaxis]
    for _ in range(DEPTH):
        bands = np.concatenate(pywt.dwt(bands, WAVELET, "periodization"), axis=1)
    return bands


def energies(frames: np.ndarray, workers: int = THREADS) -> np.ndarray:
    return it.packet_energies(frames, WAVELET, DEPTH, workers=workers)


def energies_gains_and_path(frames: np.ndarray, labels: np.ndarray) -> object:
    return it.pruning_path(it.split_gains(energies(frames), labels, workers=THREADS))


def compare_speed() -> None:
    frames, labels = labelled_noise(FRAMES)
    # The two order their bands differently.
    theirs, ours = (pywt_transform(frames[:100]) ** 2).sum(axis=-1), energies(frames[:100])[:, 2**DEPTH - 1 :]
    np.testing.assert_allclose(np.sort(ours), np.sort(theirs), rtol=1e-10)

    peer = "`pywt.dwt`, the transform alone"
    times = best_times(
        {
            peer: partial(pywt_transform, frames),
            "Energies, 1 thread": partial(energies, frames, 1),
            f"Energies, {THREADS} threads": partial(energies, frames),
            f"Energies, gains and path, {THREADS} threads": partial(energies_gains_and_path, frames, labels),
        }
    )
    print_table(
        ["Work", "Time (ms)", "Speed-up"],
        ([name, f"{1e3 * seconds:.0f}", f"{times[peer] / seconds:.1f}×"] for name, seconds in times.items()),
    )


def compare_memory() -> None:
    rows = []
    for count in FRAME_COUNTS:
        frames, labels = labelled_noise(count)
        runs = (
            partial(pywt_transform, frames),
            partial(energies, frames),
            partial(it.split_gains, energies(frames), labels, workers=THREADS),
        )
        extra = [peak - output.nbytes for peak, output in map(peak_memory, runs)]
        rows.append([f"{count:,}", *(f"{size / 1e6:.1f}" for size in (frames.nbytes, *extra))])
    print("Peak memory beyond input and output, in MB:\n")
    print_table(["Frames", "Input", "`pywt.dwt`", "`packet_energies`", "`split_gains`"], rows)


if __name__ == "__main__":
    compare_speed()
    compare_memory()
