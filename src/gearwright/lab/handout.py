"""The rules in force, with the house's changes marked."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from gearwright.core.result import Section
from gearwright.core.rulebook import Game, Rulebook
from gearwright.core.wording import number, spoken

_ABSENT: Any = object()
_MOST_COLUMNS = 5


@dataclass(frozen=True)
class HouseChange:
    """`key` is its place in a house-rule file. `published` is None for something that is new."""

    key: str
    value: Any
    published: Any

    @property
    def worded(self) -> str:
        before = "new" if self.published is None else f"published: {_words(self.published)}"
        return f"{_words(self.value)} ({before})"


@dataclass(frozen=True)
class Handout:
    system: str
    title: str
    rulings: Mapping[str, str]
    tables: Mapping[str, Any]
    changes: tuple[HouseChange, ...]
    sections: tuple[Section, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "system": self.system,
            "title": self.title,
            "rulings": dict(self.rulings),
            "tables": dict(self.tables),
            "changes": [vars(change) for change in self.changes],
            "sections": [section.to_json() for section in self.sections],
        }


def plain_tables(book: Rulebook[Any]) -> dict[str, Any]:
    """A rulebook's tables as a house-rule file would hold them."""
    # Not `exclude_defaults`: taking a published requirement back to 0 or "no" is a change too.
    tables: dict[str, Any] = book.tables.model_dump(
        mode="json", exclude_unset=True, exclude_none=True
    )
    return tables


def table_changes(book: Rulebook[Any], before: Rulebook[Any]) -> list[str]:
    """A sentence for each entry of the tables that is not as it was."""
    return [
        f"{_place(change)} is "
        + ("gone." if change.value is None else f"now {_words(change.value)}.")
        for change in _changes("tables", plain_tables(book), plain_tables(before))
    ]


def handout(game: Game[Any], book: Rulebook[Any], *, keys: bool = False) -> Handout:
    """With `keys`, a ruling is listed by the name that is typed for it."""
    if game.in_words:
        return Handout(game.name, game.title, {}, {}, (), game.in_words)
    published = game.rulebook()
    tables, usual = plain_tables(book), plain_tables(published)
    changes = [
        *_changes("rulings", dict(book.rulings), dict(published.rulings)),
        *_changes("tables", tables, usual),
    ]
    about = {name: field.description or "" for name, field in game.tables.model_fields.items()}
    rulings = [
        (
            ruling.name if keys else ruling.label,
            ruling.question,
            _marked(ruling.readings[book.rulings[ruling.name]], ruling.readings[ruling.default]),
        )
        for ruling in game.rulings
    ]
    single = [name for name, value in tables.items() if not _is_table(value)]
    sections = [
        Section.of("House changes", [_in_words(game, change) for change in changes]),
        Section.of("Rulings", rulings),
        Section.of(
            "Numbers",
            [(about[n].rstrip("."), _marked(tables[n], usual.get(n, _ABSENT))) for n in single],
        ),
        *(
            _table(about[name].rstrip(".") or spoken(name), table, usual.get(name, {}))
            for name, table in tables.items()
            if name not in single
        ),
    ]
    shown = tuple(section for section in sections if section.rows)
    return Handout(game.name, game.title, book.rulings, tables, tuple(changes), shown)


def _changes(key: str, value: Any, published: Any) -> Iterator[HouseChange]:
    if isinstance(value, dict) and isinstance(published, dict):
        for name in {**published, **value}:
            yield from _changes(f"{key}.{name}", value.get(name), published.get(name))
    elif value != published:
        yield HouseChange(key, value, published)


def _place(change: HouseChange) -> str:
    """Its key in words, for readers who never see the file."""
    return " → ".join(map(spoken, change.key.removeprefix("tables.").split(".")))


def _in_words(game: Game[Any], change: HouseChange) -> tuple[str, str]:
    if not change.key.startswith("rulings."):
        return _place(change), change.worded
    ruling = game.ruling(change.key.removeprefix("rulings."))
    now, usual = ruling.brief(change.value), ruling.brief(change.published)
    return ruling.label, HouseChange(change.key, now, usual).worded


def _is_table(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(map(_is_table, value)))


def _table(title: str, table: Any, usual: Any) -> Section:
    named = isinstance(table, dict)
    rows, before = (t if isinstance(t, dict) else dict(enumerate(t)) for t in (table, usual))
    columns: list[str] = []
    if all(isinstance(row, dict) for row in rows.values()):
        columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    body = []
    for name, row in rows.items():
        if len(columns) > _MOST_COLUMNS and all(
            any(map(_is_table, r.values())) for r in rows.values()
        ):
            labels = [spoken(str(name)), *[""] * len(row)]
            body += [
                [label, spoken(column), _marked(cell, before.get(name, {}).get(column))]
                for label, (column, cell) in zip(labels, row.items(), strict=False)
            ]
            continue
        cells = [_marked(row, before.get(name, _ABSENT))]
        if 0 < len(columns) <= _MOST_COLUMNS:
            old = before.get(name, dict.fromkeys(row, _ABSENT))
            cells = [_marked(row.get(column), old.get(column)) for column in columns]
        body.append([spoken(str(name)), *cells] if named else cells)
    headers = [*([""] if named else []), *map(spoken, columns)]
    return Section.of(title, body, headers if 0 < len(columns) <= _MOST_COLUMNS else ())


def _marked(value: Any, published: Any) -> str:
    return _words(value) + ("" if value == published else " *")


def _words(value: Any) -> str:
    if isinstance(value, dict) and "text" in value:
        rest = _words({name: one for name, one in value.items() if name != "text"})
        return f"{value['text']} ({rest.replace('_', ' ')})" if rest else str(value["text"])
    if isinstance(value, dict):
        return "; ".join(
            f"{name.replace('_', ' ')}: " + (f"({_words(one)})" if _is_table(one) else _words(one))
            for name, one in value.items()
        )
    if isinstance(value, list):
        return (" | " if _is_table(value) else ", ").join(map(_words, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return number(value)
    return "" if value is None else str(value)
