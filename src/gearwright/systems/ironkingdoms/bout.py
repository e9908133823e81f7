"""A duel in live play, a step at a time."""

from collections.abc import Iterator
from typing import Annotated, Protocol

from gearwright.core.inputs import Inputs, Raw
from gearwright.core.marks import OneOf, about
from gearwright.core.wording import counted, listed, spoken
from gearwright.dice.live import LiveTable
from gearwright.dice.table import Table
from gearwright.engine import UNFINISHED, Ending
from gearwright.systems.ironkingdoms import gunfire
from gearwright.systems.ironkingdoms.appraisal import appraise, told
from gearwright.systems.ironkingdoms.d20 import DEAD, DYING, STABLE, condition, stabilizes
from gearwright.systems.ironkingdoms.duellists import Fighter, evil_eye
from gearwright.systems.ironkingdoms.game import Book
from gearwright.systems.ironkingdoms.gunfire import SIDES, Gunman
from gearwright.systems.ironkingdoms.reloading import Firing
from gearwright.systems.ironkingdoms.tables import Combat

STAGES = APPRAISAL, EVIL_EYE, FIRE, BLEEDING, OVER = (
    "appraisal",
    "evil_eye",
    "fire",
    "bleeding",
    "over",
)
YIELDS = ("first_yields", "second_yields")
SideName = Annotated[str, OneOf(*SIDES)]
NEXT = {
    APPRAISAL: "Next: the appraisal.",
    EVIL_EYE: "Either may yield now. Next: the Evil Eye.",
    FIRE: "Next: a round of fire.",
    BLEEDING: "Next: a round of bleeding.",
    OVER: "",
}


class SoFar(Inputs):
    """The public state of a duel. `stage` is the step that comes next."""

    stage: Annotated[str, OneOf(*STAGES)] = APPRAISAL
    rounds: Annotated[int, about("Rounds of fire so far.", 0)] = 0
    leader: SideName | None = None
    shaken: tuple[SideName, ...] = ()
    stable: tuple[SideName, ...] = ()
    decided: str | None = None


class Terms(Protocol):
    """The inputs and methods of `Duel` that live play uses."""

    so_far: SoFar
    range: int
    rounds: int | None
    judged: bool
    tended: bool
    yields: str | None

    @property
    def book(self) -> Book: ...

    @property
    def fighters(self) -> tuple[Fighter, Fighter]: ...

    def gunman(self, side: int, *, shaken: bool, opening: bool) -> Gunman: ...

    def fires_after(self, rounds: int) -> Iterator[Firing]: ...


def bleed(table: Table, combat: Combat, hp: int, label: str = "", secret: bool = False) -> int:
    """Hit points after a round of dying. Whoever loses none is stable."""
    return hp if stabilizes(table, combat, label, secret=secret) else hp - 1


def bleeds_out(table: Table, combat: Combat, hp: int) -> bool:
    while condition(combat, hp) == DYING:
        before, hp = hp, bleed(table, combat, hp)
        if hp == before:
            return False
    return condition(combat, hp) == DEAD


def decision(outcome: str, names: list[str]) -> str:
    if outcome in YIELDS:
        return f"{names[YIELDS.index(outcome)]} yields"
    return gunfire.ending(outcome, names) if "wins" in outcome else spoken(outcome)


