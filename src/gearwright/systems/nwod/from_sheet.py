"""A crafter's and an assistant's numbers, read from their sheets."""

from gearwright.core.draft import Draft
from gearwright.core.errors import NotAllowed, NotFound
from gearwright.core.inputs import Raw
from gearwright.core.names import key
from gearwright.core.record import Thing
from gearwright.systems.nwod.sheet import Sheet


def _attributes(draft: Draft, sheet: Sheet) -> list[Raw]:
    rolled = dict.fromkeys(key(tier.attribute) for tier in draft.book.tables.tiers.values())
    return [{"name": name, "amount": sheet.stats[name]} for name in rolled if name in sheet.stats]


def crafter_inputs(draft: Draft, sheet: Sheet, speciality: str | None, science: str | None) -> Raw:
    """What a sheet says of its character, for work that calls for those specialities."""
    held = sheet.speciality(["crafts"], speciality)
    return {
        "attributes": _attributes(draft, sheet),
        "crafts": sheet.stats.get("crafts", 0),
        "science": sheet.stats.get("science", 0),
        "resolve": sheet.stats.get("resolve") or None,
        "no_speciality": held is None,
        "no_science_speciality": sheet.speciality(["science"], science) is None,
        "speciality_held": held,
        "willpower_left": sheet.willpower,
    }


def assistant_named(draft: Draft, name: str) -> Thing[Sheet]:
    try:
        return draft.find(Sheet, name, "assistants")
    except NotFound as error:
        fix = "Name one assistant at a time. One without a sheet needs a pool, like Otto=5."
        raise NotFound(f"{error} {fix}", "assistants") from None


def assistant_inputs(draft: Draft, who: Thing[Sheet], speciality: str | None) -> Raw:
    """A character rolls what the crafter rolls, from their own dots."""
    sheet = who.record
    tables, dots = draft.book.tables, sheet.stats.get("crafts", 0)
    fits = bool(speciality and sheet.speciality(["crafts"], speciality))
    pool = dots + tables.unskilled_dice("Crafts", dots) + fits * tables.speciality_dice
    attributes = _attributes(draft, sheet)
    return {"name": who.name, "pool": pool, "character": True, "attributes": attributes}


def check_helpers(helpers: list[Thing[Sheet]], crafter: Thing[Sheet] | None) -> None:
    faults, seen = [], set()
    for helper in helpers:
        if crafter and helper.id == crafter.id:
            faults.append(f"{helper.name} does the work, and cannot assist as well.")
        elif helper.id in seen:
            faults.append(f"{helper.name} can assist only once. Name each assistant once.")
        seen.add(helper.id)
    if faults:
        raise NotAllowed(faults, "assistants")


def spend_willpower(draft: Draft, points: int) -> None:
    if not points or draft.by is None:
        return
    who = draft.actor(Sheet)
    spends = f"{who.name} spends {points} Willpower"
    if who.record.willpower is None:
        draft.tell(f"{spends}.")
        return
    left = max(0, who.record.willpower - points)
    draft.update(who, willpower=left)
    # What is left would tell of points spent on secret work.
    draft.tell(f"{spends}, and has {left} left.", secret=True, instead=f"{spends}.")
