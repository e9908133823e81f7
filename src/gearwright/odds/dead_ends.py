"""Where a race has no way left to any ending. This comes from its moves, with no stepping."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from gearwright.core.work_budget import spend
from gearwright.dice.arrays import Flags, np
from gearwright.odds.moves import Moves

_EDGE_COST = 400


def stuck_states(moves: Moves) -> set[int]:
    """Of plain moves, the states from which nothing is ever gained."""
    free = {state for state, _ in moves.stop}
    free |= {state for (state, _), gains in moves.go.items() if np.count_nonzero(gains[1:])}
    return set(moves.states.values()) - _leading_to(free, moves)


def dead_ends(moves: Moves, goal: int, charge: Callable[[int], None] = spend) -> Flags | None:
    """For each state and progress, whether no ending can follow. None if one always can."""
    # A state that can stop, or gain and stay as it is, can end from any progress.
    sure = {
        state
        for state, carry, stop, least, gains in moves.shifts()
        if stop or (least == 0 and moves.states[carry] == state and gains[1:].any())
    }
    sure = _leading_to(sure, moves)
    if len(sure) == len(moves.states):
        return None
    start, end, _ = moves.without(sure).edges(goal)
    charge(len(start) * _EDGE_COST)
    # The last place stands for every ending, which `end` gives as -1.
    free = np.ones(len(moves.states) * goal + 1, dtype=bool)
    free[:-1] = np.repeat([state in sure for state in range(len(moves.states))], goal)
    free[start[free[end]]] = True
    open_edges = ~free[start]
    order = np.argsort(end[open_edges], kind="stable")
    start, end = start[open_edges][order], end[open_edges][order]
    waiting = np.unique(end[free[end]]).tolist()
    first, sources = np.searchsorted(end, np.arange(len(free))).data, start.data
    reached = free.data
    while waiting:
        place = waiting.pop()
        for source in sources[first[place] : first[place + 1]]:
            if not reached[source]:
                reached[source] = True
                waiting.append(source)
    return None if free.all() else ~free[:-1].reshape(-1, goal)


def _leading_to(states: Iterable[int], moves: Moves) -> set[int]:
    """Those states, and all that can become one of them whatever the progress."""
    found = set(states)
    if len(found) == len(moves.states):
        return found
    before = defaultdict(list)
    for state, carry, stop, _, _ in moves.shifts():
        if not stop:
            before[moves.states[carry]].append(state)
    waiting = list(found)
    while waiting:
        more = set(before[waiting.pop()]) - found
        found |= more
        waiting += more
    return found
