"""The system of docs/adding-a-system.md is played as a campaign, on the engine's own project."""

import doctest
from pathlib import Path

from gearwright import Campaign
from gearwright.core.inputs import Inputs
from gearwright.core.rulebook import Game
from gearwright.core.system import System
from gearwright.engine.project import NextTurn, WorkProject

PAGE = Path(__file__).parents[2] / "docs" / "adding-a-system.md"


class NoTables(Game):
    published_tables = {}  # noqa: RUF012


def test_a_python_rule_gets_a_project_with_one_action(monkeypatch):
    names = {"__name__": __name__}
    for example in doctest.DocTestParser().get_examples(PAGE.read_text("utf-8")):
        exec(example.source, names)
    game = NoTables("quest", "Springs", "", Inputs, ())
    records = (names["Winder"], WorkProject)
    system = System(game, (names["Wind"],), records, None, (names["Winding"],), (), NextTurn)
    monkeypatch.setattr("gearwright.systems.quest.system.SYSTEM", system)
    with Campaign.create("springs.gearwright", system="quest") as campaign:
        campaign.add_character("Ada", {"care": 1})
        campaign.start("wind", "Clock", by="Ada", target=2)
        assert campaign.work("Clock", dice="4").verdict == "Steps 1/2."
        campaign.set("Ada", {"care": 3})
        assert campaign.work("Clock", dice="2").outcome == "wound"
        assert campaign.players.show("Clock").standing.outcome == "wound"
        assert campaign.verify().replayed == 2
