"""What the views of tables share: how an uploaded one is read."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import pandas as pd

import infotiles as it

from ..runtime.files import File, content_of
from ..runtime.settings import Text
from ..runtime.steps import Step, call
from ..shell.reader.state import WRITING, UploadState

MAX_MEGABYTES = 50
LABELS_HINT = "Columns whose numbers are only names of classes, such as postcodes."
MISSING = {"Drop their rows": "drop", "Count as a class": "class"}


@dataclass(frozen=True)
class TableReadingState(UploadState):
    reading: ClassVar[tuple[str, ...]] = (*WRITING, "labels")

    labels: Annotated[str, Text("Columns of labels", hint=LABELS_HINT)] = ""

    def read(self, file: File) -> Step[pd.DataFrame]:
        return call(it.read_table, file.name, content=content_of(file), **self.options(*self.reading))
