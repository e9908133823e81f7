"""Forms offer what the campaign holds, and their help is of some use."""

import re
from html import unescape

import pytest
from web_forms import form_in, submit, text_of

from gearwright.campaign.preparing import action_fields
from gearwright.core.fields import fields_of
from gearwright.core.form_layout import START, WITHIN, asks_in
from gearwright.systems import STARTERS, SYSTEMS, load
from gearwright.web.layouts import layouts_of

QUEST = "/campaigns/quest"
INVENTION, CRAFT = f"{QUEST}/act/rule/invention", f"{QUEST}/act/rule/craft"
FILLER = "a an the of in to for its it is this that so far with on and or by has at as one their"


def offered(page, name):
    found = re.findall(f'type="(?:radio|checkbox)" name="{name}"[^>]*value="([^"]+)"', page.text)
    return [unescape(value) for value in found]


def in_sight(page):
    """The names of the fields above a form's buttons."""
    above = page.text.partition("<main")[2].partition('<p class="actions">')[0]
    return list(dict.fromkeys(re.findall(r'name="([^":]+)"', above)))


def words(text):
    return {word.removesuffix("s") for word in re.findall(r"\w+", text.casefold())} - {""}


@pytest.mark.parametrize("name", [*SYSTEMS, *STARTERS])
def test_help_says_more_than_its_label_and_layouts_name_real_fields(new_campaign, name):
    system, campaign = load(name), new_campaign(name)
    fields = {rule: action_fields(system, rule) for rule in system.rules}
    fields |= {k: fields_of(k) for k in (*system.commands, system.project_turn) if k}
    fields |= {record: campaign.fields(kind) for kind, record in campaign.addable.items()}
    helps = [(field.label, field.help) for own in fields.values() for field in own]
    known = {START, WITHIN, *(field.name for own in fields.values() for field in own)}
    for layout in layouts_of(system):
        own = {field.name: field for field in fields[layout.of]}
        for ask in asks_in((*layout.first, *layout.folds)):
            # Several rules can share a fold, though one of them lacks a field of it.
            assert ask.name in known
            if ask.name in own:
                helps.append((ask.label or own[ask.name].label, ask.help or own[ask.name].help))
    assert [one for one in helps if len(words(one[1]) - words(f"{one[0]} {FILLER}")) < 3] == []


@pytest.mark.parametrize("name", [*SYSTEMS, "forge"])
def test_a_players_help_says_nothing_of_what_can_be_hidden(workshop, name):
    campaign = workshop.campaign(name)
    player = workshop.client(campaign.players.names("character")[0], own_dice=True)
    paths = [f"act/rule/{rule.command}" for rule in campaign.system.rules]
    paths += [f"do/work?project={one}" for one in campaign.players.names("project")[-1:]]
    for path in paths:
        page = player.get(f"/campaigns/{name}/{path}")
        helps = " ".join(re.findall(r'(?s)<div class="about".*?</div>', page.text))
        assert helps, path
        assert not re.search("(?i)hidden|hide|secret|reveal", helps), path


def test_the_game_master_is_still_told_how_to_hide_a_modifier(workshop):
    workshop.campaign()
    assert "hidden hides its name" in workshop.client().get(INVENTION).text


def test_stats_and_traits_are_offered_from_the_sheet_as_its_reader_knows_it(workshop):
    workshop.campaign()
    page = workshop.client().get(INVENTION, params={"by": "Otto"})
    assert offered(page, "using") == ["body", "mind", "soul", "engineering"]
    assert form_in(page, "act")[1]["using"] == ["mind", "engineering"]
    assert offered(page, "without") == ["Dwarf-taught"]
    own = workshop.client("Otto").get(INVENTION)
    assert offered(own, "without") == offered(own, "traits") == []


def test_a_secret_design_or_stock_is_offered_to_the_game_master_alone(workshop):
    campaign = workshop.campaign()
    campaign.add("design", "Death ray", {"difficulty": 5}, secret=True)
    campaign.add_stock("Warpstone", 3, secret=True)
    master, player = workshop.client().get(CRAFT), workshop.client("Greta").get(CRAFT)
    assert offered(master, "item") == ["Flintlock", "Death ray"]
    assert "Warpstone (3 held)" in master.text
    assert offered(player, "item") == ["Flintlock"]
    assert offered(player, "needs") == ["Flintlock", "Flintlock prototype"]
    assert not re.search("Warpstone|Death ray", player.text)


@pytest.mark.parametrize("using", ["body,soul", "Body + soul", ["body", "soul"]])
def test_an_address_ticks_its_own_stats_and_not_the_usual_ones(workshop, using):
    workshop.campaign()
    page = workshop.client().get(CRAFT, params={"using": using, "item": "flintlock"})
    values = form_in(page, "act")[1]
    assert (values["using"], values["item"]) == (["body", "soul"], "Flintlock")


def test_an_address_with_a_difficulty_chooses_no_design(workshop):
    workshop.campaign()
    assert form_in(workshop.client().get(f"{CRAFT}?difficulty=3"), "act")[1]["item"] == ""


