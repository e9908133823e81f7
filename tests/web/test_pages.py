import re

import pytest
from web_forms import form_in, links_in, press, submit, text_of

from gearwright.systems import SYSTEMS, load

QUEST = "/campaigns/quest"
BOILER = "kind=project&name=Boiler"


@pytest.fixture
def quest(workshop):
    return workshop.campaign()


@pytest.fixture
def master(workshop, quest):
    return workshop.client()


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_thing_has_pages_and_saving_it_untouched_changes_nothing(workshop, system):
    campaign, client = workshop.campaign(system), workshop.client()
    base, before = f"/campaigns/{system}", campaign.version
    for path in ("", "/log", "/rules", "/links", *(f"/add/{k}" for k in campaign.system.addable)):
        assert client.get(base + path).status_code == 200, path
    shown = [link for link in links_in(client.get(f"{base}/things")) if "/show" in link]
    assert len(shown) > 3
    for link in shown:
        assert client.get(link).status_code == 200, link
        saved = submit(client, client.get(link.replace("/show", "/edit")), "edit")
        assert (saved.status_code, saved.url.path) == (200, f"{base}/show"), link
    for event in range(1, before + 1):
        page = client.get(f"{base}/log/{event}")
        assert campaign.entry(event).title in text_of(page)
        for link in (link for link in links_in(page) if "/do/amend" in link):
            assert client.get(link).status_code == 200
    assert campaign.version == before


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_rule_and_command_has_a_form_that_refuses_nonsense(workshop, system):
    campaign, client = workshop.campaign(system), workshop.client()
    offered = [link for link in links_in(client.get(f"/campaigns/{system}/act")) if "/act/" in link]
    assert len(offered) == len(load(system).rules) + len(load(system).commands) + 1
    before = campaign.version
    for link in offered:
        address, values = form_in(client.get(link), "act")
        nonsense = {name: "\x00<b>?" for name in values if name not in ("by", ":request")}
        refused = client.post(address, data=values | nonsense)
        assert refused.status_code in (400, 403), link
        assert "<b>?" not in refused.text
    assert campaign.version == before


def test_from_an_empty_workshop_to_a_rolled_project(workshop):
    client = workshop.client()
    first = submit(client, client.get("/"), "new", {"name": "Ünter / Dampf"})
    assert first.url.path == "/campaigns/unter-dampf/add/character"
    sheet = {"name": "Ada", "mind": "3", "skill:name": "Engineering", "skill:value": "5"}
    submit(client, first, "form", sheet)
    invention = {"start": "Pump", "using": "mind, engineering", "difficulty": "2", "tier": "3"}
    form = client.get("/campaigns/unter-dampf/act/rule/invention", params=invention)
    assert "Usually 14 actions" in form.text
    roll = submit(client, submit(client, form, "act", {":start": "yes"}), "/do/work")
    assert len(re.findall(r'aria-label="\d on a d6', roll.text)) == 8


def test_a_form_folds_away_what_the_sheets_supply(workshop):
    workshop.campaign("ironkingdoms")
    page = workshop.client().get("/campaigns/ironkingdoms/act/rule/duel").text
    shown, _, folded = page.partition("More options")
    assert 'name="opponent"' in shown
    assert all(f'name="{side}.hp"' in folded for side in ("first", "second"))


def test_an_error_stands_beside_its_field_and_the_values_stay(master):
    typed = {"using": "mind", "difficulty": "0", "modifiers": "Rain=-1\nFog=-1"}
    page = submit(master, master.get(f"{QUEST}/act/rule/check"), "act", typed)
    assert page.status_code == 400
    assert re.search(r'id="act-difficulty-about">\s*<p class="fault">Difficulty must be', page.text)
    assert typed.items() <= form_in(page, "act")[1].items()


def test_a_form_sent_twice_rolls_once(master, quest):
    board, before = master.get(QUEST), quest.version
    first, second = (submit(master, board, "/do/work?project=Boiler") for _ in range(2))
    assert first.url == second.url
    assert quest.version == before + 1


def test_two_people_who_tap_the_same_board_roll_once(workshop, master, quest):
    otto = workshop.client("Otto")
    theirs, before = otto.get(QUEST), quest.version
    submit(master, master.get(QUEST), "/do/work?project=Boiler")
    late = submit(otto, theirs, "/do/work?project=Boiler")
    assert (late.status_code, quest.version) == (409, before + 1)
    assert submit(otto, late, "work").status_code == 200
    assert quest.version == before + 2


