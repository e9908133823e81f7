"""What needs what: the projects, designs and saved actions that wait on another thing."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from gearwright.campaign.bills import bill_of, stock_for
from gearwright.campaign.pricing import PRICED, acting
from gearwright.campaign.saved import ACTION
from gearwright.campaign.stock import stocks_called
from gearwright.campaign.view import View
from gearwright.core.action import Project
from gearwright.core.draft import Draft
from gearwright.core.names import key
from gearwright.core.record import DESIGN, PROJECT, Thing
from gearwright.core.terms import NO_TERMS, summed
from gearwright.core.wording import spoken

State = Literal["done", "under way", "ready", "blocked"]


@dataclass(frozen=True)
class Link:
    """A need, or items of a design that are used up. `source` is the `id` of what gives it."""

    source: str
    name: str
    met: bool
    used_up: bool = False


@dataclass(frozen=True)
class Node:
    """`kind` is None for a name that nothing has yet, or that has no page of its own."""

    id: str
    name: str
    kind: str | None
    state: State
    standing: str
    secret: bool = False
    links: tuple[Link, ...] = ()


def needs_graph(view: View) -> list[Node]:
    """All that needs something or is needed, oldest first. An invention and its design are one."""
    with view.reading() as draft:
        where = "kind = ? AND retired = 0 AND json_extract(body, '$.terms') NOT NULL ORDER BY id"
        links: dict[str, dict[str, Link]] = {}
        nodes: dict[str, Node] = {}
        things = [thing for kind in PRICED for thing in view.world.select(where, kind)]
        for thing in things:
            if own := list(_links(acting(draft, thing), thing)):
                node = _action(thing) if thing.record.kind == ACTION else _named(draft, thing.name)
                nodes |= {link.source: _named(draft, link.name, met=link.met) for link in own}
                nodes[node.id] = node
                links.setdefault(node.id, {}).update({link.source: link for link in own})
    return [_with_links(node, tuple(links.get(node.id, {}).values())) for node in nodes.values()]


def _links(draft: Draft, thing: Thing[Any]) -> Iterator[Link]:
    terms = thing.terms
    # A project's cost was paid when it started.
    started = thing.record.kind == PROJECT
    for need in bill_of(draft, NO_TERMS.but(needs=terms.needs)).needs:
        yield Link(key(need.name), need.name, not need.shortfall)
    for name, amount in summed(terms.cost, terms.roll_cost).items():
        if not (stock_for(draft, name) or stocks_called(draft, name)):
            paid = started and name not in terms.roll_cost
            met = paid or bill_of(draft, NO_TERMS.but(cost={name: amount})).payable
            yield Link(key(name), name, met, used_up=True)


def _action(action: Thing[Any]) -> Node:
    # Nothing can need a saved action, and it may share its name with what it needs.
    return Node(
        f"\n{key(action.name)}", action.name, ACTION, "ready", "Saved action", action.secret
    )


def _named(draft: Draft, name: str, *, met: bool = False) -> Node:
    found = (draft.world.named(kind, name) for kind in (DESIGN, PROJECT))
    thing = next((one for one in found if one and not one.retired), None)
    if thing is None:
        if met:
            return Node(key(name), name, None, "done", "Held")
        return Node(key(name), name, None, "blocked", "Not there yet")
    state: State = "done"
    words = "Known design"
    if isinstance(thing.record, Project):
        now = thing.record.standing()
        if now.outcome:
            state, words = "blocked" if now.failed else "done", spoken(now.outcome)
        else:
            state, words = "under way", f"Under way, {now.fraction}"
    return Node(key(name), thing.name, thing.record.kind, state, words, thing.secret)


def _with_links(node: Node, links: tuple[Link, ...]) -> Node:
    waits = node.kind != PROJECT and not all(link.met for link in links)
    return replace(node, links=links, state="blocked" if waits else node.state)
