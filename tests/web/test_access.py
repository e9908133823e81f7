import re
import stat
import sys
from importlib import import_module
from urllib.parse import quote

import httpx
import pytest
from starlette.testclient import TestClient
from web_forms import submit

from gearwright.systems import SYSTEMS
from gearwright.web import events, guard
from gearwright.web.app import PAGES, create_app
from gearwright.web.site import Site

QUEST = "/campaigns/quest"
API = "/api/v1/campaigns/quest"
SECRETS = ("Powder mill", "Dwarf-taught", "hidden from players", "Spymaster", "whispered")
# One bag of values that any route can find its own in.
ASKED = {"name": "Boiler", "kind": "project", "project": "Boiler", "character": "Otto"}
FILLED = {"campaign": "quest", "event": "20", "kind": "character", "system": "quest"}
FILLED |= {"rule": "check", "command": "award", "name": "check", "token": "guess"}
FORM = ASKED | {"by": "Otto", "to": "Greta", "pool": "3", "difficulty": "1", "stat": "mind"}
DEEDS = {"links": ["revoke", "renew-master"]}
BODIES = {
    "roll": {"by": "Otto", "inputs": {"pool": 3, "difficulty": 1}},
    "start": {"by": "Otto", "name": "X", "inputs": {"pool": 3, "difficulty": 1}},
    "award": {"inputs": {"stat": "mind"}},
    "work": {"project": "Boiler"},
    "choose": {"event": 20, "choices": [0]},
    "amend": {"event": 26, "inputs": {"modifiers": ["+1"]}},
    "add": {"kind": "character", "name": "X"},
    "set": {"name": "Greta", "values": {"mind": 9}},
    "rename": {"name": "Greta", "new_name": "X"},
    "hand": {"name": "Boiler", "to": "Greta"},
    "retire": {"name": "Otto"},
    "reveal": {"name": "Boiler"},
    "resolve": {"plan": "[X] Boiler"},
    "save": {"by": "Greta", "name": "X", "inputs": {"pool": 3, "difficulty": 1}},
    "campaigns": {"system": "quest", "name": "X"},
}


def routes():
    """Every method and path of the application, from the routers that it is made of."""
    mounted = [
        ("/api/v1", import_module(f"gearwright.web.api.{n}").router)
        for n in ("systems", "lab", "workshop", "files", "commands")
    ]
    for module in (import_module(f"gearwright.web.pages.{name}") for name in PAGES):
        mounted += [("", getattr(module, "router", None))]
        for base in ("/campaigns/{campaign}", "/as-player/{campaign}"):
            mounted += [(base, getattr(module, "campaign_router", None))]
    return [
        (
            method,
            re.sub(r"{(\w+)[^}]*}", lambda name: FILLED.get(name[1], "x"), prefix + route.path),
        )
        for prefix, router in mounted
        for route in (router.routes if router else ())
        for method in route.methods
    ]


def keep_secrets(campaign):
    campaign.add_character("Spymaster", {"mind": 4}, secret=True)
    campaign.roll("check", by="Greta", using="mind", difficulty=1, secret=True, note="whispered")
    campaign.work("Powder mill")


@pytest.fixture
def quest(workshop):
    return workshop.campaign()


@pytest.mark.parametrize("who", [None, "reader", "Greta"])
def test_no_route_tells_a_secret_or_makes_a_forbidden_write(workshop, quest, who):
    keep_secrets(quest)
    workshop.token("Otto")
    client, folder = workshop.client(who), workshop.site.campaigns.folder
    version = quest.version
    before = {path: path.read_bytes() for path in folder.iterdir()}
    tokens = re.findall(r'"(?:token|master)": "(.*)"', (folder / "links.json").read_text())
    hidden = (*SECRETS, *tokens, *([] if who else ["Blessed Steam", "Flintlock prototype"]))
    walked = [(method, path) for method, path in routes() if not (who and path.endswith("/events"))]
    assert len(walked) > 80
    for method, path in walked:
        sent = [{}]
        if method == "POST" and path.startswith("/api"):
            sent = [{"json": BODIES.get(path.rpartition("/")[2], {})}]
        elif method == "POST":
            deeds = DEEDS.get(path.rpartition("/")[2], ["undo"])
            sent = [{"data": FORM | {":do": deed}} for deed in deeds]
        for body in sent:
            answer = client.request(method, path, params=ASKED, **body)
            if path.startswith("/api") and answer.status_code == 400:
                # The API refuses parameters that a route does not take, before it does anything.
                strange = {problem["field"] for problem in answer.json()["problems"]}
                taken = {name: value for name, value in ASKED.items() if name not in strange}
                answer = client.request(method, path, params=taken, **body)
            assert answer.status_code < 500, path
            assert not [secret for secret in hidden if secret in answer.text], path
            if who is None and re.search("/(campaigns|as-player)/quest", path):
                assert answer.status_code == 401, path
    if who == "Greta":
        # What she sent about Otto's things only waits for him.
        assert {entry.kind for entry in quest.log().events[version:]} <= {"request"}
        del before[quest.path]
    assert {path: path.read_bytes() for path in before} == before


