"""How the compare command and the table view describe a comparison."""

from typing import Any

import infotiles as it

LEVEL = 0.05
COLUMNS_SHOWN = 10


def verdict(comparison: it.Comparison) -> str:
    """One sentence on whether the tables differ."""
    pvalue = pvalue_in_words(comparison.pvalue)
    if comparison.pvalue > LEVEL:
        name, _, least = comparison.columns.iloc[0]
        doubt = f", though {_printable(name)} is borderline" if least <= LEVEL else ""
        return f"No difference was found beyond chance ({pvalue}){doubt}."
    if comparison.regions or len(comparison.pairs) or (comparison.columns.pvalue <= LEVEL).any():
        return f"The tables differ ({pvalue})."
    return f"The tables differ ({pvalue}), but no one column, pair or region stands out."


def pvalue_in_words(pvalue: float) -> str:
    return "p < 0.0001" if pvalue < 1e-4 else f"p = {pvalue:.2g}"


def pairs_in_words(comparison: it.Comparison) -> list[str]:
    return [
        f"The relation of {_printable(first)} and {_printable(second)} changed ({pvalue_in_words(pvalue)})."
        for first, second, pvalue in comparison.pairs.itertuples(index=False)
    ]


def counting_in_words(comparison: it.Comparison) -> str:
    """On which rows the regions' shares are counted."""
    return "Shares are counted on the {:,} and {:,} rows that took no part in choosing the regions.".format(
        *comparison.held_out
    )


def comparison_lines(comparison: it.Comparison) -> list[str]:
    (p, q), (n, m), columns = comparison.names, comparison.sizes, comparison.columns
    shown = columns[: max(COLUMNS_SHOWN, int((columns.pvalue <= LEVEL).sum()))]
    names = [_printable(name) for name in shown.column]
    width = max(map(len, ["Column", *names]))
    lines = [verdict(comparison), f"Rows: {n:,} {p}, {m:,} {q}", ""]
    lines.append(f"{'Column':{width}}  Divergence (nats)  Corrected p")
    for name, divergence, pvalue in zip(names, shown.divergence, shown.pvalue, strict=True):
        lines.append(f"{name:{width}}  {divergence:17.4f}  {pvalue:11.3g}")
    if rest := len(columns) - len(shown):
        lines.append(f"and {rest:,} more, with no change beyond chance")
    if pairs := pairs_in_words(comparison):
        lines += ["", *pairs]
    if regions := [f"{region} ({pvalue_in_words(region.pvalue)})" for region in comparison.regions]:
        lines += ["", *regions, counting_in_words(comparison)]
    return lines


def comparison_facts(comparison: it.Comparison) -> dict[str, Any]:
    """The fields of a JSON object."""
    regions = comparison.to_frame().to_dict("records")
    for facts, region in zip(regions, comparison.regions, strict=True):
        facts["conditions"] = [
            {
                "column": condition.column,
                "low": _plain(condition.low),
                "high": _plain(condition.high),
                "labels": None if condition.labels is None else list(map(_plain, condition.labels)),
                "missing": condition.missing,
            }
            for condition in region.conditions
        ]
    return {
        "pvalue": comparison.pvalue,
        "names": comparison.names,
        "sizes": comparison.sizes,
        "held_out": comparison.held_out,
        "columns": comparison.columns.to_dict("records"),
        "pairs": comparison.pairs.to_dict("records"),
        "regions": regions,
    }


def _plain(value: Any) -> Any:
    """Dates, times and durations in ISO 8601."""
    return value.isoformat() if hasattr(value, "isoformat") else value


def _printable(name: object) -> str:
    return str(name) if str(name).isprintable() else repr(name)
