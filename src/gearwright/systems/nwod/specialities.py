"""Which of a sheet's specialities fits the work, where none was named."""

from collections.abc import Sequence

from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput
from gearwright.core.names import match_loosely
from gearwright.core.wording import listed, spoken
from gearwright.systems.nwod.crafter import Crafter
from gearwright.systems.nwod.sheet import Sheet


def fitting(draft: Draft, rule: Crafter, examples: Sequence[str]) -> dict[str, str]:
    """The inputs that name them. `examples` are names that the catalogue may give a craft."""
    catalogue = draft.book.tables.catalogue
    found = filter(None, (match_loosely(name, catalogue) for name in examples))
    crafts = {catalogue[name].craft: name for name in found if catalogue[name].craft}
    named = {}
    if not (rule.speciality or rule.no_speciality):
        named["speciality"] = _only_one(draft, "crafts", crafts, "speciality")
    science = any(job.tier.science_speciality for job in rule.jobs)
    if science and not (rule.science_speciality or rule.no_science_speciality):
        named["science_speciality"] = _only_one(draft, "science", {}, "science_speciality")
    return {field: name for field, name in named.items() if name}


def _only_one(draft: Draft, skill: str, crafts: dict[str, str], field: str) -> str | None:
    """Only the game master can judge what fits, so any doubt is put to them."""
    who = draft.actor(Sheet)
    held = who.record.specialities.get(skill, ())
    if not held:
        return None
    if len(crafts) == 1 and (same := match_loosely(next(iter(crafts)), held)):
        return same
    if len(held) == 1 and not crafts:
        draft.tell(f"{held[0]}, {who.name}'s only {spoken(skill)} speciality, was taken to fit.")
        return held[0]
    calls = "".join(f"{example} calls for {craft}. " for craft, example in crafts.items())
    raise BadInput(
        f"{calls}{who.name} has {listed(held)}. Name the {spoken(skill)} speciality that fits "
        f"this work, as {field}.",
        field,
    )
