"""What a file is, so that a format which is not read is never called damaged."""

from pathlib import PurePosixPath

import filetype

# Formats of data that filetype does not know, by their first bytes.
SIGNATURES = {
    b"\x89HDF": "HDF5",
    b"CDF\x01": "NetCDF",
    b"CDF\x02": "NetCDF",
    b"\x93NUMPY": "NumPy",
    b"MATLAB": "MATLAB",
    b"PAR1": "Parquet",
    b"ARROW1": "Feather",
    b"FEA1": "Feather version 1",
    b"$FL2": "SPSS",
    b"<stata_dta>": "Stata",
    b"TDSm": "TDMS",
    b"SIMPLE  =": "FITS",
    **{bytes([0x80, protocol]): "pickle" for protocol in range(2, 6)},
}


def format_of(name: str, start: bytes) -> str | None:
    """The name of a binary format, from a file's first bytes or else from its suffix."""
    known = next((kind for signature, kind in SIGNATURES.items() if start.startswith(signature)), None)
    return known or (filetype.guess_extension(start) or PurePosixPath(name).suffix[1:]).upper() or None
