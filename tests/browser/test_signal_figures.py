"""The hands-on figures of signals and classes: their arithmetic, and their handling."""

import json

import numpy as np
import pytest
import pywt
from scipy import signal, stats

import infotiles as it
from course import OVERFLOW, Handled
from infotiles_explorer.course.hands_on import HANDS_ON

FILTERS = HANDS_ON["packets"].constants()
BANK = FILTERS["sym8"]


@pytest.mark.parametrize("wavelet", FILTERS)
def test_packets_are_pywavelets_and_their_energies_the_librarys(js, wavelet):
    samples = np.random.default_rng(0).normal(size=256)
    levels = js("({packets}, x, filters) => packets.transform(x, 4, filters)", samples, FILTERS[wavelet])
    tree = pywt.WaveletPacket(samples, wavelet, "periodization", maxlevel=4)
    for level in range(1, 5):
        assert np.allclose(levels[level], [node.data for node in tree.get_level(level, "freq")])
    energies = np.concatenate([np.square(level).sum(axis=1) for level in levels])
    assert np.allclose(energies, it.packet_energies(samples, wavelet, 4))


@pytest.mark.parametrize("wavelet", FILTERS)
def test_a_tile_shows_the_waveform_that_gives_its_coefficient_and_lies_at_its_time(js, wavelet):
    samples = np.random.default_rng(1).normal(size=256)
    tiles = js(
        """({packets: p}, x, filters) => p.transform(x, 4, filters).flatMap((bands, level) =>
            bands.map((values, band) => {
                const at = p.inTimeOrder({level, band}, 256, filters)[values.length / 2]
                const wave = p.waveform({level, band}, at, 256, filters)
                return [level, band, values[at], wave, p.spectrum(wave)]
            }))""",
        samples,
        FILTERS[wavelet],
    )
    for level, band, coefficient, wave, spectrum in tiles:
        assert samples @ wave == pytest.approx(coefficient)
        assert 128 <= np.square(wave) @ (np.arange(256) + 0.5) <= 128 + 2**level
        assert np.allclose(spectrum, abs(np.fft.rfft(wave)))
        assert not level or band <= np.argmax(spectrum) / 128 * 2**level <= band + 1


@pytest.mark.parametrize("samples", [np.random.default_rng(2).integers(-8, 9, 16), np.zeros(16), [8, -8] * 8])
def test_haar_rounds_are_pywavelets_and_can_be_undone(js, samples):
    for level in range(5):
        there, back = js(
            """({packets: {atLevel}}, x, level, haar) =>
                [atLevel(x, 0, level, haar), atLevel(atLevel(x, 0, level, haar), level, 0, haar)]""",
            samples,
            level,
            FILTERS["haar"],
        )
        assert np.allclose(there, np.concatenate(pywt.wavedec(samples, "haar", level=level)))
        assert np.allclose(back, samples)


@pytest.mark.parametrize("formants", [(730, 1090), (200, 2600), (900, 800)])
def test_a_vowel_has_the_spectrum_that_is_drawn_and_the_librarys_band_energies(js, formants):
    harmonics = np.arange(125, 4000, 125)
    samples, drawn, levels = js(
        """({vowels: v}, formants, harmonics, filters) => [v.voice(formants),
            harmonics.map((hertz) => v.response(formants, hertz)),
            v.bandLevels(v.faded(v.voice(formants)), filters)]""",
        formants,
        harmonics,
        BANK,
    )
    assert np.ptp(20 * np.log10(abs(np.fft.rfft(samples))[4:128:4]) - drawn) < 0.1
    energies = it.packet_energies(samples, "sym8", 3, signal.get_window("hann", 256))
    assert np.allclose(levels, 10 * np.log10(energies[7:] / energies[0]))


