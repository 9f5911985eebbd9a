"""What every reader of signals gives, and the limits that they share."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..._support.checks import number_between, one_of, several
from ..._support.errors import InputError, listed, warn
from ..._support.hosting import claim_memory
from ...containers.recordings import MAX_RATE, Segments

MAX_UPLOADED_SAMPLES = 250 * 10**6
MAX_RECORDINGS = 1_000_000
MAX_CHANNELS = 512
# NumPy gives every label the room of the longest.
LONGEST_FIXED_LABEL = 32
SHORTEST_SIGNAL = 4
# More channels than this may well be separate signals.
USUAL_CHANNELS = 16
# EDF and BDF files, and the headers of WFDB records.
BIOSIGNAL_SUFFIXES = (".edf", ".bdf", ".hea")
# Names of columns and variables, as `key` writes them. Those of labels are in order of preference.
LABEL_NAMES = (
    "label",
    "labels",
    "class",
    "classlabel",
    "classname",
    "category",
    "target",
    "targets",
    "y",
    "classes",
)
ROWS = ("signals", "samples")
SECONDS_IN = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "100ns": 1e-7, "ns": 1e-9}
TABLE_OPTIONS = ("sheet", "encoding", "separator", "decimal", "header", "dayfirst", "na")
RATE_NAME = re.compile(r"(fs|sr|srate|sfreq|rate|sampl(e|ing)(rate|freq|frequency))(in)?(?P<kilo>k)?(hz)?")


@dataclass(eq=False, slots=True)
class Recording:
    name: str
    samples: np.ndarray
    """Shape (channels, time)."""
    rate: float | None = None
    facts: dict[str, str] = field(default_factory=dict)
    """What `label` and `group` may name: columns, variables, parts of the file's name."""
    label: str | None = None
    segments: Segments | None = None
    is_row: bool = False
    """A row of a table is one frame, unless the user asks for another length."""
    understood: str = ""
    """How the file was read, where there was a choice: a phrase for the layout's line."""
    channels: list[tuple[str, str]] | None = None
    """Each channel's name and unit, if the file names them."""
    is_rate_measured: bool = False
    """Whether the rate comes from the samples' times, and so is only approximate."""
    origin: str = ""
    """Of a log or a biosignal, which may come in parts: what folds keep together unless the user says."""
    load: Callable[[], np.ndarray] | None = None
    """Reads the samples again, if they were let go. `samples` then keeps only their shape."""


@dataclass(frozen=True, slots=True)
class Expected:
    """What a model takes. Each part that is known settles what a file leaves open."""

    channels: int | None = None
    length: int | None = None
    rate: float | None = None


@dataclass(slots=True)
class Request:
    """What the reader of a file must know of the user's wishes, and of the other files."""

    label: str | None = None
    group: str | None = None
    variable: str | None = None
    pattern: str | None = None
    sample_rate: float | None = None
    rows: str | None = None
    time: str | None = None
    time_unit: str | None = None
    channels: str | Collection[str] = ()
    table: Mapping[str, Any] = field(default_factory=dict)
    """Options of `read_table`."""
    needs_labels: bool = True
    is_alone: bool = False
    """Whether the file is the whole set, or one of its splits, so that only its own contents can label it."""
    is_sorted: bool = False
    """Whether a folder, a list of files or a pattern may give the file its class."""
    expected: Expected = Expected()

    def __post_init__(self) -> None:
        if self.sample_rate is not None:
            self.sample_rate = number_between("sample_rate", self.sample_rate, 0, MAX_RATE)
        self.label, self.group, self.variable, self.time = (
            None if name in (None, "") else str(name)
            for name in (self.label, self.group, self.variable, self.time)
        )
        self.channels = tuple(str(name) for name in several(self.channels) if name not in (None, ""))
        if self.rows is not None:
            one_of("rows", self.rows, ROWS)
        if self.time_unit is not None:
            one_of("time_unit", self.time_unit, (*SECONDS_IN, "samples"))
        if unknown := self.table.keys() - TABLE_OPTIONS:
            raise TypeError(f"unexpected keyword argument {listed(unknown)}")

    def columns(self) -> list[str]:
        """The user's label comes first, then any other columns that are asked for."""
        label, group = self.label or "", self.group or ""
        return [*label.split("+"), *group.split("+"), label, group]

    def holds_rows(self, fits_rows: bool, guess: bool) -> bool:
        """Whether a table holds one signal a row, and not the channels of one recording."""
        if self.rows:
            return self.rows == "signals"
        channels = self.expected.channels
        return guess if channels is None else channels == 1 and (fits_rows or guess)

    def chosen(self, names: list[str], where: str) -> list[int]:
        """The places of the wanted channels, by name or else by number from 1. Each may be a comma list."""
        numbers = {str(at + 1): at for at in range(len(names))}
        known = numbers | {name.casefold(): at for at, name in enumerate(names)}
        known |= {name: at for at, name in enumerate(names)}
        places = []
        for text in self.channels:
            for name in [text] if text.casefold() in known or text in known else text.split(","):
                if (at := known.get(name.strip(), known.get(name.strip().casefold()))) is None:
                    raise InputError(f"{where} has no channel {name!r}; it has {listed(names, 40)}")
                places.append(at)
        return list(dict.fromkeys(places))

    def require_channels(self, count: int, name: str, advice: str) -> None:
        """Of a table that was read as one recording, which may be the real fault."""
        if (wanted := self.expected.channels) not in (None, count):
            mono = "; to average them, set mono" if wanted == 1 else ""
            raise InputError(
                f"{name} was read as one recording of {count:,} channel{'s' * (count > 1)}, but the model "
                f"takes {wanted}{mono}; {advice}"
            )