def test_a_stale_sheet_overwrites_nothing_and_keeps_what_was_typed(master, quest):
    form = master.get(f"{QUEST}/edit?kind=character&name=Greta")
    quest.set("Greta", {"body": 5})
    stale = submit(master, form, "edit", {"mind": "4", "skill.engineering": ""})
    assert stale.status_code == 409
    assert "Greta has changed" in stale.text
    assert quest.show("Greta").stats["mind"] == 3
    submit(master, stale, "edit")
    assert quest.show("Greta").stats == {"body": 5, "mind": 4, "soul": 2}


def test_real_dice_are_asked_for_and_then_the_added_ones(workshop):
    campaign, client = workshop.campaign("nwod"), workshop.client()
    before, form = campaign.version, client.get("/campaigns/nwod/act/rule/check")
    page = submit(client, form, "act", {"by": "", "pool": "3", ":by-hand": "yes"})
    assert "Roll 3d10" in page.text
    page = submit(client, page, "act", {":more": "10 8 2"})
    assert "Roll 1d10" in page.text
    assert campaign.version == before
    submit(client, page, "act", {":more": "9"})
    assert campaign.entry(before + 1).dice == [10, 8, 2, 9]


def test_a_player_taps_another_set_and_the_dice_stay(workshop):
    campaign = workshop.campaign("reign")
    rolled = campaign.roll("check", by="Zov", pool=4, master_die=True, dice="3,3,9,5")
    address = f"/campaigns/reign/log/{campaign.players.version}"
    assert ":choices" not in workshop.client("Mirra").get(address).text
    assert workshop.client("Mirra").post(address, data={":choices": "1"}).status_code == 403
    zov = workshop.client("Zov")
    submit(zov, zov.get(address), "choices", {":choices": "1"})
    chosen = campaign.entry(campaign.version)
    assert (rolled.height, chosen.height, chosen.dice) == (3, 9, rolled.dice)


def test_the_game_masters_deeds(master, quest):
    def manage(thing, deed, **values):
        page = master.get(f"{QUEST}/manage?{thing}")
        assert submit(master, page, deed, values).status_code == 200

    manage("kind=project&name=Powder+mill", "reveal")
    manage(BOILER, "hand", to="Greta")
    manage(BOILER, "rename", new_name="../A/B? #1")
    manage("kind=character&name=Otto", "retire")
    assert quest.players.show("../A/B? #1").owner == "Greta"
    assert "Powder mill" in quest.players.names("project")
    assert quest.names("character") == ["Greta"]
    manage("kind=character&name=Otto", "restore")
    submit(master, master.get(f"{QUEST}/do/turn"), "command", {"name": "Winter"})
    renaming = master.get(f"{QUEST}/do/rename?kind=campaign&name=It")
    submit(master, renaming, "command", {"new_name": "Hot Air"})
    status = quest.status()
    assert (status.name, status.turn_name, len(status.characters)) == ("Hot Air", "Winter", 2)


def test_a_saved_action_is_rolled_from_its_page(master, quest):
    quest.save_action("check", "Tinker", by="Greta", using="mind", difficulty=1)
    page = master.get(f"{QUEST}/show?kind=action&name=Tinker")
    assert "Check, by Greta" in submit(master, page, "/do/action_roll").text


def test_amend_undo_and_a_refused_undo(master, quest):
    rolled = quest.work("Boiler", dice="1,1,1,1,1,1,1")
    form = master.get(f"{QUEST}/do/amend?event={rolled.event}")
    asked = submit(master, form, "amend", {"modifiers": "Tools=+1", ":by-hand": "yes"})
    amended = submit(master, asked, "amend", {":more": "6"})
    assert quest.entry(quest.version).dice == [1] * 7 + [6]
    press(master, amended, "/do/undo")
    assert quest.entry(rolled.event + 1).state == "undone"
    assert "/do/undo" not in master.get(f"{QUEST}/log/2").text
    refused = master.post(f"{QUEST}/do/undo?event=2")
    assert refused.status_code == 403
    assert "later events depend on it" in refused.text


