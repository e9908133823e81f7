import json

import pytest

from gearwright import BadInput, Campaign, NotAllowed
from gearwright.cli.options import typed_out
from gearwright.engine import DiceRule
from gearwright.systems import SYSTEMS

SAVE = "action save craft Guns --by Greta --item flintlock --using mind,engineering"


@pytest.fixture
def campaign(new_campaign):
    return new_campaign(example=True)


def test_it_reads_the_sheet_anew_and_follows_renames(campaign, run):
    assert run(SAVE, "--modifier", "Rain=-1").status == 0
    campaign.rename("Greta", "Margarethe")
    campaign.rename("Flintlock", "Mark I", kind="design")
    campaign.rename("Guns", "More guns")
    campaign.set("Margarethe", {"mind": 5})
    rolled = run("action roll 'more guns' --modifier Help=+2 --json --seed 1").json
    assert (rolled["by"], len(rolled["dice"])) == ("Margarethe", 5 + 5 + 1 - 1 + 2)
    assert "Mark I" in rolled["effects"][0]
    assert run("show 'More guns' --json").json["inputs"]["item"] == "Mark I"
    assert campaign.log(about="More guns").events[-1].event == rolled["event"]
    with Campaign.import_("copy.gearwright", campaign.export()) as copy:
        assert copy.show("More guns") == campaign.show("More guns")


def test_it_is_set_handed_retired_and_undone_like_any_thing(campaign, run):
    run(SAVE)
    campaign.set("Guns", {"using": "mind", "modifier": "Tools=+1"})
    campaign.hand("Guns", "Otto")
    assert len(campaign.roll_action("Guns").dice) == 3
    with pytest.raises(BadInput, match="charm"):
        campaign.set("Guns", {"using": "charm"})
    campaign.retire("Guns")
    with pytest.raises(NotAllowed, match="retired"):
        campaign.roll_action("Guns")
    assert not campaign.plan("[X] Guns").rolls
    campaign.undo()
    assert "Guns" in run("status").out


def test_faulty_inputs_are_refused_when_it_is_saved(campaign, run):
    before = campaign.version
    assert run("action save craft Guns --by Greta --item Cannon --using mind").status == 2
    assert "Did you mean craft?" in run("action save carft Guns").err
    assert campaign.version == before


def test_it_is_secret_if_it_uses_a_secret_and_its_inputs_always_are(campaign):
    campaign.add("design", "Bomb", {"difficulty": 1}, secret=True)
    before = campaign.players.export()
    campaign.save_action("craft", "Night work", by="Greta", item="Bomb", using="mind")
    campaign.save_action("roll", "Spies", expression="1d6", secret=True)
    assert campaign.roll_action("Night work").secret
    assert campaign.roll_action("Spies").secret
    assert campaign.players.export() == before
    campaign.reveal("Spies")
    assert campaign.players.log(about="Spies").events[1].dice
    campaign.save_action("check", "Pray", pool=3, difficulty=1, modifiers=["Curse=-1 hidden"])
    assert "Curse" not in json.dumps(campaign.players.export())


def test_a_free_roll_can_be_saved(campaign, run):
    assert run("action save roll Weather 2d6 + 1").status == 0
    assert run("action roll Weather --dice 3,4 --json").json["total"] == 8


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_rule_takes_its_own_flags(new_campaign, run, system):
    campaign = new_campaign(system)
    for rule in (rule for rule in campaign.system.rules if issubclass(rule, DiceRule)):
        flags = typed_out(rule, rule.examples[0])
        saved = run(f"action save {rule.command} 'A {rule.command}' {flags}")
        assert saved.status == 0, saved.err
        action = run(f"action roll 'A {rule.command}' --seed 1 --json")
        direct = run(f"{system} {rule.command} {flags} --seed 1 --json --note direct")
        assert (action.status, action.err) == (direct.status, direct.err)
        assert action.status or action.json["steps"] == direct.json["steps"]
