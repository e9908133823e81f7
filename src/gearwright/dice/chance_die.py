"""The last die of a pool that has run out."""

from collections.abc import Mapping
from dataclasses import dataclass

from gearwright.core.result import Die
from gearwright.core.wording import counted
from gearwright.dice.draws import Successes
from gearwright.dice.table import Hand, Reading, Spread

DRAMATIC = -1


@dataclass(frozen=True, slots=True)
class ChanceDie:
    """Only the highest face succeeds, and it adds a die of the same kind.

    The summary is the successes, or `DRAMATIC` for a 1 on the first die. With `rote`, any other
    failure of the first die is rolled once more.
    """

    sides: int
    rote: bool = False

    def read(self, hand: Hand) -> Reading[int]:
        dice = [self._roll(hand, "")]
        if dice[0].face == 1:
            return Reading(DRAMATIC, tuple(dice), "a 1 on a chance die is a dramatic failure")
        if self.rote and dice[0].mark == "miss":
            dice = [dice[0]._replace(mark="dropped"), self._roll(hand, "re-rolled")]
        while dice[-1].mark == "hit":
            dice.append(self._roll(hand, "added"))
        hits = sum(die.mark == "hit" for die in dice)
        return Reading(
            hits, tuple(dice), f"{counted(hits, 'success', 'successes')} on a chance die"
        )

    def _roll(self, hand: Hand, handful: str) -> Die:
        (face,) = hand.roll(1, self.sides, handful)
        return Die(face, self.sides, "hit" if face == self.sides else "miss", bool(handful))

    def distribution(self) -> Mapping[int, float]:
        chain = Successes(1, self.sides, self.sides, self.sides).distribution()
        middling = (self.sides - 2) / self.sides
        again = middling if self.rote else 0.0
        chances = {hits: chance * (1 + again) for hits, chance in chain.items()}
        failure = middling * (chain[0] if self.rote else 1)
        spread = Spread({DRAMATIC: 1 / self.sides, **chances, 0: failure})
        spread.whole = False
        return spread
