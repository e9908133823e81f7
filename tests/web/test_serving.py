import contextlib
import errno
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import httpx
import ifaddr
import pytest
import uvicorn
from starlette.testclient import TestClient

from gearwright import BadInput, Campaign, quest
from gearwright.core.errors import Busy
from gearwright.hosting import worker_pool
from gearwright.web import project_forecasts, server


def adapter(name, address, prefix=24):
    return ifaddr.Adapter(name, name, [ifaddr.IP(address, prefix, name)])


@pytest.fixture
def unserved(monkeypatch):
    """`serve` goes through all its steps on loopback, and stops where it would wait."""
    seen, listening = {}, server.listening

    def on_loopback(host, port):
        seen["host"] = host
        return listening("127.0.0.1", port)

    monkeypatch.setattr(server, "listening", on_loopback)
    monkeypatch.setattr(uvicorn.Server, "run", lambda self, _: seen.update(app=self.config.app))
    return seen


def test_demo_serves_six_campaigns_and_leaves_nothing_behind():
    command = [sys.executable, "-m", "gearwright", "demo", "--no-browser", "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as demo:
        try:
            master, players, *_, kept = (demo.stdout.readline() for _ in range(10))
            links = [line.split()[-1] for line in (master, players)]
            with httpx.Client(follow_redirects=True, trust_env=False, timeout=60) as client:
                assert "Looking on" in client.get(links[1]).text
                assert client.get(links[0]).text.count(">Export<") == 6
        finally:
            demo.send_signal(signal.SIGTERM)
        assert demo.communicate() == ("", "")
    assert demo.returncode == 0
    assert not Path(kept.split()[4].rstrip(".")).exists()


def test_serve_prints_the_same_links_after_a_restart(run, new_campaign, unserved):
    new_campaign(name="Blessed Steam")
    first, second = (run("serve --folder games --no-browser --port 0").out for _ in range(2))
    master, players, *_ = first.splitlines()
    assert master.startswith("Game master: http://127.0.0.1:")
    assert players.startswith("Players of Blessed Steam: http://127.0.0.1:")
    assert all(line.rpartition("/")[2] in second for line in (master, players))
    assert unserved["host"] == "127.0.0.1"
    assert "Add a character" in TestClient(unserved["app"]).get(master.split()[-1]).text


def test_lan_takes_its_address_from_the_interfaces(run, new_campaign, unserved, monkeypatch):
    found = [adapter("lo", "127.0.0.1"), adapter("docker0", "172.17.0.1")]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [*found, adapter("wlan0", "192.0.2.7")])
    new_campaign()
    out = run("serve --lan --folder games --no-browser --port 0").out
    master, players = (line.split()[-1] for line in out.splitlines()[:2])
    assert players.startswith("http://192.0.2.7:")
    assert "█" in out
    assert unserved["host"] == "0.0.0.0"
    # The test client calls the application itself, and opens no connection.
    client = TestClient(unserved["app"])
    assert client.get(players).status_code == 200
    assert "QR code" in client.get(f"{client.get(master).url}/links").text
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found[:1])
    assert "no local network" in run("serve --lan --folder games").err


