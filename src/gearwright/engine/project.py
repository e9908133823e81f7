"""A project for any long work that is taken up again through its own inputs."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import Field, JsonValue
from pydantic_core import to_jsonable_python

from gearwright.core.action import Action, Project, ProjectTurn, Standing, WorkLeft
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed, NotFound
from gearwright.core.fields import InputField, declared, fields_of, flattened
from gearwright.core.inputs import Raw
from gearwright.core.marks import Mark, ProjectName
from gearwright.core.names import match, pick
from gearwright.core.offer import Offer
from gearwright.core.record import Description, Thing, as_typed
from gearwright.core.result import HIDDEN, Result, Section
from gearwright.core.rule import Rule
from gearwright.core.wording import spoken
from gearwright.engine.long_work import NEVER, UNFINISHED

RuleT = TypeVar("RuleT", bound=Rule)
_OUTCOME = "outcome"
_TURN = "turn"
# Work that cannot end today may end after a change to the sheet.
_OPEN = (UNFINISHED, NEVER)


class ProjectAction(Action[RuleT]):
    """Long work that can be kept as a `WorkProject`.

    As it stands, it suits a rule with a `target` and a `progress`, whose result has `progress`.
    """

    starts = True

    kept_as: ProjectName = None

    def kept(self, rule: RuleT, typed: Raw) -> Raw:
        """The inputs that a new project keeps. The sheet gives the others anew each turn."""
        return typed

    def carried(self, result: Result) -> Raw:
        """The inputs that take the work up where this result left it."""
        return {"progress": result.figures["progress"]}

    def afresh(self, project: "WorkProject") -> Raw:
        """The inputs that would start the same work from the beginning."""
        return {name: value for name, value in project.inputs.items() if name != "progress"}

    def standing(self, rule: Any) -> Standing:
        return Standing(rule.progress, rule.target)

    def concealed(self, rule: RuleT) -> bool:
        """Whether players may not yet know the target and the `hidden_inputs`."""
        return False

    def resumed(self, draft: Draft, project: "WorkProject", once: Raw) -> RuleT:
        """The work that is left. `once` are inputs for one turn alone."""
        known = {field.name for field in fields_of(self.rule)}
        kept = {name: value for name, value in project.inputs.items() if name in known}
        rule: Any = draft.rule(self.rule, **self.supplied(draft, self.rule.respelled(kept | once)))
        return rule  # type: ignore[no-any-return]

    def supplied(self, draft: Draft, typed: Raw) -> Raw:
        """The inputs for a turn of a project that is open already."""
        return self.inputs(draft, typed)

    def start(self, draft: Draft, rule: RuleT, typed: Raw) -> "WorkProject":
        standing = self.standing(rule)
        return WorkProject(
            rule=rule.command,
            inputs=self.flat(self.kept(rule, typed)),
            hidden=tuple(sorted(self.hidden_inputs)),
            progress=int(standing.progress),
            target=int(standing.target or 0),
            target_known=not self.concealed(rule),
        )

    def settle(self, draft: Draft, rule: RuleT, result: Result) -> None:
        if (self.kept_as or result.outcome == UNFINISHED) and draft.by:
            sheet = self.flat(self.from_campaign(draft, {}))
            given = self.flat(rule.given).items()
            typed = {name: value for name, value in given if sheet.get(name) != value}
            project = self.start(draft, rule, rule.respelled(typed))
            draft.keep_project(self.kept_as or rule.title, self.after(project, rule, result))

    def after(self, project: "WorkProject", rule: RuleT, result: Result) -> "WorkProject":
        """A project once a result has been applied to it."""
        outcome = None if result.outcome in _OPEN else result.outcome
        return project.replace(
            inputs=project.inputs | self.flat(self.carried(result)),
            progress=result.figures["progress"],
            target=self.standing(rule).target,
            outcome=outcome,
            failed=bool(outcome) and not result.succeeded,
            target_known=project.target_known or bool(outcome or result.figures.get("revealed")),
        )

    def flat(self, inputs: Mapping[str, Any]) -> Raw:
        """Inputs as a project stores them: as JSON, under their fields' dotted names."""
        fields = fields_of(self.rule)
        names = {field.name for field in fields}
        return {n: to_jsonable_python(v) for n, v in flattened(inputs, fields) if n in names}


