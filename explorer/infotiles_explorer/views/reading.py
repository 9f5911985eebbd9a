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
HINTS = {
    "pattern": "The parts of a file's name, as in {label}_{speaker}_{take}.",
    "label": "The part of the name, the column or the tier that holds the class.",
    "group": "What must never be both trained and tested on, such as a speaker or a machine.",
    "exclude": "Classes that are not to be used, such as pauses, with commas between them.",
    "rows": "A row of a table can be a whole signal, or one moment of a log.",
    "time": "The column that holds a log's times.",
    "time_unit": "The unit of the times in a log or a file of labels.",
    "channels": "The names or numbers of the channels to keep, with commas between them.",
    "variable": "The array that holds the signal, where a file has several.",
    "frame": "The length of the pieces that are told apart. Longer ones show narrower bands.",
    "hop": "The distance from the start of one frame to the start of the next.",
    "sample_rate": "Samples in a second, for files that do not state it.",
    "resample": "Convert all recordings to this rate first.",
    "mono": "Mix each recording's channels into one.",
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

    pattern: Annotated[str, Text("Pattern of the names", hint=HINTS["pattern"])] = ""
    label: Annotated[str, Text("Label: a part or column", hint=HINTS["label"])] = ""
    group: Annotated[str, Text("Group: a part or column", hint=HINTS["group"])] = ""
    exclude: Annotated[str, Text("Classes to leave out", hint=HINTS["exclude"])] = ""
    rows: Annotated[str, Choice("What the rows hold", ROWS, hint=HINTS["rows"])] = "auto"
    time: Annotated[str, Text("Time column", hint=HINTS["time"])] = ""
    time_unit: Annotated[str, Choice("Time unit", TIME_UNITS, hint=HINTS["time_unit"])] = "auto"
    channels: Annotated[str, Text("Channels to read", hint=HINTS["channels"])] = ""
    variable: Annotated[str, Text("Variable (.mat, .npz)", hint=HINTS["variable"])] = ""
    frame: Annotated[str, Text("Frame (samples)", hint=HINTS["frame"])] = ""
    hop: Annotated[str, Text("Hop (samples)", hint=HINTS["hop"])] = ""
    sample_rate: Annotated[str, Text("Sample rate (Hz)", hint=HINTS["sample_rate"])] = ""
    resample: Annotated[str, Text("Resample to (Hz)", hint=HINTS["resample"])] = ""
    mono: Annotated[bool, Switch("Average the channels (mono)", hint=HINTS["mono"])] = False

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
