"""Warnings, threads and writing files."""

from .._support.caching import cached_property
from .._support.errors import collected_warnings, listed, warn
from .._support.hosting import checkpoint, claim_memory, hooked, on_checkpoint, on_claim
from .._support.threads import serial_algebra, slices
from .._support.writing import replacing

__all__ = [
    "cached_property",
    "checkpoint",
    "claim_memory",
    "collected_warnings",
    "hooked",
    "listed",
    "on_checkpoint",
    "on_claim",
    "replacing",
    "serial_algebra",
    "slices",
    "warn",
]
