"""One group of dice in a formula, as a draw that also tells how often some faces came up."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from gearwright.dice.notation.joint import Estimate, Joint, estimate, joint
from gearwright.dice.notation.pools import pool_of
from gearwright.dice.notation.roll import caption, thrown
from gearwright.dice.notation.syntax import Dice
from gearwright.dice.notation.tree import Pool
from gearwright.dice.notation.words import in_words, written
from gearwright.dice.table import Hand, Reading, Spread


@dataclass(frozen=True, slots=True)
class Throw:
    """Two throws are equal if their total and counts are, so the odds have no `faces`."""

    total: int
    counts: tuple[int, ...] = ()
    faces: tuple[int, ...] = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class Group:
    pool: Pool
    watched: tuple[int, ...] = ()

    def read(self, hand: Hand) -> Reading[Throw]:
        total, dice, faces = thrown(self.pool, hand)
        throw = Throw(total, tuple(map(faces.count, self.watched)), faces)
        return Reading(throw, dice, caption(self.pool, total, len(dice)))

    def distribution(self) -> Mapping[Throw, float]:
        rows = zip(*(column.tolist() for column in self.joint()), strict=True)
        spread = Spread({Throw(total, tuple(counts)): chance for total, counts, chance in rows})
        spread.whole = self.whole
        return spread

    def joint(self) -> Joint:
        """It is cached, so do not change its arrays. Past the limit, it raises `BadInput`."""
        return joint(self.pool, self.watched)

    @property
    def estimate(self) -> Estimate:
        return estimate(self.pool, self.watched)

    @property
    def whole(self) -> bool:
        return not (self.pool.explodes and self.pool.count)

    @property
    def words(self) -> str:
        return in_words(self.pool)

    def __str__(self) -> str:
        return written(self.pool)


def group_of(
    dice: Dice, count: int, sides: int, success: int | None = None, watched: Iterable[int] = ()
) -> Group:
    """From the values of a node's formulas. A count of 0 or less rolls nothing, and gives 0."""
    # NumPy's own whole numbers would make `face in range` slow, and are not JSON.
    pool = pool_of(dice, int(count), int(sides), None if success is None else int(success))
    return Group(pool, tuple(map(int, watched)))
