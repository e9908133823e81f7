"""What needs what, laid out like a railway map: a stop to a row, so that it fits a phone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from gearwright.campaign.needs import Node

_LANE, _WIDEST, _MARGIN = 26, 130, 13


@dataclass(frozen=True)
class Track:
    """A line at `x` pixels from the left. It is solid if what it comes from is there."""

    x: int
    met: bool


@dataclass(frozen=True)
class Stop:
    """A row. Lines in `arriving` come down to its mark, and those in `passing` go by."""

    node: Node
    x: int
    arriving: tuple[Track, ...]
    passing: tuple[Track, ...]
    leaving: Track | None


@dataclass(frozen=True)
class Chain:
    """Things that are joined by needs. Each stands below all that it needs."""

    stops: tuple[Stop, ...]
    width: int


def needs_chart(nodes: Sequence[Node]) -> list[Chain]:
    return [_chain(_in_order(group)) for group in _joined(nodes)]


def _joined(nodes: Sequence[Node]) -> list[list[Node]]:
    group = {node.id: {node.id} for node in nodes}
    for node in nodes:
        for link in node.links:
            if group[node.id] is not group[link.source]:
                both = group[node.id] | group[link.source]
                group |= dict.fromkeys(both, both)
    found: dict[int, list[Node]] = {}
    for node in nodes:
        found.setdefault(id(group[node.id]), []).append(node)
    return list(found.values())


def _in_order(nodes: Sequence[Node]) -> list[Node]:
    """Needs first. A stop follows its latest need as closely as it can, to keep lines short."""
    placed: dict[str, int] = {}
    left = list(nodes)
    order: list[Node] = []
    while left:
        # Designs can use up each other's items, and then one line has to be left out.
        free = [one for one in left if all(link.source in placed for link in one.links)] or left
        node = max(
            free, key=lambda one: max((placed.get(k.source, -1) for k in one.links), default=-1)
        )
        placed[node.id] = len(order)
        order.append(node)
        left.remove(node)
    return order


def _chain(order: Sequence[Node]) -> Chain:
    row = {node.id: place for place, node in enumerate(order)}
    drawn = {n.id: [link for link in n.links if row[link.source] < row[n.id]] for n in order}
    waiting = Counter(link.source for links in drawn.values() for link in links)
    unmet = {link.source for links in drawn.values() for link in links if not link.met}
    lanes: dict[str, int] = {}
    rows = []
    for node in order:
        arriving = [(lanes[link.source], link.met) for link in drawn[node.id]]
        waiting.subtract(link.source for link in drawn[node.id])
        lanes = {source: lane for source, lane in lanes.items() if waiting[source]}
        passing = [(lane, source not in unmet) for source, lane in lanes.items()]
        own = min(set(range(len(lanes) + 1)) - set(lanes.values()))
        if waiting[node.id]:
            lanes[node.id] = own
        rows.append((node, own, arriving, passing, node.id in lanes))
    last = max(own for _, own, *_ in rows)
    apart = min(_LANE, _WIDEST / max(last, 1))

    def track(lane: int, met: bool) -> Track:
        return Track(round(_MARGIN + lane * apart), met)

    stops = (
        Stop(
            node,
            track(own, True).x,
            tuple(track(*one) for one in arriving),
            tuple(track(*one) for one in passing),
            track(own, node.id not in unmet) if leaves else None,
        )
        for node, own, arriving, passing, leaves in rows
    )
    return Chain(tuple(stops), track(last, True).x + _MARGIN)
