"""A live project's own choices, and doing what its strategy says."""

import pytest

from gearwright import BadInput, nwod, quest, strategy

GRETA = {"by": "Greta", "using": "mind"}
PARTS = [f"{name}: reproduction, simple, size {n}" for name, n in (("Case", 1), ("Spring", 9))]


@pytest.fixture
def forge(new_campaign):
    def made(sheet=(), **work):
        game = new_campaign()
        game.add_character("Greta", {"mind": 4, **dict(sheet)})
        game.start("invention", "Boiler", **{"difficulty": 2, "target": 6, **GRETA, **work})
        return game

    return made


@pytest.fixture
def shop(new_campaign):
    def made(**work):
        game = new_campaign("nwod")
        game.add_character(
            "Ada", {"composure": 2, "crafts": 2, "willpower": 2, "speciality.crafts": "Clocks"}
        )
        game.start("machine", "Clock", by="Ada", components=PARTS, **work)
        return game

    return made


def boiler(pool=4, **more):
    return quest.Invention(**{"pool": pool, "difficulty": 2, "target": 6} | more)


@pytest.mark.parametrize("waits", ["", ", on request"])
def test_a_trait_with_uses_is_a_boost_and_the_move_spends_only_what_it_says(forge, waits):
    sheet = {"trait.Spark": f"+3, 2 uses{waits}", "trait.Grip": "+5, 2 uses, for crafting"}
    game = forge(sheet)
    (found,) = game.strategy("Boiler", within=6).cases
    typed = strategy(boiler(), boosts=["Spark: pool=+3, 2 uses"], within=6)
    assert found.best.chance == pytest.approx(typed.best.chance)
    assert found.plain.chance == game.show("Boiler", within=6).forecasts[0].forecast.chance
    assert found.now.boosts == ()
    game.work("Boiler", dice="6,6,6,6", **found.now.options)
    assert "2 uses" in game.show("Greta").traits["Spark"]
    last = game.strategy("Boiler", within=2).now
    assert last.boosts == ("Spark",)
    game.work("Boiler", dice="6,6,1,1,1,1,1", **last.options)
    assert "1 use" in game.show("Greta").traits["Spark"]


