"""A pool from a sheet: a stat and a skill, with the skill's special die."""

from collections.abc import Sequence

from gearwright.core.draft import Draft
from gearwright.core.fields import InputField
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.marks import Authority
from gearwright.core.record import Thing
from gearwright.core.wording import spoken
from gearwright.systems.reign.days import Familiarity
from gearwright.systems.reign.pool import ExpertDie, Rating
from gearwright.systems.reign.sheet import KNOWLEDGE, MECHANICS, TRAPMAKER, Sheet, stat_label


class Asked(Inputs):
    """Those of the typed inputs that decide what is read from the sheet."""

    master_die: bool = False
    expert_die: ExpertDie = None
    familiarity: Familiarity = "first"
    trapmaker: bool = False
    no_materials: bool = False

    @classmethod
    def among(cls, typed: Raw) -> "Asked":
        return cls(**{name: typed[name] for name in cls.model_fields if name in typed})


def pool_of(sheet: Sheet, stats: Sequence[str], typed: Raw) -> Raw:
    """A typed pool replaces the sheet's, and a typed special die replaces the skill's."""
    if "pool" in typed:
        return {}
    asked, ratings = Asked.among(typed), {stat: sheet.rating(stat) or Rating(0) for stat in stats}
    special = max(ratings.values(), key=lambda rating: (rating.master, rating.expert))
    return ({} if asked.master_die or asked.expert_die else special.inputs) | {
        "pool": sum(rating.dice for rating in ratings.values()),
        "stats": [{"name": spoken(stat), "amount": r.dice} for stat, r in ratings.items()],
    }


def clockworker(who: Thing[Sheet], typed: Raw) -> Raw:
    """What was typed, over what the sheet gives a build. Typing never lifts a requirement.

    Trapmaker stands in for Mechanics if it is asked for, or is all that the sheet has.
    """
    sheet, asked = who.record, Asked.among(typed)
    trapmaker = asked.trapmaker or (sheet.trained(TRAPMAKER) and not sheet.trained(MECHANICS))
    stats = (KNOWLEDGE, TRAPMAKER if trapmaker else MECHANICS)
    lacks = [
        f"{who.name} has no {stat_label(stat)}. Add it to the sheet."
        for stat in stats
        if not sheet.trained(stat) and "pool" not in typed
    ]
    return {
        **pool_of(sheet, stats, typed),
        **typed,
        "trapmaker": trapmaker,
        "trapmaker_limit": typed.get("trapmaker_limit", sheet.trapmaker_limit),
        "no_materials": asked.no_materials or sheet.no_materials,
        "lacks": lacks,
    }


def expert_die_authority(
    draft: Draft, field: InputField, stats: Sequence[str] = (MECHANICS, TRAPMAKER)
) -> Authority:
    """A player sets the face of an Expert Die that their skill has, but cannot add one."""
    ratings = map(draft.actor(Sheet).record.rating, stats)
    held = field.name == "expert_die" and any(rating and rating.expert for rating in ratings)
    return Authority.CHOICE if held else field.authority
