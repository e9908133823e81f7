"""Stocks, terms and paying, as a game master and a player use them."""

import threading
from decimal import Decimal

import pytest

from gearwright import BadInput, Campaign, NotAllowed
from gearwright.core.amounts import read_amount
from gearwright.systems import SYSTEMS

WIN = {"using": "mind", "difficulty": 1, "dice": [6, 6, 6]}
LOSE = {"using": "mind", "difficulty": 1, "dice": [2, 2, 2]}
BOILER = {"by": "Greta", "using": "mind,engineering", "tier": 3, "difficulty": 2}


@pytest.fixture
def game(new_campaign):
    game = new_campaign("quest")
    game.add_character("Greta", {"mind": 3, "engineering": 5})
    game.add_character("Otto", {"mind": 3})
    game.add_stock("Gold", 100)
    return game


def held(view):
    return {one.title: one.amount for one in view.stock().stocks}


def columns(view, turn=None):
    return {one.title: tuple(one.columns.values()) for one in view.stock(turn=turn).stocks}


@pytest.mark.parametrize(
    ("typed", "amount"),
    [
        ("1,200", "1200"),
        ("12,5", "12.5"),
        ("1 200,50", "1200.5"),
        ("1.200,50", "1200.5"),
        ("1,200.05", "1200.05"),
        ("1'200", "1200"),
        (" .5", "0.5"),
        ("−3", "-3"),
        ("1.2005E+03", "1200.5"),
        (0.1 + 0.2, "0.3"),
        (Decimal("12.500"), "12.5"),
    ],
)
def test_amounts_are_read_as_people_type_them(typed, amount):
    assert read_amount(typed) == Decimal(amount)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("12.5 gp", "'gp' beside"),
        ("$5", "beside"),
        ("5k", "beside"),
        ("1.200", "unclear"),
        ("1,2,3", "unclear"),
        ("0,125", "unclear"),
        ("1e3", "not an amount"),
        ("lots", "not an amount"),
        ("nan", "not an amount"),
        ("9" * 14, "limit"),
    ],
)
def test_an_unclear_amount_is_refused_with_the_cause(game, run, typed, cause):
    for line in ("stock add Iron", "set Gold", "quest check --by Greta --using mind --cost"):
        prefix = {"set": "amount+=", "quest": "Gold="}.get(line.split()[0], "")
        ran = run(line, prefix + typed)
        assert (ran.status, cause in " ".join(ran.err.split())) == (2, True), ran.err
    assert held(game) == {"Gold": 100}


def test_the_commands_of_the_manual(game, run):
    for line in (
        "stock add Iron 1,200 --income 15",
        "stock add Actions 4 --owner Greta --refill 4",
        "stock add Actions --owner Otto --refill 2",
        "stock add Loan -20 --debt",
        "set Gold amount+=30 --note 'Sold a musket'",
        "add design Flintlock --stat difficulty=1",
        "set Flintlock --kind design cost.Iron=2",
        "set Flintlock --kind design cost.Iron+=0,5",
        "action save check Shop --by Greta --using mind --difficulty 1 --cost Actions=1 "
        "--yields Gold=10",
        "action roll Shop --dice 6,6,6",
        "action roll Shop --dice 2,2,2",
        "quest craft --by Otto --item Flintlock --using mind --dice 2,2,2",
    ):
        ran = run(line)
        assert ran.status == 0, (line, ran.err)
    stocks = run("stock --json").json["stocks"]
    assert [(one["name"], one["owner"], one["amount"]) for one in stocks] == [
        ("Gold", None, 140),
        ("Iron", None, 1197.5),
        ("Loan", None, -20),
        ("Actions", "Greta", 2),
        ("Actions", "Otto", 2),
    ]
    assert "Actions,Greta,0,4,2,2" in run("stock --csv").out
    assert "Greta's Actions" in run("set Actions amount=1").err
    assert game.verify().sound


