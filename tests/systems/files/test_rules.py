"""A system file's rules as rules like any other: inputs, live play, secrets and the lab."""

import json
import pickle

import pytest

from gearwright import BadInput, NotAllowed, advise, solve, sweep
from gearwright.core.fields import fields_of
from gearwright.core.marks import Helps
from gearwright.dice.sources import Generated
from gearwright.engine import roll_rule
from gearwright.systems.files import STARTERS, starter, system_from_text

HEAD = 'format = 1\nname = "Test"\n[[rule]]\nname = "work"\n'


def work(body, **inputs):
    return system_from_text(HEAD + body).rule("work", inputs)


def only_rule(name):
    (kind,) = starter(name).rules.values()
    return kind()


def test_a_turn_is_explained_as_a_person_would():
    rolled = only_rule("skill-challenge").roll(dice=[14, 2])
    assert [step.text for step in rolled.steps if not step.label] == [
        "Target: 2 + 2 × Complexity 2 = 6.",
        "Check: d20 14 + Skill 7 = 21, against DC 15: Success, +1 progress.",
        "Check: d20 2 + Skill 7 = 9, against DC 15: Failure, Failures now 1 of 3.",
    ]
    assert (rolled.outcome, rolled.verdict) == ("unfinished", "Progress 1/6.")


@pytest.mark.parametrize("name", STARTERS)
def test_a_turn_at_a_time_gives_what_one_roll_gives(name):
    for seed in range(4):
        rule, faces = only_rule(name), []
        for turn in range(1, 100):
            result = roll_rule(rule, Generated(100 * seed + turn), turns=1)
            faces += result.dice
            assert result.figures["turns"] == turn
            if result.outcome != "unfinished":
                break
            rule = rule.resumed(result)
        whole = only_rule(name).roll(dice=faces)
        assert (whole.outcome, whole.figures) == (result.outcome, result.figures)


@pytest.mark.parametrize("name", STARTERS)
def test_classes_rules_results_and_forecasts_pickle(name):
    rule = only_rule(name)
    for thing in (starter(name), type(rule), rule, rule.roll(seed=1), rule.odds()):
        assert pickle.loads(pickle.dumps(thing)) == thing
    assert pickle.loads(pickle.dumps(rule.odds())).curve() == rule.odds().curve()


def test_an_input_may_have_any_name():
    names = [
        "dice",
        "seed",
        "json",
        "title",
        "rulings",
        "like",
        "roll",
        "inputs",
        "model_dump",
        "_x",
    ]
    body = "".join(f"inputs.{name} = {{ min = 0, max = 9, default = 1 }}\n" for name in names)
    body += f'target = 99\nlimit = 1\noutcome = [{{ name = "Sum", gain = "{" + ".join(names)}" }}]'
    rule = work(body, JSON="3").changed(inputs={"roll": 5})
    assert rule.roll().figures["progress"] == 16
    assert [field.name for field in fields_of(type(rule))][:10] == [f"inputs.{n}" for n in names]
    stored = json.loads(json.dumps(rule.model_dump(mode="json")))
    assert type(rule)(**stored) == rule


def test_fields_have_ranges_choices_help_and_directions():
    fields = {f.name: f for f in fields_of(type(only_rule("weekly-craft")))}
    craft, tools = fields["inputs.craft"], fields["inputs.tools"]
    assert (craft.kind, craft.least, craft.most, craft.default) == ("number", -5, 60, 8)
    assert (tools.choices, tools.default) == (("improvised", "ordinary", "masterwork"), "ordinary")
    assert craft.help == "What is added to the d20 of each check."
    directions = [fields[f"inputs.{name}"].helps for name in ("craft", "dc", "price")]
    assert directions == [Helps.MORE, Helps.LESS, Helps.LESS]


def test_bad_inputs_are_all_named():
    with pytest.raises(BadInput) as raised:
        starter("weekly-craft").rule("craft", {"crafts": 1, "dc": 99, "tools": "fine"})
    fields = [problem.field for problem in raised.value.problems]
    assert fields == ["inputs.crafts", "inputs.dc", "inputs.tools"]
    for inputs in ({"progress": 6}, {"failures": 3}):
        with pytest.raises(BadInput, match="already"):
            starter("skill-challenge").rule("challenge", inputs)


