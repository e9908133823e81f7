"""What secrets do to stock reaches players by no path, and the books always balance."""

import json
import random
from contextlib import suppress
from decimal import Decimal

import pytest

from gearwright import Campaign, GearwrightError, NotAllowed
from gearwright.campaign.movements import movements
from gearwright.campaign.needs import needs_graph
from gearwright.commands.stock import Gain, Spend

WORK = {"by": "Greta", "using": "mind", "tier": 3, "difficulty": 2}
CHECK = {"by": "Greta", "using": "mind", "difficulty": 1}


def begun(game):
    game.add_character("Greta", {"mind": 6})
    game.add_stock("Gold", 100, income=-30)
    game.add_stock("Iron", 50, income=5)
    game.add_stock("Actions", 4, owner="Greta", refill=4)
    return game


def held(view):
    return {one.title: one.amount for one in view.stock().stocks}


def seen(game):
    players = game.players
    turns = [players.stock(turn=turn).to_json() for turn in players.turns()]
    cards = [players.show(name).to_json() for name in players.names("project")]
    whole = [players.log().to_json(), players.status().to_json(), turns, cards]
    lines = [(m.entry, m.steps) for turn in players.turns() for m in movements(players, turn)]
    tables = [players.export_table(kind) for kind in ("stock", "project")]
    whole.append(repr([lines, tables, needs_graph(players)]))
    return json.dumps([*whole, players.post(format="markdown")])


def refusal(act):
    with pytest.raises(GearwrightError) as refused:
        act()
    return str(refused.value)


def test_twins_that_differ_only_in_secrets_look_alike(new_campaign):
    twins = plain, secretive = [begun(new_campaign("quest")) for _ in range(2)]
    secretive.add_stock("Bribes", 77, income=3, secret=True)
    secretive.add_stock("Gold", 500, owner="Greta", secret=True)
    terms = {"cost": {"Iron": 11}, "roll_cost": {"Actions": 1, "Bribes": 2, "Iron": 1}}
    secretive.start("invention", "Bomb", secret=True, **terms, **WORK)
    steps = [
        lambda game: game.start("invention", "Pump", roll_cost={"Iron": 2}, **WORK),
        lambda game: game.work("Pump", seed=1),
        lambda game: game.set("Iron", {"amount+": 30}),
        lambda game: game.turn(),
        lambda game: game.seat("Greta").spend("Actions", 1),
        lambda game: game.roll("check", cost={"Gold": 5}, yields={"Iron": 1}, seed=1, **CHECK),
        lambda game: game.amend(game.log(search="check").events[-1].event, cost={"Gold": 6}),
        lambda game: game.turn(),
        lambda game: game.set("Iron", {"amount": 40}),
        lambda game: game.rename("Greta", "Grete"),
        lambda game: game.turn(),
        lambda game: game.undo(game.log(search="check").events[-1].event),
        lambda game: game.turn(),
        lambda game: game.add_stock("Bribes", 1),
        lambda game: game.set("Iron", {"income": 1, "amount-": 2}),
    ]
    for number, step in enumerate(steps):
        if number % 3 == 0:
            secretive.work("Bomb", dice=[2] * 6)
        if number in (3, 7):
            secretive.spend("Gold", 20, secret=True)
        for game in twins:
            step(game)
        assert seen(plain) == seen(secretive), number
        if number < 9:
            for name, amount in (("Bribes", 1), ("Gold", 400), ("Actions", 9)):
                said = {refusal(lambda: g.seat("Greta").spend(name, amount)) for g in twins}  # noqa: B023
                assert len(said) == 1
    for game in twins:
        game.turn()
        game.undo()
        game.set("Gold", {"amount": 9})
        game.undo()
    assert seen(plain) == seen(secretive)
    assert secretive.verify().sound


