"""Baselines, digital silence and wavelets that lose energy."""

import json
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.signal import get_window
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

import infotiles as it
import naive

pytestmark = pytest.mark.filterwarnings("ignore:frames of .* were zero-padded")
RELEASE = Path(__file__).parents[2] / "released" / "3e7c2ed"
SPREADING = [(250, None), (250, "hamming"), (256, "hann")]


def tones(rng, length, n=400):
    """Noise with a tone that is low or high."""
    rows = np.arange(n)
    cycles = np.array([0.06, 0.1])[rows % 2, None] * np.arange(length) + rng.random((n, 1))
    frames = rng.normal(size=(n, length)) + 0.7 * np.sin(2 * np.pi * cycles)
    return it.Signals(frames, rows % 2, rows, rows, None)


def clips(rng, level=0.0):
    """Twenty recordings of twelve frames, of which the last eight rest at `level`."""
    signals, names = tones(rng, 250, 240), np.arange(240) % 20
    frames = signals.frames * (np.arange(240) < 80)[:, None] + level
    return replace(signals, frames=frames, recordings=names, groups=names)


@pytest.mark.parametrize(("length", "window"), SPREADING)
def test_a_baseline_goes_to_the_lowest_band_alone(rng, length, window):
    frame, weights = rng.normal(size=length) + 4200, get_window(window or "boxcar", length)
    mean = np.average(frame, weights=weights**2)
    expected = naive.packet_energies(np.pad((frame - mean) * weights, (0, 256 - length)), "db4", 3)
    expected[[0, 1, 3, 7]] += np.sum((mean * weights) ** 2)
    found = it.packet_energies(frame, depth=6, window=window, baseline_apart=True)
    np.testing.assert_allclose(found[:15], expected, rtol=1e-8)
    assert found[0] == pytest.approx(np.sum((frame * weights) ** 2), rel=1e-12)


@pytest.mark.parametrize("baseline", [4200, -8e6])
@pytest.mark.parametrize(("length", "window"), SPREADING)
@pytest.mark.large
def test_a_baseline_costs_no_accuracy(rng, length, window, baseline):
    plain = tones(rng, length)
    raised = replace(plain, frames=plain.frames + baseline)
    without, found = (it.BankStudy(each, window=window).accuracy("cmi", 8) for each in (plain, raised))
    assert found.per_frame > max(0.9, without.per_frame - 0.03)
    spectra = [it.analyse_bands(each, window=window).spectra[:, 1:] for each in (plain, raised)]
    np.testing.assert_allclose(*spectra, atol=0.5)


def test_a_bank_keeps_one_channels_baseline_apart_also_when_saved(rng, tmp_path):
    signals = tones(rng, 250, 40)
    plain = np.stack([signals.frames, signals.frames[::-1]], axis=1)
    raised = plain + np.array([[0], [4200]])
    assert not it.FilterBank(4).fit(plain, signals.labels).baseline_apart_
    it.FilterBank(4, "uniform").fit(raised, signals.labels).save(tmp_path / "bank.json")
    bank = it.FilterBank.load(tmp_path / "bank.json")
    assert bank.baseline_apart_
    np.testing.assert_allclose(bank.transform(raised)[:, 5:], bank.transform(plain)[:, 5:])


def test_a_band_signal_has_no_step_at_its_padding():
    np.testing.assert_allclose(it.band_signal(np.full(250, 4200), (4, 1)), 0, atol=1e-6)


def test_a_file_of_version_1_keeps_its_features_through_a_new_save(tmp_path):
    old = it.FilterBank.load(RELEASE / "padded-unpadded.bank.json")
    old.save(file := tmp_path / "bank.json")
    written = json.loads(file.read_text())
    assert (written["version"], written["baseline_apart"]) == (3, False)
    frames, expected = np.load(RELEASE / "inputs.npz")["unpadded"], np.load(RELEASE / "outputs.npz")
    np.testing.assert_allclose(it.FilterBank.load(file).transform(frames), expected["padded-unpadded"])


@pytest.mark.parametrize("level", [0, 4200])
@pytest.mark.parametrize("classifier", [None, LogisticRegression(), LinearSVC()], ids=repr)
def test_silence_does_not_decide_a_recording(rng, classifier, level):
    found = it.BankStudy(clips(rng, level), classifier=classifier).accuracy("uniform", 16)
    assert found.per_recording == 1
    assert found.per_frame == pytest.approx(1 / 3 + 2 / 3 / 2, abs=0.03)
    assert "160 of the 240 frames are digital silence" in found.notes


def test_silence_does_not_upset_the_choice_of_bands_or_other_features(rng):
    signals = clips(rng)
    study = it.BankStudy(signals)
    assert study.accuracy().per_recording == 1
    assert study.accuracy_of(study.bank("uniform", 16).transform(signals.frames)).per_recording == 1


def test_silence_can_be_a_class(rng):
    signals = clips(rng)
    mute = signals.recordings < 8
    frames, labels = signals.frames * ~mute[:, None], np.where(mute, 2, signals.labels)
    found = it.BankStudy(replace(signals, frames=frames, labels=labels)).accuracy("uniform", 16)
    assert found.per_recording == 1


@pytest.mark.parametrize("wavelet", ["rbio1.3", "rbio1.5"])
def test_a_wavelet_that_loses_energy_is_refused_for_a_new_fit(rng, wavelet):
    signals = tones(rng, 64, 20)
    with pytest.raises(it.InputError, match="does not keep energy"):
        it.FilterBank(2, wavelet=wavelet).fit(signals.frames, signals.labels)
    with pytest.raises(it.InputError, match="does not keep energy"):
        it.packet_energies(signals.frames, wavelet)


def test_a_stored_bank_with_such_a_wavelet_opens_with_a_warning():
    with pytest.warns(it.DataWarning, match="does not keep energy"):
        bank = it.FilterBank.load(RELEASE / "biorthogonal-frames.bank.json")
    with pytest.warns(it.DataWarning, match="does not keep energy"):
        bank = pickle.loads(pickle.dumps(bank))
    frames, expected = np.load(RELEASE / "inputs.npz")["frames"], np.load(RELEASE / "outputs.npz")
    np.testing.assert_allclose(bank.transform(frames), expected["biorthogonal-frames"])
