"""Which files of a collection are signals, which are their labels, and which are left out."""

import os
import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ..._support.errors import InputError, collected_warnings, listed, warn
from ..files import Entry, Source, gather, on_disk
from ..formats import format_of
from ..tables import reading as tables
from . import arrays, audio, pairing, segments
from .listing import Listing, class_columns, file_columns, read_listing
from .naming import stem_of
from .recordings import BIOSIGNAL_SUFFIXES, LABEL_NAMES, Request, key, optional_unless

PLAIN_SUFFIXES = (".ts", ".tsv", ".csv", ".tab", ".txt", ".dat", ".xlsx", ".xlsm", ".xls", ".ods", ".asc")
TEXT_SUFFIXES = (*PLAIN_SUFFIXES, *tables.SUFFIXES)
READ_SUFFIXES = {*audio.SUFFIXES, *BIOSIGNAL_SUFFIXES, *arrays.SUFFIXES, *TEXT_SUFFIXES, *segments.SUFFIXES}
LISTING_NAME = re.compile(r"(.*labels?|meta(data)?|annotations?|manifest|index|files|classes|reference)")
# Among sounds or arrays, up to this many tables of other names are tried as the list of files.
MAX_LISTINGS = 3
# A larger table is not searched for times, unless its name says that it holds labels.
LARGEST_UNNAMED_LABELS = 2 * 10**6
FESTVOX_TRANSCRIPTS = "txt.done.data"
ARCHIVE_SPLIT = re.compile(r"(?i)(?:(.*)[-_ ])?(train|test)")


@dataclass(frozen=True)
class Collection:
    signals: list[Entry]
    label_files: dict[Entry, Entry] = field(default_factory=dict)
    listing: Listing | None = None
    is_table: bool = False
    """Whether the files are one table of labelled rows, whole or split for training and testing."""
    companions: dict[Entry, list[Entry]] = field(default_factory=dict)
    """For each WFDB header, the files of its folder, itself included."""
    spare: list[Entry] = field(default_factory=list)
    """Copies, descriptions and other labels of the signals, which are passed over without a warning."""


def collect(source: Source, request: Request, is_lazy: bool) -> Collection:
    files = _with_companions(source, is_lazy)
    texts = [file for file in files if file.suffix in TEXT_SUFFIXES]
    signals = _signals(files, texts)
    beside = _folders(signals, files)
    others = _without(files, [*signals, *_parts_of_records(beside)])
    label_files = pairing.label_files(signals, others, request.label)
    sheets = _without([file for file in others if file.suffix in tables.SUFFIXES], [*label_files.values()])
    candidates = [file for file in sheets if _may_list(file)]
    if not any(file.suffix in PLAIN_SUFFIXES for file in candidates):
        unnamed = [
            file for file in sheets if file.suffix not in (".txt", ".dat") or pairing.has_time_columns(file)
        ]
        candidates = unnamed if len(unnamed) <= MAX_LISTINGS else candidates
    listings = {}
    with optional_unless(request.needs_labels):
        listings = _listings(candidates, signals, request.label)
        if not listings and not label_files:
            label_files = _lone_labels(signals, sheets)
    listing = _joined([*listings.values()])
    is_table = False
    spare: list[Entry] = []
    if not listing and not label_files and signals[0] in texts:
        signals, spare, is_table = _archive(signals, others, request.needs_labels)
    others = _without(others, [*listings, *label_files.values(), *spare])
    stems = {stem_of(file.path).lower() for file in signals}
    spare += [file for file in others if file.suffix in segments.SUFFIXES and file.path.stem.lower() in stems]
    spare += [file for file in others if file.path.name == FESTVOX_TRANSCRIPTS]
    for what in _described(_without(others, spare)):
        warn(f"left out {what}")
    if listing and request.needs_labels:
        if unlisted := _without(signals, [*listing.rows]):
            warn(f"left out {listed(file.name for file in unlisted)}: not in {listing.name}")
        signals = _without(signals, unlisted)
    return Collection(signals, label_files, listing, is_table, beside, spare)


def _without(files: list[Entry], unwanted: list[Entry]) -> list[Entry]:
    gone = set(unwanted)
    return [file for file in files if file not in gone]


