"""Accuracy of filter banks: Table 3.1 of Silva's thesis on public speech, and other kinds of signal."""

import os
import subprocess
import sys
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path

import click
import librosa
import numpy as np
from scipy.signal import periodogram
from sklearn.linear_model import RidgeClassifierCV
from sklearn.model_selection import LeaveOneGroupOut
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sktime.transformations.panel.rocket import MiniRocketMultivariate

import infotiles as it
from measure import DATA, print_table

THESIS_SIZES = (4, 7, 10, 13, 19, 25, 31, 37, 43, 49, 55, 61)
CRITERIA = ("cmi", "cmi-product", "joint", "energy", "kl", "fisher", "octave", "uniform", "lda", "nda")
BEST = {"wavelet": "db38", "window": "hann"}
CHANNELS = (8, 16, 32, 64)
CLASSIFIERS = {"gaussian": None, "mixture": it.ClassMixtures()}


def percent(share):
    return "" if share is None else f"{100 * share:.1f}"


def mfcc(signals, **options):
    """13 coefficients of the very frames that the banks see."""
    frames = np.asarray(signals.frames, np.float32)
    size = {"n_fft": frames.shape[-1], "center": False}
    return librosa.feature.mfcc(y=frames, sr=signals.sample_rate, n_mfcc=13, **size, **options)[..., 0]


def speech(speaker, classifier, folds):
    signals = it.read_signals(DATA / "speech-phones" / speaker, exclude=["pau"])
    study = it.BankStudy(signals, classifier=classifier, cv=folds)
    columns = []
    for criterion in CRITERIA:
        sizes = [size for size in THESIS_SIZES if criterion != "lda" or size < len(study.classes)]
        columns.append(dict(zip(sizes, study.curve(criterion, sizes).mean, strict=True)))
    rows = ([size, *(percent(column.get(size)) for column in columns)] for size in THESIS_SIZES)
    print_table([f"{speaker}, db4", *CRITERIA], rows)

    tuned = it.BankStudy(signals, classifier=classifier, cv=folds, **BEST)
    found = {f"{criterion}, db38, Hann": tuned.accuracy(criterion, 13) for criterion in ("cmi", "joint")}
    found["MFCC, librosa's defaults"] = study.accuracy_of(mfcc(signals))
    found["MFCC, 26 filters, Hamming"] = study.accuracy_of(mfcc(signals, n_mels=26, window="hamming"))
    shuffled = it.shuffle_runs(signals.labels, signals.recordings)
    blind = it.Signals(signals.frames, shuffled, signals.recordings, signals.groups, signals.sample_rate)
    found["cmi, shuffled labels"] = it.BankStudy(blind, classifier=classifier, cv=folds).accuracy("cmi", 13)
    rows = [[name, percent(each.per_frame)] for name, each in found.items()]
    chance = ["Largest shuffled class", percent(found["cmi, shuffled labels"].chance)]
    print_table([f"{speaker}, 13 features", "Accuracy"], [*rows, chance])


def under_a_hum(sizes=(3, 4, 5, 7, 10, 13, 16), seeds=5):
    """The built-in sounds: the mean over seeds, and their range."""
    studies, rows = [it.BankStudy(it.datasets.sounds(rng=seed)) for seed in range(seeds)], []
    for criterion in CRITERIA[:-2]:
        shares = 100 * np.array([study.curve(criterion, sizes).mean for study in studies])
        rows.append([criterion, *(f"{own.mean():.0f} ({own.min():.0f}–{own.max():.0f})" for own in shares.T)])
    print_table(["Bands", *map(str, sizes)], rows)


def fft_bands(signals, count=16):
    power = periodogram(np.asarray(signals.frames), window="boxcar", detrend=False)[1]
    bands = np.stack([part.sum(axis=-1) for part in np.array_split(power, count, axis=-1)], axis=-1)
    return np.log(np.maximum(bands, 1e-12 * bands.mean())).reshape(len(bands), -1)


def minirocket(series, labels, tests):
    """The share that is right among the rows of `tests`, each fitted on all other rows."""
    series, right = np.asarray(series, np.float32).reshape(len(series), -1, series.shape[-1]), []
    for test in tests:
        features = MiniRocketMultivariate(random_state=0).fit(series[~test]).transform(series).to_numpy()
        model = make_pipeline(StandardScaler(), RidgeClassifierCV(np.logspace(-3, 3, 10)))
        right.extend(model.fit(features[~test], labels[~test]).predict(features[test]) == labels[test])
    return np.mean(right)


