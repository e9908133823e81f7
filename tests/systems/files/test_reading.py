"""Reading and checking system files, and writing them back."""

import pickle
import tomllib

import pytest

from gearwright import BadInput
from gearwright.core import limits
from gearwright.systems.files import (
    STARTERS,
    FaultyFile,
    check_text,
    starter,
    system_file,
    system_from_text,
    to_toml,
)

FORGE = STARTERS["forge"].text


@pytest.mark.parametrize("name", STARTERS)
def test_a_starter_is_sound_and_survives_being_written_back(name):
    system = starter(name)
    assert (system.name, system.warnings) == (STARTERS[name].title, ())
    assert starter(system.name.upper()) is system
    assert tomllib.loads(to_toml(system.data)) == tomllib.loads(system.text)


def test_any_text_survives_being_written():
    odd = 'a "b" \\ \n[c]\n\x7f\x1b é 😀 \'\'\' """'
    data = {"about": odd, "tables": {"rule": {odd: 1}}, "rule": [{"needs": [odd, 1], "cost": {}}]}
    assert tomllib.loads(to_toml(data | {"name": None})) == data


@pytest.mark.parametrize(
    "content",
    [
        FORGE.encode("utf-8-sig"),
        FORGE.encode("utf-16"),
        FORGE.replace("\n", "\r\n").encode(),
        FORGE.replace("\n", "\r").encode(),
        FORGE.replace(" ", "\u00a0").encode(),
        FORGE.replace("[rule", "[Rule").replace("when =", "WHEN =").replace("+ skill", "+ Skill"),
        FORGE.replace("max = 20", 'max = "20"').replace("check - 12", "check − 12"),
    ],
    ids=["bom", "utf-16", "crlf", "cr", "no-break", "case", "typed"],
)
def test_a_file_as_people_save_it_gives_the_same_odds(content):
    assert (
        system_from_text(content).rule("forge").odds().odds
        == starter("forge").rule("forge").odds().odds
    )


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"day"', "“day”", "curly quotation marks"),
        ('"day"', "day", "straight quotation marks"),
        ("min = 0", "min = −1", "plain hyphen"),
        ("format = 1", "format = 2", "Upgrade"),
        ("format = 1", "", "format = 1"),
        ("[[rule]]", "[rule]", "double brackets"),
        ("[[rule]]", "[[Rule]]", "different letter case"),
        ("default = 5", "default = 50", "from 0 to 20"),
        ("default = 5", "default = 5.5", "whole number"),
        ("unit =", "unti =", "Did you mean unit"),
        ("grade = {", "skill = {", "on the sheet already"),
        ("sparks = { about", "d6 = { about", "reads as dice"),
        ('"needed[grade]"', '"need[grade]"', "Did you mean needed"),
        ('"needed[grade]"', '"check"', "settled before the first turn"),
        ('"needed[grade]"', '"target + 1"', "reads itself"),
        ('"needed[grade]"', "0", "from 1 to 100,000"),
        ('"check <= 8"', '"d20 <= 8"', "only in values"),
        ('"check <= 8"', '"1s in check"', "one group of dice"),
        ('"check <= 8"', '"sparks"', "only a tally"),
        ('"check <= 8"', '"turn = 1"', "needs a limit"),
        ('"check <= 8"', '"overflow"', "not done yet"),
        ('"check <= 8"', '"check <= grade"', "reveal hides"),
        ('"check <= 8"', '"progress > target"', "reveal hides"),
        ('"check <= 8"', '"check / 2"', "rounded"),
        ('"d20 + skill"', '"d1!"', "never end"),
        ('"flaws = 2"', '"check = 2"', "needs dice"),
        ("add = { flaws = 1 }", "set = { sparks = 1 }", "only be added to"),
        ("add = { flaws = 1 }", "add = { sparks = -1 }", "from 0 to"),
        ("add = { flaws = 1 }", "add.flaws = 1\nset.flaws = 1", "both add"),
        ("add = { flaws = 1 }", 'end = "Out of turns"', "own endings"),
        ("add = { flaws = 1 }", 'end = "sound"', "both a success and a failure"),
        ('name = "Sound"', 'name = "Sound"\nwhen = 1', "has no test"),
        ('when = "check <= 8"', "", "Only the last outcome"),
        ('target = "needed[grade]"', "", "Only long work"),
        ('"check <= 8"', '"1-8"', "Write check >= 1 and check <= 8"),
        ('"check <= 8"', '"flaws > 1 or check = 7 – 9"', "Write check >= 7 and check <= 9"),
        ('"check <= 8"', '"10+"', "like roll >= 10"),
        ('"check <= 8"', '"check 6 or less"', "like roll >= 10"),
        ("grade = {", "steel grade = {", "Join its parts"),
        ("grade = {", '"steel grade" = {', "like steel_grade"),
        ("unit =", "unit:", "Write = after a key"),
        ("add = { flaws = 1 }", "success = yes", "true or false"),
        ("min = 1, max = 3, default = 2", 'choices = ["poor", "fine"]', "each word its number"),
        ("[rule.values]", "[rule.values]\ncost = { Coin = 2 }", "Move it up"),
    ],
)
def test_a_fault_names_its_cause(old, new, reason):
    assert old in FORGE
    checked = check_text(FORGE.replace(old, new, 1))
    assert checked.system is None
    assert any(reason in fault.reason for fault in checked.faults), checked.faults


