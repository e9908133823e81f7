"""A strategy's decisions in a player's terms: what to do now, and a picture of what to do when."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from gearwright.core.choices import Boost, Investment
from gearwright.core.wording import counted, listed, number, spoken, timed
from gearwright.lab.choices import Variants
from gearwright.odds.backward import Solved
from gearwright.odds.decisions import NO_PART, Decision, State

HOPELESS = "No way to succeed"
_WHEN = "When"
_COLUMNS, _ROWS = 60, 30


@dataclass(frozen=True)
class Move:
    """An investment, or else a roll with some boosts. `part` is a machine's component."""

    text: str
    invest: str | None = None
    boosts: tuple[str, ...] = ()
    part: str | None = None
    # In a campaign: the saved action to do, or the options of the project's roll. A choice that
    # was only typed has neither.
    action: str | None = None
    options: Mapping[str, Any] | None = None

    def __str__(self) -> str:
        return self.text

    def to_json(self) -> dict[str, Any]:
        own = {"text": self.text, "invest": self.invest, "boosts": list(self.boosts)}
        return own | {"part": self.part, "action": self.action, "options": self.options}


@dataclass(frozen=True)
class Picture:
    """The best move over progress and time. Each cell is an index into `moves`, or None.

    None stands for no way to succeed. `here` is the column of the work as it is, in the first row.
    """

    title: str
    across: str
    columns: tuple[int, ...]
    down: str
    rows: tuple[str, ...]
    cells: tuple[tuple[int | None, ...], ...]
    moves: tuple[str, ...]
    here: int

    @property
    def counts_down(self) -> bool:
        """Whether the rows are the time or the rolls left. Otherwise they say what was spent."""
        return self.down != _WHEN

    @property
    def key(self) -> list[tuple[int | None, str]]:
        """Each value that a cell holds, with its meaning."""
        shown = {move for row in self.cells for move in row}
        every = [*enumerate(self.moves), (None, HOPELESS)]
        return [(move, text) for move, text in every if move in shown]

    def thinned(self, columns: int, rows: int) -> "Picture":
        across = spread(len(self.columns), columns, self.here)
        down = spread(len(self.rows), rows)
        return Picture(
            self.title,
            self.across,
            tuple(self.columns[n] for n in across),
            self.down,
            tuple(self.rows[n] for n in down),
            tuple(tuple(self.cells[row][n] for n in across) for row in down),
            self.moves,
            across.index(self.here),
        )

    def to_json(self) -> dict[str, Any]:
        return {name: _as_lists(value) for name, value in vars(self).items()}


def _as_lists(value: Any) -> Any:
    return [_as_lists(one) for one in value] if isinstance(value, tuple) else value