class SampleBudget:
    """How many more samples may be held. Readers ask before they unpack."""

    def __init__(self, samples: int, is_upload: bool = False) -> None:
        self.limit = self.left = samples
        self.is_upload = is_upload
        self.held_bytes = 0

    def require(self, samples: int, name: str) -> None:
        if samples > self.left:
            raise InputError(f"with {name}, the signals pass the limit of {self.limit:,} samples")

    def spend(self, samples: int, name: str, itemsize: int = 8) -> None:
        self.require(samples, name)
        self.left -= samples
        self.held_bytes += itemsize * samples
        claim_memory(
            self.held_bytes, f"with {name}, the samples", "use fewer or shorter recordings, or a lower rate"
        )

    def release(self, samples: int) -> None:
        """An upload's limit bounds a server's work as well as its memory, so nothing is given back to it."""
        self.left += 0 if self.is_upload else samples
        self.held_bytes = max(0, self.held_bytes - 8 * samples)


@contextmanager
def optional_unless(needs_labels: bool) -> Iterator[None]:
    """Where labels are not needed, a fault in them is only a warning."""
    try:
        yield
    except InputError as error:
        if needs_labels:
            raise
        warn(f"ignored the labels: {error}")


def key(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def stated_rate(name: str, value: object, where: str) -> float | None:
    """The rate in Hz, if `name` is that of a sample rate."""
    if not (found := RATE_NAME.fullmatch(key(name.rpartition(".")[2]))):
        return None
    if not isinstance(value, int | float | np.integer | np.floating) or not 0 < value < MAX_RATE:
        raise InputError(f"{where}: {name} must be a plain number above 0, not {str(value)[:40]!r}")
    return float(value) * (1000 if found["kilo"] else 1)


def rate_names(names: Iterable[str], request: Request) -> list[str]:
    """Those that state the sample rate. A bare `rate` may be that of anything, so it yields to any other."""
    plain = {name: key(name.rpartition(".")[2]) for name in names}
    fitting = [name for name in plain if RATE_NAME.fullmatch(plain[name])]
    sure = [name for name in fitting if not plain[name].startswith("rate")]
    return sure or ([] if request.sample_rate else fitting)


def as_floats(values: np.ndarray, name: str) -> np.ndarray:
    """In the smallest precision that loses nothing."""
    if values.dtype.kind not in "biuf":
        raise InputError(f"{name} must hold real numbers, not {values.dtype.name}")
    with np.errstate(all="ignore"):
        return values.astype(np.float32 if np.can_cast(values.dtype, np.float32) else np.float64, copy=False)


def finite(samples: np.ndarray, name: str) -> np.ndarray:
    if not samples.size:
        raise InputError(f"{name} is empty")
    if len(samples) > MAX_CHANNELS:
        raise InputError(f"{name} has {len(samples):,} channels; the limit is {MAX_CHANNELS}")
    if not (np.isfinite(samples.min()) and np.isfinite(samples.max())):
        at = np.isfinite(samples).all(axis=0).argmin() + 1
        raise InputError(f"{name}: sample {at:,} is missing, a NaN or infinite")
    return samples


def row(
    name: str, samples: np.ndarray, facts: dict[str, str], label: str | None, rate: float | None = None
) -> Recording:
    """One of the signals in a table or an array, without the NaNs that pad its end."""
    if samples.size and np.isnan(samples[:, -1]).any():
        present = ~np.isnan(samples)
        ends = np.where(present.any(axis=1), samples.shape[1] - present[:, ::-1].argmax(axis=1), 0)
        samples = np.where(np.arange(samples.shape[1]) < ends[:, None], samples, 0)[:, : ends.max()]
    return Recording(name, finite(samples, name), rate, facts, label, is_row=True)


def label_array(labels: list[str]) -> np.ndarray:
    return np.array(labels, str if max(map(len, labels), default=0) <= LONGEST_FIXED_LABEL else object)


def common_rate(recordings: list[Recording]) -> float | None:
    rates = [f"{each.rate:.10g} Hz" if each.rate else "none" for each in recordings]
    _require_alike(recordings, rates, "sample rates", "set resample to the rate that you want")
    return recordings[0].rate


def common_channels(recordings: list[Recording]) -> int:
    counts = [str(len(each.samples)) for each in recordings]
    _require_alike(recordings, counts, "numbers of channels", "set mono to average each one's channels")
    return len(recordings[0].samples)


def _require_alike(recordings: list[Recording], values: list[str], what: str, advice: str) -> None:
    names = defaultdict(list)
    for recording, value in zip(recordings, values, strict=True):
        names[value].append(recording.name)
    if len(names) > 1:
        kinds = [f"{value} in {listed(own, 3)}" for value, own in names.items()]
        raise InputError(f"the recordings have different {what}: {'; '.join(kinds[:8])}; {advice}")


def require_few(count: int, name: str) -> None:
    if count > MAX_RECORDINGS:
        raise InputError(f"with {name}, there are more signals than the limit of {MAX_RECORDINGS:,}")
