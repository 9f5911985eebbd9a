"""Where loudness hides the bands that differ, and what chance alone finds."""

import json
from dataclasses import replace

import numpy as np
import pytest

import infotiles as it
from infotiles.banks.choice import CRITERIA

PLANTED = (4, 4)  # 1000–1250 Hz


def planted(amplitude, louder=1, per_class=1000):
    signals = it.datasets.planted_bands(amplitude=amplitude, per_class=per_class)
    return replace(signals, frames=signals.frames * np.where(signals.labels == "plain", louder, 1)[:, None])


def opening(analysis):
    return it.pruning_path(analysis.gains).at(analysis.opening_lambda())


@pytest.mark.large
@pytest.mark.parametrize(("amplitude", "louder"), [(1.2, 1), (2, 1), (2.5, 1), (10, 1), (1.3, 3), (5, 0.1)])
def test_a_planted_band_is_found_however_loud(amplitude, louder):
    analysis = it.analyse_bands(planted(amplitude, louder), loudness="auto")
    tree = opening(analysis)
    assert len(tree) == 5
    assert max(tree, key=lambda node: analysis.alone[2 ** node[0] - 1 + node[1]]) == PLANTED


@pytest.mark.large
@pytest.mark.parametrize("frames", [60, 73, 100])
def test_loudness_is_seen_to_hide_bands_in_a_few_frames_too(frames):
    signals = planted(10, per_class=50)
    few = it.Signals(
        *(each[:frames] for each in (signals.frames, signals.labels, signals.recordings, signals.groups)),
        8000,
    )
    assert PLANTED in opening(it.analyse_bands(few, depth=4, loudness="auto"))


@pytest.mark.large
def test_loudness_counts_unless_asked_and_what_it_leaves_is_told():
    signals = planted(5)
    analysis = it.analyse_bands(signals)
    assert all([analysis.loudness, analysis.is_saturated, analysis.loudness_hides])
    assert (analysis.whole, analysis.entropy) == pytest.approx((np.log(2),) * 2, abs=0.02)
    np.testing.assert_allclose(
        analysis.gains, it.split_gains(it.packet_energies(signals.frames), signals.labels)
    )
    assert np.flatnonzero(analysis.alone[63:] > analysis.alone_floor).tolist() == [16, 17, 18, 19]
    for criterion in ("cmi", "cmi-product"):
        assert PLANTED in it.BankStudy(signals, loudness=False).bands(criterion, 5)


@pytest.mark.large
@pytest.mark.parametrize("louder", [1, 3])
def test_no_band_is_found_where_none_differs(louder):
    analysis = it.analyse_bands(planted(1, louder), loudness="auto")
    assert opening(analysis) == [(0, 0)]
    assert analysis.loudness
    assert analysis.is_saturated == (louder > 1)


@pytest.mark.large
def test_shuffled_labels_beat_the_floor_one_time_in_twenty():
    signals = planted(5, per_class=60)
    signals = replace(signals, frames=signals.frames[:, :32])
    analyses = [it.analyse_bands(signals, depth=2, shuffle=True, rng=seed) for seed in range(400)]
    assert 10 <= sum(each.gains.max() > each.noise_floor for each in analyses) <= 32


def test_a_shuffle_that_renames_the_classes_ties_and_energy_has_no_floor():
    signals = planted(5, per_class=20)
    signals = replace(signals, recordings=signals.labels)
    for criterion in ("cmi", "kl", "fisher"):
        analysis = it.analyse_bands(signals, depth=2, criterion=criterion, loudness=False)
        assert analysis.gains.max() <= analysis.noise_floor
    blind = it.analyse_bands(signals, depth=2, criterion="energy")
    assert np.isnan(blind.noise_floor)
    assert "floor" not in repr(blind)


@pytest.mark.large
@pytest.mark.parametrize("criterion", CRITERIA)
def test_without_loudness_a_frames_gain_changes_nothing(criterion, rng):
    signals = it.datasets.vowels(per_class=20)
    scaled = replace(signals, frames=signals.frames * 2.0 ** rng.integers(-30, 30, (120, 1)))
    plain, other = (it.BankStudy(each, depth=3, loudness=False) for each in (signals, scaled))
    np.testing.assert_array_equal(*(each.curve(criterion, [1, 2, 5]).held_out for each in (plain, other)))
    assert plain.accuracy(criterion, 1).per_frame == pytest.approx(1 / 6)


def test_a_saved_bank_remembers_to_ignore_loudness(tmp_path, rng):
    frames, labels = rng.normal(size=(12, 2, 16)), np.arange(12) % 2
    frames[0] = 0
    bank = it.FilterBank(3, "octave", depth=2, loudness=False).fit(frames, labels)
    bank.save(file := tmp_path / "bank.json")
    features = it.FilterBank.load(file).transform(7 * frames)
    np.testing.assert_allclose(features, bank.transform(frames))
    np.testing.assert_allclose(np.exp(features).sum(axis=1), [0] + [1] * 11, atol=1e-9)
    assert json.loads(file.read_text())["version"] == 3  # An older reader must refuse it as newer.
    with pytest.raises(it.InputError, match="loudness must be True or False"):
        bank.set_params(loudness="auto").fit(frames, labels)
