"""What requests hold. A rule's `inputs` are checked by the rule, against its own fields."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field

from gearwright.core import limits
from gearwright.core.errors import BadInput, Problem
from gearwright.core.fields import InputField
from gearwright.core.inputs import Raw
from gearwright.core.names import unknown

Kind = Annotated[str | None, Field(description="Which kind of thing, where several share a name.")]
Choices = Annotated[
    list[int], Field(description="The option taken at each choice, from 0.", max_length=10_000)
]
Values = Annotated[
    dict[str, str | int | bool | None],
    Field(description="Entries as they would be typed, like skill.engineering."),
]


class Body(BaseModel):
    model_config: ClassVar[ConfigDict] = ConfigDict(extra="forbid", allow_inf_nan=False)


class WithInputs(Body):
    inputs: dict[str, Any] = {}

    def arguments(self, fields: Iterable[InputField], *positional: str) -> Raw:
        """The keyword arguments of the library's call.

        Only declared inputs pass: any other key could name a file, or a value kept for the sheet.
        """
        known = {field.name for field in fields}
        inputs = _flat(self.inputs, known)
        if strange := sorted(inputs.keys() - known)[:20]:
            raise BadInput(Problem(unknown(n, sorted(known), "input"), n) for n in strange)
        return inputs | self.model_dump(exclude={"inputs", *positional}, exclude_defaults=True)


def _flat(inputs: dict[str, Any], known: set[str], prefix: str = "") -> Raw:
    flat: Raw = {}
    for name, value in inputs.items():
        path = prefix + name
        if isinstance(value, dict) and any(one.startswith(f"{path}.") for one in known):
            flat |= _flat(value, known, f"{path}.")
        elif value is not None:
            flat[path] = value
    return flat


class _Ruled(WithInputs):
    rulings: dict[str, str] = Field({}, description="Other readings of the rules.")
    house_rules: dict[str, Any] | None = Field(
        None, description="What a house-rule file would hold."
    )


class WithDice(Body):
    dice: list[int] | None = Field(
        None, description="Faces rolled elsewhere, in order.", max_length=limits.DICE_A_ROLL
    )
    seed: int | None = Field(None, description="Makes the roll repeatable.")
    choices: Choices = []


class Noted(Body):
    note: str = Field("", description="A remark for the log.")


class _By(Body):
    by: str | None = Field(None, description="The character. A character's link needs none.")


class _Secret(Body):
    secret: bool = Field(False, description="Keep it from players until it is revealed.")


class Rolling(_Ruled, WithDice):
    pass


class Forecasting(_Ruled):
    within: float | None = Field(None, description="A deadline, in the rule's unit of time.")


class CampaignRolling(Rolling, _By, _Secret, Noted):
    pass


class CampaignForecasting(Forecasting, _By):
    pass


class Commanding(WithInputs, _By, _Secret, Noted):
    pass


class Starting(Commanding):
    name: str = Field(description="The project's name.")


class Versioned(Body):
    version: int | None = Field(None, description="Refuse with 409 if the thing's is another now.")


class Working(Rolling, _By, Noted, Versioned):
    project: str


class Amending(Rolling, Noted):
    event: int


class Choosing(Body):
    event: int
    choices: Choices = Field(min_length=1)


class Undoing(Noted):
    event: int | None = Field(None, description="By default, the latest.")


class Adding(_Secret, Noted):
    kind: str
    name: str
    stats: Values = {}
    owner: str | None = None


class Naming(Noted):
    name: str
    kind: Kind = None


class Setting(Naming, Versioned):
    values: Values


class Renaming(Naming):
    new_name: str


class Handing(Naming):
    to: str


class Revealing(Noted):
    name: str | None = Field(None, description="A secret thing, or one with hidden values.")
    event: int | None = Field(None, description="In place of a name, a secret event's number.")
    kind: Kind = None


class Turning(Noted):
    name: str | None = None


class Creating(Body):
    system: str
    name: str | None = Field(None, description="Needed, unless it is the example.")
    example: bool = False


class Linking(Body):
    character: str | None = Field(None, description="Without one, the players' read-only link.")
    own_dice: bool = Field(False, description="Whether the player may give dice or a seed.")
