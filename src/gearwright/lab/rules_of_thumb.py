"""A strategy in a few lines that a person can remember, and exactly what following them loses.

Candidate rules are thresholds, fitted to the places that the best policy is likely to come to.
Each is then played out exactly by the solver, and the simplest of the best is kept.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gearwright.core.choices import Boost, Investment
from gearwright.core.wording import counted, listed, number, timed
from gearwright.dice.arrays import Chances
from gearwright.lab.choices import Variants
from gearwright.odds.backward import Picks, Solved, Worth, solve
from gearwright.odds.decisions import NO_PART, TooLarge

Flags: TypeAlias = NDArray[np.bool_]
NEEDED, TIME, ROLLS, BEHIND, SPARE = "needed", "time", "rolls", "behind", "spare"
# The steps of work that trying candidates may take, and the most that are tried.
_WORK, _MOST_TRIED = 800_000_000, 40
# A longer rule must gain this share, or it is not worth remembering.
_WORTH_A_CLAUSE = 0.001
_MOST_PARTS_APART = 4
_MARGIN = 1e-9


class Test(NamedTuple):
    """A measure is at least `bound`, or at most."""

    measure: str
    least: bool
    bound: float

    def holds(self, value: Chances) -> Flags:
        return value >= self.bound - _MARGIN if self.least else value <= self.bound + _MARGIN


# Take the choice where all of these hold. None is never.
When: TypeAlias = tuple[Test, ...] | None
# A choice's number, and the part that the rule is for or `NO_PART` for all.
Subject: TypeAlias = tuple[int, int]


class Thumbs(NamedTuple):
    """`worth` is that of following the lines to the letter. None if that is past a limit."""

    lines: tuple[str, ...]
    worth: Worth | None
    # Whether they make the best move wherever the best policy can come.
    are_best: bool = True


def rules_of_thumb(solved: Solved, variants: Variants) -> Thumbs:
    if not solved.worth.chance or not (variants.choices or len(solved.graph.parts) > 1):
        return Thumbs((), solved.worth)
    fitting = _Fitting(solved, variants)
    candidates = {subject: fitting.candidates(subject) for subject in fitting.subjects}
    rules = {subject: own[0] for subject, own in candidates.items()}
    worth = fitting.worth(rules)
    tries = min(_MOST_TRIED, _WORK // max(1, 2 * solved.work))
    others = [(n, s, when) for s, own in candidates.items() for n, when in enumerate(own) if n]
    for _, subject, when in sorted(others, key=lambda other: other[0])[:tries]:
        longer = fitting.clauses(subject, when) - fitting.clauses(subject, rules[subject])
        if longer <= 0 or _merit(worth) < _merit(solved.worth):
            tried = fitting.worth(rules | {subject: when})
            if _better(tried, worth, longer * _WORTH_A_CLAUSE):
                rules[subject], worth = when, tried
    are_best = not _better(solved.worth, worth, 0) and fitting.agrees(rules)
    return Thumbs(tuple(_Wording(fitting).lines(rules)), worth, are_best)


def _merit(worth: Worth | None) -> tuple[bool, float]:
    if worth is None:
        return False, -1
    return (True, 1 / max(worth.mean, 1e-9)) if worth.mean is not None else (False, worth.chance)


def _better(one: Worth | None, other: Worth | None, margin: float) -> bool:
    sure, figure = _merit(other)
    return _merit(one) > (sure, figure * (1 + margin + _MARGIN))


class _Fitting:
    def __init__(self, solved: Solved, variants: Variants) -> None:
        self.solved, self.variants = solved, variants
        graph = self.graph = solved.graph
        menu, states = graph.menu, graph.states
        self.chosen, self.part = np.array(graph.decisions).T
        sizes = np.diff(graph.offsets)
        self.state_of = np.concatenate([np.arange(size) for size in sizes])
        self.visits = visits = solved.visits()
        picks = solved.picks[visits.ticks, visits.state, visits.progress]
        self.taken = np.array(graph.offsets)[picks] + visits.state
        self.order = self._order()
        # Each state's part: the one under way, or else the first in the order that is open.
        self.parts = np.array([state.part for state in states])
        between = self.parts == NO_PART
        for part in reversed(self.order):
            open_ = self.state_of[self.part == part]
            self.parts[open_[between[open_]]] = part
        own = [menu.parts(s.bought)[part] for s, part in zip(states, self.parts, strict=True)]
        self.goal, self.pace = np.array([(one.race.goal, one.pace) for one in own]).T
        self.rolls = np.array(
            [
                min((one.race.limit or math.inf) - s.rolls, menu.rolls_paid(s.bought) - s.made)
                if graph.counts_rolls
                else math.inf
                for s, one in zip(states, own, strict=True)
            ]
        )
        self.uses = np.array([[uses or 0 for uses in state.uses] for state in states])
        apart = 1 < len(graph.parts) <= _MOST_PARTS_APART
        self.subjects = [
            (n, part)
            for n, choice in enumerate(variants.choices)
            for part in (self.order if apart and isinstance(choice, Boost) else [NO_PART])
        ]

    def _order(self) -> list[int]:
        """The parts in the order in which the best policy most often takes them."""
        graph, order, done = self.graph, list[int](), 0
        dones = np.array([state.done for state in graph.states])[self.visits.state]
        parts = self.part[self.taken]
        while left := [n for n in range(len(graph.parts)) if n not in order]:
            here = (dones == done) & (parts != NO_PART)
            shares = np.bincount(parts[here], self.visits.chance[here], len(graph.parts))
            order.append(max(left, key=lambda n: (graph.parts[n].begun, shares[n])))
            done |= 1 << order[-1]
        return order

    def measured(self, measure: str, choice: int, state: Any, progress: Any, ticks: Any) -> Chances:
        """A measure at some places, whose arrays need only broadcast together."""
        graph, rolls = self.graph, self.rolls[state]
        value: Chances = self.goal[state] - progress
        if graph.menu.deadline is not None:
            time = graph.menu.deadline - (graph.ticks - 1 - ticks) * graph.tick
            rolls = np.minimum(rolls, time // self.pace[state])
            value = np.asarray(time) if measure == TIME else value
        if measure == BEHIND:
            value = np.floor(value / np.maximum(rolls, 1) * 20 + _MARGIN) / 20
        elif measure == SPARE:
            value = rolls - self.uses[state, choice - len(self.variants.invests)]
        return rolls if measure == ROLLS else value

    def _measures(self, choice: int) -> list[str]:
        timed_, counts = self.graph.menu.deadline is not None, np.isfinite(self.rolls).all()
        own = self.variants.choices[choice]
        pressed = [BEHIND, *[SPARE] * (isinstance(own, Boost) and own.uses is not None)]
        return [
            NEEDED,
            *[TIME] * timed_,
            *[ROLLS] * bool(counts),
            *pressed * (timed_ or bool(counts)),
        ]

    def candidates(self, subject: Subject) -> list[When]:
        """Rules for one choice. The first is the one that most often agrees with the best."""
        choice, part = subject
        offered = np.zeros(len(self.graph.states), dtype=bool)
        offered[self.state_of[self.chosen >> choice & 1 == 1]] = True
        ticks, state, progress, chance = self.visits
        here = offered[state] & ((self.parts[state] == part) | (part == NO_PART))
        # Above 0 where the best policy takes the choice, and below where it passes it by.
        votes = np.where(self.chosen[self.taken] >> choice & 1, chance, -chance)[here]
        if not (votes > 0).any() or (votes > 0).all():
            return [() if (votes > 0).any() else None]
        # A choice is passed by many times and taken once, so each side gets the same say.
        votes /= np.where(votes > 0, votes[votes > 0].sum(), -votes[votes < 0].sum())
        places = state[here], progress[here], ticks[here]
        values = {m: self.measured(m, choice, *places) for m in self._measures(choice)}
        scores: dict[When, float] = {(): 0.0, None: 0.0}
        for measure, value in values.items():
            score, test = _threshold(measure, value, votes)
            scores[(test,)] = score
            kept = test.holds(value)
            seconds = (_threshold(m, other[kept], votes[kept]) for m, other in values.items())
            better, second = max(seconds)
            if better > score + 0.02 and second[:2] != test[:2]:
                scores[min(test, second), max(test, second)] = better - 0.02
        ranked = sorted(scores, key=lambda when: -scores[when])
        # Always and never are soon tried, since they are the easiest to remember.
        return list(dict.fromkeys([ranked[0], (), *ranked[1:3], None, *ranked[3:]]))

    def clauses(self, subject: Subject, when: When) -> int:
        """How much a rule costs to remember. One that contradicts the first move costs most."""
        choice, part = subject
        graph = self.graph
        place = graph.first, graph.progress, graph.ticks - 1
        first = self.solved.decision(*place)
        if first is None or (first.part == NO_PART and first.chosen != 1 << choice):
            return len(when or ())
        wanted = when is not None and all(
            test.holds(self.measured(test.measure, choice, *place)) for test in when
        )
        contradicts = part in (NO_PART, first.part) and wanted != bool(first.chosen >> choice & 1)
        return len(when or ()) + 3 * contradicts

    def worth(self, rules: Mapping[Subject, When]) -> Worth | None:
        try:
            timed_ = self.solved.worth.mean is not None
            tables: dict[int, Picks] = {}

            def policy(ticks: int) -> Picks:
                if ticks not in tables:
                    tables.clear()
                    tables[ticks] = self._picks(rules, ticks)
                return tables[ticks]

            return solve(self.graph, policy, timed=timed_).worth
        except TooLarge:
            return None

    def agrees(self, rules: Mapping[Subject, When]) -> bool:
        ticks, state, progress, _ = self.solved.visits(above=0)
        for tick in np.unique(ticks):
            place = state[ticks == tick], progress[ticks == tick]
            if (self._picks(rules, int(tick))[place] != self.solved.picks[tick][place]).any():
                return False
        return True

    def _picks(self, rules: Mapping[Subject, When], ticks: int) -> Picks:
        """The first investment that is wanted, or else the roll with every boost that is."""
        graph = self.graph
        states, progress = np.arange(len(graph.states))[:, None], np.arange(graph.length)
        wanted = np.zeros((len(states), graph.length), dtype=np.int64)
        for (choice, part), when in rules.items():
            if when is not None:
                holds = (self.parts[states] == part) | (part == NO_PART)
                for test in when:
                    values = self.measured(test.measure, choice, states, progress, ticks)
                    holds = holds & test.holds(values)
                wanted |= holds.astype(np.int64) << choice
        picks = np.zeros(wanted.shape, dtype=np.int64)
        investing = np.zeros(wanted.shape, dtype=bool)
        for nth, (first, past) in enumerate(zip(graph.offsets, graph.offsets[1:], strict=False)):
            chosen, part, size = self.chosen[first:past, None], self.part[first:past], past - first
            invests = (part == NO_PART)[:, None]
            fits = invests | (part == self.parts[:size])[:, None]
            fits = fits & (wanted[:size] & chosen == chosen) & ~investing[:size]
            picks[:size][fits] = nth
            investing[:size] |= fits & invests & (chosen != 0)
        return picks


def _threshold(measure: str, values: Chances, votes: Chances) -> tuple[float, Test]:
    """The test of one measure that takes in the most votes, and their sum."""
    bounds, which = np.unique(values, return_inverse=True)
    sums = np.bincount(which, votes)
    up_to, from_on = sums.cumsum(), sums[::-1].cumsum()[::-1]
    least = bool(from_on.max() >= up_to.max())
    taken = from_on if least else up_to
    return float(taken.max()), Test(measure, least, float(bounds[taken.argmax()]))


class _Wording:
    def __init__(self, fitting: _Fitting) -> None:
        self.fitting, self.unit = fitting, fitting.variants.rule.unit
        self.names = [part.name for part in fitting.graph.parts]

    def lines(self, rules: Mapping[Subject, When]) -> Iterator[str]:
        if len(self.names) > 1:
            yield f"Work in this order: {', '.join(self.names[n] for n in self.fitting.order)}."
        choices = self.fitting.variants.choices
        yield from self._invests(
            [(one, rules[n, NO_PART]) for n, one in enumerate(self.fitting.variants.invests)]
        )
        for n, choice in enumerate(choices):
            if isinstance(choice, Boost):
                yield from self._boost(
                    choice, {p: when for (c, p), when in rules.items() if c == n}
                )

    def _invests(self, rules: Sequence[tuple[Investment, When]]) -> Iterator[str]:
        """A chain is named by the last link that is done at once, and the first skipped."""
        dropped: set[str | None] = set()
        for one, when in rules:
            dropped |= {one.name} if when is None or one.after in dropped else set()
        rules = [(one, when) for one, when in rules if one.after not in dropped]
        soon: dict[str, str | None] = {}
        for one, when in rules:
            if when == () and one.after in (None, *soon):
                soon[one.name] = one.after
        if soon:
            last = [name for name in soon if name not in soon.values()]
            yield f"Do {listed(last)} at once{', with the steps before' * (last != [*soon])}."
        for one, when in rules:
            if when is not None and one.name not in soon:
                yield f"Do {one.name} {f'when {self._when(when)}' if when else 'once you can'}."
        if skipped := [one.name for one, when in rules if when is None]:
            yield f"Skip {listed(skipped)}."

    def _boost(self, boost: Boost, rules: Mapping[int, When]) -> Iterator[str]:
        parts: dict[When, list[int]] = {}
        for part, when in rules.items():
            parts.setdefault(when, []).append(part)
        verb = "Roll with" if boost.uses is None else "Spend"
        for when, own in parts.items():
            which = f" for {listed(self.names[n] for n in own)}" if len(parts) > 1 else ""
            if when is None:
                yield f"Do without {boost.name}{which}."
            elif when:
                yield f"{verb} {boost.name}{which} when {self._when(when)}."
            elif boost.uses is None:
                yield f"{verb} {boost.name}{which} every time."
            else:
                yield f"{verb} {boost.name} on every roll{which}, while it lasts."

    def _when(self, tests: Sequence[Test]) -> str:
        return " and ".join(map(self._test, tests))

    def _test(self, test: Test) -> str:
        measure, least, bound = test
        side = "at least" if least else "at most"
        if measure == NEEDED:
            return f"you need {side} {number(bound)} more progress"
        if measure == BEHIND:
            # The measure is rounded down, so "at most" reaches up to the next step.
            amount = f"at least {number(bound)}" if least else f"under {number(bound + 0.05)}"
            return f"you need {amount} progress for each roll left"
        if measure != SPARE:
            left = timed(bound, self.unit) if measure == TIME else counted(bound, "roll")
            return f"you have {side} {left} left"
        more = f" {'plus' if bound > 0 else 'minus'} {number(abs(bound))}" if bound else ""
        return f"the rolls left are {side} its uses{more}"
