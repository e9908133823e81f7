"""Every key of a system file as a part of the form, in a game master's words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

LONG, SINGLE = "long", "single"
NUMBER, CHOICES, TABLE = "number", "choices", "table"


@dataclass(frozen=True)
class Box:
    """One field. With `only`, it is drawn while empty only for those kinds of rule or entry."""

    key: str
    label: str
    holds: Literal["name", "words", "note", "formula", "number", "switch", "lines"]
    help: str = ""
    example: str = ""
    only: tuple[str, ...] = ()
    width: Literal["narrow", "half", "wide", "full"] = "half"


@dataclass(frozen=True)
class Rows:
    """A list that rows are added to. `stored` is how the file holds them:

    - "list": as a list of tables;
    - "named": as a table of tables, under the name in each row's first box;
    - "pairs": as a table, from each row's first box to its second;
    - "changes": as pairs, in the table that each row's kind names;
    - "tests": as one formula, or a list of them.
    """

    key: str
    title: str
    noun: str
    stored: Literal["list", "named", "pairs", "changes", "tests"]
    boxes: tuple[Box, ...]
    help: str = ""
    lists: tuple["Rows", ...] = ()
    # The kinds of row, each with the words of the button that adds one.
    kinds: Mapping[str, str] = field(default_factory=dict)
    only: tuple[str, ...] = ()
    # Its last row is taken when no other is, so a new one goes above that.
    tested: bool = False

    @property
    def adders(self) -> Mapping[str, str]:
        return self.kinds or {"": f"Add {'an' if self.noun[0] in 'aeiou' else 'a'} {self.noun}"}


_LONG = (LONG,)
_NOTE = Box("about", "Note", "note", width="full")
_LINES = "One to a line: a word, then its number."
_ENTRY = (
    Box("name", "Name", "name"),
    Box("min", "Min", "number", only=(NUMBER,), width="narrow"),
    Box("max", "Max", "number", only=(NUMBER,), width="narrow"),
    Box("table", "From the table", "name", only=(TABLE,), width="narrow"),
    Box("default", "Default", "number", width="narrow"),
    Box("choices", "Choices", "lines", _LINES, "e.g. poor = -2", (CHOICES,), "full"),
    _NOTE,
)
_ENTRY_KINDS = {NUMBER: "Add a number", CHOICES: "Add a choice", TABLE: "Add a choice from a table"}
_COST = (
    Box("name", "Stock", "words", example="e.g. Iron"),
    Box("amount", "Amount", "formula", example="e.g. 2 * size", width="wide"),
)

_CHANGES = Rows(
    "changes",
    "Counters that it changes",
    "change",
    "changes",
    (Box("name", "Counter", "name"), Box("amount", "Amount", "formula")),
    kinds={"add": "Change a counter", "set": ""},
    only=_LONG,
)
_OUTCOMES = Rows(
    "outcome",
    "Outcomes",
    "outcome",
    "list",
    (
        Box("name", "Name", "words"),
        Box("when", "When", "formula", example="e.g. check >= dc", width="wide"),
        Box("success", "Counts as a success", "switch", only=(SINGLE,), width="full"),
        Box("gain", "Progress gained", "formula", example="0", only=_LONG),
        Box("end", "Ends the work as", "words", example="It goes on", only=_LONG),
        Box("about", "What happens, in words", "note", width="full"),
    ),
    "Read from the top: the first whose test holds is what happens. The last has no test.",
    (_CHANGES,),
    tested=True,
)
_RULE_LISTS = (
    Rows(
        "inputs",
        "Inputs",
        "input",
        "named",
        _ENTRY,
        "What is said about one piece of work, such as its difficulty. "
        "One with no default is asked for every time.",
        kinds=_ENTRY_KINDS,
    ),
    Rows(
        "values",
        "Dice and values",
        "value",
        "pairs",
        (
            Box("name", "Name", "name", example="e.g. check"),
            Box("formula", "Dice or formula", "formula", example="e.g. d20 + skill", width="wide"),
        ),
        "Name each roll or sum here, and use its name in the outcomes. Dice go nowhere else.",
    ),
    _OUTCOMES,
    Rows(
        "counters",
        "Counters",
        "counter",
        "named",
        (
            Box("name", "Name", "name", example="e.g. failures"),
            Box("max", "Max", "formula", example="None", width="narrow"),
            Box("end", "At its max, the work ends as", "words", example="It goes on"),
            _NOTE,
        ),
        "What is counted beside progress, such as failures. "
        "One with no max is only tallied, and no formula can read it.",
        only=_LONG,
    ),
    Rows(
        "quality",
        "Qualities",
        "quality",
        "list",
        (
            Box("name", "Name", "words", example="e.g. Masterwork"),
            Box("when", "When", "formula", example="e.g. overflow >= 5", width="wide"),
        ),
        "Grades of finished work. The first whose test holds is given. The last has no test.",
        only=_LONG,
        tested=True,
    ),
    Rows(
        "needs",
        "Requirements",
        "requirement",
        "tests",
        (Box("test", "Allowed only when", "formula", example="e.g. skill >= 3", width="full"),),
        "Work that misses one of these is refused.",
    ),
    Rows("cost", "Costs", "cost", "pairs", _COST, "Taken from a stock once."),
    Rows(
        "roll_cost",
        "Costs each turn",
        "cost each turn",
        "pairs",
        _COST,
        "Taken from a stock for every turn of work.",
        only=_LONG,
    ),
)
RULES = Rows(
    "rule",
    "Rules",
    "rule",
    "list",
    (
        Box("name", "Name", "words", example="e.g. craft"),
        Box("about", "How it works, for players", "note", width="full"),
        Box("target", "Target", "formula", "The progress that finishes the work.", only=_LONG),
        Box("limit", "Limit of turns", "formula", "Work fails after this many.", "None", _LONG),
        Box("unit", "A turn is called", "words", example="turn", only=_LONG),
        Box("units", "Its plural, if irregular", "words", only=_LONG),
        Box(
            "reveal",
            "Hide the target until",
            "formula",
            "A test, like 2 * progress >= target. Notes are never hidden.",
            "Players always see it",
            _LONG,
            "full",
        ),
    ),
    lists=_RULE_LISTS,
    kinds={LONG: "Add a rule of long work", SINGLE: "Add a single roll"},
)
FILE = Rows(
    "",
    "Your rules",
    "system",
    "list",
    (
        Box("name", "Name of these rules", "words", width="full"),
        Box("about", "What they are for", "note", width="full"),
    ),
    lists=(
        Rows(
            "sheet",
            "Character sheet",
            "sheet entry",
            "named",
            _ENTRY,
            "What each character has, such as a skill. Every rule can use these names.",
            kinds=_ENTRY_KINDS,
        ),
        Rows(
            "tables",
            "Tables",
            "table",
            "pairs",
            (
                Box("name", "Name", "name", example="e.g. work"),
                Box(
                    "rows",
                    "Rows",
                    "lines",
                    "One to a line: a word or a number, then what it gives.",
                    "e.g. gadget = 4",
                    width="wide",
                ),
            ),
            "Numbers to look up. A formula reads one as work[size].",
        ),
        RULES,
    ),
)