def test_a_reveal_brings_the_players_amounts_to_the_truth(new_campaign):
    game = begun(new_campaign("quest"))
    game.add_stock("Bribes", 10, income=3, secret=True)
    game.start("invention", "Bomb", secret=True, roll_cost={"Gold": 25, "Actions": 1}, **WORK)
    for _ in range(2):
        game.work("Bomb", dice=[2] * 6)
        game.turn()
    game.roll("check", cost={"Actions": 1}, **CHECK)
    assert (held(game)["Gold"], held(game.players)["Gold"]) == (0, 40)
    game.reveal("Bomb")
    game.reveal("Bribes")
    assert held(game.players) == held(game)
    assert game.players.stock().stocks[0].columns == {
        "opening": 70,
        "in": 0,
        "out": 70,
        "closing": 0,
    }


def test_a_shown_payment_is_a_line_with_no_name(new_campaign):
    game = begun(new_campaign("quest"))
    terms = {"cost": {"Gold": 20}, "roll_cost": {"Gold": 5}, "show_payment": True}
    game.start("invention", "Bomb", secret=True, **terms, **WORK)
    game.work("Bomb", seed=1)
    game.work("Bomb", seed=2)
    game.undo()
    assert held(game.players)["Gold"] == held(game)["Gold"] == 75
    line = game.players.log().events[-2]
    assert (line.heading, line.verdict) == ("Payment", "Out: 5 Gold.")
    assert "Bomb" not in seen(game)
    with pytest.raises(NotAllowed, match="secret event"):
        game.undo(game.version - 1)
    game.reveal("Bomb")
    game.work("Bomb", seed=3)
    assert held(game.players)["Gold"] == held(game)["Gold"] == 70
    assert game.verify().sound


def test_a_shortfall_that_only_a_secret_causes_waits_for_the_game_master(new_campaign):
    game = begun(new_campaign("quest"))
    game.spend("Actions", 3, by="Greta", secret=True)
    asked = game.seat("Greta").spend("Actions", 2)
    assert asked.verdict == "Greta asks to spend 2 Actions. It goes to the game master."
    assert "Greta has 1" in refusal(lambda: game.approve(asked.request))


def test_a_secret_gain_cannot_be_spent_in_the_open(new_campaign):
    game = begun(new_campaign("quest"))
    game.roll("roll", expression="1d6", yields={"Gold": 900}, secret=True)
    assert "players know of only 100" in refusal(lambda: game.spend("Gold", 500))
    assert "players know" in refusal(lambda: game.set("Gold", {"amount-": 500}))
    game.set("Gold", {"amount": 1000})
    assert held(game.players)["Gold"] == 1000


def test_a_public_thing_cannot_name_a_secret_stock(new_campaign):
    game = begun(new_campaign("quest"))
    game.add_stock("Bribes", 10, secret=True)
    game.start("invention", "Pump", **WORK)
    assert "Reveal it first" in refusal(lambda: game.set("Pump", {"roll_cost.Bribes": 1}))
    assert "secret" in refusal(lambda: game.work("Pump", cost={"Bribes": 1}))
    assert game.start("invention", "Bomb", roll_cost={"Bribes": 1}, **WORK).secret
    assert game.roll("check", yields={"Bribes": 1}, dice=[2] * 6, **CHECK).secret
    assert "Bribes" not in seen(game)


