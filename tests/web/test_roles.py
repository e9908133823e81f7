"""Every role against every command and every input, through each front end.

What a role may do is listed here by hand. Whatever is not listed is the game master's.
"""

import shlex
from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

import pytest
from bot.simulated import Direct

from gearwright import BadInput, Campaign, NotAllowed
from gearwright.bot.slash import SLASHES, Slash
from gearwright.cli.options import typed_out
from gearwright.commands.base import Command, commands
from gearwright.commands.rolls import Play, Start, Work
from gearwright.core.fields import fields_of
from gearwright.core.marks import Authority, Names
from gearwright.engine import DiceRule
from gearwright.publish import charts
from gearwright.systems import SYSTEMS, load
from gearwright.web.api.commands import route_of
from gearwright.web.calculator_form import as_typed

READERS = {"status", "show", "advice", "log", "rules", "post", "export", "catalogue export"}
READERS |= {"rule odds", "stock", "ballot", "strategy", "rule strategy"}
PLAYERS = READERS | {"rule roll", "rule start", "work", "choose", "requests", "withdraw"}
# Approving and declining are open to a player only as consent, which the example asks of Greta.
PLAYERS |= {"approve", "decline", "stock spend", "stock gain"}

# For each roll: who sends it, the inputs that are enough, and those that a player may give.
SHEET = {"using", "traits", "without"}
BUILDING = {"item", "assistants", "willpower", "kept_as"}
ROLLS = {
    "quest check": ("Greta", {"using": "mind", "difficulty": 2}, SHEET | {"difficulty"}),
    "quest contest": ("Greta", {"using": "mind", "against": 2}, SHEET | {"against", "opponent"}),
    "quest craft": (
        "Greta",
        {"using": "mind", "item": "Flintlock"},
        SHEET | {"item", "difficulty"},
    ),
    "quest practice": ("Greta", {"using": "mind", "item": "Flintlock"}, SHEET | {"item"}),
    "quest invention": ("Greta", {"using": "mind"}, SHEET | {"item"}),
    "quest Boiler": ("Otto", {}, SHEET),
    "atwc attempt": (
        "Jyrgal",
        {"device": "Tick", "task": "operate"},
        {"device", "task", "item", "unfamiliar"},
    ),
    "nwod check": ("Ada", {"using": "crafts"}, {"using", "speciality", "willpower"}),
    "nwod craft": ("Ada", {"item": "Breech-loader"}, BUILDING),
    "nwod machine": ("Ada", {}, BUILDING),
    "nwod Steam wagon": (
        "Ada",
        {},
        {"willpower", "keep_willpower", "assistants", "alone", "component"},
    ),
    "reign check": ("Zov", {"using": "knowledge"}, {"using", "device", "difficulty"}),
    "reign build": (
        "Zov",
        {"design": "Lock"},
        {"design", "aim", "set_master", "trapmaker", "description", "kept_as"},
    ),
    "reign Harbour sentry": ("Zov", {}, {"aim", "set_master"}),
    "ironkingdoms shot": ("Renald", {"ac": 10}, {"target", "ac", "range", "cover", "prone"}),
    "ironkingdoms volley": ("Renald", {"targets": ["Thug, AC 10"]}, {"targets"}),
    "ironkingdoms appraise": (
        "Renald",
        {"bab": 3, "dex": 1},
        {"opponent", "asks", "bluff", "charisma", "bab", "dex", "familiarity"},
    ),
    "ironkingdoms duel": (
        "Renald",
        {"opponent": "Odile"},
        {"opponent", "judged", "holstered", "range", "rounds", "first.asks", "second.asks"}
        | {"kept_as"},
    ),
    "ironkingdoms shootout": ("Renald", {}, set()),
    "ironkingdoms tactics": (
        "Renald",
        {"use": "lore"},
        {"use", "opponents", "opposing", "target_int"},
    ),
    "ironkingdoms An affair of honour": (
        "Renald",
        {},
        {
            "yields",
            *(
                f"{side}.{tell}"
                for side in ("first", "second")
                for tell in ("asks", "lie", "lie_about")
            ),
        },
    ),
}
TEXTS = {"modifiers": "Luck=+1", "roll_modifiers": "1: Luck=+1", "damage": "3d6", "begins": "20:00"}
TEXTS |= {"levels": "fighter 9", "components": "Wheel: reproduction, simple, size 1", "due": "5"}


