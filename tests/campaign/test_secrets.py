"""Two campaigns that differ only in a secret must look the same to players."""

import re
import shutil
import time
from itertools import cycle, product
from pathlib import Path

import pytest
from bot.simulated import Direct
from starlette.testclient import TestClient

from gearwright import BadInput, GearwrightError, NotAllowed
from gearwright.bot import suggestions
from gearwright.bot.slash import SLASHES
from gearwright.publish import charts
from gearwright.web import guard
from gearwright.web.app import create_app
from gearwright.web.site import Site

GRETA = {"by": "Greta", "using": "mind"}
COMMANDS = [
    "status", "status --all", "log --all", "log --last 2", "log --search doom", "log --turn 1",
    "log --about Greta", "log --about 'Doom cannon'", "show Greta", "show Boiler",
    "show Boiler --within 9", "show Boiler --advise", "show 'Doom cannon'", "show 'Doom canon'",
    "show Spy", "show Pump --kind item", "quest advance --by Greta --stat body",
    "quest check --by Greta --using mind --difficulty 2 --odds",
    "quest craft --by Greta --using mind --item Pump --odds",
    "quest advance --by Greta --stat mind",
    "quest craft --by Greta --using mind --item 'Doom cannon' --odds",
    "quest check --by Greta --using mind --difficulty 2 --trait Curse --odds",
    "show Boiler --strategy", "show Boiler --strategy --within 4 --boost 'Luck: pool=+2, 1 use'",
    "quest invention --by Greta --using mind --difficulty 2 --tier 7 --strategy",
    "rules", "post", "ballot",
    "quest invention --by Greta --using mind --difficulty 2 --like airship --odds",
    "quest invention --by Greta --using mind --difficulty 2 --like airshp --odds",
    "quest invention --pool 4 --difficulty 2 --like flintlock --odds",
    "quest invention --pool 4 --difficulty 2 --tier 7 --odds",
    "quest invention --by Greta --using mind --difficulty 2 --sweep tier=6..7",
    "quest check --by Greta --using mind --difficulty 2 --advise",
]  # fmt: skip
# These have no --as-player. The last three log something, so their order counts.
PASTED_ONLY = [
    "requests", "resolve plan.txt --preview", "work Boiler --dice 5,1,1",
    "amend --modifier Tools=+1 --dice 6", "undo",
]  # fmt: skip
PASTES = ("bbcode", "markdown", "discord")
EVERY_FORMAT = ("status", "log --all", "show Boiler", "rules", "ballot")
PAGES = [
    "", "/things", "/log", "/log?search=doom", "/rules", "/post", "/builders", "/lab", "/export",
    "/ballot", "/show?name=Boiler", "/show?name=Greta", "/act/rule/invention",
    "/act/rule/invention?like=airshp&difficulty=1&using=mind",
]  # fmt: skip
IN_DISCORD = [
    *((who, "status", {"everything": True, "share": True}) for who in ("master", "reader")),
    *(("master", "show", {"name": n, "share": True}) for n in ("Boiler", "Greta", "Doom cannon")),
    ("master", "post", {}),
    ("master", "ballot", {}),
    ("master", "stock", {"share": True}),
    ("Greta", "strategy", {"project": "Boiler", "invests": "Study: pool=+1, takes 9"}),
    ("Greta", "advice", {"project": "Boiler"}),
    ("Greta", "odds", {"rule": "craft", "inputs": "using: mind; item: Doom cannon"}),
    ("Greta", "odds", {"rule": "invention", "inputs": "using mind; difficulty 2; like airship"}),
    ("Greta", "work", {"project": "Doom cannon"}),
    ("Greta", "action", {"name": "Doom cannon", "inputs": "pool: 1"}),
    ("Greta", "undo", {"event": "7"}),
    ("Greta", "start", {"rule": "invention", "name": "Doom cannon", "inputs": "using: mind"}),
    ("Greta", "requests", {}),
]
ROUTES = [
    "/strategy?project=Boiler",
    "",
    "/log",
    "/rules",
    "/post",
    "/ballot",
    "/export",
    "/log.csv",
    "/show?name=Boiler",
]