def test_a_turn_gives_income_takes_upkeep_and_refills(game):
    game.set("Gold", {"income": "-60"})
    game.add_stock("Iron", "0.1", income="0.2")
    game.add_stock("Actions", 1, owner="Greta", refill=4)
    game.add_stock("Loan", 0, income=-5, debt=True)
    game.turn("Spring")
    assert "20 of the upkeep could not be paid" in " ".join(game.turn().effects)
    assert held(game) == {"Gold": 0, "Iron": Decimal("0.5"), "Loan": -10, "Greta's Actions": 4}
    assert columns(game, "spring")["Gold"] == (100, 0, 60, 40)
    assert columns(game, 0)["Gold"] == (0, 100, 0, 100)
    game.undo()
    assert columns(game) == columns(game.players) == columns(game, 1)
    assert held(game)["Gold"] == 40


def test_a_shortfall_lists_everything_and_changes_nothing(game, run):
    game.add_stock("Iron", 1)
    game.add_stock("Actions", 4, owner="Otto")
    game.start("invention", "Forge", **BOILER)
    version = game.version
    ran = run(
        "quest invention --by Greta --using mind --tier 1 --difficulty 1 --start Boiler "
        "--cost Gold=120 --cost Iron=2 --cost Actions=1 --needs Forge --needs Anvil"
    )
    said = " ".join(ran.err.split())
    assert (ran.status, game.version) == (3, version)
    for lack in ("120 Gold, and the party has 100", "2 Iron, and the party has 1", "Greta has 0"):
        assert lack in said
    assert "Forge, which is not finished" in said
    assert "Anvil" in said
    assert "Gold" in run("quest check --by Greta --using mind --difficulty 1 --cost Glod=1").err


def test_a_name_is_the_characters_stock_then_the_partys_then_their_worst_item(game):
    game.add_stock("Gold", 7, owner="Greta")
    for who in ("Greta", "Otto"):
        game.roll("check", by=who, cost={"gold": 5}, **WIN)
    assert held(game) == {"Gold": 95, "Greta's Gold": 2}
    game.add("design", "Gear", {"difficulty": 1})
    for dice in ([6, 6, 6], [6, 2, 2], [6, 6, 2]):
        game.roll("craft", by="Greta", item="Gear", pool=3, experience=0, dice=dice)
    game.rename("Gear 2", "The bent one")
    used = game.roll("check", by="Greta", cost={"Gear": 2}, **WIN)
    assert "The bent one and Gear 3" in used.effects[0]
    assert game.names("item") == ["Gear"]
    with pytest.raises(NotAllowed, match="Otto has 0"):
        game.roll("check", by="Otto", cost={"Gear": 1}, **WIN)
    game.undo()
    assert len(game.names("item")) == 3


def test_undo_and_amend_return_exactly_what_was_paid_whatever_came_later(game):
    game.add("design", "Nail", {"difficulty": 1, "cost.Gold": "2.25", "yields.Gold": 1})
    first = game.roll("craft", by="Greta", item="Nail", using="mind", dice=[2, 2, 2]).event
    shop = game.roll("check", by="Otto", cost={"Gold": 5}, yields={"Gold": 8}, **WIN).event
    game.spend("Gold", 10)
    assert columns(game)["Gold"] == (0, 108, Decimal("17.25"), Decimal("90.75"))
    game.amend(shop, difficulty=9)
    assert held(game)["Gold"] == Decimal("82.75")
    game.amend(cost={"Gold": 1})
    amended = game.amend(first, modifiers=["Rain=-1"]).event
    assert held(game)["Gold"] == Decimal("86.75")
    game.undo(amended)
    game.undo(first)
    assert columns(game)["Gold"] == columns(game.players)["Gold"] == (0, 100, 11, 89)


def test_a_gain_that_was_spent_cannot_be_undone(game):
    gained = game.roll("check", by="Otto", yields={"Gold": 50}, **WIN).event
    game.spend("Gold", 120)
    for correct in (game.undo, lambda event: game.amend(event, difficulty=9)):
        with pytest.raises(NotAllowed, match="-20"):
            correct(gained)


