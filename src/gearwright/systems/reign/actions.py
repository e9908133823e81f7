"""Each rule in a campaign: its inputs from the sheet, and the effects of its result."""

from typing import Annotated, Any, ClassVar

from gearwright.core import limits
from gearwright.core.action import Action
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, GameMasterNeeded, NotFound
from gearwright.core.fields import InputField
from gearwright.core.inputs import Raw
from gearwright.core.marks import Authority, Names, ProjectName, about
from gearwright.core.names import Name, unknown
from gearwright.core.near_miss import NewDesign, check_new_design
from gearwright.core.offer import Offer
from gearwright.core.record import Thing, split_list
from gearwright.core.result import Result
from gearwright.core.rule import Rule
from gearwright.engine import NEVER
from gearwright.systems.reign.building import Build
from gearwright.systems.reign.checks import Check
from gearwright.systems.reign.designing import Design, Options, wealth
from gearwright.systems.reign.from_sheet import clockworker, expert_die_authority, pool_of
from gearwright.systems.reign.project import STANDING, BuildProject, finish, rolled
from gearwright.systems.reign.sheet import Sheet, stat_key
from gearwright.systems.reign.things import Device, SavedDesign

_PLAN = (*Options.model_fields, "complexity")


class CheckAction(Action[Check]):
    rule: ClassVar[type[Rule]] = Check

    using: Annotated[
        Name | None, about("The stat and the skill, like knowledge,mechanics."), Authority.CHOICE
    ] = None
    device: Annotated[
        Name | None,
        about("The device to beat: its height is the Difficulty."),
        Names(Device.kind),
        Authority.CHOICE,
    ] = None

    def authority(self, draft: Draft, field: InputField, value: Any) -> Authority:
        """A pool is one stat and one skill."""
        stats = [stat_key(name) for name in split_list((self.using or "").replace("+", ","))]
        if field.name == "using" and len(stats) > 2:
            return Authority.GAME_MASTER
        return expert_die_authority(draft, field, stats)

    def changes_campaign(self, draft: Draft, typed: Raw) -> bool:
        return False

    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        inputs: Raw = {}
        if self.device:
            inputs["difficulty"] = draft.find(Device, self.device, "device").record.height
        if "pool" in typed or not (self.using or draft.by):
            return inputs
        who = draft.actor(Sheet)
        stats = [stat_key(name) for name in split_list((self.using or "").replace("+", ","))]
        if not stats:
            raise BadInput(f"Say what {who.name} is using, like knowledge,mechanics.", "using")
        held, where = who.record.stats, f"stat on {who.name}'s sheet called"
        if missing := [unknown(stat, held, where) for stat in stats if stat not in held]:
            raise NotFound(missing, "using")
        return inputs | pool_of(who.record, stats, typed)


class DesignAction(Action[Design]):
    rule: ClassVar[type[Rule]] = Design

    design: Annotated[
        Name | None,
        about("A saved design to start from."),
        Names(SavedDesign.kind),
        Authority.CHOICE,
    ] = None
    save: Annotated[Name | None, about("Save the design under this name.")] = None

    def changes_campaign(self, draft: Draft, typed: Raw) -> bool:
        return self.save is not None

    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        return draft.find(SavedDesign, self.design, "design").record.options if self.design else {}

    def settle(self, draft: Draft, rule: Design, result: Result) -> None:
        if self.save:
            name = draft.free_name(SavedDesign.kind, self.save)
            saved = draft.create(name, SavedDesign(**rule.options), draft.by)
            draft.tell(f"New design: {saved.name}, never tried.")


