"""A device in a campaign: its ratings, its condition, and what is known of its model."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar

from pydantic import Field

from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField, fields_of
from gearwright.core.inputs import Raw
from gearwright.core.items import Usable
from gearwright.core.marks import Listed, Mark, about
from gearwright.core.names import Name, Note, key, match, match_loosely, pick, unknown
from gearwright.core.offer import Offer
from gearwright.core.record import Description, Thing, split_list
from gearwright.core.result import Section
from gearwright.core.wording import counted, listed, percent, spoken
from gearwright.systems.atwc.attempt import DEVICE, Attempt, Damage, obstacles, rating_now
from gearwright.systems.atwc.lore import Lore, candidates, pooled, who_did
from gearwright.systems.atwc.party import Job
from gearwright.systems.atwc.ratings import TASKS, Ratings, ratings_in
from gearwright.systems.atwc.tech import Sheet

_LORE_ENTRIES = {"worked_out": True, "failed": False}
_ENOUGH_KIN = 4


class Device(Usable):
    kind: ClassVar[str] = DEVICE
    form: ClassVar[str] = DEVICE

    model: Annotated[
        Name | None,
        about("Its model, if not its own name. What is worked out holds for the whole model."),
        Listed("model", lambda tables: tables.catalogue, closed=False),
    ] = None
    ratings: Annotated[
        Ratings | None, about("Its ratings, like 'OM 2, R 3, C 4', if its model is new.")
    ] = None
    unfamiliar: Annotated[bool, about("Each task has to be worked out.")] = False
    broken: Annotated[bool, about("It must be repaired before it is operated.")] = False
    damage: Damage = 0
    description: Annotated[Note, about("What it looks like and does, in your own words.")] = ""
    # Each device has a copy of its model's lore, so that retiring one loses nothing.
    lore: Annotated[Lore, Mark.INTERNAL] = Field(default_factory=dict)

    def known(self) -> Raw:
        return self.only(
            "model", "ratings", "unfamiliar", "broken", "damage", "description", "lore"
        )

    @property
    def rated(self) -> dict[str, int]:
        return ratings_in(self.ratings) if self.ratings else {}

    def kin(self, draft: Draft, most: int | None = None) -> Iterator[Thing["Device"]]:
        """The devices of this model that the party has, then those that it once had."""
        model = self.model or ""
        found = (draft.changed.get(o.id, o) for o in draft.world.of_model(DEVICE, model, most))
        return (one for one in found if key(one.record.model or "") == key(model))

    def all_lore(self, draft: Draft) -> Lore:
        """The lore of all devices of this model. One that was secret lacks the others'."""
        return pooled([self.lore, *(one.record.lore for one in self.kin(draft))])

    def share(self, thing: Thing["Device"], draft: Draft, lore: Lore) -> None:
        for one in (thing, *self.kin(draft)):
            if one.record.lore != lore:
                draft.update(one, lore=lore)

    def job(self, draft: Draft, task: str) -> Job:
        return Job(draft.book, task, self.rated[task], self.damage)

    @classmethod
    def fields(cls, draft: Draft) -> tuple[InputField, ...]:
        return (
            *fields_of(cls),
            InputField(
                "worked_out",
                "Who has learned which tasks on this model.",
                "table",
                names=Sheet.kind,
            ),
            InputField(
                "failed",
                "Who has tried to work out which tasks in vain.",
                "table",
                names=Sheet.kind,
            ),
        )

    def entries(self, draft: Draft) -> dict[str, str]:
        entries = super().entries(draft)
        for character, tasks in self.lore.items():
            for entry, worked_out in _LORE_ENTRIES.items():
                own = [task for task in TASKS if tasks.get(task) is worked_out]
                if own and (name := draft.name_of(character)):
                    entries[f"{entry}.{name}"] = ", ".join(own)
        return entries

    @classmethod
    def enter(cls, values: Raw, name: str, value: Any, draft: Draft) -> None:
        prefix, _, who = name.partition(".")
        entry = match(prefix, _LORE_ENTRIES)
        if entry is None:
            super().enter(values, name, value, draft)
            return
        if not who:
            raise BadInput(f"Name the character, like {entry}.Adilet=operate.")
        character = draft.lookup(Sheet, who) or draft.find(Sheet, who)
        worked_out, lore = _LORE_ENTRIES[entry], values.get("lore", {})
        named = map(str, value) if isinstance(value, list | tuple) else split_list(str(value))
        tasks = {t: done for t, done in lore.get(character.id, {}).items() if done != worked_out}
        tasks |= {pick(task, TASKS, "task"): worked_out for task in named}
        values["lore"] = {c: t for c, t in {**lore, character.id: tasks}.items() if t}

    def overridden(self, thing: Thing[Any], draft: Draft) -> None:
        old = draft.world.get(thing.id)
        catalogue = draft.book.tables.catalogue
        model = self.model or thing.name
        model = match_loosely(model, catalogue) or model
        mine = self.replace(model=model)
        # Lore is pooled whenever it is used, so a new device need not read all of its kin.
        others = [one.record for one in mine.kin(draft, _ENOUGH_KIN) if one.id != thing.id]
        other = next(iter(others), None)
        ratings = self.ratings or (other and other.ratings) or catalogue.get(model)
        if not ratings:
            models = {one.record.model or "": "" for one in draft.every(Device) if one != thing}
            raise BadInput(
                f"{unknown(model, {**catalogue, **models}, 'model')} "
                "For a new model, give its ratings, like ratings='OM 2, R 3, C 4'.",
                "ratings",
            )
        mine = mine.replace(ratings=ratings)
        if old and old.record.broken and not self.broken:
            mine = mine.replace(damage=0)
        elif self.damage:
            mine = mine.replace(broken=True)
        if other and "unfamiliar" not in self.model_fields_set:
            mine = mine.replace(unfamiliar=other.unfamiliar)
        if old and key(old.record.model or "") != key(model) and old.record.lore == self.lore:
            mine = mine.replace(lore={})
        thing = draft.update(thing, **dict(mine))
        if old and old.record.lore != self.lore:
            mine.share(thing, draft, self.lore)
        else:
            draft.update(thing, lore=pooled([mine.lore, *(one.lore for one in others)]))

    def in_brief(self, thing: Thing[Any], draft: Draft) -> str:
        condition = "broken" if self.broken else "working"
        words = [
            self.model if key(self.model or "") != key(thing.name) else "",
            self.ratings,
            condition + (f" (damaged {counted(self.damage, 'time')})" if self.damage else ""),
            "unfamiliar" if self.unfamiliar else "",
        ]
        return "; ".join(filter(None, words))

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        lore = self.all_lore(draft) if self.unfamiliar else self.lore
        party = list(draft.every(Sheet))
        tasks = {task: self._standing(draft, party, lore, task) for task in self.rated}
        condition = "broken" if self.broken else "working"
        history = [
            (spoken(task), listed(now["worked_out"]) or "Nobody", listed(now["failed"]) or "Nobody")
            for task, now in tasks.items()
            if now["worked_out"] or now["failed"]
        ]
        rows = [(spoken(t), now["rating"], *self._advice(t, now)) for t, now in tasks.items()]
        return Description(
            self.in_brief(thing, draft),
            (
                Section.of("", [(self.description,)] if self.description else []),
                Section.of("Tasks", rows, ("Task", "Rating", "Try next", "Party's chance")),
                Section.of("So far", history, ("Task", "Worked out by", "Failed")),
            ),
            self.only("model", "ratings", "unfamiliar", "damage", "description")
            | {"condition": condition, "tasks": tasks},
        )

    def next_steps(self, thing: Thing[Any], draft: Draft) -> Iterator[Offer]:
        lore = self.all_lore(draft) if self.unfamiliar else self.lore
        party = list(draft.every(Sheet))
        for task in sorted(self.rated, key=lambda task: task != "repair"):
            now = self._standing(draft, party, lore, task)
            if now["next"] and now["chance"]:
                inputs = {"device": thing.name, "task": task}
                yield Offer(f"Attempt to {task} it", Attempt.command, inputs, by=now["next"])

    def _standing(self, draft: Draft, party: list[Thing[Sheet]], lore: Lore, task: str) -> Raw:
        ready = not any(obstacles("It", task, self.broken))
        able, _ = candidates(draft, party, lore, task, unfamiliar=self.unfamiliar)
        plan = self.job(draft, task).plan(able if ready else ())
        return {
            "rating": rating_now(draft.book, task, self.rated[task], self.damage),
            "worked_out": who_did(draft, lore, task, worked_out=True),
            "failed": who_did(draft, lore, task, worked_out=False),
            "next": plan.order[0].who.name if plan.order else None,
            "chance": plan.chance if ready else None,
        }

    @staticmethod
    def _advice(task: str, now: Raw) -> tuple[str, str]:
        if now["chance"] is None:
            return "Not needed" if task == "repair" else "Repair it first", ""
        return now["next"] or "Nobody can", percent(now["chance"])
