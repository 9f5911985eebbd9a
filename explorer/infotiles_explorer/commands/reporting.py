"""What every subcommand prints: progress, and a result as words or JSON."""

import json
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import click
from tqdm import tqdm

# Quicker work shows no progress.
PATIENCE_SECONDS = 2.0

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Show on a terminal the stage last announced, and the time so far."""
    finished = threading.Event()
    line = tqdm(
        bar_format="{desc} {elapsed}", delay=PATIENCE_SECONDS, leave=False, disable=None, file=sys.stderr
    )

    def tick() -> None:
        while not finished.wait(0.25):
            line.update()

    clock = threading.Thread(target=tick, daemon=True)
    clock.start()
    try:
        yield lambda stage: line.set_description_str(f"{stage}…", refresh=False)
    finally:
        finished.set()
        clock.join()
        line.close()


def report(
    facts: Mapping[str, Any],
    lines: Sequence[str],
    notes: Sequence[str],
    as_json: bool,
    read: Sequence[str] = (),
) -> None:
    """`read` says how each file was understood."""
    if read:
        facts, lines = {**facts, "read": list(read)}, [*lines, *(f"Read: {each}" for each in read)]
    notes = list(dict.fromkeys(notes))
    if as_json:
        click.echo(json.dumps({**facts, "notes": notes}))
    else:
        click.echo("\n".join([*lines, *(f"Note: {note}" for note in notes)]))


def printable(name: str) -> str:
    return name if name.isprintable() else repr(name)
