"""The effects of a project's result: an item, salvage, and a design to build again."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from gearwright.core import limits
from gearwright.core.action import Project
from gearwright.core.draft import Draft
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.marks import Mark, about
from gearwright.core.names import Name, Note
from gearwright.core.record import Thing
from gearwright.systems.nwod.crafter import Conditions
from gearwright.systems.nwod.game import CONDITIONS, SUCCESSES, Consequence
from gearwright.systems.nwod.piece import Stage
from gearwright.systems.nwod.sheet import Sheet
from gearwright.systems.nwod.things import SALVAGE, Design, Item
from gearwright.systems.nwod.typed import tier_title

_MATERIALS = {
    "salvageable": "can be salvaged for parts",
    "partly_salvageable": "can partly be salvaged",
    "ruined": "are ruined",
    "lost": "are lost",
}


class Aftermath(Consequence):
    """A stored copy of a result's consequence, so that a later house rule cannot change it."""

    outcome: str


class Left(Inputs):
    """The id of the salvage or design that a result left, and any values of it that it replaced."""

    thing: str | None = None
    before: Raw = Field(default_factory=dict)


class Outcomes(Project, Conditions):
    """The part of a project that its results depend on or change."""

    item: Annotated[Name | None, about("What it makes, if not the project's name.")] = None
    detail: Annotated[Note, about("The mishap, unforeseen effect or mastercraft bonus.")] = ""
    aftermath: Annotated[dict[str, Aftermath], Mark.INTERNAL] = Field(default_factory=dict)
    # Kept so that a changed result can take back what the earlier one left.
    left: Annotated[dict[str, Left], Mark.INTERNAL] = Field(default_factory=dict)
    # The id of the item that it made.
    made: Annotated[str | None, Mark.INTERNAL] = None

    @property
    def stages(self) -> Mapping[str, Stage]:
        raise NotImplementedError


def salvage_key(part: str) -> str:
    return f"salvage {part}".strip()


def conclude(draft: Draft, project: Thing[Any], work: Outcomes) -> Raw:
    """Act on each result that is new or changed, once. Gives the project's values that change."""
    name, aftermath = work.item or project.name, {}
    for part, stage in work.stages.items():
        if stage.outcome is None:
            continue
        known = work.aftermath.get(part)
        if known is None or known.outcome != stage.outcome:
            consequence = stage.rules(draft.book.tables).consequence(stage.outcome)
            known = Aftermath(**dict(consequence), outcome=stage.outcome)
            if known.materials in _MATERIALS:
                draft.tell(f"The materials for {part or name} {_MATERIALS[known.materials]}.")
            if known.detail:
                draft.tell(f"The {known.detail} is the Storyteller's to describe.")
        aftermath[part] = known
    if aftermath == work.aftermath:
        return {}
    left = dict(work.left)
    before, now = (_due(draft, name, work, results) for results in (work.aftermath, aftermath))
    for slot in (slot for slot in before if slot not in now):
        left[slot] = _take_back(draft, left.get(slot) or _by_name(draft, project, *before[slot]))
    for slot in (slot for slot in now if slot not in before):
        left[slot] = _leave(draft, project, left.get(slot, Left()), *now[slot])
    conditions = [one.item for one in aftermath.values() if one.item]
    complete = len(conditions) == len(work.stages)
    condition = min(conditions, key=CONDITIONS.index) if complete else None
    return {"aftermath": aftermath, "left": left, "made": _keep(draft, project, work, condition)}


def _due(
    draft: Draft, name: str, work: Outcomes, results: Mapping[str, Aftermath]
) -> dict[str, tuple[str, Item | Design]]:
    """The salvage and the designs that these results leave, each with its name."""
    due: dict[str, tuple[str, Item | Design]] = {}
    tiers = {part: stage.rules(draft.book.tables).becomes for part, stage in work.stages.items()}
    built = [part for part, after in results.items() if after.outcome in SUCCESSES]
    for part, after in results.items():
        if after.materials.endswith("salvageable"):
            due[salvage_key(part)] = f"Salvage from {part or name}", Item(condition=SALVAGE)
        if part in built and (becomes := tiers[part]):
            piece = work.stages[part].model_dump(include={"complexity", "size"})
            design = Design(tier=becomes, speciality=work.speciality, **piece)
            due[f"design {part}".strip()] = part or name, design
    tier = next(filter(None, tiers.values()), None)
    if tier and "" not in tiers and len(built) == len(tiers):
        components = {
            part: stage.model_copy(update={"tier": tiers[part] or stage.tier}).in_words
            for part, stage in work.stages.items()
        }
        due["design"] = name, Design(tier=tier, components=components, speciality=work.speciality)
    return due


def _leave(draft: Draft, project: Thing[Any], left: Left, name: str, record: Item | Design) -> Left:
    if earlier := draft.peek(left.thing):
        draft.put(replace(earlier, retired=False))
        draft.tell(f"The {record.kind} {earlier.name} is back in play.")
        return left
    if isinstance(record, Design):
        return _learn(draft, name, record)
    heap = draft.create(draft.free_name(Item.kind, name), record, draft.get(Sheet, project.owner))
    draft.tell(f"New item: {heap.name}.")
    return Left(thing=heap.id)


def _take_back(draft: Draft, left: Left) -> Left:
    thing = draft.peek(left.thing)
    if thing and left.before:
        draft.update(thing, **left.before)
        draft.tell(f"The design {thing.name} is as it was before.")
        return Left()
    if thing and not thing.retired:
        draft.put(replace(thing, retired=True))
        draft.tell(f"The {thing.record.kind} {thing.name} is now out of play.")
    return left


def _by_name(draft: Draft, project: Thing[Any], name: str, record: Item | Design) -> Left:
    """What a result left, in a project of format 1, which does not record it."""
    thing = draft.world.named(record.kind, name[: limits.NAME])
    ours = thing and int(thing.id) > int(project.id) and thing.record == record
    return Left(thing=thing.id if thing and ours else None)


def _learn(draft: Draft, name: str, design: Design) -> Left:
    """Keep a design. One that was only an idea until now moves to its new tier."""
    known = draft.world.named(Design.kind, name[: limits.NAME])
    same = (
        known is not None
        and not known.retired
        and known.secret <= draft.is_secret
        and (known.record.complexity, known.record.size) == (design.complexity, design.size)
        and known.record.components.keys() == design.components.keys()
    )
    if known and same:
        if (known.record.tier, known.record.components) == (design.tier, design.components):
            return Left()
        before = known.record.only("tier", "components")
        thing = draft.update(known, tier=design.tier, components=design.components)
    else:
        before, thing = {}, draft.create(draft.free_name(Design.kind, name), design)
    draft.tell(f"From now on {thing.name} can be built as a {tier_title(design.tier)}.")
    return Left(thing=thing.id, before=before)


def _keep(draft: Draft, project: Thing[Any], work: Outcomes, condition: str | None) -> str | None:
    """The item that the project has made. A changed result changes it, and makes no second."""
    if made := draft.get(Item, work.made):
        record = made.record.replace(condition=condition or made.record.condition)
        if (record, condition is None) != (made.record, made.retired):
            draft.put(replace(made, record=record, retired=condition is None))
            draft.tell(f"{made.name} is now {condition or 'out of play'}.")
        return made.id
    if condition is None:
        return None
    quantity = work.stages[""].quantity if "" in work.stages else 1
    item = Item(condition=condition, quantity=quantity, project=project.id)
    name = draft.free_name(Item.kind, work.item or project.name)
    draft.tell(f"New item: {name} ({item.in_words}).")
    return draft.create(name, item, draft.get(Sheet, project.owner)).id
