"""Responses that a browser saves as a file."""

from fastapi import Response

from gearwright.publish.tabular import as_csv


def download(content: bytes, name: str, media_type: str) -> Response:
    saved = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=saved, media_type=media_type)


def csv_download(report: object, name: str) -> Response:
    # Without the mark, Excel takes the file for a Windows code page.
    return download(as_csv(report).encode("utf-8-sig"), name, "text/csv")
