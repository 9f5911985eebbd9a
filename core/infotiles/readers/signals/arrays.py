"""Signals in NumPy and MATLAB files."""

import re
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

import numpy as np
import pandas as pd

from ..._support.errors import InputError, listed, warn
from ..._support.hosting import claim_memory
from ..files import Entry, members
from ..tables.values import tidy
from .columns import is_stepwise
from .logs import read_log
from .matlab import read_matlab
from .orientation import require_signals
from .recordings import (
    LABEL_NAMES,
    MAX_CHANNELS,
    SHORTEST_SIGNAL,
    USUAL_CHANNELS,
    Recording,
    Request,
    SampleBudget,
    as_floats,
    finite,
    key,
    rate_names,
    require_few,
    row,
    stated_rate,
)

SUFFIXES = (".npy", ".npz", ".mat")
SIGNAL_NAMES = ("x", "signals", "signal", "data", "samples", "frames")
TIME_NAMES = ("t", "time", "times", "timestamp", "timestamps")
SPLIT = re.compile(r"train(?:ing)?|test(?:ing)?|val(?:id(?:ation)?)?")
BYTES_PER_SAMPLE = 4

Variables = dict[str, np.ndarray]


def read_variables(file: Entry, budget: SampleBudget) -> Variables:
    """The arrays in a file, by name. That of a `.npy` file is named after it."""
    most = BYTES_PER_SAMPLE * budget.left
    try:
        if file.suffix == ".mat":
            found = {name: _array(value) for name, value in read_matlab(file.read(), file.name, most).items()}
        else:
            parts = (
                [file] if file.suffix == ".npy" else [part for part in members(file) if part.suffix == ".npy"]
            )
            budget.require(sum(part.size for part in parts) // BYTES_PER_SAMPLE, file.name)
            claim_memory(
                2 * sum(part.size for part in parts), f"unpacking {file.name}", "save fewer signals in it"
            )
            found = {part.path.stem: _read_npy(part, file.name) for part in parts}
    except InputError:
        raise
    # NumPy and SciPy answer a damaged file with a dozen kinds of exception.
    except Exception as error:
        raise InputError(f"{file.name} is empty, truncated or not a {file.suffix} file") from error
    for values in found.values():
        cells = values.flat if values.dtype == object else [values]
        budget.spend(sum(getattr(cell, "size", 1) for cell in cells), file.name)
    return found


def _read_npy(part: Entry, name: str) -> np.ndarray:
    with part.open() as stream:
        try:
            values = np.lib.format.read_array(stream, allow_pickle=False)
        except ValueError as error:
            if "Object arrays" in str(error):
                raise InputError(
                    f"{name} holds pickled objects, which are unsafe to load; save labels with "
                    "astype(str), and pad unequal signals with NaN"
                ) from error
            raise
    if not values.itemsize:
        raise ValueError("items of no size")
    return values


def _array(value: Any) -> np.ndarray:
    return np.fromiter(value, object) if isinstance(value, list) else np.asarray(value)


def is_bundle(files: list[Entry]) -> bool:
    """Whether the files are the variables of one set, as X.npy and y.npy are."""
    names = [_role(file.path.stem)[0] for file in files]
    return (
        all(file.suffix == ".npy" and len(file.path.parts) == 1 for file in files)
        and any(name in LABEL_NAMES for name in names)
        and len(set(names)) > 1
        # Three axes of motion are no such set.
        and "z" not in names
    )


def recordings_in(variables: Variables, name: str, request: Request) -> list[Recording]:
    """Many signals, if one variable labels the rows of another or none need to; otherwise one recording."""
    scalars = {title: values.item() for title, values in variables.items() if values.size == 1}
    rate, source = _rate(scalars, name, request)
    facts = {title: _word(value) for title, value in scalars.items()}
    names_channels = any(not text.replace(",", "").replace(" ", "").isdigit() for text in request.channels)
    if request.rows == "samples" or request.time or names_channels:
        table = _as_table(variables, name, request)
        own = replace(request, rows="samples", sample_rate=rate or request.sample_rate)
        found = read_log(table, name, own, {}, {})
        for each in found:
            each.rate, each.facts = each.rate or rate, facts | each.facts
    else:
        found = _signals(variables, name, request, rate, facts)
    for each in found:
        each.understood = ", ".join(filter(None, [each.understood, source]))
    return found


def _rate(scalars: dict[str, Any], name: str, request: Request) -> tuple[float | None, str]:
    """The sample rate, and a phrase for where it was found."""
    titles = rate_names(scalars, request)
    # Each structure may have a rate of its own.
    home = (request.variable or "").rpartition(".")[0]
    titles = [title for title in titles if home and title.rpartition(".")[0] == home] or titles
    rates = {title: stated_rate(title, scalars[title], name) for title in titles}
    if len(set(rates.values())) > 1:
        if request.sample_rate:
            return None, ""
        stated = ", ".join(f"{title} = {rate:g}" for title, rate in list(rates.items())[:8])
        raise InputError(f"{name} states several rates: {stated}; set sample_rate to the right one")
    return (rates[titles[0]], f"rate in {titles[0]!r}") if titles else (None, "")


def _as_table(variables: Variables, name: str, request: Request) -> pd.DataFrame:
    """The variables that have a value for each sample. The columns of a matrix are numbered from 1."""
    vectors = {title: each.ravel() for title, each in variables.items() if each.size > 1 and _is_vector(each)}
    matrices = {title: each for title, each in variables.items() if each.size > 1 and title not in vectors}
    columns: dict[str, Any] = {}
    if matrices or request.variable:
        title = _signal_name(variables if request.variable else matrices, name, request.variable)
        values = as_floats(np.squeeze(variables[title]), f"{title} in {name}")
        if values.ndim > 2:
            raise InputError(f"{title} in {name} has shape {values.shape}, not (samples, channels)")
        values = values.reshape(len(values), -1)
        values = values if _is_time_first(values.shape, request) else values.T
        if values.shape[1] > MAX_CHANNELS:
            raise InputError(f"{name} has {values.shape[1]:,} channels; the limit is {MAX_CHANNELS}")
        columns = {str(at + 1): column for at, column in enumerate(values.T)}
        # Beside the signal, other variables can only describe it.
        asked = {*map(key, request.columns()), key(request.time or ""), *LABEL_NAMES, *TIME_NAMES}
        vectors = {
            "label" if key(other) == "y" and not request.label else other: each
            for other, each in vectors.items()
            if other != title and key(other) in asked
        }
    length = len(columns["1"]) if columns else max(map(len, vectors.values()), default=0)
    for title, each in vectors.items():
        if len(each) == length:
            columns[title] = each.astype(float) if each.dtype.kind in "biuf" else [*map(_word, each.tolist())]
    if not columns:
        raise InputError(f"{name} holds no array of at least {SHORTEST_SIGNAL} numbers")
    return pd.DataFrame(columns)


def _signals(
    variables: Variables, name: str, request: Request, rate: float | None, facts: dict[str, str]
) -> list[Recording]:
    splits: dict[str, Variables] = {}
    for title, values in variables.items():
        if values.size > 1:
            splits.setdefault(_role(title)[1], {})[title] = values
    found = []
    for split, own in splits.items():
        if rows := _rows(own, name, request, rate):
            found += rows
            for each in rows:
                each.facts |= facts | ({"split": split} if split else {})
    if found:
        return found
    title = _signal_name(variables, name, request.variable)
    samples = as_floats(np.squeeze(variables[title]), f"{title} in {name}")
    if samples.ndim > 2:
        raise InputError(f"{title} in {name} has shape {samples.shape}, but no variable y labels its rows")
    samples = np.atleast_2d(samples)
    samples = samples.T if _is_time_first(samples.shape, request) else samples
    if not request.channels:
        request.require_channels(len(samples), name, "save separate signals as (signals, channels, samples)")
    if len(samples) > USUAL_CHANNELS and not request.expected.channels and not request.channels:
        warn(
            f"arrays count as one recording of {len(samples)} channels; "
            "if they hold separate signals, add labels y or set rows to 'signals'"
        )
    own_label = next((facts[title] for title in facts if key(title) in LABEL_NAMES), None)
    return [Recording(name, finite(samples, name), rate, facts, own_label)]


def _is_time_first(shape: tuple[int, ...], request: Request) -> bool:
    """Of one recording. Time is the longer axis, unless the number of channels is known."""
    channels = None if request.channels else request.expected.channels
    return shape[0] != channels if channels in shape else shape[0] > shape[1]


def _role(title: str) -> tuple[str, str]:
    """X_train is ("x", "train")."""
    plain = key(title.rpartition(".")[2])
    split = SPLIT.match(plain) or re.search(f"(?:{SPLIT.pattern})$", plain)
    return (plain.replace(split[0], "", 1), split[0]) if split else (plain, "")


def _word(value: object) -> str:
    return (
        ""
        if isinstance(value, float) and np.isnan(value)
        else tidy(value.decode(errors="replace") if isinstance(value, bytes) else value)
    )


def _rows(variables: Variables, name: str, request: Request, rate: float | None) -> list[Recording]:
    wanted, label = request.variable, request.label
    vectors = {title: values.ravel() for title, values in variables.items() if _is_vector(values)}
    tables = {title: values for title, values in variables.items() if title not in vectors}
    roles = {_role(title)[0]: title for title in vectors}
    labelling = next((roles[role] for role in (_role(label or "")[0], *LABEL_NAMES) if role in roles), None)
    if not tables or (request.needs_labels and not labelling and not request.rows):
        return []
    title = _signal_name(tables if labelling else variables, name, wanted)
    signals = variables[title]
    if not labelling and (title in vectors or not _holds_many(title, signals, request)):
        return []
    count = len(vectors[labelling] if labelling else signals)
    if labelling and (signals.ndim > 3 or count not in (len(signals), signals.shape[-1])):
        raise InputError(f"{name}: {labelling} has {count:,} labels, but {title} has shape {signals.shape}")
    require_few(count, name)
    if signals.dtype != object:
        signals = as_floats(signals, f"{title} in {name}")
    if len(signals) != count:
        signals = np.moveaxis(signals, -1, 0)
    may_be_log = signals.ndim == 2 and signals.dtype != object and not request.rows
    if labelling and may_be_log and is_stepwise(marks := pd.Series(vectors[labelling].astype(str))):
        require_signals(signals, marks, name)
    if signals.ndim == 3 and _is_time_first(signals.shape[1:], request):
        which = "longer" if signals.shape[1] > signals.shape[2] else "middle"
        warn(f"{title} in {name}: took the {which} axis, of {signals.shape[1]:,}, as time")
        signals = signals.swapaxes(1, 2)
    split = _role(title)[1]
    columns = {
        _role(other)[0] if split else other: [_word(value) for value in values.tolist()]
        for other, values in vectors.items()
        if len(values) == count
    }
    labels = columns[_role(labelling)[0] if split else labelling] if labelling else [None] * count
    found = []
    for at, signal in enumerate(signals):
        where = f"{name}, {split + ' ' if split else ''}row {at + 1}"
        samples = np.atleast_2d(as_floats(np.asarray(signal), where))
        if samples.ndim > 2:
            raise InputError(f"{where} has shape {samples.shape}, not (channels, samples)")
        samples = samples.T if _is_time_first(samples.shape, request) else samples
        found.append(
            row(where, samples, {other: words[at] for other, words in columns.items()}, labels[at], rate)
        )
    return found


def _holds_many(title: str, values: np.ndarray, request: Request) -> bool:
    """Without labels, only its name and shape tell a table of signals from the channels of one."""
    role, split = _role(title)
    if values.dtype == object or values.ndim > 2 or (role == "x" and split):
        return True
    guess = request.is_alone and (role == "x" or min(values.shape) > USUAL_CHANNELS)
    fits_rows = values.shape[-1] == request.expected.length
    if (is_many := request.holds_rows(fits_rows, guess)) and not request.rows:
        warn(f"took each row of {title} as a signal; for one recording, save it as (1, channels, samples)")
    return is_many


def _is_vector(values: np.ndarray) -> bool:
    is_nested = values.dtype == object and any(isinstance(cell, np.ndarray | list) for cell in values.flat)
    return values.size == max(values.shape) and not is_nested


def _signal_name(variables: Variables, name: str, wanted: str | None) -> str:
    signals = [
        title
        for title, values in variables.items()
        if values.size >= SHORTEST_SIGNAL and values.dtype.kind in "biufcO"
    ]
    if not signals:
        raise InputError(f"{name} holds no array of at least {SHORTEST_SIGNAL} numbers")
    if wanted and not name.lower().endswith(".npy"):
        fitting = (
            [wanted]
            if wanted in signals
            else [title for title in signals if fnmatchcase(title.lower(), wanted.lower())]
        )
        if not fitting:
            raise InputError(f"{name} has no signal {wanted!r}; it has {listed(signals)}")
    else:
        fitting = [title for title in signals if key(title) not in TIME_NAMES] or signals
        named = [title for title in fitting if _role(title)[0] in SIGNAL_NAMES]
        # Beside y, x may be an axis of motion or of a plot.
        if named and not any(key(title) == "y" for title in fitting):
            fitting = named
    if len(fitting) > 1:
        raise InputError(
            f"{name} holds the signals {listed(fitting)}; set variable to one, with * for a part that varies"
        )
    return fitting[0]
