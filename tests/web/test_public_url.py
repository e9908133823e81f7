"""`serve --public-url`. Only the last test opens sockets, and all of them on loopback."""

import json
import os
import re
import shutil
import socket
import subprocess
import time

import pytest
import trustme
import uvicorn
from starlette.testclient import TestClient

from gearwright import BadInput
from gearwright.web import guard, server
from gearwright.web.public_url import PublicUrl

NAME = "table.test"
PUBLIC = f"https://{NAME}"


@pytest.fixture
def public(workshop):
    workshop.site.public = PublicUrl.typed(PUBLIC)
    workshop.campaign("quest")
    return workshop


def visitor(workshop, who=None, base=PUBLIC, peer="127.0.0.1"):
    client = TestClient(workshop.app, base_url=base, client=(peer, 50_000))
    if who:
        client.get(f"/join/{workshop.token(who)}", follow_redirects=False)
    return client


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        (" HTTPS://Table.Example.org/ ", "https://table.example.org"),
        ("https://table.example.org:443", "https://table.example.org"),
        ("https://table.example.org:8443", "https://table.example.org:8443"),
        ("https://würfel.example", "https://xn--wrfel-kva.example"),
    ],
)
def test_an_address_is_spelled_as_a_browser_sends_it(typed, origin):
    assert PublicUrl.typed(typed).origin == origin


@pytest.mark.parametrize(
    "typed",
    ["http://a.test", "a.test", "", "https://", "https://a.test/x", "https://me:pw@a.test"],
)
def test_any_other_address_is_refused(typed):
    with pytest.raises(BadInput, match="like https://"):
        PublicUrl.typed(typed)


def test_serve_prints_public_links_and_listens_on_loopback(run, new_campaign, monkeypatch):
    new_campaign()
    asked, listening = [], server.listening
    monkeypatch.setattr(server, "listening", lambda *at: asked.append(at) or listening(at[0], 0))
    monkeypatch.setattr(uvicorn.Server, "run", lambda *_: None)
    serve = ("serve", "--no-browser", "--folder", "links", "--public-url")
    said = run(*serve, PUBLIC).out
    assert asked == [("127.0.0.1", 8347)]
    assert re.findall(r"(\S+)/join/", said) == [PUBLIC, PUBLIC]
    assert "to scan" in said
    assert "Over http://" in run(*serve, f"http://{NAME}").err
    assert "--lan" in run(*serve, PUBLIC, "--lan").err
    assert len(asked) == 1


def test_the_links_page_has_public_links_and_their_codes(public):
    page = visitor(public, "master").get("/campaigns/quest/links").text
    assert set(re.findall(r'value="(\S+)/join/', page)) == {PUBLIC}
    assert "QR code" in page
    assert "this computer only" not in page


def test_only_that_host_and_origin_are_new(public):
    master = visitor(public, "master")

    def status(**headers):
        sent = {":do": "renew-players"}
        return master.post(
            "/campaigns/quest/links", data=sent, headers=headers, follow_redirects=False
        ).status_code

    assert status(origin=PUBLIC) == status(origin=PUBLIC, host=f"{NAME}:443") == 303
    # Some proxies name their target as the host.
    assert status(origin=PUBLIC, host="127.0.0.1:8347") == 303
    for origin in (f"http://{NAME}", f"{PUBLIC}:8443", "https://other.test", "null"):
        assert status(origin=origin) == 403
    for host in ("other.test", f"{NAME}:8443", f"www.{NAME}"):
        assert status(host=host) == 400


def test_cookies_are_secure_only_behind_https(public):
    def cookie(base):
        answer = visitor(public, base=base).get(
            f"/join/{public.token('Greta')}", follow_redirects=False
        )
        return answer.headers["set-cookie"]

    assert cookie(PUBLIC).endswith("; Secure")
    public.site.public = None
    assert "Secure" not in cookie("http://127.0.0.1")


@pytest.mark.parametrize("base", [PUBLIC, "http://127.0.0.1"])
def test_every_route_needs_a_link(public, base):
    stranger = visitor(public, base=base)
    api = [re.sub(r"{\w+}", "quest", path) for path in public.app.openapi()["paths"]]
    for path in ["/", "/tools", "/lab", "/api/v1/openapi.json", "/no/such/page", *api]:
        assert stranger.get(path).status_code == stranger.post(path).status_code == 401, path
    assert "The door is locked" in stranger.get("/").text
    assert stranger.get("/static/gear.svg").status_code == 200
    bearer = {"authorization": f"Bearer {public.token('reader')}"}
    assert stranger.get("/api/v1/systems", headers=bearer).status_code == 200


