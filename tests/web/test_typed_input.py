"""What was typed is used, or refused by name."""

import re

import pytest

from gearwright import BadInput
from gearwright.cli import main
from tests.web_forms import form_in, submit, text_of

QUEST, NWOD = "/campaigns/quest", "/campaigns/nwod"
RIFLE = {"start": "Rifle", "by": "Greta", "pool": "3", "tier": "2", "difficulty": "2"}


@pytest.fixture
def quest(workshop):
    return workshop.campaign("quest")


@pytest.fixture
def master(workshop):
    return workshop.client()


def act(client, address, values):
    return submit(client, client.get(address), "act", values)


def invent(client, values):
    return act(client, f"{QUEST}/act/rule/invention", RIFLE | values)


def test_rolling_it_all_at_once_keeps_the_name(quest, master):
    invent(master, {"seed": "1"})
    assert "Rifle" in quest.names("project")
    assert "Invention" not in quest.names("project")


def test_asking_which_dice_to_roll_keeps_the_name(quest, master):
    asked = invent(master, {":by-hand": "yes"})
    submit(master, asked, "act", {":more": "6 6 1"})
    assert quest.show("Rifle", kind="project").standing.progress == 1


@pytest.mark.parametrize(
    ("system", "rule", "values"),
    [
        ("nwod", "craft", {"tier": "reproduction", "complexity": "simple", "size": "1"}),
        ("reign", "build", {"complexity": "40", "familiarity": "first", "pool": "2"}),
    ],
)
def test_every_system_keeps_that_name(workshop, master, system, rule, values):
    campaign = workshop.campaign(system)
    values = values | {"start": "Rifle", "speciality": "Gunsmithing" * (system == "nwod")}
    page = act(master, f"/campaigns/{system}/act/rule/{rule}", values | {":by-hand": "yes"})
    count = int(re.search(r"Roll (\d+)d10", page.text)[1])
    submit(master, page, "act", {":more": "8 " * count})
    assert "Rifle" in campaign.names("project")


def test_typed_dice_are_the_first_roll_of_a_project_or_nothing_starts(quest, master):
    before = quest.version
    assert invent(master, {":start": "yes", "dice": "6 6 7"}).status_code == 400
    asked = invent(master, {":start": "yes", "dice": "6 6"})
    assert quest.version == before
    assert re.search(r'name=":start"[^>]*>Use these dice', asked.text)
    submit(master, asked, "act", {":start": "yes", ":more": "1"})
    assert [event.kind for event in quest.log(last=2).events] == ["start", "work"]
    assert quest.show("Rifle", kind="project").standing.progress == 1


def test_a_start_that_must_wait_takes_no_dice(workshop, quest):
    player, before = workshop.client("Greta", own_dice=True), quest.version
    values = {"start": "Rifle", ":start": "yes", "dice": "6 6 6"}
    assert "waits as a request" in act(player, f"{QUEST}/act/rule/invention", values).text
    assert quest.version == before


def test_like_meets_no_example_on_an_act_form(quest, master):
    _, values = form_in(master.get(f"{QUEST}/act/rule/invention"), "act")
    assert [name for name, value in values.items() if value] == [":request", "by", "using"]
    invent(master, {":start": "yes", "tier": "", "like": "Steam tank"})
    tank = quest.rule("invention", pool=3, difficulty=2, like="Steam tank")
    assert quest.show("Rifle", kind="project").standing.target == tank.total


@pytest.mark.parametrize("address", ["/add/character", "/edit?kind=character&name=Greta"])
@pytest.mark.parametrize(
    ("names", "values", "said"),
    [
        (["Smithing"], [""], "has no value"),
        ([""], ["4"], "has no name"),
        (["Smithing", "smithing"], ["4", "5"], "is given twice"),
    ],
)
def test_half_a_row_is_refused_and_kept(quest, master, address, names, values, said):
    page, before = master.get(QUEST + address), quest.version
    action, blank = form_in(page, address.partition("?")[0])
    table = next(name for name in blank if name.endswith(":name")).removesuffix(":name")
    row = {f"{table}:name": names, f"{table}:value": values}
    refused = master.post(action, data=blank | row | ({"name": "Ida"} if "name" in blank else {}))
    assert (refused.status_code, quest.version) == (400, before)
    assert said in refused.text
    assert f'name="{table}:name" value="{names[-1]}"' in refused.text


