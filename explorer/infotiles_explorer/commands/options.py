"""Options that several commands share."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import click

import infotiles as it

FILE = click.Path(path_type=Path, dir_okay=False)


def count_or(word: str) -> Any:
    def parsed(_context: click.Context, _option: click.Parameter, text: str) -> int | str:
        if text.lower() != word and not (text.isdecimal() and len(text) < 9):
            raise click.BadParameter(f"{text!r} is neither a whole number nor {word!r}")
        return int(text) if text.isdecimal() else word

    return {"default": word, "callback": parsed, "metavar": f"N|{word}"}


def output_file(path: Path, named: Path | None, ending: str | None) -> Path | None:
    """Where to write, checked before the work begins."""
    source = path.expanduser().resolve()
    if named is None:
        if ending is None:
            return None
        # Inside the folder of recordings, the table would be read as one of them the next time.
        folder = source.parent if Path.cwd().is_relative_to(source) else Path()
        named = folder / f"{source.name if source.is_dir() else source.stem}-{ending}"
    check_output(named, [source])
    return named


def check_output(named: Path, inputs: Iterable[Path]) -> None:
    """Refuse a file that cannot be written, or that would take the place of an input."""
    try:
        given = named.expanduser()
        target = given.resolve()
        if target.exists():
            # A link among the inputs may lead out of their folder.
            places = target, given.parent.resolve() / given.name
            for source in (each.expanduser().resolve() for each in inputs):
                if source.exists() and (
                    target.samefile(source) or any(place.is_relative_to(source) for place in places)
                ):
                    raise it.InputError(
                        f"{named} is part of the input, and would be overwritten; name another file"
                    )
            if not target.is_file():
                raise it.InputError(f"cannot write {named}: it is not an ordinary file")
    except (OSError, RuntimeError) as error:
        raise it.InputError(f"cannot write {named}: {getattr(error, 'strerror', error)}") from error
    try:
        TemporaryFile(dir=target.parent).close()
    except OSError as error:
        raise it.InputError(f"cannot write {named}: its folder is missing or read-only") from error


def no_picture(option: str, written: str = "data") -> str:
    """Why a file of this option cannot be a picture."""
    return (
        f"--{option} writes {written}. For an SVG, point at a plot in the explorer, and press its SVG button"
    )


def with_options(options: Sequence[Any]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    def decorated(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            command = option(command)
        return command

    return decorated
