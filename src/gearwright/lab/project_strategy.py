"""The strategy for a project in play. While its total is hidden, there is one for each case."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from gearwright.core.action import WorkLeft
from gearwright.core.choices import Choices
from gearwright.core.errors import GearwrightError, Problem
from gearwright.core.wording import listed, plain
from gearwright.engine import LongWork
from gearwright.engine.spending import Purse
from gearwright.lab.choices import BOOSTS, INVESTS
from gearwright.lab.policies import Move
from gearwright.lab.strategies import Strategy, planned
from gearwright.odds.decisions import TooLarge


@dataclass(frozen=True)
class OpenProject:
    """All that a project's strategy rests on, from one view. It can be pickled for a worker."""

    name: str
    cases: tuple[tuple[WorkLeft, Choices], ...]
    purse: Purse | None = None
    within: float | None = None
    invests: Sequence[str] = ()
    boosts: Sequence[str] = ()

    @property
    def can_be_planned(self) -> bool:
        return any(isinstance(left.rule, LongWork) for left, _ in self.cases)

    @property
    def has_choices(self) -> bool:
        """Known without solving anything."""
        return bool(self.invests or self.boosts) or any(
            own.invests or own.boosts or own.notes or own.part_option for _, own in self.cases
        )


@dataclass(frozen=True)
class ProjectStrategy:
    """A strategy for each row of a project's forecast. `notes` say why a row has none."""

    title: str
    cases: tuple[Strategy, ...]
    notes: tuple[str, ...]

    @property
    def moves(self) -> list[tuple[Move, list[str]]]:
        """Each first move, with the cases in which it is the best."""
        found: dict[str, tuple[Move, list[str]]] = {}
        for case in self.cases:
            if case.now:
                found.setdefault(case.now.text, (case.now, []))[1].append(case.title)
        return list(found.values())

    @property
    def now(self) -> Move | None:
        """The first move, if it is the same in every case that can succeed."""
        return self.moves[0][0] if len(self.moves) == 1 else None

    @property
    def has_choices(self) -> bool:
        return any(case.has_choices for case in self.cases)

    @property
    def policy(self) -> tuple[str, ...]:
        """The rules of thumb on which all cases that can succeed agree."""
        first, *rest = [case.policy for case in self.cases if case.now] or [()]
        return tuple(line for line in first if all(line in other for other in rest))

    @property
    def remarks(self) -> list[str]:
        """The notes of every case, and then why a row has no strategy."""
        own = (note for case in self.cases for note in case.notes)
        return list(dict.fromkeys([*own, *self.notes])) if self.cases else []

    @property
    def answer(self) -> str:
        if not self.cases:
            return " ".join(["There is no strategy without a forecast.", *self.notes])
        if len(self.cases) == 1 or not self.moves:
            return self.cases[0].answer
        if self.now:
            some = "" if all(case.now for case in self.cases) else " that can succeed"
            return f"Now, in every case{some}: {self.now}."
        each = " ".join(f"{joined(cases)}: {move}." for move, cases in self.moves)
        return f"The best move depends on what is still hidden. {each}"

    @property
    def briefly(self) -> str:
        """The first move as part of a line. Empty if there is none, or nothing to choose."""
        if not (self.has_choices and self.moves):
            return ""
        if self.now is None:
            return ", ".join(f"{move} {joined(cases).lower()}" for move, cases in self.moves)
        case, *others = self.cases
        if others or (best := case.figure(case.best)) == (usual := case.figure(case.plain)):
            return self.now.text
        return f"{self.now}, for {best} against {usual}"

    def to_json(self) -> dict[str, Any]:
        cases = [case.to_json() for case in self.cases]
        shared = {"now": self.now and self.now.to_json(), "policy": list(self.policy)}
        own = {"title": self.title, "answer": self.answer, "cases": cases}
        lone = cases[0] if len(cases) == 1 else {}
        return lone | shared | own | {"notes": self.remarks or list(self.notes)}


def joined(labels: Sequence[str]) -> str:
    """The labels "If tier 2" and "If tier 3" as "If tier 2 or 3"."""
    stem = labels[0].rpartition(" ")[0]
    return listed([labels[0], *(label.removeprefix(f"{stem} ") for label in labels[1:])], "or")


def project_strategy(project: OpenProject) -> ProjectStrategy:
    """A player's project holds only what the player knows, and so does the answer."""
    cases, notes = [], []
    for left, own in project.cases:
        note = left.note
        if isinstance(left.rule, LongWork):
            try:
                found = _fitted(project, left.rule, own)
                cases.append(replace(found, title=left.label or project.name))
            except GearwrightError as refusal:
                typed = project.invests or project.boosts
                if typed and (len(project.cases) == 1 or any(map(_of_a_choice, refusal.problems))):
                    raise
                note = plain(str(refusal))
        if note:
            notes.append(f"{left.label}: {note}" if left.label else note)
    return ProjectStrategy(project.name, tuple(cases), tuple(notes))


def _of_a_choice(problem: Problem) -> bool:
    return problem.field in (INVESTS, BOOSTS)


def _fitted(project: OpenProject, rule: LongWork, own: Choices) -> Strategy:
    """Nobody typed the project's own investments, so those past the limit are left out here."""
    *fewer, fewest = _with_fewer(own)
    asked = project.invests, project.boosts, project.within, project.purse
    for choices in fewer:
        try:
            return planned(rule, choices, *asked)
        except TooLarge:
            continue
    return planned(rule, fewest, *asked)


def _with_fewer(own: Choices) -> Iterator[Choices]:
    yield own
    count = len(own.invests)
    while count:
        count //= 2
        said = f"Past the limit, so not weighed: {listed(one.name for one in own.invests[count:])}."
        yield replace(own, invests=own.invests[:count], notes=(*own.notes, said))