def settled(client, address):
    while "data-pending" in (answer := client.get(address)).text:
        pass
    return answer.status_code, re.sub(r'name=":request" value="\w+"', "", answer.text)


@pytest.mark.parametrize("who", ["reader", "Otto"])
def test_secret_events_change_no_page_of_a_player(workshop, quest, who):
    client = workshop.client(who)
    paths = ["", "/things", "/log", "/log?search=whispered", "/log/26", "/export", "/rules"]
    paths += [f"/show?name={quote(name)}" for name in ("Boiler", "Greta", "Spymaster", "Powder")]
    paths += ["/act/rule/contest?opponent=Spymaster&using=mind", "/do/work?project=Powder+mill"]
    addresses = [
        "/",
        API,
        f"{API}/log",
        f"{API}/advice?project=Boiler",
        *(QUEST + p for p in paths),
    ]
    before = [settled(client, address) for address in addresses]
    keep_secrets(quest)
    quest.set("Boiler", {"tier": 5})
    assert [settled(client, address) for address in addresses] == before


@pytest.mark.parametrize("system", SYSTEMS)
def test_view_as_player_shows_what_a_reader_sees(workshop, system):
    workshop.campaign(system)
    master, reader = workshop.client(), workshop.client("reader")
    for path in ("", "/things", "/log"):
        mine = settled(master, f"/as-player/{system}{path}")[1].replace(
            "/as-player/", "/campaigns/"
        )
        theirs = settled(reader, f"/campaigns/{system}{path}")[1]
        assert mine.partition("<main")[2] == theirs.partition("<main")[2]
    assert master.post(f"/as-player/{system}/do/turn").status_code == 403
    assert master.get(f"/join/{workshop.token('reader')}").url.path == f"/as-player/{system}"


def test_a_characters_link_rolls_for_them_and_real_dice_need_leave(workshop, quest):
    master, otto = workshop.client(), workshop.client("Otto")
    typed = {"project": "Boiler", "dice": [6] * 7}
    assert otto.post(f"{API}/work", json=typed).status_code == 403
    for field in ("dice", "seed", ":more"):
        assert otto.post(f"{QUEST}/do/work?project=Boiler", data={field: "6"}).status_code == 403
    place = f"place-{quest.thing('Otto').id}"
    submit(master, master.get(f"{QUEST}/links"), place, {":do": "allow-dice"})
    quest.rename("Otto", "Ottokar")
    # Following the table's link afterwards does not unseat them.
    otto.get(f"/join/{workshop.token('reader')}")
    assert otto.post(f"{API}/work", json=typed).json()["by"] == "Ottokar"
    quest.retire("Ottokar")
    assert otto.get(QUEST).status_code == 200
    assert otto.post(f"{API}/work", json={"project": "Boiler"}).status_code == 403


def test_a_link_opens_no_other_campaign_nor_a_later_one_in_the_same_file(workshop, quest):
    workshop.campaign("atwc")
    reader = workshop.client("reader")
    other, missing = reader.get("/campaigns/atwc"), reader.get("/campaigns/nothing")
    assert (other.status_code, other.text) == (401, missing.text)
    assert [one["campaign"] for one in reader.get("/api/v1/campaigns").json()] == ["quest"]
    quest.close()
    quest.path.unlink()
    workshop.campaign(example=False)
    assert reader.get(QUEST).status_code == 401


