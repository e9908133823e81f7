"""A free roll, in dice notation."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator

from gearwright.core.errors import BadInput
from gearwright.core.forecast import ALMOST_CERTAIN, BARELY_POSSIBLE, Forecast
from gearwright.core.marks import Mark, about
from gearwright.core.wording import number, percent
from gearwright.core.work_budget import spend
from gearwright.dice.live import LiveTable
from gearwright.dice.notation import parse
from gearwright.dice.notation.expression import checked
from gearwright.dice.notation.limits import work_for
from gearwright.dice.notation.odds import Totals, totals
from gearwright.dice.notation.tree import Compare
from gearwright.engine.dice_rule import DiceRule, Ending


class Roll(DiceRule):
    """Roll any dice, like 2d6+3, 4d6kh3, 8d6>=5 or 3d6!.

    Add, subtract and multiply with +, - and *. After the dice, kh and kl keep the highest or
    lowest, dh and dl drop them, >= counts successes, ! adds a die for each highest face, and ro1
    re-rolls each 1 once. 1d20+5>=15 tests the total. 4dF, max(1d8, 1d6), 3d6/2 rounded up and
    1d6[fire] work too.
    """

    command: ClassVar[str] = "roll"
    revision: ClassVar[int] = 2
    outcomes: ClassVar[tuple[str, ...]] = ()
    successes: ClassVar[frozenset[str]] = frozenset()
    public_figures: ClassVar[frozenset[str]] = frozenset({"expression", "meaning", "total"})
    examples: ClassVar[tuple[Mapping[str, Any], ...]] = (
        {"expression": "2d6+3"},
        {"expression": "4d6kh3"},
        {"expression": "5d10>=8!"},
    )

    expression: Annotated[
        str, AfterValidator(checked), Mark.POSITIONAL, about("The dice to roll, like 2d6+3.")
    ]

    def __init__(self, expression: str | None = None, **raw: Any) -> None:
        super().__init__(**(raw if expression is None else {"expression": expression, **raw}))

    @property
    def title(self) -> str:
        return f"Roll {parse(self.expression)}"

    def figures(self) -> Mapping[str, Any]:
        dice = parse(self.expression)
        return {"expression": str(dice), "meaning": dice.words}

    def roll_live(self, table: LiveTable) -> Ending:
        dice = parse(self.expression)
        table.say(_sentence(dice.words))
        total = table.draw("Roll", dice)
        verdict = f"Total: {total:,}."
        if isinstance(dice.tree, Compare):
            verdict = f"The test {'holds' if total else 'fails'}. {verdict}"
        return Ending(str(total), verdict, {"total": total})

    def forecast(self, within: float | None) -> Forecast:
        if within is not None:
            raise BadInput("This is a single roll, so leave out within.", "within")
        dice = parse(self.expression)
        spend(work_for(dice.tree))
        spread, figures = totals(dice.tree), self.figures()
        mean, (low, median, high) = spread.mean, spread.percentiles(0.05, 0.5, 0.95)
        # A lone total may only be the one whose chance a float can hold.
        certain = dice.minimum is not None and dice.minimum == dice.maximum
        usual = f"{low:,}" if low == high else f"from {low:,} to {high:,}"
        headline = f"Averages {number(mean)}; at least 9 times in 10 it is {usual}."
        if isinstance(dice.tree, Compare):
            chance = float(spread.chances @ spread.values)
            chance = median if certain else min(max(chance, BARELY_POSSIBLE), ALMOST_CERTAIN)
            headline = f"The test holds {percent(chance)} of the time."
        elif certain:
            headline = f"Always {median:,}."
        return Forecast(
            title=self.title,
            odds=_ByTotal(spread, certain=certain),
            figures={**figures, "mean": mean, "median": median},
            notes=(_sentence(figures["meaning"]),),
            headline=headline,
        )


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


class _ByTotal(Mapping[str, float]):
    """Chances keyed by the total as text. Naming the totals is left until one is asked for."""

    def __init__(self, spread: Totals, *, certain: bool) -> None:
        self._spread, self._certain = spread, certain

    @cached_property
    def _named(self) -> dict[str, float]:
        values, chances = self._spread
        if self._certain:
            return {str(values[0]): 1.0}
        uncertain = chances.clip(max=ALMOST_CERTAIN).tolist()
        return dict(zip(map(str, values.tolist()), uncertain, strict=True))

    def __getitem__(self, total: str) -> float:
        return self._named[total]

    def __iter__(self) -> Iterator[str]:
        return iter(self._named)

    def __len__(self) -> int:
        return len(self._spread.values)

    def __repr__(self) -> str:
        return repr(self._named)
