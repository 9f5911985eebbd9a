import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import driving
import infotiles as it
from infotiles.datasets import narrowing_stripes, plane_classes
from infotiles_explorer.figures import save
from infotiles_explorer.figures.tradeoff.projection import ProjectionFigure
from infotiles_explorer.figures.tradeoff.sizes import SizeFigure

PAINTED_KEYS = """() => [...Bokeh.index.all_views()].filter((view) => view.model.type === "Legend")
    .flatMap((view) => [...view.shadow_el.querySelectorAll("canvas")])
    .map((key) => key.getContext("2d").getImageData(0, 0, key.width, key.height).data.some(Boolean))"""


def repeated(page):
    names = {}
    exec(page.download("A script that repeats this").decode(), names)
    return names["result"]


@pytest.mark.walk
def test_the_best_size_follows_the_training_set_and_each_part_keeps_its_place(visit):
    page = visit("view=tradeoff&draws=5&n=10&decay=1")
    page.says("training caption", "from 10 points")
    result = repeated(page)
    page.shows("size curves", "error", result.errors[2].mean(axis=0))
    page.drag(1)
    page.shows("size marks", "best", result.best_sizes[-1:])
    page.until(lambda: page.query()["n"] == "1000")
    table = pd.read_csv(io.BytesIO(page.download("Its data")))
    assert np.allclose(table, result.to_frame())

    page.page.get_by_role("tab", name="Pruning a tree").click()
    page.says("alpha caption", "With 58 regions, the tree has learned accidents")
    path = repeated(page)
    page.press("Step")
    page.until(lambda: len(page.column("regions", "left")) == path.sizes[1])
    page.shows("chosen tree", "test_error", path.test_errors[1:2])
    assert path.alphas[1] < float(page.until(lambda: page.query().get("alpha"))) < path.alphas[2]
    page.page.get_by_role("tab", name="How many features").click()
    page.choose("Features", "One, cut into cells")
    page.says("training caption", "more cells")
    assert "from 1,000 points" in page.text("training caption")


def test_the_line_turns_by_hand_and_snaps(visit):
    page = visit("view=tradeoff&part=projection&angle=10")
    page.says("readout number 1", "10°")
    maps = repeated(page)
    page.press("Best line")
    page.shows("chosen angle", "bound", [maps.best_bound])
    page.says("angle caption", "No line has a clearly higher bound")
    page.press("Fisher's line")
    page.shows("chosen angle", "bound", [maps.fisher_bound])
    page.page.mouse.move(*page.place_of("plane plot", 2, 0))
    page.page.mouse.down()
    page.page.mouse.move(*page.place_of("plane plot", -2.5, -2.5), steps=4)
    page.page.mouse.up()
    page.until(lambda: abs(float(page.query()["angle"]) - 45) <= 1)
    page.press("Every angle")
    page.until(lambda: page.query().get("detail") and page.read("bound plot", "model.inner_width > 100"))
    page.page.wait_for_timeout(500)
    page.click_at("bound plot", 90, 0.1)
    page.until(lambda: abs(float(page.query()["angle"]) - 90) <= 1)
    page.choose("Spreads", "Equal")
    page.says("angle caption", "it is enough to part the means")


@pytest.mark.parametrize("name", ["training", "alpha", "angle"])
def test_a_saved_figure_plays_with_no_server(browser, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    if name == "alpha":
        manual = (Path(__file__).parents[2] / "docs" / "tradeoff.md").read_text("utf-8")
        exec("".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), {})
        file, expected = tmp_path / "cart.html", "With 1 region,"
    else:
        if name == "training":
            figure, expected = SizeFigure(), "from 99 points"
            figure.show(it.quantiser_tradeoff(narrowing_stripes(), [20, 99], draws=3))
        else:
            figure, expected = ProjectionFigure(), "180°"
            X, y = plane_classes("ring", 60)[0], list("abc") * 20
            figure.show(it.linear_maps(X, y, dims=1), X, y)
        file = tmp_path / "saved.html"
        save(figure.layout, file)
    page = driving.Visit(browser, file.as_uri())
    line = "readout number 1" if name == "angle" else f"{name} caption"
    assert expected not in page.until(lambda: page.text(line))
    if name == "alpha":
        page.press("Play")
        page.press("Pause")
        page.page.wait_for_timeout(500)
        assert page.page.evaluate(PAINTED_KEYS) == [True] * 4
    page.drag(1)
    page.says(line, expected)
    assert not page.faults
    page.page.close()
