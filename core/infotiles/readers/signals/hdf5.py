"""MATLAB's version 7.3, which is HDF5. Such a file can point to other files, so that is refused."""

import io
import math
import zlib
from typing import Any

import numpy as np

from ..._support.errors import InputError
from ..._support.extras import optional_module
from ..._support.hosting import claim_memory

MAX_NESTING = 16
MAX_HDF5_PARTS = 100_000
NUMBERS = (
    "double",
    "single",
    "logical",
    *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)),
)
# HDF5's codes. For any other filter it would look for a plugin on the disk.
DEFLATE, SHUFFLE, CHECKSUM = 1, 2, 3


def read_hdf5(content: bytes, name: str, most_bytes: int) -> dict[str, Any]:
    """The variables, as SciPy gives those of older versions. Objects and sparse matrices are left out."""
    h5py = optional_module("h5py", "hdf5", f"{name}, in MATLAB's version 7.3,")
    with h5py.File(io.BytesIO(content), "r") as file:
        return _Reader(h5py, file, name, most_bytes).fields(file, 1)


def _attribute(node: Any, name: str) -> Any:
    """Only of a fixed size, as MATLAB writes these: HDF5 can crash or hang on a damaged one of any other."""
    is_fixed = name in node.attrs and node.attrs.get_id(name).dtype.kind in "Siu"
    return node.attrs[name].item() if is_fixed else None


class _Reader:
    def __init__(self, h5py: Any, file: Any, name: str, most_bytes: int) -> None:
        self._h5py, self._file, self._name, self._most_bytes = h5py, file, name, most_bytes
        self._bytes = self._parts = 0

    def fields(self, group: Any, depth: int) -> dict[str, Any]:
        found = {}
        for title in group:
            self._count(1)
            if not isinstance(group.get(title, getlink=True), self._h5py.HardLink):
                raise InputError(f"{self._name}: {title!r} is a link, and links are not followed")
            # What cells hold lies in #refs#.
            if not title.startswith("#") and (value := self._value(group[title], depth)) is not None:
                found[title] = value
        return found

    def _value(self, node: Any, depth: int) -> Any:
        if depth > MAX_NESTING:
            raise InputError(f"{self._name} is nested deeper than the limit of {MAX_NESTING}")
        is_text = _attribute(node, "MATLAB_int_decode") == 2
        kind = (_attribute(node, "MATLAB_class") or b"char" * is_text).decode()
        if isinstance(node, self._h5py.Group):
            return self.fields(node, depth + 1) if kind in ("struct", "") else None
        # An empty array holds its shape.
        if _attribute(node, "MATLAB_empty"):
            return "" if kind == "char" else np.empty(0)
        is_cell = self._h5py.check_ref_dtype(node.dtype) is self._h5py.Reference
        is_plain = node.dtype.kind in "biuf" or node.dtype.names == ("real", "imag")
        if (
            kind not in ("", "char", "cell", *NUMBERS)
            or not (is_cell or is_plain)
            or node.dtype.itemsize > 16
        ):
            return None
        self._check(node)
        self._count(node.size if is_cell else node.shape[-1] if kind == "char" else 0)
        # MATLAB's first axis is HDF5's last.
        values = np.asarray(node[()]).T
        if is_cell:
            cells = (self._value(self._file[each], depth + 1) for each in values.flat)
            values = np.fromiter(cells, object).reshape(values.shape)
        elif kind == "char":
            lines = np.atleast_2d(values).astype("<u2")
            values = np.array([line.tobytes().decode("utf-16-le", "replace") for line in lines])
        elif values.dtype.names:
            values = values["real"] + 1j * values["imag"]
        return values.item() if values.size == 1 else values.squeeze()

    def _count(self, parts: int) -> None:
        self._parts += parts
        if self._parts > MAX_HDF5_PARTS:
            raise InputError(f"{self._name} has more parts than the limit of {MAX_HDF5_PARTS:,}")

    def _check(self, node: Any) -> None:
        if node.external or node.is_virtual:
            raise InputError(
                f"{self._name}: {node.name[1:]!r} is stored in other files, which are not opened"
            )
        plan = node.id.get_create_plist()
        filters = [plan.get_filter(at)[0] for at in range(plan.get_nfilters())]
        if filters != [code for code in (SHUFFLE, DEFLATE, CHECKSUM) if code in filters]:
            raise InputError(f"{self._name} has a compression that MATLAB does not use; save it with gzip")
        chunks = node.chunks or [1] * node.ndim
        # Whole chunks are unpacked, and each costs HDF5 some memory of its own.
        count = math.prod(-(-size // chunk) for size, chunk in zip(node.shape, chunks, strict=True))
        each = math.prod(chunks) * node.dtype.itemsize
        self._bytes += count * (max(each, 4096) if node.chunks else each)
        if self._bytes > self._most_bytes:
            raise InputError(
                f"{self._name} unpacks to more than the limit of {self._most_bytes // 10**6:,} MB"
            )
        claim_memory(3 * self._bytes, f"unpacking {self._name}", "save fewer or shorter signals in it")
        if node.chunks:
            node.id.chunk_iter(lambda chunk: self._check_chunk(node, chunk, filters, each))

    @staticmethod
    def _check_chunk(node: Any, chunk: Any, filters: list[int], size: int) -> None:
        """HDF5 unpacks a chunk to any size, and trusts it to be the right one."""
        if chunk.size > 2 * size + 1024:
            raise ValueError("a chunk is too large")
        skipped, packed = node.id.read_direct_chunk(chunk.chunk_offset)
        applied = [code for at, code in enumerate(filters) if not skipped >> at & 1]
        packed = packed[:-4] if CHECKSUM in applied else packed
        if len(zlib.decompressobj().decompress(packed, size + 1) if DEFLATE in applied else packed) != size:
            raise ValueError("a chunk is not of its stated size")
