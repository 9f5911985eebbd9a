"""infotiles site and infotiles key"""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

import infotiles as it

from .reporting import PATIENCE_SECONDS, json_option, report
from .signals import signal_options

lessons_option = click.option(
    "--lessons",
    type=click.Path(path_type=Path, exists=True, file_okay=False),
    help="A folder of your own lessons.  [default: the one that INFOTILES_LESSONS names]",
)


@click.command()
@click.argument("folder", type=click.Path(path_type=Path, file_okay=False))
@lessons_option
@click.option("--data", type=click.Path(path_type=Path), help="Recordings for steps that ask for data=own.")
@signal_options
@json_option
def site(folder: Path, lessons: Path | None, data: Path | None, as_json: bool, **reading: Any) -> None:
    """Write the course as static pages, for any web host or a disk.

    FOLDER must be new or empty, or hold an earlier site, which is replaced.
    """
    from infotiles.frontend.runtime import collected_warnings  # These would slow down --help.

    from ..course.catalogue import Course
    from ..course.site import write_site
    from ..reports.recordings import read

    if not data and (given := [name for name, value in reading.items() if value not in (None, ())]):
        raise it.InputError(f"--{given[0].replace('_', '-')} goes with --data")
    served = {data.resolve().name: read(data, **reading)} if data else {}
    bar = partial(tqdm, unit="picture", delay=PATIENCE_SECONDS, leave=False, disable=None, file=sys.stderr)
    # Many steps show a method at its worst, of which the library warns.
    with collected_warnings():
        written = write_site(folder.expanduser(), Course(served, lessons), bar)
    start = folder / "index.html"
    facts = {
        "index": str(start),
        "lessons": written.lessons,
        "pictures": written.snapshots,
        "bytes": written.size,
    }
    line = f"Wrote {len(written.lessons)} lessons, {written.size / 1e6:.1f} MB in all. Open {start}"
    report(facts, [line], written.notes, as_json)


@click.command()
@click.argument("number", metavar="SET", type=int)
@json_option
def key(number: int, as_json: bool) -> None:
    """Print the teacher's key to one SET of the course's exercises, as Markdown."""
    from ..course.exercises import EXERCISES, SETS, exercises

    if not 1 <= number <= SETS:
        raise it.InputError(f"SET must be from 1 to {SETS}, not {number}")
    lines = []
    facts: dict[str, list[dict[str, Any]]] = {}
    for name in EXERCISES:
        lesson = exercises(name, number)
        lines.append(f"# {lesson.title}, set {number}\n")
        facts[name] = []
        for place, step in enumerate(lesson.steps, 1):
            assert step.quantity
            value, tolerance, unit = step.quantity
            asked, result = (
                f"{step.text}\n\n{step.question}".strip(),
                f"{value:g} ± {tolerance:g} {unit}".strip(),
            )
            lines.append(f"## {place}. {step.title}\n\n{asked}\n\n**{result}.** {step.answer}\n")
            facts[name].append({"question": asked, **step.quantity._asdict(), "working": step.answer})
    report({"set": number, **facts}, lines, [], as_json)
