"""What a line means in its place. It is sure only if it and all above it are understood."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from gearwright.core.wording import quoted
from gearwright.votes.agreeing import with_figures
from gearwright.votes.figures import Figure
from gearwright.votes.markup import QUOTE
from gearwright.votes.matching import MOST_SUGGESTED, Matcher
from gearwright.votes.picks import Asked, Pick, Reading
from gearwright.votes.tree import Vote
from gearwright.votes.vocabulary import (
    Words,
    calls_off,
    counts_in,
    only_denies,
    only_sorts,
    stops,
    words,
)

_CONDITION = frozenset(["if", "unless"])
_AFTERTHOUGHT = re.compile(r"(?:but )?(?:only (?:if|when|after)|unless|or|otherwise|instead)\b")
_RETRACTION = re.compile(
    r"\b(?:(?:chang|switch|retract|withdraw)\w* (?:my )?(?:vote|mind)|scratch that|never ?mind|"
    r"(?:ignore|disregard|cancel) (?:that|this|the above)|just kidding)\b"
)


class _Frame(NamedTuple):
    """What a task, a heading or a parent says of the votes under it."""

    understood: bool
    asked: Asked


class Judge:
    def __init__(self, votes: Sequence[Vote], matcher: Matcher, turn: Sequence[Words]) -> None:
        """`turn` has the names of the campaign's present turn, which are plain headings."""
        self._matcher = matcher
        self._turn = [" ".join(name) for name in turn]
        self._alone = {vote: matcher.read(vote) for vote in votes}
        self._asked: dict[Vote, Asked] = {}
        self._frames: dict[str, _Frame] = {}
        self._over: dict[Vote, str] = {}
        titles = [vote for vote in votes if self.is_title(vote)]
        if any(title.stands and title.children for title in titles):
            titles += [vote for vote in votes if self._may_be_title(vote)]
        self._rivals = _rivals(votes, titles)
        self._afterthoughts = dict(_afterthoughts(votes))
        self._repeats = set(_repeats(votes))
        self._any_vote = any(v.stands and v.role == "vote" and not self.is_title(v) for v in votes)

    def asked(self, vote: Vote) -> Asked:
        """The counts and characters of a line, its tasks and what it is under."""
        if vote not in self._asked:
            self._asked[vote] = self._gathered(vote)
        return self._asked[vote]

    def _gathered(self, vote: Vote) -> Asked:
        counts, characters = self._alone[vote][1]
        counts += tuple(count for task in vote.tasks for count in self._frame(task).asked.counts)
        if not counts and vote.parent and len(vote.parent.children) == 1:
            counts = self._frame(vote.parent.text).asked.counts if not vote.parent.is_title else ()
        for child in vote.children if not counts else ():
            frame = self._frame(child.text)
            counts += frame.asked.counts if frame.understood and child.stands else ()
        for line in (vote, *vote.ancestors, *reversed(vote.headings)):
            own = () if line is vote or line.is_title else (line.text,)
            for frame in map(self._frame, (*own, *line.tasks, line.section)):
                characters += frame.asked.characters if frame.understood else ()
        return Asked(counts, tuple(dict.fromkeys(characters)))

    def reading(self, vote: Vote) -> Reading:
        reading = self._named(vote)
        if vote.lost and (reading.picks or not vote.parent):
            return Reading(note=vote.lost)
        if not (reading.picks or reading.doubt):
            return reading if reading.note or not vote.stands else Reading(note=self._unpaid(vote))
        if note := self._left_out(vote, reading):
            return Reading(note=note)
        asked = self.asked(vote)
        picks = tuple(one for named in reading.picks for one in self._as_asked(named, asked))
        picks = picks[:MOST_SUGGESTED]
        figured = [with_figures(one, vote.figures, self._matcher) for one in picks if vote.figures]
        picks = tuple(one.picks[0] for one in figured) or picks
        _, disagrees, note = figured[0] if figured else Reading()
        doubt = self._standing(vote) or reading.doubt
        doubt = doubt or self._above(vote, picks[0]) or disagrees
        doubt = doubt or self._after(vote, picks[0], asked)
        return Reading(picks, doubt, "" if doubt else note)

    def has_rivals(self, vote: Vote) -> bool:
        return vote.root.task in self._rivals and not vote.root.won

    def names_roll(self, vote: Vote) -> bool:
        return self._alone[vote][0].sure

    def is_no_story(self, vote: Vote) -> bool:
        """Whether it only sorts or counts other votes, or is just the name of a roll."""
        return self.names_roll(vote) or self._frame(vote.text).understood

    def _unpaid(self, vote: Vote) -> str:
        paid = [one.text for one in vote.figures if one.sign == "-"]
        if paid and not self._frame(vote.text).understood and not vote.children:
            return f"Nothing is rolled for it, so {quoted(paid[0])} is not paid."
        return ""

    def _named(self, vote: Vote) -> Reading:
        reading = self._alone[vote][0]
        if vote.role != "vote" and not reading.sure:
            held = self._matcher.held(vote.words)
            return Reading(held, "It is not exactly a name." if held else "")
        for task in vote.tasks if not reading.picks else ():
            if held := self._matcher.held(words(task)):
                return Reading(held, "Only its task holds the name.")
        return reading

    def is_title(self, vote: Vote) -> bool:
        # A project may be called "Plan B".
        return vote.is_title and bool(vote.children or not self._alone[vote][0].sure)

    def _may_be_title(self, vote: Vote) -> bool:
        """Beside a plan, a line such as "Go small" with sub-votes of its own may be another."""
        unknown = not (self._alone[vote][0].picks or self._frame(vote.text).understood)
        return bool(vote.children) and vote.parent is None and unknown

    def _left_out(self, vote: Vote, reading: Reading) -> str:
        """Why a line that holds a name is no vote for it, if that is certain."""
        if vote.struck:
            return "It is struck out."
        if vote.mark == "against":
            return "It is not ticked."
        if vote.role == "voter":
            return "" if vote.unclear else "It is a voter's name."
        if vote.role == "tally":
            return "It is the vote counter's or the ballot's own line."
        if vote.aside and (self._any_vote or vote.role == "prose"):
            return "It is quoted." if vote.aside == QUOTE else "It is in a spoiler."
        if self.is_title(vote) and vote.children:
            below = {p.name for one in vote.descendants for p in self._alone[one][0].picks}
            held = self._matcher.held(vote.words)
            return "It is a plan's title." if all(one.name in below for one in held) else ""
        return ""

    def _as_asked(self, named: Pick, asked: Asked) -> Iterator[Pick]:
        named = replace(named, times=asked.times or 1)
        owner = self._matcher.owner(named)
        yield from (replace(named, by=by) for by in asked.characters if by != owner)
        yield named

    def _standing(self, vote: Vote) -> str:
        """Why the line may not be a winning vote, whatever it says."""
        if vote.aside:
            where = "quoted" if vote.aside == QUOTE else "in a spoiler"
            return f"It is {where}, but nothing else is voted for."
        if vote.unclear:
            return vote.unclear
        if vote.role == "prose":
            return "It holds a name, but is not ticked with [X]."
        if self.has_rivals(vote):
            return vote.root.tied or self._rivals[vote.root.task]
        own, whole = vote.candidate, vote.root.candidate
        if own and whole and own.count is not None and own.count < (whole.count or 0):
            return f"Only {own.count:,} of the {whole.count:,} voters above chose it."
        if vote.mark == "ranked":
            return f"It is marked [{vote.marker}], not [X]."
        if vote.candidate and vote.candidate.count == 0:
            return "Nobody voted for it."
        return ""

    def _above(self, vote: Vote, pick: Pick) -> str:
        """Why its task or a line above it could change what a sure name means."""
        for task in (*vote.tasks, vote.section):
            frame = self._frame(task)
            if not frame.understood or (frame.asked.counts and task not in vote.tasks):
                return f"Its task {quoted(task)} may change what it means."
        for line in (*vote.ancestors, *vote.headings):
            if line not in self._over:
                self._over[line] = self._under(line)
            if self._over[line]:
                repeats = any(one.name == pick.name for one in self._alone[line][0].picks)
                return (
                    "It may only repeat the line that it is under." if repeats else self._over[line]
                )
        return ""

    def _after(self, vote: Vote, pick: Pick, asked: Asked) -> str:
        """Why a later line, or its count or character, leaves a question."""
        for line in (vote, *vote.ancestors):
            if line in self._afterthoughts:
                return f"The line {quoted(self._afterthoughts[line].text)} may change it."
        for line in vote.descendants:
            if line.stands and self._changes(line, pick):
                return f"The line {quoted(line.text)} may change it."
        if asked.times is None:
            counts = " and ".join(f"{count:,}" for count in dict.fromkeys(asked.counts))
            return f"It asks for {counts} rolls."
        if pick.by:
            return f"{pick.name} is not {pick.by}'s."
        if pick.options and pick.times > 1:
            return f"It does not say whether {pick.options[0]} is for each roll."
        return "It may be another voter's copy of the same vote." if vote in self._repeats else ""

    def _under(self, line: Vote) -> str:
        """Why being under this line is a doubt, unless the line is wholly understood."""
        said = f"It is under {quoted(line.text)}, which"
        if line.struck or line.mark == "against":
            return f"{said} is {'struck out' if line.struck else 'not ticked'}."
        if line.unclear:
            return f"{said} may not count."
        if line.mark == "ranked":
            return f"{said} is marked [{line.marker}], not [X]."
        for task in line.tasks:
            if not self._frame(task).understood or not self._adds_up(line, task):
                return f"It is under the task {quoted(task)}, which may change what it means."
        if line.is_title:
            plain = _CONDITION.isdisjoint(line.words) and not counts_in(line.words)[0]
        else:
            plain = self._frame(line.text).understood and self._adds_up(line, line.text)
        if plain and (total := next(_wrong_totals(line), None)):
            return f"{said} says {quoted(total.text)}. Its lines add up to another amount."
        return "" if plain else f"{said} may change what it means."

    def _adds_up(self, line: Vote, text: str) -> bool:
        """Whether a count such as "Workshop (3 actions)" is just what its sub-votes spend."""
        if not (counts := self._frame(text).asked.counts):
            return True
        spent = [self.asked(child).times or 0 for child in line.children if child.stands]
        return counts == (sum(spent),)

    def _changes(self, line: Vote, pick: Pick) -> bool:
        """Whether a sub-vote says who makes the roll above it, how often, or whether at all."""
        frame = self._frame(line.text)
        other = set(frame.asked.characters) - {self._matcher.owner(pick)}
        return stops(line.words) or bool(frame.asked.counts or (frame.understood and other))

    def _frame(self, text: str) -> _Frame:
        if text not in self._frames:
            said = f" {' '.join(words(text))} "
            for name in self._turn:
                said = said.replace(f" {name} ", " ")
            counts, rest = counts_in(tuple(said.split()))
            characters, others = self._matcher.characters(rest)
            understood = only_sorts(others if characters else rest) and len(characters) <= 1
            self._frames[text] = _Frame(understood, Asked(counts, characters))
        return self._frames[text]