def test_a_project_pays_at_its_start_and_each_roll_and_yields_at_its_end(game):
    terms = {"cost": {"Gold": 20}, "roll_cost": {"Gold": 30}, "yields": {"Gold": 7}}
    game.start("invention", "Pump", by="Greta", using="mind", target=4, difficulty=1, **terms)
    game.work("Pump", dice=[6, 6, 2])
    assert held(game)["Gold"] == 50
    assert game.work("Pump", dice=[6, 6, 2]).outcome == "invented"
    assert held(game)["Gold"] == 27
    game.set("Pump", {"cost.Gold": 1})
    assert game.show("Pump", kind="design").bill.price == "1 Gold"
    game.start("invention", "Boiler", needs=["pump"], roll_cost={"Gold": 30}, **BOILER)
    with pytest.raises(NotAllowed, match="party has 27"):
        game.work("Boiler")
    with pytest.raises(BadInput, match="Start it as a project"):
        game.roll("invention", roll_cost={"Gold": 1}, **BOILER)


def test_a_circle_of_needs_is_refused(game):
    for name, need in (("Forge", "Bellows"), ("Bellows", "Anvil")):
        game.add("design", name, {"difficulty": 1, "needs": need})
    with pytest.raises(BadInput, match="Anvil needs Forge, Forge needs Bellows and Bellows needs"):
        game.add("design", "Anvil", {"difficulty": 1, "needs": "Forge"})
    game.add("design", "Tongs", {"difficulty": 1, "needs": "Forge"})
    with pytest.raises(BadInput, match="circle"):
        game.rename("Tongs", "Anvil")


def test_terms_follow_renames_and_hand_overs(game):
    game.add_stock("Actions", 4, owner="Greta")
    game.start("invention", "Boiler", roll_cost={"Gold": 5, "Actions": 1}, **BOILER)
    game.rename("Gold", "Crowns")
    game.rename("Greta", "Grete")
    game.rename("Actions", "Days")
    game.work("Boiler", seed=1)
    game.hand("Days", "Otto")
    assert held(game) == held(game.players) == {"Crowns": 95, "Otto's Days": 3}


def test_a_saved_action_needs_no_roll(game, run):
    game.add_stock("Actions", 1, owner="Greta")
    for line in (
        "action save none Taxes --yields Gold=10",
        "action save award Study --by Greta --stat engineering --experience 2 --cost Actions=1",
        "action roll Taxes",
        "action roll Study",
    ):
        assert run(line).status == 0, line
    assert held(game) == {"Gold": 110, "Greta's Actions": 0}
    assert game.thing("Greta").record.experience["engineering"] == 2
    assert run("action roll Study").status == 3
    assert run("action save none Idle").status == 2
    assert run("action roll Taxes --dice 3").status == 2
    assert len(game.resolve(game.plan("[X] Taxes")).events) == 1


def test_salvage_returns_the_share_that_is_given(game):
    game.add("design", "Nail", {"difficulty": 1, "cost.Gold": 10})
    game.roll("craft", by="Greta", item="Nail", using="mind", dice=[6, 6, 6])
    game.start("invention", "Boiler", cost={"Gold": 20}, **BOILER)
    game.salvage("Nail", share="1/3")
    game.salvage("Boiler", share="50%")
    assert (held(game)["Gold"], game.names("item")) == (Decimal("83.33"), [])
    with pytest.raises(BadInput, match="50%"):
        game.salvage("Boiler", share=50)


def test_a_player_spends_their_own_stock_and_asks_for_the_partys(game):
    game.add_stock("Purse", 10, owner="Greta")
    game.add_stock("Savings", 10, owner="Otto")
    game.add("design", "Nail", {"difficulty": 1, "cost.Gold": 2})
    greta, check = game.seat("Greta"), {"using": "mind", "difficulty": 1}
    greta.spend("Purse", 1)
    greta.roll("check", cost={"Purse": 2}, **check)
    greta.roll("craft", item="Nail", using="mind", cost={"Gold": 0})
    asked = [
        greta.spend("Gold", 5),
        greta.roll("check", cost={"Gold": 1}, **check),
        greta.roll("check", yields={"Purse": 99}, **check),
        greta.spend("Otto's Savings", 3),
    ]
    assert {entry.outcome for entry in asked} == {"waiting"}
    assert held(game) == {"Gold": 98, "Greta's Purse": 7, "Otto's Savings": 10}
    assert "Gold" in game.requests().requests[1].inputs["cost"]
    game.approve(asked[0].request)
    game.approve(asked[1].request, cost={"Gold": 3})
    game.seat("Otto").approve(asked[3].request)
    assert held(game) == {"Gold": 90, "Greta's Purse": 7, "Otto's Savings": 7}
    with pytest.raises(NotAllowed, match="Greta has 7"):
        greta.spend("Purse", 8)