def test_the_lab_takes_a_files_rule():
    rule = only_rule("skill-challenge")
    for row in sweep(rule, inputs={"skill": [5, 9], "complexity": [1, 3]}).rows:
        assert row.chance == pytest.approx(rule.changed(**row.inputs).odds().chance)
    least = solve(rule, "inputs.skill", chance=0.8).solution
    chances = [rule.changed(inputs={"skill": n}).odds().chance for n in (least - 1, least)]
    assert chances[0] < 0.8 <= chances[1]
    assert [tip.label for tip in advise(rule).rows if tip.helps] == [
        "Skill 8, not 7",
        "DC 14, not 15",
    ]


def test_a_unit_has_its_own_plural():
    forecast = starter("clocks").rule("project", {"segments": 1}).odds()
    assert forecast.answer.startswith("Usually 1 downtime activity;")
    assert forecast.duration.unit == "downtime activities"


TAKE_TEN = """target = 2
values.die = "d6"
values.more = "d8"
outcome = [
  { name = "Rest", when = "progress = 1", gain = 1 },
  { name = "Luck", when = "die = 6 and more > 4", gain = 1 },
  { name = "Nothing" },
]"""


def test_typed_faces_stop_only_a_turn_that_needs_dice():
    assert work(TAKE_TEN).roll(dice=[6, 5]).outcome == "done"
    assert work(TAKE_TEN).roll(dice=[6, 4, 3]).outcome == "unfinished"
    with pytest.raises(BadInput, match="Too few faces"):
        work(TAKE_TEN).roll(dice=[6])


def test_a_roll_stops_where_no_ending_is_left():
    rule = work(
        'target = 3\nvalues.die = "d2"\noutcome = ['
        '{ name = "Stuck", when = "progress = 1" }, { name = "Work", gain = "die" }]'
    )
    assert rule.odds().odds == pytest.approx({"never": 0.5, "done": 0.5})
    assert (rule.roll(dice=[1]).outcome, rule.roll(dice=[2, 1]).outcome) == ("never", "done")


SECRET = """target = "total"
reveal = "2 * progress >= target"
needs = "skill * 100 >= total"
limit = "size"
cost = { Iron = "2 * skill" }
roll_cost = { Coal = 1 }
inputs.size = { min = 1, max = 999, default = 137 }
inputs.skill = { min = 0, max = 9, default = 5 }
values = { total = "2 * size", die = "d100" }
counters.slips = { max = "size" }
outcome = [{ name = "Work", gain = "die", add = { slips = 1 } }]"""


def test_players_learn_nothing_of_a_hidden_target_until_it_is_revealed():
    rule = work(SECRET)
    assert (rule.definition.hidden, rule.concealed) == ({"size"}, True)
    early = rule.roll(dice=[90])
    with pytest.raises(NotAllowed) as refusal:
        work(SECRET, skill=1).roll()
    handout = system_from_text(HEAD + SECRET).handout
    seen = str([rule.public(early).to_json(), str(refusal.value), handout()])
    assert not any(secret in seen for secret in ("137", "274", "Size"))
    assert "274" in str(early.to_json())
    assert "137" in str(handout(secrets=True))
    later = rule.resumed(early).roll(dice=[50])
    assert rule.public(later).figures["target"] == 274
    assert not rule.resumed(later).changed(inputs={"progress": 0}).concealed


def test_the_players_handout_leaves_out_a_hidden_targets_table():
    titles = [[s.title for s in starter("forge").handout(secrets=s)] for s in (False, True)]
    assert ["Table: Needed" in some for some in titles] == [False, True]


def test_costs_and_needs_are_worked_out():
    assert (work(SECRET).cost, work(SECRET).roll_cost) == ({"Iron": 10}, {"Coal": 1})
    (unmet,) = starter("lab-seasons").rule("invent", {"level": 25}).unmet()
    assert "Lab total 25 > Level 25" in unmet
