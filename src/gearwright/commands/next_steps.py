"""Tries what a system offers next, without dice, so that no button is shown that cannot work."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from gearwright.campaign.bills import Bill, bill_of
from gearwright.campaign.events import Event
from gearwright.campaign.preparing import action_fields, naming_option, prepare, rule_named, split
from gearwright.campaign.pricing import terms_of
from gearwright.commands.actor import Role
from gearwright.commands.authority import needs_of
from gearwright.commands.call import Call
from gearwright.commands.gate import sent_by_player
from gearwright.commands.rolls import Play, Start, Work
from gearwright.core.errors import BadInput, GameMasterNeeded, GearwrightError
from gearwright.core.fields import flattened
from gearwright.core.inputs import Raw
from gearwright.core.marks import OnSheet
from gearwright.core.offer import Offer
from gearwright.core.record import CHARACTER, PROJECT, Thing
from gearwright.engine import DiceRule

_MOST_CHARACTERS_TRIED = 8


@dataclass(frozen=True)
class NextStep:
    """An offer as it stands for one actor. It is `ready`, has an `obstacle`, or needs its form."""

    offer: Offer
    by: str | None = None
    # The command's other fields: its terms, and whether it is secret.
    more: Raw = field(default_factory=dict)
    ready: bool = False
    obstacle: str = ""
    # Who must agree first, if a player sends it.
    waits_for: str = ""
    bill: Bill = field(default_factory=Bill)

    @property
    def fields(self) -> Raw:
        """Those of the command that it runs."""
        named = {"name": self.offer.starts} if self.offer.starts else {}
        own = {"rule": self.offer.rule, "by": self.by, "inputs": dict(self.offer.inputs)}
        return own | named | self.more


def command_of(fields: Raw) -> Play | Start:
    return Start(**fields) if "name" in fields else Play(**fields)


def after_thing(call: Call, name: str, kind: str) -> list[NextStep]:
    """For the game master, each step goes to the first character who can take it."""
    best: dict[str, NextStep] = {}
    with call.view.reading() as draft:
        thing = call.view.thing(name, kind)
        if call.actor.role < Role.PLAYER or thing.retired:
            return []
        for who in _characters(call, thing):
            for offer in thing.record.next_steps(thing, replace(draft, by=who, used={})):
                known = best.get(offer.label)
                if known is None or not known.ready:
                    step = _tried(call, _remembering(call, offer, thing, who), who.name)
                    if known is None or step.ready or (known.obstacle and not step.obstacle):
                        best[offer.label] = step
            if all(step.ready or step.offer.asks or not step.offer.rule for step in best.values()):
                break
    return [step for step in best.values() if call.is_game_master or not step.offer.adds]


def after_roll(call: Call, event: Event) -> list[NextStep]:
    """The same roll again, for the game master or for the player whose roll it was."""
    rolled = event.rolled
    mine = call.is_game_master or (event.by is not None and event.by == call.actor.character)
    if rolled is None or rolled.project or not mine:
        return []
    with call.view.reading() as draft, suppress(GearwrightError):
        rule, draft.by = rule_named(call.system, rolled.rule), draft.peek(event.by)
        naming = naming_option(call.system.action(rule))
        whole = call.is_game_master or (event.kind == "roll" and sent_by_player(event))
        typed = dict(rolled.typed) if whole else _players_choices(call, event)
        typed = {name: value for name, value in typed.items() if name not in (naming, "new")}
        offer = split(call.system, rule, typed)[0].again(draft, rolled.rule, typed)
        if offer and issubclass(rule, DiceRule):
            more: Raw = dict(rolled.terms) if whole else {}
            if call.is_game_master and call.recorder.store.chain(event)[-1].secret:
                more["secret"] = True
            return [_tried(call, offer, draft.name_of(event.by), more)]
    return []


def after_answer(call: Call, command: str, inputs: Raw) -> list[NextStep]:
    """What follows from the answer to one of the system's own questions."""
    with call.view.reading(call.whose(None)) as draft, suppress(GearwrightError):
        if call.actor.role >= Role.PLAYER:
            offers = call.system.command(command)(**inputs).next_steps(draft)
            return [_tried(call, offer, call.whose(None)) for offer in offers]
    return []


