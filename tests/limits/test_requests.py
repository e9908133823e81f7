"""The web table's limits. Those on a player's request, on rate and on streams are with access."""

import pytest
from starlette.testclient import TestClient

from gearwright import Campaign
from gearwright.web import guard, submitted
from gearwright.web.api.commands import LONGEST_PAGE
from gearwright.web.app import create_app
from gearwright.web.pages import plans
from gearwright.web.site import Site


@pytest.fixture
def master(tmp_path):
    site = Site(tmp_path)
    Campaign.create(site.campaigns.folder / "steam.gearwright", system="quest").close()
    client = TestClient(create_app(site), base_url="http://127.0.0.1")
    client.get(f"/join/{site.links.game_master}", follow_redirects=False)
    return client


def test_the_game_master_may_send_more_than_a_player(master):
    def turn(size):
        path, headers = "/api/v1/campaigns/steam/turn", {"content-type": "application/json"}
        return master.post(path, content=b"{}".ljust(size), headers=headers)

    assert turn(2 * guard.BODY_BYTES).is_success
    refused = turn(guard.GAME_MASTER_BODY_BYTES + 1)
    assert refused.status_code == 413
    assert "limit of 64 MB" in refused.text


def test_a_page_of_the_log(master):
    path = "/api/v1/campaigns/steam/log"
    assert master.get(path, params={"last": LONGEST_PAGE}).is_success
    refused = master.get(path, params={"last": 10**9})
    assert refused.status_code == 400
    assert "last" in refused.text
    assert str(LONGEST_PAGE) in refused.text


def test_fields_in_a_form_and_lines_in_a_plan(master):
    def pasted(lines, spare=0):
        fields = {"plan": "[X] Rest\n" * lines} | {f"spare{n}": "1" for n in range(spare)}
        return master.post("/campaigns/steam/plan", data=fields)

    assert pasted(plans.MOST_LINES, submitted.MOST_FIELDS - 1).is_success
    assert f"limit of {plans.MOST_LINES} lines" in pasted(3 * plans.MOST_LINES).text
    refused = pasted(1, 10 * submitted.MOST_FIELDS)
    assert refused.status_code == 400
    assert str(submitted.MOST_FIELDS) in refused.text


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("/campaigns/{campaign}/log.csv", None),
        ("/campaigns/{campaign}/tables/{kind}.csv", None),
        ("/campaigns/{campaign}/pages.zip", None),
        (
            "/systems/{system}/rules/{rule}/sweep",
            {"inputs": {"difficulty": 2}, "over": {"pool": "1..2"}},
        ),
    ],
)
def test_a_route_that_gives_a_file_documents_it_and_its_refusals(master, route, body):
    method, names = "post" if body else "get", {"campaign": "steam", "kind": "character"}
    path = "/api/v1" + route.format(system="quest", rule="check", **names)
    answer = master.request(method, path, json=body, params={"format": "csv"} if body else {})
    documented = master.get("/api/v1/openapi.json").json()["paths"][f"/api/v1{route}"][method]
    kind = answer.raise_for_status().headers["content-type"].partition(";")[0]
    assert kind in documented["responses"]["200"]["content"]
    assert "application/json" in documented["responses"]["4XX"]["content"]


def test_half_a_character_in_a_key_is_refused_like_any_other(master):
    path, headers = "/api/v1/systems/quest/rules/check/roll", {"content-type": "application/json"}
    refused = master.post(path, content=rb'{"inputs": {"po\ud800l": 1}}', headers=headers)
    assert refused.status_code == 400
    assert refused.json()["problems"][0]["field"] == "pol"
