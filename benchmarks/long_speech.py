"""Time and peak memory of `infotiles bank` on 6 and 60 minutes of speech, made by repeating a speaker."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile

from measure import DATA, print_table


def write_speech(folder, minutes):
    """Each copy gets faint noise of its own, so that no frames are equal."""
    speaker, rng, seconds = DATA / "speech-phones" / "slt", np.random.default_rng(0), 0
    sounds, labels = (sorted(speaker.rglob(f"*.{suffix}")) for suffix in ("flac", "lab"))
    for number in range(10**6):
        samples, rate = soundfile.read(sounds[number % len(sounds)])
        soundfile.write(folder / f"{number}.wav", samples + rng.normal(0, 1e-4, len(samples)), rate)
        shutil.copy(labels[number % len(sounds)], folder / f"{number}.lab")
        # A recording's last 64 ms begin no frame.
        if (seconds := seconds + len(samples) / rate - 0.06) > 60 * minutes:
            return


def measured(minutes):
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "speech")).mkdir()
        write_speech(folder, minutes)
        start = time.perf_counter()
        command = [sys.executable, "-m", "infotiles_explorer", "bank", folder]
        process = subprocess.Popen(command, cwd=scratch, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit("the command failed")
        return time.perf_counter() - start, usage.ru_maxrss / 1000


if __name__ == "__main__":
    found = {minutes: measured(minutes) for minutes in (6, 60)}
    rows = (
        [minutes, f"{seconds:.0f}", f"{seconds / found[6][0]:.1f}×", f"{memory:,.0f}"]
        for minutes, (seconds, memory) in found.items()
    )
    print_table(["Minutes of speech", "Time (s)", "As a multiple", "Peak memory (MB)"], rows)
