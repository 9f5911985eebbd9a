import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from bokeh.document import Document
from bokeh.io.doc import patch_curdoc

import infotiles as it
from infotiles.datasets import narrowing_stripes, plane_classes
from infotiles_explorer import figures
from infotiles_explorer.figures.charts import error_charts
from infotiles_explorer.figures.curve_looks import looks_of


def data_of(figure, name):
    return figure.select_one({"name": name}).data


def test_a_figure_is_made_and_saved_without_panel(tmp_path):
    code = """
import sys, infotiles as it
from infotiles_explorer import figures
assert "bokeh" not in sys.modules
figures.save(figures.bank_figure(it.analyse_bands(it.datasets.noise(), depth=2)), "a.html", "<b>&")
assert "panel" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert "<h1>&lt;b&gt;&amp;</h1>" in (tmp_path / "a.html").read_text("utf-8")


def test_each_figure_holds_its_result():
    x, y = it.datasets.normal().sample(200, 0)
    estimate = it.mutual_information(x, y, "tsvq")
    figure = figures.cells_figure(estimate, list(x), list(y))
    assert (figure.width, figure.height) == (1000, 660)
    np.testing.assert_allclose(data_of(figure, "right boxes")["term"], estimate.partition.construction.terms)
    p, q = it.datasets.shifted_normals(dims=2).sample(200, 0)
    assert data_of(figures.cells_figure(it.kl_divergence(p, q, "tsvq"), p, q), "points of Q")["x"].size

    study = it.trajectories(it.datasets.normal(), ["tsvq"], [50, 100], repeats=3)
    np.testing.assert_allclose(
        data_of(figures.trajectories_figure(study), "curves")["values"], study.values[0]
    )
    sizes = it.quantiser_tradeoff(narrowing_stripes(), [20, 99], draws=3)
    assert list(data_of(figures.size_figure(sizes), "training frames")["best"]) == list(sizes.best_sizes)
    X, labels = plane_classes("moons", 60)
    path, maps = it.cart_path(X, labels), it.linear_maps(X, labels)
    assert list(data_of(figures.cart_figure(path, X, labels), "alpha frames")["leaves"]) == list(path.sizes)
    bounds = data_of(figures.projection_figure(maps, X, labels), "angle frames")["bound"]
    assert bounds.max() == pytest.approx(maps.best_bound, rel=1e-4)
    found = it.map_sets(it.datasets.circle_family(50), partitions=3)
    np.testing.assert_allclose(data_of(figures.map_figure(found), "sets")["x"], found.coordinates[:, 0])


def test_the_wrong_result_is_named():
    x, y = it.datasets.normal().sample(200, 0)
    estimate = it.mutual_information(x, y, "gaussian")
    with pytest.raises(it.InputError, match="BandAnalysis, not Estimate"):
        figures.bank_figure(estimate)
    with pytest.raises(it.InputError, match="with cells"):
        figures.cells_figure(estimate, x, y)


def test_a_noise_floor_above_every_split_still_opens_a_readable_tree():
    analysis = replace(it.analyse_bands(it.datasets.vowels(), depth=4), noise_floor=10.0, runs=6)
    lam = 10 ** figures.bank_figure(analysis).select_one({"name": "lam"}).value
    assert 4 <= len(it.pruning_path(analysis.gains).at(lam)) <= 12


def test_a_chart_leaves_the_current_document_alone():
    study = it.trajectories(it.datasets.normal(0.5), {"cells": {"method": "tsvq"}}, [50, 100], repeats=3)
    other = Document()
    theme = other.theme
    with patch_curdoc(other):
        chart, _ = error_charts(study, looks_of(study.curves)).children
    np.testing.assert_allclose(chart.renderers[0].data_source.data["bias"], study.bias[0])
    assert other.theme is theme
    assert not other.session_destroyed_callbacks
