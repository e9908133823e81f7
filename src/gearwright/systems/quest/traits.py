"""Named traits on a sheet: permanent, for certain work, temporary, limited, hidden, or words."""

import re
from collections.abc import Set
from typing import Annotated, Any

from pydantic import SerializerFunctionWrapHandler, model_serializer

from gearwright.core import limits
from gearwright.core.errors import BadInput
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.lists import pieces
from gearwright.core.marks import about
from gearwright.core.names import Name, Note, key
from gearwright.core.wording import counted, quoted
from gearwright.systems.quest.inventing import MOST_USES
from gearwright.systems.quest.pool import SuccessOn

# What a trait's "for ..." can call each rule.
WORK = {
    "check": {"check", "checks", "test", "tests"},
    "contest": {"contest", "contests"},
    "craft": {"craft", "crafts", "crafting"},
    "practice": {"craft", "crafts", "crafting"},
    "invention": {"invention", "inventions", "inventing"},
}
_CLAUSES = re.compile(
    r"(?P<bonus>[+-]?\d{1,9})(?: d(?:ie|ice))?"
    r"|(?P<no_dice>no dice)"
    r'|["“](?P<words>[^"“”]*)["”]'
    r"|succe(?:ss|eds) on (?P<success_on>\d{1,9})\+?"
    r"|(?P<uses>\d{1,9}) uses?(?: left)?"
    r"|(?:for )?(?P<turns>\d{1,9}) turns?"
    r"|until turn (?P<until>\d{1,9})"
    r"|(?P<on_request>on request)"
    r"|(?P<hidden>hidden)"
    r"|(?:only )?for (?P<only>.+)",
    re.IGNORECASE,
)
# "+1 for crafting" is how it is said. Only a sign tells a bonus from the count of "3 uses".
_BONUS_FIRST = re.compile(r"^([+-]\d{1,9}(?: d(?:ie|ice))?+) (?=[a-z\d])", re.IGNORECASE)
# Text that was probably meant as a clause. Taken as words, it would silently do nothing.
_LIKE_A_CLAUSE = re.compile(
    r"^[+-]?\d|[+-] ?\d|\d (?:d(?:ie|ice)|uses?|turns?)\b|^succe|^hid\w*$|^secret$|^on req\w*$",
    re.IGNORECASE,
)


class Trait(Inputs):
    bonus: Annotated[int, about("Dice added, or taken if negative.", -limits.POOL, limits.POOL)] = 0
    success_on: SuccessOn = None
    only: tuple[Name, ...] = ()
    uses: Annotated[int | None, about("Uses left.", 0, MOST_USES)] = None
    until: Annotated[int | None, about("The last turn in which it counts.", 0, 10**6)] = None
    on_request: bool = False
    hidden: bool = False
    words: Note = ""

    @model_serializer(mode="wrap")
    def _stored(self, dump: SerializerFunctionWrapHandler) -> Raw:
        return {name: value for name, value in dump(self).items() if name != "words" or value}

    @property
    def has_dice(self) -> bool:
        return bool(self.bonus or self.success_on)

    @property
    def affects_rolls(self) -> bool:
        return self.has_dice or self.uses is not None

    @classmethod
    def typed(cls, text: str, turn: int) -> "Trait":
        """From clauses such as `+1, for crafting, 3 uses`: the form that `str` gives."""
        values: Raw = {}
        text = _BONUS_FIRST.sub(r"\1, ", " ".join(text.replace("−", "-").split()))
        clauses = [(clause, _CLAUSES.fullmatch(clause)) for clause in pieces(text)]
        dice = any(found and found.lastgroup in ("bonus", "success_on") for _, found in clauses)
        words = []
        for clause, found in clauses:
            if found is None and not (dice or _LIKE_A_CLAUSE.search(clause)):
                words.append(clause)
                continue
            if found is None or found.lastgroup is None:
                raise BadInput(
                    f"{quoted(clause)} is not part of a trait. Write one like "
                    "'+1, for crafting, 3 uses, 2 turns, succeeds on 4, on request, hidden'. "
                    "Words beside its dice go in quotation marks."
                )
            name: str = found.lastgroup
            value: Any = found[name]
            if name == "words":
                words.append(value)
            elif name == "only":
                values.setdefault("only", []).append(value)
                if len(values["only"]) > limits.MODIFIERS:
                    raise BadInput(
                        f"A trait is past the limit of {limits.MODIFIERS} kinds of work."
                    )
            elif name == "turns":
                values["until"] = turn + int(value) - 1
            elif name != "no_dice":
                values[name] = True if name in ("on_request", "hidden") else value
        return cls(**values, words=re.sub('["“”]', "'", ", ".join(words)))

    def rolls_left(self, turn: int) -> int | None:
        """How many more rolls it counts for, at one a turn; None if it never runs out."""
        left = [self.uses, None if self.until is None else max(0, self.until - turn + 1)]
        return min((min(n, MOST_USES) for n in left if n is not None), default=None)

    def suits(self, work: Set[str]) -> bool:
        return not self.on_request and (not self.only or any(key(w) in work for w in self.only))

    def __str__(self) -> str:
        clauses = [
            f"{self.bonus:+}" if self.has_dice else "" if self.words else "no dice",
            f"“{self.words}”" if self.words else "",
            f"succeeds on {self.success_on}" if self.success_on else "",
            *(f"for {work}" for work in self.only),
            "" if self.uses is None else counted(self.uses, "use"),
            "" if self.until is None else f"until turn {self.until}",
            "on request" if self.on_request else "",
            "hidden" if self.hidden else "",
        ]
        return ", ".join(filter(None, clauses))
