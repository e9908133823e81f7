"""NumPy for modules that both roll and forecast. It loads when a forecast first makes an array.

Importing NumPy takes a quarter of a short command's time, and a roll has no use for it.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["Chances", "Flags", "Numbers", "np"]


class _NumPyOnUse:
    def __getattr__(self, name: str) -> Any:
        # Once kept, a name costs no more to look up here than in NumPy itself.
        found = vars(self)[name] = getattr(import_module("numpy"), name)
        return found


if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Chances = NDArray[np.float64]
    Flags = NDArray[np.bool_]
    Numbers = NDArray[np.int64]
else:
    np = _NumPyOnUse()
    Chances = Flags = Numbers = Any
