"""Each page's next step: who is offered it, and what pressing it does."""

import re
from html import unescape

import pytest
from web_forms import form_in, links_in, submit, text_of

POOL = {"using": "mind,engineering"}


def steps(page):
    """The values that each one-tap button posts, by its words."""
    forms = re.findall(r'(?s)<form class="offer".*?</form>', page.text)
    return {
        re.sub(r"<[^>]*>", "", re.search(r"<button.*?</button>", form)[0]): form_in(
            type("Page", (), {"text": form}), ""
        )
        for form in forms
    }


def tap(client, page, words):
    address, values = steps(page)[words]
    answer = client.post(address, data=values)
    assert answer.status_code == 200, text_of(answer)
    return answer


def page_of(client, slug, kind, name):
    return client.get(f"/campaigns/{slug}/show", params={"kind": kind, "name": name})


def latest(campaign):
    return campaign.entry(campaign.version)


@pytest.mark.parametrize("who", ["master", "Greta"])
def test_a_design_is_crafted_and_crafted_again(workshop, who):
    campaign, client = workshop.campaign(), workshop.client(who)
    before = campaign.version
    rolled = tap(client, page_of(client, "quest", "design", "Flintlock"), "Craft it")
    address, values = steps(rolled)["Craft again"]
    for _ in range(2):
        client.post(address, data=values)
    assert campaign.version == before + 2
    assert latest(campaign).heading == "Craft, by Greta"
    assert [part.label for part in latest(campaign).steps[0].parts[:2]] == ["Mind", "Engineering"]


def test_a_design_with_no_known_pool_opens_the_form(workshop):
    campaign, client = workshop.campaign(example=False), workshop.client()
    campaign.add_character("Ida", {"mind": 3})
    campaign.add("design", "Pump", {"difficulty": 1})
    page = page_of(client, "quest", "design", "Pump")
    assert not steps(page)
    assert "/campaigns/quest/act/rule/craft?item=Pump&by=Ida" in links_in(page)


def test_again_repeats_the_game_masters_roll_but_shows_a_player_none_of_its_secrets(workshop):
    campaign = workshop.campaign()
    secrets = {"modifiers": ["Doom=-1 hidden"], "traits": ["Dwarf-taught"]}
    done = campaign.roll("craft", by="Otto", item="Flintlock", **secrets, **POOL)
    master = workshop.client()
    tap(master, master.get(f"/campaigns/quest/log/{done.event}"), "Craft again")
    assert "Doom" in [part.label for part in latest(campaign).steps[0].parts]
    pages = {
        who: workshop.client(who).get(f"/campaigns/quest/log/{done.players_event}")
        for who in ("Otto", "Greta", "reader")
    }
    assert [list(steps(page)) for page in pages.values()] == [["Craft again"], [], []]
    assert not re.search("Doom|Dwarf", pages["Otto"].text)


def test_a_step_is_judged_by_the_gate(workshop):
    campaign, otto = workshop.campaign(), workshop.client("Otto")
    page = page_of(workshop.client(), "quest", "design", "Flintlock")
    (address, values), before = steps(page)["Craft it"], campaign.version
    assert otto.post(address, data=values).status_code == 403
    assert otto.post(address, data={":step": '{"seed": 1}'}).status_code == 400
    assert campaign.version == before


def test_what_cannot_be_paid_for_has_a_reason_and_no_button(workshop):
    campaign, client = workshop.campaign(), workshop.client()
    campaign.set("Flintlock", {"cost.Iron": 20}, kind="design")
    assert list(steps(page_of(client, "quest", "design", "Flintlock"))) == ["Craft it 20 Iron"]
    campaign.set("Iron", {"amount": 3})
    campaign.set("Boiler", {"roll_cost.Iron": 4})
    design, board = page_of(client, "quest", "design", "Flintlock"), client.get("/campaigns/quest")
    assert not steps(design)
    assert "It takes 20 Iron, and the party has 3." in design.text
    assert "It takes 4 Iron" in board.text
    assert "Work on it: Boiler" not in board.text


