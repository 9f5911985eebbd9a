"""Exercises on wavelets and features."""

import math
from collections.abc import Iterable

import numpy as np

from ..lessons import Quantity, Step

ORDINALS = ("first", "second")
SAMPLE_RATES = (8000, 16_000, 32_000, 48_000)
HAAR = r"replaces each pair $a, b$ by the sum $(a + b)/\sqrt 2$ and the difference $(a - b)/\sqrt 2$"


def _written(value: float, form: str = "g") -> str:
    return format(value, form).replace("-", "−")


def _listed(values: Iterable[float]) -> str:
    return ", ".join(map(_written, values))


def haar_coefficient(rng: np.random.RandomState) -> Step:
    samples, place = rng.randint(-9, 10, 8), rng.randint(2)
    a, b, c, d = four = samples[4 * place : 4 * place + 4]
    value = float(a + b - c - d) / 2
    return Step(
        "Two rounds of sums and differences",
        f"A signal's samples are {_listed(samples)}.\n\nThe Haar transform {HAAR}. "
        "Apply it to the samples, and then again to the four sums.",
        question=f"What is the {ORDINALS[place]} difference of the second round?",
        answer=rf"It comes from the samples {_listed(four)}. Their two sums are ${a + b}/\sqrt 2$ and "
        rf"${c + d}/\sqrt 2$. Subtract the second from the first, and divide by $\sqrt 2$ again: "
        f"the coefficient is {_written(value)}.",
        quantity=Quantity(value, 0.05),
    )


def band_energy(rng: np.random.RandomState) -> Step:
    # No two samples are equal, so the upper band is never empty.
    samples = rng.permutation(np.arange(-2, 10))[:8]
    gaps = samples[::2] - samples[1::2]
    upper, whole = float(gaps @ gaps) / 2, float(samples @ samples)
    level = round(10 * math.log10(upper / whole), 2)
    return Step(
        "The energy in a band",
        f"A frame's samples are {_listed(samples)}.\n\nThe Haar transform {HAAR}. "
        "The four differences make the upper band. An energy is a sum of squares, and a ratio $r$ of "
        r"energies is $10 \log_{10} r$ decibels.",
        question="What is the upper band's energy, in decibels relative to that of the whole frame?",
        answer=f"The pairs differ by {_listed(gaps)}. The squares of these add up to {2 * upper:g}, so the "
        f"band's energy is half of that, {upper:g}. The frame's is {whole:g}, and "
        rf"$10 \log_{{10}} ({upper:g}/{whole:g})$ is {_written(level, '.2f')} dB.",
        quantity=Quantity(level, 0.1, "dB"),
    )


def band_edge(rng: np.random.RandomState) -> Step:
    rate, level = SAMPLE_RATES[rng.randint(len(SAMPLE_RATES))], rng.randint(4, 6)
    halves = [("lower", "upper")[int(digit)] for digit in f"{rng.randint(1, 2**level):0{level}b}"]
    low, width, bands = 0.0, rate / 2, []
    for half in halves:
        width /= 2
        low += width * (half == "upper")
        bands.append(f"{low:,g} to {low + width:,g}")
    return Step(
        "Find a band in the tree",
        f"A sound has {rate:,} samples a second, so it holds frequencies up to half of that. Each split of "
        "a wavelet packet tree cuts a band into its lower and its upper half.\n\n"
        f"Start from the whole band, and take these halves in turn: {', '.join(halves)}.",
        question="At what frequency does the last band begin?",
        answer=f"The bands, in hertz, are {'; '.join(bands)}. So the last begins at {low:,g} Hz. Each of "
        f"its tiles is {width:,g} Hz wide and {2**level} samples long.",
        quantity=Quantity(low, 1, "Hz"),
    )


