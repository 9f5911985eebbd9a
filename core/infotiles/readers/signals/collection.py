"""Which files of a collection are signals, and which are their labels."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from ..._support.errors import InputError, listed, warn
from ..files import Entry, Source, gather, on_disk
from ..tables import reading as tables
from . import arrays, audio, segments
from .naming import Listing, folders_of, read_listing
from .recordings import BIOSIGNAL_SUFFIXES, key, optional_unless

TEXT_SUFFIXES = (".ts", ".tsv", *tables.SUFFIXES, ".asc")
# Beside other signals, these are their description or their copy.
SIDE_SUFFIXES = (".json", ".jsonl", ".ndjson", ".arff", ".zip")
LISTING_NAME = re.compile(r"(.*labels?|meta(data)?|annotations?|manifest|index|files|classes|reference)")
# Among sounds or arrays, up to this many tables of other names are tried as the list of files.
MAX_LISTINGS = 3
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


def collect(source: Source, label: str | None, is_lazy: bool, needs_labels: bool) -> Collection:
    files = _with_companions(source, is_lazy)
    folders = defaultdict(list)
    for file in files:
        folders[file.path.parent].append(file)
    beside = {file: folders[file.path.parent] for file in files if file.suffix == ".hea"}
    stems = {file.path.with_suffix("") for file in beside}
    named = {file.path.parent / name for file in beside for name in _named_in(file)}
    files = [
        file
        for file in files
        if not {file.path, file.path.with_suffix("")} & named
        and (file in beside or file.path.with_suffix("") not in stems)
    ]
    main = (*audio.SUFFIXES, *BIOSIGNAL_SUFFIXES, *arrays.SUFFIXES, *TEXT_SUFFIXES)
    if any(
        file.suffix in main and file.suffix not in SIDE_SUFFIXES and not _may_list(file) for file in files
    ):
        files = [file for file in files if file.suffix not in SIDE_SUFFIXES]
    return replace(_sorted_out(files, label, needs_labels), companions=beside)


def _named_in(header: Entry) -> list[str]:
    """After the record's line, each line of a WFDB header starts with a file or a segment."""
    lines = [line.split() for line in header.read(10**6).decode("latin-1").splitlines()]
    return [words[0] for words in lines if words and not words[0].startswith("#")][1:]


def _sorted_out(files: list[Entry], label: str | None, needs_labels: bool) -> Collection:
    sounds = [file for file in files if file.suffix in (*audio.SUFFIXES, *BIOSIGNAL_SUFFIXES)]
    numeric = [file for file in files if file.suffix in arrays.SUFFIXES]
    texts = [file for file in files if file.suffix in TEXT_SUFFIXES]
    if not (sounds or numeric or texts):
        raise InputError(
            f"found no signals{f' in {listed((file.name for file in files), 3)}' if files else ''}: expected "
            "sound files, text with numbers, or .ts, .npy, .npz or .mat files"
        )
    label_files = _label_files(sounds, files, label)
    taken = set(label_files.values())
    texts = [file for file in texts if file not in taken]
    named = [file for file in texts if _may_list(file)]
    others = [file for file in texts if not _may_list(file)]
    candidates = named
    if not named:
        sheets = [file for file in others if file.suffix not in (".txt", ".dat", ".ts", ".asc")]
        if (sounds or numeric or len(sheets) < len(others)) and len(sheets) <= MAX_LISTINGS:
            candidates = sheets
    signals = sounds or numeric or others or named
    if numeric and not sounds:
        # One class may be kept as arrays and another as text.
        used = {file.path.parent for file in numeric} | {PurePosixPath()}
        signals = numeric + [file for file in others if file.path.parent not in used]
    must = not label_files and any(
        key(file.path.stem) == "labels" and file.suffix != ".txt" for file in named
    )
    listing = None
    with optional_unless(needs_labels):
        listing = _listing(candidates, signals, must)
    if not needs_labels and (sounds or numeric):
        lists = set(candidates if listing else named)
        if unread := {*numeric, *texts} - {*signals} - lists:
            warn(f"read the {'sound files' if sounds else 'arrays'}, and left out {_names(unread)}")
        return Collection([file for file in signals if file not in lists], label_files, listing)
    if listing and not needs_labels:
        return Collection([file for file in signals if file not in candidates], label_files, listing)
    if listing:
        if unlisted := [file.name for file in signals if file not in listing.rows and file not in candidates]:
            warn(f"left out {listed(unlisted)}: not in {listing.name}")
        return Collection([file for file in signals if file in listing.rows], label_files, listing)
    if sounds and numeric:
        warn(f"read the sound files, and left out {listed(file.name for file in numeric)}")
    elif numeric and (unread := set(others) - set(signals)):
        warn(f"read the arrays, and left out {_names(unread)}")
    if sounds or numeric:
        return Collection(signals, label_files)
    return _texts(signals, needs_labels)


def _names(files: set[Entry]) -> str:
    return listed(sorted(file.name for file in files))


def _may_list(file: Entry) -> bool:
    return file.suffix in tables.SUFFIXES and bool(LISTING_NAME.fullmatch(key(file.path.stem)))


