"""A table's changes to a system: rulings chosen, and tables changed or extended."""

import json
import os
import tomllib
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from pydantic import BeforeValidator, Field, JsonValue

from gearwright.core import limits
from gearwright.core.errors import BadInput
from gearwright.core.inputs import Frozen, Inputs, merged
from gearwright.core.wording import quoted

FORMAT = 1


def chosen_rulings(given: Any) -> Any:
    """Rulings from a mapping, or from `NAME=VALUE` texts."""
    if isinstance(given, Mapping):
        return Frozen({str(name): str(value) for name, value in given.items()})
    texts = [given] if isinstance(given, str) else given
    if not isinstance(texts, list | tuple):
        raise BadInput("Give rulings as NAME=VALUE.")
    if faulty := [text for text in texts if "=" not in str(text)]:
        raise BadInput(f"Write the ruling {quoted(faulty[0])} as NAME=VALUE.")
    return Frozen(str(text).split("=", 1) for text in texts)


class HouseRules(Inputs):
    """The contents of a house-rule file. A system checks them when it makes its rulebook."""

    format: int = FORMAT
    system: str | None = None
    rulings: Annotated[dict[str, str], BeforeValidator(chosen_rulings)] = Field(
        default_factory=dict
    )
    tables: dict[str, JsonValue] = Field(default_factory=dict)

    def faults(self) -> Iterable[str]:
        if self.format > FORMAT:
            yield f"These house rules are in format {self.format}. Upgrade Gearwright to use them."

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "HouseRules":
        try:
            with Path(path).open("rb") as file:
                content = file.read(limits.HOUSE_RULES_BYTES + 1)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            raise BadInput(f"Cannot read the house rules {quoted(path)}: {reason}.") from None
        return cls.parse(content)

    @classmethod
    def parse(cls, content: bytes) -> "HouseRules":
        if len(content) > limits.HOUSE_RULES_BYTES:
            raise BadInput(f"House rules are past the limit of {limits.HOUSE_RULES_BYTES:,} bytes.")
        try:
            return cls(**tomllib.loads(content.decode("utf-8-sig")))
        except UnicodeDecodeError:
            raise BadInput("The house rules are not UTF-8 text. Save them as UTF-8.") from None
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise BadInput(f"The house rules are not valid TOML: {error}.") from None

    def over(self, below: "HouseRules") -> "HouseRules":
        """These rules, with `below` deciding whatever they leave open."""
        return HouseRules(
            system=self.system or below.system,
            rulings=merged(below.rulings, self.rulings),
            tables=merged(below.tables, self.tables),
        )

    @cached_property
    def fingerprint(self) -> str:
        return json.dumps([self.system, self.rulings, self.tables])

    def __hash__(self) -> int:
        return hash(self.fingerprint)


HouseRulesSource: TypeAlias = HouseRules | Mapping[str, Any] | str | os.PathLike[str]


def house_rules_from(given: HouseRulesSource | None) -> HouseRules | None:
    """House rules from a file's path, or from its contents as a mapping."""
    if given is None or isinstance(given, HouseRules):
        return given
    if isinstance(given, Mapping):
        return HouseRules(**given)
    if isinstance(given, str | os.PathLike):
        return HouseRules.read(given)
    raise BadInput("Give house rules as the path of a TOML file.")
