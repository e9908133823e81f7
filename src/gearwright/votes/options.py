"""The options of a roll that a vote may name, such as spending Willpower."""

import difflib
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import Any

from gearwright.campaign.saved import SavedAction, saved_fields
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField, fields_of
from gearwright.core.names import key, unknown
from gearwright.core.record import Thing, split_list
from gearwright.core.terms import NO_TERMS, summed
from gearwright.votes.vocabulary import Words, telling, words

# An option that begins with this is paid from a stock, like "cost.Gold=20".
COST = "cost."
_USING = frozenset(["spend", "spending", "use", "using", "burn", "apply", "invoke", "with"])
_FILLING = _USING | {"point", "of", "it", "this", "for", "and", "do", "some", "one", "1"}
# Options whose names are everyday small words.
_UNTELLING = ("using", "without", "like", "to", "use", "against")
_ABOUT_DICE = re.compile(
    r"\b(?:spend(?:s|ing)?|dice|die|re ?rolls?|bonus(?:es)?|penalty|assist(?:s|ed|ing|ance)?)\b|\+"
)


def costs_in(options: Sequence[str]) -> dict[str, Decimal]:
    """What some options pay, by the stock's name."""
    pairs = (one.rpartition("=") for one in options if one.startswith(COST))
    return summed(*(NO_TERMS.entered({name: amount}).cost for name, _, amount in pairs))


class Options:
    """Those of the next roll of a project or a saved action."""

    def __init__(self, draft: Draft, thing: Thing[Any]) -> None:
        system, self._name = draft.system, thing.name
        if isinstance(thing.record, SavedAction):
            fields = saved_fields(system, thing.record.rule)
        else:
            fields = fields_of(system.project_turn) if system.project_turn else ()
        self._fields = {field.name: field for field in fields}
        owner = draft.peek(thing.owner)
        entries = owner.record.entries(draft) if owner else {}
        # An entry is "mind", "trait.Steady hands", or a list such as "Dodge, Quick Draw".
        self._entries = [name.rpartition(".")[::2] for name in entries]
        lists = (split_list(v) for v in entries.values() if v[:1].isupper())
        names = [*(name for _, name in self._entries), *(name for one in lists for name in one)]
        self._on_sheet = set(map(words, names))

    def switch(self, line: Words) -> str:
        """The switch that the line turns on, if it says nothing else."""
        said = "".join(word for word in telling(line) if word not in _FILLING)
        named = (n for n, field in self._fields.items() if field.kind == "switch")
        return next((name for name in named if "".join(words(name)) == said), "")

    def switches_in(self, line: Words) -> tuple[str, ...]:
        return tuple(field.name for field in self._named(line) if field.kind == "switch")

    def touched(self, line: Words) -> bool:
        """Whether the line may be about an option, the dice, or something on the sheet."""
        if any(self._named(line)) or _ABOUT_DICE.search(" ".join(line)):
            return True
        text, using = f" {' '.join(line)} ", not {*_USING, "without"}.isdisjoint(line)
        # One word of a sheet is often plain English: "Mind the rivets".
        return any(
            f" {' '.join(name)} " in text and (using or len(name) > 1 or name == telling(line))
            for name in self._on_sheet
            if name
        )

    def guesses(self, line: Words, characters: Sequence[str]) -> Iterator[str]:
        """What a line that is not wholly understood may ask for."""
        numbers = [word for word in line if word.isdecimal() and len(word) < 10]
        for field in self._named(line):
            if field.kind == "switch":
                yield field.name
            elif field.kind == "number":
                yield f"{field.name}={numbers[0] if numbers else 1}"
        text = f" {' '.join(line)} "
        for group, entry in self._entries:
            if group and (own := self._field(group)) and f" {' '.join(words(entry))} " in text:
                yield f"{own.name}={entry}"
        for name, field in self._fields.items():
            yield from (f"{name}={word}" for word in field.choices if word in line)
            if name == "assistants" or field.names == "character":
                yield from (f"{name}={character}" for character in characters)

    def has(self, text: str) -> bool:
        return self._field(text.partition("=")[0]) is not None

    def number(self, unit: str) -> str:
        """The name of the input that "2 dice" or "1 die" gives a number to, if there is one."""
        said = {key(unit), key(f"{unit}s"), "dice" if key(unit) == "die" else ""}
        numbers = (field for field in self._fields.values() if field.kind == "number")
        return next((field.name for field in numbers if key(field.short_name) in said), "")

    def checked(self, text: str) -> str:
        """An option as typed in a correction: `willpower`, or `magic=2`."""
        name, _, value = (part.strip() for part in text.partition("="))
        if name.startswith(COST):
            costs_in([text])
            return f"{name}={value}"
        if (field := self._field(name)) is None:
            raise BadInput(f"For {self._name}: {unknown(name, self._fields, 'option')}")
        if not value and field.kind != "switch":
            raise BadInput(f"Give {field.name} a value, like {field.name}=…")
        return f"{field.name}={value}" if value else field.name

    def inputs(self, options: Sequence[str]) -> dict[str, Any]:
        """Checked options as the keyword arguments of a roll."""
        inputs: dict[str, Any] = {}
        for name, _, value in (option.partition("=") for option in dict.fromkeys(options)):
            if name.startswith(COST):
                continue
            if self._fields[name].repeatable:
                inputs.setdefault(name, []).extend(split_list(value))
            elif inputs.setdefault(name, value or True) != (value or True):
                raise BadInput(f"{self._name} is given two values of {name}. Keep one.")
        return inputs

    def _field(self, name: str) -> InputField | None:
        fields = self._fields.values()
        spellings = ((f, (key(f.name), key(f.flag), key(f.short_name))) for f in fields)
        return next((field for field, own in spellings if key(name) in own), None)

    def _named(self, line: Words) -> Iterator[InputField]:
        said = {*line, *map("".join, pairwise(line))}
        for name, field in self._fields.items():
            own = "".join(words(name.rpartition(".")[2]))
            alike = [word for word in said if word[0] == own[0] and abs(len(word) - len(own)) < 3]
            if name not in _UNTELLING and difflib.get_close_matches(own, alike, cutoff=0.85):
                yield field
