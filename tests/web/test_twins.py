"""In every system, a player's pages are the same in two campaigns that differ only in secrets."""

import re
import time
from typing import NamedTuple

import pytest

from gearwright.hosting import worker_pool


class Game(NamedTuple):
    """What is added to a system's example. Each roll is a rule and its inputs."""

    who: str
    open_roll: tuple
    secret_roll: tuple
    sheet: dict
    things: dict
    project: tuple = ()
    # The project's hidden inputs, in the plain twin and in the other.
    hidden: tuple = ({}, {})


GAMES = {
    "quest": Game(
        "Greta",
        ("craft", {"item": "Flintlock", "using": "mind,engineering"}),
        ("craft", {"item": "Flintlock", "using": "body", "traits": ["Inspiration"]}),
        {"zoology": 3},
        {"design": {"difficulty": 2}, "item": {}},
        ("invention", {"difficulty": 2, "using": "mind"}),
        ({"tier": 3}, {"tier": 5}),
    ),
    "atwc": Game(
        "Adilet",
        ("attempt", {"device": "Tick", "task": "operate"}),
        ("attempt", {"device": "Orrery", "task": "maintain"}),
        {"tech": 4},
        {"device": {"model": "Little robot"}},
    ),
    "nwod": Game(
        "Ada",
        ("check", {"using": "intelligence,crafts"}),
        ("check", {"using": "resolve,science", "willpower": True}),
        {"crafts": "3 (Zeppelins)"},
        {"design": {"size": 2, "complexity": "simple"}, "item": {}},
        ("craft", {"size": 3, "like": "automatic rifle", "complexity": "advanced"}),
    ),
    "reign": Game(
        "Zov",
        ("check", {"using": "knowledge,mechanics"}),
        ("build", {"design": "Lock"}),
        {"zoology": 2},
        {"design": {"hp": 2}, "device": {"height": 5}},
        ("build", {"design": "Sentry"}),
    ),
    "ironkingdoms": Game(
        "Renald",
        ("shot", {"weapon": "Long rifle", "ac": 14, "range": 90}),
        ("shot", {"weapon": "Duelling pistol", "ac": 17, "range": 20}),
        {"levels": "fighter 3", "hp": 20},
        {"weapon": {"damage": "2d6", "increment": 40}},
    ),
    "forge": Game(
        "Col",
        ("forge", {"grade": 1}),
        ("forge", {"grade": 2}),
        {"skill": 3},
        {},
        ("forge", {}),
        ({"grade": 2}, {"grade": 3}),
    ),
}


def add_secrets(campaign, game):
    own = {"by": game.who, "secret": True}
    campaign.add_character("Spy", game.sheet, secret=True)
    for kind, values in game.things.items():
        campaign.add(kind, f"Doom {kind}", values, owner=game.who, secret=True)
    campaign.add_stock("Bribes", 77, income=3, secret=True)
    campaign.spend("Silver", 9, **own)
    rule, inputs = game.secret_roll
    campaign.save_action(rule, "Doom action", **own, **inputs)
    campaign.roll(rule, seed=4, **own, **inputs)
    if game.project:
        rule, inputs = game.project
        campaign.start(rule, "Doom work", cost={"Silver": 5}, **own, **inputs, **game.hidden[1])
        campaign.set("Doom work", {"needs": "Engine"})


def play(campaign, game, secretive):
    note = {"secret_note": "Doom"} if secretive else {}
    campaign.add_stock("Silver", 100, income=2, **note)
    rule, inputs = game.open_roll
    campaign.save_action(rule, "Usual", by=game.who, cost={"Silver": 3}, **inputs)
    campaign.roll(rule, by=game.who, seed=3, **inputs, **note)
    if "Sherron" in campaign.names("character"):
        campaign.set("Sherron", {"dex": 12, "hp": 55} if secretive else {"dex": 17, "hp": 39})
    if game.project:
        rule, inputs = game.project
        inputs = inputs | game.hidden[secretive]
        campaign.start(rule, "Engine", by=game.who, roll_cost={"Silver": 2}, **inputs)
        campaign.work("Engine", times=2, seed=3, **note)
    if secretive:
        add_secrets(campaign, game)


def settled(client, path):
    """A page, once its forecasts have been worked out."""
    while "data-pending" in (answer := client.get(path)).text:
        time.sleep(0.02)
    return answer


def pages(workshop, system, slug, secretive):
    game, campaign = GAMES[system], workshop.campaign(system, slug=slug)
    play(campaign, game, secretive)
    players = campaign.players
    rolling = {game.open_roll[0], game.secret_roll[0], *game.project[:1]}
    paths = ["", "/stock", "/ballot", "/things", "/builders", f"/log/{players.version}"]
    paths += [f"/act/rule/{rule}" for rule in sorted(rolling)]
    paths += [f"/show?name={name}" for name in (game.who, "Usual", "Silver")]
    paths += [f"/show?kind=device&name={name}" for name in ("Orrery",) * (system == "atwc")]
    if game.project:
        paths += ["/show?name=Engine", f"/log/{players.version}/series"]
    with workshop.client(game.who, slug) as client:
        answers = {path: settled(client, f"/campaigns/{slug}{path}") for path in paths}
    assert {answer.status_code for answer in answers.values()} == {200}
    # Each form has a request id of its own.
    own = rf"\b[0-9a-f]{{24}}\b|{slug}"
    return {path: re.sub(own, "", answer.text) for path, answer in answers.items()}


@pytest.mark.parametrize("system", GAMES)
def test_a_player_sees_no_difference(workshop, monkeypatch, system):
    monkeypatch.setattr(
        worker_pool.Lane, "begun", lambda _, work, *a, **k: lambda *_: work(*a, **k)
    )
    plain, other = pages(workshop, system, "twin-a", False), pages(workshop, system, "twin-b", True)
    assert plain.keys() == other.keys()
    for path, html in plain.items():
        assert other[path] == html, path