class WorkProject(Project):
    """The name of a rule, and the inputs that take its work up again."""

    form: ClassVar[str] = "work"
    lasting: ClassVar[frozenset[str]] = frozenset({"target_known"})

    rule: Annotated[str, Mark.INTERNAL]
    inputs: Annotated[dict[str, JsonValue], Mark.INTERNAL] = Field(default_factory=dict)
    # The inputs that players learn with the target.
    hidden: Annotated[tuple[str, ...], Mark.INTERNAL] = ()
    progress: Annotated[int, Mark.INTERNAL] = 0
    target: Annotated[int | None, Mark.INTERNAL] = None
    target_known: Annotated[bool, Mark.INTERNAL] = False
    outcome: Annotated[str | None, Mark.INTERNAL] = None
    failed: Annotated[bool, Mark.INTERNAL] = False

    def known(self) -> Raw:
        known = self.only("rule", "progress", "target_known", "outcome", "failed")
        if self.target_known:
            return known | self.only("inputs", "target")
        return known | {"inputs": {n: v for n, v in self.inputs.items() if n not in self.hidden}}

    def revealed(self) -> Self:
        return self.replace(target_known=True)

    def standing(self) -> Standing:
        return Standing(self.progress, self.target, self.outcome, self.failed)

    def action(self, draft: Draft) -> ProjectAction[Any]:
        try:
            action = draft.system.action(draft.system.rule(self.rule))()
        except NotFound:
            action = None
        if not isinstance(action, ProjectAction):
            raise NotAllowed(
                f"The campaign's rules no longer have long work called {self.rule}. "
                "Put it back, or retire the project."
            )
        return action

    def next_steps(self, thing: Thing[Any], draft: Draft) -> Iterator[Offer]:
        with suppress(NotAllowed):
            if self.outcome:
                inputs = self.action(draft).afresh(self)
                yield Offer("Start another", self.rule, inputs, starts=thing.name)

    def work_left(self, thing: Thing[Any], draft: Draft) -> Iterator[WorkLeft]:
        if self.target is None:
            yield WorkLeft(note="No forecast until the target is revealed.")
        else:
            yield WorkLeft(rule=self.action(draft).resumed(draft, self, {}))

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        def shown(value: object, *, hidden: bool) -> str:
            hidden = hidden and not self.target_known
            return as_typed(value) + " (hidden from players)" * hidden

        fields = {name: InputField(name) for name in self.inputs}
        rows = [("Rule", spoken(self.rule))]
        if not self.target_known:
            rows += [("Target", shown(self.target, hidden=True) if self.target else HIDDEN)]
        units, read = "turns", list(fields)
        dropped: list[tuple[str, str]] = []
        with suppress(NotAllowed):
            action = self.action(draft)
            units = getattr(action.rule, "unit", units)
            read = [*(field.name for field in fields_of(action.rule)), *action.hidden_inputs]
        for name, value in self.inputs.items():
            row = fields[name].label, shown(value, hidden=name in self.hidden)
            if fields[name].short_name == _TURN and isinstance(value, int):
                # A campaign has turns of its own, so these go by the rule's word for them.
                rows.append((f"{spoken(units)} worked", f"{value - 1:,}"))
            elif fields[name].short_name != "progress":
                (rows if match(name, read) else dropped).append(row)
        inputs = {fields[name].short_name: value for name, value in self.inputs.items()}
        figures = {"rule": self.rule, "inputs": inputs, "target_known": self.target_known}
        sections = [Section.of("", rows)]
        sections += [Section.of("No longer in the rules", dropped)] if dropped else []
        return Description(spoken(self.rule), tuple(sections), figures)

    def entries(self, draft: Draft) -> dict[str, str]:
        inputs = {InputField(n).short_name: as_typed(value) for n, value in self.inputs.items()}
        return inputs if _OUTCOME in inputs else inputs | {_OUTCOME: self.outcome or ""}

    @classmethod
    def entered(cls, entries: Mapping[str, Any], draft: Draft, old: Self | None = None) -> Self:
        assert old is not None, "A project is started, not added."
        rule, inputs, outcome = old.action(draft).rule, dict(old.inputs), old.outcome
        fields = {field.short_name: field for field in fields_of(rule)}
        kept = {InputField(name).short_name: name for name in inputs}
        names = {_OUTCOME: "", **kept, **{short: field.name for short, field in fields.items()}}
        for typed, given in entries.items():
            name = names[pick(typed, names, "project value")]
            value = given.strip() if isinstance(given, str) else given
            if not name:
                endings = [one for one in getattr(rule, "outcomes", ()) if one not in _OPEN]
                same = match(str(value), [outcome or ""])
                outcome = (same or pick(str(value), endings, _OUTCOME, typed)) if value else None
            elif value in ("", None):
                inputs.pop(name, None)
            elif as_typed(value) != as_typed(inputs.get(name)):
                inputs |= to_jsonable_python(declared({name: value}, list(fields.values())))
        failed = bool(outcome) and outcome not in getattr(rule, "successes", ())
        return old.replace(inputs=inputs, outcome=outcome, failed=failed)

    def overridden(self, thing: Thing[Any], draft: Draft) -> None:
        draft.put(replace(thing, record=self.brought_up_to_date(thing, draft)))

    def brought_up_to_date(self, thing: Thing[Any], draft: Draft) -> Self:
        """With the progress and target that its inputs, its owner's sheet and the rules give."""
        if self.outcome:
            return self.replace(target_known=True)
        action = self.action(draft)
        rule = action.resumed(replace(draft, by=draft.peek(thing.owner)), self, {})
        standing, checked = action.standing(rule), action.flat(rule.model_dump(mode="json"))
        inputs = {name: checked.get(name, value) for name, value in self.inputs.items()}
        return self.replace(
            inputs=inputs | action.flat(action.kept(rule, {})),
            hidden=tuple(sorted({*self.hidden, *action.hidden_inputs})),
            progress=standing.progress,
            target=standing.target,
            target_known=self.target_known or not action.concealed(rule),
        )


class NextTurn(ProjectTurn):
    """The next turn of a `WorkProject`. A subclass's fields are inputs for that turn alone."""

    def once(self, draft: Draft, project: Thing[WorkProject]) -> Raw:
        return self.model_dump(exclude_defaults=True)

    def rule(self, draft: Draft, project: Thing[WorkProject]) -> Rule:
        record = project.record
        if record.target is None:
            raise BadInput(f"The target of {project.name} is still hidden.")
        rule: Rule = record.action(draft).resumed(draft, record, self.once(draft, project))
        return rule

    def settle(self, draft: Draft, project: Thing[WorkProject], rule: Any, result: Result) -> None:
        record = project.record
        draft.put(replace(project, record=record.action(draft).after(record, rule, result)))
