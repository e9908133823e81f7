"""Stock on the board, the sheets, the ledger and a project's page."""

import html
import re

import pytest

QUEST = "/campaigns/quest"
WORK = {"by": "Greta", "using": "mind,engineering", "tier": 3, "difficulty": 2}


@pytest.fixture
def game(workshop):
    game = workshop.campaign("quest", example=False)
    game.add_character("Greta", {"mind": 3, "engineering": 5})
    game.add_character("Otto", {"mind": 2})
    game.add_stock("Gold", 100, income=15)
    game.add_stock("Actions", owner="Greta", refill=4)
    return game


def words(response, part="main"):
    """The text of the page, or of its section with that id."""
    pattern = r"<main.*</main>" if part == "main" else rf'<section[^>]*id="{part}".*?</section>'
    found = re.search(pattern, response.text, re.DOTALL)[0]
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", found)).split())


def move(client, how, name, amount, query=""):
    return client.post(f"{QUEST}/stock{query}", data={":move": how, "name": name, "amount": amount})


def held(view):
    return {one.title: one.amount for one in view.stock().stocks}


def test_the_game_master_adds_gains_and_spends(workshop, game):
    master = workshop.client()
    master.post(f"{QUEST}/stock/add", data={"name": "Iron", "amount": "1,200", "owner": "Otto"})
    board = move(master, "gain", "Gold", "12,5", "?back=board")
    assert board.url.path == QUEST
    assert "Gold 112.5 +15 a turn Greta's Actions 4 of 4 Otto's Iron 1,200" in words(board, "stock")
    sheet = move(master, "spend", "Otto's Iron", "200", "?back=character&to=Otto")
    assert "Iron 1,000" in words(sheet, "stock")
    assert "Gold" not in words(sheet, "stock")


@pytest.mark.parametrize(
    ("how", "amount", "cause"),
    [
        ("spend", "101", "It takes 101 Gold, and the party has 100."),
        ("spend", "12.5 gp", "beside its number"),
        ("gain", "-3", "must be 0 or more"),
        ("gain", "0", "That gains nothing"),
    ],
)
def test_a_bad_amount_is_kept_in_the_form_with_its_cause(workshop, game, how, amount, cause):
    version, refused = game.version, move(workshop.client(), how, "Gold", amount, "?back=board")
    assert cause in words(refused, "spend")
    assert f'value="{amount}"' in refused.text
    assert game.version == version


def test_a_player_spends_their_own_and_asks_for_the_rest(workshop, game):
    greta = workshop.client("Greta")
    for how, name in (("spend", "Greta's Actions"), ("spend", "Gold"), ("gain", "Gold")):
        board = move(greta, how, name, "3", "?back=board")
    assert held(game) == {"Gold": 100, "Greta's Actions": 1}
    assert "Greta asks to gain 3 Gold" in words(board, "requests")
    assert "Approve 3 Gold Change" in words(workshop.client().get(QUEST), "requests")
    game.approve(game.requests().requests[-1].number)
    assert abs(held(game)["Gold"] - 100) == 3
    assert greta.post(f"{QUEST}/stock/add", data={"name": "Loot"}).status_code == 403
    assert move(workshop.client("reader"), "spend", "Gold", "1").status_code == 403


def test_each_turn_has_its_ledger_and_its_lines(workshop, game):
    game.spend("Gold", 30, note="Rent")
    game.turn("Spring")
    game.spend("Gold", 2)
    master = workshop.client()
    now, before = (master.get(f"{QUEST}/stock?turn={turn}") for turn in ("", 0))
    assert "Gold income 15 70 15 2 83" in words(now, "ledger")
    assert "Gold income 15 0 100 30 70" in words(before, "ledger")
    assert "Spending −30 Gold Rent" in words(before, "movements")
    assert "Rent" not in words(now)
    assert "Gold,,0,100,30,70" in master.get(f"{QUEST}/ledger.csv?turn=0").text
    assert master.get(f"{QUEST}/stock?turn=7").status_code == 404


