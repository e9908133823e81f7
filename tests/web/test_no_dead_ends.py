"""Every link opens, every button that needs no typing works, and nothing names a flag or command.

The pages are found by following links, so a new one is covered. Refusals that no page leads to
are covered by reading the source.
"""

import ast
import re
from collections import Counter, deque
from html import unescape
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from web_forms import form_in, links_in

import gearwright
from gearwright.commands.base import commands
from gearwright.hosting import worker_pool
from gearwright.systems import SYSTEMS
from gearwright.web import project_forecasts

SOURCE = Path(gearwright.__file__).parent
WORDS = "|".join(sorted({name.split()[0] for name in commands()} | {"new", "serve", "discord"}))
TERMINAL = re.compile(
    rf"(?<![\w-])--[a-z]|\bgearwright (?:{WORDS}|character|demo)\b|[Uu]se '(?:{WORDS})\b"
    r"|\bset \w+=|\bflags?\b"
)
NOT_PAGES = re.compile(r"^/(static|api|join|as-player|lab|calculators)|\.\w+$|/export$|^[^/]")
# The other screens are the same in every system, so they are visited in one.
OF_A_SYSTEM = re.compile(r"/(show|log/|act|builders|editor|rules|house-rules)")
# They are only ever read in a terminal, or in a file that a terminal wrote.
FOR_TERMINALS = ("cli/", "hosting/discord_setup.py", "publish/folder.py", "web/server.py")


def words_of(html):
    """What a person reads or hears. A box for code holds what its author typed."""
    html = re.sub(r"(?s)<(script|style|textarea|svg)\b.*?</\1>", " ", html)
    spoken = re.findall(r'(?:aria-label|placeholder|data-confirm|title)="([^"]*)"', html)
    return unescape(" ".join([re.sub(r"<[^>]*>", " ", html), *spoken]))


def terminal_words(response):
    text = words_of(response.text)
    found = [*TERMINAL.finditer(text), *re.finditer(r"`[\w.]+`", text)]
    return [f"{response.url}: {text[max(0, f.start() - 40) : f.end() + 30]!r}" for f in found]


def shape(address):
    """What the addresses of one screen share. Each thing has its own, and every eighth event."""
    parts = urlsplit(address)
    if parts.path.endswith("/show"):
        return address
    path = re.sub(r"(?<=/log/)\d+", lambda number: str(int(number[0]) // 8), parts.path)
    return path, *((n, v if n == "kind" else "") for n, v in parse_qsl(parts.query))


def buttons_of(html):
    """Each posting button with its address and values, and whether its form has fields."""
    for form in re.findall(r'(?s)<form [^>]*method="post".*?</form>', html):
        page = type("Page", (), {"text": form})
        action, values = form_in(page, "")
        asks = bool(re.search(r'<(select|textarea|input type="(?!hidden))', form))
        for tag in re.findall(r"<button[^>]*>", form):
            given = {n: unescape(v) for n, v in re.findall(r'([\w-]+)="([^"]*)"', tag)}
            if given.get("type") != "button":
                pressed = {given["name"]: given["value"]} if "name" in given else {}
                yield given.get("formaction", action), values | pressed, asks


def crawl(workshop, system, who):
    campaign = workshop.campaign(system)
    client = workshop.client(who or campaign.names("character")[0])
    file, home = campaign.path, f"/campaigns/{system}"
    campaign.close()
    saved, waiting, seen, sent = file.read_bytes(), deque([home]), {shape(home)}, set()
    faults, counts = [], Counter()
    with client:
        while waiting:
            page = client.get(waiting.popleft())
            faults += terminal_words(page) + [f"{page.url} does not open"] * (
                page.status_code > 200
            )
            for link in (link.partition("#")[0] for link in links_in(page)):
                path = urlsplit(link).path
                wanted = link and (system == "quest" or OF_A_SYSTEM.search(path))
                if wanted and shape(link) not in seen and not NOT_PAGES.search(path):
                    seen.add(shape(link))
                    waiting.append(link)
            for address, values, asks in buttons_of(page.text):
                mark = shape(address) if asks else (address, values.get(":step"))
                if mark in sent:
                    continue
                sent.add(mark)
                if asks:
                    values = {n: v if n.startswith(":") else v or "zq" for n, v in values.items()}
                answer = client.post(address, data=values, follow_redirects=False)
                refused = answer.status_code >= 400
                counts["refusals" if refused else "presses"] += 1
                faults += terminal_words(answer)
                if refused and not asks:
                    faults.append(f"{address} on {page.url}: {words_of(answer.text).split()[-40:]}")
                if not refused:
                    file.write_bytes(saved)
    assert not faults, "\n".join(faults)
    return counts


def _not_yet(*_):
    raise TimeoutError


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    monkeypatch.setattr(
        worker_pool.Lane, "begun", lambda _, work, *a, **k: lambda *_: work(*a, **k)
    )
    monkeypatch.setattr(project_forecasts, "begun", lambda *_: _not_yet)


@pytest.mark.parametrize("system", [*SYSTEMS, "forge"])
def test_the_game_masters_pages(workshop, system):
    counts = crawl(workshop, system, "master")
    assert counts["presses"]
    assert counts["refusals"]


@pytest.mark.parametrize("system", ["quest", "ironkingdoms"])
def test_a_players_pages(workshop, system):
    assert crawl(workshop, system, None)["refusals"]


def test_a_reader_has_no_button_that_writes(workshop):
    assert not crawl(workshop, "ironkingdoms", "reader")


def test_pages_outside_a_campaign(workshop):
    workshop.campaign(example=False)
    master, stranger = workshop.client(), workshop.client(None)
    addresses = "/ /calculators /lab /lab/quest/invention /calculators/nwod/craft?size=zq /nowhere"
    pages = [master.get(one) for one in (*addresses.split(), "/campaigns/quest/post")]
    pages.append(stranger.get("/campaigns/quest"))
    assert {200, 400, 401, 404} == {page.status_code for page in pages}
    assert not [fault for page in pages for fault in terminal_words(page)]


def messages_in(path):
    """Every string but the docstrings. The summaries among those are read on the pages."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    documenting = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and id(node) not in documenting:
            text = node.value
            if isinstance(text, str) and " " in text and not re.search(r"SELECT|CREATE| IN ", text):
                yield text


def test_no_message_in_the_source_names_a_flag_or_a_command():
    files = {path.relative_to(SOURCE).as_posix(): path for path in SOURCE.rglob("*.py")}
    texts = [
        (name, text)
        for name, path in files.items()
        if not name.startswith(FOR_TERMINALS)
        for text in messages_in(path)
    ]
    texts += [(path.name, words_of(path.read_text("utf-8"))) for path in SOURCE.rglob("*.html")]
    assert len(texts) > 1000
    assert not [
        (name, found[0], text[:80]) for name, text in texts if (found := TERMINAL.search(text))
    ]


@pytest.mark.parametrize(
    "text", ["add --before 6", "which 'status --all' lists", "Run gearwright new", "set hidden=yes"]
)
def test_the_search_finds_what_it_is_for(text):
    assert TERMINAL.search(text)
