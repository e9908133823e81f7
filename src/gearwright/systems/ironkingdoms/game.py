"""The rulings, and the base class of this system's rules."""

from collections.abc import Mapping
from typing import TypeVar

from gearwright.core.names import match_loosely, pick
from gearwright.core.rule import Rule
from gearwright.core.rulebook import Game, Rulebook, Ruling
from gearwright.systems.ironkingdoms.tables import Tables

T = TypeVar("T")
Book = Rulebook[Tables]
GAME = Game(
    name="ironkingdoms",
    title="Iron Kingdoms house rules",
    package="gearwright.systems.ironkingdoms",
    tables=Tables,
    rulings=(
        Ruling(
            "multiclass",
            "What is the class bonus to AC of a character with several classes?",
            {
                "sum": "Each class's bonus at its own level, added up.",
                "best": "The best of the classes' columns, at the character's level.",
            },
            title="Several classes",
            briefly={"sum": "added up", "best": "the best one"},
        ),
        Ruling(
            "flanked",
            "Does a flanked character lose the class bonus to AC?",
            {"loses_class": "Yes, but not the Dex bonus.", "keeps_class": "No."},
            title="Flanking",
            briefly={"loses_class": "class bonus lost", "keeps_class": "class bonus kept"},
        ),
        Ruling(
            "evil_eye",
            "Who rolls the Evil Eye?",
            {
                "mutual": "Each intimidates the other, and a beaten target is shaken.",
                "challenger": "Only the challenger, and the loser of that contest is shaken.",
            },
            title="Evil Eye",
            briefly={"challenger": "challenger only"},
        ),
        Ruling(
            "flat_footed",
            "How long are duellists flat-footed?",
            {"first_round": "For the first round.", "always": "For the whole duel."},
            title="Flat-footed duellists",
        ),
        Ruling(
            "second_confirm",
            "What must the second confirmation of a duel's critical do?",
            {"hit": "Hit.", "threat": "Hit, and lie in the threat range."},
            title="Second confirmation",
            briefly={"hit": "a hit", "threat": "a threat"},
        ),
    ),
)


class IronRule(Rule):
    game = GAME

    @property
    def tables(self) -> Tables:
        tables: Tables = self.book.tables
        return tables


def row(table: Mapping[str, T], name: str) -> T:
    """A table's row, however its name was spelled."""
    return table[match_loosely(name, table) or pick(name, table, "name")]
