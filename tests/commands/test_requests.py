"""What a player may decide, what waits, and for whom."""

import pytest

from gearwright import BadInput, Campaign, NotAllowed
from gearwright.commands import requests
from gearwright.core.errors import Stale

POOL = {"using": "mind,engineering"}
FLINTLOCK = {"item": "Flintlock", **POOL}
FEATS = "Weapon Focus (pistol), Point Blank Shot, Far Shot, Precise Shot, Rapid Shot, Sharpshooter"
MARKSMAN = {"levels": "fighter 12", "dex": 18, "feats": f"{FEATS}, Combat Reflexes, Overwatch"}


@pytest.fixture
def quest(new_campaign):
    return new_campaign("quest", example=True)


@pytest.fixture
def duellists(new_campaign):
    campaign = new_campaign("ironkingdoms", example=True)
    campaign.set("Odile", {"weapons": "Duelling pistol"})
    return campaign


def things(campaign):
    cards = [card for own in campaign.status(everything=True).things.values() for card in own]
    return {(card.kind, card.name): dict(card.entries) for card in cards}


def waits(campaign, act):
    """The request that `act` makes, having checked that nothing else happened."""
    before = things(campaign)
    entry = act()
    assert (entry.kind, entry.outcome, entry.dice) == ("request", "waiting", [])
    assert things(campaign) == before
    return next(one for one in campaign.requests().requests if one.number == entry.request)


@pytest.mark.parametrize(
    ("system", "who", "rule", "inputs"),
    [
        (
            "quest",
            "Greta",
            "craft",
            {"item": "Cannon", "difficulty": 1, "experience": 1000, **POOL},
        ),
        ("quest", "Greta", "craft", {"success_on": 2, **FLINTLOCK}),
        ("quest", "Greta", "craft", {"lowered": 1, **FLINTLOCK}),
        ("quest", "Greta", "craft", {"difficulty": 1, **FLINTLOCK}),
        ("quest", "Greta", "craft", {"modifiers": ["Tools=+1"], **FLINTLOCK}),
        ("quest", "Greta", "check", {"using": "body,mind,soul", "difficulty": 1}),
        ("quest", "Greta", "check", {"using": "mind"}),
        ("atwc", "Adilet", "attempt", {"device": "Orrery", "task": "operate", "unfamiliar": False}),
        ("atwc", "Jyrgal", "attempt", {"device": "Pocket watch", "task": "construct"}),
        (
            "nwod",
            "Tom",
            "craft",
            {
                "tier": "quantum-leap",
                "complexity": "simple",
                "size": 1,
                "crafts": 5,
                "science": 4,
                "no_science_speciality": False,
            },
        ),
        ("nwod", "Ada", "craft", {"item": "Breech-loader", "assistants": ["Ghost=20"]}),
        ("reign", "Mirra", "build", {"design": "Alarm", "familiarity": "routine"}),
        (
            "reign",
            "Zov",
            "check",
            {"using": "knowledge,mechanics", "device": "Lock", "difficulty": 1},
        ),
        ("reign", "Mirra", "check", {"using": "knowledge,trapmaker", "expert_die": 10}),
        ("reign", "Zov", "design", {"armor": 1, "save": "Safe"}),
        (
            "ironkingdoms",
            "Odile",
            "shot",
            {"target": "Renald", "attack": 100, "damage": "10d10+50"},
        ),
        ("ironkingdoms", "Odile", "shot", {"weapon": "Long rifle", "ac": 10}),
        ("ironkingdoms", "Renald", "shot", {"target": "Sherron"}),
    ],
)
def test_what_is_not_a_players_own_waits_for_the_game_master(
    new_campaign, system, who, rule, inputs
):
    campaign = new_campaign(system, example=True)
    request = waits(campaign, lambda: campaign.seat(who).roll(rule, **inputs))
    assert request.waits_for == "the game master"
    for other in campaign.players.names("character"):
        with pytest.raises(NotAllowed):
            campaign.seat(other).approve(request.number)


@pytest.mark.parametrize(
    ("system", "who", "rule", "inputs"),
    [
        ("quest", "Greta", "invention", {"tier": 6, "difficulty": 1, "progress": 59, **POOL}),
        ("nwod", "Ada", "craft", {"item": "Breech-loader", "progress": 3}),
        ("reign", "Zov", "build", {"design": "Sentry", "progress": 1, "height": 10}),
    ],
)
def test_a_project_cannot_be_opened_nearly_finished(new_campaign, system, who, rule, inputs):
    campaign = new_campaign(system, example=True)
    assert waits(campaign, lambda: campaign.seat(who).start(rule, "Wonder", **inputs)).inputs[
        "progress"
    ] == str(inputs["progress"])


