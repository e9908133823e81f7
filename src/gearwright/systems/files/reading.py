"""From a system file's plain data to its definitions. Formulas' meanings are checked later."""

import re
from collections.abc import Iterator, Mapping

from gearwright.core import limits
from gearwright.core.inputs import Raw
from gearwright.core.names import key, match
from gearwright.core.wording import quoted
from gearwright.dice.notation.formula import Misread, Name, is_reserved, parse_formula
from gearwright.systems.files.definition import (
    OVERFLOW,
    PROGRESS,
    TARGET,
    TURN,
    Change,
    Contents,
    Counter,
    Definition,
    Entry,
    Formula,
    Outcome,
    Table,
    Value,
    word_key,
)
from gearwright.systems.files.faults import Faults, FaultyFile, Where
from gearwright.systems.files.keys import Keys

FORMAT = 1
_FILE = ("format", "name", "about", "sheet", "tables", "rule")
_ENTRY = ("min", "max", "choices", "table", "default", "about")
_LONG_RULE = ("target", "unit", "units", "limit", "roll_cost", "reveal", "counters", "quality")
_RULE = ("name", "about", "needs", "cost", "inputs", "values", "outcome", *_LONG_RULE)
_LONG_OUTCOME = ("gain", "add", "set", "end")
_OUTCOME = ("name", "when", "about", "success", *_LONG_OUTCOME)
_NO_TARGET = "Only long work has this. Give the rule a target, or leave this out."


def contents_of(data: Raw, faults: Faults) -> Contents:
    _check_format(data)
    file = Keys(data, Where(), faults, _FILE)
    file.require("format", f"Begin the file with the line format = {FORMAT}.")
    if file.number("format") not in (None, FORMAT):
        file.fault("format", f"This must be {FORMAT}.")
    file.require("name", 'Name the system, like name = "Project clocks".')
    name, about = file.title("name"), file.text("about")
    listed = file.inner("tables")
    tables = {key(name): _table(listed, name) for name in _names(listed, {}, "a table")}
    taken: dict[str, str] = {}
    sheet = _entries(file.inner("sheet"), tables, taken, "on the sheet")
    rules: list[Definition] = []
    if data.get("rule", []) == []:
        file.fault("rule", "There is no rule. Begin each one with the line [[rule]].")
    for item, where in file.items("rule", "rule", limits.FILE_RULES):
        keys = Keys(item, where, faults, _RULE)
        rule = _rule(keys, sheet, tables, dict(taken))
        if rule.name and any(key(other.name) == key(rule.name) for other in rules):
            keys.fault("name", "Another rule has this name. Rename one of them.")
        rules.append(rule)
    return Contents(name, about, sheet, tables, tuple(rules))


def _check_format(data: Raw) -> None:
    """Another kind of file would give a list of faults that says nothing of the cause."""
    faults, top = Faults(), {key(name): value for name, value in data.items()}
    if type(top.get("format")) is int and top["format"] > FORMAT:
        reason = "This file is in a later format. Upgrade Gearwright to use it."
        faults.add(Where().at("format"), reason)
    elif "rule" not in top and ("rulings" in top or "system" in top):
        faults.add(Where(), "These are house rules for a built-in system, and not a system file.")
    if faults.found:
        raise FaultyFile(faults.found)


def _names(
    keys: Keys, taken: dict[str, str], what: str, most: int = limits.FILE_ENTRIES
) -> Iterator[str]:
    """The names that a table declares. `taken` says what each name in the same space is."""
    for name in keys.names(most):
        if key(name) in taken:
            keys.fault(name, f"{quoted(name)} is {taken[key(name)]} already. Rename one of them.")
            continue
        if key(name) in (TURN, PROGRESS, TARGET, OVERFLOW) or is_reserved(name):
            reason = "is a word of the language, or reads as dice or a number"
            keys.fault(name, f"{quoted(name)} {reason}. Choose another name.")
            if key(name) in (TURN, PROGRESS, TARGET, OVERFLOW):
                continue
        elif not _is_name(name):
            joined = "_".join(re.findall(r"\w+", name))
            like = joined if _is_name(joined) else "lab_total"
            keys.fault(name, f"Use only letters, digits and _ in a name, like {like}.")
        taken[key(name)] = what
        yield name


