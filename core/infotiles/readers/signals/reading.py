"""Signals from files of any layout, as frames or as whole recordings."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from ..._support.checks import number_between, whole_number
from ..._support.errors import collected_warnings, warn
from ...containers.recordings import MAX_RATE, MAX_SAMPLES, Recordings
from ...containers.signals import Signals
from ..files import Source
from .finding import find
from .framing import MAX_FRAME, framed, resample_to
from .recordings import MAX_UPLOADED_SAMPLES, Recording, Request, SampleBudget
from .whole import whole


def read_signals(
    path: Source,
    frame: int | None = None,
    hop: int | None = None,
    exclude: Iterable[object] = (),
    pattern: str | None = None,
    label: str | None = None,
    group: str | None = None,
    *,
    sample_rate: float | None = None,
    resample: float | None = None,
    variable: str | None = None,
    mono: bool = False,
    rows: str | None = None,
    time: str | None = None,
    time_unit: str | None = None,
    channels: str | Collection[str] = (),
    **table: Any,
) -> Signals:
    r"""Read labelled signals from files, and cut them into frames.

    The files may be sound, tables, arrays, EDF or WFDB. Classes come from label files, a table, folders or
    the files' names; the result's `layout` says which. A row of a table is one frame.

    Parameters
    ----------
    path : str, path-like, list or mapping
        A folder, a file or a zip, a list of those, or a mapping of file names to their bytes.
    frame : int, optional
        The samples in a frame. By default a frame lasts about 64 ms, or has at most 1,024 samples if a
        recording's rate is unknown.
    hop : int, optional
        The samples from the start of one frame to the next. By default that is about 10 ms, or a quarter of
        the frame if the rate is unknown.
    exclude : iterable, default ()
        The classes to leave out.
    pattern : str, optional
        How to split the files' names into parts, as "{label}_{speaker}_{take}" does.
    label : str, optional
        Where the class comes from: a part of `pattern`, a column, a variable, a TextGrid's tier, or "folder",
        "file" or "split". "fault+size" joins two. By default it is found from the layout.
    group : str, optional
        What folds must keep together, such as a speaker. It is named as `label` is, but cannot be a tier. By
        default each recording is its own group.
    sample_rate : float, optional
        The rate in Hz of files that do not state one.
    resample : float, optional
        A rate in Hz to which all recordings are converted. Without it, different rates are an error.
    variable : str, optional
        The signal's name in .mat and .npz files, with * for a part of it that varies.
    mono : bool, default False
        Whether to average each recording's channels. Without it, different numbers of them are an error.
    rows : {"signals", "samples"}, optional
        What each row of a table holds: a whole signal, or one sample of every channel, as in a sensor log.
    time : str, optional
        The column of a sensor log that holds each sample's time, from which the rate is found.
    time_unit : {"s", "ms", "us", "100ns", "ns", "samples"}, optional
        The unit of the times in a sensor log or a label file, if they are plain numbers.
    channels : str or collection of str, default ()
        The channels to read, by name or by number from 1. By default all are read.
    **table
        How a table is written: `sheet`, `encoding`, `separator`, `decimal`, `header`, `dayfirst` and `na`, as
        for `read_table`.

    Returns
    -------
    Signals
        The frames, each with its class, recording and group.

    Examples
    --------
    >>> import infotiles as it
    >>> table = b"label,x1,x2,x3,x4\nlow,1,1,1,1\nhigh,1,-1,1,-1\n"
    >>> it.read_signals({"two.csv": table}).labels.tolist()
    ['low', 'high']
    """
    frame = None if frame is None else whole_number("frame", frame, 2, MAX_FRAME)
    hop = None if hop is None else whole_number("hop", hop, 1, MAX_SAMPLES)
    resample = None if resample is None else number_between("resample", resample, 0, MAX_RATE)
    request = Request(label, group, variable, pattern, sample_rate, rows, time, time_unit, channels, table)
    budget = _budget(path)
    with collected_warnings() as cautions:
        recordings, groups, layout = find(path, request, budget)
        for recording in recordings:
            if mono:
                recording.samples = recording.samples.mean(axis=0, keepdims=True)
            if resample:
                resample_to(resample, recording, budget)
        groups = _default_groups(recordings, groups)
        is_lone = (
            len(set(groups)) == 1 and not group and all(each.origin and each.segments for each in recordings)
        )
        signals = framed(recordings, None if is_lone else groups, frame, hop, budget)
        signals = signals.without(() if exclude is None else exclude)
    return replace(
        signals, notes=(*_told(cautions), *signals.notes), layout=layout + _changes(mono, resample)
    )


def read_recordings(
    path: Source,
    exclude: Iterable[object] = (),
    pattern: str | None = None,
    label: str | None = None,
    group: str | None = None,
    *,
    sample_rate: float | None = None,
    resample: float | None = None,
    variable: str | None = None,
    mono: bool = False,
    labelled: bool = True,
    rows: str | None = None,
    time: str | None = None,
    time_unit: str | None = None,
    channels: str | Collection[str] = (),
    **table: Any,
) -> Recordings:
    r"""Read whole recordings, of any lengths, from the files that `read_signals` reads.

    Every file is checked now, one at a time. A file of one recording is then read again whenever it is
    indexed, so it must stay where it is. The rows of tables and arrays are held in memory.

    Parameters
    ----------
    path : str, path-like, list or mapping
        A folder, a file or a zip, a list of those, or a mapping of file names to their bytes.
    exclude : iterable, default ()
        The classes to leave out.
    pattern : str, optional
        How to split the files' names into parts, as "{label}_{speaker}_{take}" does.
    label : str, optional
        Where the class comes from: a part of `pattern`, a column, a variable, a TextGrid's tier, or "folder",
        "file" or "split". "fault+size" joins two. By default it is found from the layout.
    group : str, optional
        What folds must keep together, such as a speaker. It is named as `label` is, but cannot be a tier. By
        default each recording is its own group.
    sample_rate : float, optional
        The rate in Hz of files that do not state one.
    resample : float, optional
        A rate in Hz to which all recordings are converted. Without it, different rates are an error.
    variable : str, optional
        The signal's name in .mat and .npz files, with * for a part of it that varies.
    mono : bool, default False
        Whether to average each recording's channels. Without it, different numbers of them are an error.
    labelled : bool, default True
        Whether labels are required. With False, as for prediction, no file is left out for lack of a label,
        and labels are kept only if every recording plainly has one.
    rows : {"signals", "samples"}, optional
        What each row of a table holds: a whole signal, or one sample of every channel, as in a sensor log.
    time : str, optional
        The column of a sensor log that holds each sample's time, from which the rate is found.
    time_unit : {"s", "ms", "us", "100ns", "ns", "samples"}, optional
        The unit of the times in a sensor log or a label file, if they are plain numbers.
    channels : str or collection of str, default ()
        The channels to read, by name or by number from 1. By default all are read.
    **table
        How a table is written: `sheet`, `encoding`, `separator`, `decimal`, `header`, `dayfirst` and `na`, as
        for `read_table`.

    Returns
    -------
    Recordings
        The recordings, each with its name, group, and class or timed labels.

    Examples
    --------
    >>> import infotiles as it
    >>> files = {"up/a.txt": b"1\n2\n3\n4\n", "down/b.txt": b"3\n2\n1\n"}
    >>> recordings = it.read_recordings(files)
    >>> recordings.labels.tolist(), recordings[0].tolist()
    (['down', 'up'], [[3.0, 2.0, 1.0]])
    >>> it.read_recordings({"new.txt": b"2\n4\n6\n"}, labelled=False)
    Recordings(1 of 3 samples, 1 channel, no labels, 1 group)
    """
    request = Request(
        label, group, variable, pattern, sample_rate, rows, time, time_unit, channels, table, labelled
    )
    return whole_recordings(path, request, exclude, resample, mono)


def whole_recordings(
    path: Source, request: Request, exclude: Iterable[object], resample: float | None, mono: bool
) -> Recordings:
    resample = None if resample is None else number_between("resample", resample, 0, MAX_RATE)
    budget = _budget(path)
    with collected_warnings() as cautions:
        found, groups, layout = find(path, request, budget, is_lazy=True)
        # The parts of a lone log are all that can be held out.
        groups = joined if len(set(joined := _default_groups(found, groups))) > 1 else groups
        excluded = () if exclude is None else exclude
        recordings = whole(found, groups, resample, mono, excluded, request.needs_labels)
    if budget.is_upload:
        _budget(path).require(recordings.channels * int(recordings.lengths.sum()), "resampling")
    recordings.notes, recordings.layout = _told(cautions), layout + _changes(mono, resample)
    return recordings


def _default_groups(recordings: list[Recording], groups: list[str]) -> list[str]:
    """The parts of a file stay together, unless the user has named other groups."""
    return [
        each.origin if each.origin and group == each.name and ", part " in group else group
        for each, group in zip(recordings, groups, strict=True)
    ]


def _budget(path: Source) -> SampleBudget:
    is_upload = isinstance(path, Mapping)
    return SampleBudget(MAX_UPLOADED_SAMPLES if is_upload else MAX_SAMPLES, is_upload)


def _changes(mono: bool, resample: float | None) -> str:
    return (", channels averaged" if mono else "") + (f", resampled to {resample:g} Hz" if resample else "")


def _told(cautions: list[str]) -> tuple[str, ...]:
    distinct = list(dict.fromkeys(cautions))
    if len(distinct) > 10:
        distinct[10:] = [f"and {len(distinct) - 10:,} more warnings"]
    warn(*distinct)
    return tuple(distinct)
