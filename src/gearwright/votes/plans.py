"""A pasted plan with its lines matched, for the game master to look over and correct."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, TypeAlias

from gearwright.campaign.events import SETTINGS
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, GearwrightError, Problem
from gearwright.core.result import Section
from gearwright.core.wording import counted, listed
from gearwright.publish import layout, tabular
from gearwright.publish.blocks import Block, Heading, Line
from gearwright.votes import subvotes
from gearwright.votes.billing import PlanBill, Spend, plan_bill
from gearwright.votes.judging import Judge
from gearwright.votes.matching import Matcher, ended
from gearwright.votes.options import costs_in
from gearwright.votes.picks import OPTION, Pick, Reading
from gearwright.votes.reading import read_votes
from gearwright.votes.story import told
from gearwright.votes.tree import Vote
from gearwright.votes.vocabulary import words
from gearwright.votes.winners import decide

# By a line's number: what to roll, or None to leave it as story.
Corrections: TypeAlias = Mapping[int, Pick | str | None]
_LONGEST_SHOWN = 2_000
_REPEATED = "The post repeats the line as story, and hides the roll."
_WITHHELD = (
    "The post leaves the line out, unless you make it story. If voters wrote it, paste their tally."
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
    # Why it is story although it holds a name, or which of its figures are not counted.
    note: str = ""
    # The options that it is rolled with: its own, and those of its sub-votes.
    options: tuple[str, ...] = ()
    # The count and the character that it asks for, which a correction keeps.
    times: int | None = 1
    by: str | None = None
    # Whether it heads one of several rivals, so that it can be named as the winner.
    rival: bool = False
    # "lost" in an option that lost, and "tally" for a vote counter's own line or a voter's name.
    aside: str = ""
    # `options` as the roll takes them.
    inputs: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @property
    def status(self) -> str:
        return "unsure" if self.doubt else "matched" if self.pick else "story"

    @property
    def verdict(self) -> str:
        if self.doubt:
            maybe = f" Perhaps {listed(self.suggestions, 'or')}?" if self.suggestions else ""
            return f"Unsure. {self.doubt}{maybe}"
        if self.aside == "tally":
            return f"Not a vote. {self.note}" if self.note else "Not a vote"
        if self.pick is None:
            return f"Story. {self.note}" if self.note else "Story"
        if self.pick.kind == OPTION:
            return f"Option {self.pick.name}"
        secret = " (secret)" if self.secret else ""
        return f"Roll {replace(self.pick, options=self.options)}{secret}" + (
            f". {self.note}" if self.note else ""
        )

    def to_json(self) -> dict[str, Any]:
        own = {name: value for name, value in asdict(self).items() if name != "inputs"}
        return own | {
            "pick": self.pick.to_json() if self.pick else None,
            "suggestions": [pick.to_json() for pick in self.suggestions],
            "options": list(self.options),
            "status": self.status,
        }


@dataclass(frozen=True)
class Plan:
    """`offered` is everything that a line could be corrected to."""

    lines: tuple[PlanLine, ...]
    offered: tuple[Pick, ...] = ()
    # The same votes as matched to what players know, for a plan that is to be pasted.
    for_players: "Plan | None" = field(default=None, compare=False, repr=False)
    # What won a tally, in a sentence for each task.
    winners: tuple[str, ...] = ()
    # What a post repeats of it.
    title: str = ""
    story: tuple[str, ...] = ()
    bill: PlanBill = field(default_factory=PlanBill)

    @property
    def spends(self) -> list[Spend]:
        lines = ((line, line.pick) for line in self.lines if line.pick)
        return [Spend(n.number, pick, n.inputs, costs_in(n.options)) for n, pick in lines]

    @property
    def unsure(self) -> tuple[PlanLine, ...]:
        return tuple(line for line in self.lines if line.doubt)

    @property
    def rolls(self) -> int:
        return sum(line.pick.times for line in self.lines if line.pick)

    @property
    def is_empty(self) -> bool:
        return not (self.rolls or self.story)

    def to_json(self) -> dict[str, Any]:
        lines = [line.to_json() for line in self.lines]
        return {
            "lines": lines,
            "rolls": self.rolls,
            "unsure": [line.number for line in self.unsure],
            "winners": list(self.winners),
            "title": self.title,
            "story": list(self.story),
            "bill": self.bill.to_json(),
        }


def preview(
    draft: Draft,
    text: str,
    corrections: Corrections,
    *,
    players: Draft | None = None,
    top: int | None = None,
    winners: Collection[int] = (),
) -> Plan:
    """A figure in a line may agree with the `draft`, or with what `players` know."""
    matcher = Matcher(draft, players)
    votes = read_votes(text, matcher.undecorate)
    won = decide(votes, top, winners)
    settings = draft.peek(SETTINGS)
    turn = [f"turn {draft.turn}", "this turn", settings.record.turn_name if settings else ""]
    headings = [words(name) for name in turn]
    judge = Judge(votes, matcher, headings)
    readings, given_to = _corrected(votes, matcher, judge, corrections)
    secret = {v for v in votes if readings[v].sure and matcher.is_secret(readings[v].picks[0])}
    # Outside a tally, a line with a secret's name may be one that the game master added.
    withheld = {v for v in secret if not v.candidate and matcher.holds_secret(v)}
    unseen = secret | {option for roll in secret for option in given_to[roll]}
    known = Judge(votes, Matcher(players), headings) if players and matcher.has_secrets else judge
    title, story = told(votes, readings, judge, known, secret=unseen, withheld=withheld)
    lines = []
    for vote in votes:
        picks, doubt, note = readings[vote]
        pick = picks[0] if picks and not doubt else None
        said, asked = ": ".join((*vote.tasks, vote.written)), judge.asked(vote)
        thing = matcher.thing(pick) if pick and pick.kind != OPTION else None
        options = (readings[option].picks[0].name for option in given_to[vote])
        given = tuple(dict.fromkeys((*pick.options, *options))) if pick else ()
        if vote in secret and vote.role == "vote":
            note = f"{note} {_WITHHELD if vote in withheld else _REPEATED}".strip()
        lines.append(
            PlanLine(
                vote.number,
                said if len(said) <= _LONGEST_SHOWN else f"{said[:_LONGEST_SHOWN]}…",
                vote.depth,
                pick,
                doubt,
                suggestions=picks if doubt else (),
                secret=vote in secret,
                note=note,
                options=given,
                times=asked.times,
                by=asked.by,
                rival=vote.rival,
                aside="" if picks else _aside(vote),
                inputs=matcher.options(thing).inputs(given) if thing and given else {},
            )
        )
    offered = (Pick(t.name, t.record.kind, name_only=True) for t in matcher.things if not ended(t))
    plan = Plan(tuple(lines), tuple(offered), winners=tuple(won), title=title, story=story)
    return replace(plan, bill=plan_bill(draft, plan.spends))


def _aside(vote: Vote) -> str:
    return "lost" if vote.lost else "tally" if vote.role in ("tally", "voter") else ""


def _corrected(
    votes: Sequence[Vote], matcher: Matcher, judge: Judge, corrections: Corrections
) -> tuple[dict[Vote, Reading], dict[Vote, list[Vote]]]:
    """Each line's reading, and the sub-votes that give it an option."""
    faults = [
        Problem(f"Line {number}: the plan's lines run from 1 to {len(votes)}.", f"line.{number}")
        for number in corrections
        if number not in range(1, len(votes) + 1)
    ]
    readings: dict[Vote, Reading] = {}
    options: dict[Vote, list[Vote]] = defaultdict(list)
    # The lines that are or were rolls. One that is corrected to story takes its options with it.
    rolls: dict[Vote, Pick] = {}
    latest, problems = None, []
    for vote in votes:
        reading = voted = judge.reading(vote)
        roll = next((line for line in vote.ancestors if line in rolls), latest)
        dropped = roll is not None and not readings[roll].picks
        try:
            if vote.number not in corrections:
                if roll and not dropped:
                    reading = subvotes.read(vote, voted, roll, rolls[roll], matcher)
            elif (given := corrections[vote.number]) is None:
                reading = Reading()
            elif option := subvotes.corrected(given, rolls[roll] if roll else None, matcher):
                reading = Reading() if dropped else Reading((option,))
            else:
                reading = Reading((_keeping(matcher.checked(given, judge.asked(vote)), voted),))
        except GearwrightError as fault:
            problems.append(Problem(f"Line {vote.number}: {fault}", f"line.{vote.number}"))
        readings[vote] = reading
        if roll and reading.sure and reading.picks[0].kind == OPTION:
            options[roll].append(vote)
        elif named := [p for p in (*reading.picks, *voted.picks) if p.kind != OPTION]:
            rolls[latest := vote] = named[0]
    if problems or faults:
        raise BadInput([*problems, *faults])
    return readings, options


