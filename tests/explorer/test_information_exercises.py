"""Each set of exercises on information and on maps is worked again from its own words."""

import re

import numpy as np
import pytest
from scipy import integrate, stats
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path

import infotiles as it
from infotiles.embedding.fisher import fisher_distances
from infotiles_explorer.course.exercises import SETS, exercises

LN2 = np.log(2)


def numbers(text):
    return [float(each) for each in re.findall(r"-?\d+(?:\.\d+)?", text)]


def rows(step):
    return [line.strip("| ").split(" | ") for line in step.text.splitlines() if line.startswith("|")][2:]


def entries(step):
    return np.array([row[1:] for row in rows(step)], float)


# Each gives the right answer, then what careful rounding gives, and then what the usual mistakes give.
def entropy(step):
    (p,) = entries(step)
    assert p.sum() == pytest.approx(1)
    return stats.entropy(p, base=2), p @ np.log2(1 / p).round(2), [stats.entropy(p), 2]


def table_information(step):
    joint = entries(step)
    assert joint.sum() == pytest.approx(1)
    of_x, of_y, both = (stats.entropy(p, base=2) for p in (joint.sum(0), joint.sum(1), joint.ravel()))
    bits = of_x + of_y - both
    return bits, round(of_y, 2) - round(both - of_x, 2), [bits * LN2, of_y, both - of_x]


def cell_term(step):
    n, count, column, row = numbers(step.text)
    assert count < min(column, row)
    assert column + row - count <= n
    ratio = (count / n) / (column / n * row / n)
    bits = count / n * np.log2(ratio)
    return bits, count / n * np.log2(ratio).round(2), [bits * LN2, -bits, np.log2(ratio)]


def normal_information(step):
    (r,) = numbers(step.question)
    nats = it.datasets.normal(r).truth
    return nats / LN2, round(nats, 3) / 0.693, [nats, nats * LN2, 2 * nats / LN2, -np.log2(1 - r) / 2]


def p_value(step):
    own, shuffles, *largest = numbers(step.text)
    assert min(largest) < own
    assert own not in largest
    larger = sum(each >= own for each in largest)
    p = (larger + 1) / (shuffles + 1)
    return p, round(p, 3), [larger / shuffles, larger / (shuffles + 1), (larger + 1) / shuffles]


def divergence(step):
    p, q = entries(step)
    assert [p.sum(), q.sum()] == pytest.approx([1, 1])
    return stats.entropy(p, q), p @ np.log(p / q).round(2), [stats.entropy(q, p), stats.entropy(p, q, base=2)]


def overlap(step):
    p, q = entries(step)
    assert [p.sum(), q.sum()] == pytest.approx([1, 1])
    found = np.cos(library_distance([100 * p, 100 * q]) / 2)
    return found, np.sqrt(p * q).round(3).sum(), [p @ q, np.sqrt(p @ q), np.minimum(p, q).sum()]


def fisher_distance(step):
    distance = library_distance(entries(step))
    rounded = 2 * np.arccos(np.cos(distance / 2).round(2))
    return distance, rounded, [distance / 2, np.degrees(distance), np.cos(distance / 2)]


def short_steps(step):
    spread, gap, steps = numbers(step.question)

    def overlap_at(shift):
        x = np.linspace(-10 * spread, shift + 10 * spread, 2001)
        return integrate.trapezoid(
            np.sqrt(stats.norm.pdf(x, 0, spread) * stats.norm.pdf(x, shift, spread)), x
        )

    each = overlap_at(gap / steps)
    total = 2 * steps * np.arccos(each)
    mistakes = [total / 2, total / steps, 2 * np.arccos(overlap_at(gap)), gap / spread]
    return total, 2 * steps * np.arccos(each.round(4)), mistakes


def path(step):
    lengths = np.zeros((5, 5))
    for pair, length in rows(step):
        lengths["ABCDE".index(pair[0]), "ABCDE".index(pair[-1])] = float(length)
    shortest = shortest_path(lengths, directed=False)
    assert shortest[lengths > 0] == pytest.approx(lengths[lengths > 0])
    return shortest[0, 4], round(shortest[0, 4], 2), [np.diag(lengths, 1).sum()]


def library_distance(counts):
    return fisher_distances(csr_array(np.round(counts).astype(int)), 2, 0, False)[0, 1]


WORKINGS = {
    "information-exercises": [entropy, table_information, cell_term, normal_information, p_value, divergence],
    "maps-exercises": [overlap, fisher_distance, short_steps, path],
}


@pytest.mark.parametrize("name", WORKINGS)
def test_every_set_has_the_right_key_which_forgives_rounding_but_not_the_usual_mistakes(name):
    for number in range(1, SETS + 1):
        for work, step in zip(WORKINGS[name], exercises(name, number).steps, strict=True):
            right, rounded, mistakes = work(step)
            value, tolerance, _ = step.quantity
            where = (number, step.title)
            assert abs(right - value) <= tolerance / 5, where
            assert abs(rounded - value) <= tolerance + 1e-9, where
            assert all(abs(mistake - value) > tolerance for mistake in mistakes), where
            assert value in numbers(step.answer), where


@pytest.mark.parametrize("name", WORKINGS)
def test_the_sets_differ(name):
    sets = [exercises(name, number).steps for number in range(1, SETS + 1)]
    assert len({tuple(step.quantity for step in steps) for steps in sets}) == SETS
    for versions in zip(*sets, strict=True):
        assert len({step.text + step.question for step in versions}) >= SETS - 2, versions[0].title
        assert len({step.quantity.value for step in versions}) >= SETS / 3, versions[0].title
