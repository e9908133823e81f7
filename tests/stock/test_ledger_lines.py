"""The lines of a ledger, the chart of needs, and both in the published pages."""

import random
from collections import Counter

import pytest

from gearwright.campaign.movements import movements
from gearwright.campaign.needs import Link, Node
from gearwright.publish.needs_chart import needs_chart

WORK = {"by": "Greta", "using": "mind", "tier": 3, "difficulty": 2}


@pytest.fixture
def game(new_campaign):
    game = new_campaign("quest")
    game.add_character("Greta", {"mind": 6})
    game.add_stock("Gold", 100, income=15)
    game.add_stock("Actions", owner="Greta", refill=4)
    return game


def test_a_turns_lines_add_up_for_either_audience(game):
    game.start("invention", "Bomb", secret=True, cost={"Gold": 20}, **WORK)
    rent = game.spend("Gold", 7)
    game.turn()
    game.undo()
    game.turn("Spring")
    game.undo(rent.event)
    game.spend("Actions", 2, by="Greta", secret=True)
    game.add_stock("Slip", 3)
    game.undo()
    game.turn("Summer")
    game.reveal("Bomb")
    for view in (game, game.players):
        for turn in view.turns():
            total = Counter()
            for line in movements(view, turn):
                total.update(line.steps)
            stocks = view.stock(turn=turn).stocks
            assert total == Counter({one.title: one.closing - one.opening for one in stocks})
    revealed, income = movements(game.players, 2)
    assert (revealed.entry.subject, revealed.steps) == ("Bomb", {"Gold": -20})
    assert income.steps == {"Gold": 15}


@pytest.mark.parametrize("seed", range(20))
def test_each_line_of_the_chart_can_be_followed_up_to_what_is_needed(seed):
    generator, nodes = random.Random(seed), []
    for number in range(12):
        needed = generator.sample(nodes, min(len(nodes), generator.randrange(3)))
        links = tuple(Link(one.id, one.name, met=True) for one in needed)
        nodes.append(Node(str(number), str(number), None, "done", "", links=links))
    generator.shuffle(nodes)
    chains = needs_chart(nodes)
    assert sum(len(chain.stops) for chain in chains) == len(nodes)
    for chain in chains:
        above = {}
        for stop in chain.stops:
            sources = {above[track.x] for track in stop.arriving}
            assert sources == {link.source for link in stop.node.links}
            above = {track.x: above[track.x] for track in stop.passing}
            assert stop.x not in above
            assert stop.x < chain.width
            above |= {stop.x: stop.node.id} if stop.leaving else {}
        assert not above


def test_published_pages_have_the_stock_that_players_know(game, tmp_path):
    game.add_stock("Bribes", 77, secret=True)
    game.add("design", "Forge", {"difficulty": 1})
    game.start("invention", "Pump", needs=["Forge"], cost={"Gold": 11}, **WORK)
    game.start("invention", "Bomb", secret=True, needs=["Forge"], cost={"Gold": 20}, **WORK)
    game.turn()
    folder = game.publish(tmp_path / "site").parent
    pages = {path.name: path.read_text("utf-8") for path in folder.glob("*.html")}
    assert "<b>104</b>" in pages["index.html"]
    assert ">89<" in pages["turn-0.html"]
    assert "of 4" in pages["character-greta.html"]
    assert '<a href="project-pump.html">Pump</a>' in pages["stock.html"]
    assert not [name for name, text in pages.items() if "Bribes" in text or "Bomb" in text]
