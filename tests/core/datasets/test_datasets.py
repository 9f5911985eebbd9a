import numpy as np
import pytest
from scipy import stats

import infotiles as it
from infotiles import datasets


def test_heavy_tails_truth_is_the_mean_log_ratio():
    distribution = datasets.heavy_tails(0.6, dof=2)
    x, y = distribution.sample(400_000)
    joint = stats.multivariate_t(shape=[[1, 0.6], [0.6, 1]], df=2).logpdf(np.column_stack([x, y]))
    assert distribution.truth == pytest.approx(
        (joint - stats.t(2).logpdf(x) - stats.t(2).logpdf(y)).mean(), abs=0.005
    )


@pytest.mark.parametrize(
    "distribution", [datasets.normal(-0.5), datasets.sinusoid(), datasets.checkerboard(6)]
)
def test_a_fine_histogram_approaches_the_truth(distribution):
    table = np.histogram2d(*distribution.sample(2_000_000), bins=120)[0]
    information = stats.entropy(table.sum(0)) + stats.entropy(table.sum(1)) - stats.entropy(table.ravel())
    assert information == pytest.approx(distribution.truth, abs=0.015)


def test_divergences_of_normals_have_their_closed_forms():
    assert datasets.shifted_normals(2, dims=3).truth == pytest.approx(2)
    assert datasets.scaled_normals(0.5, dims=2).truth == pytest.approx(2 * (np.log(2) + 0.125 - 0.5))
    assert datasets.scaled_normals(0.5, swap=True).truth == pytest.approx(-np.log(2) + 2 - 0.5)


@pytest.mark.large
@pytest.mark.parametrize("swap", [False, True])
def test_the_mixture_divergence_is_approached(swap):
    pair = datasets.mixture_and_normal(0.8, swap=swap)
    assert it.kl_divergence(*pair.sample(500_000), "spacing").value == pytest.approx(pair.truth, abs=0.01)


@pytest.mark.large
def test_a_planted_band_has_its_amplitude_and_the_rest_does_not():
    signals = it.datasets.planted_bands([(1000, 1500)], amplitude=2, wavelet="sym8")
    leaves = it.packet_energies(signals.frames, "sym8", depth=3)[:, 7:]
    planted, plain = (leaves[signals.labels == name].mean(axis=0) for name in ("1000–1500 Hz", "plain"))
    np.testing.assert_allclose(planted / plain, [1, 1, 4, 1, 1, 1, 1, 1], rtol=0.03)


@pytest.mark.large
def test_noise_gains_nothing_and_textures_do():
    assert abs(it.analyse_bands(datasets.noise()).gains).max() < 0.01
    textures = it.analyse_bands(datasets.textures())
    assert textures.classes.tolist() == ["brick", "grass", "gravel"]
    assert textures.gains.max() > 2 * textures.noise_floor


def test_a_trajectory_follows_one_growing_sample():
    normal = datasets.normal()
    study = it.trajectories(normal, ["gaussian"], [50, 200], repeats=3, rng=5)
    x, y = normal.sample(200, np.random.SeedSequence(5, spawn_key=(2,)))
    assert study.values[2, 0, 0] == pytest.approx(-0.5 * np.log(1 - np.corrcoef(x[:50], y[:50])[0, 1] ** 2))


@pytest.mark.large
@pytest.mark.parametrize("seed", [0, 1])
def test_under_the_hum_information_beats_energy(seed):
    signals = datasets.sounds(300, seed)
    study = it.BankStudy(signals, cv=2)
    informed, loud = (study.curve(criterion, [4, 7, 10]).mean for criterion in ("cmi", "energy"))
    assert (informed - loud).min() > 0.2
    power = np.abs(np.fft.rfft(signals.frames * np.hanning(512))) ** 2
    hum = power[:, : 420 * 512 // 8000]
    assert hum.sum() > 0.85 * power.sum()
    assert study.accuracy_of(np.log(hum[:, :20].sum(axis=1, keepdims=True))).per_frame < 0.22
