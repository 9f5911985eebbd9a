"""The options of `read_signals`, for every command that reads recordings."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import infotiles as it

OPTIONS = [
    click.option("--frame", type=int, metavar="SAMPLES", help="A frame's length.  [default: about 64 ms]"),
    click.option("--hop", type=int, metavar="SAMPLES", help="From one frame to the next.  [default: 10 ms]"),
    click.option("--exclude", multiple=True, metavar="CLASSES", help="Leave out these, such as pau,sil."),
    click.option("--pattern", help="The parts of a file's name, such as '{label}_{speaker}_{take}'."),
    click.option("--label", metavar="NAME", help="The part, column or tier that holds the class."),
    click.option("--group", metavar="NAME", help="What folds keep together.  [default: the recording]"),
    click.option("--sample-rate", type=float, metavar="HZ", help="The rate of files that state none."),
    click.option("--resample", type=float, metavar="HZ", help="Convert all recordings to this rate."),
    click.option("--variable", metavar="NAME", help="The signal in .mat and .npz files."),
]


def signal_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(OPTIONS):
        command = option(command)
    return command


def read(path: Path, options: dict[str, Any]) -> it.Signals:
    signals = it.read_signals(path, **options | {"exclude": ()})
    return signals.without([name for text in options["exclude"] for name in classes_in(text, signals)])


def classes_in(text: str, signals: it.Signals) -> list[str]:
    """The classes in a comma list. The longest run of pieces that names a class is taken as one."""
    known, pieces, names = set(map(str, set(signals.labels))), text.split(","), []
    while pieces:
        runs = (count for count in range(len(pieces), 1, -1) if ",".join(pieces[:count]).strip() in known)
        count = next(runs, 1)
        names.append(",".join(pieces[:count]).strip())
        del pieces[:count]
    return [name for name in names if name]
