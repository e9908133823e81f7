"""A saved action: a rule with its inputs, under a name that a plan can use."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

from pydantic import JsonValue
from pydantic_core import to_jsonable_python

from gearwright.campaign.preparing import action_fields, prepare, rule_named
from gearwright.core.draft import Draft
from gearwright.core.inputs import Raw
from gearwright.core.names import match, pick
from gearwright.core.record import Description, Record, Thing, as_typed, split_list
from gearwright.core.system import System
from gearwright.core.wording import spoken

ACTION = "action"


class SavedAction(Record):
    """Its owner is the character who acts. The sheet is read anew each time it is rolled."""

    kind: ClassVar[str] = ACTION
    form: ClassVar[str] = "saved action"

    rule: str
    inputs: dict[str, JsonValue] = {}  # noqa: RUF012
    # The id of each thing that an input names, by input and name, so that renames are followed.
    things: dict[str, dict[str, str]] = {}  # noqa: RUF012

    def known(self) -> Raw:
        # An input can be a hidden modifier, or a tier that players must not learn.
        return self.only("rule")

    @classmethod
    def of(cls, draft: Draft, system: System, rule: str, typed: Mapping[str, Any]) -> Self:
        """Check the inputs against the campaign, which notes every thing that they use."""
        prepared = prepare(draft, system, rule, typed)
        kind = type(prepared.rule)
        known = {field.name: field for field in action_fields(system, kind)}
        inputs = to_jsonable_python(typed, fallback=str)
        things: dict[str, dict[str, str]] = {}
        for field, value in inputs.items():
            sort = known[field].names if field in known else None
            for name in map(str, value if isinstance(value, list) else [value]):
                if sort and (thing := draft.world.named(sort, name)) and thing.id in draft.used:
                    things.setdefault(field, {})[name] = thing.id
        return cls(rule=kind.command, inputs=inputs, things=things)

    def typed(self, draft: Draft) -> Raw:
        """The inputs, with each thing under the name that it has now."""

        def renamed(value: Any, ids: Mapping[str, str]) -> Any:
            if isinstance(value, list):
                return [renamed(one, ids) for one in value]
            return draft.name_of(ids.get(str(value))) or value

        return {name: renamed(v, self.things.get(name, {})) for name, v in self.inputs.items()}

    def entries(self, draft: Draft) -> dict[str, str]:
        return {name: as_typed(value) for name, value in self.typed(draft).items()}

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        entries = self.entries(draft)
        said = "; ".join(f"{name} {value}" for name, value in entries.items())
        summary = spoken(self.rule) + (f": {said}" if said else "")
        return Description(summary, figures={"rule": self.rule, "inputs": entries})

    @classmethod
    def entered(cls, entries: Mapping[str, Any], draft: Draft, old: Self | None = None) -> Self:
        assert old is not None, "An action is saved, not added."
        system = draft.system
        known = {f.name: f for f in action_fields(system, rule_named(system, old.rule))}
        spellings = {field.flag[2:]: name for name, field in known.items()} | {n: n for n in known}
        inputs = old.typed(draft)
        for name, value in entries.items():
            entry = match(name, inputs) or spellings[pick(name, spellings, f"{old.rule} input")]
            if isinstance(value, str) and entry in known and known[entry].repeatable:
                value = split_list(value)
            inputs[entry] = value
        inputs = {name: value for name, value in inputs.items() if value not in ("", None, [])}
        return old if inputs == old.typed(draft) else cls(rule=old.rule, inputs=inputs)

    def overridden(self, thing: Thing[Any], draft: Draft) -> None:
        system = draft.system
        acting = replace(draft, by=draft.get(system.sheet, thing.owner))
        draft.put(replace(thing, record=self.of(acting, system, self.rule, self.typed(draft))))
