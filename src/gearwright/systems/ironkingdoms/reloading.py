"""Who fires in each round of a duel, when one weapon holds more shots than the other."""

from collections.abc import Iterator, Sequence
from itertools import islice, repeat
from typing import NamedTuple

from gearwright.core.errors import NotAllowed
from gearwright.core.wording import counted

Firing = tuple[bool, ...]


class Magazine(NamedTuple):
    """`reload` is the rounds that reloading takes, if they are given."""

    owner: str
    capacity: int
    reload: int | None


def firing(guns: Sequence[Magazine]) -> Iterator[Firing]:
    """Whether each side fires, round by round. Two empty weapons are reloaded between rounds."""
    if guns[0].capacity == guns[1].capacity:
        yield from repeat((True, True))
    shots, waited = [0, 0], [0, 0]
    while True:
        both_empty = not any(shots)
        for side, gun in enumerate(guns):
            if both_empty or (not shots[side] and waited[side] == gun.reload):
                shots[side], waited[side] = gun.capacity, 0
            elif not shots[side] and gun.reload is None:
                raise NotAllowed(
                    f"{gun.owner}'s weapon is empty after {counted(gun.capacity, 'shot')}, while "
                    "the other fires on. Give its reload: the rounds that reloading takes."
                )
        fires = tuple(map(bool, shots))
        yield fires
        for side, fired in enumerate(fires):
            shots[side] -= fired
            waited[side] += not fired


def unknown_reloads(guns: Sequence[Magazine], rounds: int | None) -> list[str]:
    """Why the duel cannot be fought. Each weapon runs empty once within its capacity."""
    longest = max(gun.capacity for gun in guns) + 1
    try:
        list(islice(firing(guns), min(longest, rounds or longest)))
    except NotAllowed as missing:
        return [str(missing)]
    return []