def _is_name(name: str) -> bool:
    try:
        return bool(re.fullmatch(r"\w+", name)) and isinstance(parse_formula(name), Name)
    except Misread:
        return False


def _table(holder: Keys, name: str) -> Table:
    if isinstance(holder.data.get(name), list):
        holder.fault(name, "Give each word its number, like { poor = -1, fine = 1 }.")
        return Table(name, {})
    keys = holder.inner(name)
    if keys.sound and not keys.data:
        holder.fault(name, "This is empty. Give it entries, like { small = 4, large = 9 }.")
    words = keys.names(limits.FILE_TABLE_ENTRIES)
    return Table(name, {word: keys.number(word) or 0 for word in words})


def _entries(
    holder: Keys, tables: Mapping[str, Table], taken: dict[str, str], what: str
) -> dict[str, Entry]:
    names = _names(holder, taken, what)
    return {key(name): _entry(name, holder.inner(name, _ENTRY), tables) for name in names}


def _entry(name: str, keys: Keys, tables: Mapping[str, Table]) -> Entry:
    about = keys.text("about")
    kinds = ["min" in keys or "max" in keys, "choices" in keys, "table" in keys]
    if sum(kinds) != 1:
        if keys.sound:
            keys.faults.add(keys.where, "Give min and max, or choices, or table: just one of them.")
        return Entry(name)
    if kinds[0]:
        for bound in ("min", "max"):
            keys.require(bound, "A number needs both min and max.")
        least, most, default = map(keys.number, ("min", "max", "default"))
        if least is not None and most is not None:
            if least > most:
                keys.fault("max", f"This must be at least the min of {least:,}.")
            elif default is not None and not least <= default <= most:
                keys.fault("default", f"This must be from {least:,} to {most:,}, not {default:,}.")
        return Entry(name, least, most, None, default, about)
    choices = _table(keys, "choices") if kinds[1] else tables.get(key(keys.text("table")))
    if choices is None:
        known = [table.name for table in tables.values()]
        keys.faults.unknown(keys.where.at("table"), keys.text("table"), known, "table")
        return Entry(name)
    return Entry(name, choices=choices, default=_default_choice(keys, choices), about=about)


def _default_choice(keys: Keys, choices: Table) -> str | None:
    if "default" not in keys:
        return None
    numbered = type(keys.data["default"]) is int
    typed = str(keys.number("default")) if numbered else keys.text("default", limits.NAME)
    if (word := choices.words.get(word_key(typed))) is None:
        keys.faults.unknown(keys.where.at("default"), typed, choices.entries, "choice")
    return word


def _rule(
    keys: Keys, sheet: Mapping[str, Entry], tables: Mapping[str, Table], taken: dict[str, str]
) -> Definition:
    keys.require("name", 'Name the rule, like name = "craft".')
    long = "target" in keys
    for name in () if long else _LONG_RULE:
        if name in keys:
            keys.fault(name, _NO_TARGET)
    for heading in ("inputs", "values", "counters"):
        _misplaced_costs(keys, heading)
    inputs = _entries(keys.inner("inputs"), tables, taken, "an input")
    listed = keys.inner("values")
    values = {
        key(name): Value(name, listed.parsed(listed.data[name], listed.where.at(name)))
        for name in _names(listed, taken, "a value")
    }
    listed = keys.inner("counters")
    names = _names(listed, taken, "a counter", limits.FILE_COUNTERS)
    counters = {key(name): _counter(listed, name) for name in names}
    if keys.sound and keys.data.get("outcome", []) == []:
        keys.fault("outcome", "There is no outcome. Begin each with the line [[rule.outcome]].")
    outcomes = [_outcome(one, counters, long=long) for one in _tested(keys, "outcome", _OUTCOME)]
    qualities = [
        Outcome(one.title("name"), one.where, one.formula("when"), success=True)
        for one in _tested(keys, "quality", ("name", "when"))
    ]
    unit = keys.title("unit") or "turn"
    return Definition(
        name=keys.title("name"),
        where=keys.where,
        about=keys.text("about"),
        sheet=sheet,
        tables=tables,
        inputs=inputs,
        values=values,
        outcomes=tuple(outcomes),
        needs=_needs(keys),
        cost=_costs(keys.inner("cost")),
        target=keys.formula("target"),
        unit=unit,
        units=keys.title("units") or _plural(unit),
        limit=keys.formula("limit"),
        roll_cost=_costs(keys.inner("roll_cost")),
        reveal=keys.formula("reveal"),
        counters=counters,
        qualities=tuple(qualities),
    )


