"""How the lags command and the table view describe which series leads."""

import numpy as np

import infotiles as it

LEVEL = 0.05


def peak_of(found: it.LaggedInformation, sign: int) -> int | None:
    """The place of the largest value above the noise, among the lags of one sign: 1, −1 or 0."""
    clear = np.flatnonzero((np.sign(found.lags) == sign) & (found.pvalues <= LEVEL))
    return int(clear[found.values[clear].argmax()]) if len(clear) else None


def leads_in_words(found: it.LaggedInformation) -> list[str]:
    """A sentence for each direction that was measured, the strongest first, and then how to read them."""
    peaks = {sign: peak_of(found, sign) for sign in (1, -1, 0) if (np.sign(found.lags) == sign).any()}
    heights = {sign: -1 if at is None else found.values[at] for sign, at in peaks.items()}
    ranked = sorted(peaks, key=lambda sign: -heights[sign])
    # Beside a stronger lead, lag 0 is only its echo in the leader's memory.
    lines = [_sentence(found, sign, peaks[sign]) for sign in ranked if sign or sign == ranked[0]]
    if peaks.get(1) is None and peaks.get(-1) is None:
        return lines
    if ranked[0] == 0:
        lines.append("They share most at the same step, so a lead may be only their memory of that.")
    elif not found.history:
        lines.append("With no history, the memory of the series spreads a lead into both directions.")
    elif peaks.get(1) is not None and peaks.get(-1) is not None:
        lines.append("Leads both ways can come from feedback, a common driver, or too short a history.")
    return lines


def _sentence(found: it.LaggedInformation, sign: int, at: int | None) -> str:
    first, second = found.names[:: sign or 1]
    if at is None:
        if not sign:
            return f"There is no sign that {first} and {second} move together at the same step."
        return f"There is no sign that {first} leads {second}, at lags up to {(sign * found.lags).max():,}."
    evidence = f"{found.values[at]:.3f} nats, p = {found.pvalues[at]:.3g}"
    if not sign:
        return f"{first} and {second} move together at the same step ({evidence})."
    lag = abs(found.lags[at])
    return f"{first} leads {second}, most at {lag:,} step{'s' * int(lag > 1)} ({evidence})."
