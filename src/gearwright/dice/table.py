"""The table that a rule asks for dice.

A rule is a pure function of its table and its arguments. A live table rolls and keeps an
explanation; the odds run the same function down every branch of each draw.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec, Protocol, TypeVar

from gearwright.core.result import Die, Part

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
P = ParamSpec("P")


class Hand(Protocol):
    """What a draw reads its faces from."""

    def roll(self, count: int, sides: int, handful: str = "") -> Sequence[int]:
        """`handful` tells a draw's later dice ("added") from its first, for amending a roll."""

    def choose(self, question: str, options: Sequence[str], default: int) -> int: ...


class Reading(NamedTuple, Generic[T_co]):
    """A draw's summary, the dice behind it, and the summary in words."""

    value: T_co
    dice: tuple[Die, ...]
    text: str


class Spread(dict[T, float]):
    """Outcomes and their chances. `whole` is false if negligible ones were left out."""

    whole = True


class Draw(Protocol[T]):
    """A way to roll dice and sum them up. It is hashable, and its two methods must agree."""

    def read(self, hand: Hand) -> Reading[T]: ...

    def distribution(self) -> Mapping[T, float]: ...


class Call(NamedTuple, Generic[T_co]):
    """A sub-rule with its arguments, which must be hashable: they are its key in the caches."""

    rule: Callable[..., T_co]
    arguments: tuple[Hashable, ...]


class Table(Protocol):
    def draw(
        self, label: str, draw: Draw[T], parts: Sequence[Part] = (), *, secret: bool = False
    ) -> T:
        """Roll. `parts` itemise the pool or the bonus."""

    def say(self, text: str, *, secret: bool = False, instead: str = "") -> None:
        """Explain a step. Players read `instead` of a secret one, or nothing."""

    def sub(self, call: Call[T], label: str = "") -> T:
        """Play a sub-rule. Its odds are worked out once, and equal outcomes are merged."""

    def total(self, calls: Sequence[Call[int]], labels: Sequence[str] = ()) -> int:
        """Add up independent sub-rules. Their odds are convolved."""

    def decided(self, call: Call[tuple[Draw[T], tuple[Part, ...]]]) -> T:
        """Play a sub-rule that gives a draw and its parts, and roll that. The odds are mixed."""


def bind(rule: Callable[Concatenate[Table, P], T], /, *arguments: P.args, **_: P.kwargs) -> Call[T]:
    """A sub-rule with its arguments, given by position."""
    if _:
        raise TypeError("A sub-rule takes its arguments by position.")
    bound: tuple[Any, ...] = arguments
    return Call(rule, bound)
