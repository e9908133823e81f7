"""A device in a campaign: its ratings, its condition, and what is known of its model."""

from collections.abc import Iterator
from typing import Annotated, Any, ClassVar

from pydantic import Field

from gearwright.core.blanks import Blank, blanks
from gearwright.core.errors import BadInput
from gearwright.core.inputs import Raw
from gearwright.core.marks import Listed, Mark, about
from gearwright.core.names import Name, Note, key, match, match_loosely, pick, unknown
from gearwright.core.record import Description, Record, Thing, split_list
from gearwright.core.result import Section
from gearwright.core.scene import Scene
from gearwright.core.wording import counted, listed, percent, spoken
from gearwright.systems.atwc.attempt import DEVICE, Damage, obstacles, rating_now
from gearwright.systems.atwc.lore import Lore, candidates, pooled, who_did
from gearwright.systems.atwc.party import Job
from gearwright.systems.atwc.ratings import TASKS, Ratings, ratings_in
from gearwright.systems.atwc.tech import Sheet

_LORE_ENTRIES = {"worked_out": True, "failed": False}


class Device(Record):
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
    description: Annotated[Note, about("What it is.")] = ""
    # Each device has a copy of its model's lore, so that retiring one loses nothing.
    lore: Annotated[Lore, Mark.INTERNAL] = Field(default_factory=dict)

    def known(self) -> Raw:
        return self.only(
            "model", "ratings", "unfamiliar", "broken", "damage", "description", "lore"
        )

    @property
    def rated(self) -> dict[str, int]:
        return ratings_in(self.ratings) if self.ratings else {}

    def kin(self, scene: Scene) -> Iterator[Thing["Device"]]:
        """The devices of this model that the party has, then those that it once had."""
        model = key(self.model or "")
        gone = (scene.changed.get(one.id, one) for one in scene.world.retired(DEVICE))
        ever = (*scene.every(Device), *(one for one in gone if not one.secret))
        return (one for one in ever if key(one.record.model or "") == model)

    def all_lore(self, scene: Scene) -> Lore:
        """A device that was secret has missed what the others learned meanwhile."""
        return pooled([self.lore, *(one.record.lore for one in self.kin(scene))])

    def share(self, thing: Thing["Device"], scene: Scene, lore: Lore) -> None:
        for one in (thing, *self.kin(scene)):
            if one.record.lore != lore:
                scene.update(one, lore=lore)

    def job(self, scene: Scene, task: str) -> Job:
        return Job(scene.book, task, self.rated[task], self.damage)

    @classmethod
    def blanks(cls, scene: Scene) -> tuple[Blank, ...]:
        return (
            *blanks(cls),
            Blank("worked_out", "A character and the tasks worked out.", "table", names=Sheet.kind),
            Blank("failed", "A character and the tasks failed.", "table", names=Sheet.kind),
        )

    def entries(self, scene: Scene) -> dict[str, str]:
        entries = super().entries(scene)
        for character, tasks in self.lore.items():
            for entry, worked_out in _LORE_ENTRIES.items():
                own = [task for task in TASKS if tasks.get(task) is worked_out]
                if own and (name := scene.name_of(character)):
                    entries[f"{entry}.{name}"] = ", ".join(own)
        return entries

    @classmethod
    def enter(cls, values: Raw, name: str, value: Any, scene: Scene) -> None:
        prefix, _, who = name.partition(".")
        entry = match(prefix, _LORE_ENTRIES)
        if entry is None:
            super().enter(values, name, value, scene)
            return
        if not who:
            raise BadInput(f"Name the character, like {entry}.Adilet=operate.")
        character = scene.lookup(Sheet, who) or scene.find(Sheet, who)
        worked_out, lore = _LORE_ENTRIES[entry], values.get("lore", {})
        named = map(str, value) if isinstance(value, list | tuple) else split_list(str(value))
        tasks = {t: done for t, done in lore.get(character.id, {}).items() if done != worked_out}
        tasks |= {pick(task, TASKS, "task"): worked_out for task in named}
        values["lore"] = {c: t for c, t in {**lore, character.id: tasks}.items() if t}

    def overridden(self, thing: Thing[Any], scene: Scene) -> None:
        old = scene.world.get(thing.id)
        catalogue = scene.book.tables.catalogue
        model = self.model or thing.name
        model = match_loosely(model, catalogue) or model
        mine = self.replace(model=model)
        other = next((one.record for one in mine.kin(scene) if one.id != thing.id), None)
        ratings = self.ratings or (other and other.ratings) or catalogue.get(model)
        if not ratings:
            models = {one.record.model or "": "" for one in scene.every(Device) if one != thing}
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
        thing = scene.update(thing, **dict(mine))
        if old and old.record.lore != self.lore:
            mine.share(thing, scene, self.lore)
        else:
            scene.update(thing, lore=mine.all_lore(scene))

    def describe(self, thing: Thing[Any], scene: Scene) -> Description:
        lore = self.all_lore(scene) if self.unfamiliar else self.lore
        party = list(scene.every(Sheet))
        tasks = {task: self._standing(scene, party, lore, task) for task in self.rated}
        condition = "broken" if self.broken else "working"
        words = [
            self.model if key(self.model or "") != key(thing.name) else "",
            self.ratings,
            condition + (f" (damaged {counted(self.damage, 'time')})" if self.damage else ""),
            "unfamiliar" if self.unfamiliar else "",
        ]
        history = [
            (spoken(task), listed(now["worked_out"]) or "Nobody", listed(now["failed"]) or "Nobody")
            for task, now in tasks.items()
            if now["worked_out"] or now["failed"]
        ]
        prospects = [(spoken(t), now["rating"], *self._advice(t, now)) for t, now in tasks.items()]
        return Description(
            "; ".join(filter(None, words)),
            (
                Section.of("", [(self.description,)] if self.description else []),
                Section.of("Tasks", prospects, ("Task", "Rating", "Try next", "Party's chance")),
                Section.of("So far", history, ("Task", "Worked out by", "Failed")),
            ),
            self.only("model", "ratings", "unfamiliar", "damage", "description")
            | {"condition": condition, "tasks": tasks},
        )

    def _standing(self, scene: Scene, party: list[Thing[Sheet]], lore: Lore, task: str) -> Raw:
        ready = not any(obstacles("It", task, self.broken))
        able, _ = candidates(scene, party, lore, task, unfamiliar=self.unfamiliar)
        plan = self.job(scene, task).plan(able if ready else ())
        return {
            "rating": rating_now(scene.book, task, self.rated[task], self.damage),
            "worked_out": who_did(scene, lore, task, worked_out=True),
            "failed": who_did(scene, lore, task, worked_out=False),
            "next": plan.order[0].who.name if plan.order else None,
            "chance": plan.chance if ready else None,
        }

    @staticmethod
    def _advice(task: str, now: Raw) -> tuple[str, str]:
        if now["chance"] is None:
            return "Not needed" if task == "repair" else "Repair it first", ""
        return now["next"] or "Nobody can", percent(now["chance"])
