"""The act pages: a character plays or starts any rule, or runs any command of the system."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from fastapi import APIRouter
from starlette.datastructures import ImmutableMultiDict
from starlette.responses import Response

from gearwright.campaign.bills import Bill
from gearwright.campaign.preparing import FREE_ROLL, naming_option, rule_named
from gearwright.campaign.reports import Entry
from gearwright.commands.actor import Role
from gearwright.commands.next_steps import bill_of_roll
from gearwright.commands.rolls import Play, Start, Work
from gearwright.commands.system_commands import RunSystemCommand
from gearwright.core.action import Action, SystemCommand
from gearwright.core.errors import BadInput, GearwrightError, Problem
from gearwright.core.fields import InputField, distinct, fields_of
from gearwright.core.forecast import Forecast
from gearwright.core.form_layout import START, WITHIN, FormLayout
from gearwright.core.inputs import Raw
from gearwright.core.record import PROJECT
from gearwright.core.result import Result
from gearwright.core.rule import Documented, Rule
from gearwright.core.terms import Terms
from gearwright.core.wording import listed
from gearwright.engine import DiceRule, LongWork
from gearwright.engine.dice_rule import checked_deadline
from gearwright.engine.spending import Purse
from gearwright.hosting.worker_pool import in_worker
from gearwright.lab.questions import odds_or_result
from gearwright.publish.blocks import Block, Line
from gearwright.publish.layout import blocks
from gearwright.web.access import Visit, Visiting, open_to
from gearwright.web.form_sections import Arranged, arranged
from gearwright.web.forms import Form, Posted, deadline_field, optional
from gearwright.web.layouts import layout_of
from gearwright.web.roll_forms import (
    NOTE,
    SECRET,
    SECRET_NOTE,
    attempt,
    character_field,
    dice_fields,
    dice_in,
    kept_in,
    waits_for,
)
from gearwright.web.usual_inputs import layout_for

campaign_router = APIRouter(dependencies=[open_to(Play.role)])

_NAME = InputField(START, "What the board and the log will call it.", own_label="Name")
_NAME_OR_NONE = replace(_NAME, help="For the board and the log, if not the design's.")
_PURPOSE = replace(
    NOTE, own_label="What it should do", help="In your own words, for the game master to judge."
)


@campaign_router.get("/act")
def choose_act(visit: Visiting) -> Response:
    system = visit.view.system
    rules = [*system.rules, rule_named(system, FREE_ROLL)]
    starting = [rule for rule in rules if system.action(rule).starts]
    return visit.page(
        "acts.html",
        starting=starting,
        rolls=[rule for rule in rules if issubclass(rule, DiceRule) and rule not in starting],
        sums=[rule for rule in rules if not issubclass(rule, DiceRule) and rule not in starting],
        commands=[
            command for command in system.commands if _role(visit, command) <= visit.actor.role
        ],
    )


@dataclass
class Act:
    """One rule's or command's form: its own `inputs`, and the `terms` on which it is done."""

    kind: type[Documented]
    form: Form
    layout: FormLayout
    inputs: tuple[InputField, ...]
    terms: tuple[InputField, ...]
    # Whether it was sent to start a project.
    starting: bool = False

    @property
    def rolls(self) -> bool:
        return issubclass(self.kind, DiceRule)

    @property
    def starts(self) -> bool:
        return START in self.form

    def fields(self) -> Raw:
        """The fields of the command that this form runs."""
        own: Raw = {name: self.form.text(name) for name in ("note", "secret_note")}
        own |= {"secret": self.form.on("secret"), **self.form.raw(self.terms)}
        return own | {"by": self.form.text("by") or None, "inputs": self.form.raw(self.inputs)}


def _may_be_logged(visit: Visit, kind: type[Documented]) -> bool:
    if issubclass(kind, Rule):
        return (
            issubclass(kind, DiceRule) or visit.view.system.action(kind).settle is not Action.settle
        )
    return issubclass(kind, SystemCommand) and kind.writes


def _has_actor(kind: type[Documented]) -> bool:
    return issubclass(kind, Rule) or any("by" in example for example in kind.examples)


def _act(visit: Visit, kind: type[Documented], data: ImmutableMultiDict[str, Any]) -> Act:
    by = character_field(visit, "by", "Whose sheet supplies the numbers.")
    remarks = [NOTE, *([SECRET_NOTE, SECRET] if visit.is_game_master else [])]
    own = [replace(one, own_label="Character") for one in by]
    own += remarks if _may_be_logged(visit, kind) else []
    inputs, system = fields_of(kind), visit.view.system
    terms: tuple[InputField, ...] = ()
    actor = data.get("by", by[0].choices[0]) if by else data.get("by")
    if issubclass(kind, Rule):
        action = system.action(kind)
        # The form has one Name, whichever button is pressed.
        options = [field for field in fields_of(action) if field.name != naming_option(action)]
        inputs = distinct(options, optional(inputs))
        layout = layout_for(visit, kind, inputs, actor or None)
        if action.starts:
            judged = visit.must_ask and not action.only_in_steps
            own = [_PURPOSE if one is NOTE and judged else one for one in own]
            own.append(_NAME_OR_NONE if layout.named_after else _NAME)
        own += dice_fields(visit) if issubclass(kind, DiceRule) else ()
        own += [deadline_field(kind)] if issubclass(kind, LongWork) else []
        terms = _terms(visit, starts=action.starts) if issubclass(kind, DiceRule) else ()
    else:
        layout = layout_of(system, kind) or FormLayout(kind, tuple(one.name for one in inputs))
        actor = actor if _has_actor(kind) else data.get("by")
    form = Form.sent((*own, *inputs, *terms), data, layout, view=visit.view, name="act")
    form.values = {**form.values, "by": str(actor or "")}
    form.actor = visit.character or str(actor or "")
    if visit.request.method == "GET":
        form.choose_usual()
    starting = ":start" in data or (START in form and ":by-hand" in data)
    return Act(kind, form, layout, inputs, terms, starting)


def _terms(visit: Visit, *, starts: bool) -> tuple[InputField, ...]:
    offered = {"roll_cost": starts, "show_payment": visit.is_game_master}
    return tuple(field for field in fields_of(Terms) if offered.get(field.name, True))


def _arranged(visit: Visit, act: Act) -> Arranged:
    form, layout, asks = act.form, act.layout, visit.must_ask and act.rolls
    several = "by" in form and form["by"].choices[1:]
    before = ["by"] if _has_actor(act.kind) and (several or not form.text("by")) else []
    after = ["secret", *(["note"] if asks and act.starts else [])]
    return arranged(form, layout, before=before, after=after, asking=act.inputs if asks else ())


def shown_odds(
    rule: Rule, within: float | None, *, public: bool, purse: Purse | None = None
) -> list[Block]:
    """A rule's odds, or the answer of one without dice."""
    report = odds_or_result(rule, within)
    if purse and isinstance(report, Forecast):
        report = purse.noted(rule, report)
    return list(blocks(rule.public(report) if public and isinstance(report, Result) else report))