@pytest.mark.parametrize("trusted", [False, True])
@pytest.mark.parametrize(
    "modifier", ["Cheat=+20 hidden", "+20 Cheat, HIDDEN", {"amount": 20, "hidden": "yes"}]
)
def test_a_player_cannot_hide_a_modifier(quest, modifier, trusted):
    before = quest.version
    with pytest.raises(NotAllowed, match="hide a modifier"):
        quest.seat("Greta", trusted=trusted).roll("craft", modifiers=[modifier], **FLINTLOCK)
    assert quest.version == before


def test_a_players_own_choices_are_rolled_at_once_and_unmarked(quest, new_campaign):
    crafted = quest.seat("Greta").roll("craft", traits=["Inspiration"], **FLINTLOCK)
    assert (crafted.kind, len(crafted.dice), crafted.given) == ("roll", 3 + 5 + 1 + 2, {})
    shop = new_campaign("nwod", example=True)
    before = shop.show("Ada").willpower
    worked = shop.seat("Ada").work("Steam wagon", willpower=True, assistants=["Tom"])
    assert (worked.kind, shop.show("Ada").willpower) == ("work", before - 1)


def test_a_trait_that_hinders_cannot_be_left_out(quest):
    quest.set("Greta", {"trait.Limp": "-2"})
    waits(quest, lambda: quest.seat("Greta").roll("craft", without=["limp"], **FLINTLOCK))
    assert quest.seat("Greta").roll("craft", without=["Steady hands"], **FLINTLOCK).dice


def test_a_figure_for_a_roll_that_changes_nothing_is_marked_as_the_players(quest):
    before = things(quest)
    entry = quest.seat("Greta").roll("check", using="mind", difficulty=2)
    assert (len(entry.dice), entry.given, things(quest)) == (3, {"difficulty": "2"}, before)
    assert "Given by the player: Difficulty 2" in quest.post(format="markdown")
    assert quest.amend(modifiers=["Rain=-1"]).given == {"difficulty": "2"}
    assert quest.amend(difficulty=3).given == {}


def test_a_choice_that_is_not_on_offer_does_not_buy_another_roll(new_campaign):
    campaign = new_campaign("reign", example=True)
    before = campaign.version
    for _ in range(8):
        assert campaign.seat("Zov").roll("build", design="Lock", choices=[99]).dice
    assert campaign.version == before + 8
    assert campaign.verify().sound


def test_a_name_that_is_taken_is_numbered(new_campaign):
    campaign = new_campaign("atwc", example=True)
    made = {"by": "Taalay", "tech": 5, "device": "C 3", "task": "construct", "item": "Tick"}
    assert campaign.roll("attempt", **made).effects == ("New device: Tick 2.",)


def test_dice_are_logged_even_if_their_effects_are_refused(quest, monkeypatch):
    def refuse(self, draft, rule, result):
        draft.update(draft.by, stats={})
        raise NotAllowed("The Spymaster forbids it.")

    monkeypatch.setattr(quest.system.action(quest.system.rule("craft")), "settle", refuse)
    before, entry = things(quest), quest.seat("Greta").roll("craft", **FLINTLOCK)
    assert (entry.effects, things(quest)) == (("The dice stand, but nothing was changed.",), before)
    assert len(entry.dice) == 9


def test_an_invention_is_proposed_filled_in_and_approved(quest):
    greta = quest.seat("Greta")
    request = waits(quest, lambda: greta.start("invention", "Rifle", note="Breech-loading", **POOL))
    assert (request.incomplete, request.note, quest.status().waiting) == (True, "Breech-loading", 1)
    with pytest.raises(BadInput, match="difficulty is missing"):
        quest.approve(request.number)
    assert greta.requests().requests[0].state == "waiting"
    assert quest.approve(request.number, tier=3, difficulty=2).kind == "start"
    (answered,) = greta.requests().requests
    assert (answered.state, greta.entry(answered.result).subject) == ("approved", "Rifle")
    assert (quest.show("Rifle").target, greta.show("Rifle").target) == (15, None)
    assert len(greta.work("Rifle").dice) == 8
    assert "asks" not in quest.post(format="markdown")
    with Campaign.import_("copy.gearwright", quest.export()) as copy:
        assert copy.requests() == quest.requests()
        assert copy.verify().sound


def test_the_game_master_changes_or_takes_out_what_was_typed(quest):
    asked = quest.seat("Greta").roll("craft", modifiers=["Luck=+9"], success_on=2, **FLINTLOCK)
    entry = quest.approve(asked.request, modifiers=["Luck=+1"], success_on="", dice=[4] * 10)
    assert (entry.outcome, entry.given) == ("nothing", {})
    asked = quest.seat("Greta").roll("craft", modifiers=["Luck=+2"], **FLINTLOCK)
    assert quest.approve(asked.request).given == {"modifiers": "Luck=+2"}


