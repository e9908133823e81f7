"""Where faces come from: the operating system, a seed, the table, or an earlier roll."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from gearwright.core import limits
from gearwright.core.errors import BadInput
from gearwright.core.result import FATE, DiceOrigin, Drawn, die_name, faces_of
from gearwright.core.wording import counted, quoted

# The origins of rolls that have a typed face.
TYPED = ("typed", "mixed")


class Request(NamedTuple):
    """A handful of dice that a draw wants."""

    label: str
    draw: int
    handful: str
    sides: int
    number: int


class DiceWanted(BadInput):
    """The typed faces ran out. Run the rule again with `count` more of `sides` sides."""

    def __init__(self, request: Request, missing: int) -> None:
        self.request, self.count, self.sides = request, missing, request.sides
        self.purpose = request.label + (f" ({request.handful} dice)" if request.handful else "")
        self.dice = f"{missing}{die_name(self.sides)}"
        super().__init__(f"Too few faces: roll {self.dice} more for {self.purpose}.", "dice")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.request, self.count)


class DiceSource:
    """Gives the same faces again after `rewind`, so that a rule can be run again from its start."""

    origin: DiceOrigin
    seed: int | None = None

    def faces(self, request: Request) -> list[int]:
        raise NotImplementedError

    def rewind(self) -> None:
        raise NotImplementedError

    @property
    def exhausted(self) -> bool:
        return False

    @property
    def fresh(self) -> bool:
        """Whether it has given dice that could not be had again, and so must be logged."""
        return False

    def finish(self) -> None:
        """Refuse faces that were given and not used."""


class Generated(DiceSource):
    """From the operating system's generator or, with a seed, repeatably."""

    def __init__(self, seed: int | None = None) -> None:
        if seed is not None and not (isinstance(seed, int) and 0 <= seed <= limits.SEED):
            raise BadInput(f"seed must be a whole number from 0 to {limits.SEED:,}.", "seed")
        self.origin = "generated" if seed is None else "seeded"
        self.seed = seed
        self._generator = random.SystemRandom() if seed is None else random.Random(seed)
        self._shares: list[float] = []
        self._used = 0

    def faces(self, request: Request) -> list[int]:
        # Only random() is promised to give the same values for a seed in every Python.
        start, self._used = self._used, self._used + request.number
        self._shares += [self._generator.random() for _ in range(self._used - len(self._shares))]
        least, sides = (-1, 3) if request.sides == FATE else (1, request.sides)
        return [int(share * sides) + least for share in self._shares[start : self._used]]

    def rewind(self) -> None:
        self._used = 0

    @property
    def fresh(self) -> bool:
        return self.seed is None and bool(self._shares)


class Typed(DiceSource):
    """Faces rolled elsewhere, in rolling order."""

    origin = "typed"

    def __init__(self, faces: str | Iterable[int]) -> None:
        self._faces = parse_faces(faces)
        self._used = 0

    def add(self, faces: str | Iterable[int]) -> None:
        self._faces += parse_faces(faces)

    def faces(self, request: Request) -> list[int]:
        typed = self._faces[self._used : self._used + request.number]
        faces = [as_read(face, request.sides) for face in typed]
        possible = faces_of(request.sides)
        for face in faces:
            if face not in possible:
                die = die_name(request.sides)
                fix = " Give -1, 0 or 1." if request.sides == FATE else ""
                raise BadInput(
                    f"{face} is not a face of a {die}: "
                    f"{request.label} rolls {request.number}{die}.{fix}",
                    "dice",
                )
        if len(faces) < request.number:
            raise DiceWanted(request, request.number - len(faces))
        self._used += request.number
        self._latest = request
        return faces

    def rewind(self) -> None:
        self._used = 0

    @property
    def exhausted(self) -> bool:
        return self._used == len(self._faces)

    def finish(self) -> None:
        if self.exhausted:
            return
        spare = counted(len(self._faces) - self._used, "face")
        if not self._used:
            raise BadInput(f"Too many faces: no dice are wanted here. Leave out {spare}.", "dice")
        ending = f"{self._latest.number}{die_name(self._latest.sides)} for {self._latest.label}"
        raise BadInput(f"Too many faces: the roll ends with {ending}. Leave out {spare}.", "dice")


