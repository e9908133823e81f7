"""Reads typed investments and boosts, and makes the work that each set of them leads to."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from gearwright.core import limits
from gearwright.core.choices import MOST_CHOICES, Boost, Change, Investment
from gearwright.core.errors import BadInput, GearwrightError, Problem
from gearwright.core.fields import InputField, fields_of
from gearwright.core.inputs import Raw, merged
from gearwright.core.names import key, unknown
from gearwright.core.wording import listed, plain, quoted
from gearwright.core.work_budget import spend
from gearwright.engine import LongWork
from gearwright.lab.axes import field_named
from gearwright.lab.cells import Setup
from gearwright.odds.parts import WorkPart

INVESTS, BOOSTS = "invests", "boosts"
_FORMS = {INVESTS: "'Study: pool=+1, takes 4'", BOOSTS: "'Insight: pool=+3, 2 uses'"}
_COUNTS = {
    INVESTS: re.compile(r"takes ?=? ?([0-9]{1,9})(?: ([a-z][a-z ]*))?", re.IGNORECASE),
    BOOSTS: re.compile(r"([0-9]{1,9}) uses?()", re.IGNORECASE),
}
_CHANGE = re.compile(r"(?P<name>[^=]+?) ?(?P<step>[+-]?)= ?(?P<value>.+)")
_WHOLE = re.compile(r"[+-]?[0-9]{1,9}")
_MODIFIERS = "modifiers"
_RULE_COST = 300_000


def typed_invests(rule: LongWork, texts: Iterable[str] | str) -> list[Investment]:
    return [Investment(*_read(rule, text, INVESTS)) for text in _each(texts, INVESTS)]


def typed_boosts(rule: LongWork, texts: Iterable[str] | str) -> list[Boost]:
    return [Boost(*_read(rule, text, BOOSTS)) for text in _each(texts, BOOSTS)]


def _each(texts: Iterable[str] | str, kind: str) -> list[str]:
    listing = [texts] if isinstance(texts, str) else texts
    if not isinstance(listing, list | tuple) or not all(isinstance(t, str) for t in listing):
        raise BadInput(f"Give `{kind}` as a list of texts, like {_FORMS[kind]}.", kind)
    if len(listing) > MOST_CHOICES:
        raise BadInput(f"`{kind}` is past the limit of {MOST_CHOICES} choices.", kind)
    return list(listing)


def _read(rule: LongWork, text: str, kind: str) -> tuple[str, tuple[Change, ...], int]:
    """A choice's name, its changes, and its time or its uses."""

    def refused(why: str) -> BadInput:
        return BadInput(f"{quoted(text)} {why}. Write it like {_FORMS[kind]}.", kind)

    name, _, rest = " ".join(plain(text[: limits.NOTE]).replace("−", "-").split()).rpartition(":")
    if not (name := name.strip()):
        raise refused("has no name")
    if len(name) > limits.NAME:
        raise refused(f"has a name past the limit of {limits.NAME} letters")
    changes, counts = [], []
    for clause in filter(None, (clause.strip() for clause in rest.split(","))):
        if count := _COUNTS[kind].fullmatch(clause):
            if count[2] and key(count[2]) not in (key(rule.unit), key(rule.unit.removesuffix("s"))):
                raise refused(f"must give its time in {rule.unit}")
            counts.append(int(count[1]))
        elif change := _CHANGE.fullmatch(clause):
            changes.append(_change(rule, name, change, kind))
        else:
            raise refused(f"has {quoted(clause)}, which is neither a change nor a whole number")
    if not changes:
        raise refused("names no input to change")
    if len(counts) != 1 or (kind == BOOSTS and not counts[0]):
        raise refused("must say how long it takes" if kind == INVESTS else "must give its uses")
    return name, tuple(changes), counts[0]


def _change(rule: LongWork, choice: str, typed: re.Match[str], kind: str) -> Change:
    field = field_named(Setup(type(rule), {}), typed["name"])
    if field is None or field.kind == "table":
        names = [one.short_name for one in fields_of(type(rule)) if one.kind != "table"]
        dice = " For more dice, write modifier=+1." * (_MODIFIERS in names and "pool" not in names)
        raise BadInput(f"{choice}: {unknown(typed['name'], names, 'input')}{dice}", kind)
    value = typed["value"]
    whole = _WHOLE.fullmatch(value)
    if field.name == _MODIFIERS and whole:
        amount = -int(value) if typed["step"] == "-" else int(value)
        return Change(field.name, "append", [{"name": choice, "amount": amount}])
    if field.repeatable:
        return Change(field.name, "append", [value])
    if not typed["step"] and not (whole and value[0] in "+-"):
        return Change(field.name, "set", value)
    if not whole or not _WHOLE.fullmatch(str(_value_of(rule, field.name))):
        name = field.short_name
        raise BadInput(
            f"{choice}: {name} has no number to add {quoted(value)} to. "
            f"Give its new value, like {name}=4.",
            kind,
        )
    return Change(field.name, "add", -int(value) if typed["step"] == "-" else int(value))


