"""Gathering posts and published pages from the players' view."""

from dataclasses import replace
from pathlib import Path

from gearwright.campaign.history import TurnEnd, turn_ends
from gearwright.campaign.ledger import held_now, ledger
from gearwright.campaign.needs import needs_graph
from gearwright.campaign.reports import Card
from gearwright.campaign.view import View
from gearwright.core.action import Project
from gearwright.core.errors import BadInput, NotFound
from gearwright.core.names import key, unknown
from gearwright.core.record import CHARACTER, PROJECT
from gearwright.core.wording import listed, quoted
from gearwright.lab.handout import handout
from gearwright.publish.folder import write_folder
from gearwright.publish.layout import turn_title
from gearwright.publish.post import Post


def turn_post(players: View, turn: int | str | None = None) -> Post:
    """The post of a turn, by its number or its name, or of the present one."""
    with turn_ends(players) as ends:
        turns = players.turns()
        number = max(turns) if turn is None else _numbered(turn, turns)
        end = next(end for end in ends if end.turn == number)
        return _post_at(players, end, always=(CHARACTER, PROJECT))


def publish(players: View, folder: Path) -> Path:
    """Write the pages, and give the path of the first."""
    from gearwright.publish.needs_chart import needs_chart
    from gearwright.publish.site import Site, pages

    posts = []
    progress: dict[str, list[tuple[int, float]]] = {}
    with turn_ends(players) as ends:
        for end in ends:
            posts.append(_post_at(players, end, always=()))
            for project in filter(None, map(end.past.get, end.changed)):
                if isinstance(project.record, Project):
                    point = end.turn, project.record.standing().progress
                    progress.setdefault(project.id, []).append(point)
        named = {p.name: points for i, points in progress.items() if (p := end.past.get(i))}
        status = players.status(everything=True)
        rules = handout(players.system.game, players.rulebook)
        ledgers = {post.turn: post.ledger for post in posts}
        stock = ledgers, held_now(players), needs_chart(needs_graph(players))
    things = {kind: status.things[kind] for kind in players.system.kinds}
    write_folder(folder, pages(Site(replace(status, things=things), posts, named, rules, *stock)))
    return folder / "index.html"


def _post_at(players: View, end: TurnEnd, always: tuple[str, ...]) -> Post:
    """With what changed in the turn, and all that is in play of the kinds in `always`."""
    cards: list[Card] = []
    for kind in players.system.kinds:
        ids = end.past.ids(kind)
        in_play = end.past.ids(kind, retired=False, finished=False) if kind in always else ()
        shown = end.changed.union(in_play)
        cards += [end.card(thing) for thing in ids if thing in shown]
    events, stock = players.log(turn=end.turn).events, ledger(players, end.turn, then=end.past)
    return Post(end.campaign, end.turn, end.name, events, tuple(cards), stock)


def _numbered(turn: int | str, turns: dict[int, str]) -> int:
    wanted = key(str(turn)) if isinstance(turn, str) else turn
    found = [n for n in turns if wanted in (n, str(n))] or [
        n
        for n, name in turns.items()
        if wanted in (key(name), key(turn_title(n, name)), f"turn {n}")
    ]
    if len(found) > 1:
        raise BadInput(f"{quoted(turn)} could be turn {listed(found, 'or')}. Give its number.")
    if found:
        return found[0]
    if isinstance(turn, int) or turn.strip().lstrip("-").isdecimal():
        raise NotFound(f"There is no such turn: they run from 0 to {max(turns)}.", "turn")
    raise NotFound(unknown(turn, dict.fromkeys(turns.values()), "turn"), "turn")