class Shared(Typed):
    """Typed faces for several rolls in a row. Each roll starts where the one before finished."""

    def __init__(self, typed: Typed) -> None:
        super().__init__(typed._faces)

    @property
    def left(self) -> int:
        return len(self._faces)

    def finish(self) -> None:
        del self._faces[: self._used]
        self.rewind()


class Kept(DiceSource):
    """The faces of an earlier roll, draw by draw. Dice that it did not have come from `extra`.

    `older` are the same roll before it was amended, from which dropped dice come back.
    """

    def __init__(
        self,
        earlier: Sequence[Drawn],
        origin: DiceOrigin,
        extra: DiceSource,
        older: Iterable[Sequence[Drawn]] = (),
    ) -> None:
        self._earlier, self._first_origin, self._extra = earlier, origin, extra
        self._faces: dict[tuple[Any, ...], list[int]] = {}
        for roll in (earlier, *older):
            faces: dict[tuple[Any, ...], list[int]] = defaultdict(list)
            for drawn in roll:
                faces[drawn[:4]] += drawn.faces
            self._faces |= {k: f for k, f in faces.items() if len(f) > len(self._faces.get(k, ()))}
        self.seed = extra.seed
        self._places = {drawn[:2]: place for place, drawn in enumerate(earlier, 1)}
        self.rewind()

    def rewind(self) -> None:
        self.origin = self._first_origin
        self._extra.rewind()
        self._reached = 0
        self._left = defaultdict(list, {name: list(faces) for name, faces in self._faces.items()})

    def faces(self, request: Request) -> list[int]:
        self._reached = max(self._reached, self._places.get(request[:2], 0))
        kept: list[int] = self._left[request[:4]]
        faces, kept[:] = kept[: request.number], kept[request.number :]
        if missing := request.number - len(faces):
            faces += self._extra.faces(request._replace(number=missing))
            self.origin = origin_of([self.origin, self._extra.origin]) or self.origin
        return faces

    @property
    def exhausted(self) -> bool:
        goes_on = self._first_origin not in TYPED or isinstance(self._extra, Typed)
        # Faces that a smaller pool left over do not count: only draws that are still to come.
        return self._reached == len(self._earlier) and (self._extra.exhausted or not goes_on)

    @property
    def fresh(self) -> bool:
        return self._extra.fresh

    def finish(self) -> None:
        self._extra.finish()


def origin_of(origins: Iterable[DiceOrigin | None]) -> DiceOrigin | None:
    """What the log says of a roll whose dice have these origins."""
    found = set(filter(None, origins))
    if len(found) > 1:
        return "seeded" if found.isdisjoint(TYPED) else "mixed"
    return next(iter(found), None)


Dice: TypeAlias = str | Iterable[int] | DiceSource


def dice_source(dice: Dice | None = None, seed: int | None = None) -> DiceSource:
    if dice is not None and seed is not None:
        raise BadInput("Give either dice or a seed, not both.", "seed")
    if isinstance(dice, DiceSource):
        return dice
    return Generated(seed) if dice is None else Typed(dice)


def as_read(face: int, sides: int) -> int:
    """A real d10 has a 0 for its 10, and percentile dice have 00 for 100."""
    return sides if face == 0 and sides in (10, 100) else face


def parse_faces(faces: str | Iterable[int]) -> list[int]:
    """Faces split by commas or spaces. Only a Fate die's have a sign."""
    text = faces if isinstance(faces, str) else " ".join(map(str, faces))
    words = re.findall(r"[^\s,;\[\]]+", text.replace("−", "-"))
    if len(words) > limits.DICE_A_ROLL:
        raise BadInput(f"dice are past the limit of {limits.DICE_A_ROLL:,} faces.", "dice")
    for word in words:
        if not re.fullmatch(r"[0-9]{1,9}|[-+]1", word):
            raise BadInput(
                f"{quoted(word)} is not a face. Give faces like 5,6,1, or -1,0,1 for Fate dice.",
                "dice",
            )
    return [int(word) for word in words]
