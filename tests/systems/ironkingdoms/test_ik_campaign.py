"""Sheets feeding the rules, a duel in steps, and what players may know."""

import pytest

from gearwright.core.errors import BadInput, NotAllowed

RENALD = {"fighter": 6, "dex": 15, "wis": 12, "hp": 12, "weapons": "Duelling pistol", "tactics": 4}
SHERRON = {"rogue": 7, "dex": 18, "cha": 16, "bluff": 1, "hp": 10, "weapons": "Duelling pistol"}
PISTOL = {"damage": "2d6", "threat": 19, "multiplier": 3, "increment": 40, "capacity": 2}


@pytest.fixture
def table(new_campaign):
    def make(**sherron):
        campaign = new_campaign("ironkingdoms")
        campaign.add("weapon", "Duelling pistol", PISTOL)
        campaign.add_character("Renald", RENALD)
        campaign.add_character("Sherron", SHERRON | sherron)
        return campaign

    return make


def hp(campaign, name):
    return campaign.show(name).stats["hp"]


def seen(campaign):
    return campaign.players.export(), campaign.players.show("Dawn").to_json()


def test_a_sheet_reads_back_what_it_shows(table):
    campaign = table(levels="Rogue 5, fighter=2", armour="greatcoat", feats="weapon focus: pistol")
    card = campaign.show("Sherron")
    assert (card.bab, card.initiative, card.ac_against["pistol"]) == (5, 4, 18)
    campaign.add_character("Twin", card.entries)
    assert campaign.show("Twin").figures == card.figures


def test_a_faulty_sheet_lists_everything(table):
    entries = {"figther": 2, "armor": "lether", "feats": "Dodg", "weapons": "Dueling pistol"}
    with pytest.raises(BadInput) as refused:
        table().add_character("Otto", entries)
    for name in ("Fighter", "Leather", "Dodge", "Duelling pistol"):
        assert f"Did you mean {name}" in str(refused.value)


def test_designs_are_saved_changed_and_checked(table):
    campaign = table()
    campaign.roll("matrix", count=2, plates=["timer"], save="Clock")
    campaign.roll("matrix", design="clock", count=3, save="clock")
    assert campaign.show("Clock").cost == 3030
    with pytest.raises(NotAllowed, match="allows 2 plates"):
        campaign.add("design", "Crowded", {"count": 1, "plates": "timer, timer, timer"})


def test_a_shot_adds_up_both_sheets_and_wounds(table):
    campaign = table(armor="chain shirt", hp=30)
    feats = "Point Blank Shot, Far Shot, Weapon Focus (pistol), Weapon Specialization (pistol)"
    campaign.set("Renald", {"feats": feats})
    shot = {"by": "Renald", "target": "Sherron"}
    # +9 against AC 14, since the shirt caps her bonuses but does not stop the ball.
    chances = [campaign.odds("shot", range=feet, **shot).chance for feet in (30, 59, 60)]
    assert chances == pytest.approx([0.85, 0.8, 0.7])
    assert campaign.roll("shot", range=30, dice=[4, 1, 1], **shot).damage == 5
    assert hp(campaign, "Sherron") == 25
    campaign.set("Renald", {"levels": "monk 8", "feats": ""})
    assert campaign.odds("shot", **shot).chance == pytest.approx(0.55)


def test_overwatch_from_a_sheet(table):
    campaign = table()
    with pytest.raises(NotAllowed, match="Sharpshooter"):
        campaign.roll("overwatch", by="Renald")
    feats = "Combat Reflexes, Point Blank Shot, Far Shot, Precise Shot, Rapid Shot, Sharpshooter"
    feats += ", Weapon Focus (pistol), Overwatch"
    campaign.set("Renald", {"fighter": 10, "dex": 18, "feats": feats})
    assert campaign.roll("overwatch", by="Renald").shots == 2
    targets = ["sherron, 30 ft", "Thug, AC 18, 50 ft"]
    entry = campaign.roll("volley", by="Renald", targets=targets, dice=[2, 1, 1, 2])
    assert (entry.damage, hp(campaign, "Sherron")) == ({"Sherron": 3, "Thug": 0}, 7)


def test_one_tactics_roll_a_combat(table):
    campaign = table(tactics=3, int=14)
    first = campaign.roll("tactics", by="Renald", use="surprise", opponents=["Sherron"], dice=[16])
    assert (first.dc, first.outcome) == (20, "success")
    with pytest.raises(NotAllowed, match="one tactics roll"):
        campaign.roll("tactics", by="Renald", use="positioning")
    allowed = [
        campaign.roll("tactics", by="Renald", use="cover", dice=[20]),
        campaign.roll("tactics", by="Sherron", use="ambush", dice=[20]),
        campaign.roll("tactics", by="Renald", use="ambush", combat="The bridge", dice=[20]),
    ]
    campaign.turn()
    allowed.append(campaign.roll("tactics", by="Renald", use="positioning", dice=[20]))
    assert [entry.outcome for entry in allowed] == ["success"] * 4


