"""Routes that take or give a file, or the messages of a post."""

from typing import Any, Literal

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool

from gearwright.commands.files import ImportTable
from gearwright.core.fields import fields_of
from gearwright.hosting.worker_pool import in_worker
from gearwright.publish import formats
from gearwright.web.access import Visiting
from gearwright.web.api import answers
from gearwright.web.api.answers import gives
from gearwright.web.api.commands import CAMPAIGN, parameters
from gearwright.web.forms import Form
from gearwright.web.pages import files, home, posts

router = APIRouter(prefix=CAMPAIGN)
Format = Literal["bbcode", "markdown", "discord"]
_OPTIONS = [field for field in fields_of(ImportTable) if not field.positional]
_FILE = {"required": True, "content": {"application/octet-stream": {}}}
_UPLOAD = {"requestBody": _FILE, "parameters": parameters(_OPTIONS, "query")}


class Paste(answers.Answer):
    """Only Discord can need more than one message."""

    messages: list[str]


class Ballot(Paste):
    """The same as data: `lines` to tick, and `stocks` to spend."""

    lines: list[dict[str, Any]]
    stocks: list[answers.Stock]


class Imported(answers.Answer):
    verdict: str
    rows: list[dict[str, Any]]


@router.get("/post", **gives(Paste))
def post(visit: Visiting, turn: str | None = None, format: Format = "bbcode") -> Any:
    """A turn's results and sheets as players know them, ready to paste."""
    return {"messages": in_worker(formats.messages, visit.view.post(turn=turn), format)}


@router.get("/ballot", **gives(Ballot))
def ballot(visit: Visiting, format: Format = "bbcode") -> Any:
    """The next vote as players know it, ready to paste."""
    written = visit.view.ballot()
    return written.to_json() | {"messages": formats.messages(written, format)}


@router.get("/copy", **gives(Paste))
def copy(report: posts.Public, format: Format = "bbcode") -> Any:
    """One event, or one thing with its forecast, as players know it, ready to paste."""
    return {"messages": in_worker(formats.messages, report, format)}


@router.post("/tables/{kind}", openapi_extra=_UPLOAD, **gives(Imported))
async def import_table(visit: Visiting, request: Request, kind: str) -> Any:
    """Enter every row of a CSV or xlsx file, which is the body, or else none."""
    options = Form.sent(_OPTIONS, request.query_params).raw()
    command = ImportTable(kind=kind, file=await request.body(), **options)
    return (await run_in_threadpool(visit.view.run, command)).to_json()


router.get("/export", name="export", **gives(dict[str, Any]))(home.exported)
router.get("/tables/{kind}.csv", name="export_table", **answers.sends("text/csv"))(files.table)
router.get("/log.csv", name="export_log", **answers.sends("text/csv"))(files.log)
router.get("/pages.zip", name="publish", **answers.sends("application/zip"))(files.published)
