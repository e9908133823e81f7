"""The players' view as static pages. They need no script, and load nothing from elsewhere."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from gearwright.campaign.ledger import Balance, Ledger
from gearwright.campaign.reports import Card, Status
from gearwright.core.record import CHARACTER, PROJECT
from gearwright.core.wording import plain
from gearwright.lab.handout import Handout
from gearwright.publish.blocks import Block, Heading
from gearwright.publish.html import environment
from gearwright.publish.needs_chart import Chain
from gearwright.publish.post import Post, results
from gearwright.publish.progress_chart import progress_chart

_PAGES = "pages"
_STYLES = ("static/paper.css", "static/reports.css", "static/stock.css", "pages/style.css")
_LONGEST_SLUG = 60


@dataclass(frozen=True)
class Site:
    """`progress` holds each project's progress at the end of the turns that changed it."""

    status: Status
    posts: Sequence[Post]
    progress: Mapping[str, Sequence[tuple[int, float]]]
    rules: Handout
    # By the turn's number.
    ledgers: Mapping[int, Ledger]
    # The stocks in play now.
    held: Sequence[Balance]
    chains: Sequence[Chain]


def pages(site: Site) -> dict[str, str]:
    """The text of each file, by its name. No name has a folder in it."""
    status = site.status
    links = _links((*status.characters, *status.projects))
    others = {k: c for k, c in status.things.items() if c and k not in (CHARACTER, PROJECT)}
    templates = environment(__package__, _PAGES)
    templates.globals |= {"site": site, "links": links, "others": others, "plates": _plates}

    def page(template: str, **values: Any) -> str:
        return templates.get_template(f"{template}.html").render(**values)

    made = {
        f"{name}.html": page(name) for name in ("sheets", "projects", "things", "turns", "rules")
    }
    if site.held or site.chains:
        made["stock.html"] = page("stock")
    for place, post in enumerate(site.posts):
        made[f"turn-{post.turn}.html"] = page(
            "turn",
            post=post,
            results=results(post),
            earlier=site.posts[place - 1] if place else None,
            later=site.posts[place + 1] if post is not site.posts[-1] else None,
        )
    titles = {post.turn: post.title for post in site.posts}
    for card in status.projects:
        points = site.progress.get(card.name, ())
        chart = progress_chart(points, card.target)
        link = links[PROJECT, card.name]
        made[link] = page("project", card=card, points=points, chart=chart, titles=titles)
    owned: dict[str | None, list[Card]] = {}
    for cards in (status.projects, *others.values()):
        for card in cards:
            owned.setdefault(card.owner, []).append(card)
    for card in status.characters:
        made[links[CHARACTER, card.name]] = page("sheet", card=card, owned=owned.get(card.name, ()))
    made["style.css"] = "".join((files(__package__) / one).read_text("utf-8") for one in _STYLES)
    # Last, so that it never links to a page that is not there yet.
    made["index.html"] = page("index", results=results(site.posts[-1]))
    return made


def _links(cards: Iterable[Card]) -> dict[tuple[str, str], str]:
    """A file name for each card. Ids would count the secret things, so names are used."""
    links = {}
    seen: Counter[str] = Counter()
    for card in sorted(cards, key=lambda card: card.name):
        letters = unicodedata.normalize("NFKD", plain(card.name)).encode("ascii", "ignore").decode()
        slug = "-".join([card.kind, *re.findall("[a-z0-9]+", letters.lower()[:_LONGEST_SLUG])])
        seen[slug] += 1
        links[card.kind, card.name] = slug + (f"--{seen[slug]}" if seen[slug] > 1 else "") + ".html"
    return links


def _plates(blocks: Iterable[Block]) -> list[tuple[Heading | None, list[Block]]]:
    """Each heading with the blocks under it."""
    plates: list[tuple[Heading | None, list[Block]]] = []
    for block in blocks:
        if isinstance(block, Heading):
            plates.append((block, []))
        elif plates:
            plates[-1][1].append(block)
        else:
            plates.append((None, [block]))
    return plates
