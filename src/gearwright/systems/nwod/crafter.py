"""The base class of craft and machine: the crafter, workshop, assistants and clock."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Annotated

from pydantic import Field, InstanceOf

from gearwright.core import limits
from gearwright.core.choices import Boost, Change, Choices
from gearwright.core.errors import BadInput, Problem
from gearwright.core.forecast import Forecast
from gearwright.core.inputs import Inputs
from gearwright.core.lists import Separated
from gearwright.core.marks import Authority, Helps, Listed, Mark, Names, OneOf, OnSheet, about
from gearwright.core.modifier import split_modifiers
from gearwright.core.names import Name
from gearwright.core.record import CHARACTER
from gearwright.core.result import Part
from gearwright.core.rule import Lever, Rule
from gearwright.core.wording import counted, listed, percent, spoken
from gearwright.engine import UNFINISHED, LongWork
from gearwright.odds.parts import Setting, Succeeds, WorkPart
from gearwright.systems.nwod.clock import Clock, Hours, Waited
from gearwright.systems.nwod.game import MOST_DOTS, RESULTS, SUCCESSES, Equipment, WorkingDay
from gearwright.systems.nwod.job import Job
from gearwright.systems.nwod.piece import Piece
from gearwright.systems.nwod.pool import Crew, Pool, PoolRule, Rolling, dice_in_words
from gearwright.systems.nwod.typed import (
    MOST_ASSISTANTS,
    Assistants,
    Attribute,
    Dots,
    FromSheet,
    RollModifier,
    Tools,
    Workshop,
    dots_in,
    tier_title,
)

# How far ahead Willpower and the modifiers of single rolls can be planned.
MOST_PLANNED = 50
# The assistants' dice, times the different pools that they help: the cost of a forecast.
MOST_TEAMWORK = 4_000
Time = Annotated[Name, Listed("time", lambda tables: tables.times, closed=False)]
Magic = Annotated[int, about("Bonus dice from magic.", 0, limits.POOL), Helps.MORE]

CRAFTS_HELD = OnSheet(lambda sheet: sheet.specialities.get("crafts", ()))


class Conditions(Rolling):
    """The circumstances of the work, which a project keeps from roll to roll."""

    sample: Annotated[bool, about("Such an item is at hand to study.")] = False
    texts: Annotated[bool, about("Relevant scientific texts are at hand.")] = False
    blueprint: Annotated[bool, about("A blueprint or instructions are at hand.")] = False
    workshop: Annotated[
        Workshop, about("The workshop: 0 if ordinary, 1 to 3 if superb, improvised, magic or none.")
    ] = "0"
    tools: Annotated[
        Tools, about("The tools: 0 if ordinary, 1 or 2 if superb, improvised, magic or none.")
    ] = "0"
    materials: Annotated[
        str, OneOf("at-hand", "magic", "none"), about("Where the materials come from.")
    ] = "at-hand"
    magic: Magic = 0
    willpower: Annotated[
        int,
        about("Spend a point of Willpower on each of this many rolls.", 0, MOST_PLANNED),
        Helps.MORE,
        Authority.CHOICE,
    ] = 0
    roll_modifiers: Annotated[
        tuple[RollModifier, ...],
        Field(max_length=limits.MODIFIERS),
        about("A modifier to some rolls only, like '2: Rain=-1' or '1-3: Rain=-1'."),
        Separated(split_modifiers),
    ] = ()
    speciality: Annotated[
        Name | None,
        about("The Crafts speciality that the work calls for, like Gunsmithing."),
        CRAFTS_HELD,
    ] = None
    science_speciality: Annotated[
        Name | None,
        about("The Science speciality that a Quantum Leap calls for."),
        OnSheet(lambda sheet: sheet.specialities.get("science", ())),
    ] = None
    begins: Annotated[Time | None, about("The time of day when work begins, like 20:00.")] = None
    due: Annotated[
        Time | None,
        about("When it must be ready: a time like dawn or 06:00, hours of work, or '3 days'."),
        Mark.DEADLINE,
    ] = None
    hours_a_day: Annotated[
        WorkingDay | None, about("The hours in a working day, if the crafters rest."), Helps.MORE
    ] = None


class Promise(Inputs):
    """A project that a crafter finishes first. `work` is their part, if it can go on."""

    project: Name
    crafter: Name
    work: InstanceOf[Rule] | None


class _Skills(Inputs):
    crafts: Annotated[Dots, about("Each dot is a die. Every tier requires some."), Helps.MORE]
    science: Annotated[
        Dots,
        about("Dots that an Invention or a Quantum Leap requires. They add no dice."),
        Helps.MORE,
    ] = 0
    resolve: Annotated[
        Attribute | None, about("Dots in Resolve, if that limits the rolls."), Helps.MORE
    ] = None
    no_speciality: Annotated[bool, about("The crafter has no fitting Crafts speciality.")] = False
    no_science_speciality: Annotated[
        bool, about("The crafter has none that fits, which rules out a Quantum Leap.")
    ] = False
    assistants: Annotated[Assistants, Authority.PARTY, Names(CHARACTER)] = ()


class Crafter(PoolRule, LongWork, Conditions, _Skills):
    unit = "hours"
    outcomes = (*RESULTS[:2], UNFINISHED, *RESULTS[2:])
    successes = SUCCESSES

    hours: Annotated[Hours | None, Mark.INTERNAL] = None
    waited: Annotated[Waited, Mark.INTERNAL] = 0
    crafter_name: Annotated[Name | None, Mark.INTERNAL] = None
    # Only forecasts read it, so it is not logged with a roll.
    promised: Annotated[tuple[Promise, ...], Field(exclude=True), Mark.INTERNAL] = ()
    # The campaign's design that this follows.
    design: Annotated[Name | None, Mark.INTERNAL] = None
    attributes: FromSheet = ()
    speciality_held: Annotated[Name | None, Mark.INTERNAL] = None

    @property
    def jobs(self) -> Sequence[Job]:
        """The jobs that are still to do."""
        raise NotImplementedError

    @property
    def rolls_made(self) -> int:
        raise NotImplementedError

    @property
    def hours_spent(self) -> int:
        if self.hours is not None:
            return self.hours
        return sum(job.piece.rolls * job.hours_per_roll for job in self.jobs)

    @property
    def now(self) -> float:
        """Where the clock stands, in hours of work."""
        return self.hours_spent + max(0.0, self.waited)

    def crafter_of(self, job: Job) -> "Crafter":
        """The rule that has the dots and the assistants for a job."""
        return self

    @cached_property
    def clock(self) -> Clock:
        return Clock.of(self.begins, self.due, self.hours_a_day, self.tables)

    @property
    def planned(self) -> int:
        """How many of the next rolls differ from the usual one."""
        return max([self.willpower, *(m.last - self.rolls_made for m in self.roll_modifiers)])

    def job(self, name: str, piece: Piece, attribute: int) -> Job:
        tables = self.tables
        tier = piece.rules(tables)
        pool = self.pool_of(self._parts(Part(tier.attribute, attribute)))
        limit = {"traits": attribute + self.crafts, "resolve": self.resolve}
        return Job(
            name=name,
            piece=piece,
            tier=tier,
            needed=piece.needed or piece.by_the_tables(tables),
            limit=limit.get(self.book.rulings["roll_limit"]),
            pool=pool,
            pools=partial(self._planned_pools, pool),
            crew=Crew.of([(one.name, one.dice(tier.attribute)) for one in self.assistants], tables),
            book=self.book,
        )

    def _parts(self, attribute: Part) -> Iterator[Part]:
        tables = self.tables
        yield attribute
        yield Part("Crafts", self.crafts)
        if penalty := tables.unskilled_dice("Crafts", self.crafts):
            yield Part("Unskilled", penalty)
        if not self.no_speciality:
            name = self.speciality_held or self.speciality
            yield Part(f"{name} speciality" if name else "Speciality", tables.speciality_dice)
        yield from (Part(spoken(aid), dice) for aid, dice in tables.aids if getattr(self, aid))
        for name, grade, equipment in self._equipment():
            if grade == "improvised":
                yield Part(f"Improvised {name}", equipment.improvised)
            elif grade.isdecimal() and int(grade):
                yield Part(f"Superb {name}", int(grade))
        if self.magic:
            yield Part("Magic", self.magic)
        yield from (modifier.part for modifier in self.modifiers)

    def _equipment(self) -> list[tuple[str, str, Equipment]]:
        tables = self.tables
        return [("workshop", self.workshop, tables.workshop), ("tools", self.tools, tables.tools)]

    def _planned_pools(self, usual: Pool, after: int) -> tuple[Pool, ...]:
        pools = []
        for ahead in range(after + 1, self.planned + 1):
            roll = self.rolls_made + ahead
            parts = [m.modifier.part for m in self.roll_modifiers if m.first <= roll <= m.last]
            parts += [Part("Willpower", self.tables.willpower_dice)] * (ahead <= self.willpower)
            pools.append(self.pool_of([*usual.parts, *parts]))
        return tuple(pools)

    def piece_faults(self) -> Iterable[Problem]:
        """The faults of the item, or of the components."""
        raise NotImplementedError

    def faults(self) -> Iterable[Problem]:
        faults = list(self.piece_faults())
        if self.planned > MOST_PLANNED:
            text = f"A roll's modifier is past the limit of {MOST_PLANNED} rolls ahead."
            faults.append(Problem(f"{text} For every roll, give a modifier.", "roll_modifiers"))
        if not faults:
            faults += self._job_faults()
        if self.book.rulings["roll_limit"] == "resolve" and self.resolve is None:
            faults.append(Problem("Resolve limits the rolls here, so give resolve.", "resolve"))
        try:
            self.clock  # noqa: B018
        except BadInput as error:
            faults += error.problems
        return faults

    def _job_faults(self) -> Iterable[Problem]:
        pools = {pool for job in self.jobs for pool in (job.pool, *job.pools(0))}
        yield from self.pool_faults(max(pool.dice for pool in pools), "modifiers")
        crew = max(sum(self._crew_dice(job, least=1)) for job in self.jobs)
        if sum(job.needed for job in self.jobs) > limits.TARGET:
            text = f"The components together are past the limit of {limits.TARGET:,} successes."
            yield Problem(f"{text} Make smaller batches.", "components")
        if crew <= limits.POOL and crew * len(pools) > MOST_TEAMWORK:
            yield Problem(
                f"{crew} assisting dice on {len(pools)} different pools are past the limit of "
                f"{MOST_TEAMWORK:,} in all. Use fewer assistants, or fewer roll modifiers.",
                "assistants",
            )
        if crew > limits.POOL:
            yield Problem(
                f"The assistants together are past the limit of {limits.POOL:,} dice.", "assistants"
            )
        helped = (job for job in self.jobs if self.crafter_of(job).assistants)
        for attribute in dict.fromkeys(job.tier.attribute for job in helped):
            for one in self.assistants:
                if one.character and dots_in(one.attributes, attribute) is None:
                    text = f"{one.name} has no {attribute} on the sheet. Set it, or give a pool."
                    yield Problem(text, "assistants")
        for job in self.jobs:
            if job.piece.progress >= job.needed:
                what = job.name or "it"
                yield Problem(f"That progress finishes {what} already. Give less.", "progress")

    def _crew_dice(self, job: Job, least: int = 0) -> list[int]:
        crew = self.crafter_of(job).assistants
        return [max(least, one.dice(job.tier.attribute)) for one in crew]

    def unmet(self) -> Iterable[str]:
        yield from dict.fromkeys(text for job in self.jobs for text in self.unqualified(job))
        if self.workshop == "none":
            yield "The work needs a workshop. An improvised one will do, or magic."
        if self.tools == "none":
            yield "The work needs tools. Improvised ones will do, or magic."
        if self.materials == "none":
            yield "The work needs materials. Magic can supply them."
        yield from self.unmet_willpower(self.willpower)

    def unqualified(self, job: Job, who: str = "the crafter") -> Iterator[str]:
        tier, title = job.tier, tier_title(job.piece.tier)
        for skill, held, required in (
            ("Crafts", self.crafts, tier.crafts),
            ("Science", self.science, tier.science),
        ):
            if held < required:
                magic = " Magic never replaces dots." if self.magic else ""
                yield f"{title} needs {skill} {required}, but {who} has {held}.{magic}"
        for skill, lacking, wanted in (
            ("Crafts", tier.speciality and self.no_speciality, self.speciality),
            (
                "Science",
                tier.science_speciality and self.no_science_speciality,
                self.science_speciality,
            ),
        ):
            if lacking:
                which = f"the {skill} speciality {wanted}" if wanted else f"a {skill} speciality"
                yield f"{title} needs {which}, which {who} lacks."
        if job.limit is not None and job.piece.rolls >= job.limit:
            yield (
                f"{job.name or 'The work'} has had {counted(job.piece.rolls, 'roll')}, and this "
                f"crafter's limit is {job.limit}. An abler crafter could carry on."
            )

    def levers(self) -> Iterable[Lever]:
        if self.willpower < MOST_PLANNED and self.can_spend(self.willpower + 1):
            roll = "one more roll" if self.willpower else "the next roll"
            more = {"willpower": self.willpower + 1}
            yield Lever(f"Spend Willpower on {roll}", more, "1 Willpower")
        for aid, label in (
            ("sample", "Find such an item to study"),
            ("texts", "Find scientific texts"),
            ("blueprint", "Get a blueprint"),
        ):
            if not getattr(self, aid):
                yield Lever(label, {aid: True})
        for name, grade, equipment in self._equipment():
            level = int(grade) if grade.isdecimal() else 0
            if grade in ("improvised", "none"):
                yield Lever(f"Ordinary {name}", {name: 0})
            elif level < equipment.superb:
                yield Lever(f"Superb {name} (+{level + 1})", {name: level + 1})
        if len(self.assistants) < MOST_ASSISTANTS:
            # Half the crafter's own dots make a plausible apprentice.
            dice = (sum(part.amount for part in self.jobs[0].pool.parts[:2]) + 1) // 2
            crew = [*(one.model_dump() for one in self.assistants), dice]
            yield Lever(f"An assistant with {dice_in_words(dice)}", {"assistants": crew})
        if self.crafts < MOST_DOTS:
            yield Lever(f"Raise Crafts to {self.crafts + 1}", {"crafts": self.crafts + 1}, "A dot")

    def deadline(self, within: float | None) -> float | None:
        return self.clock.left(self.now) if within is None else within

    def parts(self) -> Sequence[WorkPart]:
        return [
            WorkPart(
                job.name,
                # Planned rolls go on into later jobs, so this one's limit must not cut them short.
                replace(job, limit=None).race()._replace(limit=job.race().limit),
                job.hours_per_roll,
                Succeeds(SUCCESSES, job.hours_per_roll),
                begun=job.piece.rolls > 0,
            )
            for job in self.jobs
        ]

    def setting(self, within: float | None) -> Setting:
        return Setting(self.deadline(within))

    def willpower_boost(self, points: int) -> Boost:
        dice = {"name": "Willpower", "amount": self.tables.willpower_dice}
        return Boost("Willpower", (Change("modifiers", "append", [dice]),), points)

    def choices(self) -> Choices:
        first = listed(dict.fromkeys(one.project for one in self.promised if one.work))
        return Choices(
            boosts=(self.willpower_boost(self.willpower),) if self.willpower else (),
            held_back={"willpower": 0} if self.willpower else {},
            left_out={"promised": ()} if self.promised else {},
            notes=(f"These figures put this work before {first}.",) if first else (),
        )

    def answered(self, forecast: Forecast, within: float | None) -> Forecast:
        """The forecast, led by the chance that is asked for, and with its risks explained."""
        headline = forecast.answer
        names = list(dict.fromkeys(one.project for one in self.promised if one.work))
        first = listed(names) if len(names) <= 3 else f"{len(names)} other projects"
        if within is None and forecast.within is not None:
            after = f", after {first}" if first else ""
            headline = f"Ready by {self.clock.due_name}{after}: {percent(forecast.within)}."
        elif first:
            headline = f"After {first}: {headline[0].lower()}{headline[1:]}"
        return replace(forecast, headline=headline, notes=(*forecast.notes, *self._risks(forecast)))

    def _risks(self, forecast: Forecast) -> Iterator[str]:
        penalty = self.tables.dramatic_assistant_dice
        least = min(
            pool.dice + penalty * self._crew_dice(job).count(0)
            for job in self.jobs
            for pool in (job.pool, *job.pools(0))
        )
        if least > 0:
            yield (
                "A dramatic failure is impossible: it takes a chance die, and the pool never "
                f"falls below {dice_in_words(least)}."
            )
        elif "dramatic_failure" in forecast.odds:
            yield "The pool can fall to a chance die, on which a 1 ends the work dramatically."
        else:
            yield "A dramatic failure takes a chance die, and the work ends before it comes to one."
        if self.book.rulings["roll_limit"] == "none":
            yield "With no limit on rolls, the work cannot end in a plain failure."