def test_a_project_has_a_deadline_advice_and_boons_to_word(master, quest):
    address = f"{QUEST}/show?{BOILER}&within=15"
    while "data-pending" in (page := master.get(address)).text:
        pass
    chance = quest.show("Boiler", within=15).forecasts[0].forecast.within
    assert f"<b>{chance:.1%}</b> within 15 actions" in page.text
    assert "Raise Mind to 3" in page.text
    submit(master, page, "edit", {"boon.2": "It whistles"})
    assert quest.show("Boiler").entries["boon.2"] == "It whistles"
    for nonsense in ("soon", "nan", "-1"):
        assert 'class="fault"' in master.get(f"{QUEST}/show?{BOILER}&within={nonsense}").text


def test_the_log_is_paged_and_searched(master, quest):
    def numbers(page):
        return [int(n) for n in re.findall(r'id="event-(\d+)"', page.text)]

    for _ in range(5):
        quest.roll("roll", expression="d6")
    latest = master.get(f"{QUEST}/log")
    earlier = master.get(next(link for link in links_in(latest) if "before=" in link))
    assert numbers(latest) + numbers(earlier) == list(range(quest.version, 0, -1))
    (rains,) = (entry.event for entry in quest.log().events if "rains" in entry.note)
    assert numbers(master.get(f"{QUEST}/log?search=RAINS+month&turn=")) == [rains]


def test_an_export_is_imported_and_a_cut_one_is_refused(workshop, master):
    export = master.get(f"{QUEST}/export").content
    cut = master.post("/import", files={"export": ("cut.json", export[:-50])})
    assert (cut.status_code, list(workshop.site.campaigns.files())) == (400, ["quest"])
    copy = master.post("/import", files={"export": ("quest.json", export)})
    assert master.get(f"{copy.url}/export").content == export


def test_a_damaged_file_is_named_and_spoils_no_other(workshop, master):
    (workshop.site.campaigns.folder / "broken.gearwright").write_text("not a campaign at all")
    home = master.get("/")
    assert "broken.gearwright is not a Gearwright campaign" in home.text
    assert "Blessed Steam" in home.text
    assert "broken" not in workshop.client("reader").get("/").text


def test_users_text_stays_text(master, quest):
    name = "<i x='\">&"
    quest.rename("", name, kind="campaign")
    for old in ("Otto", "Boiler"):
        quest.rename(old, name, kind="character" if old == "Otto" else "project")
    quest.work(name, note=name, modifiers=[f"{name}=1"])
    pages = {"/", QUEST, f"{QUEST}/act/rule/check", f"{QUEST}/links"}
    pages |= {link for link in links_in(master.get(QUEST)) if re.search("/(show|log|work)", link)}
    for address in pages:
        page = master.get(address)
        assert "&lt;i x" in page.text
        assert "<i x" not in page.text, address


def test_a_gunsmith_needs_nothing_that_is_folded_away(workshop):
    campaign, client = workshop.campaign("nwod"), workshop.client()
    campaign.add_character("Vera", {"composure": 2, "crafts": "3 (Gunsmithing)"})
    gun = {"by": "Vera", "item": "Carbine", "like": "musket", "size": "3", "assistants": "Jo=4"}
    form = client.get("/campaigns/nwod/act/rule/craft", params=gun)
    shown, _, folded = form.text.partition("More options")
    assert 'name="assistants"' in shown
    assert 'name="attribute"' in folded
    submit(client, form, "act", {":start": "yes"})
    assert campaign.show("Carbine", kind="project").owner == "Vera"
    work = client.get("/campaigns/nwod/do/work", params={"project": "Carbine"})
    assert 'name="willpower"' in work.text.partition("More options")[0]


def test_a_finished_project_has_no_form_to_roll_it(master, quest):
    page = master.get(f"{QUEST}/do/work?project=Flintlock")
    assert page.url.path == f"{QUEST}/show"


def test_work_with_a_hidden_target_is_filled_in_before_it_is_approved(workshop):
    workshop.campaign("forge").seat("Col").start("forge", "Anvil")
    assert "Fill in and approve" in workshop.client().get("/campaigns/forge").text
    assert workshop.client("Col").get("/campaigns/forge/do/approve?request=99").status_code < 500
