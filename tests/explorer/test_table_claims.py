"""What the lessons on a table's three questions say, measured at the settings in their files."""

import numpy as np

import infotiles as it
from course import claim
from infotiles_explorer.runtime.results import Results
from infotiles_explorer.views.table.source import Source
from infotiles_explorer.views.table.view import QUESTIONS


def answer(state):
    *_, last = QUESTIONS[state.tab].compute(Source(state, Results()))
    return last.scene


@claim("columns")
def test_columns(request, best, missed, stopping):
    found, table = answer(best.chosen()), it.datasets.planted_columns()
    before, after = (dict(zip(found.candidates, row, strict=True)) for row in found.offers[:2])
    assert sorted(before, key=before.get)[-2:] == ["rain next door", "rain"]
    assert after["rain next door"] < before["rain next door"] / 50
    assert found.redundant[0] == ("rain next door",)
    best.expects("vanishes")

    good, poor = (rows for _, rows in table.groupby("harvest"))
    assert abs(good.temperature.mean() - poor.temperature.mean()) < 0.25
    assert poor.temperature.std() > 1.5 * good.temperature.std()
    assert max(it.mutual_information(table[name], table.harvest).value for name in ("seed", "sowing")) < 0.002
    later = found.columns[missed.chosen().picks :]
    assert {"temperature", "seed", "sowing"} <= set(later)
    assert abs(later.index("seed") - later.index("sowing")) == 1
    missed.expects("All three")

    stopping.says(f"after {len(found.columns)} picks")
    stopping.expects(len(answer(stopping.chosen(shuffle=True)).columns))


@claim("changes")
def test_changes(request, columns, where, together):
    found, shuffled = (answer(columns.chosen(shuffle=shuffle)).found for shuffle in (False, True))
    changed = found.columns.column[found.columns.pvalue <= 0.05]
    assert set(changed) == {"age", "plan"}
    assert min(shuffled.pvalue, *shuffled.columns.pvalue) > 0.05
    columns.says(f"Here {len(changed)} columns")
    columns.expects("None")

    region = found.regions[where.chosen().region - 1]
    age, plan = sorted(region.conditions, key=lambda each: each.column)
    assert (plan.labels, age.high, round(age.low, -1)) == (("premium",), None, 60)
    assert region.p_share > 4 * region.q_share
    assert found.held_out == tuple(size // 2 for size in found.sizes)
    where.expects("one group")

    picture = answer(together.chosen(region=2))
    assert set(picture.names) == {"visits", "spend"}
    x, y, table = (picture.points[key] for key in ("x", "y", "table"))
    now, before = (np.corrcoef(x[table == side], y[table == side])[0, 1] for side in (0, 1))
    assert abs(now) < 0.2 < 0.5 < before
    together.expects("Yes")


@claim("lags")
def test_lags(request, plain, conditioned, chance):
    def clear(found):
        return found.lags[found.pvalues <= 0.05].tolist()

    hump = answer(plain.chosen()).found
    assert hump.names == ("rain", "river")
    assert {3, 4, 5, 6} <= set(clear(hump))
    assert min(clear(hump)) > 0
    plain.expects("At several")

    sharp = answer(conditioned.chosen(history=1)).found
    second, first = np.sort(sharp.values)[-2:]
    assert sharp.lags[sharp.values.argmax()] == 3
    assert second < first / 2
    assert min(clear(sharp)) > 0
    conditioned.expects("sharpens")

    assert not clear(answer(chance.chosen(y="price")).found)
    chance.expects("No lag")