def test_a_button_has_its_price_and_says_what_the_presser_lacks(workshop, game):
    game.start("invention", "Boiler", roll_cost={"Gold": 5, "Actions": 1}, **WORK)
    master = workshop.client()
    assert "Work on it 5 Gold and 1 Action With" in words(master.get(QUEST))
    game.set("Gold", {"amount": 2})
    assert "It takes 5 Gold, and the party has 2." in words(master.get(QUEST), "projects")
    form = f"{QUEST}/do/work?project=Boiler"
    assert "1 Action , but lacks 3 Gold Cancel" in words(master.get(form))
    assert "but lacks 3 Gold and 1 Action" in words(workshop.client("Otto").get(form))


def test_a_project_says_what_it_will_cost_and_its_costs_can_be_changed(workshop, game):
    game.start("invention", "Boiler", cost={"Gold": 20}, **WORK)
    master = workshop.client()
    edit = f"{QUEST}/edit?kind=project&name=Boiler&costs=yes"
    sent = {"roll_cost:name": "Gold", "roll_cost:value": "5", ":version": game.version}
    page = master.post(edit, data=sent)
    while "data-pending" in page.text:
        page = master.get(page.url)
    assert "70.5 Gold on average" in words(page, "costs")
    assert "16 more rolls, enough 84.1% of the time" in words(page, "costs")
    assert "Paid at the start 20 Gold Each roll 5 Gold" in words(page, "costs")
    assert "Gold on average" in words(page, "advice")


def test_the_picture_says_what_needs_what(workshop, game):
    game.add("design", "Forge", {"difficulty": 1})
    game.start("invention", "Boiler", needs=["Forge"], **WORK)
    game.add("design", "Engine", {"difficulty": 3, "needs": "Boiler, Rails", "cost.Forge": 1})
    said = words(workshop.client().get(f"{QUEST}/stock"), "needs")
    assert "Forge Known design Boiler Under way, 0/" in said
    assert "Rails Not there yet Engine Known design" in said
    assert "Needs Boiler (lacking) , Rails (lacking) Uses up Forge (lacking)" in said


def test_no_page_tells_players_of_secret_stock_or_spending(workshop, game):
    def seen():
        paths = ("", "/stock", "/ledger.csv", "/show?name=Greta", "/show?name=Gold", "/things")
        return [re.sub(r'":request" value="\w+"', "", greta.get(QUEST + p).text) for p in paths]

    greta = workshop.client("Greta")
    before = seen()
    game.add_stock("Bribes", 77, owner="Greta", secret=True)
    game.start("invention", "Bomb", secret=True, cost={"Gold": 9}, needs=["Bribes"], **WORK)
    game.spend("Actions", 1, by="Greta", secret=True)
    assert seen() == before
    assert "Bomb" in words(workshop.client().get(f"{QUEST}/stock"), "needs")


def test_the_game_master_can_work_on_a_project_that_its_owner_pays_for(workshop, game):
    game.start("invention", "Boiler", roll_cost={"Actions": 1}, **WORK)
    assert "Work on it 1 Action" in words(workshop.client().get(QUEST), "projects")


def test_the_odds_beside_a_form_say_whether_the_money_would_last(workshop, game):
    asked = WORK | {"cost.Gold": 20, "roll_cost.Gold": 5}
    page = workshop.client().get(f"{QUEST}/act/rule/invention", params=asked)
    assert "16 more rolls, enough 84.1% of the time" in words(page, "preview")


def test_approving_a_request_has_the_price_that_the_asker_would_pay(workshop, game):
    game.start("invention", "Boiler", roll_cost={"Actions": 1}, **WORK)
    greta = game.seat("Greta")
    greta.work("Boiler", cost={"Gold": 2})
    greta.roll("check", using="mind", difficulty=1, cost={"Gold": 7, "Actions": 2})
    said = words(workshop.client().get(QUEST), "requests")
    assert "Approve 2 Gold and 1 Action Change" in said
    assert "Approve 7 Gold and 2 Actions Change" in said


@pytest.mark.parametrize("address", ["/add/character", "/edit?kind=character&name=Greta"])
def test_gold_typed_among_the_skills_gets_a_question_once(workshop, game, address):
    master, version = workshop.client(), game.version
    own = {"name": "Ida"} if "add" in address else {":version": game.show("Greta").version}
    asked = master.post(QUEST + address, data=own | {"skill:name": "Gold", "skill:value": "7"})
    assert "Is Gold money?" in words(asked)
    assert 'name="skill.Gold" value="7"' in asked.text
    assert game.version == version
    master.post(QUEST + address, data=own | {"skill.Gold": "7"})
    assert game.version == version + 1