def test_a_request_is_declined_or_withdrawn_once(quest):
    greta, otto = quest.seat("Greta"), quest.seat("Otto")
    first, second = (greta.start("invention", name).request for name in ("Rifle", "Mine"))
    assert otto.requests().requests == ()
    for answer in (otto.withdraw, otto.decline, greta.approve):
        with pytest.raises(NotAllowed):
            answer(first)
    quest.decline(first, note="No forge")
    greta.withdraw(second)
    assert [one.standing for one in greta.requests().requests] == [
        "Withdrawn.",
        "Declined: No forge",
    ]
    with pytest.raises(Stale, match="declined already"):
        quest.approve(first, tier=1, difficulty=1, **POOL)


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda campaign: campaign.work("Boiler"),
        lambda campaign: campaign.undo(campaign.log(about="Boiler").events[-1].event),
        lambda campaign: campaign.retire("Boiler"),
        lambda campaign: campaign.retire("Otto"),
        lambda campaign: campaign.rename("Boiler", "Kettle"),
    ],
)
def test_a_stale_request_says_so_and_does_nothing(quest, meanwhile):
    number = quest.seat("Otto").work("Boiler", modifiers=["Sun=+1"]).request
    meanwhile(quest)
    before = quest.version
    assert quest.requests().requests[0].stale
    with pytest.raises(Stale, match="gone stale"):
        quest.approve(number)
    assert quest.version == before
    assert quest.decline(number).outcome == "declined"


def test_other_play_does_not_make_a_request_stale(quest):
    number = quest.seat("Otto").work("Boiler", modifiers=["Sun=+1"]).request
    quest.command("accident", project="Boiler")
    quest.turn()
    quest.seat("Greta").start("invention", "Rifle")
    assert quest.undo().verdict.startswith("Undone: New turn")
    assert quest.approve(number).kind == "work"
    assert quest.undo().verdict.startswith("Undone: Invention")


@pytest.mark.parametrize(
    "inputs",
    [
        {"difficulty": 0},
        {"tier": 99},
        {"using": "mnid"},
        {"colour": "red"},
        {"modifiers": ["?"], **POOL},
    ],
)
def test_what_no_answer_could_put_right_is_refused_at_once(quest, inputs):
    with pytest.raises(BadInput):
        quest.seat("Greta").start("invention", "Rifle", **inputs)
    with pytest.raises(BadInput, match="exists already"):
        quest.seat("Greta").start("invention", "Boiler")
    assert quest.status().waiting == 0


def test_only_so_many_wait_and_none_twice(quest):
    greta = quest.seat("Greta")
    for n in range(requests.MOST_WAITING):
        greta.start("invention", f"Idea {n}")
    with pytest.raises(NotAllowed, match="limit of 10"):
        greta.start("invention", "One more")
    greta.withdraw(1)
    with pytest.raises(NotAllowed, match="waiting already, as request 2"):
        greta.start("invention", "Idea 1")
    assert quest.seat("Otto").start("invention", "His own").request == requests.MOST_WAITING + 1


@pytest.mark.parametrize("trusted", [False, True])
@pytest.mark.parametrize(
    ("system", "who", "other", "rule", "inputs"),
    [
        ("quest", "Otto", "Greta", "contest", {"opponent": "Greta", "using": "mind"}),
        ("atwc", "Jyrgal", "Taalay", "attempt", {"device": "Taalay's watch", "task": "repair"}),
        ("reign", "Mirra", "Zov", "check", {"using": "coordination", "device": "Lock"}),
        ("ironkingdoms", "Renald", "Odile", "shot", {"target": "Odile"}),
        ("ironkingdoms", "Renald", "Odile", "volley", {"targets": ["Odile"]}),
    ],
)
def test_what_touches_another_player_waits_for_them(
    new_campaign, system, who, other, rule, inputs, trusted
):
    campaign = new_campaign(system, example=True)
    if rule == "volley":
        campaign.set(who, MARKSMAN)
    asker, asked = campaign.seat(who, trusted=trusted), campaign.seat(other, own_dice=True)
    request = waits(campaign, lambda: asker.roll(rule, **inputs))
    assert request.waits_for == f"{other} or the game master"
    for cheat in (lambda: asker.approve(1), lambda: asked.approve(1, seed=1)):
        with pytest.raises(NotAllowed):
            cheat()
    with pytest.raises(NotAllowed, match="Only the game master may change"):
        asked.approve(1, modifiers=["Spite=-9"])
    assert asked.requests().requests[0].may_answer
    entry = asked.approve(1)
    assert (entry.kind, entry.by) == ("roll", who)


