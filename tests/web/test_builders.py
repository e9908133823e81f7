import re

import pytest
from web_forms import form_in, links_in, submit, text_of

from gearwright import ironkingdoms

REIGN = "/campaigns/reign/builders"
IRON = "/campaigns/ironkingdoms/builders"
AFFAIR = f"{IRON}/duel?name=An+affair+of+honour"


def dials(page):
    return re.findall(r"<dd>(.*?)</dd>", page.text)


def link(page, holding):
    return next(address for address in links_in(page) if holding in address)


def test_a_clockwork_adds_up_under_the_campaigns_costs_and_is_saved_once(workshop):
    campaign, zov = workshop.campaign("reign"), workshop.client("Zov")
    options = "clockwork?movement=15&armor=2&size=small"
    assert dials(zov.get(f"/builders/{options}")) == [str(1 + 3 + 4 + 3), "2"]
    campaign.use_house_rules({"tables": {"options": {"armor": 10}}})
    page = zov.get(f"{REIGN}/{options}&pool=8%2BMD")
    assert dials(page) == [str(1 + 3 + 20 + 3), "3"]
    assert "Usually" in page.text
    assert "Give the design a name" in submit(zov, page, "saving").text
    before = campaign.version
    assert [submit(zov, page, "saving", {"save": "Crab"}).status_code for _ in "12"] == [200, 200]
    assert campaign.version == before + 1
    campaign.approve(1)
    assert (campaign.show("Crab").complexity, campaign.show("Crab").owner) == (27, "Zov")
    assert dials(zov.get(link(zov.get(f"{REIGN}/clockwork"), "armor=2")))[0] == "27"


def test_a_reader_saves_nothing_and_sees_no_secret_design(workshop):
    workshop.campaign("reign")
    master, reader = workshop.client(), workshop.client("reader")
    page = master.get(f"{REIGN}/clockwork?armor=3")
    submit(master, page, "saving", {"save": "Assassin", "secret": "yes"})
    assert "Assassin" in master.get(f"{REIGN}/clockwork").text
    assert not re.search('Assassin|id="saving"', reader.get(f"{REIGN}/clockwork").text)
    assert submit(reader, page, "saving", {"save": "Mine"}).status_code == 403
    assert master.get(f"{REIGN}/matrix").status_code == 404


def test_a_campaigns_calculators_bring_its_house_rules_along(workshop):
    house = {"rulings": {"half": "down"}, "tables": {"success_on": 4}}
    workshop.campaign().use_house_rules(house)
    reader = workshop.client("reader")
    address = link(reader.get("/campaigns/quest/builders"), "/check")
    assert "ruling.half=down" in address
    assert "Succeeds 50.0%" in reader.get(f"{address}&pool=1&difficulty=1").text


def test_a_matrix_keeps_its_total_running_past_the_limit_but_is_not_saved(workshop):
    campaign, master = workshop.campaign("ironkingdoms"), workshop.client()
    plates = "fit.Timer=2&fit.Identifier=1&price.Identifier=350"
    crowded = master.get(f"{IRON}/matrix?{plates}")
    assert dials(crowded) == ["2", "+0", "410"]
    assert "Take off 1" in crowded.text
    assert submit(master, crowded, "saving", {"save": "Nose"}).status_code == 403
    submit(master, master.get(f"{IRON}/matrix?count=2&{plates}"), "saving", {"save": "Nose"})
    assert campaign.show("Nose").cost == 2410
    assert dials(master.get(link(master.get(f"{IRON}/matrix"), "Timer")))[2] == "2,410"
    assert master.get(f"{IRON}/matrix?fit.Timer=999999999").status_code == 400


def test_armour_starts_from_a_sheet_and_goes_back_onto_it_unless_stale(workshop):
    campaign, master = workshop.campaign("ironkingdoms"), workshop.client()
    start = link(master.get(f"{IRON}/armour"), "Renald")
    before = campaign.show("Renald")
    assert dials(master.get(start)) == [str(ac) for ac in before.ac_against.values()]
    page = master.get(f"{start}&shield=2&flanked=yes")
    assert submit(master, page, "saving").status_code == 200
    raised = {attack: ac + 2 for attack, ac in before.ac_against.items()}
    assert campaign.show("Renald").ac_against == raised
    assert submit(master, master.get(f"{start}&shield=5"), "saving").status_code == 409
    assert submit(workshop.client("Renald"), page, "saving").status_code == 403
    assert "Sherron" not in workshop.client("Renald").get(f"{IRON}/armour").text


@pytest.mark.parametrize("seed", [1, 2])
def test_a_duel_is_stepped_to_its_end_by_its_address(workshop, seed):
    anyone = workshop.client(None)
    page = anyone.get("/builders/duel")
    address, values = form_in(page, "inputs")
    sides = {name: text for name, text in values.items() if text}
    example = ironkingdoms.Duel(**ironkingdoms.Duel.examples[0])
    assert f"Challenger wins {example.odds().chance:.1%}" in page.text
    page, wounds = anyone.get(address, params=sides | {"seed": seed, "steps": 1}), []
    assert "Opponent yields" in anyone.get(address + link(page, "yields=second")).text
    while 'id="onward"' in page.text:
        page = anyone.get(address + link(page, "steps="))
        wounds.append([int(hp) for hp in re.findall(r"<p>(-?\d+) of \d+ hp", page.text)])
    assert min(wounds[-1]) <= 0
    assert all(list(side) == sorted(side, reverse=True) for side in zip(*wounds, strict=True))
    assert anyone.get(address, params=sides | {"steps": 10**6}).status_code == 400


def test_a_campaigns_duel_is_started_and_fought_to_its_end(workshop):
    campaign, master = workshop.campaign("ironkingdoms"), workshop.client()
    page = master.get(f"{IRON}/duel?by=Sherron&opponent=Renald&judged=yes")
    assert campaign.odds("duel", by="Sherron", opponent="Renald", judged=True).answer in page.text
    first = page = submit(master, page, "saving")
    while 'id="step"' in page.text:
        page = submit(master, page, "step")
    assert campaign.show("Sherron against Renald").outcome
    assert submit(master, first, "step", {":request": "late"}).status_code == 409


def test_a_duellist_sees_no_secret_and_yields_only_for_themselves(workshop):
    campaign, renald = workshop.campaign("ironkingdoms"), workshop.client("Renald")
    page = renald.get(AFFAIR)
    assert "deceived" in workshop.client().get(AFFAIR).text
    assert not re.search("deceived|Sherron yields|The odds|real dice", text_of(page))
    assert "wins" not in renald.get(f"{IRON}/duel?opponent=Sherron").text
    assert "Waiting for Sherron" in submit(renald, page, "step", {"yields": "Sherron"}).text
    assert submit(renald, page, "step", {"dice": "20,1,1,20"}).status_code == 403
    submit(renald, page, "step", {"yields": "Renald"})
    assert campaign.show("An affair of honour").outcome == "first_yields"
