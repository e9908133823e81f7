import pytest

from gearwright import BadInput, nwod, quest, sweep
from gearwright.core import limits
from gearwright.core.work_budget import measured
from gearwright.lab import sweeping

INVENTION = quest.Invention(pool=8, difficulty=2, tier=3)


def test_an_oversized_sweep_is_refused_before_it_begins(monkeypatch):
    monkeypatch.setattr(sweeping, "tried", lambda *_: pytest.fail("It began."))
    work = quest.Invention(pool=8, difficulty=2, target=2000)
    with pytest.raises(BadInput, match="steps of work"):
        sweep(work, pool=range(900, 1000), difficulty=range(1, 101))


@pytest.mark.parametrize(
    ("work", "values"),
    [
        (INVENTION, {"pool": range(1, 21), "difficulty": range(1, 7)}),
        (quest.Invention(pool=8, difficulty=2, target=9), {"target": range(1, 201)}),
        (quest.Check(pool=8, difficulty=2), {"pool": range(1, 21), "difficulty": range(10)}),
        (nwod.Craft(**nwod.Craft.examples[1]), {"size": range(1, 11), "crafts": range(1, 11)}),
    ],
)
def test_a_sweep_that_just_fits_is_not_refused(monkeypatch, work, values):
    steps = measured(lambda: sweep(work, **values), limits.WORK_BUDGET)
    monkeypatch.setattr(limits, "WORK_BUDGET", steps)
    assert len(sweep(work, **values).rows) >= 100
