import re

import pytest
from pydantic import TypeAdapter

from gearwright.core.fields import fields_of
from gearwright.engine import DiceRule
from gearwright.systems import SYSTEMS, load
from gearwright.web.api import answers

API = "/api/v1"
QUEST = f"{API}/campaigns/quest"


@pytest.fixture
def api(workshop):
    client = workshop.client(None)
    client.headers["authorization"] = f"Bearer {workshop.token('master')}"
    return client


def as_documented(response, model):
    assert response.status_code == 200, response.text
    TypeAdapter(model).validate_json(response.content, strict=True)
    return response.json()


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_rule_is_documented_and_answers_as_the_library_does(workshop, system):
    client = workshop.client(None)
    paths = client.get(f"{API}/openapi.json").json()["paths"]
    for rule in load(system).rules:
        path, inputs = f"{API}/systems/{system}/rules/{rule.command}", rule.examples[0]
        body = paths[f"{path}/roll"]["post"]["requestBody"]["content"]["application/json"]
        documented = body["schema"]["properties"]["inputs"]["properties"]
        assert list(documented) == [field.name for field in fields_of(rule)]
        dice = issubclass(rule, DiceRule)
        assert (f"{path}/odds" in paths) == dice
        sent = {"inputs": inputs} | ({"seed": 7} if dice else {})
        rolled = as_documented(client.post(f"{path}/roll", json=sent), answers.Result)
        own = rule(**inputs).roll(seed=7) if dice else rule(**inputs).result()
        assert (rolled["verdict"], rolled["dice"]) == (own.verdict, own.dice)
        if dice:
            odds = client.post(f"{path}/odds", json={"inputs": inputs})
            assert as_documented(odds, answers.Forecast)["odds"] == rule(**inputs).odds().odds


def test_the_document_is_sound(api):
    document = api.get(f"{API}/openapi.json").json()
    operations = [(path, one) for path, all in document["paths"].items() for one in all.values()]
    assert len({one["operationId"] for _, one in operations}) == len(operations)
    for path, operation in operations:
        named = {p["name"] for p in operation.get("parameters", ()) if p["in"] == "path"}
        assert named == set(re.findall(r"{(\w+)}", path)), path
        assert set(operation["responses"]) == {"200", "4XX", "503"}
    assert api.get("/docs").status_code == 404


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("as_player", [False, True])
def test_reading_a_campaign(workshop, api, system, as_player):
    campaign, base = workshop.campaign(system), f"{API}/campaigns/{system}"
    view, api.params = campaign.players if as_player else campaign, {"as_player": as_player}
    status = as_documented(api.get(base), answers.Status)
    assert [card["name"] for card in status["characters"]] == view.names("character")
    assert len(as_documented(api.get(f"{base}/log"), answers.Log)["events"]) == view.version
    as_documented(api.get(f"{base}/rules"), answers.Handout)
    for name in view.names("project"):
        as_documented(api.get(f"{base}/show", params={"name": name}), answers.Card)
        as_documented(api.get(f"{base}/advice", params={"project": name}), answers.ProjectAdvice)


