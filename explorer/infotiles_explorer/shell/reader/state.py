"""The part of a view's state that holds an upload, and the options with which it is read."""

from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, ClassVar, Self

import infotiles as it

from ...runtime.files import File
from ...runtime.settings import Choice, Text

AUTO = {"From the file": "auto"}
WRITING = ("header", "separator", "decimal", "dayfirst", "na", "sheet", "encoding")
DECIMALS = {**AUTO, "Point": ".", "Comma": ","}
DATES = {**AUTO, "Day first": "true", "Month first": "false"}
HINTS = {
    "header": "The number of the line that names the columns. Lines above it are skipped.",
    "separator": "The character that stands between two cells.",
    "decimal": "Whether one and a half is written 1.5 or 1,5.",
    "dayfirst": "Whether 03/04 is the third of April or the fourth of March.",
    "na": "Words or numbers that stand for no value, such as -999, with commas between them.",
    "sheet": "A workbook's sheet, by its name or number, or one table of a zip.",
    "encoding": "How the text was saved. Set it if accented letters look wrong.",
}
# Options that are typed as text, and that the library takes in another form.
NUMBERS = {"header": 1, "sample_rate": 8000, "resample": 8000, "frame": 256, "hop": 64}
LISTS = {"na", "labels", "channels"}


@dataclass(frozen=True)
class UploadState:
    """An option's field has the name that the library's messages use, and its label holds that word."""

    upload_choice: ClassVar[tuple[str, str]] = ("data", "upload")
    """The field that chooses the data, and its value for an upload."""
    reading: ClassVar[tuple[str, ...]] = WRITING
    """The options that belong to one upload. Their controls stand beside its preview."""

    files: tuple[File, ...] = ()
    header: Annotated[str, Text("Header line, 0 if none", hint=HINTS["header"])] = ""
    separator: Annotated[str, Text("Separator, as ; or tab", hint=HINTS["separator"])] = ""
    decimal: Annotated[str, Choice("Decimal mark", DECIMALS, hint=HINTS["decimal"])] = "auto"
    dayfirst: Annotated[str, Choice("Dates (dayfirst)", DATES, hint=HINTS["dayfirst"])] = "auto"
    na: Annotated[str, Text("Words for missing (na)", hint=HINTS["na"])] = ""
    sheet: Annotated[str, Text("Sheet", hint=HINTS["sheet"])] = ""
    encoding: Annotated[str, Text("Encoding, as cp1252", hint=HINTS["encoding"])] = ""

    @property
    def uses_upload(self) -> bool:
        name, value = self.upload_choice
        return getattr(self, name) == value

    def for_new_data(self) -> Self:
        """Without the choices that were made on the last data, such as columns and where players stand."""
        return self

    def with_upload(self, files: tuple[File, ...], read_as: Self) -> Self:
        """Showing these files, under the options of another state."""
        changes: dict[str, Any] = {name: getattr(read_as, name) for name in self.reading}
        name, value = self.upload_choice
        return replace(self, files=files, **changes | {name: value})

    def options(self, *names: str) -> dict[str, Any]:
        """Those that are set, as the library takes them."""
        usual = {field.name: field.default for field in fields(self)}
        given = {
            name: _option(name, value) for name in names if (value := getattr(self, name)) != usual[name]
        }
        return {name: value for name, value in given.items() if value not in ("", [])}


def _option(name: str, value: Any) -> Any:
    if not isinstance(value, str) or (name == "separator" and len(value) == 1):
        return value
    text = value.strip()
    if name == "dayfirst":
        return text == "true"
    if name in LISTS:
        # Semicolons let a word hold a comma.
        return [word.strip() for word in text.split(";" if ";" in text else ",") if word.strip()]
    if not text or name not in NUMBERS:
        return text
    try:
        number = float(text.lower().removesuffix("hz"))
    except ValueError as error:
        problem = f"{name} must be a plain number, such as {NUMBERS[name]}, not “{text[:40]}”"
        raise it.InputError(problem) from error
    return int(number) if number.is_integer() else number
