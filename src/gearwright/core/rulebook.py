"""A system's rulings and tables, as one immutable and hashable value."""

import tomllib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from importlib.resources import files
from typing import Any, Generic, NamedTuple, TypeVar

from gearwright.core.errors import BadInput, Problem
from gearwright.core.house_rules import HouseRules
from gearwright.core.inputs import Frozen, Inputs, Raw, merged
from gearwright.core.names import key, match, pick, unknown
from gearwright.core.result import Section
from gearwright.core.wording import listed, quoted, spoken

TablesT = TypeVar("TablesT", bound=Inputs)
NO_RULINGS: Frozen[str, str] = Frozen()


class TableEntry(NamedTuple):
    """One entry of a table, such as a tier with its total."""

    table: str
    name: str
    value: Any


@dataclass(frozen=True)
class Ruling:
    """A place where the source can be read in several ways. The first reading is the default."""

    name: str
    question: str
    readings: Mapping[str, str]
    # A few words for it and for its readings, where their names would not do on a page.
    title: str = ""
    briefly: Mapping[str, str] = field(default_factory=dict)

    @property
    def default(self) -> str:
        return next(iter(self.readings))

    @property
    def label(self) -> str:
        return self.title or spoken(self.name)

    def brief(self, reading: str) -> str:
        return self.briefly.get(reading, reading.replace("_", " "))

    def in_words(self, reading: str) -> str:
        """Like "Leftover successes: carried"."""
        return f"{self.label}: {self.brief(reading)}"


@dataclass(frozen=True, eq=False)
class Rulebook(Generic[TablesT]):
    """Hashed by identity, which is cheap: `Game.rulebook` gives one object for the same rules."""

    rulings: Mapping[str, str]
    tables: TablesT
    house_rules: HouseRules | None = None


@dataclass(frozen=True, eq=False)
class Game(Generic[TablesT]):
    """A system's rules as published. `package` holds its `tables.toml`."""

    name: str
    title: str
    package: str
    tables: type[TablesT]
    rulings: tuple[Ruling, ...]
    # For a system file, which has no rulings or published tables: its rules in words.
    in_words: tuple[Section, ...] = ()
    # By a table's name: whether players must not learn what house rules put under this key.
    secret_tables: Mapping[str, Callable[[str], bool]] = field(default_factory=dict)

    def ruling(self, name: str) -> Ruling:
        known = {ruling.name: ruling for ruling in self.rulings}
        return known[pick(name, known, "ruling")]

    @cached_property
    def published_tables(self) -> Raw:
        return tomllib.loads(files(self.package).joinpath("tables.toml").read_text("utf-8"))

    def rulebook(
        self, rulings: Frozen[str, str] = NO_RULINGS, house_rules: HouseRules | None = None
    ) -> Rulebook[TablesT]:
        """The rules in force: `rulings` beat `house_rules`, which beat the published rules."""
        return _rulebook(self, rulings, house_rules)

    def known_house_rules(
        self, house: HouseRules | None, shown: Collection[TableEntry] = ()
    ) -> HouseRules | None:
        """House rules without their secret entries, but for those that a reveal has `shown`."""
        if house is None or not self.secret_tables:
            return house
        hiding, open_entries = self.secret_tables, {(t, key(n), v) for t, n, v in shown}
        tables = {n: v for n, v in house.tables.items() if self.tables.field_named(n) not in hiding}
        # Read from the rulebook, since a file can spell one key in many ways.
        own, published = (
            book.tables.model_dump(mode="json", include=set(hiding))
            for book in (self.rulebook(house_rules=house), self.rulebook())
        )
        for table, is_secret in hiding.items():
            if changed := {
                name: value
                for name, value in own[table].items()
                if value != published[table].get(name)
                and (not is_secret(name) or (table, key(name), value) in open_entries)
            }:
                tables[table] = changed
        # An empty set of house rules would still say that there are some.
        return HouseRules(rulings=house.rulings, tables=tables) if tables or house.rulings else None


@lru_cache(maxsize=128)
def _rulebook(
    game: Game[Any], rulings: Frozen[str, str], house_rules: HouseRules | None
) -> Rulebook[Any]:
    house = house_rules or HouseRules()
    if house.system and key(house.system) != game.name:
        raise BadInput(
            f"These house rules are for {quoted(house.system)}, not {game.name}.", "house_rules"
        )
    chosen, faults = _readings(game, merged(house.rulings, rulings))
    try:
        tables = game.tables(**merged(game.published_tables, house.tables))
    except BadInput as error:
        faults += [Problem(f"In [tables]: {p.text}", "house_rules") for p in error.problems]
    if faults:
        raise BadInput(faults)
    return Rulebook(Frozen(chosen), tables, house_rules)


def _readings(game: Game[Any], given: Mapping[str, str]) -> tuple[dict[str, str], list[Problem]]:
    known = {ruling.name: ruling for ruling in game.rulings}
    chosen = {name: ruling.default for name, ruling in known.items()}
    faults = []
    for typed, value in given.items():
        if (name := match(typed, known)) is None:
            faults.append(unknown(typed, known, "ruling"))
        elif (reading := match(value, known[name].readings)) is None:
            valid = listed(known[name].readings, "or")
            faults.append(f"The ruling {name} is {valid}, not {quoted(value)}.")
        else:
            chosen[name] = reading
    return chosen, [Problem(text, "rulings") for text in faults]
