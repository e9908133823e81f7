"""What every rule and every system must do, whatever its game."""

import inspect
import math
import pickle
from collections import Counter
from pathlib import Path
from typing import get_type_hints

import pytest
from pydantic import TypeAdapter

from gearwright import Campaign, Roll
from gearwright.cli.options import typed_out
from gearwright.core.fields import fields_of
from gearwright.dice.sources import Kept, Typed
from gearwright.engine import DiceRule, LongWork, roll_rule
from gearwright.systems import STARTERS, SYSTEMS, load

DOCS = Path(__file__).parent.parent / "docs"
EVERY = [*SYSTEMS, *STARTERS]
RULES = [(name, rule) for name in EVERY for rule in load(name).rules] + [("", Roll)]
EXAMPLES = [
    pytest.param(system, rule, inputs, id=f"{system}-{rule.command}-{n}")
    for system, rule in RULES
    for n, inputs in enumerate(rule.examples)
]
ROLLED = [example for example in EXAMPLES if issubclass(example.values[1], DiceRule)]
RESERVED = {"by", "start", "secret", "note", "dice", "seed", "choices", "odds", "within", "json"}
RESERVED |= {"csv", "format", "plot", "sweep", "solve", "chance", "advise", "campaign", "ask"}
PLAYS = 300
# Keys that only some inputs give.
ONLY_SOMETIMES = {
    "build": {"sped_up", "description_fits"},
    "tactics": {"allies", "moves", "cover"},
}


@pytest.mark.parametrize(("system", "rule"), RULES)
def test_a_rule_has_docs_help_and_examples(system, rule):
    if system in STARTERS:
        assert f"`{system}`" in (DOCS / "system-files.md").read_text("utf-8")
    else:
        page = (DOCS / (f"systems/{system}.md" if system else "notation.md")).read_text("utf-8")
        assert f"{system} {rule.command}".strip() in page or f"`{rule.command}`" in page
    assert rule.summary()
    assert rule.examples
    inputs = [*fields_of(rule), *(fields_of(load(system).action(rule)) if system else ())]
    assert [field.name for field in inputs if not field.help or field.name in RESERVED] == []


@pytest.mark.parametrize(("system", "rule", "inputs"), EXAMPLES)
def test_the_command_line_gives_what_the_library_gives(run, system, rule, inputs):
    line = f"{system} {rule.command} {typed_out(rule, inputs)}"
    if issubclass(rule, DiceRule):
        line, result = f"{line} --seed 7", rule(**inputs).roll(seed=7)
        assert run(line.replace("--seed 7", "--odds")).status == 0
    else:
        result = rule(**inputs).result()
    printed = run(line, "--json").json
    assert (printed["verdict"], printed["dice"]) == (result.verdict, result.dice)
    assert run(line).status == 0


@pytest.mark.parametrize(("system", "rule", "inputs"), EXAMPLES)
def test_every_figure_is_an_attribute_of_its_declared_type(system, rule, inputs):
    work = rule(**inputs)
    if isinstance(work, DiceRule):
        reports = [(work.roll(seed=seed), rule.OwnResult) for seed in range(10)]
        reports.append((work.odds(), rule.OwnForecast))
    else:
        reports = [(work.result(), rule.OwnResult)]
    for made, kind in reports:
        report, declared = pickle.loads(pickle.dumps(made)), get_type_hints(kind)
        assert type(report) is kind
        assert all(hasattr(report, name) for name in report.to_json())
        own = set(inspect.get_annotations(kind))
        if system in STARTERS:
            # A file's keys are known only when it is read, so no class declares them.
            assert all(getattr(report, name) == value for name, value in report.figures.items())
            continue
        assert own - ONLY_SOMETIMES.get(rule.command, set()) <= set(report.figures) <= own
        for name, value in report.figures.items():
            assert getattr(report, name) == value
            TypeAdapter(declared[name]).validate_python(value, strict=True)


