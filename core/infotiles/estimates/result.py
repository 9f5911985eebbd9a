"""What an estimate tells its user."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from .._errors import InputError, listed, warn
from ..partitions.result import Partition

NATS_PER_UNIT = {"nats": 1.0, "bits": math.log(2)}


@dataclass(frozen=True, eq=False)
class Finding:
    """What a method found, in nats."""

    value: float
    partition: Partition | None = None
    cautions: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Estimate:
    """An estimate of mutual information or divergence."""

    value: float
    unit: str
    method: str
    n: int
    """The rows used; for a divergence, those of P."""
    notes: tuple[str, ...]
    """What was done to the data, and every warning."""
    partition: Partition | None
    """The cells, for methods that have them. Their terms add up to `value`."""

    def __float__(self) -> float:
        return self.value

    def __repr__(self) -> str:
        notes = f", notes={self.notes}" if self.notes else ""
        return f"Estimate({self.value:.4f} {self.unit}, method={self.method!r}, n={self.n}{notes})"


def options_of(method: Callable[..., Finding]) -> list[str]:
    """A method's options are its arguments after the two variables."""
    return list(inspect.signature(method).parameters)[2:]


def check_options(name: str, method: Callable[..., Finding], options: Mapping[str, Any]) -> None:
    known = options_of(method)
    if unknown := options.keys() - known:
        raise InputError(
            f"{name} has no option {listed(sorted(unknown))}; it takes {listed(known) or 'none'}"
        )


def reported(finding: Finding, method: str, unit: str, rows: int, notes: Sequence[str]) -> Estimate:
    warn(*finding.cautions)
    partition = finding.partition
    if partition is not None:
        terms = partition.construction.terms / NATS_PER_UNIT[unit]
        partition = replace(partition, construction=replace(partition.construction, terms=terms))
    value = max(0.0, float(finding.value)) / NATS_PER_UNIT[unit]
    return Estimate(value, unit, method, rows, (*notes, *finding.cautions), partition)