def obstacle_to_work(call: Call, project: str, inputs: Raw | None = None) -> str:
    """Why a project's next roll cannot be made as things stand. Empty if it can."""
    try:
        with call.view.reading():
            _waits_for(call, Work.of(project=project, inputs=inputs or {}))
    except GearwrightError as refusal:
        return refusal.in_words
    return ""


def _characters(call: Call, thing: Thing[Any]) -> list[Thing[Any]]:
    """Who might act on a thing: itself, whoever last did, its owner, then the others."""
    if own := call.character:
        return [own]
    world = call.view.world
    if thing.record.kind == CHARACTER:
        return [thing]
    latest = None if thing.record.kind == PROJECT else next(call.view.latest_rolls(thing), None)
    first = [world.get(one) for one in (latest.by if latest else None, thing.owner) if one]
    rest = world.select(
        "kind = ? AND retired = 0 ORDER BY born, id LIMIT ?", CHARACTER, _MOST_CHARACTERS_TRIED
    )
    able = {who.id: who for who in [*first, *rest] if who and not who.retired}
    # A secret character would make the roll secret, so that is never the button's own choice.
    return [who for who in able.values() if thing.secret or not who.secret]


def _remembering(call: Call, offer: Offer, thing: Thing[Any], who: Thing[Any]) -> Offer:
    """A character's last roll with this thing counts before their last with any."""
    rolls = chain(call.view.latest_rolls(thing), call.view.latest_rolls(who))
    for event in rolls if offer.remembered else ():
        if event.rolled and (event.by, event.rolled.rule) == (who.id, offer.rule):
            typed = event.rolled.typed
            if kept := {name: typed[name] for name in offer.remembered if name in typed}:
                return replace(offer, inputs={**offer.inputs, **kept})
    return offer


def _players_choices(call: Call, event: Event) -> Raw:
    """Of a roll that the game master had a hand in, only what can hold no secret."""
    assert event.rolled is not None
    fields = action_fields(call.system, rule_named(call.system, event.rolled.rule))
    own = {
        one.name
        for one in fields
        if one.authority.is_choice
        and not (isinstance(one.listed, OnSheet) or one.name.endswith("modifiers"))
    }
    return {name: value for name, value in flattened(event.rolled.typed, fields) if name in own}


def _tried(call: Call, offer: Offer, by: str | None, more: Raw | None = None) -> NextStep:
    if offer.starts:
        offer = replace(offer, starts=call.view.world.draft().free_name(PROJECT, offer.starts))
    step = NextStep(offer, offer.by or by if call.is_game_master else by, more or {})
    if not offer.rule:
        return step
    try:
        command = command_of(step.fields)
        waits_for = _waits_for(call, command)
    except (BadInput, GameMasterNeeded):
        # Something has to be said first, which is what the form is for.
        return step
    except GearwrightError as refusal:
        return replace(step, obstacle=refusal.in_words)
    return replace(
        step, ready=not offer.asks, waits_for=waits_for, bill=bill_of_roll(call, command)
    )


def _waits_for(call: Call, command: Play | Start | Work) -> str:
    """Refuses what the command would refuse before its dice."""
    if call.is_game_master:
        draft = call.draft(command.by, secret=getattr(command, "secret", False))
        list(command.rehearse(call, draft, command.typed(call)))
        return ""
    needs = needs_of(call, command)
    if needs.incomplete:
        raise BadInput("Something is missing.")
    return needs.waits_for(trusted=call.actor.trusted)


def bill_of_roll(call: Call, command: Play | Start) -> Bill:
    with call.view.reading(command.by) as draft, suppress(GearwrightError):
        terms = terms_of(
            prepare(draft, call.system, command.rule, command.typed(call)), command.terms
        )
        return bill_of(draft, terms.but(roll_cost={}) if isinstance(command, Start) else terms)
    return Bill()
