"""The Iron Kingdoms' pistol duel, a step at a time: by itself, or as a campaign's project."""

import secrets
from dataclasses import dataclass

from starlette.responses import Response

from gearwright.core.blanks import Blank, blanks
from gearwright.core.errors import BadInput
from gearwright.core.record import CHARACTER, PROJECT
from gearwright.core.result import Result
from gearwright.dice.sources import Generated
from gearwright.engine import UNFINISHED, DiceRule, play
from gearwright.systems.ironkingdoms import bout
from gearwright.systems.ironkingdoms.duel import Duel
from gearwright.systems.ironkingdoms.gunfire import SIDES
from gearwright.systems.ironkingdoms.project import DuelAction, NextStep
from gearwright.web import bench
from gearwright.web.access import Acting, Visit
from gearwright.web.desk import SAVING, Desk, routers
from gearwright.web.forms import Form, Posted, whole_number
from gearwright.web.questions import Shown, foreseen
from gearwright.web.rolling import check_fresh
from gearwright.web.slow import slow

MOST_STEPS = 200
_STEPS_SHOWN = 30
_TERMS = tuple(blank for blank in blanks(Duel) if "." not in blank.name)
_CHALLENGE = (*blanks(DuelAction), *_TERMS)
_BY = Blank("by", names=CHARACTER)
_STEP = (*blanks(NextStep), Blank("dice", "Faces in rolling order, like 11,12,9,4."))

_TELLS = {side: [blank for blank in _STEP if blank.name.startswith(side)] for side in SIDES}
_AT_ONCE = ("called", "hp", "levels", "dex", "armor", "damage")


def _side(side: str, title: str) -> bench.Group:
    own = {b.name.partition(".")[2]: b for b in blanks(Duel) if b.name.startswith(f"{side}.")}
    first = tuple(own.pop(name) for name in _AT_ONCE)
    return bench.Group(title, first, tuple(own.values()))


_GROUPS = (*map(_side, SIDES, ("Challenger", "Opponent")), bench.Group("Terms", _TERMS, ()))


@dataclass(frozen=True)
class Fought:
    """A duel after some steps. `now` is what is left of it."""

    steps: tuple[Result, ...]
    now: Duel
    odds: Shown | None


def fought(duel: Duel, seed: int, count: int, yields: str | None) -> Fought:
    """The same seed gives the same duel, so an address can hold it."""
    steps: list[Result] = []
    while len(steps) < count and duel.so_far.stage != bout.OVER:
        if yields and duel.so_far.stage == bout.EVIL_EYE:
            duel = duel.changed(yields=yields)
        step = play(duel, Generated(seed * MOST_STEPS + len(steps)), turns=1)
        so_far = {name: step.figures.get(name) for name in bout.SoFar.model_fields}
        so_far["decided"] = None if step.outcome == UNFINISHED else step.outcome
        wounds = {side: {"hp": step.hp[side]} for side in SIDES}
        duel = duel.changed(so_far=so_far, yields=None, **wounds)
        steps.append(step)
    odds = None if duel.so_far.stage == bout.OVER else foreseen(duel)
    return Fought(tuple(steps), duel, odds)


def _alone(desk: Desk) -> Response:
    form, query = desk.form(*blanks(Duel)), desk.request.query_params
    if not query:
        names = {"first.called": "Challenger", "second.called": "Opponent"}
        form.values = bench.as_typed(Duel.examples[0]) | names
    duel = now = None
    seed = secrets.randbelow(10**9)
    with bench.beside(form):
        duel = desk.rule(Duel, **form.raw())
        if count := whole_number(query.get("steps"), "steps") or 0:
            seed = whole_number(query.get("seed"), "seed") or 0
        if count > MOST_STEPS:
            raise BadInput(f"That is past the limit of {MOST_STEPS} steps. Use the calculator.")
        now = slow(fought, duel, seed, count, query.get("yields") or None)
    return desk.page(form, None, duel=duel, fought=now, seed=seed, sides=SIDES, groups=_GROUPS)


def _challenge(desk: Desk, visit: Visit, saving: Form | None = None) -> Response:
    form, odds = desk.form(_BY, *_CHALLENGE), None
    names = visit.view.names(CHARACTER)
    by = visit.character or form.text("by")
    with bench.beside(form):
        if by and form.text("opponent"):
            duel = visit.view.rule(Duel.command, by=by, **form.raw(_CHALLENGE))
            assert isinstance(duel, DiceRule)
            odds = slow(foreseen, duel)
    duels = [card for card in desk.cards(PROJECT) if not card.retired]
    return desk.page(form, saving, "challenge", odds=odds, names=names, duels=duels, terms=_TERMS)


def _under_way(desk: Desk, visit: Visit, step: Form | None = None) -> Response:
    card = visit.view.show(desk.request.query_params["name"], kind=PROJECT)
    log = visit.view.log(about=card.name, kind=PROJECT, last=_STEPS_SHOWN)
    steps = [e for e in log.events if e.kind in ("work", "amend") and e.state == "stands"]
    form = step or Form(_STEP, name="step", view=visit.view)
    rule = card.outlooks[0].rule if card.outlooks else None
    odds = slow(foreseen, rule) if isinstance(rule, DiceRule) else None
    own = [
        side for side, name in card.duellists.items() if visit.is_master or name == visit.character
    ]
    return desk.page(form, None, "bout", card=card, steps=steps, odds=odds, own=own, tells=_TELLS)


def _draw(desk: Desk) -> Response:
    if desk.visit is None:
        return _alone(desk)
    draw = _under_way if desk.request.query_params.get("name") else _challenge
    return draw(desk, desk.visit)


router, campaign_router = routers("duel", _draw)


@campaign_router.post("/builders/duel")
def start(visit: Acting, posted: Posted) -> Response:
    desk = Desk("duel", visit.request, visit)
    form, saving = desk.form(_BY, *_CHALLENGE), Form.sent(SAVING, posted, name="saving")
    by, inputs = visit.character or form.text("by") or None, form.raw(_CHALLENGE)
    name = saving.text("save") or f"{by} against {form.text('opponent')}"
    with bench.beside(saving):
        secret = saving.on("secret")
        visit.once(posted, lambda: visit.actor.start("duel", name, by=by, secret=secret, **inputs))
        return visit.go("/builders/duel", name=name)
    return _challenge(desk, visit, saving)


@campaign_router.post("/builders/duel/step")
def next_step(visit: Acting, posted: Posted, name: str) -> Response:
    desk, form = Desk("duel", visit.request, visit), Form.sent(_STEP, posted, name="step")

    def work() -> None:
        check_fresh(visit.view.show(name, kind=PROJECT), posted.get("version"))
        visit.actor.work(name, **form.raw())

    with bench.beside(form):
        visit.once(posted, work)
        return visit.go("/builders/duel", name=name)
    return _under_way(desk, visit, form)
