"""Which project or saved action a line means by itself. Only one with no other reading is sure."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any, Generic, NamedTuple, TypeVar

from gearwright.campaign.saved import ACTION
from gearwright.core.action import Project
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed, NotFound
from gearwright.core.names import key, pick, unknown
from gearwright.core.record import CHARACTER, PROJECT, Thing
from gearwright.core.wording import quoted
from gearwright.votes.figures import split
from gearwright.votes.options import Options
from gearwright.votes.picks import OPTION, PLAN_ROLLS, Asked, Pick, Reading
from gearwright.votes.tree import Vote
from gearwright.votes.vocabulary import Words, counts_in, telling, words

T = TypeVar("T")
MOST_SUGGESTED = 4
# A line with this many words beside a name is never just that name.
_MOST_BESIDE = 20
_SHORT = 3


class _Names(Generic[T]):
    """Finds names in a line without trying each name."""

    def __init__(self, named: Mapping[Words, list[T]]) -> None:
        self.named = named
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for name in filter(None, named):
            self._lengths[name[0]].add(len(name))

    def inside(self, line: Words) -> Iterator[tuple[T, int, int]]:
        """Each one, with the places where its name starts and ends."""
        for start, word in enumerate(line):
            for end in sorted(start + length for length in self._lengths.get(word, ())):
                found = self.named.get(line[start:end], ()) if end <= len(line) else ()
                yield from ((one, start, end) for one in found)


class _Exact(NamedTuple):
    thing: Thing[Any]
    asked: Asked
    options: tuple[str, ...] = ()

    @property
    def pick(self) -> Pick:
        return Pick(self.thing.name, self.thing.record.kind, options=self.options)


class Matcher:
    def __init__(self, draft: Draft, players: Draft | None = None) -> None:
        self._draft, world = draft, draft.world
        self.views = (draft, players) if players else (draft,)
        self.things = [t for k in (PROJECT, ACTION) for t in (*world.every(k), *world.retired(k))]
        self._picked = {(t.name, t.record.kind): t for t in self.things}
        self._options: dict[str, Options] = {}
        characters: dict[Words, list[str]] = defaultdict(list)
        for name in (everyone := world.names(CHARACTER, secret=True)):
            characters[telling(words(name))].append(name)
        self._secret_characters = set(everyone) - set(world.names(CHARACTER, secret=False))
        self.has_secrets = bool(self._secret_characters) or any(t.secret for t in self.things)
        named: dict[Words, list[Thing[Any]]] = defaultdict(list)
        self._own: dict[str, set[str]] = {}
        self._joined: dict[str, str] = {}
        self._having: dict[str, list[Thing[Any]]] = defaultdict(list)
        for thing in self.things:
            named[own := words(thing.name)].append(thing)
            self._own[thing.id], self._joined[thing.id] = set(telling(own)), "".join(telling(own))
            for word in {*telling(own), self._joined[thing.id]} - {""} if not ended(thing) else ():
                self._having[word].append(thing)
        self._things, self._characters = _Names(named), _Names(characters)
        # Chinese and Japanese have no spaces to find a name by.
        self._unspaced = [w for w in self._having if unicodedata.east_asian_width(w[0]) == "W"]
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        for word in self._having:
            self._by_initial[word[0]].append(word)
        self._close: dict[str, list[str]] = {}

    def undecorate(self, vote: Vote) -> None:
        """Take the figures out of a line. A name may look like figures, and is left whole."""
        if vote.words not in self._things.named:
            names = {thing.name for thing, _, _ in self._things.inside(vote.words)}
            # A ballot's line begins with its name, and may hold others among its needs.
            spans = [found.span() for name in names if (found := _spelled(name).search(vote.text))]
            _, end = min(spans, key=lambda span: (span[0], -span[1]), default=(0, 0))
            text, vote.figures = split(vote.text, end)
            if vote.figures:
                vote.decorated, vote.text, vote.words = vote.text, text, words(text)
        vote.is_name = vote.words in self._things.named

    def read(self, vote: Vote) -> tuple[Reading, Asked]:
        """What a line names, and apart from that, how often and by whom it asks for it."""
        line = vote.words
        exact = self._exact(line)
        live = [one for one in exact if not ended(one.thing)]
        kinds = [figure.text for figure in vote.figures if figure.kind == "kind"]
        if kinds:
            live = [one for one in live if one.pick.kind in kinds] or live
            live = [one for one in live if key(one.thing.name) == key(vote.text)] or live
        if len(live) == 1:
            return Reading((live[0].pick,)), live[0].asked
        if live:
            picks = tuple(one.pick for one in live[:MOST_SUGGESTED])
            return Reading(picks, "More than one thing has that name."), live[0].asked
        near, asked = self.near(line), self._asked(line)
        if exact:
            return Reading(near, ended(exact[0].thing)), asked
        if near:
            return Reading(near, "It is not exactly a name."), asked
        held = (ended(thing) for thing, _, _ in self._things.inside(line))
        return Reading(note=next(held, "")), asked

    def held(self, line: Words) -> tuple[Pick, ...]:
        """Things whose whole name is in the line. Prose is full of slips and halves of names."""
        singular = {*line, *(word.removesuffix("s") for word in line)}
        text = "".join(line)
        return tuple(
            one
            for one in self.near(line)
            if self._own[thing := self.thing(one).id] <= singular or self._joined[thing] in text
        )

    def near(self, line: Words) -> tuple[Pick, ...]:
        """Things with at least half of their words in the line, allowing for slips."""
        close = {known for word in set(line) for known in self._close_to(word)}
        # A name may be written with a space more or less: "flint lock", "waterwheel".
        said = {*line, *map("".join, pairwise(line))}
        close |= {word for word in said if word in self._having}
        spelt = said | {word.removesuffix("s") for word in line}
        shares = {thing.id: (1.0, thing) for thing, _, _ in self._things.inside(line)}
        for thing in (thing for word in close for thing in self._having[word]):
            own = self._own[thing.id]
            if self._joined[thing.id] in said and not self._joined[thing.id].isdecimal():
                shares[thing.id] = 1.0, thing
            elif not all(word.isdecimal() for word in own & close):
                # "Wear a hat" is no slip for "War Walker": a short word is close to too many.
                if own - close and all(len(w) <= _SHORT and w not in spelt for w in own & close):
                    continue
                shares.setdefault(thing.id, (len(own & close) / len(own), thing))
        ranked = sorted(
            (-share, -len(self._own[thing.id]), thing.name, thing.record.kind)
            for share, thing in shares.values()
            if share >= 0.5 and not ended(thing)
        )
        rest = tuple(word for word in counts_in(line)[1] if not self._close_to(word))
        picks = (Pick(name, kind) for _, _, name, kind in ranked[:MOST_SUGGESTED])
        return tuple(replace(one, options=self._switch(self.thing(one), rest)) for one in picks)

    def characters(self, line: Words) -> tuple[tuple[str, ...], Words]:
        """The characters that a line names, and its other telling words."""
        line, names, taken = telling(line), [], set[int]()
        longest_first = sorted(self._characters.inside(line), key=lambda one: one[1] - one[2])
        for name, start, end in longest_first:
            if (
                taken.isdisjoint(range(start, end))
                and len(self._characters.named[line[start:end]]) == 1
            ):
                names.append(name)
                taken.update(range(start, end))
        return tuple(dict.fromkeys(names)), tuple(w for n, w in enumerate(line) if n not in taken)

    def thing(self, one: Pick) -> Thing[Any]:
        return self._picked[one.name, one.kind]

    def is_secret(self, one: Pick) -> bool:
        """Whether players would not see its roll."""
        return one.kind != OPTION and (self.thing(one).secret or one.by in self._secret_characters)

    def holds_secret(self, vote: Vote) -> bool:
        """Whether a line has the name of a secret project, action or character in it."""
        named = self._secret_characters.intersection(self.characters(vote.words)[0])
        return bool(named) or any(map(self.is_secret, self.held(vote.words)))

    def owner(self, one: Pick) -> str | None:
        return self._draft.name_of(self.thing(one).owner)

    def options(self, thing: Thing[Any]) -> Options:
        if thing.id not in self._options:
            self._options[thing.id] = Options(self._draft, thing)
        return self._options[thing.id]

    def is_name(self, text: str) -> bool:
        return any(key(thing.name) == key(text) for thing in self.things)

    def checked(self, given: Pick | str, asked: Asked) -> Pick:
        """A correction, spelled as the campaign does. What it leaves out is as the line `asked`."""
        own = Asked()
        if isinstance(given, str):
            given, own = self._typed(given)
        kinds = [pick(given.kind, (PROJECT, ACTION), "kind")] if given.kind else (PROJECT, ACTION)
        found = [
            t for t in self.things if t.record.kind in kinds and key(t.name) == key(given.name)
        ]
        if not found:
            names = (thing.name for thing in self.things if not ended(thing))
            raise NotFound(unknown(given.name, names, "project or saved action"))
        thing, *others = [t for t in found if not ended(t)] or found[:1]
        if others:
            raise BadInput(f"Put 'project' or 'action' before {quoted(given.name)}: it is both.")
        if ended(thing):
            raise NotAllowed(ended(thing))
        times: int | None = given.times
        by = given.by
        if given.name_only:
            if not own.counts and asked.times is None:
                raise BadInput(f"Say how many times to roll it, like '{thing.name} x1'.")
            times = (own if own.counts else asked).times
            by = own.by or (asked.by if asked.by != self._draft.name_of(thing.owner) else None)
        if times is None or not 1 <= times <= PLAN_ROLLS:
            raise BadInput(f"A line is rolled from 1 up to the limit of {PLAN_ROLLS} times.")
        characters = (name for names in self._characters.named.values() for name in names)
        by = pick(by, characters, CHARACTER) if by else None
        options = tuple(map(self.options(thing).checked, given.options))
        return Pick(thing.name, thing.record.kind, by, times, options)

    def _typed(self, text: str) -> tuple[Pick, Asked]:
        exact = [] if self.is_name(text) else self._exact(words(text))
        exact = [one for one in exact if words(text)[:1] == (one.pick.kind,)] or exact
        if len({one.thing.name for one in exact}) != 1:
            return Pick(text, name_only=True), Asked()
        kind = exact[0].pick.kind if len(exact) == 1 else ""
        return replace(exact[0].pick, kind=kind, name_only=True), exact[0].asked

    def _exact(self, line: Words) -> list[_Exact]:
        """What the line names, with nothing left over but who, how often and a switch."""
        if line and (whole := self._things.named.get(line)):
            return [_Exact(thing, Asked()) for thing in whole]
        found = {}
        for thing, start, end in self._things.inside(line):
            if len(line) - (end - start) >= _MOST_BESIDE:
                continue
            counts, rest = counts_in((*line[:start], "the", *line[end:]))
            characters, rest = self.characters(rest)
            options = self._switch(thing, rest)
            # "Have Otto build it" needs its character.
            rest = rest[1:] if characters and rest[:1] in (("have",), ("let",)) else rest
            if len(counts) <= 1 and len(characters) <= 1 and (options or not rest):
                found[thing.id] = _Exact(thing, Asked(counts, characters), options)
        return list(found.values())

    def _switch(self, thing: Thing[Any], rest: Words) -> tuple[str, ...]:
        name = self.options(thing).switch(rest) if rest else ""
        return (name,) if name else ()

    def _asked(self, line: Words) -> Asked:
        """In a line with other words, a character does the work only if placed as the doer."""
        named = {n for _, start, end in self._things.inside(line) for n in range(start, end)}
        counts, line = counts_in(tuple("the" if n in named else w for n, w in enumerate(line)))
        characters, rest = self.characters(line)
        if all(self._close_to(word) for word in rest):
            return Asked(counts, characters)
        starts = [1 if line[:1] in (("have",), ("let",)) else 0]
        starts += [place + 1 for place, word in enumerate(line) if word == "by"]
        after = (telling(line[start : start + _MOST_BESIDE]) for start in starts)
        doers = (n for one in after for n, start, _ in self._characters.inside(one) if not start)
        return Asked(counts, tuple(dict.fromkeys(doers)))

    def _close_to(self, word: str) -> list[str]:
        if word not in self._close:
            close = difflib.get_close_matches(word, self._by_initial[word[0]], cutoff=0.8)
            self._close[word] = close + [known for known in self._unspaced if known in word]
        return self._close[word]


def _spelled(name: str) -> re.Pattern[str]:
    return re.compile(re.escape(unicodedata.normalize("NFKC", name)), re.IGNORECASE)


def ended(thing: Thing[Any]) -> str:
    """Why a thing can no longer be rolled, if that is so."""
    if thing.retired:
        return f"{thing.name} is retired."
    finished = isinstance(thing.record, Project) and thing.record.standing().outcome is not None
    return f"{thing.name} is finished." if finished else ""
