"""Effects as changes: the difference between two copies of a thing, and applying it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

from gearwright.campaign.events import Change

Document: TypeAlias = dict[str, Any]
ABSENT: Any = object()


def differences(
    thing: str, before: Any, after: Any, path: tuple[str, ...] = ()
) -> Iterator[Change]:
    if isinstance(before, dict) and isinstance(after, dict):
        for name in {**before, **after}:
            pair = before.get(name, ABSENT), after.get(name, ABSENT)
            yield from differences(thing, *pair, (*path, name))
    elif before != after or type(before) is not type(after):
        yield change(thing, path, before, after)


def change(thing: str, path: Iterable[str], before: Any, after: Any) -> Change:
    made = Change(thing=thing, path=list(path))
    if before is not ABSENT:
        made["before"] = before
    if after is not ABSENT:
        made["after"] = after
    return made


def reversed_change(done: Change) -> Change:
    return change(
        done["thing"], done["path"], done.get("after", ABSENT), done.get("before", ABSENT)
    )


def value_at(document: Any, path: Iterable[str]) -> Any:
    for name in path:
        document = document.get(name, ABSENT) if isinstance(document, dict) else ABSENT
    return document


def with_value(document: Any, path: list[str], value: Any) -> Any:
    """A copy of `document` with one value set, or removed if it is `ABSENT`."""
    if not path:
        return value
    table = dict(document) if isinstance(document, dict) else {}
    table[path[0]] = with_value(table.get(path[0], ABSENT), path[1:], value)
    return {name: inner for name, inner in table.items() if inner is not ABSENT}


def applied(document: Any, changes: Iterable[Change]) -> Any:
    for one in changes:
        document = with_value(document, one["path"], one.get("after", ABSENT))
    return document


def by_thing(changes: Iterable[Change]) -> dict[str, list[Change]]:
    grouped = defaultdict(list)
    for one in changes:
        grouped[one["thing"]].append(one)
    return grouped


def overlap(one: Change, other: Change) -> bool:
    shared = all(a == b for a, b in zip(one["path"], other["path"], strict=False))
    return one["thing"] == other["thing"] and shared