def nothing(game):
    pass


def play(game, *, secret=nothing, boiler=None, trait="Curse"):
    game.add_character("Greta", {"mind": 4, f"trait.{trait}": "-1, hidden"})
    game.add("design", "Pump", {"difficulty": 2})
    game.start("invention", "Boiler", **{"difficulty": 2, "tier": 3, **GRETA, **(boiler or {})})
    game.start("invention", "Unrolled", difficulty=len(trait), tier=1, **GRETA)
    game.set("Greta", {"trait.Spark": "+2, 2 uses, on request"})
    game.turn("Spring")
    secret(game)
    game.work("Boiler", dice="5,5,1", modifier=f"{trait} of rain=0 hidden")
    game.roll("craft", item="Pump", dice="5,5,1", **GRETA)
    return game


def secret_project(game):
    game.start("invention", "Doom cannon", target=1, difficulty=1, secret=True, **GRETA)
    game.work("Doom cannon", dice="6,6,6", note="doom")
    game.roll("craft", item="Doom cannon", dice="6,6,6", **GRETA)


def secret_character(game):
    game.add_character("Spy", {"mind": 2}, secret=True)
    game.roll("contest", opponent="Spy", **GRETA)
    game.start("invention", "Doom cannon", by="Spy", using="mind", tier=1, difficulty=1)
    game.rename("Spy", "Agent")


def secret_rolls(game):
    game.roll("craft", item="Pump", dice="6,6,6", secret=True, **GRETA)
    game.command("award", by="Greta", stat="mind", experience=3, secret=True)
    game.roll("check", difficulty=1, secret=True, **GRETA)
    game.amend(modifier="+1")
    game.undo()


def secret_choices(game):
    game.save_action("award", "Doom study", by="Greta", stat="mind", experience=9, secret=True)
    game.roll("check", difficulty=1, traits=["Spark"], secret=True, **GRETA)


def house_rules(tiers=(), **catalogue):
    return lambda game: game.use_house_rules(
        {"tables": {"tiers": dict(tiers), "catalogue": catalogue}}
    )


def secret_tier_of_a_project(game):
    house_rules({"7": 90}, Airship=7)(game)
    game.set("Boiler", {"tier": 7})
    house_rules({"7": 120}, Airship=7)(game)


DIFFERENCES = {
    "house-rule tiers": {"secret": house_rules({"7": 90}, Airship=7)},
    "house-rule example": {"secret": house_rules(Flintlock=5)},
    "house-rule total": {"secret": secret_tier_of_a_project},
    "tier": {"boiler": {"tier": 5}},
    "catalogue name": {"boiler": {"tier": 6, "like": "steam tank"}},
    "total": {"boiler": {"tier": 9, "target": 300}},
    "hidden name": {"trait": "Hex"},
    "overridden tier": {"secret": lambda game: game.set("Boiler", {"tier": 4}, note="doom")},
    "project": {"secret": secret_project},
    "character": {"secret": secret_character},
    "choices": {"secret": secret_choices},
    "rolls": {"secret": secret_rolls},
}


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    return create_app(Site(tmp_path_factory.mktemp("unused")))


@pytest.fixture
def seen(run, app, monkeypatch):
    """All that players can get of a campaign, by every way that there is."""
    monkeypatch.setattr(guard, "BURST", 10**6)
    # A chart is drawn from the same report as its message, and takes long.
    monkeypatch.setattr(charts, "chart", lambda report: b"")
    Path("plan.txt").write_text("[X] Boiler\n[X] Doom cannon")

    def everything(game):
        folder = game.path.with_suffix(".served")
        found = (
            in_the_library(game) | published(game, folder / "site") | on_the_web(game, app, folder)
        )
        found |= in_discord(game, folder)
        lines = [f"{command} {form}" for command in COMMANDS for form in ("", "--json", "--csv")]
        found |= {line: run(line, "--as-player") for line in [*lines, "export"]}
        # The formats share one layout, so most commands take them in turn.
        pairs = [*product(EVERY_FORMAT, PASTES), *zip(COMMANDS + PASTED_ONLY, cycle(PASTES))]
        pasted = [f"{line} --format {form}" for line, form in pairs]
        return found | {line: run(line) for line in pasted}

    return everything