def test_a_field_that_nothing_reads_is_refused(quest, master):
    before = quest.version
    refused = act(master, f"{QUEST}/act/rule/roll", {"expression": "d6", "colour": "red"})
    assert (refused.status_code, quest.version) == (400, before)
    assert "'colour' is filled in" in text_of(refused)


def test_the_example_game_takes_the_typed_name(workshop, master):
    assert (
        "Our game"
        in submit(master, master.get("/"), "new", {"name": "Our game", "example": "y"}).text
    )


def test_forms_offer_the_sheets_specialities(workshop, master):
    nwod = workshop.campaign("nwod")
    nwod.add_character("Ida", {"crafts": "2 (Saddles, Locks)", "science": "1 (Optics)"})
    page = master.get(f"{NWOD}/act/rule/craft?by=Ida").text

    def offered(name):
        return re.findall(f'name="{name}" value="([^"]+)"', page)

    assert (offered("speciality"), offered("science_speciality")) == (
        ["Saddles", "Locks"],
        ["Optics"],
    )


@pytest.mark.parametrize(
    "typed", ["Otto, Mina, the Elder", 'Otto; "Mina, the Elder"', ["Otto", "Mina, the Elder"]]
)
def test_assistants_are_listed_in_one_way(workshop, master, typed):
    nwod = workshop.campaign("nwod", example=False)
    for name in ("Ada", "Otto", "Mina, the Elder"):
        nwod.add_character(name, {"crafts": "3 (Locks)", "composure": 2, "intelligence": 2})
    work = {"by": "Ada", "tier": "reproduction", "complexity": "simple", "size": 1}
    text = typed if isinstance(typed, str) else "\n".join(typed)
    act(master, f"{NWOD}/act/rule/craft", work | {"start": "A", ":start": "y", "assistants": text})
    nwod.start("craft", "B", assistants=typed, **work)
    nwod.start("craft", "C", **work)
    nwod.set("C", {"assistants": typed})
    for name in "ABC":
        assert nwod.show(name, kind="project").entries["assistants"] == 'Otto, "Mina, the Elder"'
    assert len(nwod.rule("craft", assistants=typed, **work).assistants) == 2


def test_a_trait_with_a_comma_is_one_of_a_list(quest):
    quest.add_character("Ida", {"mind": 5, "trait.Slow, sure": "-1", "trait.Lame": "-2"})
    check = {"by": "Ida", "using": "mind", "difficulty": 1}
    assert len(quest.rule("check", **check).modifiers) == 2
    assert not quest.rule("check", without="Slow, sure, Lame", **check).modifiers


def test_a_stored_list_of_modifiers_keeps_what_is_hidden(quest):
    quest.set("Boiler", {"modifiers": "Curse=-1, hidden, Rain, heavy=-2"})
    stored = quest.thing("Boiler", "project").record.modifiers
    assert [str(one) for one in stored] == ["Curse=-1 hidden", "Rain, heavy=-2"]
    with pytest.raises(BadInput, match="changes nothing"):
        quest.set("Boiler", {"modifiers": quest.show("Boiler").entries["modifiers"]})


def save_rules(client, values, **more):
    address, blank = form_in(client.get(f"{QUEST}/house-rules"), "settings")
    return client.post(address, data=blank | values | {"use": "yes"}, **more)


