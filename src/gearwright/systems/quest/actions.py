"""The quest's rules as a campaign plays them."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar

from gearwright.core.action import Action
from gearwright.core.errors import BadInput, NotAllowed, NotFound
from gearwright.core.inputs import Raw
from gearwright.core.marks import Names, about
from gearwright.core.names import Name, key, match, nearest, unknown
from gearwright.core.record import PROJECT, Thing
from gearwright.core.result import Result
from gearwright.core.rule import Lever, Rule
from gearwright.core.scene import Scene
from gearwright.core.wording import spoken
from gearwright.systems.quest.advancement import Advance
from gearwright.systems.quest.checks import Check, Contest
from gearwright.systems.quest.crafting import Craft, Practice, standing
from gearwright.systems.quest.from_sheet import (
    FromSheet,
    Words,
    held_stats,
    modifier,
    spend_uses,
    training,
)
from gearwright.systems.quest.inventing import Invention
from gearwright.systems.quest.project import (
    InventionProject,
    follow_progress,
    invention_pool,
    unnamed_in,
)
from gearwright.systems.quest.sheet import Sheet
from gearwright.systems.quest.things import Design, Item
from gearwright.systems.quest.traits import Trait


class CheckAction(FromSheet, Action[Any]):
    rule: ClassVar[type[Rule]] = Check

    def work(self) -> list[str]:
        return [self.rule.command]

    def own_traits(self, scene: Scene) -> dict[str, Trait]:
        return self.counting(scene, scene.by, self.work()) if scene.by else {}

    def from_campaign(self, scene: Scene, typed: Raw) -> Raw:
        if scene.by is None and not self.using:
            return {}
        return self.pool(scene.actor(Sheet), self.own_traits(scene), typed)

    def levers(self, scene: Scene, typed: Raw) -> Iterable[Lever]:
        if "pool" in typed or not self.using:
            return ()
        return training(scene, held_stats(scene.actor(Sheet), self.using))

    def settle(self, scene: Scene, rule: Any, result: Result) -> None:
        if scene.by:
            spend_uses(scene, scene.by, self.own_traits(scene))


class ContestAction(CheckAction):
    rule: ClassVar[type[Rule]] = Contest

    opponent: Annotated[Name | None, about("The character opposed."), Names(Sheet.kind)] = None
    opponent_using: Annotated[Words, about("The opponent's stats, if not the same ones.")] = ()

    def _theirs(self, scene: Scene) -> tuple[FromSheet, Thing[Sheet], dict[str, Trait]]:
        opponent = scene.find(Sheet, self.opponent or "", "opponent")
        if scene.by and scene.by.id == opponent.id:
            raise BadInput(f"{opponent.name} is on both sides. Name another opponent.", "opponent")
        options = FromSheet(using=self.opponent_using or self.using, tags=self.tags)
        return options, opponent, options.counting(scene, opponent, self.work())

    def from_campaign(self, scene: Scene, typed: Raw) -> Raw:
        inputs = super().from_campaign(scene, typed)
        if self.opponent:
            options, opponent, traits = self._theirs(scene)
            theirs = options.pool(opponent, traits, {"pool": 0} if "against" in typed else {})
            inputs |= {"against" if n == "pool" else f"against_{n}": v for n, v in theirs.items()}
        return inputs

    def inputs(self, scene: Scene, typed: Raw) -> Raw:
        inputs, more = super().inputs(scene, typed), typed.get("against_modifiers")
        if self.opponent and isinstance(more, list | tuple):
            traits = self._theirs(scene)[2].items()
            inputs["against_modifiers"] = [*(modifier(*trait) for trait in traits), *more]
        return inputs

    def settle(self, scene: Scene, rule: Any, result: Result) -> None:
        super().settle(scene, rule, result)
        if self.opponent:
            spend_uses(scene, *self._theirs(scene)[1:])


class PracticeAction(CheckAction):
    rule: ClassVar[type[Rule]] = Practice

    item: Annotated[Name | None, about("The design to craft."), Names(Design.kind)] = None

    def work(self) -> list[str]:
        return [self.rule.command, self.item or ""]

    def design(self, scene: Scene, typed: Raw) -> Thing[Design] | None:
        """The design named. An unknown one with a Difficulty typed in is new to the campaign."""
        if self.item is None:
            return None
        if scene.lookup(Design, self.item) is None:
            project = scene.world.named(PROJECT, self.item)
            if project and scene.peek(project.id) and not project.record.invented:
                raise NotAllowed(f"{project.name} is not invented yet. Finish it first.", "item")
            if "difficulty" in typed:
                return None
        return scene.find(Design, self.item, "item")

    def from_campaign(self, scene: Scene, typed: Raw) -> Raw:
        inputs = super().from_campaign(scene, typed)
        if design := self.design(scene, typed):
            inputs["difficulty"] = design.record.difficulty
            inputs["experience"] = scene.actor(Sheet).record.crafted.get(design.id, 0)
        return inputs

    def settle(self, scene: Scene, rule: Any, result: Result) -> None:
        raise BadInput("In a campaign, practice is only a forecast. Ask for its odds, or craft.")


class CraftAction(PracticeAction):
    rule: ClassVar[type[Rule]] = Craft

    def from_campaign(self, scene: Scene, typed: Raw) -> Raw:
        design = self.design(scene, typed)
        inputs = super().from_campaign(scene, typed)
        if design:
            inputs["lowered"] = design.record.lowered
            inputs["design_difficulty"] = design.record.difficulty
        return inputs

    def settle(self, scene: Scene, rule: Craft, result: Result) -> None:
        CheckAction.settle(self, scene, rule, result)
        if self.item is None:
            scene.tell("No item was named, so nothing is kept and no Experience is gained.")
            return
        design = scene.lookup(Design, self.item)
        if design is None:
            design = scene.create(self.item, Design(difficulty=rule.difficulty))
            scene.tell(f"New design: {design.name}, Difficulty {rule.difficulty}.")
            if rule.experience:
                crafter = scene.actor(Sheet)
                scene.update(crafter, crafted=crafter.record.crafted | {design.id: rule.experience})
        elif design.record.lowered:
            scene.update(design, lowered=0)
        if result.outcome != "nothing":
            self._keep(scene, design, str(result.outcome))

    @staticmethod
    def _keep(scene: Scene, design: Thing[Design], quality: str) -> None:
        crafter = scene.actor(Sheet)
        name = scene.free_name(Item.kind, design.name)
        scene.create(name, Item(quality=quality), crafter)
        scene.tell(f"New item: {name} ({spoken(quality)}).")
        before = crafter.record.crafted.get(design.id, 0)
        scene.update(crafter, crafted=crafter.record.crafted | {design.id: before + 1})
        scene.tell(f"{crafter.name} gains 1 Experience with {design.name}.")
        was, now = (standing(scene.book, design.record.difficulty, n) for n in (before, before + 1))
        if now and now != was:
            scene.tell(f"{crafter.name} reaches {spoken(now)} with {design.name}!")


class InventionAction(CheckAction):
    rule: ClassVar[type[Rule]] = Invention
    starts: ClassVar[bool] = True

    item: Annotated[Name | None, about("Its name, when it is rolled to its end at once.")] = None

    def from_campaign(self, scene: Scene, typed: Raw) -> Raw:
        if scene.by is None and not self.using:
            return {}
        return invention_pool(scene, self, self.own_traits(scene), typed)

    def start(self, scene: Scene, rule: Invention, typed: Raw) -> InventionProject:
        who = scene.actor(Sheet)
        held = who.record.traits
        return InventionProject(
            difficulty=rule.difficulty,
            tier=rule.tier,
            target=rule.total,
            progress=rule.progress,
            leftover=rule.leftover,
            lowered=rule.lowered,
            using=tuple(held_stats(who, self.using)),
            pool=typed.get("pool"),
            success_on=typed.get("success_on"),
            modifiers=typed.get("modifiers", ()),
            tags=self.tags,
            traits=tuple(match(name, held) or name for name in self.traits),
            without=tuple(match(name, held) or name for name in self.without),
            # Progress can only have come from a roll, which shows the Difficulty.
            difficulty_known=rule.progress > 0,
        )

    def settle(self, scene: Scene, rule: Invention, result: Result) -> None:
        if scene.by is None or not result.actions:
            return
        spend_uses(scene, scene.by, self.own_traits(scene), result.actions)
        # The example that it is like would give its tier away, so that is no name for it.
        name = self.item or scene.free_name(PROJECT, "Invention")
        rolled = {
            n: result.figures[n] for n in ("progress", "actions", "leftover", "boons", "penalties")
        }
        own = rule.modifiers[
            sum(not t.rolls_left(scene.turn) for t in self.own_traits(scene).values()) :
        ]
        typed = {"modifiers": own} | ({} if self.using else {"pool": rule.pool})
        record = self.start(scene, rule, typed).replace(**rolled, lowered=0, difficulty_known=True)
        record = record.replace(unnamed=unnamed_in(scene, self.own_traits(scene)))
        scene.tell(f"Kept as the project {name}.")
        follow_progress(scene, scene.create(name, record, scene.by))


class AdvanceAction(Action[Advance]):
    rule: ClassVar[type[Rule]] = Advance

    stat: Annotated[Name | None, about("The attribute or skill, read from the sheet.")] = None

    def from_campaign(self, scene: Scene, typed: Raw) -> Raw:
        if self.stat is None:
            return {}
        sheet = scene.actor(Sheet).record
        misspelled = key(self.stat) not in sheet.stats and nearest(self.stat, sheet.stats)
        if misspelled and "rank" not in typed:
            missing = unknown(self.stat, sheet.stats, "stat on the sheet called")
            raise NotFound(f"{missing} For a new skill, add --rank 0.", "stat")
        rank = sheet.stats.get(key(self.stat), 0)
        return {"rank": rank, "to": rank + 1, "earned": sheet.experience.get(key(self.stat), 0)}
