"""Shared state of the builder pages: the rules in force, and any campaign to save into."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from fastapi import APIRouter, Request
from starlette.datastructures import FormData
from starlette.responses import Response

from gearwright.campaign.reports import Card
from gearwright.commands.rolls import Play
from gearwright.core.errors import BadInput, NotFound
from gearwright.core.fields import InputField
from gearwright.core.record import CHARACTER
from gearwright.core.rule import Rule
from gearwright.core.rulebook import Rulebook
from gearwright.hosting.worker_pool import CALCULATORS, CAMPAIGNS
from gearwright.systems import load
from gearwright.web import calculator_form
from gearwright.web.access import Visit, Visiting
from gearwright.web.forms import Form
from gearwright.web.rendering import page
from gearwright.web.roll_forms import kept_in

T = TypeVar("T")
RuleT = TypeVar("RuleT", bound=Rule)


class Builder(NamedTuple):
    system: str
    title: str
    summary: str


BUILDERS = {
    "clockwork": Builder(
        "reign",
        "Clockwork designer",
        "Fit the options, and watch Complexity, cost and time add up.",
    ),
    "matrix": Builder(
        "ironkingdoms", "Cerebral matrix", "Conduit the matrices, fit the plates, and see the bill."
    ),
    "armour": Builder(
        "ironkingdoms", "Armour Class", "Dress a character, and see the AC against each weapon."
    ),
    "duel": Builder(
        "ironkingdoms", "Pistol duel", "Play it a step at a time, with the odds at every step."
    ),
}
SAVING = (
    InputField("save", required=True),
    InputField("by", names=CHARACTER),
    InputField("secret", "Keep it from the players.", "switch"),
)


@dataclass(frozen=True)
class BuilderContext:
    name: str
    request: Request
    visit: Visit | None = None

    def __post_init__(self) -> None:
        if self.visit and self.visit.view.system.name != self.listing.system:
            raise NotFound(f"That builder is for {self.listing.system}, and this campaign is not.")

    @property
    def listing(self) -> Builder:
        return BUILDERS[self.name]

    @property
    def book(self) -> Rulebook[Any]:
        return self.visit.view.rulebook if self.visit else load(self.listing.system).game.rulebook()

    @property
    def address(self) -> str:
        return self.visit.url(f"/builders/{self.name}") if self.visit else f"/builders/{self.name}"

    def form(self, *fields: InputField) -> Form:
        view = self.visit.view if self.visit else None
        return Form.sent(
            fields, self.request.query_params, name="inputs", book=self.book, view=view
        )

    def rule(self, kind: type[RuleT], /, **inputs: Any) -> RuleT:
        return kind(**inputs, rulings=self.book.rulings, house_rules=self.book.house_rules)

    def compute(self, function: Callable[..., T], *arguments: Any) -> T:
        """Work for a visitor with no link must not hold up a campaign's."""
        return (CAMPAIGNS if self.visit else CALCULATORS).run(function, *arguments)

    def cards(self, kind: str) -> tuple[Card, ...]:
        """What the campaign holds of one kind, to start from."""
        return self.visit.view.status().things.get(kind, ()) if self.visit else ()

    def page(
        self, form: Form, saving: Form | None, template: str = "", /, **context: Any
    ) -> Response:
        view = self.visit.view if self.visit else None
        saving = saving or Form(SAVING, name="saving", view=view)
        context |= {
            "builder": self,
            "form": form,
            "saving": saving,
            "query_of": calculator_form.query_of,
        }
        status, template = max(form.status, saving.status), f"tools/{template or self.name}.html"
        return page(self.request, template, status, visit=self.visit, **context)


def routers(name: str, draw: Callable[[BuilderContext], Response]) -> tuple[APIRouter, APIRouter]:
    """A builder's page by itself, and in a campaign."""
    alone, in_campaign = APIRouter(), APIRouter()

    @alone.get(f"/builders/{name}")
    def by_itself(request: Request) -> Response:
        return draw(BuilderContext(name, request))

    @in_campaign.get(f"/builders/{name}")
    def visited(visit: Visiting) -> Response:
        return draw(BuilderContext(name, visit.request, visit))

    return alone, in_campaign


def save_design(
    builder: BuilderContext,
    visit: Visit,
    posted: FormData,
    rule: str,
    inputs: Callable[[], dict[str, Any]],
    redraw: Callable[[BuilderContext, Form], Response],
) -> Response:
    """Log a rule whose action saves a design, then show the design."""
    saving = Form.sent(SAVING, posted, name="saving", view=visit.view)
    name, by, secret = saving.text("save"), saving.text("by") or None, saving.on("secret")
    with kept_in(saving):
        if not name:
            raise BadInput("Give the design a name.", "save")
        done = visit.run(
            Play(rule=rule, by=by, secret=secret, inputs=inputs() | {"save": name}), posted
        )
        # A second design of the same name is numbered.
        made = visit.made_by(done)
        return visit.go_on(done, "/show", kind="design", name=made[0].name if made else name)
    return redraw(builder, saving)
