import io
import re
import zipfile
from html import unescape

import pytest
from web_forms import form_in, submit, text_of

from gearwright.systems import SYSTEMS

QUEST = "/campaigns/quest"
API = "/api/v1/campaigns/quest"
PLAN = "[X] Plan Steam\n-[X] Work on the Boiler x2\n-[X] Visit the <i>baron\n-[X] Sell the Boiler?"
PARTY = "Name;Mind;Engineering\nZoë;3;4.0\nJon;2;1\n".encode("cp1252")
SECRETS = ("Powder mill", "Dwarf-taught")


@pytest.fixture
def quest(workshop):
    return workshop.campaign()


@pytest.fixture
def master(workshop, quest):
    return workshop.client()


def pasted(page):
    return [unescape(text) for text in re.findall(r"<pre [^>]*>(.*?)</pre>", page.text, re.DOTALL)]


def pressed(page, name):
    return {name: re.search(rf'<button[^>]* name="{name}" value="(\w+)"', page.text)[1]}


def uploaded(client, page, form, content, **changes):
    address, values = form_in(page, form)
    del values["upload"]
    return client.post(address, data=values | changes, files={"upload": ("ours", content)})


def test_a_plan_is_matched_corrected_and_rolled_once(quest, master):
    before = quest.version
    page = submit(master, master.get(f"{QUEST}/plan"), "pasted", {"plan": PLAN})
    matches = form_in(page, "matches")[1]
    assert [matches[f"line.{n}"] for n in "1234"] == ["story", "project:Boiler", "story", ""]
    assert "<i>" not in page.text
    guessed = submit(master, page, "matches")
    assert "Say what this line means" in guessed.text
    assert (guessed.status_code, quest.version) == (400, before)
    corrected = {"line.4": "project:Powder mill", "line.4.by": "Greta"}
    for _ in range(2):
        assert "3 rolls made" in submit(master, guessed, "matches", corrected).text
    made = [(entry.subject, entry.by) for entry in quest.log(last=quest.version - before).events]
    assert made == [("Boiler", "Otto"), ("Boiler", "Otto"), ("Powder mill", "Greta")]


def test_a_plan_that_fails_halfway_rolls_nothing(quest, master):
    before = quest.version
    page = submit(master, master.get(f"{QUEST}/plan"), "pasted", {"plan": "[X] Boiler x2"})
    refused = submit(master, page, "matches", {"dice": "1 1 1 1 1 1 1 1"})
    assert 'for="more">Roll ' in refused.text
    assert quest.version == before
    long = submit(master, page, "pasted", {"plan": "[X] Rest\n" * 400})
    assert "limit of 300 lines" in long.text


def test_an_action_saved_in_the_browser_is_matched_by_a_plan(quest, master):
    page = master.get(f"{QUEST}/do/action_save?rule=craft")
    action = {"name": "Make guns", "by": "Greta", "item": "Flintlock", "using": "mind,engineering"}
    assert submit(master, page, "action", action | {"item": "Cannon"}).status_code == 400
    assert "Make guns" in submit(master, page, "action", action).text
    quest.set("Greta", {"mind": 9})
    [entry] = master.post(f"{API}/resolve", json={"plan": "[X] Make guns"}).json()["events"]
    assert {"label": "Mind", "amount": 9, "hidden": False} in entry["steps"][0]["parts"]


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_turns_post_is_the_librarys_for_master_and_reader_alike(workshop, system):
    campaign = workshop.campaign(system)
    for client in (workshop.client(), workshop.client("reader")):
        for turn in campaign.turns():
            page = client.get(f"/campaigns/{system}/post?turn={turn}&format=markdown")
            assert pasted(page) == [campaign.post(turn=turn, format="markdown")]
    assert workshop.client().get(f"/campaigns/{system}/files").status_code == 200


def test_each_discord_message_fits_and_has_its_own_button(quest, master):
    for _ in range(12):
        quest.roll("check", by="Greta", using="mind,engineering", difficulty=2, note="Again. " * 20)
    page = master.get(f"{QUEST}/post?format=discord")
    messages = pasted(page)
    assert messages == master.get(f"{API}/post?format=discord").json()["messages"]
    assert page.text.count("data-copy=") == len(messages) > 1
    assert max(map(len, messages)) <= 2000


def test_one_roll_or_forecast_is_copied_as_players_know_it(workshop, quest, master):
    reader, roll = workshop.client("reader"), quest.work("Boiler")
    mine = pasted(master.get(f"{QUEST}/copy?event={roll.event}"))
    assert mine == pasted(reader.get(f"{QUEST}/copy?event={roll.for_players.event}"))
    assert "???" in mine[0]
    assert "Dwarf-taught" not in mine[0]
    forecast = f"{API}/copy?name=Boiler&format=markdown"
    assert master.get(forecast).json() == reader.get(forecast).json()
    secret = quest.work("Powder mill").event
    assert master.get(f"{QUEST}/copy?event={secret}").status_code == 403
    assert master.get(f"{QUEST}/copy?name=Powder+mill").status_code == 403
    assert reader.get(f"{QUEST}/copy?name=Powder+mill").status_code == 404


