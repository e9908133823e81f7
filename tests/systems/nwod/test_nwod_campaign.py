"""A gunsmith's workshop, played through a campaign."""

import json

import pytest

from gearwright import BadInput, Campaign, NotAllowed

ADA = {"intelligence": 3, "composure": 2, "crafts": "••• (Gunsmithing)", "willpower": 2}
GUNS = {"by": "Ada", "speciality": "gunsmithing"}
RIFLE = {"like": "breech-loading rifle", "complexity": "complex", "size": 3}
WAGON = ["Steam engine: invention, size 8", "Wheels: reproduction, composite, size 2, x2"]


def hits(successes, dice):
    return [8] * successes + [2] * (dice - successes)


def pools(entry):
    return [len(step.dice) for step in entry.steps if step.dice]


@pytest.fixture
def shop(tmp_path):
    with Campaign.create(tmp_path / "guns.gearwright", system="nwod") as campaign:
        campaign.add_character("Ada", ADA)
        campaign.add_character("Tom", {"intelligence": 1, "composure": 3, "crafts": 1})
        yield campaign


@pytest.fixture
def inventor(shop):
    shop.set("Ada", {"crafts": 4, "science": 3})
    return shop


def test_the_musket_the_breech_loader_and_the_automatic_rifle(shop):
    musket = shop.roll("craft", item="Musket", size=3, dice=hits(1, 6) + hits(3, 6), **GUNS)
    assert (musket.outcome, musket.needed, musket.pool, musket.hours) == ("success", 4, 6, 8)
    assert shop.show("musket", kind="item").condition == "working"

    before = shop.export()
    with pytest.raises(NotAllowed, match=r"(?s)Crafts 4.*Science 3"):
        shop.start("craft", "Breech-loader", willpower=1, **RIFLE, **GUNS)
    assert shop.export() == before

    shop.set("Ada", {"crafts": 4, "science": 3})
    shop.start("craft", "Breech-loader", **RIFLE, **GUNS)
    with pytest.raises(NotAllowed, match="no design"):
        shop.roll("craft", item="Breech-loader", **GUNS)
    shop.work("Breech-loader", dice=hits(2, 7), modifiers=["Rain=-1"])
    card = shop.show("Breech-loader")
    assert (card.progress, card.target, card.hours) == (2, 4, 6)
    assert card.forecasts[0].forecast.pool == 8
    assert shop.work("Breech-loader", dice=hits(2, 11), willpower=True).outcome == "success"
    assert shop.show("Ada").willpower == 1

    again = shop.roll("craft", by="Ada", item="breech-loader", quantity=2, dice=hits(5, 7))
    assert (again.title, again.pool, again.hours) == ("Reproduction", 7, 5)
    assert shop.show("Breech-loader 2", kind="item").quantity == 2

    leap = {"like": "automatic rifle", "complexity": "advanced", "size": 3, **GUNS}
    with pytest.raises(NotAllowed, match=r"(?s)Crafts 5.*Science 4.*Science speciality"):
        shop.roll("craft", **leap)
    shop.set("Ada", {"crafts": 5, "science": "4 (Ballistics)"})
    disaster = shop.roll("craft", item="First try", modifiers=["Air raid=-9"], dice=[1], **leap)
    assert (disaster.outcome, disaster.hours) == ("dramatic_failure", 10)
    assert shop.show("First try").materials_fate == "lost"
    assert shop.roll("craft", dice=hits(5, 9) + hits(6, 9), **leap).outcome == "exceptional"
    assert "unforeseen advantage" in shop.show("Automatic rifle").wordings[0].label
    shop.set("Automatic rifle", {"detail": "It never jams."})
    assert shop.show("Automatic rifle", kind="item").detail == "It never jams."
    assert shop.odds("craft", by="Ada", like="automatic rifle").hours_per_roll == 6
    assert shop.names("design") == ["Breech-loader", "Automatic rifle"]


def test_the_speciality_must_be_the_one_called_for(shop):
    with pytest.raises(NotAllowed, match="speciality Saddlery"):
        shop.odds("craft", by="Ada", like="musket", size=3, speciality="Saddlery")
    shop.add("design", "Bridle", {"complexity": "simple", "size": 1, "speciality": "Saddlery"})
    with pytest.raises(NotAllowed, match="speciality Saddlery"):
        shop.odds("craft", by="Ada", item="Bridle")
    shop.set("Ada", {"Crafts specialties": "Gunsmithing; saddlery", "tools": "2"})
    assert shop.odds("craft", by="Ada", item="Bridle").pool == 8


