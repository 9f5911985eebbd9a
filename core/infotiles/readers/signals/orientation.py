"""Whether each row of a table is a whole signal, or one sample of every channel."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..._support.errors import InputError, warn
from ..files import Entry
from .clocks import ENOUGH_LINES, clock_columns
from .columns import (
    FACT_NAME,
    SHORTEST_RUN,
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
    r"(ch(an(nel)?)?|e[ecmox]g|lead|sensor|electrode|axis|adc|ai|mic)\d+|(acc|gyr|mag|imu|quat)\D+"
    r"|(?!.*day$)\D*[xyz]|(fp|af|f[ct]|cp|tp|po)\d|[fcpo][34]|t[78]|o[12]"
)
# Numbered columns of these names are moments.
MOMENT_STEMS = ("t", "tminus", "lag", "time", "step", "sample")
# Lines follow each other, as samples do, if they correlate by more than this with the next.
FLOWING = 0.6


def holds_signals(table: pd.DataFrame, file: Entry, request: Request, units: Mapping[str, str]) -> bool:
    if request.rows or request.time or request.channels:
        return request.rows == "signals"
    if not _has_shape_of_signals(table, request):
        return False
    if re.search(r"_(TRAIN|TEST)$", file.path.stem) or len(table) < SHORTEST_RUN:
        return True
    times, counters = clock_columns(table, units)
    if not has_header(table) and len(table) <= ENOUGH_LINES:
        times = []
    rest = [name for name in table if name not in times + counters]
    named = [name for name in rest if key(name) == key(request.columns()[0]) or is_label_name(name)]
    rest = [name for name in rest if name not in named and not FACT_NAME.fullmatch(key(name))]
    labels = named or label_candidates(table, rest) or [name for name in rest if not is_numeric(table[name])]
    numeric = [name for name in rest if is_numeric(table[name]) and name not in labels]
    stems = [re.sub(r"\d", "", key(name)) for name in numeric if re.search(r"\d", name)]
    is_numbered = len(stems) > len(numeric) / 2 and len(set(stems)) == 1
    if is_numbered and stems[0] in MOMENT_STEMS:
        return True
    are_channels = sum(bool(CHANNEL_NAME.fullmatch(key(name))) for name in numeric) > len(numeric) / 2
    is_timed = bool(times) and (are_channels or not is_numbered or not has_header(table))
    if labels and not is_stepwise(table[labels[0]]):
        # Labels that change from row to row belong to whole signals.
        if (is_timed or are_channels) and len(numeric) <= USUAL_CHANNELS:
            raise _undecided(file.name)
        return True
    if is_timed or (are_channels and len(numeric) <= WIDEST_RECORDING):
        return False
    if labels and not request.expected.channels:
        values = table[numeric].to_numpy(float)
        if not stems and _flows(values, table[labels[0]]) and len(table) > ENOUGH_LINES:
            return False
        require_signals(values, table[labels[0]], file.name, is_numbered and not times)
    return True


def require_signals(values: np.ndarray, labels: pd.Series, name: str, is_plain: bool = True) -> None:
    """Rows whose labels come in long runs may be a log, or signals that are sorted by class.

    `is_plain` says that the columns are only numbered, and that none holds times.
    """
    height, width = values.shape
    if height <= max(ENOUGH_LINES, 4 * width):
        return
    is_suspect, is_narrow = not is_plain or _flows(values, labels), width <= USUAL_CHANNELS
    returns = len(run_starts(labels)) > labels.nunique(dropna=False)
    if (is_suspect and width <= WIDEST_RECORDING) or (returns and is_narrow):
        raise _undecided(name)
    if is_suspect or is_narrow:
        warn(f"{name}: took each row as a whole signal; if each column is a channel, set rows to 'samples'")


def _undecided(name: str) -> InputError:
    return InputError(
        f"{name} can be read in two ways; set rows to 'signals' if each row is a whole signal, or to "
        "'samples' if each column is a channel"
    )


def _flows(values: np.ndarray, labels: pd.Series) -> bool:
    """Without each run's own mean, neighbouring signals are no more alike than any others."""
    runs = run_starts(labels)
    sizes = np.diff(runs, append=len(values))
    with np.errstate(all="ignore"):
        means = np.add.reduceat(values, runs) / sizes[:, np.newaxis]
        rest = np.nan_to_num(values - np.repeat(means, sizes, axis=0))
        return bool(np.sum((rest[1:] * rest[:-1]).sum(0) / (rest**2).sum(0) > FLOWING) > values.shape[1] / 2)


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
