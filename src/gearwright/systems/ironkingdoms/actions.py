"""Each rule but the duel in a campaign: its inputs from the sheet, and its effects."""

from typing import Annotated, Any, ClassVar

from gearwright.core.action import Action
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.marks import Authority, Names, about
from gearwright.core.names import Name, key, match
from gearwright.core.record import Thing
from gearwright.core.result import Result
from gearwright.core.rule import Rule
from gearwright.systems.ironkingdoms import from_sheet
from gearwright.systems.ironkingdoms.appraisal import Appraise
from gearwright.systems.ironkingdoms.d20 import Parts, counting, total
from gearwright.systems.ironkingdoms.defense import Defense, Stance
from gearwright.systems.ironkingdoms.duellists import true_facts
from gearwright.systems.ironkingdoms.feats import Feats
from gearwright.systems.ironkingdoms.from_sheet import (
    Armed,
    CharacterName,
    actor,
    in_hand,
    other,
)
from gearwright.systems.ironkingdoms.matrices import Matrix
from gearwright.systems.ironkingdoms.overwatch import Overwatch, Target, Targets, Volley
from gearwright.systems.ironkingdoms.sheet import Sheet
from gearwright.systems.ironkingdoms.shots import HIT, Fired, Shot
from gearwright.systems.ironkingdoms.tactics import ONCE_A_COMBAT, SKILL, Tactics
from gearwright.systems.ironkingdoms.things import Design, plate_makers
from gearwright.systems.ironkingdoms.wardrobe import Armor
from gearwright.systems.ironkingdoms.weapons import Arm, Calibre, Like, Proficiency

COMBATS_REMEMBERED = 100


class MatrixAction(Action[Matrix]):
    rule: ClassVar[type[Rule]] = Matrix

    design: Annotated[
        Name | None, about("A saved design to start from."), Names(Design.kind), Authority.CHOICE
    ] = None
    save: Annotated[Name | None, about("Save the design under this name.")] = None

    def changes_campaign(self, draft: Draft, typed: Raw) -> bool:
        return self.save is not None

    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        saved = draft.find(Design, self.design, "design").record if self.design else None
        return (saved.only("count", "plates") if saved else {}) | {"makers": plate_makers(draft)}

    def settle(self, draft: Draft, rule: Matrix, result: Result) -> None:
        if self.save is None:
            return
        if self.design and key(self.design) == key(self.save):
            saved = draft.find(Design, self.design)
            draft.update(saved, count=rule.count, plates=rule.plates)
        else:
            name = draft.free_name(Design.kind, self.save)
            saved = draft.create(name, Design(count=rule.count, plates=rule.plates), draft.by)
        draft.tell(f"Saved as the design {saved.name}.")


class DefenseAction(Action[Any]):
    rule: ClassVar[type[Rule]] = Defense

    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        return actor(draft).record.inputs_of(self.rule) if draft.by else {}


class ArmorAction(DefenseAction):
    rule: ClassVar[type[Rule]] = Armor


class FeatsAction(DefenseAction):
    rule: ClassVar[type[Rule]] = Feats

    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        carried = actor(draft).record.carried(draft) if draft.by else []
        return super().from_campaign(draft, typed) | {"carried": [one.name for one in carried]}


class ProficiencyAction(DefenseAction):
    rule: ClassVar[type[Rule]] = Proficiency

    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        carried = actor(draft).record.carried(draft) if draft.by else []
        arms = [one.record.arm(draft.book.tables, one.name) for one in carried]
        return super().from_campaign(draft, typed) | {"carried": arms}


class _Fired(Inputs):
    like: Like = None
    penetration: Calibre = None


def _guard(draft: Draft, who: Thing[Sheet], inputs: Raw, stance: Stance) -> Parts:
    """A character's AC against the weapon in `inputs`. The rule refuses an unknown one."""
    tables, gun = draft.book.tables, _Fired(**{n: inputs.get(n) for n in _Fired.model_fields})
    calibre = Arm.of(tables, None, gun.like, None, gun.penetration).penetration
    against = match(calibre, tables.penetration) if calibre else None
    return counting(*who.record.armor_class(who.record.build(draft.book), against, stance))


class ShotAction(Armed, Action[Shot]):
    rule: ClassVar[type[Rule]] = Shot

    target: Annotated[
        CharacterName, about("The character shot at, who takes the damage."), Authority.CHOICE
    ] = None
    flat_footed: Annotated[
        bool, about("The target is caught unready, and loses its class and Dex bonuses.")
    ] = False
    flanked: Annotated[
        bool, about("Foes are on both sides of the target, which loses its class bonus.")
    ] = False
    dodging: Annotated[bool, about("The shooter is the subject of the target's Dodge.")] = False

    def changes_campaign(self, draft: Draft, typed: Raw) -> bool:
        return self.target is not None

    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        weapon = in_hand(draft, draft.by, self.weapon)
        inputs = from_sheet.shooter(draft, weapon, typed)
        if self.target:
            who = other(draft, self.target, "target")
            stance = Stance(self.flat_footed, self.flanked, self.dodging, bool(typed.get("duel")))
            parts = _guard(draft, who, inputs | typed, stance)
            inputs |= {"ac": total(parts), "ac_parts": parts, "veiled_target": who.record.hidden}
            inputs["fortitude"] = who.record.fortitude
        return inputs

    def settle(self, draft: Draft, rule: Shot, result: Result) -> None:
        assert isinstance(result, Shot.OwnResult)
        if self.target:
            fired = Fired(str(result.outcome), result.damage, result.killed)
            from_sheet.wound(draft, draft.find(Sheet, self.target), fired)


