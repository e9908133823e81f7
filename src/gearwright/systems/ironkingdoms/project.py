"""A duel in a campaign, played a step at a time."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field

from gearwright.core.action import Action, Project, ProjectTurn, Standing, WorkLeft
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed, Problem
from gearwright.core.inputs import Raw
from gearwright.core.marks import Authority, Mark, ProjectName, about
from gearwright.core.names import pick
from gearwright.core.offer import Offer
from gearwright.core.record import Description, Thing
from gearwright.core.result import Result, Section
from gearwright.core.rule import Rule
from gearwright.core.wording import counted
from gearwright.engine import UNFINISHED
from gearwright.systems.ironkingdoms import bout
from gearwright.systems.ironkingdoms.appraisal import Tells, told
from gearwright.systems.ironkingdoms.bout import SideName, SoFar
from gearwright.systems.ironkingdoms.d20 import STANDING
from gearwright.systems.ironkingdoms.duel import Duel, Holstered, Paces, Tended
from gearwright.systems.ironkingdoms.from_sheet import (
    Armed,
    CharacterName,
    WeaponName,
    actor,
    duellist,
    in_hand,
    other,
    readable,
    set_hp,
)
from gearwright.systems.ironkingdoms.gunfire import SIDES
from gearwright.systems.ironkingdoms.sheet import Sheet
from gearwright.systems.ironkingdoms.shootout import Judged, Rounds
from gearwright.systems.ironkingdoms.things import SavedWeapon

_TERMS = ("judged", "holstered", "range", "rounds", "tended")
_STEPS = 3
Ids = Annotated[dict[SideName, str], Mark.INTERNAL]
HitPoints = Annotated[dict[SideName, int], Mark.INTERNAL]
Learned = Annotated[dict[SideName, dict[str, int]], Mark.INTERNAL]


class DuelProject(Project):
    form: ClassVar[str] = "duel"
    screen: ClassVar[str] = "duel"

    judged: Judged = False
    holstered: Holstered = False
    range: Paces = 30
    rounds: Rounds = None
    tended: Tended = False
    duellists: Ids
    weapons: Ids = Field(default_factory=dict)
    so_far: Annotated[SoFar, Mark.INTERNAL] = Field(default_factory=SoFar)
    conditions: Annotated[dict[SideName, str], Mark.INTERNAL] = Field(default_factory=dict)
    # As the last step left them. Players never get those of a hidden character.
    hp: HitPoints = Field(default_factory=dict)
    hidden_hp: HitPoints = Field(default_factory=dict)
    # What each side believes of the other. Players never get that of a hidden character.
    learned: Learned = Field(default_factory=dict)
    learned_secretly: Learned = Field(default_factory=dict)
    deceived: Annotated[tuple[SideName, ...], Mark.INTERNAL] = ()
    bluffs_known: Annotated[bool, Mark.INTERNAL] = False

    def known(self) -> Raw:
        known = self.only(*_TERMS, "duellists", "weapons", "so_far", "conditions", "learned", "hp")
        secrets = self.only("learned_secretly", "deceived", "bluffs_known")
        return known | secrets if self.bluffs_known else known

    def revealed(self) -> Self:
        return self.replace(bluffs_known=True)

    def open_to(self, thing: Thing[Any], character_id: str) -> bool:
        return character_id in self.duellists.values()

    def open_choice(self) -> str:
        return "Either duellist may yield now." if self.so_far.stage == bout.EVIL_EYE else ""

    def standing(self) -> Standing:
        now = self.so_far
        done = min(_STEPS, bout.STAGES.index(now.stage))
        return Standing(done, _STEPS, now.decided if now.stage == bout.OVER else None)

    def names(self, draft: Draft) -> list[str]:
        return [draft.name_of(self.duellists[side]) or "Someone" for side in SIDES]

    def describe(self, thing: Thing[Any], draft: Draft) -> Description:
        now, names = self.so_far, self.names(draft)
        style = "Judged" if self.judged else "From holsters" if self.holstered else "Unjudged"
        limit = f", for {counted(self.rounds, 'round')} at most" if self.rounds else ""
        facts = [("Terms", f"{style}, at {self.range} ft{limit}"), ("Rounds fired", now.rounds)]
        learned = {**self.learned, **self.learned_secretly}
        rows = []
        for side, name in zip(SIDES, names, strict=True):
            sheet = draft.peek(self.duellists[side])
            hp = sheet.record.hp if sheet else None
            if now.stage == bout.OVER:
                hp = {**self.hp, **self.hidden_hp}.get(side)
            state = "shaken" if side in now.shaken else self.conditions.get(side, STANDING)
            believes = (told(learned[side]) or "nothing") if side in learned else ""
            believes += " (deceived)" if side in self.deceived else ""
            rows.append((name, "?" if hp is None else hp, state, believes))
        news = f"{bout.decision(now.decided, names)}. " if now.decided else ""
        figures = now.model_dump(mode="json", exclude={"decided"}) | self.only("conditions")
        figures |= {"duellists": dict(zip(SIDES, names, strict=True)), "learned": learned}
        if draft.sees_secrets or self.bluffs_known:
            figures["deceived"] = {side: side in self.deceived for side in SIDES}
        columns = ("Duellist", "Hit points", "Condition", "Believes of the foe")
        return Description(
            f"{names[0]} against {names[1]}. {news}{bout.NEXT[now.stage]}".rstrip(". "),
            (Section.of("", facts), Section.of("Duellists", rows, columns)),
            figures,
            bout.decision(now.decided, names) if now.decided and now.stage == bout.OVER else "",
        )

    def next_steps(self, thing: Thing[Any], draft: Draft) -> Iterator[Offer]:
        ids = [self.duellists[side] for side in SIDES]
        if self.so_far.stage != bout.OVER or not draft.by or draft.by.id not in ids:
            return
        terms = self.model_dump(include=set(_TERMS), exclude_defaults=True)
        if foe := draft.name_of(ids[draft.by.id == ids[0]]):
            name = f"{draft.by.name} against {foe}"
            yield Offer("Rematch", Duel.command, {"opponent": foe, **terms}, starts=name)

    def work_left(self, thing: Thing[Any], draft: Draft) -> Iterator[WorkLeft]:
        for who in self.sheets(draft):
            if who.record.hidden and not draft.sees_secrets:
                yield WorkLeft(note=f"No forecast: {who.name}'s sheet is hidden.")
                return
        yield WorkLeft(rule=NextStep().rule(draft, thing))

    def sheets(self, draft: Draft) -> list[Thing[Sheet]]:
        sheets = [draft.get(Sheet, self.duellists[side]) for side in SIDES]
        if None in sheets:
            raise NotAllowed("Only the game master knows both duellists.")
        return [sheet for sheet in sheets if sheet]

    def after(self, rule: Duel, result: Duel.OwnResult) -> Self:
        """The duel as a result leaves it."""
        now = {name: result.figures[name] for name in SoFar.model_fields if name != "decided"}
        decided = None if result.outcome == UNFINISHED else result.outcome
        values: Raw = {"so_far": now | {"decided": decided}, "conditions": result.conditions}
        public = rule.public(result).figures
        values["hp"] = public["hp"]
        values["hidden_hp"] = {s: hp for s, hp in result.hp.items() if s not in public["hp"]}
        if "learned" in result.figures:
            shared = public["learned"]
            values["learned"] = shared
            values["learned_secretly"] = {
                s: v for s, v in result.learned.items() if s not in shared
            }
            values["deceived"] = [side for side in SIDES if result.deceived[side]]
        return self.replace(**values)


def _hurt(draft: Draft, sheets: Sequence[Thing[Sheet] | None], result: Duel.OwnResult) -> None:
    for side, who in zip(SIDES, sheets, strict=True):
        if who:
            set_hp(draft, who, result.hp[side])


def _unready(who: Thing[Sheet], inputs: Raw) -> Iterator[str]:
    if "hp" not in inputs:
        yield f"{who.name} has no hit points. Put them on the sheet."
    if "damage" not in inputs:
        yield f"{who.name} has no weapon. Add a new weapon with them as its owner."


class NextStep(ProjectTurn):
    yields: Annotated[
        CharacterName, about("The duellist who yields, after the appraisal."), Authority.CHOICE
    ] = None
    first: Annotated[Tells | None, Authority.CHOICE] = None
    second: Annotated[Tells | None, Authority.CHOICE] = None
    tended: Tended = False

    def rule(self, draft: Draft, project: Thing[DuelProject]) -> Duel:
        duel = project.record
        sheets, inputs = duel.sheets(draft), duel.only(*_TERMS, "so_far")
        inputs["tended"] = duel.tended or self.tended
        if self.yields:
            inputs["yields"] = self._yielding(sheets)
        if (self.first or self.second) and duel.so_far.stage != bout.APPRAISAL:
            raise NotAllowed("The appraisal is over, so there is nothing to ask or to lie about.")
        for side, who, tells in zip(SIDES, sheets, (self.first, self.second), strict=True):
            if not self.yields:
                readable(draft, who)
            inputs[side] = duellist(who, draft.get(SavedWeapon, duel.weapons.get(side)))
            seen = draft.sees_secrets or not who.record.hidden
            if seen and (faults := list(_unready(who, inputs[side]))):
                raise NotAllowed(faults)
            inputs[side] |= tells.model_dump() if tells else {}
        return draft.rule(Duel, **inputs)

    def touches(self, draft: Draft, project: Thing[DuelProject]) -> Iterator[Thing[Sheet]]:
        """A duellist decides on their own questions and lies, and whether to yield or stand."""
        duel = project.record
        sheets = duel.sheets(draft)
        yielding = self._yielding(sheets) if self.yields else None
        standing = duel.so_far.stage == bout.EVIL_EYE and not yielding
        for side, who, tells in zip(SIDES, sheets, (self.first, self.second), strict=True):
            if tells or standing or side == yielding:
                yield who

    def _yielding(self, sheets: Sequence[Thing[Sheet]]) -> str:
        names = [who.name for who in sheets]
        side = names.index(pick(self.yields or "", names, "duellist", "yields"))
        return SIDES[side]

    def settle(self, draft: Draft, project: Thing[DuelProject], rule: Any, result: Result) -> None:
        assert isinstance(result, Duel.OwnResult)
        draft.update(project, **dict(project.record.after(rule, result)))
        _hurt(draft, project.record.sheets(draft), result)


class DuelAction(Armed, Action[Duel]):
    rule: ClassVar[type[Rule]] = Duel
    starts: ClassVar[bool] = True
    repeatable: ClassVar[bool] = True
    only_in_steps: ClassVar[bool] = True

    opponent: Annotated[
        CharacterName, about("The character who is challenged."), Authority.CHOICE
    ] = None
    opponent_weapon: Annotated[WeaponName, about("The opponent's weapon, if not the first.")] = None
    kept_as: ProjectName = None

    def require(self, draft: Draft, rule: Duel) -> None:
        if self.kept_as and not self._can_be_kept(draft):
            raise BadInput(
                "Only a duel between two armed sheets is kept, so it needs no name.", "kept_as"
            )

    def again(self, draft: Draft, rule: str, typed: Raw) -> Offer | None:
        if not (draft.by and self.opponent):
            return Offer("Roll again", rule, typed)
        return Offer("Rematch", rule, typed, starts=f"{draft.by.name} against {self.opponent}")

    def _can_be_kept(self, draft: Draft) -> bool:
        return all(self._sheets(draft)) and all(self._weapons(draft))

    def _sheets(self, draft: Draft) -> list[Thing[Sheet] | None]:
        foe = other(draft, self.opponent, "opponent") if self.opponent else None
        return [actor(draft) if draft.by else None, foe]

    def _weapons(self, draft: Draft) -> list[Thing[SavedWeapon] | None]:
        first, second = self._sheets(draft)
        theirs = in_hand(draft, second, self.opponent_weapon, "opponent_weapon")
        return [in_hand(draft, first, self.weapon), theirs]

    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        if draft.by and not self.opponent and "second" not in typed:
            raise BadInput("Say who is challenged, with `opponent`.", "opponent")
        inputs: Raw = {}
        faults: list[str] = []
        for side, who, weapon in zip(SIDES, self._sheets(draft), self._weapons(draft), strict=True):
            if who:
                inputs[side] = duellist(who, weapon)
                faults += [] if side in typed else _unready(who, inputs[side])
        if faults:
            raise NotAllowed(faults)
        return inputs

    def start(self, draft: Draft, rule: Duel, typed: Raw) -> DuelProject:
        if sides := [side for side in SIDES if side in typed]:
            names = [f"{s}.{n}" for s in sides if isinstance(typed[s], dict) for n in typed[s]]
            said = (
                "A duel that is played in steps reads two sheets: name the `opponent`, and set "
                "any change on the sheet. Questions and lies go with its first step."
            )
            raise BadInput(Problem(f"{name}: {said}", name) for name in names or sides)
        for who in self._sheets(draft)[1:]:
            if who and not who.record.hidden and not who.secret:
                warning = f"Players can read {who.name}'s sheet, so no bluff will fool them."
                draft.tell(f"{warning} To prevent that, mark the sheet as hidden.", secret=True)
        return self._project(draft, rule)

    def _project(self, draft: Draft, rule: Duel) -> DuelProject:
        ids = [
            {side: thing.id for side, thing in zip(SIDES, things, strict=True) if thing}
            for things in (self._sheets(draft), self._weapons(draft))
        ]
        terms = {name: getattr(rule, name) for name in _TERMS}
        return DuelProject(duellists=ids[0], weapons=ids[1], **terms)

    def settle(self, draft: Draft, rule: Duel, result: Result) -> None:
        assert isinstance(result, Duel.OwnResult)
        sheets = self._sheets(draft)
        _hurt(draft, sheets, result)
        if (self.kept_as or result.stage != bout.OVER) and self._can_be_kept(draft):
            draft.keep_project(
                self.kept_as or "Duel", self._project(draft, rule).after(rule, result)
            )
