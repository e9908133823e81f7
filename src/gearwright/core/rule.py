"""A rule's input class: the one declaration from which flags, forms and references derive."""

import inspect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from pydantic import SkipValidation

from gearwright.core.errors import BadInput, NotAllowed, Problem
from gearwright.core.fields import InputField, fields_of
from gearwright.core.house_rules import HouseRules, chosen_rulings, house_rules_from
from gearwright.core.inputs import CLASSES_REMEMBERED, Inputs, Raw, merged
from gearwright.core.marks import Mark
from gearwright.core.names import key, match, match_loosely, pick, unknown
from gearwright.core.result import Result, known_steps
from gearwright.core.rulebook import NO_RULINGS, Game, Rulebook
from gearwright.core.terms import NO_TERMS, Terms
from gearwright.core.wording import listed, spoken


@dataclass(frozen=True)
class Lever:
    """Something that the player could really do, as the inputs that it would change."""

    label: str
    changes: Mapping[str, Any]
    cost: str = ""


class UnusedLike(BadInput):
    """Other inputs replace all that `like` stands for."""


class Documented(Inputs):
    """Inputs that make a command. The class's docstring is its help."""

    command: ClassVar[str]
    # Whether a campaign only forecasts it, so that its form there has no button.
    only_forecast: ClassVar[bool] = False
    # Inputs to show in the help. The conformance suite plays those of a rule.
    examples: ClassVar[tuple[Mapping[str, Any], ...]] = ()

    @classmethod
    def help(cls) -> str:
        return inspect.cleandoc(cls.__doc__ or "")

    @classmethod
    def summary(cls) -> str:
        return " ".join(cls.help().partition("\n\n")[0].split())


class Rule(Documented):
    """Inputs take one road: catalogue entry, then what was given, validated once."""

    game: ClassVar[Game[Any] | None] = None
    # Raised when a correction changes what the same faces give, so that old rolls still verify.
    revision: ClassVar[int] = 1
    # The keys of a result that players may see in a campaign. All others are the game master's.
    public_figures: ClassVar[frozenset[str]] = frozenset()

    rulings: Annotated[SkipValidation[Mapping[str, str]], Mark.INTERNAL] = NO_RULINGS
    house_rules: Annotated[SkipValidation[HouseRules | None], Mark.INTERNAL] = None

    if TYPE_CHECKING:

        @property
        def book(self) -> Rulebook[Any]:
            """The rulings and tables in force."""

        @property
        def given(self) -> Raw:
            """The inputs as they were given, before the catalogue filled in the rest."""

    def __init__(self, /, **raw: Any) -> None:
        given = self.respelled(raw)
        rulings = given.get("rulings")
        rulings = given["rulings"] = chosen_rulings(rulings) if rulings else NO_RULINGS
        house_rules = given["house_rules"] = house_rules_from(given.get("house_rules"))
        if self.game is None and (rulings or house_rules):
            raise BadInput("A free roll has no rulings or house rules.", "rulings")
        book = self.game.rulebook(rulings, house_rules) if self.game else None
        inputs = given
        entry: Mapping[str, Any] = {}
        if book and given.get("like") is not None and (catalogue := self.catalogue(book)):
            like = self.example_named(str(given["like"]), catalogue)
            entry = catalogue[like]
            inputs = merged(entry, given) | {"like": like}
        self._validate(inputs)
        self.__dict__.update(book=book, given=given)
        faults: list[str | Problem] = [*self._spell_listed()] or [*self.faults()]
        if faults:
            raise BadInput(faults)
        if entry and (names := listed(self.overruling(entry))):
            says = listed(f"{name} {value}" for name, value in entry.items())
            raise UnusedLike(
                f"{like} would give {says}, but you also gave {names}. "
                f"Leave out either like or {names}.",
                "like",
            )

    @classmethod
    def corrected(cls, /, **inputs: Any) -> Self:
        """For inputs that correct earlier ones, and so may replace what `like` stood for."""
        try:
            return cls(**inputs)
        except UnusedLike:
            return cls(**inputs | {"like": None})

    @classmethod
    def catalogue(cls, book: Rulebook[Any]) -> Mapping[str, Mapping[str, Any]]:
        """The inputs that each name accepted by `like` stands for."""
        return {}

    @classmethod
    def example_named(cls, name: str, catalogue: Iterable[str]) -> str:
        return match_loosely(name, catalogue) or pick(name, catalogue, "catalogue entry", "like")

    def overruling(self, entry: Mapping[str, Any]) -> list[str]:
        """The given inputs that contradict `like`'s entry, if they leave it no effect at all."""
        says = {name: value for name, value in entry.items() if value is not None}
        given = [name for name in says if self.given.get(name) is not None]
        differing = [n for n in given if key(str(getattr(self, n))) != key(str(says[n]))]
        return differing if len(differing) == len(says) else []

    @property
    def title(self) -> str:
        return spoken(self.command)

    def unmet(self) -> Iterable[str]:
        """Every requirement of the rules that this work misses."""
        return ()

    def terms(self) -> Terms:
        """What the rule itself takes from a campaign's stock. No published rule gives a price."""
        return NO_TERMS

    def levers(self) -> Iterable[Lever]:
        """What the player could change to do better."""
        return ()

    def public(self, result: Result) -> Result:
        """A result as players may see it. A rule whose verdict can hold a secret overrides this."""
        return Result(
            title=result.title,
            verdict=result.verdict,
            outcome=result.outcome,
            succeeded=result.succeeded,
            figures={k: v for k, v in result.figures.items() if k in self.public_figures},
            steps=known_steps(result.steps),
            sections=result.sections,
            choices=result.choices,
        )

    def require(self) -> None:
        if unmet := list(self.unmet()):
            raise NotAllowed(unmet)

    def changed(self, /, **inputs: Any) -> Self:
        """The same work with some inputs changed."""
        make = type(self) if "like" in inputs else self.corrected
        return make(**merged(self.given, self.respelled(inputs)))

    def _spell_listed(self) -> list[Problem]:
        """Respell names from the rulebook as it has them, and report those that it lacks."""
        faults = []
        for field in _listed(type(self)):
            given = getattr(self, field.name)
            if given is None or field.listed is None:
                continue
            names = list(field.listed.names(self.book.tables))
            # An open list also takes the user's own names, which must stay as they are.
            find = match_loosely if field.listed.closed else match
            found = [(n, find(n, names)) for n in (given if field.repeatable else [given])]
            faults += [
                Problem(unknown(name, names, field.listed.what), field.name)
                for name, spelled in found
                if spelled is None and field.listed.closed
            ]
            spelled = tuple(spelled or name for name, spelled in found)
            self.__dict__[field.name] = spelled if field.repeatable else spelled[0]
        return faults


@lru_cache(maxsize=CLASSES_REMEMBERED)
def _listed(rule: type[Rule]) -> tuple[InputField, ...]:
    return tuple(field for field in fields_of(rule) if field.listed and "." not in field.name)
