"""Checking a campaign: its file, its folds against its log, and its rolls against their dice."""

import math
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from itertools import islice, zip_longest
from typing import Any

from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from gearwright.campaign.database import Database
from gearwright.campaign.events import Event, Rolled
from gearwright.campaign.preparing import rule_named
from gearwright.campaign.recorder import Recorder
from gearwright.campaign.store import Store
from gearwright.campaign.transfer import Misfit, append_checked
from gearwright.core.errors import CampaignError, GearwrightError
from gearwright.core.result import Result, Step
from gearwright.core.rule import Rule
from gearwright.core.system import System
from gearwright.core.wording import counted, plain, quoted
from gearwright.dice.sources import TYPED, Generated, Kept, Typed
from gearwright.engine import Calculation, DiceRule, roll_rule

MOST_FAULTS = 50
# Search words are left out, because a later release may well choose others.
_FOLDS = {
    "The index of the log": "SELECT number, turn, kind, request, target FROM events ORDER BY 1",
    "The players' log": "SELECT number, event, turn FROM told ORDER BY 1",
    "The ledger": "SELECT * FROM balances ORDER BY 1, 2, 3",
    "The index of things by event": "SELECT thing, event FROM mentions ORDER BY 1, 2",
}


@dataclass(frozen=True)
class Verification:
    """`revised` counts rolls that were not replayed, because their rule was corrected since."""

    events: int
    replayed: int
    revised: int
    faults: tuple[str, ...]

    @property
    def sound(self) -> bool:
        return not self.faults

    @property
    def verdict(self) -> str:
        if self.faults:
            return "The campaign is damaged, or was changed by another program. Use a backup of it."
        events, rolls = counted(self.events, "event"), counted(self.replayed, "roll")
        return f"The campaign is sound: {events} checked, and {rolls} replayed."

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"sound": self.sound, "verdict": self.verdict}


def verify(database: Database, system: System) -> Verification:
    """Works on a private copy, so that play can go on meanwhile."""
    tally: Counter[str] = Counter()
    faults: list[str] = []
    with closing(Database(None)) as copy, closing(Database(None)) as fresh:
        database.copy_to(copy)
        fresh.make_tables()
        with fresh.transaction(), closing(_faults(copy, fresh, system, tally)) as found:
            faults += islice(found, MOST_FAULTS)
    return Verification(tally["events"], tally["replayed"], tally["revised"], tuple(faults))


def _faults(
    copy: Database, fresh: Database, system: System, tally: Counter[str]
) -> Generator[str, None, None]:
    if damage := _damage(copy):
        yield f"The file fails SQLite's integrity check: {damage}."
        return
    recorder = Recorder(Store(fresh), system)
    sql = "SELECT CAST(body AS BLOB) FROM events ORDER BY number"
    for number, (body,) in enumerate(copy.stream(sql), 1):
        try:
            event = Event.model_validate_json(body)
            append_checked(recorder, number, event)
        except (ValidationError, Misfit) as error:
            reason = error if isinstance(error, Misfit) else "it cannot be read"
            yield f"Event {number} is damaged: {reason}. Later events were not checked."
            return
        tally["events"] += 1
        if event.rolled and (difference := _replay(recorder, event, event.rolled, tally)):
            yield f"Event {number} ({event.account.heading}): {difference}"
    try:
        yield from _fold_faults(copy, fresh)
    except CampaignError:
        yield "The stored sheets and indexes cannot be read."


def _damage(copy: Database) -> str:
    try:
        finding = copy.value("PRAGMA integrity_check(1)")
    except CampaignError:
        return "it is malformed"
    return "" if finding == "ok" else finding.splitlines()[-1]


def _fold_faults(copy: Database, fresh: Database) -> Iterator[str]:
    for what, sql in _FOLDS.items():
        if any(one != other for one, other in zip_longest(copy.stream(sql), fresh.stream(sql))):
            yield f"{what} differs from what the events give."
    one_thing = "SELECT * FROM things WHERE side = ? AND id = ?"
    every = "SELECT side, id FROM things ORDER BY side, id"
    for side, thing in dict.fromkeys([*fresh.rows(every), *copy.rows(every)]):
        if copy.rows(one_thing, side, thing) == fresh.rows(one_thing, side, thing):
            continue
        whose = "The players' copy" if side == "players" else "The stored record"
        sql = "SELECT json_extract(body, '$.name') FROM things WHERE side = ? AND id = ?"
        name = fresh.value(sql, side, thing)
        yield (
            f"{whose} of {name} differs from what the events give."
            if name
            else f"{whose} of thing number {thing} comes from no event."
        )


def _replay(recorder: Recorder, event: Event, rolled: Rolled, tally: Counter[str]) -> str | None:
    """How a roll comes out differently from the same faces and choices, if it does."""
    try:
        kind = rule_named(recorder.system, rolled.rule)
        if kind.revision != rolled.revision:
            tally["revised"] += 1
            return None
        tally["replayed"] += 1
        house = recorder.store.house_rules(rolled)
        rule = kind(**rolled.inputs, rulings=rolled.rulings, house_rules=house)
        result = _result(rule, event, rolled)
    except GearwrightError as refusal:
        return f"it cannot be replayed. {plain(str(refusal))}"
    logged = event.account
    if result.drawn != rolled.drawn or _faces(result.steps) != _faces(logged.steps):
        return "its dice are not those that the rule asks for, or not those that the log shows."
    now = {"outcome": result.outcome, **to_jsonable_python(result.figures)}
    for name, value in {"outcome": logged.outcome, **logged.figures}.items():
        if not _same(value, now.get(name)):
            return f"the log has {name} {quoted(value)}, but its dice give {quoted(now.get(name))}."
    return None


def _result(rule: Rule, event: Event, rolled: Rolled) -> Result:
    if isinstance(rule, Calculation):
        return rule.result()
    assert isinstance(rule, DiceRule)
    origin = event.account.dice_origin or "generated"
    # Long work stops where typed faces end. Any die that is drawn beyond the log shows in `drawn`.
    source = Kept(rolled.drawn, origin, Typed(()) if origin in TYPED else Generated(0))
    choices = [choice.picked for choice in event.account.choices]
    return roll_rule(rule, source, choices, turns=1 if rolled.project else None)


def _faces(steps: tuple[Step, ...]) -> list[int]:
    return [die.face for step in steps for die in step.dice]


def _same(logged: Any, now: Any) -> bool:
    """Equal, but for the last digits of a float, which differ between machines."""
    if isinstance(logged, float) and isinstance(now, float):
        return math.isclose(logged, now)
    if isinstance(logged, dict) and isinstance(now, dict):
        return all(_same(value, now.get(name)) for name, value in logged.items())
    if isinstance(logged, list) and isinstance(now, list):
        return len(logged) == len(now) and all(map(_same, logged, now))
    return bool(logged == now)
