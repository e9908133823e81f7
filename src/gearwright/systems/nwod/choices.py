"""What a crafter can choose: when to spend Willpower, who assists, and which component is next."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gearwright.core.choices import Boost, Change, Choices
from gearwright.core.draft import Draft
from gearwright.core.inputs import Raw
from gearwright.core.names import key
from gearwright.core.wording import listed
from gearwright.systems.nwod.crafter import MOST_PLANNED, Crafter
from gearwright.systems.nwod.from_sheet import assistant_inputs
from gearwright.systems.nwod.sheet import Sheet
from gearwright.systems.nwod.typed import MOST_ASSISTANTS, Assistant, dots_in


def crafters_choices(
    draft: Draft, rule: Crafter, usual: Sequence[str], busy: Sequence[str | None]
) -> Choices:
    """For `draft.by`. `usual` are the project's assistants as typed, and `busy` its crafters."""
    own = replace(rule.choices(), boosts=(), part_option="component" * (len(rule.jobs) > 1))
    if draft.actor(Sheet).id not in busy:
        return own
    boosts = []
    points = rule.willpower if rule.willpower_left is None else rule.willpower_left
    if points := min(points, MOST_PLANNED):
        # A project that plans to spend Willpower does so unless it is told not to.
        used, unused = (
            ({}, {"keep_willpower": True}) if rule.willpower else ({"willpower": True}, {})
        )
        boosts.append(replace(rule.willpower_boost(points), used=used, unused=unused))
    if helpers := list(_helpers(draft, rule, busy))[: MOST_ASSISTANTS - len(rule.assistants)]:
        # An assistant with a die to roll can only add dice, so some of them never beat all.
        names = [one["name"] for one in helpers]
        crew = (Change("assistants", "append", helpers),)
        boosts.append(
            Boost(f"help from {listed(names)}", crew, None, {"assistants": [*usual, *names]})
        )
    return replace(own, boosts=tuple(boosts))


def _helpers(draft: Draft, rule: Crafter, busy: Sequence[str | None]) -> Iterator[Raw]:
    """The rest of the party, if they could assist with more than a chance die."""
    assisting = {key(one.name) for one in rule.assistants if one.name}
    attributes = {job.tier.attribute for job in rule.jobs}
    for who in draft.world.every(Sheet.kind):
        if not (who.secret or who.id in busy or key(who.name) in assisting):
            inputs = assistant_inputs(draft, who, rule.speciality)
            one = Assistant(**inputs)
            if all(dots_in(one.attributes, name) and one.dice(name) > 0 for name in attributes):
                yield inputs