def test_one_save_keeps_both_panels_of_the_house_rules(quest, master):
    save_rules(master, {"ruling.leftover": "carried", "house_rules": "[tables]\nsuccess_on = 4"})
    assert (quest.rulebook.tables.success_on, quest.rulebook.rulings["leftover"]) == (4, "carried")
    save_rules(master, {"ruling.leftover": ""})
    assert quest.rulebook.tables.success_on == 4
    assert quest.rulebook.rulings["leftover"] != "carried"


def test_an_emptied_box_or_two_files_change_no_house_rule(quest, master):
    save_rules(master, {"house_rules": "[tables]\nsuccess_on = 4"})
    assert "was empty" in save_rules(master, {"house_rules": " "}).text
    files = {"upload": ("ours.toml", "[tables]\nsuccess_on = 3")}
    assert "chose a file too" in save_rules(master, {"house_rules": "[tables]"}, files=files).text
    assert quest.rulebook.tables.success_on == 4


CHECK = {"pool": 3, "difficulty": 1}


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("campaigns/reign/log?lst=3", None, "lst"),
        ("campaigns/reign/log?last=3&last=4", None, "last"),
        ("campaigns/reign/turn?note=Hello", {}, "note"),
        ("campaigns/reign/turn", '{"note": "a", "note": "b"}', "note"),
        ("campaigns/reign/rules/design/roll", {"seed": 1}, "seed"),
        ("campaigns/reign/rules/design/roll", {"note": "Hello"}, "note"),
        (
            "campaigns/reign/rules/roll/roll",
            {"inputs": {"expression": "d6"}, "seed": 1, "choices": [0]},
            "choices",
        ),
        (
            "campaigns/reign/rules/check/roll",
            {"inputs": {"pool": 3, "modifier": "1", "modifiers": ["2"]}},
            "modifiers",
        ),
        ("systems/quest/rules/check/roll", {"inputs": CHECK, "choices": [0]}, "choices"),
        ("systems/quest/rules/check/roll", {"inputs": CHECK | {"Pool": 4}}, "pool"),
        ("systems/quest/rules/check/odds?within=3", {"inputs": CHECK}, "within"),
        ("systems/reign/rules/design/roll", {"choices": [0]}, "choices"),
    ],
)
def test_the_api_refuses_what_it_would_ignore(workshop, master, path, body, field):
    before = (reign := workshop.campaign("reign")).version
    sent = {"content": body} if isinstance(body, str) else {"json": body}
    method, kind = "GET" if body is None else "POST", {"content-type": "application/json"}
    answer = master.request(method, f"/api/v1/{path}", headers=kind, **sent)
    assert (answer.status_code, answer.json()["problems"][0]["field"]) == (400, field)
    assert reign.version == before


def test_a_question_takes_no_note(workshop):
    for system in ("quest", "atwc", "nwod", "reign", "ironkingdoms"):
        campaign = workshop.campaign(system)
        for question in (one for one in campaign.system.commands if not one.writes):
            with pytest.raises(BadInput, match="Leave out `note`"):
                campaign.command(question.command, note="Hello", **question.examples[0])
            return
    pytest.fail("No system has a question.")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("quest check --pool 3 --difficulty 1 --odds --note Hi", "leave out --note"),
        ("quest check --pool 3 --difficulty 1 --odds --secret", "leave out --secret"),
        ("quest check --pool 3 --difficulty 1 --pool=4", "--pool is given twice"),
        ("quest check --pool 3 --difficulty 1 --ruling half=up --ruling half=down", "twice"),
        (
            "quest invention --by Greta --pool 3 --tier 1 --difficulty 1 --start A --item B",
            "--item",
        ),
        ("reign check --pool 3", "uses the quest rules"),
        ("set Greta mind=3 Mind=4", "'Mind' is given twice"),
        ("character add Ida --stat mind=3 --stat mind=4", "'mind' is given twice"),
    ],
)
def test_the_command_line_refuses_what_it_would_ignore(quest, capsys, line, said):
    before = quest.version
    assert main([*line.split(), "--campaign", str(quest.path)]) == 2
    assert said in capsys.readouterr().err
    assert quest.version == before
