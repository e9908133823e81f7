import shutil
import threading
import time
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from starlette.testclient import TestClient

from gearwright import Campaign
from gearwright.web import guard
from gearwright.web.app import create_app
from gearwright.web.server import listening, server_for
from gearwright.web.site import Site

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@cache
def example_file(system):
    with TemporaryDirectory() as folder:
        Campaign.example(Path(folder, "example"), system=system).close()
        return Path(folder, "example").read_bytes()


class Workshop:
    """A site in a folder of its own. Each campaign's address is /campaigns/SLUG."""

    def __init__(self, folder, app=None):
        self.site = Site(folder)
        self.app = app or create_app(self.site)
        self.app.state.site = self.site
        self.campaigns = {}

    def campaign(self, system="quest", *, example=True, slug=None):
        slug = slug or system
        path = self.site.campaigns.folder / f"{slug}.gearwright"
        if example:
            path.write_bytes(example_file(system))
        self.campaigns[slug] = (
            Campaign.open(path) if example else Campaign.create(path, system=system)
        )
        return self.campaigns[slug]

    def token(self, who, slug=None, *, own_dice=False):
        """`who` is "master", "reader" or a character's name."""
        links = self.site.links
        if who == "master":
            return links.game_master
        campaign = self.campaigns[slug or next(iter(self.campaigns))]
        if who == "reader":
            return links.for_players(campaign).token
        return links.issue(campaign, campaign.thing(who).id, own_dice=own_dice).token

    def client(self, who="master", slug=None, **options):
        """A client that has followed that link, or with None a stranger."""
        client = TestClient(self.app, base_url="http://127.0.0.1")
        if who:
            client.get(f"/join/{self.token(who, slug, **options)}", follow_redirects=False)
        return client


@pytest.fixture(scope="session")
def shared_app(tmp_path_factory):
    """Building the routes is most of a test's time, so each test only gives them a new site."""
    return create_app(Site(tmp_path_factory.mktemp("unused")))


@pytest.fixture
def workshop(tmp_path, monkeypatch, shared_app):
    # Tests ask faster than any table does.
    monkeypatch.setattr(guard, "BURST", 10**6)
    made = Workshop(tmp_path / "workshop", shared_app)
    yield made
    for campaign in made.campaigns.values():
        campaign.close()


@pytest.fixture
def served(workshop):
    """The address of `workshop`, served on loopback."""
    server = server_for(workshop.site)
    with listening("127.0.0.1", 0) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.01)
        yield address
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        found = shutil.which("chromium") or shutil.which("chromium-browser")
        launched = playwright.chromium.launch(executable_path=found, args=CHROMIUM_FLAGS)
        yield launched
        launched.close()


@pytest.fixture
def open_page(browser, workshop, served):
    """A browser of its own that has followed a link: `open_page("Greta", "/campaigns/quest")`.

    A script error, or anything that the content security policy blocks, fails the test.
    """
    contexts, faults = [], []

    def opened(who="master", path=None, *, slug=None, width=1280, scheme="light", **options):
        viewport = {"width": width, "height": 844}
        context = browser.new_context(base_url=served, viewport=viewport, color_scheme=scheme)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        if who:
            page.goto(f"/join/{workshop.token(who, slug, **options)}")
        if path:
            page.goto(path)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(scope="session")
def axe_faults():
    """The serious and critical faults that axe finds on a page."""
    from axe_playwright_python.sync_playwright import Axe

    axe = Axe()

    def faults(page):
        return [
            (page.url, fault["id"], [node["html"][:120] for node in fault["nodes"][:3]])
            for fault in axe.run(page).response["violations"]
            if fault["impact"] in ("serious", "critical")
        ]

    return faults