class BuildAction(Action[Build]):
    rule: ClassVar[type[Rule]] = Build
    starts: ClassVar[bool] = True
    repeatable: ClassVar[bool] = True

    design: Annotated[
        Name | None,
        about("The saved design to build. A new name saves the options given."),
        Names(SavedDesign.kind),
        Authority.CHOICE,
    ] = None
    kept_as: ProjectName = None
    new: NewDesign = False
    beyond_wealth: Annotated[bool, about("Allow a cost above the Wealth on the sheet.")] = False

    def crafts(self, draft: Draft, rule: Build) -> tuple[Thing[SavedDesign] | None, int]:
        return draft.lookup(SavedDesign, self.design or ""), 1

    def again(self, draft: Draft, rule: str, typed: Raw) -> Offer:
        """How well the builder knows a saved design is the sheet's to say by now."""
        spent = ("progress", "snags", "height", *(("familiarity",) if self.design else ()))
        return Offer("Build again", rule, {n: v for n, v in typed.items() if n not in spent})

    def require(self, draft: Draft, rule: Build) -> None:
        own = draft.actor(Sheet).record.rating("wealth") if draft.by else None
        if own is None or self.beyond_wealth or draft.approved:
            return
        tables = draft.book.tables
        cost = wealth(tables, rule.job.complexity)
        if own.dice < (max(tables.wealth) + 1 if cost is None else cost):
            price = f"more than Wealth {max(tables.wealth)}" if cost is None else f"Wealth {cost}"
            raise GameMasterNeeded(
                f"It costs {price}, and {draft.actor(Sheet).name} has Wealth {own.dice}. The game "
                "master can allow it with `beyond_wealth`.",
                "beyond_wealth",
            )

    def authority(self, draft: Draft, field: InputField, value: Any) -> Authority:
        return expert_die_authority(draft, field)

    def inputs(self, draft: Draft, typed: Raw) -> Raw:
        planned = {name: typed[name] for name in _PLAN if typed.get(name) is not None}
        inputs: Raw = {"familiarity": "first"}
        if self.design and (draft.lookup(SavedDesign, self.design) or not planned):
            saved = draft.find(SavedDesign, self.design, "design").record
            wanted = SavedDesign.entered(planned, draft, saved)
            inputs |= wanted.plan | {"description": wanted.description}
            if draft.by and (design := self._saved(draft, wanted)[1]):
                inputs["familiarity"] = draft.actor(Sheet).record.familiarity(design)
        elif self.design and not self.new:
            check_new_design(draft, SavedDesign.kind, self.design, "design")
        elif draft.by and not planned:
            raise BadInput("Say what is built: a design, a complexity, or options.", "design")
        if draft.by is None:
            return inputs | typed
        return inputs | clockworker(draft.actor(Sheet), typed)

    def _saved(self, draft: Draft, wanted: SavedDesign) -> tuple[str, Thing[SavedDesign] | None]:
        """The name that a design goes by, and the design if it is saved. A variant has its own."""
        name = self.design or ""
        design = draft.lookup(SavedDesign, name)
        if design and design.record.signature != wanted.signature:
            name = f"{design.name} ({wanted.signature or 'basic'})"[: limits.NAME].strip()
            design = draft.lookup(SavedDesign, name)
        return name, design if design and design.record.signature == wanted.signature else None

    def _design(self, draft: Draft, rule: Build) -> Thing[SavedDesign] | None:
        if self.design is None:
            draft.tell("No design was named, so this build will not count as practice.")
            return None
        plan = rule.options or {"complexity": rule.complexity}
        wanted = SavedDesign(**plan, description=rule.description)
        name, design = self._saved(draft, wanted)
        if design is None:
            design = draft.create(draft.free_name(SavedDesign.kind, name), wanted, draft.by)
            draft.tell(f"New design: {design.name}.")
        return design

    def start(self, draft: Draft, rule: Build, typed: Raw) -> BuildProject:
        self.require(draft, rule)
        maker, design = draft.actor(Sheet).record, self._design(draft, rule)
        return BuildProject(
            **rule.options,
            **{name: getattr(rule, name) for name in STANDING if name in typed},
            **rule.model_dump(
                include={"familiarity", "description", "progress", "snags", "height"}
            ),
            complexity=rule.job.complexity,
            modifiers=rule.modifiers,
            design=design.id if design else None,
            stays_first=bool(design and maker.familiarity(design) != "first"),
        )

    def settle(self, draft: Draft, rule: Build, result: Result) -> None:
        assert isinstance(result, Build.OwnResult)
        if draft.by is None or result.outcome == NEVER:
            return
        maker = draft.actor(Sheet)
        # What differs from the sheet was typed, and holds for the days that are left.
        usual = clockworker(maker, {"trapmaker": rule.trapmaker})
        typed = {n: getattr(rule, n) for n in STANDING if getattr(rule, n) != usual.get(n)}
        if not rule.stats:
            typed |= rule.model_dump(include={"pool", "master_die", "expert_die"})
        build = self.start(draft, rule, typed | {"trapmaker": rule.trapmaker})
        build = build.replace(**rolled(result))
        name = self.kept_as or draft.name_of(build.design) or "Clockwork"
        if result.succeeded:
            finish(draft, name, build, maker, result.devices)
        else:
            draft.keep_project(name, build)
