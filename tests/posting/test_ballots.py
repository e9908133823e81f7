"""A ballot holds what players know, and each of its lines matches when it comes back."""

import pytest
from posting.readers import READERS, with_boxes

from gearwright import NotAllowed
from gearwright.systems import SYSTEMS

WORK = {"by": "Greta", "using": "mind", "tier": 2, "difficulty": 2}
ODD_NAMES = [
    "Plan B", "Cancel", "Or else", "Skip the ball", "Musket (2 barrels)", "[Mk II] Pump", "Pump x2",
    "50% more", "Tea; cake", "Wait:", "Gold", "A_b *c* <d> & @e", "Greta", "锅炉", "Rest", "Rest!",
    "1/2 measure", "Boiler",
]  # fmt: skip


def pastes(campaign, run):
    """Each format's source, the text that a reader copies from it, and the terminal's."""
    sources = {format: campaign.ballot(format=format) for format in READERS}
    return [*sources.values(), *(with_boxes(f, t) for f, t in sources.items()), run("ballot").out]


def check_round_trip(campaign, run):
    expected = [(line.name, line.kind, 1) for line in campaign.ballot().lines]
    for text in pastes(campaign, run):
        plan = campaign.plan(text.replace("[ ]", "[X]"))
        assert [(n.text, n.verdict) for n in plan.unsure] == []
        assert [(n.pick.name, n.pick.kind, n.pick.times) for n in plan.lines if n.pick] == expected
        assert not any(line.options for line in plan.lines)
        assert plan.story == ()
        unticked = campaign.plan(text)
        assert (unticked.rolls, unticked.unsure) == (0, ())
    return expected


@pytest.mark.parametrize("system", [*SYSTEMS, "plan-quest", "clocks"])
def test_every_line_matches_in_every_system(new_campaign, run, system):
    campaign = new_campaign(system, example=True)
    campaign.add_stock("Silver", "1200.5", income=-3)
    by = campaign.players.names("character")[0]
    campaign.save_action("none", "Pay the rent", by=by, cost={"Silver": "1,100.25"})
    campaign.save_action("roll", "Weather", expression="2d6", show_inputs=True)
    names = {name for name, _, _ in check_round_trip(campaign, run)}
    under_way = {card.name for card in campaign.players.status().projects if not card.outcome}
    assert names >= {"Pay the rent", "Weather", *under_way}


def test_every_line_matches_whatever_the_names(new_campaign, run):
    campaign = new_campaign(name="The Boiler Quest")
    campaign.add_character("Greta", {"mind": 3})
    stocks = ["Gold", "Shot (No. 2); fine", "Nuts and bolts"]
    for stock in stocks:
        campaign.add_stock(stock, 9)
    campaign.start("invention", "Boiler", roll_cost={"Gold": 1}, **WORK)
    for name in ODD_NAMES:
        terms = {"cost": dict.fromkeys(stocks, 1), "yields": {"Gold": 2}, "needs": ["Boiler"]}
        campaign.save_action("none", name, by="Greta", **terms)
    assert len(check_round_trip(campaign, run)) == len(ODD_NAMES) + 1


@pytest.fixture
def forge(new_campaign):
    campaign = new_campaign()
    campaign.add_character("Greta", {"mind": 3})
    campaign.add_stock("Iron", 6, income=1)
    campaign.add("design", "Pump", {"difficulty": 1, "cost.Iron": 2})
    campaign.start("invention", "Boiler", roll_cost={"Iron": 1}, **WORK)
    return campaign


def test_a_line_has_progress_cost_needs_and_odds(forge):
    forge.save_action("craft", "Pumps", by="Greta", item="Pump", using="mind", needs=["Boiler"])
    lines = forge.ballot(format="discord").replace("\\", "").splitlines()
    assert lines[1].startswith("[ ] Boiler (project of Greta; 0/???; costs 1 Iron a roll")
    # One success or more on three dice: 1 - (2/3)³.
    assert lines[2:] == [
        "[ ] Pumps (action of Greta; costs 2 Iron; needs Boiler; not possible yet; "
        "odds: succeeds 70.4% of the time)",
        "To spend: 6 Iron (income 1 each turn).",
    ]


def test_a_line_whose_figures_have_changed_since_is_a_question(forge):
    ticked = forge.ballot(format="bbcode").replace("[ ]", "[X]")
    forge.set("Boiler", {"roll_cost.Iron": 2})
    assert "a roll of Boiler costs 2 Iron" in forge.plan(ticked).unsure[0].doubt


def test_players_know_only_the_inputs_that_they_could_choose_or_are_shown(forge):
    def known(name):
        return forge.players.show(name).figures["inputs"]

    check = {"by": "Greta", "using": "mind", "difficulty": 1}
    forge.set("Greta", {"trait.Curse": "-1, hidden"})
    forge.save_action("check", "Pray", **check)
    forge.save_action("craft", "Uncursed", by="Greta", item="Pump", using="mind", without="Curse")
    forge.save_action("check", "Haggle", show_inputs=True, **check)
    assert (known("Pray"), known("Uncursed"), known("Haggle")["difficulty"]) == ({}, {}, "1")
    assert [bool(line.odds) for line in forge.ballot().lines[1:]] == [False, False, True]
    forge.set("Haggle", {"cost.Iron": 1})
    assert known("Haggle")
    forge.set("Haggle", {"modifier": "Hex=-1 hidden"})
    assert known("Haggle") == {}
    assert "Hex" not in forge.players.export()
    with pytest.raises(NotAllowed, match="hidden from players"):
        forge.save_action("check", "Hexed", modifiers=["Hex=-1 hidden"], show_inputs=True, **check)
    with pytest.raises(NotAllowed, match="hidden from players"):
        forge.save_action("invention", "Guess", show_inputs=True, **WORK)


def test_secrets_change_nothing_on_it(forge):
    before = forge.ballot().to_json()
    forge.add_stock("Bribes", 5, secret=True)
    forge.start("invention", "Bomb", secret=True, cost={"Iron": 6}, **WORK)
    forge.save_action("none", "Bribe", cost={"Bribes": 1})
    assert forge.ballot().to_json() == before
