"""The CPU time of `infotiles mi` on two columns of a 20-column CSV, beside reading it with pandas."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from measure import print_table, processor

ROUNDS = 5
OURS = "import sys; from infotiles_explorer.cli import main; main(['mi', sys.argv[1], 'c0', 'c1'])"
PANDAS = "import sys, pandas; pandas.read_csv(sys.argv[1])"


def cpu_seconds(program, file):
    """Of a whole process, with its imports."""
    before = os.times()
    subprocess.run([sys.executable, "-c", program, file], check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def row(file, n, digits):
    values = np.random.default_rng(0).normal(size=(n, 20))
    values[:, 1] += values[:, 0]
    pd.DataFrame(values.round(digits)).add_prefix("c").to_csv(file, index=False)
    times = np.array([[cpu_seconds(program, file) for program in (OURS, PANDAS)] for _ in range(ROUNDS)])
    ours, peer = times.min(axis=0)
    return f"{n:,}", digits, f"{ours:.2f}", f"{peer:.2f}", f"{ours / peer:.1f}×"


if __name__ == "__main__":
    print(processor())
    with tempfile.TemporaryDirectory() as folder:
        rows = [row(Path(folder, "table.csv"), *size) for size in ((1000, 5), (10**6, 5), (10**6, 15))]
    print_table(("Rows", "Decimals", "`infotiles mi` (s)", "`pandas.read_csv` (s)", "Ratio"), rows)
