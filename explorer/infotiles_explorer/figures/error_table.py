"""The bias and variance of a study's curves as an HTML table, beside the figures of the thesis."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

import numpy as np

import infotiles as it

Study = it.Trajectories | it.StudyCurves

ROUGH = "† The thesis states no width for this method, so its figures are context, and no target."
SLIPS = "The thesis has 1,000 draws. Its variances at n = 564 look like a copying slip."


class Published(NamedTuple):
    bias: float
    """Its size: the thesis gives only the square."""
    variance: float
    is_rough: bool
    """Whether the thesis may have used other settings."""


def error_table(study: Study, names: Sequence[str], published: Mapping[tuple[int, int], Published]) -> str:
    """The largest n comes first. `published` is by a curve's place and n."""
    headers = ["Curve", "Bias<br>(nats)", "Variance<br>(nats²)"]
    headers += ["Thesis<br>|bias|", "Thesis<br>variance"] if published else []
    groups, bias, variance = [], study.bias, study.variance
    for step, n in reversed(list(enumerate(study.sizes))):
        rows = [f'<th colspan="{len(headers)}" scope="rowgroup">n = {n:,}</th>']
        for curve in np.flatnonzero(np.isfinite(variance[:, step])).tolist():
            name = escape(names[curve])
            cells = [f"{bias[curve, step]:+.4f}", f"{variance[curve, step]:.2e}"]
            if figures := published.get((curve, n)):
                cells += [f"{figures.bias:.4f}", f"{figures.variance:.2e}"]
                name += "&nbsp;†" * figures.is_rough
            cells += [""] * (len(headers) - 1 - len(cells))
            rows.append("".join(f"<td>{cell}</td>" for cell in (name, *cells)))
        groups.append(f"<tbody>{''.join(f'<tr>{row}</tr>' for row in rows)}</tbody>" * (len(rows) > 1))
    head = "".join(f'<th scope="col">{header}</th>' for header in headers)
    caption = f"Over {study.repeats:,} draws, the bias is the mean error, and the variance is the scatter."
    notes = [ROUGH] * any(each.is_rough for each in published.values())
    notes += [SLIPS] * any(n == 564 for _, n in published)
    return (
        f"<table><caption>{caption}</caption><thead><tr>{head}</tr></thead>{''.join(groups)}</table>"
        + "".join(f"<p>{note}</p>" for note in notes)
    )