def _keeping(pick: Pick, voted: Reading) -> Pick:
    """A correction, with the options that the line itself gave to the same thing."""
    same = (one.options for one in voted.picks if (one.name, one.kind) == (pick.name, pick.kind))
    return replace(pick, options=pick.options or next(same, ()))


@layout.blocks.register
def _plan(plan: Plan) -> Iterator[Block]:
    yield Heading("The plan", tags=("nothing is rolled yet",))
    yield from (Line(sentence, "strong") for sentence in plan.winners)
    rows = [(n.number, f"{'-' * n.depth} {n.text}".strip(), n.verdict) for n in plan.lines]
    yield Section.of("", rows, ("Line", "Vote", "Match"))
    if plan.bill.totals:
        yield plan.bill.section
    yield from (Line(problem.text, "bad") for problem in plan.bill.problems)
    if plan.unsure:
        numbers = listed(line.number for line in plan.unsure)
        yield Line(f"Say what is meant by line{'s' * (len(plan.unsure) > 1)} {numbers}.", "bad")
    elif not plan.bill.payable:
        yield Line("It cannot be rolled as it stands.", "bad")
    elif not plan.rolls:
        said = "and no story to keep" if plan.is_empty else "but its story will be in the post"
        yield Line(f"Nothing to roll, {said}.", "bad" if plan.is_empty else "strong")
    else:
        yield Line(f"{counted(plan.rolls, 'roll')} to make.", "strong")


@tabular.rows.register
def _rows(plan: Plan) -> Iterator[tabular.Row]:
    yield ("line", "text", "status", "match")
    yield from ((line.number, line.text, line.status, line.verdict) for line in plan.lines)
