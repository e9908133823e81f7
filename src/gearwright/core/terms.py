"""What something costs, needs and yields. The names in it are looked up when it is paid."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from gearwright.core.amounts import Amount, as_number, so_much
from gearwright.core.errors import BadInput, Problem
from gearwright.core.inputs import Inputs, Raw
from gearwright.core.lists import joined, split_list
from gearwright.core.marks import Authority, Flag, about
from gearwright.core.names import Name, key, match
from gearwright.core.wording import listed

MOST_NAMES = 50
TABLES = ("cost", "roll_cost", "yields")
Amounts = Annotated[dict[Name, Amount], Field(max_length=MOST_NAMES)]


def _names(given: Any) -> Any:
    if isinstance(given, str):
        return split_list(given)
    return list(given) if isinstance(given, Mapping) else given


class Costs(Inputs):
    cost: Annotated[
        Amounts, about("Paid once, whatever the result, like Gold=20."), Authority.CHOICE
    ] = Field(default_factory=dict)
    roll_cost: Annotated[
        Amounts, about("Paid before each roll of a project."), Authority.CHOICE
    ] = Field(default_factory=dict)


class Terms(Costs):
    """A player may send any of these: `commands/authority.py` judges them by whose stock it is."""

    yields: Annotated[
        Amounts,
        about("What a stock gains if the work succeeds, like Gold=50."),
        Flag("--yields"),
        Authority.CHOICE,
    ] = Field(default_factory=dict)
    needs: Annotated[
        tuple[Name, ...],
        BeforeValidator(_names),
        Field(max_length=MOST_NAMES),
        about("A finished project, a known design or a held item. It is not used up."),
        Flag("--needs"),
        Authority.CHOICE,
    ] = ()
    show_payment: Annotated[
        bool, about("If it is secret, let players see the amounts move, with no name.")
    ] = False

    def faults(self) -> Iterable[str | Problem]:
        yield from super().faults()
        for table in TABLES:
            names = list(getattr(self, table))
            for twice in (name for n, name in enumerate(names) if match(name, names[:n])):
                yield Problem(f"`{table}` names {twice} twice. Keep one.", table)

    @property
    def terms(self) -> "Terms":
        """These fields alone, of a command that has others."""
        own = {name: value for name in Terms.model_fields if (value := getattr(self, name))}
        return Terms(**own) if own else NO_TERMS

    @property
    def is_empty(self) -> bool:
        return not any(getattr(self, name) for name in Terms.model_fields)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.cost, *self.roll_cost, *self.yields, *self.needs]))

    def but(self, **values: Any) -> "Terms":
        return self.terms.model_copy(update=values)

    def plus(self, other: "Terms") -> "Terms":
        """Both together: amounts of one name add up."""
        if other.is_empty:
            return self
        return self.but(
            **{table: summed(getattr(self, table), getattr(other, table)) for table in TABLES},
            needs=(*self.needs, *(name for name in other.needs if not match(name, self.needs))),
            show_payment=self.show_payment or other.show_payment,
        )

    def changed(self, other: "Terms") -> "Terms":
        """The same, but an amount in `other` replaces the one of its name."""
        kept = {
            table: {n: a for n, a in getattr(self, table).items() if not match(n, theirs)}
            for table in TABLES
            for theirs in [getattr(other, table)]
        }
        return self.but(**kept).plus(other)

    def times(self, count: int) -> "Terms":
        """For making several at once. One roll still costs what it did."""
        return self.but(
            cost={name: amount * count for name, amount in self.cost.items()},
            yields={name: amount * count for name, amount in self.yields.items()},
        )

    def renamed(self, old: str, new: str) -> "Terms":
        def now(name: str) -> str:
            return new if key(name) == key(old) else name

        tables = {t: summed(*({now(n): a} for n, a in getattr(self, t).items())) for t in TABLES}
        return self.but(**tables, needs=tuple(dict.fromkeys(map(now, self.needs))))

    def stored(self) -> Raw:
        """Needs are a table too, because the log records a change entry by entry."""
        values: Raw = {t: {n: str(a) for n, a in getattr(self, t).items()} for t in TABLES}
        values |= {"needs": dict.fromkeys(self.needs, True), "show_payment": self.show_payment}
        return {name: value for name, value in values.items() if value}

    def to_json(self) -> Raw:
        tables = {t: {n: as_number(a) for n, a in getattr(self, t).items()} for t in TABLES}
        return tables | {"needs": list(self.needs)}

    def entries(self) -> dict[str, str]:
        """As a user would type them, like `cost.Iron`."""
        entries = {f"{t}.{n}": str(a) for t in TABLES for n, a in getattr(self, t).items()}
        entries |= {"needs": joined(self.needs)} if self.needs else {}
        return entries | ({"show_payment": "yes"} if self.show_payment else {})

    def entered(self, entries: Mapping[str, Any]) -> "Terms":
        """With typed entries laid over these. An empty value, or an amount of 0, clears one."""
        values: Raw = dict(self.terms)
        for name, value in entries.items():
            field, inner = Terms.field_named(name) or name, name.partition(".")[2].strip()
            empty = value is None or (isinstance(value, str) and not value.strip())
            if field in TABLES and inner:
                table = values[field] = dict(values[field])
                table[match(inner, table) or inner] = 0 if empty else value
            elif inner:
                raise BadInput(f"{field} is a single value, so leave out what follows the dot.")
            elif empty:
                values[field] = getattr(NO_TERMS, field)
            elif field in TABLES and not isinstance(value, Mapping):
                raise BadInput(f"Say which stock it is, like {field}.Gold=20.", name)
            else:
                values[field] = value
        terms = Terms(**values)
        return terms.but(**{table: summed(getattr(terms, table)) for table in TABLES})

    def rows(self) -> list[tuple[str, str]]:
        rows = [
            ("Cost", amounts_in_words(self.cost)),
            ("Each roll", amounts_in_words(self.roll_cost)),
            ("Yields", amounts_in_words(self.yields)),
            ("Needs", listed(self.needs)),
        ]
        return [row for row in rows if row[1]]


NO_TERMS = Terms.model_construct(cost={}, roll_cost={}, yields={}, needs=(), show_payment=False)


def summed(*tables: Mapping[str, Decimal]) -> dict[str, Decimal]:
    """Amounts added up by name, without those that come to nothing."""
    total: dict[str, Decimal] = {}
    for name, amount in (entry for table in tables for entry in table.items()):
        spelled = match(name, total) or name
        total[spelled] = total.get(spelled, Decimal()) + amount
    return {name: amount for name, amount in total.items() if amount}


def amounts_in_words(amounts: Mapping[str, Decimal]) -> str:
    """Like "20 Gold and 2 Iron"."""
    return listed(so_much(amount, name) for name, amount in amounts.items())
