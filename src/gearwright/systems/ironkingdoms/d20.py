"""The base game's arithmetic: bonuses, opposed checks and hit points."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from gearwright.core.result import Die, Part
from gearwright.dice.draws import Bands, Face
from gearwright.dice.table import Hand, Reading, Table
from gearwright.systems.ironkingdoms.tables import Combat

Parts = tuple[Part, ...]
STANDING, DISABLED, DYING, STABLE, DEAD = "standing", "disabled", "dying", "stable", "dead"


def ability_bonus(score: int) -> int:
    return (score - 10) // 2


def total(parts: Iterable[Part]) -> int:
    return sum(part.amount for part in parts)


def counting(*parts: Part) -> Parts:
    """The parts that are not zero."""
    return tuple(part for part in parts if part.amount)


def check(table: Table, label: str, parts: Sequence[Part], *, secret: bool = False) -> int:
    return table.draw(label, Face(20, total(parts)), parts, secret=secret)


@dataclass(frozen=True, slots=True)
class Opposed:
    """Two checks, and whether ours wins. A tie goes to the higher bonus, then to a re-roll."""

    ours: int
    theirs: int

    def _wins(self, our_face: int, their_face: int) -> bool | None:
        ours, theirs = (our_face + self.ours, self.ours), (their_face + self.theirs, self.theirs)
        return None if ours == theirs else ours > theirs

    def read(self, hand: Hand) -> Reading[bool]:
        faces = [*hand.roll(2, 20)]
        while (wins := self._wins(*faces[-2:])) is None:
            faces += hand.roll(2, 20, "re-rolled")
        dice = [Die(face, 20, "dropped") for face in faces[:-2]] + [Die(f, 20) for f in faces[-2:]]
        ours, theirs = faces[-2] + self.ours, faces[-1] + self.theirs
        tie = ", and the tie goes to the higher bonus" if ours == theirs else ""
        return Reading(wins, tuple(dice), f"{ours} against {theirs}{tie}")

    def distribution(self) -> Mapping[bool, float]:
        results = [self._wins(ours, theirs) for ours in range(1, 21) for theirs in range(1, 21)]
        decided = len(results) - results.count(None)
        return {wins: results.count(wins) / decided for wins in (True, False) if wins in results}


def condition(combat: Combat, hp: int, *, stable: bool = False) -> str:
    if hp >= 0:
        return STANDING if hp else DISABLED
    return DEAD if hp <= combat.dead_at else STABLE if stable else DYING


def stabilizes(table: Table, combat: Combat, label: str = "", *, secret: bool = False) -> bool:
    """One round of bleeding. Whoever fails loses a hit point."""
    chance = combat.stabilize_percent
    faces = (STABLE,) * chance + ("bleeds",) * (100 - chance)
    return table.draw(label, Bands(faces), secret=secret) == STABLE
