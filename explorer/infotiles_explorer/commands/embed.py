"""infotiles embed"""

from pathlib import Path
from typing import Any

import click

import infotiles as it
from infotiles.frontend.runtime import collected_warnings, replacing

from .options import FILE, count_or, output_file, with_options
from .reporting import json_option, printable, progress, report
from .tables import READING_OPTIONS

MAX_SETS_LISTED = 20
OUTPUTS = {".html": "page", ".png": "picture", ".svg": "picture"} | dict.fromkeys(
    (".csv", ".tsv", ".txt", ".dat", ""), "coordinates"
)


def _choice(*words: str) -> dict[str, Any]:
    return {"type": click.Choice(words, case_sensitive=False), "default": words[0]}


@click.command(context_settings={"show_default": True})
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--by", metavar="COLUMN", help="In a single table, the column that names the sets.")
@click.option("--columns", multiple=True, metavar="COLUMNS", help="Compare only these, such as a,b.")
@click.option("--features", **_choice("intensity", "gabor"), help="Of images. gabor suits textures.")
@click.option(
    "--method",
    **_choice("auto", "isomap", "mds", "laplacian", "tsne"),
    help="auto: isomap from 10 sets. tsne suits clusters.",
)
@click.option("--dims", type=int, default=2, help="Coordinates for each set.")
@click.option("--cuts", **count_or("auto"), help="On each axis.")
@click.option("--partitions", **count_or("auto"), help="How many to average over.")
@click.option("--binning", **_choice("auto", "quantile", "uniform"), help="Where the cuts fall.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Of the cuts.")
@click.option(
    "--out",
    type=FILE,
    multiple=True,
    help="Write the coordinates (.csv), a page (.html) or a picture (.png, .svg). It may be repeated.",
)
@json_option
@with_options(READING_OPTIONS)
def embed(
    path: Path,
    by: str | None,
    columns: tuple[str, ...],
    features: str,
    method: str,
    dims: int,
    cuts: int | str,
    partitions: int | str,
    binning: str,
    seed: int,
    out: tuple[Path, ...],
    as_json: bool,
    **reading: Any,
) -> None:
    """Place each of many data sets on a map, near those that are like it.

    PATH is a folder or a zip of images or of tables, or one table with a column that names the set.
    Where sub-folders or the starts of names give classes, it reports how often a set's nearest neighbour
    is of its own class.
    """
    from ..reports.maps import accuracy_sentences, cautions  # The library would slow down --help.

    for file in out:
        if file.suffix.lower() not in OUTPUTS:
            raise it.InputError(f"cannot write {file}: --out must end in .csv, .html, .png or .svg")
        output_file(path, file, None)
    with collected_warnings(), progress() as announce:
        announce("Reading")
        sets = it.read_sets(path, by, columns=columns, **reading)
        announce(f"Comparing {len(sets):,} sets")
        found = it.map_sets(
            sets, method, dims, features=features, cuts=cuts, partitions=partitions, binning=binning, rng=seed
        )
    compared = (
        f", compared by {'Gabor filters' if features == 'gabor' else features}" if found.features else ""
    )
    remarks = [*accuracy_sentences(found), *cautions(found)]
    for file in out:
        _write(found, file, [f"{sets}{compared}.", *remarks])

    facts = {
        "kind": sets.kind,
        "names": sets.names,
        "classes": sets.classes,
        "columns": sets.columns,
        "features": found.features,
        "method": found.method,
        "dimension": found.dimension,
        "coordinates": found.coordinates.tolist(),
        "files": {OUTPUTS[file.suffix.lower()]: str(file) for file in out},
        "accuracy": found.accuracy,
        "chance": found.chance,
        "understood": sets.understood,
    }
    lines = [f"Read {sets}", f"Understood: {printable(sets.understood)}"]
    if sets.columns:
        lines.append(f"Columns: {', '.join(map(printable, sets.columns))}")
    if found.dimension is not None:
        lines.append(f"Estimated dimension: {found.dimension:.1f}")
    lines += accuracy_sentences(found)
    written = [f"Wrote the {OUTPUTS[file.suffix.lower()]} by {found.method} to {file}" for file in out]
    report(
        facts,
        lines + (written or _listing(found)),
        [*found.notes, *(each.rstrip(".") for each in cautions(found))],
        as_json,
    )


def _write(found: "it.SetMap", file: Path, sentences: list[str]) -> None:
    from ..reports.spreadsheets import csv_pieces  # pandas would slow down --help.

    with replacing(file) as stream:
        if OUTPUTS[suffix := file.suffix.lower()] == "coordinates":
            stream.writelines(csv_pieces([found.to_frame()]))
        else:
            from ..figures.manifolds.still import map_file  # Bokeh is slow to import.

            stream.buffer.write(map_file(found, suffix, sentences))


def _listing(found: "it.SetMap") -> list[str]:
    names = [printable(name) for name in found.sets.names[:MAX_SETS_LISTED]]
    width, rest = max(map(len, names)), len(found.sets) - len(names)
    rows = [
        f"  {name:{width}}" + "".join(f"{value:z9.3f}" for value in point)
        for name, point in zip(names, found.coordinates, strict=False)
    ]
    more = [f"  and {rest:,} more; --out or --json gives them all"] if rest else []
    return [f"Coordinates by {found.method}:", *rows, *more]
