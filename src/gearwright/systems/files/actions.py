"""How a system file's rules are played in a campaign."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, ClassVar

from pydantic import PlainValidator

from gearwright.core.action import Action
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, HiddenInputsNeeded, NotAllowed
from gearwright.core.inputs import Frozen, Raw
from gearwright.core.names import key
from gearwright.core.record import Thing
from gearwright.core.result import Result
from gearwright.engine.project import NextTurn, ProjectAction, WorkProject
from gearwright.systems.files.definition import PROGRESS, TURN, Definition, Entry
from gearwright.systems.files.entries import FIELD, declared, under_way
from gearwright.systems.files.long_work import FileWork
from gearwright.systems.files.rule import FileRule
from gearwright.systems.files.sheet import Sheet, entries_in


class FromSheet(Action[Any]):
    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        if draft.by is None:
            return {}
        return {FIELD: draft.actor(Sheet).record.read_by(entries_in(draft))}


class StartWork(FromSheet, ProjectAction[FileWork]):
    definition: ClassVar[Definition]

    def inputs(self, draft: Draft, typed: Raw) -> Raw:
        if self.definition.reveal and not draft.allowed_by_game_master:
            # Even a refusal could tell the target, so nothing is worked out first.
            raise HiddenInputsNeeded(
                "The target of this work is hidden, so only the game master can start or "
                "forecast it."
            )
        return self.supplied(draft, typed)

    def supplied(self, draft: Draft, typed: Raw) -> Raw:
        return super().inputs(draft, typed)

    def needs_game_master(self, draft: Draft, typed: Raw) -> bool:
        # To leave an input out is to choose its default.
        return bool(self.definition.inputs)

    def kept(self, rule: FileWork, typed: Raw) -> Raw:
        # Defaults are kept too, so that a later edit of the file does not resize the work.
        own = [*self.definition.inputs.values(), *under_way(self.definition).values()]
        names = {key(name) for name in (*(entry.name for entry in own), *typed.get(FIELD, ()))}
        return {FIELD: {name: value for name, value in rule.inputs.items() if key(name) in names}}

    def afresh(self, project: WorkProject) -> Raw:
        own = {key(f"{FIELD}.{entry.name}") for entry in self.definition.inputs.values()}
        return {name: value for name, value in project.inputs.items() if key(name) in own}

    def carried(self, result: Result) -> Raw:
        figures = result.figures
        counts = {**figures["counters"], PROGRESS: figures["progress"], TURN: figures["turns"] + 1}
        return {FIELD: counts}

    def concealed(self, rule: FileWork) -> bool:
        return rule.concealed

    def resumed(self, draft: Draft, project: WorkProject, once: Raw) -> FileWork:
        # The file may have respelled a name since.
        names = {key(f"{FIELD}.{e.name}"): e.name for e in self.rule.entries.values()}  # type: ignore[attr-defined]
        kept = {names[key(n)]: value for n, value in project.inputs.items() if key(n) in names}
        inputs = self.supplied(draft, {FIELD: kept | once})
        try:
            rule: Any = self.rule(**inputs, revealed=project.target_known)
        except BadInput:
            if project.target_known or draft.sees_secrets:
                raise
            raise NotAllowed("This work cannot go on as it stands. Ask the game master.") from None
        return rule  # type: ignore[no-any-return]


class FileTurn(NextTurn):
    """Its one field, `inputs`, holds the entries that are different for this turn."""

    def once(self, draft: Draft, project: Thing[WorkProject]) -> Raw:
        action = project.record.action(draft)
        assert isinstance(action, StartWork)
        free, typed = _free(action.definition), getattr(self, FIELD, {})
        for name in typed:
            if key(name) not in free:
                raise BadInput(
                    f"{project.name} has no {name} that can differ for one turn. "
                    "To change the project itself, override its values.",
                    f"{FIELD}.{name}",
                )
        return {free[key(name)].name: value for name, value in typed.items()}


def _free(rule: Definition) -> dict[str, Entry]:
    """The entries that a turn reads, and that do not settle the size of the work."""
    mosts = (counter.most for counter in rule.counters.values())
    fixed = rule.reads(filter(None, [rule.target, rule.limit, rule.reveal, *mosts]))
    read = rule.reads([*rule.in_turns, *rule.roll_cost.values()])
    return {name: entry for name, entry in rule.entries.items() if name in read - fixed}


def action_of(rule: type[FileRule]) -> type[Action[Any]]:
    definition = rule.definition
    own: Raw = {"__module__": __name__, "rule": rule}
    if not definition.target:
        return type("Roll", (FromSheet,), own)
    hidden = frozenset(f"{FIELD}.{definition.inputs[name].name}" for name in definition.hidden)
    return type("Work", (StartWork,), own | {"definition": definition, "hidden_inputs": hidden})


def turn_of(rules: tuple[Definition, ...]) -> type[FileTurn] | None:
    """The next turn of a project of any of these rules."""
    long = [rule for rule in rules if rule.target]
    if not long:
        return None
    entries: dict[str, Entry] = {}
    for rule in long:
        for name, entry in _free(rule).items():
            entries[name] = _widest(entries.get(name, entry), entry)
    mapping = Annotated[declared(entries), PlainValidator(_mapping)]  # type: ignore[valid-type]
    own = {"__module__": __name__, "__annotations__": {FIELD: mapping}, FIELD: Frozen()}
    return type("Turn", (FileTurn,), own)


def _widest(one: Entry, other: Entry) -> Entry:
    """Where two rules differ on a name, a form takes anything, and the rule itself checks it."""
    same = replace(one, default=None, about="") == replace(other, default=None, about="")
    return one if same else Entry(one.name, about=one.about)


def _mapping(given: Any) -> Frozen[str, Any]:
    if not isinstance(given, Mapping):
        raise ValueError("give names with values")
    return Frozen(given)
