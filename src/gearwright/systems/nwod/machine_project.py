"""The record of a machine that is being built, by one crafter or by several."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field

from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.marks import Mark, about
from gearwright.core.names import Name, key, pick
from gearwright.core.record import Description, Thing
from gearwright.systems.nwod.clock import Hours, Waited
from gearwright.systems.nwod.colleague import Colleague
from gearwright.systems.nwod.component import MOST_COMPONENTS
from gearwright.systems.nwod.crafter import Crafter
from gearwright.systems.nwod.machine import Machine, in_figures, in_rows
from gearwright.systems.nwod.piece import Stage
from gearwright.systems.nwod.project import STAGE_ENTRIES, Work, enter_stage
from gearwright.systems.nwod.promises import waited
from gearwright.systems.nwod.sheet import Sheet
from gearwright.systems.nwod.typed import Dots

_SPECIALITIES = ("speciality", "science_speciality")


class Share(Inputs):
    """For another crafter, the values that the project itself holds for its owner."""

    hours: Hours = 0
    waited: Waited = 0
    speciality: Name | None = None
    science_speciality: Name | None = None
    fixed: dict[Name, Dots] = Field(default_factory=dict)


class MachineProject(Work):
    form: ClassVar[str] = "machine"
    rule: ClassVar[type[Crafter]] = Machine

    components: Annotated[
        dict[Name, Stage],
        Field(min_length=1, max_length=MOST_COMPONENTS),
        about("A value of a component, like components.Boiler.progress."),
    ]

    # The id of each component's crafter, if that is not the owner, and their shares by id.
    crafters: Annotated[dict[str, str], Mark.INTERNAL] = Field(default_factory=dict)
    shares: Annotated[dict[str, Share], Mark.INTERNAL] = Field(default_factory=dict)

    def known(self) -> Raw:
        return super().known() | self.only("crafters", "shares")

    @property
    def stages(self) -> Mapping[str, Stage]:
        return self.components

    def with_stages(self, stages: Mapping[str, Stage]) -> Self:
        return self.replace(components={name: stages[name] for name in self.components})

    def crafter_of(self, component: str, owner: str | None) -> str | None:
        return self.crafters.get(component, owner)

    def open_to(self, thing: Thing[Any], character_id: str) -> bool:
        return character_id in (thing.owner, *self.busy(thing.owner))

    def _share(self, crafter: str | None, owner: str | None) -> Share | None:
        return None if crafter == owner else self.shares.get(crafter or "", Share())

    def spent_by(self, crafter: str | None, owner: str | None) -> tuple[int, float]:
        share = self._share(crafter, owner)
        return (share.hours, share.waited) if share else super().spent_by(crafter, owner)

    def with_hours(self, crafter: str | None, owner: str | None, more: int) -> Self:
        if share := self._share(crafter, owner):
            share = share.model_copy(update={"hours": share.hours + more})
            return self.replace(shares=self.shares | {str(crafter): share})
        return super().with_hours(crafter, owner, more)

    def values_of(self, crafter: str | None, owner: str | None) -> Raw:
        if share := self._share(crafter, owner):
            return share.model_dump(include={*_SPECIALITIES, "fixed"})
        return super().values_of(crafter, owner)

    def subject(self, crafter: str | None, owner: str | None) -> Raw:
        own = (name for name in self.components if self.crafter_of(name, owner) == crafter)
        return {"components": [{"name": n, "stage": dict(self.components[n])} for n in own]}

    def next_component(self, named: str | None, actor: str, owner: str | None) -> str:
        """The one that is named, or else the actor's next, or else anyone's."""
        if named:
            name = pick(named, self.components, "component", "component")
            if self.components[name].outcome:
                raise BadInput(f"{name} has its result. To try it again, use rebuild.", "component")
            return name
        left = [name for name, stage in self.components.items() if not stage.outcome]
        return min(left, key=lambda name: self.crafter_of(name, owner) != actor)

    def crafter(self, draft: Draft, component: str, owner: str | None) -> Thing[Sheet]:
        """A component's crafter, who must be in play while it has no result."""
        who = draft.peek(self.crafter_of(component, owner))
        if who is None or (who.retired and not self.components[component].outcome):
            raise NotAllowed(
                f"The crafter of {component} is out of play. Set components.{component}.crafter."
            )
        return who

    def around(self, thing: Thing[Any], draft: Draft, first: str) -> Raw:
        """The whole machine for one roll on `first`. Of other crafters, only clocks count."""
        own, others, components = self.crafter_of(first, thing.owner), {}, []
        for name in sorted(self.components, key=lambda name: name != first):
            crafter = self.crafter_of(name, thing.owner)
            if crafter != own and crafter not in others:
                others[crafter] = {
                    "name": draft.name_of(crafter) or name,
                    "hours": self.spent_by(crafter, thing.owner)[0],
                    "waited": waited(draft, thing, crafter, secrets=thing.secret),
                }
            who = None if crafter == own else others[crafter]["name"]
            components.append({"name": name, "stage": dict(self.components[name]), "crafter": who})
        return {"components": components, "crafters": list(others.values()), "first_only": True}

    def with_others(self, thing: Thing[Any], draft: Draft, inputs: Raw) -> Raw:
        others: dict[str, Raw] = {}
        components, promised = (
            [],
            list(inputs["promised"] * (thing.owner in self.busy(thing.owner))),
        )
        for name, stage in self.components.items():
            who = self.crafter(draft, name, thing.owner) if name in self.crafters else None
            who = None if who and who.id == thing.owner else who
            components.append({"name": name, "stage": dict(stage), "crafter": who and who.name})
            if who and who.id not in others:
                theirs = self.to_forecast(thing, replace(draft, by=who))
                promised += theirs["promised"] * (who.id in self.busy(thing.owner))
                others[who.id] = {n: v for n, v in theirs.items() if n in Colleague.model_fields}
                others[who.id]["name"] = who.name
        joined = {"components": components, "crafters": list(others.values()), "promised": promised}
        return inputs | joined | ({} if thing.owner in self.busy(thing.owner) else {"willpower": 0})

    def overridden(self, thing: Thing[Any], draft: Draft) -> None:
        helpers = {helper.character for helper in self.assistants}
        for name, crafter in self.crafters.items():
            who = None if crafter == thing.owner else draft.peek(crafter)
            if (
                who
                and who.secret
                and not (thing.secret or draft.secret or thing.id in draft.created)
            ):
                raise BadInput(f"{who.name} is secret. Reveal them first.", "components")
            if who and who.id in helpers and not self.components[name].outcome:
                raise NotAllowed(
                    f"{who.name} cannot build {name} and assist as well. Change `assistants` too."
                )
        super().overridden(thing, draft)

    def entries(self, draft: Draft) -> dict[str, str]:
        entries = super().entries(draft)
        for name, stage in self.components.items():
            del entries[f"components.{name}"]
            for field in STAGE_ENTRIES:
                value = getattr(stage, field)
                entries[f"components.{name}.{field}"] = "" if value is None else str(value)
            entries[f"components.{name}.crafter"] = draft.name_of(self.crafters.get(name)) or ""
        return entries

    @classmethod
    def enter(cls, values: Raw, name: str, value: Any, draft: Draft) -> None:
        table, _, entry = name.partition(".")
        if key(table) not in ("component", "components"):
            super().enter(values, name, value, draft)
            return
        component, _, field = entry.rpartition(".")
        if not component:
            raise BadInput("Name a component and its value, like components.Boiler.progress.")
        component = pick(component, values["components"], "component")
        field = pick(
            field, (*STAGE_ENTRIES, "crafter", *_SPECIALITIES), "value of a component called"
        )
        if field == "crafter":
            _hand_over(values, component, str(value).strip(), draft)
        elif field in _SPECIALITIES:
            _values_for(values, values["crafters"].get(component))[field] = (
                str(value).strip() or None
            )
        else:
            enter_stage(values["components"][component], field, value, draft)

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        shared = super().describe(thing, draft)
        ended = sum(stage.outcome is not None for stage in self.components.values())
        fates = {name: one.materials for name, one in self.aftermath.items()}
        whose = {name: self.crafter_of(name, thing.owner) for name in self.components}
        several = set(whose.values()) != {thing.owner}
        crafters = {name: draft.name_of(who) or "" for name, who in whose.items() if several}
        components = [
            one | {"materials_fate": fates.get(one["name"])}
            for one in in_figures(self.components, crafters)
        ]
        return Description(
            f"{ended} of {len(self.components)} components done; {shared.summary}",
            (in_rows(self.components, crafters), *shared.sections),
            {"components": components, **shared.figures},
        )


def _values_for(values: Raw, crafter: str | None) -> Raw:
    """Where a project's values hold a crafter's hours and specialities. None is its owner."""
    own: Raw = values["shares"].setdefault(crafter, Share().model_dump()) if crafter else values
    return own


def _hand_over(values: Raw, component: str, name: str, draft: Draft) -> None:
    """Give a component to a character or, with no name, back to the owner."""
    crafters = values["crafters"]
    before = crafters.get(component)
    if key(name) == key(draft.name_of(before) or ""):
        return
    who = draft.find(Sheet, name) if name else None
    now = who.id if who else None
    left = [
        crafters.get(n) for n, stage in values["components"].items() if not stage.get("outcome")
    ]
    giver, taker = _values_for(values, before), _values_for(values, now)
    if now not in left:
        # They take it up at the hour at which it is handed over, not in the past.
        behind = giver["hours"] + max(0, giver["waited"] or 0) - taker["hours"]
        taker["waited"] = max(taker["waited"] or 0, behind)
    if who and not taker["speciality"] and values["speciality"]:
        taker["speciality"] = who.record.speciality(["crafts"], values["speciality"])
    crafters.pop(component, None)
    crafters |= {component: now} if now else {}
