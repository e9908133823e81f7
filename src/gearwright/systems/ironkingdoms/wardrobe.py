"""Ranking every armour for one character."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Annotated

from gearwright.core.errors import Problem
from gearwright.core.marks import about
from gearwright.core.result import Result, Section, Step
from gearwright.core.wording import counted, listed
from gearwright.engine import Calculation
from gearwright.systems.ironkingdoms.d20 import total
from gearwright.systems.ironkingdoms.defense import Against, Armored, Stance, attacks
from gearwright.systems.ironkingdoms.game import IronRule
from gearwright.systems.ironkingdoms.tables import ARMOR_TYPES, MOST_GOLD, ArmorType, Suit

NOTHING = "No armour"
_BARE = Suit(type="light", ac=0, max_dex=0, cost=0, check_penalty=0, don=0)
_UNKNOWN = "?"
_WEIGHTS = ("none", *ARMOR_TYPES)


class Armor(Armored, IronRule, Calculation):
    """Compare every armour on one character, best first.

    The best has the highest AC against the attack named, or against all four added up. Ties go
    to the smaller check penalty, then the quicker to put on, then the cheaper.
    """

    command = "armor"
    revision = 2
    examples = (
        {"levels": ["rogue=4"], "dex": 14, "heaviest": "light"},
        {"levels": ["fighter=10"], "dex": 18, "against": "rifle"},
    )

    class OwnResult(Result):
        best: str
        ac_against: dict[str, dict[str, int]]

    against: Annotated[Against | None, about("The attack that matters most.")] = None
    heaviest: Annotated[
        ArmorType | None, about("The heaviest armour to consider, whatever the classes can wear.")
    ] = None
    budget: Annotated[int | None, about("The most gold to spend.", 0, MOST_GOLD)] = None

    def faults(self) -> Iterable[Problem]:
        return self.unlisted(self.book)

    def _hindrance(self, suit: Suit) -> str | None:
        """Why the character should not wear it. Untrained, its check penalty hits attacks too."""
        classes = [self.tables.classes[name] for name in self.build(self.book).levels]
        if self.heaviest or not classes:
            return None
        trained = max(_WEIGHTS.index(one.armor or "none") for one in classes)
        if _WEIGHTS.index(suit.type) > trained and suit.check_penalty != 0:
            known = all(one.armor for one in classes)
            return (
                "for lack of training"
                if known
                else "as the rules do not give this class's training"
            )
        if any(one.arcane for one in classes) and suit.spell_failure != 0:
            return "for spell failure"
        return None

    def _choices(self) -> dict[str, Suit]:
        allowed = _WEIGHTS[: _WEIGHTS.index(self.heaviest or "heavy") + 1]
        return {NOTHING: _BARE} | {
            name: suit
            for name, suit in self.tables.armor.items()
            if name == self.armor
            or (
                suit.type in allowed
                and not self._hindrance(suit)
                and (self.budget is None or (suit.cost or 0) <= self.budget)
            )
        }

    def _remarks(self, ranked: list[str], best: str) -> Iterator[str]:
        suits = self.tables.armor
        if coat := next((n for n in ranked if n != NOTHING and suits[n].don == 1), None):
            yield f"The best that goes on or comes off in one full-round action: {coat}."
        if unpriced := ranked[: ranked.index(best)]:
            yield f"Better, but with no price in these rules: {listed(unpriced)}."
        reasons = {n: self._hindrance(suit) for n, suit in suits.items() if n not in ranked}
        if counts := Counter(filter(None, reasons.values())):
            left_out = listed(f"{count} {reason}" for reason, count in counts.items())
            yield f"Armour left out: {left_out}. Give heaviest to compare it too."

    def _wearing(self, name: str) -> dict[str, int]:
        """Only the suit that is worn now keeps its enhancement and its proof."""
        worn = None if name == NOTHING else name
        other = {"armor": worn, "enhancement": 0, "proof": False}
        dressed = self if worn == self.armor else self.model_copy(update=other)
        build = self.build(self.book)
        return {a: total(dressed.armor_class(build, a, Stance())) for a in attacks(self.tables)}

    def calculate(self) -> Result:
        suits, headings = self._choices(), attacks(self.tables)
        classes = {name: self._wearing(name) for name in suits}

        def drawbacks(name: str) -> list[float]:
            suit, ac = suits[name], classes[name]
            penalty = None if suit.check_penalty is None else -suit.check_penalty
            burdens = [float("inf") if n is None else n for n in (penalty, suit.don, suit.cost)]
            return [-ac[self.against] if self.against else 0, -sum(ac.values()), *burdens]

        ranked = sorted(suits, key=drawbacks)
        affordable = (n for n in ranked if n == self.armor or suits[n].cost is not None)
        best = ranked[0] if self.budget is None else next(affordable)
        against = listed(f"{classes[best][a]} ({label.lower()})" for a, label in headings.items())
        rows = [(f"{n} (worn)" if n == self.armor else n, *classes[n].values()) for n in ranked]
        facts = [_facts(name, suits[name]) for name in ranked if name != NOTHING]
        columns = ("Armour", "Type", "AC", "Max Dex", "Cost", "Check", "Spell", "Move", "Lb", "Don")
        return self.OwnResult(
            title="Armour",
            verdict=f"Best: {best}, for AC {against}.",
            figures={"best": best, "ac_against": {name: classes[name] for name in ranked}},
            steps=tuple(map(Step, self._remarks(ranked, best))),
            sections=(
                Section.of("AC, best first", rows, ("Armour", *headings.values())),
                Section.of(f"The armour ({_UNKNOWN} is not in these rules)", facts, columns),
            ),
        )


def _facts(name: str, suit: Suit) -> list[str]:
    def shown(value: object, form: str = "{}") -> str:
        return _UNKNOWN if value is None else form.format(value)

    return [
        name,
        suit.type,
        f"{suit.ac:+}",
        str(suit.max_dex),
        shown(suit.cost, "{:,} gp"),
        shown(suit.check_penalty),
        shown(suit.spell_failure, "{}%"),
        shown(suit.speed),
        shown(suit.weight),
        _UNKNOWN if suit.don is None else counted(suit.don, "rd"),
    ]
