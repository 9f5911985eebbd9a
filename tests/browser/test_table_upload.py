import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import infotiles as it

pytestmark = pytest.mark.filterwarnings("ignore::infotiles.DataWarning")


@pytest.fixture
def penguins(data):
    return pd.read_csv(data / "table-penguins" / "penguins.csv")


@pytest.mark.walk
def test_upload_then_click_pairs_of_numbers_and_labels(visit, penguins):
    page = visit("view=cells")
    page.says("right heading", "TSVQ")
    page.upload("birds.csv", penguins.to_csv(sep=";", decimal=",", index=False).encode("utf-16"))
    page.shows("pairs", "down", np.repeat(np.arange(8), 8))
    matrix = it.pairwise_information(penguins, missing="drop").to_numpy().ravel()
    np.testing.assert_allclose(np.array(page.column("pairs", "value"), float), matrix, atol=1e-9)
    page.says("caption", "permutations")

    for across, down in [(2, 3), (0, 5), (0, 1)]:
        x, y = penguins.iloc[:, across], penguins.iloc[:, down]
        page.click_at("matrix", across, down)
        estimate = it.mutual_information(x, y, missing="drop")
        low, high = estimate.interval(0.95)
        page.says("readout number 0", f"{estimate.value:.3f} nats")
        page.says("readout label 0", f"95% interval {low:.3f} to {high:.3f}")
        assert "Quote that value" in page.text("caption")
        page.says("readout number 2", "p = 0.001")
        assert (page.query()["x"], page.query()["y"]) == (x.name, y.name)
        tiled = it.mutual_information(x, y, "tsvq", missing="drop")
        page.says("right heading", f"{tiled.value:.3f} nats")
    assert sorted(page.column("right cells", "count")) == [44, 52, 56, 68, 124]

    stranger = visit(page.page.url.partition("?")[2])
    stranger.says("message", "Upload a table")
    assert not stranger.column("pairs", "value")
    stranger.upload("mine.csv", penguins.to_csv(index=False).encode())
    stranger.says("caption", "mine.csv: species and island")

    page.choose("Estimate", "Mutual information")
    page.says("right heading", "true value")
    assert "x" not in page.query()


@pytest.mark.walk
def test_a_bad_file_leaves_the_last_table(visit, penguins, tmp_path):
    page = visit("view=cells&mode=table")
    page.says("message", "Upload a table")
    page.upload("good.csv", penguins.to_csv(index=False).encode())
    page.says("caption", "permutations")
    page.upload("bad.xlsx", b"PK\x03\x04 cut short")
    page.says("message", "damaged")
    (large := tmp_path / "large.csv").write_bytes(b"1,2\n" * 12_500_001)
    with page.page.expect_console_message(lambda message: "exceeds maximum file size" in message.text):
        page.page.locator("input[type=file]").set_input_files(large)
    page.faults.pop()
    page.says("message", "The limit is 50 MB")
    page.click_at("matrix", 2, 3)
    page.says("caption", "good.csv: bill_length_mm and bill_depth_mm")


def test_names_stay_text(visit, rng):
    names = ["<img src=x onerror=console.error(1)>", "$$\\bad{$$", "@x ![](x.png)"]
    table = pd.DataFrame(dict(zip(names, [*rng.normal(size=(2, 200)), rng.choice(names, 200)], strict=True)))
    page = visit("view=cells&mode=table")
    page.says("message", "Upload a table")
    page.upload("<b>t.csv", table.to_csv(index=False).encode())
    page.says("caption", f"<b>t.csv: {names[0]} and {names[1]}")
    page.page.mouse.move(*page.place_of("matrix", 0, 2))
    page.page.get_by_text(names[2], exact=True).wait_for()
    page.click_at("matrix", 2, 1)
    page.says("caption", f"{names[2]} and {names[1]}")
    assert page.page.locator("img[src^=x]").count() == 0


@pytest.mark.walk
def test_pairs_from_0_to_1_and_missing_as_a_class(visit, penguins, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    penguins.to_csv("birds.csv", index=False)
    page = visit("view=cells&x=sex&y=body_mass_g")
    page.says("message", "Upload a table")
    page.upload("birds.csv", Path("birds.csv").read_bytes())
    page.says("caption", "from 333 rows")
    page.choose("Missing values", "Count as a class")
    page.says("caption", "from 344 rows")
    page.page.get_by_text("Pairs from 0 to 1").click()
    page.until(lambda: "0 to 1" in page.read("matrix", "model.title.text"))
    matrix = it.pairwise_information(penguins, missing="class", normalise=True).to_numpy().ravel()
    np.testing.assert_allclose(np.array(page.column("pairs", "value"), float), matrix, atol=1e-9)
    estimate = it.mutual_information(penguins.sex, penguins.body_mass_g, missing="class")
    page.says("readout number 1", f"{estimate.normalised:.2f}")
    page.says("notes", "the cells leave out the rows that have no body_mass_g")
    assert page.query().items() >= {"missing": "class", "normalise": "true"}.items()

    written = pd.read_csv(io.BytesIO(page.download("Its data")))
    exec(page.download("A script").decode(), scope := {})
    for table in (written, scope["table"]):
        np.testing.assert_allclose(table["normalised"].dropna(), matrix[~np.isnan(matrix)])
    assert (scope["estimate"].value, scope["cells"].n) == (estimate.value, 342)
