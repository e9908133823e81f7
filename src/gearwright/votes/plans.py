"""A pasted plan with its lines matched, for the game master to look over and correct."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, GearwrightError, Problem
from gearwright.core.result import Section
from gearwright.core.wording import counted, listed, quoted
from gearwright.publish import layout, tabular
from gearwright.publish.blocks import Block, Heading, Line
from gearwright.votes.matching import Matcher, Pick, Reading, finished
from gearwright.votes.reading import Vote, read_votes

# By a line's number: what to roll, or None to leave it as story.
Corrections: TypeAlias = Mapping[int, Pick | str | None]
_DEEPEST = 20
_CONDITION = re.compile(r"\b(?:if|unless)\b", re.IGNORECASE)
_HEDGE = re.compile(
    r"\b(?:if|unless|not|no|never|don['’]?t|stop|skip|instead|either|or|otherwise|later|next)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class PlanLine:
    """A line with a `pick` is rolled, one with a `doubt` must be corrected; others are story."""

    number: int
    text: str
    depth: int = 0
    pick: Pick | None = None
    doubt: str = ""
    suggestions: tuple[Pick, ...] = ()
    # Whether what it rolls is a secret from players.
    secret: bool = False

    @property
    def status(self) -> str:
        return "unsure" if self.doubt else "matched" if self.pick else "story"

    @property
    def verdict(self) -> str:
        if self.doubt:
            maybe = f" Perhaps {listed(self.suggestions, 'or')}?" if self.suggestions else ""
            return f"Unsure. {self.doubt}{maybe}"
        return f"Roll {self.pick}{' (secret)' if self.secret else ''}" if self.pick else "Story"


@dataclass(frozen=True)
class Plan:
    """`offered` is everything that a line could be corrected to."""

    lines: tuple[PlanLine, ...]
    offered: tuple[Pick, ...] = ()

    @property
    def unsure(self) -> tuple[PlanLine, ...]:
        return tuple(line for line in self.lines if line.doubt)

    @property
    def rolls(self) -> int:
        return sum(line.pick.times for line in self.lines if line.pick)

    def to_json(self) -> dict[str, Any]:
        lines = [asdict(line) | {"status": line.status} for line in self.lines]
        return {"lines": lines, "rolls": self.rolls, "unsure": [n.number for n in self.unsure]}


def preview(draft: Draft, text: str, corrections: Corrections) -> Plan:
    votes, matcher = read_votes(text), Matcher(draft)
    readings = dict(enumerate(_readings(votes, matcher), 1))
    faults: list[Problem] = []
    for number, given in corrections.items():
        try:
            if number not in readings:
                raise BadInput(f"the plan's lines run from 1 to {len(votes)}.")
            readings[number] = Reading(() if given is None else (matcher.checked(given),))
        except GearwrightError as fault:
            faults.append(Problem(f"Line {number}: {fault}", f"line.{number}"))
    if faults:
        raise BadInput(faults)
    secrets = {(thing.name, thing.record.kind) for thing in matcher.things if thing.secret}
    lines = []
    for vote, (number, (picks, doubt)) in zip(votes, readings.items(), strict=True):
        pick = picks[0] if picks and not doubt else None
        secret = bool(pick and (pick.name, pick.kind) in secrets)
        said = f"{vote.task}: {vote.text}" if vote.task else vote.text
        lines.append(
            PlanLine(number, said, vote.depth, pick, doubt, picks if doubt else (), secret)
        )
    offered = (Pick(t.name, t.record.kind) for t in matcher.things if not finished(t))
    return Plan(tuple(lines), tuple(offered))


def _readings(votes: Sequence[Vote], matcher: Matcher) -> list[Reading]:
    """What each line means by itself, doubted where the lines around it could change that."""
    boxed = any(vote.mark for vote in votes)
    plans = sum(vote.names_a_plan for vote in votes if vote.mark or not boxed)
    rivals = max(plans, sum(vote.is_a_count for vote in votes)) > 1
    readings: list[Reading] = []
    for vote, places in zip(votes, _parents(votes, boxed=boxed), strict=True):
        above = [(votes[place], readings[place]) for place in places]
        named = (vote.task, *(parent.text for parent, _ in reversed(above)))
        reading = matcher.read(vote.text, next(filter(None, map(matcher.character, named)), ""))
        chatter = boxed and not vote.mark
        refused = any(v.mark == "against" for v in (vote, *(parent for parent, _ in above)))
        if refused or (not reading.sure and (vote.names_a_plan or chatter)):
            reading = Reading()
        elif reading.sure and rivals:
            reading = reading._replace(doubt="Several plans were pasted, and only one can win.")
        elif reading.sure and boxed and vote.mark != "for":
            reading = reading._replace(doubt="It is not ticked with [X].")
        elif reading.sure:
            reading = reading._replace(doubt=_depending(vote, reading.picks[0], above))
        alters = not (refused or reading.picks) and places and readings[places[-1]].sure
        if alters and (_CONDITION.search(vote.text) or matcher.qualifies(vote.text)):
            doubt = f"The line {quoted(vote.text)} may change it."
            readings[places[-1]] = readings[places[-1]]._replace(doubt=doubt)
        readings.append(reading)
    return readings


def _parents(votes: Sequence[Vote], *, boxed: bool) -> Iterator[list[int]]:
    """For each line, the places of the lines that it is under, outermost first."""
    above: list[tuple[int, float]] = []
    for place, vote in enumerate(votes):
        if boxed and not vote.mark:
            yield []
            continue
        # In a plain list, a line that ends in a colon heads the lines after it.
        depth = vote.depth - (0.5 if not boxed and vote.text.endswith(":") else 0)
        above = [pair for pair in above if pair[1] < depth][-_DEEPEST:]
        yield [parent for parent, _ in above]
        above.append((place, depth))


def _depending(vote: Vote, pick: Pick, above: Sequence[tuple[Vote, Reading]]) -> str:
    if _HEDGE.search(vote.task):
        return f"It depends on {quoted(vote.task)}."
    for parent, reading in above:
        if any(other.name == pick.name for other in reading.picks):
            return "It may only repeat the line that it is under."
        if not parent.names_a_plan and _HEDGE.search(parent.text):
            return f"It depends on {quoted(parent.text)}."
    return ""


@layout.blocks.register
def _plan(plan: Plan) -> Iterator[Block]:
    yield Heading("The plan", tags=("nothing is rolled yet",))
    rows = [(n.number, f"{'-' * n.depth} {n.text}".strip(), n.verdict) for n in plan.lines]
    yield Section.of("", rows, ("Line", "Vote", "Match"))
    if plan.unsure:
        numbers = listed(line.number for line in plan.unsure)
        yield Line(f"Say what is meant by line{'s' * (len(plan.unsure) > 1)} {numbers}.", "bad")
    else:
        yield Line(f"{counted(plan.rolls, 'roll')} to make.", "strong")


@tabular.rows.register
def _rows(plan: Plan) -> Iterator[tabular.Row]:
    yield ("line", "text", "status", "match")
    yield from ((line.number, line.text, line.status, line.verdict) for line in plan.lines)
