"""The .ts files of aeon and sktime."""

import numpy as np

from ..._support.errors import InputError
from ..files import Entry
from ..tables.cells import MAX_BYTES
from ..tables.values import tidy
from .recordings import Recording, SampleBudget, require_few, row


def read_ts(file: Entry, budget: SampleBudget) -> list[Recording]:
    """`@` headers, then `1,2,3:4,5,6:label` for each signal."""
    headers: dict[str, list[str]] = {}
    found: list[Recording] = []
    for number, written in enumerate(file.text(MAX_BYTES).splitlines(), 1):
        line, where = written.strip(), f"{file.name}, line {number}"
        if not line or line.startswith(("#", "%")):
            continue
        if "@data" not in headers:
            tag, *words = line.lower().split()
            headers[tag] = words
            continue
        if headers.get("@timestamps") == ["true"] or headers.get("@targetlabel") == ["true"]:
            raise InputError(
                f"{file.name} has time stamps or a numeric target; "
                "only classes of evenly sampled signals are read"
            )
        budget.spend(line.count(",") + line.count(":"), file.name)
        require_few(len(found) + 1, file.name)
        channels, label = line.split(":"), None
        switch, *classes = headers.get("@classlabel") or ["true"]
        if switch == "true":
            label = tidy(channels.pop())
            if not channels or (classes and label.lower() not in classes):
                raise InputError(
                    f"{where} is cut short, or its label {label[:40]!r} is not among those of @classLabel"
                )
        found.append(row(f"{file.name}, row {len(found) + 1}", _channels(channels, where, budget), {}, label))
    if not found:
        raise InputError(f"{file.name} holds no signals below a line @data")
    return found


def _channels(texts: list[str], where: str, budget: SampleBudget) -> np.ndarray:
    lengths = [text.count(",") + 1 for text in texts]
    budget.spend(len(texts) * max(lengths) - sum(lengths), where)
    samples = np.full((len(texts), max(lengths)), np.nan)
    for channel, text, length in zip(samples, texts, lengths, strict=True):
        try:
            channel[:length] = np.array(text.replace("?", "nan").split(","), float)
        except ValueError as error:
            raise InputError(f"{where}: {str(error)[:80]}") from error
    return samples