def companions(path: Path) -> list[Path]:
    """A sound on the disk is read with its label files, and a list of files with its folder."""
    if path.suffix.lower() in audio.SUFFIXES and path.is_file():
        beside = (each for each in path.parent.iterdir() if each.stem.lower() == path.stem.lower())
        return [each for each in beside if each.suffix.lower() in segments.SUFFIXES and each.is_file()]
    if path.suffix.lower() == ".hea" and path.is_file():
        stems = {path.stem, *(Path(name).stem for name in _named_in(on_disk(path, path.name)))}
        return [
            each for each in path.parent.iterdir() if each.stem in stems and each != path and each.is_file()
        ]
    if key(path.stem) in ("labels", "metadata") and path.suffix.lower() in tables.SUFFIXES and path.is_file():
        return [path.parent]
    return []


def _with_companions(source: Source, is_lazy: bool) -> list[Entry]:
    files = gather(source, is_lazy)
    if not isinstance(source, str | os.PathLike) or len(files) != 1:
        return files
    others = companions(Path(source).expanduser())
    if others and others[0].is_dir():
        return gather(others[0])
    return files + [on_disk(each, each.name) for each in others]


def _listing(candidates: list[Entry], signals: list[Entry], must: bool) -> Listing | None:
    own = set(candidates)
    if not (signals := [file for file in signals if file not in own]):
        return None
    if len(candidates) > 100:
        raise InputError(f"there are {len(candidates):,} tables of labels; join them into one")
    found = [listing for file in candidates if (listing := read_listing(file, signals))]
    if not found:
        if must:
            raise InputError(
                f"no column of {candidates[0].name} names a file that is here, such as {signals[0].name}"
            )
        return None
    rows = {file: row for listing in found for file, row in listing.rows.items()}
    if (
        len(rows) < sum(len(listing.rows) for listing in found)
        or len({tuple(each.columns[:1]) for each in found}) > 1
    ):
        raise InputError(f"{listed(listing.name for listing in found)} all label the files; keep one")
    return Listing(", ".join(listing.name for listing in found[:3]), rows, found[0].columns)


def _texts(files: list[Entry], needs_labels: bool) -> Collection:
    """The archives give each set as NAME_TRAIN and NAME_TEST, in several formats, beside a description."""
    sets: dict[str, dict[tuple[str, ...], Entry]] = defaultdict(dict)
    for file in sorted(files, key=lambda file: TEXT_SUFFIXES.index(file.suffix)):
        if found := ARCHIVE_SPLIT.fullmatch(file.path.stem):
            sets[found[1] or ""].setdefault((*file.path.parts[:-1], found[2].lower()), file)
    rest = [
        file for file in files if not ARCHIVE_SPLIT.fullmatch(file.path.stem) and file.path.stem not in sets
    ]
    if not sets or rest or (len(sets) > 1 and not needs_labels):
        return Collection(files, is_table=len(files) == 1)
    if len(sets) > 1:
        raise InputError(f"there are several data sets here, {listed(sorted(sets))}; choose one")
    (parts,) = sets.values()
    return Collection([parts[name] for name in sorted(parts, reverse=True)], is_table=True)


def _label_files(sounds: list[Entry], files: list[Entry], label: str | None) -> dict[Entry, Entry]:
    """Each sound's file of timed labels. Of several kinds, `label` may name one by its suffix."""
    asked = f".{(label or '').lower().lstrip('.')}"
    for suffix in (asked,) if asked in segments.SUFFIXES else segments.SUFFIXES:
        pairs = _paired(sounds, [file for file in files if file.suffix == suffix])
        # A .txt file beside a sound may as well be its transcript.
        if pairs and (suffix != ".txt" or any(map(segments.has_times, pairs.values()))):
            return pairs if suffix == asked else _paired_with_rest(pairs, sounds, files, suffix)
    return {}


def _paired_with_rest(
    pairs: dict[Entry, Entry], sounds: list[Entry], files: list[Entry], suffix: str
) -> dict[Entry, Entry]:
    """Sounds may have been labelled with different programs, but TIMIT's words never mix with phones."""
    for other in segments.SUFFIXES[segments.SUFFIXES.index(suffix) + 1 :]:
        if other != ".wrd" and suffix != ".phn" and len(pairs) < len(sounds):
            more = _paired(sounds, [file for file in files if file.suffix == other])
            pairs = {
                sound: file for sound, file in more.items() if sound not in pairs and segments.has_times(file)
            } | pairs
    return pairs


def _paired(sounds: list[Entry], labels: list[Entry]) -> dict[Entry, Entry]:
    if len(sounds) == len(labels) == 1:
        return {sounds[0]: labels[0]}

    def place(file: Entry) -> str:
        return re.sub(r"[-_. ]labels?$", "", "/".join((*folders_of(file.path), file.path.stem)).lower())

    by_place = {place(file): file for file in labels}
    pairs = {sound: by_place[place(sound)] for sound in sounds if place(sound) in by_place}
    by_stem = {file.path.stem.lower(): file for file in labels}
    if not pairs and len(by_stem) == len(labels):
        pairs = {sound: by_stem[stem] for sound in sounds if (stem := sound.path.stem.lower()) in by_stem}
    first_sound: dict[Entry, Entry] = {}
    for sound, file in pairs.items():
        if first_sound.setdefault(file, sound) is not sound:
            raise InputError(f"{file.name} fits both {first_sound[file].name} and {sound.name}; keep one")
    return pairs
