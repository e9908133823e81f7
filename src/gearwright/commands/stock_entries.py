"""Amounts and terms among the values that `add` and `set` are given."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from gearwright.campaign.pricing import PRICED, check_names, priced
from gearwright.campaign.stock import STOCK
from gearwright.core.amounts import read_amount
from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput
from gearwright.core.inputs import Raw
from gearwright.core.names import key, match
from gearwright.core.record import CHARACTER, Record, Thing
from gearwright.core.terms import Terms, summed
from gearwright.core.wording import plain

_MONEY = re.compile(
    r"(gold|silver|copper|platinum)( (coins?|pieces?|crowns?))?|money|cash|coins?|funds|gp|sp|cp"
    r"|crowns|credits|dollars|ducats|florins|guilders|thalers|shillings|nuyen|treasury|purse"
)


def split_terms(kind: str, values: Mapping[str, Any], held: Mapping[str, str]) -> tuple[Raw, Raw]:
    """The record's own values, and the terms. `held` are its entries, which come first."""
    terms = {
        name: value
        for name, value in values.items()
        if kind in PRICED and Terms.field_named(name.rstrip("+- "))
        if not match(name.rstrip("+- "), held)
    }
    return {name: value for name, value in values.items() if name not in terms}, terms


def stepped(values: Mapping[str, Any], now: Mapping[str, str]) -> tuple[Raw, dict[str, Decimal]]:
    """Values with each `+=` and `-=` worked out, and those steps by their entry's name."""
    worked, steps = {}, {}
    for given, value in values.items():
        name, text = given.strip(), str(value).strip()
        if name.endswith(("+", "-")):
            name, text = name[:-1].strip(), f"{name[-1]}={text}"
        if name in worked:
            raise BadInput(f"{plain(name)} is given twice. Keep one.", name)
        if step := re.fullmatch(r"([-+])\s*=(.*)", text):
            try:
                steps[key(name)] = read_amount(step[2]) * (-1 if step[1] == "-" else 1)
                value = read_amount(now.get(match(name, now) or "") or 0) + steps[key(name)]
            except ValueError as fault:
                raise BadInput(f"{plain(name)}: {fault}.", name) from None
        elif text.startswith("+") and key(name) == "amount":
            raise BadInput(
                f"The amount {plain(text)} could mean two things. Write += before the number to "
                "add it, or leave out the sign to make it that.",
                name,
            )
        worked[name] = value
    return worked, steps


def enter_terms(draft: Draft, thing: Thing[Any], entries: Mapping[str, Any]) -> None:
    if not entries:
        return
    terms = thing.terms.entered(stepped(entries, thing.terms.entries())[0])
    if not (draft.system.takes_terms(thing.record.kind) or terms.is_empty):
        raise BadInput(
            "No roll of this system crafts a design, so it would never be paid for. Put the cost "
            "on a saved action."
        )
    added = {
        table: {n: a for n, a in summed(getattr(terms, table)).items() if n not in before}
        for table in ("cost", "roll_cost", "yields")
        for before in [getattr(thing.terms, table)]
    }
    needs = tuple(name for name in terms.needs if name not in thing.terms.needs)
    public = None if thing.id in draft.created else thing
    check_names(draft, terms.but(**added, needs=needs), public)
    priced(draft, thing, terms)


def looks_like_money(name: str, value: Any) -> bool:
    return bool(_MONEY.fullmatch(key(name)) and re.search(r"\d", str(value)))


def ask_about_money(
    draft: Draft, values: Mapping[str, Any], sheet: type[Record], old: Record | None = None
) -> None:
    """Refuse a number that would become a skill called gold, unless it was typed as skill.gold."""
    if sheet.kind != CHARACTER:
        return
    held = {key(name.rpartition(".")[2]) for name in (old.entries(draft) if old else ())}
    held |= {key(field.name) for field in sheet.fields(draft) if field.kind != "table"}
    for name, value in values.items():
        if looks_like_money(name, value) and key(name) not in held:
            raise BadInput(
                f"Is {plain(name)} money? Then it is a {STOCK}, and not part of the sheet: add it "
                f"as one, with its owner. If it really is a skill, write skill.{plain(name)}.",
                name,
            )
