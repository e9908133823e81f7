"""The other crafters of a new machine, read from their sheets."""

from dataclasses import replace
from typing import Any

from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.lists import entries_of, split_long_entries
from gearwright.core.record import Thing
from gearwright.systems.nwod.colleague import Colleague
from gearwright.systems.nwod.component import MOST_COMPONENTS, parsed
from gearwright.systems.nwod.from_sheet import crafter_inputs
from gearwright.systems.nwod.machine import Machine
from gearwright.systems.nwod.machine_project import Share
from gearwright.systems.nwod.project import FIXABLE
from gearwright.systems.nwod.sheet import Sheet
from gearwright.systems.nwod.specialities import fitting


class _Typed(Inputs):
    crafters: tuple[Colleague, ...]


def _from_sheet(draft: Draft, who: Thing[Sheet], typed: Raw) -> Raw:
    own = crafter_inputs(
        draft, who.record, typed.get("speciality"), typed.get("science_speciality")
    )
    return (
        {n: v for n, v in own.items() if n in Colleague.model_fields} | typed | {"name": who.name}
    )


def with_colleagues(draft: Draft, inputs: Raw) -> Raw:
    """A machine's inputs, with the sheet of each character who is named as a crafter."""
    components = entries_of(inputs.get("components"), split_long_entries)
    if not isinstance(components, list) or len(components) > MOST_COMPONENTS:
        return inputs
    crafters = entries_of(inputs.get("crafters") or (), split_long_entries)
    typed: dict[str, list[Raw]] = {}
    for one in _Typed(crafters=crafters).crafters:
        who = draft.find(Sheet, one.name, "crafters")
        if draft.by and who.id == draft.by.id:
            raise BadInput(f"{who.name} is the machine's own crafter. Name others.", "crafters")
        own = _from_sheet(draft, who, one.model_dump(exclude_unset=True))
        typed.setdefault(who.id, []).append(own)
    for n, given in enumerate(components):
        values: Any = parsed(given) if isinstance(given, str) else given
        if isinstance(values, dict) and values.get("crafter"):
            who = draft.find(Sheet, str(values["crafter"]), "components")
            mine = draft.by is not None and who.id == draft.by.id
            components[n] = values | {"crafter": None if mine else who.name}
            if not mine:
                typed.setdefault(who.id, [_from_sheet(draft, who, {})])
    return inputs | {"components": components, "crafters": [o for e in typed.values() for o in e]}


def with_their_specialities(draft: Draft, rule: Machine, inputs: Raw) -> Raw:
    """The same, with the specialities that fit each of those crafters' components."""
    crafters = []
    for one, given in zip(rule.crafters, inputs["crafters"], strict=True):
        who = draft.find(Sheet, one.name)
        share = next(s for whose, s in rule.shares.items() if whose and s.crafter_name == one.name)
        shared = rule.speciality and who.record.speciality(["crafts"], rule.speciality)
        if shared and not one.speciality:
            share = share.model_copy(update={"speciality": shared})
        try:
            named = fitting(replace(draft, by=who), share, [job.name for job in share.jobs])
        except BadInput as doubt:
            text, field = doubt.problems[0]
            form = f"'{one.name}: {field.replace('_', ' ')} NAME'"
            asked = text.removesuffix(f"as {field}.")
            raise BadInput(f"{asked}in `crafters`, like {form}.", "crafters") from None
        fits = named.get("speciality", share.speciality)
        held = who.record.speciality(["crafts"], fits)
        crafters.append(given | named | {"speciality": fits, "speciality_held": held})
    return inputs | {"crafters": crafters}


def shares_of(draft: Draft, rule: Machine) -> Raw:
    """What a new project keeps of its other crafters."""
    ids, shares = {}, {}
    for one in rule.crafters:
        who = draft.find(Sheet, one.name)
        named = one.model_dump(include={"speciality", "science_speciality"})
        usual = Colleague(**_from_sheet(draft, who, named))
        differing = (name for name in FIXABLE if getattr(one, name) != getattr(usual, name))
        fixed = {name: int(getattr(one, name)) for name in differing}
        ids[one.name], shares[who.id] = who.id, Share(waited=one.waited, fixed=fixed, **named)
    crafters = {one.name: ids[one.crafter] for one in rule.components if one.crafter}
    return {"crafters": crafters, "shares": shares}