def test_everyone_who_is_touched_must_consent(duellists):
    duellists.add_character("Ida", {"levels": "fighter 1"})
    duellists.seat("Renald").roll("tactics", use="ambush", opponents=["Odile", "Ida"])
    assert duellists.seat("Ida").approve(1).outcome == "waiting"
    assert duellists.requests().requests[0].waits_for == "Odile or the game master"
    assert duellists.seat("Odile").approve(1).dice


def test_work_on_anothers_project_waits_for_its_owner(quest):
    assert waits(quest, lambda: quest.seat("Greta").work("Boiler")).waits_for.startswith("Otto")
    assert quest.seat("Otto").decline(1).outcome == "declined"


@pytest.mark.parametrize("stands", [True, False])
def test_a_duel_stops_where_the_other_side_may_yield(duellists, stands):
    renald, odile = duellists.seat("Renald", trusted=True), duellists.seat("Odile")
    with pytest.raises(NotAllowed, match="Start it as a project"):
        renald.roll("duel", opponent="Odile")
    odile.approve(waits(duellists, lambda: renald.start("duel", "Noon", opponent="Odile")).number)
    assert renald.work("Noon").stage == "evil_eye"
    request = waits(duellists, lambda: renald.work("Noon"))
    waits(duellists, lambda: renald.work("Noon", yields="Odile"))
    if stands:
        assert odile.approve(request.number).stage == "fire"
        assert renald.work("Noon").kind == "work"
    else:
        assert odile.work("Noon", yields="Odile").outcome == "second_yields"
        with pytest.raises(Stale):
            duellists.approve(request.number)


def test_a_trusted_link_goes_through_with_each_value_marked(quest):
    greta = quest.seat("Greta", trusted=True)
    entry = greta.roll("craft", item="Cannon", difficulty=1, experience=1000, **POOL)
    assert entry.given == {"item": "Cannon", "difficulty": "1", "experience": "1000"}
    assert "Greta starts with 1,000 Experience with it." in entry.effects
    started = greta.start("invention", "Rifle", tier=6, difficulty=2, progress=3, **POOL)
    assert started.given == {"progress": "3"}
    assert quest.log(last=1).events[0].given == {"tier": "6", "difficulty": "2", "progress": "3"}
    assert waits(quest, lambda: greta.start("invention", "Mine", **POOL)).incomplete


def test_requests_tell_no_secret(new_campaign):
    def seen(*, secrets):
        campaign = new_campaign("quest", example=True)
        if secrets:
            campaign.add("design", "Cannon", {"difficulty": 5}, secret=True)
            campaign.add_character("Spy", {"mind": 1}, secret=True)
            campaign.start(
                "invention", "Rifle", by="Otto", tier=1, difficulty=1, secret=True, **POOL
            )
            campaign.set("Boiler", {"tier": 5})
        greta, said = campaign.seat("Greta"), []
        for ask in (
            lambda: greta.roll("contest", opponent="Spy", **POOL),
            lambda: greta.roll("craft", item="Cannon", **POOL),
            lambda: greta.roll("craft", item="Cannon", difficulty=1, **POOL),
            lambda: greta.start("invention", "Rifle", tier=2, **POOL),
            lambda: greta.work("Boiler", modifiers=["Sun=+1"]),
        ):
            try:
                said.append(ask().to_json())
            except BadInput as refusal:
                said.append(str(refusal))
        campaign.approve(1, seed=1)
        campaign.approve(2, difficulty=2, tier=4 if secrets else 2)
        return said, greta.requests().to_json(), greta.export()

    assert seen(secrets=True) == seen(secrets=False)


def test_a_request_is_weighed_without_reading_the_game_masters_side(quest, monkeypatch):
    """So no secret can change how long the answer takes."""
    greta, world = quest.seat("Greta"), quest.world
    read, select = [], world.select
    monkeypatch.setattr(world, "select", lambda *sql: read.extend(found := select(*sql)) or found)
    greta.work("Boiler", modifiers=["Sun=+1"])
    greta.start("invention", "Powder mill", tier=2, difficulty=2, **POOL)
    assert {thing.name for thing in read} <= {"Blessed Steam", "Greta", "1", "2"}


def test_the_command_line_sends_lists_and_answers(quest, run):
    sent = run("quest invention --as Greta --using mind,engineering --start Rifle")
    assert "It goes to the game master." in sent.out
    assert "1 request waiting" in run("status").out
    assert "Greta asks to start Rifle" in run("requests").out
    assert run("approve 1 --as Otto").status == 3
    assert run("approve 1 --tier 3 --difficulty 2 --json").json["kind"] == "start"
    assert run("work Rifle --as Greta --modifier Sun=+1 --json").json["request"] == 2
    assert len(run("approve 2 --dice 1,1,1,1,1,1,1,1,6 --json").json["dice"]) == 9
    assert "approved" in run("requests --csv").out
