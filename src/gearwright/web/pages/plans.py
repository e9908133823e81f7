"""From the tally to its rolls: paste, correct the matches, see the bill, roll all."""

from collections.abc import Iterator
from contextlib import suppress

from fastapi import APIRouter
from starlette.datastructures import FormData
from starlette.responses import Response

from gearwright.commands.plans import PreviewPlan, Resolve
from gearwright.commands.shared import WithDice
from gearwright.core.errors import BadInput, GearwrightError, Problem
from gearwright.core.fields import InputField, fields_of
from gearwright.core.inputs import Raw
from gearwright.core.record import CHARACTER
from gearwright.core.rule import Rule
from gearwright.engine import DiceRule
from gearwright.engine.roll import Roll
from gearwright.votes.picks import Pick
from gearwright.votes.plans import Plan, PlanLine
from gearwright.web import calculator_form
from gearwright.web.access import Visit, Visiting, open_to
from gearwright.web.forms import Form, Posted, whole_number
from gearwright.web.roll_forms import DICE, dice_in, kept_in

campaign_router = APIRouter(dependencies=[open_to(Resolve.role)])

# Every line has menus of its own.
MOST_LINES = 300
_STORY = "story"
_TEXT = InputField("plan")
_AGAIN = next(field for field in fields_of(Resolve) if field.name == "again")
_TOP = InputField("top", "Only for a tally in which several options win each task.", "number")
_WINNERS = InputField("winners")
_PASTED = (_TEXT, _TOP, _WINNERS)


def _value(pick: Pick) -> str:
    return f"{pick.kind}:{pick.name}"


def _in_question(plan: Plan) -> list[PlanLine]:
    """The lines that get menus: not a tally's losers, its voters or its own lines."""
    return [line for line in plan.lines if not line.aside]


def _fields(plan: Plan) -> Iterator[InputField]:
    yield from (*DICE, _AGAIN)
    for line in _in_question(plan):
        yield from (InputField(f"line.{line.number}{part}") for part in ("", ".by", ".times"))


def _as_matched(plan: Plan) -> Form:
    """An unsure line starts with nothing chosen, because nothing is rolled on a guess."""
    values = {}
    for line in _in_question(plan):
        name, pick = f"line.{line.number}", line.pick
        values[name] = "" if line.doubt else _value(pick) if pick else _STORY
        if pick := pick or next(iter(line.suggestions), None):
            values |= {f"{name}.by": pick.by or "", f"{name}.times": str(pick.times)}
    return Form(tuple(_fields(plan)), values, "matches")


def _corrections(plan: Plan, form: Form) -> dict[int, Pick | None]:
    """Every line as the game master saw it, whatever it would match by now."""
    names = {line.number: f"line.{line.number}" for line in _in_question(plan)}
    if open_lines := [name for name in names.values() if not form.text(name)]:
        raise BadInput(Problem("Say what this line means.", name) for name in open_lines)
    corrections: dict[int, Pick | None] = dict.fromkeys(names)
    for line in _in_question(plan):
        number, name = line.number, names[line.number]
        if form.text(name) == _STORY:
            _refuse_details(line, form)
        else:
            kind, _, thing = form.text(name).partition(":")
            with calculator_form.blamed(f"{name}.times"):
                times = whole_number(form.text(f"{name}.times"), "Times")
            by = form.text(f"{name}.by") or None
            corrections[number] = Pick(thing, kind, by, 1 if times is None else times)
    return corrections


def _refuse_details(line: PlanLine, form: Form) -> None:
    """A line of story may keep the character and the count that it came with, but gain none."""
    came: list[PlanLine | Pick] = [line, *line.suggestions, *([line.pick] if line.pick else [])]
    usual = {
        "by": {one.by or "" for one in came},
        "times": {"1", *(str(one.times) for one in came)},
    }
    for part, texts in usual.items():
        if form.text(name := f"line.{line.number}.{part}") not in {"", *texts}:
            said = f"Line {line.number} is story. Say what it means, or empty this."
            raise BadInput(said, name)


