"""A visitor's own files. They stay in the memory of their page, and are never written to disk."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from pathlib import PurePosixPath
from typing import Any

import panel_material_ui as pmui

import infotiles as it

from ..runtime.files import File
from ..runtime.memory import PageMemory
from ..runtime.upstream import Message, drop_chunks, screen_messages

# Bokeh closes a connection whose message passes 20 MB, and a chunk grows when it is encoded.
CHUNK_BYTES = 2**21
BYTES_PER_CHUNK_BESIDES = 500


class Upload:
    """A button that reports the files that arrive, and each refusal."""

    def __init__(
        self,
        label: str,
        suffixes: Sequence[str],
        most_megabytes: int,
        memory: PageMemory,
        on_files: Callable[[tuple[File, ...]], None],
        on_problem: Callable[[str], None],
        several: bool = False,
    ) -> None:
        self._memory, self._on_files, self._on_problem = memory, on_files, on_problem
        self._most_bytes = most_megabytes * 10**6
        self._too_large = f"That file could not be uploaded. The limit is {most_megabytes} MB."
        self.widget = pmui.FileInput(
            label=label,
            uploaded_label=label,
            accept=",".join(suffixes),
            max_file_size=self._most_bytes,
            # The widget counts each file twice, so the server must check the true total.
            max_total_file_size=2 * self._most_bytes,
            multiple=several,
            chunk_size=CHUNK_BYTES,
            variant="outlined",
            sizing_mode="stretch_width",
            margin=(4, 14, 10, 14),
        )
        self.widget.param.watch(self._receive, "value", onlychanged=False)
        screen_messages(self.widget, self._admit)
        self._received, self._refusal = 0, ""

    def _admit(self, message: Message) -> bool:
        """The browser checks the size too, but the server cannot rely on that."""
        status = message["status"]
        if status == "upload_event":
            self._refusal = self._refusal if self._received else ""
            self._received += len(message["data"]) + BYTES_PER_CHUNK_BESIDES
            self._refusal = self._refusal or self._objection()
        elif status == "error" or not self._received:
            self._refusal = self._too_large if status == "error" else ""
        if self._refusal:
            drop_chunks(self.widget)
            self._on_problem(self._refusal)
        if self._refusal or status in ("finished", "error"):
            self._memory.release(self)
        if status in ("finished", "error"):
            self._received = 0
        return status != "error" and not (self._refusal and status == "upload_event")

    def _objection(self) -> str:
        if self._received > self._most_bytes * 1.1:
            return self._too_large
        try:
            # A file's chunks are joined into a copy.
            self._memory.claim(self, 2 * self._received, "That upload", "upload less", replaces=True)
        except it.InputError as error:
            return f"{error}."
        return ""

    def _receive(self, event: Any) -> None:
        names, contents = self.widget.filename, event.new
        if not self.widget.multiple:
            names, contents = [names], [contents]
        if not event.new:
            self._on_problem(self._refusal or "That file is empty.")
        elif sum(map(len, contents)) > self._most_bytes:
            self._on_problem(self._too_large)
        else:
            distinct = numbered(names)
            files = tuple(map(File, distinct, contents))
            for file in files:
                self._memory.hold(file, file.content)
            self._on_files(files)
            if renamed := [new for old, new in zip(names, distinct, strict=True) if new != old]:
                self._on_problem(
                    f"Files that share a name were numbered, as in {renamed[0]}, and a script expects those "
                    "names. To keep their folders, upload a zip."
                )


def numbered(names: Sequence[str]) -> list[str]:
    """A browser sends no folders, so names may repeat. A repeat of a.csv.gz becomes a (2).csv.gz."""
    taken, distinct = set(names), []
    counts: dict[str, Iterator[int]] = {}
    for name in names:
        new = name
        if name in counts:
            ending = "".join(PurePosixPath(name).suffixes[-2 if name.lower().endswith(".gz") else -1 :])
            while new in taken:
                new = f"{name.removesuffix(ending)} ({next(counts[name])}){ending}"
            taken.add(new)
        else:
            counts[name] = count(2)
        distinct.append(new)
    return distinct
