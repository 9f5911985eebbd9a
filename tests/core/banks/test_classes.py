"""Each class's spectrum and sound."""

import numpy as np
import pytest
from scipy.signal import welch

import infotiles as it
from infotiles.containers.signals import LazyFrames
from infotiles.frontend.banks import sound_of


def signals_of(frames, labels, rate=None, recordings=None):
    recordings = np.arange(len(labels)) if recordings is None else recordings
    return it.Signals(frames, np.array(labels), recordings, recordings, rate)


@pytest.mark.parametrize(("shape", "rate"), [((600,), 8000), ((2, 37), None)])
def test_the_spectra_are_welchs(rng, shape, rate):
    frames, labels = 5 + rng.normal(size=(9, *shape)), np.array(list("bab" * 3))
    spectra, length = it.class_spectra(signals_of(frames, labels, rate)), min(256, shape[-1])
    centred = frames - frames.mean(axis=-1, keepdims=True)
    window, overlap = np.hanning(length + 2)[1:-1], length - length // 2
    _, power = welch(centred, 1, window, noverlap=overlap, detrend=False, return_onesided=False)
    assert spectra.index.tolist() == ["a", "b"]
    np.testing.assert_allclose(spectra.columns, np.arange(length // 2 + 1) * (rate or 1) / length)
    for name, row in spectra.iterrows():
        expected = power[labels == name].reshape(-1, length).mean(axis=0)[: len(row)]
        np.testing.assert_allclose(row, 10 * np.log10(expected))


def test_a_large_class_keeps_its_level_and_silence_stays_finite(rng):
    frames = np.r_[10 * rng.normal(size=(2000, 256)), np.zeros((1, 256))]
    spectra = it.class_spectra(signals_of(frames, ["noise"] * 2000 + ["still"]))
    np.testing.assert_allclose(spectra.loc["noise"].iloc[2:], 20, atol=0.6)
    assert np.isfinite(spectra.loc["still"]).all()
    assert np.isfinite(it.class_spectra(signals_of(np.zeros((2, 8)), ["a", "b"]))).all(axis=None)
    with pytest.raises(it.InputError, match="what read_signals gives"):
        it.class_spectra(frames)


def test_a_class_of_timed_labels_is_heard_without_its_neighbours():
    pitches = np.repeat([500, 2000] * 4, 800)
    starts = np.arange(0, len(pitches) - 64, 32)
    frames = LazyFrames(np.sin(2 * np.pi * pitches * np.arange(len(pitches)) / 8000), starts, 64)
    signals = signals_of(frames, pitches[starts + 32], 8000, np.zeros(len(starts)))
    for pitch in (500, 2000):
        sound = sound_of(signals, pitch, 2500, 100)
        power, hertz = np.abs(np.fft.rfft(sound)) ** 2, np.fft.rfftfreq(len(sound), 1 / 8000)
        assert 2400 <= len(sound) <= 2500
        assert power[abs(hertz - pitch) < 100].sum() > 0.97 * power.sum()
