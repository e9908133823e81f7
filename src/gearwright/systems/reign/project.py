"""A build in a campaign, rolled a day at a time, and the device that it makes."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar, Self

from gearwright.core import limits
from gearwright.core.action import Project, ProjectTurn, Standing, WorkLeft
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField
from gearwright.core.inputs import Raw
from gearwright.core.marks import Authority, Mark, about
from gearwright.core.modifier import Modifiers
from gearwright.core.offer import Offer
from gearwright.core.record import Description, Thing
from gearwright.core.result import Result, Section
from gearwright.core.wording import counted, spoken, timed
from gearwright.engine import NEVER
from gearwright.systems.reign.building import (
    BUILT,
    Build,
    HeightSoFar,
    Progress,
    Snags,
    TrapmakerLimit,
    Width,
)
from gearwright.systems.reign.days import FAMILIARITY, Aim, Familiarity, words_in
from gearwright.systems.reign.from_sheet import clockworker, expert_die_authority
from gearwright.systems.reign.pool import ExpertDie, SetMaster
from gearwright.systems.reign.sheet import Sheet, learn
from gearwright.systems.reign.things import Clockwork, Device, SavedDesign, build_offers

# What was typed when the project began, and holds for each of its days.
STANDING = (
    *("pool", "master_die", "expert_die", "aim", "set_master"),
    *("trapmaker", "trapmaker_limit"),
)
_STATE = ("familiarity", "description", "progress", "snags", "width", "height")


class BuildProject(Clockwork, Project):
    form: ClassVar[str] = "build"

    familiarity: Familiarity = "first"
    progress: Progress = 0
    snags: Snags = 0
    height: HeightSoFar = None
    width: Annotated[Width, Mark.INTERNAL] = None
    pool: Annotated[int | None, about("Rolled dice, if not the sheet's.", 0, limits.POOL)] = None
    master_die: Annotated[bool, about("Add a Master Die.")] = False
    expert_die: ExpertDie = None
    modifiers: Annotated[Modifiers, about("Modifiers to every day.")] = ()
    aim: Aim = None
    set_master: SetMaster = None
    trapmaker: Annotated[bool, about("Roll Student: Trapmaker, not Mechanics.")] = False
    trapmaker_limit: TrapmakerLimit = None
    # The saved design, by its id.
    design: Annotated[str | None, Mark.INTERNAL] = None
    # Its owner knew the design already, so a first build is what was asked for.
    stays_first: Annotated[bool, Mark.INTERNAL] = False
    # The days that it took in all, once it is built.
    days: Annotated[float | None, Mark.INTERNAL] = None

    def known(self) -> Raw:
        known = super().known() | self.only(*STANDING, *_STATE, "design", "days", "stays_first")
        return known | {"modifiers": [one.known for one in self.modifiers]}

    def revealed(self) -> Self:
        return self.replace(modifiers=[one.revealed for one in self.modifiers])

    def standing(self) -> Standing:
        return Standing(self.progress, self.complexity, None if self.days is None else BUILT)

    def next_steps(self, thing: Thing[Any], draft: Draft) -> Iterator[Offer]:
        if self.days is not None:
            yield from build_offers(draft, self.design, "Build again")

    def familiarity_for(self, draft: Draft, who: Thing[Sheet] | None) -> str:
        """An open first build is a repeat once its builder has finished one of the design."""
        design = draft.peek(self.design)
        if self.familiarity != "first" or self.stays_first or self.days is not None:
            return self.familiarity
        made = who and design and who.record.familiarity(design) != "first"
        return "repeat" if made and design and self.follows(design.record, draft) else "first"

    def follows(self, design: SavedDesign, draft: Draft) -> bool:
        """Whether the design is still what is being built. It can be changed meanwhile."""
        return (design.options, design.total(draft)) == (self.options, self.complexity)

    def work_left(self, thing: Thing[Any], draft: Draft) -> Iterator[WorkLeft]:
        yield WorkLeft(rule=NextDay().rule(draft, thing))

    def overridden(self, thing: Thing[Any], draft: Draft) -> None:
        old = draft.world.get(thing.id)
        if old and old.record.familiarity != self.familiarity:
            thing = draft.update(thing, stays_first=True)
        if self.complexity is None:
            thing = draft.update(thing, complexity=self.total(draft))
        if self.days is not None:
            return
        if self.progress < self.total(draft):
            NextDay().inputs_checked(draft, thing)
        elif self.height is None:
            raise BadInput("That finishes the build, so give the device's height too.", "height")
        else:
            thing = draft.update(thing, days=self.total(draft) + self.snags)
            finish(draft, thing.name, thing.record, draft.get(Sheet, thing.owner))

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        days = self.progress + self.snags if self.days is None else self.days
        familiarity = self.familiarity_for(draft, draft.peek(thing.owner))
        rows = {
            "Design": draft.name_of(self.design),
            "Familiarity": spoken(FAMILIARITY[familiarity]),
            "Height": self.height,
            "Modifiers": ", ".join(map(str, self.modifiers)),
            "Aim": self.aim,
            "Does": self.description,
        }
        figures = self.only("snags", "height") | {"familiarity": familiarity}
        return Description(
            f"{timed(days, 'days')} spent, {counted(self.snags, 'snag')}",
            (
                Section.of("", [row for row in rows.items() if row[1]]),
                self.stat_block(draft.book.tables, self.total(draft)),
            ),
            self.figures(draft) | figures | {"days": days, "design": rows["Design"]},
        )


class NextDay(ProjectTurn):
    modifiers: Modifiers = ()
    expert_die: ExpertDie = None
    aim: Annotated[Aim, Authority.CHOICE] = None
    set_master: Annotated[SetMaster, Authority.CHOICE] = None

    def authority(self, draft: Draft, field: InputField, value: Any) -> Authority:
        return expert_die_authority(draft, field)

    def rule(self, draft: Draft, project: Thing[BuildProject]) -> Build:
        return self._build(draft, project, draft.actor(Sheet))

    def _build(self, draft: Draft, project: Thing[BuildProject], who: Thing[Sheet]) -> Build:
        record = project.record
        typed = {name: value for name, value in record.only(*STANDING).items() if value}
        typed |= {} if record.pool is None else {"pool": record.pool}
        typed |= {name: value for name, value in self if value and name != "modifiers"}
        inputs = clockworker(who, typed) | record.only(*_STATE)
        if _both_repeat(draft, project, who):
            inputs |= {"familiarity": "repeat", "height": None, "width": None}
        if who.id != project.owner and not _knows(draft, who, record):
            inputs["lacks"].append(
                f"{project.name} is a {record.familiarity} build, and {who.name} does not know the "
                "design that well. Leave it to its owner, or start a build of your own."
            )
        # The options give the stat block, unless house rules have changed their costs since.
        if record.worked_out(draft.book.tables) == record.total(draft):
            inputs |= record.options
        modifiers = (*record.modifiers, *self.modifiers)
        return draft.rule(Build, **inputs, modifiers=modifiers, complexity=record.total(draft))

    def inputs_checked(self, draft: Draft, project: Thing[BuildProject]) -> None:
        """Refuse values with which no next day could be rolled."""
        if owner := draft.peek(project.owner):
            self._build(draft, project, owner)

    def settle(self, draft: Draft, project: Thing[BuildProject], rule: Any, result: Result) -> None:
        assert isinstance(result, Build.OwnResult)
        if result.outcome == NEVER:
            return
        project = draft.update(project, **rolled(result))
        if result.succeeded:
            owner = draft.get(Sheet, project.owner) or draft.actor(Sheet)
            finish(draft, project.name, project.record, owner, result.devices)


def _both_repeat(draft: Draft, project: Thing[BuildProject], who: Thing[Sheet]) -> bool:
    """A helper who has never made the design goes on as with a first build."""
    builders = who, draft.peek(project.owner)
    return all(project.record.familiarity_for(draft, one) == "repeat" for one in builders)


def _knows(draft: Draft, who: Thing[Sheet], record: BuildProject) -> bool:
    design = draft.peek(record.design)
    return at_least(who.record.familiarity(design) if design else "first", record.familiarity)


def at_least(familiarity: str, wanted: str) -> bool:
    order = list(FAMILIARITY)
    return order.index(familiarity) >= order.index(wanted)


def rolled(result: Build.OwnResult) -> Raw:
    """A project's values after a roll."""
    values = {name: result.figures[name] for name in _STATE if name != "description"}
    return values | {"days": result.days if result.succeeded else None}


def finish(
    draft: Draft, name: str, build: BuildProject, maker: Thing[Sheet] | None, quantity: int = 1
) -> None:
    """Keep the device, and remember that its maker has now made the design."""
    height = build.height or 1
    fits = words_in(build.description) <= height
    device = Device(
        **build.options,
        complexity=build.complexity,
        description=build.description if fits else "",
        height=height,
        quantity=quantity,
        design=build.design,
    )
    name = draft.create(draft.free_name(Device.kind, name), device, maker).name
    draft.tell(f"New device: {name}{f' ({quantity} of them)' if quantity > 1 else ''}.")
    if not fits:
        draft.tell(f"{name} still needs a description of {counted(height, 'word')} or fewer.")
    design = draft.get(SavedDesign, build.design)
    if not (design and maker) or maker.record.familiarity(design) != "first":
        return
    if build.follows(design.record, draft):
        learn(draft, maker, design, "repeat")
        draft.tell(f"{maker.name} has now made {design.name}: the next takes only one roll.")
