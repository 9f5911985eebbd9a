"""What the views of labelled recordings share: uploads, the operator's own data, and how they are read.

Any view that takes tables or signals gets its upload, preview and options from `shell.reader`: its state is
an `UploadState`, and its `reader` a `Reader`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Self, TypeVar

import infotiles as it

from ..runtime.files import File, contents_of
from ..runtime.settings import Choice, Switch, Text
from ..runtime.state import Schema
from ..runtime.steps import Step, call
from ..shell.reader.reader import Reader
from ..shell.reader.state import AUTO, WRITING, UploadState
from ..shell.view import View

MAX_MEGABYTES = 200
OWN_SOURCES = {"Your upload": "upload", "Your voice": "record"}
NAMING = ("pattern", "label", "group")
LOGGING = ("rows", "time", "time_unit", "channels")
CONVERTING = ("sample_rate", "resample", "mono", "variable")
READING = (*NAMING, *LOGGING, *CONVERTING, *WRITING)
FRAMING = ("frame", "hop")
ROWS = {**AUTO, "A whole signal each": "signals", "One sample each": "samples"}
TIME_UNITS = {
    **AUTO,
    **{"Seconds": "s", "Milliseconds": "ms", "Microseconds": "us", "100 ns": "100ns", "Nanoseconds": "ns"},
    "Samples": "samples",
}
NO_UPLOAD = "Upload recordings: several files, or a zip. A link holds the settings, but never the files"

Value = TypeVar("Value")


@dataclass(frozen=True)
class ReadingState(UploadState):
    """A view's own state adds the choices of `data`."""

    reading: ClassVar[tuple[str, ...]] = (*READING, *FRAMING)

    data: str = "upload"
    recorded: tuple[File, ...] = ()
    served: Step[Any] | None = None
    """The operator's own recordings."""

    pattern: Annotated[str, Text("Pattern of the names")] = ""
    label: Annotated[str, Text("Label: a part or column")] = ""
    group: Annotated[str, Text("Group: a part or column")] = ""
    exclude: Annotated[str, Text("Classes to leave out")] = ""
    rows: Annotated[str, Choice("What the rows hold", ROWS)] = "auto"
    time: Annotated[str, Text("Time column")] = ""
    time_unit: Annotated[str, Choice("Time unit", TIME_UNITS)] = "auto"
    channels: Annotated[str, Text("Channels to read")] = ""
    variable: Annotated[str, Text("Variable (.mat, .npz)")] = ""
    frame: Annotated[str, Text("Frame (samples)")] = ""
    hop: Annotated[str, Text("Hop (samples)")] = ""
    sample_rate: Annotated[str, Text("Sample rate (Hz)")] = ""
    resample: Annotated[str, Text("Resample to (Hz)")] = ""
    mono: Annotated[bool, Switch("Average the channels (mono)")] = False

    def for_new_data(self) -> Self:
        return replace(self, exclude="")

    def with_recorded(self, files: tuple[File, ...]) -> Self:
        return replace(self.for_new_data(), data="record", recorded=files)

    def read_upload(self, reader: Callable[..., Value], **options: Any) -> Step[Value]:
        if not self.files:
            raise it.InputError(NO_UPLOAD)
        return call(reader, contents_of(self.files), **self.options(*READING), **options)


State = TypeVar("State", bound=ReadingState)


def reader_of_recordings(
    view: View[State, Any],
    source: Callable[[State], Step[Any]],
    arranged: Callable[[State], State] = lambda state: state,
) -> Reader[State]:
    return Reader(
        view, "Upload recordings", MAX_MEGABYTES, lambda state: [source(state)], True, NAMING, arranged
    )


def serving(
    defaults: State, served: Mapping[str, it.Signals], read: Callable[[str, it.Signals], Step[Any]]
) -> Schema[State]:
    """The operator's own recordings, if there are any, come first among the data."""
    usual = Schema(defaults)
    if not served:
        return usual
    (name, signals), sources = next(iter(served.items())), usual.settings["data"]
    assert isinstance(sources, Choice)
    data = Choice(sources.label, {f"Yours: {name}": "own", **sources.options})
    return Schema(replace(defaults, data="own", served=read(name, signals)), data=data)
