import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import infotiles as it
from infotiles.trees import leaves as trees


def tones(rng, n=120, length=128):
    """At 128 Hz: noise, and noise with a tone of 14 Hz."""
    labels = np.array(["quiet", "tone"] * (n // 2))
    wave = np.sin(2 * np.pi * (14 * np.arange(length) / 128 + rng.random((n, 1))))
    return rng.normal(size=(n, length)) + wave * (labels == "tone")[:, None], labels


@pytest.mark.filterwarnings("ignore::infotiles.DataWarning")
@parametrize_with_checks([it.FilterBank(), it.ShrunkGaussian(), it.ClassMixtures()])
def test_scikit_learns_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # Without it, one check skips.
    check(estimator)


def test_features_are_the_log_energies_of_the_best_tree(rng):
    frames, labels = tones(rng)
    bank = it.FilterBank(6, window="hann", sample_rate=128).fit(frames, labels)
    energies = it.packet_energies(frames, window="hann")
    assert bank.bands_ == it.pruning_path(it.split_gains(energies, labels)).of_size(6)
    columns = [2**level - 1 + position for level, position in bank.bands_]
    np.testing.assert_allclose(bank.transform(frames), np.log(energies[:, columns]))


def test_a_tone_is_loudest_in_the_band_of_its_name(rng):
    bank = it.FilterBank(16, "uniform", depth=4, sample_rate=128).set_output(transform="pandas")
    tone = np.sin(2 * np.pi * 14 * np.arange(128) / 128)
    assert bank.fit(*tones(rng)).transform([tone]).iloc[0].idxmax() == "12-16 Hz"


def test_channels_integers_silence_and_padding(rng):
    frames = rng.integers(-32768, 32768, (40, 2, 129)).astype(np.int16)
    frames[:5] = 0
    with pytest.warns(it.DataWarning, match="zero-padded to 160"):
        bank = it.FilterBank(4, "uniform", depth=5).fit(frames, np.arange(40) % 2)
    features = bank.transform(frames)
    assert np.isfinite(features).all()
    np.testing.assert_array_equal(features, bank.transform(frames.astype(float)))
    np.testing.assert_allclose(np.exp(features[5:, 4:]).sum(axis=1), (frames[5:, 1] ** 2.0).sum(axis=1))
    assert bank.get_feature_names_out()[4] == "channel 2: 0-0.125 cycles/sample"


@pytest.mark.large
def test_in_a_grid_search_with_any_classifier(rng):
    frames, labels = tones(rng)
    groups = np.arange(len(labels)) // 10
    pipeline = make_pipeline(it.FilterBank(), LogisticRegression())
    search = GridSearchCV(pipeline, {"filterbank__n_bands": [1, 8]}, cv=GroupKFold(3))
    assert search.fit(frames, labels, groups=groups).best_score_ > 0.95
    bank = it.FilterBank(classifier=LogisticRegression(), cv=GroupKFold(3)).fit(frames, labels, groups)
    assert 1 < len(bank.bands_) < 20


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"n_bands": 65}, "from 1 to 64"),
        ({"n_bands": "many"}, "'cv'"),
        ({"n_bands": [(1, 0), (2, 3)]}, "no gap"),
        ({"depth": 8}, "greatest that fits is 7"),
        ({"wavelet": "dmey"}, "does not keep energy"),
        ({"criterion": "lda"}, "criterion must be"),
        ({"classifier": "svm"}, "scikit-learn classifier"),
        ({"sample_rate": 0}, "sample_rate"),
    ],
)
def test_refusals(rng, settings, cause):
    with pytest.raises(it.InputError, match=cause):
        it.FilterBank(**settings).fit(*tones(rng))


@pytest.mark.parametrize("window", [None, ("kaiser", 6.0), np.linspace(0.1, 1, 128)])
def test_a_saved_bank_comes_back_whole(rng, tmp_path, window):
    frames, labels = tones(rng)
    table = pd.DataFrame(frames).add_prefix("t")
    bank = it.FilterBank(np.int64(5), wavelet="sym8", window=window, sample_rate=128).fit(table, labels)
    bank.save(tmp_path / "bank.json")
    loaded = it.FilterBank.load(tmp_path / "bank.json")
    np.testing.assert_array_equal(loaded.transform(table), bank.transform(table))
    assert loaded.to_json() == bank.to_json()


@pytest.mark.large
def test_a_saved_bank_gives_the_same_features_in_a_new_process(rng, tmp_path):
    frames, labels = tones(rng)
    bank = it.FilterBank(5).fit(frames, labels)
    bank.save(tmp_path / "bank.json")
    np.save(tmp_path / "x", frames)
    script = "import infotiles as it, numpy as n; n.save('y', it.FilterBank.load('bank.json').transform(n.load('x.npy')))"  # noqa: E501
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    np.testing.assert_array_equal(np.load(tmp_path / "y.npy"), bank.transform(frames))


def test_damaged_and_newer_files_are_refused_by_name(rng, tmp_path):
    text, file = it.FilterBank(5).fit(*tones(rng)).to_json(), tmp_path / "mine.json"
    for content, cause in [
        (text[:100], "damaged"),
        (text.replace("db4", "db5"), "damaged"),
        ("[1]", "no saved bank"),
        (json.dumps(json.loads(text) | {"version": 4}), "newer format version 4"),
    ]:
        file.write_text(content)
        with pytest.raises(it.InputError, match=f"mine.json.*{cause}"):
            it.FilterBank.load(file)


def test_a_failed_save_leaves_the_old_file(rng, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    file = tmp_path / "bank.json"
    file.write_text("old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(it.InputError, match="No space"):
        it.FilterBank(2).fit(*tones(rng)).save(file)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@given(st.integers(1, 64), st.integers(0, 63))
def test_fixed_banks_tile_and_a_merge_undoes_a_split(size, place):
    for leaves in (trees.uniform(size), trees.octave(size, 6)):
        assert trees.checked_leaves(leaves, 6) == leaves
        assert len(leaves) == len(trees.splits_of(leaves)) + 1 == size
        leaf = leaves[place % size]
        assert trees.merged(trees.split(leaves, leaf), leaf) == leaves
