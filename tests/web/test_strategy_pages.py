"""A project's strategy card, the lab's question, the API and Discord."""

import time

import pytest
from bot.simulated import Direct
from web_forms import text_of

from gearwright import quest, strategy

STUDY = "Study: pool=+1, takes 2"
PARTS = [f"{name}: reproduction, simple, size {n}" for name, n in (("Case", 1), ("Spring", 9))]


def settled(client, path, **query):
    while "data-pending" in (page := client.get(path, params=query)).text:
        time.sleep(0.02)
    return page


@pytest.fixture
def game(workshop):
    game = workshop.campaign(example=False)
    game.add_character("Greta", {"mind": 4, "trait.Spark, bright": "+3, 2 uses"})
    game.start("invention", "Boiler", by="Greta", using="mind", difficulty=2, tier=2)
    game.work("Boiler", dice="6,6,1,1", without=["Spark, bright"])
    return game


@pytest.mark.browser
def test_the_button_does_what_the_card_says(game, workshop, open_page, axe_faults):
    game.reveal("Boiler")
    for within, label, uses in (
        (12, "Roll without Spark, bright", "2 uses"),
        (2, "Roll with Spark, bright", "1 use"),
    ):
        if game.show("Boiler").progress != 6:
            game.set("Boiler", {"progress": 6})
        page = open_page("Greta", f"/campaigns/quest/show?name=Boiler&within={within}", width=390)
        button = page.locator("#strategy").get_by_role("button", name=label)
        button.wait_for()
        assert page.locator("#strategy .policy rect.move-1").count() > 1
        assert within > 2 or axe_faults(page) == []
        button.click()
        page.wait_for_url("**/log/*")
        assert uses in game.show("Greta").traits["Spark, bright"]

    shop = workshop.campaign("nwod", example=False)
    for name in ("Ada", "Tom", "Eve"):
        shop.add_character(name, {"composure": 2, "crafts": 2, "speciality.crafts": "Clocks"})
    shop.start("machine", "Clock", by="Ada", components=PARTS)
    page = open_page("master", "/campaigns/nwod/show?name=Clock")
    page.locator("#strategy").get_by_role("button", name="with help from Tom and Eve").click()
    page.wait_for_url("**/log/*")
    assert "Eve assists" in page.content()


def test_only_the_game_master_gets_a_button_for_a_saved_action(game, workshop):
    game.save_action("award", "Read", by="Greta", stat="mind", experience=30, show_inputs=True)
    path = "/campaigns/quest/show"
    players = text_of(settled(workshop.client("Greta"), path, name="Boiler"))
    assert "Now, in every case: Read for Mind" in players
    assert "action_roll" not in players
    master = workshop.client()
    assert "Do Read once" in text_of(settled(master, path, name="Boiler"))
    master.post("/campaigns/quest/do/action_roll?name=Read")
    assert game.show("Greta").stats["mind"] > 4


def test_the_card_weighs_typed_choices_and_keeps_a_faulty_one(game, workshop):
    client, path = workshop.client(), "/campaigns/quest/show"
    assert "Now: Study, which takes 2 actions" in text_of(
        settled(client, path, name="Boiler", invests=STUDY)
    )
    faulty = text_of(settled(client, path, name="Boiler", invests="Study: pol=+1, takes 2"))
    assert "Study: pol=+1, takes 2" in faulty
    assert "'pol'" in faulty


def test_discord_gets_the_picture_in_words_and_as_a_chart(game):
    bot = Direct(game, "Greta")
    inputs = "using: mind; difficulty: 2; target: 3"
    asked = {"rule": "invention", "inputs": inputs, "invests": f"{STUDY}; Nap: pool=+0, takes 1"}
    (message,) = bot.slash("Greta", "strategy-for", **asked, within=4).private
    assert "Skip Study and Nap" in message.text
    assert "Actions left 4: Roll if you need 3 to 1" in message.text
    assert list(message.files) == ["chart.png"]


def test_the_lab_and_the_api_answer_as_the_library_does(game, workshop):
    client, inputs = workshop.client(), {"pool": 4, "difficulty": 2, "tier": 2}
    found = strategy(quest.Invention(**inputs), invests=[STUDY], within=20)
    body = {"inputs": inputs, "invests": [STUDY], "within": 20}
    for route in ("systems/quest", "campaigns/quest"):
        sent = client.post(f"/api/v1/{route}/rules/invention/strategy", json=body)
        assert sent.json() == found.to_json()
    asked = {"project": "Boiler", "invests": [STUDY, "More: pool=+1, takes 3"]}
    policy = client.get("/api/v1/campaigns/quest/strategy", params=asked).json()["policy"]
    assert all(name in " ".join(policy) for name in ("Study", "More"))
    query = inputs | {"lab.ask": "strategy", "lab.invests": STUDY, "within": 20}
    assert found.answer in text_of(client.get("/lab/quest/invention", params=query))
    assert (
        client.get("/lab/quest/invention", params=query | {"format": "csv"}).text.count("\n") == 4
    )
    assert 'value="strategy"' not in client.get("/lab/quest/check").text
