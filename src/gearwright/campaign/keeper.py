"""The game master's hand on a campaign: everything that only they may do."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from gearwright.campaign import corrections, revealing
from gearwright.campaign.events import SETTINGS, Event, EventKind
from gearwright.campaign.playing import Playing
from gearwright.campaign.preparing import prepare, rule_named, with_more
from gearwright.campaign.recorder import Recorder
from gearwright.campaign.reports import Entry
from gearwright.campaign.saved import ACTION, SavedAction
from gearwright.campaign.seat import Seat
from gearwright.campaign.view import PlayerView
from gearwright.campaign.world import Settings, document
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed
from gearwright.core.fields import InputField, fields_of
from gearwright.core.house_rules import HouseRules, HouseRulesSource, house_rules_from
from gearwright.core.names import pick
from gearwright.core.record import CHARACTER, Record, Thing
from gearwright.core.result import Result, Step
from gearwright.dice.sources import Dice

_MOST_CHANGES_TOLD = 12


class Keeper(Playing):
    def __init__(self, recorder: Recorder) -> None:
        super().__init__(recorder, recorder.world)

    @property
    def players(self) -> PlayerView:
        """The campaign as players know it."""
        return PlayerView(self._recorder.players)

    def seat(self, character: str, *, own_dice: bool = False) -> Seat:
        """The campaign for the player of one character, who may act for that character alone."""
        return Seat(self._recorder, self.players._thing(character, CHARACTER).id, own_dice=own_dice)

    def origin(self, thing_id: str | None = None) -> str:
        """When and how a thing, or the campaign, began. A restored backup reuses ids, not this."""
        sql = "SELECT min(event) FROM mentions WHERE thing = ?"
        number = self._store.value(sql, thing_id or SETTINGS)
        first = self._store.event(number) if number else None
        return f"{first.at} {first.account.heading} {first.account.verdict}" if first else ""

    def seat_of(self, character_id: str, *, own_dice: bool = False) -> Seat | None:
        """The seat with that `character_id`, whatever its name is now. None if out of play."""
        character = self._recorder.players.get(character_id)
        if character is None or character.retired or character.record.kind != CHARACTER:
            return None
        return Seat(self._recorder, character_id, own_dice=own_dice)

    def add_character(
        self, name: str, stats: Mapping[str, Any] | None = None, *, secret: bool = False
    ) -> Entry:
        return self.add(CHARACTER, name, stats, secret=secret)

    def add(
        self,
        kind: str,
        name: str,
        stats: Mapping[str, Any] | None = None,
        *,
        owner: str | None = None,
        secret: bool = False,
        note: str = "",
    ) -> Entry:
        """Enter a character, a known design, an item or another of the system's things."""
        kind = pick(kind, self.system.addable, "kind", "kind")
        with self._acting(secret=secret) as draft:
            holder = draft.find(self.system.sheet, owner, "owner") if owner else None
            if holder and kind == CHARACTER:
                raise BadInput("A character has no owner.", "owner")
            record = self.system.addable[kind].entered(stats or {}, draft)
            thing = draft.create(name, record, holder)
            record.overridden(thing, draft)
            thing = draft.changed[thing.id]
            known = self._known(thing)
            summaries = (
                thing.record.describe(thing, draft).summary,
                known.record.describe(known, _as_player(draft)).summary,
            )
            result, told = (Result(f"New {kind}", f"{text}." if text else "") for text in summaries)
            return self._log(draft, "add", result, told, thing.name, note)

    def save_action(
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
        """Keep a rule with its character and inputs under a name, for plans and `roll_action`."""
        with self._acting(by, secret=secret) as draft:
            record = SavedAction.of(draft, self.system, rule, inputs)
            thing = draft.create(name, record, draft.by)
            result, told = (
                Result("Saved action", f"It rolls {one.record.describe(one, draft).summary}.")
                for one in (thing, self._known(thing))
            )
            return self._log(draft, "add", result, told, thing.name, note)

    def roll_action(
        self,
        name: str,
        /,
        *,
        by: str | None = None,
        dice: Dice | None = None,
        seed: int | None = None,
        choices: Sequence[int] = (),
        ask: bool = False,
        note: str = "",
        **inputs: Any,
    ) -> Entry:
        """Roll a saved action. `by` and `inputs` change it this once."""
        source = self._source(dice, seed)
        with self._acting(by) as draft:
            action = draft.find(SavedAction, name, ACTION)
            draft.by = draft.by or draft.get(self.system.sheet, action.owner)
            if draft.by and draft.by.retired:
                raise NotAllowed(f"{draft.by.name} is retired. Hand {action.name} to someone else.")
            typed = with_more(action.record.typed(draft), inputs)
            prepared = prepare(draft, self.system, action.record.rule, typed)
            return self._play(prepared, source, choices, ask=ask, note=note)

    def set(
        self, name: str, values: Mapping[str, Any], *, kind: str | None = None, note: str = ""
    ) -> Entry:
        """Override values. An empty one is cleared. Players see only what they may know of it."""
        with self._acting() as draft:
            old = draft.use(self._thing(name, kind))
            record = old.record.entered(values, draft, old.record)
            if record == old.record:
                raise BadInput(f"That changes nothing: {old.name} has those values already.")
            new = draft.put(replace(old, record=record))
            record.overridden(new, draft)
            new = draft.changed[new.id]
            steps = _overrides(old, new, draft, "{name}: {old} → {new}")
            # The old value may be one that a secret event moved.
            told = _overrides(
                self._known(old), self._known(new), _as_player(draft), "{name}: {new}"
            )
            unseen = (
                document(old, "players") == document(new, "players") and len(draft.changed) == 1
            )
            known = None if unseen else Result("Override", steps=told)
            return self._log(draft, "set", Result("Override", steps=steps), known, old.name, note)

    def rename(self, name: str, new_name: str, *, kind: str | None = None, note: str = "") -> Entry:
        """Rename a thing, or with the kind "campaign" the campaign itself."""
        with self._acting() as draft:
            whole = kind == Settings.kind
            thing = draft.use(self._world.settings if whole else self._thing(name, kind))
            new_name = draft.claim(thing.record.kind, new_name, thing.id)
            draft.put(replace(thing, name=new_name))
            result = Result("Renamed", f"{thing.name} is now {new_name}.")
            return self._log(draft, "rename", result, result, None, note)

    def retire(self, name: str, *, kind: str | None = None, note: str = "") -> Entry:
        """Take a thing out of play. It stays in the log, and `restore` brings it back."""
        return self._retire(name, kind, note, retired=True)

    def restore(self, name: str, *, kind: str | None = None, note: str = "") -> Entry:
        return self._retire(name, kind, note, retired=False)

    def _retire(self, name: str, kind: str | None, note: str, *, retired: bool) -> Entry:
        with self._acting() as draft:
            thing = self._thing(name, kind)
            now = "retired" if retired else "in play"
            if thing.retired == retired:
                raise NotAllowed(f"{thing.name} is {now} already.")
            draft.put(replace(thing, retired=retired))
            result = Result("Retired" if retired else "Restored", f"{thing.name} is {now}.")
            return self._log(draft, "retire" if retired else "restore", result, result, None, note)

    def hand(self, name: str, to: str, *, kind: str | None = None, note: str = "") -> Entry:
        """Hand a project or another thing to a character."""
        with self._acting() as draft:
            thing, owner = self._thing(name, kind), draft.find(self.system.sheet, to, "to")
            if thing.record.kind == CHARACTER:
                raise BadInput(f"{thing.name} is a character, and has no owner.")
            if owner.secret and not thing.secret:
                raise NotAllowed(
                    f"{owner.name} is secret, and {thing.name} is not. Reveal them first."
                )
            draft.put(replace(thing, owner=owner.id))
            result = Result("Handed over", f"{thing.name} passes to {owner.name}.")
            return self._log(draft, "hand", result, result, None, note)

    def turn(self, name: str | None = None, *, note: str = "") -> Entry:
        """Start the next turn."""
        with self._acting() as draft:
            number = draft.turn + 1
            name = draft.claim("turn", name or f"Turn {number}")
            draft.update(self._world.settings, turn=number, turn_name=name)
            result = Result("New turn", f"Turn {number} begins.")
            return self._log(draft, "turn", result, result, name, note)

    def use_house_rules(self, house_rules: HouseRulesSource | None, *, note: str = "") -> Entry:
        """Play under these house rules from now on, or with None under the published rules."""
        from gearwright.lab.handout import table_changes

        house = house_rules_from(house_rules)
        with self._acting() as draft:
            book = self.system.game.rulebook(house_rules=house)
            draft.update(self._world.settings, house_rules=stored_house_rules(house))
            for name, reading in book.rulings.items():
                if reading != draft.book.rulings[name]:
                    draft.tell(f"The ruling {name} is now {reading}.")
            changes = table_changes(book, draft.book)
            for change in changes[:_MOST_CHANGES_TOLD]:
                draft.tell(change)
            if more := len(changes[_MOST_CHANGES_TOLD:]):
                draft.tell(f"And {more:,} more: see the rules in force.")
            result = Result("House rules", "They count from now on. Earlier results stand.")
            return self._log(draft, "rules", result, result, None, note)

    def reveal(
        self,
        name: str | None = None,
        *,
        event: int | None = None,
        kind: str | None = None,
        note: str = "",
    ) -> Entry:
        """Make public a secret thing, a known one's hidden values, or a secret event."""
        with self.transaction():
            if event is not None and name is None:
                return self._logged(revealing.reveal_event(self._recorder, event, note))
            if event is not None or name is None:
                raise BadInput("Give either a name or an event's number to reveal.")
            return self._logged(
                revealing.reveal_thing(self._recorder, self._thing(name, kind), note)
            )

    def undo(self, event: int | None = None, *, note: str = "") -> Entry:
        """Take back an event, by default the latest. What it revealed stays revealed."""
        with self.transaction():
            return self._logged(corrections.undo(self._recorder, event, note))

    def amend(
        self,
        event: int | None = None,
        /,
        *,
        dice: Dice | None = None,
        seed: int | None = None,
        choices: Sequence[int] | None = None,
        ask: bool = False,
        note: str = "",
        **inputs: Any,
    ) -> Entry:
        """Correct a roll, by default the latest, and keep its dice. `dice` are any added ones."""
        extra = self._source(dice, seed)
        with self.transaction():
            return self._logged(
                corrections.amend(self._recorder, event, inputs, extra, choices, ask=ask, note=note)
            )

    def fields_to_edit(self, name: str, *, kind: str | None = None) -> tuple[InputField, ...]:
        """What a form that edits this thing asks."""
        with self._reading() as draft:
            record: Record = self._thing(name, kind).record
            return () if isinstance(record, SavedAction) else record.fields(draft)

    def fields_to_amend(self, event: int) -> tuple[InputField, ...]:
        """The inputs of that roll which `amend` can change."""
        self.entry(event)
        if (rolled := self._store.event(event).rolled) is None:
            raise BadInput(f"Event {event} is not a roll. Undo it, or override the value.", "event")
        if rolled.project and self.system.project_turn:
            return fields_of(self.system.project_turn)
        rule = rule_named(self.system, rolled.rule)
        return (*fields_of(rule), *fields_of(self.system.action(rule)))

    def entry(self, event: int) -> Entry:
        """One event, with the same event as players read it, unless it is a secret."""
        entry, told = super().entry(event), self._store.told_as(event)
        return replace(entry, for_players=self.players.entry(told) if told else None)

    def _logged(self, event: Event) -> Entry:
        told = self.players._entry(event, event.turn) if self._store.told_as(event.number) else None
        return replace(super()._logged(event), for_players=told)

    def _known(self, thing: Thing[Any]) -> Thing[Any]:
        return self._recorder.players.thing(thing.id, document(thing, "players"))

    def _log(
        self,
        draft: Draft,
        kind: EventKind,
        result: Result,
        known: Result | None,
        subject: str | None,
        note: str,
    ) -> Entry:
        return self._logged(
            self._recorder.log(draft, kind, result, known, subject=subject, note=note)
        )


def begin(recorder: Recorder, name: str, house: HouseRules | None) -> None:
    """Log the first event of a new campaign."""
    system = recorder.system
    draft = Draft(recorder.world, system.game.rulebook(house_rules=house), turn=0)
    settings = Settings(system=system.name, house_rules=stored_house_rules(house))
    name = draft.claim(Settings.kind, name)
    draft.changed[SETTINGS] = Thing(SETTINGS, name, settings)
    result = Result("New campaign", f"{name} begins. {system.game.title}.")
    recorder.log(draft, "new", result, result)


def stored_house_rules(house: HouseRules | None) -> str:
    return json.dumps(house.model_dump(mode="json")) if house else ""


def _as_player(draft: Draft) -> Draft:
    return replace(draft, sees_secrets=False, used={})


def _overrides(old: Thing[Any], new: Thing[Any], draft: Draft, form: str) -> tuple[Step, ...]:
    before, after = old.record.entries(draft), new.record.entries(draft)
    return tuple(
        Step(form.format(name=name, old=before.get(name) or "none", new=after.get(name) or "none"))
        for name in {**before, **after}
        if before.get(name) != after.get(name)
    )
