"""Faults that other dice and crafting tools have shipped. Each test stands for a kind."""

import csv
import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from posting.readers import READERS, Page

from gearwright import Campaign
from gearwright.campaign import migrations
from gearwright.systems import SYSTEMS, load

GRETA = {"by": "Greta", "using": "mind"}
BOOTS = "nwod craft --by Ada --like boots --tier reproduction --size 1 --speciality Cobbling"
HOSTILE = "[/PLAIN][/SPOILER] @everyone <b> =1+1"


@pytest.fixture
def workshop(new_campaign):
    """Makes a quest in which Greta has begun a boiler."""

    def make(tier=3):
        campaign = new_campaign("quest")
        campaign.add_character("Greta", {"mind": 3})
        campaign.start("invention", "Boiler", difficulty=2, tier=tier, **GRETA)
        campaign.work("Boiler", dice="5,5,1")
        return campaign

    return make


def pages(campaign):
    folder = campaign.publish(campaign.path.with_suffix(".pages")).parent
    return {page.name: page.read_text("utf-8") for page in folder.rglob("*.html")}


def all_that_players_get(run, campaign):
    """The log's clock is left out, since two campaigns are not made at the same moment."""
    views = [
        "status --all", "log --all", "log --search doom", "show Greta", "show Boiler",
        "show Boiler --within 9", "show Boiler --advise", "show 'Doom cannon'", "show 'Doom canon'",
    ]  # fmt: skip
    lines = [f"{view} --as-player {form}" for view in views for form in ("", "--json", "--csv")]
    lines += ["export --as-player", "post --format bbcode", "post --format markdown"]
    seen = {line: repr(run(line)) for line in lines} | pages(campaign)
    for moment in {entry.at for entry in campaign.log().events}:
        seen = {where: text.replace(moment, "") for where, text in seen.items()}
    return seen


@pytest.mark.parametrize("flags", ["", "--odds"])
@pytest.mark.parametrize(
    ("expression", "cause"), [("d1!", "every face"), ("9999999d999999999", "past the limit of")]
)
def test_endless_and_enormous_rolls_are_refused(run, expression, cause, flags):
    ran = run(f"roll {expression} {flags}")
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err.lower()


def test_an_added_die_can_fail(run):
    assert run("nwod check --pool 2 --dice 8,10,5 --json").json["successes"] == 2
    assert run("roll 2d10>=8! --dice 8,10,5 --json").json["total"] == 2


def test_a_chain_of_added_dice_does_not_stop(run):
    assert run("nwod check --pool 1 --dice 10,10,10,3 --json").json["successes"] == 3
    assert run("roll 1d10>=8! --dice 10,10,10,3 --json").json["total"] == 3


def test_a_pool_of_0_rolls_nothing_in_the_quest_and_a_chance_die_in_nwod(run):
    rolled = run("quest check --pool 0 --difficulty 1 --json").json
    assert (rolled["dice"], rolled["successes"]) == ([], 0)
    outcomes = [
        run(f"nwod check --pool 0 --dice {n} --json").json["outcome"] for n in (1, 9, "10,2")
    ]
    assert outcomes == ["dramatic_failure", "failure", "success"]


@pytest.mark.parametrize("flags", ["--seed 1", "--start Rifle"])
def test_a_craft_refused_for_its_prerequisites_leaves_the_campaign_unchanged(
    run, new_campaign, flags
):
    campaign = new_campaign("nwod")
    campaign.add_character("Ada", {"intelligence": 3, "crafts": 1, "willpower": 3})
    before = campaign.path.read_bytes()
    ran = run(f"nwod craft --by Ada --tier invention --like musket --size 3 --willpower 1 {flags}")
    assert ran.status == 3
    assert "Crafts" in ran.err
    assert campaign.path.read_bytes() == before


def test_a_failure_that_costs_materials_is_charged_once(run, new_campaign):
    campaign = new_campaign("nwod")
    stats = {"composure": 1, "crafts": 1, "willpower": 3, "speciality.crafts": "Cobbling"}
    campaign.add_character("Ada", stats)
    assert run(f"{BOOTS} --start Boots").status == 0
    ruined = run("work Boots --modifier=-9 --willpower --dice 1 --json").json
    assert ruined["outcome"] == "dramatic_failure"
    assert run("work Boots --seed 1").status == 3
    assert run("verify").status == 0
    with Campaign.import_("copy", campaign.export()) as copy:
        for one in (campaign, copy):
            assert one.show("Ada").entries["willpower"] == "2"
            effects = [effect for entry in one.log().events for effect in entry.effects]
            assert len([effect for effect in effects if "materials" in effect.lower()]) == 1


def test_a_secret_project_is_in_nothing_that_a_player_gets(run, workshop):
    without = all_that_players_get(run, workshop())
    campaign = workshop()
    campaign.start("invention", "Doom cannon", difficulty=1, tier=1, secret=True, **GRETA)
    campaign.work("Doom cannon", dice="6,6,6", note="doom")
    assert "Doom cannon" in run("status").out
    assert all_that_players_get(run, campaign) == without


