"""A player's place at the table: the players' view, and the right to act for one character."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from gearwright.campaign import corrections
from gearwright.campaign.playing import Playing
from gearwright.campaign.preparing import Prepared
from gearwright.campaign.recorder import Recorder
from gearwright.campaign.reports import Entry
from gearwright.campaign.view import PlayerView
from gearwright.core.draft import Draft
from gearwright.core.errors import NotAllowed
from gearwright.core.inputs import Raw
from gearwright.core.names import key
from gearwright.core.record import Thing
from gearwright.core.result import Result
from gearwright.core.rule import Rule
from gearwright.dice.sources import Dice, DiceSource, Generated
from gearwright.engine import Calculation


class Seat(Playing, PlayerView):
    def __init__(self, recorder: Recorder, character_id: str, *, own_dice: bool) -> None:
        super().__init__(recorder, recorder.players)
        self.character_id, self.own_dice = character_id, own_dice

    @property
    def character(self) -> str:
        return self._character(self._world.draft()).name

    def may_work(self, project: str) -> bool:
        thing = self._thing(project, "project")
        return bool(thing.record.open_to(thing, self.character_id))

    def command(self, command: str, /, **options: Any) -> Entry:
        kind = self.system.command(command)
        if kind.writes and not kind.for_players:
            raise NotAllowed("Only the game master may do that.")
        return super().command(command, **options)

    def choose(self, event: int, choices: Sequence[int]) -> Entry:
        """Choose differently in a roll of one's own. The dice stay as they fell."""
        with self.transaction():
            if not self.entry(event).choices:
                raise NotAllowed("That roll had no choice to make.")
            number = self._store.value("SELECT event FROM told WHERE number = ?", event)
            if self._store.event(number).by != self.character_id:
                raise NotAllowed(f"You may act only for {self.character}.")
            try:
                amended = corrections.amend(
                    self._recorder,
                    number,
                    {},
                    Generated(),
                    choices,
                    ask=False,
                    note="",
                    choosing=True,
                )
            except NotAllowed:
                # The reason would name the game master's events.
                raise NotAllowed("It is too late to change that. Ask the game master.") from None
            return self._logged(amended)

    @contextmanager
    def _acting(
        self, by: str | None = None, inputs: Raw | None = None, *, secret: bool = False
    ) -> Iterator[Draft]:
        if secret or any(Rule.field_named(name) for name in inputs or ()):
            raise NotAllowed("Only the game master may keep a secret or change the rules.")
        with super()._acting() as draft:
            draft.sees_secrets = False
            draft.by = draft.use(self._character(draft))
            if by is not None and key(by) != key(draft.by.name):
                raise NotAllowed(f"You may act only for {draft.by.name}.", "by")
            yield draft

    def _character(self, draft: Draft) -> Thing[Any]:
        character = draft.peek(self.character_id)
        if character is None or character.retired:
            raise NotAllowed("Your character is no longer in play. Ask the game master.")
        return character

    def _answer(self, prepared: Prepared, result: Result) -> Result:
        # The real sheet would show what secret events did to it, and leave no trace in the log.
        rule = self.rule(prepared.rule.command, by=self.character, **prepared.typed)
        assert isinstance(rule, Calculation)
        return rule.public(rule.result())

    def _source(self, dice: Dice | None, seed: int | None) -> DiceSource:
        if not self.own_dice and (dice is not None or seed is not None):
            raise NotAllowed("The game master has not allowed you typed dice or seeds.", "dice")
        return super()._source(dice, seed)

    def _own(self, project: Thing[Any], draft: Draft) -> Thing[Any]:
        if not project.record.open_to(project, self.character_id):
            raise NotAllowed(f"{project.name} is not yours to work on.")
        return project

    def _request(self, request: str) -> str:
        # Otherwise a guessed id would fetch, or block, someone else's action.
        return f"{self.character_id}/{request}"