@pytest.mark.parametrize(
    ("system", "design", "words"),
    [("reign", "Sentry", "Build it"), ("nwod", "Breech-loader", "Craft it")],
)
def test_a_second_build_of_the_same_name_is_numbered(workshop, system, design, words):
    campaign, client = workshop.campaign(system), workshop.client()
    pages = [page_of(client, system, "design", design) for _ in range(2)]
    before = set(campaign.names("project"))
    for page in pages:
        tap(client, page, words)
    new = set(campaign.names("project")) - before
    assert len(new) == 2
    assert all(re.fullmatch(rf"{design}( \d)*", name) for name in new)


def test_a_design_that_was_made_before_is_built_in_one_roll_from_the_sheet(workshop):
    campaign, zov = workshop.campaign("reign"), workshop.client("Zov")
    page = tap(zov, page_of(zov, "reign", "design", "Polisher"), "Build it")
    assert latest(campaign).heading == "Routine build, by Zov"
    assert [part.label for part in latest(campaign).steps[0].parts] == ["Knowledge", "Mechanics"]
    assert "Build again" in steps(page)


def test_a_device_and_the_answer_to_who_offer_the_likeliest_attempt(workshop):
    campaign, client = workshop.campaign("atwc"), workshop.client()
    assert list(steps(page_of(client, "atwc", "device", "Taalay's watch"))) == [
        "Attempt to repair it",
        "Attempt to maintain it",
        "Attempt to construct it",
    ]
    question = "/campaigns/atwc/act/command/who?device=Orrery&task=operate"
    # Adilet has had his one try.
    assert not steps(workshop.client("Adilet").get(question))
    tap(client, client.get(question), "Attempt")
    assert latest(campaign).heading == "Operate Orrery, by Jyrgal"


def test_a_duel_opens_its_screen_ends_with_a_name_and_has_rematches(workshop):
    campaign, client = workshop.campaign("ironkingdoms"), workshop.client()
    screen = "/campaigns/ironkingdoms/builders/duel?name=An+affair+of+honour"
    assert screen in links_in(client.get("/campaigns/ironkingdoms"))
    campaign.work("An affair of honour", yields="Renald")
    assert campaign.show("An affair of honour").ending == "Renald yields"
    page = client.get(screen)
    for name in ("Renald against Sherron", "Renald against Sherron 2"):
        started = tap(client, page, "Rematch")
        assert (started.url.path, started.url.params["name"]) == (screen.partition("?")[0], name)
        campaign.work(name)
        campaign.work(name, yields="Sherron")
        page = client.get(started.url)


def test_a_missing_weapon_links_to_a_new_one_which_is_then_carried(workshop):
    campaign, client = workshop.campaign("ironkingdoms"), workshop.client()
    challenge = "/campaigns/ironkingdoms/builders/duel?by=Odile&opponent=Renald"
    link = "/campaigns/ironkingdoms/add/weapon?owner=Odile"
    assert link in links_in(client.get(challenge))
    assert "Start the duel" not in client.get(challenge).text
    assert link in links_in(page_of(client, "ironkingdoms", "character", "Odile"))
    submit(client, client.get(link), "/add/weapon", {"name": "Derringer", "damage": "2d4"})
    assert campaign.show("Odile").weapons == ["Derringer"]
    assert "Start the duel" in client.get(challenge).text
    shot = client.get("/campaigns/ironkingdoms/act/rule/shot?by=Odile&weapon=Mortar")
    assert link.partition("?")[0] in links_in(shot)
    sheet = client.get("/campaigns/ironkingdoms/edit?kind=character&name=Odile")
    assert link.partition("?")[0] in links_in(submit(client, sheet, "edit", {"weapons": "Mortar"}))


def test_a_second_matrix_of_the_same_name_is_numbered(workshop):
    campaign, client = workshop.campaign("ironkingdoms"), workshop.client()
    builder = client.get("/campaigns/ironkingdoms/builders/matrix?start=Doorkeeper")
    saved = submit(client, builder, "saving", {"save": "Doorkeeper"})
    assert saved.url.params["name"] == "Doorkeeper 2"
    first, second = (campaign.show(name) for name in campaign.names("design"))
    assert sorted(first.plates) == sorted(second.plates)


