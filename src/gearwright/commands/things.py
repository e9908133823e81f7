"""Commands that enter a character or a thing, and change one by hand."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, ClassVar

from gearwright.campaign.reports import Entry
from gearwright.campaign.stock import STOCK, Stock, full_name, short_name
from gearwright.campaign.stock_names import follow_rename
from gearwright.campaign.world import Settings, document
from gearwright.commands.base import Command, Versioned
from gearwright.commands.call import Call
from gearwright.commands.shared import Character, Kind, Noted, Secret, ThingName, Values
from gearwright.commands.stock_entries import ask_about_money, enter_terms, split_terms, stepped
from gearwright.core.action import Project
from gearwright.core.adjusting import adjusted
from gearwright.core.amounts import written
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed
from gearwright.core.fields import entry_label
from gearwright.core.inputs import Frozen
from gearwright.core.marks import Mark, Names, about
from gearwright.core.names import match, pick
from gearwright.core.record import CHARACTER, DESIGN, PROJECT, Record, Thing
from gearwright.core.result import Result, Step

CORRECTIONS = "The game master's corrections"


class Add(Noted, Secret, Command[Entry]):
    """Enter a character, a known design, an item or another thing of the system.

    Each system's page in the manual lists what its sheets and things hold.
    """

    command = "add"
    examples = (
        {"kind": "design", "name": "Matchlock", "stats": {"difficulty": 2}},
        {"kind": "character", "name": "Ida", "stats": {"mind": 3, "engineering": 5}},
    )

    kind: Annotated[str, about("What it is, such as character or design."), Mark.POSITIONAL]
    name: Annotated[str, about("Its name."), Mark.POSITIONAL]
    stats: Annotated[Values, about("One of its values.")]
    owner: Annotated[
        Character, about("The character who has it. Without one, it is the party's.")
    ] = None

    def perform(self, call: Call) -> Entry:
        kind = pick(self.kind, call.view.addable, "kind", "kind")
        draft = call.draft(secret=self.secret)
        holder = owner_named(draft, call.system.sheet, self.owner) if self.owner else None
        if holder and kind == CHARACTER:
            raise BadInput("A character has no owner.", "owner")
        if steps := [name for name in self.stats if re.fullmatch(r".*[^+][-+]", name.strip())]:
            raise BadInput(
                f"Something new has nothing to add to. Write {steps[0][:-1]}=N.", "stats"
            )
        stats, terms = split_terms(kind, self.stats, {})
        ask_about_money(draft, stats, call.view.addable[kind])
        record = call.view.addable[kind].entered(stats, draft)
        name = full_name(self.name, holder) if kind == STOCK else self.name
        thing = draft.create(name, record, holder)
        record.overridden(thing, draft)
        enter_terms(draft, draft.changed[thing.id], terms)
        for label, text in draft.changed[thing.id].terms.rows():
            draft.tell(f"{label}: {text}.")
        return log_added(call, draft, draft.changed[thing.id], f"New {kind}", "{}.", self.note)


def owner_named(draft: Draft, sheet: type[Record], name: str) -> Thing[Any]:
    """A retired character still owns things."""
    return draft.lookup(sheet, name) or draft.find(sheet, name, "owner")


def log_added(
    call: Call, draft: Draft, thing: Thing[Any], title: str, sentence: str, note: str
) -> Entry:
    """Log a new thing, with its summary as each audience may know it."""
    sides = (thing, draft), (_known(call, thing), _as_player(draft))
    summaries = (one.record.in_brief(one, seen) for one, seen in sides)
    result, known = (Result(title, sentence.format(text) if text else "") for text in summaries)
    return call.log(draft, "add", result, known=known, subject=thing.name, note=note)


class OfThing(Noted, Command[Entry]):
    section = CORRECTIONS

    name: ThingName
    kind: Kind = None

    def thing(self, call: Call) -> Thing[Any]:
        return call.view.thing(self.name, self.kind)


class Set(Versioned, OfThing):
    """Override any value of a character, a project or another thing.

    VALUE+=N adds to a number, and VALUE-=N takes from it. An empty value clears it.
    With no values, this lists the ones that there are.
    """

    command = "set"
    examples = (
        {"name": "Boiler", "values": {"progress": 6, "difficulty": 1}},
        {"name": "Boiler", "values": {"progress+": 2}},
        {"name": "Greta", "values": {"trait.Steady hands": "+1, for crafting"}},
    )

    values: Annotated[Values, about("Entries as they would be typed."), Mark.POSITIONAL]
    # A spreadsheet's cell is the value itself, even if it is shown as +3.
    literal: Annotated[bool, Mark.INTERNAL] = False

    @property
    def subject(self) -> tuple[str, str | None]:
        return self.name, self.kind

    def perform(self, call: Call) -> Entry:
        draft = call.draft()
        old = draft.use(self._meant(call))
        if not self.values:
            now = "; ".join(f"{n}={value}" for n, value in _entries(old, draft).items())
            raise BadInput(
                f"Say what to set, as VALUE=NEW. {old.name} has: {now or 'nothing yet'}."
            )
        values, terms = split_terms(old.record.kind, self.values, old.record.entries(draft))
        if old.record.kind == STOCK:
            return self._set_stock(call, draft, old)
        ask_about_money(draft, values, type(old.record), old.record)
        values = values if self.literal else adjusted(values, old.record, draft)
        record = old.record.entered(values, draft, old.record) if values else old.record
        if record != old.record:
            record.overridden(draft.put(replace(old, record=record)), draft)
        enter_terms(draft, draft.changed.get(old.id, old), terms)
        if (new := draft.changed.get(old.id)) is None:
            raise _unchanged(old)
        result = _overrides(old, new, draft, "{name}: {old} → {new}")
        # The old value may be one that a secret event moved.
        sides, held = (_known(call, old), _known(call, new)), new.record.entries(draft)
        told = _overrides(*sides, _as_player(draft), "{name}: {new}", held)
        unseen = document(old, "players") == document(new, "players") and len(draft.changed) == 1
        known = None if unseen else told
        return call.log(draft, "set", result, known=known, subject=old.name, note=self.note)

    def _meant(self, call: Call) -> Thing[Any]:
        """Nothing more is paid for a finished project, so terms are for the design that it left."""
        thing = self.thing(call)
        finished = isinstance(thing.record, Project) and thing.record.standing().outcome
        if self.kind or not finished or not self.values or split_terms(PROJECT, self.values, {})[0]:
            return thing
        return call.view.world.named(DESIGN, thing.name) or thing

    def _set_stock(self, call: Call, draft: Draft, old: Thing[Stock]) -> Entry:
        """Players are told a step as a step, because the real amount may hold a secret."""
        values, steps = (
            (self.values, {}) if self.literal else stepped(self.values, _entries(old, draft))
        )
        record, seen = (
            old.record.entered(values, draft, old.record),
            call.recorder.players.get(old.id),
        )
        amounts = {record.amount, old.record.amount, (seen or old).record.amount}
        if match("amount", values) and "amount" not in steps and len(amounts) > 1:
            record = record.set_outright()
        if record == old.record:
            raise _unchanged(old)
        new = draft.put(replace(old, record=record))
        result = _overrides(old, new, draft, "{name}: {old} → {new}")
        rest = replace(new, record=record.brought_to(old.record.amount))
        told = _overrides(old, rest, draft, "{name}: {new}")
        if step := steps.get("amount"):
            said = [Step(f"Amount: {written(abs(step))} {'more' if step > 0 else 'less'}")]
        else:
            said = [Step(f"Amount: {record.amount}")] * (record.last_set != old.record.last_set)
        known = replace(told, steps=(*said, *told.steps))
        result = result if result.steps else known
        return call.log(draft, "set", result, known=known, subject=old.name, note=self.note)


def _unchanged(thing: Thing[Any]) -> BadInput:
    return BadInput(f"That changes nothing: {thing.name} has those values already.")


def _entries(thing: Thing[Record], draft: Draft) -> dict[str, str]:
    return thing.record.entries(draft) | thing.terms.entries()


class Rename(OfThing):
    """Rename a thing or, with the kind 'campaign', the campaign."""

    command = "rename"
    examples = ({"name": "Boiler", "new_name": "Otto Mark I"},)

    new_name: Annotated[str, about("What it is called from now on."), Mark.POSITIONAL]

    def perform(self, call: Call) -> Entry:
        draft, whole = call.draft(), self.kind == Settings.kind
        thing = draft.use(call.recorder.world.settings if whole else self.thing(call))
        holder = draft.peek(thing.owner) if thing.record.kind == STOCK else None
        new_name = draft.claim(thing.record.kind, full_name(self.new_name, holder), thing.id)
        draft.put(replace(thing, name=new_name))
        follow_rename(draft, call.recorder.world, thing)
        result = Result("Renamed", f"{thing.name} is now {new_name}.")
        return call.log(draft, "rename", result, note=self.note)


class Hand(OfThing):
    """Hand a project or another thing to a character."""

    command = "hand"
    examples = ({"name": "Boiler", "to": "Greta"},)

    to: Annotated[
        str, about("The character who has it from now on."), Names(CHARACTER), Mark.POSITIONAL
    ]

    def perform(self, call: Call) -> Entry:
        draft = call.draft()
        thing, owner = self.thing(call), draft.find(call.system.sheet, self.to, "to")
        if thing.record.kind == CHARACTER:
            raise BadInput(f"{thing.name} is a character, and has no owner.")
        if owner.secret and not thing.secret:
            raise NotAllowed(f"{owner.name} is secret, and {thing.name} is not. Reveal them first.")
        name = thing.name
        if thing.record.kind == STOCK:
            name = full_name(short_name(thing, draft.peek(thing.owner)), owner)
            name = draft.claim(STOCK, name, draft.use(thing).id)
        draft.put(replace(thing, name=name, owner=owner.id))
        result = Result("Handed over", f"{thing.name} passes to {owner.name}.")
        return call.log(draft, "hand", result, note=self.note)


class Retire(OfThing):
    """Take a thing out of play. The log keeps it."""

    command = "retire"
    examples = ({"name": "Flintlock", "kind": "design"},)
    retired: ClassVar[bool] = True

    def perform(self, call: Call) -> Entry:
        draft, thing = call.draft(), self.thing(call)
        now = "retired" if self.retired else "in play"
        if thing.retired == self.retired:
            raise NotAllowed(f"{thing.name} is {now} already.")
        draft.put(replace(thing, retired=self.retired))
        result = Result("Retired" if self.retired else "Restored", f"{thing.name} is {now}.")
        return call.log(draft, "retire" if self.retired else "restore", result, note=self.note)


class Restore(Retire):
    """Bring a retired thing back into play."""

    command = "restore"
    retired: ClassVar[bool] = False


def _known(call: Call, thing: Thing[Any]) -> Thing[Any]:
    return call.recorder.players.thing(thing.id, document(thing, "players"))


def _as_player(draft: Draft) -> Draft:
    return replace(draft, sees_secrets=False, used={})


def _overrides(
    old: Thing[Any], new: Thing[Any], draft: Draft, form: str, held: Mapping[str, str] = Frozen()
) -> Result:
    """`held` are the real values. One that is only hidden now is not said to be none."""
    before, after = _entries(old, draft), _entries(new, draft)
    changed = [
        name
        for name in {**before, **after}
        if before.get(name) != after.get(name)
        and (after.get(name) or name not in held or after.get(name) == held[name])
    ]
    steps = (
        Step(
            (form if before.get(name) else "{name}: {new}").format(
                name=entry_label(name), old=before.get(name), new=after.get(name) or "none"
            )
        )
        for name in changed
    )
    deed, who = new.record.words_for(changed), draft.name_of(new.owner) or "The game master"
    return Result(f"{who} {deed}" if deed else "Changed", steps=tuple(steps))
