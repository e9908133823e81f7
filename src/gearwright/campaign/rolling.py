"""Rolling a prepared rule, applying its effects, and logging it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic_core import to_jsonable_python

from gearwright.campaign.bills import Bill
from gearwright.campaign.earlier import Earlier
from gearwright.campaign.events import Event, EventKind, Rolled
from gearwright.campaign.paying import collect, pay, require_one_roll
from gearwright.campaign.preparing import Prepared
from gearwright.campaign.pricing import terms_of
from gearwright.campaign.recorder import Recorder
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed
from gearwright.core.result import Result
from gearwright.core.terms import NO_TERMS, Terms
from gearwright.core.thing import Thing
from gearwright.core.wording import plain
from gearwright.dice.live import ChoiceWanted
from gearwright.dice.sources import DiceSource
from gearwright.engine import Calculation, DiceRule, roll_rule
from gearwright.engine.dice_rule import refuse_spare_choices


def roll_and_log(
    recorder: Recorder,
    prepared: Prepared,
    source: DiceSource,
    choices: Sequence[int],
    *,
    ask: bool,
    note: str,
    amends: int | None = None,
    terms: Terms = NO_TERMS,
) -> Event | Result:
    """Pay for a rule, play it, apply its effects and log it. `terms` join those that are set.

    A calculation with no effects is not logged.
    """
    draft, rule, project = prepared.draft, prepared.rule, prepared.project
    prepared.require()
    if amends and draft.is_secret and recorder.store.told_as(amends):
        raise NotAllowed("Players have seen this roll, so it cannot use anything secret.")
    whole = terms_of(prepared, terms)
    require_one_roll(prepared, whole)
    bill = pay(draft, whole, recorder.players)
    # What was paid with may be gone today, which must be known before a die falls.
    _changed_today(draft)
    if isinstance(rule, DiceRule):
        result = _rolled(prepared, rule, source, choices, ask=ask)
        # An amendment inherits the choices of a roll that may have had more of them.
        if not amends:
            _check_choices(draft, result, choices)
    elif isinstance(rule, Calculation):
        if given := "seed" if source.seed is not None else "choices" if choices else "":
            raise BadInput(f"{rule.title} has no dice, so leave out `{given}`.", given)
        result = rule.result()
        source.rewind()
        source.finish()
    _settle(prepared, result, bill, terms, fresh=source.fresh)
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
        terms=terms.stored(),
        drawn=result.drawn,
        seed=source.seed,
        overrides=draft.world.overrides if isinstance(draft.world, Earlier) else None,
    )
    _tell_other_rules(recorder, draft)
    kind: EventKind = "amend" if amends else "work" if project else "roll"
    known = replace(rule.public(result), dice_origin=result.dice_origin)
    subject = project.name if project else None
    return recorder.log(
        draft,
        kind,
        result,
        known,
        subject=subject,
        note=note,
        rolled=rolled,
        target=amends,
        shown=whole.show_payment,
    )


def _rolled(
    prepared: Prepared, rule: DiceRule, source: DiceSource, choices: Sequence[int], *, ask: bool
) -> Result:
    turns = 1 if prepared.project else None
    try:
        return roll_rule(rule, source, choices, ask=ask, turns=turns)
    except BadInput as refusal:
        mischosen = not isinstance(refusal, ChoiceWanted) and refusal.problems[0].field == "choices"
        if not (mischosen and source.fresh):
            raise
    # To refuse now would let a player roll again, unlogged, until the dice suit.
    prepared.draft.tell("What was chosen is not among the options, so the usual choice was made.")
    return roll_rule(rule, source, turns=turns)


def _check_choices(draft: Draft, result: Result, choices: Sequence[int]) -> None:
    try:
        refuse_spare_choices(choices, len(result.choices))
    except BadInput:
        if result.dice_origin != "generated":
            raise
        draft.tell("More choices were given than the roll had, so the rest were not used.")


def _settle(prepared: Prepared, result: Result, bill: Bill, typed: Terms, *, fresh: bool) -> None:
    """Apply a result. If that is refused, dice that cannot be had again are logged all the same."""
    draft = prepared.draft
    before = dict(draft.changed), list(draft.created), list(draft.effects)
    try:
        prepared.settle(result)
        collect(prepared, bill, typed, result)
        draft.changed = _changed_today(draft)
    except (BadInput, NotAllowed) as refusal:
        if not fresh:
            raise
        draft.changed, draft.created, draft.effects = before
        draft.changed = _changed_today(draft)
        said = "The dice stand, but nothing was changed."
        draft.tell(f"{said} {plain(refusal.in_words)}", secret=True, instead=said)


def _changed_today(draft: Draft) -> dict[str, Thing[Any]]:
    """An amendment is played in the past, and its effects are made to things as they are now."""
    world = draft.world
    return world.brought_forward(draft.changed) if isinstance(world, Earlier) else draft.changed


def _tell_other_rules(recorder: Recorder, draft: Draft) -> None:
    usual = recorder.world.draft().book
    if other := [f"{n}={v}" for n, v in draft.book.rulings.items() if v != usual.rulings[n]]:
        draft.tell(f"Played under the ruling {', '.join(other)}.")
    if draft.book.tables is not usual.tables and draft.book.tables != usual.tables:
        draft.tell("Played under other house rules than the campaign's.")