def test_finished_work_of_a_system_file_starts_again_from_nothing(workshop):
    campaign, client = workshop.campaign("forge"), workshop.client()
    for seed in range(100):
        if campaign.show("Boar spear").outcome:
            break
        campaign.work("Boar spear", seed=seed)
    tap(client, page_of(client, "forge", "project", "Boar spear"), "Start another")
    assert campaign.show("Boar spear 2").fraction == f"0/{campaign.show('Boar spear').target}"


def test_a_ruling_is_adopted_from_the_lab_by_the_game_master_alone(workshop):
    campaign, client = workshop.campaign(), workshop.client()
    campaign.use_house_rules({"rulings": {"boon_per": "progress"}})
    address = "/lab/quest/invention?lab.ask=compare&other.leftover=carried"
    assert not steps(workshop.client("Greta").get(address))
    page = client.get(address)
    tap(client, page, "Adopt this")
    rulings = campaign.rulebook.rulings
    assert (rulings["leftover"], rulings["boon_per"]) == ("carried", "progress")
    link = unescape(re.search(r'id="lab-link" value="([^"]*)"', page.text)[1])
    again = client.get(link)
    assert "Copy link" in again.text
    assert "Leftover successes: carried" in again.text
    assert not steps(again)


def test_a_solution_is_adopted_into_the_calculator(workshop):
    client = workshop.client()
    page = client.get("/lab/quest/check?pool=3&difficulty=1&lab.ask=solve&lab.solve=pool")
    link = unescape(re.search(r'href="([^"]*)">Adopt this', page.text)[1])
    # Four dice fail 16 times in 81.
    assert "pool=4" in link
    assert "80.2%" in client.get(link).text


def test_undo_is_offered_only_where_it_works_and_says_when_a_reveal_stays(workshop):
    campaign, client = workshop.campaign(), workshop.client()
    campaign.start("invention", "Kite", by="Greta", tier=1, difficulty=1, **POOL)
    first, second = (campaign.work("Kite", dice="6,6,1,1,1,1,1,1") for _ in range(2))
    blocked, last = (client.get(f"/campaigns/quest/log/{e.event}") for e in (first, second))
    assert "/do/undo" not in blocked.text
    assert "later events depend on it" in blocked.text
    stays = "Players have seen the tier and target of Kite, and that reveal stays."
    assert stays in last.text
    assert campaign.undo().effects == (stays,)
    assert "difficulty of Kite" in campaign.undo().effects[0]
    assert campaign.undo().effects == ()


def test_the_game_master_is_told_while_a_secret_makes_a_sheet_differ(workshop):
    campaign = workshop.campaign()
    roll = {"by": "Greta", "difficulty": 2, "traits": ["Inspiration"], **POOL}
    secret = campaign.roll("check", secret=True, **roll)
    assert secret.unseen == ("Greta",)
    assert campaign.show("Greta").differences == (
        ("Trait, Inspiration", "+2, 3 uses, on request", "+2, 2 uses, on request"),
    )
    pages = [
        page_of(workshop.client(w), "quest", "character", "Greta") for w in ("master", "Greta")
    ]
    assert ["copy differ" in page.text for page in pages] == [True, False]
    # A hidden trait is no difference: players see nothing else in its place.
    assert not campaign.show("Otto").differences
    campaign.reveal(event=secret.event)
    assert not campaign.show("Greta").differences
    assert not campaign.entry(secret.event).unseen


def test_the_log_words_a_change_as_people_would(workshop):
    campaign = workshop.campaign()
    worded = campaign.set("Flintlock", {"boon.2": "Light"}, kind="project")
    assert (worded.title, worded.steps[0].text) == ("Greta words a boon", "Boon 2: Light")
    priced = campaign.set("Boiler", {"roll_cost.Gold": 7})
    assert (priced.heading, priced.steps[0].text) == ("Changed: Boiler", "Roll cost, Gold: 5 → 7")


@pytest.mark.parametrize("system", ["quest", "nwod", "reign", "ironkingdoms", "forge"])
@pytest.mark.parametrize("within", [None, 6])
def test_a_forecast_leads_with_one_sentence(workshop, system, within):
    campaign = workshop.campaign(system)
    cards = [
        campaign.show(name, kind="project", within=within) for name in campaign.names("project")
    ]
    answers = [row.answer for card in cards for row in card.forecasts]
    assert answers
    assert [answer for answer in answers if ". " in answer] == []
