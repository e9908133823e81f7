import re
import tomllib

import pytest

from gearwright import BadInput, atwc, ironkingdoms, nwod, quest, reign
from gearwright.core.house_rules import HouseRules
from gearwright.lab.handout import handout
from gearwright.lab.starter import starter
from gearwright.systems import SYSTEMS, load

OURS = """system = "quest"
[rulings]
leftover = "carried"
[tables]
success_on = 4
[tables.catalogue]
"Mühle" = 3
"""


@pytest.mark.parametrize(
    ("rule", "tables", "dice", "chances"),
    [
        (quest.Check(pool=1, difficulty=1), {"success_on": 4}, [4], (1 / 3, 1 / 2)),
        (
            atwc.Attempt(tech=0, device="pocket watch", task="repair"),
            {"stretch_success_on": 3},
            [3],
            (1 / 2, 2 / 3),
        ),
        (nwod.Check(pool=1), {"success_on": 7}, [7], (0.3, 0.4)),
        (reign.Check(pool=3), {"most_dice": 2}, None, (0.28, 0.1)),
        (
            ironkingdoms.Tactics(use="surprise", bonus=0),
            {"tactics": {"surprise": 11}},
            [11],
            (0.3, 0.5),
        ),
    ],
    ids=SYSTEMS,
)
def test_a_changed_table_changes_the_roll_and_the_odds_alike(rule, tables, dice, chances):
    changed = rule.changed(house_rules={"tables": tables})
    assert (rule.odds().chance, changed.odds().chance) == pytest.approx(chances)
    if dice:
        assert (rule.roll(dice=dice).succeeded, changed.roll(dice=dice).succeeded) == (False, True)
    else:
        assert (len(rule.roll().dice), len(changed.roll().dice)) == (3, 2)


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_starter_changes_nothing_with_or_without_its_comment_signs(system):
    game = load(system).game
    text = starter(game, game.rulebook())
    uncommented = re.sub(r"^# (?=(\S+|\".*?\"\S*) = )", "", text, flags=re.MULTILINE)
    assert tomllib.loads(uncommented)["tables"].keys() == game.published_tables.keys()
    for version in (text, uncommented):
        assert (
            handout(game, game.rulebook(house_rules=HouseRules.parse(version.encode()))).changes
            == ()
        )


@pytest.mark.parametrize(
    "content",
    [
        OURS.encode("utf-8-sig"),
        OURS.encode("utf-16"),
        OURS.encode("cp1252"),
        OURS.replace("\n", "\r\n").encode(),
        OURS.replace("success_on", "Success-On")
        .replace("tables", "TABLES")
        .replace("carried", "Carried")
        .encode(),
    ],
)
def test_a_file_works_as_people_save_it(content):
    game = load("quest").game
    changes = handout(game, game.rulebook(house_rules=HouseRules.parse(content))).changes
    assert [(change.key, change.value) for change in changes] == [
        ("rulings.leftover", "carried"), ("tables.success_on", 4), ("tables.catalogue.Mühle", 3),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[tables]\nsucess_on = 4", "Did you mean success_on"),
        ("[tables]\nsuccess_on = 9", "success_on is 9"),
        ("[tables.tiers]\n3 = 9", r"tiers.3 \(9\) overlaps tiers.2"),
        ("[tables.quality]\nrare = 2", "rare .2. overlaps uncommon"),
        ("[tables]\nsuccess_on = 4\nSUCCESS_ON = 3", "set twice"),
        ("[tables\n", "line 1"),
        ('system = "reign"', "for 'reign', not quest"),
        ("format = 2", "Upgrade"),
        ("a = " + "[" * 50 + "]" * 50, "limit of 8 levels"),
        ("#" * 300_000, "limit of 262,144 bytes"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_file_is_refused_with_the_key_and_the_reason(tmp_path, text, message):
    (tmp_path / "ours.toml").write_text(text)
    with pytest.raises(BadInput, match=message):
        quest.Check(pool=1, difficulty=1, house_rules="ours.toml")


def test_a_flag_beats_a_file_which_beats_the_campaign(run, new_campaign, tmp_path):
    new_campaign(house_rules={"rulings": {"critical": "at_least"}, "tables": {"success_on": 3}})
    (tmp_path / "ours.toml").write_text('[rulings]\ncritical = "above"')
    line = "quest check --pool 2 --difficulty 1 --dice 3,3 --json"
    flags = ["", "--house-rules ours.toml", "--house-rules ours.toml --ruling critical=at_least"]
    assert [run(f"{line} {more}").json["outcome"] for more in flags] == [
        "critical",
        "success",
        "critical",
    ]


def test_a_campaign_keeps_its_own_copy_and_leaves_the_past_alone(run, new_campaign, tmp_path):
    game = new_campaign()
    game.add_character("Greta", {"mind": 1})
    check = {"by": "Greta", "using": "mind", "difficulty": 1, "dice": [4]}
    past = game.roll("check", **check)
    (tmp_path / "ours.toml").write_text(OURS, "utf-8")
    assert run("house-rules use ours.toml").status == 0
    (tmp_path / "ours.toml").unlink()
    assert (game.entry(past.event).outcome, game.roll("check", **check).outcome) == (
        "failure",
        "success",
    )
    assert "4 *" in run("rules").out
    run("house-rules new again.toml")
    assert len(run("house-rules check again.toml --json").json["changes"]) == 3
    run("house-rules use --published")
    assert run("rules --json").json["changes"] == []


LENIENT = {"tiers": {"quantum-leap": {"science": 0, "science_speciality": False, "time": 2}}}


def test_a_requirement_that_is_waived_shows_and_survives_being_written_out():
    game = load("nwod").game
    book = game.rulebook(house_rules=HouseRules(tables=LENIENT))
    assert dict(handout(game, book).sections[0].rows) == {
        "Tiers → Quantum-leap → Science": "0 (published: 4)",
        "Tiers → Quantum-leap → Science speciality": "no (published: yes)",
        "Tiers → Quantum-leap → Time": "2 (published: 4)",
    }
    text = starter(game, book)
    assert "\n## The time modifier.\nquantum-leap.time = 2\n" in text
    assert game.rulebook(house_rules=HouseRules.parse(text.encode())).tables == book.tables


def test_adopting_house_rules_tells_what_changed(new_campaign):
    campaign = new_campaign("quest")
    assert campaign.use_house_rules({"tables": {"tiers": {"2": 9}}}).effects == (
        "Tiers → 2 is now 9.",
    )
    many = {"tiers": {"2": 9}, "catalogue": {f"Engine {n}": 1 for n in range(20)}}
    assert campaign.use_house_rules({"tables": many}).effects[11:] == (
        "Catalogue → Engine 11 is now 1.",
        "And 8 more: see the rules in force.",
    )


def test_a_word_without_quotation_marks_is_shown_with_its_mend():
    with pytest.raises(BadInput, match=r"That line is 'leftover = carried'.*quotation marks"):
        HouseRules.parse(b"[rulings]\r\nleftover = carried\r\n")
