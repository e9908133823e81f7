"""/resolve: the tally is pasted into a form, shown with its bill, and rolled by a button.

An option cannot hold lines, and a button cannot hold a plan, so a plan that was shown is kept in
memory until it is rolled.
"""

import re
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gearwright.bot import messages
from gearwright.bot.messages import Button, Message, Reply
from gearwright.bot.visit import Asker, Visit, Workshop, request_id
from gearwright.commands.plans import PreviewPlan, Resolve
from gearwright.core.errors import BadInput, Stale
from gearwright.core.names import key
from gearwright.core.wording import counted, quoted
from gearwright.publish import layout
from gearwright.votes.plans import Plan

COMMAND = "resolve"
SUMMARY = "Paste a tally or a plan, see its matches and its bill, and roll it."
FORM = "plan:paste"
# The form's boxes: each one's label, its help, and whether it has several lines.
BOXES = (
    ("The tally, or the winning plan", "As the forum or the vote counter gives it.", True),
    ("Number of winners", "Only for a tally in which several options win each task.", False),
    ("Corrections", "One on each line, like 5=Boiler x2 or 6=story.", True),
)
_BUTTON = re.compile(r"plan:(\w+):([0-9]{1,4})")
_MOST_KEPT, _MOST_RIVALS = 100, 20


def is_own(custom_id: str) -> bool:
    return custom_id == FORM or bool(_BUTTON.fullmatch(custom_id))


def answer(workshop: Workshop, asker: Asker, custom_id: str, typed: Sequence[str] = ()) -> Reply:
    """To the form, or to a button. Its number is the line that wins, or 0 to roll."""
    with workshop.visited(asker) as visit:
        visit.view.call.actor.require(Resolve.role)
        if not (pressed := _BUTTON.fullmatch(custom_id)):
            return _shown(workshop, visit, _asked(*[*typed, "", "", ""][: len(BOXES)]))
        kept = workshop.plans.get((visit.channel.key, pressed[1]))
        if kept is None:
            raise Stale("That plan is no longer kept, so nothing was done. Use /resolve again.")
        asked, plan = kept
        if winner := int(pressed[2]):
            chosen = asked.model_copy(update={"winners": (*asked.winners, winner)})
            return replace(_shown(workshop, visit, chosen), spent=True)
        done = visit.view.run(Resolve(plan=plan), request_id(visit.channel, f"plan-{pressed[1]}"))
        after = "Next: /post, then /turn and /ballot."
        said = f"{counted(done.rolls, 'roll')} made" if done.rolls else "The story is kept"
        said = f"{said}. {after}"
        (summary, *more) = messages.said(said, *done.spare)
        hidden = (messages.of_entry(entry) for entry in done.events if entry.secret)
        return Reply((summary, *more, *hidden), logged=Message(said), spent=True)


def _asked(text: str, top: str, lines: str) -> PreviewPlan:
    corrections: dict[int, str | None] = {}
    for line in filter(str.strip, lines.splitlines()):
        if not (found := re.fullmatch(r" *([0-9]{1,9}) *[=:] *(\S.*)", line)):
            raise BadInput(f"Write the correction {quoted(line)} like 5=Boiler or 5=story.")
        if int(found[1]) in corrections:
            raise BadInput(f"Line {found[1]} is corrected twice. Keep one.")
        corrections[int(found[1])] = None if key(found[2]) == "story" else found[2]
    return PreviewPlan.of(plan=text, top=top.strip() or None, corrections=corrections)


def _shown(workshop: Workshop, visit: Visit, asked: PreviewPlan) -> Reply:
    plan, name = visit.view.run(asked), secrets.token_hex(8)
    workshop.plans[visit.channel.key, name] = asked, plan
    for oldest in list(workshop.plans)[:-_MOST_KEPT]:
        workshop.plans.pop(oldest, None)
    *others, last = messages.fitted(layout.blocks(plan))
    buttons = tuple(_buttons(plan, name))
    hint = () if buttons else messages.said("Use /resolve again, and fill in its corrections.")
    return Reply((*others, replace(last, buttons=buttons), *hint))


def _buttons(plan: Plan, name: str) -> Iterator[Button]:
    if plan.unsure:
        rivals = [line for line in plan.lines if line.rival][:_MOST_RIVALS]
        yield from (Button(f"{n.text} wins", f"plan:{name}:{n.number}", "primary") for n in rivals)
    elif not plan.is_empty and plan.bill.payable:
        yield Button("Roll all" if plan.rolls else "Keep the story", f"plan:{name}:0", "success")
