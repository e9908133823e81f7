"""The game master's commands: award, lower, word and accident."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, ClassVar

from gearwright.core.action import SystemCommand
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed, NotFound, Problem
from gearwright.core.marks import Names, about
from gearwright.core.names import Name, Note, key, match, unknown
from gearwright.core.record import PROJECT, Thing
from gearwright.core.result import Result
from gearwright.core.wording import spoken
from gearwright.systems.quest.advancement import rank_cost, spend
from gearwright.systems.quest.game import HIGHEST_DIFFICULTY
from gearwright.systems.quest.project import InventionProject
from gearwright.systems.quest.sheet import Sheet
from gearwright.systems.quest.things import Design

ProjectName = Annotated[
    Name, about("The invention that this is about, by its project's name."), Names(PROJECT)
]


class Award(SystemCommand):
    """Give a character experience toward an attribute or a skill.

    Ranks rise by themselves, and a surplus carries over.
    """

    command: ClassVar[str] = "award"
    examples: ClassVar[tuple[Mapping[str, Any], ...]] = (
        {"by": "Greta", "stat": "engineering", "experience": 3},
    )

    stat: Annotated[Name, about("The attribute or skill that earns it, like engineering.")]
    experience: Annotated[
        int, about("Points toward the next rank. What is left over carries on.", 1, 10_000)
    ] = 1
    new: Annotated[bool, about("The skill is not on the sheet yet: start it at rank 0.")] = False

    def perform(self, draft: Draft) -> Result:
        who = draft.actor(Sheet)
        sheet = who.record
        if match(self.stat, sheet.stats) is None and not self.new:
            missing = unknown(self.stat, sheet.stats, f"stat on {who.name}'s sheet called")
            raise NotFound(f"{missing} To start a skill, turn on `new`.", "stat")
        stat = key(self.stat)
        before = sheet.stats.get(stat, 0)
        rank, left = spend(draft.book, before, sheet.experience.get(stat, 0) + self.experience)
        draft.update(
            who, stats=sheet.stats | {stat: rank}, experience=sheet.experience | {stat: left}
        )
        if rank > before:
            draft.tell(f"{spoken(stat)} rises to {rank}!")
        draft.tell(f"{left}/{rank_cost(draft.book, rank + 1)} toward rank {rank + 1}.", secret=True)
        return Result(
            "Experience", f"{who.name} gains {self.experience} experience in {spoken(stat)}."
        )


class Lower(SystemCommand):
    """After a near miss, lower the Difficulty of the next attempt at a project or a design."""

    command: ClassVar[str] = "lower"
    examples: ClassVar[tuple[Mapping[str, Any], ...]] = ({"project": "Flintlock"},)

    project: Annotated[
        Name | None,
        about("The invention that this is about, by its project's name."),
        Names(PROJECT),
    ] = None
    item: Annotated[
        Name | None, about("The design whose next craft is made easier."), Names(Design.kind)
    ] = None
    amount: Annotated[
        int, about("How many points come off the Difficulty.", 1, HIGHEST_DIFFICULTY)
    ] = 1

    def faults(self) -> Iterable[Problem]:
        if (self.project is None) == (self.item is None):
            yield Problem("Name either a project or an item.", "project")

    def perform(self, draft: Draft) -> Result:
        thing: Thing[Any]
        if self.project:
            thing = draft.find(InventionProject, self.project, "project")
        else:
            thing = draft.find(Design, self.item or "", "item")
        lowered = thing.record.lowered + self.amount
        if lowered >= thing.record.difficulty:
            raise NotAllowed(f"That would take the Difficulty of {thing.name} below 1.", "amount")
        draft.update(thing, lowered=lowered)
        return Result(
            "Difficulty lowered", f"The next attempt at {thing.name} is {lowered} easier."
        )


class Word(SystemCommand):
    """Put a boon or a penalty of a prototype into words."""

    command: ClassVar[str] = "word"
    examples: ClassVar[tuple[Mapping[str, Any], ...]] = (
        {"project": "Flintlock", "boon": "Never misfires in rain"},
        {"project": "Flintlock", "penalty": "Kicks like a mule", "number": 2},
    )

    project: ProjectName
    boon: Annotated[Note, about("What the prototype does well, like 'Never misfires'.")] = ""
    penalty: Annotated[Note, about("What is wrong with the prototype, like 'It leaks'.")] = ""
    number: Annotated[int | None, about("Which one, if not the first without words.", 1, 10**6)] = (
        None
    )

    def faults(self) -> Iterable[Problem]:
        if bool(self.boon) == bool(self.penalty):
            yield Problem("Give the words of either a boon or a penalty, one at a time.", "boon")

    def perform(self, draft: Draft) -> Result:
        project = draft.find(InventionProject, self.project, "project")
        mark, count, words = project.record.marks[bool(self.penalty)]
        number = self.number or next(n for n in range(1, count + 2) if str(n) not in words)
        if number > count:
            raise BadInput(
                f"{project.name} has no {mark} {number} to word: it has {count}.", "number"
            )
        text = self.boon or self.penalty
        draft.update(project, **{mark: {**words, str(number): text}})
        who = draft.name_of(project.owner) or "The game master"
        return Result(f"{who} words a {mark}", f"{project.name}, {mark} {number}: {text}")


class Accident(SystemCommand):
    """Give a prototype one more penalty, for a setback or an accident."""

    command: ClassVar[str] = "accident"
    examples: ClassVar[tuple[Mapping[str, Any], ...]] = (
        {"project": "Flintlock", "penalty": "Scorched stock"},
    )

    project: ProjectName
    penalty: Annotated[
        Note, about("What the accident did to the prototype, like 'A scorched stock'.")
    ] = ""

    def perform(self, draft: Draft) -> Result:
        project = draft.find(InventionProject, self.project, "project")
        number = project.record.penalties + 1
        worded = {str(number): self.penalty} if self.penalty else {}
        earlier = project.record.current_words["penalty"]
        draft.update(project, penalties=number, penalty=earlier | worded)
        words = f": {self.penalty}" if self.penalty else "."
        return Result("Accident", f"{project.name} takes penalty {number}{words}")
