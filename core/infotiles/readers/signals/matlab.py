"""MATLAB files. SciPy trusts their sizes and type codes, so these are checked before it reads them."""

import io
import math
import struct
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ..._support.errors import InputError
from ..._support.hosting import claim_memory
from .hdf5 import MAX_NESTING, read_hdf5

MAX_PARTS = 1_000_000
HEADER = 128
# Codes from MathWorks' "MAT-File Format": first the types of elements, then the classes of arrays.
MATRIX, COMPRESSED = 14, 15
PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
CELL, STRUCT = 1, 2
PLAIN_CLASSES = {4, *range(6, 16)}
COMPLEX = 0x800


def read_matlab(content: bytes, name: str, most_bytes: int) -> dict[str, Any]:
    """The numbers, text, cells and structures in a file. A structure's fields are named `outer.inner`."""
    from scipy.io import loadmat  # Slow to import.

    if b"\x89HDF" in (content[:4], content[512:516]):
        return dict(_flattened(read_hdf5(content, name, most_bytes)))
    # Version 4 has no header and no compression, and SciPy tells it by a zero among the first bytes.
    if 0 not in content[:4]:
        content = _Checker(content, name, most_bytes).plain_file()
    return dict(_flattened(loadmat(io.BytesIO(content), simplify_cells=True)))


def _flattened(variables: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in variables.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        elif not name.startswith("__"):
            yield prefix + name, value


class _Checker:
    def __init__(self, content: bytes, name: str, most_bytes: int) -> None:
        self._content, self._name, self._most_bytes = memoryview(content), name, most_bytes
        self._order = "<" if content[HEADER - 2 : HEADER] == b"IM" else ">"
        self._parts = 0

    def plain_file(self) -> bytes:
        """The same file, uncompressed, and without the objects and sparse matrices that hold no signal."""
        kept: list[bytes | memoryview] = [self._content[:HEADER]]
        left = self._most_bytes
        for kind, body in self._elements(self._content[HEADER:]):
            if kind == COMPRESSED:
                unpacked = self._inflated(body, left)
                if (left := left - len(unpacked)) < 0:
                    raise InputError(
                        f"{self._name} unpacks to more than the limit of {self._most_bytes // 10**6:,} MB"
                    )
                kind, body = next(self._elements(memoryview(unpacked)))
            if kind == MATRIX and self._is_plain(body, 1):
                kept += [struct.pack(f"{self._order}II", MATRIX, len(body)), body]
        return b"".join(kept)

    def _inflated(self, body: memoryview, left: int) -> bytearray:
        """It stops soon after `left` bytes."""
        stream, plain, rest = zlib.decompressobj(), bytearray(), bytes(body)
        step = min(left + 1, 2**24)
        while len(plain) <= left and not stream.eof and (piece := stream.decompress(rest, step)):
            plain += piece
            rest = stream.unconsumed_tail
            size = self._most_bytes - left + len(plain)
            claim_memory(3 * size, f"unpacking {self._name}", "save fewer or shorter signals in it")
        return plain

    def _elements(self, data: memoryview) -> Iterator[tuple[int, memoryview]]:
        at = 0
        while at < len(data):
            self._parts += 1
            if self._parts > MAX_PARTS:
                raise InputError(f"{self._name} has more parts than the limit of {MAX_PARTS:,}")
            kind, size = struct.unpack_from(f"{self._order}II", data, at)
            if kind >> 16:  # Up to four bytes lie within the tag.
                yield kind & 0xFFFF, data[at + 4 : at + 4 + min(4, kind >> 16)]
                at += 8
                continue
            if at + 8 + size > len(data):
                raise ValueError("a variable is cut short")
            yield kind, data[at + 8 : at + 8 + size]
            at += 8 + size + (0 if kind == COMPRESSED else -size % 8)

    def _is_plain(self, matrix: memoryview, depth: int) -> bool:
        if depth > MAX_NESTING:
            raise InputError(f"{self._name} is nested deeper than the limit of {MAX_NESTING}")
        if not matrix:
            return True
        elements = self._elements(matrix)
        (_, flags), (_, shape), _ = islice(elements, 3)
        bits, _ = struct.unpack(f"{self._order}II", flags)
        if (category := bits & 0xFF) not in (CELL, STRUCT, *PLAIN_CLASSES):
            return False
        sizes = struct.unpack(f"{self._order}{min(32, len(shape) // 4)}I", shape)
        if len(sizes) < 2:
            raise ValueError("an array has no shape")
        count, parts = math.prod(sizes), list(elements)
        if category == STRUCT:
            (_, width), (_, fields), *parts = parts
            if fields and fields[-1]:
                raise ValueError("a field's name has no end")
            count *= len(fields) // struct.unpack(f"{self._order}I", width)[0]
        if category in PLAIN_CLASSES:
            count, kinds = 2 if bits & COMPLEX else 1, PLAIN_TYPES
        else:
            kinds = {MATRIX}
        is_backed = math.prod(filter(None, sizes)) <= len(matrix)
        if len(parts) != count or any(kind not in kinds for kind, _ in parts) or len(matrix) % 8:
            raise ValueError("a variable does not hold what its header says")
        return is_backed and all(self._is_plain(part, depth + 1) for kind, part in parts if kind == MATRIX)
