"""Which project or saved action a line means. Only a line with no other reading is sure."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from gearwright.campaign.saved import ACTION
from gearwright.core.action import Project
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed, NotFound
from gearwright.core.names import key, pick, unknown
from gearwright.core.record import CHARACTER, PROJECT, Thing
from gearwright.core.wording import quoted
from gearwright.votes.reading import bare

PLAN_ROLLS = 200
_MOST_SUGGESTED = 4
# Words that add nothing to a name. Any other word could change what is meant: "sell", "stop".
_IDLE = re.compile(
    r"(?:work|invent|research|develop|build|keep|roll)(?:s|ing)?|continu(?:e|es|ing)|resumes?|"
    r"on|the|a|an|our|his|her|their|s|to|by|project|action"
)
_TIMES = re.compile(r"\b(?:x ?([0-9]{1,9})|([0-9]{1,9}) ?(?:x|times|actions?|rolls?)|twice)\b")


@dataclass(frozen=True)
class Pick:
    """What to roll for a line. `kind` is "project" or "action". `by` stands in for its owner."""

    name: str
    kind: str = ""
    by: str | None = None
    times: int = 1

    def __str__(self) -> str:
        times = f" x{self.times}" if self.times != 1 else ""
        return f"{self.kind} {self.name}{times}".strip() + (f" by {self.by}" if self.by else "")


class Reading(NamedTuple):
    """What a line may mean. With no picks and no doubt, it is story."""

    picks: tuple[Pick, ...] = ()
    doubt: str = ""

    @property
    def sure(self) -> bool:
        return bool(self.picks) and not self.doubt


def words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+|[?+]", key(bare(text)).replace("×", " x ")))


class Matcher:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.things = [t for kind in (PROJECT, ACTION) for t in draft.world.every(kind)]
        self._names = {thing.id: words(thing.name) for thing in self.things}
        self._characters: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for name in draft.world.names(CHARACTER, secret=True):
            self._characters[_telling(words(name))].append(name)
        self._named: dict[tuple[str, ...], list[Thing[Any]]] = defaultdict(list)
        self._having: dict[str, list[Thing[Any]]] = defaultdict(list)
        for thing in self.things:
            self._named[self._names[thing.id]].append(thing)
            for word in set(_telling(self._names[thing.id])) if not finished(thing) else ():
                self._having[word].append(thing)
        self._lengths = sorted({len(name) for name in self._named if name})
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        for word in self._having:
            self._by_initial[word[0]].append(word)

    def read(self, text: str, context: str = "") -> Reading:
        """`context` is a character that the line's task or its parent names."""
        exact = self._exact(words(text))
        if not exact:
            near = self._near(words(text))
            return Reading(near, "It is not exactly a name." if near else "")
        picks = tuple(one for thing, one in exact if not finished(thing))
        if not picks:
            thing = exact[0][0]
            return Reading(self._near(words(text)), f"{thing.name} is finished.")
        if len(picks) > 1:
            return Reading(picks[:_MOST_SUGGESTED], "More than one thing has that name.")
        thing, one = next(pair for pair in exact if pair[1] is picks[0])
        if not 1 <= one.times <= PLAN_ROLLS:
            return Reading((replace(one, times=1),), f"It asks for {one.times:,} rolls.")
        by, own = one.by or context, replace(one, by=None)
        if by and by != self._draft.name_of(thing.owner):
            return Reading((replace(one, by=by), own), f"{thing.name} is not {by}'s.")
        return Reading((own,))

    def character(self, text: str) -> str:
        """The character whom a text names, with nothing else in it."""
        found = self._characters.get(_telling(words(text)) or ("",), [])
        return found[0] if len(found) == 1 else ""

    def qualifies(self, text: str) -> bool:
        """Whether a sub-vote says who makes the roll above it, or how often."""
        return bool(self.character(text) or _TIMES.search(" ".join(words(text))))

    def checked(self, given: Pick | str) -> Pick:
        """A correction, with its names as the campaign spells them."""
        if isinstance(given, str):
            given = self._typed(given)
        kinds = [pick(given.kind, (PROJECT, ACTION), "kind")] if given.kind else (PROJECT, ACTION)
        found = [
            t for t in self.things if t.record.kind in kinds and key(t.name) == key(given.name)
        ]
        if not found:
            names = (thing.name for thing in self.things if not finished(thing))
            raise NotFound(unknown(given.name, names, "project or saved action"))
        thing, *others = [t for t in found if not finished(t)] or found[:1]
        if others:
            raise BadInput(f"Put 'project' or 'action' before {quoted(given.name)}: it is both.")
        if finished(thing):
            raise NotAllowed(f"{thing.name} is finished.")
        if not 1 <= given.times <= PLAN_ROLLS:
            raise BadInput(f"A line is rolled from 1 up to the limit of {PLAN_ROLLS} times.")
        characters = (name for names in self._characters.values() for name in names)
        by = pick(given.by, characters, CHARACTER) if given.by else None
        return Pick(thing.name, thing.record.kind, by, given.times)

    def _typed(self, text: str) -> Pick:
        if any(key(thing.name) == key(text) for thing in self.things):
            return Pick(text)
        picks = [one for _, one in self._exact(words(text))]
        picks = [one for one in picks if words(text)[:1] == (one.kind,)] or picks
        if len(picks) == 1:
            return picks[0]
        return replace(picks[0], kind="") if len({p.name for p in picks}) == 1 else Pick(text)

    def _exact(self, line: tuple[str, ...]) -> list[tuple[Thing[Any], Pick]]:
        """The things that the line names, with nothing left over but who, and how often."""
        if line and (whole := self._named.get(line)):
            return [(thing, Pick(thing.name, thing.record.kind)) for thing in whole]
        found = {}
        for thing, rest in self._inside(line):
            counts = [int(m[1] or m[2] or 2) for m in _TIMES.finditer(rest)]
            left = _TIMES.sub(" ", rest).replace("|", " ")
            by = self.character(left)
            if len(counts) <= 1 and (by or not _telling(tuple(left.split()))):
                one = Pick(thing.name, thing.record.kind, by or None, *counts)
                found[thing.id] = thing, one
        return list(found.values())

    def _inside(self, line: tuple[str, ...]) -> Iterator[tuple[Thing[Any], str]]:
        # A line much longer than its name is never just that name.
        for length in (n for n in self._lengths if len(line) - n < 20):
            for start in range(len(line) - length + 1):
                for thing in self._named.get(line[start : start + length], ()):
                    yield thing, " ".join([*line[:start], "|", *line[start + length :]])

    def _near(self, line: tuple[str, ...]) -> tuple[Pick, ...]:
        """Things with at least half of their words in the line, allowing for slips."""
        close = {
            known
            for word in set(line)
            for known in difflib.get_close_matches(word, self._by_initial[word[0]], cutoff=0.8)
        }
        things = {thing.id: thing for word in close for thing in self._having[word]}
        ranked = []
        for thing in things.values():
            own = set(_telling(self._names[thing.id]))
            share = len(own & close) / len(own)
            if share >= 0.5 and not all(word.isdecimal() for word in own & close):
                ranked.append((-share, -len(own), thing.name, thing.record.kind))
        return tuple(Pick(name, kind) for _, _, name, kind in sorted(ranked)[:_MOST_SUGGESTED])


def finished(thing: Thing[Any]) -> bool:
    return isinstance(thing.record, Project) and thing.record.standing().outcome is not None


def _telling(line: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(word for word in line if not _IDLE.fullmatch(word))
