"""To see a step change something, these tests make up a format 0, where `at` was `when`."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from gearwright import BadInput, Campaign, CampaignError
from gearwright.campaign import migrations
from gearwright.campaign.events import FORMAT

OLD = Path("old.gearwright")


def renamed(event):
    return {"at" if name == "when" else name: value for name, value in event.items()}


def use_step(monkeypatch, rewrite=renamed):
    step = migrations.Step("call the time 'at'", 1, lambda event, system: rewrite(event))
    monkeypatch.setattr(migrations, "STEPS", (step, *migrations.STEPS))


@pytest.fixture
def export():
    """Writes a file of format 0, and gives the export that it should have once upgraded."""
    with Campaign.example(OLD, system="quest") as campaign:
        ruling = campaign.system.game.rulings[0]
        campaign.use_house_rules({"rulings": {ruling.name: list(ruling.readings)[-1]}})
        text = campaign.export()
    with closing(sqlite3.connect(OLD)) as connection:
        connection.executescript(
            """UPDATE events SET body = replace(body, '"at":', '"when":');
            DROP TABLE mentions; PRAGMA user_version = 0;"""
        )
    return text


def backups():
    return sorted(path.name for path in Path().iterdir() if path != OLD)


def test_every_format_has_a_way_to_the_present():
    assert all(migrations.steps_from(version) is not None for version in range(1, FORMAT + 1))


def test_an_old_file_is_backed_up_and_migrated_once(export, monkeypatch):
    use_step(monkeypatch)
    with closing(sqlite3.connect(OLD)) as connection:
        before = list(connection.iterdump())
    with Campaign.open(OLD) as campaign:
        assert campaign.export() == export
        campaign.add_character("Ida")
    with Campaign.open(OLD) as campaign:
        assert "Ida" in campaign.names("character")
        assert campaign.verify().sound
    assert backups() == ["old.format-0.gearwright"]
    with closing(sqlite3.connect(backups()[0])) as connection:
        assert list(connection.iterdump()) == before
        assert connection.execute("PRAGMA user_version").fetchone() == (0,)


def test_programs_that_open_it_together_migrate_it_once(export, monkeypatch):
    def opened(_):
        with Campaign.open(OLD) as campaign:
            return campaign.export()

    use_step(monkeypatch)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(opened, range(4))) == {export}
    assert backups() == ["old.format-0.gearwright"]


def test_a_step_that_fails_changes_nothing(export, monkeypatch):
    use_step(monkeypatch, lambda event: renamed(event) if event["number"] < 9 else event["lost"])
    before = OLD.read_bytes()
    with pytest.raises(CampaignError, match="at event 9: the step 'call the time 'at''"):
        Campaign.open(OLD)
    assert (OLD.read_bytes(), backups()) == (before, [])


def test_an_old_export_takes_the_same_steps(export, monkeypatch):
    old = json.dumps(json.loads(export.replace('"at":', '"when":')) | {"format": 0})
    with pytest.raises(BadInput, match="format 0, which does not exist"):
        Campaign.import_("copy", old)
    with pytest.raises(CampaignError, match="format 0, which does not exist"):
        Campaign.open(OLD)
    use_step(monkeypatch)
    with Campaign.import_("copy", old) as copy:
        assert copy.export() == export
