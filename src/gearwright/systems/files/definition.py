"""What a system file says, once it is read. Every mapping of names is keyed by `names.key`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from numbers import Integral

from gearwright.core.names import key
from gearwright.core.wording import spoken
from gearwright.dice.notation import formula as syntax
from gearwright.engine import NEVER, UNFINISHED
from gearwright.systems.files.faults import Where

TURN, PROGRESS, TARGET, OVERFLOW = "turn", "progress", "target", "overflow"
DONE, OUT_OF_TURNS = "done", "out_of_turns"
RESERVED_ENDINGS = (DONE, OUT_OF_TURNS, NEVER, UNFINISHED)
_WHOLE = re.compile(r"\s*([+-]?[0-9]{1,16})\s*")


def whole_number(given: object) -> int | None:
    """A whole number, or text that spells one."""
    if isinstance(given, str):
        found = _WHOLE.fullmatch(given.replace("−", "-"))
        return int(found[1]) if found else None
    return int(given) if isinstance(given, Integral) and not isinstance(given, bool) else None


def word_key(word: str) -> str | int:
    """What two keys of a table share when they are the same key."""
    number = whole_number(word)
    return key(word) if number is None else number


@lru_cache(maxsize=1024)
def identifier(name: str) -> str:
    """A name in JSON: "Failed, materials kept" is failed_materials_kept."""
    letters = re.sub("['’]", "", name.lower())
    # Marks count as letters: in many scripts they are the vowels.
    spaced = "".join(one if unicodedata.category(one)[0] in "LMN" else " " for one in letters)
    return "_".join(spaced.split())


def label(name: str) -> str:
    """A name in a sentence: "Lab total", "DC"."""
    initials = re.fullmatch(r"(?i)[b-df-hj-np-tv-xz]{2,3}|ac", name)
    return name.upper() if initials else spoken(name.strip("_"))


@dataclass(frozen=True, eq=False)
class Formula:
    text: str
    tree: syntax.Formula
    where: Where

    @cached_property
    def nodes(self) -> tuple[syntax.Formula, ...]:
        return tuple(syntax.walk(self.tree))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names that it reads itself, once for each time that it does."""
        return tuple(key(node.name) for node in self.nodes if isinstance(node, syntax.Name))

    @cached_property
    def tables(self) -> frozenset[str]:
        return frozenset(key(node.table) for node in self.nodes if isinstance(node, syntax.Lookup))

    @cached_property
    def has_dice(self) -> bool:
        return any(isinstance(node, syntax.Dice) for node in self.nodes)


@dataclass(frozen=True, eq=False)
class Table:
    """Words or whole numbers, to whole numbers. It also holds an input's choices."""

    name: str
    entries: Mapping[str, int]

    @cached_property
    def words(self) -> Mapping[str | int, str]:
        """Each key as it is spelled here, by `word_key`."""
        return {word_key(word): word for word in self.entries}

    @cached_property
    def by_number(self) -> Mapping[int, int]:
        numbers = sorted(number for number in self.words if isinstance(number, int))
        return {number: self.entries[self.words[number]] for number in numbers}


@dataclass(frozen=True)
class Entry:
    """A number on the sheet, or an input: a range, or `choices`. `default` may be a word."""

    name: str
    least: int | None = None
    most: int | None = None
    choices: Table | None = None
    default: int | str | None = None
    about: str = ""

    @property
    def label(self) -> str:
        return label(self.name)


@dataclass(frozen=True)
class Value:
    name: str
    formula: Formula


@dataclass(frozen=True)
class Counter:
    """Without `most` it is a tally."""

    name: str
    most: Formula | None
    end: str
    about: str


@dataclass(frozen=True)
class Change:
    counter: str
    adds: bool  # or else it sets
    amount: Formula


@dataclass(frozen=True, eq=False)
class Outcome:
    """An outcome, or a quality, which has only a name and a test."""

    name: str
    where: Where
    when: Formula | None = None
    success: bool = False
    gain: Formula | None = None
    changes: tuple[Change, ...] = ()
    end: str = ""
    about: str = ""

    @property
    def effects(self) -> tuple[Formula, ...]:
        """The gain, if there is one, and then each change's amount."""
        return (*filter(None, [self.gain]), *(change.amount for change in self.changes))


