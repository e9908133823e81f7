"""Amounts of money and materials: exact decimals, read as people type them."""

import math
import re
import unicodedata
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from gearwright.core.wording import quoted

MOST = 10**12
_WRITTEN = re.compile(r"([^\d.,+-]*)([+-]?)\s*([\d.,' ]*\d)\s*([^\d]*)")
# As a spreadsheet shows a number in a narrow column.
_SCIENTIFIC = re.compile(r"[+-]?[0-9]([.,][0-9]{1,15})?[eE][+-][0-9]{2}")
# Only endings that are sure to be plural: Brass, Gas and Lens are not.
_PLURAL = re.compile(r"(?:ion|oin|own|[dkmtwy]|[aeou]r)s$")
_FORMS = (
    re.compile(r"(\d*)(?:[.,](\d{1,2})|\.(\d\d)0{2,})?"),
    re.compile(r"([1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d{1,2}))?"),
    re.compile(r"([1-9]\d{0,2}(?:[ ']\d{3})+)(?:[.,](\d{1,2}))?"),
    re.compile(r"([1-9]\d{0,2}(?:\.\d{3})+),(\d{1,2})"),
)


def read_amount(given: Any) -> Decimal:
    """ "1,200" is 1200 and "12,5" is 12.5. Raises `ValueError` with the cause if it is unclear."""
    if isinstance(given, float) and math.isfinite(given):
        # A spreadsheet's sum is seldom exact.
        given = Decimal(f"{given:.15g}")
    elif isinstance(given, str) and _SCIENTIFIC.fullmatch(given.strip()):
        given = Decimal(given.replace(",", "."))
    if isinstance(given, Decimal) and given.is_finite() and abs(given.adjusted()) < 30:
        if given * 100 % 1:
            raise ValueError(f"{given:f} has more than two decimal places. Round it")
        given = f"{given:.2f}"
    text = unicodedata.normalize("NFKC", str(given)[:60]).replace("\N{MINUS SIGN}", "-").strip()
    written = _WRITTEN.fullmatch(text)
    if written is None:
        raise ValueError(f"{quoted(given)} is not an amount. Write one like 1200 or 12.5")
    before, sign, digits, after = written.groups()
    if unit := (before + after).strip():
        raise ValueError(
            f"{quoted(given)} has {quoted(unit)} beside its number. Give the number alone, in the "
            "stock's own unit"
        )
    found = next(filter(None, (form.fullmatch(digits) for form in _FORMS)), None)
    if found is None:
        raise ValueError(
            f"{quoted(given)} is unclear: an amount has at most two decimal places. Write "
            "thousands like 1200 or 1,200"
        )
    whole, *places = found.groups()
    cents = int(re.sub(r"\D", "", whole) + "".join(filter(None, places)).ljust(2, "0"))
    if cents > MOST * 100:
        raise ValueError(f"{quoted(given)} is past the limit of {MOST:,} for an amount")
    return from_hundredths(-cents if sign == "-" else cents)


def _not_negative(amount: Decimal) -> Decimal:
    if amount < 0:
        raise ValueError(f"must be 0 or more, not {written(amount)}")
    return amount


SignedAmount = Annotated[Decimal, BeforeValidator(read_amount)]
Amount = Annotated[SignedAmount, AfterValidator(_not_negative)]


def hundredths(amount: Decimal) -> int:
    return int(amount * 100)


def from_hundredths(count: int) -> Decimal:
    return Decimal(count) / 100


def written(amount: Decimal) -> str:
    """Like 1,200 or 12.5."""
    return f"{amount:,.2f}".rstrip("0").rstrip(".")


def so_much(amount: Decimal, name: str) -> str:
    """Like "20 Gold", "2 Actions" or "1 Action"."""
    return f"{written(amount)} {name[:-1] if amount == 1 and _PLURAL.search(name) else name}"


def signed(step: Decimal) -> str:
    """Like +15 or −2.5."""
    return ("\N{MINUS SIGN}" if step < 0 else "+") + written(abs(step))


def as_number(amount: Decimal) -> int | float:
    """For JSON. Within the limit, the float prints as the same digits."""
    return float(amount) if amount % 1 else int(amount)
