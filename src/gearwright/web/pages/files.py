"""A campaign's files: spreadsheets in and out, the log, and the published pages."""

import base64
import binascii
import io
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from fastapi import APIRouter
from starlette.datastructures import FormData, UploadFile
from starlette.responses import Response

from gearwright.commands.files import ImportTable
from gearwright.core.errors import BadInput
from gearwright.core.fields import InputField, fields_of
from gearwright.core.names import pick
from gearwright.core.record import CHARACTER
from gearwright.spreadsheets.cells import MOST_BYTES
from gearwright.spreadsheets.costs import COSTS_ONLY, table_kinds
from gearwright.spreadsheets.tables import Imported
from gearwright.web.access import Visit, Visiting, open_to
from gearwright.web.downloads import csv_download, download
from gearwright.web.forms import Form, Posted
from gearwright.web.roll_forms import kept_in
from gearwright.web.submitted import fingerprint

campaign_router = APIRouter()

_CSV = "text/csv"
# A form's parser takes no field of more than a megabyte.
_PIECE = 2**19
_FLAGS = [f for f in fields_of(ImportTable) if not f.positional and f.name != "preview"]
_OPTIONS = (InputField("kind"), *_FLAGS, InputField("filename"))


def _agreed(form: Form) -> str:
    """Only what was previewed is imported: with other options, it is previewed again."""
    return fingerprint(repr(form.raw()))


def _page(
    visit: Visit, form: Form, content: bytes = b"", report: Imported | None = None
) -> Response:
    """The file travels back inside the page, so that nobody has to choose it twice."""
    kept = base64.urlsafe_b64encode(content if len(content) <= MOST_BYTES else b"").decode()
    pieces = [kept[start : start + _PIECE] for start in range(0, len(kept), _PIECE)]
    kinds = sorted(
        table_kinds(visit.view.system), key=lambda k: (k != CHARACTER, k in COSTS_ONLY, k)
    )
    context: dict[str, object] = {"form": form, "pieces": pieces, "report": report, "kinds": kinds}
    context |= {"agreed": _agreed(form), "costs_only": COSTS_ONLY}
    return visit.page("tools/files.html", form.status, **context)


@campaign_router.get("/files", dependencies=[open_to(ImportTable.role)])
def files(visit: Visiting) -> Response:
    return _page(visit, Form(_OPTIONS, name="table"))


def _kept(posted: FormData) -> bytes:
    try:
        return base64.urlsafe_b64decode("".join(map(str, posted.getlist("kept"))))
    except (binascii.Error, ValueError):
        raise BadInput("The file did not arrive whole. Choose it again.") from None


@campaign_router.post("/files", dependencies=[open_to(ImportTable.role)])
def upload(visit: Visiting, posted: Posted) -> Response:
    form, chosen = Form.sent(_OPTIONS, posted, name="table"), posted.get("upload")
    content, report = b"", None
    with kept_in(form):
        fresh = isinstance(chosen, UploadFile) and chosen.filename
        if isinstance(chosen, UploadFile) and chosen.filename:
            content = chosen.file.read(MOST_BYTES + 1)
            form.values = {**form.values, "filename": chosen.filename}
        elif not (content := _kept(posted)):
            raise BadInput("Choose a CSV or xlsx file first.")
        fields = {"kind": "", **form.raw(_OPTIONS[:-1]), "file": content}
        if not fresh and posted.get("import") == _agreed(form):
            done, empty = visit.run(ImportTable(**fields), posted), Form(_OPTIONS, name="table")
            return _page(visit, empty, report=done) if done else visit.go("/things")
        report = visit.view.run(ImportTable(**fields, preview=True))
    return _page(visit, form, content, report)


@campaign_router.get("/tables/{kind}.csv")
def table(visit: Visiting, kind: str) -> Response:
    """The characters, or the things of another kind, as a CSV file."""
    kind = pick(kind, table_kinds(visit.view.system), "kind", "kind")
    content = visit.view.export_table(kind)
    return download(content, f"{visit.slug}-{kind}.csv", _CSV)


@campaign_router.get("/log.csv")
def log(visit: Visiting) -> Response:
    """The whole log as a CSV file."""
    return csv_download(visit.view.log(), f"{visit.slug}-log.csv")


@campaign_router.get("/pages.zip")
def published(visit: Visiting) -> Response:
    """The players' view as static pages, in a zip file."""
    packed = io.BytesIO()
    with (
        TemporaryDirectory() as folder,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as zipped,
    ):
        for path in sorted(visit.view.publish(Path(folder, "pages")).parent.glob("[!.]*")):
            # A plain ZipInfo has no time of day, which would be no business of players.
            zipped.writestr(zipfile.ZipInfo(path.name), path.read_bytes(), zipfile.ZIP_DEFLATED)
    return download(packed.getvalue(), f"{visit.slug}-pages.zip", "application/zip")