class Table:
    """A campaign that is put back as it was before each thing that is sent to it."""

    def __init__(self, workshop, run, system, player):
        self.run, self.system, self.player = run, system, player
        with workshop.campaign(system) as campaign:
            self.path = campaign.path
            PREPARE.get(system, lambda _: None)(campaign)
            self.version = campaign.version
            self.clients = {who: workshop.client(who) for who in ("master", "reader", player)}
            self.discord = Direct(campaign, player)
        self.content = self.path.read_bytes()

    def send(self, front, who, kind, fields):
        """ "refused", "faulty", "read", "request" or "done". None if it has no such way in."""
        said = getattr(self, front)(who, kind, dict(fields))
        if self.path.read_bytes() == self.content:
            return "read" if said == "ok" else said
        with Campaign.open(self.path) as campaign:
            last = campaign.entry(campaign.version)
        self.path.write_bytes(self.content)
        assert said == "ok", "What is refused must change nothing."
        return "request" if last.outcome == "waiting" else "done"

    def library(self, who, kind, fields):
        with Campaign.open(self.path) as campaign:
            view = {"master": campaign, "reader": campaign.players}.get(who) or campaign.seat(who)
            try:
                view.run(kind.of(**fields))
            except (NotAllowed, BadInput) as refusal:
                return "refused" if isinstance(refusal, NotAllowed) else "faulty"
        return "ok"

    def command_line(self, who, kind, fields):
        words, inputs = kind.command, typed_out(kind, {"inputs": fields.pop("inputs", {})})
        if kind.command in (
            "rule roll",
            "rule start",
            "rule odds",
            "rule strategy",
            "system command",
        ):
            words = f"{self.system} {fields.pop('rule', None) or fields.pop('name')}"
            words += f" --start {fields.pop('name')}" if kind is Start else ""
            words += " --odds" * (kind.command == "rule odds")
            words += " --strategy" * (kind.command == "rule strategy")
        elif kind.command in ON_THE_COMMAND_LINE:
            Path("plan.txt").write_text(fields.get("plan", ""))
            words, fields = ON_THE_COMMAND_LINE[kind.command], {}
        role = {"master": "", "reader": "--as-player"}.get(who, f"--as {shlex.quote(who)}")
        ran = self.run(
            f"{words} {typed_out(kind, fields)} {inputs} {role}", "--campaign", self.path
        )
        if "No such option" in ran.err or "--as-player only looks" in ran.err:
            assert "--as" in ran.err
            return "refused"
        return {0: "ok", 2: "faulty", 3: "refused"}[ran.status]

    def api(self, who, kind, fields):
        if not kind.served:
            return None
        path = f"/api/v1/campaigns/{self.system}{route_of(kind)}"
        address = path.format(**fields)
        fields = {name: value for name, value in fields.items() if f"{{{name}}}" not in path}
        if kind.writes or kind.command in ("plan", "rule odds", "rule strategy"):
            answer = self.clients[who].post(address, json=fields)
        else:
            answer = self.clients[who].get(address, params=fields)
        return self._said(answer)

    def pages(self, who, kind, fields):
        if not (kind.writes and kind.served) or kind.command in ("resolve", "house-rules use"):
            return None
        inputs = as_typed(fields.pop("inputs", {}))
        asked = {f.name for f in fields_of(kind) if f.kind == "table" or f.repeatable}
        asked |= {"note", "by", "secret"}
        if who != "master" and fields.get("by") == self.player:
            # A player's form does not ask who acts.
            del fields["by"]
        data = inputs | as_typed({name: fields.pop(name) for name in asked & fields.keys()})
        address = f"/campaigns/{self.system}/do/{kind.command.replace(' ', '_')}"
        answer = self.clients[who].post(
            f"{address}?{urlencode(fields)}", data=data, follow_redirects=False
        )
        return self._said(answer)

    def bot(self, who, kind, fields):
        name = next((n for n, slash in SLASHES.items() if slash.kind is kind), None)
        if name is None:
            return None
        lines = as_typed(fields.pop("inputs", {})).items()
        typed = "; ".join(f"{n}: {one}" for n, text in lines for one in str(text).splitlines())
        given = {n: in_one_line(value) for n, value in fields.items()} | {"inputs": typed}
        try:
            self.discord.slash(who, name, **given)
        except (NotAllowed, BadInput) as refusal:
            return "refused" if isinstance(refusal, NotAllowed) else "faulty"
        return "ok"

    @staticmethod
    def _said(answer):
        assert answer.status_code < 500, answer.text
        return (
            "ok"
            if answer.status_code < 400
            else "refused"
            if answer.status_code == 403
            else "faulty"
        )