def test_serve_names_what_stops_it(run, unserved, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = run("serve --folder games --port", taken.getsockname()[1])
    assert (refused.status, "Choose another with --port" in refused.err) == (2, True)
    assert run("serve --folder games --campaign missing.gearwright").status == 1
    (tmp_path / "games").mkdir()
    (tmp_path / "games" / "links.json").write_text("{")
    assert "Delete it to get new links" in run("serve --folder games --port 0").err


def test_slow_work_runs_elsewhere_and_its_refusals_come_back():
    assert worker_pool.in_worker(os.getpid) != os.getpid()
    invention = quest.Invention(pool=8, difficulty=2, tier=3)
    assert worker_pool.in_worker(invention.odds).duration.mean == pytest.approx(14.0999, abs=1e-4)
    with pytest.raises(BadInput, match="within"):
        worker_pool.in_worker(invention.odds, within=-1)


def test_endless_work_stalls_no_page_and_is_stopped(workshop, monkeypatch):
    workshop.campaign()
    client = workshop.client()
    lane = worker_pool.Lane(workers=2, most_waiting=2, niceness=0)
    monkeypatch.setattr(project_forecasts, "begun", lane.begun)
    monkeypatch.setattr(worker_pool, "SECONDS", 1)
    endless = [lane.begun(time.sleep, 3600 + n) for n in range(2)]
    with pytest.raises(Busy):
        lane.run(os.getpid)
    assert "Working it out" in client.get("/campaigns/quest").text
    for answer in endless:
        with pytest.raises(BadInput, match="limit of 1 seconds"):
            answer()


@pytest.mark.parametrize(
    ("full", "refused"),
    [("CALCULATORS", "/calculators/quest/check"), ("LAB", "/lab/quest/check")],
)
def test_a_full_lane_holds_up_no_other(workshop, monkeypatch, full, refused):
    workshop.campaign()
    player, lane = workshop.client("Greta"), getattr(worker_pool, full)
    monkeypatch.setattr(lane, "_most_waiting", 0)
    pages = [
        f"/{tool}/quest/check?pool=77&difficulty={len(full)}" for tool in ("calculators", "lab")
    ]
    for address in [*pages, "/api/v1/campaigns/quest"]:
        assert player.get(address).status_code == (429 if refused in address else 200)


@pytest.mark.parametrize(
    "tunnel",
    [
        adapter("WireGuard Tunnel", "10.8.0.2"),
        adapter("ZeroTier Virtual Port", "10.8.0.2"),
        adapter("Wintun Userspace Tunnel", "10.8.0.2"),
        adapter("OpenVPN Data Channel Offload", "10.8.0.2"),
        adapter("feth1234", "10.8.0.2"),
        adapter("office", "10.8.0.2", 32),
    ],
)
def test_a_vpn_does_not_win_the_qr_code(monkeypatch, tunnel):
    wifi = adapter("Intel(R) Wi-Fi 6 AX201 160MHz", "192.168.1.7")
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [tunnel, wifi])
    assert server.lan_addresses() == ["192.168.1.7", "10.8.0.2"]


@pytest.mark.parametrize("hosts", [("127.0.0.1", "0.0.0.0"), ("0.0.0.0", "127.0.0.1")])
def test_two_servers_never_share_a_port_on_macos(monkeypatch, hosts):
    bound = []

    class Socket(contextlib.nullcontext):
        """As on macOS with SO_REUSEADDR: only the very same address is taken. Nothing is opened."""

        def __enter__(self):
            return self

        def setsockopt(self, *_):
            pass

        def bind(self, address):
            if address in bound:
                raise OSError(errno.EADDRINUSE, "in use")

    def create_server(address, backlog):
        Socket().bind(address)
        bound.append(address)
        return Socket()

    simulated = vars(socket) | {"socket": Socket, "create_server": create_server}
    monkeypatch.setattr(server, "socket", SimpleNamespace(**simulated))
    for host in hosts:
        server.listening(host, None)
    assert [port for _, port in bound] == [server.USUAL_PORT, server.USUAL_PORT + 1]


def test_copies_are_not_offered_and_namesakes_are_told_apart(run, workshop, unserved):
    campaign, folder = workshop.campaign(), workshop.site.campaigns
    backup = campaign.backup()
    campaign.backup()
    conflicts = ["quest (Ann's conflicted copy 2026-01-02)", "quest.sync-conflict-20260102-1-AB"]
    for stem in ["quest.format-1", "lost.2026-01-02", *conflicts]:
        campaign.backup(folder.folder / f"{stem}.gearwright")
    Campaign.import_(folder.new_path("Quest"), campaign.export()).close()
    assert set(folder.files()) == {"quest", "quest-2", "lost-2026-01-02"}
    out = run("serve --no-browser --port 0 --folder", folder.folder).out
    assert "Players of Blessed Steam (quest-2.gearwright)" in out
    assert all(f"A sync program made {stem}.gearwright" in out for stem in conflicts)
    assert backup in type(folder)(folder.folder, backup).files().values()


@pytest.mark.parametrize("name", ["Con", "AUX", "Nul!", "com1"])
def test_no_campaign_gets_a_name_that_windows_keeps(workshop, name):
    stem = workshop.site.campaigns.new_path(name).stem
    assert stem == f"{name.lower().rstrip('!')}-campaign"