def held_out_groups(signals, score):
    plain, tuned = (it.BankStudy(signals, cv=LeaveOneGroupOut(), **settings) for settings in ({}, BEST))
    found = [plain.accuracy("cmi", 16), tuned.accuracy("joint", 16), plain.accuracy_of(fft_bands(signals))]
    return [score(each) for each in found]


def digits():
    options = {"pattern": "{digit}_{speaker}_{take}", "label": "digit", "group": "speaker"}
    signals = it.read_signals(DATA / "spoken-digits", **options)
    # MiniRocket gets each recording whole, padded or cut to one second.
    files = sorted((DATA / "spoken-digits").rglob("*.wav"))
    whole = np.array([librosa.util.fix_length(librosa.load(file, sr=None)[0], size=8000) for file in files])
    labels, speakers, _ = np.transpose([file.stem.split("_") for file in files])
    rocket = minirocket(whole, labels, [speakers == name for name in np.unique(speakers)])
    return [*held_out_groups(signals, lambda found: found.per_recording), rocket]


def bearings():
    options = {"label": "fault+diameter_in", "group": "load_hp", "exclude": ["normal 0"]}
    signals = it.read_signals(DATA / "bearing-cwru", hop=384, **options)
    rocket = minirocket(
        signals.frames, signals.labels, [signals.groups == g for g in np.unique(signals.groups)]
    )
    return [*held_out_groups(signals, lambda found: found.per_frame), rocket]


def sounds():
    """On the data's own five folds. MiniRocket is left out: a clip has 220,500 samples."""
    signals = it.read_signals(DATA / "sounds-esc10")
    folds = np.array([Path(name).name.partition("-")[0] for name in signals.recordings])
    return [*held_out_groups(replace(signals, groups=folds), lambda found: found.per_recording), None]


def archive(folder):
    """On the archive's own split."""
    signals = it.read_signals(folder)
    test = np.array(["TEST" in name for name in signals.recordings])
    frames, labels = np.asarray(signals.frames), signals.labels
    banks = (it.FilterBank(16, "cmi"), it.FilterBank(16, "joint", **BEST))
    features = [bank.fit(frames[~test], labels[~test]).transform(frames) for bank in banks]
    scores = [
        it.ShrunkGaussian().fit(table[~test], labels[~test]).score(table[test], labels[test])
        for table in (*features, fft_bands(signals))
    ]
    return [*scores, minirocket(frames, labels, [test])]


def command_seconds(channels):
    """The default `infotiles bank` on 2,000 frames of 256 samples, in four classes of a tone in noise."""
    rng, labels = np.random.default_rng(0), np.arange(2000) % 4
    cycles = 0.05 * (1 + labels[:, None, None]) * np.arange(256) + rng.random((2000, channels, 1))
    frames = rng.normal(size=cycles.shape) + 0.15 * np.sin(2 * np.pi * cycles)
    with tempfile.TemporaryDirectory() as scratch:
        np.savez(Path(scratch, "signals.npz"), X=frames.astype(np.float32), y=labels)
        command = [sys.executable, "-m", "infotiles_explorer", "bank", "signals.npz"]
        start = os.times()
        subprocess.run(command, cwd=scratch, stdout=subprocess.DEVNULL, check=True)
        *_, user, system, elapsed = np.subtract(os.times(), start)
        return elapsed, user + system


@click.command(help=__doc__)
@click.option("--classifier", type=click.Choice(CLASSIFIERS), default="gaussian", help="For the speech.")
@click.option("--folds", default=5, help="For the speech. The thesis has 10.")
@click.option("--only", type=click.Choice(["hum", "speech", "others", "channels"]))
def main(classifier, folds, only):
    warnings.simplefilter("ignore", it.DataWarning)
    if only in (None, "hum"):
        under_a_hum()
    for speaker in ("slt", "bdl") if only in (None, "speech") else ():
        speech(speaker, CLASSIFIERS[classifier], folds)
    if only in (None, "others"):
        found = {"Digits, unseen speaker": digits(), "Nine bearing faults, unseen load": bearings()}
        found["Ten kinds of sound"] = sounds()
        found |= {
            folder.name: archive(folder) for folder in sorted((DATA / "ucr").iterdir()) if folder.is_dir()
        }
        header = ["16 bands", "cmi, db4", "joint, db38, Hann", "Uniform FFT bands", "MiniRocket"]
        print_table(header, ([name, *map(percent, row)] for name, row in found.items()))
    if only in (None, "channels"):
        command_seconds(1)  # Compiling is not timed.
        rows = ([count, *(f"{seconds:.0f}" for seconds in command_seconds(count))] for count in CHANNELS)
        print_table(["Channels", "Time (s)", "Processor time (s)"], rows)


if __name__ == "__main__":
    main()