def in_one_line(value):
    if isinstance(value, dict):
        return ", ".join(f"{name}={amount}" for name, amount in value.items())
    return ", ".join(value) if isinstance(value, list) else value


@pytest.fixture(autouse=True)
def _no_charts(monkeypatch):
    monkeypatch.setattr(charts, "chart", lambda report: b"")


def prepare_quest(campaign):
    campaign.save_action("craft", "Craft flintlocks", by="Greta", item="Flintlock", using="mind")
    campaign.seat("Otto").roll("contest", opponent="Greta", using="mind")
    campaign.set("Flintlock", {"cost.Gold": 1}, kind="design")
    campaign.roll("check", by="Greta", using="mind", difficulty=1)
    Path("designs.csv").write_text("name,difficulty\nPump,2\n")


def prepare_duellists(campaign):
    feats = "Weapon Focus (pistol), Point Blank Shot, Far Shot, Precise Shot, Rapid Shot, "
    feats += "Sharpshooter, Combat Reflexes, Overwatch"
    campaign.set("Odile", {"weapons": "Duelling pistol"})
    campaign.set("Renald", {"levels": "fighter 12", "dex": 18, "feats": feats})


PREPARE = {"quest": prepare_quest, "ironkingdoms": prepare_duellists}
FRONT_ENDS = ("library", "command_line", "api", "pages", "bot")
ON_THE_COMMAND_LINE = {
    "advice": "show Boiler --advise",
    "strategy": "show Boiler --strategy",
    "system use": "system use clocks",
    "plan": "resolve plan.txt --preview",
    "resolve": "resolve plan.txt --yes",
    "house-rules use": "house-rules use --ruling leftover=carried",
}
# These examples do not suit the campaign, or the player, so the command itself refuses them.
UNSUITED = {"choose": ("master", "Greta"), "restore": ("master",), "withdraw": ("Greta",)}
UNSUITED |= {"system use": ("master",), "system show": ("master",)}


@pytest.mark.parametrize("name", sorted(commands()))
def test_every_role_against_every_command(workshop, run, name):
    table, kind = Table(workshop, run, "quest", "Greta"), commands()[name]
    for who, allowed in (("reader", READERS), ("Greta", PLAYERS), ("master", commands())):
        said = {front: table.send(front, who, kind, kind.examples[0]) for front in FRONT_ENDS}
        outcomes = set(said.values()) - {None}
        if who in UNSUITED.get(name, ()):
            assert outcomes <= {"refused", "faulty"}, who
        elif name in allowed:
            assert outcomes in ({"read"}, {"done"}, {"request"}), (who, said)
        else:
            assert outcomes == {"refused"}, who


def test_autocomplete_offers_nothing_for_a_command_that_is_not_theirs(workshop, run):
    bot = Table(workshop, run, "quest", "Greta").discord
    given = {"rule": "craft", "project": "Boiler", "name": "Craft flintlocks", "request": "1"}
    for name, slash in SLASHES.items():
        for who, allowed in (("reader", READERS), ("Greta", PLAYERS)):
            offers = [bot.offered(who, name, o.name, **given | {o.name: ""}) for o in slash.options]
            assert "Powder mill" not in str(offers)
            assert "award" not in str(offers)
            assert slash.command in {*allowed, "system command"} or not any(offers)
    assert "award" in bot.offered("master", "do", "name", name="")
    assert not bot.offered("Greta", "table seat", "character", character="")


def sample(field, book):
    name = field.name.rpartition(".")[2]
    if field.kind == "table":
        return {"bluff": 3}
    if field.kind == "switch":
        return not field.default
    words = field.choices or (field.listed and list(field.listed.names(book.tables)))
    number = max(field.least or 0, min(3, 3 if field.most is None else field.most))
    one = words[-1] if words else number if field.kind == "number" else TEXTS.get(name, "3")
    one = TEXTS.get(name, one) if field.repeatable else one
    return [one] if field.repeatable else one


def roll_of(called):
    name, _, what = called.partition(" ")
    system = load(name)
    if what[0].isupper():
        return system, Work, {"project": what}, Work.possible_inputs(system, None)
    starts = system.action(system.rule(what)).starts
    own = {"rule": what} | ({"name": "Trial"} if starts else {})
    return system, Start if starts else Play, own, Play.possible_inputs(system, what)