@dataclass(frozen=True)
class Preview:
    """What would come of a form as it stands, or else what it still lacks."""

    blocks: Sequence[Block] = ()
    lacking: Sequence[str] = ()
    # The fields that are needed and still empty.
    empty: Sequence[InputField] = ()
    gives: str = "odds"

    @property
    def to_do(self) -> list[str]:
        """What is lacking, with the fields that are only empty in one sentence."""
        bare = {f"{field.label} is missing.": field.label for field in self.empty}
        labels = [bare[text] for text in self.lacking if text in bare]
        rest = [text for text in self.lacking if text not in bare]
        return [f"Fill in {listed(labels)}.", *rest] if labels else rest

    @property
    def gist(self) -> str:
        if self.empty:
            return f"For the {self.gives}, fill in {listed(field.label for field in self.empty)}."
        lines = [one for one in self.blocks if isinstance(one, Line) and one.tone == "strong"]
        return next(iter([*(line.text for line in lines), *self.lacking]), "")


def _preview(visit: Visit, act: Act) -> Preview:
    given = {"by": act.form.actor or None, **act.form.raw(act.inputs)}
    try:
        if issubclass(act.kind, Rule):
            rule, within = visit.view.rule(act.kind.command, **given), act.form.number(WITHIN)
            purse = visit.view.purse(act.kind.command, Terms(**act.form.raw(act.terms)), **given)
            return Preview(
                in_worker(shown_odds, rule, within, public=not visit.is_game_master, purse=purse)
            )
        if issubclass(act.kind, SystemCommand) and not act.kind.writes:
            return Preview(list(blocks(visit.view.command(act.kind.command, **given))))
    except GearwrightError as error:
        form = replace(act.form, error=error)
        marked = [field for field in (None, *form.fields) if form.problems(field)]
        empty = [f for f in marked if f and not (form.raw([f]) or act.form.offers_nothing(f))]
        only_empty = isinstance(error, BadInput) and len(empty) == len(marked)
        lacking = [text for f in marked for text in form.problems(f)]
        return Preview((), lacking, empty * only_empty, "odds" if act.rolls else "answer")
    return Preview()


