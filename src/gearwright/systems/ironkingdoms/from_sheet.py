"""A rule's inputs from sheets, and wounds written back to them."""

from typing import Annotated, Any

from gearwright.core.action import Options
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField
from gearwright.core.inputs import Raw
from gearwright.core.marks import Authority, Names, about
from gearwright.core.names import Name
from gearwright.core.record import Thing
from gearwright.core.wording import counted
from gearwright.systems.ironkingdoms.d20 import STANDING, condition, total
from gearwright.systems.ironkingdoms.duellists import Duellist
from gearwright.systems.ironkingdoms.gunfire import wounded
from gearwright.systems.ironkingdoms.sheet import Sheet, weapon_named
from gearwright.systems.ironkingdoms.shots import Fired
from gearwright.systems.ironkingdoms.things import SavedWeapon
from gearwright.systems.ironkingdoms.weapons import Weapon

CharacterName = Annotated[Name | None, Names(Sheet.kind)]
WeaponName = Annotated[
    Name | None, about("A saved weapon, if not the sheet's first."), Names(SavedWeapon.kind)
]


class Armed(Options):
    weapon: WeaponName = None

    def authority(self, draft: Draft, field: InputField, value: Any) -> Authority:
        """A player chooses among the weapons that their character carries or owns."""
        if field.name != "weapon":
            return field.authority
        who, weapon = draft.actor(Sheet), draft.world.named(SavedWeapon.kind, str(value))
        carried = [one.id for one in who.record.carried(draft)]
        theirs = weapon and (weapon.id in carried or weapon.owner == who.id)
        return Authority.PARTY if theirs else Authority.GAME_MASTER


def readable(draft: Draft, who: Thing[Sheet]) -> Thing[Sheet]:
    """Refuse a player a hidden sheet: a roll or a forecast would give its numbers away."""
    if who.record.hidden:
        draft.require_game_master(
            f"{who.name}'s sheet is hidden, so only the game master can use it."
        )
    return who


def actor(draft: Draft) -> Thing[Sheet]:
    return readable(draft, draft.actor(Sheet))


def other(draft: Draft, name: str, field: str) -> Thing[Sheet]:
    who = readable(draft, draft.find(Sheet, name, field))
    if draft.by and who.id == draft.by.id:
        raise BadInput(f"{who.name} cannot be their own {field}. Name someone else.", field)
    return who


def in_hand(
    draft: Draft, who: Thing[Sheet] | None, name: str | None, field: str = "weapon"
) -> Thing[SavedWeapon] | None:
    if name:
        return weapon_named(draft, name, field)
    carried = who.record.carried(draft) if who else []
    return draft.use(carried[0]) if carried else None


def shooter(draft: Draft, weapon: Thing[SavedWeapon] | None, typed: Raw) -> Raw:
    """A shot's inputs from the weapon, and from the sheet of whoever acts."""
    tables = draft.book.tables
    kept = weapon.record.only(*Weapon.model_fields) if weapon else {"damage": "1"}
    gun = Weapon(**kept | {name: typed[name] for name in ("like", "increment") if name in typed})
    name = weapon.name if weapon else None
    inputs: Raw = {}
    if weapon:
        inputs = weapon.record.only("damage", "threat", "multiplier", "increment")
        inputs["penetration"] = gun.arm(tables, name).penetration
    if draft.by:
        sheet = actor(draft).record
        aim, close = (gun.aim(sheet.build(draft.book), name, feet) for feet in (None, 0))
        inputs["point_blank"] = total(close.attack) - total(aim.attack), close.damage - aim.damage
        inputs |= {"attack": total(aim.attack), "attack_parts": aim.attack, "veiled": sheet.hidden}
        inputs |= {"damage_bonus": aim.damage, "increment": aim.increment}
    return inputs


def duellist(who: Thing[Sheet], weapon: Thing[SavedWeapon] | None) -> Raw:
    inputs = who.record.inputs_of(Duellist) | {"called": who.name, "veiled": who.record.hidden}
    if inputs["hp"] is None:
        del inputs["hp"]
    if weapon:
        inputs |= weapon.record.only(*Weapon.model_fields) | {"weapon_name": weapon.name}
    return inputs


def set_hp(draft: Draft, who: Thing[Sheet], hp: int) -> None:
    before = who.record.hp
    if before is not None and hp != before:
        draft.update(who, hp=hp)
        change = f"{who.name}: {before} → {counted(hp, 'hit point')}."
        draft.tell(change, secret=who.record.hidden)


def wound(draft: Draft, who: Thing[Sheet], fired: Fired) -> None:
    if who.record.hp is None or not fired.damage:
        return
    hp = wounded(draft.book.tables, who.record.hp, fired)
    set_hp(draft, who, hp)
    if (state := condition(draft.book.tables.combat, hp)) != STANDING:
        draft.tell(f"{who.name} is {state}.")
