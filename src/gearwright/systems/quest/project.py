"""An invention in a campaign: hidden until half way, then a design and a prototype."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field

from gearwright.core import limits
from gearwright.core.action import Project, ProjectTurn, Standing, WorkLeft
from gearwright.core.choices import Choices, Saved
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField
from gearwright.core.inputs import Raw
from gearwright.core.marks import Mark, about
from gearwright.core.modifier import Modifiers
from gearwright.core.names import Name, match
from gearwright.core.offer import Offer
from gearwright.core.record import Description, Thing
from gearwright.core.result import HIDDEN, Result, Section
from gearwright.core.rulebook import Rulebook, TableEntry
from gearwright.core.wording import counted, listed, spoken
from gearwright.systems.quest.choices import inventors_choices
from gearwright.systems.quest.from_sheet import (
    FromSheet,
    TraitNames,
    Words,
    modifier,
    spend_uses,
    training,
)
from gearwright.systems.quest.game import GAME, HIGHEST_DIFFICULTY
from gearwright.systems.quest.inventing import Invention, TypedTier
from gearwright.systems.quest.pool import SuccessOn
from gearwright.systems.quest.sheet import Sheet
from gearwright.systems.quest.things import Count, Design, Item, Marked, craft_offer
from gearwright.systems.quest.traits import Trait

_WORDS_FOR = {
    "boon": "A way in which the prototype is better, like 'Needs half the coal'.",
    "penalty": "A flaw of the prototype, like 'Jams in the rain'.",
}
_MOST_TO_WORD = 50


def half_way(progress: int, total: int) -> bool:
    """Whether the work has come far enough for players to learn its tier and total."""
    return 2 * progress >= total


class InventionProject(Marked, Project):
    form: ClassVar[str] = "invention"
    lasting: ClassVar[frozenset[str]] = frozenset({"difficulty_known", "total_known"})

    difficulty: Annotated[
        int | None,
        about("How hard it is: the successes that a roll must reach.", 1, HIGHEST_DIFFICULTY),
    ] = None
    tier: TypedTier = None
    target: Annotated[int | None, about("The total progress needed.", 1, limits.TARGET)] = None
    progress: Annotated[
        Count, about("Points already gained, to take up work that was begun elsewhere.")
    ] = 0
    actions: Annotated[Count, about("Actions so far.")] = 0
    leftover: Annotated[int, about("Successes carried over.", 0, HIGHEST_DIFFICULTY)] = 0
    lowered: Annotated[
        int, about("How much lower the next action's Difficulty is.", 0, HIGHEST_DIFFICULTY)
    ] = 0
    using: Annotated[Words, about("The attribute and skills that make the pool.")] = ()
    pool: Annotated[
        int | None, about("A fixed pool, in place of the stats.", -limits.POOL, limits.POOL)
    ] = None
    success_on: SuccessOn = None
    modifiers: Annotated[Modifiers, about("Modifiers to every action.")] = ()
    tags: Annotated[Words, about("Kinds of work that this is, for traits.")] = ()
    traits: Annotated[TraitNames, about("Traits used for every action.")] = ()
    without: Annotated[TraitNames, about("Traits left out of every action.")] = ()
    # Those of `traits` and `without` whose names are not hidden.
    named: Annotated[tuple[Name, ...], Mark.INTERNAL] = ()
    # By a character's id, what their hidden traits came to in their last action.
    unnamed: Annotated[dict[str, Trait], Mark.INTERNAL] = Field(default_factory=dict)
    difficulty_known: Annotated[bool, about("Whether players know the Difficulty.")] = False
    total_known: Annotated[bool, about("Whether players know the tier and the total.")] = False
    invented: Annotated[bool, about("Whether it is finished.")] = False

    def known(self) -> Raw:
        known = self.only("progress", "actions", "leftover", "lowered", "using", "pool", "tags")
        known |= self.only("success_on", "boons", "penalties", "boon", "penalty", "invented")
        known |= self.only("difficulty_known", "total_known", "unnamed")
        known |= self.only("difficulty") if self.difficulty_known else {}
        known |= self.only("tier", "target") if self.total_known else {}
        known["modifiers"] = [one.known for one in self.modifiers]
        for field in ("traits", "without"):
            known[field] = [name for name in getattr(self, field) if name in self.named]
        return known

    def revealed(self) -> Self:
        modifiers = [one.revealed for one in self.modifiers]
        return self.replace(difficulty_known=True, total_known=True, modifiers=modifiers)

    def standing(self) -> Standing:
        return Standing(self.progress, self.target, "invented" if self.invented else None)

    def shows(self, thing: Thing[Any]) -> Iterator[TableEntry]:
        if self.tier:
            yield TableEntry("tiers", str(self.tier), self.target)
            yield TableEntry("catalogue", thing.name, self.tier)

    def follow_rules(self, thing: Thing[Any], draft: Draft, before: Rulebook[Any]) -> None:
        old, new = before.tables.tiers, draft.book.tables.tiers
        # A total that the game master typed in is the project's own.
        moves = self.target == old.get(self.tier) and new.get(self.tier) not in (None, self.target)
        if moves:
            said = f"{thing.name} now needs {new[self.tier]} progress, not {self.target}."
            draft.tell(said, secret=not self.total_known)
            follow_progress(draft, draft.update(thing, target=new[self.tier]))
        hidden = not draft.changed.get(thing.id, thing).record.total_known
        is_secret = GAME.secret_tables["tiers"]
        if hidden and any(old.get(n) != new[n] for n in new if not is_secret(str(n))):
            # Said of every hidden project, since naming only those that moved would tell a tier.
            told = f"{thing.name} follows the new totals, whatever its tier."
            draft.tell("", secret=True, instead=told)

    def next_steps(self, thing: Thing[Any], draft: Draft) -> Iterator[Offer]:
        design = draft.world.named(Design.kind, thing.name)
        if self.invented and design and not design.retired:
            yield craft_offer(draft, design, "Craft it")

    def words_for(self, entries: Iterable[str]) -> str:
        marks = [name.partition(".")[0] for name in entries]
        if not marks or set(marks) - {"boon", "penalty"}:
            return ""
        counts = ((marks.count("boon"), "boon"), (marks.count("penalty"), "penalty", "penalties"))
        worded = (f"a {one[1]}" if one[0] == 1 else counted(*one) for one in counts if one[0])
        return f"words {listed(worded)}"

    def wordings(self) -> tuple[InputField, ...]:
        return tuple(
            InputField(f"{mark}.{n}", _WORDS_FOR[mark])
            for mark, count, _ in self.marks
            for n in range(max(1, count - _MOST_TO_WORD + 1), count + 1)
        )

    @classmethod
    def entered(cls, entries: Mapping[str, Any], draft: Draft, old: Self | None = None) -> Self:
        record = super().entered(entries, draft, old and old.replace(**old.current_words))
        typed = {cls.field_named(name) for name in entries}
        for mark, count, words in record.marks:
            if mark in typed and (last := max(map(int, words), default=0)) > count:
                raise BadInput(f"There is no {mark} {last} to word: it has {count}.", mark)
        if old is None or record.tier in (None, old.tier) or "target" in typed:
            return record
        tiers = draft.book.tables.tiers
        if record.tier not in tiers and old.target == tiers.get(old.tier):
            raise BadInput(
                f"Tier {record.tier} has no progress total: give one as the target.", "target"
            )
        return record.replace(target=tiers.get(record.tier, old.target))

    def overridden(self, thing: Thing[Any], draft: Draft) -> None:
        if self.difficulty is None or self.target is None:
            raise BadInput("An invention needs its difficulty and its target.")
        if self.pool is None and not self.using:
            raise BadInput("An invention needs the stats that it is using, or a pool.", "using")
        old = draft.world.get(thing.id)
        was = old.record if old else self
        if was.invented and self.progress < self.target and was.progress >= (was.target or 0):
            thing = draft.update(thing, invented=False)
        elif self.invented and not was.invented:
            thing = draft.update(thing, difficulty_known=True, total_known=True)
            complete(draft, thing)
        follow_progress(draft, thing)

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        marks = self.described_marks()
        lowered = f", lowered by {self.lowered} for the next action" if self.lowered else ""
        rows = [
            ("Tier", _marked(self.tier or ("none" if self.target else None), self.total_known)),
            ("Difficulty", _marked(self.difficulty, self.difficulty_known) + lowered),
            ("Pool", " + ".join(map(spoken, self.using)) if self.pool is None else self.pool),
            *([("Modifiers", ", ".join(map(str, self.modifiers)))] if self.modifiers else []),
            ("Actions", self.actions),
            *([("Carried successes", self.leftover)] if self.leftover else []),
        ]
        figures = self.only("tier", "difficulty", "actions", "total_known", "difficulty_known")
        sections = (Section.of("", rows), *marks.sections)
        return Description(self.tally, sections, figures | dict(marks.figures))

    def work_left(self, thing: Thing[Any], draft: Draft) -> Iterator[WorkLeft]:
        if self.difficulty is None:
            yield WorkLeft(note="No forecast until the first roll shows the Difficulty.")
            return
        action = NextAction()
        levers = tuple(training(draft, self.using if self.pool is None else ()))
        draft = draft if draft.sees_secrets else self._as_last_seen(draft)
        if self.target is not None:
            yield WorkLeft(rule=action.rule(draft, thing), levers=levers)
            return
        for tier, total in sorted(draft.book.tables.tiers.items()):
            if not half_way(self.progress, total):
                yield WorkLeft(
                    f"If tier {tier}", action.invention(draft, thing, total), levers=levers
                )
        yield WorkLeft("If higher", note="Longer still: its total is not in the rules.")

    def choices(
        self, thing: Thing[Any], draft: Draft, rule: Any, saved: Sequence[Saved]
    ) -> Choices:
        who, options = draft.actor(Sheet), FromSheet(using=self.using, tags=self.tags)
        # A trait that waits to be asked for is a choice, as long as it suits the work.
        asked = {name: dict(one) | {"on_request": False} for name, one in who.record.traits.items()}
        willing = replace(who, record=who.record.replace(traits=asked))
        suited = options.counting(draft, willing, ["invention", thing.name], self.traits)
        using = self.using if self.pool is None else ()
        return inventors_choices(rule, who.record, using, suited, saved)

    def _as_last_seen(self, draft: Draft) -> Draft:
        """The draft for a players' forecast, with hidden traits as the last action showed them."""
        who = draft.actor(Sheet)
        traits = {name: trait for name, trait in who.record.traits.items() if not trait.hidden}
        if who.id not in self.unnamed or traits == who.record.traits:
            return draft
        seen = self.unnamed[who.id]
        traits |= {HIDDEN: seen} if seen != Trait() else {}
        return replace(draft, by=replace(who, record=who.record.replace(traits=traits)))


