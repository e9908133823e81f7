"""Fields that many commands share. This loads no campaign code, so a plain roll can use it."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from gearwright.core import limits
from gearwright.core.house_rules import HouseRules, chosen_rulings
from gearwright.core.inputs import Inputs
from gearwright.core.marks import ANY_KIND, Authority, Mark, Names, about
from gearwright.core.names import Note
from gearwright.core.record import CHARACTER
from gearwright.dice.sources import DiceSource, dice_source

Kind = Annotated[str | None, about("Which kind of thing is meant, where several share the name.")]
ThingName = Annotated[str, about("Its name."), Names(ANY_KIND), Mark.POSITIONAL]
Character = Annotated[str | None, Names(CHARACTER)]
Values = Annotated[dict[str, Any], Field(default_factory=dict)]
Choices = Annotated[
    tuple[Annotated[int, Field(ge=0)], ...],
    Field(max_length=limits.TURNS_A_ROLL, description="The option taken at each choice, from 0."),
    Authority.CHOICE,
]


def _faces(given: Any) -> Any:
    if given is None or isinstance(given, str | DiceSource):
        return given
    if isinstance(given, Mapping) or not isinstance(given, Iterable):
        raise ValueError("give faces like 5,6,1")
    return list(given)


def _contents(given: Any) -> Any:
    """A path is refused here: a visitor must not make the server read one of its files."""
    if isinstance(given, Mapping):
        return HouseRules(**given)
    if given is not None and not isinstance(given, HouseRules):
        raise ValueError("give what a house-rule file would hold")
    return given


HouseRulesGiven = Annotated[
    Any, BeforeValidator(_contents), about("Rulings and tables from a TOML file.")
]


class Noted(Inputs):
    note: Annotated[Note, about("A remark for the log. Players can read it."), Authority.CHOICE] = (
        ""
    )
    secret_note: Annotated[
        Note, about("A remark that only the game master can read, even after a reveal.")
    ] = ""


class Secret(Inputs):
    secret: Annotated[bool, about("Keep it from players until it is revealed.")] = False


class By(Inputs):
    by: Annotated[
        Character, about("The character who acts, whose sheet gives the numbers."), Authority.CHOICE
    ] = None


class Within(Inputs):
    within: Annotated[
        float | None, about("Also give the chance of success within this much time.")
    ] = None


class OtherRules(Inputs):
    rulings: Annotated[
        dict[str, str], BeforeValidator(chosen_rulings), about("Take another reading of the rules.")
    ] = Field(default_factory=dict)
    house_rules: HouseRulesGiven = None

    @property
    def other_rules(self) -> dict[str, Any]:
        return {name: value for name in OtherRules.model_fields if (value := getattr(self, name))}


class WithDice(Inputs):
    dice: Annotated[
        Any,
        BeforeValidator(_faces),
        about("The faces that you rolled, in order, like 5,6,1. A d10's 0 is a 10."),
    ] = None
    seed: Annotated[
        int | None, about("Any whole number. The same one gives the same roll again.")
    ] = None
    choices: Annotated[Choices, Mark.FOR_PROGRAMS] = ()
    # Stop at each choice that `choices` does not answer, so that a terminal can ask.
    ask: Annotated[bool, Mark.INTERNAL] = False

    @property
    def source(self) -> DiceSource:
        return dice_source(self.dice, self.seed)
