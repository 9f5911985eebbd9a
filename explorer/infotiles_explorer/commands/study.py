"""infotiles study"""

import sys
from pathlib import Path

import click
from tqdm import tqdm

import infotiles as it

from ..reports.formats import refuse_picture
from .cluster import executor_at, scheduler_option
from .options import FILE, no_picture
from .reporting import json_option, report


@click.command()
@click.argument("grid", type=FILE, required=False)
@click.option("--out", type=FILE, required=True, help="The CSV file of results.")
@click.option("--repeats", type=int, help="Draws for each entry.  [default: the grid's, or 1000]")
@click.option("--workers", type=int, help="Local threads.  [default: one for each core]")
@scheduler_option
@json_option
def study(
    grid: Path | None,
    out: Path,
    repeats: int | None,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Measure the bias and variance of estimators over many draws.

    GRID is a TOML file; without one, this runs Tables 5.1 and 5.2 of the thesis. If it is stopped, the same
    command resumes.
    """
    if scheduler and workers:
        raise it.InputError("--workers counts local threads, so it cannot be combined with --scheduler")
    if grid and grid.resolve() == out.resolve():
        raise it.InputError("--out names the grid's own file")
    refuse_picture(out, no_picture("out"))
    reports: list[int] = []
    with (
        executor_at(scheduler, "the same command resumes") as executor,
        tqdm(unit="part", delay=1, leave=False, file=sys.stderr) as bar,
    ):

        def show(done: int, total: int) -> None:
            if not reports:
                bar.total, bar.n, bar.initial = total, done, done
                reports.extend([done, total])
            bar.update(done - bar.n)

        table = it.run_study(out, grid, repeats, workers=workers, executor=executor, progress=show)
    resumed, parts = reports
    facts = {"file": str(out), "rows": len(table), "parts": parts, "resumed": resumed}
    notes = [f"{resumed:,} of {parts:,} parts were finished by an earlier run"] if resumed else []
    report(facts, [f"Wrote {len(table):,} rows to {out}"], notes, as_json)
