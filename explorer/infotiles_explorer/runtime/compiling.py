"""Compiling the views' kernels ahead of their visitors, and knowing how far that is.

One process apart from the server's, `infotiles_explorer.precompile`, fills numba's cache. It reports through
files beside that cache, so it serves any number of server processes and needs no thread in them.
"""

import hashlib
import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numba
from numba.core import event

import infotiles as it
from infotiles.frontend.compiling import cache_folder

# A report or a request that is older than this has been given up.
FRESH_SECONDS = 5
# The first of these keys that a view has divides it into parts, which need different kernels.
PART_KEYS = ("tab", "part", "mode")

_folder: Path | None = None


@dataclass
class Report:
    done: list[str] = field(default_factory=list)
    """The parts that have been compiled."""
    parts: int = 0
    routines: int = 0
    """How many this run has begun to compile. Those that it finds in the cache do not count."""

    @classmethod
    def read(cls, folder: Path) -> "Report":
        try:
            return cls(**json.loads((folder / "report").read_text("utf-8")))
        except (OSError, ValueError, TypeError):
            return cls()

    def write(self, folder: Path) -> None:
        draft = folder / f"draft {os.getpid()}"
        draft.write_text(json.dumps(asdict(self)), "utf-8")
        with suppress(PermissionError):  # Windows refuses while the report is being read.
            draft.replace(folder / "report")

    @property
    def is_complete(self) -> bool:
        return 0 < self.parts <= len(self.done)


class Compilations(event.Listener):
    """Numba tells it of each kernel that this process does not find in the cache."""

    def __init__(self) -> None:
        self.depth = self.routines = 0
        event.register("numba:compile", self)

    def on_start(self, _: Any) -> None:
        self.depth += 1
        self.routines += 1

    def on_end(self, _: Any) -> None:
        self.depth -= 1


OWN = Compilations()


def start_compiling() -> None:
    """Start that process, unless its work is done or could not be kept."""
    global _folder
    if os.environ.get("INFOTILES_PRECOMPILE") == "0" or numba.config.DISABLE_JIT:
        return
    if not (cache := cache_folder()) or Report.read(folder := Path(cache, _stamp())).is_complete:
        return
    with suppress(OSError):
        folder.mkdir(exist_ok=True)
        if not is_fresh(folder / "report"):
            command, quiet = [sys.executable, "-P", "-m", "infotiles_explorer.precompile"], subprocess.DEVNULL
            subprocess.Popen([*command, folder, str(os.getpid())], stdin=quiet, stdout=quiet, stderr=quiet)
        _folder = folder


def part_of(kind: type, state: Any) -> str:
    return "-".join([kind.__name__, *[getattr(state, key) for key in PART_KEYS if hasattr(state, key)][:1]])


def awaited(part: str) -> str:
    """Ask for this part to go first, and say how far the compiling is, or nothing if it need not wait."""
    if not (_folder and is_fresh(_folder / "report")):
        return ""
    if not (report := Report.read(_folder)).routines or part in report.done:
        return ""
    with suppress(OSError):
        (_folder / part).touch()
    return (
        f"First start: compiling the numerical code… {len(report.done)} of {report.parts} figures are ready, "
        f"and this one is brought forward. Now at routine {report.routines}."
    )


def is_fresh(file: Path) -> bool:
    try:
        return time.time() - file.stat().st_mtime < FRESH_SECONDS
    except OSError:
        return False


def _stamp() -> str:
    """It changes whenever numba would find its cache out of date."""
    digest = hashlib.sha256(f"{sys.version} {numba.__version__}".encode())
    for file in sorted(Path(it.__file__).parent.rglob("*.py")):
        if b"kernel" in (source := file.read_bytes()):
            digest.update(source)
    return f"compiled-{digest.hexdigest()[:16]}"
