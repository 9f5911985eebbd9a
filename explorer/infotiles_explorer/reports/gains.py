"""What the gains of a packet tree say, beside their noise floor."""

import math

import infotiles as it

from .banks import criterion_name

IN_NATS = ("cmi", "cmi-product")
# Fewer nats than this are written as 0.00.
SLIGHT = 0.005


def with_unit(label: str, criterion: str) -> str:
    return f"{label} (nats)" if criterion in IN_NATS else label


def floor_readings(analysis: it.BandAnalysis) -> list[str]:
    """The largest gain, the noise floor, and how many splits beat it."""
    gains, floor, criterion = analysis.gains, analysis.noise_floor, analysis.criterion
    least = f"{gains.min():z.3f}".replace("-", "−")
    largest = f"{gains.max():.3f}\n{with_unit('largest gain', criterion)}\nleast: {least}"
    if math.isnan(floor):
        return [largest]
    above = f"{(gains > floor).sum()} of {len(gains)}\nsplits above it"
    return [largest, f"{floor:.3f}\n{with_unit('noise floor', criterion)}", above]


def floor_in_words(analysis: it.BandAnalysis) -> str:
    gains, floor, criterion = analysis.gains, analysis.noise_floor, analysis.criterion
    if math.isnan(floor):
        verdict = f"{criterion_name(criterion)} never looks at the labels, so it has no noise floor."
    else:
        above, unit = int((gains > floor).sum()), " nats" * (criterion in IN_NATS)
        verdict = (
            f"{above} of {len(gains)} splits beat the noise floor, {floor:.2g}{unit}, "
            "which shuffled labels beat one time in 20."
        ) + _doubts(analysis, above)
    sizes = f"{analysis.counts.sum():,} frames in {len(analysis.classes)} classes."
    notes = (f"Note: {note}." for note in analysis.notes)
    return " ".join([_loudness(analysis), verdict, sizes, *notes]).strip()


def _loudness(analysis: it.BandAnalysis) -> str:
    """Only a gain in information is capped by what the whole energy leaves."""
    if analysis.criterion not in IN_NATS:
        return "" if analysis.loudness else "Loudness is ignored here."
    whole = max(analysis.whole, 0)
    told = f"Loudness alone tells {whole:.2f} of the class's {analysis.entropy:.2f} nats"
    if analysis.whole <= analysis.whole_floor:
        told += ", no more than with shuffled labels"
    if analysis.is_saturated:
        told += ", so next to nothing is left for a split to add"
    elif analysis.loudness_hides:
        told += ". Some bands' own energies tell so much that little is left for their splits to add"
    if not analysis.loudness:
        return f"{told}. Loudness is ignored here: a split gains what the balance of its halves tells."
    if analysis.loudness_hides:
        return f"{told}. Set Loudness to Ignored to see where the classes differ."
    return f"{told}." * bool(whole > max(analysis.whole_floor, SLIGHT))


def _doubts(analysis: it.BandAnalysis, above: int) -> str:
    if above:
        return " No band tells anything by itself, so this may be that one time." * analysis.is_doubtful
    if analysis.loudness and analysis.loudness_hides:
        return ""
    alike = "differ only in loudness" if analysis.whole > max(analysis.whole_floor, SLIGHT) else "are alike"
    return f" Either the classes {alike}, or the recordings are too few to tell. Any cuts may be chance."
