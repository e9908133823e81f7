"""Programs written against a release, and files stored with one, keep working."""

import json
import shutil
from pathlib import Path

import pytest
import surface
from make_fixtures import remembered

import gearwright
from gearwright import Campaign
from gearwright.campaign.events import FORMAT
from gearwright.systems import SYSTEMS

FIXTURES = Path(__file__).parent / "fixtures"
VERSIONS = [FIXTURES / f"format-{n}" for n in range(1, FORMAT + 1)]


def test_nothing_public_is_removed_or_added_unawares():
    now, promised = surface.surface(), surface.recorded()
    assert sorted(promised - now) == [], "Programs rely on these. Keep them working."
    assert sorted(surface.documented(now) - promised) == [], (
        "If these are for ever, run 'python tests/surface.py'."
    )


def test_every_public_name_is_in_the_reference():
    page = (Path(__file__).parent.parent / "docs" / "library.md").read_text("utf-8")
    names = [*gearwright.__all__, *surface.CAMPAIGN]
    names += [name for system in SYSTEMS for name in getattr(gearwright, system).__all__]
    assert [n for n in names if not any(f"{mark}{n}" in page for mark in "`.")] == []


def assert_whole(campaign, expected):
    for side, view in (("master", campaign), ("players", campaign.players)):
        now, then = remembered(view), expected[side]
        assert (now["events"], now["things"].keys()) == (then["events"], then["things"].keys())
        for name, values in then["things"].items():
            assert values.items() <= now["things"][name].items(), name
    assert campaign.verify().sound
    open_projects = [card for card in campaign.status().projects if not card.outcome]
    for project in open_projects:
        assert campaign.work(project.name, seed=1).event == campaign.version


@pytest.mark.parametrize("version", VERSIONS, ids=lambda folder: folder.name)
@pytest.mark.parametrize("stored", ["quest", "atwc", "nwod", "reign", "ironkingdoms"])
def test_a_stored_campaign_opens_whole_and_plays_on(version, stored):
    with Campaign.open(shutil.copy(version / f"{stored}.gearwright", ".")) as campaign:
        assert_whole(campaign, json.loads((version / f"{stored}.expected.json").read_bytes()))


@pytest.mark.parametrize("version", VERSIONS, ids=lambda folder: folder.name)
def test_a_stored_export_imports_whole(version):
    with Campaign.import_("copy.gearwright", (version / "export.json").read_bytes()) as campaign:
        assert_whole(campaign, json.loads((version / "quest.expected.json").read_bytes()))
        assert campaign.rulebook.rulings["leftover"] == "carried"


@pytest.mark.parametrize("version", VERSIONS, ids=lambda folder: folder.name)
def test_stored_house_rules_mean_the_same(run, version):
    check = gearwright.quest.Check(pool=2, difficulty=1, house_rules=version / "house-rules.toml")
    assert check.odds().chance == pytest.approx(0.75)
    for every_key in version.glob("*.every-key.toml"):
        assert run("house-rules check", every_key).status == 0
