"""Races that go on for very long, such as those that lose about as much as they gain.

In time the chance that is left keeps its shape and only shrinks, by the same share each turn.
The rest of the race is then one geometric wait, however long it is.
"""

import numpy as np

from gearwright.core.errors import BadInput
from gearwright.dice.arrays import Chances
from gearwright.odds.stepping import Stepper

_SAME_SHAPE = 1e-9
_SAME_RATE = 1e-7
_SLOWEST = 1e-200


class Settling:
    """Is shown the mass each time the turns have doubled. `ends` marks the columns that end."""

    def __init__(self, readout: Chances, ends: Chances) -> None:
        self.readout, self.ends = readout, ends
        self.shape = np.zeros(len(readout))

    def ending_rate(self, mass: Chances, turns: int, stepper: Stepper) -> float | None:
        """The share that ends in every turn from now on, if the shape has settled."""
        before, shape = self.shape, mass / mass.sum()
        self.shape = shape
        if not self._alike(before, shape):
            return None
        rate = float(shape @ self.readout @ self.ends)
        if rate < _SLOWEST:
            if np.count_nonzero(shape) > np.count_nonzero(before):
                return None
            raise BadInput(
                "This work could end, but so rarely that its time is too long to count. "
                "Use a smaller target, or make setbacks rarer."
            )
        if rate * turns > 1:
            return rate
        # Two parts that never mix could each be too slow to show a change. A nudge tells.
        nudged, taken = shape * np.linspace(1, 2, len(shape)), 0
        while taken < turns and nudged.any():
            readings, nudged = stepper.advance(nudged, turns - taken, 0)
            taken += len(readings)
        return rate if nudged.any() and self._alike(nudged / nudged.sum(), shape) else None

    def _alike(self, one: Chances, other: Chances) -> bool:
        if np.abs(one - other).sum() > _SAME_SHAPE:
            return False
        rates, others = one @ self.readout, other @ self.readout
        noise = 1e-12 * float(rates @ self.ends)
        return bool(np.allclose(rates, others, rtol=_SAME_RATE, atol=noise))
