"""The bodies of requests about a rule outside any campaign."""

from collections.abc import Sequence
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field

from gearwright.commands.base import declared
from gearwright.core import limits
from gearwright.core.fields import InputField
from gearwright.core.inputs import Raw


class Body(BaseModel):
    model_config: ClassVar[ConfigDict] = ConfigDict(extra="forbid", allow_inf_nan=False)


class WithInputs(Body):
    inputs: dict[str, Any] = {}

    def arguments(self, fields: Sequence[InputField], *positional: str) -> Raw:
        """The keyword arguments of the rule's class."""
        own = self.model_dump(exclude={"inputs", *positional}, exclude_defaults=True)
        return declared(self.inputs, fields) | own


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
    choices: list[int] = Field(
        [], description="The option taken at each choice, from 0.", max_length=limits.TURNS_A_ROLL
    )


class Rolling(_Ruled, WithDice):
    pass


class Forecasting(_Ruled):
    within: float | None = Field(None, description="A deadline, in the rule's unit of time.")
