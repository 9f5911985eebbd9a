import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import infotiles as it

pytestmark = pytest.mark.filterwarnings("ignore::infotiles.DataWarning")


@pytest.mark.walk
def test_pick_a_pair_step_through_it_and_switch_the_cuts(visit):
    sets = it.datasets.skewed_family(500)
    found = it.map_sets(sets)
    page = visit("view=manifolds&data=skewed&n=500")
    page.shows("sets", "x", found.coordinates[:, 0])
    page.says("readout number 1", f"{found.dimension:.1f}")
    size = "(box => [box.width, box.height])(Bokeh.index.find_one(model).frame.bbox)"
    page.until(lambda: np.prod(page.read("map", size)) > 0.4 * 1366 * 768)
    spans = page.read("map", "[model.x_range, model.y_range].map((side) => side.end - side.start)")
    assert np.ptp(found.coordinates, axis=0).prod() > 0.7 * np.prod(spans)
    assert page.page.evaluate("document.documentElement.scrollHeight") <= 768
    for at in (15, 195):
        page.click_at("map", *found.coordinates[at])
        page.says("second name", sets.names[at])
        page.until(lambda: page.read("map", size)[0] < 600)
        page.page.wait_for_timeout(500)
    page.says("reading", "all 30")
    pair = found.pair(15, 195)
    page.shows("pair means", "mean", pair.running_mean)
    page.press("Reset")
    page.press("Step")
    page.says("reading", f"{pair.distances[1]:.3f} apart. The mean of the first 2")
    np.testing.assert_allclose(page.column("pair bars", "first"), pair.steps[1].histograms[0], atol=1e-5)
    page.shows("pair cuts", "x0", pair.steps[1].cuts[0])
    page.until(lambda: [page.query().get(key) for key in ("a", "b", "upto")] == ["16", "196", "2"])

    page.choose("Where to cut", "Evenly (uniform)")
    uniform = it.map_sets(sets, binning="uniform")
    page.says("errors number 0", f"{uniform.path_error():.0%}")
    page.says("truth caption", f"{found.path_error():.0%} with quantile cuts")
    scope = {}
    exec(page.download("A script that repeats this"), scope)
    page.shows("sets", "x", scope["found"].coordinates[:, 0])
    visit(page.page.url.partition("?")[2]).shows("pair means", "mean", uniform.pair(15, 195).running_mean[:2])
    page.press("Check the distances")
    page.until(lambda: page.query()["detail"] == "truth")
    assert not page.read("show compare two sets", "model.active")


@pytest.mark.walk
def test_uploads_of_images_a_bad_file_and_a_table(visit, rng):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for at in range(4):
            with archive.open(f"{'ab'[at // 2]}/{at}.png", "w") as file:
                Image.fromarray(rng.integers(0, 60 * (at + 1), (20, 30), np.uint8)).save(file, "PNG")
    page = visit("view=manifolds&data=own&detail=pair")
    page.says("message", "Upload images or tables")
    page.upload("pictures.zip", stream.getvalue())
    page.says("about", "4 images, in 2 classes")
    page.says("understood", "4 in 8-bit grey; one folder per class")
    page.says("readout label 1", "chance: 33%")
    page.choose("Layout", "Clusters (t-SNE)")
    page.says("caption", "do not measure distances")
    page.until(lambda: page.column("drawn thumbnails", "x") and page.column("pair planes", "x"))
    assert len(set(page.column("sets", "colour"))) == 2
    assert page.read("classes", "model.items.map(item => item.label.value)") == [
        "a",
        "b",
    ]

    page.upload("bad.zip", b"PK\x03\x04 cut short")
    page.says("message", "bad.zip is truncated")
    assert len(page.column("sets", "x")) == 4

    names = ["<img src=x onerror=console.error(1)>", "$$\\bad{$$"]
    table = pd.DataFrame({"set": names * 50, names[0]: rng.normal(size=100), names[1]: rng.normal(size=100)})
    page.upload("t.csv", table.to_csv(index=False).encode())
    page.says("first name", names[0])
    page.says("understood", "a set for each value of 'set'")
    page.until(lambda: len(page.column("pair points", "x")) == 100)
    assert not page.column("pair planes", "x")
    assert sorted(pd.read_csv(io.BytesIO(page.download("Its data"))).name) == sorted(names)
    assert page.page.locator("img[src^=x]").count() == 0
