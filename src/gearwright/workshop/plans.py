"""A pasted plan with its lines matched, for the game master to look over and correct."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

from gearwright.core.errors import BadInput, GearwrightError, Problem
from gearwright.core.result import Section
from gearwright.core.scene import Scene
from gearwright.core.wording import counted, listed, quoted
from gearwright.publish import layout, tabular
from gearwright.publish.blocks import Block, Heading, Line
from gearwright.workshop.matching import Matcher, Pick, Reading, finished
from gearwright.workshop.votes import Vote, read_votes

# By a line's number: what to roll, or None to leave it as story.
Corrections: TypeAlias = Mapping[int, Pick | str | None]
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


def preview(scene: Scene, text: str, corrections: Corrections) -> Plan:
    votes, matcher = read_votes(text), Matcher(scene)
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


def _readings(votes: Sequence[Vote], matcher: Matcher) -> Iterator[Reading]:
    """What each line means by itself, doubted where the lines around it could change that."""
    boxed = any(vote.mark for vote in votes)
    rivals = max(sum(v.names_a_plan for v in votes if v.mark), sum(v.is_a_count for v in votes)) > 1
    above: list[tuple[Vote, Reading]] = []
    for vote in votes:
        above = [pair for pair in above if pair[0].depth < vote.depth] if vote.mark else above
        named = (vote.task, *(parent.text for parent, _ in reversed(above)))
        reading = matcher.read(vote.text, next(filter(None, map(matcher.character, named)), ""))
        sure = reading.picks and not reading.doubt
        refused = any(v.mark == "against" for v in (vote, *(parent for parent, _ in above)))
        if (vote.mark and refused) or (not sure and (vote.names_a_plan or boxed > bool(vote.mark))):
            reading = Reading()
        elif sure and rivals:
            reading = reading._replace(doubt="Several plans were pasted, and only one can win.")
        elif sure and boxed and vote.mark != "for":
            reading = reading._replace(doubt="It is not ticked with [X].")
        elif sure:
            reading = reading._replace(doubt=_depending(vote, reading.picks[0], above))
        if vote.mark:
            above.append((vote, reading))
        yield reading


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
