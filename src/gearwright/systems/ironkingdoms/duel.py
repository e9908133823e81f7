"""The whole duel: appraisal, the Evil Eye, fire, and bleeding."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Annotated, Any

from gearwright.core.errors import BadInput, Problem
from gearwright.core.marks import Authority, Mark, about
from gearwright.core.result import Result, Section
from gearwright.core.rule import Lever
from gearwright.core.wording import percent, spoken
from gearwright.dice.arrays import np
from gearwright.dice.live import LiveTable
from gearwright.dice.table import bind
from gearwright.engine import Ending, Forecast, LongWork, Public, Summary
from gearwright.odds.branches import distribution, merged
from gearwright.odds.finish import Finish
from gearwright.odds.parts import Setting, WorkPart
from gearwright.odds.race import Race
from gearwright.odds.timing import Timetable
from gearwright.systems.ironkingdoms import bout, gunfire
from gearwright.systems.ironkingdoms.bout import Bout, SideName, SoFar
from gearwright.systems.ironkingdoms.d20 import DEAD, condition, total
from gearwright.systems.ironkingdoms.duellists import Duellist, Fighter, evil_eye
from gearwright.systems.ironkingdoms.game import IronRule
from gearwright.systems.ironkingdoms.gunfire import SIDES, Exchange, Gunman
from gearwright.systems.ironkingdoms.reloading import Firing, Magazine, firing, unknown_reloads
from gearwright.systems.ironkingdoms.rounds import as_part, duel_setting
from gearwright.systems.ironkingdoms.shootout import Judged, Rounds, Shootout
from gearwright.systems.ironkingdoms.shots import out_of_reach
from gearwright.systems.ironkingdoms.tables import MOST_FEET
from gearwright.systems.ironkingdoms.weapons import IN_FEET

Paces = Annotated[int, about("How far apart the duellists stand, in feet.", 0, MOST_FEET), IN_FEET]
Holstered = Annotated[bool, about("The pistols start in their holsters, so Quickdraw counts.")]
Tended = Annotated[bool, about("Someone tends the fallen, so that nobody bleeds to death.")]


class Duel(IronRule, LongWork):
    """Fight a whole pistol duel between two characters. Success is a win for the challenger.

    Faces come in order: each side's Appraise and the other's Bluff; each Evil Eye and the level
    check against it; initiative; the shots; then a d100 for each round of bleeding.
    """

    command = "duel"
    revision = 2
    unit = "rounds"
    outcomes = (bout.YIELDS[0], *Shootout.outcomes, bout.YIELDS[1])
    successes = frozenset({gunfire.FIRST_WINS, bout.YIELDS[1]})
    examples = (
        {
            "first": {"levels": ["fighter=4"], "dex": 14, "hp": 30, "damage": "2d6"},
            "second": {"levels": ["rogue=5"], "dex": 18, "charisma": 16, "hp": 22, "damage": "2d6"},
        },
    )

    class OwnResult(Result):
        stage: Public[str]
        rounds: Public[int]
        leader: Public[str | None]
        shaken: Public[list[str]]
        stable: Public[list[str]]
        conditions: Public[dict[str, str]]
        hp: dict[str, int]
        learned: dict[str, dict[str, int]]
        deceived: dict[str, bool]

    class OwnForecast(Forecast):
        falls: dict[str, float]
        dies: dict[str, float]

    first: Duellist
    second: Duellist
    judged: Annotated[Judged, Authority.CHOICE] = False
    holstered: Annotated[Holstered, Authority.CHOICE] = False
    range: Annotated[Paces, Authority.CHOICE] = 30
    rounds: Annotated[Rounds, Authority.CHOICE] = None
    tended: Tended = False
    so_far: Annotated[SoFar, Mark.INTERNAL] = SoFar.model_construct()
    yields: Annotated[SideName | None, Mark.INTERNAL] = None

    def faults(self) -> Iterator[Problem]:
        for side, duellist in zip(SIDES, (self.first, self.second), strict=True):
            for text, field in duellist.unlisted(self.book):
                yield Problem(f"{side}.{field}: {text}", f"{side}.{field}")

    @cached_property
    def fighters(self) -> tuple[Fighter, Fighter]:
        first, second = (
            Fighter(one.called or spoken(side), one, one.build(self.book))
            for side, one in zip(SIDES, (self.first, self.second), strict=True)
        )
        return first, second

    @property
    def _names(self) -> list[str]:
        return [fighter.name for fighter in self.fighters]

    def unmet(self) -> Iterator[str]:
        for fighter in self.fighters:
            if fighter.typed.hp <= 0 and not self.so_far.decided:
                yield f"{fighter.name} is out, and cannot duel until healed above 0 hit points."
            charisma = fighter.build.bonus("charisma").amount
            yield from (f"{fighter.name}: {text}" for text in fighter.typed.overreach(charisma))
        if not self._decided:
            yield from unknown_reloads(self._guns, self.rounds)
            for one in self.fighters:
                increment = one.typed.aim(one.build, one.typed.weapon_name, None).increment
                yield from (
                    f"{one.name}: {t}" for t in out_of_reach(self.tables, self.range, increment)
                )
        if self.yields and self.so_far.stage != bout.EVIL_EYE:
            yield "A duellist may yield only after the appraisal and before the Evil Eye."

    @property
    def _guns(self) -> list[Magazine]:
        return [Magazine(one.name, one.typed.capacity, one.typed.reload) for one in self.fighters]

    def fires_after(self, rounds: int) -> Iterator[Firing]:
        return islice(firing(self._guns), rounds, None)

    @property
    def _rounds_left(self) -> int | None:
        return self.rounds and max(1, self.rounds - self.so_far.rounds)

    def gunman(self, side: int, *, shaken: bool, opening: bool) -> Gunman:
        """One side, from the duel's first round if `opening`, or else from a later one."""
        one, foe = self.fighters[side], self.fighters[1 - side]
        always = self.book.rulings["flat_footed"] == "always"
        usual = one.attack(foe, self.range, flat_footed=always, shaken=False)
        first = one.attack(foe, self.range, flat_footed=True, shaken=shaken) if opening else usual
        speed = total(one.initiative(holstered=self.holstered and not self.judged, shaken=shaken))
        return Gunman(one.name, one.typed.hp, first, usual, speed, one.typed.veiled)

    def roll_live(self, table: LiveTable) -> Ending:
        return Bout(self, table).play()

    def public(self, result: Result) -> Result:
        known = super().public(result)
        seen = [s for s, one in zip(SIDES, self.fighters, strict=True) if not one.typed.veiled]
        own = {
            name: {side: result.figures[name][side] for side in seen}
            for name in ("hp", "learned")
            if name in result.figures
        }
        return replace(known, figures={**known.figures, **own})

    @cached_property
    def _nerves(self) -> Mapping[tuple[bool, bool], float]:
        """The chance of each way to come out of the Evil Eye."""
        if self.so_far.stage in (bout.APPRAISAL, bout.EVIL_EYE):
            first, second = self.fighters
            return distribution(evil_eye, first.will, second.will, self.range, self.book)
        return {(SIDES[0] in self.so_far.shaken, SIDES[1] in self.so_far.shaken): 1.0}

    @cached_property
    def _gunmen(self) -> dict[tuple[int, bool], Gunman]:
        states = sorted({state for shaken in self._nerves for state in enumerate(shaken)})
        opening = not self.so_far.rounds
        return {(n, shaken): self.gunman(n, shaken=shaken, opening=opening) for n, shaken in states}

    @property
    def _decided(self) -> str | None:
        return bout.YIELDS[SIDES.index(self.yields)] if self.yields else self.so_far.decided

    def races(self) -> Sequence[Race]:
        if self._decided:
            return []
        hp, left = [fighter.typed.hp for fighter in self.fighters], self._rounds_left
        return [
            gunfire.race(self.tables, one, hp[1 - n], left) for (n, _), one in self._gunmen.items()
        ]

    def _leaders(self, sides: Sequence[Gunman]) -> Mapping[Any, float]:
        if self.judged:
            return {None: 1.0}
        if self.so_far.leader:
            return {SIDES.index(self.so_far.leader): 1.0}
        return distribution(gunfire.initiative, *sides)

    def forecast_from(self, finishes: Sequence[Finish], within: float | None) -> Forecast:
        if self._decided:
            return self._aftermath(self._decided, within)
        solved = dict(zip(self._gunmen, finishes, strict=True))
        exchange = Exchange(finishes, self.fires_after(self.so_far.rounds), self._rounds_left)
        for shaken, chance in self._nerves.items():
            states = list(enumerate(shaken))
            for leader, share in self._leaders([self._gunmen[s] for s in states]).items():
                exchange.add(chance * share, [solved[state] for state in states], leader)
        chances, timing = exchange.chances, exchange.timing
        fates = self._fates(exchange.falls)
        summary = fates._replace(
            sections=(*fates.sections, self._numbers()),
            notes=(fates.headline, *gunfire.notes(list(self._gunmen.values()))),
            headline=gunfire.rows(chances, timing, self._names, within),
        )
        return self.timed_forecast(chances, timing, within, summary)

    def parts(self) -> Sequence[WorkPart]:
        if self._decided:
            raise BadInput("The duel is decided, so there is nothing left to plan.")
        beginnings = []
        for shaken, chance in self._nerves.items():
            sides = [self._gunmen[state] for state in enumerate(shaken)]
            beginnings.append((sides, {n: chance * p for n, p in self._leaders(sides).items()}))
        fires = self.fires_after(self.so_far.rounds)
        return [as_part(self.tables, beginnings, self._guns, fires, self._rounds_left)]

    def setting(self, within: float | None) -> Setting:
        return duel_setting(within, self.parts()[0], self._names)

    def _aftermath(self, outcome: str, within: float | None) -> Forecast:
        fates = self._fates([{f.typed.hp: 1.0} if f.typed.hp <= 0 else {} for f in self.fighters])
        won = np.array([float(outcome in self.successes)])
        timing = Timetable(np.zeros(1), np.ones(1), won, endless=False)
        headline = f"{bout.decision(outcome, self._names)}: {fates.headline}"
        return self.timed_forecast(
            {outcome: 1.0}, timing, within, fates._replace(headline=headline)
        )

    def _death(self, side: str, hp: int) -> float:
        combat = self.tables.combat
        if self.tended or side in self.so_far.stable:
            return float(condition(combat, hp) == DEAD)
        return merged(bind(bout.bleeds_out, combat, hp)).get(True, 0.0)

    def _fates(self, falls: Sequence[Mapping[int, float]]) -> Summary:
        down, killed, dies = {}, {}, {}
        for side, fell in zip(SIDES, falls, strict=True):
            down[side] = sum(fell.values(), 0.0)
            killed[side] = sum(
                (p for hp, p in fell.items() if hp <= self.tables.combat.dead_at), 0.0
            )
            dies[side] = sum((p * self._death(side, hp) for hp, p in fell.items()), 0.0)
        chances: dict[str, Iterable[float]] = {
            "Falls": down.values(),
            "Is killed outright": killed.values(),
            "Bleeds to death": [dies[side] - killed[side] for side in SIDES],
            "Dies": dies.values(),
        }
        rows = [(label, *map(percent, both)) for label, both in chances.items()]
        first, second = self._names
        return Summary(
            {"falls": down, "dies": dies},
            (Section.of("Fates", rows, ("", first, second)),),
            headline=f"{first} dies {percent(dies['first'])}, {second} {percent(dies['second'])}.",
        )

    def _numbers(self) -> Section:
        sides = [self.gunman(n, shaken=False, opening=True) for n in (0, 1)]
        shaken = [sum(p for both, p in self._nerves.items() if both[n]) for n in (0, 1)]
        rows: dict[str, Sequence[object]] = {
            "Hit points": [one.hp for one in sides],
            "Attack": [f"{total(one.usual.bonus):+}" for one in sides],
            "Damage": [
                f"{one.usual.damage}" + (f" {one.usual.extra:+}" if one.usual.extra else "")
                for one in sides
            ],
            "AC, first round": [foe.opening.ac for foe in sides[::-1]],
            "AC, later": [foe.usual.ac for foe in sides[::-1]],
            "Initiative": ["none" if self.judged else f"{one.initiative:+}" for one in sides],
            "Shaken": list(map(percent, shaken)),
        }
        table = [(label, *both) for label, both in rows.items()]
        return Section.of("The duellists", table, ("", *self._names))

    def levers(self) -> Iterable[Lever]:
        if self.so_far.stage not in (bout.APPRAISAL, bout.EVIL_EYE):
            return
        own = self.fighters[0]
        style = "an unjudged" if self.judged else "a judged"
        yield Lever(f"Ask for {style} duel", {"judged": not self.judged}, "the foe's consent")
        if not self.judged and not self.holstered and own.build.has("Quickdraw"):
            yield Lever("Start from holsters", {"holstered": True}, "the foe's consent")
        if own.typed.armor:
            bare = {"armor": None, "enhancement": 0, "proof": False}
            yield Lever("Take off the armour", {"first": bare})
        feats = ["Improved Initiative", "Point Blank Shot", "Persuasive"]
        feats += ["Quickdraw"] if self.holstered else []
        wanted = {feat: feat for feat in feats}
        if own.arm.names and own.build.bab >= self.tables.feats["Weapon Focus"].bab:
            wanted["Weapon Focus"] = f"Weapon Focus ({own.arm.names[-1]})"
        for feat, text in wanted.items():
            if not own.build.has(feat, own.arm.names):
                yield Lever(
                    f"Take {text}", {"first": {"feats": [*own.typed.feats, text]}}, "a feat"
                )
