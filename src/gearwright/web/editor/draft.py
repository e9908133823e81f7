"""What stands in the form, exactly as it was typed, whether or not it makes sense."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count

from gearwright.core.errors import BadInput
from gearwright.web.editor.parts import FILE, LONG, RULES, SINGLE, Box, Rows


@dataclass(eq=False)
class Row:
    """The file, a rule, an outcome and so on. `kind` is one of its part's `kinds`, or empty."""

    part: Rows
    kind: str = ""
    texts: dict[str, str] = field(default_factory=dict)
    lists: dict[str, list["Row"]] = field(default_factory=dict)

    def text(self, box: Box) -> str:
        return self.texts.get(box.key, "")

    def rows(self, part: Rows) -> list["Row"]:
        return self.lists.setdefault(part.key, [])

    @property
    def title(self) -> str:
        return self.texts.get("name", "").strip()

    @property
    def blank(self) -> bool:
        typed = any(text.strip() for text in self.texts.values())
        return not typed and all(row.blank for rows in self.lists.values() for row in rows)

    @property
    def fields(self) -> int:
        """The most fields that a browser sends for it."""
        inner = sum(row.fields for rows in self.lists.values() for row in rows)
        return 1 + len(self.part.boxes) + inner

    def inner(self, at: str = "") -> Iterator[tuple[str, Rows, list["Row"]]]:
        """Every list in it, at any depth, with its name in the form."""
        for part in self.part.lists:
            name = joined(at, part.key)
            yield name, part, self.rows(part)
            for n, row in enumerate(self.rows(part)):
                yield from row.inner(joined(name, n))


def joined(at: str, key: str | int) -> str:
    """A name in the form, such as rule.0.outcome.1.when."""
    return f"{at}.{key}" if at else str(key)


def posted_draft(sent: Mapping[str, str], part: Rows = FILE, at: str = "") -> Row:
    """A row is there if its own name was sent, which holds its kind."""
    kind = sent.get(at, "")
    row = Row(part, kind if kind in part.kinds else next(iter(part.adders)))
    row.texts = {box.key: sent.get(joined(at, box.key), "") for box in part.boxes}
    for inner in part.lists:
        for n in count():
            if (name := joined(joined(at, inner.key), n)) not in sent:
                break
            row.rows(inner).append(posted_draft(sent, inner, name))
    return row


def rearrange(draft: Row, verb: str, name: str, kind: str = "") -> str:
    """Add to the list `name`, or move or remove the row `name`. Gives the id to focus."""
    lists = {at: (part, rows) for at, part, rows in draft.inner()}
    if verb == "add" and name in lists and kind in lists[name][0].adders:
        part, rows = lists[name]
        above = part.tested and bool(rows) and not rows[-1].texts.get("when", "").strip()
        place = len(rows) - (above and not rows[-1].blank)
        rows.insert(place, _new(part, kind))
        return f"e-{name}.{place}.{part.boxes[0].key}"
    at, _, number = name.rpartition(".")
    rows = lists[at][1] if at in lists else []
    if verb == "add" or number not in map(str, range(len(rows))):
        raise BadInput("That row is no longer in the form.")
    row = rows.pop(place := int(number))
    if verb == "remove":
        return f"add-{at}"
    place = max(0, min(len(rows), place + (1 if verb == "down" else -1)))
    rows.insert(place, row)
    # At either end the button that was pressed is disabled.
    return f"{'down' if place == 0 else 'up' if row is rows[-1] else verb}-{at}.{place}"


def _new(part: Rows, kind: str) -> Row:
    row = Row(part, kind)
    if part is RULES and kind in (LONG, SINGLE):
        for inner in (one for one in part.lists if one.key in ("values", "outcome")):
            row.rows(inner).extend(Row(inner) for _ in range(1 + inner.tested))
    return row
