from dataclasses import replace

import psutil
import pytest

import driving
import infotiles as it

VOWELS = "view=bank&data=vowels"


@pytest.fixture(scope="module")
def vowels():
    return it.analyse_bands(it.datasets.vowels())


def upper_edges(tree, rate=8000):
    return it.band_edges(tree, rate)[:, 1]


@pytest.mark.walk
def test_lambda_prunes_while_the_server_is_frozen(visit, server, vowels):
    path = it.pruning_path(vowels.gains)
    page = visit(VOWELS)
    page.shows("gains", "gain", vowels.gains)
    page.shows("noise floor", "gain", [vowels.noise_floor])
    page.until(lambda: page.column("bands", "high"))
    process, sizes = psutil.Process(server.process.pid), []
    process.suspend()
    try:
        for share in (0.2, 0.6, 0.9):
            page.drag(share)
            lam = 10 ** page.read("lam", "model.value")
            tree = path.at(lam)
            page.shows("bands", "high", upper_edges(tree))
            page.shows("marker", "score", [path.scores[len(tree) - 1]])
            (left, right), (low, high) = page.column("tangent", "cost"), page.column("tangent", "score")
            assert (high - low) / (right - left) == pytest.approx(lam)
            sizes.append(len(tree))
            page.until(lambda: page.column("branches", "alpha").count(1) == 2 * sizes[-1] - 2)
            page.shows("price", "gain", [min(lam, vowels.gains.max())])
    finally:
        process.resume()
    assert sizes[0] > sizes[1] > sizes[2]
    page.until(lambda: float(page.query().get("lam", 0)) == pytest.approx(lam, rel=1e-4))
    visit(page.page.url.partition("?")[2]).shows("bands", "high", upper_edges(tree))


@pytest.mark.walk
def test_the_player_visits_each_tree_of_the_path(visit):
    sounds = it.datasets.sounds()
    path = it.pruning_path(it.analyse_bands(sounds).gains)
    page = visit("view=bank&theme=dark")
    page.until(lambda: page.column("bands", "high"))
    page.until(lambda: page.query().get("data") == "sounds")
    for button, size in zip(["Reset", "Step", "Step"], path.sizes, strict=False):
        page.press(button)
        page.shows("bands", "high", upper_edges(path.of_size(size)))
    page.press("Play")
    page.until(lambda: len(page.column("bands", "high")) < path.sizes[3])
    page.press("Pause")
    paused = page.column("bands", "high")
    page.page.wait_for_timeout(800)
    assert page.column("bands", "high") == paused
    assert len(paused) > 1

    page.drag(0.93)
    size = len(path.at(10 ** page.read("lam", "model.value")))
    page.says("readout number 2", f"{it.BankStudy(sounds).information('cmi', size):.2f} of 1.79")
    for name in ("sss", "shh"):
        page.page.get_by_label("Tell apart").select_option(label=name)
        page.until(lambda name=name: f"✓ {name}" in str(page.read("classes", "model.options")))
    page.until(lambda: page.column("spectra", "label") == ["shh", "sss"])
    page.says("readout number 2", "0.69 of 0.69")
    assert page.query()["classes"] == "shh,sss"


@pytest.mark.walk
def test_the_best_tree_of_k_bands_isolates_a_planted_band(visit):
    page = visit("view=bank&data=planted&planted=2000-2500&mode=size&k=4")
    page.shows("bands", "high", [2000, 2500, 3000, 4000])
    page.press("Step")
    page.until(lambda: len(page.column("bands", "high")) == 5 and page.query()["k"] == "5")
    field = page.page.get_by_label("Planted bands (Hz)")
    field.fill("3000-9000")
    field.press("Enter")
    page.says("message", "must lie within 0–4000 Hz")
    assert len(page.column("bands", "high")) == 5


def test_a_loud_planted_band_is_found_on_arrival(visit):
    page = visit("view=bank&data=planted&amplitude=5")
    page.shows("bands", "high", [1000, 1250, 1500, 2000, 4000])
    page.says("caption", "1000–1250 Hz tells most by itself")


def test_a_node_can_be_hovered_and_inspected(visit, vowels):
    page = visit(VOWELS)
    page.until(lambda: page.column("bands", "high"))
    assert not page.read("node detail", "model.visible")
    page.page.wait_for_timeout(500)
    page.page.mouse.move(*page.place_of("tree", 2500, 2.6))
    page.page.get_by_text(f"{vowels.gains[5]:.4f} nats").wait_for()
    page.click_at("tree", 2500, 2.6)
    page.shows("inspected", "low", [2000])
    page.until(lambda: "2000–2500 Hz" in page.read("node detail", "model.below[0].axis_label"))
    assert page.query()["node"] == "5"
    page.until(lambda: page.read("node detail", "Bokeh.index.find_one(model).el.offsetWidth"))
    page.press("One split")
    page.press("Every size")
    page.until(lambda: page.query() == {"view": "bank", "hull": "true"})
    assert page.read("curve", "Bokeh.index.find_one(model).el.offsetWidth")


@pytest.mark.walk
def test_each_control_changes_the_gains_and_no_other_visitor_sees_it(visit, vowels):
    page, other = visit(VOWELS), visit(VOWELS)
    page.choose("Data", "Texture scan lines")
    page.more()
    for label, option in [
        ("Wavelet", "sym8"),
        ("Depth", "4"),
        ("Window", "hann"),
        ("Price of each", "Falling (sqrt)"),
    ]:
        page.choose(label, option)
    page.choose("Criterion", "Raw information (cmi-product)")
    page.page.get_by_label("Shuffle the labels").click()
    textures = it.datasets.textures()
    shuffled = replace(textures, labels=it.shuffle_runs(textures.labels, textures.recordings))
    expected = it.analyse_bands(shuffled, "sym8", 4, "hann", "cmi-product")
    page.shows("gains", "gain", expected.gains)
    page.shows("trees", "cost", it.pruning_path(expected.gains, "sqrt").costs)
    visit(page.page.url.partition("?")[2]).shows("gains", "gain", expected.gains)
    other.shows("gains", "gain", vowels.gains)
    assert other.query() == {"view": "bank", "data": "vowels"}


@pytest.mark.walk
def test_real_speech_is_served(visit, data, speech):
    signals = speech("slt")
    gains = it.split_gains(it.packet_energies(signals.frames), signals.labels)
    with driving.explorer("--data", data / "speech-phones" / "slt") as own:
        page = visit("lam=0.2", at=own)
        page.shows("gains", "gain", gains)
        page.shows("bands", "high", upper_edges(it.pruning_path(gains).at(0.2), 16000))
        page.page.close()