def _marked(value: object, known: bool) -> str:
    return HIDDEN if value is None else f"{value}{'' if known else ' (hidden from players)'}"


class NextAction(FromSheet, ProjectTurn):
    modifiers: Modifiers = ()

    def _options(self, draft: Draft, project: Thing[InventionProject]) -> FromSheet:
        record = project.record
        return FromSheet(
            using=self.using or record.using,
            tags=(*record.tags, *self.tags),
            traits=self.traits,
            without=self.without,
        )

    def _traits(self, draft: Draft, project: Thing[InventionProject]) -> dict[str, Trait]:
        options, record = self._options(draft, project), project.record
        work = ["invention", project.name]
        return options.counting(draft, draft.actor(Sheet), work, record.traits, record.without)

    def rule(self, draft: Draft, project: Thing[InventionProject]) -> Invention:
        return self.invention(draft, project, project.record.target)

    def invention(
        self, draft: Draft, project: Thing[InventionProject], total: int | None
    ) -> Invention:
        record, options = project.record, self._options(draft, project)
        fixed: Raw = {} if record.pool is None or self.using else {"pool": record.pool}
        inputs = invention_pool(draft, options, self._traits(draft, project), fixed) | fixed
        inputs["modifiers"] += record.modifiers
        inputs["boosts"] += [dict(once) | {"actions": 1} for once in self.modifiers]
        if record.success_on:
            inputs["success_on"] = min(record.success_on, inputs.get("success_on", 6))
        state = record.only("difficulty", "progress", "actions", "leftover", "lowered")
        return draft.rule(Invention, **inputs, **state, target=total)

    def settle(
        self, draft: Draft, project: Thing[InventionProject], rule: Any, result: Result
    ) -> None:
        assert isinstance(result, Invention.OwnResult)
        record = project.record
        if result.actions == record.actions:
            return
        traits = self._traits(draft, project)
        spend_uses(draft, draft.actor(Sheet), traits)
        project = draft.update(
            project,
            progress=result.progress,
            actions=result.actions,
            leftover=result.leftover,
            boons=record.boons + result.boons,
            penalties=record.penalties + result.penalties,
            lowered=0,
            # An amended roll keeps the words that its boon or penalty was given.
            **({} if draft.amending else record.current_words),
            unnamed=record.unnamed | unnamed_in(draft, traits),
            difficulty_known=True,
        )
        if not result.succeeded:
            known = record.total_known or half_way(result.progress, rule.total)
            total = rule.total if known else HIDDEN
            draft.tell("", secret=True, instead=f"Progress {result.progress}/{total}.")
        follow_progress(draft, project)


