"""Stocks and costs, in from a spreadsheet and out again."""

from decimal import Decimal

import pytest

from gearwright import BadInput

WORK = {"by": "Greta", "using": "mind", "tier": 3, "difficulty": 2}
STOCKS = b"""Name;Owner;Quantity;Income;Refill;Debt;Secret
Gold;Party;1,200;-12,5;;;
Iron;;30;;;;
Actions;Greta;;;4;;
Actions;Otto;1;;3;;
Loan;;-20;;;yes;yes
"""


@pytest.fixture
def game(new_campaign):
    game = new_campaign("quest")
    game.add_character("Greta", {"mind": 6})
    game.add_character("Otto", {"mind": 2})
    game.import_table("stock", STOCKS)
    return game


def held(view):
    return {one.title: one.amount for one in view.stock().stocks}


def lines(table):
    return table.decode("utf-8-sig").splitlines()


def test_stocks_come_in_as_people_write_them(game):
    public = {"Gold": 1200, "Iron": 30, "Greta's Actions": 4, "Otto's Actions": 1}
    assert (held(game), held(game.players)) == (public | {"Loan": -20}, public)
    game.turn()
    assert (held(game)["Gold"], held(game)["Otto's Actions"]) == (Decimal("1187.5"), 3)


def test_an_edited_export_changes_only_what_was_edited(game):
    table = game.export_table("stock")
    assert b"Loan" not in game.players.export_table("stock")
    game.spend("Gold", 200)
    rows = game.import_table("stock", table.replace(b"Iron,,30", b"Iron,,45"), update=True).rows
    assert [row.name for row in rows if row.fate != "unchanged"] == ["Iron"]
    assert (held(game)["Gold"], held(game)["Iron"]) == (1000, 45)
    with pytest.raises(BadInput, match="has gone from 1200 to 1000"):
        game.import_table("stock", table.replace(b"1200", b"1300"), update=True)


@pytest.mark.parametrize(
    ("cell", "cause"),
    [("12.5 gp", "'gp' beside its number"), ("1.200", "is unclear"), ("-3", "may fall below 0")],
)
def test_an_unclear_amount_is_refused_with_its_place(game, cell, cause):
    with pytest.raises(BadInput, match=rf"Row 3, column B \(amount\): .*{cause}"):
        game.import_table("stock", f"name,amount\nTin,1\nLead,{cell}".encode())
    assert "Tin" not in held(game)


@pytest.mark.parametrize(
    "table",
    [
        'cost.Gold,cost.Iron,needs\nMusket,2,"1,200",2.5,Forge',
        'GOLD COST,Cost (iron),Requires\nMusket,2,1200,"2,5",Forge',
        'Cost,Prerequisites\nMusket,2,"1,200 Gold, 2.5 Iron",Forge',
        "Price,Needs\nMusket,2,Gold=1200; Iron=2.5,Forge",
    ],
)
def test_a_designs_cost_can_be_written_in_several_ways(game, table):
    (row,) = game.import_table("design", f"name,difficulty,{table}".encode()).rows
    terms = game.show("Musket").terms
    assert (terms.cost, terms.needs) == ({"Gold": 1200, "Iron": Decimal("2.5")}, ("Forge",))
    assert "Cost: 1,200 Gold and 2.5 Iron" in row.summary


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("cost.Gould\nMusket,2,1", "Row 2: .*'Gould'. Did you mean Gold"),
        ("cost.Gold\nMusket,2,5 gp", "Row 2, column C .*beside its number"),
        ("cost.Loan\nMusket,2,5", "Loan is secret"),
        ("Cost\nMusket,2,5 Gold and luck", "Name each stock once"),
        ("Gold\nMusket,2,5", "head it cost.Gold"),
        ("Cost\nMusket,2,5", "with its stock's name"),
        ("needs\nMusket,2,Rifle\nRifle,3,Musket", "circle"),
    ],
)
def test_a_faulty_cost_stops_the_whole_table(game, table, cause):
    with pytest.raises(BadInput, match=cause):
        game.import_table("design", f"name,difficulty,{table}".encode())
    assert not game.names("design")


def test_designs_go_out_and_come_back_with_their_costs(game, new_campaign):
    table = b"name,difficulty,cost.Lock,cost.Iron\nMusket,2,1,2\nLock,1,,1"
    game.import_table("design", table)
    other = new_campaign("quest")
    other.add_stock("Iron", 1)
    other.import_table("design", game.export_table("design"))
    assert other.show("Musket").terms.cost == {"Lock": 1, "Iron": 2}
    cleared = b"name,cost.Lock\nMusket,"
    assert other.import_table("design", cleared).rows[0].fate == "unchanged"
    (row,) = other.import_table("design", cleared, update=True).rows
    assert (row.changes, other.show("Musket").terms.cost) == ("cost.Lock: 1 → none", {"Iron": 2})
    with pytest.raises(BadInput, match="Turn on `update`"):
        other.import_table("design", table)


def test_projects_and_saved_actions_have_tables_of_their_costs(game):
    game.start("invention", "Pump", roll_cost={"Gold": 5}, **WORK)
    game.start("invention", "Bomb", roll_cost={"Loan": 5}, **WORK)
    game.save_action("none", "Shop", by="Greta", cost={"Iron": 1})
    assert lines(game.players.export_table("project")) == [
        "name,roll_cost.Actions,roll_cost.Gold,roll_cost.Iron,needs",
        "Pump,,5,,",
    ]
    game.import_table("project", b"name,Iron per roll\nPump,2")
    game.import_table("action", b"name,cost,yields\nShop,1 Actions,10 Gold")
    assert game.show("Pump").bill.price == "5 Gold and 2 Iron"
    game.roll_action("Shop")
    assert (held(game)["Gold"], held(game)["Greta's Actions"]) == (1210, 3)
    with pytest.raises(BadInput, match="Did you mean Pump"):
        game.import_table("project", b"name,needs\nPumpp,Forge")
