"""What the commands that read recordings have in common."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import click

import infotiles as it

from ..reports.formats import refuse_picture
from .options import check_output, no_picture, with_options
from .tables import READING_OPTIONS

# How a table is written. The last of those options, --labels, is of no use here, and too like --label.
FORM_OPTIONS = READING_OPTIONS[:-1]
FORM_NAMES = ("sheet", "encoding", "separator", "decimal", "header", "na")
CLASS_OPTIONS = [
    click.option("--exclude", multiple=True, metavar="CLASSES", help="Leave out these, such as pau,sil."),
    click.option("--pattern", help="The parts of a file's name, such as '{label}_{speaker}_{take}'."),
    click.option("--label", metavar="NAME", help="The part, column or tier that holds the class."),
    click.option("--group", metavar="NAME", help="What folds keep together.  [default: the recording]"),
]
SAMPLE_OPTIONS = [
    click.option("--sample-rate", type=float, metavar="HZ", help="The rate of files that state none."),
    click.option("--resample", type=float, metavar="HZ", help="Convert all recordings to this rate."),
    click.option("--variable", metavar="NAME", help="The signal in .mat and .npz files."),
    # None, so that it is told from an option that was given, as the others are.
    click.option("--mono", is_flag=True, default=None, help="Average the channels of each recording."),
    click.option("--channels", multiple=True, metavar="NAMES", help="Read only these, by name or number."),
    click.option(
        "--rows", type=click.Choice(["signals", "samples"], False), help="What each row of a table holds."
    ),
    click.option("--time", metavar="COLUMN", help="The times of a log with one sample a row."),
    click.option(
        "--time-unit",
        type=click.Choice(["s", "ms", "us", "100ns", "ns", "samples"], False),
        help="Of the times in a log or a label file.",
    ),
    *FORM_OPTIONS,
]
TESTING_OPTIONS = [
    click.option("--folds", type=click.IntRange(2, 100), default=5, help="Of the cross-validation."),
    click.option(
        "--shuffle", is_flag=True, help="A check: shuffled labels should score no more than chance."
    ),
    click.option("--seed", type=click.IntRange(0), default=0, help="Of the shuffle."),
]


def reading_options(frame: str, hop: str) -> Any:
    """The options of `read_signals`. `frame` and `hop` are the command's defaults, in words."""
    framing = [
        click.option("--frame", type=int, metavar="SAMPLES", help=f"A frame's length.  [default: {frame}]"),
        click.option(
            "--hop", type=int, metavar="SAMPLES", help=f"From one frame to the next.  [default: {hop}]"
        ),
    ]
    return with_options([*framing, *CLASS_OPTIONS, *SAMPLE_OPTIONS])


signal_options = reading_options("about 64 ms", "10 ms")
sample_options = with_options(SAMPLE_OPTIONS)
testing_options = with_options(TESTING_OPTIONS)


def flags_for_more(reading: dict[str, Any]) -> list[str]:
    """The flags among `reading` that new files of the same kind will need too."""
    words = []
    for name in ("variable", "channels", "rows", "time", "time_unit", *FORM_NAMES):
        values = reading[name] if isinstance(reading[name], tuple) else [reading[name]]
        flag = f"--{name.replace('_', '-')}"
        words += [word for value in values if value is not None for word in (flag, str(value))]
    words += ["--sample-rate", f"{reading['sample_rate']:.10g}"] if reading["sample_rate"] else []
    words += {True: ["--dayfirst"], False: ["--monthfirst"], None: []}[reading["dayfirst"]]
    return words + ["--mono"] * bool(reading["mono"])


def check_outputs(paths: Sequence[Path], **outputs: Path | None) -> None:
    """Before the work begins. The recordings come first in `paths`. `outputs` go by their options' names."""
    from infotiles.frontend.recordings import companions  # pandas would slow down --help.

    named = {option: file for option, file in outputs.items() if file}
    for option, file in named.items():
        refuse_picture(file, no_picture(option, "a page of HTML" if option == "report" else "data"))
        check_output(file, [*paths, *companions(paths[0].expanduser())])
    for first, second in combinations(named, 2):
        if named[first].expanduser().resolve() == named[second].expanduser().resolve():
            raise it.InputError(f"--{first} and --{second} name the same file")
