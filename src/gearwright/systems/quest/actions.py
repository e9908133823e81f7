"""Each rule in a campaign: its inputs from the sheet, and the effects of its result."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar

from gearwright.core.action import Action
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed, NotFound
from gearwright.core.inputs import Raw
from gearwright.core.marks import Authority, Names, ProjectName, about
from gearwright.core.names import Name, key, match, nearest, unknown
from gearwright.core.near_miss import NewDesign, check_new_design
from gearwright.core.offer import Offer
from gearwright.core.record import PROJECT, Thing
from gearwright.core.result import Result
from gearwright.core.rule import Lever, Rule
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

    def changes_campaign(self, draft: Draft, typed: Raw) -> bool:
        return False

    def work(self) -> list[str]:
        return [self.rule.command]

    def own_traits(self, draft: Draft) -> dict[str, Trait]:
        return self.counting(draft, draft.by, self.work()) if draft.by else {}

    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        if draft.by is None and not self.using:
            return {}
        return self.pool(draft.actor(Sheet), self.own_traits(draft), typed)

    def levers(self, draft: Draft, typed: Raw) -> Iterable[Lever]:
        if "pool" in typed or not self.using:
            return ()
        return training(draft, held_stats(draft.actor(Sheet), self.using))

    def settle(self, draft: Draft, rule: Any, result: Result) -> None:
        if draft.by:
            spend_uses(draft, draft.by, self.own_traits(draft))


class ContestAction(CheckAction):
    rule: ClassVar[type[Rule]] = Contest

    opponent: Annotated[
        Name | None,
        about("Who rolls against it, with the stats on their own sheet."),
        Names(Sheet.kind),
        Authority.CHOICE,
    ] = None
    opponent_using: Annotated[Words, about("The opponent's stats, if not the same ones.")] = ()

    def changes_campaign(self, draft: Draft, typed: Raw) -> bool:
        return self.opponent is not None

    def _theirs(self, draft: Draft) -> tuple[FromSheet, Thing[Sheet], dict[str, Trait]]:
        opponent = draft.find(Sheet, self.opponent or "", "opponent")
        if draft.by and draft.by.id == opponent.id:
            raise BadInput(f"{opponent.name} is on both sides. Name another opponent.", "opponent")
        options = FromSheet(using=self.opponent_using or self.using, tags=self.tags)
        return options, opponent, options.counting(draft, opponent, self.work())

    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        inputs = super().from_campaign(draft, typed)
        if self.opponent:
            options, opponent, traits = self._theirs(draft)
            theirs = options.pool(opponent, traits, {"pool": 0} if "against" in typed else {})
            inputs |= {"against" if n == "pool" else f"against_{n}": v for n, v in theirs.items()}
        return inputs

    def inputs(self, draft: Draft, typed: Raw) -> Raw:
        inputs, more = super().inputs(draft, typed), typed.get("against_modifiers")
        if self.opponent and isinstance(more, list | tuple):
            traits = self._theirs(draft)[2].items()
            inputs["against_modifiers"] = [*(modifier(*trait) for trait in traits), *more]
        return inputs

    def settle(self, draft: Draft, rule: Any, result: Result) -> None:
        super().settle(draft, rule, result)
        if self.opponent:
            spend_uses(draft, *self._theirs(draft)[1:])


class PracticeAction(CheckAction):
    rule: ClassVar[type[Rule]] = Practice

    item: Annotated[
        Name | None,
        about("A known design, which gives the Difficulty and earns Experience."),
        Names(Design.kind),
        Authority.CHOICE,
    ] = None
    new: NewDesign = False

    def work(self) -> list[str]:
        return [self.rule.command, self.item or ""]

    def design(self, draft: Draft, typed: Raw) -> Thing[Design] | None:
        """The design named. An unknown one with a Difficulty typed in is new to the campaign."""
        if self.item is None:
            return None
        if draft.lookup(Design, self.item) is None:
            project = draft.world.named(PROJECT, self.item)
            if project and draft.peek(project.id) and not project.record.invented:
                raise NotAllowed(f"{project.name} is not invented yet. Finish it first.", "item")
            if "difficulty" in typed:
                if not self.new:
                    check_new_design(draft, Design.kind, self.item, "item")
                return None
        return draft.find(Design, self.item, "item")

    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        inputs = super().from_campaign(draft, typed)
        if design := self.design(draft, typed):
            inputs["difficulty"] = design.record.difficulty
            inputs["experience"] = draft.actor(Sheet).record.crafted.get(design.id, 0)
        return inputs

    def require(self, draft: Draft, rule: Any) -> None:
        if rule.only_forecast:
            raise BadInput(
                "In a campaign, practice is only a forecast. Ask for its odds, or craft."
            )
        if self.item:
            draft.actor(Sheet)


class CraftAction(PracticeAction):
    rule: ClassVar[type[Rule]] = Craft

    def changes_campaign(self, draft: Draft, typed: Raw) -> bool:
        return self.item is not None

    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        design = self.design(draft, typed)
        inputs = super().from_campaign(draft, typed)
        if design:
            inputs["lowered"] = design.record.lowered
            inputs["design_difficulty"] = design.record.difficulty
        return inputs

    def crafts(self, draft: Draft, rule: Craft) -> tuple[Thing[Design] | None, int]:
        return draft.lookup(Design, self.item or ""), 1

    def again(self, draft: Draft, rule: str, typed: Raw) -> Offer:
        """What a new design was given, the campaign now holds."""
        design = draft.lookup(Design, self.item or "")
        if design and str(typed.get("difficulty")) == str(design.record.difficulty):
            typed = {n: v for n, v in typed.items() if n not in ("difficulty", "experience")}
        return Offer("Craft again", rule, typed)

    def settle(self, draft: Draft, rule: Craft, result: Result) -> None:
        CheckAction.settle(self, draft, rule, result)
        if self.item is None:
            draft.tell("No item was named, so nothing is kept and no Experience is gained.")
            return
        design = draft.lookup(Design, self.item)
        if design is None:
            design = draft.create(self.item, Design(difficulty=rule.difficulty))
            draft.tell(f"New design: {design.name}, Difficulty {rule.difficulty}.")
            if rule.experience:
                crafter = draft.actor(Sheet)
                draft.update(crafter, crafted=crafter.record.crafted | {design.id: rule.experience})
                draft.tell(f"{crafter.name} starts with {rule.experience:,} Experience with it.")
        elif design.record.lowered:
            draft.update(design, lowered=0)
        if result.outcome != "nothing":
            self._keep(draft, design, str(result.outcome))

    @staticmethod
    def _keep(draft: Draft, design: Thing[Design], quality: str) -> None:
        crafter = draft.actor(Sheet)
        name = draft.free_name(Item.kind, design.name)
        draft.create(name, Item(quality=quality, design=design.id), crafter)
        draft.tell(f"New item: {name} ({spoken(quality)}).")
        before = crafter.record.crafted.get(design.id, 0)
        draft.update(crafter, crafted=crafter.record.crafted | {design.id: before + 1})
        draft.tell(f"{crafter.name} gains 1 Experience with {design.name}.")
        was, now = (standing(draft.book, design.record.difficulty, n) for n in (before, before + 1))
        if now and now != was:
            draft.tell(f"{crafter.name} reaches {spoken(now)} with {design.name}!")


class InventionAction(CheckAction):
    rule: ClassVar[type[Rule]] = Invention
    starts: ClassVar[bool] = True
    hidden_inputs: ClassVar[frozenset[str]] = frozenset({"difficulty", "like", "target", "tier"})

    item: ProjectName = None

    def again(self, draft: Draft, rule: str, typed: Raw) -> None:
        """A thing is invented once. Its project offers to craft it."""

    def changes_campaign(self, draft: Draft, typed: Raw) -> bool:
        return True

    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        if draft.by is None and not self.using:
            return {}
        return invention_pool(draft, self, self.own_traits(draft), typed)

    def start(self, draft: Draft, rule: Invention, typed: Raw) -> InventionProject:
        who = draft.actor(Sheet)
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

    def settle(self, draft: Draft, rule: Invention, result: Result) -> None:
        assert isinstance(result, Invention.OwnResult)
        if draft.by is None or not result.actions:
            return
        spend_uses(draft, draft.by, self.own_traits(draft), result.actions)
        rolled = {
            n: result.figures[n] for n in ("progress", "actions", "leftover", "boons", "penalties")
        }
        own = rule.modifiers[
            sum(not t.rolls_left(draft.turn) for t in self.own_traits(draft).values()) :
        ]
        typed = {"modifiers": own} | ({} if self.using else {"pool": rule.pool})
        record = self.start(draft, rule, typed).replace(**rolled, lowered=0, difficulty_known=True)
        record = record.replace(unnamed=unnamed_in(draft, self.own_traits(draft)))
        # The example that it is like would give its tier away, so that is no name for it.
        follow_progress(draft, draft.keep_project(self.item or "Invention", record))


class AdvanceAction(Action[Advance]):
    rule: ClassVar[type[Rule]] = Advance

    stat: Annotated[Name | None, about("The attribute or skill, read from the sheet.")] = None

    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        if self.stat is None:
            return {}
        sheet = draft.actor(Sheet).record
        misspelled = key(self.stat) not in sheet.stats and nearest(self.stat, sheet.stats)
        if misspelled and "rank" not in typed:
            missing = unknown(self.stat, sheet.stats, "stat on the sheet called")
            raise NotFound(f"{missing} For a new skill, give rank 0.", "stat")
        rank = sheet.stats.get(key(self.stat), 0)
        return {"rank": rank, "to": rank + 1, "earned": sheet.experience.get(key(self.stat), 0)}