def _signals(files: list[Entry], texts: list[Entry]) -> list[Entry]:
    """Sounds, or else biosignals, or else arrays, or else tables."""
    for suffixes in (audio.SUFFIXES, BIOSIGNAL_SUFFIXES):
        if found := [file for file in files if file.suffix in suffixes]:
            return _without(found, _parts_of_records(_folders(found, files), False)) or found
    numeric = [file for file in files if file.suffix in arrays.SUFFIXES]
    if not (numeric or texts):
        raise InputError(
            f"found no signals{''.join(f' in {what}' for what in _described(files)[:1])}; expected "
            "sound files, tables of numbers, or .ts, .npy, .npz, .mat, .edf or WFDB files"
        )
    unlisting = [file for file in texts if not _may_list(file)]
    places = Counter(map(pairing.place, numeric + unlisting))
    others = [file for file in unlisting if not _holds_stretches(file, places[pairing.place(file)] > 1)]
    if plain := [file for file in others if file.suffix in PLAIN_SUFFIXES] + numeric:
        # Beside those, other formats are a copy or a description, unless they fill a class's folder.
        taken = set(map(pairing.place, plain))
        others = [file for file in others if file.suffix in PLAIN_SUFFIXES or _stands_alone(file, taken)]
    if numeric:
        # One class may be kept as arrays and another as text.
        used = {file.path.parent for file in numeric} | {PurePosixPath()}
        return numeric + [file for file in others if file.path.parent not in used]
    # One table among plain texts may list them.
    sheets = [file for file in others if file.suffix not in (".txt", ".dat", ".ts", ".asc")]
    if len(sheets) <= MAX_LISTINGS and (rest := _without(others, sheets)):
        others = _without(others, [file for file in sheets if _names_any(file, rest)])
    return others or unlisting or texts


def _holds_stretches(file: Entry, has_namesake: bool) -> bool:
    if file.size > LARGEST_UNNAMED_LABELS:
        return False
    return pairing.is_timed(file, file) if has_namesake else pairing.has_time_columns(file)


def _stands_alone(file: Entry, taken: set[str]) -> bool:
    is_copy = pairing.place(file) in taken
    if file.suffix == ".gz":
        return not is_copy and PurePosixPath(file.path.stem).suffix.lower() in PLAIN_SUFFIXES
    return not is_copy and len(file.path.parts) > 1 and file.suffix not in (".json", ".arff", ".zip")


def _names_any(file: Entry, signals: list[Entry]) -> bool:
    with collected_warnings():
        return read_listing(file, signals) is not None


def _described(files: list[Entry]) -> list[str]:
    """Files that are not read, by their kind."""
    names = defaultdict(list)
    for file in files:
        names[None if file.suffix in READ_SUFFIXES else file.suffix].append(file.name)
    reasons = {
        None: "neither signals like the others nor their labels",
        ".zip": "a zip among other files is not opened",
        "": "files without a suffix are not read",
    }
    return [
        f"{listed(own, 3)}: {reasons.get(suffix) or f'the format {format_of(own[0], bytes(1))} is not read'}"
        for suffix, own in sorted(names.items(), key=lambda kind: -len(kind[1]))
    ]


def _may_list(file: Entry) -> bool:
    return file.suffix in tables.SUFFIXES and bool(LISTING_NAME.fullmatch(key(stem_of(file.path))))


def _folders(signals: list[Entry], files: list[Entry]) -> dict[Entry, list[Entry]]:
    folders = defaultdict(list)
    for file in files:
        folders[file.path.parent].append(file)
    return {file: folders[file.path.parent] for file in signals if file.suffix == ".hea"}


def _parts_of_records(headers: dict[Entry, list[Entry]], by_stem: bool = True) -> list[Entry]:
    """The files that WFDB headers name, and those of their stems that are not tables or label files."""
    named = {
        file.path.parent / name for file in headers for name in _named_in(file) if name != file.path.stem
    }
    stems = {file.path.with_suffix("") for file in headers if by_stem}
    return [
        file
        for folder in {file.path.parent: folder for file, folder in headers.items()}.values()
        for file in folder
        if {file.path, file.path.with_suffix("")} & named
        or (file.path.with_suffix("") in stems and file.suffix not in pairing.SUFFIXES)
    ]


def _named_in(header: Entry) -> list[str]:
    """After the record's line, each line of a WFDB header starts with a file or a segment."""
    lines = [line.split() for line in header.read(10**6).decode("latin-1").splitlines()]
    return [words[0] for words in lines if words and not words[0].startswith("#")][1:]