def test_a_saved_award_is_a_chain_of_investments(forge):
    game = forge({"experience.mind": 1}, difficulty=4, target=3)
    game.save_action("award", "Study", by="Greta", stat="mind", experience=4)
    game.save_action("award", "Skim", by="Greta", stat="mind", experience=1)
    costs = [quest.Advance(rank=4, to=to, earned=1).result().experience for to in range(4, 10)]
    rule = boiler(difficulty=4, target=3)
    # Nothing is learnt from progress here, so the best is to train to some rank and then work.
    times = [
        -(-xp // 4) + rule.changed(pool=4 + n).odds().duration.mean for n, xp in enumerate(costs)
    ]
    (found,) = game.strategy("Boiler").cases
    assert found.best.mean == pytest.approx(min(times))
    assert (found.now.action, found.now.invest) == ("Study", "Study for Mind 5")
    top = 4 + times.index(min(times))
    assert found.policy == (
        f"Do Study for Mind {top} at once, with the steps before.",
        f"Skip Study for Mind {top + 1}.",
    )
    game.roll_action(found.now.action)
    assert game.strategy("Boiler").cases[0].best.mean == pytest.approx(min(times) - 1)


def test_players_weigh_only_the_awards_that_they_know(forge):
    game = forge(difficulty=4, target=20, progress=10)
    game.work("Boiler", dice="1,1,1,1")
    game.save_action("award", "Study", by="Greta", stat="mind", experience=4)
    unknown = game.players.strategy("Boiler")
    assert unknown.now.invest is None
    assert unknown.remarks == ["Not weighed, as players do not know what it awards: Study."]
    game.save_action("award", "Read", by="Greta", stat="mind", experience=4, show_inputs=True)
    assert game.players.strategy("Boiler").now.action == "Read"


def test_a_purse_limits_the_rolls_and_pays_for_training(forge):
    game = forge()
    game.add_stock("Gold", 40)
    game.set("Boiler", {"roll_cost.Gold": 5})
    (found,) = game.strategy("Boiler").cases
    assert found.best == found.plain == (pytest.approx(boiler().odds(within=8).chance), None)
    assert "pays for 8 more rolls" in found.notes[0]
    needed = quest.Advance(rank=4, to=5).result().experience
    game.save_action("award", "Tutor", by="Greta", stat="mind", experience=needed, cost={"Gold": 5})
    trained = game.strategy("Boiler").cases[0]
    assert trained.best.chance == pytest.approx(boiler(5).odds(within=7).chance)
    assert trained.now.action == "Tutor"
    game.set("Tutor", {"cost.Gold": 41})
    assert game.strategy("Boiler").cases[0].best == found.best


def test_a_stock_that_is_refilled_never_ends_the_work(forge):
    game = forge()
    game.add_stock("Actions", owner="Greta", refill=2)
    game.set("Boiler", {"roll_cost.Actions": 1})
    assert game.strategy("Boiler").cases[0].best.mean == boiler().odds().duration.mean


def test_while_the_total_is_hidden_it_says_where_the_tiers_agree(forge, run):
    game = forge(target=None, tier=3)
    game.work("Boiler", dice="6,6,1,1")
    agree = game.players.strategy("Boiler", invests=["Study: pool=+2, takes 1"])
    assert [case.title for case in agree.cases] == [f"If tier {n}" for n in range(1, 7)]
    assert agree.answer == "Now, in every case: Study, which takes 1 action."
    assert agree.policy == ("Do Study at once.",)
    line = "show Boiler --as-player --strategy --invest 'Study: pool=+2, takes 12'"
    differ = run(line, "--json").json
    assert differ["now"] is None
    assert "If tier 1 or 2: Roll. If tier 3, 4, 5 or 6: Study" in differ["answer"]
    assert "If higher" in run(line).out


def test_a_machine_offers_its_order_and_the_willpower_on_the_sheet(shop):
    game = shop()
    bare = nwod.Machine(components=PARTS, attribute=2, crafts=2, willpower=2)
    (found,) = game.strategy("Clock").cases
    assert found.best.chance == pytest.approx(strategy(bare).best.chance)
    assert found.now.part == "Spring"
    game.work("Clock", seed=1, **found.now.options)
    assert [one["rolls"] for one in game.show("Clock").components] == [0, 1]
    assert game.strategy("Clock").now.part == "Spring"


def test_planned_willpower_can_be_kept(shop):
    game = shop(willpower=2)
    now = game.strategy("Clock").now
    assert (now.boosts, now.options["keep_willpower"]) == ((), True)
    game.work("Clock", seed=1, **now.options)
    assert game.show("Ada").entries["willpower"] == "2"
    with pytest.raises(BadInput, match="not both"):
        game.work("Clock", willpower=True, keep_willpower=True)


def test_the_party_assists_unless_it_has_only_a_chance_die_or_is_secret(shop):
    game = shop(assistants=["2"])
    game.add_character("Tom", {"composure": 2, "crafts": 1})
    game.add_character("Oaf", {"composure": 1})
    game.add_character("Spy", {"composure": 5, "crafts": 5}, secret=True)
    (found,) = game.strategy("Clock").cases
    assert found.now.options["assistants"] == ["2", "Tom"]
    assert "Tom assists" in str(game.work("Clock", seed=1, **found.now.options).steps)
    game.undo()
    game.set("Clock", {"assistants": "2, Tom"})
    assert game.strategy("Clock").cases[0].best.chance == pytest.approx(found.best.chance)


@pytest.mark.parametrize("system", ["quest", "nwod", "reign", "ironkingdoms"])
def test_every_open_project_of_the_examples_has_an_answer(new_campaign, run, system):
    game = new_campaign(system, example=True)
    for card in game.status().projects:
        ran = run("show --strategy --json", card.name)
        if card.outcome:
            assert "not a project in progress" in ran.err
        else:
            assert all(c["best"]["chance"] >= c["plain"]["chance"] for c in ran.json["cases"])
            assert ran.json["cases"]


def test_a_ballot_carries_the_players_best_move_and_still_matches(forge, run):
    game = forge(difficulty=4, target=20, progress=10)
    game.work("Boiler", dice="1,1,1,1")
    game.save_action("award", "Cram", by="Greta", stat="mind", experience=99)
    assert game.ballot().lines[0].best == ""
    game.save_action("award", "Read", by="Greta", stat="mind", experience=10, show_inputs=True)
    line = game.ballot().lines[0]
    assert line.best.startswith("Read for Mind 5, which takes 1 action, for ")
    assert line.best.endswith(" actions against 810 actions")
    assert game.plan(f"[X] {line.text}").rolls == 1
    assert "best:" in run("ballot").out
    assert "best:" not in run("ballot --no-strategy").out