def _misplaced_costs(rule: Keys, heading: str) -> None:
    """In TOML a line belongs to the heading above it, so a rule's own key is easily misplaced."""
    listed = rule.data.get(heading)
    for name in ("cost", "roll_cost") if isinstance(listed, dict) else ():
        given = rule.data[heading].get(name)
        if (
            isinstance(given, dict)
            and given
            and not any(match(one, (*_ENTRY, "end")) for one in given)
        ):
            reason = f"This stands under [rule.{heading}]. Move it up, to just below [[rule]]."
            rule.faults.add(rule.where.at(heading).at(name), reason)
            rule.data[heading] = {n: one for n, one in rule.data[heading].items() if n != name}


def _plural(unit: str) -> str:
    if re.search("[^aeiou]y$", unit):
        return f"{unit[:-1]}ies"
    return unit + ("es" if unit.endswith(("s", "x", "ch", "sh")) else "s")


def _needs(keys: Keys) -> tuple[Formula, ...]:
    if not isinstance(keys.data.get("needs"), list):
        return tuple(filter(None, [keys.formula("needs")]))
    return tuple(keys.parsed(*need) for need in keys.items("needs", "", limits.FILE_ENTRIES))


def _costs(keys: Keys) -> dict[str, Formula]:
    return {name: keys.parsed(keys.data[name], keys.where.at(name)) for name in keys.names()}


def _counter(holder: Keys, name: str) -> Counter:
    keys = holder.inner(name, ("max", "end", "about"))
    if "end" in keys and "max" not in keys:
        keys.fault("end", "A counter ends the work when it reaches its max, so give it a max.")
    return Counter(name, keys.formula("max"), keys.title("end"), keys.text("about"))


def _tested(rule: Keys, what: str, allowed: tuple[str, ...]) -> Iterator[Keys]:
    """Outcomes or qualities: each has a name, and all but the last have a test."""
    items = list(rule.items(what, f"rule.{what}", limits.FILE_ENTRIES))
    for n, (item, where) in enumerate(items, 1):
        keys = Keys(item, where, rule.faults, allowed)
        keys.require("name", f'Name the {what}, like name = "Success".')
        if n < len(items):
            keys.require("when", f"Only the last {what} has no test.")
        elif "when" in keys:
            reason = f"The last {what} is taken when no other is, so it has no test."
            keys.fault("when", f"{reason} Leave this out, or add another {what} after it.")
            # Its words, such as "otherwise", would only be a second fault.
            keys.data = {name: value for name, value in keys.data.items() if name != "when"}
        yield keys


def _outcome(keys: Keys, counters: Mapping[str, Counter], *, long: bool) -> Outcome:
    name, when = keys.title("name"), keys.formula("when")
    about = " ".join(keys.text("about").split())
    if not long:
        for unwanted in _LONG_OUTCOME:
            if unwanted in keys:
                keys.fault(unwanted, _NO_TARGET)
        return Outcome(name, keys.where, when, keys.switch("success"), about=about)
    if "success" in keys:
        keys.fault("success", "Long work succeeds by reaching its target. Give a gain instead.")
    changes: dict[str, Change] = {}
    for verb in [verb for verb in keys.data if verb in ("add", "set")]:
        listed = keys.inner(verb)
        for counter in listed.names():
            where = listed.where.at(counter)
            amount = listed.parsed(listed.data[counter], where)
            if key(counter) not in counters:
                keys.faults.unknown(where, counter, [c.name for c in counters.values()], "counter")
            elif key(counter) in changes:
                keys.faults.add(where, "One outcome cannot both add to a counter and set it.")
            elif verb == "set" and not counters[key(counter)].most:
                keys.faults.add(where, "A counter with no max can only be added to. Give it a max.")
            else:
                changes[key(counter)] = Change(key(counter), verb == "add", amount)
    gain, end = keys.formula("gain"), keys.title("end")
    return Outcome(name, keys.where, when, False, gain, tuple(changes.values()), end, about)
