"""The table in live play: it rolls, asks, and keeps the explanation."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from gearwright.core import limits
from gearwright.core.errors import BadInput
from gearwright.core.result import Choice, Drawn, Part, Step
from gearwright.dice.sources import DiceSource, Request
from gearwright.dice.table import Call, Draw

T = TypeVar("T")


class ChoiceWanted(BadInput):
    """The player has a choice. Run the rule again with the same dice and one more answer."""

    def __init__(self, choice: Choice, label: str, faces: Sequence[int]) -> None:
        self.choice, self.label, self.faces = choice, label, tuple(faces)
        super().__init__(choice.question, "choices")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.choice, self.label, self.faces)


class LiveTable:
    """`answers` settle the player's choices in order. After them it asks, or takes the default."""

    def __init__(
        self,
        source: DiceSource,
        answers: Sequence[int] = (),
        *,
        ask: bool = False,
        turns: int | None = None,
    ) -> None:
        source.rewind()
        self.steps: list[Step] = []
        self.drawn: list[Drawn] = []
        self.choices: list[Choice] = []
        self._source, self._answers, self._ask, self._most_turns = source, answers, ask, turns
        self._turns = self._dice = 0
        self._headings: list[str] = []
        self._draws: Counter[str] = Counter()
        self._label = ""

    def draw(
        self, label: str, draw: Draw[T], parts: Sequence[Part] = (), *, secret: bool = False
    ) -> T:
        self._label = ", ".join(filter(None, [*self._headings, label])) or "Roll"
        self._draws[self._label] += 1
        value, dice, text = draw.read(self)
        self.steps.append(Step(text, self._label, tuple(parts), dice, secret))
        return value

    def say(self, text: str, *, secret: bool = False, instead: str = "") -> None:
        self.steps.append(Step(text, secret=secret, instead=instead))

    def sub(self, call: Call[T], label: str = "") -> T:
        with self.under(label):
            return call.rule(self, *call.arguments)

    def total(self, calls: Sequence[Call[int]], labels: Sequence[str] = ()) -> int:
        return sum(map(self.sub, calls, labels or [""] * len(calls)))

    def decided(self, call: Call[tuple[Draw[T], tuple[Part, ...]]]) -> T:
        return self.draw("", *self.sub(call))

    @contextmanager
    def under(self, heading: str) -> Iterator[None]:
        """Put a heading, such as "Day 3", before the labels of the draws inside."""
        self._headings.append(heading)
        try:
            yield
        finally:
            self._headings.pop()

    @property
    def most_turns(self) -> int | None:
        return self._most_turns

    @property
    def faces_ran_out(self) -> bool:
        return self._source.exhausted

    def next_turn(self) -> bool:
        """Whether long work goes on: typed faces, the turns asked for and the limits all end it."""
        if self._turns == self._most_turns or (self._turns and self._source.exhausted):
            return False
        if self._turns >= limits.TURNS_A_ROLL or self._dice > limits.DICE_A_ROLL // 2:
            self.say(f"Stopped after {self._turns:,} turns, at the limit of one roll.")
            return False
        self._turns += 1
        return True

    def roll(self, count: int, sides: int, handful: str = "") -> Sequence[int]:
        self._dice += count
        if self._dice > limits.DICE_A_ROLL:
            raise BadInput(f"This roll is past the limit of {limits.DICE_A_ROLL:,} dice.")
        if count <= 0:
            return ()
        request = Request(self._label, self._draws[self._label], handful, sides, count)
        faces = tuple(self._source.faces(request))
        self.drawn.append(Drawn(*request[:4], faces))
        return faces

    def choose(self, question: str, options: Sequence[str], default: int) -> int:
        if len(options) < 2:
            return default
        choice = Choice(question, tuple(options), default)
        if len(self.choices) < len(self._answers):
            choice = Choice(question, choice.options, self._answers[len(self.choices)])
            if choice.picked not in range(len(options)):
                raise BadInput(f"This choice has only {len(options)} options.", "choices")
        elif self._ask:
            this = (self._label, self._draws[self._label])
            faces = [face for drawn in self.drawn if drawn[:2] == this for face in drawn.faces]
            raise ChoiceWanted(choice, self._label, faces)
        self.choices.append(choice)
        return choice.picked