def in_the_library(game):
    players, seat = game.players, game.seat("Greta", trusted=True)
    found = {form: game.post(format=form) for form in PASTES}
    found |= {"version": players.version, "house rules": players.rulebook.house_rules}
    for inputs in ({"like": "airship"}, {"like": "flintlock", "tier": 2}, {"tier": 7}):
        try:
            answer = seat.start("invention", "Idea", using="mind", difficulty=1, **inputs).to_json()
        except GearwrightError as refusal:
            answer = str(refusal)
        found[str(inputs)] = answer
    return found


def published(game, folder):
    folder.parent.mkdir()
    game.publish(folder)
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def on_the_web(game, app, folder):
    site = app.state.site = Site(folder)
    with type(game).open(shutil.copy(game.path, folder / "twin.gearwright")) as copy:
        link = site.links.issue(copy, copy.thing("Greta").id)
    client = TestClient(app, base_url="http://127.0.0.1")
    client.get(f"/join/{link.token}", follow_redirects=False)
    paths = [f"/campaigns/twin{page}" for page in PAGES]
    paths += [f"/api/v1/campaigns/twin{route}" for route in ROUTES]
    answers = {path: settled(client, path) for path in paths}
    assert [path for path, answer in answers.items() if answer.status_code >= 401] == []
    # Each form has a request id of its own.
    return {path: re.sub(r"\b[0-9a-f]{24}\b", "", answer.text) for path, answer in answers.items()}


def in_discord(game, folder):
    """The channel, a seat's answers and buttons, and all that autocomplete offers."""
    with type(game).open(shutil.copy(game.path, folder / "discord")) as copy:
        bot = Direct(copy, "Greta")
    found = {}
    for who, (name, slash) in product(("Greta", "reader"), SLASHES.items()):
        filled = {"rule": "craft", "project": "Boiler", "name": "Doom cannon", "request": "1"}
        for one in (one for one in slash.options if suggestions.has_any(name, one)):
            for typed in ("", "item: ", "like: ", "traits: ") if one.name == "inputs" else [""]:
                given = filled | {one.name: typed}
                found[who, name, one.name, typed] = bot.offered(who, name, one.name, **given)
    assert "Boiler" in found["Greta", "work", "project", ""]
    for n, (who, name, given) in enumerate(IN_DISCORD):
        found[n, who, name] = bot.or_refusal(bot.slash, who, name, **given)
    posts = found["channel"] = bot.posts()
    pressed = [one.id for post in posts for one in post.buttons if ":answer:" in one.id]
    pressed += [f"key:choose:{side}{n}:0:0" for side, n in product(("", "s"), range(5, 12))]
    return found | {one: bot.or_refusal(bot.press, "Greta", one) for one in pressed}


def settled(client, path):
    """A page, once its forecasts have been worked out."""
    while "data-pending" in (answer := client.get(path)).text:
        time.sleep(0.02)
    return answer


# The plain twin is the same each time, so it is looked at once.
_PLAIN = {}


@pytest.mark.parametrize("difference", DIFFERENCES.values(), ids=DIFFERENCES)
def test_players_see_no_difference(seen, new_campaign, difference):
    plain = play(new_campaign())
    kept = re.sub(r'"at": "[^"]*"', "", plain.export())
    expected = _PLAIN or seen(plain)
    _PLAIN.update(expected)
    other = play(new_campaign(), **difference)
    assert re.sub(r'"at": "[^"]*"', "", other.export()) != kept
    found = seen(other)
    assert found.keys() == expected.keys()
    for way, answer in expected.items():
        assert found[way] == answer, way
    assert sum(getattr(ran, "status", None) == 0 for ran in expected.values()) > 70


