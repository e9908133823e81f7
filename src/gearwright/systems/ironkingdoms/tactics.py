"""Knowledge (tactics)."""

import math
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, NamedTuple

from gearwright.core.marks import Authority, Helps, Mark, OneOf, about
from gearwright.core.modifier import Modifiers
from gearwright.core.result import Part, Result, Section, itemised, summed
from gearwright.core.rule import Lever
from gearwright.core.wording import counted, percent
from gearwright.dice.live import LiveTable
from gearwright.dice.table import Table
from gearwright.engine import Ending, Forecast, Public, SingleRoll, Summary
from gearwright.systems.ironkingdoms.d20 import Parts, check, counting, total
from gearwright.systems.ironkingdoms.game import IronRule
from gearwright.systems.ironkingdoms.shots import Bonus, SheetParts, Veiled

SKILL = "Knowledge (tactics)"
ONCE_A_COMBAT = ("surprise", "positioning", "ambush")
_GAINS = {"surprise": "allies", "positioning": "moves", "cover": "cover"}


class Planned(NamedTuple):
    outcome: str
    gain: int


class Tactics(IronRule, SingleRoll):
    """Use Knowledge (tactics).

    Negate a surprise round, move figures before initiative, set an ambush, prepare cover, or
    recall lore. A character gets one of the first three in each combat.
    """

    command = "tactics"
    outcomes = ("failure", "success")
    successes = frozenset({"success"})
    examples = (
        {"use": "surprise", "bonus": 8},
        {"use": "ambush", "bonus": 8, "target_int": 2, "opposing": 6},
    )

    class OwnResult(Result):
        dc: int
        allies: Public[int]
        moves: Public[int]
        cover: Public[int]

    class OwnForecast(Forecast):
        dc: int
        allies: float
        moves: float
        cover: float

    use: Annotated[
        str,
        OneOf(*ONCE_A_COMBAT, "cover", "lore"),
        about("What the tactician tries to gain. Each has its own DC."),
        Authority.CHOICE,
    ]
    bonus: Annotated[
        Bonus, about("All that is added to the d20 for Knowledge (tactics)."), Helps.MORE
    ]
    opposing: Annotated[
        Bonus, about("The best opposing tactician's bonus."), Helps.LESS, Authority.FIGURE
    ] = 0
    target_int: Annotated[
        Bonus, about("The highest Int bonus among the ambushed."), Helps.LESS, Authority.FIGURE
    ] = 0
    modifiers: Annotated[Modifiers, about("Added to the DC, like Open ground=2.")] = ()
    bonus_parts: SheetParts = ()
    veiled: Veiled = False
    veiled_target: Veiled = False
    # Why this character has no roll left in this combat.
    spent: Annotated[str, Mark.INTERNAL] = ""

    def unmet(self) -> Iterable[str]:
        return [self.spent] if self.spent and self.use in ONCE_A_COMBAT else []

    @property
    def _dc(self) -> Parts:
        opposed = Part("Opposition", max(0, self.opposing))
        if self.use == "ambush" and self.target_int > opposed.amount:
            opposed = Part("Targets' Int", self.target_int)
        base = Part("Base", getattr(self.tables.tactics, self.use))
        return (base, *counting(opposed), *(modifier.part for modifier in self.modifiers))

    def figures(self) -> Mapping[str, Any]:
        return {"dc": total(self._dc)}

    def play(self, table: Table) -> Planned:
        dc = self._dc
        why = f": {summed(dc)}" if len(dc) > 1 else ""
        table.say(f"DC {total(dc)}{why}.", secret=self.veiled_target)
        bonus = itemised("Bonus", self.bonus, self.bonus_parts)
        over = check(table, SKILL, bonus, secret=self.veiled) - total(dc)
        if over < 0:
            return Planned("failure", 0)
        steps = over // self.tables.tactics.step
        gains = {"surprise": steps, "positioning": 1 + steps, "cover": over}
        return Planned("success", gains.get(self.use, 0))

    def roll_live(self, table: LiveTable) -> Ending:
        planned = self.play(table)
        figures = {_GAINS[self.use]: planned.gain} if self.use in _GAINS else {}
        return Ending(planned.outcome, self.verdict(planned), figures)

    def verdict(self, played: Planned) -> str:
        return f"Success: {self._won(played.gain)}." if played.outcome == "success" else "Failure."

    def _won(self, gain: int) -> str:
        if self.use == "surprise":
            who = f"and {counted(gain, 'ally', 'allies')} each take" if gain else "takes"
            return f"the tactician {who} one move or standard action in the surprise round"
        if self.use == "positioning":
            return f"{counted(gain, 'move')} of any figure by one square, before initiative"
        if self.use == "cover":
            most = self.tables.tactics.cover_a_square
            squares = f", over {math.ceil(gain / most)} squares or more" if gain > most else ""
            return f"an hour's work gives {counted(gain, 'point')} of cover{squares}"
        if self.use == "ambush":
            return "ten minutes' work gives the party a surprise round"
        return "the tactician knows the answer"

    def summarise(self, spread: Mapping[Planned, float]) -> Summary:
        note = f"The DC is {total(self._dc)}."
        if self.use not in _GAINS:
            return Summary(notes=(note,))
        name = _GAINS[self.use]
        won = {one.gain: chance for one, chance in spread.items() if one.outcome == "success"}
        rows = [
            (gain, percent(round(sum(p for more, p in won.items() if more >= gain), 12)))
            for gain in sorted(won)
        ]
        mean = sum(gain * chance for gain, chance in won.items())
        section = Section.of("What it gains", rows, (f"{name.title()}, at least", "Chance"))
        return Summary({name: mean}, (section,), (note,))

    def levers(self) -> Iterable[Lever]:
        yield Lever(f"Take a rank in {SKILL}", {"bonus": self.bonus + 1}, "a skill point")