def _wrong_totals(line: Vote) -> Iterator[Figure]:
    """A heading's amounts that the lines under it give too, but do not add up to."""
    for total in (one for one in line.figures if one.kind == "amount"):
        parts = list(_amounts_under(line, total))
        if parts and sum(parts) != total.amount:
            yield total


def _amounts_under(line: Vote, total: Figure) -> Iterator[Decimal]:
    def unit(one: Figure) -> tuple[str, bool]:
        said = one.unit.casefold()
        return "dice" if said == "die" else said.removesuffix("s"), one.sign == "+"

    for child in (child for child in line.children if child.stands):
        own = [f.amount for f in child.figures if f.kind == "amount" and unit(f) == unit(total)]
        yield from own or _amounts_under(child, total)


def _rivals(votes: Sequence[Vote], titles: Sequence[Vote]) -> dict[Words, str]:
    """The tasks in which several plans or counted options compete, each with the doubt."""
    headings = {heading for vote in votes for heading in vote.headings}
    plans: dict[Words, set[object]] = defaultdict(set)
    counted: dict[Words, set[object]] = defaultdict(set)
    for title in titles:
        # A line such as "Plan Brass" above "[X] Plan Brass" is the same plan.
        if title.stands and not title.won and (title.role == "vote" or title in headings):
            same = title.role == "prose" and any(
                other.words == title.words for other in votes[title.number : title.number + 1]
            )
            plans[title.task] |= set() if same else {title}
    for vote in votes:
        if vote.stands and vote.candidate and not (vote.parent or vote.won):
            counted[vote.task].add(vote.candidate)
    several = "Several plans were pasted, and only one can win."
    rivals = {task: several for task, found in plans.items() if len(found) > 1}
    several = "The tally has rival options, so say which won."
    return rivals | {task: several for task, found in counted.items() if len(found) > 1}


