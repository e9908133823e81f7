"""A system file on the web's pages and in the API."""

from pathlib import Path

from gearwright.systems.files import starter

CLOCKS = starter("clocks").text


def test_a_project_goes_from_the_act_page_to_its_end(workshop):
    game = workshop.campaign("clocks")
    master, place = workshop.client(), "/campaigns/clocks"
    assert 'name="inputs.segments"' in master.get(f"{place}/act/rule/project").text
    sent = {"by": "Vey", "start": "Lamp", "inputs.segments": "3", ":start": ""}
    assert master.post(f"{place}/act/rule/project", data=sent).status_code == 200
    body = {"project": "Lamp", "inputs": {"extra": 1}, "dice": "6,1,1,1"}
    assert master.post(f"/api/v1{place}/work", json=body).json()["outcome"] == "done"
    assert game.show("Lamp").standing.target == 3


def test_the_calculators_follow_a_campaigns_file_for_those_who_may_know(workshop):
    workshop.campaign("forge")
    master, player = workshop.client(), workshop.client("Col")
    for tool in ("calculators", "lab"):
        address = f"/{tool}/own-forge/forge"
        assert master.get(address).status_code == 200
        assert player.get(address).status_code == 403
        assert workshop.client(None).get(address).status_code in (401, 403, 404)
    for page in ("rules", "act/rule/forge", "lab"):
        assert "Grade" not in player.get(f"/campaigns/forge/{page}").text
    assert "Grade" in master.get("/campaigns/forge/rules").text
    assert player.get("/api/v1/campaigns/forge/system").status_code == 403


def test_the_api_takes_a_files_text_and_never_its_path(workshop):
    Path("mine.toml").write_text(CLOCKS)
    master = workshop.client()
    for body in ({"system": "mine.toml"}, {"text": "mine.toml"}, {}):
        assert master.post("/api/v1/campaigns", json=body | {"name": "A"}).status_code in (400, 404)
    assert master.post("/new", data={"system": "mine.toml", "name": "A"}).status_code in (400, 404)
    assert not workshop.site.campaigns.files()
    slug = master.post("/api/v1/campaigns", json={"text": CLOCKS}).json()["campaign"]
    address, text = f"/api/v1/campaigns/{slug}/system", CLOCKS.replace("gain = 5", "gain = 6")
    assert master.post(address, json={"text": text, "preview": True}).json()["event"] is None
    assert master.get(address).json() == {"text": CLOCKS}
    assert master.post(address, json={"text": text}).json()["kind"] == "rules"
    assert master.get(address).json() == {"text": text}


def test_a_starter_is_forecast_without_a_campaign(workshop):
    body = {"inputs": {"action": 0, "segments": 4}}
    answer = workshop.client(None).post("/api/v1/systems/clocks/rules/project/odds", json=body)
    expected = starter("clocks").rule("project", body["inputs"]).odds()
    assert answer.json()["duration"]["mean"] == expected.duration.mean
