"""A crafter's hours across their projects: those that are spent, and those that are promised."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, TypeVar

from pydantic import Field

from gearwright.core.draft import Draft
from gearwright.core.errors import GearwrightError
from gearwright.core.marks import Mark, about
from gearwright.core.record import Thing
from gearwright.core.wording import timed
from gearwright.systems.nwod.aftermath import Outcomes
from gearwright.systems.nwod.clock import Clock, Hours, Waited
from gearwright.systems.nwod.crafter import Crafter, Promise
from gearwright.systems.nwod.sheet import Sheet

WorkT = TypeVar("WorkT", bound="Scheduled")
Urgent = Annotated[bool, about("It goes before the crafter's other work that is due.")]
# The hours rolled here while another project's clock ran, by its id and the crafter's.
_Meanwhile = Annotated[dict[str, Hours], Mark.INTERNAL]


class Scheduled(Outcomes):
    """The part of a project that its crafters' other projects read.

    A roll changes only its own project, so undoing it, or keeping it secret, needs nothing more.
    """

    hours: Hours = 0
    urgent: Urgent = False
    waited: Annotated[
        Waited | None, about("Hours of its clock that had gone when it was started.")
    ] = None
    meanwhile: _Meanwhile = Field(default_factory=dict)
    # The same for secret projects, which the players' copy must not list.
    meanwhile_secret: _Meanwhile = Field(default_factory=dict)

    def busy(self, owner: str | None) -> list[str | None]:
        """The ids of the crafters who have work left on it."""
        raise NotImplementedError

    def rule_for(self, thing: Thing[Any], draft: Draft) -> Crafter:
        """The work that `draft.by` has left on it, by itself."""
        raise NotImplementedError

    def spent_by(self, crafter: str | None, owner: str | None) -> tuple[int, float]:
        """A crafter's hours of work on it, and where their clock stood before them."""
        return self.hours, self.waited or 0

    @property
    def has_clock(self) -> bool:
        return bool(self.begins or self.due)


def _projects(draft: Draft, *, secrets: bool, since: str | None = None) -> list[Thing[Scheduled]]:
    found = draft.world.recent_projects(since)
    return [one for one in found if isinstance(one.record, Scheduled) and one.secret <= secrets]


def _under_way(draft: Draft, crafter: str | None, *, secrets: bool) -> list[Thing[Scheduled]]:
    things = _projects(draft, secrets=secrets)
    return [one for one in things if not one.retired and crafter in one.record.busy(one.owner)]


def waited(draft: Draft, project: Thing[Scheduled], crafter: str | None, *, secrets: bool) -> float:
    """The hours of a project's clock that a crafter has spent on other work."""
    hours = project.record.spent_by(crafter, project.owner)[1]
    if project.record.has_clock:
        entry = f"{project.id} {crafter}"
        for other in _projects(draft, secrets=secrets, since=project.id):
            hours += other.record.meanwhile.get(entry, 0)
            hours += other.record.meanwhile_secret.get(entry, 0)
    return hours


def with_hours_noted(
    draft: Draft,
    project: Thing[Any],
    work: WorkT,
    crafter: str | None,
    hours: int,
    *,
    standing_in: bool,
) -> WorkT:
    """The project, noting that these hours of it also passed on the crafter's other clocks.

    A crafter who is `standing_in` on another's component may have a clock on this project too.
    """
    noted = work.only("meanwhile", "meanwhile_secret")
    for other in _under_way(draft, crafter, secrets=True) if hours else ():
        if (standing_in or other.id != project.id) and other.record.has_clock:
            table = noted["meanwhile_secret" if other.secret else "meanwhile"]
            entry = f"{other.id} {crafter}"
            table[entry] = table.get(entry, 0) + hours
    return work.replace(**noted)


def promised(
    draft: Draft, who: Thing[Sheet], project: Thing[Any] | None, *, urgent: bool
) -> Iterator[Promise]:
    """The work that is due, and that a crafter does before a project or before a new one."""
    place = (not urgent, int(project.id) if project else draft.world.next_id())
    # Looking at other projects must not make this action depend on them, or share their secrecy.
    looking = replace(draft, by=who, used={}, effects=[])
    for other in _under_way(draft, who.id, secrets=draft.sees_secrets):
        if other.record.due and (not other.record.urgent, int(other.id)) < place:
            try:
                work: Crafter | None = other.record.rule_for(other, looking)
            except GearwrightError:
                work = None
            work = None if work is None or any(work.unmet()) else work
            yield Promise(project=other.name, crafter=who.name, work=work)


def joined_at(draft: Draft, who: Thing[Sheet], clock: Clock) -> float:
    """Where a new clock stands, by the latest of the crafter's others that is running."""
    for other in reversed(_under_way(draft, who.id, secrets=draft.is_secret)):
        work = other.record
        if not (work.begins and work.due):
            continue
        try:
            theirs = Clock.of(work.begins, work.due, work.hours_a_day, draft.book.tables)
        except GearwrightError:
            continue
        gone = waited(draft, other, who.id, secrets=draft.is_secret)
        now = work.spent_by(who.id, other.owner)[0] + max(0, gone)
        if gone < 0 and not now:
            continue
        hours = clock.joining(theirs, now)
        if hours > 0:
            draft.tell(
                f"For {who.name} it is {theirs.time(now)}, by the clock of {other.name}, so this "
                f"clock is {timed(hours, 'hours')} along."
            )
        return hours
    return 0