def _afterthoughts(votes: Sequence[Vote]) -> Iterator[tuple[Vote, Vote]]:
    """Votes, each with a later line that may take it back, such as "or" or "Scratch that"."""
    earlier: list[Vote] = []
    last = None
    for line in votes:
        # A spoiler without a box in it may be the poster's own remark.
        if not (line.stands or (line.role == "prose" and line.aside not in ("", QUOTE))):
            last = last if line.role == "vote" and line.aside else None
            continue
        said = " ".join(line.words)
        if line.role == "prose" and _RETRACTION.search(said):
            yield from ((vote, line) for vote in earlier)
            earlier = []
        elif last and not line.is_name and (line.role == "prose" or line.depth <= last.depth):
            close = line.role == "prose" and not line.after_gap
            counts, rest = counts_in(line.words)
            ends = close and not line.text.endswith(":") and not line.bold
            if (
                ((close or line.role == "vote" or said == "or") and _AFTERTHOUGHT.match(said))
                or (calls_off(line.words) and line.words[-1] in ("that", "it"))
                or (ends and (only_denies(line.words) or (counts and only_sorts(rest))))
                or (close and line.depth > last.depth and (counts or stops(line.words)))
            ):
                rivals = (one for one in (last, *last.ancestors) if one.depth <= line.depth)
                yield (next(rivals, last) if line.role == "vote" or said == "or" else last), line
        last = line if line.role == "vote" else None
        earlier += [line] if last else []


def _repeats(votes: Sequence[Vote]) -> Iterator[Vote]:
    """Votes that come again after prose, as they do when several posts are pasted."""
    first: dict[tuple[Words, ...], int] = {}
    prose = 0
    for vote in votes:
        prose += vote.role == "prose" and not (vote.aside or only_sorts(vote.words))
        if vote.stands and vote.role == "vote":
            said = (
                vote.task,
                vote.words,
                words(" ".join(f.text for f in vote.figures if f.kind == "kind")),
            )
            if first.setdefault(said, prose) != prose:
                yield vote