def unnamed_in(draft: Draft, traits: dict[str, Trait]) -> dict[str, Trait]:
    """What players saw of the hidden traits in a roll, for a character who has any."""
    who = draft.actor(Sheet)
    if not any(trait.hidden for trait in who.record.traits.values()):
        return {}
    hidden = [trait for trait in traits.values() if trait.hidden]
    face = min((trait.success_on for trait in hidden if trait.success_on), default=None)
    dice = sum(trait.bonus for trait in hidden)
    return {who.id: Trait(bonus=max(-limits.POOL, min(dice, limits.POOL)), success_on=face)}


def invention_pool(draft: Draft, options: FromSheet, traits: dict[str, Trait], typed: Raw) -> Raw:
    """An invention's pool, with the traits that will run out kept apart for the forecast."""
    left = {name: trait.rolls_left(draft.turn) for name, trait in traits.items()}
    lasting = {name: trait for name, trait in traits.items() if left[name] is None}
    boosts = [
        modifier(name, trait) | {"actions": left[name], "success_on": trait.success_on}
        for name, trait in traits.items()
        if name not in lasting
    ]
    return options.pool(draft.actor(Sheet), lasting, typed) | {"boosts": boosts}


def follow_progress(draft: Draft, project: Thing[InventionProject]) -> None:
    """Reveal the total at half way, and finish the invention at the end."""
    record = project.record
    if record.target is None:
        return
    owner = draft.peek(project.owner)
    shown = [name for name, t in owner.record.traits.items() if not t.hidden] if owner else []
    named = tuple(name for name in (*record.traits, *record.without) if match(name, shown))
    if named != record.named:
        project = draft.update(project, named=named)
    if half_way(record.progress, record.target) and not record.total_known:
        project = draft.update(project, total_known=True)
        tier = f"tier {record.tier}, " if record.tier else ""
        # A secret project stays secret, so it must not sound as if it had been given away.
        told = "takes shape" if project.secret else "is revealed"
        draft.tell(f"Half way! {project.name} {told}: {tier}{record.target} progress in all.")
    if record.progress >= record.target and not record.invented:
        project = draft.update(project, invented=True, difficulty_known=True)
        complete(draft, project)


def complete(draft: Draft, project: Thing[InventionProject]) -> None:
    items = (*draft.world.every(Item.kind), *draft.world.retired(Item.kind))
    if any(item.record.project == project.id for item in items):
        # It was finished once before, and then reopened.
        return
    record, owner = project.record, draft.get(Sheet, project.owner)
    known = draft.world.named(Design.kind, project.name)
    if known is None or known.secret:
        design = Design(difficulty=record.difficulty or 1, tier=record.tier)
        name = draft.create(draft.free_name(Design.kind, project.name), design).name
        draft.tell(f"{name} can now be crafted, at Difficulty {design.difficulty}.")
    name = draft.free_name(Item.kind, f"{project.name} prototype")
    draft.create(name, Item(quality="prototype", project=project.id), owner)
    draft.tell(f"New item: {name}, with {record.tally}.")
