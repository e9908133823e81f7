"""Saved matrix designs and weapons."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar, Self

from gearwright.core.draft import Draft
from gearwright.core.errors import GearwrightError
from gearwright.core.inputs import Raw
from gearwright.core.items import Usable
from gearwright.core.marks import about
from gearwright.core.names import Note
from gearwright.core.offer import Offer
from gearwright.core.record import CHARACTER, Description, Record, Thing
from gearwright.core.result import Result, Section
from gearwright.core.wording import counted
from gearwright.systems.ironkingdoms.matrices import (
    MECHANIKA,
    WONDROUS,
    Matrix,
    MatrixCount,
    Plates,
)
from gearwright.systems.ironkingdoms.weapons import Weapon

Remark = Annotated[Note, about("What it looks like and does, in your own words.")]


def _remark(text: str) -> Section:
    return Section.of("", [(text,)] if text else [])


def plate_makers(draft: Draft) -> dict[str, bool]:
    """Who has ranks in Craft (mechanika), and whether each has Craft Wondrous Item too."""
    return {
        who.name: WONDROUS in who.record.feats
        for who in draft.world.every(CHARACTER)
        if not (who.secret or who.record.hidden) and who.record.skills.get(MECHANIKA)
    }


class Design(Record):
    kind: ClassVar[str] = "design"
    form: ClassVar[str] = "matrix"

    count: MatrixCount
    plates: Plates = ()
    description: Remark = ""

    def known(self) -> Raw:
        return self.only("count", "plates", "description")

    def next_steps(self, thing: Thing[Any], draft: Draft) -> Iterator[Offer]:
        yield Offer("Open it in the builder", inputs={"start": thing.name}, screen=Matrix.command)

    def priced(self, draft: Draft) -> Result:
        return draft.rule(
            Matrix, count=self.count, plates=self.plates, makers=plate_makers(draft)
        ).result()

    @classmethod
    def entered(cls, entries: Mapping[str, Any], draft: Draft, old: Self | None = None) -> Self:
        design = super().entered(entries, draft, old)
        design.priced(draft)
        return design

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        try:
            priced = self.priced(draft)
        except GearwrightError as refusal:
            # It was saved under other house rules.
            return Description(f"Not allowed now: {refusal.problems[0].text}", (), self.known())
        sections = (_remark(self.description), *priced.sections)
        return Description(priced.verdict.rstrip("."), sections, {**self.known(), **priced.figures})


class SavedWeapon(Weapon, Usable):
    kind: ClassVar[str] = "weapon"
    form: ClassVar[str] = "weapon"

    description: Remark = ""

    def known(self) -> Raw:
        return self.only(*Weapon.model_fields, "description")

    def overridden(self, thing: Thing[Any], draft: Draft) -> None:
        if self.arm(draft.book.tables, thing.name).penetration is None:
            hint = "If it should, say which firearm it is like, or give its penetration."
            draft.tell(f"{thing.name} pierces no armour. {hint}", secret=True)
        owner = draft.peek(thing.owner)
        openly_new = thing.id in draft.created and not draft.is_secret
        if openly_new and owner and not owner.record.carried(draft):
            draft.update(owner, weapons=(*owner.record.weapons, thing.id))
            draft.tell(f"{owner.name} now carries it.", secret=owner.record.hidden)

    def next_steps(self, thing: Thing[Any], draft: Draft) -> Iterator[Offer]:
        yield Offer("Shoot with it", "shot", {"weapon": thing.name}, asks=True)

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        tables = draft.book.tables
        arm = self.arm(tables, thing.name)
        critical = f"{self.threat}{'' if self.threat == 20 else '–20'}/×{self.multiplier}"
        reach = f", {self.increment} ft" if self.increment else ""
        rows = [
            ("Capacity", self.capacity),
            *([] if self.reload is None else [("Reload", counted(self.reload, "round"))]),
            ("Proficiency", arm.proficiency or "not given, so anyone may use it"),
            ("Ignores", arm.penetrates(tables)),
            *([("Attack", f"{self.accuracy:+}")] if self.accuracy else []),
        ]
        return Description(
            f"{self.damage}, {critical}{reach}",
            (_remark(self.description), Section.of("", rows)),
            self.known() | {"proficiency": arm.proficiency, "penetration": arm.penetration},
        )