class OverwatchAction(Armed, DefenseAction):
    rule: ClassVar[type[Rule]] = Overwatch

    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        inputs = super().from_campaign(draft, typed)
        if weapon := in_hand(draft, draft.by, self.weapon):
            inputs["loaded"] = weapon.record.capacity
            if draft.by:
                inputs["weapon_names"] = weapon.record.arm(draft.book.tables, weapon.name).names
        return inputs


class _Entering(Inputs):
    targets: Targets


class VolleyAction(OverwatchAction):
    rule: ClassVar[type[Rule]] = Volley

    def authority(self, draft: Draft, field: InputField, value: Any) -> Authority:
        """Characters whose sheets give all the numbers are a choice of whom to shoot."""
        if field.name != "targets":
            return super().authority(draft, field, value)
        targets = _Entering(targets=value).targets
        plain = all(
            one == Target(name=one.name) and draft.lookup(Sheet, one.name) for one in targets
        )
        return Authority.CHOICE if plain else field.authority

    def changes_campaign(self, draft: Draft, typed: Raw) -> bool:
        return any(
            draft.lookup(Sheet, one.name) for one in _Entering(targets=typed["targets"]).targets
        )

    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        weapon = in_hand(draft, draft.by, self.weapon)
        return super().from_campaign(draft, typed) | from_sheet.shooter(draft, weapon, typed)

    def inputs(self, draft: Draft, typed: Raw) -> Raw:
        """A target that bears a character's name has that sheet's AC."""
        inputs = super().inputs(draft, typed)
        try:
            targets = [
                one.model_dump() for one in _Entering(targets=typed.get("targets", ())).targets
            ]
        except BadInput:
            # The rule refuses the same, together with whatever else is wrong.
            return inputs
        for target in targets:
            if draft.lookup(Sheet, target["name"]):
                who = other(draft, target["name"], "target")
                target |= {"name": who.name, "veiled": who.record.hidden}
                if target["fortitude"] is None:
                    target["fortitude"] = who.record.fortitude
                if target["ac"] is None:
                    target["ac"] = total(_guard(draft, who, inputs, Stance()))
        return inputs | ({"targets": targets} if targets else {})

    def settle(self, draft: Draft, rule: Volley, result: Result) -> None:
        assert isinstance(result, Volley.OwnResult)
        for name, damage in result.damage.items():
            if who := draft.lookup(Sheet, name):
                from_sheet.wound(draft, who, Fired(HIT, damage, name in result.killed))


class AppraiseAction(Action[Appraise]):
    rule: ClassVar[type[Rule]] = Appraise

    opponent: Annotated[
        CharacterName, about("The character who is sized up."), Authority.CHOICE
    ] = None
    unaware: Annotated[bool, about("The opponent does not notice, and so cannot bluff.")] = False

    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        inputs: Raw = {}
        if draft.by:
            sheet = actor(draft).record
            parts = sheet.build(draft.book).appraise
            inputs = {"bonus": total(parts), "bonus_parts": parts, "veiled": sheet.hidden}
        if self.opponent:
            foe = other(draft, self.opponent, "opponent")
            build, weapon = foe.record.build(draft.book), in_hand(draft, foe, None)
            arm = weapon.record.arm(draft.book.tables, weapon.name) if weapon else None
            inputs |= {**true_facts(build, arm), "charisma": build.bonus("charisma").amount}
            inputs["bluff"] = None if self.unaware else total(build.skill("Bluff"))
        return inputs


class TacticsAction(Action[Tactics]):
    rule: ClassVar[type[Rule]] = Tactics

    opponents: Annotated[
        tuple[Name, ...],
        about("A character on the other side."),
        Names(Sheet.kind),
        Authority.CHOICE,
    ] = ()
    combat: Annotated[
        Name | None, about("The combat's name. Without one, this turn is a single combat.")
    ] = None

    def changes_campaign(self, draft: Draft, typed: Raw) -> bool:
        return False

    def _combat(self, draft: Draft) -> str:
        return key(self.combat) if self.combat else f"turn {draft.turn}"

    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        inputs: Raw = {}
        if draft.by:
            who = actor(draft)
            parts = who.record.build(draft.book).skill(SKILL)
            inputs = {"bonus": total(parts), "bonus_parts": parts, "veiled": who.record.hidden}
            if use := who.record.tactics.get(self._combat(draft)):
                inputs["spent"] = (
                    f"{who.name} has had the one tactics roll of this combat, for {use}. If this "
                    "is a new combat, name it with `combat`, or start a new turn."
                )
        if foes := [other(draft, name, "opponents").record for name in self.opponents]:
            builds = [foe.build(draft.book) for foe in foes]
            trained = [total(build.skill(SKILL)) for build in builds if build.ranks.get(SKILL)]
            inputs["opposing"] = max(trained, default=0)
            inputs["target_int"] = max(build.bonus("intelligence").amount for build in builds)
            inputs["veiled_target"] = any(foe.hidden for foe in foes)
        return inputs

    def settle(self, draft: Draft, rule: Tactics, result: Result) -> None:
        if draft.by and rule.use in ONCE_A_COMBAT:
            who = draft.actor(Sheet)
            rolled = [*who.record.tactics.items(), (self._combat(draft), rule.use)]
            draft.update(who, tactics=dict(rolled[-COMBATS_REMEMBERED:]))
            draft.tell(f"That was {who.name}'s one tactics roll of this combat.")