def companions(path: Path) -> list[Path]:
    """A signal on the disk is read with its labels or its record, and a list of files with its folder."""
    suffix = path.suffix.lower()
    if not path.is_file():
        return []
    if key(path.stem) in ("labels", "metadata") and suffix in tables.SUFFIXES:
        return [path.parent]
    if suffix == ".hea":
        stems = {path.stem, *(Path(name).stem for name in _named_in(on_disk(path, path.name)))}
        beside = [each for each in path.parent.iterdir() if each.stem in stems]
    elif suffix in (*audio.SUFFIXES, *BIOSIGNAL_SUFFIXES):
        stem = pairing.MODALITY.sub("", path.stem.lower())
        beside = [
            each
            for each in path.parent.iterdir()
            if each.suffix.lower() in pairing.TEXT_SUFFIXES
            and {each.stem.lower(), pairing.ADDITION.sub("", each.stem.lower(), 1)}
            & {stem, path.stem.lower()}
        ]
    else:
        return []
    return [each for each in beside if each != path and each.is_file()]


def _with_companions(source: Source, is_lazy: bool) -> list[Entry]:
    files = gather(source, is_lazy)
    if not isinstance(source, str | os.PathLike) or len(files) != 1:
        return files
    others = companions(Path(source).expanduser())
    if others and others[0].is_dir():
        return gather(others[0])
    return files + [on_disk(each, each.name) for each in others]


def _listings(candidates: list[Entry], signals: list[Entry], label: str | None) -> dict[Entry, Listing]:
    if len(candidates) > 100:
        raise InputError(f"there are {len(candidates):,} tables of labels; join them into one")
    found = {}
    for file in sorted(candidates, key=lambda file: file.suffix not in PLAIN_SUFFIXES):
        if file.suffix in PLAIN_SUFFIXES or "label" in key(file.path.stem):
            if listing := read_listing(file, signals):
                found[file] = listing
        elif not any(each.suffix in PLAIN_SUFFIXES for each in found):
            # JSON and the like often describe files without labelling them.
            wanted = {*LABEL_NAMES, key((label or "label").split("+")[0])}
            with suppress(InputError):
                if (listing := read_listing(file, signals)) and wanted & {*map(key, listing.words)}:
                    found[file] = listing
    rows = [file for listing in found.values() for file in listing.rows]
    classes = {
        tuple(class_columns(each.words, None, False)[:1]) for each in found.values() if not each.is_timed
    }
    if len(set(rows)) < len(rows) or len(classes) > 1:
        raise InputError(f"{listed(file.name for file in found)} all label the files; keep one")
    return found


def _joined(listings: list[Listing]) -> Listing | None:
    rows = {file: row for listing in listings for file, row in listing.rows.items()}
    return Listing(", ".join(each.name for each in listings[:3]), rows, listings[0].words) if rows else None


def _lone_labels(signals: list[Entry], sheets: list[Entry]) -> dict[Entry, Entry]:
    """A lone signal's table of times may have any name."""
    if len(signals) == 1:
        timed = [file for file in sheets if pairing.is_timed(file, signals[0]) and not _has_files(file)]
        if len(timed) > 1:
            raise InputError(
                f"{listed(file.name for file in timed)} could all label {signals[0].name}; keep one"
            )
        if timed:
            return {signals[0]: timed[0]}
    for file in sheets:
        if key(stem_of(file.path)) == "labels" and file.suffix in PLAIN_SUFFIXES and file.suffix != ".txt":
            raise InputError(f"no column of {file.name} names a file that is here, such as {signals[0].name}")
    return {}


def _has_files(file: Entry) -> bool:
    with collected_warnings():
        table = pairing.timetable_in(file)
    return bool(table and file_columns(table.words))


def _archive(
    files: list[Entry], others: list[Entry], needs_labels: bool
) -> tuple[list[Entry], list[Entry], bool]:
    """The signals, the spare files, and whether the signals are one table.

    The archives give each set as NAME_TRAIN and NAME_TEST, in several formats, beside a description.
    """
    sets: dict[str, dict[tuple[str, ...], Entry]] = defaultdict(dict)
    rest = []
    for file in sorted(files, key=lambda file: TEXT_SUFFIXES.index(file.suffix)):
        if found := ARCHIVE_SPLIT.fullmatch(stem_of(file.path)):
            sets[found[1] or ""].setdefault((*file.path.parts[:-1], found[2].lower()), file)
        else:
            rest.append(stem_of(file.path))
    if not sets or set(rest) - set(sets) or (len(sets) > 1 and not needs_labels):
        return files, [], len(files) == 1
    if len(sets) > 1:
        raise InputError(f"there are several data sets here, {listed(sorted(sets))}; choose one")
    (parts,) = sets.values()
    chosen = [parts[name] for name in sorted(parts, reverse=True)]
    return chosen, _without(files, chosen) + [file for file in others if file.suffix == ".arff"], True