class Bout:
    def __init__(self, duel: Terms, table: LiveTable) -> None:
        self._duel, self._table, self._now = duel, table, duel.so_far
        self._combat = duel.book.tables.combat
        self._names = [fighter.name for fighter in duel.fighters]
        self._hp = [fighter.typed.hp for fighter in duel.fighters]
        self._appraised: Raw = {}
        self._fires = duel.fires_after(duel.so_far.rounds)

    def play(self) -> Ending:
        steps = {APPRAISAL: self._appraise, EVIL_EYE: self._stare, FIRE: self._fire}
        while self._now.stage != OVER and self._table.next_turn():
            steps.get(self._now.stage, self._bleed)()
            if self._now.stage == BLEEDING and DYING not in self._conditions():
                self._move(stage=OVER)
        now, conditions = self._now, self._conditions()
        figures = now.model_dump(mode="json", exclude={"decided"}) | {
            "hp": dict(zip(SIDES, self._hp, strict=True)),
            "conditions": dict(zip(SIDES, conditions, strict=True)),
        }
        verdict = " ".join(filter(None, [*self._news(conditions), NEXT[now.stage]]))
        return Ending(now.decided or UNFINISHED, verdict, figures | self._appraised)

    def _news(self, conditions: list[str]) -> Iterator[str]:
        now = self._now
        after = f" after {counted(now.rounds, 'round')}" if now.rounds else ""
        if now.decided:
            yield f"{decision(now.decided, self._names)}{after}."
        elif after:
            yield f"Both stand{after}."
        for name, state, hp in zip(self._names, conditions, self._hp, strict=True):
            if hp <= 0:
                yield f"{name} is {state}."

    def _move(self, **changes: object) -> None:
        self._now = self._now.model_copy(update=changes)

    def _conditions(self) -> list[str]:
        return [
            condition(self._combat, hp, stable=side in self._now.stable)
            for side, hp in zip(SIDES, self._hp, strict=True)
        ]

    def _appraise(self) -> None:
        first, second = self._duel.fighters
        learned, deceived = {}, {}
        for side, (looker, foe) in zip(SIDES, [(first, second), (second, first)], strict=True):
            with self._table.under(f"{looker.name} sizes up {foe.name}"):
                seen = appraise(self._table, looker.looks_at(foe), self._duel.book)
            learned[side], deceived[side] = dict(seen.learned), seen.deceived
            words = (
                f"makes {foe.name} out: {told(seen.learned)}" if seen.facts else "learns nothing"
            )
            unseen = f"{looker.name} sizes up {foe.name}." if looker.typed.veiled else ""
            self._table.say(f"{looker.name} {words}.", secret=bool(unseen), instead=unseen)
        self._appraised = {"learned": learned, "deceived": deceived}
        self._move(stage=EVIL_EYE)

    def _stare(self) -> None:
        duel = self._duel
        if duel.yields:
            self._move(stage=OVER, decided=YIELDS[SIDES.index(duel.yields)])
            return
        first, second = duel.fighters
        shaken = evil_eye(self._table, first.will, second.will, duel.range, duel.book)
        names = [name for name, lost in zip(self._names, shaken, strict=True) if lost]
        who = f"{listed(names) or 'Neither'} {'are' if all(shaken) else 'is'}"
        self._table.say(f"{who} shaken{', for initiative and the first shot' if names else ''}.")
        self._move(stage=FIRE, shaken=tuple(s for n, s in enumerate(SIDES) if shaken[n]))

    def _fire(self) -> None:
        duel, now, table = self._duel, self._now, self._table
        opening = not now.rounds
        sides = [
            duel.gunman(n, shaken=side in now.shaken, opening=opening)
            for n, side in enumerate(SIDES)
        ]
        leader = None
        if not duel.judged:
            leader = SIDES.index(now.leader) if now.leader else gunfire.initiative(table, *sides)
        rounds = now.rounds + 1
        with table.under(f"Round {rounds}"):
            decided = gunfire.fire_round(
                table, duel.book, sides, self._hp, leader, opening=True, fires=next(self._fires)
            )
        if decided is None and duel.rounds and rounds >= duel.rounds:
            decided = gunfire.NEITHER_FALLS
        self._move(rounds=rounds, shaken=(), decided=decided, stage=BLEEDING if decided else FIRE)
        self._move(leader=None if leader is None else SIDES[leader])

    def _bleed(self) -> None:
        for n, state in enumerate(self._conditions()):
            if state != DYING:
                continue
            name, before = self._names[n], self._hp[n]
            veiled = self._duel.fighters[n].typed.veiled
            if not self._duel.tended:
                self._hp[n] = bleed(self._table, self._combat, before, f"{name} is dying", veiled)
            if self._hp[n] == before:
                self._move(stable=(*self._now.stable, SIDES[n]))
            news = {STABLE: "stops bleeding", DYING: "bleeds", DEAD: "bleeds to death"}
            seen = f"{name} {news[self._conditions()[n]]}"
            at = counted(self._hp[n], "hit point")
            self._table.say(f"{seen}, at {at}.", secret=veiled, instead=f"{seen}." * veiled)
