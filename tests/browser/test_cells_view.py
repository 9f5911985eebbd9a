import io

import numpy as np
import pandas as pd
import pytest

import driving
import infotiles as it
from infotiles_explorer.figures.cells.square import FAINT


def test_both_panels_follow_the_controls(visit):
    page = visit("view=cells")
    x, y = it.datasets.normal(0.8).sample(2000)
    for side, method in [("left", "gessaman"), ("right", "tsvq")]:
        estimate = it.mutual_information(x, y, method)
        page.shows(f"{side} cells", "term", estimate.partition.terms)
        page.says(f"{side} heading", f"{estimate.value:.3f} nats\n")
        page.says(f"{side} heading", f"{len(estimate.partition)} cells; true value 0.511")
    page.says("readout number 0", "0.511 nats")
    left, right, bottom, top, shade, across = (
        np.array(page.column("right cells", key))
        for key in ("left", "right", "bottom", "top", "shade", "across")
    )
    areas = (right - left) * (top - bottom)
    assert np.average(FAINT * np.sinh(shade), weights=areas) == pytest.approx(estimate.value)
    assert abs(shade[areas.argmax()]) < shade.max() / 4
    assert across[0] == f"up to {right[0]:.4g}"

    page.page.get_by_role("slider", name="Correlation r").press("PageDown")
    r = float(page.until(lambda: page.query().get("r")))
    assert r < 0.8
    x, y = it.datasets.normal(r).sample(2000)
    page.shows("right cells", "term", it.mutual_information(x, y, "tsvq").partition.terms)

    page.choose("Distribution", "Checkerboard")
    page.choose("Axes", "Ranks")
    page.more()
    page.choose("Right panel", "Tested splits (Darbellay–Vajda)")
    x, y = it.datasets.checkerboard().sample(2000)
    partition = it.mutual_information(x, y, "darbellay-vajda").partition
    page.shows("right cells", "right", np.searchsorted(np.sort(x), partition.high[:, 0], "right") / 2000)


@pytest.mark.walk
def test_the_frames_are_square_and_nothing_is_cut_off_at_the_extremes(visit):
    page = visit("view=cells&r=-0.99&tau=0.01&n=10000", scripts=[driving.LEGIBILITY])
    page.finished()
    for width, height in [(1366, 768), (390, 844)]:
        page.page.set_viewport_size({"width": width, "height": height})
        page.settle()
        assert page.page.evaluate("illegible()") == []
        for side in ("left", "right"):
            across, up = page.read(f"{side} plot", "[model.inner_width, model.inner_height]")
            assert 200 < across == pytest.approx(up, abs=2)


def test_the_construction_plays_cut_by_cut(visit):
    page = visit("view=cells&n=100000&tau=0.7&scale=0.1&seed=3&cuts=9")
    x, y = it.datasets.normal(0.8).sample(100_000, 3)
    partition = it.mutual_information(x, y, "tsvq", tau=0.7, scale=0.1).partition
    page.shows("right cells", "term", partition.after(9).terms)
    for cuts, button in enumerate(["Reset", "Step", "Step", "Step"]):
        page.press(button)
        page.shows("right cells", "term", partition.after(cuts).terms)
    page.until(lambda: page.query()["cuts"] == "3")


@pytest.mark.walk
def test_divergence_draws_both_samples_under_cells_of_q(visit):
    page = visit("view=cells&pair=scaled")
    page.choose("Estimate", "Divergence")
    p, q = it.datasets.scaled_normals(dims=2).sample(2000)
    page.shows("left cells", "term", it.kl_divergence(p, q, "gessaman").partition.terms)
    assert page.read("points of Q", "model.data.x.length") == 2000


@pytest.mark.walk
def test_cells_merge_as_lambda_rises(visit):
    page = visit("view=cells&left=pruned")
    x, y = it.datasets.normal(0.8).sample(2000)
    chosen = it.mutual_information(x, y, "pruned").partition
    page.shows("left cells", "term", chosen.terms)
    assert "lam" not in page.query()
    page.page.get_by_role("slider", name="Penalty λ on each cell").press("End")
    page.says("left heading", ": 1 cell;")
    page.until(lambda: float(page.query().get("lam", 0)) >= chosen.construction.lambdas[0])

    lam = float(chosen.construction.lambdas[3] * 1.001)
    page = visit(f"view=cells&right=pruned&lam={lam}")
    page.shows("right cells", "term", it.mutual_information(x, y, "pruned", lam=lam).partition.terms)


def test_the_csv_and_the_script_follow_the_player(visit):
    page = visit("view=cells&r=0.5&tau=0.6&n=1000&right=pruned")
    before = page.until(lambda: page.text("right heading"))
    for _ in range(3):
        page.page.get_by_role("button", name="Step").last.click()
    page.until(
        lambda: (
            float(page.query().get("lam", 0))
            == pytest.approx(10 ** page.read("lam", "model.value"), rel=1e-4)
        )
    )
    cells = pd.read_csv(io.BytesIO(page.download("Its data"))).query("panel == 'right'")
    words = f"{cells.term_nats.sum():.3f} nats\nPruned tree: {len(cells)} cells; true value 0.144"
    assert words in page.text("right heading") != before
    exec(page.download("A script").decode(), scope := {})
    assert (scope["right"].value, len(scope["right"].partition)) == (
        pytest.approx(cells.term_nats.sum()),
        len(cells),
    )