def test_all_faults_come_at_once_each_with_its_place():
    text = FORGE.replace("check - 12", "chek - 12").replace("min = 1,", "min = true,")
    with pytest.raises(FaultyFile) as raised:
        system_from_text(text)
    bound, name = pickle.loads(pickle.dumps(raised.value)).faults
    assert bound.path == ("rule", 0, "inputs", "grade", "min")
    assert (name.path, name.rule, name.nearest) == (
        ("rule", 0, "outcome", 1, "gain"),
        "forge",
        "check",
    )
    assert name.formula[slice(*name.place)] == "chek"
    assert check_text(text).data["rule"][0]["outcome"][1]["gain"] == name.formula


@pytest.mark.parametrize(
    ("name", "in_json"),
    [("Failed, materials kept", "failed_materials_kept"), ("Rate\u0301", "raté"), ("टूटा", "टूटा")],
)
def test_an_endings_name_in_json(name, in_json):
    text = FORGE.replace("add = { flaws = 1 }", f'end = "{name}"')
    assert system_from_text(text).rule("forge").roll(dice=[1]).outcome == in_json


def test_an_outcome_that_cannot_happen_is_warned_of():
    text = FORGE.replace("check <= 8", "check <= 5")
    keys = [warning.key for warning in check_text(text).warnings]
    assert keys == ["outcome 'Slip'", "quality 'Flawed'"]


def test_a_test_on_the_last_outcome_is_one_fault():
    text = FORGE.replace('name = "Sound"', 'name = "Sound"\nwhen = "otherwise"')
    (fault,) = check_text(text).faults
    assert "has no test" in fault.reason


def test_a_bare_number_as_a_test_is_warned_of_even_without_defaults():
    (warning,) = check_text(FORGE.replace("check <= 8", "1").replace(", default = 5", "")).warnings
    assert warning.key == "outcome 'Slip', when"


def test_only_so_many_long_names_are_searched_for_the_nearest():
    values = "".join(f'{"ab" * 30}{n} = "{"ab" * 30}x{n}"\n' for n in range(40))
    faults = check_text(FORGE.replace("[rule.values]\n", f"[rule.values]\n{values}")).faults
    assert len(faults) == 40
    assert faults[0].nearest
    assert not faults[-1].nearest


def test_the_rules_of_a_file_share_one_allowance_for_warnings(monkeypatch):
    monkeypatch.setattr(limits, "RACE_WORK", 1_000)
    assert "were not tried" in check_text(FORGE + "# Not yet checked").warnings[-1].reason


CHAIN = "\n".join(f'v{n} = "-v{n + 1}"' for n in range(60)) + '\nv60 = 1\ncheck = "v0"'


@pytest.mark.parametrize(
    "text",
    [
        FORGE + "#" * limits.FILE_BYTES,
        "a = " + "[" * 5_000 + "]" * 5_000,
        "a = " + "[" * 20 + "]" * 20,
        "a" + ".a" * 20_000 + " = 1",
        "format = " + "9" * 5_000,
        FORGE + "[[rule]]\n" * limits.FILE_RULES,
        FORGE.replace('check = "d20 + skill"', CHAIN),
        FORGE.replace("d20 + skill", "1 + " * 200 + "1"),
    ],
    ids=["size", "nesting", "levels", "dots", "number", "rules", "depth", "length"],
)
def test_past_a_limit_is_refused(text):
    with pytest.raises(FaultyFile, match="past the limit"):
        system_from_text(text)


def test_only_system_file_opens_a_path(tmp_path):
    path = tmp_path / "forge.toml"
    path.write_text(FORGE, "utf-8")
    assert system_file(path) is system_file(str(path)) is system_file(FORGE)
    assert check_text(str(path)).faults[0].line == 1
    with pytest.raises(BadInput, match="Cannot read the system file"):
        system_file("missing.toml")
