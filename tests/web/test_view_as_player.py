"""No link leads out of View as player, but the one that says so."""

import html
import re
from urllib.parse import urlsplit

import pytest


@pytest.mark.parametrize("system", ["quest", "ironkingdoms"])
def test_every_link_stays_in_the_players_view(workshop, system):
    workshop.campaign(system).add_character("Spymaster", secret=True)
    master, base = workshop.client(), f"/as-player/{system}"
    waiting, shapes = [base, f"{base}/show?name=Nobody", f"{base}/links"], set()
    while waiting:
        page = master.get(waiting.pop())
        assert page.url.path.startswith(base)
        assert "Spymaster" not in page.text
        assert page.status_code != 404 or "Nobody" in str(page.url)
        links = re.findall(r'(?<!data-leaves) (?:href|action|formaction)="(/[^"]*)"', page.text)
        for link in map(html.unescape, links):
            assert link.startswith((base, "/static/")), page.url
            # One page of each kind is enough.
            shape = re.sub(r"\d+", "", "/".join(urlsplit(link).path.split("/")[:5]))
            if link.startswith(base) and shape not in shapes:
                shapes.add(shape)
                waiting.append(link)
    assert f"{base}/tools/calculators" in shapes
    assert master.get(base).text.count("data-leaves") == 1
    assert "Spymaster" in master.get("/").text
