"""Windows and macOS, each simulated by the mechanism that differs."""

import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest

from gearwright import BadInput, Campaign
from gearwright.campaign import database


def test_a_network_path_opens(new_campaign):
    # Windows reads the first two folders as a server and its share, and Linux finds the same file.
    shared = PureWindowsPath(f"/{new_campaign().path}")
    with pytest.raises(sqlite3.OperationalError, match="invalid uri authority"):
        sqlite3.connect(shared.as_uri(), uri=True)
    with closing(sqlite3.connect(database.uri_of(shared), uri=True)) as connection:
        assert connection.execute("SELECT kind FROM events").fetchall() == [("new",)]
    assert database.uri_of(PureWindowsPath(r"C:\a b#")) == "file:///C:/a%20b%23?mode=rw"


def test_every_connection_asks_for_a_full_sync(new_campaign):
    with closing(database.Database.open(new_campaign().path)) as opened:
        assert opened.value("PRAGMA fullfsync") == 1
    with database.Database.creating(Path("new")) as draft:
        assert draft.value("PRAGMA fullfsync") == 1


@pytest.mark.parametrize("failure", [NotImplementedError, PermissionError])
def test_a_campaign_is_made_where_there_are_no_hard_links(monkeypatch, failure):
    def refuse(*_):
        raise failure

    monkeypatch.setattr(Path, "hardlink_to", refuse)
    with Campaign.create("steam", system="quest") as campaign:
        assert campaign.verify().sound
    assert [file.name for file in Path().iterdir()] == ["steam"]


@pytest.mark.parametrize("name", ["Con.gearwright", "nul", "AUX .a.b", "com1.gearwright", "lpt²"])
def test_windows_refuses_the_name_of_a_device(monkeypatch, name):
    monkeypatch.setattr(database, "sys", SimpleNamespace(platform="win32"))
    with pytest.raises(BadInput, match="for a device"):
        Campaign.create(name, system="quest")
    Campaign.create("conquest.gearwright", system="quest").close()
    assert [file.name for file in Path().iterdir()] == ["conquest.gearwright"]
