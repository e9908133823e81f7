"""Forecasts one rule many times, each time with some inputs changed."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from gearwright.core.errors import BadInput, GearwrightError, NotAllowed
from gearwright.core.fields import InputField, fields_of
from gearwright.core.forecast import Duration, Forecast
from gearwright.core.house_rules import chosen_rulings, house_rules_from
from gearwright.core.inputs import Raw, merged
from gearwright.core.result import Result
from gearwright.core.rule import Lever, Rule
from gearwright.core.rulebook import Rulebook
from gearwright.core.wording import plain, spoken
from gearwright.engine import Calculation, DiceRule, LongWork, forecast_all
from gearwright.engine.dice_rule import checked_deadline
from gearwright.engine.spending import Purse

# The most cells of a sweep that are forecast together.
BATCH = 360


class Supplier(Protocol):
    """A view of a campaign, which completes a rule's inputs from its sheets and catalogue."""

    @property
    def rulebook(self) -> Rulebook[Any]: ...

    def levers(self, rule: str, /, *, by: str | None = None, **inputs: Any) -> list[Lever]: ...

    def purse(self, rule: str, /, *, by: str | None = None, **inputs: Any) -> Purse | None: ...

    def inputs(self, rule: str, /, *, by: str | None = None, **inputs: Any) -> Raw: ...


class Setup:
    """A rule's inputs, which may be incomplete until a sweep or a solution adds its own.

    The `view` is asked for every cell, because what the sheet of `by` gives can depend on the
    input or the ruling that is varied.
    """

    def __init__(
        self,
        kind: type[Rule],
        given: Mapping[str, Any],
        view: Supplier | None = None,
        by: str | None = None,
        *,
        rules: str = "Rules in force",
        in_words: bool = False,
    ) -> None:
        """`rules` is what a comparison calls the rules that these inputs are under.

        With `in_words`, answers name rulings for a reader, and not as they are typed.
        """
        self.rules, self.in_words = rules, in_words
        self.kind, self.given, self._view, self.by = kind, kind.respelled(given), view, by
        self.given["rulings"] = chosen_rulings(self.given.get("rulings") or {})
        self.given["house_rules"] = house_rules_from(self.given.get("house_rules"))

    @property
    def title(self) -> str:
        return spoken(self.kind.command)

    @property
    def book(self) -> Rulebook[Any]:
        if self.kind.game is None:
            raise BadInput(f"{self.title} has no rulings or house rules to compare.")
        own = self.given["house_rules"]
        below = self._view.rulebook.house_rules if self._view else None
        house = own.over(below) if own and below else own or below
        return self.kind.game.rulebook(self.given["rulings"], house)

    def ruling_name(self, name: str) -> str:
        return self.kind.game.ruling(name).label if self.in_words and self.kind.game else name

    def reading_name(self, name: str, reading: str) -> str:
        if self.in_words and self.kind.game:
            return self.kind.game.ruling(name).in_words(reading)
        return f"{name}={reading}"

    def rule(self, changes: Mapping[str, Any]) -> Rule:
        inputs = overlaid(self.given, changes)
        if self._view:
            inputs = self._view.inputs(self.kind.command, by=self.by, **inputs)
        return self.kind(**inputs)

    def levers(self) -> Iterable[Lever]:
        return self._view.levers(self.kind.command, by=self.by, **self.given) if self._view else ()

    def purse(self) -> Purse | None:
        return self._view.purse(self.kind.command, by=self.by, **self.given) if self._view else None

    def deadline(self, within: float | None) -> float | None:
        if within is not None and not issubclass(self.kind, LongWork):
            raise BadInput(f"{self.title} takes no time, so leave out within.", "within")
        return checked_deadline(within)


Work: TypeAlias = Rule | Setup
# Told how many cells are done, and how many there are.
Watcher: TypeAlias = Callable[[int, int], None]


def drafted(work: Work) -> Setup:
    if isinstance(work, Setup):
        return work
    if not isinstance(work, Rule):
        raise BadInput("Give a rule with its inputs, like quest.Check(pool=8, difficulty=2).")
    return Setup(type(work), work.given)


def overlaid(below: Raw, above: Mapping[str, Any]) -> Raw:
    """`merged`, with a short cut for the usual cell, which changes no nested input."""
    for value in above.values():
        if isinstance(value, dict):
            return merged(below, above)
    return {**below, **above}


