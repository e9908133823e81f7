"""Building one item, or one batch."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any

from gearwright.core.errors import BadInput, Problem
from gearwright.core.inputs import Raw
from gearwright.core.marks import Helps, Listed, about
from gearwright.core.names import key, match
from gearwright.core.result import Result, Section, summed
from gearwright.core.rulebook import Rulebook
from gearwright.core.wording import counted, listed, timed
from gearwright.dice.live import LiveTable
from gearwright.engine import UNFINISHED, Ending, Forecast, Public, Summary
from gearwright.engine.long_work import solve
from gearwright.odds.finish import Finish
from gearwright.odds.race import Race
from gearwright.odds.timing import Paced, Timetable
from gearwright.systems.nwod.check import result_in_words
from gearwright.systems.nwod.crafter import Crafter
from gearwright.systems.nwod.game import GAME, RESULTS
from gearwright.systems.nwod.job import Job
from gearwright.systems.nwod.piece import Piece
from gearwright.systems.nwod.pool import dice_in_words
from gearwright.systems.nwod.schedule import Steps
from gearwright.systems.nwod.timing import shift, shift_races, waiting_notes
from gearwright.systems.nwod.typed import Attribute, tier_named, tier_title


class _Subject(Piece):
    like: Annotated[
        str | None,
        about("An example item, which gives its complexity or its tier."),
        Listed("item", lambda tables: tables.catalogue),
    ] = None
    attribute: Annotated[
        Attribute,
        about("Dots in Composure for a Reproduction, otherwise in Intelligence."),
        Helps.MORE,
    ]


class Craft(Crafter, _Subject):
    """Build an item or a batch, as an extended action.

    Successes add up until there are enough, or the rolls run out. Faces come in order: each
    assistant with their added dice, then the crafter's pool, then its added dice.
    """

    command = "craft"
    revision = 2
    examples = (
        {"like": "musket", "size": 3, "attribute": 2, "crafts": 3},
        {"tier": "invention", "complexity": "complex", "size": 3, "attribute": 3, "crafts": 4}
        | {"science": 3, "assistants": [5], "willpower": 1},
        {"tier": "reproduction", "like": "knife", "size": 1, "attribute": 2, "crafts": 2}
        | {"workshop": "improvised", "tools": "improvised", "begins": "22:00", "due": "dawn"},
    )

    class OwnResult(Result):
        needed: Public[int]
        pool: Public[int]
        hours_per_roll: Public[int]
        roll_limit: Public[int | None]
        successes: Public[int]
        rolls: Public[int]
        hours: Public[int]
        inspired: Public[bool]
        condition: Public[str | None]
        materials_fate: Public[str | None]
        consequence: Public[str | None]

    class OwnForecast(Forecast):
        needed: int
        pool: int
        hours_per_roll: int
        roll_limit: int | None

    @classmethod
    def catalogue(cls, book: Rulebook[Any]) -> Mapping[str, Mapping[str, Any]]:
        return {
            name: item.model_dump(exclude={"craft"}, exclude_none=True)
            for name, item in book.tables.catalogue.items()
        }

    def _validate(self, inputs: Raw) -> None:
        # Which attribute of a sheet counts depends on the tier, which the catalogue can supply.
        if "attribute" not in inputs and inputs.get("attributes") is not None:
            tiers = GAME.rulebook(inputs["rulings"], inputs["house_rules"]).tables.tiers
            tier = match(tier_named(str(inputs.get("tier"))), tiers)
            sheet = {key(one["name"]): one["amount"] for one in inputs["attributes"]}
            # An unknown tier is reported below, and then no attribute matters.
            dots = sheet.get(key(tiers[tier].attribute)) if tier else 1
            if tier and not dots:
                text = f"{tier_title(tier)} rolls {tiers[tier].attribute}, which the sheet lacks."
                raise BadInput(f"{text} Set it, or give the attribute.", "attribute")
            inputs = inputs | {"attribute": dots}
        super()._validate(inputs)

    @property
    def title(self) -> str:
        return tier_title(self.tier)

    @cached_property
    def jobs(self) -> Sequence[Job]:
        return [self.job("", self, self.attribute)]

    @property
    def rolls_made(self) -> int:
        return self.rolls

    def piece_faults(self) -> Iterable[Problem]:
        return self.beyond(self.tables)

    def figures(self) -> Mapping[str, Any]:
        (job,) = self.jobs
        return {
            "needed": job.needed,
            "pool": job.pool.dice,
            "hours_per_roll": job.hours_per_roll,
            "roll_limit": job.limit,
        }

    def races(self) -> Sequence[Race]:
        return [self.jobs[0].race(), *(shift_races(self) if self.promised else ())]

    def timing_in_rolls(self) -> Paced:
        return Paced(solve([self.jobs[0].race()])[0], self.successes)

    def roll_live(self, table: LiveTable) -> Ending:
        (job,) = self.jobs
        worked = job.play(table)
        hours = self.hours_spent + worked.turns * job.hours_per_roll
        after = job.tier.consequence(worked.outcome) if worked.outcome else None
        figures = {
            "successes": worked.successes,
            "rolls": worked.rolls,
            "hours": hours,
            "inspired": worked.inspired,
            "condition": after and after.item,
            "materials_fate": after and after.materials,
            "consequence": after and after.text,
        }
        state = f"{worked.successes} of {job.needed} successes after {timed(hours, 'hours')}"
        if worked.outcome and after:
            spent = ", with no rolls left" if worked.outcome == "failure" else ""
            verdict = f"{result_in_words(worked.outcome)}: {state}{spent}. {after.text}"
        elif job.limit is None:
            verdict = f"{state}."
        else:
            verdict = f"{state}, with {counted(job.limit - worked.rolls, 'roll')} left."
        verdict = f"{verdict} {self.clock.reading(hours + max(0, self.waited))}".strip()
        return Ending(worked.outcome or UNFINISHED, verdict, figures)

    def forecast_from(self, finishes: Sequence[Finish], within: float | None) -> Forecast:
        (finish, *queued), (job,) = finishes, self.jobs
        chances = {str(outcome): chance for outcome, chance in finish.chances.items()}
        results = [
            (result_in_words(outcome), job.tier.consequence(outcome).text)
            for outcome in RESULTS
            if outcome in chances
        ]
        pool = f"The pool is {dice_in_words(job.pool.dice)}: {summed(job.pool.parts)}."
        if self.assistants:
            crew = listed(
                f"{one.name or 'an assistant'} ({dice_in_words(one.dice(job.tier.attribute))})"
                for one in self.assistants
            )
            pool += f" Each success of {crew} adds a die."
        timing: Paced | Timetable = Paced(finish, self.successes, job.hours_per_roll)
        waits = waiting_notes(self)
        if queued:
            ends, _, waits = shift(self, iter(queued), Steps())
            timing = ends.timetable
        summary = Summary(
            sections=(Section.of("What each result means", results),),
            notes=(*waits, job.explained(), pool),
        )
        forecast = self.timed_forecast(chances, timing, self.deadline(within), summary)
        return self.answered(forecast, within)