def test_every_roll_of_every_system_is_listed():
    for system in map(load, SYSTEMS):
        own = [called.partition(" ")[2] for called in ROLLS if called.startswith(system.name)]
        assert {r.command for r in system.rules if issubclass(r, DiceRule)} <= set(own)
        assert bool(system.project_turn) == any(what[0].isupper() for what in own)


@pytest.mark.parametrize("called", ROLLS)
def test_every_role_against_every_input(workshop, run, called):
    (player, enough, theirs), (system, kind, own, fields) = ROLLS[called], roll_of(called)
    assert {f.name for f in fields if f.authority is not Authority.GAME_MASTER} == theirs
    table, book = Table(workshop, run, system.name, player), system.game.rulebook()
    others = [field for field in fields if field.name not in theirs | {"weapon"}]
    kept = 0
    for n, field in enumerate(others):
        sent = own | {"inputs": enough | {field.name: sample(field, book)}}
        # Two sides of a duel are one declaration, so the second gets one front end in turn.
        fronts = FRONT_ENDS if not field.name.startswith("second.") else FRONT_ENDS[n % 5 :][:1]
        (outcome,) = {table.send(front, player, kind, sent) for front in fronts}
        assert outcome != "done", field.name
        kept += outcome == "request"
        front = FRONT_ENDS[n % 5]
        assert table.send(front, "reader", kind, sent) == "refused", field.name
        assert table.send(front, "master", kind, sent | {"by": player}) != "request", field.name
    # A sample can be refused for its own faults. Practice is only ever a forecast.
    assert kept or called == "quest practice"
    plain = {table.send(front, player, kind, own | {"inputs": enough}) for front in FRONT_ENDS}
    waits = called.split()[1] in ("invention", "machine", "duel", "shootout", "An")
    assert plain == {"faulty" if called == "quest practice" else "request" if waits else "done"}


@pytest.mark.parametrize(
    ("terms", "outcome"),
    [
        ({"cost": {"Actions": 1}}, "done"),
        ({"needs": ["Flintlock"]}, "done"),
        ({"cost": {"Gold": 1}}, "request"),
        ({"roll_cost": {"Gold": 1}}, "request"),
        ({"cost": {"Otto's Actions": 1}}, "request"),
        ({"yields": {"Actions": 1}}, "request"),
        ({"cost": {"Actions": 99}}, "refused"),
        ({"show_payment": True}, "refused"),
    ],
)
def test_a_player_spends_only_their_own_stock(workshop, run, terms, outcome):
    table = Table(workshop, run, "quest", "Greta")
    sent = {"rule": "check", "inputs": {"using": "mind", "difficulty": 2}} | terms
    for front in ("library", "command_line", "api", "bot"):
        assert table.send(front, "Greta", Play, sent) == outcome, front
        assert table.send(front, "reader", Play, sent) == "refused", front


def test_a_new_command_is_one_class_and_is_the_game_masters(workshop, run, monkeypatch):
    from fastapi import APIRouter

    from gearwright.commands import base
    from gearwright.commands.shared import Noted
    from gearwright.core.result import Result
    from gearwright.web.api import commands as routes
    from gearwright.web.app import create_app

    monkeypatch.setitem(base._DECLARED, "rest", None)

    class Rest(Noted, Command):
        """Let some days go by."""

        command = "rest"
        examples = ({"days": 2},)
        days: int
        near: Annotated[str | None, Names("project")] = None

        def perform(self, call) -> Result:
            return call.log(call.draft(), "command", Result("Rest", f"{self.days} days pass."))

    monkeypatch.setattr(routes, "router", APIRouter(prefix=routes.CAMPAIGN))
    routes._add(Rest)
    monkeypatch.setitem(SLASHES, "rest", Slash("rest"))
    workshop.app = create_app(workshop.site)
    table = Table(workshop, run, "quest", "Greta")
    for who, outcome in (("reader", "refused"), ("Greta", "refused"), ("master", "done")):
        assert {table.send(front, who, Rest, {"days": 2}) for front in FRONT_ENDS} == {outcome}
        offered = table.discord.offered(who, "rest", "near", near="")
        assert ("Powder mill" in offered, bool(offered)) == (who == "master",) * 2
