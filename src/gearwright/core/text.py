"""The text in a user's file."""

from gearwright.core.errors import BadInput

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decoded(content: bytes, what: str) -> str:
    from charset_normalizer import from_bytes

    found = from_bytes(content, cp_isolation=ENCODINGS, threshold=1).best()
    if found is None:
        raise BadInput(f"{what} is not text that can be read. Save it as UTF-8.")
    return str(found).removeprefix("\ufeff")
