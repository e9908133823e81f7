"""A table's changes to a system: rulings chosen, and tables changed or extended."""

import json
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Annotated, Any, TypeAlias

from pydantic import BeforeValidator, Field, JsonValue

from gearwright.core import limits
from gearwright.core.errors import BadInput
from gearwright.core.inputs import Frozen, Inputs, merged, refuse_repeats
from gearwright.core.names import key
from gearwright.core.text import decoded, plain_spaces, read_bytes
from gearwright.core.wording import quoted

FORMAT = 1
DEEPEST = 8
MOST_ENTRIES = 300
# The TOML reader's time and memory grow with the square of a dotted key's length.
ENDLESS_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|'[^'\n]*+'|"(?:[^"\\\n]|\\.)*+")[ \t]*+){30}""")


def chosen_rulings(given: Any) -> Any:
    """Rulings from a mapping, or from `NAME=VALUE` texts."""
    if isinstance(given, Mapping):
        return Frozen({str(name): str(value) for name, value in given.items()})
    texts = [given] if isinstance(given, str) else given
    if not isinstance(texts, list | tuple):
        raise BadInput("Give rulings as NAME=VALUE.")
    if faulty := [text for text in texts if "=" not in str(text)]:
        raise BadInput(f"Write the ruling {quoted(faulty[0])} as NAME=VALUE.")
    refuse_repeats(str(text).partition("=")[0] for text in texts)
    return Frozen(str(text).split("=", 1) for text in texts)


class HouseRules(Inputs):
    """The contents of a house-rule file. A system checks them when it makes its rulebook."""

    format: int = FORMAT
    system: str | None = None
    rulings: Annotated[dict[str, str], BeforeValidator(chosen_rulings)] = Field(
        default_factory=dict
    )
    tables: dict[str, JsonValue] = Field(default_factory=dict)

    def __init__(self, /, **raw: Any) -> None:
        _check_shape(raw, ())
        super().__init__(**raw)

    def faults(self) -> Iterable[str]:
        if self.format > FORMAT:
            yield f"These house rules are in format {self.format}. Upgrade Gearwright to use them."

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "HouseRules":
        return cls.parse(read_bytes(path, limits.HOUSE_RULES_BYTES, "the house rules"))

    @classmethod
    def parse(cls, content: bytes) -> "HouseRules":
        if len(content) > limits.HOUSE_RULES_BYTES:
            raise BadInput(f"House rules are past the limit of {limits.HOUSE_RULES_BYTES:,} bytes.")
        text = re.sub("\r\n?", "\n", plain_spaces(decoded(content, "The house-rule file")))
        if found := ENDLESS_KEY.search(text):
            raise BadInput(f"{quoted(found[0])} is past the limit of {DEEPEST} levels.")
        try:
            raw = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise BadInput(_not_toml(str(error), text)) from None
        return cls(**raw)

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


def _not_toml(reason: str, text: str) -> str:
    message = f"The house rules are not valid TOML: {reason}."
    if place := re.search(r"at line (\d+), column \d+\)$", reason):
        line = text.split("\n")[int(place[1]) - 1]
        message += f" That line is {quoted(line.strip())}."
    if reason.startswith("Invalid value"):
        message += (
            ' Put words in straight quotation marks, like "carried". Yes is true, and no is false.'
        )
    return message


def _check_shape(table: Any, place: tuple[str, ...]) -> None:
    """Keys match in any letter case, so two that differ only in that would be ambiguous."""
    if len(place) > DEEPEST:
        raise BadInput(f"{quoted('.'.join(place))} is past the limit of {DEEPEST} levels.")
    if len(table) > MOST_ENTRIES:
        where = quoted(".".join(place)) if place else "The top level"
        raise BadInput(f"{where} of the house rules is past the limit of {MOST_ENTRIES} entries.")
    seen = set()
    for name, value in table.items() if isinstance(table, dict) else enumerate(table):
        if key(str(name)) in seen:
            raise BadInput(
                f"{quoted('.'.join((*place, str(name))))} is set twice. Keep one of them."
            )
        seen.add(key(str(name)))
        if isinstance(value, dict | list):
            _check_shape(value, (*place, str(name)))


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