def test_links_survive_a_restart_and_can_be_revoked(workshop, quest):
    master, reader, otto = (workshop.client(who) for who in ("master", "reader", "Otto"))
    restarted = create_app(Site(workshop.site.campaigns.folder))
    later = TestClient(restarted, base_url="http://127.0.0.1", cookies=otto.cookies)
    assert later.get(f"{QUEST}/act").status_code == 200
    page, second_browser = master.get(f"{QUEST}/links"), workshop.client()
    submit(master, page, f"place-{quest.thing('Otto').id}", {":do": "revoke"})
    for deed in ("renew-players", "renew-master"):
        submit(master, page, "table", {":do": deed})
    statuses = [c.get(QUEST).status_code for c in (master, second_browser, reader, otto, later)]
    assert statuses == [200, 401, 401, 401, 401]


def test_tokens_are_long_private_and_in_no_campaign(workshop, quest):
    tokens = [workshop.token(who) for who in ("master", "reader", "Otto")]
    for token in tokens:
        client = workshop.client(None)
        cookie = client.get(f"/join/{token}", follow_redirects=False).headers["set-cookie"]
        assert "HttpOnly" in cookie
        assert "SameSite=lax" in cookie
        client.post(f"{QUEST}/do/work?project=Boiler")
    kept = quest.export().encode() + quest.path.read_bytes()
    assert all(len(token) >= 32 and token.encode() not in kept for token in tokens)
    mode = stat.S_IMODE((workshop.site.campaigns.folder / "links.json").stat().st_mode)
    assert mode == 0o600 or sys.platform == "win32"


def test_other_hosts_and_origins_are_refused(workshop, quest):
    master, before = workshop.client(), quest.version
    for host in ("example.test", "127.0.0.1.example.test", "127.0.0.1:x", ""):
        assert master.get(QUEST, headers={"host": host}).status_code == 400
    for origin in ("http://example.test", "http://127.0.0.1:9", "null"):
        assert master.post(f"{QUEST}/do/turn", headers={"origin": origin}).status_code == 403
    assert quest.version == before
    answer = master.post(f"{QUEST}/do/turn", headers={"origin": "http://127.0.0.1"})
    assert answer.status_code == 200
    assert "default-src 'none'" in answer.headers["content-security-policy"]
    assert answer.headers["cache-control"] == "no-store"


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize("path", [f"{API}/work", f"{QUEST}/do/work?project=Boiler"])
def test_a_body_past_the_limit_is_refused(workshop, quest, path, declared):
    body = b"note=x&" * (guard.BODY_BYTES // 7 + 1)
    kind = "application/json" if path.startswith(API) else "application/x-www-form-urlencoded"
    content = body if declared else iter([body])
    answer = workshop.client("Otto").post(path, content=content, headers={"content-type": kind})
    assert answer.status_code == 413
    assert "limit of 1 MB" in answer.text


def test_too_many_requests_are_refused(workshop, monkeypatch):
    monkeypatch.setattr(guard, "BURST", 3)
    monkeypatch.setattr(guard, "A_SECOND", 0)
    client = TestClient(create_app(workshop.site), base_url="http://127.0.0.1")
    assert [client.get("/").status_code for _ in range(5)] == [200, 200, 200, 429, 429]


def numbers(response):
    return (int(line[6:]) for line in response.iter_lines() if line.startswith("data: "))


@pytest.mark.parametrize("who", ["reader", "Otto"])
def test_the_stream_tells_players_of_no_secret_and_ends_when_revoked(workshop, quest, served, who):
    def listen(who):
        bearer = {"authorization": f"Bearer {workshop.token(who)}"}
        return httpx.stream("GET", f"{served}{API}/events", headers=bearer, trust_env=False)

    with listen(who) as theirs, listen("master") as mine:
        player, master = numbers(theirs), numbers(mine)
        start = next(player)
        assert next(master) == quest.version > start
        quest.work("Powder mill")
        assert next(master) == quest.version
        quest.work("Boiler")
        assert next(player) == start + 1
        workshop.token(who) if who == "Otto" else workshop.site.links.issue(quest)
        assert list(player) == []


def test_streams_are_limited(workshop, quest, monkeypatch):
    monkeypatch.setattr(events, "MOST_STREAMS_AN_ADDRESS", 0)
    assert workshop.client("reader").get(f"{API}/events").status_code == 429


def test_a_link_does_not_pass_to_whoever_gets_its_id_after_a_restored_backup(workshop):
    campaign = workshop.campaign(example=False)
    backup = campaign.path.read_bytes()
    campaign.add_character("Greta")
    link = workshop.site.links.find(workshop.token("Greta"))
    assert link.opens(campaign)
    campaign.path.write_bytes(backup)
    campaign.add_character("Otto")
    assert campaign.thing("Otto").id == link.character
    assert not link.opens(campaign)
