"""A commented house-rule file to start from."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from gearwright.core.errors import BadInput
from gearwright.core.house_rules import FORMAT
from gearwright.core.rulebook import Game, Rulebook
from gearwright.lab.handout import plain_tables

# A longer row gets a line for each column, so that one number can be found and changed.
_LONGEST_ROW = 200


def starter(game: Game[Any], book: Rulebook[Any]) -> str:
    """Every ruling and table, commented out unless `book` changes it from the published rules."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(_lines(game, book))).rstrip() + "\n"


def _lines(game: Game[Any], book: Rulebook[Any]) -> Iterator[str]:
    yield f"# House rules: {game.title}."
    yield "# To change a line, take away its '# ' and edit it. To extend a table, add a line to it."
    yield from (f"format = {FORMAT}", f'system = "{game.name}"', "", "[rulings]")
    for ruling in game.rulings:
        yield from ("", f"## {ruling.question}")
        yield from (f'##   "{reading}": {words}' for reading, words in ruling.readings.items())
        yield _setting(ruling.name, book.rulings[ruling.name], ruling.default)
    if game.in_words:
        raise BadInput("A system file has no rulings or house rules. Change the file itself.")
    tables, usual = plain_tables(book), plain_tables(game.rulebook())
    yield from ("", "[tables]")
    # TOML wants a table's own values before the tables inside it.
    for name in sorted(tables, key=lambda name: isinstance(tables[name], dict)):
        yield from ("", *_about(book.tables, name))
        if not isinstance(tables[name], dict):
            yield _setting(name, tables[name], usual.get(name))
            continue
        yield f"[tables.{name}]"
        for entry, value in tables[name].items():
            yield from _about(getattr(book.tables, name), entry)
            published = usual.get(name, {}).get(entry)
            if not isinstance(value, dict) or len(_toml(value)) <= _LONGEST_ROW:
                yield _setting(entry, value, published)
                continue
            yield ""
            row = dict(getattr(book.tables, name)).get(entry)
            for column, cell in value.items():
                yield from _about(row, column)
                yield _setting(column, cell, (published or {}).get(column), f"{_key(entry)}.")
            yield ""


def _about(table: object, name: str) -> list[str]:
    field = type(table).model_fields.get(name) if isinstance(table, BaseModel) else None
    return [f"## {field.description}"] if field and field.description else []


def _setting(name: str, value: Any, published: Any, row: str = "") -> str:
    return f"{'# ' if value == published else ''}{row}{_key(name)} = {_toml(value)}"


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _toml(name)


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        pairs = [f"{_key(name)} = {_toml(one)}" for name, one in value.items() if one is not None]
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False)
