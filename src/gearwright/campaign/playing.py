"""Rolling in a campaign: what the game master and a player at the table can both do."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from pydantic_core import to_jsonable_python

from gearwright.campaign.events import Event, EventKind, Rolled
from gearwright.campaign.preparing import Prepared, prepare, prepare_work, split
from gearwright.campaign.recorder import Recorder, account
from gearwright.campaign.reports import Entry
from gearwright.campaign.view import View
from gearwright.campaign.world import StoredWorld
from gearwright.core import limits
from gearwright.core.action import Project
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed
from gearwright.core.inputs import Raw
from gearwright.core.record import PROJECT, Thing
from gearwright.core.result import Result, known_steps
from gearwright.dice.sources import Dice, DiceSource, dice_source
from gearwright.engine import Calculation, DiceRule, roll_rule


def roll_and_log(
    recorder: Recorder,
    prepared: Prepared,
    source: DiceSource,
    choices: Sequence[int],
    *,
    ask: bool,
    note: str,
    amends: int | None = None,
) -> Event | Result:
    """Play a rule, apply its effects and log it. A calculation with no effects is not logged."""
    draft, rule, project = prepared.draft, prepared.rule, prepared.project
    if isinstance(rule, DiceRule):
        result = roll_rule(rule, source, choices, ask=ask, turns=1 if project else None)
    elif isinstance(rule, Calculation):
        result = rule.result()
        source.rewind()
        source.finish()
    prepared.settle(result)
    if not isinstance(rule, DiceRule) and not (draft.changed or amends):
        return result
    house = draft.book.house_rules if rule.game else None
    rolled = Rolled(
        rule=rule.command,
        revision=rule.revision,
        typed=to_jsonable_python(prepared.typed, fallback=str),
        inputs=rule.model_dump(mode="json", exclude={"rulings", "house_rules"}),
        rulings=dict(draft.book.rulings) if rule.game else {},
        house_rules=recorder.store.kept(house.model_dump(mode="json")) if house else None,
        project=project.id if project else None,
        drawn=result.drawn,
        seed=source.seed,
    )
    _tell_other_rules(recorder, draft)
    kind: EventKind = "amend" if amends else "work" if project else "roll"
    known = replace(rule.public(result), dice_origin=result.dice_origin)
    subject = project.name if project else None
    return recorder.log(
        draft, kind, result, known, subject=subject, note=note, rolled=rolled, target=amends
    )


def _tell_other_rules(recorder: Recorder, draft: Draft) -> None:
    usual = recorder.world.draft().book
    if other := [f"{n}={v}" for n, v in draft.book.rulings.items() if v != usual.rulings[n]]:
        draft.tell(f"Played under the ruling {', '.join(other)}.")
    if draft.book.tables is not usual.tables and draft.book.tables != usual.tables:
        draft.tell("Played under other house rules than the campaign's.")


class Playing(View):
    """Actions read and write the real campaign. What they return is this view's account of them."""

    def __init__(self, recorder: Recorder, world: StoredWorld) -> None:
        super().__init__(world)
        self._recorder = recorder

    def roll(
        self,
        rule: str,
        /,
        *,
        by: str | None = None,
        dice: Dice | None = None,
        seed: int | None = None,
        choices: Sequence[int] = (),
        ask: bool = False,
        note: str = "",
        secret: bool = False,
        **inputs: Any,
    ) -> Entry:
        """Play a rule with the numbers from `by`'s sheet, apply its effects, and log it."""
        source = self._source(dice, seed)
        with self._acting(by, inputs, secret=secret) as draft:
            prepared = prepare(draft, self.system, rule, inputs)
            return self._play(prepared, source, choices, ask=ask, note=note)

    def start(
        self,
        rule: str,
        name: str,
        /,
        *,
        by: str | None = None,
        note: str = "",
        secret: bool = False,
        **inputs: Any,
    ) -> Entry:
        """Open a project, to be rolled a turn at a time with `work`."""
        if inputs.get("rulings") or inputs.get("house_rules"):
            raise BadInput(
                "A project follows the campaign's rules. Change those with 'house-rules use', "
                "or give the ruling each time you work on it.",
                "rulings",
            )
        with self._acting(by, inputs, secret=secret) as draft:
            owner = draft.actor(self.system.sheet)
            prepared = prepare(draft, self.system, rule, inputs)
            prepared.rule.require()
            action, typed = split(self.system, type(prepared.rule), prepared.typed)
            project = draft.create(name, action.start(draft, prepared.rule, typed), owner)
            project.record.overridden(project, draft)
            result = Result("New project", f"{owner.name} starts {project.name}.")
            event = self._recorder.log(
                draft, "start", result, result, subject=project.name, note=note
            )
            return self._logged(event)

    def work(
        self,
        project: str,
        /,
        *,
        by: str | None = None,
        dice: Dice | None = None,
        seed: int | None = None,
        choices: Sequence[int] = (),
        ask: bool = False,
        note: str = "",
        **options: Any,
    ) -> Entry:
        """Make a project's next roll. `by` stands in for its owner this once."""
        source = self._source(dice, seed)
        with self._acting(by, options) as draft:
            thing = self._own(draft.find(Project, project, PROJECT), draft)
            prepared = prepare_work(draft, self.system, thing, options)
            # The next open roll would show the gap, and players would miss what this one reveals.
            hidden = [used.name for used in draft.used.values() if used.secret]
            if hidden and not thing.secret:
                raise NotAllowed(
                    f"{hidden[0]} is secret, and {thing.name} is not. Reveal them first, or give "
                    "their help as a hidden modifier."
                )
            return self._play(prepared, source, choices, ask=ask, note=note)

    def command(
        self,
        command: str,
        /,
        *,
        by: str | None = None,
        note: str = "",
        secret: bool = False,
        **options: Any,
    ) -> Entry:
        """Run one of the system's own commands, such as awarding experience."""
        kind = self.system.command(command)
        if not kind.writes:
            return _unlogged(self.ask(command, by=by, **options), self._world.draft())
        with self._acting(by, options, secret=secret) as draft:
            result = kind(**options).perform(draft)
            steps = known_steps(result.steps)
            known = Result(result.title, result.verdict, steps=steps, sections=result.sections)
            return self._logged(self._recorder.log(draft, "command", result, known, note=note))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Make several actions one: all of them are kept, or none."""
        with self._store.database.transaction():
            yield

    def once(self, request: str, act: Callable[[], object]) -> tuple[Entry, ...]:
        """Call `act` unless this request was seen before. Gives the entries that it logged."""
        if not (0 < len(request) <= limits.NAME and request.isprintable()):
            raise BadInput(f"A request id has 1 to {limits.NAME} characters.", "request")
        sql = "SELECT body FROM events WHERE request = ? ORDER BY number"
        request = self._request(request)
        with self.transaction():
            if not self._store.rows(sql, request):
                self._recorder.request = request
                try:
                    act()
                finally:
                    self._recorder.request = None
            events = [self._store.parsed(body) for (body,) in self._store.rows(sql, request)]
            if self._world.side == "players":
                events = [event for event in events if self._store.told_as(event.number)]
            return tuple(map(self._logged, events))

    @contextmanager
    def _acting(
        self, by: str | None = None, inputs: Raw | None = None, *, secret: bool = False
    ) -> Iterator[Draft]:
        with self.transaction():
            draft = self._recorder.world.draft()
            draft.secret = secret
            draft.by = None if by is None else draft.find(self.system.sheet, by, "by")
            yield draft

    def _play(
        self,
        prepared: Prepared,
        source: DiceSource,
        choices: Sequence[int],
        *,
        ask: bool,
        note: str,
    ) -> Entry:
        done = roll_and_log(self._recorder, prepared, source, choices, ask=ask, note=note)
        if isinstance(done, Event):
            return self._logged(done)
        return _unlogged(self._answer(prepared, done), prepared.draft)

    def _answer(self, prepared: Prepared, result: Result) -> Result:
        """The result of a calculation that changed nothing."""
        return result

    def _source(self, dice: Dice | None, seed: int | None) -> DiceSource:
        return dice_source(dice, seed)

    def _own(self, project: Thing[Any], draft: Draft) -> Thing[Any]:
        return project

    def _request(self, request: str) -> str:
        return request

    def _logged(self, event: Event) -> Entry:
        return self._entry(event, event.turn)


def _unlogged(result: Result, draft: Draft) -> Entry:
    return Entry.of(account(result, draft, (), None, ""), turn=draft.turn)
