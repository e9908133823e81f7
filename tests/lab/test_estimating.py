import math

import pytest

from gearwright import BadInput, Roll, nwod, quest, sweep
from gearwright.core import limits
from gearwright.core.work_budget import measured
from gearwright.lab import estimating

INVENTION = quest.Invention(pool=8, difficulty=2, tier=3)


def steps_until_refused(work, **values):
    """What the sweep itself spent, which leaves out the trials of its estimate."""
    return measured(lambda: sweep(work, **values) and pytest.fail("It fits."), limits.WORK_BUDGET)


def test_an_oversized_sweep_is_refused_as_it_begins():
    work = quest.Invention(pool=8, difficulty=2, target=2000)
    values = {"pool": range(900, 1000), "difficulty": range(1, 101)}
    assert steps_until_refused(work, **values) < limits.WORK_BUDGET / 50
    with pytest.raises(BadInput, match="steps of work"):
        sweep(work, **values)


def test_a_cheap_sweep_is_not_estimated(monkeypatch):
    monkeypatch.setattr(estimating, "tried", lambda *_: pytest.fail("It was estimated."))
    assert len(sweep(INVENTION, pool=range(1, 21), tier=range(1, 7)).rows) == 120


@pytest.mark.parametrize(
    ("work", "values"),
    [
        (Roll("d6"), {"expression": [f"{count}d37" for count in range(50, 70)]}),
        (quest.Invention(pool=8, difficulty=2, target=500), {"pool": range(41, 61)}),
    ],
)
def test_a_few_costly_cells_are_refused_after_two_of_them(monkeypatch, work, values):
    ((name, listed),) = values.items()
    one = measured(work.changed(**{name: listed[0]}).odds, limits.WORK_BUDGET)
    monkeypatch.setattr(limits, "WORK_BUDGET", 5 * one)
    trials, tried = [], estimating.tried
    monkeypatch.setattr(estimating, "tried", lambda *given: trials.append(given) or tried(*given))
    assert steps_until_refused(work, **values) < 2 * one
    assert len(trials) == 2


def test_one_costly_cell_among_cheap_ones_refuses_nothing(monkeypatch):
    one = measured(Roll("200d41").odds, limits.WORK_BUDGET)
    monkeypatch.setattr(limits, "WORK_BUDGET", 2 * one)
    expressions = [*["d4"] * 10, "201d41", *["d6"] * 9]
    expressions = [f"{dice}+{n}" for n, dice in enumerate(expressions)]
    assert not any(row.refused for row in sweep(Roll("d6"), expression=expressions).rows)


@pytest.mark.parametrize(
    ("work", "values"),
    [
        (INVENTION, {"pool": range(1, 21), "difficulty": range(1, 7)}),
        (quest.Invention(pool=8, difficulty=2, target=9), {"target": range(1, 201)}),
        (quest.Check(pool=8, difficulty=2), {"pool": range(1, 21), "difficulty": range(10)}),
        (nwod.Craft(**nwod.Craft.examples[1]), {"size": range(1, 11), "crafts": range(1, 11)}),
        (INVENTION, {"pool": range(1, 21)}),
        (INVENTION, {"pool": [6, 8], "tier": range(1, 7)}),
        (nwod.Craft(**nwod.Craft.examples[1]), {"size": range(1, 11)}),
    ],
)
def test_a_sweep_that_just_fits_is_not_refused(monkeypatch, work, values):
    steps = measured(lambda: sweep(work, **values), limits.WORK_BUDGET)
    monkeypatch.setattr(limits, "WORK_BUDGET", steps)
    assert len(sweep(work, **values).rows) == math.prod(map(len, values.values()))