def test_nothing_gives_a_hidden_tier_away(run, workshop):
    low = all_that_players_get(run, workshop(tier=2))
    assert run("show Boiler --json").json["target"] == 10
    assert all_that_players_get(run, workshop(tier=6)) == low


def test_500_dice_to_a_chat_are_split_to_fit_and_rolled_once(run, workshop):
    campaign = workshop()
    before = len(campaign.log().events)
    ran = run("roll 500d100 --by Greta --format discord --note", "A long volley. " * 50)
    messages = [""]
    for line in ran.out.splitlines(keepends=True):
        messages[-1:] = [messages[-1], ""] if "✂" in line else [messages[-1] + line]
    assert len(messages) > 1
    assert max(len(message.strip()) for message in messages) <= 2_000
    (entry,) = campaign.log().events[before:]
    shown = iter(READERS["discord"]("".join(messages)).split())
    assert len(entry.dice) == 500
    assert all(str(face) in shown for face in entry.dice)


def test_the_same_request_sent_twice_is_one_event(workshop):
    campaign = workshop()
    before = len(campaign.log().events)
    first = campaign.once("tap-1", lambda: campaign.work("Boiler"))
    with Campaign.open(campaign.path) as again:
        second = again.once("tap-1", lambda: again.work("Boiler"))
    assert [entry.to_json() for entry in second] == [entry.to_json() for entry in first]
    assert len(campaign.log().events) == before + 1


def make_old(path, monkeypatch):
    """A format 0 is made up, which differs only in its number."""
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 0")
    step = migrations.Step("change nothing", 1, lambda event, system: event)
    monkeypatch.setattr(migrations, "STEPS", (step, *migrations.STEPS))


def test_an_old_file_opened_twice_is_backed_up_and_migrated_once(run, workshop, monkeypatch):
    campaign = workshop()
    campaign.close()
    make_old(campaign.path, monkeypatch)
    assert run("character add Otto").status == 0
    (backup,) = set(Path.cwd().iterdir()) - {campaign.path}
    kept = backup.read_bytes()
    assert [one["name"] for one in run("status --json").json["characters"]] == ["Greta", "Otto"]
    assert set(Path.cwd().iterdir()) == {campaign.path, backup}
    assert backup.read_bytes() == kept


def test_an_upgrade_leaves_house_rules_and_past_results_unchanged(run, workshop, monkeypatch):
    campaign = workshop()
    campaign.use_house_rules({"rulings": {"half": "down"}, "tables": {"success_on": 3}})
    assert campaign.roll("check", difficulty=2, dice="3,3,1", **GRETA).outcome == "success"
    campaign.close()
    lines = ("log --all --json", "rules --json", "show Boiler --json")
    before = [run(line).json for line in lines]
    make_old(campaign.path, monkeypatch)
    # The newer Gearwright has corrected a rule, and would read the same faces differently.
    check = load("quest").rule("check")
    monkeypatch.setattr(check, "revision", check.revision + 1)
    monkeypatch.setattr(check, "roll_live", lambda *_: pytest.fail("A past roll was played again."))
    assert [run(line).json for line in lines] == before
    assert run("verify").status == 0


@pytest.mark.parametrize("system", SYSTEMS)
def test_export_then_import_is_identical_and_a_faulty_export_changes_nothing(
    run, new_campaign, system
):
    campaign = new_campaign(system, example=True)
    campaign.roll("roll", expression="3d6", secret=True, note="An ambush")
    export = run("export").out
    newer = json.dumps(json.loads(export) | {"format": 99})
    for text, cause in ((export[: len(export) // 2], "cut off"), (newer, "newer")):
        Path("export.json").write_text(text, "utf-8")
        before = set(Path().iterdir())
        ran = run("import export.json --campaign copy")
        assert (ran.status, set(Path().iterdir())) == (2, before)
        assert cause in ran.err
    Path("export.json").write_text(export, "utf-8")
    assert run("import export.json --campaign copy").status == 0
    assert run("export --campaign copy").out == export
    for_players = run("export --as-player --campaign copy").out
    assert for_players == run("export --as-player").out
    assert "An ambush" in export
    assert "An ambush" not in for_players


@pytest.mark.parametrize("name", [HOSTILE, f"=1+1 {HOSTILE}"])
def test_a_hostile_name_is_plain_text_everywhere(run, workshop, name):
    campaign = workshop()
    campaign.add("item", name, owner="Greta")
    for form, read in READERS.items():
        assert name in read(run(f"post --format {form}").out)
        assert name in read(run(f"show --format {form}", name).out)
    html = [Page(text) for text in pages(campaign).values()]
    assert any(name in page.text for page in html)
    assert not any("<b> =" in text for text in pages(campaign).values())
    for table in (run("status --all --csv").out, campaign.export_table("item").decode("utf-8-sig")):
        cells = [cell for row in csv.reader(io.StringIO(table)) for cell in row if name in cell]
        assert cells
        assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
    assert name in run("show", name).out
