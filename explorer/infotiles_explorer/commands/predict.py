"""infotiles predict"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import infotiles as it
from infotiles.frontend.runtime import collected_warnings, replacing

from .options import FILE
from .reporting import json_option, printable, progress, report
from .signals import check_outputs, sample_options

if TYPE_CHECKING:
    import pandas as pd

# With --out, the terminal gets only the first rows.
ROWS_BESIDE_A_FILE = 10
FORMATS = {"probability": "{:.2f}", "start": "{:.3f}", "end": "{:.3f}"}


@click.command()
@click.argument("file", metavar="MODEL", type=FILE)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--out", type=FILE, help="Also write the predictions as CSV.")
@json_option
@click.option("--label", metavar="NAME", help="A table's column that holds classes, and so no samples.")
@sample_options
def predict(file: Path, paths: tuple[Path, ...], out: Path | None, as_json: bool, **reading: Any) -> None:
    """Name new recordings with a model that train wrote.

    Each PATH is a file, a folder or a zip, and needs no labels. Other sample rates are converted to the
    model's. A model that was trained on timed labels gives timed labels, in seconds.
    """
    # pandas would slow down --help.
    from infotiles.frontend.models import read_for

    from ..reports.spreadsheets import csv_pieces

    check_outputs([*paths, file], out=out)
    with collected_warnings() as notes, progress() as announce:
        announce("Reading")
        model = it.load_model(file)
        # Only a lone path is read with the files that go with it, such as those that a labels.csv lists.
        recordings = read_for(model, paths if len(paths) > 1 else paths[0], **reading)
        announce("Naming the recordings")
        found = model.label(recordings)
    if out:
        with replacing(out) as stream:
            stream.writelines(csv_pieces([found]))
    lines = _table(found.head(ROWS_BESIDE_A_FILE) if out else found) + _agreement(found, recordings, model)
    lines += [f"Wrote {len(found):,} row{'s' * (len(found) > 1)} to {out}"] if out else []
    report({"predictions": found.to_dict("records")}, lines, notes, as_json)


def _table(found: "pd.DataFrame") -> list[str]:
    """Words to the left and numbers to the right. pandas would cut long names short."""
    columns = []
    for name, values in found.items():
        cells = [name, *(printable(FORMATS.get(name, "{}").format(value)) for value in values)]
        width = max(map(len, cells))
        columns.append([cell.rjust(width) if name in FORMATS else cell.ljust(width) for cell in cells])
    return ["  ".join(row) for row in zip(*columns, strict=True)]


def _agreement(found: "pd.DataFrame", recordings: "it.Recordings", model: "it.TileClassifier") -> list[str]:
    """Only if the files' own labels are all classes of the model, since folders may have other names."""
    if (
        model.is_timed_
        or recordings.labels is None
        or not {*recordings.labels} <= {*map(str, model.classes_)}
    ):
        return []
    agrees = found.label.astype(str) == recordings.labels
    return [
        f"Agreement with the files' own labels: {agrees.sum():,} of {len(agrees):,} ({agrees.mean():.1%})"
    ]
