"""What the first lessons of the Wavelets track say, measured on their own figures."""

import numpy as np
import pytest
import pywt
from scipy import optimize, stats

import infotiles as it
from course import claim
from infotiles_explorer.course.hands_on import HANDS_ON

FILTERS = HANDS_ON["packets"].constants()


def choose(figure, key, value):
    figure.page.locator(f"#controls [name='{key}']").select_option(value)


def slide(figure, key, value):
    figure.page.locator(f"#controls [name='{key}']").fill(str(value))


@claim("packets")
def test_packets(request, pairs, rounds, tone, click, inside, vowel):
    browser, js = map(request.getfixturevalue, ("browser", "js"))
    pairs.says("16 samples")
    assert len(HANDS_ON["haar"].defaults.samples.split(",")) == 16
    with rounds.opened(browser) as figure:
        assert figure.number("samples") == figure.number("coefficients")
        assert figure.number("error") == 0
        rounds.expects("the same")
        slide(figure, "keep", 4)
        rounds.says(
            f"largest 4 coefficients hold {figure.number('coefficients') / figure.number('samples'):.0%}"
        )

    with tone.opened(browser) as figure:
        before = figure.number("strong")
        tone.says(f"{figure.readout('tiles')} samples", f"Now {before:.0f} tiles hold 90%")
        for band in ("0 to 2,000", "0 to 1,000", "500 to 1,000"):
            figure.press(f"Split {band} Hz")
        assert figure.number("strong") < before / 5
        tone.expects("Far fewer")
        tone.says(f"Only {figure.readout('strong')}.")

    with click.opened(browser) as figure:
        before = figure.number("strong")
        click.says(f"has {figure.readout('bands')} of them")
        for _ in range(4):
            figure.press("Merge the narrowest")
        assert figure.number("bands") == figure.number("strong") == 1 < before
        click.expects("Fewer")
        click.says(f"from {before:.0f} tiles to 1")

    def shares_in_tile(wavelet):
        """Of the chosen tile's energy: in its stretch of time, and in its band."""
        wave = js(
            """({packets: p}, node, filters) =>
                p.waveform(node, p.inTimeOrder(node, 256, filters)[16], 256, filters)""",
            {"level": 3, "band": band},
            FILTERS[wavelet],
        )
        power = abs(np.fft.rfft(wave, 4096)) ** 2
        return np.square(wave)[128:136].sum(), power[256 * band : 256 * (band + 1)].sum() / power.sum()

    band = int(inside.step.query["tile_row"]) // 2
    haar, symlet = shares_in_tile("haar"), shares_in_tile("sym20")
    assert haar[0] == pytest.approx(1)
    assert symlet[0] < 0.7
    assert haar[1] < symlet[1]
    inside.says(f"holds {symlet[1]:.0%}", f"held {haar[1]:.0%}")
    inside.expects("In frequency")
    inside.says(f"take {pywt.Wavelet('haar').dec_len} samples", f"take {pywt.Wavelet('sym20').dec_len}")

    samples = np.array(js("({vowels}) => vowels.SOUNDS.vowel()"))
    assert np.allclose(samples, np.roll(samples, 64), atol=1e-4)
    first, second = js("({vowels}) => vowels.VOWELS[1].formants")
    vowel.says("every 8 ms", f"{first} and {second:,} Hz")
    assert set(it.packet_energies(samples, "sym8", 3)[7:].argsort()[-2:]) == {first // 500, second // 500}


@claim("decision")
def test_decision(request, measure, dot, weigh, bands):
    browser, js = map(request.getfixturevalue, ("browser", "js"))
    before, after = js(
        """({vowels: v}, filters) => [1090, 2250].map((second) =>
            v.bandLevels(v.faded(v.voice([730, second])), filters)[4])""",
        FILTERS["sym8"],
    )
    measure.says(f"now at −{-before:.0f} dB", f"rises by {after - before:.0f} dB")
    assert 2500 < 10 ** ((after - before) / 10) < 3600
    measure.expects("3,000")

    dot.says("60 examples")
    with weigh.opened(browser, formant1=300, formant2=870) as figure:
        assert figure.number("heed") >= 99
        weigh.expects("Over 90%")
        weigh.says("100%", "sure of “heed”")
        for _ in range(2):
            figure.page.get_by_role("application", name="First formant").press("Shift+ArrowRight")
        assert figure.number("hod") >= 99
        weigh.says("at 400 Hz, it is as sure of “hod”")
        for word in ("heed", "had", "hod"):
            figure.press(f"“{word}”")
            assert figure.number(word) > 90

    with bands.opened(browser) as figure:
        bands.says(f"only {figure.readout('correct')}")
        choose(figure, "x_band", "1")
        low = figure.number("correct")
        choose(figure, "x_band", "6")
        assert low > figure.number("correct") + 15
        bands.expects("500 to 1,000")
        bands.says(f"low band gives {low:.0f}%", f"high one gives {figure.readout('correct')}")
    heed, had, _ = js("({vowels}) => vowels.VOWELS.map(({formants}) => formants[0])")
    bands.says(f"“heed” is near {heed} Hz", f"“had” is near {had} Hz")


@claim("redundancy")
def test_redundancy(request, doubt, average, inside, copy, corners, fano):
    browser = request.getfixturevalue("browser")
    doubt.says(f"{np.log(2):.2f} nats")

    def told(figure):
        return [figure.number(name) for name in ("first", "second", "together", "given")]

    with inside.opened(browser) as figure:
        first, second, together, given = told(figure)
        average.says(f"averages {1 - first:.2f}", f"first feature tells {first:.2f}", f"tells {second:.2f}")
        assert first < second < together < 1 < first + second
        average.expects(f"Between {second:.2f} and 1")
        assert f"{first + second:.2f} bits, their sum" in average.step.choices
        average.says(f"They tell {together:.2f}")
        inside.says(f"average is {given:.2f} bits", f"alone tells {second:.2f}")

    with copy.opened(browser) as figure:
        first, second, _, given = told(figure)
        assert min(first, second) > 0.5
        assert figure.number("inside") == 0
        copy.expects(given)

    with corners.opened(browser) as figure:
        first, second, _, given = told(figure)
        assert first == second == 0
        assert min(given, figure.number("inside")) > 0.9
        corners.expects("Almost the whole")
        corners.says(f"adds {given:.2f}")

    least = optimize.brentq(lambda error: stats.entropy([error, 1 - error], base=2) - 0.5, 0.01, 0.5)
    assert least > 0.05
    fano.expects("none could")
    fano.says("5%", f"below {least:.0%}")
    with fano.opened(browser) as figure:
        for spread in (0.5, 1, 2, 3):
            slide(figure, "spread", spread)
            assert figure.number("bound") <= figure.number("error")
        assert figure.number("told") < 0.5