@dataclass(frozen=True, eq=False)
class Definition:
    """One rule. With a `target` it is long work."""

    name: str
    where: Where
    about: str
    sheet: Mapping[str, Entry]
    tables: Mapping[str, Table]
    inputs: Mapping[str, Entry]
    values: Mapping[str, Value]
    outcomes: tuple[Outcome, ...]
    needs: tuple[Formula, ...]
    cost: Mapping[str, Formula]
    target: Formula | None
    unit: str
    units: str
    limit: Formula | None
    roll_cost: Mapping[str, Formula]
    reveal: Formula | None
    counters: Mapping[str, Counter]
    qualities: tuple[Outcome, ...]

    @cached_property
    def entries(self) -> Mapping[str, Entry]:
        return {**self.sheet, **self.inputs}

    @cached_property
    def named(self) -> Mapping[str, Formula]:
        """Each name that stands for a formula: the values, and the target."""
        values = {name: value.formula for name, value in self.values.items()}
        return values | ({TARGET: self.target} if self.target else {})

    @cached_property
    def capped(self) -> tuple[str, ...]:
        return tuple(name for name, counter in self.counters.items() if counter.most)

    @cached_property
    def tallies(self) -> tuple[str, ...]:
        return tuple(name for name, counter in self.counters.items() if not counter.most)

    @cached_property
    def in_turns(self) -> tuple[Formula, ...]:
        """The formulas of the outcomes."""
        return tuple(f for one in self.outcomes for f in (one.when, *one.effects) if f)

    @cached_property
    def in_qualities(self) -> tuple[Formula, ...]:
        return tuple(quality.when for quality in self.qualities if quality.when)

    @cached_property
    def costs(self) -> tuple[Formula, ...]:
        return (*self.cost.values(), *self.roll_cost.values())

    @cached_property
    def settled(self) -> tuple[Formula, ...]:
        """The formulas that are worked out before the first turn."""
        mosts = (counter.most for counter in self.counters.values())
        return tuple(filter(None, [self.target, self.limit, *self.needs, *self.costs, *mosts]))

    @cached_property
    def formulas(self) -> tuple[Formula, ...]:
        values = (value.formula for value in self.values.values())
        others = (*self.in_turns, *self.in_qualities, *filter(None, [self.reveal]))
        return (*self.settled, *values, *others)

    def reads(self, formulas: Iterable[Formula], *, stop_at: str = "") -> set[str]:
        """Every name that these read, themselves or through others, but not through `stop_at`."""
        found: set[str] = set()
        waiting = list(formulas)
        while waiting:
            new = set(waiting.pop().names) - found
            found |= new
            waiting += [self.named[name] for name in new if name in self.named and name != stop_at]
        return found

    def under(self, formulas: Iterable[Formula], *, stop_at: str = "") -> Iterator[Formula]:
        """These, and the named formulas that they read."""
        yield from (formulas := list(formulas))
        names = self.reads(formulas, stop_at=stop_at) - {stop_at}
        yield from (formula for name, formula in self.named.items() if name in names)

    @cached_property
    def behind(self) -> Mapping[str, frozenset[str]]:
        """For each named formula, all that it reads."""
        return {name: frozenset(self.reads([formula])) for name, formula in self.named.items()}

    @cached_property
    def rolled(self) -> frozenset[str]:
        """The values that hold dice, or read one that does."""
        dice = {name for name, formula in self.named.items() if formula.has_dice}
        return frozenset(name for name in self.named if name in dice or self.behind[name] & dice)

    @cached_property
    def changing(self) -> frozenset[str]:
        """The names that can differ from turn to turn."""
        moving = {TURN, PROGRESS, OVERFLOW, *self.counters, *self.rolled}
        return frozenset(moving | {name for name in self.named if self.behind[name] & moving})

    @cached_property
    def read_in_turns(self) -> frozenset[str]:
        return frozenset(self.reads(self.in_turns))

    @cached_property
    def read_in_qualities(self) -> frozenset[str]:
        return frozenset(self.reads(self.in_qualities))

    @cached_property
    def read_once(self) -> frozenset[str]:
        """The values that a turn reads in one place only, which need not be remembered."""
        names = [name for formula in self.under(self.in_turns) for name in formula.names]
        return frozenset(n for n in self.named if names.count(n) == 1 and n not in self.watched)

    @cached_property
    def watched(self) -> Mapping[str, tuple[int, ...]]:
        """For each value, the faces whose counts a turn reads."""
        faces: dict[str, dict[int, None]] = {}
        for formula in self.under(self.in_turns):
            for node in formula.nodes:
                if isinstance(node, syntax.FaceCount):
                    faces.setdefault(key(node.of.name), {})[node.face] = None
        return {name: tuple(some) for name, some in faces.items()}

    @cached_property
    def hidden(self) -> frozenset[str]:
        """With `reveal`, the inputs that the target reads."""
        return (
            self.behind[TARGET].intersection(self.inputs)
            if self.reveal and self.target
            else frozenset()
        )

    @cached_property
    def secrets(self) -> frozenset[str]:
        """With `reveal`, the target and all that would tell it, but that no turn explains."""
        if not (self.reveal and self.target):
            return frozenset()
        told = self.reads([*self.in_turns, *self.costs])
        own = {TARGET, *self.hidden, *(self.behind[TARGET].intersection(self.values) - told)}
        return frozenset(own | {name for name in self.values if self.behind[name] & own})

    @cached_property
    def endings(self) -> Mapping[str, str]:
        """The name of each of the file's own endings that is not a success, by its identifier."""
        names = [one.end for one in self.outcomes] + [one.end for one in self.counters.values()]
        return {identifier(name): name for name in names if name}


@dataclass(frozen=True, eq=False)
class Contents:
    name: str
    about: str
    sheet: Mapping[str, Entry]
    tables: Mapping[str, Table]
    rules: tuple[Definition, ...]