def test_a_choice_and_a_typed_name_are_refused_together_and_both_kept(workshop):
    campaign, master = workshop.campaign(), workshop.client()
    new = {"item:other": "Lantern", "difficulty": "1", "seed": "1"}
    refused = submit(master, master.get(CRAFT), "act", new)
    assert "'Flintlock' is chosen and 'Lantern' is typed" in text_of(refused)
    submit(master, refused, "act", {"item": ""})
    assert "Lantern" in campaign.names("design")


def test_a_start_pays_the_costs_that_are_picked_and_its_button_shows_them(workshop):
    campaign, master = workshop.campaign(), workshop.client()
    asked = {"start": "Pump", "tier": 1, "difficulty": 2, "cost:name": "Iron", "cost:value": 4}
    page = master.get(INVENTION, params=asked | {"needs": "Flintlock"})
    assert re.search(r'Start the project<span id="price".*>4 Iron<', page.text)
    submit(master, page, "act", {":start": "roll"})
    pump = campaign.show("Pump")
    assert (pump.terms.entries(), campaign.thing("Iron").record.amount) == (
        {"cost.Iron": "4", "needs": "Flintlock"},
        26,
    )
    assert campaign.entry(campaign.version).kind == "work"
    edit = master.get(f"{QUEST}/edit?kind=project&name=Pump&costs=yes")
    assert '<input type="hidden" name="needs" value="">' in edit.text
    submit(master, edit, "edit", {"needs": ""})
    assert campaign.show("Pump").terms.needs == ()


@pytest.mark.parametrize(
    ("system", "rule", "design"), [("nwod", "craft", "item"), ("reign", "build", "design")]
)
def test_a_project_is_named_after_its_design_as_often_as_it_is_built(
    workshop, system, rule, design
):
    campaign, master = workshop.campaign(system), workshop.client()
    before, name = len(campaign.names("project")), campaign.names("design")[0]
    for _ in range(2):
        page = master.get(f"/campaigns/{system}/act/rule/{rule}")
        submit(
            master,
            page,
            "act",
            {design: name, "speciality": "Engines" * (rule == "craft"), ":start": "yes"},
        )
    assert [one.rstrip(" 23") for one in campaign.names("project")[before:]] == [name, name]


def test_approving_a_start_asks_for_the_work_and_not_for_a_pool_or_dice(workshop):
    workshop.campaign()
    player = workshop.client("Greta")
    submit(player, player.get(INVENTION), "act", {"start": "Rifle", ":start": "yes"})
    page = workshop.client().get(f"{QUEST}/do/approve?request=1")
    assert in_sight(page) == ["using", "difficulty", "tier", "like", "note"]
    assert 'name="dice"' not in page.text


def test_the_work_form_leads_with_modifiers_and_says_when_it_must_wait(workshop):
    workshop.campaign()
    own, other = (
        workshop.client(who).get(f"{QUEST}/do/work?project=Boiler") for who in ("Otto", "Greta")
    )
    assert in_sight(own)[0] == "modifiers"
    assert "needs approval" in own.text
    assert "This will wait" not in own.text
    assert "This will wait for Otto or the game master" in other.text


def test_a_system_files_own_inputs_come_before_what_the_sheet_gives(workshop):
    workshop.campaign("clocks")
    page = workshop.client().get("/campaigns/clocks/act/rule/project")
    shown = [name for name in in_sight(page) if name not in ("by", "secret")]
    assert shown == ["start", "within", "inputs.segments", "inputs.extra"]
    assert "from 1 to 24" in page.text


def test_solve_asks_for_its_deadline_first(workshop):
    page = workshop.client().get("/lab/nwod/craft?lab.ask=solve")
    assert in_sight(page)[:3] == ["lab.ask", "due", "within"]
    asked = "/lab/quest/invention?lab.ask=solve"
    assert "First give a deadline" in workshop.client().get(asked).text
    assert "within 10 actions 80% of the time" in workshop.client().get(f"{asked}&within=10").text


def test_a_calculator_and_a_duel_ask_for_real_dice_as_any_roll_does(workshop):
    campaign, master = workshop.campaign("ironkingdoms"), workshop.client()
    page = master.get("/calculators/nwod/check", params={"pool": 2, ":by-hand": "yes"})
    for asked, faces in (("2d10", "0 3"), ("1d10", "8")):
        assert f'for="more">Roll {asked}' in page.text
        address, values = form_in(page, "wanted")
        page = master.get(address, params=values | {":more": faces})
    assert "2 successes" in page.text

    campaign.start("duel", "Trial", by="Renald", opponent="Sherron")
    page = master.get("/campaigns/ironkingdoms/builders/duel?name=Trial")
    page = submit(master, page, "step", {":by-hand": "yes"})
    while asked := re.search(r'for="more">Roll (\d+)d20', page.text):
        page = submit(master, page, "step", {":more": "11 " * int(asked[1])})
    assert set(campaign.entry(campaign.version).dice) == {11}