def _bill(visit: Visit, act: Act) -> Bill | None:
    """What is paid on pressing the form's first button."""
    with suppress(GearwrightError):
        if act.terms:
            command = _proposed(act).model_copy(update={"by": act.form.actor or None})
            return bill_of_roll(visit.view.call, command)
    return None


def _proposed(act: Act) -> Play | Start:
    fields = {"rule": act.kind.command, **act.fields()}
    return Start(name=act.form.text(START) or "this", **fields) if act.starts else Play(**fields)


def _page(visit: Visit, act: Act, entry: Entry | None = None) -> Response:
    sheet = None
    with suppress(BadInput):
        sheet = visit.view.show(act.form.actor or "", kind="character")
    preview = Preview(list(blocks(entry))) if entry else _preview(visit, act)
    # What a player leaves out, the game master fills in.
    act.form.needed = () if visit.must_ask else {field.name for field in preview.empty}
    context = {
        "act": act,
        "arranged": _arranged(visit, act),
        "preview": preview,
        "waits_for": issubclass(act.kind, Rule) and waits_for(visit, lambda: _proposed(act)),
        "bill": _bill(visit, act),
        "sheet": sheet,
    }
    return visit.page("act.html", act.form.status, **context)


def _done(visit: Visit, act: Act, entry: Entry | None) -> Response:
    if entry is None or entry.event is None:
        return _page(visit, act, entry)
    if entry.kind == "request":
        return visit.go()
    if entry.kind == "start":
        return visit.go_to(visit.view.show(entry.subject or "", kind="project"))
    return visit.go(f"/log/{entry.event}")


@campaign_router.get("/act/rule/{name}")
def rule_form(visit: Visiting, name: str) -> Response:
    rule = rule_named(visit.view.system, name)
    return _page(visit, _act(visit, rule, visit.request.query_params))


@campaign_router.post("/act/rule/{name}")
def play_rule(visit: Visiting, name: str, posted: Posted) -> Response:
    rule = rule_named(visit.view.system, name)
    act = _act(visit, rule, posted)
    if act.starting:
        with kept_in(act.form):
            return _start(visit, act, posted)
        return _page(visit, act)

    def command() -> Play:
        fields = act.fields() | dice_in(act.form, posted)
        if act.form.text("within"):
            raise BadInput("`within` only asks about the odds. Empty it to roll.", "within")
        option = naming_option(visit.view.system.action(rule))
        if option and (called := act.form.text("start")):
            fields["inputs"][option], act.form.aliases = called, {option: "start"}
        return Play(rule=name, **fields)

    return _done(visit, act, attempt(visit, act.form, posted, command))


def _start(visit: Visit, act: Act, posted: Posted) -> Response:
    """Start a project. Typed dice, or a seed, are its first roll: both happen, or neither."""
    dice = dice_in(act.form, posted)
    start = Start(rule=act.kind.command, name=_project_name(visit, act), **act.fields())
    within = checked_deadline(act.form.number("within"))

    def begin() -> None:
        started = visit.view.run(start)
        given = [name for name, value in dice.items() if value is not None]
        if started.kind == "request":
            if given:
                said = (
                    "This waits as a request. Send it without dice, and roll once it is approved."
                )
                raise BadInput(Problem(said, name) for name in given)
        elif given or posted.get(":start") == "roll":
            visit.view.run(Work(project=started.subject or start.name, **dice))

    last = visit.view.once(visit.accept(posted), begin)[-1]
    if within is not None and last.kind != "request":
        return visit.go("/show", kind="project", name=last.subject, within=f"{within:g}")
    return _done(visit, act, last)


def _project_name(visit: Visit, act: Act) -> str:
    if called := act.form.text(START):
        return called
    for name in filter(None, map(act.form.text, act.layout.named_after)):
        return visit.view.world.draft().free_name(PROJECT, name)
    in_sight = START if START in act.layout.first else next(iter(act.layout.named_after), START)
    raise BadInput("Give the project a name.", in_sight)


def _role(visit: Visit, command: type[SystemCommand]) -> Role:
    return RunSystemCommand.of(name=command.command).access(visit.view.system)[0]


def _command(visit: Visit, name: str) -> type[SystemCommand]:
    command = visit.view.system.command(name)
    visit.actor.require(_role(visit, command))
    return command


@campaign_router.get("/act/command/{name}")
def command_form(visit: Visiting, name: str) -> Response:
    return _page(visit, _act(visit, _command(visit, name), visit.request.query_params))


@campaign_router.post("/act/command/{name}")
def run_command(visit: Visiting, name: str, posted: Posted) -> Response:
    act = _act(visit, _command(visit, name), posted)
    entry = attempt(visit, act.form, posted, lambda: RunSystemCommand(name=name, **act.fields()))
    return _done(visit, act, entry)
