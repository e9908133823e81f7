"""A crafter's and an assistant's numbers, read from their sheets."""

from gearwright.core.errors import NotAllowed, NotFound
from gearwright.core.inputs import Raw
from gearwright.core.names import key
from gearwright.core.record import Thing
from gearwright.core.scene import Scene
from gearwright.systems.nwod.sheet import Sheet


def _attributes(scene: Scene, sheet: Sheet) -> list[Raw]:
    rolled = dict.fromkeys(key(tier.attribute) for tier in scene.book.tables.tiers.values())
    return [{"name": name, "amount": sheet.stats[name]} for name in rolled if name in sheet.stats]


def crafter_inputs(scene: Scene, sheet: Sheet, speciality: str | None, science: str | None) -> Raw:
    """What a sheet says of its character, for work that calls for those specialities."""
    held = sheet.speciality(["crafts"], speciality)
    return {
        "attributes": _attributes(scene, sheet),
        "crafts": sheet.stats.get("crafts", 0),
        "science": sheet.stats.get("science", 0),
        "resolve": sheet.stats.get("resolve") or None,
        "no_speciality": held is None,
        "no_science_speciality": sheet.speciality(["science"], science) is None,
        "speciality_held": held,
        "willpower_left": sheet.willpower,
    }


def assistant_named(scene: Scene, name: str) -> Thing[Sheet]:
    try:
        return scene.find(Sheet, name, "assistants")
    except NotFound as error:
        mend = "Name one assistant at a time. One without a sheet needs a pool, like Otto=5."
        raise NotFound(f"{error} {mend}", "assistants") from None


def assistant_inputs(scene: Scene, who: Thing[Sheet], speciality: str | None) -> Raw:
    """A character rolls what the crafter rolls, from their own dots."""
    sheet = who.record
    skilled = sheet.speciality(["crafts"], speciality) is not None
    pool = sheet.stats.get("crafts", 0) + skilled * scene.book.tables.speciality_dice
    attributes = _attributes(scene, sheet)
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


def spend_willpower(scene: Scene, points: int) -> None:
    if not points or scene.by is None:
        return
    who = scene.actor(Sheet)
    spends = f"{who.name} spends {points} Willpower"
    if who.record.willpower is None:
        scene.tell(f"{spends}.")
        return
    left = max(0, who.record.willpower - points)
    scene.update(who, willpower=left)
    # What is left would tell of points spent on secret work.
    scene.tell(f"{spends}, and has {left} left.", secret=True, instead=f"{spends}.")