def spread(count: int, most: int, keep: int = 0) -> list[int]:
    """Up to `most` evenly spread numbers below `count`, of which the nearest becomes `keep`."""
    picked = list(range(0, count, -(-count // most)))
    picked[min(range(len(picked)), key=lambda n: abs(picked[n] - keep))] = keep
    return picked


class Worded:
    """Puts a solved strategy into words."""

    def __init__(self, solved: Solved, variants: Variants, part_option: str = "") -> None:
        self.solved, self.graph, self.variants = solved, solved.graph, variants
        self._part_option, self.unit = part_option, variants.rule.unit
        self.start = self.graph.first

    def first(self) -> Decision | None:
        return self.solved.decision(self.start, self.graph.progress, self.graph.ticks - 1)

    def now(self) -> Move | None:
        if (decision := self.first()) is None:
            return None
        chosen = self.variants.named(decision.chosen)
        if chosen and isinstance(invest := chosen[0], Investment):
            time = timed(invest.takes, self.unit) if invest.takes else "no time"
            return Move(f"{invest.name}, which takes {time}", invest.name, action=invest.action)
        part, options = self.graph.parts[decision.part].name, dict[str, Any]()
        for boost in self.variants.boosts:
            for name, value in ((boost.used or {}) if boost in chosen else boost.unused).items():
                options[name] = [*options.get(name, ()), *value] if type(value) is list else value
        options |= {self._part_option: part} if part and self._part_option else {}
        names = tuple(boost.name for boost in chosen)
        unused = listed((one.name for one in self.variants.boosts if one not in chosen), "or")
        text = self.label(decision) + (f"{',' * bool(names)} without {unused}" if unused else "")
        typed = any(one.used is None for one in self.variants.boosts if one in chosen)
        return Move(text, None, names, part or None, options=None if typed else options)

    def label(self, decision: Decision, *, part: bool = True) -> str:
        names = listed(choice.name for choice in self.variants.named(decision.chosen))
        if decision.part == NO_PART:
            return names
        name = self.graph.parts[decision.part].name if part else ""
        return f"Roll{f' for {name}' if name else ''}{f' with {names}' if names else ''}"

    def picture(self) -> Picture | None:
        """None if there is nothing to choose, or no way to succeed."""
        graph, first = self.graph, self.first()
        if first is None or not self.variants.choices:
            return None
        part = next((one.part for one in self._opening() if one.part != NO_PART), 0)
        goal, name = graph.parts[part].race.goal, graph.parts[part].name
        columns = spread(goal, _COLUMNS, graph.progress)
        down, places = self._places(part)
        places = [places[n] for n in spread(len(places), _ROWS)]
        moves, cells = {"Roll": 0}, []
        for _, state, ticks in places:
            decisions = (self.solved.decision(state, progress, ticks) for progress in columns)
            labels = [one and self.label(one, part=False) for one in decisions]
            cells.append(
                tuple(moves.setdefault(one, len(moves)) if one else None for one in labels)
            )
        return Picture(
            f"The best move{f' for {name}' if name else ''}"
            + (", with nothing more spent" if down else ""),
            "Progress still needed",
            tuple(goal - progress for progress in columns),
            down or _WHEN,
            tuple(label for label, _, _ in places),
            tuple(cells),
            tuple(moves),
            columns.index(graph.progress),
        )

    def _opening(self) -> Iterator[Decision]:
        """The first decisions, up to and with the first roll."""
        graph = self.graph
        state, ticks = graph.states[self.start], graph.ticks - 1
        while decision := self.solved.decision(graph.numbers[state], graph.progress, ticks):
            yield decision
            state = state._replace(bought=state.bought | decision.chosen)
            if decision.part == NO_PART and graph.menu.deadline is not None:
                ticks -= graph.menu.takes[decision.chosen.bit_length() - 1] // graph.tick
            if decision.part != NO_PART or ticks < 0 or state not in graph.numbers:
                return

    def _places(self, part: int) -> tuple[str, list[tuple[str, int, int]]]:
        """What the rows are called, and each one's label, state and ticks left."""
        graph, deadline = self.graph, self.graph.menu.deadline
        start, pace = graph.states[self.start], graph.parts[part].pace
        # The states that plain rolls on this part lead to, by the rolls that they count.
        unspent: dict[int, int] = {}
        usual = start.carry if start.part == part else graph.parts[part].race.carry
        for n, state in enumerate(graph.states):
            count = max(state.rolls, state.made)
            plain = state[:4] == (0, start.uses, 0, part)
            if plain and (count not in unspent or state.carry == usual):
                unspent[count] = n
        last = max(unspent, default=0)
        unspent[0] = unspent.get(0, self.start) if start.part == NO_PART else self.start
        most = min(graph.parts[part].race.limit or math.inf, graph.menu.rolls_paid(0))
        if deadline is not None:
            rolls = range(int(min(most, max(1, deadline // pace))))
            step, now = pace // graph.tick, graph.ticks - 1
            return f"{spoken(self.unit)} left", [
                (number(deadline - n * pace), unspent.get(min(n, last), self.start), now - n * step)
                for n in rolls
            ]
        if 0 < most < math.inf:
            rolls = range(int(most))
            return "Rolls left", [
                (number(most - n), unspent.get(min(n, last), self.start), 0) for n in rolls
            ]
        return "", list(self._as_spent(start))

    def _as_spent(self, state: State) -> Iterator[tuple[str, int, int]]:
        """The work as it is, then after each investment that it begins with, or with fewer uses."""
        numbers = self.graph.numbers
        yield "Now", numbers[state], 0
        for decision in self._opening():
            after = state._replace(bought=state.bought | decision.chosen)
            if decision.part == NO_PART and (state := after) in numbers:
                yield f"After {self.label(decision)}", numbers[state], 0
        for n, boost in enumerate(self.variants.boosts):
            yield from self._with_fewer(state, n, boost)

    def _with_fewer(self, state: State, n: int, boost: Boost) -> Iterator[tuple[str, int, int]]:
        for left in reversed(range(1, boost.uses or 0)):
            uses = (*state.uses[:n], left, *state.uses[n + 1 :])
            if (fewer := self.graph.numbers.get(state._replace(uses=uses))) is not None:
                yield f"{counted(left, 'use')} of {boost.name} left", fewer, 0
