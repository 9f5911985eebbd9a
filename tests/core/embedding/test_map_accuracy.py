from itertools import permutations

import numpy as np
import polars as pl
import pytest
from scipy.spatial.distance import cdist
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import infotiles as it

pytestmark = pytest.mark.filterwarnings("ignore::infotiles.DataWarning")


def mapped(tables, classes):
    names = tuple(map(str, range(len(tables))))
    return it.map_sets(
        it.Sets(names, tuple(tables), "tables", classes=classes and tuple(classes)), partitions=5
    )


def test_it_is_that_of_leaving_one_out(rng):
    classes = "aabbbc" * 4
    found = mapped([rng.normal(ord(each) + rng.normal(0, 0.4), 1, (2000, 2)) for each in classes], classes)
    model = KNeighborsClassifier(1, metric="precomputed")
    assert found.accuracy == pytest.approx(
        cross_val_score(model, found.distances, list(classes), cv=LeaveOneOut()).mean()
    )
    assert found.chance < found.accuracy < 1
    assert found.laid_out("tsne").accuracy == found.accuracy


def test_chance_is_the_mean_over_shuffles(rng):
    tables = rng.normal(np.arange(5)[:, None, None] ** 1.5, 3, (5, 200, 1))
    maps = [mapped(tables, classes) for classes in set(permutations("aaabb"))]
    assert np.mean([each.accuracy for each in maps]) == pytest.approx(maps[0].chance) == 0.4


@pytest.mark.parametrize("classes", ["aaabbb", "ababab"])
def test_ties_share_a_vote(classes):
    found = mapped([np.arange(9.0)[:, None] for _ in classes], classes)
    assert found.accuracy == pytest.approx(0.4)
    found = mapped([np.roll(np.arange(9.0), at)[:, None] for at in range(6)], classes)
    assert found.accuracy == pytest.approx(0.4)


def test_copies_do_not_vouch_for_each_other(rng):
    tables = [rng.normal(mean, 1, (500, 1)) for mean in range(4)]
    found = mapped(tables * 2, "abab" * 2)
    assert found.accuracy == 0
    assert any("4 of the sets are exact copies" in note for note in found.notes)


@pytest.mark.parametrize("classes", [None, "aaa", "abc"])
def test_there_is_none_without_classes_to_tell_apart(rng, classes):
    found = mapped(rng.random((3, 20, 1)), classes)
    assert found.accuracy is found.chance is None


@pytest.mark.parametrize(("count", "clusters"), [(3, 2), (4, 2), (24, 8), (160, 8)])
def test_tsne_keeps_clusters_that_no_plane_holds(rng, count, clusters):
    classes = np.arange(count) % clusters
    points = rng.normal(np.eye(clusters)[classes], 0.05)
    places = it.embed(distances := cdist(points, points), "tsne")
    nearest = (cdist(places, places) + np.diag([np.inf] * count)).argmin(axis=1)
    assert (classes[nearest] == classes)[np.bincount(classes)[classes] > 1].all()
    if count < 100:
        np.testing.assert_array_equal(it.embed(distances, "tsne"), places)


def test_layouts_of_sets_that_are_all_alike_or_all_apart():
    assert not it.embed(np.zeros((5, 5)), "tsne").any()
    assert np.ptp(it.embed(np.pi * (1 - np.eye(200)), "mds"), axis=0).all()
    with pytest.raises(it.InputError, match="at most 3"):
        it.embed(1 - np.eye(9), "tsne", 4)


def test_polars_frames_are_matched_by_their_headers(rng):
    tables = [rng.normal([at, 0], [1, 5], (100, 2)) for at in range(3)]
    frames = [pl.DataFrame(each, ["x", "y"]) for each in tables]
    frames[1] = frames[1].select("y", "x")
    expected = it.histogram_distances(tables)
    np.testing.assert_array_equal(it.histogram_distances(frames), expected)
    model = it.HistogramDistances().fit(frames)
    np.testing.assert_allclose(model.transform([frames[1]])[0, ::2], expected[1, ::2])
    for call, cause in [
        (lambda: model.transform(frames[0]), "list or a dict"),
        (lambda: it.histogram_distances([frames[0].with_columns(y=pl.lit("a"))]), "'y' must hold numbers"),
        (lambda: it.histogram_distances([pl.DataFrame({"x": [1, None, 2]})]), "1 rows with NaN"),
    ]:
        with pytest.raises(it.InputError, match=cause):
            call()
    assert it.HistogramDistances().fit(frames[0]).feature_names_in_.tolist() == ["x", "y"]