def test_a_revoked_link_no_longer_opens_the_calculators(public):
    reader = visitor(public, "reader")
    assert reader.get("/api/v1/systems").status_code == 200
    public.site.links.issue(public.campaigns["quest"])
    assert reader.get("/api/v1/systems").status_code == 401


@pytest.mark.parametrize(
    ("peer", "behind", "believed"),
    [("127.0.0.1", True, True), ("192.0.2.9", True, False), ("127.0.0.1", False, False)],
)
def test_rates_follow_the_forwarded_address(public, monkeypatch, peer, behind, believed):
    monkeypatch.setattr(guard, "BURST", 2)
    monkeypatch.setattr(guard, "A_SECOND", 0)
    public.site.public = public.site.public if behind else None
    # A new stack of middleware has new allowances, and the shared one keeps its own.
    monkeypatch.setattr(public.app, "middleware_stack", None)
    client = visitor(public, base="http://127.0.0.1", peer=peer)

    def status(forwarded):
        return client.get("/static/gear.svg", headers={"x-forwarded-for": forwarded}).status_code

    # The proxy adds the last address. Any before it came from the visitor.
    assert [status(f"198.51.100.{n}, 192.0.2.1") for n in range(3)] == [200, 200, 429]
    assert status("192.0.2.2") == (200 if believed else 429)


@pytest.fixture
def behind_caddy(workshop, served, tmp_path):
    """The public address of `workshop`. Caddy opens one port on loopback, and calls nobody else."""
    certificate = trustme.CA().issue_cert(NAME)
    pem = tmp_path / "table.pem"
    certificate.private_key_and_cert_chain_pem.write_to_path(pem)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    upstream = {"dial": served.removeprefix("http://")}
    table = {
        "listen": [f"127.0.0.1:{port}"],
        "protocols": ["h1", "h2"],
        "automatic_https": {"disable": True},
        "tls_connection_policies": [{}],
        "routes": [{"handle": [{"handler": "reverse_proxy", "upstreams": [upstream]}]}],
    }
    files = [{"certificate": str(pem), "key": str(pem)}]
    apps = {
        "http": {"servers": {"table": table}},
        "tls": {"certificates": {"load_files": files}, "disable_ocsp_stapling": True},
    }
    config = tmp_path / "caddy.json"
    config.write_text(
        json.dumps({"admin": {"disabled": True, "config": {"persist": False}}, "apps": apps})
    )
    workshop.site.public = PublicUrl.typed(f"{PUBLIC}:{port}")
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    with subprocess.Popen(["caddy", "run", "--config", config], env=environment) as caddy:
        try:
            while True:
                assert caddy.poll() is None
                with socket.socket() as knock:
                    if knock.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.02)
            yield workshop.site.public.origin
        finally:
            caddy.kill()


@pytest.mark.browser
@pytest.mark.proxy
def test_a_player_joins_and_rolls_through_caddy(workshop, behind_caddy):
    from playwright.sync_api import expect, sync_playwright

    campaign = workshop.campaign("quest")
    flags = [
        f"--host-resolver-rules=MAP {NAME} 127.0.0.1, MAP * ~NOTFOUND",
        "--no-proxy-server",
        "--disable-quic",
        "--disable-background-networking",
    ]
    with sync_playwright() as playwright:
        found = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=found, args=flags)
        master, phone = (
            browser.new_page(base_url=behind_caddy, ignore_https_errors=True) for _ in range(2)
        )
        assert phone.goto("/tools").status == 401
        master.goto(workshop.site.address(workshop.token("master"), None))
        master.goto("/campaigns/quest/links")
        master.get_by_role("button", name="Make a link for Otto").click()
        link = master.get_by_label("The link for Otto").input_value()
        assert link.startswith(f"{behind_caddy}/join/")
        with master.expect_response(re.compile("/events")) as stream:
            master.goto("/campaigns/quest")
        assert stream.value.headers["x-accel-buffering"] == "no"
        assert "no-transform" in stream.value.headers["cache-control"]

        phone.goto(link)
        assert [cookie["secure"] for cookie in phone.context.cookies()] == [True]
        phone.goto("/campaigns/quest/do/work?project=Boiler")
        before = campaign.version
        with phone.expect_navigation():
            phone.get_by_role("button", name=re.compile(r"^Roll\b")).first.click()
        rolled = campaign.entry(before + 1)
        assert (rolled.kind, rolled.by) == ("work", "Otto")
        # Nobody reloads the game master's page.
        expect(master.locator("body")).to_have_attribute(
            "data-version", str(before + 1), timeout=20_000
        )
        browser.close()
