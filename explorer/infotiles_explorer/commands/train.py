"""infotiles train"""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

import infotiles as it
from infotiles.frontend.runtime import collected_warnings, replacing

from .cluster import executor_at, scheduler_option
from .options import FILE, count_or, output_file
from .reporting import json_option, printable, progress, report
from .signals import check_outputs, flags_for_more, reading_options, testing_options

TILES_LISTED = 8
CLASSES_LISTED = 50


@click.command(context_settings={"show_default": True})
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--out", type=FILE, help="The model's file.  [default: NAME-model.json]")
@click.option("--report", "page", type=FILE, help="Also write a report, as one HTML page.")
@click.option("--tiles", **count_or("cv"), help="How many; cv lets the folds choose.")
@click.option("--loudness", is_flag=True, help="Let a sound's gain, and the silence around it, count.")
@testing_options
@scheduler_option
@json_option
@reading_options("whole recordings, unless they are long or timed", "half a frame; a quarter if timed")
def train(
    path: Path,
    out: Path | None,
    page: Path | None,
    tiles: int | str,
    loudness: bool,
    folds: int,
    shuffle: bool,
    seed: int,
    scheduler: str | None,
    as_json: bool,
    frame: int | None,
    hop: int | None,
    **reading: Any,
) -> None:
    """Train a model of named tiles on labelled recordings, test it, and write it for predict.

    PATH is a folder, a zip or a file. With --shuffle, only the files that you name are written.
    """
    # pandas would slow down --help.
    from ..reports.recordings import read_whole
    from ..reports.tile_page import report_page
    from ..reports.tiles import notes_of, recordings_in_words

    out = output_file(path, out, None if shuffle else "model.json")
    check_outputs([path], out=out, report=page)
    notes = ["the labels were shuffled"] if shuffle else []
    # The study keeps every warning in its notes.
    with (
        executor_at(scheduler, "nothing was written") as executor,
        collected_warnings(),
        progress() as announce,
    ):
        announce("Reading")
        recordings = read_whole(path, **reading)
        study = it.TileStudy(
            recordings.shuffled(seed) if shuffle else recordings,
            tiles,
            cv=folds,
            loudness=loudness,
            frame=frame,
            hop=hop,
            executor=executor,
            progress=lambda stage, share: announce(f"{stage}: {share:.0%}"),
        )
    if shuffle and study.accuracy.unit == "stretch":
        raise it.InputError("most classes lie in one recording, so --shuffle would only rename them")
    if page:
        with replacing(page) as stream:
            stream.write(report_page(study, f"Tiles of {path.resolve().name}", notes))
    if out:
        study.model.save(out)

    written = {name: str(file) for name, file in {"model": out, "report": page}.items() if file}
    lines = [
        recordings_in_words(recordings),
        *_findings(study),
        *(f"Wrote the {what} to {file}" for what, file in written.items()),
    ]
    report(_facts(study) | {"files": written}, lines, [*notes_of(study), *notes], as_json)
    if out and not shuffle and not as_json:
        words = ["infotiles", "predict", str(out), "NEW-RECORDINGS", *flags_for_more(reading)]
        click.echo(f"Next: {shlex.join(words)}")


def _facts(study: "it.TileStudy") -> dict[str, Any]:
    from ..reports.tiles import beats_chance

    found, model, recordings = study.accuracy, study.model, study.recordings
    return {
        "accuracy": found.accuracy,
        "baseline": study.baseline,
        "chance": found.chance,
        "beats_chance": beats_chance(found),
        "unit": found.unit,
        "count": found.count,
        "folds": study.folds,
        "classes": model.classes_.tolist(),
        "confusion": found.confusion.to_numpy().tolist(),
        "tiles": [asdict(tile) for tile in model.tiles_],
        "layout": recordings.layout,
        "recordings": len(recordings),
        "groups": len(set(recordings.groups)),
        "channels": model.n_channels_,
        "sample_rate": model.sample_rate_,
        "frame": model.frame_,
        "hop": model.hop_,
    }


def _findings(study: "it.TileStudy") -> list[str]:
    from ..reports.tiles import accuracy_in_words, held_out_in_words, sides_in_words, some_of, verdict

    classes, tiles = study.model.classes_.tolist(), study.to_frame()
    first = tiles[["tile", "higher", "lower"]].head(TILES_LISTED).to_numpy()
    lines = [
        f"Classes: {len(classes):,} ({some_of(classes, CLASSES_LISTED)})",
        f"Tiles: {len(tiles)}{f', of which the first {len(first)} are' if len(first) < len(tiles) else ''}",
        *(f"  {name}: {sides_in_words(higher, lower, 3)}" for name, higher, lower in first),
        f"Accuracy: {accuracy_in_words(study)}",
        held_out_in_words(study),
        verdict(study),
    ]
    return [printable(line) for line in lines]