def _page(
    visit: Visit,
    pasted: Form,
    plan: Plan | None = None,
    form: Form | None = None,
    corrected: Plan | None = None,
) -> Response:
    offered = (
        [(_value(pick), f"{pick.name} ({pick.kind})") for pick in plan.offered] if plan else []
    )
    rules: list[type[Rule]] = [*visit.view.system.rules, Roll]
    return visit.page(
        "tools/plan.html",
        max(pasted.status, form.status if form else 0),
        pasted=pasted,
        plan=plan,
        corrected=corrected or plan,
        rules=[rule.command for rule in rules if issubclass(rule, DiceRule)],
        form=form,
        offered=[(_STORY, "Story: roll nothing"), *offered],
        characters=visit.view.names(CHARACTER),
    )


def _given(pasted: Form) -> Raw:
    with calculator_form.blamed(_TOP.name):
        top = whole_number(pasted.text(_TOP.name), "The number of winners")
    winners = pasted.text(_WINNERS.name).split()
    return {"plan": pasted.text(_TEXT.name), "top": top, "winners": winners}


def _read(visit: Visit, pasted: Form) -> Plan:
    plan = visit.view.run(PreviewPlan(**_given(pasted)))
    if len(_in_question(plan)) > MOST_LINES:
        said = f"That is past the limit of {MOST_LINES} lines. Paste only the winner."
        raise BadInput(said, _TEXT.name)
    return plan


def _pasted(posted: FormData) -> Form:
    # The indent of the first line counts, so the text is not trimmed.
    text = str(posted.get(_TEXT.name, "")).replace("\r\n", "\n")
    values = {field.name: str(posted.get(field.name, "")).strip() for field in _PASTED}
    return Form(_PASTED, values | {_TEXT.name: text}, "pasted")


@campaign_router.get("/plan")
def paste(visit: Visiting) -> Response:
    return _page(visit, Form(_PASTED, name="pasted"))


@campaign_router.post("/plan")
def match(visit: Visiting, posted: Posted) -> Response:
    pasted = _pasted(posted)
    with kept_in(pasted):
        plan = _read(visit, pasted)
        return _page(visit, pasted, plan, _as_matched(plan))
    return _page(visit, pasted)


@campaign_router.post("/plan/check")
def check(visit: Visiting, posted: Posted) -> Response:
    pasted = _pasted(posted)
    plan, corrected = _read(visit, pasted), None
    form = Form.sent(tuple(_fields(plan)), posted, name="matches")
    with kept_in(form):
        asked = PreviewPlan(**_given(pasted), corrections=_corrections(plan, form))
        corrected = visit.view.run(asked)
        # The dice stay on the form for the roll, and a fault in them is best shown now.
        WithDice(**dice_in(form, posted)).source.rewind()
    return _page(visit, pasted, plan, form, corrected)


@campaign_router.post("/plan/roll")
def roll(visit: Visiting, posted: Posted) -> Response:
    pasted = _pasted(posted)
    plan, corrected = _read(visit, pasted), None
    form = Form.sent(tuple(_fields(plan)), posted, name="matches")
    with kept_in(form):
        given: Raw = _given(pasted) | {"corrections": _corrections(plan, form)}
        # This is only for the bill beside a refusal, which `Resolve` words.
        with suppress(GearwrightError):
            corrected = visit.view.run(PreviewPlan(**given))
        done = visit.run(Resolve(**given, **form.raw([_AGAIN]), **dice_in(form, posted)), posted)
        return visit.page(
            "tools/resolved.html",
            entries=done.events,
            rolls=done.rolls,
            spare=done.spare,
            title=(corrected or plan).title,
            ledger=visit.view.stock(),
        )
    return _page(visit, pasted, plan, form, corrected)