def test_a_whole_game(api):
    def post(path, **body):
        return as_documented(api.post(f"{QUEST}/{path}", json=body), answers.Entry)

    made = api.post(f"{API}/campaigns", json={"system": "quest", "name": "Quest"})
    assert as_documented(made, answers.Listing)["campaign"] == "quest"
    for name in ("Ada", "Bo"):
        post("add", kind="character", name=name, stats={"mind": 2})
    post("set", name="Ada", values={"skill.engineering": 1})
    inputs = {"using": ["mind", "engineering"], "difficulty": 1, "tier": 2}
    odds = api.post(f"{QUEST}/rules/invention/odds", json={"by": "Ada", "inputs": inputs})
    assert odds.json()["duration"]["unit"] == "actions"
    post("rules/invention/start", name="Pump", by="Ada", secret=True, inputs=inputs)
    worked = post("work", project="Pump", dice=[5, 6, 1])
    amended = post("amend", event=worked["event"], dice=[6], inputs={"modifiers": ["Luck=+1"]})
    assert (worked["progress"], amended["progress"]) == (2, 3)
    assert post("undo")["corrects"] == amended["event"]
    post("reveal", name="Pump")
    post("hand", name="Pump", to="Bo")
    post("rename", name="Pump", new_name="Bellows")
    post("retire", name="Ada")
    post("restore", name="Ada")
    post("commands/award", by="Bo", inputs={"stat": "mind"})
    assert post("turn", name="Spring")["turn"] == 1
    assert post("rules/roll/roll", inputs={"expression": "2d6"}, dice=[3, 4])["total"] == 7
    copy = api.post(f"{API}/import", content=api.get(f"{QUEST}/export").content).json()
    shown = api.get(f"{API}/campaigns/{copy['campaign']}/show?name=bellows&as_player=true").json()
    assert (shown["owner"], shown["progress"], shown["target"]) == ("Bo", 2, None)


def test_a_link_is_made_and_revoked(workshop, api):
    workshop.campaign()
    link = as_documented(api.post(f"{QUEST}/links", json={"character": "otto"}), answers.Link)
    bearer = {"authorization": f"Bearer {link['address'].rpartition('/')[2]}"}
    assert (
        api.post(f"{QUEST}/work", json={"project": "Boiler"}, headers=bearer).json()["by"] == "Otto"
    )
    api.delete(f"{QUEST}/links?character=Otto")
    assert api.get(QUEST, headers=bearer).status_code == 401


def test_a_repeated_key_acts_once_and_an_old_version_not_at_all(workshop, api):
    campaign = workshop.campaign()
    before, body = (
        campaign.version,
        {"project": "Boiler", "version": campaign.show("Boiler").version},
    )
    first, second = (
        api.post(f"{QUEST}/work", json=body, headers={"idempotency-key": "a"}) for _ in range(2)
    )
    assert first.json() == second.json()
    assert api.post(f"{QUEST}/work", json=body).status_code == 409
    assert campaign.version == before + 1


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"inputs": {"pool": 3, "difficulty": 0}}, "difficulty"),
        ({"inputs": {"pool": 10**30, "difficulty": 1}}, "pool"),
        ({"inputs": {"pool": 3, "difficulty": 1}, "dice": [1]}, "dice"),
        ({"inputs": {"pool": 3, "difficulty": 1, "ask": True}}, "ask"),
        ({"inputs": {"pool": 3, "difficulty": 1, "House-Rules": "ours.toml"}}, "House-Rules"),
        ({"inputs": {"pool": 3, "difficulty": 1}, "house_rules": "ours.toml"}, "house_rules"),
        ({"pool": 3}, "pool"),
    ],
)
def test_bad_input_names_its_field_and_no_file_is_read(workshop, api, tmp_path, body, field):
    workshop.campaign()
    (tmp_path / "ours.toml").write_text("")
    for base in (QUEST, f"{API}/systems/quest"):
        refused = api.post(f"{base}/rules/check/roll", json=body)
        assert refused.status_code == 400
        assert answers.Refusal(**refused.json()).problems[0].field == field


@pytest.mark.parametrize(
    "content",
    [b"{", b"\xff", b"[" * 50_000, b'{"name": "\\ud800"}', b'{"\\ud800": 1}', b'{"note": NaN}'],
    ids=range(6),
)
def test_broken_json_is_refused(workshop, api, content):
    workshop.campaign()
    sent = {"content": content, "headers": {"content-type": "application/json"}}
    for path in ("retire", "add", "rules/check/roll"):
        refused = api.post(f"{QUEST}/{path}", **sent)
        assert refused.status_code in (400, 404)
        assert refused.json()["problems"]
