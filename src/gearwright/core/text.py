"""The text in a user's file."""

import os
from pathlib import Path

from gearwright.core.errors import BadInput
from gearwright.core.wording import plain

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_bytes(path: str | os.PathLike[str], most: int, what: str) -> bytes:
    """Up to one byte more than `most`, which is enough to tell that a file is too large."""
    try:
        with Path(path).open("rb") as file:
            return file.read(most + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise BadInput(f"Cannot read {what} {plain(str(path))}: {reason}.") from None


def decoded(content: bytes, what: str) -> str:
    from charset_normalizer import from_bytes

    found = from_bytes(content, cp_isolation=ENCODINGS, threshold=1).best()
    if found is None:
        raise BadInput(f"{what} is not text that can be read. Save it as UTF-8.")
    return str(found).removeprefix("\ufeff")
