"""The act pages: a character plays or starts any rule, or runs any command of the system."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from fastapi import APIRouter
from starlette.datastructures import ImmutableMultiDict
from starlette.responses import Response

from gearwright.campaign.preparing import FREE_ROLL, naming_option, rule_named
from gearwright.campaign.reports import Entry
from gearwright.commands.actor import Role
from gearwright.commands.authority import needs_of
from gearwright.commands.rolls import Play, RunSystemCommand, Start, Work
from gearwright.core.action import Action, Command
from gearwright.core.errors import BadInput, GearwrightError
from gearwright.core.fields import InputField, distinct, fields_of
from gearwright.core.inputs import Raw
from gearwright.core.marks import Authority
from gearwright.core.result import Result
from gearwright.core.rule import Documented, Rule
from gearwright.engine import DiceRule, LongWork
from gearwright.engine.dice_rule import checked_deadline
from gearwright.hosting.worker_pool import in_worker
from gearwright.lab.questions import odds_or_result
from gearwright.publish.blocks import Block
from gearwright.publish.layout import blocks
from gearwright.web.access import Visit, Visiting, open_to
from gearwright.web.forms import Form, Posted, optional
from gearwright.web.roll_forms import (
    NOTE,
    SECRET,
    SECRET_NOTE,
    attempt,
    character_field,
    dice_fields,
    dice_in,
    kept_in,
)
from gearwright.web.usual_inputs import usual_inputs

campaign_router = APIRouter(dependencies=[open_to(Play.role)])

_START = InputField("start", "What the project is called.")
_WITHIN = InputField("within", "A deadline, for the odds.", "number", least=0)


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
    """One rule's or command's form. Its `inputs` are those `shown`, and the rest folded away."""

    kind: type[Documented]
    form: Form
    inputs: tuple[InputField, ...]
    shown: tuple[InputField, ...]
    # Whether it was sent with "Start the project".
    starting: bool = False

    @property
    def rolls(self) -> bool:
        return issubclass(self.kind, DiceRule)

    def fields(self) -> Raw:
        """The fields of the command that this form runs."""
        own: Raw = {name: self.form.text(name) for name in ("note", "secret_note")}
        own["secret"] = self.form.on("secret")
        return own | {"by": self.form.text("by") or None, "inputs": self.form.raw(self.inputs)}


def _may_be_logged(visit: Visit, kind: type[Documented]) -> bool:
    if issubclass(kind, Rule):
        return (
            issubclass(kind, DiceRule) or visit.view.system.action(kind).settle is not Action.settle
        )
    return issubclass(kind, Command) and kind.writes


def _act(visit: Visit, kind: type[Documented], data: ImmutableMultiDict[str, Any]) -> Act:
    by = character_field(visit, "by", "Whose sheet supplies the numbers.")
    remarks = [NOTE, *([SECRET_NOTE, SECRET] if visit.is_game_master else [])]
    own = [*by, *(remarks if _may_be_logged(visit, kind) else [])]
    inputs = shown = fields_of(kind)
    actor = data.get("by", by[0].choices[0]) if by else data.get("by")
    if issubclass(kind, Rule):
        action = visit.view.system.action(kind)
        # The form has one Name, whichever button is pressed.
        options = [field for field in fields_of(action) if field.name != naming_option(action)]
        inputs = distinct(options, optional(inputs))
        shown = tuple(usual_inputs(visit, kind, inputs, actor or None))
        if visit.must_ask and issubclass(kind, DiceRule):
            shown = tuple(one for one in shown if one.authority is not Authority.GAME_MASTER)
        own += [_START] if action.starts else []
        own += dice_fields(visit) if issubclass(kind, DiceRule) else ()
        own += [_WITHIN] if issubclass(kind, LongWork) else []
    elif not any("by" in example for example in kind.examples):
        actor = data.get("by")
    form = Form.sent((*own, *inputs), data, view=visit.view, name="act")
    form.values = {**form.values, "by": str(actor or "")}
    form.actor = visit.character or str(actor or "")
    return Act(kind, form, inputs, shown, ":start" in data)


def shown_odds(rule: Rule, within: float | None, *, public: bool) -> list[Block]:
    """A rule's odds, or the answer of one without dice."""
    report = odds_or_result(rule, within)
    return list(blocks(rule.public(report) if public and isinstance(report, Result) else report))


def _preview(visit: Visit, act: Act) -> tuple[list[Block], list[str]]:
    """What would come of the form as it stands, or else what it still lacks."""
    given = {"by": visit.character or act.form.text("by") or None, **act.form.raw(act.inputs)}
    try:
        if issubclass(act.kind, Rule):
            rule = visit.view.rule(act.kind.command, **given)
            return in_worker(
                shown_odds, rule, act.form.number("within"), public=not visit.is_game_master
            ), []
        if issubclass(act.kind, Command) and not act.kind.writes:
            return list(blocks(visit.view.command(act.kind.command, **given))), []
    except GearwrightError as error:
        form = replace(act.form, error=error)
        return [], [text for field in (None, *form.fields) for text in form.problems(field)]
    return [], []


def _waits_for(visit: Visit, act: Act) -> str:
    """Who would have to answer, if a player sent the form as it stands."""
    if visit.is_game_master or not issubclass(act.kind, Rule):
        return ""
    with suppress(GearwrightError):
        fields = {"rule": act.kind.command, **act.fields()}
        name = act.form.text("start") or "this"
        command = Start(name=name, **fields) if "start" in act.form else Play(**fields)
        if not command.only_asks(visit.view.call):
            return needs_of(visit.view.call, command).waits_for(trusted=visit.actor.trusted)
    return ""


def _page(visit: Visit, act: Act, entry: Entry | None = None) -> Response:
    preview, lacking = (list(blocks(entry)), []) if entry else _preview(visit, act)
    sheet = None
    with suppress(BadInput):
        sheet = visit.view.show(visit.character or act.form.text("by"), kind="character")
    context = {
        "act": act,
        "preview": preview,
        "lacking": lacking,
        "waits_for": _waits_for(visit, act),
        "sheet": sheet,
    }
    return visit.page("act.html", act.form.status, **context)


def _done(visit: Visit, act: Act, entry: Entry | None) -> Response:
    if entry is None or entry.event is None:
        return _page(visit, act, entry)
    if entry.kind == "request":
        return visit.go()
    if entry.kind == "start":
        return visit.go("/show", kind="project", name=entry.subject)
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
    called, dice = act.form.text("start") or act.form.text("item"), dice_in(act.form, posted)
    if not called:
        raise BadInput("Give the project a name.", "start")
    start = Start(rule=act.kind.command, name=called, **act.fields())
    within = checked_deadline(act.form.number("within"))

    def begin() -> None:
        started = visit.view.run(start)
        if given := [name for name, value in dice.items() if value is not None]:
            if started.kind == "request":
                said = "This waits as a request. Empty this, and roll once it is approved."
                raise BadInput(said, given[0])
            visit.view.run(Work(project=start.name, **dice))

    last = visit.view.once(visit.accept(posted), begin)[-1]
    if within is not None and last.kind != "request":
        return visit.go("/show", kind="project", name=last.subject, within=f"{within:g}")
    return _done(visit, act, last)


def _role(visit: Visit, command: type[Command]) -> Role:
    return RunSystemCommand.of(name=command.command).access(visit.view.system)[0]


def _command(visit: Visit, name: str) -> type[Command]:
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
