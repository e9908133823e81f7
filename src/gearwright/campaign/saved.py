"""A saved action: a rule with its inputs, under a name that a plan can use."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

from pydantic import JsonValue
from pydantic_core import to_jsonable_python

from gearwright.campaign.preparing import action_fields, prepare, rule_named
from gearwright.core.action import Action, SystemCommand
from gearwright.core.draft import Draft
from gearwright.core.errors import GearwrightError
from gearwright.core.fields import InputField, fields_of, flattened
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.names import match, pick
from gearwright.core.record import Description, Record, Thing, as_typed, with_lists
from gearwright.core.system import System
from gearwright.core.wording import spoken

ACTION = "action"
NO_ROLL = "none"


def without_dice(system: System) -> dict[str, type[SystemCommand] | None]:
    """What a saved action can do in place of a roll: nothing, or one of the system's commands."""
    taken = {rule.command for rule in system.rules}
    found = {NO_ROLL: None, **{one.command: one for one in system.commands if one.writes}}
    return {name: command for name, command in found.items() if name not in taken}


def saved_rule(system: System, name: str) -> str:
    return match(name, without_dice(system)) or rule_named(system, name).command


def saved_fields(system: System, name: str) -> tuple[InputField, ...]:
    if (name := saved_rule(system, name)) not in without_dice(system):
        return action_fields(system, rule_named(system, name))
    return fields_of(without_dice(system)[name] or Inputs)


class SavedAction(Record):
    """Its owner is the character who acts. The sheet is read anew each time it is rolled."""

    kind: ClassVar[str] = ACTION
    form: ClassVar[str] = "saved action"

    rule: str
    inputs: dict[str, JsonValue] = {}  # noqa: RUF012
    # The id of each thing that an input names, by input and name, so that renames are followed.
    things: dict[str, dict[str, str]] = {}  # noqa: RUF012
    # Whether players know the inputs. A change to any input hides them all again.
    shown: bool = False

    def known(self) -> Raw:
        # An input can be a hidden modifier, or a tier that players must not learn.
        return self.only("rule", *(("inputs", "things", "shown") if self.shown else ()))

    @classmethod
    def of(cls, draft: Draft, system: System, rule: str, typed: Mapping[str, Any]) -> Self:
        """Check the inputs against the campaign, which notes every thing that they use."""
        rule = saved_rule(system, rule)
        if rule not in without_dice(system):
            prepare(draft, system, rule, typed)
        elif command := without_dice(system)[rule]:
            command(**typed).perform(replace(draft, changed={}, created=[], effects=[]))
        known = {field.name: field for field in saved_fields(system, rule)}
        inputs = to_jsonable_python(typed, fallback=str)
        things: dict[str, dict[str, str]] = {}
        for field, value in inputs.items():
            sort = known[field].names if field in known else None
            for name in map(str, value if isinstance(value, list) else [value]):
                if sort and (thing := draft.world.named(sort, name)) and thing.id in draft.used:
                    things.setdefault(field, {})[name] = thing.id
        return cls(rule=rule, inputs=inputs, things=things)

    def may_be_shown(self, players: Draft, by: Thing[Any] | None) -> bool:
        """Whether no input is hidden, and all make sense in the players' view."""
        known = replace(players, by=players.peek(by.id) if by else None)
        if by and not known.by:
            return False
        if not self.rolls(players.system):
            return True
        try:
            prepared = prepare(known, players.system, self.rule, self.inputs)
        except GearwrightError:
            return False
        assert isinstance(prepared.options, Action)
        given = dict(flattened(self.inputs, saved_fields(players.system, self.rule)))
        # A hidden modifier says so, both as text and by its parts.
        concealed = re.search(r'hidden(?!": false)', json.dumps(self.inputs), re.IGNORECASE)
        return not concealed and prepared.options.hidden_inputs.isdisjoint(given)

    def rolls(self, system: System) -> bool:
        return self.rule not in without_dice(system)

    def typed(self, draft: Draft) -> Raw:
        """The inputs, with each thing under the name that it has now."""

        def renamed(value: Any, ids: Mapping[str, str]) -> Any:
            if isinstance(value, list):
                return [renamed(one, ids) for one in value]
            return draft.name_of(ids.get(str(value))) or value

        return {name: renamed(v, self.things.get(name, {})) for name, v in self.inputs.items()}

    def entries(self, draft: Draft) -> dict[str, str]:
        return {InputField(n).short_name: as_typed(v) for n, v in self.typed(draft).items()}

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        entries = self.entries(draft)
        said = "; ".join(f"{name} {value}" for name, value in entries.items())
        summary = ("No roll" if self.rule == NO_ROLL else spoken(self.rule)) + (
            f": {said}" if said else ""
        )
        return Description(summary, figures={"rule": self.rule, "inputs": entries})

    @classmethod
    def entered(cls, entries: Mapping[str, Any], draft: Draft, old: Self | None = None) -> Self:
        assert old is not None, "An action is saved, not added."
        system = draft.system
        known = {f.name: f for f in saved_fields(system, old.rule)}
        spellings = {field.short_name: name for name, field in known.items()}
        spellings |= {f.flag[2:]: name for name, f in known.items() if not f.is_entry}
        inputs = old.typed(draft)
        for name, value in entries.items():
            entry = match(name, inputs) or spellings[pick(name, spellings, f"{old.rule} input")]
            inputs |= with_lists({entry: value}, known.values(), draft)
        inputs = {name: value for name, value in inputs.items() if value not in ("", None, [])}
        return old if inputs == old.typed(draft) else cls(rule=old.rule, inputs=inputs)

    def overridden(self, thing: Thing[Any], draft: Draft) -> None:
        system = draft.system
        acting = replace(draft, by=draft.get(system.sheet, thing.owner))
        record = self.of(acting, system, self.rule, self.typed(draft))
        draft.put(replace(thing, record=record.replace(shown=self.shown)))
