"""A posted form that notes which fields were read, so that none is ignored without a word."""

import hashlib
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import Depends, Request
from starlette.datastructures import FormData, UploadFile

from gearwright.core.errors import BadInput, Problem
from gearwright.core.wording import quoted

MOST_FIELDS = 5_000
_MOST_NAMED = 20


class Submitted(FormData):
    """A name that starts with a colon is a button's or the page's own, and nobody types in it."""

    def __init__(self, posted: FormData) -> None:
        super().__init__(posted.multi_items())
        self.read: set[str] = set()
        # Faults in how it was filled in, such as half of a table's row.
        self.faults: list[Problem] = []

    def __getitem__(self, name: str) -> UploadFile | str:
        self.read.add(name)
        return super().__getitem__(name)

    def __contains__(self, name: Any) -> bool:
        self.read.add(name)
        return super().__contains__(name)

    def getlist(self, name: Any) -> list[UploadFile | str]:
        self.read.add(name)
        return super().getlist(name)

    def refuse_unread(self) -> None:
        """Call it once the command is made, and before it runs."""
        unread = dict.fromkeys(
            name
            for name, value in self.multi_items()
            if (value.strip() if isinstance(value, str) else value.filename)
            and not (name in self.read or name.startswith(":"))
        )
        said = "{} is filled in, but is not used here. Empty it, and send the form again."
        faults = [*self.faults, *(Problem(said.format(quoted(name)), name) for name in unread)]
        if faults:
            raise BadInput(list(dict.fromkeys(faults))[:_MOST_NAMED])


def fingerprint(text: str) -> str:
    """Goes into a form, to tell later whether what the page showed has changed."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


async def _posted(request: Request) -> AsyncIterator[Submitted]:
    async with request.form(max_files=4, max_fields=MOST_FIELDS) as posted:
        yield Submitted(posted)


# List it after the access dependency, so that a stranger's body is never read.
Posted = Annotated[Submitted, Depends(_posted)]