def test_a_failure_leaves_its_salvage_once_and_undo_takes_it_back(inventor):
    inventor.start("craft", "Rifle", **RIFLE, **GUNS)
    outcomes = [inventor.work("Rifle", dice=hits(0, 8)).outcome for _ in range(7)]
    assert outcomes == ["unfinished"] * 6 + ["failure"]
    inventor.set("Rifle", {"detail": "The breech cracks."})
    assert (inventor.names("item"), inventor.names("design")) == (["Salvage from Rifle"], [])
    inventor.undo()
    inventor.undo()
    assert (inventor.names("item"), inventor.show("Rifle").outcome) == ([], None)


def test_characters_assist_from_their_own_sheets(inventor):
    inventor.start("craft", "Rifle", assistants=["tom", 1], **RIFLE, **GUNS)
    inventor.rename("Tom", "Thomas")
    assert inventor.show("Rifle").entries["assistants"] == "Thomas, 1"
    assert pools(inventor.work("Rifle", dice=hits(2, 2) + hits(1, 1) + hits(0, 11))) == [2, 1, 11]
    assert pools(inventor.work("Rifle", dice=hits(0, 8), alone=True)) == [8]
    assert pools(inventor.work("Rifle", dice=[1, *hits(0, 4)], assistants=[0])) == [1, 4]
    with pytest.raises(NotAllowed, match="cannot assist"):
        inventor.work("Rifle", assistants=["Ada"])
    with pytest.raises(BadInput, match="Did you mean Thomas"):
        inventor.odds("craft", assistants=["Tomas"], **RIFLE, **GUNS)


def test_willpower_is_planned_spent_and_runs_out(inventor):
    with pytest.raises(NotAllowed, match="2 left"):
        inventor.start("craft", "Rifle", willpower=3, **RIFLE, **GUNS)
    inventor.start("craft", "Rifle", willpower=2, **RIFLE, **GUNS)
    check = inventor.roll(
        "check", using="intelligence+crafts", willpower=1, dice=hits(1, 11), **GUNS
    )
    assert check.outcome == "success"
    inventor.work("Rifle", dice=hits(0, 11))
    inventor.work("Rifle", dice=hits(0, 8))
    assert inventor.show("Ada").willpower == 0
    with pytest.raises(NotAllowed, match="0 left"):
        inventor.work("Rifle", willpower=True)


def test_the_clock_and_an_inspired_roll_are_remembered(inventor):
    inventor.use_house_rules({"rulings": {"exceptional": "single_roll"}})
    inventor.start("craft", "Rifles", quantity=3, begins="14:00", due="dawn", **RIFLE, **GUNS)
    assert "8 hours before dawn" in inventor.work("Rifles", dice=hits(5, 8)).verdict
    forecast = inventor.show("Rifles").forecasts[0].forecast
    assert forecast.within == pytest.approx(1 - 0.7**8)
    assert "success" not in forecast.odds
    assert inventor.work("Rifles", dice=hits(1, 8)).outcome == "exceptional"


def test_a_machine_is_built_mended_and_built_again(inventor):
    inventor.start("machine", "Wagon", components=WAGON, **GUNS)
    assert inventor.show("Wagon").target == 11
    for _ in range(6):
        inventor.work("Wagon", component="wheels", dice=hits(0, 7))
    assert inventor.show("Wagon").forecasts[0].forecast.chance == 0
    assert inventor.work("Wagon", dice=hits(8, 8)).outcome == "failure"
    assert inventor.show("Wagon", kind="item").condition == "flawed"
    assert inventor.names("design") == ["Steam engine"]

    inventor.command("rebuild", project="Wagon", component="Wheels")
    done = inventor.work("Wagon", dice=hits(4, 7))
    assert (done.outcome, done.hours) == ("success", 6 * 4 + 9 + 4)
    assert inventor.names("item") == ["Wagon"]
    assert inventor.show("Wagon", kind="item").condition == "working"
    second = inventor.odds("machine", by="Ada", item="wagon")
    assert [one["hours_per_roll"] for one in second.components] == [7, 4]


