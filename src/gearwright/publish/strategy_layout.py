"""A strategy as blocks and as CSV rows."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from string import ascii_uppercase

from gearwright.core.result import Section
from gearwright.core.wording import number
from gearwright.lab.policies import HOPELESS, Move, Picture
from gearwright.lab.project_strategy import ProjectStrategy, joined
from gearwright.lab.strategies import Strategy
from gearwright.publish.blocks import Block, Heading, Heat, Line

NOTHING_TO_CHOOSE = "This work has no choices of its own. Give an investment or a boost to weigh."
_COLUMNS, _ROWS, _ROWS_IN_WORDS = 15, 10, 5
_PLAIN, _NO_WAY = "·", "×"


def marks(picture: Picture) -> list[str]:
    """A letter for each move. The plain roll, which comes first, gets a dot."""
    letters = (ascii_uppercase[n % 26] + "'" * (n // 26) for n in range(len(picture.moves) - 1))
    return [_PLAIN, *letters]


def picture_table(picture: Picture) -> Iterator[Block]:
    words = tuple(_in_words(picture.thinned(len(picture.columns), _ROWS_IN_WORDS)))
    picture = picture.thinned(_COLUMNS, _ROWS)
    signs, most = marks(picture), max(1, len(picture.moves) - 1)
    yield Heat(
        picture.title,
        tuple(
            (label, *(_NO_WAY if move is None else signs[move] for move in row))
            for label, row in zip(picture.rows, picture.cells, strict=True)
        ),
        (f"{picture.down} \\ {picture.across}", *map(number, picture.columns)),
        tuple(tuple(n and 0.3 + 0.7 * n / most for n in row) for row in picture.cells),
        words,
    )
    key = (f"{_NO_WAY if n is None else signs[n]} {move}" for n, move in picture.key)
    yield Line("; ".join(key) + ".", "quiet")


def _in_words(picture: Picture) -> Iterator[tuple[str, str]]:
    for label, row in zip(picture.rows, picture.cells, strict=True):
        runs = []
        for move, run in groupby(zip(row, picture.columns, strict=True), itemgetter(0)):
            first, *rest = (number(needed) for _, needed in run)
            span = f"{first} to {rest[-1]}" if rest else first
            runs.append(f"{HOPELESS if move is None else picture.moves[move]} if you need {span}")
        yield f"{picture.down} {label}" if picture.counts_down else label, "; ".join(runs)


def _details(found: Strategy) -> Iterator[Block]:
    yield from (Line(line, "effect") for line in found.policy)
    if found.loses:
        yield Line(found.loses, "quiet")
    if found.picture:
        yield from picture_table(found.picture)


def _remarks(notes: Sequence[str], *, has_choices: bool) -> Iterator[Line]:
    every = [*notes, *[NOTHING_TO_CHOOSE] * (not has_choices)]
    return (Line(note, "quiet") for note in dict.fromkeys(every))


def strategy_blocks(found: Strategy) -> Iterator[Block]:
    yield Heading(found.title, tags=("strategy",))
    yield Line(found.answer, "strong" if found.now else "bad")
    yield from _details(found)
    yield from _remarks(found.notes, has_choices=found.has_choices)


def _briefly(move: Move | None) -> str:
    return (move.invest or move.text) if move else HOPELESS


def cases_table(found: ProjectStrategy) -> Section:
    rows = [
        (case.title, _briefly(case.now), case.figure(case.best), case.figure(case.plain))
        for case in found.cases
    ]
    return Section.of("", rows, ("Case", "Now", "Best play", "Plain play"))


def project_blocks(found: ProjectStrategy) -> Iterator[Block]:
    yield Heading(found.title, tags=("strategy",))
    yield Line(found.answer, "strong")
    if len(found.cases) == 1:
        yield from _details(found.cases[0])
    elif found.cases:
        yield cases_table(found)
        yield from (Line(f"In every case: {line}", "effect") for line in found.policy)
        differing: dict[str, list[str]] = {}
        for case in found.cases:
            own = [line for line in case.policy if line not in found.policy]
            own += [case.loses] if case.policy and case.by_policy != case.best else []
            differing.setdefault(" ".join(own), []).append(case.title)
        yield from (Line(f"{joined(c)}: {said}", "effect") for said, c in differing.items() if said)
    if found.cases:
        yield from _remarks(found.remarks, has_choices=found.has_choices)


def strategy_rows(found: Strategy | ProjectStrategy) -> Iterator[Sequence[object]]:
    yield ("case", "play", "chance", "mean", "moves")
    for case in found.cases if isinstance(found, ProjectStrategy) else [found]:
        for play, worth, moves in (
            ("best", case.best, case.now or ""),
            ("rules of thumb", case.by_policy, " ".join(case.policy)),
            ("plain", case.plain, ""),
        ):
            if worth:
                yield (case.title, play, worth.chance, worth.mean or "", str(moves))