def test_two_writers_cannot_spend_the_same_coin(game):
    start, paid = threading.Barrier(4), []

    def spend():
        with Campaign.open(game.path) as own:
            start.wait()
            try:
                paid.append(own.roll("check", by="Greta", cost={"Gold": 60}, **WIN))
            except NotAllowed:
                paid.append(None)

    writers = [threading.Thread(target=spend) for _ in range(4)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert (paid.count(None), len(paid), held(game)["Gold"]) == (3, 4, 40)


@pytest.mark.parametrize("system", ["quest", "reign", "nwod"])
def test_money_on_a_sheet_gets_a_question(new_campaign, system):
    game = new_campaign(system, example=True)
    with pytest.raises(BadInput, match="Is Gold money"):
        game.set(game.names("character")[0], {"Gold": 3})
    with pytest.raises(BadInput, match="Is money money"):
        game.add_character("Ida", {"money": 3})


def test_a_skill_can_still_be_called_gold(game):
    game.set("Greta", {"skill.gold": 3})
    game.set("Greta", {"gold": 4})
    assert game.thing("Greta").record.stats["gold"] == 4


@pytest.mark.parametrize("system", SYSTEMS)
def test_any_roll_of_any_system_can_be_paid_for(new_campaign, system):
    game = new_campaign(system, example=True)
    assert held(game.players)
    game.add_stock("Pebbles", 3)
    game.roll("roll", expression="1d6", cost={"Pebbles": 2})
    assert held(game)["Pebbles"] == 1


def test_a_batch_pays_for_each_one_made(new_campaign):
    game = new_campaign("nwod")
    game.add_character(
        "Ada", {"intelligence": 4, "composure": 3, "resolve": 3, "crafts": "5 (Guns)"}
    )
    game.add_stock("Iron", 20)
    game.add("design", "Musket", {"complexity": "composite", "size": 3, "cost.Iron": 2})
    game.roll("craft", by="Ada", item="Musket", quantity=3, speciality="Guns", seed=1)
    assert held(game)["Iron"] == 14
    game.spend("Musket", 2, by="Ada")
    assert game.show("Musket", kind="item").quantity == 1


@pytest.mark.parametrize(("brass", "made", "left"), [(20, 4, 12), (5, 2, 1)])
def test_a_day_of_routine_work_makes_no_more_than_can_be_paid_for(new_campaign, brass, made, left):
    game = new_campaign("reign")
    game.add_character("Zov", {"knowledge": 4, "mechanics": 4})
    game.add_stock("Brass", brass)
    game.add("design", "Polisher", {"cost.Brass": 2})
    game.command("routine", by="Zov", design="Polisher")
    rolled = game.roll("build", by="Zov", design="Polisher", dice="9,9,9,9,1,2,3,4")
    assert rolled.devices == 4
    assert (game.show("Polisher", kind="device").quantity, held(game)["Brass"]) == (made, left)


def test_wealth_is_a_rating_that_the_game_master_can_overrule(new_campaign):
    game = new_campaign("reign")
    game.add_character("Zov", {"knowledge": 4, "mechanics": 4, "wealth": 1})
    game.add("design", "Sentry", {"complexity": 12})
    with pytest.raises(NotAllowed, match="Zov has Wealth 1"):
        game.start("build", "Guard", by="Zov", design="Sentry")
    asked = game.seat("Zov").start("build", "Guard", design="Sentry")
    assert asked.outcome == "waiting"
    game.approve(asked.request)
    game.start("build", "Other guard", by="Zov", design="Sentry", beyond_wealth=True)
    assert game.names("project") == ["Guard", "Other guard"]