def test_twins_whose_house_rules_differ_in_tiers_alone_are_told_the_same_change(seen, new_campaign):
    found = []
    for tier, hidden in ((3, {}), (5, {"7": 90})):
        rules = {"system": "quest", "tables": {"tiers": {"8": 100 + tier}}}
        change = house_rules({"3": 20} | hidden, Airship=tier)
        found.append(
            seen(play(new_campaign(house_rules=rules), boiler={"tier": tier}, secret=change))
        )
    for way, answer in found[0].items():
        assert found[1][way] == answer, way
    assert "Tiers → 3 is now 20." in found[0]["bbcode"]


def test_a_seat_calculates_from_the_sheet_that_players_know(new_campaign):
    plain, other = (play(new_campaign(), secret=secret) for secret in (nothing, secret_rolls))
    asked = [game.seat("Greta").roll("advance", stat="mind") for game in (plain, other)]
    assert (asked[0].event, asked[0]) == (None, asked[1])


def test_a_seed_is_not_told(new_campaign):
    game = play(new_campaign())
    assert game.work("Boiler", seed=987654321).seed == 987654321
    assert "987654321" not in str(game.players.export())
    assert game.players.log().events[-1].dice_origin == "seeded"


def test_revealing_tells_the_history_and_its_effects(new_campaign):
    game = play(new_campaign(), secret=secret_project)
    with pytest.raises(NotAllowed, match="Reveal that first"):
        game.reveal("Doom cannon", kind="design")
    game.reveal("Doom cannon")
    assert game.players.show("Greta").crafted == {"Pump": 1, "Doom cannon": 1}
    assert [entry.kind for entry in game.players.log(about="Doom cannon").events][:2] == [
        "start",
        "work",
    ]
    game.reveal("Boiler")
    game.reveal("Greta")
    assert (game.players.show("Boiler").target, list(game.players.show("Greta").traits)) == (
        15,
        ["Spark", "Curse"],
    )
    with pytest.raises(NotAllowed, match="players have seen it"):
        game.undo(game.version)


def test_the_players_export_cannot_be_imported(run, new_campaign, tmp_path):
    play(new_campaign())
    (tmp_path / "view.json").write_text(run("export --as-player").out)
    ran = run("import view.json --campaign copy.gearwright")
    assert (ran.status, "players' view" in ran.err) == (2, True)


def test_a_player_may_take_a_secret_name_and_learns_nothing(new_campaign):
    game = play(new_campaign(), secret=secret_project)
    seat = game.seat("greta", trusted=True)
    with pytest.raises(BadInput) as refused:
        seat.work("Doom canon")
    assert "Doom cannon" not in str(refused.value)
    assert (
        seat.start("invention", "Doom cannon", using="mind", tier=1, difficulty=1).event
        == seat.version
    )
    assert game.show("Doom cannon (secret)").secret


def test_a_seat_acts_for_its_own_character_alone(new_campaign):
    game = play(new_campaign())
    game.add_character("Otto", {"mind": 1})
    seat = game.seat("Otto")
    version = game.version
    for forbidden in (
        lambda: seat.roll("check", difficulty=1, **GRETA),
        lambda: seat.roll("check", difficulty=1, using="mind", dice="6"),
        lambda: seat.roll("check", difficulty=1, using="mind", seed=1),
        lambda: seat.roll("check", difficulty=1, using="mind", secret=True),
        lambda: seat.roll("check", difficulty=1, using="mind", rulings={"critical": "at_least"}),
        lambda: seat.command("award", stat="mind"),
    ):
        with pytest.raises(NotAllowed):
            forbidden()
    assert game.version == version
    assert "target" not in game.seat("Greta").work("Boiler").figures
    assert (
        game.seat("Otto", own_dice=True)
        .roll("check", difficulty=1, using="mind", dice="6")
        .succeeded
    )


def test_the_game_master_sees_the_number_that_a_post_gives(run, new_campaign):
    game = play(new_campaign(), secret=secret_project)
    assert f"(#{game.version}, players' #{game.players.version}," in run("log --last 1").out