def test_a_duel_step_by_step(table):
    campaign = table()
    whole = campaign.odds("duel", by="Renald", opponent="Sherron")
    campaign.start("duel", "Dawn", by="Renald", opponent="Sherron")
    with pytest.raises(NotAllowed, match="only after the appraisal"):
        campaign.work("Dawn", yields="Renald")
    looks = campaign.work("Dawn", dice=[3, 1, 1, 1], first={"asks": ["dex"]})
    assert looks.learned == {"first": {"dex": 18}, "second": {}}
    assert campaign.show("Dawn").work_left[0].rule.odds().odds == pytest.approx(whole.odds)
    assert campaign.work("Dawn", dice=[1, 20, 20, 1]).shaken == ["first"]
    # Shaken, Renald loses the initiative and misses AC 10 by one.
    assert campaign.work("Dawn", dice=[12, 9, 2, 2, 2, 3]).leader == "second"
    assert (hp(campaign, "Renald"), hp(campaign, "Sherron")) == (8, 10)
    fell = campaign.work("Dawn", dice=[2, 10, 6, 6])
    assert (fell.outcome, fell.conditions["second"]) == ("first_wins", "dying")
    assert campaign.show("Dawn").work_left[0].rule.odds().dies["second"] == pytest.approx(0.9**8)
    campaign.work("Dawn", dice=[11])
    assert campaign.work("Dawn", dice=[10]).conditions["second"] == "stable"
    assert hp(campaign, "Sherron") == -3
    with pytest.raises(NotAllowed, match="finished"):
        campaign.work("Dawn")


def test_a_duel_cut_short_is_kept_and_can_end_in_death(table):
    campaign = table(hp=3)
    dice = [1, 1, 1, 1, 1, 20, 1, 20, 15, 6, 6, 1]
    campaign.roll("duel", by="Renald", opponent="Sherron", judged=True, dice=dice)
    assert hp(campaign, "Sherron") == -9
    assert campaign.work("Duel", dice=[50]).conditions["second"] == "dead"
    campaign.undo()
    assert campaign.work("Duel", tended=True).conditions["second"] == "stable"


def test_players_cannot_tell_a_lie_from_the_truth(table):
    # One Sherron really has BAB +5. The other has +8 and other numbers, and bluffs.
    honest = table(hidden=True)
    liar = table(hidden=True, rogue=11, hp=40, bluff=9, wis=16, feats="Improved Initiative")
    steps = {
        honest: [[11, 2, 1, 1], [1, 20, 1, 20], [1, 20, 9, 1, 2, 15, 1, 1]],
        liar: [[11, 19, 20, 20], [2, 19, 2, 19], [3, 17, 5, 2, 1, 15, 1, 1]],
    }
    for campaign in steps:
        campaign.start("duel", "Dawn", by="Renald", opponent="Sherron")
    for n in range(3):
        for campaign, dice in steps.items():
            campaign.work("Dawn", dice=dice[n])
        assert seen(honest) == seen(liar)
    assert [campaign.show("Dawn").deceived["first"] for campaign in steps] == [False, True]
    assert liar.players.show("Dawn").learned == {"first": {"bab": 5, "dex": 18}}
    for campaign, dice in [(honest, [11, 2]), (liar, [11, 19])]:
        campaign.roll("appraise", by="Renald", opponent="Sherron", dice=dice)
        campaign.roll("appraise", by="Sherron", opponent="Renald", dice=dice[::-1])
        campaign.roll("shot", by="Renald", target="Sherron", dice=[18, 1, 1])
        campaign.roll("shot", by="Sherron", target="Renald", dice=[17, 1, 1])
    assert seen(honest) == seen(liar)
    liar.reveal("Dawn")
    liar.reveal("Sherron")
    assert liar.players.show("Dawn").deceived["first"]
    assert liar.players.show("Sherron").bab == 8


def test_the_bluff_is_secret_even_from_an_open_sheet(table):
    campaign = table()
    campaign.start("duel", "Dawn", by="Renald", opponent="Sherron")
    campaign.work("Dawn", dice=[11, 20, 1, 1])
    known = campaign.players.log().events[-1]
    assert known.learned["first"] == {"bab": 2, "dex": 18}
    assert not any(word in str(known.to_json()) for word in ("Bluff", "deceived"))


@pytest.mark.parametrize(
    ("rule", "inputs"),
    [
        ("shot", {"target": "Sherron"}),
        ("duel", {"opponent": "Sherron"}),
        ("appraise", {"opponent": "Sherron"}),
        ("tactics", {"use": "ambush", "opponents": ["Sherron"]}),
    ],
)
def test_players_cannot_probe_a_hidden_sheet(table, rule, inputs):
    campaign = table(hidden=True)
    with pytest.raises(NotAllowed, match="hidden"):
        campaign.players.odds(rule, by="Renald", **inputs)
    seat = campaign.seat("Renald", trusted=True)
    sent = seat.start(rule, "Dawn", **inputs) if rule == "duel" else seat.roll(rule, **inputs)
    assert (sent.outcome, seat.requests().requests[0].waits_for) == ("waiting", "the game master")
    assert campaign.approve(sent.request).by == "Renald"


def test_a_player_yields_only_for_their_own_character(table):
    campaign = table(hidden=True)
    campaign.start("duel", "Dawn", by="Sherron", opponent="Renald")
    seat = campaign.seat("Renald")
    assert seat.work("Dawn").outcome == "waiting"
    campaign.work("Dawn", seed=1)
    assert seat.work("Dawn", yields="Sherron").outcome == "waiting"
    entry = seat.work("Dawn", yields="renald")
    assert (entry.outcome, entry.hp) == ("second_yields", {"second": 12})


def test_point_blank_follows_the_range_when_it_changes(table):
    campaign = table()
    campaign.set("Renald", {"feats": "Point Blank Shot"})
    far = campaign.rule("shot", by="Renald", ac=15, range=35)
    assert far.changed(range=30).odds().chance == pytest.approx(far.odds().chance + 0.05)


def test_a_faulty_volley_lists_everything_once(table):
    with pytest.raises(BadInput) as refused:
        table().roll("volley", by="Renald", damage="2d", targets=["Thug, 14"])
    assert [problem.field for problem in refused.value.problems] == ["damage", "targets"]


def test_a_shown_sheet_gives_its_levels_and_hit_points(run, new_campaign):
    new_campaign("ironkingdoms", example=True)
    assert "Fighter 6, 44 hp" in run("show Renald").out
