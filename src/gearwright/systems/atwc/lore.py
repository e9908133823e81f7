"""What has been worked out about a model of device, and who has failed."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from gearwright.core.draft import Draft
from gearwright.core.record import Thing
from gearwright.systems.atwc.party import Candidate
from gearwright.systems.atwc.tech import Sheet

# By a character's id, then by task: True if they worked it out, False if they failed to.
Lore: TypeAlias = dict[str, dict[str, bool]]


def pooled(lores: Iterable[Mapping[str, Mapping[str, bool]]]) -> Lore:
    """Everything in any of them. Working a task out outweighs having failed at it."""
    lore: Lore = {}
    for one in lores:
        for character, tasks in one.items():
            own = lore.setdefault(character, {})
            own |= {task: done or own.get(task, False) for task, done in tasks.items()}
    return lore


def who_did(draft: Draft, lore: Lore, task: str, *, worked_out: bool) -> list[str]:
    ids = (character for character, tasks in lore.items() if tasks.get(task) is worked_out)
    return list(filter(None, map(draft.name_of, ids)))


def common_knowledge(draft: Draft, lore: Lore, task: str) -> bool:
    """Whether the whole party understands a task. What a secret character knows is left out."""
    finders = (draft.peek(character) for character, tasks in lore.items() if tasks.get(task))
    shared = draft.book.rulings["knowledge"] == "party"
    return shared and any(finder and not finder.secret for finder in finders)


def candidates(
    draft: Draft, party: Iterable[Thing[Sheet]], lore: Lore, task: str, *, unfamiliar: bool
) -> tuple[list[Candidate], dict[str, str]]:
    """Those of the party who may try, and why each of the others may not."""
    unfamiliar = unfamiliar and not common_knowledge(draft, lore, task)
    able, barred = [], {}
    for character in party:
        tech, before = character.record.rating(draft.book), lore.get(character.id, {}).get(task)
        if tech is None:
            barred[character.name] = "has no tech rating"
        elif unfamiliar and before is False and draft.book.rulings["retries"] == "once":
            barred[character.name] = "has already failed"
        else:
            able.append(Candidate(character.name, tech, unfamiliar and not before))
    return able, barred
