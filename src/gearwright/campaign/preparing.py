"""From what was typed to a validated rule: catalogue, then sheet, then the typed inputs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from gearwright.core.action import Action, Project, ProjectTurn
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed
from gearwright.core.fields import InputField, declared, distinct, fields_of
from gearwright.core.house_rules import chosen_rulings, house_rules_from
from gearwright.core.inputs import Frozen, Inputs, Raw, merged
from gearwright.core.marks import Mark
from gearwright.core.modifier import Modifier, Modifiers
from gearwright.core.names import key
from gearwright.core.record import Thing, with_lists
from gearwright.core.result import Result
from gearwright.core.rule import Rule
from gearwright.core.system import System
from gearwright.core.wording import quoted, spoken

FREE_ROLL = "roll"


def rule_named(system: System, name: str) -> type[Rule]:
    if key(name) == FREE_ROLL:
        from gearwright.engine.roll import Roll

        return Roll
    return system.rule(name)


def action_fields(system: System, rule: type[Rule]) -> tuple[InputField, ...]:
    """A rule's inputs in a campaign: its action's options, then its own."""
    return distinct(fields_of(system.action(rule)), fields_of(rule))


def every_input(system: System) -> tuple[InputField, ...]:
    """The inputs of any of a system's rolls."""
    rules = (*system.rules, rule_named(system, FREE_ROLL))
    turn = fields_of(system.project_turn) if system.project_turn else ()
    return distinct(turn, *(action_fields(system, rule) for rule in rules))


@dataclass(frozen=True)
class Prepared:
    """A rule that is ready to play. `typed` is what the user gave, options included."""

    draft: Draft
    rule: Rule
    options: Action[Any] | ProjectTurn
    typed: Raw
    project: Thing[Any] | None = None

    def require(self) -> None:
        """Refuse all that can be refused before the dice fall."""
        self.rule.require()
        if isinstance(self.options, Action):
            self.options.require(self.draft, self.rule)
            if self.draft.by is None and (named := project_name(self.options)):
                raise BadInput(
                    "Work is kept under its name only for a character. "
                    f"Give `by`, or leave out the name {quoted(named[1])}.",
                    named[0],
                )

    def settle(self, result: Result) -> None:
        if isinstance(self.options, Action):
            self.options.settle(self.draft, self.rule, result)
        elif self.project:
            self.options.settle(self.draft, self.project, self.rule, result)


def naming_option(action: type[Action[Any]]) -> str | None:
    """The option that names work which is rolled all at once."""
    fields = action.model_fields.items()
    return next((name for name, field in fields if Mark.PROJECT_NAME in field.metadata), None)


def project_name(action: Action[Any]) -> tuple[str, str] | None:
    """That option and its value, if it was given."""
    option = naming_option(type(action))
    return (option, getattr(action, option)) if option and getattr(action, option) else None


def under_rules(draft: Draft, system: System, typed: Mapping[str, Any]) -> tuple[Draft, Raw]:
    """Take rulings and house rules out of `typed`. Both beat the draft's own."""
    rest = dict(typed)
    rulings, house = rest.pop("rulings", None), house_rules_from(rest.pop("house_rules", None))
    if not rulings and not house:
        return draft, rest
    chosen = merged(draft.book.rulings, house.rulings if house else {})
    chosen = merged(chosen, chosen_rulings(rulings or {}))
    own = draft.book.house_rules
    house = house.over(own) if house and own else house or own
    book = system.game.rulebook(Frozen(chosen), house)
    return replace(draft, book=book), rest


def split(system: System, rule: type[Rule], typed: Mapping[str, Any]) -> tuple[Action[Any], Raw]:
    """The options of a rule's action, and the rule's own inputs."""
    action = system.action(rule)
    options = {name: value for name, value in typed.items() if action.field_named(name)}
    own = {n: value for n, value in typed.items() if n not in options or rule.field_named(n)}
    # Only declared inputs pass: a forged itemisation would pass for what the sheet says.
    return action(**options), rule.respelled(declared(own, action_fields(system, rule)))


def prepare(draft: Draft, system: System, name: str, typed: Mapping[str, Any]) -> Prepared:
    draft, typed = under_rules(draft, system, typed)
    rule = rule_named(system, name)
    typed = with_lists(typed, action_fields(system, rule), draft)
    action, own = split(system, rule, typed)
    return Prepared(draft, draft.rule(rule, **action.inputs(draft, own)), action, typed)


def prepare_work(
    draft: Draft, system: System, project: Thing[Any], typed: Mapping[str, Any]
) -> Prepared:
    draft, typed = under_rules(draft, system, typed)
    if system.project_turn is None or not isinstance(project.record, Project):
        raise BadInput(f"{project.name} is not a project.")
    if outcome := project.record.standing().outcome:
        raise NotAllowed(f"{project.name} is finished ({spoken(outcome).lower()}). Start another.")
    if draft.by is None:
        draft.by = draft.get(system.sheet, project.owner)
        if draft.by and draft.by.retired:
            raise NotAllowed(f"{draft.by.name} is retired. Hand {project.name} to someone else.")
    typed = with_lists(typed, fields_of(system.project_turn), draft)
    project_turn = system.project_turn(**typed)
    return Prepared(draft, project_turn.rule(draft, project), project_turn, typed, project)


class Modified(Inputs):
    modifiers: Modifiers = ()


def with_more(typed: Mapping[str, Any], more: Mapping[str, Any]) -> Raw:
    """Inputs with some changed. New modifiers join the old, or replace one of the same name."""
    rest: Raw = {}
    modifiers: list[Modifier] = []
    for inputs in (typed, more):
        own = {name: value for name, value in inputs.items() if Modified.field_named(name)}
        rest = merged(rest, {name: value for name, value in inputs.items() if name not in own})
        added = Modified(**own).modifiers
        named = {key(one.name) for one in added} - {key(Modifier(amount=0).name)}
        modifiers = [one for one in modifiers if key(one.name) not in named] + list(added)
    kept = [one.model_dump() for one in modifiers if one.amount]
    return rest | ({"modifiers": kept} if kept else {})
