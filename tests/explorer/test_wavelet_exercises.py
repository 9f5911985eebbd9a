"""Each exercise on wavelets, solved again from its own words."""

import re

import numpy as np
import pytest
import pywt
from scipy import stats

import infotiles as it
from infotiles_explorer.course.exercises import SETS, exercises

LESSONS = [exercises("wavelets-exercises", number) for number in range(1, SETS + 1)]


def numbers(text):
    plain = re.sub(r"(?<=\d),(?=\d)", "", text).replace("−", "-")
    return [float(each) for each in re.findall(r"-?\d+(?:\.\d+)?", plain)]


def rows(text):
    return [numbers(line) for line in text.splitlines() if line.startswith("|")][2:]


def samples(step):
    return np.array(numbers(step.text.partition("\n")[0]))


def haar_coefficient(step):
    place = ["first", "second"].index(re.search(r"the (\w+) difference", step.question)[1])
    return pywt.wavedec(samples(step), "haar", level=2)[1][place]


def band_energy(step):
    whole, _, upper = it.packet_energies(samples(step), "haar", depth=1).ravel()
    return 10 * np.log10(upper / whole)


def band_edge(step):
    halves = re.findall("lower|upper", step.text.rpartition(":")[2])
    position = int("".join(str(int(half == "upper")) for half in halves), 2)
    low, high = it.band_edges([(len(halves), position)], numbers(step.text)[0])[0]
    assert numbers(step.answer)[-2:] == [pytest.approx(high - low), 2 ** len(halves)]
    return low


def posterior(step):
    shares, means, spreads = np.transpose(rows(step.text))
    weights = shares * stats.norm.pdf(numbers(step.question)[0], means, spreads)
    return weights[0] / weights.sum()


def fano(step):
    """The bound is met by a classifier whose mistakes are spread evenly."""
    classes, percent = numbers(step.question)
    wrong = [percent / (classes - 1)] * int(classes - 1)
    return stats.entropy([100 - percent, *wrong], [1] * int(classes), base=2)


def pruned_tree(step):
    nodes = [(level, position) for level in range(3) for position in range(2**level)]
    table = np.array(rows(step.text))
    np.testing.assert_array_equal(table[:, :2], it.band_edges(nodes, 8000))
    path = it.pruning_path(table[:, 2])
    (lam,) = numbers(step.question)
    assert np.abs(path.lambdas - lam).min() > 1e-6
    assert f"gives {len(path.at(lam))} bands" in step.answer
    return path.scores[len(path.at(lam)) - 1]


SOLVERS = [haar_coefficient, band_energy, band_edge, posterior, fano, pruned_tree]


@pytest.mark.parametrize("solve", SOLVERS)
def test_the_key_agrees_with_an_independent_solution_in_every_set(solve):
    assert {len(lesson.steps) for lesson in LESSONS} == {len(SOLVERS)}
    steps = [lesson.steps[SOLVERS.index(solve)] for lesson in LESSONS]
    for step in steps:
        assert step.quantity.value == pytest.approx(solve(step), abs=step.quantity.tolerance / 10)
        assert pytest.approx(step.quantity.value) in numbers(step.answer)
    assert len({(step.text, step.question) for step in steps}) >= SETS - 3
    assert len({step.quantity.value for step in steps}) >= SETS // 2