@dataclass(frozen=True, slots=True)
class Cell:
    """The answer for some `inputs`, or the reason that there is none.

    The keys of the forecast, or of the result of a rule without dice, are its attributes.
    """

    inputs: Mapping[str, Any]
    found: Forecast | Result | GearwrightError

    @property
    def refused(self) -> str | None:
        return plain(str(self.found)) if isinstance(self.found, GearwrightError) else None

    @property
    def forecast(self) -> Forecast | None:
        return self.found if isinstance(self.found, Forecast) else None

    @property
    def odds(self) -> Mapping[str, float]:
        return self.found.odds if isinstance(self.found, Forecast) else {}

    @property
    def duration(self) -> Duration | None:
        return self.found.duration if isinstance(self.found, Forecast) else None

    @property
    def within(self) -> float | None:
        return self.found.within if isinstance(self.found, Forecast) else None

    @property
    def chance(self) -> float | None:
        """The chance of success, by the deadline if there is one."""
        forecast = self.forecast
        return forecast.chance if forecast and forecast.successes else None

    @property
    def figures(self) -> Mapping[str, Any]:
        return {} if isinstance(self.found, GearwrightError) else self.found.figures

    @property
    def answer(self) -> str:
        if isinstance(self.found, Forecast):
            return self.found.answer
        return self.found.verdict if isinstance(self.found, Result) else self.refused or ""

    def __getattr__(self, name: str) -> Any:
        if name != "found" and name in self.figures:
            return self.figures[name]
        raise AttributeError(f"This row has no {name!r}")

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"inputs": dict(self.inputs), "refused": self.refused}
        if isinstance(self.found, Result):
            return data | {**self.figures, "answer": self.answer}
        if isinstance(self.found, GearwrightError):
            return data | {"answer": self.answer, "odds": {}}
        left_out = ("title", "notes", "sections")
        own = {name: value for name, value in self.found.to_json().items() if name not in left_out}
        return data | own | {"chance": self.chance}


def tried(
    setup: Setup, changes: Sequence[Mapping[str, Any]], within: float | None
) -> Iterator[Forecast | Result | GearwrightError]:
    """The answer to each change, forecast as one batch. A refusal takes its answer's place."""
    prepared = [_prepared(setup, change) for change in changes]
    forecasts = iter(forecast_all([p for p in prepared if isinstance(p, DiceRule)], within))
    return (next(forecasts) if isinstance(p, DiceRule) else p for p in prepared)


def _prepared(setup: Setup, changes: Mapping[str, Any]) -> DiceRule | Result | GearwrightError:
    try:
        rule = setup.rule(changes)
        if isinstance(rule, Calculation):
            return rule.result()
    except (BadInput, NotAllowed) as refusal:
        # A fresh one, so that thousands of cells do not each keep a stack of frames alive.
        return type(refusal)(refusal.problems)
    assert isinstance(rule, DiceRule)
    return rule


def require_sense(cells: Sequence[Cell]) -> None:
    """If no cell is valid input, the fault lies in what they share: report it as an error."""
    faults = [cell.found for cell in cells if isinstance(cell.found, BadInput)]
    if len(faults) == len(cells):
        raise min(faults, key=lambda fault: len(fault.problems))


def described(setup: Setup, varied: Sequence[str] = ()) -> str:
    """The inputs that stay the same, like "difficulty 2, tier 3"."""
    offered = {field.name.partition(".")[0] for field in fields_of(setup.kind)}
    skipped = {*varied, *(setup.kind.model_fields.keys() - offered)}
    words = [text for name, value in setup.given.items() for text in _said(name, value, skipped)]
    usual = {r.name: r.default for r in setup.kind.game.rulings} if setup.kind.game else {}
    words += [
        setup.reading_name(name, reading)
        for name, reading in setup.given["rulings"].items()
        if f"ruling.{name}" not in skipped and reading != usual.get(name)
    ]
    words[:0] = [f"the sheet of {setup.by}"] if setup.by else []
    return ", ".join(words + ["house rules"] * bool(setup.given["house_rules"]))


def _said(name: str, value: Any, skipped: set[str]) -> Iterator[str]:
    label = InputField(name).short_name.replace("_", " ").replace(".", " ")
    if name in skipped or value is None or value is False:
        return
    if isinstance(value, Mapping):
        for inner, one in value.items():
            yield from _said(f"{name}.{inner}", one, skipped)
    elif isinstance(value, list | tuple):
        yield from [f"{label} {' / '.join(map(str, value))}"] if value else []
    else:
        yield label if value is True else f"{label} {value}"