@pytest.mark.parametrize("bands", [(1, 3), (4, 5), (2, 2)])
def test_the_posterior_is_bayes_rule_for_fitted_normals(js, bands):
    examples = np.array(js("({vowels}, filters) => vowels.examples(60, 1, filters)", BANK))[..., bands]
    points = np.vstack([examples.reshape(-1, 2), [[-900, -900]]])
    found = js(
        "({classes: c}, own, points) => points.map((point) => c.posterior(own.map(c.fitted), point))",
        examples,
        points,
    )
    size = len(set(bands))
    examples, points = examples[..., :size], points[:, :size]
    logs = np.transpose(
        [stats.multivariate_normal(own.mean(0), np.cov(own.T, ddof=0)).logpdf(points) for own in examples]
    )
    weights = np.exp(logs - logs.max(axis=1, keepdims=True))
    assert np.allclose(found, weights / weights.sum(axis=1, keepdims=True))
    library = it.ShrunkGaussian().fit(examples.reshape(-1, size), np.repeat(range(3), 60))
    assert np.mean(library.predict(points) == np.argmax(found, axis=1)) > 0.95


@pytest.mark.parametrize(("pair", "spread"), [("vowels", 1), ("redundant", 0.5), ("xor", 1), ("xor", 3)])
def test_what_a_pair_tells_is_what_the_library_estimates(js, pair, spread):
    told, points, slices, bound = js(
        """({classes: c}, pair, spread, filters) => {
            const classes = c.widened(c.PAIRS[pair](filters), spread), chance = infotiles.random(3)
            const points = classes.flatMap((normals) => c.drawn(normals, 4000, chance))
            const slices = points.filter((_, at) => at % 9 === 0).map(([x]) => c.slice(classes, x))
            const told = c.measures(classes)
            return [told, JSON.stringify(points), slices.map((each) => [each.entropy, each.information]),
                c.leastError(told.together)]
        }""",
        pair,
        spread,
        BANK,
    )
    points, labels = np.array(json.loads(points)), np.repeat(["a", "b"], 4000)
    first, second = points.T
    for name, features, given in [
        ("first", first, None),
        ("second", second, None),
        ("together", points, None),
        ("given", second, first),
    ]:
        assert told[name] == pytest.approx(
            it.mutual_information(features, labels, given=given).value, abs=0.03
        )
    assert np.mean(slices, axis=0) == pytest.approx([np.log(2) - told["first"], told["given"]], abs=0.03)
    assert stats.entropy([bound, 1 - bound]) == pytest.approx(np.log(2) - told["together"])
    assert bound < told["error"]


def test_the_best_error_has_its_closed_form(js):
    error = "({classes: c}, pair, spread) => c.measures(c.widened(c.PAIRS[pair](), spread)).error"
    for spread in (0.5, 1, 3):
        wrong_side = stats.norm.sf(1 / (0.4 * spread))
        assert js(error, "xor", spread) == pytest.approx(2 * wrong_side * (1 - wrong_side), abs=2e-4)
        assert js(error, "redundant", spread) == pytest.approx(stats.norm.sf(1 / (0.8 * spread)), abs=2e-4)


def drag(figure, name, start, end, is_touch):
    """Between two places given as shares of a handle's box."""
    handle = figure.page.get_by_role("application", name=name)
    handle.scroll_into_view_if_needed()
    box = handle.bounding_box()
    assert min(box["width"], box["height"]) >= 32
    places = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in (start, end)]
    if is_touch:
        figure.swipe(*places)
    else:
        figure.page.mouse.move(*places[0])
        figure.page.mouse.down()
        figure.page.mouse.move(*places[1])
        figure.page.mouse.up()
    return handle


def survives_a_reload(figure, **expected):
    figure.until(lambda: figure.query().items() >= expected.items())
    readouts = figure.page.locator("[data-readout]")
    before = readouts.all_text_contents()
    figure.page.reload()
    assert readouts.all_text_contents() == before
    assert not figure.page.evaluate(OVERFLOW)


@pytest.mark.parametrize("phone", [False, True])
@pytest.mark.walk
def test_samples_are_dragged(browser, phone):
    with Handled(browser, "haar", phone, samples=",".join("0" * 16), level=4) as figure:
        assert figure.number("coefficients") == 0
        handle = drag(figure, "Samples", (0.03, 0.5), (0.03, 0.01), phone)
        handle.press("ArrowRight")
        handle.press("Shift+ArrowDown")
        assert [figure.number(name) for name in ("samples", "coefficients", "error")] == [89, 89, 0]
        survives_a_reload(figure, samples="8,-5" + ",0" * 14)