def test_the_game_master_can_override_a_project(inventor):
    inventor.start("craft", "Rifle", crafts=5, **RIFLE, **GUNS)
    assert inventor.show("Rifle").forecasts[0].forecast.pool == 9
    inventor.set("Rifle", {"size": 5, "fixed.crafts": "", "workshop": "1", "tools": "improvised"})
    forecast = inventor.show("Rifle").forecasts[0].forecast
    assert (forecast.needed, forecast.pool) == (5, 6)
    with pytest.raises(BadInput, match="components"):
        inventor.set("Rifle", {"size": 17})
    inventor.set("Rifle", {"progress": 5})
    assert (inventor.show("Rifle").outcome, inventor.names("design")) == ("success", ["Rifle"])
    inventor.start("machine", "Wagon", components=WAGON, **GUNS)
    inventor.set("Wagon", {"components.wheels.quantity": 4, "components.Steam engine.progress": 9})
    assert inventor.show("Wagon").fraction == "7/13"


def test_players_learn_no_secret(inventor):
    inventor.add_character("Spectre", {"intelligence": 5}, secret=True)
    inventor.start("craft", "Doomsday gun", secret=True, **RIFLE, **GUNS)
    inventor.work("Doomsday gun", dice=hits(4, 11), willpower=True)
    cursed = {"modifiers": ["Hex=-1 hidden"], "roll_modifiers": ["2: Gremlin=-1 hidden"]}
    inventor.start("craft", "Rifle", **cursed, **RIFLE, **GUNS)
    inventor.work("Rifle", dice=hits(1, 7))
    inventor.work("Rifle", dice=hits(1, 6))
    with pytest.raises(BadInput, match="secret"):
        inventor.set("Rifle", {"assistants": "Spectre"})
    seen = json.dumps(inventor.players.export())
    assert not [word for word in ("Spectre", "Doomsday", "Hex", "Gremlin") if word in seen]
    assert inventor.players.show("Ada").willpower == 2
    assert inventor.players.show("Rifle").forecasts[0].forecast.pool == 7


def test_what_a_form_shows_can_be_sent_back_unchanged(tmp_path):
    with Campaign.example(tmp_path / "example.gearwright", system="nwod") as campaign:
        cards = [card for cards in campaign.status().things.values() for card in cards]
        assert {card.kind for card in cards} == {"character", "project", "design", "item", "stock"}
        for card in cards:
            with pytest.raises(BadInput, match="changes nothing"):
                campaign.set(card.name, card.entries, kind=card.kind)


def test_a_project_outlives_the_house_rule_that_named_its_deadline(inventor):
    inventor.use_house_rules({"tables": {"times": {"vespers": 17}}})
    inventor.start("craft", "Rifle", begins="noon", due="vespers", **RIFLE, **GUNS)
    assert inventor.show("Rifle").hours_left == 5
    inventor.use_house_rules(None)
    assert "not a time" in inventor.status().projects[0].forecasts[0].answer


def test_a_single_value_has_no_entries(shop):
    shop.add("design", "Bridle", {"complexity": "simple", "size": 1})
    with pytest.raises(BadInput, match="single value"):
        shop.set("Bridle", {"tier.x": "invention"})


def test_willpower_spent_in_secret_does_not_show_in_the_next_open_roll(shop):
    shop.roll("check", by="Ada", pool="1d10", willpower=1, secret=True, seed=1)
    entry = shop.roll("check", by="Ada", pool=1, willpower=1, seed=1)
    assert entry.effects == ("Ada spends 1 Willpower, and has 0 left.",)
    assert shop.players.log().events[-1].effects == ("Ada spends 1 Willpower.",)


def test_a_secret_character_does_not_assist_an_open_project(shop):
    shop.add_character("Spy", {"composure": 2, "crafts": 1}, secret=True)
    shop.start("craft", "Musket", like="muskets", size=3, **GUNS)
    with pytest.raises(NotAllowed, match="Spy is secret, and Musket is not"):
        shop.work("Musket", assistants=["Spy"], seed=1)


def test_a_forecast_names_the_assistants_and_a_stranger_is_asked_for_a_pool(shop):
    musket = {"like": "musket", "size": 3, **GUNS}
    notes = shop.odds("craft", assistants=["Tom", "Jo=2"], **musket).notes
    assert "Each success of Tom (4 dice) and Jo (2 dice) adds a die." in " ".join(notes)
    with pytest.raises(BadInput, match=r"no character 'Jo'.*needs a pool, like Otto=5"):
        shop.odds("craft", assistants=["Jo"], **musket)
