"""The finished parts of a study, kept on disk so that a run that was killed can resume."""

import json
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from .._support.errors import InputError


def journal_of(out: Path) -> Path:
    return out.with_name(f"{out.name}.parts")


def finished_parts(journal: Path) -> dict[str, np.ndarray]:
    """By key. A line that a kill cut short fails its checksum, and is computed again."""
    parts = {}
    with suppress(FileNotFoundError), journal.open("rb") as lines:
        for line in lines:
            checksum, _, content = line.strip().partition(b" ")
            if checksum == _checksum(content):
                key, values = json.loads(content)
                parts[key] = np.array(values)
    return parts


@contextmanager
def claimed(out: Path, keys: Collection[str]) -> Iterator[dict[str, np.ndarray]]:
    """The finished parts, if no other study is using the journal, or has left its parts there."""
    journal = journal_of(out)
    lock = FileLock(f"{journal}.lock", blocking=False)
    try:
        if not out.parent.is_dir():
            raise InputError(f"cannot write beside {out}: there is no such folder")
        lock.acquire()
    except Timeout as error:
        raise InputError(f"another study is writing {out}; wait for it, or name another file") from error
    except OSError as error:
        raise InputError(f"cannot write beside {out}: {error.strerror}") from error
    try:
        finished = finished_parts(journal)
        if finished.keys() - keys:
            raise InputError(
                f"{journal} holds an unfinished study with other settings, or from another version; "
                "run that one again to finish it, or name another file, or delete this one"
            )
        yield finished
    finally:
        with suppress(OSError):  # Windows removes it on release.
            Path(lock.lock_file).unlink()
        lock.release()


@contextmanager
def appending(journal: Path) -> Iterator[Callable[[str, np.ndarray], None]]:
    try:
        stream = journal.open("ab", buffering=0)
    except OSError as error:
        raise InputError(f"cannot write beside {journal.with_suffix('')}: {error.strerror}") from error

    def append(key: str, values: np.ndarray) -> None:
        content = json.dumps([key, values.tolist()]).encode()
        try:
            # The break comes first, to end a line that was cut short.
            stream.write(b"\n" + _checksum(content) + b" " + content)
        except OSError as error:
            raise InputError(f"cannot write {journal}: {error.strerror}") from error

    with stream:
        yield append


def _checksum(content: bytes) -> bytes:
    return b"%08x" % zlib.crc32(content)
