import numpy as np
import pytest

import driving
import infotiles as it


def test_curves_grow_with_the_player(visit):
    page = visit("view=trajectories&methods=auto,knn,pruned,tsvq&n=2000")
    study = it.trajectories(it.datasets.normal(0.8), ["auto", "knn", "pruned", "tsvq"], [11, 2000])
    page.shows("heads", "y", study.values[0, :, -1])
    page.says("readout number 4", f"{study.values[0, 3, -1]:.3f} nats")
    page.press("Reset")
    page.shows("heads", "y", study.values[0, :, 0])
    page.says("readout number 4", f"{study.values[0, 3, 0]:.3f} nats")
    page.press("Step")
    page.until(lambda: len(page.column("drawn", "xs")[0]) == 2)
    page.press("Play")
    page.until(lambda: len(page.column("drawn", "xs")[0]) > 5)
    page.press("Pause")
    page.until(lambda: 11 < int(page.query().get("upto", 0)) < 2000)


@pytest.mark.walk
def test_several_taus_for_a_divergence(visit):
    page = visit("view=trajectories&mode=divergence&n=1000&taus=0.4,0.9")
    page.choose("Compare", "Several τ")
    curves = {str(tau): {"method": "tsvq", "tau": tau} for tau in (0.4, 0.9)}
    page.shows("heads", "y", it.trajectories(it.datasets.shifted_normals(), curves, [1000]).values[0, :, 0])
    page.shows("truth", "y", [0.5, 0.5])


def test_repeating_fills_bands_and_the_table_beside_the_thesis(visit):
    page = visit("view=trajectories&methods=tsvq&n=564&repeats=50")
    page.page.get_by_label("Repeat").click()
    page.until(lambda: page.read("variance chart", "true"))
    bias = it.trajectories(it.datasets.normal(0.8), ["tsvq"], [564], repeats=50).bias[0, 0]
    page.says("table", f"<td>{bias:+.4f}</td>")
    page.says("table", f"<td>{it.thesis_figures('tsvq', 0.8, 564)[0]:.4f}</td>")
    assert sum(map(bool, page.column("bands", "ys"))) == 1

    def limits():
        return page.read("trajectories", "[model.x_range, model.y_range].flatMap((r) => [r.start, r.end])")

    whole = limits()
    page.press("Zoom in")
    left, right, bottom, top = page.until(lambda: limits() != whole and limits())
    assert (left > 2 * whole[0], right) == (True, whole[1])
    xs, ys = (np.array(page.column("bands", key)[0]) for key in ("xs", "ys"))
    assert whole[2] < bottom < ys[xs >= left].min() < ys[xs >= left].max() < top
    page.press("Zoom out")
    page.until(lambda: limits() == whole)
    page.page.mouse.move(*page.place_of("trajectories", 50, 0.2))
    page.page.mouse.down()
    page.page.mouse.move(*page.place_of("trajectories", 300, 0.4), steps=3)
    page.page.mouse.up()
    page.until(lambda: limits() == pytest.approx([50, 300, 0.2, 0.4], rel=0.03))
    page.page.mouse.dblclick(*page.place_of("trajectories", 100, 0.3))
    page.until(lambda: limits() == whole)


def test_a_finger_on_the_curves_scrolls_the_page(visit):
    page = visit(
        "view=trajectories&methods=tsvq&n=100&repeat=true&repeats=10",
        phone=True,
        scripts=[driving.LEGIBILITY],
    )
    page.until(lambda: page.read("variance chart", "true"))
    page.finished()
    start = page.read("trajectories", "model.x_range.start")
    x, y = page.place_of("trajectories", 30, 0.4)
    page.swipe(*((x + step, y - 20 * step) for step in range(10)))
    page.until(lambda: page.place_of("trajectories", 30, 0.4)[1] < y - 50)
    assert page.read("trajectories", "model.x_range.start") == start


def test_long_work_can_be_stopped(visit):
    page = visit("view=trajectories&methods=tsvq,gessaman&n=100000&repeat=true&repeats=1000")
    page.says("table", "draws")
    page.press("Stop")
    page.says("message", "Stopped")
    stopped_at = page.text("table")
    page.page.wait_for_timeout(1000)
    assert page.text("table") == stopped_at


def test_a_saved_study_opens(visit, tmp_path):
    table = it.run_study(tmp_path / "s.csv", {"methods": ["tsvq", "knn"], "sizes": [20, 200]}, repeats=5)
    page = visit("view=trajectories&methods=tsvq&n=100")
    page.says("caption", "first 100 points")
    page.upload("s.csv", (tmp_path / "s.csv").read_bytes())
    page.says("caption", "1 of 4: normal(r=0)")
    page.page.get_by_label("Which of its distributions").fill("4")
    page.page.keyboard.press("Enter")
    page.says("table", f"<td>{table['bias'].iloc[-1]:+.4f}</td>")
    page.until(lambda: page.read("variance chart", "true"))
    page.upload("s.csv", b"a,b\n1,2\n")
    page.says("message", "no file of")