@pytest.mark.parametrize("phone", [False, True])
@pytest.mark.walk
def test_bands_are_split_and_merged_and_a_tile_is_chosen(browser, phone):
    with Handled(browser, "packets", phone, tree="0") as figure:
        for name in ("Split 0 to 4,000 Hz", "Split 2,000 to 4,000 Hz", "Split every band"):
            node = figure.page.get_by_role("button", name=name)
            node.tap() if phone else node.click()
        figure.page.get_by_role("button", name="Merge 2,000 to 4,000 Hz").press("Enter")
        assert [figure.number("bands"), figure.number("tiles")] == [3, 256]
        handle = drag(figure, "Chosen tile", (0.5, 0.1), (-0.05, 0.99), phone)
        handle.press("ArrowUp")
        handle.press("ArrowRight")
        assert handle.get_attribute("aria-label").endswith("number 2 of 1,000 to 2,000 Hz")
        survives_a_reload(figure, tree="11000", tile_row="4")


@pytest.mark.parametrize("phone", [False, True])
@pytest.mark.walk
def test_a_formant_is_dragged_and_heard(browser, phone):
    with Handled(browser, "decision", phone) as figure:
        assert figure.number("hod") > 90
        drag(figure, "First formant", (0.5, 0.5), (-1.5, 0.5), phone).press("ArrowRight")
        figure.until(lambda: int(figure.query().get("formant1", 730)) < 400)
        figure.press("“had”")
        assert figure.number("had") > 90
        figure.page.evaluate(
            "() => { AudioBufferSourceNode.prototype.start = function () { window.heard = this.buffer } }"
        )
        figure.press("Hear it")
        heard = np.array(figure.page.evaluate("[...heard.getChannelData(0)]"))
        assert abs(heard).max() < 0.5
        assert abs(np.fft.rfft(heard)).argmax() * 8000 / len(heard) == pytest.approx(660, abs=63)
        survives_a_reload(figure, formant1="660", formant2="1720")


@pytest.mark.parametrize("phone", [False, True])
@pytest.mark.walk
def test_the_slice_is_dragged(browser, phone):
    with Handled(browser, "slices", phone, pair="redundant", unit="nats") as figure:
        drag(figure, "Slice", (0.2, 0.5), (0.49, 0.5), phone).press("ArrowRight")
        assert figure.readout("entropy") == "0.69 nats"
        survives_a_reload(figure, slice="50")


EXTREMES = {
    "haar": [
        {"samples": ",".join(["0"] * 16), "level": 0, "keep": 1, "back": 0, "pick": 16},
        {"samples": ",".join(["-8"] * 16), "level": 4, "keep": 1, "back": 2, "pick": 1},
    ],
    "packets": [
        {"sound": "click", "time": 31.5, "tree": "0", "tile_sample": 255, "tile_row": 15},
        {"sound": "tone", "frequency": 3875, "wavelet": "sym20", "tree": "111100000", "tile_row": 0},
    ],
    "decision": [
        {"formant1": 200, "formant2": 800, "x_band": 7, "y_band": 7},
        {"formant1": 900, "formant2": 2600, "x_band": 0, "y_band": 7},
    ],
    "slices": [{"spread": 0.5, "slice": 0}, {"pair": "xor", "spread": 3, "slice": 100}],
}


@pytest.mark.parametrize("name", EXTREMES)
@pytest.mark.walk
def test_extreme_settings_draw_sanely_in_any_panel_or_pair_of_them(browser, name):
    with Handled(browser, name) as figure:
        faulty = figure.page.evaluate(
            """([name, states, panels, constants]) => states.flatMap((state) => panels.flatMap((one, at) =>
                panels.slice(at).map((other) => [one, other]).filter((shown) => {
                    const stage = document.createElement("div"), shows = (panel) => shown.includes(panel)
                    infotiles.render(stage, infotiles.figures[name].draw(
                        {state, shows, constants, width: 900, height: 620, isNarrow: false}))
                    const nonsense = /NaN|Infinity|undefined|(width|height)="-/
                    return !stage.textContent || nonsense.test(stage.innerHTML)
                })))""",
            [
                name,
                [vars(HANDS_ON[name].defaults) | each for each in EXTREMES[name]],
                HANDS_ON[name].panels,
                FILTERS,
            ],
        )
        assert not faulty
