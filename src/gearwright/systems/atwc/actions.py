"""Attempts in a campaign, and the command that says who should make the next one."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar

from gearwright.core.action import Action, SystemCommand
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, NotAllowed, NotFound
from gearwright.core.fields import InputField
from gearwright.core.inputs import Raw
from gearwright.core.marks import Authority, about
from gearwright.core.names import Name, match_loosely, unknown
from gearwright.core.offer import Offer
from gearwright.core.record import Thing
from gearwright.core.result import Result, Section, Step
from gearwright.core.rule import Rule
from gearwright.core.wording import listed, percent
from gearwright.systems.atwc.attempt import DEVICE, MOST_DAMAGE, Attempt, DeviceName
from gearwright.systems.atwc.device import Device
from gearwright.systems.atwc.lore import candidates, common_knowledge, pooled
from gearwright.systems.atwc.party import Job, Plan
from gearwright.systems.atwc.ratings import Task, are_ratings, written
from gearwright.systems.atwc.tech import Rating, Sheet

_MOST_OFFERED = 10


def _device(draft: Draft, name: str, task: str, *, asking: bool = False) -> Thing[Device] | None:
    """The campaign's device of that name, or None for ratings and for a catalogue's model.

    Where the party has devices of the model, the one that is meant must be named. Any of them
    serves as the pattern to construct, and a lone one for a question that is only being asked.
    """
    catalogue = draft.book.tables.catalogue
    model = match_loosely(name, catalogue)
    for spelling in filter(None, (name, model)):
        if draft.lookup(Device, spelling):
            return draft.find(Device, spelling, DEVICE)
    if are_ratings(name) and not model:
        return None
    kin = list(Device(model=model or name).kin(draft))
    owned = [one for one in kin if not one.retired]
    if task == "construct":
        patterns = [one for one in kin if one.record.unfamiliar or not model]
        if patterns:
            return draft.use(patterns[0])
    elif asking and len(owned) == 1:
        return draft.use(owned[0])
    elif owned:
        names = [one.name + " (broken)" * one.record.broken for one in owned[:_MOST_OFFERED]]
        raise BadInput(
            f"{owned[0].record.model} is a model. Name the device: {listed(names, 'or')}. For one "
            f"that is not the party's, give its ratings: {owned[0].record.ratings}.",
            DEVICE,
        )
    if model:
        return None
    names = [*draft.world.names(DEVICE, secret=draft.sees_secrets), *catalogue]
    hint = "Or give its ratings, like 'OM 2, R 3, C 4'."
    raise NotFound(f"{unknown(name, dict.fromkeys(names), DEVICE)} {hint}", DEVICE)


def _as_it_stands(device: Thing[Device]) -> Raw:
    record = device.record
    return {"device": device.name, **record.only("ratings", "broken", "damage")}


class RatingAction(Action[Rating]):
    rule: ClassVar[type[Rule]] = Rating

    def from_campaign(self, draft: Draft, typed: Raw) -> Raw:
        sheet = draft.actor(Sheet).record.only("intelligence", "bonus") if draft.by else {}
        return {name: value for name, value in sheet.items() if value is not None}


class AttemptAction(Action[Attempt]):
    rule: ClassVar[type[Rule]] = Attempt

    item: Annotated[
        Name | None, about("A name for the device that is constructed."), Authority.CHOICE
    ] = None

    def authority(self, draft: Draft, field: InputField, value: Any) -> Authority:
        loose = field.name == DEVICE and draft.world.named(DEVICE, str(value)) is None
        return Authority.FIGURE if loose else field.authority

    def changes_campaign(self, draft: Draft, typed: Raw) -> bool:
        wanted = _Wanted(device=typed["device"], task=typed["task"])
        return wanted.task == "construct" or bool(_device(draft, wanted.device, wanted.task))

    def require(self, draft: Draft, rule: Attempt) -> None:
        if rule.unfamiliar and draft.lookup(Device, rule.device):
            draft.actor(Sheet)

    def again(self, draft: Draft, rule: str, typed: Raw) -> Offer:
        return Offer("Attempt again", rule, typed)

    def inputs(self, draft: Draft, typed: Raw) -> Raw:
        inputs = dict(typed)
        if draft.by and "tech" not in typed:
            inputs["tech"] = draft.actor(Sheet).record.rating(draft.book)
            if inputs["tech"] is None:
                raise BadInput(
                    f"{draft.by.name} has no tech rating. Set intelligence or tech on the sheet.",
                    "tech",
                )
        if not isinstance(typed.get("device"), str) or "task" not in typed:
            return inputs
        wanted = _Wanted(device=typed["device"], task=typed["task"])
        if self.item and wanted.task != "construct":
            raise BadInput("item names a new device, so it goes only with construct.", "item")
        if (device := _device(draft, wanted.device, wanted.task)) is None:
            return inputs
        lore = device.record.all_lore(draft)
        before = lore.get(draft.by.id, {}).get(wanted.task) if draft.by else None
        understood = before or common_knowledge(draft, lore, wanted.task)
        known = {
            "unfamiliar": device.record.unfamiliar and not understood,
            "failed_before": before is False,
        }
        return _as_it_stands(device) | known | inputs | {"device": device.name}

    def settle(self, draft: Draft, rule: Attempt, result: Result) -> None:
        device = draft.lookup(Device, rule.device)
        if device and rule.unfamiliar and result.drawn:
            device = _learn(draft, device, rule.task, worked_out=bool(result.succeeded))
        if rule.task == "construct":
            self._construct(draft, device, rule, result)
        elif device is None:
            draft.tell("It is not one of the campaign's devices, so only this attempt is kept.")
        elif result.outcome == "damaged":
            draft.update(device, broken=True, damage=min(MOST_DAMAGE, device.record.damage + 1))
            worse = "is damaged further" if device.record.broken else "is now broken"
            draft.tell(f"{device.name} {worse}.")
        elif result.succeeded and rule.task == "repair":
            draft.update(device, broken=False, damage=0)
            draft.tell(f"{device.name} is in working order.")

    def _construct(
        self, draft: Draft, pattern: Thing[Device] | None, rule: Attempt, result: Result
    ) -> None:
        if result.outcome == "damaged":
            draft.tell("The new mechanism is spoiled, so nothing is made.")
        if not result.succeeded:
            return
        model = pattern.record.model if pattern else rule.device if rule.named else None
        name = draft.free_name(DEVICE, self.item or model or "Device")
        familiarity = pattern.record.only("unfamiliar", "lore") if pattern else {}
        record = Device(model=model, ratings=written(rule.rated), **familiarity)
        made = draft.create(name, record, draft.by)
        record.overridden(made, draft)
        draft.tell(f"New device: {made.name}.")


def _learn(draft: Draft, device: Thing[Device], task: str, *, worked_out: bool) -> Thing[Device]:
    who, record = draft.actor(Sheet), device.record
    record.share(device, draft, pooled([record.all_lore(draft), {who.id: {task: worked_out}}]))
    rulings, work = draft.book.rulings, f"{task} this model ({record.model})"
    if worked_out:
        shared = rulings["knowledge"] == "party" and not who.secret
        draft.tell(f"{'The party' if shared else who.name} now knows how to {work}.")
    elif rulings["retries"] == "once":
        draft.tell(f"{who.name} has had their one try at working out how to {work}.")
    return draft.changed.get(device.id, device)


class _Wanted(SystemCommand):
    device: DeviceName
    task: Task


class Who(_Wanted):
    """Say who should try a task, in what order, and the chance that someone succeeds.

    Each character tries once. Whoever is likeliest to succeed for the damage risked goes first.
    """

    command: ClassVar[str] = "who"
    writes: ClassVar[bool] = False
    for_players: ClassVar[bool] = True
    examples: ClassVar[tuple[Mapping[str, Any], ...]] = (
        {"device": "pocket watch", "task": "repair"},
        {"device": "OM 2, R 3, C 4", "task": "operate", "unfamiliar": True},
    )

    unfamiliar: Annotated[bool, about("It is unfamiliar, whatever the campaign says.")] = False

    def perform(self, draft: Draft) -> Result:
        device = _device(draft, self.device, self.task, asking=True)
        stands = _as_it_stands(device) if device else {"device": self.device}
        rule = draft.rule(Attempt, tech=0, task=self.task, **stands)
        rule.require()
        able, barred = candidates(
            draft,
            draft.every(Sheet),
            device.record.all_lore(draft) if device else {},
            self.task,
            unfamiliar=self.unfamiliar or bool(device and device.record.unfamiliar),
        )
        if not able and not barred:
            raise NotAllowed("The party has no characters yet. Add one first.")
        job = Job(draft.book, self.task, rule.rated[self.task], rule.damage)
        plan = job.plan(able)
        barred |= {who.name: "has too little tech" for who in able if not job.chances(who)[0]}
        notes = [f"{name} {reason}." for name, reason in barred.items()]
        unlimited = draft.book.rulings["retries"] == "unlimited"
        retrying = [one.who for one in plan.order if unlimited or not one.who.unfamiliar]
        if plan.risk:
            notes.append(f"The chance of damage along the way is {percent(plan.risk)}.")
        if retrying and plan.chance < 1:
            keenest = max(retrying, key=job.persisting)
            if (in_the_end := job.persisting(keenest)) > job.chances(keenest)[0]:
                notes.append(
                    f"{keenest.name} may try again and again, "
                    f"and alone would succeed {percent(in_the_end)} of the time."
                )
        return _advice(f"Who should {self.task} {rule.subject}?", plan, notes)

    def next_steps(self, draft: Draft) -> Iterator[Offer]:
        device = _device(draft, self.device, self.task, asking=True)
        inputs: Raw = {"device": device.name if device else self.device, "task": self.task}
        inputs |= {"unfamiliar": True} if self.unfamiliar else {}
        for first in self.perform(draft).figures["order"][:1]:
            yield Offer("Attempt", Attempt.command, inputs, by=first["name"])


def _advice(title: str, plan: Plan, notes: list[str]) -> Result:
    verdict = "Nobody in the party can do it."
    if plan.chance == 1 and len(plan.order) == 1:
        verdict = f"{plan.order[0].who.name} is sure to succeed."
    elif plan.order:
        verdict = (
            f"{plan.order[0].who.name} should try next. "
            f"With one try each, the party's chance is {percent(plan.chance)}."
        )
    order = [
        {"name": who.name, "tech": who.tech, "success": success, "damage": damage, "so_far": so_far}
        for who, success, damage, so_far in plan.order
    ]
    rows = [(who.name, who.tech, *map(percent, chances)) for who, *chances in plan.order]
    columns = ("Character", "Tech", "Succeeds", "Damages", "Party so far")
    return Result(
        title,
        verdict,
        figures={"order": order, "party_chance": plan.chance, "risk": plan.risk},
        steps=tuple(map(Step, notes)),
        sections=(Section.of("In this order", rows, columns),) if rows else (),
    )
