"""What a change of a campaign's system file does to its sheets and open projects."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from gearwright.core.draft import Draft
from gearwright.core.errors import BadInput, GearwrightError
from gearwright.core.fields import InputField
from gearwright.core.names import key, match
from gearwright.core.record import CHARACTER, PROJECT, Thing
from gearwright.core.wording import listed, plain
from gearwright.engine.project import WorkProject
from gearwright.systems.files.entries import allowed, value_of
from gearwright.systems.files.sheet import Sheet, entries_in


class Effect(NamedTuple):
    text: str
    # Whether a character or a project cannot be played until the game master sees to it.
    stops_play: bool = False


def carry_over(before: Draft, after: Draft) -> list[Effect]:
    """Fit the things in `after` to its system. No value is removed or overwritten."""
    effects: list[Effect] = []
    world = after.world
    for thing in (*world.every(CHARACTER), *world.retired(CHARACTER)):
        found = list(_sheet(before, after, thing))
        effects += [] if thing.retired else found
    for thing in (*world.every(PROJECT), *world.retired(PROJECT)):
        found = [] if thing.record.outcome else list(_project(after, thing))
        effects += [] if thing.retired else found
    return effects


def _sheet(before: Draft, after: Draft, thing: Thing[Sheet]) -> Iterator[Effect]:
    old, new, stats = entries_in(before), entries_in(after), dict(thing.record.stats)
    for name, value in thing.record.read_by(old).items():
        if not match(name, new):
            yield Effect(f"{thing.name} keeps {old[name].label} {value}, but no rule reads it now.")
    held = thing.record.read_by(new)
    for name, entry in new.items():
        if name in held:
            try:
                value_of(entry, held[name])
            except BadInput:
                text = f"{thing.name} has {entry.label} {held[name]}, which must now be"
                yield Effect(f"{text} {allowed(entry)}. Change it before they roll.", True)
        elif entry.default is None:
            yield Effect(f"{thing.name} has no {entry.label}. Set it before they roll.", True)
        else:
            stats[name] = entry.default
            yield Effect(f"{thing.name} gains {entry.label} {entry.default}.")
    if stats != thing.record.stats:
        after.update(thing, stats=stats)


def _project(after: Draft, thing: Thing[WorkProject]) -> Iterator[Effect]:
    was = thing.record
    try:
        now = was.brought_up_to_date(thing, after)
        now.action(after).resumed(replace(after, by=after.peek(thing.owner)), now, {}).require()
    except GearwrightError as refusal:
        yield Effect(f"{thing.name} is kept, but cannot go on. {plain(refusal.in_words)}", True)
        return
    if now != was:
        after.put(replace(thing, record=now))
    if now.target != was.target:
        yield Effect(
            f"{thing.name} keeps its progress of {was.progress:,}, and needs {now.target:,} in "
            f"all, not {was.target:,}."
        )
    if now.target_known and not was.target_known:
        yield Effect(f"Players learn the target of {thing.name}.")
    if gained := _in_words({n: v for n, v in now.inputs.items() if n not in was.inputs}):
        yield Effect(f"{thing.name} gains {gained}.")
    read = {key(name) for name in now.action(after).rule.entries}  # type: ignore[attr-defined]
    unread = {n: v for n, v in was.inputs.items() if key(InputField(n).short_name) not in read}
    if unread:
        yield Effect(f"{thing.name} keeps {_in_words(unread)}, which its rule does not read now.")


def _in_words(inputs: dict[str, Any]) -> str:
    return listed(f"{InputField(name).label} {value}" for name, value in inputs.items())