class Books:
    """The test's own account: what each standing event did, worked out from what was asked."""

    def __init__(self, game, generator):
        self.game, self.random, self.rolls = game, generator, {}
        self.amounts = held(game)

    def amount(self):
        return Decimal(self.random.randrange(1, 3000)) / 100

    def effect(self, name, cost, gain, entry):
        self.rolls[entry.event] = (name, cost, gain, gain * entry.succeeded - cost)
        self.amounts[name] += self.rolls[entry.event][-1]

    def roll(self):
        name, cost, gain = self.random.choice(list(self.amounts)), self.amount(), self.amount()
        secret = self.random.random() < 0.3
        how = {"secret": secret, "show_payment": secret and self.random.random() < 0.5}
        terms = {"cost": {name: cost}, "yields": {name: gain}, "seed": self.random.randrange(99)}
        self.effect(name, cost, gain, self.game.roll("check", **terms, **how, **CHECK))

    def undo(self):
        if self.rolls:
            event = self.random.choice(list(self.rolls))
            corrected = self.game.entry(event).corrects
            self.game.undo(event)
            name, *_, net = self.rolls.pop(event)
            self.amounts[name] -= net
            if corrected:
                self.rolls[corrected] = self.replaced.pop(corrected)
                self.amounts[name] += self.rolls[corrected][-1]

    def amend(self):
        if self.rolls:
            event, cost = self.random.choice(list(self.rolls)), self.amount()
            name, _, gain, net = self.rolls[event]
            entry = self.game.amend(event, cost={name: cost}, difficulty=self.random.choice([1, 4]))
            self.replaced[event] = self.rolls.pop(event)
            self.amounts[name] -= net
            self.effect(name, cost, gain, entry)

    def turn(self):
        self.game.turn()
        if self.random.random() < 0.3:
            self.game.undo()
            return
        now = self.amounts
        now |= {"Gold": max(0, now["Gold"] - 30), "Iron": now["Iron"] + 5, "Greta's Actions": 4}
        now["Loan"] -= 7

    def by_hand(self):
        name, amount = self.random.choice(list(self.amounts)), self.amount()
        move, sign = self.random.choice([(Gain, 1), (Spend, -1)])
        self.game.run(move(name=name, amount=amount))
        self.amounts[name] += sign * amount

    def table(self):
        amounts = {name: self.amount() for name in self.random.sample(list(self.amounts), 2)}
        rows = "".join(f"\n{name},{amount}" for name, amount in amounts.items())
        self.game.import_table("stock", f"name,amount{rows}".encode(), update=True, force=True)
        if self.random.random() < 0.3:
            self.game.undo()
        else:
            self.amounts |= amounts

    def override(self):
        name, amount = self.random.choice(list(self.amounts)), self.amount()
        how = self.random.choice(["amount", "amount+", "amount-"])
        self.game.set(name, {how: amount})
        now = self.amounts[name]
        self.amounts[name] = {"amount": amount, "amount+": now + amount}.get(how, now - amount)


def check_every_turn(view):
    turns = [view.stock(turn=turn).stocks for turn in view.turns()]
    for turn, stocks in enumerate(turns):
        lines = [line.steps for line in movements(view, turn)]
        for one in stocks:
            assert one.opening + sum(s.get(one.title, 0) for s in lines) == one.closing
    for earlier, later in zip(turns, turns[1:], strict=False):  # noqa: RUF007
        assert [one.closing for one in earlier] == [one.opening for one in later]


@pytest.mark.parametrize("seed", range(4))
def test_the_books_balance_through_play_corrections_turns_and_imports(new_campaign, seed):
    game, generator = begun(new_campaign("quest")), random.Random(seed)
    game.add_stock("Loan", 0, income=-7, debt=True)
    books = Books(game, generator)
    books.replaced = {}
    moves = [books.roll] * 4 + [books.undo, books.amend] * 2 + [books.turn, books.override]
    moves += [books.by_hand, books.table]
    for number in range(70):
        with suppress(NotAllowed), suppress(ValueError):
            generator.choice(moves)()
        if number % 30 == 29:
            with books.game as old:
                books.game = Campaign.import_(f"copy-{number}", old.export())
        assert held(books.game) == books.amounts
        for view in (books.game, books.game.players):
            for one in view.stock().stocks:
                assert one.opening + one.gained - one.spent == one.closing == one.amount
                assert min(one.gained, one.spent) >= 0
                assert one.closing >= 0 or one.name == "Loan"
    with books.game as game:
        assert len(books.rolls) > 3
        for view in (game, game.players):
            check_every_turn(view)
        for entry in game.log().events:
            if entry.kind == "roll" and entry.secret:
                game.reveal(event=entry.event)
        assert held(game.players) == held(game)
        assert game.verify().sound
