"""Exports that a fuzzer changed so that each event fitted, and which then broke a later command."""

import json
from pathlib import Path

import pytest

from gearwright import BadInput, Campaign


def in_a_turn_that_never_began(events):
    events[-1]["turn"] = 100


def with_an_enormous_turn(events):
    events[-1]["changes"] = [
        {"thing": "0", "path": ["values", "turn"], "before": 0, "after": 10**30}
    ]


def telling_of_a_thing_that_is_not_there(events):
    del events[-1]["tells"][0]["changes"][0]["after"]


def with_a_character_for_a_project(events):
    events[-1]["tells"][0]["changes"][0]["after"]["values"]["project"] = "1"


@pytest.mark.parametrize(
    "damage",
    [
        with_an_enormous_turn,
        telling_of_a_thing_that_is_not_there,
        with_a_character_for_a_project,
        in_a_turn_that_never_began,
    ],
)
def test_it_is_refused_and_leaves_no_file(new_campaign, damage):
    campaign = new_campaign("quest")
    campaign.add_character("Greta")
    campaign.add("item", "Pistol")
    export = json.loads(campaign.export())
    damage(export["events"])
    with pytest.raises(BadInput, match="damaged"):
        Campaign.import_("copy", json.dumps(export))
    assert list(Path.cwd().iterdir()) == [campaign.path]


def test_a_turn_that_players_were_told_of_wrongly_is_refused(new_campaign):
    campaign = new_campaign("quest")
    campaign.turn("Spring")
    export = json.loads(campaign.export())
    telling_of_a_thing_that_is_not_there(export["events"])
    with pytest.raises(BadInput, match="damaged"):
        Campaign.import_("copy", json.dumps(export))
