"""A campaign's house rules: rulings as choices, and the whole of them as a file."""

import hashlib

from fastapi import APIRouter
from starlette.datastructures import FormData, UploadFile
from starlette.responses import Response

from gearwright.commands.settings import UseHouseRules
from gearwright.core import limits
from gearwright.core.errors import BadInput, Stale
from gearwright.core.fields import InputField
from gearwright.core.house_rules import HouseRules
from gearwright.core.text import decoded
from gearwright.lab.handout import Handout, handout
from gearwright.lab.starter import starter
from gearwright.systems import load
from gearwright.web import calculator_form
from gearwright.web.access import Visit, Visiting, open_to
from gearwright.web.forms import Form, Posted

router = APIRouter()
campaign_router = APIRouter(dependencies=[open_to(UseHouseRules.role)])

_FILE = (InputField(calculator_form.HOUSE_RULES),)
_TOML = "application/toml"


@router.get("/house-rules/{system}.toml")
def starter_file(system: str) -> Response:
    game = load(system).game
    return calculator_form.download(
        starter(game, game.rulebook()).encode(), f"{game.name}.toml", _TOML
    )


@campaign_router.get("/house-rules.toml")
def own_file(visit: Visiting) -> Response:
    return calculator_form.download(_text(visit).encode(), f"{visit.slug}.toml", _TOML)


def _text(visit: Visit) -> str:
    return starter(visit.view.system.game, visit.view.rulebook)


def _edition(visit: Visit) -> str:
    return hashlib.sha256(_text(visit).encode()).hexdigest()[:16]


def _page(
    visit: Visit,
    rulings: Form | None = None,
    file: Form | None = None,
    checked: Handout | None = None,
    edition: str = "",
) -> Response:
    game, book = visit.view.system.game, visit.view.rulebook
    chosen = calculator_form.as_typed({calculator_form.RULING: book.rulings})
    rulings = rulings or Form(calculator_form.ruling_fields(game), chosen, "rulings")
    file = file or Form(_FILE, {calculator_form.HOUSE_RULES: _text(visit)}, "file")
    context = {"rulings": rulings, "file": file, "checked": checked, "now": handout(game, book)}
    status, edition = max(rulings.status, file.status), edition or _edition(visit)
    return visit.page("tools/house_rules.html", status, game=game, edition=edition, **context)


@campaign_router.get("/house-rules")
def settings(visit: Visiting) -> Response:
    return _page(visit)


def _adopt(visit: Visit, posted: FormData, house: HouseRules | None) -> Response:
    def use() -> None:
        if posted.get("edition") != _edition(visit):
            raise Stale(
                "The house rules changed after this page was drawn, so nothing was saved. "
                "Look at what is in force, and send it again if you still mean to."
            )
        game = visit.view.system.game
        if starter(game, game.rulebook(house_rules=house)) == _text(visit):
            raise BadInput("That changes nothing: those rules are in force already.")
        visit.view.use_house_rules(house)

    visit.view.once(visit.request_id(posted), use)
    return visit.go("/house-rules", saved="yes")


@campaign_router.post("/house-rules/rulings")
def choose(visit: Visiting, posted: Posted) -> Response:
    form = Form.sent(calculator_form.ruling_fields(visit.view.system.game), posted, name="rulings")
    tables = (visit.view.rulebook.house_rules or HouseRules()).tables
    with calculator_form.beside(form):
        house = HouseRules(rulings=calculator_form.rulings_in(form), tables=tables)
        return _adopt(visit, posted, None if "published" in posted else house)
    return _page(visit, rulings=form)


@campaign_router.post("/house-rules/file")
def use_file(visit: Visiting, posted: Posted) -> Response:
    form, game = Form.sent(_FILE, posted, name="file"), visit.view.system.game
    upload = posted.get("upload")
    with calculator_form.beside(form):
        with calculator_form.blamed(calculator_form.HOUSE_RULES):
            if isinstance(upload, UploadFile) and upload.filename:
                content = upload.file.read(limits.HOUSE_RULES_BYTES + 1)
                if len(content) <= limits.HOUSE_RULES_BYTES:
                    form.values = {
                        calculator_form.HOUSE_RULES: decoded(content, "The house-rule file")
                    }
                house: HouseRules | None = HouseRules.parse(content)
            else:
                house = calculator_form.house_rules_in(form)
            checked = handout(game, game.rulebook(house_rules=house))
        if "use" in posted:
            return _adopt(visit, posted, house)
        return _page(visit, file=form, checked=checked, edition=str(posted.get("edition", "")))
    edition = "" if isinstance(form.error, Stale) else str(posted.get("edition", ""))
    return _page(visit, file=form, edition=edition)
