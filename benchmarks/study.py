"""How much sooner two workers finish a study than one: the thesis's grid, with 5 draws."""

import tempfile
from functools import partial
from pathlib import Path

from distributed import Client, LocalCluster

import infotiles as it
from measure import best_times, print_table


def main():
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        tempfile.TemporaryDirectory() as scratch,
        LocalCluster(n_workers=1, **options) as one,
        LocalCluster(n_workers=2, **options) as two,
        Client(one) as first,
        Client(two) as second,
    ):
        run = partial(it.run_study, Path(scratch, "study.csv"), repeats=5)
        engines = {
            "Threads": [partial(run, workers=count) for count in (1, 2)],
            "Dask": [partial(run, executor=client.get_executor(pure=False)) for client in (first, second)],
        }
        rows = []
        for engine, runs in engines.items():
            alone, together = best_times(dict(zip("12", runs, strict=True)), rounds=3).values()
            rows.append([engine, f"{alone:.1f}", f"{together:.1f}", f"{alone / together:.2f}×"])
    print_table(["Engine", "One worker (s)", "Two (s)", "Speed-up"], rows)


if __name__ == "__main__":
    main()
