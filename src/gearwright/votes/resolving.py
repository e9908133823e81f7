"""Rolling a plan: all of it in one transaction, or none of it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gearwright.campaign.bills import Shortfall
from gearwright.campaign.events import Event
from gearwright.campaign.recorder import Recorder
from gearwright.campaign.reports import Entry, Log
from gearwright.campaign.view import View
from gearwright.core.errors import BadInput, CampaignError, GearwrightError, Problem
from gearwright.core.record import PROJECT
from gearwright.core.result import Result, Section
from gearwright.core.wording import counted, quoted
from gearwright.dice.live import ChoiceWanted
from gearwright.dice.sources import DiceSource, DiceWanted, Request
from gearwright.publish import layout, tabular
from gearwright.publish.blocks import Block, Line
from gearwright.votes.billing import plan_bill
from gearwright.votes.options import costs_in
from gearwright.votes.picks import PLAN_ROLLS, Pick
from gearwright.votes.plans import Plan, PlanLine
from gearwright.votes.repeats import check_not_rolled, plan_id


@dataclass(frozen=True)
class Resolution:
    """What a plan logged. `spare` tells of rolls left unmade because their project had ended."""

    events: tuple[Entry, ...]
    spare: tuple[str, ...] = ()

    @property
    def rolls(self) -> int:
        return sum(entry.kind != "story" for entry in self.events)

    @property
    def for_players(self) -> Log | None:
        told = tuple(entry.for_players for entry in self.events if entry.for_players)
        return Log(told) if told else None

    def to_json(self) -> dict[str, Any]:
        return {"events": [entry.to_json() for entry in self.events], "spare": list(self.spare)}


class _Share(DiceSource):
    """One roll's share of the plan's dice: it goes on from where the roll before it stopped."""

    def __init__(self, whole: DiceSource) -> None:
        self._whole, self.origin = whole, whole.origin
        self._handfuls: list[list[int]] = []
        self._used = 0

    def faces(self, request: Request) -> list[int]:
        if self._used == len(self._handfuls):
            self._handfuls.append(self._whole.faces(request))
        self._used += 1
        return self._handfuls[self._used - 1]

    def rewind(self) -> None:
        self._used = 0

    @property
    def exhausted(self) -> bool:
        return self._used == len(self._handfuls) and self._whole.exhausted


def resolve(
    run: Callable[..., Entry],
    recorder: Recorder,
    plan: Plan,
    source: DiceSource,
    choices: Sequence[int],
    *,
    ask: bool,
    again: bool = False,
) -> Resolution:
    _check(plan)
    events: list[Entry] = []
    spare: list[str] = []
    ended: set[str] = set()
    source.rewind()
    identity, campaign = plan_id(plan), View(recorder.world)
    with recorder.resolving(identity, plan.title, plan.story):
        if not again:
            check_not_rolled(identity, campaign.log(turn=max(campaign.turns())).events)
        # The stock may have moved since the plan was shown.
        if problems := plan_bill(recorder.world.draft(), plan.spends).problems:
            raise Shortfall([*problems, "Nothing was rolled."])
        for line in plan.lines:
            if (pick := line.pick) is None:
                continue
            for made in range(pick.times):
                if pick.kind == PROJECT and pick.name in ended:
                    left = counted(pick.times - made, "roll")
                    spare.append(f"Line {line.number}: {left} not made, as {pick.name} has ended.")
                    break
                entry = _rolled(run, line, pick, dice=_Share(source), choices=choices, ask=ask)
                events.append(entry)
                choices = choices[len(entry.choices) :]
                if pick.kind == PROJECT and campaign.show(pick.name, kind=PROJECT).outcome:
                    ended.add(pick.name)
        source.finish()
        if (plan.title or plan.story) and all(entry.secret for entry in events):
            events.append(campaign.entry_of(_log_story(recorder, plan)))
    return Resolution(tuple(events), tuple(spare))


def _log_story(recorder: Recorder, plan: Plan) -> Event:
    """With no roll that players see to carry it, the story is an event of its own."""
    lines = (Section.of("", [(line,) for line in plan.story]),) if plan.story else ()
    result = Result(plan.title or "The plan", sections=lines)
    return recorder.log(recorder.world.draft(), "story", result, result)


def _check(plan: Plan) -> None:
    if plan.unsure:
        raise BadInput(
            Problem(f"Line {n.number}, {quoted(n.text)}: {n.verdict}", f"line.{n.number}")
            for n in plan.unsure
        )
    if plan.is_empty:
        raise BadInput("No line is a roll or a story, so there is nothing to roll or to keep.")
    if plan.rolls > PLAN_ROLLS:
        raise BadInput(f"{plan.rolls:,} rolls are past the limit of {PLAN_ROLLS} in one plan.")


def _rolled(run: Callable[..., Entry], line: PlanLine, pick: Pick, **how: Any) -> Entry:
    how |= {"inputs": line.inputs, "cost": costs_in(line.options)}
    try:
        if pick.kind == PROJECT:
            return run("work", project=pick.name, by=pick.by, **how)
        return run("action roll", name=pick.name, by=pick.by, **how)
    except DiceWanted as wanted:
        label = f"line {line.number} ({pick.name}), {wanted.request.label}"
        raise DiceWanted(wanted.request._replace(label=label), wanted.count) from None
    except (ChoiceWanted, CampaignError):
        raise
    except GearwrightError as refusal:
        place, field = f"Line {line.number}, {pick.name}", f"line.{line.number}"
        problems = [Problem(f"{place}: {problem.text}", field) for problem in refusal.problems]
        raise type(refusal)([*problems, "Nothing was rolled."]) from None


@layout.blocks.register
def _resolution(resolution: Resolution) -> Iterator[Block]:
    yield from layout.blocks(Log(resolution.events))
    yield from (Line(text, "strong") for text in resolution.spare)


@tabular.rows.register
def _rows(resolution: Resolution) -> Iterator[tabular.Row]:
    return tabular.rows(Log(resolution.events))
