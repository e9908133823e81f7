"""An ordinary roll: any set that is high enough succeeds."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from gearwright.core.marks import Authority, Helps, about
from gearwright.core.result import Result, Section
from gearwright.core.wording import percent
from gearwright.dice.live import LiveTable
from gearwright.dice.sets import SIDES, Set, Sets, sets_in
from gearwright.dice.table import Table
from gearwright.engine import Ending, Forecast, Public, SingleRoll, Summary
from gearwright.systems.reign.pool import PoolRule


@dataclass(frozen=True)
class Widest:
    def rank(self, found: Set) -> tuple[float, ...]:
        return found

    def worth(self, found: Set) -> str:
        return f"width {found.width}, height {found.height}"


class Checked(NamedTuple):
    outcome: str
    width: int | None = None
    height: int | None = None


class Check(PoolRule, SingleRoll):
    """Roll a pool for a set.

    The Difficulty is the least height that counts. Unless you choose, the widest set is taken.
    """

    command = "check"
    outcomes = ("failure", "success")
    successes = frozenset({"success"})
    examples = (
        {"pool": 5},
        {"pool": 4, "expert_die": 10, "difficulty": 7},
        {"pool": 6, "master_die": True, "difficulty": 9},
    )

    class OwnResult(Result):
        width: Public[int | None]
        height: Public[int | None]
        sets: Public[list[dict[str, int]]]

    class OwnForecast(Forecast):
        widths: dict[str, float]

    difficulty: Annotated[
        int, about("The least height that counts.", 1, SIDES), Helps.LESS, Authority.FIGURE
    ] = 1

    @property
    def _draw(self) -> Sets:
        return self.own_pool.sets(Widest(), difficulty=self.difficulty, ask=True)

    def play(self, table: Table) -> Checked:
        found = table.draw("", self._draw, self.own_pool.parts)
        return Checked("success", *found) if found else Checked("failure")

    def verdict(self, played: Checked) -> str:
        if played.outcome == "success":
            against = f" against Difficulty {self.difficulty}" if self.difficulty > 1 else ""
            return f"Success: {played.width}x{played.height}{against}."
        high = f" of height {self.difficulty} or more" if self.difficulty > 1 else ""
        return f"Failure: no set{high}."

    def roll_live(self, table: LiveTable) -> Ending:
        for note in self.pool_notes:
            table.say(note)
        ending = super().roll_live(table)
        width, height = ending.figures["width"], ending.figures["height"]
        special = self._draw.special_face(Set(width, height) if width else None)
        faces = [face for drawn in table.drawn for face in drawn.faces]
        sets = [found._asdict() for found in sets_in([*faces, special] if special else faces)]
        return ending._replace(figures={**ending.figures, "sets": sets})

    def summarise(self, spread: Mapping[Checked, float]) -> Summary:
        widths: dict[int, float] = defaultdict(float)
        for played, chance in spread.items():
            widths[played.width or 0] += chance
        ordered = sorted(widths.items())
        rows = [(width or "No set", percent(chance)) for width, chance in ordered]
        return Summary(
            {"widths": {str(width): chance for width, chance in ordered}},
            (Section.of("The widest set that counts", rows, ("Width", "Chance")),),
            self.pool_notes,
        )
