"""A Python script that repeats what the page shows. Every value enters it through `repr`."""

from types import SimpleNamespace
from typing import Any

from .bench import Bench, built_in, criterion_of_gains, transform
from .testing import compared, criteria_shown


def bank_script(bench: Bench, chosen: SimpleNamespace) -> str:
    choice = bench.choice(chosen)
    imports, lines = _reading(bench, chosen)
    if unwanted := bench.excluded(chosen):
        lines.append(f"signals = signals.without({unwanted!r})")
    if chosen.shuffle:
        imports.insert(0, "from dataclasses import replace")
        shuffled = f"it.shuffle_runs(signals.labels, signals.recordings, {chosen.seed!r})"
        lines.append(f"signals = replace(signals, labels={shuffled})")
    model = "it.ClassMixtures()" if chosen.classifier == "mixture" else "it.ShrunkGaussian()"
    testing = f"classifier={model}, cv={chosen.folds!r}"
    size = list(choice.n_bands) if isinstance(choice.n_bands, tuple) else choice.n_bands
    lines += [
        "print(signals)",
        "",
        f"study = it.BankStudy(signals, {_arguments(transform(chosen))}, {testing})",
        f"criterion, n_bands = {choice.criterion!r}, {size!r}",
        "bank = study.bank(criterion, n_bands)",
        'print(*bank.get_feature_names_out(), sep="\\n")',
        "accuracy = study.accuracy(criterion, n_bands)",
        "print(accuracy)",
    ]
    if chosen.tab in ("tree", "edit"):
        lines += [
            "",
            f"energies = it.packet_energies(signals.frames, {_arguments(transform(chosen))})",
            f"gains = it.split_gains(energies, signals.labels, {criterion_of_gains(chosen)!r})",
            "splits = {2**up - 1 + (j >> (level - up)) for level, j in bank.bands_ for up in range(level)}",
            'print(f"Score: {gains[list(splits)].sum():.3g}")',
        ]
    elif chosen.tab == "accuracy":
        lines += [
            "print(accuracy.classes, accuracy.confusion, sep='\\n')",
            "",
            f"for name in {criteria_shown(chosen)!r}:",
            "    curve = study.curve(name)",
            '    print(name, *(f"{k}: {share:.1%}" for k, share in zip(curve.sizes, curve.mean)), sep="  ")',
        ]
    elif chosen.tab == "compare":
        wavelets, windows = compared(chosen)
        lines += [
            "",
            f"for wavelet in {wavelets!r}:",
            f"    for window in {[None if name == 'none' else name for name in windows]!r}:",
            f"        other = it.BankStudy(signals, wavelet, {chosen.depth!r}, window, {testing})",
            "        print(wavelet, window, other.accuracy(criterion, len(bank.bands_)))",
        ]
    lines += ["", '# To go on: bank.save("bank.json"), or features = bank.transform(signals.frames)']
    head = ['"""Repeats a result of the infotiles bank view."""', "", *imports, *([""] if imports else [])]
    return "\n".join([*head, "import infotiles as it", "", *lines, ""])


def _reading(bench: Bench, chosen: SimpleNamespace) -> tuple[list[str], list[str]]:
    """Imports, and the lines that give `signals`."""
    if chosen.data not in ("own", "upload"):
        name, arguments = built_in(chosen)
        return [], [f"signals = it.datasets.{name}({_arguments(arguments)})"]
    options = _arguments(getattr(bench.all_signals(chosen), "reading", {}))
    call = f"signals = it.read_signals(source{', ' if options else ''}{options})"
    where = "# Run this in the folder that holds the following, or change the path."
    if chosen.data == "own":
        return [], [where, f"source = {next(iter(bench.served))!r}", call]
    return ["from pathlib import Path"], [
        where,
        f"folder, names = Path('.'), {[file.name for file in bench.files]!r}",
        "source = {name: (folder / name).read_bytes() for name in names}",
        call,
    ]


def _arguments(values: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in values.items())
