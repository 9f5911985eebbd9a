"""Accuracy curves and confusion matrices, of banks and of tiles, from a script."""

import numpy as np
import pandas as pd
import pytest
from bokeh.models import Legend

import infotiles as it
from infotiles_explorer import figures


@pytest.fixture(scope="module")
def bank():
    return it.BankStudy(it.datasets.vowels(20), depth=2)


@pytest.fixture(scope="module")
def tiles():
    return it.TileStudy(it.datasets.chirps(per_class=10, noise=4), 3)


def data_of(figure, name):
    return figure.select_one({"name": name}).data


def keys_of(figure):
    return [item.label.value for item in figure.select_one({"type": Legend}).items]


def test_a_banks_curves_are_drawn_with_their_folds(bank):
    curves = [bank.curve("cmi"), bank.curve("uniform")]
    figure = figures.accuracy_figure(curves, chance=1 / 6)
    drawn = pd.DataFrame(data_of(figure, "curves")).set_index("name")
    for curve in curves:
        table, row = curve.to_frame(), drawn.loc[curve.criterion]
        np.testing.assert_allclose([row.sizes, row.held_out], [table.bands, table.held_out])
        np.testing.assert_allclose(row.spread, [*table.worst_fold, *table.best_fold[::-1]])
    assert keys_of(figure) == ["Information (cmi)", "Equal widths (uniform)"]
    assert data_of(figure, "levels")["share"] == [1 / 6]


def test_tiles_bring_their_own_levels(tiles):
    figure = figures.accuracy_figure(tiles)
    expected = [tiles.first(size).accuracy.accuracy for size in (1, 2, 3)]
    np.testing.assert_allclose(data_of(figure, "curve points")["held_out"], expected)
    assert data_of(figure, "levels")["share"] == [tiles.accuracy.chance, tiles.baseline]


def test_named_curves_of_either_kind_get_colours_of_their_own(bank, tiles, tmp_path):
    figure = figures.accuracy_figure({"a": bank.curve(), "b": bank.curve(), "</script><i>": tiles})
    assert keys_of(figure) == ["a", "b", "</script><i>"]
    assert len(set(data_of(figure, "curves")["colour"])) == 3
    assert figure.children[0].xaxis[0].axis_label == "Number of bands or tiles"
    figures.save(figure, tmp_path / "curves.html")
    assert "</script><i>" not in (tmp_path / "curves.html").read_text("utf-8")


def test_a_confusions_rows_are_the_true_classes(bank, tiles):
    found, decisions = bank.accuracy("cmi", 2), tiles.first(1).accuracy.decisions
    of_tiles = pd.crosstab(decisions.label, decisions.predicted)
    for result, counts in [
        (found, found.to_frame()),
        (tiles.first(1), of_tiles),
        (tiles.first(1).accuracy, of_tiles),
    ]:
        squares = data_of(figures.confusion_figure(result), "confusion")
        assert not np.array_equal(counts, counts.T)
        for true, named, share in zip(squares["y"], squares["x"], squares["value"], strict=True):
            assert share == pytest.approx(counts.loc[true].get(named, 0) / counts.loc[true].sum())


def test_the_wrong_input_is_named(bank):
    with pytest.raises(it.InputError, match="AccuracyCurve, not Accuracy"):
        figures.accuracy_figure(bank.accuracy("cmi", 2))
    with pytest.raises(it.InputError, match="Accuracy, not AccuracyCurve"):
        figures.confusion_figure(bank.curve())
    for count in (0, 11):
        with pytest.raises(it.InputError, match="1 to 10 curves"):
            figures.accuracy_figure([bank.curve()] * count)
    with pytest.raises(it.InputError, match="chance must be"):
        figures.accuracy_figure(bank.curve(), 17)