def _value_of(rule: LongWork, name: str) -> Any:
    value: Any = rule
    for step in name.split("."):
        value = value.get(step) if isinstance(value, Mapping) else getattr(value, step)
    return value


class Variants:
    """The work under each set of choices: a number with a bit for each, investments first."""

    def __init__(
        self, rule: LongWork, invests: Sequence[Investment], boosts: Sequence[Boost]
    ) -> None:
        self.rule, self.invests, self.boosts = rule, invests, boosts
        self.choices: list[Investment | Boost] = [*invests, *boosts]
        self._parts: dict[int, Sequence[WorkPart]] = {0: rule.parts()}
        self._by_inputs: dict[str, Sequence[WorkPart]] = {}
        seen = set()
        for n, choice in enumerate(self.choices):
            if key(choice.name) in seen:
                text = f"Two choices are called {choice.name}. Give each its own name."
                raise BadInput(text, self._field(1 << n))
            seen.add(key(choice.name))

    def named(self, chosen: int) -> list[Investment | Boost]:
        return [choice for n, choice in enumerate(self.choices) if chosen >> n & 1]

    def parts(self, chosen: int) -> Sequence[WorkPart]:
        if chosen not in self._parts:
            inputs = self._inputs(chosen)
            if (text := repr(inputs)) not in self._by_inputs:
                self._by_inputs[text] = self._made(chosen, inputs).parts()
            parts = self._parts[chosen] = self._by_inputs[text]
            bought = chosen & (1 << len(self.invests)) - 1
            before = self.parts(0 if chosen == bought else bought)
            if reason := next(_misfits(before, parts, boosted=chosen != bought), None):
                raise self.refusal(chosen, BadInput(reason))
        return self._parts[chosen]

    def work(self, chosen: int) -> LongWork:
        return self._made(chosen, self._inputs(chosen))

    def _made(self, chosen: int, inputs: Raw) -> LongWork:
        spend(_RULE_COST)
        try:
            changed = self.rule.changed(**inputs)
            changed.require()
        except GearwrightError as fault:
            raise self.refusal(chosen, fault) from None
        return changed

    def refusal(self, chosen: int, fault: GearwrightError) -> GearwrightError:
        """The same fault, laid at the door of some choices."""
        names, field = listed(one.name for one in self.named(chosen)), self._field(chosen)
        return type(fault)(Problem(f"With {names}: {one.text}", field) for one in fault.problems)

    def _field(self, chosen: int) -> str:
        return BOOSTS if chosen >> len(self.invests) else INVESTS

    def _inputs(self, chosen: int) -> Raw:
        values: Raw = {}
        changes = [change for choice in self.named(chosen) for change in choice.changes]
        # A new value comes before the steps from it, whichever was typed first.
        for name, how, value in sorted(changes, key=lambda change: change.how != "set"):
            now = values[name] if name in values else _value_of(self.rule, name)
            if how == "add":
                if not _WHOLE.fullmatch(str(now)):
                    said = f"{InputField(name).short_name} is {quoted(now)}, which is no number."
                    raise self.refusal(chosen, BadInput(said))
                value += int(now)
            elif how == "append":
                value = [
                    *(one.model_dump() if hasattr(one, "model_dump") else one for one in now),
                    *value,
                ]
            elif how == "lower" and now is not None:
                value = min(now, value)
            values[name] = value
        inputs: Raw = {}
        for name, value in values.items():
            for outer in reversed(name.split(".")):
                value = {outer: value}
            inputs = merged(inputs, value)
        return inputs


def _misfits(
    before: Sequence[WorkPart], after: Sequence[WorkPart], *, boosted: bool
) -> Iterator[str]:
    """Why a choice cannot be made part way through the work."""
    if len(before) != len(after):
        yield "that changes the parts of the work. Name an input that helps with them."
    for old, new in zip(before, after, strict=False):
        was, race = old.race, new.race
        if (race.progress, race.carry) != (was.progress, was.carry):
            yield "that changes where the work stands. Name an input that changes its rolls."
        if boosted and (race.goal, new.pace) != (was.goal, old.pace):
            yield "that changes the size of the work, which a boost to one roll cannot."
        if len(race.opening) > len(was.opening) and race.limit == was.limit:
            yield "that input holds only for the next rolls. Name one that holds for every roll."
