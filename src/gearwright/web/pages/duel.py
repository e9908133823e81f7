"""The Iron Kingdoms' pistol duel, a step at a time: by itself, or as a campaign's project."""

import secrets
from dataclasses import dataclass

from starlette.responses import Response

from gearwright.campaign.series import Series
from gearwright.commands.rolls import Start, Work
from gearwright.core import limits
from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField, fields_of
from gearwright.core.record import CHARACTER, PROJECT
from gearwright.core.result import Result
from gearwright.dice.sources import Generated
from gearwright.engine import UNFINISHED, DiceRule, roll_rule
from gearwright.systems.ironkingdoms import bout
from gearwright.systems.ironkingdoms.duel import Duel
from gearwright.systems.ironkingdoms.gunfire import SIDES
from gearwright.systems.ironkingdoms.project import DuelAction, NextStep
from gearwright.web import calculator_form
from gearwright.web.access import Visit, Visiting
from gearwright.web.builder_context import SAVING, BuilderContext, routers
from gearwright.web.forms import Form, Posted, whole_number
from gearwright.web.questions import Shown, shown_odds
from gearwright.web.roll_forms import FACES, dice_in, kept_in

MOST_STEPS = 200
_STEPS_SHOWN = 30
_TERMS = tuple(field for field in fields_of(Duel) if "." not in field.name)
_CHALLENGE = (*fields_of(DuelAction), *_TERMS)
_BY = InputField("by", names=CHARACTER)
_STEP = (*fields_of(NextStep), FACES)

_TELLS = {side: [field for field in _STEP if field.name.startswith(side)] for side in SIDES}
_AT_ONCE = ("called", "hp", "levels", "dex", "armor", "damage")


def _side(side: str, title: str) -> calculator_form.Group:
    own = {b.name.partition(".")[2]: b for b in fields_of(Duel) if b.name.startswith(f"{side}.")}
    first = tuple(own.pop(name) for name in _AT_ONCE)
    return calculator_form.Group(title, first, tuple(own.values()))


_GROUPS = (
    *map(_side, SIDES, ("Challenger", "Opponent")),
    calculator_form.Group("Terms", _TERMS, ()),
)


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
        step = roll_rule(duel, Generated(seed * MOST_STEPS + len(steps)), turns=1)
        so_far = {name: step.figures.get(name) for name in bout.SoFar.model_fields}
        so_far["decided"] = None if step.outcome == UNFINISHED else step.outcome
        wounds = {side: {"hp": step.figures["hp"][side]} for side in SIDES}
        duel = duel.changed(so_far=so_far, yields=None, **wounds)
        steps.append(step)
    odds = None if duel.so_far.stage == bout.OVER else shown_odds(duel)
    return Fought(tuple(steps), duel, odds)


def _alone(builder: BuilderContext) -> Response:
    form, query = builder.form(*fields_of(Duel)), builder.request.query_params
    if not query:
        names = {"first.called": "Challenger", "second.called": "Opponent"}
        form.values = calculator_form.as_typed(Duel.examples[0]) | names
    duel = now = None
    seed = secrets.randbelow(10**9)
    with kept_in(form):
        duel = builder.rule(Duel, **form.raw())
        if count := whole_number(query.get("steps"), "steps") or 0:
            seed = whole_number(query.get("seed"), "seed") or 0
        if count > MOST_STEPS:
            raise BadInput(f"That is past the limit of {MOST_STEPS} steps. Use the calculator.")
        now = builder.compute(fought, duel, seed, count, query.get("yields") or None)
    return builder.page(form, None, duel=duel, fought=now, seed=seed, sides=SIDES, groups=_GROUPS)


def _challenge(builder: BuilderContext, visit: Visit, saving: Form | None = None) -> Response:
    form, odds = builder.form(_BY, *_CHALLENGE), None
    names = visit.view.names(CHARACTER)
    by = visit.character or form.text("by")
    with kept_in(form):
        if by and form.text("opponent"):
            duel = visit.view.rule(Duel.command, by=by, **form.raw(_CHALLENGE))
            assert isinstance(duel, DiceRule)
            odds = builder.compute(shown_odds, duel)
    duels = [card for card in builder.cards(PROJECT) if not card.retired]
    return builder.page(
        form, saving, "challenge", odds=odds, names=names, duels=duels, terms=_TERMS
    )


def _under_way(
    builder: BuilderContext, visit: Visit, step: Form | None = None, **more: object
) -> Response:
    card = visit.view.show(builder.request.query_params["name"], kind=PROJECT)
    log = visit.view.log(about=card.name, kind=PROJECT, last=_STEPS_SHOWN)
    steps = [e for e in log.events if e.kind in ("work", "amend") and e.state == "stands"]
    form = step or Form(_STEP, name="step", view=visit.view)
    rule = card.work_left[0].rule if card.work_left else None
    odds = builder.compute(shown_odds, rule) if isinstance(rule, DiceRule) else None
    own = [
        side
        for side, name in card.figures["duellists"].items()
        if visit.is_game_master or name == visit.character
    ]
    return builder.page(
        form, None, "bout", card=card, steps=steps, odds=odds, own=own, tells=_TELLS, **more
    )


def _draw(builder: BuilderContext) -> Response:
    if builder.visit is None:
        return _alone(builder)
    draw = _under_way if builder.request.query_params.get("name") else _challenge
    return draw(builder, builder.visit)


router, campaign_router = routers("duel", _draw)


@campaign_router.post("/builders/duel")
def start(visit: Visiting, posted: Posted) -> Response:
    builder = BuilderContext("duel", visit.request, visit)
    form, saving = builder.form(_BY, *_CHALLENGE), Form.sent(SAVING, posted, name="saving")
    by, inputs = visit.character or form.text("by") or None, form.raw(_CHALLENGE)
    name = saving.text("save") or f"{by} against {form.text('opponent')}"
    with kept_in(saving):
        secret = saving.on("secret")
        done = visit.run(Start(rule="duel", name=name, by=by, secret=secret, inputs=inputs), posted)
        return visit.go_on(done, "/builders/duel", name=done.subject)
    return _challenge(builder, visit, saving)


@campaign_router.post("/builders/duel/step")
def next_step(visit: Visiting, posted: Posted, name: str) -> Response:
    builder, form = (
        BuilderContext("duel", visit.request, visit),
        Form.sent(_STEP, posted, name="step"),
    )

    with kept_in(form):
        fields = form.raw(fields_of(NextStep)) | dice_in(form, posted)
        times = limits.ROLLS_A_SERIES if ":to-the-end" in posted else 1
        work = Work.of(fields, project=name, times=times, version=posted.get("version"))
        done = visit.run(work, posted)
        if isinstance(done, Series) and done.more_to_say:
            return _under_way(builder, visit, stopped=done.stop.words)
        return visit.go("/builders/duel", name=name)
    return _under_way(builder, visit, form, to_the_end=":to-the-end" in posted)
