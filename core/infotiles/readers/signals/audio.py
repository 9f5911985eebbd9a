"""Sound files."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import soundfile

from ..._support.errors import InputError, warn
from ..files import Entry
from ..formats import format_of
from .recordings import Recording, SampleBudget, finite

SUFFIXES = (
    *(".wav", ".wave", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".aifc", ".au", ".snd"),
    *(".caf", ".w64", ".rf64", ".sph", ".nist", ".voc", ".ircam", ".sf", ".htk", ".avr", ".paf", ".pvf"),
    *(".svx", ".8svx", ".sds", ".wve", ".xi"),
)
# Recorders that cannot seek leave a placeholder at least this large as the length of the data.
UNKNOWN_LENGTH = 2**31 - 2**25
# Some writers count their header, of up to this many bytes, as data.
MISCOUNT = 80
DATA_SIZE = re.compile(r"(?m)^ *(?:data|SSND|Data Size|riff|Riff size) *: (\d+)(?: \(should be (\d+)\))?")
FILE_SIZE = re.compile(r"(?m)^(?:RIFF|RIFX|FORM) : (\d+) \(should be (\d+)\)")
SPHERE_COUNT = re.compile(rb"sample_count -i (\d{1,18})")
OGG_HEADER, OGG_FIRST_PAGE, OGG_LAST_PAGE = 27, 2, 4
ADVICE = "convert it to WAV or FLAC"


def read_audio(file: Entry, budget: SampleBudget) -> Recording:
    """In single precision, which holds 24-bit sound exactly."""
    with file.open() as stream:
        is_ogg = stream.read(4) == b"OggS"
        links = _ogg_links(file.read(), file.name) if is_ogg else [stream]
        parts = [_decoded(link, file.name, budget) for link in links]
    if len({(samples.shape[1], rate) for samples, rate in parts}) > 1:
        raise InputError(f"{file.name} is a chain of sounds with different rates or channels; split it")
    samples = np.concatenate([samples for samples, _ in parts]) if len(parts) > 1 else parts[0][0]
    return Recording(file.name, finite(samples.T, file.name), parts[0][1])


def _decoded(stream: BinaryIO, name: str, budget: SampleBudget) -> tuple[np.ndarray, int]:
    head = _head(stream)
    try:
        with soundfile.SoundFile(stream) as sound:
            if sound.frames == 2**63 - 1:
                raise InputError(f"{name} is truncated, or does not state its length")
            budget.spend(sound.frames * sound.channels, name, itemsize=4)
            samples = sound.read(sound.frames, dtype="float32", always_2d=True)
            _require_whole(sound, len(samples), head, name)
            return samples, sound.samplerate
    except soundfile.LibsndfileError as error:
        kind = format_of("", head)
        if kind and f".{kind.lower()}" not in SUFFIXES:
            raise InputError(
                f"{name} is in the format {kind}, which is not read as sound; {ADVICE}"
            ) from error
        if re.search("unimplemented|unsupported|Malformed 'fmt '", error.error_string):
            raise InputError(f"{name} states a compression that is not read; {ADVICE}") from error
        raise InputError(f"{name} is empty, damaged or not sound: {error.error_string}") from error


def _head(stream: BinaryIO) -> bytes:
    """The first bytes after any ID3 tags, which may hold whole pictures."""
    start = 0
    for _ in range(8):
        stream.seek(start)
        if not (head := stream.read(1024)).startswith(b"ID3"):
            break
        start += 10 + sum(byte << 7 * place for place, byte in enumerate(head[9:5:-1]))
    stream.seek(0)
    return head


def _ogg_links(content: bytes, name: str) -> Iterator[BinaryIO]:
    """Ogg files may be joined end to end, and libsndfile would read only the first."""
    start = at = open_streams = 0
    while content.startswith(b"OggS", at) and (body := at + OGG_HEADER) <= len(content):
        flags, count = content[at + 5], content[body - 1]
        at = body + count + sum(content[body : body + count])
        open_streams += bool(flags & OGG_FIRST_PAGE) - bool(flags & OGG_LAST_PAGE)
        if flags & OGG_LAST_PAGE and not open_streams and at <= len(content):
            yield io.BytesIO(content[start:at])
            # A tag may follow the last page.
            start = at = found if (found := content.find(b"OggS", at)) > 0 else len(content)
    if start < len(content):
        raise InputError(f"{name} is truncated or damaged: its stream breaks off before the last page")


def _require_whole(sound: soundfile.SoundFile, count: int, head: bytes, name: str) -> None:
    """libsndfile reads most truncated files without complaint, and only its log tells."""
    if sound.format == "MP3" and b"Xing" not in head and b"Info" not in head:
        return  # Its length is only an estimate.
    stated = SPHERE_COUNT.search(head) if sound.format == "NIST" else None
    if count < (int(stated[1]) if stated else sound.frames):
        raise InputError(f"{name} is truncated: it holds fewer samples than its header says")
    # Long tags fill the log before it comes to the data.
    sizes = DATA_SIZE.findall(sound.extra_info) or FILE_SIZE.findall(sound.extra_info)
    lacking = max(
        (int(said) - int(held) for said, held in sizes if held and int(said) < UNKNOWN_LENGTH), default=0
    )
    if lacking > MISCOUNT:
        raise InputError(f"{name} is truncated: it holds {lacking:,} bytes fewer than its header says")
    if lacking > 0:
        warn(f"{name} holds {lacking} bytes fewer than its header says; read the samples that are there")