@pytest.mark.parametrize(("system", "rule", "inputs"), ROLLED)
def test_probabilities_sum_to_one(system, rule, inputs):
    odds = rule(**inputs).odds().odds
    assert math.fsum(odds.values()) == pytest.approx(1, abs=1e-9)
    assert min(odds.values()) >= 0
    assert not rule.outcomes or set(odds) <= set(rule.outcomes)


@pytest.mark.parametrize(("system", "rule", "inputs"), ROLLED)
def test_seeded_play_agrees_with_the_odds(system, rule, inputs):
    work = rule(**inputs)
    forecast = work.odds()
    results = [work.roll(seed=seed) for seed in range(PLAYS)]
    seen = Counter(str(result.total) if rule is Roll else result.outcome for result in results)
    assert set(seen) <= set(forecast.odds)
    for outcome, chance in forecast.odds.items():
        deviation = math.sqrt(PLAYS * chance * (1 - chance))
        assert abs(seen[outcome] - PLAYS * chance) <= 4.5 * deviation + 2, outcome
    if isinstance(work, LongWork) and forecast.duration:
        times = [result.figures["turns" if system in STARTERS else work.unit] for result in results]
        mean = sum(times) / PLAYS
        error = math.sqrt(sum((time - mean) ** 2 for time in times)) / PLAYS
        assert abs(mean - forecast.duration.mean) <= 4.5 * error + 0.02 * mean


@pytest.mark.parametrize(("system", "rule", "inputs"), ROLLED)
def test_the_same_faces_give_the_same_result(system, rule, inputs):
    work = rule(**inputs)
    again = rule(**work.model_dump(mode="json"))
    for seed in range(10):
        first = work.roll(seed=seed)
        assert [die.face for step in first.steps for die in step.dice] == first.dice
        for source in (Typed(first.dice), Kept(first.drawn, "seeded", Typed([]))):
            second = roll_rule(again, source)
            assert (second.outcome, second.figures) == (first.outcome, first.figures)
            assert second.steps == first.steps


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_ruling_and_command_has_docs(system):
    page = (DOCS / f"systems/{system}.md").read_text("utf-8")
    loaded = load(system)
    names = [
        f"`{word}`" for ruling in loaded.game.rulings for word in (ruling.name, *ruling.readings)
    ]
    names += [command.command for command in loaded.commands]
    assert [name for name in names if name not in page] == []


@pytest.mark.parametrize("system", EVERY)
def test_the_example_campaign_can_be_read_exported_and_undone(run, new_campaign, system):
    campaign = new_campaign(system, example=True)
    for flags in ("", "--as-player", "--json", "--as-player --json", "--csv"):
        assert run(f"status --all {flags}").status == run(f"log --all {flags}").status == 0
    for view, flags in ((campaign, ""), (campaign.players, "--as-player")):
        for kind, cards in view.status(everything=True).things.items():
            for card in cards:
                assert card.name in run(f"show --kind {kind} {flags}", card.name).out
    with Campaign.import_("copy.gearwright", campaign.export()) as copy:
        assert copy.export() == campaign.export()
        assert copy.players.export() == campaign.players.export()
        if not any(entry.kind == "reveal" for entry in copy.log().events):
            for _ in range(
                sum(e.state != "undone" and e.kind != "undo" for e in copy.log().events) - 1
            ):
                copy.undo()
            assert not any(copy.status().things.values())
            assert not any(copy.players.status().things.values())


@pytest.mark.parametrize("system", EVERY)
def test_a_thing_can_be_entered_again_from_its_own_entries(new_campaign, system):
    campaign = new_campaign(system, example=True)
    for kind in campaign.system.addable:
        for card in campaign.status().things[kind]:
            campaign.add(kind, f"Copy of {card.name}", card.entries, secret=card.secret)
            assert campaign.show(f"Copy of {card.name}", kind=kind).entries == card.entries
