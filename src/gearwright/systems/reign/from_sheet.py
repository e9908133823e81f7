"""A pool from a sheet: a stat and a skill, with the skill's special die."""

from collections.abc import Sequence

from gearwright.core.inputs import Raw
from gearwright.core.record import Thing
from gearwright.core.wording import spoken
from gearwright.systems.reign.pool import Rating
from gearwright.systems.reign.sheet import KNOWLEDGE, MECHANICS, TRAPMAKER, Sheet, stat_label


def pool_of(sheet: Sheet, stats: Sequence[str], typed: Raw) -> Raw:
    """A typed pool replaces the sheet's, and a typed special die replaces the skill's."""
    if "pool" in typed:
        return {}
    ratings = {stat: sheet.rating(stat) or Rating(0) for stat in stats}
    special = max(ratings.values(), key=lambda rating: (rating.master, rating.expert))
    overruled = typed.get("master_die") or typed.get("expert_die")
    return ({} if overruled else special.inputs) | {
        "pool": sum(rating.dice for rating in ratings.values()),
        "stats": [{"name": spoken(stat), "amount": r.dice} for stat, r in ratings.items()],
    }


def clockworker(who: Thing[Sheet], typed: Raw) -> Raw:
    """A build's inputs from a sheet. Trapmaker stands in if it is asked for, or is all there is."""
    sheet = who.record
    alone = sheet.trained(TRAPMAKER) and not sheet.trained(MECHANICS) and "pool" not in typed
    trapmaker = bool(typed.get("trapmaker")) or alone
    stats = (KNOWLEDGE, TRAPMAKER if trapmaker else MECHANICS)
    lacks = [
        f"{who.name} has no {stat_label(stat)}. Add it to the sheet, like {stat}=3."
        for stat in stats
        if not sheet.trained(stat) and "pool" not in typed
    ]
    inputs = pool_of(sheet, stats, typed) | {"trapmaker": trapmaker, "lacks": lacks}
    return inputs | sheet.only("trapmaker_limit", "no_materials")
