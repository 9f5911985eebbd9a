"""Whether each row of a table is a whole signal, or one sample of every channel."""

import re

import numpy as np
import pandas as pd

from ..._support.errors import InputError, warn
from ..files import Entry
from .clocks import ENOUGH_LINES, clock_columns
from .columns import (
    FACT_NAME,
    has_header,
    is_label_name,
    is_numeric,
    is_stepwise,
    label_candidates,
    run_starts,
    variety,
)
from .recordings import LABEL_NAMES, SHORTEST_SIGNAL, USUAL_CHANNELS, Request, key

# A table without a header has its label first or last, and is told from a recording by being this wide.
WIDEST_RECORDING = 64
CHANNEL_NAME = re.compile(
    r"(ch(an(nel)?)?|e[ecmox]g|lead|sensor|electrode|axis|adc|ai|mic)\d+|(acc|gyr|mag|imu|quat)\D.*|\D*[xyz]"
)
ADVICE = "set rows to 'signals' if each row is a whole signal, or to 'samples' if each column is a channel"
# Lines follow each other, as samples do, if they correlate by more than this with the next.
FLOWING = 0.6


def holds_signals(table: pd.DataFrame, file: Entry, request: Request) -> bool:
    if request.rows or request.time or request.channels:
        return request.rows == "signals"
    if not _has_shape_of_signals(table, request):
        return False
    is_archived = re.search(r"_(TRAIN|TEST)$", file.path.stem)
    if is_archived or request.expected.channels or len(table) < 2 * SHORTEST_SIGNAL:
        return True
    times, counters = clock_columns(table)
    rest = [name for name in table if name not in times + counters]
    named = [name for name in rest if key(name) == key(request.columns()[0]) or is_label_name(name)]
    words = [name for name in rest if not is_numeric(table[name]) and not FACT_NAME.fullmatch(key(name))]
    labels = named or label_candidates(table, rest) or words
    numeric = [name for name in rest if is_numeric(table[name]) and name not in labels]
    names = [key(name) for name in numeric if not FACT_NAME.fullmatch(key(name))]
    stems = [re.sub(r"\d", "", name) for name in names if re.search(r"\d", name)]
    is_numbered = len(stems) > len(names) / 2 and len(set(stems)) == 1
    are_channels = sum(bool(CHANNEL_NAME.fullmatch(name)) for name in names) > len(names) / 2
    holds = bool(labels) and is_stepwise(table[labels[0]])
    if are_channels and (times or holds or not labels):
        return False
    if labels and not holds:
        return True
    if times and (not is_numbered or (not has_header(table) and len(table) > ENOUGH_LINES > len(names))):
        return False
    if holds:
        is_plain = is_numbered and not times
        require_signals(table[numeric].to_numpy(float), table[labels[0]], file.name, is_plain)
    return True


def require_signals(values: np.ndarray, labels: pd.Series, name: str, is_plain: bool = True) -> None:
    """Rows whose labels come in long runs may be a log, or signals that are sorted by class.

    `is_plain` says that the columns are only numbered, and that none holds times.
    """
    height, width = values.shape
    if height < 4 * width or not width:
        return
    runs = run_starts(labels)
    with np.errstate(all="ignore"):
        # Without each run's own mean, signals of one class are no more alike than any others.
        means = np.add.reduceat(values, runs) / np.diff(runs, append=height)[:, np.newaxis]
        rest = np.nan_to_num(values - np.repeat(means, np.diff(runs, append=height), axis=0))
        flows = np.median((rest[1:] * rest[:-1]).sum(axis=0) / (rest**2).sum(axis=0)) > FLOWING
    is_narrow = width <= USUAL_CHANNELS and height > ENOUGH_LINES
    returns = len(runs) > labels.nunique(dropna=False)
    if (flows and width <= WIDEST_RECORDING) or (is_narrow and (returns or not is_plain)):
        raise InputError(f"{name} could hold one signal a row or one sample a row; {ADVICE}")
    if flows or is_narrow:
        warn(f"{name}: took each row as a whole signal; if each column is a channel, set rows to 'samples'")


def _has_shape_of_signals(table: pd.DataFrame, request: Request) -> bool:
    height, width = table.shape
    has_label = any(key(name) in LABEL_NAMES and key(name) != "y" for name in table)
    is_wide = height > 1 and width > SHORTEST_SIGNAL and (has_label or width > min(WIDEST_RECORDING, height))
    has_rows = request.is_alone and (request.needs_labels or not _is_recording(table))
    length = request.expected.length
    numeric = sum(dtype.kind in "iuf" for dtype in table.dtypes)
    fits_rows = length is not None and numeric in (length, length + 1)
    return request.holds_rows(fits_rows, (has_rows and width > SHORTEST_SIGNAL) or is_wide)


def _is_recording(table: pd.DataFrame) -> bool:
    """Whether a lone table, which may lack labels, is narrow and has no column that looks like classes."""
    height, width = table.shape
    counts = table.select_dtypes(exclude="float").nunique()
    return width <= min(USUAL_CHANNELS, height) and not counts.between(2, variety(table) / 2).any()
