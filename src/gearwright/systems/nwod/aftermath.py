"""The effects of a project's result: an item, salvage, and a design to build again."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from gearwright.core import limits
from gearwright.core.action import Project
from gearwright.core.draft import Draft
from gearwright.core.inputs import Raw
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


class Outcomes(Project, Conditions):
    """The part of a project that its results depend on or change."""

    item: Annotated[Name | None, about("What it makes, if not the project's name.")] = None
    detail: Annotated[Note, about("The mishap, unforeseen effect or mastercraft bonus.")] = ""
    aftermath: Annotated[dict[str, Aftermath], Mark.INTERNAL] = Field(default_factory=dict)
    # The id of the item that it made.
    made: Annotated[str | None, Mark.INTERNAL] = None

    @property
    def stages(self) -> Mapping[str, Stage]:
        raise NotImplementedError


def conclude(draft: Draft, project: Thing[Any], work: Outcomes) -> Raw:
    """Act on each result that is new, once. Gives the project's values that change."""
    name, aftermath = work.item or project.name, {}
    for part, stage in work.stages.items():
        if stage.outcome is None:
            continue
        known = work.aftermath.get(part)
        if known is None or known.outcome != stage.outcome:
            consequence = stage.rules(draft.book.tables).consequence(stage.outcome)
            known = Aftermath(**dict(consequence), outcome=stage.outcome)
            _settle(draft, project, part or name, stage, known, work.speciality)
        aftermath[part] = known
    if aftermath == work.aftermath:
        return {}
    whole = len(aftermath) == len(work.stages)
    if whole and "" not in aftermath and all(a.outcome in SUCCESSES for a in aftermath.values()):
        _learn_machine(draft, name, work)
    conditions = [one.item for one in aftermath.values() if one.item]
    complete = len(conditions) == len(work.stages)
    condition = min(conditions, key=CONDITIONS.index) if complete else None
    return {"aftermath": aftermath, "made": _keep(draft, project, work, condition)}


def _settle(
    draft: Draft,
    project: Thing[Any],
    name: str,
    stage: Stage,
    after: Aftermath,
    speciality: str | None,
) -> None:
    if after.materials in _MATERIALS:
        draft.tell(f"The materials for {name} {_MATERIALS[after.materials]}.")
    if after.materials.endswith("salvageable"):
        heap = draft.free_name(Item.kind, f"Salvage from {name}")
        draft.create(heap, Item(condition=SALVAGE), draft.get(Sheet, project.owner))
        draft.tell(f"New item: {heap}.")
    if after.detail:
        draft.tell(f"The {after.detail} is the Storyteller's to describe.")
    tier = stage.rules(draft.book.tables).becomes
    if tier and after.outcome in SUCCESSES:
        design = Design(
            tier=tier, complexity=stage.complexity, size=stage.size, speciality=speciality
        )
        _learn(draft, name, design)


def _learn_machine(draft: Draft, name: str, work: Outcomes) -> None:
    tiers = {part: stage.rules(draft.book.tables).becomes for part, stage in work.stages.items()}
    if tier := next(filter(None, tiers.values()), None):
        components = {
            part: stage.model_copy(update={"tier": tiers[part] or stage.tier}).in_words
            for part, stage in work.stages.items()
        }
        _learn(draft, name, Design(tier=tier, components=components, speciality=work.speciality))


def _learn(draft: Draft, name: str, design: Design) -> None:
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
            return
        name = draft.update(known, tier=design.tier, components=design.components).name
    else:
        name = draft.create(draft.free_name(Design.kind, name), design).name
    draft.tell(f"From now on {name} can be built as a {tier_title(design.tier)}.")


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