def posterior(rng: np.random.RandomState) -> Step:
    spread, first = rng.randint(3, 7), rng.randint(-30, -15)
    second = first + rng.randint(spread, 2 * spread + 1)
    seen, share = rng.randint(first, second + 1), rng.choice([20, 25, 30, 40, 60, 70, 75, 80])
    heights = [math.exp(-(((seen - mean) / spread) ** 2) / 2) for mean in (first, second)]
    weights = heights[0] * share / 100, heights[1] * (100 - share) / 100
    value = round(weights[0] / sum(weights), 3)
    return Step(
        "From a feature to a posterior",
        "The energy in one band is a feature that tells two vowels apart. In each class it is normal.\n\n"
        "| Class | Share of frames | Mean | Standard deviation |\n| --- | --- | --- | --- |\n"
        f"| heed | {share}% | {_written(first)} dB | {spread} dB |\n"
        f"| had | {100 - share}% | {_written(second)} dB | {spread} dB |",
        question=f"A frame has {_written(seen)} dB. What is the posterior of “heed”, from 0 to 1?",
        answer=f"The frame lies {seen - first} dB from heed's mean and {second - seen} dB from had's. "
        f"At a gap of $g$, each normal's height is proportional to $e^{{-g^2/{2 * spread**2}}}$, which gives "
        f"{heights[0]:.4f} and {heights[1]:.4f}. Times the shares, these are {weights[0]:.4f} and "
        f"{weights[1]:.4f}. By Bayes's rule, the posterior is the first divided by their sum: {value:.3f}.",
        quantity=Quantity(value, 0.01),
    )


def fano(rng: np.random.RandomState) -> Step:
    classes, percent = rng.randint(3, 13), rng.randint(2, 26)
    error = percent / 100
    coin = -error * math.log2(error) - (1 - error) * math.log2(1 - error)
    whole, others = math.log2(classes), error * math.log2(classes - 1)
    value = round(whole - coin - others, 3)
    return Step(
        "What a low error needs",
        "For $m$ equally likely classes, Fano's bound ties a classifier's error rate $e$ to the information "
        "$I$ in its features:\n\n"
        r"$$I \ge \log_2 m - h(e) - e \log_2 (m - 1)$$"
        "\n\n"
        r"Here $h(e) = -e \log_2 e - (1 - e) \log_2 (1 - e)$ is the entropy of being right or wrong.",
        question=f"A classifier of {classes} equally likely classes is wrong {percent}% of the time. "
        "How much must its features tell about the class, at the least?",
        answer=rf"The class has $\log_2 {classes} = {whole:.4f}$ bits of entropy. Take off "
        rf"$h({error:g}) = {coin:.4f}$ for whether the classifier is wrong, and "
        rf"${error:g} \log_2 {classes - 1} = {others:.4f}$ for which other class is then the right one. "
        f"That leaves {value:.3f} bits.",
        quantity=Quantity(value, 0.02, "bits"),
    )


def pruned_tree(rng: np.random.RandomState) -> Step:
    # In thousandths of a nat. No few prices add up to whole hundredths, so no two trees tie.
    gains = 10 * np.array([rng.randint(15, 40), *rng.randint(1, 16, 2), *rng.randint(0, 21, 4)])
    price = 10 * rng.randint(6, 13) + 3
    names = [
        f"{at * 4000 // count:,}–{(at + 1) * 4000 // count:,} Hz"
        for count in (1, 2, 4)
        for at in range(count)
    ]
    worths: dict[int, int] = {}
    splits: dict[int, list[int]] = {}
    lines = []
    for node in reversed(range(len(gains))):
        kept = [child for child in (2 * node + 1, 2 * node + 2) if splits.get(child)]
        worths[node] = gains[node] - price + sum(worths[child] for child in kept)
        splits[node] = [node, *(each for child in kept for each in splits[child])] if worths[node] > 0 else []
        lines.append(f"| {names[node]} | {_written(worths[node] / 1000, '+.3f')} |")
    score = float(gains[splits[0]].sum()) / 1000
    return Step(
        "Prune a tree",
        "A band can be split only if the band that holds it has been. A tree's score is the sum of its "
        r"splits' gains. Pruning keeps the tree with the greatest score less $\lambda$ for each band."
        "\n\n| Band that is split | Gain (nats) |\n| --- | --- |\n"
        + "\n".join(f"| {name} | {gain / 1000:.2f} |" for name, gain in zip(names, gains, strict=True)),
        question=rf"With $\lambda = {price / 1000}$, what is the score of the tree that is kept?",
        answer=r"Work up from the narrowest bands. A split adds one band, so it is worth its gain less "
        r"$\lambda$, plus the worth of each half's split where that is positive."
        "\n\n| Band | Worth |\n| --- | --- |\n" + "\n".join(lines) + "\n\n"
        "From the whole band down, keep splitting while the worth is positive. That splits "
        f"{'; '.join(names[node] for node in sorted(splits[0]))}, and gives {len(splits[0]) + 1} bands "
        f"with a score of {score:.2f} nats.",
        quantity=Quantity(score, 0.004, "nats"),
    )


MAKERS = (haar_coefficient, band_energy, band_edge, posterior, fano, pruned_tree)
