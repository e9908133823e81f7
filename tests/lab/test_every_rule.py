"""The lab has no code for any one rule, so each must work in it as it is declared."""

import json

import pytest

from gearwright import BadInput, advise, compare, solve, sweep
from gearwright.core.fields import fields_of
from gearwright.engine import DiceRule
from gearwright.lab.advising import advise_project
from gearwright.lab.cells import drafted
from gearwright.lab.solving import solvable
from gearwright.publish.formats import render
from gearwright.publish.tabular import as_csv
from gearwright.systems import SYSTEMS, load

RULES = [rule for name in SYSTEMS for rule in load(name).rules]


def named(rule):
    return f"{rule.game.name}-{rule.command}"


def check_published(report):
    assert json.loads(json.dumps(report.to_json(), allow_nan=False))["title"] == report.title
    assert report.title in render(report, "bbcode")
    assert as_csv(report).count("\n") > 1


def value_of(work, name):
    for part in name.split("."):
        work = getattr(work, part, None)
    return work


@pytest.mark.parametrize("rule", RULES, ids=named)
def test_sweeping_an_input_over_its_own_value_changes_nothing(rule):
    work = rule(**rule.examples[0])
    alone = work.odds() if isinstance(work, DiceRule) else work.result()
    own = {
        field.name: [value]
        for field in fields_of(rule)
        if field.kind in ("number", "switch") and not field.repeatable
        if (value := value_of(work, field.name)) is not None
    }
    grid = sweep(work, list(own.items())[:3], rules=[{"tables": {}}])
    assert [row.answer for row in grid.rows] == [
        getattr(alone, "answer", None) or alone.verdict
    ] * 2
    for report in (grid, compare(work), compare(work, {"tables": {}})):
        check_published(report)


@pytest.mark.parametrize("rule", [r for r in RULES if getattr(r, "successes", ())], ids=named)
def test_solving_and_advice(rule):
    work = rule(**rule.examples[0])
    chance = work.odds().chance
    advice = advise(work)
    assert len(advice.rows) == len(list(work.levers())) > 0
    check_published(advice)
    if not (known := [b for b in solvable(drafted(work)) if value_of(work, b.name)]):
        with pytest.raises(BadInput):
            solve(work, "pool", chance=chance)
        return
    field = known[0]
    solution = solve(work, field.name, chance=chance)
    assert (value_of(work, field.name) - solution.solution) * field.helps.value >= 0
    assert work.changed(**{field.name: solution.solution}).odds().chance >= chance - 1e-9
    check_published(solution)


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_projects_of_each_example_get_advice_or_a_reason(system, new_campaign):
    campaign = new_campaign(system, example=True)
    for view in (campaign, campaign.players):
        for card in view.status().projects:
            advice = advise_project(card)
            assert len(advice.cases) == sum(bool(row.forecast) for row in card.forecasts)
            assert advice.answer