def test_a_spreadsheet_is_previewed_then_imported_as_previewed(quest, master):
    preview = uploaded(master, master.get(f"{QUEST}/files"), "table", PARTY)
    assert "Zoë" in preview.text
    again = submit(master, preview, "table", pressed(preview, "import") | {"secret": "yes"})
    assert "Nothing has been changed yet" in again.text
    assert "Zoë" not in quest.names("character")
    for _ in range(2):
        assert submit(master, preview, "table", pressed(preview, "import")).status_code == 200
    assert quest.players.show("Zoë").stats["engineering"] == 4
    faulty = uploaded(master, preview, "table", b"name,mind\nAda,3\nBob,lots\n")
    assert faulty.status_code == 400
    assert re.search("[Rr]ow 3", faulty.text)


def test_downloads_for_players_hold_no_secret(quest, master):
    for path in ("tables/character.csv", "log.csv"):
        assert "Dwarf-taught" in master.get(f"{QUEST}/{path}").text
        public = master.get(f"{API}/{path}?as_player=true").text
        assert "Greta" in public
        assert not any(secret in public for secret in SECRETS)
    with zipfile.ZipFile(io.BytesIO(master.get(f"{QUEST}/pages.zip").content)) as pages:
        assert {"index.html", "turn-3.html", "style.css"} <= set(pages.namelist())
        text = b"".join(map(pages.read, pages.namelist())).decode()
    assert not any(secret in text for secret in SECRETS)


def test_rulings_and_tables_are_changed_apart_and_a_stale_page_overwrites_nothing(quest, master):
    first = master.get(f"{QUEST}/house-rules")
    checked = uploaded(master, first, "settings", b"[tables]\nsuccess_on = 4\n")
    assert "1 change" in checked.text
    assert quest.rulebook.house_rules is None
    page = submit(master, checked, "settings", {"use": "yes"})
    page = submit(master, page, "settings", {"ruling.leftover": "carried", "use": "yes"})
    assert (
        submit(master, first, "settings", {"ruling.half": "down", "use": "yes"}).status_code == 409
    )
    book = quest.rulebook
    assert (book.tables.success_on, book.rulings["leftover"]) == (4, "carried")
    assert book.rulings["half"] == "up"
    assert 'leftover = "carried"' in master.get(f"{QUEST}/house-rules.toml").text.splitlines()
    assert "changes nothing" in submit(master, page, "settings", {"use": "yes"}).text
    submit(master, page, "in-force")
    assert quest.rulebook.house_rules is None


def test_a_faulty_house_rule_file_is_refused_whole_and_stays_in_its_field(quest, master):
    text = '[rulings]\nhalf = "sideways"\nleftover = "carried"\n[tables]\nsuccess_on = 9'
    changes = {"house_rules": text, "use": "yes"}
    page = submit(master, master.get(f"{QUEST}/house-rules"), "settings", changes)
    assert (page.status_code, text_of(page).count('class="fault"')) == (400, 2)
    assert form_in(page, "settings")[1]["house_rules"] == text
    assert quest.rulebook.house_rules is None


def test_the_api_resolves_imports_and_changes_rules(quest, master):
    assert master.post(f"{API}/plan", json={"plan": PLAN}).json()["unsure"] == [4]
    assert master.post(f"{API}/resolve", json={"plan": PLAN}).status_code == 400
    sent = {"json": {"plan": PLAN, "corrections": {4: None}}, "headers": {"idempotency-key": "a"}}
    first, second = (master.post(f"{API}/resolve", **sent).json() for _ in range(2))
    assert (len(first["events"]), second) == (2, first)
    master.post(f"{API}/rules/roll/save", json={"name": "Weather", "inputs": {"expression": "2d6"}})
    weather = master.post(f"{API}/actions/roll", json={"name": "Weather", "dice": [3, 4]})
    assert weather.json()["total"] == 7
    assert master.post(f"{API}/tables/character?preview=true", content=PARTY).json()["preview"]
    assert "Jon" not in quest.names("character")
    master.post(f"{API}/tables/character", content=PARTY)
    assert "Jon" in quest.names("character")
    master.post(f"{API}/house-rules", json={"house_rules": {"rulings": {"half": "down"}}})
    assert quest.rulebook.rulings["half"] == "down"
    assert master.post(f"{API}/house-rules", json={"house_rules": "ours.toml"}).status_code == 400


@pytest.mark.parametrize("who", ["reader", "Otto"])
def test_only_the_game_master_resolves_imports_or_changes_rules(workshop, quest, who):
    client, before = workshop.client(who), quest.version
    pages = ["plan", "plan/roll", "do/action_save?rule=check", "files", "house-rules"]
    answers = [client.post(f"{QUEST}/{path}") for path in (*pages, "house-rules/published")]
    routes = ["plan", "resolve", "rules/check/save", "actions/roll", "house-rules", "tables/item"]
    answers += [client.post(f"{API}/{path}", json={"plan": "[X] Boiler"}) for path in routes]
    answers += [client.get(f"{base}/pages.zip") for base in (QUEST, API)]
    for path in ("log.csv", "tables/item.csv"):
        theirs = workshop.client().get(f"{API}/{path}?as_player=true").text
        assert client.get(f"{API}/{path}").text == theirs
    assert {answer.status_code for answer in answers} == {403}
    assert quest.version == before
