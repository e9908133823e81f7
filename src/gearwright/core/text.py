"""Reading and writing a user's file, and decoding its text."""

import os
import re
from pathlib import Path

from gearwright.core.errors import BadInput
from gearwright.core.wording import plain, quoted

ENCODINGS = ["utf_8", "utf_16"]
# In a short file the library takes a lone "à" for Cyrillic, and a Russian name for accents. Only
# Cyrillic has whole words of these bytes, but for a few of two letters.
_WORD = re.compile(rb"(?<![A-Za-z\xc0-\xff])[\xc0-\xff]{2,}+(?![A-Za-z])")
_PLAIN_ASCII = re.compile(rb"[ -~\t\r\n]*")
_ODD_SPACES = re.compile("[\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]")


def read_bytes(path: str | os.PathLike[str], most: int, what: str) -> bytes:
    """Up to one byte more than `most`, which is enough to tell that a file is too large."""
    try:
        with Path(path).open("rb") as file:
            return file.read(most + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise BadInput(f"Cannot read {what} {plain(str(path))}: {reason}.") from None


def replace_file(file: Path, content: bytes) -> None:
    """Write all of `content` or, if that fails, leave the file as it was."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(dir=file.parent, prefix=".draft-") as folder:
        with Path(folder, "new").open("wb") as draft:
            draft.write(content)
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).replace(file)


def plain_spaces(text: str) -> str:
    """Text that was copied from a page has spaces that look usual, and that TOML refuses."""
    return _ODD_SPACES.sub(" ", text)


def decoded(content: bytes, what: str, encoding: str | None = None) -> str:
    if encoding:
        try:
            return content.decode(encoding).removeprefix("\ufeff")
        except UnicodeError:
            reason = f"{what} is not in the encoding {quoted(encoding)}."
        except (LookupError, ValueError):
            reason = f"There is no encoding {quoted(encoding)}."
        raise BadInput(f"{reason} Name its own, like cp1250 or shift_jis.", "encoding")
    # UTF-16 can be all ASCII bytes too, but then some of them are control codes.
    if _PLAIN_ASCII.fullmatch(content):
        return content.decode()
    from charset_normalizer import from_bytes

    longest = max((len(word[0]) for word in _WORD.finditer(content)), default=0)
    encodings = ENCODINGS + ["cp1252"] * (longest < 3) + ["cp1251"] * (longest > 0)
    found = from_bytes(content, cp_isolation=encodings, threshold=1).best()
    if found is None:
        raise BadInput(f"{what} is not text that can be read. Save it as UTF-8.")
    return str(found).removeprefix("\ufeff")
