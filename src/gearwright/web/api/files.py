"""Routes that take or give a file, or the messages of a post."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from gearwright.commands.actor import Role
from gearwright.publish import formats
from gearwright.web.access import Visiting, open_to
from gearwright.web.api import answers
from gearwright.web.api.answers import gives
from gearwright.web.api.commands import CAMPAIGN, Reading
from gearwright.web.pages import files, home, posts
from gearwright.web.worker_pool import in_worker

router = APIRouter(prefix=CAMPAIGN)
Format = Literal["bbcode", "markdown", "discord"]
_GAME_MASTER = [open_to(Role.GAME_MASTER)]
_FILE = {"required": True, "content": {"application/octet-stream": {}}}


class Paste(answers.Answer):
    """Only Discord can need more than one message."""

    messages: list[str]


class Imported(answers.Answer):
    verdict: str
    rows: list[dict[str, Any]]


@router.get("/post", **gives(Paste))
def post(visit: Visiting, turn: str | None = None, format: Format = "bbcode") -> Any:
    """A turn's results and sheets as players know them, ready to paste."""
    return {"messages": in_worker(formats.messages, visit.view.post(turn=turn), format)}


@router.get("/copy", **gives(Paste))
def copy(
    visit: Visiting,
    event: int | None = None,
    name: str = "",
    kind: str = "",
    format: Format = "bbcode",
) -> Any:
    """One event, or one thing with its forecast, as players know it, ready to paste."""
    return {"messages": in_worker(formats.messages, posts.public(visit, event, name, kind), format)}


@router.post(
    "/tables/{kind}",
    dependencies=_GAME_MASTER,
    openapi_extra={"requestBody": _FILE},
    **gives(Imported),
)
async def import_table(
    visit: Visiting,
    request: Request,
    kind: str,
    preview: bool = False,
    update: bool = False,
    secret: bool = False,
    skip: Annotated[list[str] | None, Query(description="A column to leave out.")] = None,
    sheet: str | None = None,
) -> Any:
    """Enter every row of a CSV or xlsx file, which is the body, or else none."""
    report = await run_in_threadpool(
        visit.view.import_table,
        kind,
        await request.body(),
        preview=preview,
        update=update,
        secret=secret,
        skip=skip or (),
        sheet=sheet,
    )
    return report.to_json()


@router.get("/export", **gives(dict[str, Any]))
def export(visit: Reading) -> Response:
    """The whole campaign for the game master, and the players' view of it for anyone else."""
    return home.exported(visit)


for _path, _name, _type, _download in (
    ("/tables/{kind}.csv", "export_table", "text/csv", files.table),
    ("/log.csv", "export_log", "text/csv", files.log),
    ("/pages.zip", "publish", "application/zip", files.published),
):
    router.get(_path, name=_name, dependencies=_GAME_MASTER, **answers.sends(_type))(_download)
