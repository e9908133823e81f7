"""Names as players type them: any letter case, either spelling, and a hint for a near miss."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator, Field

from gearwright.core import limits
from gearwright.core.errors import NotFound
from gearwright.core.wording import listed, plain, quoted

_SPELLINGS = {"armour": "armor", "defence": "defense", "specialty": "speciality", "’": "'"}
# British spellings, and those of the published texts themselves.
_VARIANTS = {
    "iser": "izer",
    "isation": "ization",
    "mechanised": "mechanized",
    "mechanik": "mechanic",
    "breachload": "breechload",
    "beserk": "berserk",
}
_GAPS = re.compile(r"[\s_-]+")
_MOST_LISTED = 12


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """What two names share when they are the same name. Campaign files store it."""
    return usually_spelled(_GAPS.sub(" ", unicodedata.normalize("NFKC", name)).strip())


def usually_spelled(text: str) -> str:
    """In lower case, and with one spelling of each word that has two."""
    text = text.casefold()
    for spelling, usual in _SPELLINGS.items():
        text = text.replace(spelling, usual)
    return text


def match(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that is `name`, as it is spelled there."""
    wanted = key(name)
    return next((known for known in names if key(known) == wanted), None)


def match_loosely(name: str, names: Iterable[str]) -> str | None:
    """Like `match`, but a plural, a leading article and the gaps between words do not count.

    For a rulebook's catalogues. Names that users chose must match, because "Gun" is not "Guns".
    """
    known = list(names)
    alike = [one for one in known if stem(one) == stem(name)]
    return match(name, known) or (alike[0] if len(alike) == 1 else None)


@lru_cache(maxsize=4096)
def stem(name: str) -> str:
    """What two names share when they match loosely."""
    letters = re.sub(r"^(?:the|an?) |[ ']", "", key(name))
    for spelling, usual in _VARIANTS.items():
        letters = letters.replace(spelling, usual)
    return re.sub(r"(?<=ss)es$|(?<=[^s])s$", "", re.sub(r"ies$", "y", letters))


def nearest(name: str, names: Iterable[str]) -> list[str]:
    by_key = {key(known): known for known in names}
    wanted = key(name[: limits.NAME])
    close = difflib.get_close_matches(wanted, by_key, n=3, cutoff=0.6)
    close += [known for known in by_key if len(wanted) > 2 and wanted in known]
    return [by_key[known] for known in dict.fromkeys(close)][:3]


def unknown(name: str, names: Iterable[str], what: str, close: list[str] | None = None) -> str:
    """The message for a name that is not among `names`. `close` saves looking for the nearest."""
    known = list(names)
    message = f"There is no {what} {quoted(name)}."
    close = nearest(name, known) if close is None else close
    if close:
        message += f" Did you mean {listed(close, 'or')}?"
    if known and len(known) <= _MOST_LISTED and len(close) < len(known):
        message += f" Choose from {listed(known, 'or')}."
    elif known and not close:
        message += f" Some that exist: {', '.join(known[:_MOST_LISTED])}."
    return message


def pick(name: str, names: Iterable[str], what: str, field: str = "") -> str:
    """Like `match`, but a miss is refused with the nearest names."""
    known = list(names)
    found = name if name in known else match(name, known)
    if found is None:
        raise NotFound(unknown(name, known, what), field)
    return found


def _name(text: str) -> str:
    name = " ".join(plain(text).split())
    if not key(name):
        raise ValueError("a name needs at least one letter or digit")
    return name


def _note(text: str) -> str:
    return "\n".join(plain(line).rstrip() for line in text.strip().splitlines())


Name = Annotated[str, Field(max_length=limits.NAME), AfterValidator(_name)]
Note = Annotated[str, Field(max_length=limits.NOTE), AfterValidator(_note)]
