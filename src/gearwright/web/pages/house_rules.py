"""A campaign's house rules: rulings as choices, and the whole of them as a file."""

from collections.abc import Mapping

from fastapi import APIRouter
from starlette.datastructures import FormData, UploadFile
from starlette.responses import Response

from gearwright.commands.settings import UseHouseRules
from gearwright.core import limits
from gearwright.core.errors import BadInput, Stale
from gearwright.core.fields import InputField
from gearwright.core.house_rules import HouseRules
from gearwright.core.names import pick
from gearwright.core.text import decoded
from gearwright.lab.handout import Handout, handout
from gearwright.lab.starter import starter
from gearwright.systems import load
from gearwright.web import calculator_form
from gearwright.web.access import Visit, Visiting, open_to
from gearwright.web.adopting import Proposal, changed_by
from gearwright.web.downloads import download
from gearwright.web.forms import Form, Posted
from gearwright.web.roll_forms import kept_in
from gearwright.web.submitted import fingerprint

router = APIRouter()
campaign_router = APIRouter(dependencies=[open_to(UseHouseRules.role)])

_FILE = calculator_form.HOUSE_RULES
_IN_FORCE = "That changes nothing: those rules are in force already."
_TOML = "application/toml"


@router.get("/house-rules/{system}.toml")
def starter_file(system: str) -> Response:
    game = load(system).game
    return download(starter(game, game.rulebook()).encode(), f"{game.name}.toml", _TOML)


@campaign_router.get("/house-rules.toml")
def own_file(visit: Visiting) -> Response:
    return download(_text(visit).encode(), f"{visit.slug}.toml", _TOML)


def _text(visit: Visit) -> str:
    return starter(visit.view.system.game, visit.view.rulebook)


def _edition(visit: Visit) -> str:
    return fingerprint(_text(visit))


def _fields(visit: Visit) -> tuple[InputField, ...]:
    return (*calculator_form.ruling_fields(visit.view.system.game), InputField(_FILE))


def _page(
    visit: Visit, form: Form | None = None, checked: Handout | None = None, edition: str = ""
) -> Response:
    game, book = visit.view.system.game, visit.view.rulebook
    in_force = calculator_form.as_typed({calculator_form.RULING: book.rulings, _FILE: _text(visit)})
    form = form or Form(_fields(visit), in_force, "settings")
    context = {"form": form, "checked": checked, "now": handout(game, book), "game": game}
    return visit.page(
        "tools/house_rules.html", form.status, edition=edition or _edition(visit), **context
    )


@campaign_router.get("/house-rules")
def settings(visit: Visiting) -> Response:
    return _page(visit)


def _adopt(visit: Visit, posted: FormData, house: HouseRules | None) -> Response:
    edition = posted.get("edition")

    def use() -> None:
        if edition != _edition(visit):
            raise Stale(
                "The house rules changed after this page was drawn, so nothing was saved. "
                "Look at what is in force, and send it again if you still mean to."
            )
        game = visit.view.system.game
        if starter(game, game.rulebook(house_rules=house)) == _text(visit):
            raise BadInput(_IN_FORCE)
        visit.view.use_house_rules(house)

    visit.view.once(visit.accept(posted), use)
    return visit.go("/house-rules", saved="yes")


@campaign_router.post("/house-rules/published")
def drop_all(visit: Visiting, posted: Posted) -> Response:
    return _adopt(visit, posted, None)


@campaign_router.post("/house-rules/adopt")
def adopt_from_lab(visit: Visiting, posted: Posted) -> Response:
    """Lay what the lab proposed over the rules in force."""
    form = Form.sent(calculator_form.ruling_fields(visit.view.system.game), posted)
    files = tuple(map(str, posted.getlist(":file")))
    proposal = Proposal("", rulings=calculator_form.rulings_in(form), files=files)

    def use() -> None:
        if not changed_by(visit.view, proposal):
            raise BadInput(_IN_FORCE)
        visit.view.use_house_rules(proposal.over(visit.view.rulebook.house_rules))

    visit.view.once(visit.accept(posted), use)
    return visit.go("/house-rules", saved="yes")


@campaign_router.post("/house-rules")
def save(visit: Visiting, posted: Posted) -> Response:
    form, game = Form.sent(_fields(visit), posted, name="settings"), visit.view.system.game
    edition = str(posted.get("edition", ""))
    with kept_in(form):
        with calculator_form.blamed(_FILE):
            house = _file(visit, form, posted)
            in_file = game.rulebook(house_rules=house).rulings
        house = HouseRules(rulings=_picked(visit, form, in_file)).over(house)
        checked = handout(game, game.rulebook(house_rules=house))
        if "use" in posted:
            return _adopt(visit, posted, house)
        return _page(visit, form, checked, edition)
    return _page(visit, form, edition="" if isinstance(form.error, Stale) else edition)


def _file(visit: Visit, form: Form, posted: FormData) -> HouseRules:
    """The house rules in the upload, or else in the box."""
    upload, text = posted.get("upload"), form.text(_FILE)
    if isinstance(upload, UploadFile) and upload.filename:
        if text not in ("", _text(visit).strip()):
            raise BadInput(
                "You changed this text, and chose a file too. "
                "To use the file, empty the box and choose it again."
            )
        content = upload.file.read(limits.HOUSE_RULES_BYTES + 1)
        if len(content) > limits.HOUSE_RULES_BYTES:
            return HouseRules.parse(content)
        text = decoded(content, "The house-rule file")
        form.values = {**form.values, _FILE: text}
    if not text.strip():
        form.values = {**form.values, _FILE: _text(visit)}
        raise BadInput(
            "The file was empty, so nothing was saved. "
            "To drop every house rule, press “Back to the published rules”."
        )
    return HouseRules.parse(text.encode())


def _picked(visit: Visit, form: Form, in_file: Mapping[str, str]) -> dict[str, str]:
    """The readings that were changed among the choices. The file decides the others."""
    picked = {}
    for ruling in visit.view.system.game.rulings:
        field, now = (
            f"{calculator_form.RULING}.{ruling.name}",
            visit.view.rulebook.rulings[ruling.name],
        )
        reading = pick(form.text(field) or ruling.default, ruling.readings, "reading", field)
        if reading == now or field not in form.values:
            continue
        if in_file[ruling.name] not in (now, reading):
            said = (
                f"You chose {reading}, but the file says {in_file[ruling.name]}. Make them agree."
            )
            raise BadInput(said, field)
        picked[ruling.name] = reading
    return picked
